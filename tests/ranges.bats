# --range and --combine.
load helper

@test "a range is cut to the file" {
    make_file data 3000000
    try 0 crc32c --range=1000:2M data
    assert_output "$(tail -c +1001 data | head -c 2097152 | reference):1000+2097152/3000000  data"
    try 0 crc32c --range=6:100 --base64 check dog
    assert_lines "$(unhex "$(printf 789 | reference)" | base64):6+3/9  check" "AAAAAA==:6+0/3  dog"
}

# bats test_tags=linux
@test "a range needs a file that can seek, and whose size is true" {
    try_shell 1 'cat check | crc32c --range=0:1'
    assert_stderr "crc32c: -: --range needs a seekable file"
    try 1 crc32c --range=0:1M /proc/version /sys/devices/system/cpu/possible
    assert_output ""
    assert_stderr_has "/proc/version: the file does not end where its size says"
}

@test "ranges combine into the sum of the file" {
    make_file 'a\b' 3000001
    for start in 0 1 2 3 4; do crc32c --range="${start}M:1M" 'a\b'; done >pieces
    try 0 crc32c --combine <pieces
    assert_output "$(reference 'a\b')"
    try_shell 0 'crc32c --range=0:1 empty | crc32c --combine'
    assert_output 00000000
}

@test "plain pieces join in the order given, in hex or base64" {
    try 0 crc32c --combine "$CHECK:9" 00000000:0 "$DOG64:3"
    assert_output "$(cat check dog | reference)"
    try 0 crc32c --combine --base64 < <(printf '%s\r\n' "$(printf 1234 | reference):4" '' "$(printf 56789 | reference):5")
    assert_output "$CHECK64"
}

@test "pieces that don't make a whole are an error" {
    local expected pieces
    while IFS='|' read -r expected pieces; do
        read -ra pieces <<<"$pieces"
        try 1 crc32c --combine "${pieces[@]}" </dev/null
        assert_output ""
        assert_stderr_has "$expected"
    done <<'CASES'
no pieces|
gap|11111111:1+8/9
gap|11111111:0+3/9 22222222:4+5/9
overlaps|11111111:0+5/9 22222222:4+5/9
end is missing|11111111:0+5/9
another size|11111111:0+5/9 22222222:5+5/10
past the end|11111111:0+10/9
cannot be mixed|11111111:0+5/9 22222222:4
no bytes|11111111:0
2^64|11111111:18446744073709551615 22222222:1
not a piece|11111111
not a piece|1111111:4
not a piece|11111111:0+4
not a piece|AAAAAA==-2:4
CASES
    try 1 crc32c --combine <<<"$CHECK:9 $DOG:3"
    try 1 crc32c --combine < <(printf '%s\n\0' "$CHECK:9")
    try 1 crc32c --combine <.
    assert_stderr "crc32c: 'standard input': Is a directory"
}
