# Each form of manifest passes when right, and fails when its first or its last entry is wrong.
load helper

setup() {
    enter_scratch
    cp dog 'café 🐕'
}

# Calls a function that writes a manifest for a first and a last sum, in hex and then in base64.
both_ways() {
    local writer=$1
    shift
    "$writer" "$CHECK" "$DOG" "$CHECK64" "$DOG64" >m
    try 0 crc32c -c --strict "$@" m
    assert_lines "check: OK" "café 🐕: OK"
    local said=$stderr
    "$writer" "$DOG" "$DOG" "$DOG64" "$DOG64" >m
    try 1 crc32c -c "$@" m
    assert_lines "check: FAILED" "café 🐕: OK"
    "$writer" "$CHECK" "$CHECK" "$CHECK64" "$CHECK64" >m
    try 1 crc32c -c "$@" m
    assert_lines "check: OK" "café 🐕: FAILED"
    stderr=$said
}

plain() { printf '%s\n' "$1  check" "$2  café 🐕"; }
in_base64() { printf '%s\n' "$3  check" "CRC32C (café 🐕) = $4"; }
with_marks() { plain "$@" | sed 's/^/\xef\xbb\xbf/'; }
with_crlf() { plain "$@" | sed 's/$/\r/'; }
with_cr() { plain "$@" | tr '\n' '\r'; }
with_nuls() { plain "$@" | tr '\n' '\0'; }
to_utf16() { { printf '\xef\xbb\xbf'; cat; } | iconv -f UTF-8 -t "UTF-16$1"; }
utf16_le() { with_crlf "$@" | to_utf16 LE; }
utf16_be() { with_cr "$@" | to_utf16 BE; }
utf16_joined() { plain "$@" | head -n1 | to_utf16 LE; plain "$@" | tail -n1 | to_utf16 BE; }

signed() {
    printf '%s\n' '-----BEGIN PGP SIGNED MESSAGE-----' 'Hash: SHA256' '' "- $1  check" \
        '-----BEGIN PGP SIGNATURE-----' 'Comment: a fixture' '' 'iHUEARYKAB0WIQT+/w==' '=AbCd' \
        '-----END PGP SIGNATURE-----' "$2  café 🐕"
}

gcloud_object() {
    printf '%s\n' "gs://bucket/$1:" '  Storage Class:               STANDARD' \
        "  Hash (CRC32C):               $2" '  Hash (MD5):                  1B2M2Y8AsgTpgAmY7PhCfg==' \
        '  ACL:                         [' '  {}' ']'
}

gcloud_listing() {
    gcloud_object top/check "$3"
    gcloud_object top/ AAAAAA==
    printf '\n%s\n' 'gs://bucket/top/sub/:'
    gcloud_object 'top/café 🐕' "$4"
    echo 'TOTAL: 3 objects, 12 bytes (12.00B)'
}

gsutil_listing() { gcloud_listing "$@" | sed 's/^  /    /; s/CRC32C/crc32c/'; }
windows_listing() { gcloud_listing "$@" | sed 's/$/\r/' | to_utf16 LE; }
gsutil_hashes() { printf 'Hashes [%s] for %s:\n\tHash (crc32c):\t\t%s\n\tHash (md5):\t\t00\n' "$@"; }
gsutil_hash() { gsutil_hashes base64 check "$3" base64 'café 🐕' "$4"; }
gsutil_hash_hex() { gsutil_hashes hex check "${1^^}" hex 'café 🐕' "${2^^}"; }
object_values() { printf '%s\t%s\n' "$3" check AAAAAA== sub/ AAAAAA== 'padded/ ' "$4" 'café 🐕'; }

@test "base64 values" {
    both_ways in_base64
}

@test "byte-order marks, CRLF and CR" {
    both_ways with_marks
    both_ways with_crlf
    both_ways with_cr
}

@test "CR alone, in a manifest of over 1 MiB" {
    yes "$CHECK  check" | head -n 80000 | tr '\n' '\r' >m
    printf '%s\r' "$CHECK  dog" >>m
    try 1 crc32c -c --quiet m
    assert_output "dog: FAILED"
}

@test "UTF-16, in either byte order" {
    both_ways utf16_le
    both_ways utf16_be
    both_ways utf16_joined
}

@test "UTF-16 that arrives a byte at a time" {
    utf16_le "$CHECK" "$DOG" >m
    try 0 plumb drip pipe crc32c -c --strict <m
    assert_lines "check: OK" "café 🐕: OK"
}

@test "broken UTF-16 fails" {
    local tail
    for tail in 'x' '\x00\xdc\n\x00' '\x00\xd8a\x00' '\x00\xd8' "$DOG  dog\n" "$CHECK  check\n"; do
        { utf16_le "$CHECK" "$DOG"; printf '%b' "$tail"; } >m
        try 1 crc32c -c m
        assert_stderr_has "starts as UTF-16"
    done
}

@test "a list joined onto an unfinished line fails" {
    { plain "$CHECK" "$DOG"; printf 'Title'; with_marks "$DOG" "$DOG"; } >m
    try 1 crc32c -c m
    assert_stderr "crc32c: m: 3: two lists were joined in the middle of a line"
}

@test "neither a comment nor a title can hide an entry" {
    local hidden
    for hidden in $'# note\r' $'Title\r\r' $'# note\xef\xbb\xbf'; do
        { plain "$CHECK" "$DOG"; printf '%s\r' "$hidden$CHECK  dog" junk; } >m
        try 1 crc32c -c m
        assert_stderr_matches '^crc32c: m: 3: (the list mixes|two lists)'
    done
    { printf '# a\rnote\n'; plain "$CHECK" "$DOG"; } >m
    try 0 crc32c -c --strict m
}

@test "NUL-ended records, with -z" {
    both_ways with_nuls -z
    cp dog $'a\\n\n\r'
    try_shell 0 'crc32c -z a* check | crc32c -cz --strict --status'
}

@test "a clear-signed list draws one note, and no warning" {
    both_ways signed -w
    assert_stderr "crc32c: m: note: the PGP signature was not checked; use gpg --verify for that"
    signed "$CHECK" "$DOG" >m
    run -0 crc32c -c --status m
    assert_output ""
}

@test "gcloud and gsutil listings" {
    both_ways gcloud_listing --strip-components=1
    both_ways gsutil_listing --strip-components=1
    both_ways windows_listing --strip-components=1
    assert_stderr ""
}

@test "gsutil hash" {
    both_ways gsutil_hash
    both_ways gsutil_hash_hex
}

@test "gcloud's list of values, whose names may start with anything" {
    both_ways object_values
    cp dog ' a'
    cp dog ./-
    try 0 crc32c -c < <(printf '%s\t%s\n' "$DOG64" ' a' "$DOG64" -)
    assert_lines " a: OK" "-: OK"
}

@test "an object with no checksum is named and fails, first or last" {
    gcloud_object check "$CHECK64" >good
    printf '%s\t%s\n' "$CHECK64" check >good-values
    gcloud_object dog 'Underlying data encrypted' >withheld
    gcloud_object dog '' | grep -v CRC32C >absent
    printf '\tdog\n' >tab-led
    local pair
    for pair in 'good withheld' 'withheld good' 'good absent' 'absent good' 'good-values tab-led' \
        'tab-led good-values' 'absent good-values'; do
        try_shell 1 "cat $pair | crc32c -c --ignore-missing"
        assert_line "check: OK"
        assert_line "dog: FAILED not verifiable"
        assert_stderr_has "crc32c: dog: the listing has no checksum for it"
    done
}

@test "a tab-led line is only malformed in other lists, unless values follow" {
    printf '\t%s\n' one two >m
    echo "$CHECK  check" >>m
    try 0 crc32c -c -w m
    assert_stderr_has "m: 2: improperly formatted"
    printf '%s\t%s\n' "$DOG64" dog >>m
    try 1 crc32c -c m
    assert_stderr_has "m: 4: an earlier line is an object with no checksum"
}

@test "a checksum that has lost its heading fails" {
    { gcloud_object check "$CHECK64"; gcloud_object dog "$DOG64" | tail -n +2; } >m
    try 1 crc32c -c m
    assert_stderr "crc32c: m: 9: a checksum with no object's name above it"
}

@test "a sidecar verifies the file beside it" {
    mkdir sub
    cp check sub/data
    local value
    for value in "$CHECK"$'\n' "$CHECK64" "0x$CHECK  "$'\r\n' "$(reference_composite check 5)"; do
        printf %s "$value" >sub/data.crc32c
        try 0 crc32c -c --strict sub/data.crc32c
        assert_output "sub/data: OK"
        cp sub/data.crc32c dog.crc32c
        try 1 crc32c -c dog.crc32c
        assert_output "dog: FAILED"
    done
    cp dog ' '
    crc32c ' ' dog >named.crc32c
    try 0 crc32c -c named.crc32c
    assert_lines " : OK" "dog: OK"
    try 1 crc32c -c <<<"$CHECK"
    assert_stderr_has "no properly formatted"
}

@test "trailing blanks and backslashes are forgiven with one note, but not under --strict" {
    mkdir sub
    cp dog sub
    printf '%s\n' "$CHECK  check "$'\t' "$DOG  sub\\dog" "$DOG  sub\\dog " >m
    try 0 crc32c -c m
    assert_lines "check: OK" "sub/dog: OK" "sub/dog: OK"
    assert_stderr_matches $'^crc32c: check: note: [^\n]*$'
    try 1 crc32c -c --strict m
    refute_output --partial OK
    try 0 crc32c -c --strip-components=2 <<<"$DOG  C:\\data\\sub\\dog"
    cp check 'sub\dog'
    try 1 crc32c -c <<<"$DOG  sub\\dog"
    assert_output 'sub\dog: FAILED'
}

@test "a list of another kind fails, with what to run instead" {
    looks_like() {
        try 1 crc32c -c
        assert_stderr_has $'no properly formatted checksum lines found\n'
        assert_stderr_has "$1"
    }
    looks_like "md5sum -c" < <(md5sum --tag check)
    looks_like "sha1sum -c" < <(sha1sum check)
    looks_like "sha256sum -c" < <(sha256sum check)
    looks_like "sha512sum -c" < <(sha512sum --tag check)
    looks_like "SFV" < <(rhash --sfv check)
    looks_like "CRC64NVME" <<<"rosUhgp5mIg=  check"
    looks_like "value(crc32c_hash,name)" <<<$'---\ncrc32c_hash: 4waSgw==\nurl: check'
    looks_like "gcloud's JSON" <<<$'[\n  {\n    "crc32c_hash": "4waSgw==",\n  }\n]'
}

@test "another algorithm's entry among ours fails the check" {
    { crc32c check; sha256sum dog; } >m
    try 1 crc32c -c m
    assert_output "check: OK"
    assert_stderr_has "some entries were not verified: they look like a SHA-256 list"
}

@test "an md5sum list is named as the suspect" {
    md5sum check dog >m
    try 1 crc32c -c m
    assert_stderr_has "no untagged line matched as XXH128; they may be MD5"
}

@test "more objects with no checksum than can be held still fail the check" {
    { yes $'\t'"$(printf %0999d 0 | tr 0 x)" | head -n 1100; object_values '' '' "$CHECK64" "$DOG64"; } >m
    try 1 crc32c -c m
    assert_stderr_has "an earlier line is an object with no checksum"
}
