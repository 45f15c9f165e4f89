"""Holds the interpreter's integer opcodes, at widths up to 1000 bits, against Python's integers."""

import random
import subprocess
import sys

POISON = "poison"
WIDTHS = (1, 2, 13, 32, 63, 64, 65, 128, 160, 1000)


def signed(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def bounds(bits, is_signed):
    return (-(1 << bits - 1), (1 << bits - 1) - 1) if is_signed else (0, (1 << bits) - 1)


def towards_zero(x, y):
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def cases(bits, x, y, carry, amount, scale):
    """Yields an instruction's text after the `=`, and its results."""
    text = format(x, f"0{bits}b")
    turn = y % bits
    yield "G_AND %x, %y", x & y
    yield "G_OR %x, %y", x | y
    yield "G_XOR %x, %y", x ^ y
    yield "disjoint G_OR %x, %y", POISON if x & y else x | y
    yield "G_ABS %x", abs(signed(x, bits))
    yield "G_SHL %x, %y", x << y if y < bits else POISON
    yield "G_FSHL %x, %c, %y", (x << bits | carry) << turn >> bits
    yield "G_FSHR %x, %y, %y", (x << bits | y) >> turn
    yield "G_ROTL %x, %y", int(text[turn:] + text[:turn], 2)
    yield "G_ROTR %x, %y", int(text[bits - turn:] + text[:bits - turn], 2)
    yield "G_CTLZ %x", bits - x.bit_length()
    yield "G_CTTZ %x", len(text) - len(text.rstrip("0"))
    yield "G_CTLZ_ZERO_UNDEF %x", bits - x.bit_length() if x else POISON
    yield "G_CTPOP %x", text.count("1")
    yield "G_BITREVERSE %x", int(text[::-1], 2)
    if bits % 16 == 0:
        yield "G_BSWAP %x", int.from_bytes(x.to_bytes(bits // 8, "big"), "little")
    if 0 < scale < bits:
        yield f"G_SEXT_INREG %x, {scale}", signed(x, scale)
    for sign in "US":
        a, b = (signed(x, bits), signed(y, bits)) if sign == "S" else (x, y)
        low, high = bounds(bits, sign == "S")
        flag, shift = ("nsw", "ASHR") if sign == "S" else ("nuw", "LSHR")

        def clamp(exact):
            return max(low, min(exact, high))

        def strict(exact):
            return exact if clamp(exact) == exact else POISON

        for name, exact in ("ADD", a + b), ("SUB", a - b), ("MUL", a * b):
            yield f"{flag} G_{name} %x, %y", strict(exact)
            yield f"G_{sign}{name}O %x, %y", exact, int(clamp(exact) != exact)
        for name, exact, step in ("ADD", a + b, carry), ("SUB", a - b, -carry):
            yield f"G_{sign}{name}SAT %x, %y", clamp(exact)
            yield f"G_{sign}{name}E %x, %y, %c", exact + step, int(clamp(exact + step) != exact + step)
        yield f"G_{sign}MULH %x, %y", a * b >> bits
        yield f"G_{sign}MIN %x, %y", min(a, b)
        yield f"G_{sign}MAX %x, %y", max(a, b)
        yield f"G_ABD{sign} %x, %y", abs(a - b)
        yield f"G_{sign}AVGFLOOR %x, %y", (a + b) // 2
        yield f"G_{sign}AVGCEIL %x, %y", -((-a - b) // 2)
        yield f"G_ICMP intpred({sign.lower()}le), %x, %y", int(a <= b)
        yield f"G_{shift} %x, %n", a >> amount
        yield f"exact G_{shift} %x, %n", POISON if a % (1 << amount) else a >> amount
        yield f"{flag} G_SHL %x, %n", strict(a << amount)
        yield f"G_{sign}SHLSAT %x, %n", clamp(a << amount)
        if 0 < amount and 2 * amount <= bits:
            field = x >> amount & (1 << amount) - 1
            yield f"G_{sign}BFX %x, %n, %n", signed(field, amount) if sign == "S" else field
        if bits > 1:
            yield f"G_{sign}CMP %x, %y", (a > b) - (a < b)
        yield f"G_{sign}MULFIX %x, %y, {scale}", strict(a * b >> scale)
        yield f"G_{sign}MULFIXSAT %x, %y, {scale}", clamp(a * b >> scale)
        if b:
            yield f"G_{sign}DIVFIX %x, %y, {scale}", strict((a << scale) // b)
            yield f"G_{sign}DIVFIXSAT %x, %y, {scale}", clamp((a << scale) // b)
        if b and towards_zero(a, b) <= high:
            yield f"G_{sign}DIVREM %x, %y", towards_zero(a, b), a - b * towards_zero(a, b)


def operand(generator, bits):
    width = generator.randint(1, bits)
    edges = [0, 1, -1, 1 << bits - 1, (1 << bits - 1) - 1, 1 << width - 1, -(1 << width - 1)]
    others = [generator.getrandbits(bits), generator.getrandbits(width), -generator.getrandbits(width)]
    return generator.choice(edges + 3 * others) % (1 << bits)


def check(generator, bits):
    lines, results, expected = [], [], []
    for row in range(25):
        values = {"x": operand(generator, bits), "y": operand(generator, bits),
                  "c": generator.randrange(2), "n": generator.randrange(bits)}
        lines += [f"%{name}{row}:_(s{bits}) = G_CONSTANT i{bits} {signed(value, bits)}"
                  for name, value in values.items()]
        for text, *outcome in cases(bits, *values.values(), generator.randrange(bits)):
            names = [f"%r{len(results) + i}" for i in range(len(outcome))]
            results += names
            expected += [(f"{text} with {values}", value) for value in outcome]
            for name in values:
                text = text.replace(f"%{name}", f"%{name}{row}")
            lines.append(", ".join(f"{name}:_(s{bits})" for name in names) + " = " + text)
    lines.append("RETURN " + ", ".join(f"implicit {name}" for name in results))
    mir = "---\nname: f\nbody: |\n  bb.0:\n" + "".join(f"    {line}\n" for line in lines)
    printed = subprocess.run([sys.argv[1], "-mtriple=aarch64", "-entry=f"], input=mir, text=True,
                             stdout=subprocess.PIPE, check=True).stdout.strip().split(", ")
    assert len(printed) == len(expected)
    for actual, (what, value) in zip(printed, expected):
        shown = value if value == POISON else signed(value, bits) if bits > 1 else value % 2
        assert actual == f"s{bits} {shown}", f"{what} gives {actual}, not {shown}"
    return len(expected)


print(sum(check(random.Random(bits), bits) for bits in WIDTHS), "results agree")
