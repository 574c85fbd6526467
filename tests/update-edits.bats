# How an update tells an edit from rot, by the stamps; and --accept, without which no sum is replaced.
load helper

setup() {
    enter_scratch
    make_stamped_tree
    cp m before
}

@test "an update never replaces a sum, on this run or a later one" {
    rot t/check
    touch t/check
    keeps_sum "t/check: FAILED modified" "crc32c --accept -u m t/check"
    keeps_sum "t/check: FAILED modified" "crc32c --accept -u m t/check" --quiet
    keeps_sum "t/check: FAILED modified" "keeps its old sum" --prune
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

@test "a touched file is stamped again in silence, as is one of a manifest with no stamps" {
    touch t/check
    try 0 crc32c -r t -u m
    assert_output ""
    crc32c -r t >plain
    try 0 crc32c -r t -u plain
    assert_output ""
    run -0 cmp m plain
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

@test "being emptied is a sign of damage" {
    : >t/check
    keeps_sum "t/check: FAILED" "it was emptied" --accept
    follow_hint
    assert_output "t/check: MODIFIED"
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

@test "--accept=all reads its operands whatever their stamps, and only those" {
    rot t/check
    rot t/sub/dog
    try 0 crc32c -u m --accept=all t/check
    assert_output "t/check: MODIFIED"
    assert_equal "$(entries)" "$(reference t/check)  t/check"$'\n'"$DOG  t/sub/dog"
    mv t/sub t/moved
    try_shell 0 'echo t | crc32c -r -u m --accept=all --files-from=-'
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

@test "--accept needs --update, and --accept=all an operand" {
    try 1 crc32c --accept check
    assert_stderr_has "--accept option is meaningful only with --update"
    try 1 crc32c -r -u m --accept=all
    assert_stderr_has "--accept=all needs the files"
}

@test "--accept takes an edit, and never the rot beside it" {
    rot t/check
    echo more >>t/sub/dog
    try 0 crc32c -r t -u m --accept
    assert_output "t/sub/dog: MODIFIED"
    assert_equal "$(entries | head -n 1)" "$CHECK  t/check"
}

@test "--accept reads a file that is named, whatever its stamp" {
    rot t/check
    try 1 crc32c -u m --accept t/check
    assert_output "t/check: FAILED"
    assert_stderr_has "crc32c --accept=all -u m t/check"
    try_shell 1 'echo t/check | crc32c -u m --accept --files-from=-'
    assert_output "t/check: FAILED"
    run -0 cmp m before
}

@test "each hint runs as printed, whatever the names, with the run's -C and -z" {
    local names=(-n - all 'a b' "it's" $'new\nline' $'\xff' "\$(x)*") name hints hint
    mkdir -p 'the base'/{emptied,deleted,dropped}
    for name in "${names[@]}"; do echo 1 | tee 'the base'/{.,emptied,deleted,dropped}/"$name" >/dev/null; done
    echo stays | tee 'the base'/{.,deleted}/stays >/dev/null
    crc32c -rz -C 'the base' -u '-m m' --quiet
    for name in "${names[@]}"; do
        echo 2 >>"the base/$name"
        : >"the base/emptied/$name"
        rm "the base"/{deleted,dropped}/"$name"
    done
    for hints in 3 1; do
        try 1 crc32c -rz -C 'the base' -u '-m m'
        assert_equal "$(grep -c '^  crc32c ' <<<"${stderr-}")" "$hints"
        while read -r hint; do try_shell 0 "$hint"; done < <(grep '^  crc32c ' <<<"$stderr")
    done
    try 0 crc32c -cz -C 'the base' --audit=. -- '-m m'
}

@test "a hint names only the first few of many files" {
    touch t/{1..9}
    crc32c -r t -u m --quiet
    echo more | tee t/{1..9} >/dev/null
    try 1 crc32c -r t -u m
    assert_stderr_matches $'first of 9 files.*\n  crc32c --accept -u m t/1 t/2 t/3 t/4 t/5 t/6 t/7 t/8$'
}
