#compdef crc32c

_arguments -s -S \
    '(-b --binary)'{-b,--binary}'[mark names with an asterisk; the bytes read are the same]' \
    '(-t --text)'{-t,--text}'[mark names with a space (the default)]' \
    '--tag[write lines as\: CRC32C (name) = sum]' \
    '(-z --zero)'{-z,--zero}'[end records with NUL, and do not escape names]' \
    '--base64[write sums in base64, as GCS and S3 show them]' \
    '--no-names[write each sum alone on its line]' \
    '--raw[write one sum, as big-endian bytes]' \
    '(-o --output)'{-o+,--output=}'[replace FILE with the sums, if all succeed]:file:_files' \
    '*--part-size=[the multipart checksum of S3, with parts of SIZE]:size: ' \
    '--range=[sum only those bytes, as a piece for --combine]:start and length: ' \
    '--combine[join pieces (SUM\:BYTES, or from --range)]' \
    '(-r --recursive)'{-r,--recursive}'[sum the regular files under directories]' \
    '(-L --dereference)'{-L,--dereference}'[follow symbolic links in a walk]' \
    '*--exclude=[leave what matches out of a walk]:glob: ' \
    '--one-file-system[do not cross mount points in a walk]' \
    '--files-from=[take operands from FILE, one a line]:file:_files' \
    '--files0-from=[take NUL-ended operands from FILE]:file:_files' \
    '(-C --directory)'{-C+,--directory=}'[look for data files in DIR]:dir:_files -/' \
    '(-c --check)'{-c,--check}'[verify the manifests or bucket listings given]' \
    '--expect=[verify against SUM\: hex, base64 or base64-N]:sum: ' \
    '--quiet[do not list the files that are OK]' \
    '--status[give the verdict only as the exit status]' \
    '(-w --warn)'{-w,--warn}'[name each malformed line]' \
    '--strict[fail on flawed lists; with -u, replace no sum]' \
    '--ignore-missing[pass over listed files that do not exist]' \
    '--audit=[also fail on files in DIR that are not listed]:dir:_files -/' \
    '--strip-components=[drop N leading components from listed names]:n: ' \
    '--tee[copy input to stdout; sums go to stderr or -o]' \
    '(-u --update)'{-u+,--update=}'[add new files, follow moves, and take edits]:manifest:_files' \
    '--prune[drop the entries of files that are gone]' \
    '--accept[take the sums of the operands as they now are]' \
    '--summary[end with a line of counts, for scripts]' \
    '--progress[always show progress]' \
    '--no-progress[never show progress]' \
    '(-a --algorithm)'{-a+,--algorithm=}'[use this algorithm]:name:(crc32c crc64nvme crc32 md5 sha1 sha224 sha256 sha384 sha512 xxh32 xxh64 xxh3 xxh128)' \
    '--compare[time CRC-32C and xxHash; compares no files]' \
    '--benchmark[time each algorithm and kernel in memory]' \
    '(-j --jobs)'{-j+,--jobs=}'[use at most N threads]:n: ' \
    '--buffer-size=[read SIZE bytes at a time]:size: ' \
    '--direct[read from the device, not from the page cache]' \
    '--kernel=[use this CRC or MD5 kernel]:name:{compadd -- $(crc32c --list-kernels)}' \
    '--list-kernels[list the usable kernels, the default first]' \
    '--untagged[write any algorithm as md5sum and sha256sum do]' \
    '--against=[let a second list stand in for the files]:list:_files' \
    '--shard=[do the Kth of N shares of a sum or a check]:K/N: ' \
    '--json[write verdicts as JSON Lines]' \
    '--help[show this help]' \
    '--version[show the version]' \
    '*:file:_files'
