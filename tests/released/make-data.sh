#!/bin/bash
# Makes, in the current directory, the files that the manifests of past releases describe.
set -eu
mkdir -p data/sub
cd data
printf 123456789 >check
: >empty
seq 30000000 | head -c 3000001 >sub/large
for name in - ' lead' 'trail ' '*star' '#hash' ';semi' '{brace' 'a  b' 'a) = b' 'back\slash' \
    $'new\nline' $'return\r' $'tab\there' café $'\xff' 'name 364B3FB7' "dollar_\$folder\$" 'a#1'; do
    printf %s "$name" >"./$name"
done
