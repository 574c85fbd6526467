# --tee.
load helper

setup() {
    enter_scratch
    make_file data 3000001
    SUM=$(reference data)
}

@test "bytes pass unchanged between any kinds of descriptor" {
    local from to
    for from in pipe nonblocking socket; do
        for to in pipe nonblocking socket terminal; do
            try_shell 0 "run-through-pipes $from $to crc32c --tee <data >copy"
            assert_stderr "$SUM  -"
            run -0 cmp data copy
        done
    done
}

@test "files are copied in order, and appended with >>" {
    cp dog copy
    try_shell 0 'cat dog | crc32c --tee data - check >>copy'
    assert_stderr "$SUM  data"$'\n'"$DOG  -"$'\n'"$CHECK  check"
    run -0 cmp copy <(cat dog data dog check)
}

@test "bytes pass as they arrive" {
    mkfifo fifo
    crc32c --tee fifo >copy 2>sum 3>&- &
    {
        printf 1234
        wait_until grep -q 1234 copy
        printf 56789
    } >fifo
    wait $!
    assert_equal "$(cat sum)" "$CHECK  fifo"
}

@test "the sum can go to a sidecar, and --expect's verdict to standard error" {
    try_shell 0 'cat data | crc32c --tee --no-names -o copy.crc32c | cat >copy'
    assert_stderr ""
    try 0 crc32c -c copy.crc32c
    try 0 crc32c --tee --expect="$CHECK64" <check
    assert_output 123456789
    assert_stderr "-: OK"
    try 1 crc32c --tee --expect="$CHECK64" <dog
    assert_output dog
    assert_stderr_has "-: FAILED"
}

# bats test_tags=linux
@test "a full disk gives no sum, and stops the run" {
    try_shell 1 'crc32c --tee check gone dog >/dev/full'
    assert_stderr "crc32c: write error: No space left on device"
    try_shell 1 "crc32c --tee --expect=$CHECK -o verdict check >/dev/full"
    assert [ ! -e verdict ]
}

# bats test_tags=linux
@test "a reader that left gives no sum" {
    try_shell 141 'env --default-signal=PIPE crc32c --tee -o sum data | head -c 500000 >/dev/null'
    assert_equal "$(ls -A)" $'check\ndata\ndog\nempty'
    try_shell 1 'env --ignore-signal=PIPE crc32c --tee data | head -c 500000 >/dev/null'
    assert_stderr "crc32c: write error: Broken pipe"
}

# bats test_tags=linux
@test "a lost sum is a failure" {
    try_shell 1 'crc32c --tee check 2>/dev/full'
}

@test "neither an input nor -o may be the copy" {
    local command
    for command in 'check dog' '<dog' '-o dog check' '-o - check' '-o /dev/stdout check' \
        '--files-from=<(echo dog)'; do
        try_shell 1 "crc32c --tee $command >>dog"
        assert_stderr_has "the file that --tee writes to"
        assert_equal "$(cat dog)" dog
    done
}
