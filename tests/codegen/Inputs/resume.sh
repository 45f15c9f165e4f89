#!/bin/bash
# resume.sh FILE FLAGS...
set -euo pipefail
file=$1
shift
gisel "$@" -filetype=obj "$file" -o whole.o
for pass in instruction-select peephole-opt machine-sink regalloc prologepilog late-peephole-opt branch-folder \
    block-placement branch-relaxation delay-slot-filler; do
    gisel "$@" -stop-after=$pass "$file" -o stopped.mir
    gisel "$@" -start-after=$pass -filetype=obj stopped.mir -o resumed.o
    cmp whole.o resumed.o || { echo "$file differs after $pass"; exit 1; }
done
