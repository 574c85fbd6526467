# --update, --prune, stamps and --summary.
load helper

setup() {
    enter_scratch
    make_archive
}

@test "a first update writes what -r would, with stamps whose checks are as the manual says" {
    assert_equal "$(entries)" "$(crc32c -r t)"
    local stamp='# stamp: 9 1700000000.123456789 '
    assert_equal "$(sed -n '1p; $p' m)" $'# crc32c: begin\n# crc32c: end'
    assert_equal "$(sed -n 2p m)" "$stamp$(printf %s "${stamp}CRC32C $CHECK t/check" | reference)"
    run -0 rhash --crc32c -c m
    assert_line --regexp '^t/sub/dog +OK'
    assert_equal "$(echo .crc32c-*)" '.crc32c-*'
}

# bats test_tags=linux
@test "with nothing changed, no file is opened and the manifest is left alone" {
    needs_strace
    local before
    before=$(stat -c '%i %y' m)
    run -0 trace /open crc32c -r t -u m
    assert_output ""
    refute_regex "$(cat ../trace)" 'check|dog'
    assert_equal "$(stat -c '%i %y' m)" "$before"
}

@test "edited and deleted entries don't stay stale" {
    cp dog t/check
    cp check t/new
    rm -r t/sub
    try 1 crc32c -r t -u m --accept=edits
    assert_lines "t/check: MODIFIED" "t/new: NEW" "t/sub/dog: MISSING"
    assert_equal "$(entries)" "$DOG  t/check"$'\n'"$CHECK  t/new"$'\n'"$DOG  t/sub/dog"
    try 0 crc32c -r t -u m --prune=all
    assert_output "t/sub/dog: REMOVED"
    assert_equal "$(entries)" "$(crc32c -r t)"
}

@test "a touched file is stamped again in silence, as is one of a manifest with no stamps" {
    touch t/check
    try 0 crc32c -r t -u m
    assert_output ""
    crc32c -r t >plain
    try 0 crc32c -r t -u plain
    assert_output ""
    run -0 cmp m plain
}

@test "the good sum is kept after rot is reported, however often it is updated" {
    rot t/check
    entries >plain
    for _ in 1 2; do
        try 1 crc32c -c --quiet m
        assert_output "t/check: FAILED"
        assert_stderr_has "crc32c: t/check: the bytes changed while the size and time did not"
        try 0 crc32c -r t -u m
        try 1 crc32c -r t -u plain
        assert_output "t/check: FAILED"
        assert_equal "$(entries plain | head -n 1)" "$CHECK  t/check"
    done
    sed -i /t.check/d m
    try 0 crc32c -r t -u m
    assert_output "t/check: NEW"
}

@test "-c tells an edit from rot" {
    echo more >>t/check
    try 1 crc32c -c --quiet m
    assert_output "t/check: FAILED modified"
}

@test "a stamp that is parted from its entry, or damaged, counts as none" {
    cp m good
    echo more >>t/sub/dog
    local spoil
    for spoil in sort 'sed 3,4d' 'sed 4s/3/4/' 'sed 4G'; do
        $spoil good >m
        try 1 crc32c -r t -u m --quiet --accept=edits
        assert_output "t/sub/dog: FAILED"
    done
    sed 's/$/\r/' good >m
    try 0 crc32c -r t -u m --accept=edits
    assert_output "t/sub/dog: MODIFIED"
    assert_equal "$(grep -c $'\r$' m)" 6
}

@test "a share with coarser times makes no file look changed" {
    rot t/check
    local time
    for time in 0.1234567 0.123457 0.123 0.12 0 1 2; do
        touch -d "@170000000$time" t/check
        try 0 crc32c -r t -u m
        assert_output ""
    done
    touch -d @1700000000.123456788 t/check
    try 1 crc32c -r t -u m
    assert_output "t/check: FAILED modified"
}

@test "a moved file keeps its entry, and a moved rotten one its sum" {
    mv t/check t/$'re\nnamed'
    mv t/sub t/moved
    rot t/moved/dog
    try 1 crc32c -r t -u m --prune
    assert_lines '\t/re\nnamed: MOVED from t/check' "t/moved/dog: FAILED"
    assert_equal "$(entries)" "$DOG  t/moved/dog"$'\n'"\\$CHECK  t/re\\nnamed"
}

@test "a good copy does not take the entry that would show a moved file to be rotten" {
    mkdir t/{a,b}
    cp -p t/sub/dog t/a
    cp t/sub/dog t/b
    mv t/sub t/z
    rot t/z/dog
    try 1 crc32c -r t -u m
    assert_lines "t/a/dog: MOVED from t/sub/dog" "t/b/dog: NEW" "t/z/dog: FAILED"
    try 1 crc32c -c --quiet m
    assert_output "t/z/dog: FAILED"
}

# bats test_tags=linux
@test "an unreadable file or folder keeps its entries, and stops nothing" {
    touch t/check t/new
    chmod 0 t/check t/sub
    try 1 without_privilege crc32c -r t -u m --prune
    chmod 700 t/check t/sub
    assert_output "t/new: NEW"
    assert_stderr "$(printf 'crc32c: t/%s: Permission denied\n' check sub)"
    assert_equal "$(entries)" "$(crc32c -r t)"
}

@test "neither a filter nor an unmounted disk erases the entries under it" {
    cp m before
    mv t/sub ..
    try 0 crc32c -r t -u m --prune --exclude=sub
    try 0 crc32c -r t -u m --prune --exclude=t/sub/
    try 0 crc32c t/check -u m --prune
    ln -s gone t/sub
    try 1 crc32c -rL t -u m --prune
    rm t/sub t/check
    try 1 crc32c -r t -u m --prune
    assert_lines "t/check: MISSING" "t/sub/dog: MISSING"
    assert_stderr_has "crc32c: t: not pruned"
    rmdir t
    try 1 crc32c -r t -u m --prune
    try 1 crc32c t/check t/sub/dog -u m --prune
    run -0 cmp m before
}

@test "comments and entries outside the operands stay, and an entry keeps its algorithm" {
    printf '%s\n' '# Photos' "XXH64 (t/check) = $(xxhsum -H1 <check | cut -c1-16)" '' '; elsewhere' \
        '0A72A4DF *u/gone' >m
    crc32c -r t -u m --quiet
    cp dog t/check
    try 0 crc32c -r t -u m --prune --accept=edits
    assert_equal "$(entries)" "# Photos
$(xxhsum -H1 --tag t/check 2>/dev/null)
$(xxhsum -H1 --tag t/sub/dog 2>/dev/null)

; elsewhere
0A72A4DF *u/gone"
}

@test "new entries take the manifest's style" {
    local style
    for style in --tag --base64 -b -z '-a md5'; do
        read -ra options <<<"$style"
        crc32c "${options[@]}" t/check >m
        [[ $style == -z ]] && zero=(-z) || zero=()
        crc32c -r t -u m --quiet "${zero[@]}"
        assert_equal "$(tr '\0' '\n' <m | entries -)" "$(crc32c "${options[@]}" -r t | tr '\0' '\n')"
    done
    echo "$CHECK t/check" >m
    crc32c -r t -u m --quiet
    assert_equal "$(entries)" "$CHECK t/check"$'\n'"$DOG t/sub/dog"
}

@test "operands whose names nearly agree are all listed" {
    mkdir near
    cd near
    touch {{a..z},{0..9}}{,{a..z},{0..9}}.txt
    try 0 crc32c -u ../near.sums --quiet ./*
    assert_equal "$(entries ../near.sums | cut -c11-)" "$(printf '%s\n' ./*)"
}

@test "another spelling of an operand is the same operand, and none is listed twice" {
    ln -s t alias
    local operand
    for operand in ./t t/ .//t/. "$PWD/t" alias; do
        : >"t/${#operand}"
        try 0 crc32c -r "$operand" t/sub t -u m --quiet
        assert_equal "$(entries)" "$(crc32c -r t)"
    done
}

@test "a manifest inside its tree does not list itself" {
    try 0 crc32c -r -C t -u t/SUMS
    assert_lines "check: NEW" "sub/dog: NEW"
    try_shell 0 'cd t && crc32c -r -u SUMS && crc32c -r * -u SUMS'
    assert_output ""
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

@test "--summary has every key of its mode, last, even under --status" {
    mkfifo t/fifo
    try 1 crc32c -r t gone --summary
    assert_stderr_matches $'\ncrc32c: summary: files=2 unreadable=1 skipped=1 bytes=12 seconds=[0-9]+\\.[0-9]$'
    printf '%s\n' "$DOG  check" "$DOG  gone" "$DOG  t" $'None\tdog' Title >>m
    touch t/extra
    try 1 crc32c -c m --audit=t --status --summary
    assert_stderr_matches 'summary: ok=2 failed=1 missing=1 unreadable=1 unverifiable=1 unlisted=1 malformed=1 bytes=21 seconds=[0-9.]+$'
    try 0 crc32c -r t -u other --summary
    assert_stderr_matches '^crc32c: summary: unchanged=0 new=3 modified=0 moved=0 missing=0 removed=0 failed=0 unreadable=0 bytes=12 s'
}

@test "--summary ends a run that is interrupted while it waits on a pipe" {
    mkfifo never
    crc32c --summary check never >out 2>err 3>&- &
    wait_until test -s out
    kill $!
    wait $! || true
    assert_regex "$(<err)" '^crc32c: summary: files=1 '
}

@test "options with no meaning for an update are refused" {
    local option
    for option in -c --strict --status -b --no-names --raw --tee -oX --part-size=1 --audit=t; do
        try 1 crc32c -r t -u m "$option"
        assert_stderr_has "Try 'crc32c --help'"
    done
    try 1 crc32c -r t --prune
    assert_stderr_has "the --prune option is meaningful only with --update"
}

@test "an editor's blanks and Windows' slashes don't make a listed file look new" {
    sed -i 's/$/  /' m
    rot t/sub/dog
    try 0 crc32c -r t -u m
    assert_output ""
    printf '%s\r\n' "$CHECK  t\\check" "$DOG  t\\sub\\dog" >m
    try 1 crc32c -r t -u m --prune
    assert_output "t/sub/dog: FAILED"
}

@test "neither an empty file nor a move to somewhere else shows that a disk is mounted" {
    : >t/.nomedia
    crc32c -r t -u m --quiet
    mv t away
    mkdir t
    : >t/NOT_MOUNTED
    try 1 crc32c -r t -u m --prune
    assert_stderr_has "crc32c: t: not pruned"
    mkdir u
    cp away/check u
    try 1 crc32c -r t u -u m --prune
    assert_line "u/check: MOVED from t/check"
    assert_line "t/sub/dog: MISSING"
    run -0 grep -x "$DOG  t/sub/dog" m
}

# bats test_tags=linux
@test "--prune drops nothing in a run that could not read a file or list a directory" {
    mv t/sub t/moved
    rot t/moved/dog
    local closed
    for closed in t/moved/dog t/moved; do
        chmod 0 "$closed"
        try 1 without_privilege crc32c -r t -u m --prune
        chmod 700 "$closed"
        assert_output "t/sub/dog: MISSING"
    done
    try 1 crc32c -r t -u m --prune
    assert_output "t/moved/dog: FAILED"
}

@test "a stamp tells its entry's algorithm, whatever -a says" {
    cp m before
    cp dog t/new
    try 0 crc32c -r t -u m -a crc32
    assert_output "t/new: NEW"
    assert_equal "$(grep -cxFf before m)" 6
    run -0 grep -x "CRC32 (t/new) = $(rhash --printf=%c dog)" m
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

@test "a stamped name is never respelled" {
    cp dog 't/r '
    crc32c -r t -u m --quiet
    rm 't/r '
    cp check t/r
    try 1 crc32c -r t -u m
    assert_lines "t/r: NEW" "t/r : MISSING"
}

@test "an interrupted update leaves a move undecided while a file still to be read may need its entry" {
    mkdir t/a
    truncate -s 1T t/huge || skip "this file system has no 1 TiB files"
    cp check t/b
    local option ended
    mv t/sub t/z
    cp -p t/z/dog ../good
    rot t/z/dog
    cp m before
    for option in -p --no-preserve=timestamps; do
        cp before m
        rm -f t/a/dog out
        cp "$option" ../good t/a/dog
        crc32c -r t -u m -a xxh32 -j1 >out 3>&- &
        wait_until grep -q 't/b: NEW' out
        kill $!
        wait $! || ended=$?
        assert_equal "$(kill -l "$ended")" TERM
        try 1 crc32c -r t -u m --exclude=huge
        assert_line "t/z/dog: FAILED"
    done
}
