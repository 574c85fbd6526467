# Odd lists, and random mixes of options. SEEDS picks others.
#
# No run may crash or hang. -j changes nothing, JSON agrees with the status, and the shards add up
# to the whole run.
load helper

# Sets $picked to one of its arguments.
pick() {
    picked=${*:RANDOM % $# + 1:1}
}

make_tree() {
    rm -rf t alias
    mkdir -p t/{d,é,empty}
    local name
    for name in a b 'a ' 'd\x' d/x d/A d/a é/é $'n\nl' 'p%b' -; do echo "$name" >"t/$name"; done
    ln -s a t/link
    ln -s t alias
}

# Prints a line for a name, or what is left of one.
odd_line() {
    local sum=$CHECK md5=25f9e794323b453885f5181f1b624d0b
    if [[ -f $1 ]] && ((RANDOM % 8)); then
        read -r sum md5 < <(rhash --printf='%{crc32c} %m\n' - <"$1")
    fi
    case $2-$((RANDOM % 24)) in
    json-0) echo "{\"Key\": \"$1/\", \"Size\": 0}" ;;
    json-1) echo "{\"Key\": \"$1\", \"ETag\": \"$md5-2\", \"Size\": 2}" ;;
    json-*) echo "{\"Key\": \"${1//\\/\\\\}\", \"ETag\": \"$md5\", \"ChecksumCRC32C\": \"$sum\"}" ;;
    *-0) echo 'A title' ;;
    *-1) echo "# $1" ;;
    *-2) pick "${sum:1}x  $1" "          $1" "$1 $sum" "; $sum" "2026  $1" "SIZE ($1) = 2" && echo "$picked" ;;
    *-3) echo "# crc32c: link $sum  $1" ;;
    *-[4-6]) echo "MD5 ($1) = $md5" ;;
    *-[7-8]) echo "$md5 *$1" ;;
    *) echo "$sum  $1" ;;
    esac
}

odd_list() {
    local kind count
    pick lines lines json
    kind=$picked
    for ((count = RANDOM % 6; count >= 0; count--)); do
        pick t/{a,a,b,b,'a ','b ','d\x',d/x,d/A,d//a,é/é,p%25b,-,link,gone,d,../t/b} alias/a ./t/b $'t/e\xcc\x81/é'
        odd_line "$picked" "$kind"
    done
}

pick_options() {
    local option
    options=()
    for option in --{ignore-missing,ignore-missing,against=second,strict,quiet,warn,algorithm=md5} -C.; do
        ((RANDOM % 4)) || options+=("$option")
    done
    ((RANDOM % 9)) || options+=(--strip-components=1)
    pick '' '' --audit=t '--audit=t/d --exclude=a' --audit=gone
    read -ra options <<<"${options[*]} $picked"
}

# Takes a name for the results, and more options.
check() {
    local status=0
    timeout 60 crc32c -c first "${options[@]}" "${@:2}" >"../$1" 2>"../$1.err" </dev/null || status=$?
    ((status <= 1)) || fail "$what ${*:2}: status $status: $(cat "../$1.err")"
    echo "$status" >"../$1.status"
}

@test "odd lists, with any mix of options" {
    local seed round options picked what passes=0
    for seed in ${SEEDS:-1 2}; do
        RANDOM=$seed
        make_tree
        for round in {1..50}; do
            odd_list >first
            if ((RANDOM % 2)); then odd_list; else cat first; fi >second
            pick_options
            what="seed $seed, round $round: ${options[*]}"
            check whole -j1
            check threads -j7 --buffer-size=2K
            assert_equal "$what $(cat ../threads{,.err,.status})" "$what $(cat ../whole{,.err,.status})"
            check json --json
            assert_equal "$what $(jq -s '.[-1].success' ../json)" "$what $(sed 's/0/true/; s/1/false/' ../whole.status)"
            assert_equal "$what $(<../json.status)" "$what $(<../whole.status)"
            check one --shard=1/2
            check two --shard=2/2
            assert_equal "$what $(sort ../one ../two)" "$what $(sort ../whole)"
            assert_equal "$what $(sort ../{one,two}.status | tail -n 1)" "$what $(<../whole.status)"
            passes=$((passes + 1 - $(<../whole.status)))
        done
    done
    assert [ "$passes" -gt 0 ]
}
