"""Prints what a linker would see of a relocatable ELF file, in a form that does not depend on the order of sections
and symbols, nor on whether a relocation names a local symbol or its section."""

import struct
import sys
from pathlib import Path

SYMTAB, STRTAB, RELA, NOBITS, REL, GROUP = 2, 3, 4, 8, 9, 17
SECTION, FILE = 3, 4
SPECIAL = {0: "undefined", 0xFFF1: "absolute", 0xFFF2: "common"}


def describe(data):
    wide, order = data[4] == 2, "<" if data[5] == 1 else ">"
    word = "Q" if wide else "I"

    def rows(layout, offset, size):
        return list(struct.iter_unpack(order + layout.replace("W", word), data[offset:offset + size]))

    def string(table, offset):
        start = headers[table][4] + offset
        return data[start:data.index(0, start)].decode("latin-1")

    *_, table_offset, _, _, _, _, entry_size, count, names = rows("HHIWWWIHHHHHH", 16, 48 if wide else 36)[0]
    headers = rows("IIWWWWIIWW", table_offset, entry_size * count)
    section_names = [string(names, header[0]) for header in headers]
    _, _, _, _, offset, size, strings, *_ = next(header for header in headers if header[1] == SYMTAB)
    symbols = rows("IBBHQQ", offset, size) if wide else [
        (n, i, o, s, v, z) for n, v, z, i, o, s in rows("IIIBBH", offset, size)]
    lines = []
    for name, info, other, section, value, size in symbols[1:]:
        name = string(strings, name)
        if info & 15 not in (SECTION, FILE) and not (info >> 4 == 0 and name.startswith(".L")):
            lines.append(f"symbol {name!r} {['local', 'global', 'weak'][info >> 4]} type={info & 15} "
                         f"visibility={other} {SPECIAL.get(section) or section_names[section]}+{value} size={size}")
    for name, (_, kind, flags, _, offset, size, _, target, alignment, entry_size) in zip(section_names, headers):
        if kind in (REL, RELA):
            for place, info, *addend in rows("WW" + word.lower() * (kind == RELA), offset, size):
                symbol, binding, _, section, value, _ = symbols[info >> (32 if wide else 8)]
                what = repr(string(strings, symbol))
                if binding >> 4 == 0:
                    what, addend = section_names[section], [sum(addend) + value]
                lines.append(f"relocation {section_names[target]}+{place:05} type={info & 255} {what}{sum(addend):+}")
        elif kind == GROUP:
            (group_flags,), *members = rows("I", offset, size)
            lines.append(f"group {string(strings, symbols[target][0])!r} flags={group_flags} "
                         + " ".join(sorted(section_names[member] for member, in members)))
        elif size and kind not in (SYMTAB, STRTAB):
            lines.append(f"section {name} type={kind} flags={flags:#x} size={size} align={alignment} "
                         f"entry={entry_size}")
            contents = data[offset:offset + size] if kind != NOBITS else b""
            lines += [f"bytes {name}+{at:05} {contents[at:at + 8].hex()}" for at in range(0, len(contents), 8)]
    return sorted(lines)


if __name__ == "__main__":
    print("\n".join(describe(Path(sys.argv[1]).read_bytes())))
