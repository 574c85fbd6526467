# Earlier releases, built from history, read what today's command writes.
load ../helper

COMMITS=(d1fec83 04b116e)

setup_file() {
    local commit
    for commit in "${COMMITS[@]}"; do
        git -C "$ROOT" cat-file -e "$commit" 2>/dev/null || return 0
        mkdir -p "$BUILD/releases/$commit"
        git -C "$ROOT" archive "$commit" | tar -x -C "$BUILD/releases/$commit"
        MAKEFLAGS='' make -s -j"$(nproc)" -C "$BUILD/releases/$commit" BUILD=build CFLAGS=-O0 build/crc32c
    done
}

setup() {
    [[ -x $BUILD/releases/04b116e/build/crc32c ]] || skip "there is no history to build the releases from"
    enter_scratch
    make-test-tree t 1 50 wild
    ln -s ../dog t/link
    crc32c -r t -u stamped --quiet
}

@test "1.0 and 1.2 verify a walk's list, and a stamped manifest" {
    local commit list
    crc32c -r t >walked
    for commit in "${COMMITS[@]}"; do
        for list in walked stamped; do
            try 0 "$BUILD/releases/$commit/build/crc32c" -c --strict "$list"
            assert_equal "$(grep -ac ': OK$' <<<"$output")" 50
            assert_stderr ""
        done
    done
}

@test "a manifest that 1.2 has updated is still whole" {
    cp check t/zz
    try 0 "$BUILD/releases/04b116e/build/crc32c" -r t -u stamped --summary
    assert_stderr_has "unchanged=50 new=1 "
    try 0 crc32c -c stamped --audit=t --strict
    try 0 crc32c -r t -u stamped
    assert_output ""
}
