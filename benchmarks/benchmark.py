#!/usr/bin/env python3
"""Measures gisel beside llc: time, memory, time per pass, executed instructions, code size and latency.

It wants a release build and an idle machine. docs/performance.md describes the method.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from workload import MACHINES, Command, Workload, run

ROOT = Path(__file__).resolve().parent.parent
LLC: Command = ["llc-22", "-relocation-model=static"]


@dataclass
class Setting:
    build: Path
    workload: Workload
    rounds: int

    @property
    def gisel(self) -> Command:
        return [self.build / "gisel"]

    @property
    def output(self) -> Path:
        """Absent, so that no run pays for deleting the output of another."""
        path = self.workload.folder / "output"
        path.unlink(missing_ok=True)
        return path


def processor_seconds(command: Command) -> float:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stdin=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return float(usage.ru_utime + usage.ru_stime)


def peak_mebibytes(command: Command) -> float:
    """Through GNU time, since a child's own count starts at its parent's."""
    return int(run(["time", "-f", "%M", *command]).stderr.split()[-1]) / 1024


def race(setting: Setting, commands: list[Command], files: list[Path]) -> list[float]:
    """The median milliseconds that each command takes for all the files. The commands take turns."""
    rounds = [[sum(processor_seconds([*command, file, "-o", setting.output]) for file in files)
               for command in commands] for _ in range(setting.rounds)]
    return [1000 * statistics.median(times) for times in zip(*rounds)]


def print_table(*rows: list[str]) -> None:
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def selected_by_llc(machine: Command, files: list[Path]) -> list[Path]:
    """llc's MIR for each file, unless it is malformed and llc cannot read it back."""
    for file in files:
        run([*LLC, *machine, "-O0", "-stop-after=finalize-isel", file, "-o", file.with_suffix(".mir")])
    return [mir for mir in (file.with_suffix(".mir") for file in files)
            if not subprocess.run([*LLC, *machine, "-run-pass=none", mir, "-o", "-"], capture_output=True).returncode]


def measure_speed(setting: Setting) -> None:
    jobs = {"select": ("-stop-after=instruction-select", "-stop-after=finalize-isel"),
            "object": ("-filetype=obj", "-filetype=obj"), "MIR in and out": ("-run-pass=none", "-run-pass=none")}
    rows: list[list[str]] = []
    for job, (ours, theirs) in jobs.items():
        for name, machine in MACHINES.items():
            for level in ("-O2", "-O0"):
                files = setting.workload.ir(name, level)
                if job == "MIR in and out":
                    files = selected_by_llc(machine, files)
                commands = [[*setting.gisel, *machine, ours], [*LLC, *machine, "-O0", theirs]]
                gisel, llc = race(setting, commands, files)
                largest = max(files, key=lambda file: file.stat().st_size)
                memory = [peak_mebibytes([*command, largest, "-o", setting.output]) for command in commands]
                rows.append([job, f"{name}, clang {level}", f"{gisel:.1f}", f"{llc:.0f}", f"{llc / gisel:.1f}",
                             f"{memory[0]:.1f}", f"{memory[1]:.0f}"])
    print_table(["Job", "Input", "gisel, ms", "llc -O0, ms", "Speed-up", "gisel, MiB", "llc, MiB"], *rows)


def measure_passes(setting: Setting) -> None:
    shares: dict[str, list[str]] = defaultdict(list)
    for name, machine in MACHINES.items():
        times: dict[str, float] = defaultdict(float)
        for file in setting.workload.ir(name, "-O2") * setting.rounds:
            report = run([*setting.gisel, *machine, "-filetype=obj", "-time-passes", file, "-o", setting.output])
            for milliseconds, phase in re.findall(r"([\d.]+) ms +[\d.]+% +(\S+)", report.stderr):
                times[phase] += float(milliseconds)
        total = times.pop("total")
        for phase, spent in times.items():
            shares[phase].append(f"{spent / total:.0%}")
    print_table(["Pass", *MACHINES], *([phase, *row] for phase, row in shares.items()))


def judge_code(setting: Setting, compiler: Command, file: Path) -> tuple[str, int, int]:
    """What the object prints, the instructions that it executes, and its bytes of code."""
    output = setting.output
    run([*compiler, "-filetype=obj", file, "-o", output])
    done = run([setting.build / "gisel-run", "-stats", output])
    sizes = re.findall(r"(?m)^\.text\S* +(\d+)", run(["llvm-size-22", "-A", output]).stdout)
    return done.stdout, int(re.findall(r"\d+", done.stderr)[0]), sum(map(int, sizes))


def measure_code(setting: Setting) -> None:
    rows: list[list[str]] = []
    for name, machine in MACHINES.items():
        files = setting.workload.ir(name, "-O2")
        peers = [judge_code(setting, [*LLC, *machine, "-O2"], file) for file in files]
        for label, compiler in (("gisel", setting.gisel), ("llc -O0", [*LLC, "-O0"])):
            pairs = [(judge_code(setting, [*compiler, *machine], file), peer) for file, peer in zip(files, peers)]
            for file, (result, peer) in zip(files, pairs):
                if result[0] != peer[0]:
                    sys.exit(f"{file.name} prints {result[0]!r} through {label}, but {peer[0]!r} through llc -O2")
            rows.append([name, label, f"{statistics.geometric_mean(a[1] / b[1] for a, b in pairs):.2f}",
                         f"{statistics.geometric_mean(a[2] / b[2] for a, b in pairs):.2f}"])
    print_table(["Target", "Compiler", "Executed instructions, llc -O2 = 1", "Code size, llc -O2 = 1"], *rows)


def measure_latency(setting: Setting) -> None:
    def median_microseconds(command: Command) -> str:
        return f"{1e6 * statistics.median(processor_seconds(command) for _ in range(10 * setting.rounds)):.0f}"

    tiny: Command = ["-mtriple=bpfel", "-filetype=obj", ROOT / "examples" / "add.ll", "-o", "-"]
    explain: Command = [setting.build / "gisel-rules", "explain", "-mtriple=riscv32",
                        f"-rules={ROOT}/examples/rules/riscv32.yaml", "G_CTLZ", "s32", "s65"]
    embedded = map(str.split, run([setting.build / "benchmarks" / "latency"]).stdout.splitlines())
    print_table(["Task", "Microseconds"],
                *([f"A new context to machine code, 50 instructions, {triple}", f"{float(median):.0f}"]
                  for triple, _, median, _ in embedded),
                ["`gisel` on `examples/add.ll`", median_microseconds([*setting.gisel, *tiny])],
                ["`llc -O0` on the same", median_microseconds([*LLC, "-O0", *tiny])],
                ["`gisel-rules explain G_CTLZ s32 s65`, with `riscv32.yaml`", median_microseconds(explain)])


def measure_toy(setting: Setting) -> None:
    print(run([sys.executable, "-B", ROOT / "benchmarks" / "toy_code.py", "--build", setting.build]).stdout)


PARTS: dict[str, Callable[[Setting], None]] = {
    "speed": measure_speed, "passes": measure_passes, "code": measure_code, "latency": measure_latency,
    "toy": measure_toy}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="which parts (default: all)")
    parser.add_argument("--programs", type=int, default=12, help="how many from csmith (default: 12)")
    parser.add_argument("--rounds", type=int, default=5, help="of each timing (default: 5)")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="gisel-benchmark-") as folder:
        setting = Setting(options.build, Workload(Path(folder), options.programs), options.rounds)
        try:
            for part in options.only or PARTS:
                PARTS[part](setting)
        except subprocess.CalledProcessError as error:
            sys.exit(f"benchmark: {error}\n{error.stderr or ''}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
