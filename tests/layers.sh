#!/bin/bash
# Usage: layers.sh OBJECT_DIRECTORY SOURCE...
# Fails if a directory of cli/ uses a symbol of one that is above it in the map atop cli/main.c.
set -euo pipefail
objects=$1
shift
layers=$(sed -n 's|^ \*     \([a-z]*\)/ .*|\1|p' cli/main.c | xargs)

for source in "$@"; do
    nm -gP "$objects/${source%.c}.o" | sed "s|^|$source |"
done | awk -v layers="$layers" '
    BEGIN { count = split(layers, names); for (i = 1; i <= count; i++) ranks[names[i]] = i }
    function rank(source, parts) { return split(source, parts, "/") == 2 ? 0 : ranks[parts[2]] }
    rank($1) == "" { faults[$1 " is not on the map"] }
    $3 == "U" { uses[$1, $2] }
    $3 != "U" { homes[$2] = $1 }
    END {
        for (use in uses) {
            split(use, pair, SUBSEP)
            if (pair[2] in homes && rank(homes[pair[2]]) < rank(pair[1]))
                faults[pair[1] " calls up to " pair[2] ", in " homes[pair[2]]]
        }
        for (fault in faults) { print fault; status = 1 }
        exit status
    }'
