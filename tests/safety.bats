# Status 0 accounts for everything, with no options. SEEDS picks other cases.
load helper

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
        "md5=$md5 ${sha/1/2}" "md5=$md5,blake2s=$sha" "${parts% *} $(reference_composite dog 1)"; do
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
