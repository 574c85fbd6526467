# --tee, and --tee=FILE.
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
    try_shell 0 'cat dog | crc32c --tee -- data - check >>copy'
    assert_stderr "$SUM  data"$'\n'"$DOG  -"$'\n'"$CHECK  check"
    run -0 cmp copy <(cat dog data dog check)
}

@test "bytes pass as they arrive" {
    mkfifo fifo
    crc32c --tee -- fifo >copy 2>sum 3>&- &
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
    try_shell 1 'crc32c --tee -- check gone dog >/dev/full'
    assert_stderr "crc32c: write error: No space left on device"
    try_shell 1 "crc32c --tee --expect=$CHECK -o verdict check >/dev/full"
    assert [ ! -e verdict ]
}

# bats test_tags=linux
@test "a reader that left gives no sum" {
    try_shell 141 'env --default-signal=PIPE crc32c --tee -o sum data | head -c 500000 >/dev/null'
    assert_equal "$(ls -A)" $'check\ndata\ndog\nempty'
    try_shell 1 'env --ignore-signal=PIPE crc32c --tee -- data | head -c 500000 >/dev/null'
    assert_stderr "crc32c: write error: Broken pipe"
}

# bats test_tags=linux
@test "a lost sum is a failure" {
    try_shell 1 'crc32c --tee -- check 2>/dev/full'
}

@test "neither an input nor -o may be the copy" {
    local command
    for command in 'check dog' '<dog' '-o dog check' '-o - check' '-o /dev/stdout check' \
        '--files-from=<(echo dog)'; do
        try_shell 1 "crc32c --tee -j1 $command >>dog"
        assert_stderr_has "the file that --tee writes to"
        assert_equal "$(cat dog)" dog
    done
}

# ---- --tee=FILE

# Answers one request on the loopback interface, with a file and a Content-Length. It sets $url.
serve() {
    rm -f ../port
    # shellcheck disable=SC2016 # the variables are Perl's
    perl -MIO::Socket::INET -e '
        alarm 20;
        my $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1) or die;
        syswrite STDOUT, $server->sockport;
        my $client = $server->accept;
        1 while <$client> =~ /\S/;
        undef $/;
        print $client "HTTP/1.0 200 OK\r\nContent-Length: $ARGV[0]\r\n\r\n", <STDIN>' "$2" <"$1" >../port 3>&- &
    wait_until test -s ../port
    url=http://127.0.0.1:$(<../port)
}

download() {
    try_shell "$1" "curl --noproxy '*' -fsSL $url/big | crc32c --expect-from=SHA256SUMS --tee=big"
}

@test "a download is kept only if it is whole and right" {
    make_file ../big 3000001
    (cd .. && sha256sum big) >SHA256SUMS
    head -c 2000000 ../big >../cut
    { printf X && tail -c +2 ../big; } >../corrupt
    local before data url
    for before in none dog; do
        [[ $before == none ]] || cp dog big
        ls -A >../names
        for data in cut corrupt; do
            serve "../$data" 3000001
            download 1
            assert_output "big: FAILED"
            assert_equal "$(ls -A)" "$(<../names)"
            [[ $before == none ]] || cmp big dog
        done
    done
    chmod 750 big
    serve ../big 3000001
    download 0
    assert_output "big: OK"
    run -0 cmp big ../big
    assert_equal "$(find big -perm 750)" big
}

@test "with nothing expected, the copy is kept and its sum printed" {
    try 0 crc32c --tee=copy <check
    assert_output "$CHECK  copy"
    run -0 cmp copy check
    try 1 crc32c --tee=other gone
    assert [ ! -e other ]
}

@test "a copy that can't be written, or a verdict that can't, leaves the old file" {
    cp check app.tgz
    ls -A >../names
    try_shell 1 "ulimit -f 100; crc32c --tee=app.tgz --expect=$SUM <data"
    assert_output ""
    assert_stderr_has "app.tgz: write error"
    try_shell 1 "crc32c --tee=app.tgz --expect=$SUM <data >&-"
    try_shell 1 "crc32c --tee=app.tgz --expect=$SUM -o app.tgz <data"
    run -0 cmp app.tgz check
    assert_equal "$(ls -A)" "$(<../names)"
}

has_begun() {
    [[ -n $(find . -name '.crc32c-*' -size +0) ]]
}

@test "a signal leaves the old file, and nothing else" {
    cp check app.tgz
    mkfifo ../fifo
    ls -A >../names
    local signal ended
    for signal in INT TERM HUP QUIT PIPE USR1 ALRM XCPU; do
        (ulimit -c 0 && exec env --default-signal crc32c --tee=app.tgz --expect="$CHECK" --summary ../fifo 3>&- 2>/dev/null) &
        exec 5>../fifo
        echo part >&5
        wait_until has_begun
        kill -s "$signal" $!
        wait $! && ended=0 || ended=$?
        exec 5>&-
        assert_equal "$(kill -l "$ended")" "$signal"
        run -0 cmp app.tgz check
        assert_equal "$(ls -A)" "$(<../names)"
    done
}

# bats test_tags=linux
@test "the copy is on the disk before its name is, and its name before the run ends" {
    needs_strace
    trace fsync,/^rename crc32c --tee=copy check
    assert_equal "$(grep -oE 'fsync|rename' ../trace | xargs)" "fsync rename fsync"
}

@test "with nothing expected, an existing file is refused before anything is read" {
    mkfifo never
    crc32c --no-names -o dog.crc32c dog
    try 1 timeout 10 crc32c --tee=dog never
    assert_stderr_has "dog: --tee=FILE replaces a file only with a copy that --expect"
    try_shell 1 'true | crc32c --tee=dog --no-names -o dog.crc32c'
    assert_equal "$(cat dog dog.crc32c)" "dog$DOG"
}

# Starts crc32c on a FIFO with these arguments, and returns when it has copied part of `check`.
begin_copy() {
    mkfifo ../fifo
    crc32c "$@" ../fifo >../out 2>../err 3>&- &
    exec 5>../fifo
    printf 1234 >&5
    wait_until has_begun
}

# Gives it the rest, and asserts its status.
end_copy() {
    local status=0
    printf 56789 >&5
    exec 5>&-
    wait $! || status=$?
    assert_equal "$status" "$1"
}

@test "a file that appears meanwhile is left, with its sum, and the copy is kept" {
    echo "$DOG" >new.crc32c
    begin_copy --tee=new --no-names -o new.crc32c
    cp dog new
    end_copy 1
    assert_equal "$(cat new new.crc32c)" "dog$DOG"
    run -0 cmp check "$(sed -n 's/^crc32c: new: left as it was; the copy is in //p' ../err)"
}

# bats test_tags=linux
@test "a verified copy is kept if the rename fails" {
    unshare -rm true 2>/dev/null || skip "there are no mount namespaces here"
    try 1 unshare -rm sh -c "mount --bind empty dog && crc32c --expect=$CHECK --tee=dog check"
    assert_stderr_has "crc32c: dog: left as it was; the copy is in $(echo .crc32c-*)"
    run -0 cmp check .crc32c-*
}

@test "only verified bytes get a file's set-ID bits" {
    chmod 6755 dog
    begin_copy --tee=dog --expect="$CHECK"
    assert_equal "$(stat -c %a .crc32c-*)" 755
    end_copy 0
    assert_equal "$(stat -c %a dog) $(<dog)" "6755 123456789"
}

@test "a file that changes during its read gets no sum" {
    touch -d @1700000000 data
    try_shell 1 'crc32c --tee -- data | { head -c 1 && touch data && cat; } >/dev/null'
    assert_stderr "crc32c: data: the file changed while it was read"
}
