# Printing sums.
load helper

@test "sums agree with rhash, and each tool verifies the other's list" {
    local size
    for size in 1 7 647 648 2064 6143 6144 786431 786432 786433 1048576 1048577 5000003; do
        make_file "file $size" "$size"
    done
    crc32c file* >ours
    rhash --crc32c file* >theirs
    run -0 diff ours theirs
    run -0 rhash --crc32c -c ours
    rhash --crc32c --bsd file* >tagged
    try 0 crc32c -c --strict theirs tagged
    assert_equal "${#lines[@]}" 26
}

@test "--base64, --no-names and --raw" {
    try 0 crc32c --base64 check
    assert_output "$CHECK64  check"
    try 0 crc32c --base64 --tag dog
    assert_output "CRC32C (dog) = $DOG64"
    cp dog 'a\b'
    try 0 crc32c --no-names check 'a\b'
    assert_lines "$CHECK" "$DOG"
    try_shell 0 "crc32c --no-names -z check | tr '\0' @; crc32c --raw dog | od -An -tx1"
    assert_output "$CHECK@ 0a 72 a4 df"
}

@test "--tag cancels an earlier -t" {
    try 0 crc32c -t --tag check
    assert_output "CRC32C (check) = $CHECK"
}

# bats test_tags=linux
@test "an unreadable file gets a message and no sum, and the others are done" {
    chmod 0 dog
    try 1 without_privilege crc32c check dog empty
    assert_lines "$CHECK  check" "00000000  empty"
    assert_stderr "crc32c: dog: Permission denied"
}

# bats test_tags=linux
@test "a write error stops the run at once, and gives its cause" {
    mkfifo never
    try_shell 1 'timeout 10 crc32c check missing never >/dev/full'
    assert_stderr "crc32c: write error: No space left on device"
    try_shell 1 'crc32c --help >/dev/full'
    assert_stderr "crc32c: write error: No space left on device"
}

# bats test_tags=linux
@test "a reader that left ends the run" {
    yes check | head -n 50000 >list
    try_shell 141 'env --default-signal=PIPE crc32c --files-from=list | true'
    assert_stderr ""
    try_shell 1 'env --ignore-signal=PIPE crc32c --files-from=list | true'
    assert_stderr "crc32c: write error: Broken pipe"
}

@test "processes that share a pipe never tear a line" {
    try_shell 0 '{ yes check || :; } | head -n 40000 | xargs -P8 -n2000 crc32c | sort | uniq -c'
    assert_output "  40000 $CHECK  check"
}

@test "a closed standard input has no sum, under any name" {
    try_shell 1 'crc32c /dev/stdin <&-'
    assert_output ""
}

@test "a stream is read before the operands that follow it" {
    try_shell 0 '{ sleep 0.2; tee late <dog; } | crc32c -j4 --no-names - late'
    assert_lines "$DOG" "$DOG"
}

@test "a sum appears before a later input blocks" {
    mkfifo fifo
    crc32c check fifo >out 3>&- &
    wait_until grep -q check out
    cat dog >fifo
    wait $!
    assert_equal "$(cat out)" "$CHECK  check"$'\n'"$DOG  fifo"
}
