# Files that were moved or renamed, and may have rotted too. moves.bats tests the table that decides.
load helper

setup() {
    enter_scratch
    make_stamped_tree
    cp m before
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

@test "a file that was renamed, and has rotted, keeps its sum" {
    rot t/check
    mv t/check t/2019-check
    try 1 crc32c -r t -u m --prune
    assert_output "t/2019-check: FAILED"
    assert_equal "$(entries | head -n 1)" "$CHECK  t/2019-check"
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
