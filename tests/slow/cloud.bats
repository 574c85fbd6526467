# The S3 recipes of the README and the man page, with the real aws CLI and rclone, against a real
# MinIO on loopback. TOOLS_PREFIX/bin is searched for the three.
load ../helper

setup_file() {
    PATH=${TOOLS_PREFIX:+$TOOLS_PREFIX/bin:}$PATH
    local program port
    for program in minio aws rclone; do
        command -v "$program" >/dev/null || { export ABSENT=$program && return; }
    done
    cd "$BATS_FILE_TMPDIR" || return
    port=$((20000 + RANDOM % 10000))
    unset "${!AWS_@}" "${!RCLONE_@}" {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
    export HOME=$PWD AWS_ACCESS_KEY_ID=tester AWS_SECRET_ACCESS_KEY=not-a-secret \
        AWS_DEFAULT_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true AWS_ENDPOINT_URL=http://127.0.0.1:$port
    export RCLONE_CONFIG=/dev/null RCLONE_CONFIG_S3_TYPE=s3 RCLONE_CONFIG_S3_PROVIDER=Minio \
        RCLONE_CONFIG_S3_ENDPOINT=$AWS_ENDPOINT_URL RCLONE_CONFIG_S3_ACCESS_KEY_ID=$AWS_ACCESS_KEY_ID \
        RCLONE_CONFIG_S3_SECRET_ACCESS_KEY=$AWS_SECRET_ACCESS_KEY
    MINIO_ROOT_USER=$AWS_ACCESS_KEY_ID MINIO_ROOT_PASSWORD=$AWS_SECRET_ACCESS_KEY MINIO_BROWSER=off \
        MINIO_UPDATE=off MINIO_CALLHOME_ENABLE=off minio server --address "127.0.0.1:$port" store \
        &>minio.log 3>&- &
    export SERVER=$!
    wait_until grep -q '^API:' minio.log
    aws s3 mb s3://bucket
}

teardown_file() {
    [[ -z ${SERVER:-} ]] || { kill "$SERVER" && wait "$SERVER"; } || true
}

setup() {
    [[ -z ${ABSENT:-} ]] || skip "there is no $ABSENT on the PATH or in TOOLS_PREFIX/bin"
    enter_scratch
}

# Each example of either document that runs this aws command, joined onto one line.
recipes() {
    { readme_examples; man_examples; } | sed -z 's/\\\n//g; s/|\n/|/g' | grep "aws s3api $1"
}

# Takes the status to expect, and the command.
try_recipes() {
    local recipe all
    mapfile -t all < <(recipes "$2")
    assert [ "${#all[@]}" -ge 2 ]
    for recipe in "${all[@]}"; do
        try_shell "$1" "$recipe"
    done
}

@test "one object, however it was uploaded" {
    local size upload
    while read -r size upload; do
        make_file big.iso "$size"
        $upload </dev/null >/dev/null
        try_recipes 0 head-object
        assert_output "big.iso: OK"
        printf x | dd of=big.iso conv=notrunc status=none
        try_recipes 1 head-object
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
UPLOADS
}

@test "a bucket of over 1,000 objects, with one corrupt, one missing and one extra" {
    mkdir photos
    (cd photos && make_objects)
    make-test-tree photos/many 1 1100 even
    aws s3 cp --quiet --recursive --exclude 'many/*' photos s3://bucket/photos/
    rclone copy --transfers=8 photos/many s3:bucket/photos/many
    try_recipes 0 list-objects-v2
    assert_equal "$(grep -c ': OK$' <<<"$output")" 1119
    try_shell 0 'rclone lsjson -R --hash s3:bucket/photos/many | crc32c -c -C photos/many --audit=.'

    printf x | dd of=photos/sizes/20000000 bs=1 seek=9000000 conv=notrunc status=none
    mv photos/many/d1000/f1099 photos/extra
    try_recipes 1 list-objects-v2
    assert_equal "$(grep -v ': OK$' <<<"$output")" "photos/many/d1000/f1099: FAILED open or read
photos/sizes/20000000: FAILED
photos/extra: NOT LISTED"
}
