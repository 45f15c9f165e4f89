"""Writes the self-checking program that the argument names. Its main returns the number of a failed check, or 0."""

import random
import struct
import sys
from fractions import Fraction

lines = []
checks = 0
rng = random.Random(1)


def check(type, value, expected):
    global checks
    checks += 1
    lines.append(f"%ok{checks} = icmp eq {type} {value}, {expected}\n"
                 f"br i1 %ok{checks}, label %next{checks}, label %bad{checks}\n"
                 f"bad{checks}:\nret i32 {checks % 255 + 1}\nnext{checks}:")


def parts():
    """Insertions into old and new versions of a long vector and array, and reads of all versions."""
    count = 70
    vector, array = f"<{count} x i32>", f"[{count} x i32]"
    print(f"@data = global {array} [{', '.join(f'i32 {i}' for i in range(count))}], align 4")
    lines.append(f"%loaded = load {vector}, ptr @data, align 4\n%a0 = load {array}, ptr @data, align 4\n"
                 f"br label %start\nstart:\n%v0 = phi {vector} [%loaded, %entry]")
    versions = [list(range(count))]
    for i in range(1, 60):
        old, lane = rng.randrange(max(0, i - 3), i), rng.randrange(count)
        versions.append(versions[old][:lane] + [100 + i] + versions[old][lane + 1:])
        lines.append(f"%v{i} = insertelement {vector} %v{old}, i32 {100 + i}, i32 {lane}\n"
                     f"%a{i} = insertvalue {array} %a{old}, i32 {100 + i}, {lane}")
        read = rng.choice([i, old, rng.randrange(i)])
        lines.append(f"%x{i} = extractelement {vector} %v{read}, i32 {lane}\n"
                     f"%y{i} = extractvalue {array} %a{read}, {lane}\n"
                     f"%s{i} = shufflevector {vector} %v0, {vector} %v{read}, <2 x i32> <i32 1, i32 {count + lane}>\n"
                     f"%z{i} = extractelement <2 x i32> %s{i}, i32 1")
        for name in "xyz":
            check("i32", f"%{name}{i}", versions[read][lane])
    lines.append(f"%sparse = insertelement {vector} zeroinitializer, i32 5, i32 3\n"
                 f"%zero = extractelement {vector} %sparse, i32 4")
    check("i32", "%zero", 0)
    for type, name, version in (vector, "v", 59), (array, "a", 40):
        lines.append(f"store {type} %{name}{version}, ptr @data, align 4")
        for lane, expected in enumerate(versions[version]):
            lines.append(f"%w{name}{lane} = load volatile i32, ptr getelementptr (i32, ptr @data, i32 {lane})")
            check("i32", f"%w{name}{lane}", expected)


def memcmp():
    """The first difference decides, though a later one has the other sign. Bytes past the length do not count."""
    print("@a = global [400 x i8] zeroinitializer\n@b = global [400 x i8] zeroinitializer\n@n = global i32 0\n"
          "declare i32 @memcmp(ptr, ptr, i32)")
    for length in 0, 128, 129, 133, 300:
        for at in sorted({0, length // 2, max(length - 1, 0), length}):
            first, later = (f"ptr getelementptr (i8, ptr @{g}, i64 {i})" for g, i in (("a", at), ("b", at + 8)))
            lines.append(f"store i8 200, {first}\nstore i8 255, {later}\nstore i32 {length}, ptr @n\n"
                         f"%n{length}.{at} = load volatile i32, ptr @n")
            for size in length, f"%n{length}.{at}":
                for x, y, sign in ("a", "b", 1), ("b", "a", -1):
                    lines.append(f"%r{checks} = call i32 @memcmp(ptr @{x}, ptr @{y}, i32 {size})\n"
                                 f"%s{checks} = call i32 @llvm.scmp.i32.i32(i32 %r{checks}, i32 0)")
                    check("i32", f"%s{checks}", sign if at < length else 0)
            lines.append(f"store i8 0, {first}\nstore i8 0, {later}")


def bfloat_value(bits):
    return Fraction(struct.unpack("<f", struct.pack("<I", bits << 16))[0])


def fma():
    """Products that are ties, with addends of every size, against exact arithmetic."""
    print("""define bfloat @__truncdfbf2(double inreg %x) noinline {
%bits = bitcast double %x to i64
%kept = lshr i64 %bits, 45
%odd = and i64 %kept, 1
%half = add i64 %odd, u0xFFFFFFFFFFF
%sum = add i64 %bits, %half
%rounded = lshr i64 %sum, 45
%rebiased = sub i64 %rounded, u0x1C000
%short = trunc i64 %rebiased to i16
%result = bitcast i16 %short to bfloat
ret bfloat %result
}
define i16 @fma(bfloat %a, bfloat %b, bfloat %c) noinline {
%r = call bfloat @llvm.fma.bf16(bfloat %a, bfloat %b, bfloat %c)
%bits = bitcast bfloat %r to i16
ret i16 %bits
}""")
    for a, b in (0x3FC0, 0x448B), (0x3FD0, 0x44B8):
        for c in [sign | size for sign in (0, 0x8000) for size in (0, 1, *range(0x2001, 0x4400, 0x233))]:
            exact = bfloat_value(a) * bfloat_value(b) + bfloat_value(c)
            nearest = min(range(0x4400, 0x4580), key=lambda bits: (abs(bfloat_value(bits) - exact), bits & 1))
            lines.append(f"%r{checks} = call i16 @fma(bfloat 0xR{a:04X}, bfloat 0xR{b:04X}, bfloat 0xR{c:04X})")
            check("i16", f"%r{checks}", nearest)


def inline():
    """A chain of alwaysinline functions that is deeper than the inliner goes."""
    print("define internal i32 @k0(i32 %x) alwaysinline {\nret i32 %x\n}")
    for i in range(150):
        print(f"define internal i32 @k{i + 1}(i32 %x) alwaysinline {{\n%y = call i32 @k{i}(i32 %x)\n"
              "%z = add i32 %y, 1\nret i32 %z\n}")
    lines.append("%r = call i32 @k150(i32 0)")
    check("i32", "%r", 150)


{"parts": parts, "memcmp": memcmp, "fma": fma, "inline": inline}[sys.argv[1]]()
print("define i32 @main() {\nentry:", *lines, "ret i32 0\n}", sep="\n")
