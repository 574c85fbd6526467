# The same lines of shell through GNU's md5sum and its like, and through crc32c under their names.
# What differs between its versions, or on purpose, is in the other files instead.
load helper

# A case finds the tool as `sum`, its tag in $T, and the sums of check, dog and empty in $C $D $E.
transcript() (
    local tool=$1 script=$2
    export T=$3 C=$4 D=$5 E=$6
    rm -rf ../case && cp -a . ../case && cd ../case || return
    local status=0
    bash -c "sum() { $tool \"\$@\"; }
        $script" >../out 2>../err </dev/null || status=$?
    { cat ../out; echo "-- status $status"; cat ../err; } |
        sed "/note: nothing names the algorithm/d; s/$C/<C>/g; s/$D/<D>/g; s/$E/<E>/g; s/$T/<T>/g
            s/${tool##*/}/<P>/g" | cat -v
)

# Reads one case a line. CRC-32C is held against sha256sum, and each other hash against its own tool.
same() {
    local script sums name tag gnu others=(md5 sha1 sha224 sha384 sha512 b2)
    [[ -z ${INSTRUMENTED:-} ]] || others=() # they take the same paths, and each run is slow
    sha256sum --version | grep -q 'GNU coreutils' || skip "sha256sum is not GNU's"
    mkdir -p ../links
    for name in "${others[@]}" sha256; do ln -sf "$BUILD/crc32c" "../links/${name}sum"; done
    while IFS= read -r script; do
        for name in "${others[@]}" sha256; do
            mapfile -t sums < <("${name}sum" check dog empty | cut -d' ' -f1)
            tag=$("${name}sum" --tag empty | cut -d' ' -f1)
            gnu=$script$'\n'$(transcript "${name}sum" "$script" "$tag" "${sums[@]}")
            assert_equal "$script"$'\n'"$(transcript "../links/${name}sum" "$script" "$tag" "${sums[@]}")" "$gnu"
        done
        assert_equal "$script"$'\n'"$(transcript crc32c "$script" CRC32C "$CHECK" "$DOG" 00000000)" "$gnu"
    done
}

@test "sum lines" {
    same <<'CASES'
sum check dog empty
sum -b check; sum -b -t check; sum -t -b check; sum --tag check; sum -b --tag check
sum -z check dog; sum -z --tag check
sum <check; sum - - <check; sum dog - <check; cat check | sum - -
sum check --bin; POSIXLY_CORRECT=1 sum check -b
cp check ./-b; sum -- -b
{ head -c 3 >/dev/null; sum; cat; } < <(printf dogdog)
printf xxxdog >f; { head -c 3 >/dev/null; sum; cat; } <f
for n in 'a\b' $'a\nb' $'a\rb' $'\t\e\xff' ' *'; do cp check "$n"; sum "$n"; sum --tag "$n"; sum -z "$n"; done
mkfifo f; cat check >f & sum dog f /dev/null; wait
CASES
}

@test "files that can't be read" {
    same <<'CASES'
sum check missing dog
sum check missing dog 2>&1
mkdir d; sum d check 2>&1 | grep -v note:
sum '' check/x
ln -s loop loop; sum loop
sum <.
sum <&-
sum check <&-
sum "$(printf %0300d 1 | tr 0 x)"
CASES
}

@test "quoting in messages" {
    same <<'CASES'
sum 'a b' a:b k=v 'a%+,-./@]_' '#a' 'a#' '~a' 'a~' '{' '}' '{a}' 'a\b' 'a"b' 'a*' '[' '^' '!' '`'
sum "it's" "it's \$x" "it's:#" "#it's" "'" "a' b" "it's{"
sum $'a\nb' $'\na' $'a\n' $'a\n\'b' $'\a\b\t\v\f\r' $'\e[0m' $'\x7f' é
LC_ALL=C.UTF-8 sum é $'\xff' $'a\xc3' $'\xc2\x9b' $'\xe2\x80\xa8' $'\xcd\xb8' $'\xc2\xa0' $'\xe2\x80\xae' "é's"
CASES
}

@test "usage errors" {
    same <<'CASES'
sum -x
sum --foo
sum --check=yes
sum --foo --help
sum -c --tag
sum -c -b; sum -c -t
sum --ignore-missing; sum --status; sum -w; sum --quiet; sum --strict
sum --status --quiet; sum --quiet -w; sum --strict --status --ignore-missing; sum --strict -w
sum --tag -t
CASES
}

@test "verdicts and summaries, at each verbosity" {
    same <<'CASES'
sum check dog >m; sum -c m; sum -c <m; sum -c - - <m
printf '%s\n' "$C  check" "$C  dog" junk "$C  gone" >m; for o in '' -w --quiet --status --strict '--status -w' '-w --quiet'; do sum -c $o m 2>&1; echo $?; done
printf '%s\n' "$D  check" "$C  dog" junk junk "$C  gone" "$C  ." >m; sum -c m
printf '%s\n' "$C  check" junk >m; sum -c m; echo $?; sum -c --strict m
echo junk | sum -c; echo junk | sum -c --status; echo junk | sum -c -w; sum -c empty
sum check >m; sum -c missing m m
echo "$C  gone" | sum -c --ignore-missing
printf '%s\n' "$C  gone" "$C  no/dir" "$C  check" | sum -c --ignore-missing
printf '%s\n' "$C  gone" "$C  dog" | sum -c --ignore-missing
ln -s gone link; printf '%s\n' "$C  link" "$C  check/x" "$C  check" | sum -c --ignore-missing
sum -c <&-
echo "$E  -" >m; sum -c m <&-
CASES
}

@test "the grammar of lines" {
    same <<'CASES'
printf '%s\n' '# note' '' "$C  check" $'\r' | sum -c --strict
printf '%s\n' ' # note' ' ' "$C  check" | sum -c -w
printf '%s\r\n' "$C  check" "$T (dog) = $D" | sum -c -w
printf '%s' "$C  check" | sum -c
printf '%s\n' " $C  check" $'\t'"$C *check" "${C^^}  check" "\\$C  check" " \\$C  check" | sum -c -w
printf '%s\n' "$T(check)= $C" "$T(check)=$C" "$T (check)  =  $C" | sum -c -w
cp check 'a) = b'; echo "$T (a) = b) = $C" | sum -c --status
echo "$T () = $C" | sum -c --status
printf '%s\n' "$C check" "$D"$'\t'dog "$T (dog) = $D" | sum -c -w
printf '%s\n' "$C  check" "$D"$'\t'" dog" "$D"$'\t'"*dog" | sum -c -w
cp dog ' dog'; cp dog '*dog'; rm dog; printf '%s\n' "$C check" "$D  dog" "$D *dog" | sum -c --status --strict
for n in 'a\b' $'a\nb' $'a\rb' ' a ' '*'; do cp check "$n"; sum "$n"; sum --tag "$n"; done | sum -c --quiet --strict
cp check 'a\nb'; printf '%s\n' "$C  a\\nb" | sum -c --status
printf '%s\n' "$C  -" "$E  -" >m; sum -c m <check
CASES
}

# bats test_tags=linux
@test "outputs that can't be written" {
    same <<'CASES'
sum check >&-
sum check >m; sum -c --quiet m >&-; echo $?; sum -c --status m >/dev/full
sum check 2>&-; echo $?; sum check 2>/dev/full
{ sum check; echo junk; } >m; sum -c m 2>/dev/full; echo $?; sum -c m 2>&-
CASES
}
