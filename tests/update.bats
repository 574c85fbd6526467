# --update: which files get entries, under which names, algorithms and styles; and --summary.
load helper

setup() {
    enter_scratch
    make_stamped_tree
    cp m before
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

@test "a stamp tells its entry's algorithm, whatever -a says" {
    cp m before
    cp dog t/new
    try 0 crc32c -r t -u m -a crc32
    assert_output "t/new: NEW"
    assert_equal "$(grep -cxFf before m)" 6
    run -0 grep -x "CRC32 (t/new) = $(rhash --printf=%c dog)" m
}

@test "a stamped name is never respelled" {
    cp dog 't/r '
    crc32c -r t -u m --quiet
    rm 't/r '
    cp check t/r
    try 1 crc32c -r t -u m
    assert_lines "t/r: NEW" "t/r : MISSING"
}

@test "an update adds new files, follows moves and renews stamps" {
    cp -r t copy && rm -r t && mv copy t
    mv t/sub/dog t/puppy
    : >t/new
    try 0 crc32c -r t -u m
    assert_lines "t/new: NEW" "t/puppy: MOVED from t/sub/dog"
    try 0 crc32c -r t -u m --summary
    assert_stderr_matches ' unchanged=3 .* bytes=0 '
}

@test "a new file gets every algorithm of the first name" {
    rm m
    crc32c -r t -u m -a md5,sha256 --quiet
    cp dog t/new
    try 0 crc32c -r t -u m
    assert_equal "$(entries | grep new)" "$(md5sum --tag t/new; sha256sum --tag t/new)"
}

@test "-a adds its algorithm to each file whose old sums hold, moved or not, and to no other" {
    echo 1 >t/rotten
    crc32c -r t -u m --quiet
    rot t/rotten
    mv t/sub/dog t/moved
    cp dog t/new
    try 1 crc32c -r t -u m -a sha256 --summary
    assert_lines "t/rotten: FAILED" "t/moved: MOVED from t/sub/dog" "t/new: NEW"
    assert_stderr_has " bytes=$(cat t/{check,rotten,moved,new} | wc -c) "
    assert_equal "$(grep SHA256 m)" "$(sha256sum --tag t/{check,moved,new})"
    assert_equal "$(grep -c '^[0-9a-f]*  t/' m)" 4
    try 0 crc32c -r t -u m -a sha256 --exclude=rotten --summary
    assert_stderr_has " bytes=0 "
}

@test "-a adds nothing to a name if any one of its sums fails" {
    local order
    for order in cat tac; do
        { md5sum --tag dog | sed s,dog,t/check,; crc32c --tag t/check; } | $order >m
        try 1 crc32c -u m t/check -a sha256
        run -1 grep SHA256 m
    done
}

@test "one file has one entry, however the operand and the manifest spell its directory" {
    ln -s t alias
    local listed operand
    rot t/sub/dog
    for listed in "$PWD/t" alias t/../t ./t/sub/..; do
        printf '%s\n' "$CHECK  $listed/check" "$DOG  $listed/sub/dog" >m
        for operand in t alias/ "$PWD/alias" t/sub/../../t t/sub/dog; do
            try 1 crc32c -r "$operand" -u m
            assert_output "$listed/sub/dog: FAILED"
        done
    done
    crc32c "$PWD/t/check" >m
    try_shell 0 'cd t && crc32c -r . -u ../m'
    assert_output "$PWD/t/sub/dog: NEW"
    ln -s sub t/link
    try 0 crc32c -rL t -u m
    assert_output ""
}

@test "names that differ in letter case are two files, where the file system says so" {
    cp -p t/check t/CHECK
    [[ ! t/check -ef t/CHECK ]] || skip "this file system ignores letter case"
    try 1 crc32c -c m --audit=t --quiet
    assert_output "t/CHECK: NOT LISTED"
    try 0 crc32c -r t -u m
    assert_output "t/CHECK: NEW"
}

@test "another tool's list gets lines of its own algorithm and style" {
    local tool operands
    for tool in md5sum 'md5sum -b' 'md5sum --tag' 'xxhsum -q -H'{0,1,2}; do
        for operands in t t/sub; do
            $tool t/check >m
            try 0 crc32c -r "$operands" -u m
            assert_output "t/sub/dog: NEW"
            assert_equal "$(entries)" "$($tool t/check t/sub/dog)"
        done
        $tool t/check t/sub/dog >m
        rot t/check
        try 0 crc32c -u m --accept=all t/check
        assert_equal "$(entries)" "$($tool t/check t/sub/dog)"
        cp check t
    done
}

@test "an update adds to an untagged list only once something has settled its algorithm" {
    local tool
    for tool in md5sum sha256sum b2sum crc32c; do
        $tool dog | sed s/dog/gone/ >m
        cp m before
        try 1 crc32c -u m t/check
        assert_stderr_has "give it with -a"
        run -0 cmp m before
    done
    md5sum dog | sed s/dog/gone/ | tee before m >x.md5
    try 0 crc32c -u m t/check -a md5
    assert_equal "$(entries)" "$(cat before; md5sum t/check)"
    xxhsum -q -H2 t/sub/dog >m
    mv t/sub/dog t/moved
    try 0 crc32c -r t -u m
    assert_equal "$(entries)" "$(xxhsum -q -H2 t/check t/moved)"
}
