# What -o and --tee=FILE may replace, and the permissions that the new file gets.
load helper

# Ways to write results. `t` has a link, and names that need escapes.
STYLES=('-r t' '-rz t' '-rb t' '-r --tag t' '-rz --tag t' '-r --base64 t' '-r -a md5,sha512 t'
    '-r -a xxh3 --untagged t' '-r --compare t' '--tree t' '--part-size=4 check'
    '-a md5 --part-size=4 check' '--range=1:3 check' '--range=1:3 -a sha1 --base64 check'
    "--expect=$CHECK check" "--expect=$DOG -r t" "--expect=$CHECK --json -r t")
NAMELESS_STYLES=('--no-names check dog' '-z --no-names --base64 -a sha384 check'
    '--no-names --range=1:3 -a crc32 check' "--combine $CHECK:9 $DOG:3")
RAW_STYLES=('--raw check' '--raw -a sha256 check' "--raw --combine $CHECK:9")

make_odd_tree() {
    mkdir t
    (cd t && tee a $'new\nline' 'back\slash' $'cr\r' $'\xff' 'x) = y' ' blank ') <dog >/dev/null
    ln -s a t/link
}

# Runs a style with more arguments.
in_style() {
    local words
    read -ra words <<<"$1"
    crc32c "${words[@]}" "${@:2}"
}

@test "-o replaces whatever the same command wrote" {
    make_odd_tree
    local style before
    for style in "${STYLES[@]}" "${NAMELESS_STYLES[@]}" "${RAW_STYLES[@]}"; do
        rm -f out
        run in_style "$style" -o out
        assert [ -s out ]
        before=$(stat -c %i out)
        run "-$status" in_style "$style" -o out
        [[ $(stat -c %i out) != "$before" ]] || fail "$style: $output"
    done
}

@test "a glob after -o costs no photo" {
    printf '\xff\xd8\xff\xe0\0\x10JFIF\0' | tee a.jpg b.jpg >/dev/null
    try 1 crc32c -o ./*.jpg
    assert_output ""
    assert_stderr_has "a.jpg: --output replaces only results"
    run -0 cmp a.jpg b.jpg
}

@test "a list that the run reads is not replaced" {
    sha256sum check >list
    cp list before
    local command
    for command in '--expect-from=list -o list check' '--expect-from=list --tee=list check' \
        '--expect-from=- -o list check <list' '--files-from=list -o list' \
        '--files0-from=- -o list <list' '--combine -o list <list'; do
        try_shell 1 "crc32c $command"
        assert_stderr_has "an input cannot also be"
        run -0 cmp list before
    done
}

KINDS=(absent empty results nameless stamped stamped-z photo source notes key json annotated cut)

make_existing() {
    case $1 in
    absent) ;;
    empty) : >f ;;
    results) in_style "${STYLES[RANDOM % ${#STYLES[@]}]}" >f 2>/dev/null || true ;;
    nameless) in_style "${NAMELESS_STYLES[RANDOM % ${#NAMELESS_STYLES[@]}]}" >f ;;
    stamped) crc32c -r t -u f --quiet ;;
    stamped-z) crc32c -rz t -u f --quiet ;;
    photo) { printf '\xff\xd8\xff\xe0\0\x10JFIF\0' && seq "$RANDOM" | gzip; } >f ;;
    source) cp "$ROOT/cli/main.c" f ;;
    notes) printf '%s\n' 'backup: OK' "call $RANDOM" 'restore: OK' >f ;;
    key) printf '%032d' "$RANDOM" | base64 >f ;;
    json) echo '{"type":"file","name":"a","size":3}' >f ;;
    annotated) { sha256sum check && echo '# from the vendor'; } >f ;;
    cut) printf '%s' "$CHECK  check" >f ;;
    esac
}

# Takes the way of writing, the kind of file, and whether the run reads it too.
may_replace() {
    case $1:$2:$3 in
    *:read | tee-wrong:* | *:stamped*) return 1 ;;
    *:absent:* | tee-right:* | o*:empty:* | o*:results:* | o-nameless:nameless:* | o-nameless:key:*) ;;
    *) return 1 ;;
    esac
}

@test "property: for any name of an output and any existing file, only what may be is replaced" {
    make_odd_tree
    ln -s f link
    ln -s .. t/up
    local seed kind way names name use input before
    for seed in $(seq "${SEEDS:-2}"); do
        RANDOM=$seed
        for kind in "${KINDS[@]}"; do
            for way in o o-nameless o-verdict tee tee-right tee-wrong; do
                rm -f f
                make_existing "$kind"
                names=(f ./f "$PWD/f" link t/../f t/up/link)
                name=${names[RANDOM % 6]} use=unread input=check
                [[ $kind == absent ]] || ((RANDOM % 4)) || use=read input=${names[RANDOM % 6]}
                before=$(ls -i f 2>&1 && cksum f) || true
                case $way in
                o) run crc32c -o "$name" "$input" ;;
                o-nameless) run crc32c --no-names --output="$name" "$input" ;;
                o-verdict) run crc32c --expect="$(reference "$input")" "-o$name" "$input" ;;
                tee) run crc32c --tee="$name" <"$input" ;;
                tee-right) run crc32c --tee="$name" --expect="$(reference "$input")" "$input" ;;
                tee-wrong) run crc32c --tee="$name" --expect="$DOG" <"$input" ;;
                esac
                local label="seed $seed, $way, $kind, $use"
                if may_replace "$way" "$kind" "$use"; then
                    assert_equal "$label: $status" "$label: 0"
                    grep -qxE "$CHECK(  check)?|check: OK|123456789" f || fail "$label: not written"
                else
                    assert_equal "$label: $status $(ls -i f 2>&1 && cksum f)" "$label: 1 $before"
                fi
            done
        done
    done
    assert_equal "$(echo .crc32c-*)" '.crc32c-*'
}

needs_acls() {
    [[ -z ${POSIX_ONLY:-} ]] || skip "POSIX has no ACLs"
    setfacl -m "u:$EUID:r" empty 2>/dev/null || skip "this file system has no ACLs"
}

acl_of() {
    getfacl --omit-header --numeric "$1"
}

# bats test_tags=linux
@test "a replaced file keeps its ACL or its lack of one, and a new one gets what > gives" {
    needs_acls
    mkdir d
    setfacl -d -m "u::rw,g::r,o::-,g:$(id -g):rw" d
    : >d/by-shell
    local write acl before
    for write in --output --update "--expect=$CHECK --tee"; do
        rm -f d/f
        try 0 in_style "$write=d/f" check
        assert_equal "$(acl_of d/f)" "$(acl_of d/by-shell)"
        for acl in "u::rw,g::-,o::-,u:$EUID:rw" u::rw,g::r,o::-; do
            : >d/f
            setfacl --set "$acl" d/f
            before=$(acl_of d/f)
            try 0 in_style "$write=d/f" check
            assert [ -s d/f ]
            assert_equal "$(acl_of d/f)" "$before"
        done
    done
}

# bats test_tags=linux
@test "a group that can't be kept passes its rights to no other" {
    chgrp 12345 empty 2>/dev/null || skip "only root can give a file to any group"
    chmod 664 empty
    try 0 setpriv --bounding-set=-chown crc32c -o empty check
    assert_equal "$(stat -c '%a %g' empty)" "644 $(id -g)"
}

# bats test_tags=linux
@test "a signal at any step of an update leaves neither its lock nor its temporary file" {
    needs_strace
    local call position ended
    for call in open fcntl rt_sigaction rt_sigprocmask close; do
        for ((position = 1, ended = 1; ended != 0; position++)); do
            rm -f m
            ended=0
            ASAN_OPTIONS=detect_leaks=0 strace -qq -o /dev/null \
                -e "inject=/^$call:signal=USR1:when=$position" crc32c -j1 -u m check &>/dev/null || ended=$?
            assert_equal "$call:$position: $(echo .crc32c-*)" "$call:$position: .crc32c-*"
            ((ended == 0)) || assert_equal "$(kill -l "$ended")" USR1
        done
    done
}
