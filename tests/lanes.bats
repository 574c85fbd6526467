# MD5 and SHA-2 in lanes: each kernel, and the engine that feeds them.
load helper

kernels() {
    crc32c -a "${1:-md5}" --list-kernels
}

@test "each kernel, on every length through several blocks, in unequal lanes and beside guard pages" {
    local algorithm kernel
    for algorithm in md5 sha224 sha256 sha384 sha512 blake3; do
        assert_equal "$(kernels $algorithm | tail -n 1)" portable
        for kernel in $(kernels $algorithm); do kernel_is_right $algorithm "$kernel" hash-suffixes; done
    done
}

@test "each kernel gives RFC 1321's values" {
    local kernel sum text
    while read -r sum text; do
        for kernel in $(kernels); do
            assert_equal "$(printf %s "$text" | hash-suffixes md5 "$kernel" | tail -n 1)" "$sum"
        done
    done <<'VECTORS'
d41d8cd98f00b204e9800998ecf8427e
0cc175b9c0f1b6a831c399e269772661 a
900150983cd24fb0d6963f7d28e17f72 abc
f96b697d7cb7938d525a2f31aaf161d0 message digest
c3fcd3d76192e4007dfb496cca67e13b abcdefghijklmnopqrstuvwxyz
d174ab98d277d9f5a5611c2c9f419d9f ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789
57edf4a22be3c955ac49da2e2107b67a 12345678901234567890123456789012345678901234567890123456789012345678901234567890
VECTORS
}

# FIPS 180-4's examples, and the million letters of NIST's older ones.
@test "each kernel gives NIST's values" {
    local algorithm name sum kernel
    printf abc >abc
    printf abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq >bits448
    printf %s abcdefghbcdefghicdefghijdefghijkefghijklfghijklmghijklmnhijklmno \
        ijklmnopjklmnopqklmnopqrlmnopqrsmnopqrstnopqrstu >bits896
    head -c 1000000 /dev/zero | tr '\0' a >million
    while read -r algorithm name sum; do
        try 0 crc32c -a "$algorithm" --no-names "$name"
        assert_output "$sum"
        for kernel in $(kernels "$algorithm"); do
            try 0 crc32c -a "$algorithm" --kernel="$kernel" --no-names "$name"
            assert_output "$sum"
        done
    done <<'VECTORS'
sha224 abc 23097d223405d8228642a477bda255b32aadbce4bda0b3f7e36c9da7
sha224 bits448 75388b16512776cc5dba5da1fd890150b0c6455cb4f58b1952522525
sha256 abc ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
sha256 bits448 248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1
sha256 million cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0
sha384 bits896 09330c33f71147e83d192fc782cd1b4753111b173b3b05d22fa08086e3b0f712fcc7c71a557e2db966c3e9fa91746039
sha512 bits896 8e959b75dae313da8cf4f72814fc143f8f7779c6eb9f7fa17299aeadb6889018501d289e4900f7e4331b99dec4b5433ac7d329eeb6dd26545e96e55b874be909
sha512 million e718483d0ce769644e2e42c7bc15b4638e1f98b13b2044285632a803afa973ebde0ff244877ea60a4cb0432ce577c31beb009c5c2c49aa2e4eadb217ad8cc09b
VECTORS
}

@test "SHA-2's constants are what their generator derives" {
    generate-sha2 | cmp - "$ROOT/cli/digest/sha2_constants.c"
}

@test "several algorithms share the lanes, for files and for S3's parts" {
    make_work
    local algorithm option parts
    for algorithm in md5 sha224 sha256 sha512; do find t -type f -exec ${algorithm}sum --tag {} +; done | sort >tagged
    parts=$(split -b 256K --filter='openssl dgst -sha256 -binary' t/long | openssl dgst -sha256 -binary | base64)-35
    for option in $(kernels sha256 | sed 's/^/--kernel=/') -j1 -j5 --buffer-size=2K; do
        try_shell 0 "crc32c -r t -a md5,sha224,sha256,sha512 $option | sort | cmp - tagged"
        try 0 crc32c -c tagged "$option"
        try 0 crc32c -a sha256 --part-size=256K --no-names t/long "$option"
        assert_output "$parts"
    done
}

make_work() {
    make-test-tree t 1 150 wild
    make_file t/long 9000001
    find t -type f -print0 | sort -z | xargs -0 md5sum >m
    printf '%s  t/long\n' "$(reference_etag t/long 262144)" "$(reference_etag t/long 5242880)" >etags
}

@test "lanes change no result or order, whatever the kernel, the threads and the buffer" {
    make_work
    local option
    for option in $(kernels | sed 's/^/--kernel=/') -j1 -j5 --buffer-size=2K --buffer-size=3M; do
        try 0 crc32c -a md5 --untagged -r t "$option"
        assert_output "$(cat m)"
        try 0 crc32c -c m etags "$option"
    done
    rot t/long
    try 1 crc32c -c m etags --quiet
    assert_lines "t/long: FAILED"{,,}
    try 0 crc32c -r t -u new -a md5 --untagged --quiet
    run -0 md5sum -c new
}

@test "lanes work with few descriptors" {
    needs_plain_build
    make_work
    local limit
    for limit in 12 150; do try_shell 0 "ulimit -n $limit; crc32c -c m etags"; done
}

@test "the search for an ETag's part size tries sixteen" {
    make_file data 40000000
    try 0 crc32c --expect="$(reference_etag data $((33 << 20)))" data
}

# bats test_tags=linux
@test "MD5 and SHA-256 need no library, and little memory" {
    needs_plain_build
    make_work
    find t -type f -exec sha256sum {} + >>m
    command time -f %M -o peak crc32c -j2 -c --quiet m etags
    assert [ "$(<peak)" -le 16384 ]
    needs_strace
    trace /open crc32c -a md5,sha256,sha512 check
    refute_regex "$(cat ../trace)" 'crypto'
}
