# One download: --expect-from, --expect's other forms, and --tee=FILE.
load helper

setup() {
    enter_scratch
    cp check app.tgz
    cp dog app.tgz.sig
    printf other >lib.tgz
}

sum() {
    "$1sum" <"${2:-app.tgz}" | cut -d' ' -f1
}

sri() {
    echo "$1-$(openssl dgst "-$1" -binary "${2:-app.tgz}" | base64 -w0)"
}

# Prints a line for each of the three files. {} is the name, {size} its size, and {md5} a sum.
each() {
    local name line tool
    for name in app.tgz.sig app.tgz lib.tgz; do
        line=${1//'{}'/$name}
        line=${line//'{size}'/$(wc -c <"$name")}
        for tool in md5 sha1 sha256 sha512 b2; do line=${line//"{$tool}"/$(sum "$tool" "$name")}; done
        printf '%s\n' "$line"
    done
}

# Reads a publisher's text. The good file passes, and a corrupt one and its neighbours' bytes fail.
verifies() {
    local list=${1:-published} wrong
    cat >"$list"
    try 0 crc32c --expect-from="$list" app.tgz
    assert_output "app.tgz: OK"
    mkdir -p bad
    for wrong in 123456780 dog other; do
        printf %s "$wrong" >bad/app.tgz
        try 1 crc32c --expect-from="$list" bad/app.tgz
        assert_output "bad/app.tgz: FAILED"
    done
}

is_refused() {
    cat >published
    try 1 crc32c --expect-from=published app.tgz
    assert_stderr_has "$1"
}

as_powershell_saves() {
    printf '\xff\xfe'
    sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16LE
}

@test "lists: by the name, or else by the base name" {
    verifies < <(each '{sha256}  {}')
    verifies < <(each '{sha256} *./dist/{}')
    verifies < <(each '{md5}  build\{}' | as_powershell_saves)
    verifies < <(each 'SHA256 ({}) = {sha256}' && each 'SIZE ({}) = {size}')
    verifies < <(each 'RMD160 ({}) = {md5}00000000' && each 'SHA512 ({}) = {sha512}' && each 'Size ({}) = {size} bytes')
    verifies < <(echo '# BLAKE2B HASH' && each '{b2}  {}' && echo '# SHA512 HASH' && each '{sha512}  {}')
    verifies < <(rhash --sfv app.tgz lib.tgz)
    verifies < <(printf -- '-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n%s\n%s\n\niQ\n%s\n' \
        "$(each 'SHA256 ({}) = {sha256}')" '-----BEGIN PGP SIGNATURE-----' '-----END PGP SIGNATURE-----')
}

@test "release notes, tables and pages" {
    verifies < <(printf '## 1.0\nCommit %s\n\n| File | SHA-256 |\n|---|---|\n' "$(sum sha1 empty)" &&
        each $'| [{}](https://example.org/v1/{}) | \x60{sha256}\x60 |')
    verifies < <(each '- **{}** ({size} bytes): sha256:{sha256}, md5:{md5}')
    verifies < <(each 'The SHA-1 is {sha1} for {}.')
    verifies < <(each '“{}” – {sha256}')
    verifies < <(each '<tr><td><a href="{}">{}</a></td><td>{sha256}</td></tr>')
    verifies < <(each '<li>{} <tt>{sha256}</tt></li>' | tr -d '\n')
    verifies < <(echo name,size,sha256 && each '"{}",{size},{sha256}')
    verifies < <(each '{"file": "{}", "sha256": "{sha256}"},')
}

@test "package recipes: Buildroot, Gentoo, Debian, Alpine and Homebrew" {
    verifies < <(echo '# Locally computed' && each 'sha256  {sha256}  {}' && each 'md5  {md5}  {}')
    verifies < <(each 'DIST {} {size} BLAKE2B {b2} SHA512 {sha512}')
    verifies < <(printf 'Format: 3.0 (quilt)\nChecksums-Sha1:\n%s\nChecksums-Sha256:\n%s\nFiles:\n%s\n' \
        "$(each ' {sha1} {size} {}')" "$(each ' {sha256} {size} {}')" "$(each ' {md5} {size} {}')")
    verifies < <(printf 'pkgname=app\nsha512sums="%s"\n' "$(each '{sha512}  {}')")
    verifies < <(printf 'url "https://example.org/app.tgz"\nsha256 "%s"\n' "$(sum sha256)")
}

@test "Windows: certutil and Get-FileHash" {
    verifies < <(printf 'SHA256 hash of app.tgz:\r\n%s\r\nCertUtil: -hashfile command completed successfully.\r\n' "$(sum sha256)")
    verifies < <({ printf '\nAlgorithm  Hash  Path\n---------  ----  ----\n' && each 'SHA256     {sha256}     C:\dist\{}'; } |
        sed -E 's/[0-9a-f]{64}/\U&/' | as_powershell_saves)
    verifies < <(printf '\nAlgorithm : SHA256\nHash      : %s\nPath      : C:\\app.tgz\n' "$(sum sha256)")
}

@test "a value alone, in any form that --expect takes" {
    verifies < <(sum sha256)
    verifies < <(printf %s "$(sum sha512)")
    verifies < <(sum b2)
    verifies < <(sri sha384)
    verifies < <(sha256sum <app.tgz)
    verifies app.tgz.sha3-256 < <(openssl dgst -sha3-256 -r app.tgz | cut -d' ' -f1)
    try_shell 0 "echo $(sum md5) | crc32c --expect-from=- app.tgz"
}

@test "what can't be used fails, and the message names the cause" {
    is_refused "none on a line with this name" < <(sha256sum app.tgz.sig lib.tgz)
    is_refused "none on a line with this name" < <(each $'{}\n{sha256}')
    is_refused "no checksum that can be read" <<<'<h1>404 Not Found</h1>'
    is_refused "no checksum that can be read" < <(sum sha256 | sed 's/../& /g')
    is_refused "width of no algorithm" <<<"| app.tgz | $(sum sha256 | cut -c2-) |"
    is_refused "no clear order" <<<"lib.tgz $(sum md5 lib.tgz) $(sum md5) app.tgz"
    is_refused "NUL byte" < <(sha256sum app.tgz | gzip)
    is_refused "over 16 MiB" < <(sha256sum app.tgz && yes '' | head -c 17M)
    sha256sum app.tgz >B3SUMS
    try 1 crc32c --expect-from=B3SUMS app.tgz
    assert_stderr_has BLAKE3
    try 1 crc32c --expect-from=gone app.tgz
    assert_stderr_has "gone: No such file"
}

@test "every entry and every line with the name must match" {
    { sha256sum app.tgz && echo "$(sum md5 lib.tgz)  app.tgz"; } >published
    try 1 crc32c --expect-from=published app.tgz
    printf '| app.tgz | %s |\n' "$(sum sha256)" "$(sum md5 lib.tgz)" >published
    try 1 crc32c --expect-from=published app.tgz
    echo "| app.tgz | $(sum md5) | $(sum sha256 lib.tgz) |" >published
    try 1 crc32c --expect-from=published app.tgz
    { sha256sum --tag app.tgz && echo 'SIZE (app.tgz) = 10'; } >published
    try 1 crc32c --expect-from=published app.tgz
    try 1 crc32c -c published
    assert_stderr_has "expected 10 bytes, found 9"
}

@test "in random layouts, a file passes with its own bytes, and never with a neighbour's" {
    local seed marks=(' ' $'\t' ' | ' ': ' ', ' '" "' '</td><td>' ' = ' ') ' ' - ') tools=(md5 sha1 sha256 sha512 b2) fields
    for ((seed = 1; seed <= 10 * ${SEEDS:-3}; seed++)); do
        RANDOM=$seed
        fields=('{}' "{${tools[RANDOM % 5]}}" '{size}')
        ((RANDOM % 2)) || fields=("${fields[1]}" "${fields[2]}" '{}')
        verifies < <(each "file${marks[RANDOM % 10]}${fields[0]}${marks[RANDOM % 10]}${fields[1]}${marks[RANDOM % 10]}${fields[2]}")
    done
}

@test "-c points to --expect-from" {
    each ' {sha256} {size} {}' >app.dsc
    try 1 crc32c -c app.dsc
    assert_stderr_has --expect-from
    refute_stderr_has "No such file"
    sha256sum app.tgz >SHA256SUMS
    try 1 crc32c -c SHA256SUMS app.tgz
    assert_stderr_has --expect-from
}

@test "--expect takes a whole line, SRI, and base64 for URLs" {
    local value
    for value in "$(sha256sum app.tgz)" "$(md5sum --tag app.tgz)" "$(sha1sum <app.tgz)" "$(sri sha384)" \
        "$(sri sha256) $(sri sha512)" "$(openssl dgst -sha512 -binary app.tgz | basenc -w0 --base64url)"; do
        try 0 crc32c --expect="$value" check
        try 1 crc32c --expect="$value" dog
    done
    try 1 crc32c --expect="$(sri sha256) $(sri sha512 dog)" check
}

@test "--range verifies an image at the start of something larger" {
    cat app.tgz dog >device
    sha256sum app.tgz | cut -d' ' -f1 >published
    try 0 crc32c --range=0:9 --expect-from=published device
    try 0 crc32c --range=9:3 --expect="$(sum md5 dog)" device
    try 1 crc32c --range=0:10 --expect-from=published device
    try 0 crc32c --range=0:9 -a sha1 device
    assert_output "SHA1 (device) = $(sum sha1):0+9/12"
    try 1 crc32c -c <<<"$output"
    assert_stderr_has --range
}

# ---- --tee=FILE

# Answers one request on the loopback interface, with a file and a Content-Length. It sets $url.
serve() {
    rm -f ../port
    # shellcheck disable=SC2016 # the variables are Perl's
    perl -MIO::Socket::INET -e '
        alarm 20;
        my $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1) or die;
        syswrite STDOUT, $server->sockport;
        my $client = $server->accept;
        1 while <$client> =~ /\S/;
        undef $/;
        print $client "HTTP/1.0 200 OK\r\nContent-Length: $ARGV[0]\r\n\r\n", <STDIN>' "$2" <"$1" >../port 3>&- &
    wait_until test -s ../port
    url=http://127.0.0.1:$(<../port)
}

download() {
    try_shell "$1" "curl --noproxy '*' -fsSL $url/big | crc32c --expect-from=SHA256SUMS --tee=big"
}

@test "a download is kept only if it is whole and right" {
    make_file ../big 3000001
    (cd .. && sha256sum big) >SHA256SUMS
    head -c 2000000 ../big >../cut
    { printf X && tail -c +2 ../big; } >../corrupt
    local before data url
    for before in none dog; do
        [[ $before == none ]] || cp dog big
        ls -A >../names
        for data in cut corrupt; do
            serve "../$data" 3000001
            download 1
            assert_output "big: FAILED"
            assert_equal "$(ls -A)" "$(<../names)"
            [[ $before == none ]] || cmp big dog
        done
    done
    chmod 750 big
    serve ../big 3000001
    download 0
    assert_output "big: OK"
    run -0 cmp big ../big
    assert_equal "$(find big -perm 750)" big
}

@test "with nothing expected, the copy is kept and its sum printed" {
    try 0 crc32c --tee=copy <check
    assert_output "$CHECK  copy"
    run -0 cmp copy check
    try 1 crc32c --tee=copy gone
    run -0 cmp copy check
}

@test "a copy that can't be written, or a verdict that can't, leaves the old file" {
    make_file data 300000
    ls -A >../names
    try_shell 1 "ulimit -f 100; crc32c --tee=app.tgz --expect=$(reference data) <data"
    assert_output ""
    assert_stderr_has "app.tgz: write error"
    try_shell 1 'crc32c --tee=app.tgz <data >&-'
    try_shell 1 'crc32c --tee=app.tgz -o app.tgz <data'
    run -0 cmp app.tgz check
    assert_equal "$(ls -A)" "$(<../names)"
}

has_begun() {
    [[ -n $(find . -name '.crc32c-*' -size +0) ]]
}

@test "a signal leaves the old file, and nothing else" {
    mkfifo ../fifo
    ls -A >../names
    local signal ended
    for signal in INT TERM HUP QUIT PIPE USR1 ALRM XCPU; do
        (ulimit -c 0 && exec env --default-signal crc32c --tee=app.tgz --summary ../fifo 3>&- 2>/dev/null) &
        exec 5>../fifo
        echo part >&5
        wait_until has_begun
        kill -s "$signal" $!
        wait $! && ended=0 || ended=$?
        exec 5>&-
        assert_equal "$(kill -l "$ended")" "$signal"
        run -0 cmp app.tgz check
        assert_equal "$(ls -A)" "$(<../names)"
    done
}

# bats test_tags=linux
@test "the copy is on the disk before its name is, and its name before the run ends" {
    needs_strace
    trace fsync,/^rename crc32c --tee=copy check
    assert_equal "$(grep -oE 'fsync|rename' ../trace | xargs)" "fsync rename fsync"
}
