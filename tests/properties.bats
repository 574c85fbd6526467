# Seeded properties of the verdict. SEEDS picks others.
load helper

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
