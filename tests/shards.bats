# --shard: N runs that together do the work of one.
load helper

# Takes arguments. The shards' lines are the whole run's, and they all succeed only if it does.
add_up() {
    local count shard whole=0 worst
    crc32c "$@" >../whole 2>/dev/null || whole=$?
    for count in 1 3 7; do
        worst=0
        for ((shard = 1; shard <= count; shard++)); do
            crc32c "$@" --shard="$shard/$count" 2>/dev/null || worst=$?
        done >../shards
        assert_equal "$* $worst" "$* $whole"
        run -0 diff -a <(sort ../whole) <(sort ../shards)
    done
}

@test "the shards together give the whole run, for sums, manifests, listings and audits" {
    local seed list
    for seed in ${SEEDS:-1 2}; do
        rm -rf t && mkdir t
        make-test-tree t/wild "$seed" 25 wild
        make-test-tree t/even "$seed" 25 even
        cp dog t/even/caf$'\xc3\xa9'
        add_up -r t
        add_up -r t gone ./dog
        crc32c -r t | sed '/even.*[13]$/s|/|\\|g; /even.*2$/s/$/ /; s/\xc3\xa9$/e\xcc\x81/' >m
        rhash -r --printf='{"Key": "%p", "Size": %s, "ETag": "%m"}\n' t/even >listing
        add_up -c m --audit=t
        assert_equal "$(grep -avc ': OK$' ../whole)" 0
        rot t/even/d0/f5
        mv t/even/d0/f7 t/even/extra
        for list in m listing; do
            add_up -c "$list" --audit=t
            add_up -c "$list" --ignore-missing --quiet
        done
        add_up -c m --against=<(:)
        crc32c -r t >now
        add_up -c m --against=now --audit=t
    done
}

@test "a name's shard is its CRC-32C modulo N, plus one, however it is spelt" {
    mkdir d
    cp dog d/x
    cp dog 123456789
    local name shard
    for name in dog:$((0x$DOG % 10 + 1)) 123456789:6 ./123456789:6 d//./x:$((0x$(printf d/x | reference) % 10 + 1)); do
        shard=${name#*:} name=${name%:*}
        try 0 crc32c --shard="$shard/10" "$name"
        assert_output "$DOG  $name"
    done
}

@test "a shard that gets no file succeeds, and damage fails every shard" {
    echo "$DOG  dog" >m
    local shard
    for shard in 1 2 3; do
        try 0 crc32c -c m --shard="$shard/3"
        try 0 crc32c -c m --shard="$shard/3" --ignore-missing
        try 0 crc32c dog --shard="$shard/3" -o out
        try 1 crc32c -c <(cat m; printf e306) --shard="$shard/3"
        try 1 crc32c -c <(cat m; echo junk) --shard="$shard/3" --strict
        try 1 crc32c -c empty --shard="$shard/3"
        try 1 crc32c -c --shard="$shard/3" --ignore-missing <<<"$DOG  gone"
    done
}

@test "one file answers for one name, whichever shards the names are in" {
    mkdir d
    cp dog d/x
    printf '%s\n' "$DOG  d/x" "$DOG  d\\x" "$DOG  d/x " >m
    add_up -c m
    assert_equal "$(grep -c FAILED ../whole)" 2
}

# bats test_tags=linux
@test "a shard opens no other shard's files" {
    needs_strace
    make-test-tree t 1 40 even
    crc32c -r t >m
    local words
    for words in '-r t' '-c m --audit=t'; do
        read -ra words <<<"$words"
        trace /open crc32c "${words[@]}" --shard=2/4 >out
        assert_equal "$(grep -o 't/d0/f[0-9]*>' ../trace | tr -d '>' | sort)" "$(grep -o 't/d0/f[0-9]*' out | sort)"
    done
}

@test "a good list of missing files is not called malformed in any shard" {
    local shard
    for shard in 1 2; do
        try 1 crc32c -c --ignore-missing --shard=$shard/2 <<<"$CHECK  gone"
        assert_stderr "crc32c: 'standard input': no file was verified"
    done
}
