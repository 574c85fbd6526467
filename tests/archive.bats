# What keeps an update from losing a good sum: its default, --accept, and the signs of damage.
load helper

setup() {
    enter_scratch
    make_archive
    cp m before
}

# Takes the verdict, a part of the message, and options. The manifest must stay as it was.
keeps_sum() {
    try 1 crc32c -r t -u m "${@:3}"
    assert_output "$1"
    assert_stderr_has "$2"
    run -0 cmp m before
}

@test "an update never replaces a sum, on this run or a later one" {
    rot t/check
    touch t/check
    keeps_sum "t/check: FAILED modified" "take every edit with --accept=edits"
    keeps_sum "t/check: FAILED modified" "take it as it is with --accept" --quiet
    keeps_sum "t/check: FAILED modified" "keeps its old sum" --strict --prune
}

@test "an update adds new files, follows moves and renews stamps" {
    cp -r t copy && rm -r t && mv copy t
    mv t/sub/dog t/puppy
    : >t/new
    try 0 crc32c -r t -u m
    assert_lines "t/new: NEW" "t/puppy: MOVED from t/sub/dog"
    try 0 crc32c -r t -u m --strict --summary
    assert_stderr_matches ' unchanged=3 .* bytes=0 '
}

@test "a file that has moved and rotted fails every update, wherever it moves next" {
    mv t/sub t/moved
    rot t/moved/dog
    for _ in 1 2; do
        try 1 crc32c -r t -u m --prune
        assert_output "t/moved/dog: FAILED"
        assert_equal "$(entries | tail -n 1)" "$DOG  t/moved/dog"
    done
    mv t/moved t/on
    try 1 crc32c -r t -u m --prune
    assert_output "t/on/dog: FAILED"
}

@test "a copy with a gone entry's base name and size has rotted, whatever its time" {
    local options
    cp -r t/sub t/copy
    rm -r t/sub
    rot t/copy/dog
    for options in --prune --accept=edits; do
        cp before m
        try 1 crc32c -r t -u m "$options"
        assert_output "t/copy/dog: FAILED"
        assert_equal "$(entries | tail -n 1)" "$DOG  t/copy/dog"
    done
}

@test "a move carries every entry of a name, be it intact or rotten" {
    { md5sum --tag t/check; sha256sum --tag t/check; crc32c --tag t/sub/dog; } >m
    crc32c -r t -u m
    entries | sed s/check/moved/ >expected
    cp m before
    mv t/check t/moved
    try 0 crc32c -r t -u m --prune
    assert_equal "$(entries | sort)" "$(sort expected)"
    cp before m
    rot t/moved
    try 1 crc32c -r t -u m --prune
    assert_equal "$(entries | sort)" "$(sort expected)"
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
    head -c 100000 /dev/zero >other
    try 0 crc32c -r t -o other
    try 0 crc32c -r t -o other
}

@test "--accept reads its operands whatever their stamps, and only those" {
    rot t/check
    rot t/sub/dog
    try 0 crc32c -u m --accept t/check
    assert_output "t/check: MODIFIED"
    assert_equal "$(entries)" "$(reference t/check)  t/check"$'\n'"$DOG  t/sub/dog"
    mv t/sub t/moved
    try_shell 0 'echo t | crc32c -r -u m --accept --files-from=-'
    assert_output "t/moved/dog: MODIFIED"
    try 0 crc32c -c m --audit=t --strict
}

@test "--accept edits, with a space, is refused, and not taken for a bare --accept" {
    rot t/check
    cp m before
    try 1 crc32c -r t -u m --accept edits
    assert_stderr_has "write --accept=edits"
    run -0 cmp before m
}

@test "--accept needs --update and an operand, and is refused with --strict" {
    try 1 crc32c --accept check
    assert_stderr_has "--accept option is meaningful only with --update"
    try 1 crc32c -r -u m --accept
    assert_stderr_has "--accept option needs the files"
    try 1 crc32c -u m --accept --strict t/check
    assert_stderr_has "--accept option cannot be combined with --strict"
}

@test "a file that is shorter, with its time unmoved, was cut" {
    local size
    for size in 8 0; do
        truncate -s "$size" t/check
        touch -r t/sub/dog t/check
        keeps_sum "t/check: FAILED" "it was cut"
        keeps_sum "t/check: FAILED" "it was cut" --accept=edits
    done
}

@test "a time that has moved by quarter hours, up to 14 hours, shows no edit" {
    rot t/check
    local seconds
    for seconds in 900 -3600 20700 50400 -50400; do
        touch -d "@$((1700000000 + seconds)).123456789" t/check
        keeps_sum "t/check: FAILED" "time zone" --accept=edits
    done
    for seconds in 901.123456789 900.5 51300.123456789; do
        cp before m
        touch -d "@$((1700000000 + ${seconds%.*})).${seconds#*.}" t/check
        try 0 crc32c -r t -u m --accept=edits
        assert_output "t/check: MODIFIED"
    done
}

@test "a file that was renamed, and has rotted, keeps its sum" {
    rot t/check
    mv t/check t/2019-check
    try 1 crc32c -r t -u m --prune
    assert_output "t/2019-check: FAILED"
    assert_equal "$(entries | head -n 1)" "$CHECK  t/2019-check"
}

@test "a listed name that is no longer a regular file is missing" {
    local maker
    for maker in mkfifo mkdir; do
        rm -r t/check
        $maker t/check
        keeps_sum "t/check: MISSING" ""
        try 1 crc32c -u m t/check
        assert_output "t/check: MISSING"
    done
}

@test "an update waits until an edit would change a fresh file's time" {
    local start
    start=$(date +%s)
    touch -d "@$start" t/check
    try 0 crc32c -r t -u m
    assert [ "$(date +%s)" -ge $((start + 2)) ]
}

@test "whole seconds that are one apart are read, and another sum then fails" {
    touch -d @1700000100 t/check
    crc32c -r t -u m
    cp m before
    printf 987654321 >t/check
    touch -d @1700000101 t/check
    keeps_sum "t/check: FAILED" "only the second" --accept=edits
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

@test "an entry that is reached through a link is missed when its file goes" {
    mkdir outside
    cp empty outside
    ln -s ../outside t/link
    crc32c -rL t -u m --quiet
    rm outside/empty
    try 1 crc32c -rL t -u m
    assert_output "t/link/empty: MISSING"
}

@test "--prune spares every directory that may be an unmounted disk" {
    rm t/sub/dog
    keeps_sum "t/sub/dog: MISSING" "t/sub/: not pruned" --prune
    try 0 crc32c -r t -u m --accept=edits --prune
    assert_output "t/sub/dog: REMOVED"
    cp before m
    rmdir t/sub
    try 0 crc32c -r t -u m --prune
    assert_output "t/sub/dog: REMOVED"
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
        try 0 crc32c -u m --accept t/check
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

@test "entries of different algorithms move intact, and a new file takes -a's" {
    mkdir t/{x,y,z}
    cp check t/x/f
    cp dog t/y/f
    cp empty t/z/f
    crc32c -u m t/x/f --quiet
    crc32c -u m t/y/f t/z/f -a md5 --quiet
    mkdir t/new
    mv t/{x,y} t/new
    echo other >t/new/f
    rm -r t/z
    try 0 crc32c -r t -u m --prune -a xxh64
    assert_lines "t/new/f: NEW" "t/new/x/f: MOVED from t/x/f" "t/new/y/f: MOVED from t/y/f" "t/z/f: REMOVED"
    run -0 grep -cE '^(XXH64 \(t/new/f|MD5 \(t/new/y/f)' m
    assert_output 2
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
    try 0 crc32c -r t -u m --strict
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
