# Seeded properties of the verdict. SEEDS picks others.
load helper

# What the manual says an entry looks like, in its own terms.
has_entry_shape() {
    local hex='[0-9a-fA-F]{8}' untagged=$'^[ \t]*[^ \t]+(  | \\*|\t)(.+)$'
    [[ $1 =~ ^[^\ ]+\ \(.*\)\ = || $1 =~ ^($hex|[A-Za-z0-9+/]{6}==)\ . || $1 =~ $untagged ]]
}

# Prints the line with one character changed, dropped or doubled, for each character.
mutations() {
    local i others=' *()=\-_:gZ07/'
    for ((i = 0; i < ${#1}; i++)); do
        printf '%s\n' "${1:0:i}${others:RANDOM%${#others}:1}${1:i+1}" "${1:0:i}${1:i+1}" "${1:0:i+1}${1:i}"
    done
}

# Makes a manifest of each mutation of the entry of $1, in the style that the options give.
check_mutations() {
    local name=$1 good entry mutated line count=0
    shift
    printf abc >"$name"
    good=$(crc32c "$@" check) entry=$(crc32c "$@" "$name")
    printf abd >"$name"
    # Not in a subshell, which would seed RANDOM anew; and not as standard input, which an entry may name.
    mutations "$entry" >../mutations
    mapfile -t mutated <../mutations
    for line in "${mutated[@]}"; do
        # That is the sum of a tree, and would read the whole file system.
        [[ $line != *'(/)'* && $line != *[\ *]/ ]] || continue
        printf '%s\n' "$good" "$line" >../m
        fails crc32c -c --strict ../m &>/dev/null || fail "passed under --strict: $line"
        if has_entry_shape "$line"; then
            fails crc32c -c ../m &>/dev/null || fail "passed: $line"
            fails crc32c -c --status ../m &>/dev/null || fail "passed under --status: $line"
            count=$((count + 1))
        fi
    done </dev/null
    assert [ "$count" -gt "${#entry}" ]
}

@test "no change to one character of a corrupt file's entry makes the check pass" {
    local seed
    for seed in ${SEEDS:-1}; do
        RANDOM=$seed
        check_mutations b
        check_mutations 'a b' -b --base64
        check_mutations b --tag
        check_mutations 'a\b' --tag --base64
        check_mutations $'a\nb'
        check_mutations b --part-size=2
        check_mutations b -a xxh64
        check_mutations b -a md5 --untagged
        check_mutations b -a sha1 --untagged -b
        check_mutations b -a sha256 --base64
    done
}

@test "no record or field that is taken from a listing makes a corrupt copy pass" {
    local listing place filter count=0
    while read -r listing place; do
        listing=$ROOT/tests/listings/more/$listing
        grep -v m.bin "$listing" >whole
        [[ $listing != *boto3* ]] || jq -c 'del(.Contents[] | select(.Key == "s/m.bin"))' "$listing" >whole
        rm -rf t && mkdir -p "t/$place/sub"
        printf hello >"t/$place/a.txt"
        printf world >"t/$place/sub/b c+é.txt"
        try 0 crc32c -c whole -C t --audit=.
        printf World >"t/$place/sub/b c+é.txt"
        jq -sc '. as $all | paths as $path | $all | delpaths([$path])' whole >variants
        while read -r filter; do
            fails crc32c -c -C t --audit=. <<<"$filter" &>/dev/null || fail "passed: $filter"
            count=$((count + 1))
        done <variants
    done <<'LISTINGS'
mc-ls.jsonl .
mc-stat.jsonl .
s5cmd-ls.jsonl s
boto3-pages.jsonl s
LISTINGS
    assert [ "$count" -gt 80 ]
}

as_shown() {
    local escaped=${1//\\/\\\\}
    if [[ $1 == *$'\n'* ]]; then echo "\\${escaped//$'\n'/\\n}"; else echo "$1"; fi
}

@test "deleting, corrupting or swapping any file of a tree fails the check, by name" {
    local seed files file other change style
    for seed in ${SEEDS:-1 2}; do
        RANDOM=$seed
        rm -rf t
        make-test-tree t "$seed" 12 wild
        # Twins that differ only in what respelling would forgive
        mkdir t/d
        tee t/d/x 't/d\x' 't/d/x ' <dog >/dev/null
        mapfile -d '' files < <(find t -type f -print0)
        for file in "${files[@]}"; do
            style=(--text --tag --base64)
            crc32c -r "${style[RANDOM % 3]}" t >m
            other=${files[RANDOM % ${#files[@]}]}
            for change in delete corrupt swap; do
                [[ $change != swap ]] || ! cmp -s "$file" "$other" || continue
                mv "$file" kept
                case $change in
                corrupt) cat kept dog >"$file" ;;
                swap) cp "$other" "$file" ;;
                esac
                fails crc32c -c --quiet m >out 2>/dev/null || fail "passed: $change $file"
                mv kept "$file"
                [[ $(<out) == "$(as_shown "$file"): FAILED"* ]] || fail "not named: $change $file: $(<out)"
            done
        done
    done
}
