# Large, sparse and odd files, threads, and memory.
load helper

put() {
    dd if="$1" of="$2" bs=1M oflag=seek_bytes seek="$3" conv=notrunc status=none
}

peak_kib() {
    command time -f %M -o ../peak "$@" >/dev/null
    cat ../peak
}

@test "a large file has one sum for every -j and --buffer-size" {
    make_file data 9000001
    local sum jobs size
    sum=$(reference data)
    for jobs in 1 2 7; do
        for size in 1 6K 768K 16M; do
            try_shell 0 "crc32c -j$jobs --buffer-size=$size --no-names data - data <data"
            assert_lines "$sum" "$sum" "$sum"
        done
    done
    try_shell 0 'cat data | crc32c --buffer-size=4M'
    assert_output "$sum  -"
}

# bats test_tags=linux
@test "reads are whole HIGH chunks, and by default whole stripes and pages" {
    needs_strace
    trace read crc32c --buffer-size=2049 check
    assert_regex "$(grep 'check>' ../trace)" ', 4096\) += 9'
    trace read crc32c check
    local size
    size=$(sed -n 's/.*check>.*, \([0-9]*\)) *= 9/\1/p' ../trace)
    assert [ "$size" -gt 6144 ]
    assert_equal "$((size % 6144)) $((size % 4096))" "0 0"
}

# bats test_tags=linux
@test "threads read one file at a time, each in ascending order" {
    needs_strace
    make_file a 20000000
    cp a b
    trace pread64 crc32c -j2 --buffer-size=32K a b >/dev/null
    # For each read of data: the thread, the file and the offset.
    sed -En 's/^([0-9]+) +pread64\([0-9]+<.*\/([ab])>.*, ([0-9]+)\) .*/\1 \2 \3/p' ../trace >reads
    assert [ -s reads ]
    assert_equal "$(sort -s -k1,1n reads)" "$(sort -k1,1n -k2,2 -k3,3n reads)"
    # When b starts, a can have three reads left: a chunk for each thread, and the one at its end.
    local turns
    turns=$(sed -En 's/.*pread64\([0-9]+<[^>]*\/([ab])>.*/\1/p' ../trace | uniq | wc -l)
    assert [ "$turns" -le 8 ]
}

@test "sparse files have the sums of their dense twins" {
    make_file piece 70000
    truncate -s 20000001 hole leading trailing
    put piece leading 19930001
    put piece trailing 0
    for offset in 4095 786432 790000 1500000 9000000; do put piece scattered "$offset"; done
    for name in hole leading trailing scattered; do
        for jobs in 1 3; do
            try 0 crc32c -j"$jobs" --no-names "$name"
            assert_output "$(reference "$name")"
        done
        try 0 crc32c --part-size=3000000 --no-names "$name"
        assert_output "$(reference_composite "$name" 3000000)"
    done
}

@test "the holes of a 1 TiB file are not read" {
    [[ -z ${POSIX_ONLY:-} ]] || skip "POSIX has no way to find holes"
    [[ $(uname) == Linux ]] || skip "holes are not trusted on every system"
    truncate -s 1T huge || skip "this file system has no 1 TiB files"
    put check huge $((1 << 40))
    # rhash would need many minutes. This is the bitwise step's matrix, squared 43 times.
    try 0 timeout 20 crc32c --no-names huge
    assert_output 1d5b031e
}

# bats test_tags=linux
@test "a write error stops the other threads in mid-file" {
    truncate -s 1T huge || skip "this file system has no 1 TiB files"
    make_file data 30000000
    try_shell 1 'timeout 20 crc32c -j2 -a xxh32 data huge >/dev/full'
    assert_stderr "crc32c: write error: No space left on device"
}

# bats test_tags=linux
@test "a file that can't be opened at once, as under a lease, is waited for" {
    needs_strace
    try 0 trace openat -P check -e inject=openat:error=EAGAIN:when=1 crc32c check dog
    assert_lines "$CHECK  check" "$DOG  dog"
    assert_regex "$(cat ../trace)" INJECTED
}

# bats test_tags=linux
@test "files whose size lies are read to their end" {
    for name in /proc/version /proc/filesystems /sys/devices/system/cpu/possible; do
        [[ -r $name ]] || skip "there is no $name"
        try 0 crc32c --no-names "$name"
        assert_output "$(reference "$name")"
    done
}

@test "standard input is read from its offset, and left at its end" {
    make_file data 5000000
    try_shell 0 '{ head -c 12345 >/dev/null; crc32c -j3; wc -c; } <data'
    assert_lines "$(tail -c +12346 data | reference)  -" 0
}

# bats test_tags=linux
@test "a block device is read whole" {
    make_file data 4194304
    local device
    device=$(losetup --find --show --read-only data 2>/dev/null) || skip "can't make a loop device"
    run crc32c --no-names "$device"
    losetup --detach "$device"
    assert_output "$(reference data)"
}

# bats test_tags=linux
@test "--direct gives the same sums, at any alignment" {
    make_file data 5000001
    [[ -z ${POSIX_ONLY:-} ]] || skip "POSIX has no direct reads"
    [[ $(stat -f -c %T .) != tmpfs ]] || skip "the scratch directory is in memory"
    dd if=data of=/dev/null iflag=direct bs=1M status=none || skip "this file system has no direct reads"
    try 0 crc32c --direct --buffer-size=2K --no-names data check empty
    assert_lines "$(reference data)" "$CHECK" 00000000
    try 0 crc32c --direct --no-names --range=4097:2000000 data
    assert_output "$(tail -c +4098 data | head -c 2000000 | reference):4097+2000000/5000001"
    try_shell 0 '{ head -c 5 >/dev/null; crc32c --direct; cat; } <data'
    assert_output "$(tail -c +6 data | reference)  -"
    needs_strace
    trace fcntl,fcntl64 crc32c --direct check
    assert_regex "$(cat ../trace)" 'F_SETFL.*O_DIRECT'
}

# bats test_tags=linux
@test "--direct fails where the cache can't be bypassed" {
    try_shell 1 'echo | crc32c --direct - /proc/version'
    assert_output ""
    assert_stderr_has "crc32c: -: cannot bypass the cache: not a regular file or a block device"
    assert_stderr_has "crc32c: /proc/version: cannot bypass the cache: "
}

# bats test_tags=linux
@test "memory stays under 16 MiB for a long stream and for a long manifest" {
    needs_plain_build
    assert [ "$(head -c 500M /dev/zero | peak_kib crc32c --tee -o sum)" -le 16384 ]
    assert [ "$(yes "$DOG  dog" | head -n 300000 | peak_kib crc32c -j2 -c)" -le 16384 ]
    printf '%s  %s\n' "$DOG" "$(head -c 500000 /dev/zero | tr '\0' /)$PWD/dog" >line
    assert [ "$(for _ in {1..100}; do cat line; done | peak_kib crc32c -j2 -c)" -le 16384 ]
}

# bats test_tags=linux
@test "a slow writer is not spun for at each read" {
    needs_strace
    local line
    for line in {1..200}; do echo "$line" && sleep 0.002; done | trace /poll crc32c >out
    assert_equal "$(<out)" "$(seq 200 | reference)  -"
    assert [ "$(grep -c 'poll(' ../trace)" -lt 300 ]
}
