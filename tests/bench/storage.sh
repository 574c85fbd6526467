#!/bin/bash
# Usage: storage.sh BUILD [SECTION]...
# Races commands on slow storage: simulated by slow-fs, mounted afresh for each run, and the real disk.
set -euo pipefail
build=$(cd "$1" && pwd)
shift
export PATH="$build:$build/bench:$build/tests:$PATH" LC_ALL=C
mkdir -p "$build/bench/storage"
cd "$build/bench/storage"

make_data() {
    mkdir -p mnt source/{small,medium,large}
    local folder
    for folder in {1..20}; do make-test-tree "source/small/$folder" "$folder" 100 even; done
    for folder in source/small/*; do mv "$folder"/d0/* "$folder" && rmdir "$folder/d0"; done
    for folder in source/folders/{1..25}/{1..20}; do mkdir -p "$folder" && echo "$folder" >"$folder/f"; done
    head -c 1G /dev/urandom >1GiB
    head -c 256M 1GiB >source/256MiB
    head -c 120MB 1GiB | split -b 1200000 - source/medium/
    head -c 128M 1GiB | split -b 32M - source/large/
    make-test-tree tree 1 20000 even
    mkdir medium
    head -c 800MB 1GiB | split -b 4MB - medium/
    crc32c -r -C source small >small.sums
    cut -c11- small.sums >small.names
    sync
    touch complete
}

# Takes the options of the mount, and then the arguments of time-commands.
on_mount() {
    time-commands -p "fusermount3 -uq mnt || true; slow-fs mnt -o source=$PWD/source,$1" "${@:2}"
    fusermount3 -u mnt
}

by_xargs() {
    echo "find mnt/$1 -type f | xargs -P32 -n$2 rhash --crc32c"
}

share() {
    echo "2 ms a call: 2,000 small files; 500 folders; 100 files of 1.2 MB; one of 256 MiB"
    on_mount latency=2000 5 "$(by_xargs small 32)" 'crc32c -r mnt/small' 'crc32c -a md5 -r mnt/small' \
        'crc32c -C mnt -c small.sums' \
        'crc32c -C mnt --files-from=small.names' 'crc32c -C mnt -c small.sums --audit=small' \
        'rm -f first || true; crc32c -r mnt/small -u first'
    on_mount latency=2000 3 "$(by_xargs folders 32)" 'crc32c -r mnt/folders'
    on_mount latency=2000 5 "$(by_xargs medium 4)" 'crc32c -r mnt/medium' 'crc32c -a md5 -r mnt/medium'
    on_mount latency=2000 5 'rhash --crc32c mnt/256MiB' 'crc32c mnt/256MiB' \
        'crc32c -a md5 --part-size=8M mnt/256MiB'
}

# The same, with a second mount that has a server of its own.
on_two_mounts() {
    mkdir -p mnt2
    time-commands -p "for each in mnt mnt2; do fusermount3 -uq \$each || true; slow-fs \$each -o source=$PWD/source,$1; done" "${@:2}"
    fusermount3 -u mnt
    fusermount3 -u mnt2
}

two_sides() {
    echo "Two directories on two shares: 2,000 small files, and 100 of 1.2 MB"
    on_two_mounts latency=2000 1 'diff -r mnt/small mnt2/small' 'crc32c -c mnt/small --against=mnt2/small'
    on_two_mounts latency=2000 3 'diff -r mnt/medium mnt2/medium' 'crc32c -c mnt/medium --against=mnt2/medium'
    echo "Four files of 32 MiB on two disks, beside one side alone; and both on one disk"
    on_two_mounts latency=500,seek=8000 5 'crc32c -r mnt/large' 'crc32c -c mnt/large --against=mnt2/large' \
        'crc32c -j1 -c mnt/large --against=mnt2/large'
    [[ -e source/large-copy ]] || cp -r source/large source/large-copy
    on_mount latency=500,seek=8000 5 'crc32c -j1 -c mnt/large --against=mnt/large-copy' \
        'crc32c -c mnt/large --against=mnt/large-copy'
}

one_head() {
    echo "One head, with a seek of 8 ms: four files of 32 MiB"
    local options
    for options in '-a crc32c' '-a xxh3' '-a md5' '-a md5 --part-size=8M'; do
        on_mount latency=500,seek=8000 5 "crc32c -j1 $options -r mnt/large" "crc32c $options -r mnt/large"
    done
    echo "The same: 100 files of 1.2 MB"
    on_mount latency=500,seek=8000 3 'crc32c -j1 -a md5 -r mnt/medium' 'crc32c -a md5 -r mnt/medium'
}

disk() {
    echo "This disk, with the data dropped from the cache: 1 GiB, 20,000 small files, and 200 of 4 MB"
    time-commands -p 'dd if=1GiB iflag=nocache count=0' 11 'crc32c 1GiB' 'crc32c --direct 1GiB' \
        'dd if=1GiB of=/dev/null iflag=direct bs=4M' 'xxhsum -H3 1GiB'
    time-commands -p 'find tree -type f | xargs drop-cache' 5 'rhash --crc32c -r tree' 'crc32c -r tree'
    time-commands -p 'find medium -type f | xargs drop-cache' 9 'crc32c -r medium' 'crc32c -a md5 -r medium' 'find medium -type f | sort | xargs md5sum'
}

[[ -e complete ]] || { rm -rf ./* && make_data; }
(($# > 0)) || set -- share two_sides one_head disk
for section; do
    "$section"
    echo
done
