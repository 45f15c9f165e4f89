#!/bin/bash
# qemu.sh OBJECT...: links the objects with glibc, and runs the program in QEMU. Without glibc, the test is skipped.
set -euo pipefail
if [ ! -e "$(clang --target=riscv64-linux-gnu -print-file-name=libc.a)" ]; then
    echo "needs glibc for riscv64"
    exit 77
fi
program=$(mktemp program.XXXXXX)
trap 'rm -f "$program"' EXIT
clang --target=riscv64-linux-gnu -fuse-ld=lld -static "$@" -lm -latomic -o "$program"
qemu-riscv64 -cpu rv64,zba=true,zbb=true "./$program"
