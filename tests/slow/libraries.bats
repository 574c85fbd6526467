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

@test "json-c 0.14 is refused as too old" {
    local libraries=${TOOLS_PREFIX:-}/versions/older/lib
    [[ -d $libraries ]] || skip "the older versions are not installed; .ci/run does that"
    echo 'int json_c_version_num(void) { return 14 << 8; }' |
        cc -shared -xc - -xnone -Wl,--no-as-needed -L"$libraries" -l:libjson-c.so.5 -o old.so
    run -0 sed -i 's/libjson-c\.so\.5/libjson-c.so.X/' old.so
    ln -s "$libraries/libjson-c.so.5" libjson-c.so.X
    mv old.so libjson-c.so.5
    try 1 env LD_LIBRARY_PATH=. crc32c --expect='{}' check
    assert_stderr_has "older than 0.15"
}

# Their names differ from the system's, and GNU's iconv.h lies among their headers.
@test "a build against the newest versions of all four" {
    local prefix=${TOOLS_PREFIX:-}/versions/newest
    [[ -d $prefix ]] || skip "the newest versions are not installed; .ci/run does that"
    assert [ -e "$prefix/include/iconv.h" ]
    export BUILD=$BUILD/newest LD_LIBRARY_PATH=$prefix/lib
    PKG_CONFIG_PATH=$prefix/lib/pkgconfig MAKEFLAGS='' make -s -j"$(nproc)" -C "$ROOT" BUILD="$BUILD" \
        CFLAGS='-O1 -Werror' XXHASH=1 SHA=1 JSON=1 UNICODE=1 all
    LD_DEBUG=libs "$BUILD/crc32c" -c <(echo '{"Key": "é"}') <(sha1sum check; xxhsum -H2 check) 2>loads || true
    assert_equal "$(grep -cE "calling init: $prefix/lib/lib(json-c|crypto|xxhash|utf8proc)" loads)" 4
    run -0 "$BATS_ROOT/bin/bats" "$ROOT"/tests/{objects,listings,published,xxhash}.bats
}
