"""The benchmark's programs, as IR: xxHash from the system's header, and csmith's for the first seeds that do."""

import itertools
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TypeVar

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests" / "differential"))
from programs import HEADERS, csmith_program  # noqa: E402

Command = list[str | Path]
Result = TypeVar("Result")
# llc cannot divide signed numbers on a BPF before v4.
MACHINES: dict[str, Command] = {"BPF": ["-mtriple=bpfel", "-mcpu=v4", "-bpf-stack-size=32767"],
                                "Lanai": ["-mtriple=lanai"],
                                "RISC-V": ["-mtriple=riscv64", "-mattr=+m,+a,+f,+d"]}
CLANG_TARGETS: dict[str, Command] = {"BPF": ["--target=bpfel", "-mcpu=v4"], "Lanai": ["--target=lanai"],
                                     "RISC-V": ["--target=riscv64", "-march=rv64g", "-mno-relax", "-fno-pic"]}
CLANG: Command = ["clang-22", "-w", "-fsigned-char", "-I/usr/include/csmith"]
SHORTEST_SOURCE, MOST_NATIVE_SECONDS = 20_000, 1

HASHES = """#define XXH_NO_XXH3
#define XXH_INLINE_ALL
#define XXH_FORCE_MEMORY_ACCESS 3 /* Bytes, not memcpy, which llc refuses on BPF. */
#define static_assert _Static_assert
#include "/usr/include/xxhash.h"
int printf(const char *, ...);
unsigned char bytes[1000];
int main(void) {
    unsigned sum = 0;
    for (unsigned i = 0; i < sizeof bytes; i++) {
        bytes[i] = (unsigned char)sum;
        sum = XXH32(bytes, i, sum) ^ (unsigned)XXH64(bytes, i, sum);
    }
    printf("%x\\n", sum);
}
"""
MORE_HEADERS = {"string.h": HEADERS["string.h"] + "void *memset(void *, int, size_t);\n"
                                                  "int memcmp(const void *, const void *, size_t);\n",
                "stdlib.h": "#include <stddef.h>\nvoid *malloc(size_t);\nvoid free(void *);\n"}


def run(command: Command, seconds: float | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=True, timeout=seconds)


def for_each_file(work: Callable[[Path], Result], files: Iterable[Path]) -> list[Result]:
    """Uses all processors, so it is only for work that is not timed."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, files))


class Workload:
    def __init__(self, folder: Path, count: int) -> None:
        self.folder, self.count = folder, count
        for name, text in (HEADERS | MORE_HEADERS).items():
            (folder / name).write_text(text)

    def is_usable(self, source: Path) -> bool:
        """It is not trivial, it ends, and llc compiles it."""
        if source.stat().st_size < SHORTEST_SOURCE:
            return False
        try:
            run([*CLANG, source, "-o", self.folder / "native"])
            run([self.folder / "native"], MOST_NATIVE_SECONDS)
            for level in ("-O0", "-O2"):
                run(["llc-22", *MACHINES["BPF"], "-O0", "-filetype=null", self.compile(source, "BPF", level)])
        except subprocess.SubprocessError:
            return False
        return True

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    @cached_property
    def sources(self) -> list[Path]:
        random = (self.write(f"csmith-{seed}.c", csmith_program(seed, self.folder)) for seed in range(1, 1000))
        return [self.write("hashes.c", HASHES), *itertools.islice(filter(self.is_usable, random), self.count)]

    def compile(self, source: Path, machine: str, level: str) -> Path:
        ir = source.with_suffix(f".{machine}{level}.ll")
        if not ir.exists():
            run([*CLANG, *CLANG_TARGETS[machine], level, "-nostdlibinc", "-I", self.folder, "-S", "-emit-llvm", source,
                 "-o", ir])
            # llc cannot relocate against private constants on BPF.
            ir.write_text(ir.read_text().replace(" = private ", " = internal "))
        return ir

    def ir(self, machine: str, level: str) -> list[Path]:
        return for_each_file(lambda source: self.compile(source, machine, level), self.sources)
