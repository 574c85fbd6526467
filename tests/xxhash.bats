# The comparison mode, against the real xxhsum. XXHSUM picks the binary.
load helper

# xxhsum's -H number for each algorithm.
declare -gA VARIANT=([xxh32]=0 [xxh64]=1 [xxh128]=2 [xxh3]=3)

setup() {
    enter_scratch
    make_file data 3000001
}

theirs() {
    "${XXHSUM:-xxhsum}" "$@" 2>/dev/null
}

their_value() {
    theirs --tag "-H${VARIANT[$1]}" "$2" | sed 's/.* //'
}

@test "each algorithm's lines are xxhsum's, and xxhsum verifies them" {
    for name in "${!VARIANT[@]}"; do
        try 0 crc32c -a "$name" check empty data
        assert_output "$(theirs --tag "-H${VARIANT[$name]}" check empty data)"
        echo "$output" >m
        run -0 theirs -c --strict m
    done
}

@test "xxhsum's lines verify, tagged or not, mixed with ours" {
    {
        crc32c check
        theirs --tag -H0 data
        for number in 1 2 3; do theirs "-H$number" data; theirs --tag "-H$number" data; done
        echo "XXH3_$(their_value xxh3 data)  data"
    } >m
    try 0 crc32c -c --strict m
    assert_equal "${#lines[@]}" 9
    echo more >>data
    try 1 crc32c -c --quiet m
    assert_equal "${#lines[@]}" 8
}

@test "eight digits are CRC-32C unless -a says otherwise" {
    theirs -H0 check >m
    try 1 crc32c -c m
    try 0 crc32c -c -a xxh32 m
}

@test "with -a, another algorithm's entry fails" {
    { theirs -H1 check; crc32c dog; } >m
    try 1 crc32c -c -a xxh64 m
    assert_lines "check: OK" "dog: FAILED not verifiable"
}

@test "--base64, --expect and --tee work for each algorithm" {
    local hex base64
    for name in "${!VARIANT[@]}"; do
        hex=$(their_value "$name" data)
        base64=$(unhex "$hex" | base64)
        try 0 crc32c -a "$name" --base64 data
        assert_output "${name^^} (data) = $base64"
        try 0 crc32c -c <<<"$output"
        try 0 crc32c --expect="$base64" -a "$name" data
        try 1 crc32c --expect="$hex" -a "$name" dog
        try_shell 0 "cat data | crc32c -a $name --tee --no-names | cmp - data"
        assert_stderr "$hex"
    done
}

@test "--compare reads once, prints lines that verify, and times them" {
    try_shell 0 'cat data | crc32c --compare'
    assert_lines "CRC32C (-) = $(reference data)" "XXH32 (-) = $(their_value xxh32 data)" \
        "XXH64 (-) = $(their_value xxh64 data)" "XXH3 (-) = $(their_value xxh3 data)" \
        "XXH128 (-) = $(their_value xxh128 data)"
    assert_stderr_matches 'CRC32C +[0-9.]+ +[0-9.]+ +1\.00x.*XXH128 +[0-9.]+ .*3000001 bytes'
    mkdir both && cp check data both
    try_shell 0 'crc32c --compare -r both | crc32c -c --strict'
    assert_equal "${#lines[@]}" 10
}

@test "--compare says when the input is too small to time" {
    try 0 crc32c --compare check
    assert_stderr_has "too small to time"
}

@test "--benchmark has a row for each kernel and each xxHash" {
    [[ -z ${INSTRUMENTED:-} ]] || skip "it takes minutes in an instrumented build"
    try 0 crc32c --benchmark
    assert_line --index 0 --regexp '16 B .* 1 MiB$'
    for name in $(crc32c --list-kernels; crc32c -a md5 --list-kernels) sha256 "${!VARIANT[@]}"; do
        assert_line --regexp "(^| )$name( +[0-9]+\.[0-9]){8}$"
    done
}

# bats test_tags=linux
@test "without a usable libxxhash, CRC-32C works and xxHash says why not" {
    ln -s "$BUILD/libcastagnoli.so" libxxhash.so.0
    export LD_LIBRARY_PATH=$PWD
    try 0 crc32c check
    try 1 crc32c -a xxh3 check
    assert_stderr "crc32c: xxh3: cannot load libxxhash.so.0: it is too old"
    cp --remove-destination dog libxxhash.so.0
    try 1 crc32c -c <<<"0123456789abcdef  check"
    assert_stderr_has "crc32c: check: cannot load libxxhash.so.0: "
}

# bats test_tags=linux
@test "a libxxhash from before XXH3 was final is refused" {
    needs_plain_build
    # The real library, compiled from its header, but for its number.
    printf '%s\n' '#define XXH_STATIC_LINKING_ONLY' '#define XXH_IMPLEMENTATION' \
        '#define XXH_versionNumber true_number' '#include <xxhash.h>' '#undef XXH_versionNumber' \
        'unsigned XXH_versionNumber(void) { return 703; }' | cc -shared -fPIC -o libxxhash.so.0 -x c -
    LD_LIBRARY_PATH=$PWD try 1 crc32c -a xxh3 check
    assert_stderr "crc32c: xxh3: cannot load libxxhash.so.0: it is older than 0.8"
}
