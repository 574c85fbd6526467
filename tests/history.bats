# Random histories of a tree and its manifest, against a model. SEEDS picks others.
#
# The model knows each file as fresh (its bytes or time are newer than its entry), settled, or rotten.
# Only a settled file can be seen to rot, and a rotten one moves only under its own base name.
load helper

write() {
    # Many are identical, but only those: one of a gone file's name and size would count as rotten.
    printf 'version%*s' $((RANDOM % 3 + 1)) . >"$1"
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

spoil() {
    touch -r "$1" ../time
    ((++serial))
    printf 'rot%05d' "$serial" | dd of="$1" conv=notrunc status=none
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
    7-settled) spoil "$file" ;;
    *) name_new && write "$new" ;;
    esac
}

# A large new file, somewhere among the others, holds the update up until the signal comes.
interrupted_update() {
    name_new large
    truncate -s 100G "$new"
    timeout 0.05 crc32c -r t -u m -a xxh32 --accept=edits -j1 >/dev/null || true
    rm "$new"
}

whole_update() {
    local file
    crc32c -r t -u m -a xxh32 --accept=edits "$@" &>/dev/null || true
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

# ---- Histories with no model, in which anything may happen, and three promises must still hold

mishap() {
    local files file other
    mapfile -t files < <(find t -type f | sort)
    file=${files[RANDOM % ${#files[@]}]} other=${files[RANDOM % ${#files[@]}]}
    case $((RANDOM % 14)) in
    0) spoil "$file" ;;
    1) spoil "$file" && age "$file" ;;
    2) age "$file" ;;
    3) name_new "${file##*/}" && cp "$file" "$new" && age "$new" && rm "$file" ;;
    4) for file in "${files[@]}"; do touch -r "$file" -d '+1 hour' "$file"; done ;;
    5) name_new "renamed$serial" && mv "$file" "$new" ;;
    6) name_new "${file##*/}" && mv "$file" "$new" ;;
    7) [[ $file == "$other" ]] || { mv "$file" swap && mv "$other" "$file" && mv swap "$other"; } ;;
    8) touch -r "$file" ../time && : >"$file" && touch -r ../time "$file" ;;
    9) closed=$file ;;
    10) ((${#files[@]} < 5)) || rm "$file" ;;
    11) echo "edit $((++serial))" >>"$file" && age "$file" ;;
    *) name_new && echo "file $serial" >"$new" && age "$new" ;;
    esac
}

# Prints `SUM NAME ALGORITHM` for each entry of a manifest, in any style.
sums_in() {
    grep -v '^#' "$1" | sed -E 's/^([A-Z0-9]+) \((.*)\) = (.*)/\3 \2 \1/; s/  (.*)/ \1 CRC32C/' | sort
}

# Takes the manifest as it was before, and the lines of the updates since.
check_promises() {
    local sum name
    while read -r sum name _; do
        grep -qF "$sum" m && continue
        [[ " ${options[*]} " == *" --accept"* || " ${options[*]} " == *" --prune"* ]] ||
            fail "seed $seed: ${options[*]} lost the sum of $name"
        grep -qxE "$name: (MODIFIED|REMOVED)" "$2" || fail "seed $seed: the sum of $name left in silence"
    done < <(sums_in "$1")
    assert_equal "seed $seed: $(paste <(sums_in m | cut -d' ' -f2 | xargs realpath -m) \
        <(sums_in m | cut -d' ' -f3) | sort | uniq -d)" "seed $seed: "
}

# The update is held up at a large file, which is gone again before the next one.
interrupt() {
    local signals=(INT TERM HUP KILL)
    name_new large
    truncate -s 100G "$new"
    head -c 4096 /dev/zero | dd of="$new" conv=notrunc status=none
    touch -d @1600000000.5 "$new"
    timeout -s "${signals[RANDOM % 4]}" 0.05 env --default-signal=INT,HUP \
        crc32c -r "$1" -u m "${options[@]}" -j1 >>lines 2>/dev/null || true
    rm -r "${new%/*}"
}

# ---- Histories of a user who does what the messages say
#
# The tree is home/t, and t/disk is a disk. Each of the two has a file named `anchor` that stays.
# A file is `fresh` until the manifest has its sum, and only then can it be seen to rot. Once it has
# been reported, its entry may have no stamp, so from then on it keeps its base name.

# Sets $new to a path that has never been used, in a directory that is there.
name_at_home() {
    local directories=(t/a t/b t/b/c "t/new$((serial / 8))" t/disk t/disk/d)
    new=${directories[RANDOM % (is_plugged ? 6 : 4)]}
    new+=/${1:-f$((++serial))}
    [[ -z ${used[$new]} ]] || new=${new%/*}/$((++serial))/$1
    used[$new]=1
    mkdir -p "${new%/*}"
}

create_at_home() {
    name_at_home
    printf 'file %08d' "$serial" >"$new"
    age "$new"
}

move_at_home() {
    name_at_home "$2"
    mv "$1" "$new"
    state[$new]=${state[$1]}
    unset "state[$1]"
    has_unseen_move=1
}

switch_disk() {
    if ((is_plugged)); then
        on_disk=$(grep -wFf <(find t/disk -type f) m)
        mv t/disk ../disk
        ((RANDOM % 2)) || mkdir t/disk
    else
        [[ ! -e t/disk ]] || rmdir t/disk
        mv ../disk t/disk
    fi
    is_plugged=$((!is_plugged))
}

live_a_little() {
    local files=("${!state[@]}") file
    file=${files[RANDOM % ${#files[@]}]}
    [[ -e $file ]] || return 0
    case $((RANDOM % 10))-${state[$file]} in
    0-*) switch_disk ;;
    1-*) create_at_home ;;
    2-settled | 2-rotten) move_at_home "$file" ;;
    3-settled) spoil "$file" && move_at_home "$file" "${file##*/}" ;;
    [234]-emptied) ;; # moved too, it would share nothing but a name with its entry
    [234]-*) move_at_home "$file" "${file##*/}" ;;
    5-settled) spoil "$file" ;;
    6-settled) ! grep -qxE ".{8}  $file" m || { : >"$file" && age "$file" && state[$file]=emptied; } ;;
    7-fresh | 7-settled) echo more >>"$file" && age "$file" ;;
    8-*) ((${#files[@]} < 6)) || { rm "$file" && unset "state[$file]"; } ;;
    *) create_at_home ;;
    esac
}

# Runs an update from a directory, and then each command that it offers, but for those with `=all`.
obey() {
    local hint messages status=0
    messages=$(cd "$1" && bash -c "$2" 2>&1 >>"$home/../lines") || status=$?
    ((status <= 1)) || fail "seed $seed: status $status from $2"
    while read -r hint; do
        [[ $hint == 'crc32c '* && $hint != *=all* ]] || continue
        echo "$hint" >>"$home/../followed"
        obey "$1" "$hint"
    done <<<"$messages"
}

# A user who knows of a move that no update has seen doesn't ask for --prune, but still obeys.
update_somewhere() {
    local places options=('' --accept --prune '--accept --prune') from operand
    mapfile -t places < <(find "$home/t" -type d | sort)
    operand=${places[RANDOM % 3 ? RANDOM % ${#places[@]} : 0]}
    [[ $operand != "$home/t" ]] || ((!is_plugged)) || has_unseen_move=0
    places+=(/ "$home" "$home" "$home")
    from=${places[RANDOM % ${#places[@]}]}
    operand=$(realpath --relative-to="$from" "$operand")
    obey "$from" "crc32c -r $operand -u $home/m ${options[RANDOM % (has_unseen_move ? 2 : 4)]}"
}

check_home() {
    local file verdicts
    verdicts=$'\n'$(crc32c -c m 2>/dev/null || true)$'\n'
    for file in "${!state[@]}"; do
        case ${state[$file]}-$verdicts in
        fresh-*$'\n'"$file: OK"*) state[$file]=settled ;;
        fresh-* | settled-*) ;;
        *$'\n'"$file: OK"*) fail "seed $seed: $file is ${state[$file]}, and has a new sum" ;;
        rotten-*$'\n'"$file: FAILED"*) state[$file]=reported ;;
        esac
    done
    assert_equal "seed $seed: $(entries | grep -v '  t/')" "seed $seed: "
    ((is_plugged)) || assert_equal "seed $seed: $(grep -vxFf m <<<"$on_disk")" "seed $seed: "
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

# bats test_tags=linux
@test "a sum leaves only with a line, never without --accept or --prune, and an interruption changes nothing" {
    local seed round clock=1700000000 serial=0 new closed options operand changes=0
    local modes=('' --prune=all --prune --accept '--accept --prune=all') algorithms=(crc32c xxh32 md5 xxh64)
    local operands=(t ./t/ "$PWD/t" alias t/../t)
    local -A state
    ln -s t alias
    for seed in ${SEEDS:-1 2 3}; do
        RANDOM=$seed
        rm -rf t m && mkdir t
        for _ in {1..8}; do name_new && echo "file $serial" >"$new" && age "$new"; done
        crc32c -r t -u m --quiet
        for ((round = 0; round < 15; round++)); do
            closed='' operand=${operands[RANDOM % 5]}
            for _ in {1..4}; do mishap; done
            read -ra options <<<"-a ${algorithms[RANDOM % 4]} ${modes[RANDOM % 5]}"
            [[ ! -e $closed ]] || chmod 0 "$closed"
            cp m before && cp m straight && : >lines
            without_privilege crc32c -r "$operand" -u straight "${options[@]}" &>/dev/null || true
            if [[ ! -e $closed && ${options[1]} != crc32c ]]; then
                interrupt "$operand"
                check_promises before lines
            fi
            without_privilege crc32c -r "$operand" -u m "${options[@]}" >>lines 2>/dev/null || true
            [[ ! -e $closed ]] || chmod 644 "$closed"
            check_promises before lines
            assert_equal "seed $seed: $(sort m)" "seed $seed: $(sort straight)"
            changes=$((changes + $(grep -cE 'MODIFIED|REMOVED|FAILED' lines || true)))
        done
    done
    assert [ "$changes" -gt 20 ]
}

@test "whoever follows the hints gives no rotten file a new sum, and loses no entry of an unplugged disk" {
    local seed round clock=1700000000 serial=0 new home is_plugged has_unseen_move on_disk kind
    local -A state used
    home=$(pwd -P)/home
    for seed in ${SEEDS:-1 2 3}; do
        RANDOM=$seed state=() used=() is_plugged=1 has_unseen_move=0
        cd "${home%/*}"
        rm -rf home disk && mkdir -p home/t/disk && cd home
        echo top >t/anchor
        echo disk >t/disk/anchor
        for _ in {1..12}; do create_at_home; done
        crc32c -r t -u m --quiet
        for ((round = 0; round < 25; round++)); do
            check_home
            for _ in {1..3}; do live_a_little; done
            update_somewhere
        done
        ((is_plugged)) || { check_home && switch_disk; }
        obey . 'crc32c -r t -u m'
        check_home
    done
    for kind in ' -C ' ' --accept ' ' --prune '; do run -0 grep -e "$kind" ../followed; done
    for kind in FAILED MOVED MODIFIED REMOVED; do run -0 grep "$kind" ../lines; done
}
