#!/bin/bash
# subpasses.sh FILE FLAGS...: each subpass must change the module, and must work alone under every option that names a
# pass. Prints what the subpasses change.
set -euo pipefail
file=$1
shift
gisel "$@" -filetype=obj "$file" -o whole.o -time-passes 2> times
for pass in loop-reduce simplifycfg demanded-bits late-simplifycfg isel-prepare stack-coloring stack-realign tail-merge; do
    trap 'echo "failed for $pass" >&2' ERR
    grep -q "%  $pass\$" times

    gisel "$@" -stop-before=$pass "$file" -o before.mir
    gisel "$@" -stop-after=$pass -print-after=$pass "$file" -o after.mir 2> printed
    test "$(grep '^# \*\*\*' printed | cut -d: -f1 | sort -u)" = "# *** after $pass"
    test "$(< before.mir)" != "$(< after.mir)"

    gisel "$@" -run-pass=$pass -verify-machineinstrs -print-changed before.mir -o alone.mir 2>&1 | grep -v 'is unchanged'
    diff -u after.mir alone.mir >&2

    gisel "$@" -start-after=$pass -filetype=obj after.mir -o resumed.o
    cmp whole.o resumed.o >&2
done
