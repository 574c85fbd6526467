# --json: results for programs.
load helper

without_seconds() {
    assert_output --regexp '"seconds":[0-9]+\.[0-9]\}$'
    output=${output%,\"seconds\"*}
}

@test "the lines of a check" {
    make_stamped_tree
    rot t/sub/dog
    printf '%s\n' "$CHECK  c" "$(reference_composite check 4)  check" >>m
    printf e306 >>m
    try 1 crc32c -c m --json --part-size=4
    without_seconds
    local parts
    parts=$(reference_composite check 4 | cut -d- -f1 | base64 -d | od -An -tx1 | tr -d ' ')-3
    assert_lines \
        '{"type":"file","name":"t/check","result":"ok","algorithm":"crc32c","expected":"e3069283","actual":"e3069283"}' \
        '{"type":"file","name":"t/sub/dog","result":"failed","algorithm":"crc32c","expected":"0a72a4df","actual":"'"$(reference t/sub/dog)"'","stamp":"same","reason":"the bytes changed while the size and time did not"}' \
        '{"type":"file","name":"c","result":"missing","reason":"No such file or directory"}' \
        '{"type":"file","name":"check","result":"ok","algorithm":"crc32c","expected":"'"$parts"'","actual":"'"$parts"'"}' \
        '{"type":"error","name":"m","line":9,"reason":"the last line is cut short; the list looks truncated"}' \
        '{"type":"summary","success":false,"ok":2,"failed":1,"missing":1,"unreadable":0,"unverifiable":0,"unlisted":0,"bytes":21'
}

@test "an update's lines keep every sum that was replaced or dropped" {
    make_stamped_tree
    cp empty t/gone
    echo same >t/same
    crc32c -r t -u m --quiet
    cat dog >>t/check
    mv t/sub/dog t/$'\xff'
    rm t/gone
    try 0 crc32c -r t -u m --prune --accept=edits --json
    assert_equal "$(jq -c '[.name // .name_base64, .result, .from, .expected, .actual, .stamp, .unchanged] | map(values)' <<<"$output")" \
        '["t/check","modified","e3069283","'"$(reference t/check)"'","differs"]
["'"$(printf 't/\xff' | base64)"'","moved","t/sub/dog","0a72a4df","0a72a4df","same"]
["t/gone","removed","00000000"]
[1]'
}

@test "every line parses, for any name, and agrees with the text, the summary and the status" {
    local seed file name options
    for seed in ${SEEDS:-1 2}; do
        RANDOM=$seed
        rm -rf t
        make-test-tree t "$seed" 30 wild
        for name in '"' $'\x01\x1f\x7f' é🐕 $'\xc0\xaf' $'\xed\xa0\x80' $'\xf4\x90\x80\x80' $'\xe2\x82'; do cp dog "t/$name"; done
        crc32c -r t >m
        while IFS= read -rd '' file; do
            case $((RANDOM % 9)) in
            0) rm "$file" ;;
            1) echo more >>"$file" ;;
            2) cp "$file" "${file%/*}/new$RANDOM" ;;
            esac
        done < <(find t -type f -print0 | sort -z)
        for options in -w --quiet; do
            try_shell 1 "crc32c -c m --audit=t $options >text"
            try_shell 1 "crc32c -c m --audit=t --summary --json $options >json"
            assert_stderr_has "summary: $(jq -r 'select(.success == false) | del(.type, .success, .seconds) |
                to_entries | map("\(.key)=\(.value)") | join(" ")' json) seconds="
            run -0 iconv -f UTF-8 -t UTF-32 json -o /dev/null
            jq -r 'select(.type == "file") | "\(.name_base64 // (.name | @base64)) \(.result)"' json |
                while read -r name file; do
                    name=$(base64 -d <<<"$name" && echo .) name=${name%.}
                    [[ $name != *$'\n'* ]] || { name=${name//\\/\\\\} name=${name//$'\r'/\\r} name=\\${name//$'\n'/\\n}; }
                    printf '%s: %s\n' "$name" "$file"
                done | sed 's/ok$/OK/; s/failed$/FAILED/; s/missing$/FAILED open or read/; s/unlisted$/NOT LISTED/' >decoded
            run -0 diff -a text decoded
        done
    done
}

@test "the summary is last, and says what the status will be" {
    ends_with() {
        try "$1" crc32c --json "${@:3}"
        assert_equal "$(jq -sc 'map(.success // .type)' <<<"$output")" "$2"
    }
    printf '%s\n' "$CHECK  check" junk >m
    ends_with 0 '["file",true]' --expect="$CHECK" check
    ends_with 0 '[true]' -c m --quiet
    ends_with 1 '["file","error","summary"]' -c m --strict
    ends_with 1 '["error","summary"]' -c gone
    ends_with 1 '["error","summary"]' -c m -C gone
    ends_with 1 '["error","summary"]' -u m check
    ends_with 1 '["error","summary"]' --expect="$CHECK" -o gone/out check
    try_shell 1 'crc32c -c m --json --summary 2>/dev/full | tail -n 1 | jq .success'
    assert_output false
}

@test "a record has the reason that the message gives" {
    try 1 crc32c -c --json <<<"{\"name\": \"check\", \"size\": 8, \"crc32c\": \"$CHECK\"}"
    assert_equal "$(jq -r '.reason // empty' <<<"$output")" "expected 8 bytes, found 9"
    assert_stderr_has "check: expected 8 bytes, found 9"
}

@test "an interrupted run ends with its summary" {
    mkfifo m
    crc32c -c m --json >out 3>&- &
    {
        echo "$CHECK  check"
        wait_until grep -q check out
        kill $!
        wait $! || true
    } >m
    assert_equal "$(tail -n 1 out | jq -c '[.type, .success, .ok]')" '["summary",false,1]'
}

@test "a signal ends a run whose last words nobody reads" {
    mkfifo silent full
    echo "$CHECK  silent" >m
    exec 8<>full
    dd if=/dev/zero of=full bs=4096 oflag=nonblock 2>/dev/null || true
    try_shell 124 'timeout -k 30 0.3 crc32c -c m --json --summary >&8 2>&8'
    exec 8>&-
}
