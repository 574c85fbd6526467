# --against: a second list stands in for the files.
load helper

MD5=25f9e794323b453885f5181f1b624d0b

as_md5sum() { find t -type f | sort | xargs md5sum; }
as_tagged() { crc32c -r t --tag -a md5 --base64; }
as_s3() { rhash -r --printf='{"Key": "%p", "Size": %s, "ETag": "%m"}\n' t; }
as_sums() { crc32c -r t; }
as_values() { crc32c -r t --base64 | sed 's/  /\t/'; }
as_stamped() { crc32c -r t -u ../stamped --quiet && cat ../stamped && rm ../stamped; }
as_gcs() { rhash -r --printf='{"name": "%p", "size": "%s", "md5Hash": "%{crc32c}", "md5": "%m", "crc32c": "%{crc32c}"}\n' t; }
as_gsutil() { rhash -r --printf='gs://k/%p:\n  Hash (crc32c): %B{crc32c}\n  Hash (md5): %B{md5}\n' t; }

# Takes a verdict, and two lists of the one name `f`, which is no file. The order must not matter.
gives() {
    run --separate-stderr crc32c -c <(echo "$2") --against=<(echo "$3")
    assert_equal "$2, $3: $output" "$2, $3: f: $1"
    assert_equal "$status" "$([[ $1 == OK ]]; echo $?)"
    run --separate-stderr crc32c -c <(echo "$3") --against=<(echo "$2")
    assert_equal "$3, $2: $output" "$3, $2: f: $1"
}

@test "two lists give the verdicts that the first gives on the second's files" {
    local seed files file group first second expected
    for seed in ${SEEDS:-1 2}; do
        RANDOM=$seed
        rm -rf t copy && mkdir copy
        make-test-tree t "$seed" 30 even
        cp -a t copy
        mapfile -t files < <(find copy/t -type f | sort)
        for file in "${files[@]}"; do
            case $((RANDOM % 9)) in
            0) rm "$file" ;;
            1) rot "$file" ;;
            2) echo more >>"$file" ;;
            3) mv "$file" "$file.moved" ;;
            esac
        done
        for group in 'md5sum tagged s3 gcs gsutil' 'sums values stamped gcs gsutil'; do
            for first in $group; do
                "as_$first" >a
                try 1 crc32c -c a -C copy --audit=t
                expected=$output
                for second in $group; do
                    (cd copy && "as_$second") >b
                    try 1 crc32c -c a --against=b --audit=t
                    [[ $first != stamped || $second == stamped ]] || output=${output// modified/} expected=${expected// modified/}
                    assert_equal "$first $second $output" "$first $second $expected"
                    expected=$(crc32c -c a -C copy --audit=t 2>/dev/null) || true
                done
            done
        done
    done
}

@test "values compare only in one algorithm and count of parts" {
    gives OK "$CHECK  f" "CRC32C (f) = $CHECK64"
    gives "FAILED not verifiable" "$CHECK  f" "CRC32 (f) = $CHECK"
    gives "FAILED not verifiable" "$MD5-2  f" "$MD5-3  f"
    gives "FAILED not verifiable" "$MD5-2  f" "$MD5  f"
    gives FAILED "$MD5-2  f" "${MD5/2/3}-2  f"
    gives OK "$MD5  f" "XXH128 (f) = $MD5"
    gives "FAILED not verifiable" "MD5 (f) = $MD5" "XXH128 (f) = $MD5"
    gives FAILED "{\"Key\": \"f\", \"ETag\": \"$MD5\", \"Size\": 9}" '{"name": "f", "crc32c": "AAAAAA==", "size": 0}'
}

@test "a value for one part follows from the whole value" {
    gives OK "$MD5  f" "$(reference_etag check 9)  f"
    gives OK "$CHECK  f" "$(reference_composite check 9)  f"
    gives FAILED "$DOG  f" "$(reference_composite check 9)  f"
    gives FAILED "$MD5  f" "$MD5-1  f"
}

@test "a record offers all of its values, and one that differs is not outvoted" {
    local record="{\"Key\": \"f\", \"ChecksumCRC32C\": \"$CHECK64\", \"ETag\": \"$MD5\"}"
    gives OK "$record" "$MD5  f"
    gives OK "$record" "$CHECK  f"
    gives FAILED "$record" "${record/25f/35f}"
    gives OK "${record/0b/0b-2}" "${record/0b/0c-2}"
    gives OK "{\"Key\": \"f\", \"ETag\": \"$MD5-3\", \"Checksum\": {\"ChecksumCRC32C\": \"SikfQQ==\"}}" "SikfQQ==-3  f"
}

@test "-C, --audit, --exclude and --strip-components name prefixes, and no file is touched" {
    printf '%s\n' "$CHECK  x/photos/a" "$DOG  x/photos/gone" >a
    printf '%s\n' "$CHECK  s3://k/backup/photos/"{a,z,b/c,skip/d} "$CHECK  backup/photos2/e" >b
    try 1 crc32c -c a --against=b -C backup --strip-components=1 --audit=photos --exclude=skip --summary
    assert_lines "photos/a: OK" "photos/gone: FAILED open or read" photos/{b/c,z}": NOT LISTED"
    assert_stderr_has "ok=1 failed=0 missing=1 unreadable=0 unverifiable=0 unlisted=2 bytes=0"
    try 0 crc32c -c a --against=- -C backup/ --strip-components=1 --ignore-missing <b
    try 1 crc32c -c a --against=b -C backup --strip-components=1 --ignore-missing --audit=fotos
    assert_stderr_has "has nothing under it"
    try 1 crc32c -c --against=b <<<"$CHECK  check"
}

@test "names are respelt as they are for files" {
    printf '%s\n' "$CHECK  d/caf"$'\xc3\xa9' "$DOG  d/x" >b
    try 0 crc32c -c --against=b --audit=. <<<"$CHECK  d/cafe"$'\xcc\x81\n'"$DOG  d\\x"
    try 1 crc32c -c --against=b <<<"$DOG  d/x"$'\n'"$DOG  d\\x"
    echo "$DOG  d\\x " >b
    try 0 crc32c -c --against=b --audit=. <<<"$DOG  d/x"
    try 1 crc32c -c --against=b --strict <<<"$DOG  d/x"
    try 1 crc32c -c --against=b <<<"$DOG  d/x"$'\n'"$DOG  d\\x "
}

@test "a second list that is damaged, incomplete, empty or of two minds fails the check" {
    echo "$CHECK  f" >a
    local list
    for list in "$CHECK  f"$'\n'"$CHECK  g"$'\n'"$DOG  g" "$CHECK  f"$'\ng64b3fb7  b' "$CHECK  f"$'\n364b' '' \
        "{\"IsTruncated\": true, \"items\": [{\"name\": \"f\", \"crc32c\": \"$CHECK\"}]}"; do
        try 1 crc32c -c a --against=<(printf %s "$list")
    done
    try 1 crc32c -c a --against=gone
    assert_output ""
    try 0 crc32c -c a --against=<(printf '%s\n' 'CRC32C  File' "$CHECK  f" "$CHECK64  ./f" "MD5 (f) = $MD5") --audit=.
}

@test "a second list that gives one name two sizes fails the check" {
    local record="{\"name\": \"g\", \"crc32c\": \"$CHECK\", \"size\": 9}"
    echo "$CHECK  g" >a
    try 0 crc32c -c a --against=<(echo "$record $record")
    try 1 crc32c -c a --against=<(echo "$record ${record/: 9/: 8}")
    assert_stderr_has "two different values"
}

@test "an audit's root outlasts the look-ups of other shards" {
    echo "$CHECK  t/a" >a
    printf "$CHECK  t/%s\n" a x y >b
    local shard
    for shard in 1 2; do
        crc32c -c a --against=b --audit=t --ignore-missing --shard=$shard/2 >>out || assert_equal $? 1
    done
    assert_equal "$(sort out)" $'t/a: OK\nt/x: NOT LISTED\nt/y: NOT LISTED'
}

@test "a name that the second list misspells draws a note, and is audited where it belongs" {
    printf '%s\n' "$CHECK  d/a%25b" "$DOG  d\\x" >b
    try 1 crc32c -c --against=b --audit=d <<<"$CHECK  d/a%b"
    assert_lines "d/a%b: OK" "d/x: NOT LISTED"
    assert_stderr_has "d/a%b: note: respelt"
}

@test "an untagged MD5 that differs is not outvoted by a CRC" {
    try 1 crc32c -c --against=<(printf '%s  f\n' "$CHECK" "${MD5/2/3}") \
        <<<"{\"name\": \"f\", \"crc32c\": \"$CHECK\", \"md5\": \"$MD5\"}"
    assert_output "f: FAILED"
}

@test "multipart values that differ may be of two part sizes" {
    try 1 crc32c -c <(echo "$MD5-6  f") --against=<(echo "${MD5/2/3}-6  f")
    assert_stderr_has "parts of different sizes"
    refute_stderr_has KMS
}
