"""The three kinds of test, and how each is found and judged."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import shell

ROOT = shell.ROOT
SCRIPT_SUFFIXES = (".ll", ".mir", ".test")
SESSION = re.compile(r"(?ms)^(?:<!-- requires: ([^>]*?) -->\n)?```console\n(.*?)^```")
COMMAND_AND_OUTPUT = re.compile(r"(?m)^\$ ((?:.*\\\n|.*<<'?EOF'?\n(?:.*\n)*?(?=EOF$))*.*)\n((?:(?!\$ ).*\n)*)")


@dataclass(frozen=True)
class Result:
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    detail: str = ""


def failure(command: str, output: str, passed: int = 0, failed: int = 1) -> Result:
    return Result(passed, failed, detail=f"\n    $ {command}\n" + re.sub(r"(?m)^", "    ", output[-4000:].rstrip()))


def is_test(path: Path) -> bool:
    if "Inputs" in path.parts:
        return False
    if path.suffix == ".md":
        return SESSION.search(path.read_text()) is not None
    return path.suffix in SCRIPT_SUFFIXES or path.match("test_*.c")


def find_tests(paths: list[Path]) -> list[Path]:
    """Unit tests come first: they take longest."""
    found = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path]) if is_test(file)]
    return sorted(found, key=lambda path: path.suffix != ".c")


def missing_programs(names: str, build: Path) -> list[str]:
    return [name for name in re.split(r"[,\s]+", names) if name and not shell.has_program(name, build)]


def run_unit_test(path: Path, build: Path, scratch: Path) -> Result:
    status, output = shell.run(path.stem, build, scratch)
    summary = re.search(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)", output)
    total, failed = (int(summary[1]), int(summary[2]) + int(summary[3])) if summary else (0, 0)
    return Result(total) if status == 0 and total else failure(path.stem, output, total - failed, max(failed, 1))


def run_script(path: Path, build: Path, scratch: Path) -> Result:
    required = " ".join(re.findall(r"(?m)^\W*REQUIRES:(.*)", path.read_text(errors="replace")))
    if missing := missing_programs(required, build):
        return Result(skipped=1, detail=f" (needs {', '.join(missing)})")
    commands = shell.run_lines(path, scratch)
    for command in commands:
        status, output = shell.run(command, build, scratch)
        if status == 77:
            return Result(skipped=1, detail=f" ({output.strip()[-200:]})")
        if status != 0:
            return failure(command, f"{output}exit status {status}")
    return Result(1) if commands else failure("", "it has no RUN line; other files belong in a folder named Inputs")


def shows(expected: str, output: str) -> bool:
    """Whether the output is the expected text, in which `...` stands for anything, or for any lines."""
    pattern = ""
    for line in expected.splitlines():
        parts = [re.escape(part) for part in line.rstrip().split("...")]
        pattern += r"(?:.*\n)*?" if line.strip() == "..." else ".*".join(parts) + r"\n"
    return re.fullmatch(pattern, "".join(line.rstrip() + "\n" for line in output.splitlines())) is not None


def run_sessions(path: Path, build: Path, scratch: Path) -> Result:
    """Each `$ ` line of a console block runs in a copy of the project's top folder. If the block shows no
    output for it, it only has to succeed."""
    for name in ("dev", "examples", "include", "tests", "docs", "benchmarks"):
        (scratch / name).symlink_to(ROOT / name)
    (scratch / "build").symlink_to(build)
    skipped: list[str] = []
    for required, block in SESSION.findall(path.read_text()):
        if missing := missing_programs(required, build):
            skipped += missing
            continue
        for command, expected in COMMAND_AND_OUTPUT.findall(block):
            status, output = shell.run(command, build, scratch)
            if not (shows(expected, output) and status < 126 if expected.strip() else status == 0):
                return failure(command, f"{output}exit status {status}; the page shows:\n{expected}")
    return Result(skipped=1, detail=f" (part needs {', '.join(sorted(set(skipped)))})") if skipped else Result(1)


def run_test(path: Path, build: Path) -> Result:
    run = run_unit_test if path.suffix == ".c" else run_sessions if path.suffix == ".md" else run_script
    with tempfile.TemporaryDirectory(prefix="gisel-test-") as scratch:
        return run(path, build, Path(scratch))
