# The S3 recipes of the README and the man page, with the real clients, against a real MinIO on
# loopback. TOOLS_PREFIX/bin is searched for them.
load ../helper

setup_file() {
    PATH=${TOOLS_PREFIX:+$TOOLS_PREFIX/bin:}$PATH
    local program port
    for program in minio aws rclone mc s5cmd; do
        command -v "$program" >/dev/null || { export ABSENT=$program && return; }
    done
    cd "$BATS_FILE_TMPDIR" || return
    port=$((20000 + RANDOM % 10000))
    unset "${!AWS_@}" "${!RCLONE_@}" "${!MC_@}" {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
    export HOME=$PWD AWS_ACCESS_KEY_ID=tester AWS_SECRET_ACCESS_KEY=not-a-secret \
        AWS_DEFAULT_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true AWS_ENDPOINT_URL=http://127.0.0.1:$port
    export RCLONE_CONFIG=/dev/null RCLONE_CONFIG_S3_TYPE=s3 RCLONE_CONFIG_S3_PROVIDER=Minio \
        RCLONE_CONFIG_S3_ENDPOINT=$AWS_ENDPOINT_URL RCLONE_CONFIG_S3_ACCESS_KEY_ID=$AWS_ACCESS_KEY_ID \
        RCLONE_CONFIG_S3_SECRET_ACCESS_KEY=$AWS_SECRET_ACCESS_KEY
    export S3_ENDPOINT_URL=$AWS_ENDPOINT_URL MC_UPDATE=off \
        MC_HOST_store=http://$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY@127.0.0.1:$port
    MINIO_KMS_SECRET_KEY=key:$(printf %032d 0 | base64) \
        MINIO_ROOT_USER=$AWS_ACCESS_KEY_ID MINIO_ROOT_PASSWORD=$AWS_SECRET_ACCESS_KEY MINIO_BROWSER=off \
        MINIO_UPDATE=off MINIO_CALLHOME_ENABLE=off minio server --address "127.0.0.1:$port" store \
        &>minio.log 3>&- &
    export SERVER=$!
    wait_until grep -q '^API:' minio.log
    mc mb store/bucket store/new-bucket store/versioned
}

teardown_file() {
    [[ -z ${SERVER:-} ]] || { kill "$SERVER" && wait "$SERVER"; } || true
}

setup() {
    [[ -z ${ABSENT:-} ]] || skip "there is no $ABSENT on the PATH or in TOOLS_PREFIX/bin"
    enter_scratch
    mc rm -r --force store/bucket store/new-bucket >/dev/null
}

# Takes the status to expect, and a text that picks the recipes. Each must give the same verdicts.
try_recipes() {
    local recipe all first=
    mapfile -d '' all < <(recipes "$2" | grep -zvE "${3:-gcloud}")
    assert [ "${#all[@]}" -ge 1 ]
    for recipe in "${all[@]}"; do
        try "$1" bash -c "$recipe"
        output=$(sed -E 's,^(\\?)(\./)?(photos/)?,\1,' <<<"$output")
        assert_equal "$recipe $output" "$recipe ${first:=$output}"
    done
}

try_listings() {
    try_recipes "$1" --audit 'gcloud|while|against|photos.sums|SUMS|awk|ssh'
}

failures() {
    assert_equal "$(grep -v ': OK$' <<<"$output")" "$(printf '%s\n' "$@")"
}

@test "one object, from each client" {
    local size upload
    while read -r size upload; do
        make_file big.iso "$size"
        $upload </dev/null >/dev/null
        try_recipes 0 'big.iso --expect'
        assert_output "big.iso: OK"
        printf x | dd of=big.iso conv=notrunc status=none
        try_recipes 1 'big.iso --expect'
        assert_output "big.iso: FAILED"
    done <<'UPLOADS'
0 aws s3 cp big.iso s3://bucket/
1000 aws s3 cp big.iso s3://bucket/
20000000 aws s3 cp big.iso s3://bucket/
20000000 aws s3 cp big.iso s3://bucket/ --checksum-algorithm CRC32
20000000 aws s3 cp big.iso s3://bucket/ --checksum-algorithm CRC32C
20000000 aws s3 cp big.iso s3://bucket/ --checksum-algorithm SHA256
20000000 rclone copy --ignore-times big.iso s3:bucket
20000000 rclone copy --ignore-times --s3-upload-cutoff=0 big.iso s3:bucket
20000000 mc cp big.iso store/bucket
20000000 s5cmd cp --part-size 7 big.iso s3://bucket/
20000000 aws s3 cp big.iso s3://bucket/ --sse aws:kms --checksum-algorithm SHA256
UPLOADS
}

@test "an object of an unusual part size, by its first part's record" {
    make_file big.iso 20000000
    rclone copy --s3-upload-cutoff=0 --s3-chunk-size=7000001B big.iso s3:bucket
    local recipe
    recipe=$(recipes --expect | grep -zm1 aws | tr -d '\0')
    try 1 bash -c "$recipe"
    try 0 bash -c "${recipe/head-object/head-object --part-number 1}"
}

@test "an upload with a checksum, which the server refuses if it is wrong" {
    make_file big.iso 100000
    try_recipes 0 put-object
    try 0 aws s3api head-object --bucket bucket --key big.iso --checksum-mode ENABLED --query ChecksumCRC32C
    assert_output "\"$(rhash --printf='%B{crc32c}' big.iso)\""
    run ! bash -c "crc32c() { echo $DOG64; }; $(recipes put-object | tr -d '\0')"
}

@test "a bucket of over 1,000 objects, with one corrupt, one missing and one extra" {
    mkdir photos
    (cd photos && make_objects)
    make-test-tree photos/many 1 1100 even
    aws s3 cp --quiet --recursive --exclude 'many/*' photos s3://bucket/photos/
    rclone copy --transfers=8 photos/many s3:bucket/photos/many
    aws s3api put-object --bucket bucket --key photos/marker/
    try_listings 0
    assert_equal "$(grep -c ': OK$' <<<"$output")" 1119
    try_shell 0 'rclone lsjson -R --hash s3:bucket/photos/many | crc32c -c -C photos/many --audit=.'
    local client
    for client in 'rclone lsjson --hash s3:bucket' 'mc ls --json store/bucket' 's5cmd --json ls s3://bucket'; do
        try_shell 1 "$client/photos/ | crc32c -c -C photos --ignore-missing"
        assert_stderr_has "list recursively"
    done

    printf x | dd of=photos/sizes/20000000 bs=1 seek=9000000 conv=notrunc status=none
    mv photos/many/d1000/f1099 photos/extra
    try_listings 1
    failures "many/d1000/f1099: FAILED open or read" "sizes/20000000: FAILED" "extra: NOT LISTED"
}

make_photos() {
    mkdir photos
    cp check dog empty photos
}

# Takes a command that checks photos against the bucket, and options for uploading.
sees_damage_in_bucket() {
    $1 0
    printf cat | aws s3 cp - s3://bucket/photos/dog "${@:2}"
    aws s3 cp check s3://bucket/photos/more "${@:2}"
    aws s3 rm s3://bucket/photos/check
    $1 1
    failures "dog: FAILED" "more: FAILED open or read" "check: NOT LISTED"
}

@test "a corrupt, a missing and an extra object" {
    make_photos
    mc mirror photos store/bucket/photos
    sees_damage_in_bucket try_listings
}

@test "a bucket under SSE-KMS" {
    try_kms() { try_recipes "$1" while; }
    make_photos
    aws s3 cp --recursive photos s3://bucket/photos --sse aws:kms --checksum-algorithm CRC32C
    try_listings 1
    mv photos/check photos/extra
    rot photos/dog
    try_kms 1
    failures "check: FAILED open or read" "dog: FAILED" "extra: NOT LISTED"
    rm -r photos && make_photos
    sees_damage_in_bucket try_kms --sse aws:kms --checksum-algorithm CRC32C
}

@test "a versioned bucket, and mc's and s5cmd's records of one object" {
    make_photos
    mc version enable store/versioned
    mc cp check store/versioned/photos/dog
    mc cp dog store/versioned/photos/gone
    mc cp -r photos store/versioned
    mc rm store/versioned/photos/gone
    local client
    for client in 'aws s3api list-object-versions --bucket versioned' \
        'mc ls -r --json '{--versions,--summarize,'--versions --summarize'}' store/versioned/'; do
        try_shell 0 "$client | crc32c -c --audit=photos"
        assert_lines photos/{check,dog,empty}": OK"
        cp dog photos/gone
        try_shell 1 "$client | crc32c -c --audit=photos"
        failures "photos/gone: NOT LISTED"
        rm photos/gone
    done
    try_shell 1 "s5cmd --json ls --all-versions 's3://versioned/*' | crc32c -c --audit=photos"
    assert_stderr_has "list without s5cmd's --all-versions"
    for client in {'mc stat --json store','s5cmd --json head s3:/'}/versioned/photos/dog; do
        try 0 crc32c --expect="$($client)" dog
        try 1 crc32c --expect="$($client)" check
    done
}

@test "a bucket that another client has copied" {
    make_photos
    make_file photos/big 20000000
    aws s3 cp --recursive photos s3://bucket/photos
    rclone copy s3:bucket local && rclone copy --s3-upload-cutoff=8M --s3-chunk-size=8M local s3:new-bucket
    try_recipes 0 --against=b.json
    assert_lines {big,check,dog,empty}": OK"
    mc mv store/new-bucket/photos/{check,extra}
    printf cat | mc pipe store/new-bucket/photos/dog
    mc cp --disable-multipart photos/big store/new-bucket/photos/
    try_recipes 1 --against=b.json
    failures "big: FAILED not verifiable" "check: FAILED open or read" "dog: FAILED" "extra: NOT LISTED"
}
