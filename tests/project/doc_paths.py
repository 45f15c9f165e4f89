"""Checks the manual of the project whose root is given: each path and link that a page names must exist, and so must
each page that the code names. A block of C after `<!-- from: FILE -->` must quote that file. Prints each fault."""
import re
import sys
from pathlib import Path

ROOT = Path(sys.argv[1])
FOLDERS = [path for path in ROOT.iterdir() if path.is_dir() and not path.name.startswith(("build", ".git"))]
SOURCES = [path for folder in FOLDERS for path in folder.rglob("*") if path.suffix in (".c", ".h", ".def", ".py")]
UNDER_A_FOLDER = re.compile(rf"(?<![\w./<-])(?:{'|'.join(re.escape(path.name) for path in FOLDERS)})/[\w*./-]*")
QUOTED_SOURCE = re.compile(r"`([\w*./-]+(?:/|\.[ch]|\.def|\.py))`")
EXCERPT = re.compile(r"<!-- from: (\S+) -->\n```c\n(.*?)```", re.DOTALL)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def exists(name):
    """A name without a folder may be that of any source file."""
    return any(ROOT.glob(name.rstrip("./"))) or ("/" not in name and any(path.name == name for path in SOURCES))


def check_page(page):
    text = page.read_text()
    headers = ["include/" + name for name in re.findall(r"<(gisel/\w+\.h)>", text)]
    for name in sorted({*UNDER_A_FOLDER.findall(text), *QUOTED_SOURCE.findall(text), *headers}):
        if "NAME" not in name and not exists(name):
            yield f"there is no {name}"
    for name, anchor in re.findall(r"(?<!\])\]\(([^):#]*)#?([^):]*)\)", text):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link to {name}#{anchor} is broken"
    for name, lines in EXCERPT.findall(text):
        source = "".join((ROOT / name).read_text().split()) if exists(name) else ""
        yield from (f"{name} lacks {line}" for line in lines.splitlines() if "".join(line.split()) not in source)


def check():
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]):
        yield from (f"{page.relative_to(ROOT)}: {fault}" for fault in check_page(page))
    for source in SOURCES:
        names = re.findall(r"docs/[\w-]+\.md", source.read_text())
        yield from (f"{source.relative_to(ROOT)}: there is no {name}" for name in names if not exists(name))


faults = list(check())
print(*faults, sep="\n")
sys.exit(1 if faults else 0)
