# How an update saves its manifest: the lock, signals, failed writes, and manifests that it must refuse.
load helper

setup() {
    enter_scratch
    make_stamped_tree
    cp m before
}

@test "what can't be written back is refused, untouched" {
    refused() {
        cat >other
        cp other before
        try 1 crc32c -r t -u other "${@:2}"
        assert_stderr_has "$1"
        run -0 cmp other before
    }
    refused "other: 2: this is no sum line" <<<"$CHECK  t/check"$'\n'"g72a4df  t/sub/dog"
    refused "signed" <<<$'-----BEGIN PGP SIGNED MESSAGE-----\n'
    refused "listing" <"$ROOT/tests/listings/gcs/ls-L.txt"
    refused "listing" <"$ROOT/tests/listings/gcs/ls.json"
    refused "need -z" < <(crc32c -z check)
    refused "needs no -z" -z <m
    try 1 crc32c -u m <check
    assert_stderr_has "only a regular file"
}

@test "a second update at once is refused" {
    mkfifo names
    crc32c --files-from=names -u m 3>&- &
    {
        try 1 crc32c -r t -u ./m
        assert_stderr "crc32c: ./m: another update of it is running"
        try 0 crc32c -r t -u other
    } >names
    wait $!
}

# bats test_tags=linux
@test "a signal saves the work, the manifest says so, and the same command goes on" {
    truncate -s 1T t/z || skip "this file system has no 1 TiB files"
    local signal ended
    for signal in INT TERM HUP; do
        rm m
        env --default-signal=INT,HUP crc32c -r t -a xxh32 -u m --summary >out 2>err 3>&- &
        wait_until grep -q dog out
        kill -s "$signal" $!
        wait $! || ended=$?
        rm out
        assert_equal "$(kill -l "$ended")" "$signal"
        assert_regex "$(<err)" '^crc32c: summary: unchanged=0 new=2 '
        try 0 crc32c -c m
        assert_stderr_has "note: its last update did not finish"
    done
    assert_equal "$(echo .crc32c-*)" '.crc32c-*'
    : >t/z
    try 0 crc32c -r t -a xxh32 -u m
    assert_output "t/z: NEW"
    try 0 crc32c -c m
    assert_stderr ""
}

@test "an editor's change to the manifest is not overwritten" {
    mkfifo names
    echo more >>t/check
    crc32c --files-from=names -u m --accept=edits >out 2>err 3>&- &
    {
        echo t/check
        wait_until grep -q MODIFIED out
        echo '# A remark' >>m
        cp m edited
    } >names
    fails wait $! || fail "the update succeeded"
    assert_regex "$(<err)" 'something else has changed it meanwhile'
    run -0 cmp m edited
}

# bats test_tags=linux
@test "the new manifest is synced before it is renamed, and its directory after" {
    needs_strace
    trace fsync,/^rename crc32c dog -u m
    assert_regex "$(cat ../trace)" $'fsync\\([^\n]*/\\.crc32c-[^\n]*\n[^\n]*rename[^\n]*\n[^\n]*fsync\\([^\n]*/work>'
}

@test "-o refuses to replace a manifest that has stamps" {
    crc32c -rz t -u zero --quiet
    { printf '\xff\xfe'; iconv -t UTF-16LE m; } >wide
    { crc32c check; cat m; } >late
    local manifest
    for manifest in m zero wide late; do
        cp "$manifest" before
        try 1 crc32c -r t -o "$manifest"
        assert_stderr_has "use --update"
        run -0 cmp "$manifest" before
    done
    try 0 crc32c -r t -o other
    try 0 crc32c -r t -o other
}

@test "a manifest that has lost its head is refused, with advice that works" {
    tail -n +4 before >m
    cp m before
    keeps_sum "" "put the line '# crc32c: begin' at its top"
    sed -i '1i # crc32c: begin' m
    try 0 crc32c -r t -u m
    assert_output "t/check: NEW"
}

@test "a stamp that is cut short, or has swallowed an entry, is damage" {
    local start length
    start=$(head -n 3 m | wc -c)
    for ((length = 1; length < $(sed -n 4p before | wc -c); length++)); do
        head -c $((start + length)) before >m
        try 1 crc32c -c m
        assert_stderr_has "the last line is cut short"
    done
    local byte
    for byte in '' X ' '; do
        sed "4{N;s/\n/$byte/}" before >m
        try 1 crc32c -c m
        assert_stderr_has "m: 4: a stamp runs on into the line after it"
        try 1 crc32c -r t -u m
        assert_output ""
    done
    sed 5d before >m
    try 0 crc32c -c m --strict
}

@test "-c --strict fails on a manifest whose last update did not finish" {
    sed -i '1i # crc32c: the last update did not finish' m
    try 0 crc32c -c m
    try 1 crc32c -c m --strict
    assert_stderr_has "its last update did not finish"
    try 0 crc32c -r t -u m
    run -0 cmp m before
}

@test "the work is saved when standard output is blocked, or its reader has gone" {
    make-test-tree t/many 1 9000 even
    mkfifo pipe
    crc32c -r t -u m >pipe 3>&- &
    {
        read -r _
        sleep 0.3
        kill $!
        wait $! || true
    } <pipe
    run -0 grep -q many m
    cp before m
    try_shell 141 'env --default-signal=PIPE crc32c -r t -u m | head -n 1'
    run -0 grep -q many m
}

@test "a sum stays if the line that says it leaves can't be written" {
    [[ -e /dev/full ]] || skip "there is no /dev/full"
    echo more >>t/check
    try_shell 1 'crc32c -r t -u m --accept=edits >/dev/full'
    run -0 grep -x "$CHECK  t/check" m
    cp check t
    rm -r t/sub
    try_shell 1 'crc32c -r t -u m --prune >/dev/full'
    run -0 grep -x "$DOG  t/sub/dog" m
}

# bats test_tags=linux
@test "a lock that can't be taken is named" {
    local lock
    lock=.crc32c-$(printf m | reference | cut -c1-6)
    touch "$lock"
    chmod 444 "$lock"
    try 1 without_privilege crc32c -r t -u m
    assert_stderr "crc32c: $lock: cannot take this lock file; if no update is running, remove it: Permission denied"
}

@test "an SFV or a hashdeep list is refused as what it is" {
    rhash --sfv t/check >sfv
    printf '%s\n' '%%%% HASHDEEP-1.0' '%%%% size,md5,filename' "9,$(md5sum <check | cut -c1-32),t/check" >deep
    local list
    for list in sfv deep; do
        try 1 crc32c -r t -u "$list"
        assert_stderr_has "keep a new manifest beside it"
    done
}

@test "an update's manifest that is cut at any byte fails a check, and an update refuses it" {
    ln -s check t/link
    crc32c -r t -u m --quiet
    local whole length
    for whole in "$(<m)" $'# crc32c: the last update did not finish\n'"$(head -n 3 m)"$'\n# crc32c: end'; do
        for ((length = 1; length < ${#whole}; length++)); do
            printf %s "${whole:0:length}" >short
            fails crc32c -c short &>/dev/null || fail "passed: $(<short)"
            fails crc32c -r t -u short 2>../err >/dev/null || fail "updated: ${whole:0:length}"
            [[ $(<../err) == *'To go on'* ]] || fail "no way on: $(<../err)"
        done
    done
    head -n 3 m >short
    echo '# crc32c: end' >>short
    try 0 crc32c -r t -u short
    run -0 cmp m short
}

@test "an update refuses an unfinished last line, unless its stamp holds" {
    grep -v '^# crc32c: ' m | head -c -1 >stamped
    try 0 crc32c -r t -u stamped
    entries | head -c -1 >plain
    try 1 crc32c -r t -u plain
}
