#!/bin/bash
# programs.sh RUNNER FLAGS...: compiles the programs of other folders that check themselves, and runs each object.
set -euo pipefail
runner=$1 tests=$GISEL_SOURCE/tests
shift
for program in "$tests"/{legalizer,irtranslator}/run-*.ll "$tests"/irtranslator/call-memory.ll; do
    echo "$program"
    gisel "$@" -verify-machineinstrs -filetype=obj "$program" -o program.o
    # libgcc 12 lacks the conversions of half and bfloat.
    if [ "$runner" = gisel-run ] || ! grep -qa '__trunc.f[hb]f2' program.o; then
        "$runner" program.o
    fi
done
