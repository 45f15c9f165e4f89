"""Makes a fuzzer's first inputs from tests and examples, and its dictionary from the parser's own strings."""

import hashlib
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
LONGEST = 6000
TRIPLES = ("bpfel", "lanai", "bpfeb")
STAGES = ("irtranslator", "legalizer", "regbankselect", "instruction-select", "regalloc", "delay-slot-filler")
FUNCTION = re.compile(r"(?ms)^define [^\n]*?(@[-\w.$]+|@\"[^\"]*\")\((?:[^\n]*\}$|.*?^\})")
DEFINITION = re.compile(r"(?m)^(?:declare [^@]*|attributes )?([@%!#][-\w.$]+).*")
PARSERS = {
    "ir": ("ir/reader/*.[ch]", "irtranslator/intrinsics*.c", "mir/metadata.c", "targets/bpf/btf/*.c"),
    "mir": ("mir/text/*.c", "mir/opcode.c", "include/gisel/opcodes.def"),
    "rules": ("legalizer/file/*.c", "legalizer/*.[ch]"),
    "description": ("targets/description/*.c", "mir/rewrite/*.c", "mir/rewrite/*.def"),
    "assembly": ("codegen/mc/*.c", "irtranslator/constraints.c", "targets/*/assembly.c", "targets/*/encoding.c"),
    "elf": ("exec/simulator/*.c", "mir/interpret/host*.c"),
}


def dictionary(name: str) -> str:
    sources = "".join(path.read_text() for pattern in PARSERS[name] for path in ROOT.glob(pattern))
    words = set(re.findall(r'(?<!include )"([!#-\[\]-~]{2,40})"', sources))
    return "".join(f'"{word}"\n' for word in sorted(words))


def texts(folders: Iterable[Path], suffix: str) -> Iterator[str]:
    """The files of one kind, with those inside a split-file test, and without their comment lines."""
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if path.suffix not in (suffix, ".test", ".ll", ".mir"):
            continue
        pieces = [path.name, *re.split(r"(?m)^[;#]--- +(\S+) *\n", path.read_text(errors="replace"))]
        for name, text in zip(pieces[::2], pieces[1::2]):
            if name.endswith(suffix):
                yield re.sub(r"(?m)^\s*(?:;|# |#$).*\n", "", text)


def alone(function: re.Match[str], others: dict[str, str]) -> str:
    """A function with the lines that it refers to, directly or not."""
    lines, known = [function[0]], {function[1]}
    for line in lines:
        for name in re.findall(r"[@%!#][-\w.$]+", line):
            if name in others and name not in known:
                known.add(name)
                lines.append(others[name])
    return "\n".join(lines[1:] + lines[:1]) + "\n"


def ir_seeds(folders: list[Path]) -> Iterator[str]:
    for text in texts(folders, ".ll"):
        text = re.sub(r"(?m)^target .*\n", "", text)
        yield text
        heads = FUNCTION.sub(lambda function: f"declare void {function[1]}()", text)
        others = {line[1]: line[0] for line in DEFINITION.finditer(heads)}
        yield from (alone(function, others) for function in FUNCTION.finditer(text))


def compiled(gisel: Path, text: str, *options: str) -> bytes:
    command = [str(gisel), *options, "-o", "-"]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    return done.stdout if done.returncode == 0 else b""


def sample(seeds: Iterable[str], count: int) -> list[str]:
    short = [seed for seed in seeds if len(seed) < LONGEST // 4]
    return short[::max(1, len(short) // count)]


def mir_seeds(folders: list[Path], gisel: Path) -> Iterator[str]:
    for text in texts(folders, ".mir"):
        yield text
        yield from re.findall(r"(?ms)^---\s*\n.*?(?=^---|\Z)", text)
    for index, text in enumerate(sample(ir_seeds(folders), 600)):
        options = [f"-mtriple={TRIPLES[index % 2]}", f"-stop-after={STAGES[index // 2 % len(STAGES)]}"]
        mir = compiled(gisel, text, *options, *(["-simplify-mir"] if index % 7 else []))
        yield re.sub(r"(?m)^  target .*\n", "", mir.decode(errors="replace"))


def rule_seeds(folders: list[Path], gisel: Path) -> Iterator[str]:
    """Each set with the head of its file: alone, and on top of a target's rules."""
    dumps = [subprocess.run([str(gisel.with_name("gisel-rules")), "dump", f"-mtriple={triple}"], capture_output=True,
                            text=True, check=True).stdout for triple in TRIPLES[:2]]
    for text in [*texts(folders, ".yaml"), *dumps]:
        head, _, sets = re.sub(r"(?m)^extends: .*[./].*\n| # .*|[/\\]", "", text).partition("\nsets:\n")
        head = re.sub(r"(?m)^target: .*\n?", "", head)
        for index, one in enumerate(re.split(r"(?m)^(?=  - )", sets)):
            yield f"{('', 'extends: lanai', '', 'extends: bpf')[index % 4]}\n{head}\nsets:\n{one}"


def description_seeds(folders: list[Path], gisel: Path) -> Iterator[str]:
    """Each entry of a built-in target, as an addition to it; and each small machine, with some of its patterns."""
    for path in sorted([*ROOT.glob("targets/bpf/*.yaml"), *ROOT.glob("targets/lanai/*.yaml"),
                        ROOT / "combiner/combines.yaml"]):
        for key, entries in re.findall(r"(?m)^(\w+):\n((?: .*\n|\n)*)", re.sub(r" +# .*", "", path.read_text())):
            if key in ("instructions", "fields", "classes", "cpus", "features"):
                entries = re.sub(r"(?m)^(  |      )(?=[\w<>-]+: )", r"\1new_", entries)
            for entry in re.split(r"(?m)^(?=  \S)", entries):
                yield f"# {path.parent.name}\n{key}:\n{entry}"
    for text in texts(folders, ".yaml"):
        head, _, patterns = re.sub(r"(?m)^extends: .*\n|(?<=\S) +(?= )", "", text).partition("\npatterns:\n")
        yield from (f"{head}\npatterns:\n{group}" for group in patterns.split("\n\n") if group)


def unescaped(text: str) -> str:
    return re.sub(r"\\([0-7][0-9A-Fa-f])", lambda escape: chr(int(escape[1], 16)), text)


def assembly_seeds(folders: list[Path], gisel: Path) -> Iterator[str]:
    for text in texts(folders, ".ll"):
        for body, constraints in re.findall(r' asm [a-z ]*"([^"]*)", "([^"]*)"', text):
            yield f"{constraints or '~{memory}'}\n{unescaped(body)}"
    for text in texts(folders, ".test"):
        yield from ("\n" + unescaped(row) for row in re.findall(r"(?m)^\| \w+\|(.*)\|", text))
    listings = [compiled(gisel, text, f"-mtriple={TRIPLES[index % 2]}").decode(errors="replace")
                for index, text in enumerate(sample(ir_seeds(folders), 100))]
    yield from ("\n" + text for text in listings)
    for text in texts(folders, ".s"):
        lines = text.splitlines(keepends=True)
        yield "\n" + text
        yield from ("\n" + "".join(lines[start:start + 8]) for start in range(0, len(lines), 4))


def elf_seeds(folders: list[Path], gisel: Path) -> Iterator[bytes]:
    """Where there is no main, the first function becomes it."""
    seeds = list(ir_seeds(folders))
    for index, text in enumerate([seed for seed in seeds if "@main(" in seed] + sample(seeds, 200)):
        if "@main(" not in text and (function := FUNCTION.search(text)):
            text = text.replace(function[1] + "(", "@main(")
        yield compiled(gisel, text, f"-mtriple={TRIPLES[index % 3]}", "-filetype=obj")


def seeds(name: str, folders: list[Path], gisel: Path) -> set[bytes]:
    makers = {"mir": mir_seeds, "rules": rule_seeds, "description": description_seeds, "assembly": assembly_seeds}
    if name == "elf":
        made = set(elf_seeds(folders, gisel))
    else:
        made = {text.encode() for text in (ir_seeds(folders) if name == "ir" else makers[name](folders, gisel))}
    return {seed for seed in made if 0 < len(seed) <= LONGEST}


def write_seeds(name: str, folders: list[Path], gisel: Path, corpus: Path) -> None:
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in seeds(name, folders, gisel):
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == "__main__":  # seeds.py NAME GISEL FOLDER...: writes the seeds into ./NAME
    write_seeds(sys.argv[1], [Path(folder) for folder in sys.argv[3:]], Path(sys.argv[2]), Path(sys.argv[1]))
