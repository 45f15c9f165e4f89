#!/usr/bin/env python3
"""Counts the instructions that the toy compiler's programs execute, as gisel compiles them and as LLVM does.

LLVM gets the same IR, and runs `opt -O1` without its inliner and its loop passes, then `llc -O2`.
Both objects run in gisel's simulator, and must print the same."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent.parent / "examples" / "toy" / "programs"
# llc cannot divide signed numbers on a BPF before v4.
MACHINES = [["-mtriple=bpfel", "-mcpu=v4"], ["-mtriple=lanai"]]
LEFT_OUT = re.compile(r"inline|loop(-.*)?")
PRINT = """
@format = private constant [6 x i8] c"%lld\\0A\\00"
declare i32 @printf(ptr, ...)
define void @print(i64 inreg %number) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %number)
  ret void
}
"""


def run(*command: object, given: bytes = b"") -> bytes:
    return subprocess.run([str(word) for word in command], input=given, stdout=subprocess.PIPE, check=True).stdout


def reduced_pipeline() -> str:
    """Drops the passes of LEFT_OUT, with all that they hold."""
    kept, depth = "", 0
    for token in re.findall(r"[(),]|[^(),]+", run("opt-22", "-O1", "-print-pipeline-passes", "-S").decode().strip()):
        if depth or (token == "(" and kept.endswith("?")):
            depth += (token == "(") - (token == ")")
        else:
            kept += "?" if LEFT_OUT.fullmatch(token.split("<")[0]) else token
    return re.sub(r",\?|\?,", "", re.sub(r"\?(,\?)+", "?", kept)).removesuffix(",print")


def execute(build: Path, folder: Path, machine: list[str], code: bytes) -> tuple[bytes, int]:
    (folder / "program.o").write_bytes(code)
    run(build / "gisel", *machine, "-filetype=obj", "-o", folder / "print.o", "-", given=PRINT.encode())
    done = subprocess.run([build / "gisel-run", "-stats", folder / "program.o", folder / "print.o"],
                          capture_output=True, check=True)
    return done.stdout, int(re.findall(rb"\d+", done.stderr)[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--max-ratio", type=float, help="fail if a program is above this")
    options = parser.parse_args()
    pipeline, worst = reduced_pipeline(), 0.0
    print(f"{'target':8}{'program':12}{'gisel':>10}{'LLVM':>10}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        for machine in MACHINES:
            triple = machine[0].split("=")[1]
            for program in sorted(PROGRAMS.glob("*.toy")):
                ir = run(options.build / "examples" / "toy", triple, program, "--ir")
                ours = run(options.build / "gisel", *machine, "-filetype=obj", "-o", "-", "-", given=ir)
                optimized = run("opt-22", *machine, f"-passes={pipeline}", "-strip-debug", given=ir)
                theirs = run("llc-22", *machine, "-O2", "-filetype=obj", given=optimized)
                (output, count), (wanted, peer) = (execute(options.build, Path(folder), machine, code)
                                                   for code in (ours, theirs))
                if output != wanted:
                    sys.exit(f"{program.name} on {triple} prints {output!r}, but {wanted!r} through LLVM")
                worst = max(worst, count / peer)
                print(f"{triple:8}{program.stem:12}{count:10}{peer:10}{count / peer:7.2f}")
    return int(options.max_ratio is not None and worst > options.max_ratio)


if __name__ == "__main__":
    sys.exit(main())
