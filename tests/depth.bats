# The policy that finds how many reads to have in flight, on a simulated clock.
load helper

# Takes a pattern for the depth, the least share of the best rate, and simulate-depth's arguments.
settles_at() {
    local depth share
    run -0 simulate-depth "${@:3}"
    read -r depth share <<<"${lines[-1]}"
    assert_regex "$depth" "^($1)\$"
    assert [ "$share" -ge "$2" ]
}

@test "cached data gets a read for each CPU" {
    settles_at 2 98 2 64 scattered cached
    settles_at 16 98 16 64 sequential cached
}

@test "a network share gets as many as it may, however few the CPUs" {
    settles_at 64 95 2 64 scattered share
    settles_at 64 95 1 64 sequential share
    settles_at 5 95 16 5 scattered share
    settles_at 1 99 16 1 scattered share
}

@test "flash gets about as many as it has channels" {
    settles_at '8|16' 90 2 64 scattered flash
    settles_at '8|16' 90 2 64 sequential flash
}

@test "a spinning disk gets one, however many the CPUs, and trials cost it little" {
    settles_at 1 95 2 64 sequential disk
    settles_at 1 95 32 64 sequential disk
}

@test "it follows a run from one kind of storage to another" {
    settles_at 64 85 2 64 scattered cached share
    settles_at 1 80 8 64 sequential cached disk
    settles_at 1 70 2 64 sequential share disk disk
    settles_at 64 60 2 64 sequential disk share
    settles_at 2 90 2 64 scattered share cached
}

# Prints how many threads a run has, on two CPUs whose reads never wait. On a real machine, other
# work would look like slow storage.
threads() {
    SIM_CPUS=2 SIM_LOG=../log LD_PRELOAD=$BUILD/tests/simulator.so crc32c "$@" >/dev/null
    tail -n 1 ../log | grep -ow "threads=[0-9]*" | cut -d= -f2
}

# Prints the most lanes that a thread has, on any of some machines.
lanes() {
    local seed
    for seed in {1..8}; do
        SIM_SEED=$seed SIM_LOG=/dev/stderr LD_PRELOAD=$BUILD/tests/simulator.so crc32c "$@" >/dev/null
    done 2>&1 | grep -ow "lanes=[0-9]*" | cut -d= -f2 | sort -n | tail -n 1
}

needs_simulator() {
    needs_plain_build
    [[ -e $BUILD/tests/simulator.so ]] || skip "the simulator needs a recent glibc"
}

@test "threads start only on evidence, and within -j" {
    needs_simulator
    make_file data 30000000
    assert_equal "$(threads -j4 check dog)" 1
    assert_equal "$(threads -j1 data)" 1
    assert_equal "$(threads -j2 data data data)" 2
    assert_equal "$(threads -j2 -a xxh64 data data data data)" 2
}

@test "lanes widen, so that one thread reads many files in turn" {
    needs_simulator
    make_file data 1000000
    mkdir many
    tee many/{10..49} <data >/dev/null
    assert [ "$(lanes -j1 -a md5 -r many)" -ge 4 ]
    assert [ "$(lanes -j1 -r many)" -le 1 ]
}
