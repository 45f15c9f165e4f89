"""Checks the layering of the library whose root is given. Prints each fault, and exits with 1 if there is any."""
import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

# A folder may include its own subfolders and the folders of lower layers.
LAYERS = [["support"], ["mir"], ["ir"], ["irtranslator", "combiner", "legalizer", "regbank", "isel", "codegen"],
          ["exec"], ["rulecheck"], ["targets"], ["pipeline"]]
RANK = {folder: rank for rank, layer in enumerate(LAYERS) for folder in layer}
TARGET_NAME = re.compile("bpf|lanai|riscv", re.IGNORECASE)
OPCODE_RANGE = re.compile(r"(?:[<>]=?|(?<!-)>) (?:G|IR)_[A-Z]")
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)


def check_code(name, text):
    """Comments may name a target as an example, and so may the rows of a .def file that the manual prints."""
    code = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    is_shared = RANK[name.parts[0]] < RANK["targets"] and name.name != "attributes.def"
    for number, line in enumerate(code.splitlines(), 1):
        if is_shared and TARGET_NAME.search(line):
            yield f"{name}:{number} names a target"
        if OPCODE_RANGE.search(line.replace("-> G_", "")):
            yield f"{name}:{number} takes a range of opcodes; give the family a property in the table of opcodes"


def check(root):
    includes = defaultdict(set)
    for top in RANK:
        for path in sorted(path for suffix in ("c", "h", "def") for path in (root / top).rglob(f"*.{suffix}")):
            name, text = path.relative_to(root), path.read_text()
            yield from check_code(name, text)
            for header in map(Path, re.findall(r'#include "([^"]+)"', text)):
                if header.parts[0] != top and RANK[header.parts[0]] >= RANK[top]:
                    yield f"{name} includes {header}, which is not in a lower layer"
                if header.parent != name.parent:
                    includes[str(name.parent)].add(str(header.parent))
    try:
        graphlib.TopologicalSorter(includes).prepare()
    except graphlib.CycleError as cycle:
        yield "these folders include each other in a cycle: " + " -> ".join(cycle.args[1])


faults = list(check(Path(sys.argv[1])))
print(*faults, sep="\n")
sys.exit(1 if faults else 0)
