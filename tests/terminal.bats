# What shows on a real terminal, which tmux provides, and progress in a file.
load helper

teardown() {
    end_background_runs
    in_tmux kill-server 2>/dev/null || true
}

in_tmux() {
    tmux -S "$BATS_TEST_TMPDIR/tmux" -f /dev/null "$@" 3>&-
}

# Runs a line of shell in a terminal of some width, and then prints END.
open_terminal() {
    in_tmux new-session -d -x "$1" -y 20 bash -c "trap : INT; $2; echo END; sleep 60"
}

screen() {
    in_tmux capture-pane -p | sed '/^$/d'
}

shows() {
    screen | grep -qE -e "$1"
}

slowly() {
    echo "for _ in {1..$1}; do head -c 9999 /dev/zero; sleep 0.1; done"
}

@test "verdicts are shell-quoted, so that a name can't send escape codes" {
    cp dog $'a \e[31m'
    crc32c a* >m
    open_terminal 80 'crc32c -c m'
    wait_until shows END
    assert_equal "$(screen)" "'a '\$'\\033''[31m': OK"$'\nEND'
}

@test "progress shows by itself, and leaves one closing line" {
    open_terminal 80 "$(slowly 20) | crc32c check - dog --no-names"
    wait_until shows 'KiB/s'
    wait_until shows END
    assert_regex "$(screen | xargs)" \
        "^$CHECK $(head -c 199980 /dev/zero | reference) $DOG crc32c: 3 files summed; read 195.3 KiB in [0-9.]+ s END$"
}

@test "progress shows while a pipe is silent" {
    open_terminal 80 '{ cat check; sleep 30; } | crc32c'
    wait_until shows '^9 B  '
}

@test "progress stays away from a background job, and with --no-progress" {
    open_terminal 80 "set -m; $(slowly 50) | crc32c & $(slowly 50) | crc32c --no-progress"
    sleep 2
    assert_equal "$(screen)" ""
}

# bats test_tags=linux
@test "a known total gets a bar that fits any width, and Ctrl-C leaves no trace of it" {
    truncate -s 1T huge || skip "this file system has no 1 TiB files"
    open_terminal 100 'stty -echoctl; crc32c -a xxh32 --progress huge'
    wait_until shows '^ +0%  .* of 1.0 TiB .* left  .*/s  \[-+\]$'
    in_tmux resize-window -x 24
    wait_until shows '^ +0%(  .* of 1.0 TiB)?$'
    in_tmux send-keys C-c
    wait_until shows END
    assert_equal "$(screen | tail -n1)" END
}

@test "forced into a file, progress is plain lines, with one at the end" {
    try_shell 0 "$(slowly 15) | crc32c --progress"
    assert_stderr_matches $'^([0-9.]+ KiB  [0-9.]+ KiB/s\n)+146.5 KiB  [0-9.]+ KiB/s$'
    try_shell 0 "$(slowly 12) | crc32c"
    assert_stderr ""
}

@test "a known total gives a share, the time left and a bar" {
    make_file data 3145728
    local slow_copy='crc32c --tee --progress data | { sleep 1.2; cat >/dev/null; }'
    try_shell 0 "$slow_copy"
    assert_stderr_matches '^ *25%  768.0 KiB of 3.0 MiB  00:[0-9]{2} left  .*B/s  \[#+-+\]'
    open_terminal 50 "$slow_copy"
    wait_until shows END
    assert_regex "$(screen)" "^$(reference data)  data"$'\ncrc32c: 1 file summed; read 3.0 MiB in [0-9.]+ s\nEND$'
}

@test "a tree and a manifest of many files show their count and the time left, under failures" {
    truncate -s 1T huge || skip "this file system has no 1 TiB files"
    make-test-tree tree 1 3000 even
    mv huge tree/d1
    { printf 'XXH32 (%s) = 00000000\n' check dog tree/d1; crc32c -r --exclude=d1 tree; } >m
    open_terminal 70 'stty -echoctl; crc32c -a xxh32 -r tree >/dev/null; crc32c -c m'
    wait_until shows '^ +0%  .* of 1.0 TiB  [0-9:]+ left  200 of 3001 files'
    in_tmux send-keys C-c
    wait_until shows ' left  2 of 3003 files'
    assert_regex "$(screen)" $'^crc32c: 200 files summed; [^\n]*\ncheck: FAILED\ndog: FAILED\n'
    in_tmux resize-window -x 45
    wait_until shows '^ +0%  [^ ]+ .iB of 1.0 TiB(  [0-9:]+ left)?$'
}

# bats test_tags=linux
@test "nothing is counted ahead unless progress shows" {
    needs_strace
    make-test-tree tree 1 3000 even
    trace /open crc32c -j1 -r tree &>/dev/null
    assert_equal "$(grep -c '"tree/d0"' ../trace)" 1
    open_terminal 80 'strace -f -o ../trace -e trace=/open crc32c --progress -j1 -r tree >/dev/null'
    wait_until shows END
    assert_equal "$(grep -c '"tree/d0"' ../trace)" 2
}

@test "Ctrl-C leaves the closing line, and an update says that its work is saved" {
    truncate -s 1T huge || skip "this file system has no 1 TiB files"
    open_terminal 100 'stty -echoctl; crc32c -a xxh32 -u m check huge'
    wait_until shows ' left '
    in_tmux send-keys C-c
    wait_until shows END
    assert_regex "$(screen)" $'^check: NEW\ncrc32c: m: the work so far is saved[^\n]*\ncrc32c: 1 file new; read [0-9.]+ [MG]iB in [0-9.]+ s\nEND$'
    run -0 grep -q '(check)' m
}

@test "Ctrl-C in an update's first file says that nothing was written" {
    truncate -s 1T huge || skip "this file system has no 1 TiB files"
    open_terminal 100 'stty -echoctl; crc32c -a xxh32 -u m huge'
    wait_until shows ' left '
    in_tmux send-keys C-c
    wait_until shows END
    assert_regex "$(screen)" '^crc32c: m: not written'
    assert [ ! -e m ]
}

@test "an update that only added an algorithm says so" {
    open_terminal 80 'crc32c -u m --quiet check; crc32c -u m -a md5 check'
    wait_until shows END
    assert_regex "$(screen)" '^crc32c: m: added a sum to 1 file'
}

@test "an update that changed nothing says so, on a terminal only" {
    open_terminal 80 'crc32c -u m check; crc32c -u m check; crc32c -u m --quiet check'
    wait_until shows END
    assert_equal "$(screen)" $'check: NEW\ncrc32c: m: nothing changed\nEND'
    try 0 crc32c -u m check
    assert_stderr ""
}

@test "failures are red, unless NO_COLOR is set" {
    printf '%s\n' "$CHECK  check" "$CHECK  dog" >m
    open_terminal 80 'NO_COLOR= crc32c -c m; NO_COLOR=1 crc32c -c m'
    wait_until shows END
    assert_equal "$(in_tmux capture-pane -ep | grep -a '31m' | cut -c1-16)" $'dog: \e[31mFAILED'
}
