"""Checks standard input against the CHECK lines of a file: the part of LLVM's FileCheck that the tests use.

Directives: CHECK, -NEXT, -SAME, -EMPTY, -NOT, -DAG, -LABEL and -COUNT-n. Patterns: text, {{regex}},
[[NAME:regex]], [[NAME]] and [[@LINE+n]].
"""

import argparse
import re
import sys

PIECE = re.compile(r"\{\{(.*?\}*)\}\}|\[\[#?@LINE *([-+] *\d+)?\]\]|\[\[(\w+)(?::(.*?\]*))?\]\]")


class Mismatch(Exception):
    pass


class Check:
    def __init__(self, kind: str, pattern: str, line: int, text: str) -> None:
        self.kind, self.pattern, self.line, self.text = kind, pattern, line, text


class Checker:
    def __init__(self, text: str, whole_lines: bool) -> None:
        self.text, self.whole_lines = text, whole_lines
        self.variables: dict[str, str] = {}

    def fail(self, check: Check, why: str, position: int) -> Mismatch:
        start = self.text.rfind("\n", 0, position) + 1
        excerpt = "\n".join(self.text[start:].splitlines()[:12])
        return Mismatch(f"{check.line}: {why}\n{check.text}\nthe input, from line "
                        f"{self.text.count(chr(10), 0, start) + 1}:\n{excerpt}")

    def regex_of(self, check: Check) -> "re.Pattern[str]":
        parts, defined, end = [], set(), 0
        for piece in PIECE.finditer(check.pattern):
            regex, line_offset, name, definition = piece.groups()
            parts.append(re.escape(check.pattern[end:piece.start()]))
            end = piece.end()
            if regex is not None:
                parts.append(f"(?:{regex})")
            elif name is None:
                parts.append(str(check.line + int((line_offset or "0").replace(" ", ""))))
            elif definition is not None:
                parts.append(f"(?P<{name}>{definition})")
                defined.add(name)
            elif name in defined or name in self.variables:
                parts.append(f"(?P={name})" if name in defined else re.escape(self.variables[name]))
            else:
                raise self.fail(check, f"the variable {name} is not defined", 0)
        whole = "".join(parts) + re.escape(check.pattern[end:])
        return re.compile(f"^ ?{whole} ?$" if self.whole_lines and check.kind != "NOT" else whole, re.MULTILINE)

    def find(self, check: Check, start: int, end: int) -> "re.Match[str]":
        match = self.regex_of(check).search(self.text, start, end)
        if not match:
            raise self.fail(check, "no match", start)
        self.variables.update(match.groupdict())
        return match

    def exclude(self, checks: list[Check], start: int, end: int) -> None:
        for check in checks:
            if match := self.regex_of(check).search(self.text, start, end):
                raise self.fail(check, "a match where there must be none", match.start())

    def find_in_any_order(self, group: list[Check], start: int, end: int) -> tuple[int, int]:
        spans: list[tuple[int, int]] = []
        for check in group:
            span = self.find(check, start, end).span()
            while overlaps := [taken for taken in spans if taken[0] < span[1] and span[0] < taken[1]]:
                span = self.find(check, overlaps[0][1], end).span()
            spans.append(span)
        return min(span[0] for span in spans), max(span[1] for span in spans)

    def find_next(self, check: Check, start: int, end: int) -> tuple[int, int]:
        if check.kind == "EMPTY":
            line_end = self.text.find("\n", start)
            if line_end < 0 or self.text[line_end + 1:line_end + 2] not in ("\n", ""):
                raise self.fail(check, "the next line is not empty", start)
            return line_end + 1, line_end + 1
        match = self.find(check, start, end)
        distance = {"NEXT": 1, "SAME": 0}.get(check.kind)
        if distance is not None and self.text.count("\n", start, match.start()) != distance:
            raise self.fail(check, "the match is on another line", start)
        return match.span()

    def check_section(self, checks: list[Check], position: int, end: int) -> None:
        excluded: list[Check] = []
        while checks:
            count = 1
            if checks[0].kind == "NOT":
                excluded.append(checks[0])
            else:
                if checks[0].kind == "DAG":
                    count = next((i for i, check in enumerate(checks) if check.kind != "DAG"), len(checks))
                    first, last = self.find_in_any_order(checks[:count], position, end)
                else:
                    first, last = self.find_next(checks[0], position, end)
                self.exclude(excluded, position, first)
                excluded, position = [], last
            checks = checks[count:]
        self.exclude(excluded, position, end)

    def check_all(self, checks: list[Check], everywhere: list[Check]) -> None:
        """Labels are found first, and cut the input into sections that are checked apart."""
        position, section = 0, list(everywhere)
        for check in checks:
            section.append(check)
            if check.kind == "LABEL":
                end = self.find(check, position, len(self.text)).end()
                self.check_section(section, position, end)
                position, section = end, []
            if check.kind != "NOT" and check.kind != "DAG":
                section += everywhere
        self.check_section(section, position, len(self.text))


def read_checks(lines: list[str], prefixes: list[str], fold: bool) -> list[Check]:
    directive = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, prefixes))})"
                           r"(?:-(NEXT|SAME|EMPTY|NOT|DAG|LABEL)|-COUNT-(\d+))?:(.*)")
    checks, used = [], set()
    for number, line in enumerate(lines, 1):
        if (match := directive.search(line)) and not re.match(r"\W*(RUN|COM):", line):
            pattern = re.sub(r"[ \t]+", " ", match[4]).strip() if fold else match[4].strip()
            if not pattern and match[2] != "EMPTY":
                raise Mismatch(f"{number}: an empty pattern")
            checks += [Check(match[2] or "", pattern, number, line.strip())] * int(match[3] or 1)
            used.add(match[1])
    if unused := [prefix for prefix in prefixes if prefix not in used]:
        raise Mismatch(f"1: no line has the prefix {unused[0]}")
    return checks


def main() -> int:
    parser = argparse.ArgumentParser(prog="FileCheck", description=__doc__)
    parser.add_argument("file")
    for name in ("check-prefix", "check-prefixes"):
        parser.add_argument(f"--{name}", f"-{name}", dest="prefixes", action="append", default=[])
    parser.add_argument("--implicit-check-not", "-implicit-check-not", action="append", default=[])
    parser.add_argument("--input-file", "-input-file")
    for name in ("match-full-lines", "strict-whitespace", "allow-empty"):
        parser.add_argument(f"--{name}", f"-{name}", action="store_true")
    options = parser.parse_args()
    with open(options.input_file or 0, encoding="utf-8", errors="surrogateescape") as stream:
        text = stream.read()
    with open(options.file, encoding="utf-8", errors="surrogateescape") as stream:
        lines = stream.read().split("\n")
    fold = not options.strict_whitespace
    try:
        if not text and not options.allow_empty:
            raise Mismatch("1: the input is empty")
        checks = read_checks(lines, ",".join(options.prefixes or ["CHECK"]).split(","), fold)
        everywhere = [Check("NOT", each, 1, f"--implicit-check-not={each}") for each in options.implicit_check_not]
        Checker(re.sub(r"[ \t]+", " ", text) if fold else text, options.match_full_lines).check_all(checks, everywhere)
    except Mismatch as mismatch:
        sys.stderr.buffer.write(f"{options.file}:{mismatch}\n".encode(errors="replace"))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
