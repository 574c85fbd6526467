# -o.
load helper

OLD='00000000  old'

no_temporary() {
    ! compgen -G '.crc32c-*'
}

has_partial_temporary() {
    grep -qs check .crc32c-*
}

@test "a file is replaced, keeping its mode" {
    echo "$OLD" >sums
    chmod 640 sums
    try 0 crc32c -o sums check dog
    assert_output ""
    assert_equal "$(cat sums)" "$CHECK  check"$'\n'"$DOG  dog"
    assert_equal "$(stat -c %a sums)" 640
    try_shell 0 'umask 027; crc32c -o new check'
    assert_equal "$(stat -c %a new)" 640
    assert no_temporary
}

@test "it writes through symbolic links, dangling ones too" {
    mkdir sub
    ln -s target sub/link
    ln -s "$PWD/sub/link" sums
    try 0 crc32c -o sums check
    try 0 crc32c -o sums dog
    assert [ -L sums ]
    assert [ -L sub/link ]
    assert_equal "$(cat sub/target)" "$DOG  dog"
}

# bats test_tags=linux
@test "the data is synced before the rename, and the directory after it" {
    needs_strace
    trace fsync,/rename crc32c -o sums check
    assert_regex "$(cat ../trace)" 'fsync.*rename.*fsync\([0-9]+<[^>]*/work>'
}

@test "a failed run keeps the old file, and names the one that has its sums" {
    echo "$OLD" >sums
    try 1 crc32c -o sums check gone
    assert_equal "$(cat sums)" "$OLD"
    assert_stderr_has "crc32c: sums: left as it was; the results so far are in $(echo .crc32c-*)"
    assert_equal "$(cat .crc32c-*)" "$CHECK  check"
}

@test "a write that fails keeps the old file" {
    echo "$OLD" >sums
    try_shell 1 '(ulimit -f 0; crc32c -o sums check) 2>&1 | cat'
    assert_line "crc32c: sums: write error: File too large"
    assert_equal "$(cat sums)" "$OLD"
}

@test "a run with no sums fails, and leaves nothing behind" {
    echo "$OLD" >sums
    try 1 crc32c -o sums --files-from=empty
    assert_stderr "crc32c: sums: left as it was; there was no result to write"
    assert_equal "$(cat sums)" "$OLD"
    assert no_temporary
}

# bats test_tags=linux
@test "a signal leaves the old file, and only SIGKILL leaves the temporary" {
    echo "$OLD" >sums
    mkfifo never
    local signal ended
    ulimit -c 0
    for signal in INT TERM HUP USR1 ALRM XCPU KILL; do
        env --default-signal=INT,HUP crc32c -o sums check never 3>&- &
        wait_until has_partial_temporary
        kill -s "$signal" $!
        wait $! || ended=$?
        assert_equal "$(kill -l "$ended")" "$signal"
        assert_equal "$(cat sums)" "$OLD"
        [[ $signal == KILL ]] || assert no_temporary
    done
}

# bats test_tags=linux
@test "-, devices, FIFOs and the standard outputs are written directly" {
    try 0 crc32c -o - check
    assert_output "$CHECK  check"
    try 1 crc32c -o /dev/full check
    assert_stderr "crc32c: /dev/full: write error: No space left on device"
    mkfifo fifo
    try_shell 0 'cat fifo & crc32c -o fifo dog; wait'
    assert_output "$DOG  dog"
    echo old >log
    try_shell 0 'crc32c -o log check >>log; crc32c -o /dev/stderr dog 2>>log'
    assert_equal "$(cat log)" "old"$'\n'"$CHECK  check"$'\n'"$DOG  dog"
}

@test "the file can't also be an input" {
    echo "$OLD" >sums
    ln -s sums link
    local command
    for command in 'check sums' link '<sums' '--files-from=<(echo sums)'; do
        try_shell 1 "crc32c -o sums $command"
        assert_stderr_has "an input cannot also be the --output file"
        assert_equal "$(cat sums)" "$OLD"
    done
}

# bats test_tags=linux
@test "a place that can't be written is an error before anything is read" {
    mkfifo never
    chmod 444 empty
    try 1 without_privilege timeout 10 crc32c -o empty never
    assert_stderr "crc32c: empty: Permission denied"
    try 1 timeout 10 crc32c -o gone/sums never
    assert_stderr "crc32c: gone/sums: No such file or directory"
    try 1 timeout 10 crc32c -o . never
    assert_stderr "crc32c: .: Is a directory"
    try 1 timeout 10 crc32c -o check/sums never
    assert_stderr "crc32c: check/sums: Not a directory"
}

@test "--expect's verdict replaces the file, even when it is FAILED" {
    echo "dog: OK" >verdict
    try 1 crc32c --expect="$CHECK" -o verdict dog
    assert_equal "$(cat verdict)" "dog: FAILED"
}
