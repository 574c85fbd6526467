# The recipes in the man page and the README, as they are written there: with no -e or pipefail.
load helper

# The cloud clients are played by one script, which describes the files in ../bucket.
make_clients() {
    mkdir ../bin
    cat >../bin/aws <<'SCRIPT'
#!/bin/bash
[[ $* == *new-bucket* ]] || cd ../bucket || exit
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
    { echo $'name\tmd5'; rhash -r --printf='%p\t%m\n' photos; } >files.tsv
    crc32c -r photos -u photos.sums --quiet
    make_clients
}

# Takes a recipe, and a change to make first, in a copy of this directory.
succeeds_after() (
    rm -rf ../copy && cp -a . ../copy && cd ../copy || return 2
    [[ $1 != *'-o photos.sums'* ]] || rm photos.sums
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
@test "each recipe that 1.2 gave still succeeds on a whole copy, and fails on a rotten one" {
    local all recipe
    mapfile -d '' all < <(sed -z 's/\n\n/\x00/g' "$ROOT/tests/released/1.2/recipes")
    assert_equal "${#all[@]}" 24
    for recipe in "${all[@]}"; do
        succeeds_after "$recipe" true || fail "$recipe: $(cat ../out)"
        [[ $recipe == *--audit* && $recipe != *86400* && $recipe != *rsync* ]] || continue
        fails_after "$recipe" "rot $(tree_of "$recipe")/sub/dog" || fail "passed: $recipe"
    done
}

@test "each recipe for a tree fails on a corrupt, a missing or an extra file" {
    local all recipe tree change
    mapfile -d '' all < <(recipes --audit)
    assert [ "${#all[@]}" -ge 16 ]
    for recipe in "${all[@]}"; do
        [[ $recipe != *86400* && $recipe != *rsync* ]] || continue
        tree=$(tree_of "$recipe")
        for change in "rot $tree/sub/dog" "rm $tree/empty" "cp dog $tree/extra"; do
            [[ $recipe != *--update* || $change != cp* ]] || continue
            fails_after "$recipe" "$change" || fail "passed after $change: $recipe"
            assert_regex "$(cat ../out)" '(dog|empty|extra): (FAILED|MISSING|NOT LISTED)'
        done
    done
}

@test "each recipe for a bucket fails if its client does" {
    local all recipe
    mapfile -d '' all < <(recipes bucket)
    printf '#!/bin/sh\nexit 1\n' >../bin/aws
    for recipe in "${all[@]}"; do
        fails_after "$recipe" true || fail "passed: $recipe"
    done
}

@test "the recipe for SSE-KMS fails an object whose HEAD fails, though its file is missing too" {
    sed -i '2i [[ $* != *head-object*dog* ]] || exit 1' ../bin/aws
    rm photos/sub/dog
    try 1 bash -c "$(recipes read | tr -d '\0')"
    assert_line "photos/sub/dog: FAILED not verifiable"
}

@test "thirty nights' scrubs read each file once" {
    local night
    for night in {20000..20029}; do
        bash -c "date() { echo $((night * 86400)); }; $(recipes +%s | sed -z 's/--quiet//' | tr -d '\0')"
    done >out
    assert_equal "$(sort out)" "$(crc32c -c photos.sums)"
}

@test "the recipe for rsync restores what is rotten, and leaves what was edited" {
    rot photos/sub/dog
    try 0 bash -c "$(recipes rsync | tr -d '\0')"
    run -0 cmp dog photos/sub/dog
    echo edit >>photos/check
    try 1 bash -c "$(recipes rsync | tr -d '\0')"
    assert_output "photos/check: FAILED modified"
}

@test "the README's transcript" {
    local transcript
    transcript=$(sed -n '/^...console$/,/^...$/p' "$ROOT/README.md" | sed '1d; $d')
    rm photos.sums
    run -1 bash -c "$(sed -n 's/^\$ //p' <<<"$transcript")"
    assert_output "$(grep -v '^\$ ' <<<"$transcript")"
}

@test "the man page's table of algorithms" {
    local name value count=0
    while read -r _ name _ value _; do
        assert_regex "$(crc32c -a "$name" --no-names check)" "^$value"
        count=$((count + 1))
    done < <(sed -n '/^\.Sh ALGORITHMS/,/^\.El/{/^\.It [a-z]/p}' "$ROOT/man/crc32c.1")
    assert_equal "$count" 13
}
