# The tests of an optional library, with another version of it loaded in place of the system's.
# Each version is a prefix in $TOOLS_PREFIX/versions.
load ../helper

# Takes a prefix's name, a library, arguments that make crc32c load it, and a file of tests.
passes_with() {
    local libraries=${TOOLS_PREFIX:-}/versions/$1/lib
    [[ -d $libraries ]] || skip "the $1 versions are not installed; .ci/run does that"
    run env LD_LIBRARY_PATH="$libraries" LD_DEBUG=libs crc32c "$3" check
    assert_output --partial "calling init: $libraries/$2"
    run -0 env LD_LIBRARY_PATH="$libraries" "$BATS_ROOT/bin/bats" "$ROOT/tests/$4"
}

@test "json-c 0.18, whose strict mode refuses text beyond ASCII" {
    passes_with older libjson-c '--expect={}' objects.bats
}
