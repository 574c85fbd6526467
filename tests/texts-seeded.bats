# Seeded properties of --expect-from, over texts of many layouts. SEEDS picks other cases.
load helper

setup() {
    enter_scratch
    stop_tracing
}

# Names with no extension, with blanks, and inside one another.
NAMES=(app app-linux app-mac x.7z app.tgz app.tgz.sig Setup.exe 'Web Setup.exe' 'app 2' 'app (1).tgz' b)

# Each has a text before the files, one for each file, one between two files, and one after them.
# They are parted by ¦. {} is a name, {size} its size, and {sum} its value. A list or JSON starts with !.
LAYOUTS=(
    $'!¦{sum}  {}¦\n¦\n' $'!¦{sum} *v{version}/{}¦\r\n¦\r\n' $'!¦{sum} {}¦\n¦\n' $'!¦{TAG} ({}) = {sum}¦\n¦\n'
    '!{¦"v{version}/{}":"{sum}"¦,¦}' $'![\n¦{\n"name": "{}",\n"digest": "{tag}:{sum}"\n}¦,\n¦\n]'
    '!{"name":"app","assets":[¦{"url":"https://example.org/{}","size":{size},"hashes":{"{tag}":"{sum}"}}¦,¦]}'
    $'!¦{"key": "{}", "checksum": "{sum}"}¦\n¦\n'
    $'| File | Sum |\n|---|---|\n¦| `{}` | {sum} |¦\n¦\n' $'¦{sum}\t{size}\t{}¦\n¦\n' $'name,sum\n¦"{}",{sum}¦\n¦'
    '¦{} {sum}¦ ¦' $'¦{sum}, {}¦\n¦' $'Files:\n¦ {sum} {size} {}¦\n¦\n' $'¦### {}\n{TAG}: {sum}¦\n¦\n' $'¦{}\n{sum}¦\n\n¦'
    '<table>¦<tr><td>{}</td><td>{sum}</td></tr>¦¦</table>' $'<ul>\n¦<li>\n{sum}\n<a href="{}">{}</a>¦\n¦</ul>'
    '<p>¦<b>{}</b> {sum}¦ ¦</p>' 'We give ¦{sum} for {}¦ and ¦.' $'¦The sum of {} is {sum}.¦\n¦'
    $'The sum of ¦{} is\n{sum}¦, and that of ¦.' $'¦{sum} is the sum of {}.¦\n¦'
)

# Makes the files, in good/, and a text of them in this layout. Some have an older version, in old/.
make_text() {
    local head item gap tail name path text='' tools=(md5 sha1 sha256 sha512) tool line
    IFS=$'\1' read -rd '' head item gap tail <<<"${1//¦/$'\1'}"$'\1' || true
    tail=${tail%$'\1'*} tool=${tools[RANDOM % 4]} names=() paths=()
    rm -rf good old && mkdir good old
    for name in "${NAMES[@]}"; do
        ((RANDOM % 3 == 0 || ${#names[@]} < 2)) || continue
        names+=("$name") paths+=("good/$name")
        [[ $2 == no-versions ]] || ((RANDOM % 4)) || paths+=("old/$name")
    done
    for path in "${paths[@]}"; do
        echo "$path" >"$path"
        line=${item//'{}'/${path#*/}}
        line=${line//'{sum}'/$("${tool}sum" <"$path" | cut -d' ' -f1)}
        line=${line//'{size}'/$((${#path} + 1))} line=${line//'{version}'/${#path}}
        line=${line//'{tag}'/$tool} line=${line//'{TAG}'/${tool^^}}
        text+=${text:+$gap}$line
    done
    printf %s "${head#!}$text$tail" >text
}

# Gives each name the bytes of each other file, in a directory of its own.
swap_bytes() {
    local name path count=0
    rm -rf bad && mkdir bad
    swapped=()
    for path in "${paths[@]}"; do
        mkdir "bad/$((++count))"
        for name in "${names[@]}"; do
            [[ $path == */"$name" ]] || { echo "$path" >"bad/$count/$name" && swapped+=("bad/$count/$name"); }
        done
    done
}

@test "no file passes with another's bytes, and none that is whole is called corrupt" {
    local seed layout names paths swapped passes=0
    for seed in ${SEEDS:-1 2}; do
        RANDOM=$seed
        for layout in "${LAYOUTS[@]}"; do
            make_text "$layout" versions
            swap_bytes
            try 1 crc32c --expect-from=text "${swapped[@]}"
            [[ $output != *': OK'* ]] || fail "seed $seed: $(cat text) $output"
            run --separate-stderr crc32c --expect-from=text "${paths[@]}"
            [[ $output$'\n' != *$': FAILED\n'* ]] || fail "seed $seed: $(cat text) $output"
            passes=$((passes + $(grep -c ': OK' <<<"$output" || true)))
            # An older version must not pass for the newer.
            ! grep -q '^old/.*: OK' <<<"$output" || fail "seed $seed: $(cat text) $output"
        done
    done
    assert [ "$passes" -gt 20 ]
}

# Two cuts leave a text that a publisher could have written whole: one value with no name, and a
# last line whose name is cut to that of another file.
is_whole_too() {
    local name
    [[ $1 =~ ^[0-9a-f]+$ ]] && return
    for name in "${names[@]}"; do [[ $1 == *[\ /]"$name" || $1 == *[\ /]"$name " ]] && return; done
    false
}

@test "wherever a list or JSON is cut, no file passes with another's bytes" {
    local seed layout names paths swapped whole length
    for seed in ${SEEDS:-1}; do
        RANDOM=$seed
        for layout in "${LAYOUTS[@]}"; do
            [[ $layout == '!'* ]] || continue
            make_text "$layout" no-versions
            swap_bytes
            whole=$(<text)
            for ((length = 1; length < ${#whole}; length += 1 + RANDOM % 9)); do
                is_whole_too "${whole:0:length}" && continue
                printf %s "${whole:0:length}" >short
                fails crc32c --expect-from=short "${swapped[@]}" >out 2>/dev/null || fail "seed $seed: $(<short)"
                [[ $(<out) != *': OK'* ]] || fail "seed $seed: $(<short) $(<out)"
            done
        done
    done
}
