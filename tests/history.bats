# Random histories of an archive, against a model. SEEDS picks others.
#
# The model knows each file as fresh (its bytes or time are newer than its entry), settled, or rotten.
# Only a settled file can be seen to rot, and a rotten one moves only under its own base name.
load helper

write() {
    printf 'version%d' $((RANDOM % 3)) >"$1" # so many are identical
    age "$1"
}

age() {
    touch -d "@$((clock += 10)).5" "$1"
    state[$1]=fresh
}

# Sets $new to a path that has never been used, with this base name or a common one.
name_new() {
    mkdir "t/$((RANDOM % 10))-$((++serial))"
    new=$(echo t/*-$serial)/${1:-f$((RANDOM % 2))}
}

move() {
    name_new "$2"
    mv "$1" "$new"
    state[$new]=${state[$1]}
    [[ ${new##*/} == "${1##*/}" ]] || state[$new]=fresh
    unset "state[$1]"
}

rot() {
    touch -r "$1" ../time
    printf 'rot%05d' $((++serial)) >"$1"
    touch -r ../time "$1"
    state[$1]=rotten
}

change_a_file() {
    local files=("${!state[@]}") file
    file=${files[RANDOM % ${#files[@]}]}
    case $((RANDOM % 9))-${state[$file]} in
    [01]-*) move "$file" "${file##*/}" ;;
    2-*) ((${#files[@]} < 4)) || { rm "$file" && unset "state[$file]"; } ;;
    *-rotten) ;;
    3-*) write "$file" ;;
    4-*) age "$file" ;;
    5-*) move "$file" "" ;;
    6-*) name_new "${file##*/}" && cp -p "$file" "$new" && state[$new]=fresh ;;
    7-settled) rot "$file" ;;
    *) name_new && write "$new" ;;
    esac
}

# A large new file, somewhere among the others, holds the update up until the signal comes.
interrupted_update() {
    name_new large
    truncate -s 100G "$new"
    timeout 0.05 crc32c -r t -u m -a xxh32 -j1 >/dev/null || true
    rm "$new"
}

whole_update() {
    local file
    crc32c -r t -u m -a xxh32 "$@" &>/dev/null || true
    for file in "${!state[@]}"; do
        [[ ${state[$file]} == rotten ]] || state[$file]=settled
    done
}

# Takes whether the last update was whole.
check_model() {
    local file verdicts
    verdicts=$'\n'$(crc32c -c m 2>/dev/null || true)$'\n'
    for file in "${!state[@]}"; do
        case ${state[$file]}-$1 in
        rotten-true) [[ $verdicts == *$'\n'"$file: FAILED"$'\n'* ]] || fail "$file is rotten:$verdicts" ;;
        rotten-false) [[ $verdicts != *$'\n'"$file: OK"* ]] || fail "$file is rotten:$verdicts" ;;
        settled-true) [[ $verdicts == *$'\n'"$file: OK"* ]] || fail "$file is sound:$verdicts" ;;
        esac
    done
}

@test "a rotten file never verifies, and no entry is lost without --prune" {
    local seed round count clock=1700000000 serial=0 new rotten=0
    local -A state
    for seed in ${SEEDS:-1 2 3}; do
        RANDOM=$seed state=()
        rm -rf t m && mkdir t
        for _ in {1..6}; do name_new && write "$new"; done
        whole_update
        for ((round = 0; round < 20; round++)); do
            for _ in {1..6}; do change_a_file; done
            count=$(grep -vc '^#' m)
            if ((RANDOM % 2)); then
                interrupted_update
                check_model false
            fi
            ((round % 7 < 6)) || { whole_update --prune && count=0; }
            whole_update
            check_model true
            assert [ "$(grep -vc '^#' m)" -ge "$count" ]
            [[ ${state[*]} != *rotten* ]] || rotten=$((rotten + 1))
        done
    done
    assert [ "$rotten" -gt 0 ]
}
