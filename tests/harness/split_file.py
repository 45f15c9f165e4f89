"""split-file FILE FOLDER: writes each part that follows a line such as `;--- name` to FOLDER/name."""

import re
import sys
from pathlib import Path


def main() -> None:
    source, folder = map(Path, sys.argv[1:])
    pieces = re.split(rb"(?m)^(?:[;#]|//)--- +(\S+) *\n", source.read_bytes())
    for name, contents in zip(pieces[1::2], pieces[2::2]):
        path = folder / name.decode()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)


if __name__ == "__main__":
    main()
