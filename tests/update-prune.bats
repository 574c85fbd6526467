# Entries whose files are gone or out of reach: --prune, unmounted disks, and the wrong directory.
load helper

setup() {
    enter_scratch
    make_stamped_tree
    cp m before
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

@test "--prune is offered only by a run that has seen the whole tree" {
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

@test "a file that lands on a bare mount point is listed, but never speaks for the disk" {
    make_stamped_tree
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
