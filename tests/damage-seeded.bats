# Seeded properties of damaged lists. SEEDS picks other cases.
load helper

setup() {
    enter_scratch
    stop_tracing
}

# Prints the line with one character changed, dropped or doubled, for each character.
mutations() {
    local i others=' *()=\-_:gZ07/'
    for ((i = 0; i < ${#1}; i++)); do
        printf '%s\n' "${1:0:i}${others:RANDOM%${#others}:1}${1:i+1}" "${1:0:i}${1:i+1}" "${1:0:i+1}${1:i}"
    done
}

# Each writes a list of the files that it is given.
as_sums() { crc32c "$@"; }
as_tagged() { crc32c --tag "$@"; }
as_base64() { crc32c --base64 "$@"; }
as_md5sum() { md5sum "$@"; }
as_bsd() { md5sum "$@" | sed 's/  / /'; }
as_starred() { sha1sum -b "$@"; }
as_sha256() { sha256sum --tag "$@" | sed 'i # a remark'; }
as_rclone() { rhash --printf='%B{md5}  %p\n' "$@"; }
as_sfv() { rhash --sfv "$@" | grep -v '^;'; }
as_values() { crc32c --base64 "$@" | sed 's/  /\t/'; }
as_stamped() { crc32c -u ../stamped --quiet "$@" && cat ../stamped && rm ../stamped; }
KINDS=(sums tagged base64 md5sum bsd starred sha256 rclone sfv values stamped)

# Takes the text before an entry, the entry, the text after it and its value. Prints damaged lists.
damage() {
    local before=$1 entry=$2 after=$3 value=$4 i quote
    for ((i = 1 + RANDOM % STRIDE; i < ${#entry}; i += STRIDE)); do
        printf '%s\0' "$before${entry:0:i}"$'\n'"${entry:i}$after" "$before${entry:0:i}${entry:i+1}$after"
    done
    for quote in '> ' '- ' '1. ' '; ' '"' '`' '| '; do
        printf '%s\0' "$before$quote$entry$after" "$before$quote$entry${quote:0:1}$after"
    done
    printf '%s\0' "$before${entry:1}$after" "$before;${entry:1}$after" "${before%$'\n'}$entry$after" \
        "$before$entry${after#$'\n'}" "$before${entry/"$value"/}$after" \
        "$before${entry/"$value"/${value//?/ }}$after" "$before${entry// /$'\xc2\xa0'}$after"
}

@test "a corrupt file fails, however its entry is damaged" {
    local seed kind name list entry value lists damaged count=0 STRIDE=3
    # The CRC of the second is all decimal digits.
    local names=(victim 'a b' 'x.tar.gz') contents=(abc 'text 76' abc)
    assert_regex "$(printf %s "${contents[1]}" | reference)" '^[0-9]+$'
    for seed in ${SEEDS:-1 2}; do
        RANDOM=$seed
        for kind in "${KINDS[@]}"; do
            name=${names[(seed + count) % 3]}
            printf %s "${contents[(seed + count) % 3]}" >"$name"
            if ((RANDOM % 2)); then "as_$kind" check "$name" dog; else "as_$kind" "$name" dog; fi >good
            try 0 crc32c -c good
            list=$(cat good && echo .) list=${list%.} entry=$(grep -F "$name" good)
            value=$(grep -oE '[0-9A-Za-z+/]{6,}=*' <<<"${entry/"$name"/}" | tail -n 1)
            damage "${list%%"$entry"*}" "$entry" "${list#*"$entry"}" "$value" >../lists
            mapfile -d '' lists <../lists
            printf corrupt >"$name"
            for damaged in "${lists[@]}"; do
                [[ $kind != sfv || $'\n'$damaged != *$'\n;'* ]] || continue # SFV's own comment
                printf %s "$damaged" >m
                fails crc32c -c m &>/dev/null </dev/null || fail "seed $seed, $kind: passed: $damaged"
            done
            count=$((count + 1))
        done
    done
}

# Takes a list, and a text in one of its lines. Checks the list with each bit of that line flipped,
# or of each third byte if the line is long. Prints the flips that don't give status 1.
flips_that_pass() {
    # shellcheck disable=SC2016 # the variables are Perl's
    perl -e '
        my ($path, $text, $seed) = @ARGV;
        my $list = do { local (@ARGV, $/) = $path; <> };
        my $start = rindex($list, "\n", index($list, $text)) + 1;
        my $end = index($list, "\n", $start);
        open STDERR, ">", "/dev/null";
        open STDIN, "<", "/dev/null";
        for my $at ($start .. $end) {
            next if $end - $start > 40 && $at > $start + 1 && $at < $end - 12 && ($at + $seed) % 3;
            for my $bit (0 .. 7) {
                my $flipped = $list;
                vec($flipped, 8 * $at + $bit, 1) ^= 1;
                open my $file, ">", "../flipped" or die;
                print $file $flipped;
                close $file;
                system("crc32c", "-c", "--status", "../flipped") == 1 << 8
                    or print substr($flipped, $start, $end - $start + 1), "\n";
            }
        }' "$@"
}

@test "a corrupt file fails, whichever bit of its entry is flipped" {
    local seed kind name count=0 names=(victim 'a b' 'x.tar.gz') contents=(abc 'text 76' 'text 10')
    for seed in ${SEEDS:-1}; do
        RANDOM=$seed
        for kind in "${KINDS[@]}"; do
            name=${names[RANDOM % 3]}
            printf %s "${contents[(seed + count++) % 3]}" >"$name"
            # The other files are named as pieces of this one's name are.
            cp dog b
            if ((RANDOM % 2)); then "as_$kind" b "$name" dog; else "as_$kind" b "$name"; fi >good
            try 0 crc32c -c good
            printf corrupt >"$name"
            assert_equal "$seed $kind: $(flips_that_pass good "$name" "$seed")" "$seed $kind: "
        done
    done
    mkdir t
    cp dog t
    ln -s . t/link
    crc32c -r t -u m --quiet
    ln -sfn dog t/link
    assert_equal "$(flips_that_pass m t/link 0)" ""
}

@test "a good list passes with any line that names only files that it verifies" {
    local seed kind round name line lines sum
    cp dog 'a b'
    for seed in ${SEEDS:-1 2}; do
        RANDOM=$seed
        for kind in "${KINDS[@]}"; do
            "as_$kind" check 'a b' >list
            for ((round = 0; round < 8; round++)); do
                ((RANDOM % 2)) && name=check || name='a b'
                sum=$(echo "$RANDOM" | sha1sum | cut -c1-40)
                lines=("$name" "    sha256sum $name" "Size of $name: 9 bytes" "$(stat -c '%s  %n' "$name")"
                    "$(wc -c "$name")" "RMD160 ($name) = $sum" "| $name | sha1:${sum:1} |" "- \`$name\`"
                    "${sum:0:19}x${sum:20}  $name" "None  $name" "Download $name, and then check it.")
                line=${lines[RANDOM % ${#lines[@]}]}
                sed "$((1 + RANDOM % $(wc -l <list)))i\\$line" list >m
                crc32c -c m &>../out || fail "$seed $kind: $(cat m ../out)"
            done
        done
    done
}

@test "ordinary titles, footers, dates and fences pass, as editors and Windows save them" {
    local kind title save
    mkdir photos
    for kind in "${KINDS[@]}"; do
        "as_$kind" check dog >list
        for title in 'Checksums for release 2.0.1' 'Generated 20261229 at 05:58:51' 'Tue 29Dec2026' 'Made on 2026-12-29' '2026-12-29  Release' '```' \
            '```text' 'Send feedback to the list' '====' 'SUMS' 'Folder photos' 'Total: 12345678 bytes' \
            '; made by a script' "# $DOG  dog" '# 1234567  bytes' '   Indented title' 'Format=text'; do
            printf '%s\n' "$title" "$(<list)" '' "$title" >SUMS
            crc32c -c SUMS &>../out || fail "$kind: $title: $(<../out)"
        done
        for save in 'sed s/$/\r/' 'head -c -1' 'iconv -t UTF-16' 'sed 1s/^/\xef\xbb\xbf/' 'tr \n \r'; do
            { echo Checksums; cat list; } | $save >SUMS
            crc32c -c SUMS &>../out || fail "$kind: $save: $(<../out)"
        done
    done
    try 0 crc32c -c <(echo "Built from commit $(sha1sum <dog | cut -c1-40)"; sha256sum check) --summary
    assert_stderr_has " malformed=1 "
}

# What the manual says an entry looks like, in its own terms.
has_entry_shape() {
    local hex='[0-9a-fA-F]{8}' untagged=$'^[ \t]*[^ \t]+(  | \\*|\t)(.+)$'
    [[ $1 =~ ^[^\ ]+\ \(.*\)\ = || $1 =~ ^($hex|[A-Za-z0-9+/]{6}==)\ . || $1 =~ $untagged ]]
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
