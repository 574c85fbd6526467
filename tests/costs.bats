# Cost grows no faster than the job. Each input here takes a moment, and at a quadratic cost, minutes.
load helper

# Takes a status, and arguments. The limits are some thirty times what the run needs.
is_cheap() {
    needs_plain_build
    try "$1" bash -c "ulimit -t 15 -v ${MOST_KIB:-1000000}; exec crc32c \"\$@\" >../out 2>../err" - -j1 "${@:2}"
}

repeated() {
    yes "$1" | head -n "$2" | tr -d '\n'
}

@test "a long SFV, in UTF-16 too" {
    yes "check $(rhash --printf=%C check)" | head -n 60000 >list
    { printf '\xff\xfe'; iconv -t UTF-16LE list; } >wide
    is_cheap 0 -c list wide
    assert_equal "$(grep -c OK ../out)" 120000
}

@test "one key many times in a second list, with one value or with ever new ones" {
    yes "{\"name\": \"f\", \"crc32c\": \"$CHECK\"}" | head -n 60000 >list
    is_cheap 0 -c list --against=list
    seq -f "$CHECK64-%g  f" 2 10000 | tee list >/dev/null
    cat list{,,,,,} >longer
    is_cheap 1 -c longer --against=longer
}

@test "an audit and an update of names that differ only in case" {
    mkdir t
    printf 't/%s\n' {a,A}{b,B}{c,C}{d,D}{e,E}{f,F}{g,G}{h,H}{i,I}{j,J}{k,K}{l,L}{m,M}{n,N} | xargs touch
    [[ $(find t -type f | wc -l) == 16384 ]] || skip "this file system ignores letter case"
    crc32c -r t >m
    is_cheap 0 -c m --audit=t
    is_cheap 0 -r t -u m
}

@test "a name of 300,000 components" {
    local component
    for component in a/ é/; do
        echo "CRC32C ($(repeated $component 300000)x) = $CHECK" >m
        is_cheap 1 -c m --audit=.
        is_cheap 0 -c m --against=m --audit=.
        is_cheap 0 -r . -u m --prune
    done
}

@test "a tree 1,200 deep, listed in another Unicode form" {
    local path=t
    mkdir -p "t/$(repeated $'e\xcc\x81/' 1200)"
    find t -type d -execdir touch {}/f \;
    for _ in {0..1200}; do
        echo "00000000  $path/f"
        path+=/é
    done >m
    is_cheap 0 -c m --audit=t
    assert_equal "$(grep -c OK ../out)" 1201
}

@test "a record past the limit is refused in little memory" {
    echo "[{\"Key\": \"f\", \"x\": [$(repeated '{},' 400000){}]}]" >list
    MOST_KIB=30000 is_cheap 1 -c list
    assert_regex "$(<../err)" 'longer than 1 MiB'
}

@test "--expect-from, with many inputs and a long text of any kind" {
    local layout
    seq -f 'd%g' 20000 | xargs mkdir
    seq -f 'd%g/__init__.py' 20000 | tee alike | xargs touch
    seq -f 'd1/f %g' 20000 | tee unlike | xargs -d '\n' touch
    for layout in 'SUM  &' '| & | SUM |' '{"path": "&", "md5": "SUM"}'; do
        sed "s/.*/${layout/SUM/$(md5sum <empty | cut -c1-32)}/" alike unlike >text
        is_cheap 0 --expect-from=text --files-from=unlike
        is_cheap 0 --expect-from=text --files-from=alike
    done
    grep -v __init__ text | tr '\n' ' ' | tr -d '{}' >line
    is_cheap 0 --expect-from=line --files-from=unlike
    md5sum d1/f* | sed 's/f /g /' >text
    is_cheap 1 --expect-from=text --files-from=unlike
}

@test "-C opens a path that is longer than PATH_MAX in a few calls, and still sees a link out" {
    needs_strace
    needs_plain_build
    local levels
    levels=$(repeated d/ 1500)
    mkdir t
    (cd t && mkdir -p "$levels" && cd "$levels" && mkdir -p "$levels" && cp "$OLDPWD/../check" "$levels")
    yes "$CHECK  $levels${levels}check" | head -n 2 >m
    try 0 strace -f -o trace -e trace=openat,openat2 crc32c -c m -C t --strict
    grep openat2 trace | grep -qv 'ENOSYS\|EPERM' || skip "this system has no openat2"
    (($(wc -l <trace) < 100))

    ln -s "$PWD/check" out
    (cd "t/$levels" && mv "$OLDPWD/out" "${levels}check")
    try 1 crc32c -c m -C t --strict
    assert_stderr_has "a link leads out of the --directory"
}
