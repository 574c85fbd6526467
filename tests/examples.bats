# The examples in the man page and the README, as they are written there.
load helper

setup() {
    enter_scratch
    mkdir -p photos/sub backup stand-ins
    cp check empty photos
    cp dog photos/sub
    cp -r photos backup
    make_file big.iso 20000000
    # The cloud clients are played by scripts that print what the real ones would.
    cat >stand-ins/aws <<SCRIPT
#!/bin/sh
[ "\$2" = list-objects-v2 ] || exec cat "$ROOT/tests/listings/s3/head-object.awscli2.20000000.json"
printf '{"Contents": [{"Key": "photos/check", "ETag": "%s"}, {"Key": "photos/empty", "ETag": "%s"}, {"Key": "photos/sub/dog", "ETag": "%s"}]}' \\
    $(md5sum check empty dog | cut -c1-32 | xargs)
SCRIPT
    cat >stand-ins/gcloud <<SCRIPT
#!/bin/sh
[ "\$2" = ls ] || exec echo '{"crc32c_hash": "$(unhex "$(reference big.iso)" | base64)", "size": 20000000}'
printf 'gs://bucket/2026/photos/%s:\n  Hash (CRC32C):  %s\n' check $CHECK64 empty AAAAAA== sub/dog $DOG64
SCRIPT
    chmod +x stand-ins/*
    export PATH=$PWD/stand-ins:$PATH PARALLEL_HOME=$BATS_TEST_TMPDIR PARALLEL=--will-cite
}

@test "the man page's examples" {
    try 0 bash -e -o pipefail -c "$(man_examples)"
    assert_lines "photos/sub/dog: OK" "photos/sub/dog: OK" "photos.tar: OK" \
        "big.iso: OK" photos/{check,empty,sub/dog}": OK" "big.iso: OK" {check,empty,sub/dog}": OK" \
        "$(unhex "$(cat check dog | reference)" | base64)" "$(reference big.iso)" \
        photos/{check,empty,sub/dog}": OK"
    assert_stderr_matches 'summary: unchanged=3 .*summary: ok=3 '
}

@test "the recipes for GNU parallel, with many pieces" {
    try_shell 0 "$(man_examples | grep -A1 '^seq' | sed 's/>> 30/>> 20/; s/G:1G/M:1M/')"
    assert_output "$(reference big.iso)"

    make-test-tree tree 1 50 even
    crc32c -r tree >photos.sums
    local recipe
    recipe=$(man_examples | grep -e --pipe | sed 's/10000/7/')
    try_shell 0 "$recipe"
    assert_output "$(crc32c -c photos.sums)"
    echo more >>tree/d0/f33
    try_shell 1 "$recipe"
    assert_line "tree/d0/f33: FAILED"
}

@test "the README's examples" {
    try 0 bash -e -o pipefail -c "$(readme_examples)"
    assert_line "big.iso: OK"
    assert_line "sub/dog: OK"
}

@test "the README's transcript" {
    local transcript
    transcript=$(sed -n '/^...console$/,/^...$/p' "$ROOT/README.md" | sed '1d; $d')
    run -1 bash -c "$(sed -n 's/^\$ //p' <<<"$transcript")"
    assert_output "$(grep -v '^\$ ' <<<"$transcript")"
}

@test "the man page's table of algorithms" {
    local name value count=0
    while read -r _ name _ value _; do
        assert_regex "$(crc32c -a "$name" --no-names check)" "^$value"
        count=$((count + 1))
    done < <(sed -n '/^\.Sh ALGORITHMS/,/^\.El/{/^\.It [a-z]/p}' "$ROOT/man/crc32c.1")
    assert_equal "$count" 8
}
