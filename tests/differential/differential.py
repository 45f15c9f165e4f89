#!/usr/bin/env python3
"""Runs random C programs by several routes, and compares what they print with a native build.

The routes are the interpreter, gisel's object, llc's object, and two mixtures in which gisel compiles every other
function and llc the rest. What llc alone refuses or gets wrong is counted, and is no failure.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from programs import GENERATORS, HEADERS

ROOT = Path(__file__).resolve().parents[2]
CLANG, LLC, CSMITH_HEADERS = "clang-22", "llc-22", Path("/usr/include/csmith")
CONFIGURATIONS = ("bpfel-v1", "bpfel-v2", "bpfel-v3", "bpfel-v4", "bpfeb-v1", "bpfeb-v3", "bpfeb-v4", "lanai",
                  "riscv64-rv64im", "riscv64-rv64g", "riscv64-rv64g_zba_zbb")
ROUTES = ("interpreter", "gisel", "llc", "mixed")
# "-naive" is the IR of clang's front end alone, which gisel's own optimizer takes on.
LEVELS = {"-O0": ["-O0"], "-O1": ["-O1", "-fno-inline"], "-O2": ["-O2", "-fno-inline"],
          "-naive": ["-O2", "-Xclang", "-disable-llvm-passes"]}
NATIVE_SECONDS, SECONDS = 0.1, 60
Command = list[str | Path]


class Failed(Exception):
    pass


def run(command: Command, seconds: float = SECONDS) -> str:
    shown = " ".join(map(str, command))
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=seconds, check=False)
    except subprocess.TimeoutExpired as error:
        raise Failed(f"{shown}\n    still running after {seconds} s") from error
    if done.returncode:
        raise Failed(f"{shown}\n    exit status {done.returncode}: {done.stderr.strip()[-400:]}")
    return done.stdout


def half_of(ir: str, half: int) -> str:
    """Leaves the code of every other function to the other half, and all variables to half 0."""
    names = re.findall(r"(?m)^define dso_local [^@]*(@[\w.]+)", ir)
    for name in names[half::2]:
        ir = re.sub(rf"(?m)^define (?=dso_local [^@]*{re.escape(name)}\()", "define available_externally ", ir)
    return re.sub(r"(?m)^(@[\w.]+ = )(?=dso_local)", r"\1available_externally ", ir) if half else ir


@dataclass
class Case:
    """One program, as IR for one configuration."""

    build: Path
    ir: Path
    target: list[str]
    expected: str

    def compile(self, compiler: str, ir: Path) -> Path:
        output = ir.with_suffix(f".{compiler}.o")
        command: Command = ([LLC, "-relocation-model=static"] if compiler == "llc"
                            else [self.build / "gisel", "-verify-machineinstrs"])
        run([*command, *self.target, "-filetype=obj", ir, "-o", output], 10 if compiler == "llc" else SECONDS)
        return output

    def check(self, *inputs: Path) -> None:
        command: Command = [self.build / "gisel-run", *self.target, *inputs]
        printed = run(command)
        if printed != self.expected:
            got, wanted = next(pair for pair in zip(printed.splitlines() + [""], self.expected.splitlines() + [""])
                               if pair[0] != pair[1])
            raise Failed(f"{' '.join(map(str, command))}\n    prints {got!r}, not {wanted!r}")

    def take(self, route: str) -> None:
        if route == "interpreter":
            self.check(self.ir)
        elif route != "mixed":
            self.check(self.compile(route, self.ir))
        else:
            halves = [self.ir.with_suffix(f".{half}.ll") for half in (0, 1)]
            for half, path in enumerate(halves):
                path.write_text(half_of(self.ir.read_text(), half))
            for compilers in (("gisel", "llc"), ("llc", "gisel")):
                self.check(*map(self.compile, compilers, halves))


def try_program(options: argparse.Namespace, work: Path, kind: str, seed: int) -> Counter[tuple[str, str]]:
    folder = work / f"{kind}-{seed}"
    folder.mkdir(exist_ok=True)
    source, native = folder / "program.c", folder / "native"
    source.write_text(GENERATORS[kind](seed, folder))
    clang: Command = [CLANG, "-w", "-fsigned-char", "-I", CSMITH_HEADERS, source]
    run([*clang, "-O0", "-o", native])
    try:
        expected = run([native], NATIVE_SECONDS)
    except Failed:
        return Counter({("native", "too slow"): 1})
    counts: Counter[tuple[str, str]] = Counter()
    for index, configuration in enumerate(options.config or CONFIGURATIONS):
        triple, _, cpu = configuration.partition("-")
        level, cpus = list(LEVELS)[(seed + index) % len(LEVELS)], [f"-mcpu={cpu}"] if cpu else []
        is_riscv = triple == "riscv64"  # The IR carries its features.
        cpus, for_clang = ([], [f"-march={cpu}", "-mno-relax"]) if is_riscv else (cpus, cpus)
        ir = folder / f"{configuration}{level}.ll"
        run([*clang, f"--target={triple}", *for_clang, *LEVELS[level], "-ffreestanding", "-nostdlibinc",
             "-I", work / "include", "-S", "-emit-llvm", "-o", ir])
        case = Case(options.build, ir, [f"-mtriple={triple}", *cpus, "-bpf-stack-size=32768"], expected)
        for route in ROUTES:
            try:
                case.take(route)
                counts[route, "agree"] += 1
            except Failed as failure:
                counts[route, "beyond llc" if route == "llc" else "FAIL"] += 1
                if route == "llc":
                    break
                print(f"FAIL {kind} seed {seed}, {configuration} {level}, {route}: {failure}", flush=True)
    if not any(outcome == "FAIL" for _, outcome in counts):
        shutil.rmtree(folder)
    return counts


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=seed_range, default=range(1, 11), help="such as 7 or 1-100 (default: 1-10)")
    parser.add_argument("--kind", choices=GENERATORS, action="append", help="which programs (default: all)")
    parser.add_argument("--config", choices=CONFIGURATIONS, action="append", help="which targets (default: all)")
    parser.add_argument("--jobs", "-j", type=int, default=os.cpu_count())
    parser.add_argument("--build", type=Path, default=Path(os.environ.get("GISEL_BUILD", ROOT / "build")))
    options = parser.parse_args()
    kinds = options.kind or list(GENERATORS)
    missing = [name for name in (CLANG, LLC, *["csmith"] * ("csmith" in kinds)) if not shutil.which(name)]
    missing += ["csmith's headers"] * ("csmith" in kinds and not CSMITH_HEADERS.is_dir())
    if missing:
        print(f"differential: needs {', '.join(missing)}", file=sys.stderr)
        return 2

    work = Path(tempfile.mkdtemp(prefix="gisel-differential-"))
    (work / "include").mkdir()
    for name, text in HEADERS.items():
        (work / "include" / name).write_text(text)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = [pool.submit(try_program, options, work, kind, seed) for seed in options.seeds for kind in kinds]
        counts = sum((result.result() for result in results), Counter[tuple[str, str]]())
    for route in ("native", *ROUTES):
        if outcomes := [f"{count} {outcome}" for (name, outcome), count in sorted(counts.items()) if name == route]:
            print(f"{route}: {', '.join(outcomes)}")
    if any(outcome == "FAIL" for _, outcome in counts):
        print(f"The files of the failures are in {work}.")
        return 1
    shutil.rmtree(work)
    return 0 if counts["gisel", "agree"] else 1


if __name__ == "__main__":
    sys.exit(main())
