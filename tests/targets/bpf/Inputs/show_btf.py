"""show_btf.py OBJECT: prints .BTF and .BTF.ext. Types are spelled out and sorted, so their numbers do not matter."""

import struct
import sys

KINDS = ("void int pointer array struct union enum forward typedef volatile const restrict function prototype "
         "variable section float decl_tag type_tag enum64").split()
WORDS_PER_ITEM = {"struct": 3, "union": 3, "enum": 2, "prototype": 2, "section": 3, "enum64": 3}
FIXED_WORDS = {"int": 1, "array": 3, "variable": 1, "decl_tag": 1}
LINKAGES = ("static", "global", "extern")

data = open(sys.argv[1], "rb").read()
order = "<" if data[5] == 1 else ">"


def words(blob, at, count):
    return struct.unpack_from(f"{order}{count}I", blob, at)


def c_string(blob, at):
    return blob[at:blob.index(0, at)].decode()


table, count, names = struct.unpack_from(order + "Q12x2H", data, 40)
headers = [struct.unpack_from(order + "I20x2Q", data, table + 64 * i) for i in range(count)]
sections = {c_string(data, headers[names][1] + name): data[at:at + size] for name, at, size in headers}
btf = sections[".BTF"]
assert struct.unpack_from(order + "H2B", btf) == (0xEB9F, 1, 0)
header, at, size, strings, _ = words(btf, 4, 5)
types, at, end = [("void", "", 0, 0, 0, ())], header + at, header + at + size


def string(offset):
    return c_string(btf, header + strings + offset)


while at < end:
    name, info, third = words(btf, at, 3)
    kind = KINDS[info >> 24 & 31]
    tail = words(btf, at + 12, FIXED_WORDS.get(kind, 0) + WORDS_PER_ITEM.get(kind, 0) * (info & 0xFFFF))
    types.append((kind, string(name), info >> 31, info & 0xFFFF, third, tail))
    at += 12 + 4 * len(tail)


def items(number):
    kind, tail = types[number][0], types[number][5]
    return zip(*[iter(tail)] * WORDS_PER_ITEM[kind])


def spell(number):
    kind, name, _, _, third, tail = types[number]
    if kind in ("pointer", "const", "volatile", "restrict", "type_tag"):
        return f"{kind}{name and ' ' + name} {spell(third)}"
    if kind == "array":
        return f"[{tail[2]}] {spell(tail[0])}"
    if kind == "prototype":
        parameters = (f"{string(name)}: {spell(type)}".lstrip(": ") for name, type in items(number))
        return f"({', '.join(parameters)}) -> {spell(third)}"
    return name if kind in ("int", "float", "typedef") else f"{kind} {name}".strip()


def describe(number):
    kind, name, flag, linkage, third, tail = types[number]
    if kind in ("struct", "union"):
        members = (f"{string(name)}: {spell(type)} at {at & 0xFFFFFF}" + (f" width {at >> 24}" if at >> 24 else "")
                   for name, type, at in items(number))
        return f"{spell(number)}, size {third}" + "".join("\n  " + member for member in members)
    if kind in ("enum", "enum64"):
        values = (f"{string(name)} = {sum(word << 32 * i for i, word in enumerate(value)):#x}"
                  for name, *value in items(number))
        return f"{spell(number)}, size {third}{', signed' * flag}: {', '.join(values)}"
    if kind == "section":
        variables = sorted(f"{types[entry][1]} at {at} size {size}" for entry, at, size in items(number))
        return f"{spell(number)}: {', '.join(variables)}"
    if kind in ("function", "variable"):
        return f"{kind} {name}, {LINKAGES[tail[0] if tail else linkage]}: {spell(third)}"
    if kind == "decl_tag":
        return f"decl_tag {name} on {spell(third)}" + (f" item {tail[0]}" if tail[0] != 0xFFFFFFFF else "")
    if kind in ("int", "float"):
        return f"{kind} {name}, size {third}" + (f", bits {tail[0] & 255}, encoding {tail[0] >> 24}" if tail else "")
    if kind == "typedef":
        return f"typedef {name}: {spell(third)}"
    return spell(number) + (" union" if flag else "")


def records(index):
    """Of one table of .BTF.ext: the section, the number of the instruction, and the other words."""
    extension = sections.get(".BTF.ext", bytes(32))
    start, size = words(extension, 8 + 8 * index, 2)
    at, end = 32 + start + 4, 32 + start + size
    while at < end:
        (length,), (section, count) = words(extension, 32 + start, 1), words(extension, at, 2)
        for i in range(count):
            offset, *rest = words(extension, at + 8 + length * i, length // 4)
            yield string(section), offset // 8, *rest
        at += 8 + length * count


def patched_value(section, index):
    """The number that a loader replaces, and where in the instruction it is."""
    opcode, offset, low, high = struct.unpack_from(order + "Bxhi4xi", sections[section] + bytes(8), 8 * index)
    if opcode == 0x18:
        return f"imm64 {(high << 32) + (low & 0xFFFFFFFF)}"
    return f"offset {offset}" if opcode & 7 in (1, 2, 3) else f"imm {low}"


print(*sorted(describe(number) for number in range(1, len(types))), sep="\n")
for section, index, function in records(0):
    print(f"code {section}+{index}: {spell(function)}")
for section, index, file, text, place in records(1):
    print(f"line {section}+{index}: {string(file)}:{place >> 10}:{place & 1023} '{string(text)}'")
for section, index, type, access, kind in records(2):
    value = patched_value(section, index)
    if kind in (6, 7):
        value = "the number of " + spell(int(value.split()[1]))
    print(f"core {section}+{index}: kind {kind}, {spell(type)}, {string(access)}, {value}")
