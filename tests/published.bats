# Lists that others publish, verified with no options; and names as copies change them.
load helper

NFC=$'caf\xc3\xa9' NFD=$'cafe\xcc\x81'

@test "lists from coreutils, OpenSSL and xxhsum, alone or mixed" {
    local tool
    for tool in {md5,sha1,sha224,sha256,sha384,sha512}sum{,' --tag',' -b'} 'xxhsum -q -H2'; do
        $tool check dog
    done >m
    printf 'SHA2-256(%s)= %s\n' dog "$(sha256sum <dog | cut -c1-64)" >>m
    try 0 crc32c -c --strict m
    assert_equal "${#lines[@]}" 39
    rot dog
    try 1 crc32c -c m --quiet
    assert_equal "$(uniq -c <<<"$output" | xargs)" "20 dog: FAILED"
}

@test "32 digits are MD5 or XXH128, whichever matches, unless -a says which" {
    make_file large 5000000
    truncate -s 70M huge
    { xxhsum -q -H2 huge; md5sum check large; xxhsum -q -H2 dog large; md5sum huge; } >m
    try 0 crc32c -c m
    try 1 crc32c -c m -a md5 --quiet
    assert_lines {huge,dog,large}": FAILED"
    local value
    for value in "$(md5sum <check)" "$(xxhsum -H2 <check)"; do
        try 0 crc32c --expect="${value:0:32}" check
        try 0 crc32c --expect="${value:0:32}" < <(cat check)
        try 1 crc32c --expect="${value:0:32}" dog
        assert_stderr_has "computed $(md5sum <dog | cut -c1-32)"
    done
    try 1 crc32c -c <<<"\"${value:0:32}\"  check"
}

# bats test_tags=linux
@test "in a long list of either kind, nearly every file is read once" {
    needs_strace
    local tool
    for tool in md5sum 'xxhsum -q -H2'; do
        for _ in {1..100}; do $tool check; done >m
        trace read,pread64 crc32c -j1 -c m >/dev/null
        assert [ "$(grep -c 'check>.* = 9$' ../trace)" -le 101 ]
    done
}

@test "--expect takes SHA, a value that has lost its zeros, and JSON after a byte-order mark" {
    local value sum
    sum=$(sha256sum <dog | cut -c1-64)
    for value in "$sum" "sha256:$sum" "$(unhex "$sum" | base64)" "${DOG#0}" "0x${DOG#0}" \
        $'\xef\xbb\xbf{"crc32c": "'"$DOG64\"}"; do
        try 0 crc32c --expect="$value" dog
        try 1 crc32c --expect="$value" check
        assert_output "check: FAILED"
    done
    echo "$sum" | tee dog.sha256 >dog.sha256sum
    try 0 crc32c -c dog.sha256 dog.sha256sum
}

@test "-a sha256 --strict accepts nothing weaker, and no other name" {
    local line
    cp dog "$NFC"
    for line in "$(md5sum dog)" "$(sha1sum --tag dog)" "$DOG  dog" "$(sha256sum dog) " \
        "$(sha256sum "$NFC" | sed "s/$NFC/$NFD/")"; do
        { sha256sum check; echo "$line"; } >m
        try 0 crc32c -c m
        try 1 crc32c -c m -a sha256 --strict
    done
}

@test "SHA is kept by an update, and --untagged is heeded there" {
    sha512sum check >m
    try 0 crc32c -u m check dog
    assert_equal "$(entries)" "$(sha512sum check dog)"
    try 0 crc32c -u new -a sha256 --untagged dog
    mv dog pup
    try 0 crc32c -u new dog pup
    assert_output "pup: MOVED from dog"
    run -0 sha256sum -c --strict new
}

@test "a bag's manifest, with its escapes and any blanks before a name" {
    mkdir data
    local name
    for name in 100% $'a\nb' $'c\rd' e%25f plain; do echo "$name" >"data/$name"; done
    sum() { md5sum <"data/$1" | cut -c1-32; }
    printf '%s\r\n' "$(sum 100%) data/100%25" "$(sum $'a\nb') data/a%0Ab" "$(sum $'c\rd')"$'\tdata/c%0dd' \
        "$(sum e%25f) data/e%25f" "$(sum plain)    data/plain" >manifest-md5.txt
    try 0 crc32c -c manifest-md5.txt --audit=data
    rot data/100%
    try 1 crc32c -c manifest-md5.txt --ignore-missing --quiet
    assert_output "data/100%: FAILED"
}

@test "a name in the other normal form is found, in every kind of list" {
    mkdir -p "t/$NFC"
    cp dog "t/$NFC/$NFD"
    [[ ! -e t/$NFD ]] || skip "this file system ignores normal forms"
    local name
    for name in "t/$NFC/$NFC" "t/$NFD/$NFD"; do
        try 0 crc32c -c --audit=t <<<"$DOG  $name"
        assert_output "t/$NFC/$NFD: OK"
        try 0 crc32c -c --audit=t <<<"\\$DOG  $name"
        try 0 crc32c -c --audit=t <<<"{\"Key\": \"$name\", \"crc32c\": \"$DOG\"}"
        try 0 crc32c -cz --audit=t < <(printf '%s\0' "$DOG  $name")
        try 1 crc32c -c --ignore-missing <<<"$CHECK  check"$'\n'"$CHECK  $name"
        try 1 crc32c -c --strict --ignore-missing <<<"$CHECK  check"$'\n'"$DOG  $name"
    done
}

@test "one file never answers for both normal forms" {
    cp dog "$NFC"
    [[ ! -e $NFD ]] || skip "this file system ignores normal forms"
    printf '%s\n' "$DOG  $NFC" "$DOG  $NFD" >m
    try 1 crc32c -c m
    try 1 crc32c -c <(tac m)
    tac m >reversed
    try 1 crc32c -u reversed "$NFC" "$NFD"
    assert_output "$NFD: MISSING"
}

@test "an update follows a copy that changed the normal form, and keeps the sum" {
    mkdir t
    cp dog "t/$NFC"
    [[ ! -e t/$NFD ]] || skip "this file system ignores normal forms"
    crc32c -r t -u m --quiet
    mv "t/$NFC" "t/$NFD"
    echo rot >"t/$NFD"
    cp check t
    try 1 crc32c -r t -u m --prune
    assert_lines "t/$NFD: FAILED modified" "t/check: NEW"
    assert_equal "$(entries)" "$DOG  t/$NFD"$'\n'"$CHECK  t/check"
}

@test "an SFV's names may be quoted, or start as a comment or a sum does" {
    local names=('#1 hit.mp3' '01  intro.mp3' '; odd' 'deadbeef  x' 'a b') name
    for name in "${names[@]}"; do cp dog "./$name"; done
    rhash --printf='%p %C\n' "${names[@]}" | sed 's/^a b/"a b"/; $a ; made 20261226\n# on 20261226' >list.SFV
    try 0 crc32c -c list.SFV
    assert_lines "${names[@]/%/: OK}"
    refute_stderr_has improperly
    rot 'a b'
    try 1 crc32c -c list.SFV --ignore-missing
    rm '#1 hit.mp3'
    try 1 crc32c -c --quiet < <(grep -v deadbeef list.SFV)
    assert_lines "#1 hit.mp3: FAILED open or read" "a b: FAILED"
}

@test "an object that rclone has no sum for is not verifiable" {
    local word name
    cp dog ' lead'
    for word in '' UNSUPPORTED ERROR; do
        for name in dog gone ' lead'; do
            try 1 crc32c -c < <(md5sum check; printf '%32s  %s\n' "$word" "$name")
            assert_lines "check: OK" "$name: FAILED not verifiable"
        done
    done
    try 1 crc32c -c < <(printf '%64s  dog\n' ''; sha256sum check)
    try 0 crc32c -c < <(printf '%36s%s\n' '' 'A centred title'; md5sum check)
}

@test "gcloud's list of MD5s fails on an object that has none" {
    try 1 crc32c -c <<<$'\tdog\nJfnnlDI7RTiF9RgfG2JNCw==\tcheck'
    assert_lines "dog: FAILED not verifiable" "check: OK"
}

@test "a list of another kind fails once, with what to do, and with no audit" {
    looks_like() {
        try 1 crc32c -c --audit=.
        assert_output ""
        assert_stderr_has $'no properly formatted checksum lines found\n'
        assert_stderr_has "$1"
    }
    local sum
    sum=$(md5sum <check | cut -c1-32)
    looks_like "like CSV" <<<"name,md5"$'\n'"\"check\",\"$sum\""
    looks_like "like CSV" <<<"$sum;check"
    looks_like "like TSV" <<<$'name\tsize\tmd5\ncheck\t9\t'"$sum"
    looks_like "like XML" <<<'<?xml version="1.0"?>'$'\n'"<file md5=\"$sum\">check</file>"
    looks_like "hashdeep -a -k" <<<$'%%%% HASHDEEP-1.0\n'"9,$sum,check"
    looks_like "list-objects-v2" <<<'2026-12-26 19:13:27          9 check'
    looks_like "value(crc32c_hash,name)" <<<$'---\ncrc32c_hash: 4waSgw==\nname: check'
    looks_like "value(crc32c_hash,url)" <<<$'---\ndigest_format: base64\nurl: check'
    looks_like "not audited" </dev/null
}
