#!/bin/bash
# Usage: layers.sh OBJECT_DIRECTORY SOURCE...
# Fails if a part of cli/ uses a symbol, or includes a header, of one that is above it in the map
# atop cli/main.c.
set -euo pipefail
objects=$1
shift
layers=$(sed -nE 's,^ \*     ([a-z]+(\.h)?)[/ ].*,\1,p' cli/main.c | xargs)

# Prints `FILE SYMBOL TYPE` for each symbol, and `FILE HEADER include` for each include.
list_uses() {
    for source in "$@"; do
        nm -gP "$objects/${source%.c}.o" | sed "s|^|$source |"
    done
    grep -H '^#include "' "$@" cli/*.h cli/*/*.h | sed -E 's|:#include "([^"]*)".*| cli/\1 include|'
}

list_uses "$@" | awk -v layers="$layers" '
    BEGIN { count = split(layers, names); for (i = 1; i <= count; i++) ranks[names[i]] = i }
    # A file at the top of cli/ that the map does not name is above all the rest.
    function rank(file, parts, depth) {
        depth = split(file, parts, "/")
        return parts[2] in ranks ? ranks[parts[2]] : depth == 2 ? 0 : ""
    }
    function is_in_cli(file, line, status) {
        status = (getline line < file)
        close(file)
        return status >= 0
    }
    rank($1) == "" { faults[$1 " is not on the map"] }
    $3 == "include" {
        if (is_in_cli($2) && rank($2) < rank($1))
            faults[$1 " includes " $2 ", which is above it"]
        next
    }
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
