# A short pass of each fuzzer, the same on every run. `make fuzz` runs them for longer.
load ../helper

short_pass() {
    run -0 "$BUILD/fuzz/fuzz-$1" -seed=1 -print_funcs=0 -runs="$2" -dict="$ROOT/tests/fuzz/words.dict" "${@:3}"
    assert_output --partial "Done $2 runs"
}

@test "fuzz: manifests" {
    short_pass manifest 60000
}

@test "fuzz: manifests, starting from real listings" {
    mkdir corpus
    local listing
    for listing in "$ROOT"/tests/listings/*/*; do
        { printf '\0'; head -c 2000 "$listing"; } >"corpus/${listing##*/}"
    done
    short_pass manifest 10000 corpus
}

@test "fuzz: an object's JSON" {
    mkdir corpus
    short_pass record 50000 corpus "$ROOT/tests/listings/s3"
}

@test "fuzz: the search for a value beside a name" {
    mkdir corpus
    printf 'a.tgz\n| a.tgz | @@@@ |\n<b>b.tgz</b> md5:@@ a.tgz. 0x@@\n' >corpus/notes
    short_pass search 50000 corpus
}

@test "fuzz: digests" {
    short_pass digest 20000
}

@test "fuzz: sizes" {
    short_pass size 300000
}
