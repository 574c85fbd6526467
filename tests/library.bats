# libcastagnoli, through the programs in tests/lib.
load helper

every_kernel() {
    run -0 test-kernels "$1"
    local crc kernel
    for crc in crc32c crc32 crc64nvme; do
        for kernel in $(crc32c -a "$crc" --list-kernels); do
            assert_line "$crc $kernel: $1"
        done
    done
}

@test "every kernel: each length up to 24 KiB" {
    every_kernel lengths
    local name
    for name in $(print-kernel-choice crc32c crc32 clmul avx2 avx512 vpclmul wide fast eor3); do
        [[ $output == *"$name: "* ]] || echo "# skipped kernel $name: this CPU can't run it" >&3
    done
}

@test "every kernel: inputs of up to 5 MiB" {
    every_kernel long
}

@test "every kernel: all 64 alignments around the tier edges" {
    every_kernel alignments
}

@test "every kernel: no read outside the input" {
    every_kernel guards
}

@test "every kernel: any split of a stream" {
    every_kernel splits
}

@test "every kernel: one input over 4 GiB" {
    (($(getconf LONG_BIT) == 64)) || skip "a 32-bit process can't map 4 GiB"
    [[ -z ${INSTRUMENTED:-} ]] || skip "it takes minutes in an instrumented build"
    every_kernel huge
}

@test "every kernel: the values in RFC 3720 and those that S3 gave" {
    head -c 32 /dev/zero >zeros
    tr '\0' '\377' <zeros >ones
    unhex "$(printf %02x {0..31})" >up
    unhex "$(printf %02x {31..0})" >down
    unhex 01c000000000000000000000000000001400000000000400000000140000001828000000000000000200000000000000 >pdu
    head -c 10485772 /dev/zero | tr '\0' a >letters
    make_file digits 8388607
    for kernel in $(crc32c --list-kernels); do
        try 0 crc32c --kernel="$kernel" --no-names check dog empty zeros ones up down pdu
        assert_lines e3069283 0a72a4df 00000000 8a9136aa 62a8ab43 46dd794e 113fdb5c d9963a56
        try 0 crc32c --kernel="$kernel" --no-names --base64 letters digits
        assert_lines eTdAQA== Bn/3ew==
    done
}

@test "combine and zeros, for counts up to 2^64 - 1" {
    run -0 test-arithmetic
}

@test "every kernel: CRC-32 as gzip's zlib has it, and CRC-64/NVME as S3 clients gave it" {
    make_file data 8388607
    local kernel trailer
    trailer=$(gzip -1 <data | tail -c 8 | od -An -N4 -tx1 | awk '{ print $4 $3 $2 $1 }')
    for kernel in $(crc32c -a crc32 --list-kernels); do
        try 0 crc32c -a crc32 --kernel="$kernel" --no-names check data
        assert_lines cbf43926 "$trailer"
    done
    for kernel in $(crc32c --list-kernels -a crc64nvme); do
        try 0 crc32c --kernel="$kernel" -a crc64nvme --no-names --base64 check data
        assert_lines rosUhgp5mIg= /MByWpKCN+s=
    done
}

@test "the kernel follows from the feature bits" {
    choice() { print-kernel-choice crc32c "$@"; }
    assert_equal "$(choice)" portable
    assert_equal "$(choice clmul avx2 avx512 vpclmul wide fast eor3)" portable
    case $(uname -m) in
    x86_64)
        assert_equal "$(choice crc32 avx2 avx512 vpclmul)" "three-way portable"
        assert_equal "$(choice crc32 clmul vpclmul)" "three-way-clmul three-way portable"
        assert_regex "$(choice crc32 clmul avx2 avx512)" "^pclmul-128 three-way-clmul "
        assert_regex "$(choice crc32 clmul avx2 vpclmul wide)" "^vpclmul-256 pclmul-128 "
        assert_regex "$(choice crc32 clmul avx2 avx512 vpclmul)" "^vpclmul-512 vpclmul-256 "
        assert_regex "$(choice crc32 clmul avx2 avx512 vpclmul wide)" "^vpclmul-512-wide vpclmul-512 "
        assert_regex "$(choice crc32 clmul avx2 avx512 vpclmul fast)" "^vpclmul-512-light vpclmul-512 "
        assert_equal "$(print-kernel-choice crc32 crc32)" portable
        assert_equal "$(print-kernel-choice crc64nvme crc32 clmul)" "pclmul-sse portable"
        ;;
    aarch64)
        assert_equal "$(choice crc32)" "three-way portable"
        assert_equal "$(choice crc32 clmul)" "pmull-128 three-way portable"
        ;;
    esac
}

# bats test_tags=linux
@test "the kernels on offer match the features that Linux reports" {
    [[ $(uname -m) == x86_64 ]] || skip "the flags below are x86-64's"
    local features=() pair
    for pair in sse4_2:crc32 pclmulqdq:clmul avx2:avx2 avx512vl:avx512 vpclmulqdq:vpclmul \
        avx512_fp16:fast; do
        ! grep -qw "${pair%:*}" /proc/cpuinfo || features+=("${pair#*:}")
    done
    (($(awk '/^cpu family/ { print $4; exit }' /proc/cpuinfo) < 26)) || features+=(wide)
    assert_equal "$(crc32c --list-kernels | xargs)" "$(print-kernel-choice crc32c "${features[@]}")"
}

@test "the committed constants are what the generator prints" {
    "$BUILD/generate" >constants.c
    run -0 diff constants.c "$ROOT/lib/constants.c"
}

# bats test_tags=linux
@test "the shared library exports the header's functions and nothing else" {
    run -0 nm -D --defined-only --without-symbol-versions "$BUILD/libcastagnoli.so"
    assert_equal "$(awk '$2 != "A" && $3 !~ /^__/ { print $3 }' <<<"$output" | sort)" \
        "$(sed -n 's/^[a-z].*\(castagnoli_[a-z0-9_]*\)(.*/\1/p' "$ROOT/lib/castagnoli.h" |
            grep -vx castagnoli_kernel | sort)"
}

# bats test_tags=linux
@test "the three CRCs agree with ISA-L" {
    [[ -e ${TOOLS_PREFIX:-}/lib/libisal.so ]] || skip "TOOLS_PREFIX has no ISA-L 2.31 or later"
    run -0 test-against-isal "$TOOLS_PREFIX/lib/libisal.so"
}
