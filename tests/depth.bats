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
