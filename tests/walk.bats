# -r and name lists.
load helper

names() {
    local status=0
    crc32c "$@" >../sums || status=$?
    cut -c11- ../sums
    return "$status"
}

@test "files come in the bytewise order of their whole paths" {
    mkdir -p t/{a,a.b,a-,B}/sub
    touch t/{a,a.b,a-,B}/{z,sub/x,sub.x,sub0} t/{a0,'a b',é,.hidden}
    try 0 names -r t
    assert_output "$(find t -type f | sort)"
    try 0 names -r t/a/ check
    assert_lines t/a/sub.x t/a/sub/x t/a/sub0 t/a/z check
}

@test "with no operand, names have no ./, except ./-" {
    cp dog ./-
    try 0 crc32c -r
    assert_lines "$DOG  ./-" "$CHECK  check" "$DOG  dog" "00000000  empty"
}

@test "FIFOs and the run's own output are passed over" {
    mkfifo fifo
    try_shell 0 'timeout 10 crc32c -r >sums; timeout 10 crc32c -r -o sums; cut -c11- sums'
    assert_lines check dog empty
}

@test "-L follows links, and goes on after a cycle or a dangling one" {
    mkdir -p t/real
    cp dog t/real
    ln -s real t/alias
    ln -s ../check t/file
    ln -s gone t/dangling
    ln -s . t/cycle
    ln -s /dev/zero t/device
    try 1 names -rL t
    assert_lines t/alias/dog 'unreadable t/'{cycle,dangling} t/file t/real/dog
    assert_stderr_has "crc32c: t/cycle: directory cycle"
    assert_stderr_has "crc32c: t/dangling: No such file or directory"
}

@test "--exclude matches base names, or whole paths if it has a slash" {
    mkdir -p t/{.git,a/b,b}
    touch t/{.git/x,a/b/x,a/y.o,b/x,z}
    try 0 names -r --exclude=.git --exclude='*.o' --exclude=t/b t
    assert_lines t/a/b/x t/z
}

@test "--exclude with a slash means the same in every walk, audit and update" {
    mkdir -p t/sub/dir t/other/sub/dir
    touch t/{sub/dir/x,sub/y,other/sub/dir/z}
    local glob root
    for glob in sub/dir sub/dir/ ./sub/dir 'sub/d*/x'; do
        for root in t t/ ./t "$PWD/t"; do
            try 0 names -r "$root" --exclude="$glob"
            assert_lines "${root%/}"/{other/sub/dir/z,sub/y}
            crc32c -r "$root" --exclude="$glob" >list
            try 0 crc32c -c list --audit="$root" --exclude="$glob"
        done
    done
    crc32c -r t >all
    crc32c -r t --exclude=sub/dir >list
    try 0 crc32c -c list --against=all --audit=t --exclude=sub/dir
    crc32c -r t -u m
    mv t/sub/dir/x t/sub/dir/new
    cp m before
    try 0 crc32c -r t -u m --prune --exclude=sub/dir
    run -0 cmp m before
}

# bats test_tags=linux
@test "--one-file-system stays on the file system" {
    [[ $(stat -c %d /proc/sys) != $(stat -c %d .) ]] || skip "there is no /proc to cross into"
    ln -s /proc/sys/fs elsewhere
    try 0 names -rL --one-file-system
    assert_lines check dog empty
    run names -rL
    assert_line elsewhere/file-max
}

# bats test_tags=linux
@test "nothing unreadable is skipped in silence" {
    mkdir -p t/{closed,unsearchable}
    touch t/{closed/x,unsearchable/x,secret,z}
    chmod 0 t/closed t/secret
    chmod 444 t/unsearchable
    try 1 without_privilege crc32c -r t
    chmod -R u+rwx t
    assert_lines "# crc32c: unreadable t/"{closed,secret,unsearchable/x} "00000000  t/z"
    assert_stderr "$(printf 'crc32c: t/%s: Permission denied\n' closed secret unsearchable/x)"
}

@test "a tree far past PATH_MAX is walked, verified and audited with 16 descriptors" {
    local step
    step=$(printf 'directory/%.0s' {1..100})
    mkdir t
    (
        cd t
        for _ in {1..12}; do
            mkdir -p "$step"
            cd "$step"
            printf dog | tee f{1..9} >/dev/null
        done
    )
    try_shell 0 'ulimit -n 16; crc32c -j8 -r t >m && crc32c -j8 -c --quiet --audit=./t m'
    assert_equal "$(cut -c1-8 m | uniq -c)" "    108 $DOG"
    assert_equal "$(cut -c11- m)" "$(find t -type f | sort)"
}

@test "name lists take the place of operands" {
    cp dog $'a\nb'
    mkdir sub
    cp dog sub
    try 0 crc32c -r --files-from=- < <(printf 'check\nsub')
    assert_lines "$CHECK  check" "$DOG  sub/dog"
    printf '%s\0' $'a\nb' - >list
    try 0 crc32c --files0-from=list <check
    assert_lines "\\$DOG  a\\nb" "$CHECK  -"
    run -0 crc32c --files-from=empty <check
    assert_output ""
}

@test "a bad name list is an error" {
    try 1 crc32c --files-from=gone
    assert_stderr "crc32c: gone: No such file or directory"
    try 1 crc32c --files-from=.
    assert_stderr "crc32c: .: Is a directory"
    try 1 crc32c --files-from=- < <(printf 'check\0dog\0')
    assert_stderr_has --files0-from
    try 1 crc32c --files-from=- < <(head -c 2000000 /dev/zero | tr '\0' x)
    assert_stderr_has "longer than 1 MiB"
    try 1 crc32c --files-from=- <<<$'-\n\ndog'
    assert_output "$DOG  dog"
    assert_stderr_has "'standard input': 1: '-' is the list of names itself"
}

@test "a path past PATH_MAX gets the error that a short one would" {
    local long
    long=$(printf './%.0s' {1..3000})
    try 0 crc32c --no-names "${long}check"
    assert_output "$CHECK"
    try 1 crc32c "gone/${long}check" "${long//./\/}" "$(printf %05000d 0)"
    assert_stderr_matches 'check: No such file or directory.*/: Is a directory.*0: File name too long'
}

@test "--exclude ignores a leading ./, and a final slash matches only directories" {
    mkdir -p e/x/cache e/y
    touch e/x/cache/f e/y/cache e/z
    crc32c -r -C e --exclude=x/cache -o m
    try 0 crc32c -c m -C e --audit=. --exclude=x/cache
    try 0 names -r -C e --exclude=cache/
    assert_lines y/cache z
    try 0 names -r -C e --exclude=./x/cache/ --exclude=y/cache/
    assert_lines y/cache z
}

@test "a name list is read as people save it" {
    mkdir sub
    cp dog sub
    local list
    for list in 'check\r\nsub/dog\r\n' '\xef\xbb\xbfcheck\nsub/dog' '\ncheck  \n \n\nsub\\dog\t\r\n' 'check\rsub/dog\r'; do
        try 0 crc32c --files-from=<(printf '%b' "$list")
        assert_lines "$CHECK  check" "$DOG  sub/dog"
    done
    try 0 crc32c --files-from=<(printf '\xef\xbb\xbfdog\r\n' | iconv -f UTF-8 -t UTF-16LE)
    assert_output "$DOG  dog"
}

@test "a listed name that exists as written is taken so, and no file answers for two" {
    tee 'dog ' $'dog\r' ' ' <check >/dev/null
    try 0 crc32c --no-names --files-from=<(printf 'dog \ndog\r\n \n')
    assert_lines "$CHECK" "$CHECK" "$CHECK"
    try 1 crc32c --files-from=<(printf 'check\ncheck \n')
    assert_stderr "crc32c: 'check ': No such file or directory"
}

@test "what an unfinished run left behind is left out, with a note" {
    run -1 crc32c -o sums check gone
    try 0 crc32c -r -o sums
    assert_equal "$(cut -c11- sums | xargs)" "check dog empty"
    assert_stderr_matches $'^crc32c: .crc32c-......: note: left out[^\n]*$'
    try 0 crc32c -c --audit=. sums
}

@test "an audit fails a user's file that is only named as a temporary file is" {
    crc32c -r -o sums
    cp dog .crc32c-backup
    try 1 crc32c -c --audit=. --quiet sums
    assert_output "./.crc32c-backup: NOT LISTED"
}

# bats test_tags=linux
@test "--audit looks at each directory of a deep tree a few times, not once for each below it" {
    needs_strace
    local path=t
    for _ in {1..200}; do mkdir -p "$path" && : >"$path/f" && path+=/d; done
    crc32c -r t >m
    trace /stat,/readlink crc32c -c --status --audit=t m
    # Once for each below it would be 20,000 calls.
    assert [ "$(grep -vc resumed ../trace)" -lt 2000 ]
}

# bats test_tags=linux
@test "directories that are listed ahead are listed once, and excluded ones never" {
    needs_strace
    mkdir -p t/{1..30}/{1..12} t/9/{skip/x,large}
    touch t/{1..30}/{1..12}/f
    (cd t/9/large && seq -f '%0100g' 1000 | xargs touch)
    try 0 names -r t --exclude=skip
    assert_output "$(find t -type f | sort)"
    trace /open crc32c -r t --exclude=skip >/dev/null
    refute_regex "$(cat ../trace)" skip
    assert_equal "$(grep -v large ../trace | grep -c O_DIRECTORY)" 391
}
