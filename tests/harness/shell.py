"""Runs the commands of a test in bash, with the tools of a build and stand-ins for LLVM's."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TIMEOUT_SECONDS = 300
LLVM_VERSION = 22
PYTHON = shlex.quote(sys.executable)
SUBSTITUTION: "re.Pattern[str]" = re.compile(r"%python|%[sSt%]")

# `not` wants a refusal: a signal, a missing command or a sanitizer's report is none.
PRELUDE = f"""
set -o pipefail
FileCheck() {{ {PYTHON} -S {shlex.quote(str(HERE / "filecheck.py"))} "$@"; }}
split-file() {{ {PYTHON} -S {shlex.quote(str(HERE / "split_file.py"))} "$@"; }}
not() {{ "$@"; local status=$?; [ $status -ge 1 ] && [ $status -lt 126 ]; }}
"""


def environment(build: Path) -> dict[str, str]:
    folders = [build / name for name in ("", "examples", "benchmarks", "tests", "tests/api")]
    path = os.pathsep.join([*map(str, folders), f"/usr/lib/llvm-{LLVM_VERSION}/bin", os.environ["PATH"]])
    sanitizers = {f"{name}_OPTIONS": "exitcode=200:halt_on_error=1" for name in ("ASAN", "UBSAN", "TSAN")}
    return {**os.environ, **sanitizers, "PATH": path, "GISEL_BUILD": str(build), "GISEL_SOURCE": str(ROOT),
            "LC_ALL": "C.UTF-8"}


def has_program(name: str, build: Path) -> bool:
    """LLVM's programs count only in the version whose formats gisel writes."""
    versioned = f"{name}-{LLVM_VERSION}" if re.fullmatch(r"llc|lli|opt|clang|llvm-[a-z]+", name) else name
    return shutil.which(versioned, path=environment(build)["PATH"]) is not None


def run(command: str, build: Path, folder: Path) -> tuple[int, str]:
    """The exit status, and standard output and error together."""
    with subprocess.Popen(["bash", "-c", PRELUDE + command], cwd=folder, env=environment(build), start_new_session=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as shell:
        try:
            output = shell.communicate(timeout=TIMEOUT_SECONDS)[0]
        except subprocess.TimeoutExpired:
            os.killpg(shell.pid, signal.SIGKILL)
            return 124, f"still running after {TIMEOUT_SECONDS} s"
    return shell.returncode, output.decode(errors="replace")


def run_lines(path: Path, scratch: Path) -> list[str]:
    """The RUN lines of a file, joined at backslashes, with %s, %S, %t and %python replaced."""
    commands: list[str] = []
    for line in re.findall(r"(?m)^\W*RUN: *(.*?)\s*$", path.read_text(errors="replace")):
        if commands and commands[-1].endswith("\\"):
            commands[-1] = commands[-1][:-1] + line
        else:
            commands.append(line)
    values = {"%s": shlex.quote(str(path)), "%S": shlex.quote(str(path.parent)), "%%": "%", "%python": PYTHON,
              "%t": shlex.quote(str(scratch / "t"))}
    return [SUBSTITUTION.sub(lambda match: values[match[0]], command) for command in commands]
