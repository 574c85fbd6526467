# A short pass of each fuzzer, the same on every run. `make fuzz` runs them for longer.
load ../helper

short_pass() {
    run -0 "$BUILD/fuzz/fuzz-$1" -seed=1 -runs="$2" -dict="$ROOT/tests/fuzz/words.dict"
    assert_output --partial "Done $2 runs"
}

@test "fuzz: manifests" {
    short_pass manifest 100000
}

@test "fuzz: digests" {
    short_pass digest 50000
}

@test "fuzz: sizes" {
    short_pass size 300000
}
