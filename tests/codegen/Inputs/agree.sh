#!/bin/bash
# agree.sh FILE FLAGS...: the allocation passes its audit, and the machine code of each function does what the
# interpreter does with its generic MIR. A function that could not be run is a failure too.
set -euo pipefail
if ! gisel "$@" -verify-machineinstrs -verify-semantics -filetype=obj -o agreed.o 2> notes || [ -s notes ]; then
    cat notes
    exit 1
fi
