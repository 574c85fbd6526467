# Each release, built from history, against today's command: the same output, status and manifest,
# but for the differences in is_intended(). SEEDS picks other random cases.
load ../helper

declare -gA COMMITS=([1.0]=d1fec83 [1.1]=2e91096)

setup_file() {
    local release place
    for release in "${!COMMITS[@]}"; do
        place=$BUILD/releases/$release
        git -C "$ROOT" cat-file -e "${COMMITS[$release]}" 2>/dev/null || return 0
        mkdir -p "$place"
        git -C "$ROOT" archive "${COMMITS[$release]}" | tar -x -C "$place"
        MAKEFLAGS='' make -s -j"$(nproc)" -C "$place" BUILD=build build/crc32c
    done
}

setup() {
    [[ -x $BUILD/releases/1.0/build/crc32c ]] || skip "there is no history to build the releases from"
    enter_scratch
}

# Takes a release, and looks at what it and today's command said.
is_intended() {
    local old new
    old=$1:$(tr -d '\0' <../old.err) new=$(tr -d '\0' <../new.err)
    # A line that is shaped like an entry is verified, or fails by name. 1.0 passed over some.
    [[ $old == 1.0:*"improperly formatted"* || $old == 1.0:*"no properly formatted"* ]] && return
    # Under --strict --ignore-missing, 1.0 passed over a file whose listed name had gained a blank.
    [[ $old == 1.0:* && $new == *"--strict takes the name as it is spelt"* ]] && return
    # After one line with a single space, 1.0 took the second space of the others for the name's.
    [[ $old == 1.0:* && $new == *"respelt from the list"* && $(head -1 list) != *[\ ][\ *]* ]] && return
    # --ignore-missing passes over a missing file, whether or not it has a checksum.
    [[ $old == 1.0:*"has no checksum for it"* && $new == *"no file was verified"* ]] && return
    # A list that could not be read at all gets no audit after it.
    [[ $old == *"no properly formatted"* && $new == *"not audited"* ]] && return
    # Of two new files with a gone entry's sum, the one that has its stamp is the one that moved.
    [[ $(diff -a ../{old,new}.out) == *"< "*renamed*": NEW"*"> "*renamed*": MOVED from"* ]] && return
    # JSON whose record has no name fails as that, where 1.1 failed it line by line.
    [[ $old == *"checksum is damaged"* && $new == *"a record has no name"* ]] && return
    # Options and algorithms that the release lacked.
    [[ $old == *"Try 'crc32c --help'"* && $new != *"Try 'crc32c --help'"* ]] && return
    # --prune no longer drops what may be on a disk that is not mounted.
    [[ $new == *"not pruned"* ]]
}

# Takes a name for the results, a program and its arguments. It starts from the manifest `before`.
record() {
    local status=0
    rm -f m
    [[ ! -e ../before ]] || cp ../before m
    "${@:2}" <check >"../$1.out" 2>"../$1.err" || status=$?
    echo "status $status" >>"../$1.out"
    [[ ! -e m ]] || cat m >>"../$1.out"
}

# Takes a release and arguments. The manifest `m` is left as today's command leaves it.
agrees_with() {
    rm -f ../before
    [[ ! -e m ]] || cp m ../before
    record old "$BUILD/releases/$1/build/crc32c" "${@:2}"
    record new crc32c "${@:2}"
    cmp -s ../old.out ../new.out || is_intended "$1" ||
        fail "$1 differs, with seed ${seed:-none}, for: ${*:2}"$'\n'"$(diff -a ../{old,new}.out; cat ../{old,new}.err)"
}

agrees() {
    agrees_with 1.0 "$@"
    agrees_with 1.1 "$@"
}

# Sets $options to some of the arguments, each with a chance of one in the first.
pick() {
    local option
    options=()
    for option in "${@:2}"; do
        ((RANDOM % $1)) || options+=("$option")
    done
}

# Changes, drops or adds a line here and there, as people and accidents do.
spoil() {
    awk -v seed="$1" -v odds="$2" 'BEGIN { srand(seed) } {
        dice = int(rand() * odds)
        if (dice == 0) print "Checksums of the tree"
        if (dice == 1) print "# a remark"
        if (dice == 2) print ""
        if (dice == 3) $0 = $0 "x"
        if (dice == 4) $0 = $0 "\r"
        if (dice == 5) sub(/[0-9a-f]  /, "0  ")
        if (dice == 6) sub(/[0-9a-f]  /, "g  ")
        if (dice == 7) sub(/  /, " ")
        if (dice == 8 && !/^\\/) $0 = $0 " "
        if (dice != 9) print
    }'
}

as_gcloud() { crc32c -r --base64 "$1" | sed -E 's|(.{8})  (.*)|gs://k/\2:\n  Hash (CRC32C):  \1|'; }
as_values() { crc32c -r --base64 "$1" | sed 's/  /\t/'; }
as_sfv() { rhash --sfv -r "$1" | grep -v '^;'; }
as_json() { rhash -r --printf='{"Key": "%p", "Size": %s, "ETag": "%m"}\n' "$1"; }

# Each file gets a time of its own, long ago, so that every edit shows as one.
age() {
    touch -d "@$((clock += 7)).5" "$1"
}

change_a_file() {
    local files file new=t/$((RANDOM % 4))/$((++serial))
    mapfile -t files < <(find t -type f | sort)
    file=${files[RANDOM % ${#files[@]}]}
    mkdir -p "$new"
    case $((RANDOM % 8)) in
    0) mv "$file" "$new" ;;
    1) mv "$file" "$new/renamed$serial" ;;
    2) ((${#files[@]} < 5)) || rm "$file" ;;
    3) echo "edit $serial" >>"$file" && age "$file" ;;
    4) age "$file" ;;
    5) cp "$file" "$new" && age "$new/${file##*/}" ;;
    *) echo "text $((RANDOM % 5))" >"$new/f" && age "$new/f" ;;
    esac
}

# getopt's complaint gives an option's whole name.
meaning_of() {
    { "$1" "$2=x" -Cgone; "$1" -Cgone "$2"; } 2>&1 </dev/null |
        sed -nE "s/.*option '(--[a-z0-9-]*)' (doesn't allow|requires) an argument/\1/p"
}

@test "sums of random trees, with random options" {
    local seed options
    for seed in ${SEEDS:-1 2 3}; do
        RANDOM=$seed
        rm -rf t
        make-test-tree t "$seed" 25 wild
        ln -s ../dog t/link
        for _ in {1..40}; do
            pick 6 -b --tag -z --base64 --no-names -L '--exclude=*1*' -j3 --buffer-size=6K \
                --part-size=1M -a{xxh3,md5,crc32}
            agrees "${options[@]}" -r t gone - dog
        done
        for _ in {1..30}; do
            pick 7 -c --tag -t --raw --tee --quiet --strict --range=2:5 --compare --expect="$CHECK" \
                --expect=4waSgw==-1 -axxh64 --prune -C.
            agrees "${options[@]}" check
        done
    done
}

@test "checks of random lists, whole and spoilt, with random options" {
    local seed options writer odds spoiling
    for seed in ${SEEDS:-1 2 3}; do
        RANDOM=$seed
        rm -rf t
        mkdir t
        make-test-tree t/wild "$seed" 12 wild
        make-test-tree t/even "$seed" 12 even
        for writer in 'crc32c -r '{,--tag,-b,--base64,-axxh128,--part-size=1M}' t' as_{gcloud,values,sfv,json}' t/even'; do
            for odds in 1000 80 30 30; do
                spoiling=$RANDOM # a pipeline's own RANDOM ignores the seed
                $writer | spoil "$spoiling" "$odds" >list
                pick 5 --strict --quiet -w --ignore-missing --audit=t/even -C. -j3 --strip-components=1
                agrees -c "${options[@]}" list
            done
        done
    done
}

@test "checks of real clients' listings" {
    make_objects
    make_file composite 1000
    tee csek gz meta <composite >/dev/null
    local listing
    for listing in "$ROOT"/tests/listings/{gcs,s3}/*; do
        agrees_with 1.1 -c --ignore-missing "$listing"
        agrees_with 1.1 --expect="$(<"$listing")" sizes/1000 sizes/20000000
    done
}

@test "updates of a random history, with random options" {
    local seed options clock=1700000000 serial=0 operands=(t t ./t/ "$PWD/t" t/1 't/0 t/2 t')
    for seed in ${SEEDS:-1 2 3}; do
        RANDOM=$seed
        rm -rf t m
        make-test-tree t "$seed" 8 even
        mkdir t/{0..3}
        agrees_with 1.1 -r t -u m
        for _ in {1..25}; do
            for _ in {1..4}; do change_a_file; done
            pick 5 --prune --prune --quiet --tag --base64 --exclude=3 -j3
            read -ra options <<<"${options[*]} ${operands[RANDOM % ${#operands[@]}]}"
            agrees_with 1.1 -r -u m "${options[@]}"
            agrees_with 1.1 -c --audit=t m
        done
    done
}

@test "every abbreviation that a release accepted keeps its meaning" {
    local release old option length meaning count=0
    for release in "${!COMMITS[@]}"; do
        old=$BUILD/releases/$release/build/crc32c
        for option in $("$old" --help | sed -nE 's/^  (-.,|   ) (--[a-z0-9-]*).*/\2/p'); do
            for ((length = 3; length <= ${#option}; length++)); do
                [[ $(meaning_of "$old" "${option:0:length}") == "$option" ]] || continue
                meaning=$(meaning_of crc32c "${option:0:length}")
                count=$((count + 1))
                [[ $meaning != "$option" ]] || continue
                # One that is now ambiguous is an option of its own, and is known by what it does.
                assert_equal "$option: $meaning" "$option: ${option:0:length}"
                assert_equal "$(crc32c "${option:0:length}" --benchmark --benchmark 2>&1)" \
                    "$(crc32c "$option" --benchmark --benchmark 2>&1)"
            done
        done
    done
    assert [ "$count" -gt 400 ]
}
