#!/bin/bash
# Usage: sweep.sh CALLS COMMAND
#
# Makes each of the CALLS fail at each position in turn, on one thread and on several. COMMAND is
# a line of shell in which `faulty` stands for crc32c. It may write the files `sums` and `copy`.
# Every run must give the right answer, or else exit 1 with the cause and nothing that is wrong.
set -u
calls=$1 command=$2 old='00000000  old'

faulty() {
    timeout 20 env LD_PRELOAD="$BUILD/tests/faults.so" FAULT="$fault" FAULT_MARK=../mark \
        crc32c -j"$jobs" "$@"
}

attempt() {
    rm -f ../mark .crc32c-*
    echo "$old" >sums
    : >copy
    (set -o pipefail && eval "$command") >../out 2>../err
    status=$?
}

reject() {
    echo "FAULT=$fault, -j$jobs: $1; status $status"
    cat ../out ../err
    exit 1
}

judge_success() {
    for result in ../out ../err sums copy; do
        cmp -s "$result" "../right/${result##*/}" || reject "$result is wrong"
    done
}

judge_failure() {
    local cause='Input/output error'
    [[ $fault != alloc* ]] || cause='Cannot allocate memory'
    [[ $fault != thread* ]] || reject "it should have done without"
    # Only running out of memory has no name to give.
    grep -qE "^crc32c: (.+: $cause|Cannot allocate memory)\$" ../err || reject "no message gives the cause"
    ! grep -v ': FAILED open or read$\|: FAILED not verifiable$\|^# crc32c: unreadable ' ../out | grep -qvxFf ../right/out ||
        reject "a line is wrong"
    # A download that matched is kept, even if closing standard output then fails.
    if grep -q 'sums: replaced, but' ../err || [[ $command == *--tee=* && $(<sums) != "$old" ]]; then
        cmp -s sums ../right/sums || reject "-o's file is wrong"
    else
        [[ $(<sums) == "$old" ]] || reject "-o's file was touched"
    fi
}

fault=none jobs=1
attempt
((status == 0)) || reject "it fails with no fault"
mkdir -p ../right
cp ../out ../err sums copy ../right

for jobs in 1 4; do
    fault=nuisance
    attempt
    ((status == 0)) || reject "it did not wait"
    judge_success
    for call in $calls; do
        for ((position = 1; ; position++)); do
            fault=$call:$position
            attempt
            [[ -e ../mark ]] || break
            case $status in
            0) judge_success ;;
            1) judge_failure ;;
            *) reject "it crashed or hung" ;;
            esac
        done
        ((position > 1)) || [[ $call$jobs == thread1 ]] || reject "the call was never made"
    done
done
