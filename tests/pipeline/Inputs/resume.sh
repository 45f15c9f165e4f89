#!/bin/bash
# resume.sh FILE FLAGS...: stopping after any pass and resuming from its MIR must give what one run gives.
set -euo pipefail
file=$1
shift
gisel "$@" -stop-after=instruction-select "$file" -o whole.mir
cp "$file" chained.in
for pass in irtranslator prelegalizer-combiner legalizer postlegalizer-combiner regbankselect instruction-select; do
    gisel "$@" -stop-after=$pass "$file" -o stopped.mir
    gisel "$@" -start-after=$pass -stop-after=instruction-select stopped.mir -o resumed.mir
    diff -u whole.mir resumed.mir
    gisel "$@" -run-pass=$pass -simplify-mir chained.in -o chained.in
done
gisel "$@" -run-pass=none chained.in -o - | diff -u whole.mir -
