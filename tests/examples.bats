# The recipes in the man page and the README, as they are written there.
load helper

# The cloud clients are played by one script, which describes the files in ../bucket.
make_clients() {
    mkdir ../bin
    cat >../bin/aws <<'SCRIPT'
#!/bin/bash
[[ $* == *new-bucket* ]] || cd ../bucket || exit
[[ ${0##*/} != aws || $* == *put-object* || $* == *'--output json'* || -n $IS_OLD ]] || exit
list() { rhash -r --printf="$1\n" "${2:-photos}"; }
case "${0##*/} $*" in
*put-object*) [[ ${*: -1} == "$(list '%B{crc32c}' big.iso)" ]] ;;
*head-object*) list '{"ChecksumCRC32C": "%B{crc32c}", "ContentLength": %s}' "$6" ;;
*list-objects-v2*) list '{"Key": "%p", "ETag": "%m"}' | jq -s '{Contents: .}' ;;
*describe*) list '{"crc32c_hash": "%B{crc32c}"}' big.iso ;;
gcloud*) list '{"type": "cloud_object", "metadata": {"name": "2026/%p", "crc32c": "%B{crc32c}"}}' | jq -s . ;;
mc*) list '{"key": "%p", "etag": "%m"}' | sed 's|photos/||' ;;
s5cmd*) list '{"key": "s3://bucket/%p", "etag": "%m"}' ;;
esac
SCRIPT
    chmod +x ../bin/aws
    for name in gcloud mc s5cmd; do ln -s aws "../bin/$name"; done
    printf '%s\n' '#!/bin/sh' 'shift' 'exec "$@"' >../bin/ssh
    chmod +x ../bin/ssh
    export PATH=$BATS_TEST_TMPDIR/bin:$PATH PARALLEL_HOME=$BATS_TEST_TMPDIR PARALLEL=--will-cite
}

setup() {
    enter_scratch
    mkdir -p photos/sub backup runs/{1,2} ../bucket
    cp check empty photos
    cp dog photos/sub
    touch -d @1700000000.5 photos/{check,empty,sub/dog}
    make_file big.iso 100000
    local place
    for place in backup runs/{1,2} ../bucket; do cp -a photos "$place"; done
    cp big.iso ../bucket
    for place in runs/*; do (cd "$place" && md5sum photos/{check,empty,sub/dog} >MD5SUMS); done
    sha256sum photos/{check,empty,sub/dog} >SHA256SUMS
    mkdir site
    cp big.iso site/app.tar.gz
    export url=file://$BATS_TEST_TMPDIR/copy/site
    { echo $'name\tmd5'; rhash -r --printf='%p\t%m\n' photos; } >files.tsv
    crc32c -r photos -u photos.sums --quiet
    make_clients
}

# Takes a recipe, and a change to make first, in a copy of this directory.
succeeds_after() (
    rm -rf ../copy && cp -a . ../copy && cd ../copy || return 2
    [[ $1 != *'-o photos.sums'* ]] || rm photos.sums
    [[ $1 != *app.tar.gz* ]] || (cd site && sha256sum app.tar.gz) >>SHA256SUMS
    eval "$2" || return 2
    bash -c "$1" >../out 2>&1
)

# xargs turns a command's status 1 into 123.
fails_after() {
    local status=0
    succeeds_after "$@" || status=$?
    [[ $status == 1 || ($status == 123 && $1 == *xargs*) ]]
}

# The tree that a recipe verifies.
tree_of() {
    case $1 in
    *backup*) echo backup/photos ;;
    *runs*) echo runs/1/photos ;;
    *) echo photos ;;
    esac
}

@test "each recipe succeeds on a whole copy" {
    local all recipe
    mapfile -d '' all < <(recipes '')
    assert [ "${#all[@]}" -ge 22 ]
    for recipe in "${all[@]}"; do
        succeeds_after "$recipe" true || fail "$recipe: $(cat ../out)"
    done
}

# released/1.2/recipes has those of its README and manual, with an empty line between each two.
# An update no longer takes --strict, so that is dropped, as the changelog says.
@test "each recipe that 1.2 gave still succeeds on a whole copy, and fails on a rotten one" {
    local all recipe
    mapfile -d '' all < <(sed -zE 's/(--update=[^ ]*) --strict/\1/g; s/\n\n/\x00/g' "$ROOT/tests/released/1.2/recipes")
    assert_equal "${#all[@]}" 24
    export IS_OLD=1
    for recipe in "${all[@]}"; do
        succeeds_after "$recipe" true || fail "$recipe: $(cat ../out)"
        [[ $recipe == *--audit* && $recipe != *86400* && $recipe != *rsync* ]] || continue
        fails_after "$recipe" "rot $(tree_of "$recipe")/sub/dog" || fail "passed: $recipe"
    done
}

@test "each recipe for a tree fails on a corrupt, a missing or an extra file" {
    local all recipe tree change
    mapfile -d '' all < <(recipes '' | grep -zE -e '--(audit|against|update|tree)')
    assert [ "${#all[@]}" -ge 16 ]
    for recipe in "${all[@]}"; do
        [[ $recipe != *log.json* ]] || continue
        tree=$(tree_of "$recipe")
        for change in "rot $tree/sub/dog" "rm $tree/empty" "cp dog $tree/extra"; do
            [[ $recipe != *--update* || $tree != photos || $change != cp* ]] || continue
            fails_after "$recipe" "$change" || fail "passed after $change: $recipe"
            assert_regex "$(cat ../out)" '(dog|empty|extra|photos/): (FAILED|MISSING|NOT LISTED)'
        done
    done
}

# The worst producer fails only once it has written all that it should.
@test "each recipe fails if a program that it takes data from does" {
    local all recipe program change count=0
    mapfile -d '' all < <(recipes '')
    mkdir ../failing
    for program in aws gcloud mc s5cmd curl ssh tar awk jq; do
        printf '#!/bin/sh\n"%s" "$@"\nexit 1\n' "$(command -v "$program")" >"../failing/$program"
        chmod +x "../failing/$program"
        for recipe in "${all[@]}"; do
            grep -qE "(^|[ (])$program " <<<"$recipe" || continue
            [[ $recipe == *log.json* ]] && change='rot photos/check' || change=true
            PATH=$BATS_TEST_TMPDIR/failing:$PATH fails_after "$recipe" "$change" ||
                fail "passed, though $program failed: $recipe"
            count=$((count + 1))
        done
        rm "../failing/$program"
    done
    assert [ "$count" -ge 18 ]
    mapfile -d '' all < <(recipes '' | grep -zE ' \|( |$)' | grep -zv pipefail)
    assert_equal "${all[*]}" ""
}

@test "no recipe for a download or a stream overwrites a file with what is not verified" {
    local all recipe
    mapfile -d '' all < <(recipes --tee)
    assert_equal "${#all[@]}" 4
    tee app.tar.gz photos.tar a.tar <check >/dev/null
    for recipe in "${all[@]}"; do
        fails_after "$recipe" 'rot site/app.tar.gz; rm -r photos' || fail "passed: $recipe"
        assert_equal "$(cat ../copy/{app.tar.gz,photos.tar,a.tar})" "$(cat check check check)"
    done
}

@test "the recipe for SSE-KMS fails an object whose HEAD fails, though its file is missing too" {
    sed -i '2i [[ $* != *head-object*dog* ]] || exit 1' ../bin/aws
    rm photos/sub/dog
    try 1 bash -c "$(recipes read | tr -d '\0')"
    assert_line "photos/sub/dog: FAILED not verifiable"
}

# cron ends a command at a line's end or a bare %, turns \% into %, and runs it with sh.
@test "thirty nights' scrubs read each file once, from a shell or from cron" {
    local recipe as_run night
    recipe=$(recipes 86400 | tr -d '\0' | sed 's/--quiet//')
    for as_run in "$recipe" "$(sed -E 's/([^\\])%.*/\1/; s/\\%/%/g; q' <<<"$recipe")"; do
        for night in {20000..20029}; do
            sh -c "date() { command date -d @$((night * 86400)) \"\$@\"; }; $as_run"
        done >out
        assert_equal "$(sort out)" "$(crc32c -c photos.sums)"
    done
}

@test "a restore mends what is rotten, but leaves what was edited, or is bad in the backup too" {
    local recipe
    recipe=$(recipes log.json | tr -d '\0')
    rot photos/sub/dog
    try 0 bash -c "$recipe"
    run -0 cmp dog photos/sub/dog
    echo edit >>photos/check
    try 1 bash -c "$recipe"
    assert_output "photos/check: FAILED modified"
    rot photos/sub/dog
    cp photos/sub/dog before
    : >backup/photos/sub/dog
    try 123 bash -c "$recipe"
    assert_output "backup/photos/sub/dog: FAILED"
    run -0 cmp before photos/sub/dog
}

@test "the README's transcript" {
    local transcript
    transcript=$(sed -n '/^...console$/,/^...$/p' "$ROOT/README.md" | grep -v '^```')
    run -1 bash -c "$(sed -n 's/^\$ //p' <<<"$transcript")"
    assert_output "$(grep -v '^\$ ' <<<"$transcript")"
}

@test "the man page's table of algorithms" {
    local name value count=0
    while read -r _ name _ value _; do
        assert_regex "$(crc32c -a "$name" --no-names check)" "^$value"
        count=$((count + 1))
    done < <(sed -n '/^\.Sh ALGORITHMS/,/^\.El/{/^\.It [a-z]/p}' "$ROOT/man/crc32c.1")
    assert_equal "$count" 17
}
