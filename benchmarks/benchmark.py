#!/usr/bin/env python3
"""Measures gisel beside llc: time, memory, time per pass, executed instructions, code size and latency.

It needs a release build, and wants an idle machine. docs/performance.md describes the method.
"""

import argparse
import json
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

from workload import MACHINES, Command, Workload, for_each_file, run

ROOT = Path(__file__).resolve().parent.parent
LLC: Command = ["llc-22", "-relocation-model=static"]
# RISC-V is measured against LLVM's own GlobalISel, which leaves to SelectionDAG the functions that it cannot select.
SELECTORS: dict[str, Command] = {"RISC-V": ["-global-isel", "-global-isel-abort=2"]}
LEVELS = ("-O2", "-O0")
OBJECT = "-filetype=obj"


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

    def gisel_for(self, machine: str, *options: str) -> Command:
        return [*self.gisel, *MACHINES[machine], *options]


def llc_for(machine: str, *options: str) -> Command:
    return [*LLC, *MACHINES[machine], *SELECTORS.get(machine, []), *options]


def require_release_build(build: Path) -> None:
    """Reads the compiler's real arguments, because CFLAGS can override the build type."""
    commands = json.loads((build / "compile_commands.json").read_text())
    for arguments in (entry["command"].split() for entry in commands if entry["file"].endswith("pipeline/passes.c")):
        level = ["-O0", *(word for word in arguments if word.startswith("-O"))][-1]
        faults = [word for word in arguments if word.startswith(("-fsanitize=", "--coverage"))]
        if level not in ("-O2", "-O3"):
            faults.append(level)
        if faults:
            sys.exit(f"benchmark: {build} is compiled with {' '.join(faults)}, so its times would mislead; "
                     "use a release build, as `meson setup` makes by default")


def processor_seconds(command: Command) -> float:
    with tempfile.TemporaryFile() as messages:
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=messages) as child:
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            messages.seek(0)
            raise subprocess.CalledProcessError(child.returncode, command, stderr=messages.read().decode("latin-1"))
    return float(usage.ru_utime + usage.ru_stime)


def peak_mebibytes(command: Command) -> float:
    """Through GNU time, since a child's own count starts at its parent's."""
    return int(run(["time", "-f", "%M", *command]).stderr.split()[-1]) / 1024


def race(setting: Setting, commands: list[Command], files: list[Path]) -> list[float]:
    """The median milliseconds that each command takes for all the files. The commands take turns."""
    rounds = [[sum(processor_seconds([*command, file, "-o", setting.output]) for file in files)
               for command in commands] for _ in range(setting.rounds)]
    return [1000 * statistics.median(times) for times in zip(*rounds)]


def two_digits(ratio: float) -> str:
    """Such as 0.18, 7.0 and 120: timings vary too much for a third significant digit."""
    rounded = float(f"{ratio:.2g}")
    return f"{rounded:.0f}" if rounded >= 10 else f"{rounded:#.2g}"


def print_table(title: str, *rows: list[str]) -> None:
    print(f"{title}:\n")
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def contestants(setting: Setting, machine: str, ours: str, theirs: str) -> list[Command]:
    """gisel at each of LEVELS, and then llc -O0 and llc -O2."""
    return [*(setting.gisel_for(machine, level, ours) for level in LEVELS),
            llc_for(machine, "-O0", theirs), llc_for(machine, "-O2", theirs)]


def print_race(setting: Setting, title: str, inputs: tuple[str, ...], ours: str, theirs: str) -> None:
    """`inputs` are the levels at which clang makes the IR. `ours` and `theirs` are the options that name the job."""
    rows: list[list[str]] = []
    for machine in MACHINES:
        for clang_level in inputs:
            *gisel, llc_o0, llc_o2 = race(setting, contestants(setting, machine, ours, theirs),
                                          setting.workload.ir(machine, clang_level))
            rows += [[f"{machine}, clang {clang_level}", level, f"{time:.1f}", f"{llc_o0:.0f}", f"{llc_o2:.0f}",
                      two_digits(llc_o0 / time), two_digits(llc_o2 / time)] for level, time in zip(LEVELS, gisel)]
    print_table(title, ["Input", "gisel at", "gisel, ms", "llc -O0, ms", "llc -O2, ms", "Speed-up over llc -O0",
                        "Speed-up over llc -O2"], *rows)


def measure_objects(setting: Setting) -> None:
    print_race(setting, "IR to an object", LEVELS, OBJECT, OBJECT)


def measure_memory(setting: Setting) -> None:
    rows: list[list[str]] = []
    for machine in MACHINES:
        largest = max(setting.workload.ir(machine, "-O2"), key=lambda file: file.stat().st_size)
        *gisel, llc_o0, llc_o2 = (peak_mebibytes([*command, largest, "-o", setting.output])
                                  for command in contestants(setting, machine, OBJECT, OBJECT))
        rows += [[machine, level, f"{peak:.1f}", f"{llc_o0:.0f}", f"{llc_o2:.0f}", two_digits(peak / llc_o0),
                  two_digits(peak / llc_o2)] for level, peak in zip(LEVELS, gisel)]
    print_table("Peak memory for the object of the largest clang -O2 program",
                ["Target", "gisel at", "gisel, MiB", "llc -O0, MiB", "llc -O2, MiB", "Ratio to llc -O0",
                 "Ratio to llc -O2"], *rows)


def measure_selection(setting: Setting) -> None:
    print_race(setting, "IR to selected MIR", ("-O2",), "-stop-after=instruction-select", "-stop-after=finalize-isel")


def selected_by_llc(machine: str, files: list[Path]) -> list[Path]:
    """llc's MIR for each file, unless it is malformed and llc cannot read it back."""
    def select(file: Path) -> Path | None:
        mir = file.with_suffix(".mir")
        run([*llc_for(machine, "-O0", "-stop-after=finalize-isel"), file, "-o", mir])
        reread = subprocess.run([*llc_for(machine, "-run-pass=none"), mir, "-o", "-"], capture_output=True)
        return None if reread.returncode else mir

    return [mir for mir in for_each_file(select, files) if mir]


def measure_mir(setting: Setting) -> None:
    """No pass runs, so the level of optimization makes no difference."""
    rows: list[list[str]] = []
    for machine in MACHINES:
        files = selected_by_llc(machine, setting.workload.ir(machine, "-O2"))
        if files:
            gisel, llc = race(setting, [setting.gisel_for(machine, "-run-pass=none"),
                                        llc_for(machine, "-O0", "-run-pass=none")], files)
            rows.append([machine, str(len(files)), f"{gisel:.1f}", f"{llc:.0f}", two_digits(llc / gisel)])
    print_table("Reading and printing the MIR that llc selected",
                ["Target", "Files", "gisel, ms", "llc, ms", "Speed-up"], *rows)


def pass_shares(setting: Setting, machine: str, level: str) -> dict[str, float]:
    times: dict[str, float] = defaultdict(float)
    for file in setting.workload.ir(machine, "-O2") * setting.rounds:
        report = run([*setting.gisel_for(machine, level, OBJECT, "-time-passes"), file, "-o", setting.output])
        for milliseconds, phase in re.findall(r"([\d.]+) ms +[\d.]+% +(\S+)", report.stderr):
            times[phase] += float(milliseconds)
    total = times.pop("total")
    return {phase: spent / total for phase, spent in times.items()}


def measure_passes(setting: Setting) -> None:
    columns = {f"{machine} {level}": pass_shares(setting, machine, level) for level in LEVELS for machine in MACHINES}
    phases = dict.fromkeys(phase for shares in columns.values() for phase in shares)
    rows = [[phase, *(f"{shares.get(phase, 0):.0%}" for shares in columns.values())] for phase in phases]
    print_table("Shares of gisel's time for objects of the clang -O2 programs", ["Pass", *columns],
                *(row for row in rows if set(row[1:]) != {"0%"}))


@dataclass
class Code:
    printed: str
    executed: int  # Instructions.
    size: int  # Bytes.
    fallbacks: int  # The functions that LLVM's GlobalISel left to SelectionDAG.


def judge_code(setting: Setting, compiler: Command, files: list[Path]) -> list[Code]:
    def judge(file: Path) -> Code:
        output = file.with_suffix(".o")
        messages = run([*compiler, OBJECT, file, "-o", output]).stderr
        done = run([setting.build / "gisel-run", "-stats", output])
        sizes = re.findall(r"(?m)^\.text\S* +(\d+)", run(["llvm-size-22", "-A", output]).stdout)
        return Code(done.stdout, int(re.findall(r"\d+", done.stderr)[0]), sum(map(int, sizes)),
                    messages.count("used fallback path"))

    return for_each_file(judge, files)


def measure_code(setting: Setting) -> None:
    rows: list[list[str]] = []
    remarks: list[str] = []
    for machine in MACHINES:
        files = setting.workload.ir(machine, "-O2")
        compilers = {f"gisel {level}": setting.gisel_for(machine, level) for level in LEVELS}
        compilers |= {f"llc {level}": llc_for(machine, level) for level in LEVELS}
        if machine in SELECTORS:
            compilers["llc -O2, SelectionDAG"] = [*LLC, *MACHINES[machine], "-O2"]
        results = {label: judge_code(setting, compiler, files) for label, compiler in compilers.items()}
        for label, codes in results.items():
            for file, code, peer in zip(files, codes, results["llc -O2"]):
                if code.printed != peer.printed:
                    sys.exit(f"{file.name} prints {code.printed!r} through {label}, "
                             f"but {peer.printed!r} through llc -O2")
            if label in ("llc -O0", "llc -O2"):
                if machine in SELECTORS:
                    remarks.append(f"On {machine}, the GlobalISel of {label} left "
                                   f"{sum(code.fallbacks for code in codes)} functions to SelectionDAG.\n")
                continue
            peers = [list(zip(codes, results[peer_label])) for peer_label in ("llc -O0", "llc -O2")]
            ratios = [*(statistics.geometric_mean(a.executed / b.executed for a, b in pairs) for pairs in peers),
                      *(statistics.geometric_mean(a.size / b.size for a, b in pairs) for pairs in peers)]
            rows.append([machine, label, *(f"{ratio:.2f}" for ratio in ratios)])
    print_table("The code of the clang -O2 programs",
                ["Target", "Compiler", "Executed, llc -O0 = 1", "Executed, llc -O2 = 1", "Size, llc -O0 = 1",
                 "Size, llc -O2 = 1"], *rows)
    print("".join(remarks), flush=True)


def measure_latency(setting: Setting) -> None:
    def median_microseconds(command: Command) -> str:
        return f"{1e6 * statistics.median(processor_seconds(command) for _ in range(10 * setting.rounds)):.0f}"

    tiny: Command = ["-mtriple=bpfel", "-filetype=obj", ROOT / "examples" / "add.ll", "-o", "-"]
    explain: Command = [setting.build / "gisel-rules", "explain", "-mtriple=riscv32",
                        f"-rules={ROOT}/examples/rules/riscv32.yaml", "G_CTLZ", "s32", "s65"]
    embedded = map(str.split, run([setting.build / "benchmarks" / "latency"]).stdout.splitlines())
    print_table("Latency", ["Task", "Microseconds"],
                *([f"A new context to machine code, 50 instructions, {triple}", f"{float(median):.0f}"]
                  for triple, _, median, _ in embedded),
                ["`gisel` on `examples/add.ll`", median_microseconds([*setting.gisel, *tiny])],
                ["`llc -O0` on the same", median_microseconds([*LLC, "-O0", *tiny])],
                ["`gisel-rules explain G_CTLZ s32 s65`, with `riscv32.yaml`", median_microseconds(explain)])


def measure_toy(setting: Setting) -> None:
    print(run([sys.executable, "-B", ROOT / "benchmarks" / "toy_code.py", "--build", setting.build]).stdout)


PARTS: dict[str, Callable[[Setting], None]] = {
    "objects": measure_objects, "memory": measure_memory, "select": measure_selection, "mir": measure_mir,
    "passes": measure_passes, "code": measure_code, "latency": measure_latency, "toy": measure_toy}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="which parts (default: all)")
    parser.add_argument("--programs", type=int, default=12, help="how many from csmith (default: 12)")
    parser.add_argument("--rounds", type=int, default=3, help="of each timing (default: 3)")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="gisel-benchmark-") as folder:
        setting = Setting(options.build, Workload(Path(folder), options.programs), options.rounds)
        try:
            require_release_build(options.build)
            for part in options.only or PARTS:
                PARTS[part](setting)
        except subprocess.CalledProcessError as error:
            sys.exit(f"benchmark: {error}\n{error.stderr or ''}")
        except OSError as error:
            sys.exit(f"benchmark: {error}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
