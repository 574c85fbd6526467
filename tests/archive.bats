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

# Runs the command that the last messages offered, which must succeed.
follow_hint() {
    try_shell 0 "$(grep '^  crc32c ' <<<"${stderr-}")"
}

@test "an update never replaces a sum, on this run or a later one" {
    rot t/check
    touch t/check
    keeps_sum "t/check: FAILED modified" "crc32c --accept -u m t/check"
    keeps_sum "t/check: FAILED modified" "crc32c --accept -u m t/check" --quiet
    keeps_sum "t/check: FAILED modified" "keeps its old sum" --prune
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

@test "a file that has moved and rotted fails every update, wherever it moves next" {
    mv t/sub t/moved
    rot t/moved/dog
    for _ in 1 2; do
        try 1 crc32c -r t -u m --prune
        assert_output "t/moved/dog: FAILED"
        assert_equal "$(entries | tail -n 1)" "$DOG  t/moved/dog"
    done
    mv t/moved t/on
    try 1 crc32c -r t -u m --prune=all
    assert_lines "t/on/dog: FAILED" "t/moved/dog: REMOVED"
    assert_equal "$(entries | tail -n 1)" "$DOG  t/on/dog"
}

@test "a copy with a gone entry's base name and size has rotted, whatever its time, but that guess takes no entry" {
    local options
    cp -r t/sub t/copy
    rm -r t/sub
    rot t/copy/dog
    for options in --prune --accept=edits; do
        cp before m
        try 1 crc32c -r t -u m "$options"
        assert_lines "t/copy/dog: FAILED" "t/sub/dog: MISSING"
        assert_equal "$(entries | tail -n 2)" "$DOG  t/copy/dog"$'\n'"$DOG  t/sub/dog"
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
    try 0 crc32c -r t -o other
    try 0 crc32c -r t -o other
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

@test "being emptied is a sign of damage" {
    : >t/check
    keeps_sum "t/check: FAILED" "it was emptied" --accept
    follow_hint
    assert_output "t/check: MODIFIED"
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
        assert_equal "$(grep -c '^  crc32c ' <<<"$stderr")" "$hints"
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

@test "an entry outside the operands shows that a new file has moved and rotted" {
    local name
    mkdir t/new
    cp dog t/sub/stays
    crc32c -r t -u m --quiet
    cp m before
    rot t/sub/dog
    mv t/sub/dog rotten
    for name in dog renamed; do
        cp before m
        mv rotten "t/new/$name"
        try 1 crc32c -r t/new -u m
        assert_output "t/new/$name: FAILED"
        try 1 crc32c -r t -u m --prune
        assert_lines "t/new/$name: FAILED" "t/sub/dog: REMOVED"
        run -0 grep -x "$DOG  t/new/$name" m
        mv "t/new/$name" rotten
    done
    cp before m
    cp rotten t/new/dog
    try 1 crc32c -u m t/new/dog
    assert_output "t/new/dog: FAILED"
}

@test "an entry outside the operands never moves, and shows nothing while its file is there" {
    mkdir t/{good,other}
    cp -p t/sub/dog t/good
    printf cat >t/other/dog
    try 0 crc32c -r t/other -u m
    assert_output "t/other/dog: NEW"
    mv t/sub unplugged
    try 0 crc32c -r t/good -u m
    assert_output "t/good/dog: NEW"
    run -0 grep -x "$DOG  t/sub/dog" m
}

@test "an update from the wrong directory is refused, with a command that works" {
    local work command
    work=$(pwd -P)
    mkdir t/new ../lists
    cp empty t/new
    for command in "cd / && crc32c -r $work/t -u $work/m" 'cd t && crc32c -r -u ../m' \
        'cd t/new && crc32c -u ../../m empty' 'crc32c -C t -r new -u m' \
        'mv m ../lists && cd ../lists && crc32c -r ../work/t -u m'; do
        cp before m
        try_shell 1 "$command"
        assert_output ""
        assert_stderr_has "crc32c -C $work "
        [[ ! $command =~ cd\ ([^ ]*) ]] || cd "${BASH_REMATCH[1]}"
        follow_hint
        assert_output "t/new/empty: NEW"
        cd "$work"
    done
    cp before m
    try_shell 1 'cd t && echo check | crc32c -u ../m --files-from=-'
    assert_stderr_has "give -C $work"
    run -0 cmp m before
}

@test "the wrong directory is known without stamps, and though most files are on an absent disk" {
    mkdir t/disk
    touch t/disk/{1..300}
    crc32c -r t >m
    rm -r t/disk
    try_shell 1 'cd t && crc32c -r -u ../m'
    assert_stderr_has "its names start from another directory"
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

@test "a manifest that has lost its head is refused, with advice that works" {
    tail -n +4 before >m
    cp m before
    keeps_sum "" "put the line '# crc32c: begin' at its top"
    sed -i '1i # crc32c: begin' m
    try 0 crc32c -r t -u m
    assert_output "t/check: NEW"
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

@test "--prune spares every directory that may be an unmounted disk, be it empty or gone" {
    local removed
    for removed in t/sub/dog t/sub; do
        cp before m
        rm -r "$removed"
        keeps_sum "t/sub/dog: MISSING" "t/sub/: not pruned" --prune
        keeps_sum "t/sub/dog: MISSING" "t/sub/: not pruned" --prune --accept
        keeps_sum "t/sub/dog: MISSING" "t/sub/: not pruned" --prune --accept=all
        try 1 crc32c -u m --prune t/sub/dog
        try 1 crc32c -u m --prune=all -r t/sub
        assert_stderr_has "t/sub: not pruned"
        try 0 crc32c -r t -u m --prune=all
        assert_output "t/sub/dog: REMOVED"
    done
}

@test "--prune drops a file that is named, if its directory still has another" {
    rm t/check
    try 0 crc32c -u m --prune t/check
    assert_output "t/check: REMOVED"
}

@test "--prune is offered only by a run that has seen the whole archive" {
    rm t/check
    keeps_sum "t/check: MISSING" "crc32c --prune -u m t/check"
    keeps_sum "t/check: MISSING" "may have moved to where this run did not look" --exclude=sub
    refute_stderr_has "crc32c --prune"
}

@test "a directory that is gone is an error without -r" {
    rm -r t/sub
    try 1 crc32c -u m t/sub
    assert_stderr_has "t/sub: No such file"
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

@test "entries of different algorithms move intact" {
    mkdir t/{x,y,new}
    cp check t/x/f
    cp dog t/y/f
    { crc32c t/check t/sub/dog t/x/f; md5sum --tag t/y/f; } >m
    crc32c -r t -u m
    mv t/{x,y} t/new
    echo other >t/new/f
    try 0 crc32c -r t -u m
    assert_lines "t/new/f: NEW" "t/new/x/f: MOVED from t/x/f" "t/new/y/f: MOVED from t/y/f"
    assert_equal "$(entries | grep new)" "$(crc32c t/new/{f,x/f}; md5sum --tag t/new/y/f)"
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

@test "a file that lands on a bare mount point is listed, but never speaks for the disk" {
    make_archive
    cp check t/spare
    crc32c -r t -u m --quiet
    cp m whole
    mv t/sub disk
    local way
    for way in 'echo x >t/sub/new; crc32c -r t -u m' 'echo x >t/sub/new; crc32c -u m t/sub/new' \
        'mkdir t/sub/d; echo x >t/sub/d/new; crc32c -r t/sub/d -u m' 'mv t/spare t/sub/new; crc32c -r t -u m'; do
        cp whole m
        rm -rf t/sub && mkdir t/sub
        run bash -c "$way"
        assert_output --regexp 'new: (NEW|MOVED)'
        run crc32c -r t/sub/new t/sub/d -u m
        try 1 crc32c -r t -u m --prune
        try 1 crc32c -r t -u m --prune
        run -0 grep -x "$DOG  t/sub/dog" m
    done
    try 0 crc32c -r t -u m --prune=all
    assert_output "t/sub/dog: REMOVED"
    assert_equal "$(grep -c '^# stamp' m)" "$(entries | wc -l)"
}

@test "rot is not hidden by files that take one another's names, or by a cut and a move" {
    local change file
    for change in 'rot t/2; mv t/2 t/3; mv t/1 t/2' 'rot t/2; mv t/2 t/x; mv t/1 t/2; mv t/x t/1' \
        'rot t/2; mv t/2 t/3; echo new >t/2' 'touch -r t/2 time; truncate -s 2 t/2; touch -r time t/2; mv t/2 t/d'; do
        rm -rf t m && mkdir -p t/d
        for file in 0 1 2; do
            echo "file $file" >"t/$file"
            touch -d "@170000000$file.5${file}1234567" "t/$file"
        done
        crc32c -r t -u m --quiet
        eval "$change"
        try 1 crc32c -r t -u m --accept --prune
        run crc32c -r t -u m --accept --prune
        try 1 crc32c -c m --quiet
        assert_output --regexp '^t/(3|1|d/2): FAILED'
    done
}
