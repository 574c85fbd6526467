# Status 0 accounts for everything, with no options. SEEDS picks other cases.
load helper

# Each writes a list of the files that it is given.
as_sums() { crc32c "$@"; }
as_tagged() { crc32c --tag "$@"; }
as_base64() { crc32c --base64 "$@"; }
as_md5sum() { md5sum "$@"; }
as_bsd() { md5sum "$@" | sed 's/  / /'; }
as_starred() { sha1sum -b "$@"; }
as_sha256() { sha256sum --tag "$@" | sed 'i # a remark'; }
as_rclone() { rhash --printf='%B{md5}  %p\n' "$@"; }
as_sfv() { rhash --sfv "$@" | grep -v '^;'; }
as_values() { crc32c --base64 "$@" | sed 's/  /\t/'; }
as_stamped() { crc32c -u ../stamped --quiet "$@" && cat ../stamped && rm ../stamped; }
KINDS=(sums tagged base64 md5sum bsd starred sha256 rclone sfv values stamped)

# Takes the text before an entry, the entry, the text after it and its value. Prints damaged lists.
damage() {
    local before=$1 entry=$2 after=$3 value=$4 i quote
    for ((i = 1 + RANDOM % STRIDE; i < ${#entry}; i += STRIDE)); do
        printf '%s\0' "$before${entry:0:i}"$'\n'"${entry:i}$after" "$before${entry:0:i}${entry:i+1}$after"
    done
    for quote in '> ' '- ' '1. ' '; ' '"' '`' '| '; do
        printf '%s\0' "$before$quote$entry$after" "$before$quote$entry${quote:0:1}$after"
    done
    printf '%s\0' "$before${entry:1}$after" "$before;${entry:1}$after" "${before%$'\n'}$entry$after" \
        "$before$entry${after#$'\n'}" "$before${entry/"$value"/}$after" \
        "$before${entry/"$value"/${value//?/ }}$after" "$before${entry// /$'\xc2\xa0'}$after"
}

@test "a corrupt file fails, however its entry is damaged" {
    local seed kind name list entry value lists damaged count=0 STRIDE=3
    # The CRC of the second is all decimal digits.
    local names=(victim 'a b' 'x.tar.gz') contents=(abc 'text 76' abc)
    assert_regex "$(printf %s "${contents[1]}" | reference)" '^[0-9]+$'
    for seed in ${SEEDS:-1 2}; do
        RANDOM=$seed
        for kind in "${KINDS[@]}"; do
            name=${names[(seed + count) % 3]}
            printf %s "${contents[(seed + count) % 3]}" >"$name"
            if ((RANDOM % 2)); then "as_$kind" check "$name" dog; else "as_$kind" "$name" dog; fi >good
            try 0 crc32c -c good
            list=$(cat good && echo .) list=${list%.} entry=$(grep -F "$name" good)
            value=$(grep -oE '[0-9A-Za-z+/]{6,}=*' <<<"${entry/"$name"/}" | tail -n 1)
            damage "${list%%"$entry"*}" "$entry" "${list#*"$entry"}" "$value" >../lists
            mapfile -d '' lists <../lists
            printf corrupt >"$name"
            for damaged in "${lists[@]}"; do
                [[ $kind != sfv || $'\n'$damaged != *$'\n;'* ]] || continue # SFV's own comment
                printf %s "$damaged" >m
                fails crc32c -c m &>/dev/null </dev/null || fail "seed $seed, $kind: passed: $damaged"
            done
            count=$((count + 1))
        done
    done
}

@test "a line with one sign fails, with its number and what was seen" {
    cp dog b
    local line blanks='          '
    for line in '  b' "${blanks}b" "b $DOG" "b: $DOG" "CRC $DOG b" "$DOG*b" ";${DOG:1}  b" "#${DOG:1}  b" \
        "see $DOG" "was ${DOG:1}." '*b*' "${blanks}gone" "# crc32c: lnk $DOG  b" "# crc32c: end$DOG  b"; do
        try 1 crc32c -c <<<"$CHECK  check"$'\n'"$line"
        assert_stderr_matches "(input': 2: |\(line 2\))"
    done
    try 1 crc32c -c <<<"see $DOG"$'\n'"$CHECK  check"
    assert_stderr_has "1: the line is no entry, but holds what may be a checksum, $DOG"
}

@test "--ignore-missing passes over no name that was joined or wrapped" {
    cp dog 'long name'
    local line
    for line in "$CHECK  dog$DOG  empty" "CRC32C (dog) = ${CHECK}CRC32C (empty) = $DOG" \
        "$CHECK  long"$'\nname' "$CHECK  lo"$'\nng name'; do
        try 1 crc32c -c --ignore-missing <<<"$CHECK  check"$'\n'"$line"
    done
    try 0 crc32c -c --ignore-missing <<<"$CHECK  check"$'\n'"$DOG  blobs/$DOG"
}

@test "an SFV that is cut inside its last name fails" {
    cp dog 'a long name'
    as_sfv check 'a long name' >whole
    local length
    for ((length = $(head -n 1 whole | wc -c) + 1; length < $(wc -c <whole) - 1; length++)); do
        head -c "$length" whole >x.sfv
        fails crc32c -c x.sfv &>/dev/null || fail "passed: $(<x.sfv)"
    done
}

@test "ordinary titles, footers, dates and fences pass, as editors and Windows save them" {
    local kind title save
    mkdir photos
    for kind in "${KINDS[@]}"; do
        "as_$kind" check dog >list
        for title in 'Checksums for release 2.0.1' 'Generated 20261229 at 05:58:51' 'Tue 29Dec2026' 'Made on 2026-12-29' '2026-12-29  Release' '```' \
            '```text' 'Send feedback to the list' '====' 'SUMS' 'Folder photos' 'Total: 12345678 bytes' \
            '; made by a script' "# $DOG  dog" '# 1234567  bytes' '   Indented title' 'Format=text'; do
            printf '%s\n' "$title" "$(<list)" '' "$title" >SUMS
            crc32c -c SUMS &>../out || fail "$kind: $title: $(<../out)"
        done
        for save in 'sed s/$/\r/' 'head -c -1' 'iconv -t UTF-16' 'sed 1s/^/\xef\xbb\xbf/' 'tr \n \r'; do
            { echo Checksums; cat list; } | $save >SUMS
            crc32c -c SUMS &>../out || fail "$kind: $save: $(<../out)"
        done
    done
    try 0 crc32c -c <(echo "Built from commit $(sha1sum <dog | cut -c1-40)"; sha256sum check) --summary
    assert_stderr_has " malformed=1 "
}

@test "a signed list fails if it is cut, or has entries outside the signed text" {
    printf '%s\n' '-----BEGIN PGP SIGNED MESSAGE-----' 'Hash: SHA256' '' "$CHECK  check" "$DOG  dog" \
        '-----BEGIN PGP SIGNATURE-----' '' iHUEARYKAB0W '-----END PGP SIGNATURE-----' >signed
    try 0 crc32c -c signed signed <(cat signed signed) <(sed '/  /!s/$/ /' signed)
    local change
    for change in 4q 5q 8q "1i $DOG  dog" "2a $DOG  dog" "\$a $DOG  dog"; do
        try 1 crc32c -c <(sed "$change" signed)
        assert_stderr_has "the signed list"
    done
}

@test "an update's manifest that is cut at any byte fails a check, and an update refuses it" {
    make_archive
    ln -s check t/link
    crc32c -r t -u m --quiet
    local whole length
    for whole in "$(<m)" $'# crc32c: the last update did not finish\n'"$(head -n 3 m)"$'\n# crc32c: end'; do
        for ((length = 1; length < ${#whole}; length++)); do
            printf %s "${whole:0:length}" >short
            fails crc32c -c short &>/dev/null || fail "passed: $(<short)"
            fails crc32c -r t -u short 2>../err >/dev/null || fail "updated: ${whole:0:length}"
            [[ $(<../err) == *'To go on'* ]] || fail "no way on: $(<../err)"
        done
    done
    head -n 3 m >short
    echo '# crc32c: end' >>short
    try 0 crc32c -r t -u short
    run -0 cmp m short
}

@test "an update refuses an unfinished last line, unless its stamp holds" {
    make_archive
    grep -v '^# crc32c: ' m | head -c -1 >stamped
    try 0 crc32c -r t -u stamped
    entries | head -c -1 >plain
    try 1 crc32c -r t -u plain
}

@test "the backup recipe agrees with diff on any one change to a copy" {
    local seed round differences=0
    for seed in ${SEEDS:-1 2}; do
        RANDOM=$seed
        rm -rf photos backup m
        make_linked_tree photos "$seed"
        crc32c -r photos -o m
        for round in {1..30}; do
            rm -rf backup && mkdir backup && cp -a photos backup
            ((round == 1)) || change_tree backup/photos
            run --separate-stderr crc32c -c m -C backup --audit=photos
            assert_equal "seed $seed, round $round: $status" "seed $seed, round $round: $(diff_status photos backup/photos)"
            differences=$((differences + status))
        done
    done
    assert [ "$differences" -gt 20 ]
}

@test "every value that is typed must match, on a pipe too" {
    local md5 sha parts good
    md5=$(md5sum <check | cut -c1-32) sha=$(sha256sum <check | cut -c1-64)
    parts="ETag: \"$(reference_etag check 4)\" x-amz-checksum-crc32c: $(reference_composite check 4)"
    for good in "md5=$md5,sha256=$sha" "crc32c=$CHECK64, crc32c=$CHECK" "$md5 $sha" "$parts"; do
        try 0 crc32c --expect="$good" check --part-size=4
        try 0 crc32c --expect="$good" --part-size=4 < <(cat check)
    done
    local bad
    for bad in "md5=$md5,sha256=${sha/1/2}" "md5=${md5/2/1},sha256=$sha" "crc32c=$CHECK,crc32c=$DOG" \
        "md5=$md5 ${sha/1/2}" "md5=$md5,blake3=$sha" "${parts% *} $(reference_composite dog 1)"; do
        try 1 crc32c --expect="$bad" check --part-size=4
    done
    try 1 crc32c -c <<<"md5=$md5,sha256=${sha/1/2}  check"
    try 0 crc32c --expect=$'content-length: 12345678\nx-goog-hash: crc32c='"$CHECK64"$'\netag: "CKih16GjycICEAE="' check
}

@test "a record's checksum beats its ETag, unless it says how the object is encrypted" {
    local fields
    fields="\"ETag\": \"$(printf %032d 1)\", \"ChecksumSHA256\": \"$(rhash --printf='%B{sha-256}' check)\""
    try 0 crc32c --expect="{$fields}" check
    try 1 crc32c --expect="{$fields, \"ServerSideEncryption\": \"AES256\"}" check
}

object() {
    echo "{\"Key\": \"$1\", \"ChecksumCRC32C\": \"$CHECK64\"}"
}

@test "a listing's keys lose one prefix, and are compared exactly" {
    mkdir a
    cp check a/b
    try 0 crc32c -c --strip-components=1 <(object v1/check; object v1/a/b) <(object v2/check)
    try 1 crc32c -c --strip-components=1 <(object v1/check; object v10/a/b)
    assert_line "v10/a/b: FAILED not verifiable"
    local odd
    for odd in a//b ./a/b a/../a/b; do
        try 0 crc32c -c <(object "$odd")
        try 1 crc32c -c <(object a/b; object "$odd")
        try 1 crc32c -c <(object "$odd") --against=<(object a/b)
        try 1 crc32c -c <(object a/b) --against=<(object "$odd")
        try 1 crc32c -c <(object a/b) --against=<(object a/b; object "$odd") --audit=.
        try 0 crc32c -c <(object a/b; object "$odd") --against=<(object "$odd"; object a/b) --audit=.
    done
}

@test "pages must start at the first, and follow one another; and no key may come twice" {
    local contents first
    contents="\"Contents\": [$(object check)]"
    first="{$contents, \"Prefix\": \"c\", \"IsTruncated\": true, \"NextContinuationToken\": \"t\"}"
    try 0 crc32c -c <<<"$first {$contents, \"Prefix\": \"c\", \"ContinuationToken\": \"t\"}"
    local listing
    for listing in "{$contents, \"ContinuationToken\": \"t\"}" "$first {$contents, \"Prefix\": \"c\"}" \
        "{$contents, \"Prefix\": \"c\", \"NextToken\": \"t\"} {$contents, \"Prefix\": \"ch\"}"; do
        try 1 crc32c -c <<<"$listing"
        assert_stderr_has "a page is missing"
    done
    try 1 crc32c -c <<<"{\"Contents\": [$(object dog | tr '}' ,) $(object check | tr -d '{')]}"
    assert_stderr_has "duplicate"
}

@test "a second list fails if an entry is wrapped, or its update did not finish" {
    local extra
    for extra in "$DOG"$'\n'dog '# crc32c: the last update did not finish'; do
        try 1 crc32c -c <(crc32c check) --against=<(crc32c check; echo "$extra")
    done
}
