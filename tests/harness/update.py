"""Rewrites a test's CHECK lines from what its RUN lines print.

Each RUN line of the form `... | FileCheck %s [--check-prefix=P]` that prints MIR gives one block of checks in
each function. Virtual registers become variables, so a test survives changes in numbering.
"""

import re
import sys
import tempfile
from pathlib import Path

from . import shell

CHECKED_RUN = re.compile(r"(.*)\| *FileCheck +\S+(?: +--?check-prefix[= ](\S+))?$")
PRINTED_FUNCTION = re.compile(r"(?ms)^name: +(.*?)\n.*?^body: +\|\n(.*?)^\.\.\.$")


def as_patterns(body: str) -> list[str]:
    names: dict[str, str] = {}
    patterns = []
    for line in filter(None, map(str.strip, body.splitlines())):
        opcode = re.search(r"= (?:[a-z-]+ )*(?:G_)?([A-Za-z]\w*)", line)
        stem = opcode[1].upper().replace("CONSTANT", "C") if opcode else "R"

        def name_of(register: "re.Match[str]") -> str:
            if register[0] in names:
                return f"[[{names[register[0]]}]]"
            count = sum(re.fullmatch(rf"{stem}(_\d+)?", name) is not None for name in names.values())
            names[register[0]] = f"{stem}_{count}" if count else stem
            return f"[[{names[register[0]]}:%[0-9]+]]"

        literal = re.sub(r"\{\{|\[\[", lambda brackets: "{{" + re.escape(brackets[0]) + "}}", line)
        patterns.append(re.sub(r"%\d+\b", name_of, literal))
    return patterns


def checks_of(prefix: str, name: str, body: str) -> list[str]:
    lines = [f"; {prefix}-LABEL: name: {name}{{{{$}}}}"]
    is_run = False
    for pattern in as_patterns(body):
        is_header = re.match(r"bb\.\d|successors:|liveins:", pattern) is not None
        lines.append(f"; {prefix}{'-NEXT' if is_run and not is_header else ''}: {pattern}")
        is_run = not is_header
    return lines


def insert_checks(lines: list[str], checks: dict[str, list[str]]) -> list[str]:
    """The checks of a function go after its `define` line, or in MIR after its `body:` line."""
    is_mir = any(re.match(r"body: +\|", line) for line in lines)
    result, name = [], ""
    for line in lines:
        result.append(line)
        if found := re.match(r"name: +(.*)" if is_mir else r'define [^@]*@("[^"]*"|[-\w.$]+)', line):
            name = found[1].strip("'\" ")
        if line.startswith("body:" if is_mir else "define "):
            result += [f"  {check}" for check in checks.get(name, [])]
    return result


def update_checks(path: Path, build: Path) -> bool:
    checks: dict[str, list[str]] = {}
    prefixes = []
    with tempfile.TemporaryDirectory() as scratch:
        for command in shell.run_lines(path, Path(scratch)):
            checked = CHECKED_RUN.match(command)
            status, output = shell.run(checked[1] if checked else command, build, Path(scratch))
            functions = PRINTED_FUNCTION.findall(output) if checked else []
            if checked and status != 0:
                print(f"{path}: {command}\n{output}", file=sys.stderr)
                return False
            if checked and functions and (prefix := checked[2] or "CHECK") not in prefixes:
                prefixes.append(prefix)
                for name, body in functions:
                    checks.setdefault(name.strip("'\" "), []).extend(checks_of(prefix, name, body))
    if not prefixes:
        print(f"{path}: no RUN line pipes MIR into FileCheck", file=sys.stderr)
        return False
    old_check = re.compile(rf"\s*[;#] *({'|'.join(map(re.escape, prefixes))})(-[A-Z]+)?:")
    kept = [line for line in path.read_text().splitlines() if not old_check.match(line)]
    path.write_text("\n".join(insert_checks(kept, checks)) + "\n")
    return True
