#!/bin/bash
# Usage: scaling.sh BUILD [DATA]
# Shows how runs would scale with more CPUs, on the simulator's clock and on command.sh's data.
#
# Each thread is charged the real CPU time of its code and its system calls, so whatever only one
# thread can do at a time shows. Memory bandwidth, shared cache lines and the kernel's own locks
# are not simulated, so a real machine will gain less.
set -euo pipefail
build=$(cd "$1" && pwd)
simulator=$build/tests/simulator.so
if [[ ! -e $simulator ]]; then
    echo "No simulated scaling: the simulator needs a dynamic, 64-bit glibc, 2.33 or later"
    exit
fi
cd "${2:-$build/bench/data}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export LC_ALL=C
RUNS=5

# Takes a number of CPUs and the command's arguments. Prints the log's line of the fastest run.
simulate() {
    local run
    : >"$scratch/log"
    for ((run = 0; run < RUNS; run++)); do
        SIM_CPUS=$1 SIM_LOG=$scratch/log LD_PRELOAD=$simulator "$build/crc32c" "${@:2}" >/dev/null || return
    done
    sed 's/.* time=\([0-9]*\)/\1 &/' "$scratch/log" | sort -n | sed -n '1s/^[0-9]* //p'
}

row() {
    local cpus
    "$build/crc32c" "$@" >/dev/null # fills the page cache
    for cpus in 1 2 16 64; do simulate "$cpus" "$@"; done | awk -v name="$*" '
        { for (i = 1; i <= NF; i++) { split($i, pair, "="); run[pair[1]] = pair[2] } }
        NR == 1 { alone = run["time"]; printf "%-34s %6.0f ms", name, alone / 1e6 }
        NR > 1 { printf " %6.1fx", alone / run["time"] }
        END { printf " %8d %5.0f%% %5.0f%% %6.1fx\n", run["threads"], 100 * run["main_time"] / run["time"],
                  100 * run["locked_time"] / run["time"], run["cpu_time"] / alone }'
}

for tree in medium tree; do
    [[ -e $tree-copy ]] || cp -r --reflink=never "$tree" "$tree-copy"
done

echo "Simulated: the time on one CPU, and the speed on more. Then, on 64: the threads, how much of the"
echo "run the main thread works and the busiest mutex is held, and the CPU time against that on one."
printf '%-34s %9s %7s %7s %7s %8s %6s %6s %7s\n' crc32c '1 CPU' 2 16 64 threads main mutex CPU
row 1GiB
row -r medium
row -r -a sha256 medium
row -r tree
row -c tree.sums
row -c medium --against=medium-copy
row -c tree --against=tree-copy
