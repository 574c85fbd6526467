# MD5 in lanes: each kernel, and the engine that feeds them.
load helper

kernels() {
    crc32c -a md5 --list-kernels
}

@test "each kernel, on every length through ten blocks, in unequal lanes and beside guard pages" {
    local kernel
    assert_equal "$(kernels | tail -n 1)" portable
    for kernel in $(kernels); do md5_kernel_is_right hash-suffixes "$kernel"; done
}

@test "each kernel gives RFC 1321's values" {
    local kernel sum text
    while read -r sum text; do
        for kernel in $(kernels); do
            assert_equal "$(printf %s "$text" | hash-suffixes "$kernel" | tail -n 1)" "$sum"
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

# bats test_tags=linux
@test "lanes widen, so that one thread has many files open" {
    needs_strace
    mkdir many
    local name
    for name in {10..49}; do make_file "many/$name" 1000000; done
    trace openat,close crc32c -j1 -a md5 -r many >/dev/null
    run -0 awk '/^[0-9 ]*openat.*many\/[0-9]/ && ++open > most { most = open }
        /^[0-9 ]*close.*many\/[0-9]/ { open-- } END { print most }' ../trace
    assert [ "$output" -ge 4 ]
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
@test "MD5 needs no library, and little memory" {
    needs_plain_build
    make_work
    command time -f %M -o peak crc32c -j2 -c --quiet m etags
    assert [ "$(<peak)" -le 16384 ]
    needs_strace
    trace /open crc32c -a md5 check
    refute_regex "$(cat ../trace)" 'crypto'
}
