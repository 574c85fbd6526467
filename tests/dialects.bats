# Each form of manifest passes when right, and fails when its first or its last entry is wrong.
load helper

setup() {
    enter_scratch
    cp dog 'café 🐕'
}

# Takes a right manifest on standard input, a filter that saves it as m, and options for crc32c.
both_ways() {
    local right save=$1 said
    right=$(cat)
    shift
    "$save" <<<"$right" >m
    try 0 crc32c -c --strict "$@" m
    assert_lines "check: OK" "café 🐕: OK"
    said=$stderr
    sed "s/$CHECK/$DOG/i; s/$CHECK64/$DOG64/" <<<"$right" | "$save" >m
    try 1 crc32c -c "$@" m
    assert_lines "check: FAILED" "café 🐕: OK"
    sed "s/$DOG/$CHECK/i; s/$DOG64/$CHECK64/" <<<"$right" | "$save" >m
    try 1 crc32c -c "$@" m
    assert_lines "check: OK" "café 🐕: FAILED"
    stderr=$said
}

PLAIN="\
e3069283  check
0a72a4df  café 🐕"

# Ways to save a manifest
with_marks() { sed 's/^/\xef\xbb\xbf/'; }
with_crlf() { sed 's/$/\r/'; }
with_cr() { tr '\n' '\r'; }
with_nuls() { tr '\n' '\0'; }
to_utf16() { { printf '\xef\xbb\xbf'; cat; } | iconv -f UTF-8 -t "UTF-16$1"; }
as_utf16_le() { with_crlf | to_utf16 LE; }
as_utf16_be() { with_cr | to_utf16 BE; }
as_both_utf16s() { IFS= read -r first && to_utf16 LE <<<"$first" && to_utf16 BE; }
as_gsutil() { sed 's/^  /    /; s/CRC32C/crc32c/'; }

@test "base64 values" {
    both_ways cat <<'MANIFEST'
4waSgw==  check
CRC32C (café 🐕) = CnKk3w==
MANIFEST
}

@test "byte-order marks, CRLF and CR" {
    both_ways with_marks <<<"$PLAIN"
    both_ways with_crlf <<<"$PLAIN"
    both_ways with_cr <<<"$PLAIN"
}

@test "CR alone, in a manifest of over 1 MiB" {
    yes "$CHECK  check" | head -n 80000 | tr '\n' '\r' >m
    printf '%s\r' "$CHECK  dog" >>m
    try 1 crc32c -c --quiet m
    assert_output "dog: FAILED"
}

@test "UTF-16, in either byte order" {
    both_ways as_utf16_le <<<"$PLAIN"
    both_ways as_utf16_be <<<"$PLAIN"
    both_ways as_both_utf16s <<<"$PLAIN"
}

@test "UTF-16 that arrives a byte at a time" {
    as_utf16_le <<<"$PLAIN" >m
    try 0 run-through-pipes drip pipe crc32c -c --strict <m
    assert_lines "check: OK" "café 🐕: OK"
}

@test "broken UTF-16 fails" {
    local tail
    for tail in 'x' '\x00\xdc\n\x00' '\x00\xd8a\x00' '\x00\xd8' "$DOG  dog\n" "$CHECK  check\n"; do
        { as_utf16_le <<<"$PLAIN"; printf '%b' "$tail"; } >m
        try 1 crc32c -c m
        assert_stderr_has "starts as UTF-16"
    done
}

@test "NUL-ended records, with -z" {
    both_ways with_nuls -z <<<"$PLAIN"
    cp dog $'a\\n\n\r'
    try_shell 0 'crc32c -z a* check | crc32c -cz --strict --status'
}

@test "a clear-signed list draws one note, and no warning" {
    cat >signed <<'MANIFEST'
-----BEGIN PGP SIGNED MESSAGE-----
Hash: SHA256

- e3069283  check
0a72a4df  café 🐕
-----BEGIN PGP SIGNATURE-----
Comment: a fixture

iHUEARYKAB0WIQT+/w==
=AbCd
-----END PGP SIGNATURE-----
MANIFEST
    both_ways cat -w <signed
    assert_stderr "crc32c: m: note: the PGP signature was not checked; use gpg --verify for that"
    run -0 crc32c -c --status signed
    assert_output ""
}

@test "gcloud and gsutil listings" {
    cat >listing <<'MANIFEST'
gs://bucket/top/check:
  Storage Class:               STANDARD
  Hash (CRC32C):               4waSgw==
  Hash (MD5):                  JfnnlDI7RTiF9RgfG2JNCw==
  ACL:                         [
  {}
]
gs://bucket/top/:
  Hash (CRC32C):               AAAAAA==

gs://bucket/top/sub/:
gs://bucket/top/café 🐕:
  Storage Class:               STANDARD
  Hash (CRC32C):               CnKk3w==
TOTAL: 3 objects, 12 bytes (12.00B)
MANIFEST
    both_ways cat --strip-components=1 <listing
    both_ways as_gsutil --strip-components=1 <listing
    both_ways as_utf16_le --strip-components=1 <listing
    assert_stderr ""
}

@test "gsutil hash" {
    both_ways cat <<'MANIFEST'
Hashes [base64] for check:
	Hash (crc32c):		4waSgw==
	Hash (md5):		JfnnlDI7RTiF9RgfG2JNCw==
Hashes [base64] for café 🐕:
	Hash (crc32c):		CnKk3w==
MANIFEST
    both_ways cat <<'MANIFEST'
Hashes [hex] for check:
	Hash (crc32c):		E3069283
	Hash (md5):		25f9e794323b453885f5181f1b624d0b
Hashes [hex] for café 🐕:
	Hash (crc32c):		0A72A4DF
MANIFEST
}

@test "gcloud's list of values, whose names may start with anything" {
    both_ways cat <<<$'4waSgw==\tcheck\nAAAAAA==\tsub/\nAAAAAA==\tpadded/ \nCnKk3w==\tcafé 🐕'
    cp dog ' a'
    cp dog ./-
    try 0 crc32c -c <<<$'CnKk3w==\t a\nCnKk3w==\t-'
    assert_lines " a: OK" "-: OK"
}

@test "an object with no checksum is named and fails, first or last" {
    printf '%s\n' 'gs://bucket/check:' '  Hash (CRC32C):  4waSgw==' >good
    printf '%s\n' 'gs://bucket/dog:' '  Hash (CRC32C):  Underlying data encrypted' >withheld
    printf '%s\n' 'gs://bucket/dog:' '  Storage Class:  STANDARD' >absent
    printf '4waSgw==\tcheck\n' >good-values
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
    cp dog sub/pup
    printf '%s\n' "$CHECK  check "$'\t' "$DOG  sub\\dog" "$DOG  sub\\pup " >m
    try 0 crc32c -c m
    assert_lines "check: OK" "sub/dog: OK" "sub/pup: OK"
    assert_stderr_matches $'^crc32c: check: note: [^\n]*$'
    try 1 crc32c -c --strict m
    refute_output --partial OK
    try 0 crc32c -c --strip-components=2 <<<"$DOG  C:\\data\\sub\\dog"
    cp check 'sub\dog'
    try 1 crc32c -c <<<"$DOG  sub\\dog"
    assert_output 'sub\dog: FAILED'
}

@test "more objects with no checksum than can be looked past still fail the check" {
    { yes $'\t'"$(printf %0999d 0 | tr 0 x)" | head -n 1100; printf '4waSgw==\tcheck\n'; } >m
    try 1 crc32c -c m
    assert_stderr_has "an earlier line is an object with no checksum"
}

@test "name-first lists are CRC-32, unless their name or -a says CRC-32C" {
    cp dog '[x] deadbeef'
    cp dog deadbeef
    rhash --sfv deadbeef '[x] deadbeef' check | tee list.sfv | grep -v '^;' | tail -n 2 >bare
    try 0 crc32c -c --strict list.sfv bare
    assert_lines "deadbeef: OK" "[x] deadbeef: OK" "check: OK" "[x] deadbeef: OK" "check: OK"
    printf '%s\r\n' 'check E3069283' 'dog   0A72A4DF ' | tee list.crc32c >m
    try 0 crc32c -c --strict list.crc32c
    try 0 crc32c -c -a crc32c m
    try 1 crc32c -c m
    assert_stderr_has "it may be CRC-32C (try -a crc32c)"
}

@test "among sum lines, one that ends in eight hex digits is not name-first" {
    cp dog 20261224
    try 0 crc32c -c <<<"Build 20261225"$'\n'"$DOG  20261224"
    try 0 crc32c -c <<<"$DOG 20261224"
    assert_output "20261224: OK"
}

@test "gsutil hash of one file, in hex, is no name-first list" {
    printf 'Hashes [hex] for %s:\n\tHash (crc32c):\t\tE3069283\n' check >right
    try 0 crc32c -c --strict right
    assert_output "check: OK"
    try 1 crc32c -c <(sed s/check/dog/ right)
    assert_output "dog: FAILED"
}

@test "an SFV whose comments fill its first MiB is known by them" {
    { yes ';            9  18:27.55 2026-12-29 check' | head -n 30000 && rhash --sfv check dog; } >list
    try 0 crc32c -c list
    assert_lines "check: OK" "dog: OK"
    rot dog
    try 1 crc32c -c list
    assert_line "dog: FAILED"
}
