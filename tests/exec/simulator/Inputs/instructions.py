"""instructions.py TRIPLE: prints a module whose assembly tries each instruction on edge cases.

The expected values are computed here, with Python's integers. `check` returns 0, or the number of the first wrong
one, which is also the number of the label that follows it.
"""

import itertools
import operator
import sys


def signed(value, bits):
    value %= 1 << bits
    return value - (value >> (bits - 1) << bits)


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else 0


# ---- BPF. A case is its instructions, and what r1 holds afterwards. ----

WIDE = [0, 1, 33, 0x7fffffff, 0x80000000, 0x1_0000_0000, 0x8000_0000_0000_0000, 0xfedc_ba98_7654_3290, 2**64 - 1]
IMMEDIATES = [1, 31, -1, -0x80000000]
ARITHMETIC = {
    "+": lambda a, b, n: a + b, "-": lambda a, b, n: a - b, "*": lambda a, b, n: a * b,
    "|": lambda a, b, n: a | b, "&": lambda a, b, n: a & b, "^": lambda a, b, n: a ^ b,
    "/": lambda a, b, n: quotient(a, b), "%": lambda a, b, n: a - b * quotient(a, b),
    "s/": lambda a, b, n: quotient(signed(a, n), signed(b, n)),
    "s%": lambda a, b, n: a - b * quotient(signed(a, n), signed(b, n)),
    "<<": lambda a, b, n: a << b % n, ">>": lambda a, b, n: a >> b % n, "s>>": lambda a, b, n: signed(a, n) >> b % n,
}
ORDERS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
JUMPS = {"==": operator.eq, "!=": operator.ne, "&": operator.and_, **ORDERS}


def bpf_operations():
    for (r, n), a in itertools.product((("r", 64), ("w", 32)), WIDE):
        for b, source in [(b, f"{r}2") for b in WIDE] + [(b, b) for b in IMMEDIATES]:
            start, x, y = f"r1 = {a:#x} ll; r2 = {b % 2**64:#x} ll", a % 2**n, b % 2**n
            for sign, meaning in ARITHMETIC.items():
                if source != b or 0 <= b < n or sign[-1] not in "<>":
                    yield f"{start}; {r}1 {sign}= {source}", meaning(x, y, n) % 2**n
            taken = {sign: holds(x, y) for sign, holds in JUMPS.items()}
            taken.update({"s" + sign: holds(signed(x, n), signed(y, n)) for sign, holds in ORDERS.items()})
            for sign, is_taken in taken.items():
                yield f"{start}; r3 = 1; if {r}1 {sign} {source} goto +1; r3 = 0; r1 = r3", int(bool(is_taken))
            yield f"{start}; {r}1 = {source}", y
        yield f"r1 = {a:#x} ll; {r}1 = -{r}1", -a % 2**n
        for bits in (8, 16, 32)[:n // 32 + 1]:
            yield f"r2 = {a:#x} ll; {r}1 = (s{bits}){r}2", signed(a, bits) % 2**n


def bpf_cases(order):
    yield from bpf_operations()
    value, operand = 0x8192_a3b4_c5d6_e7f8, 0x1111_2222_8f0f_00ff
    start, stored = f"r1 = {value:#x} ll; r2 = {operand:#x} ll; *(u64 *)(r10 - 8) = r1", value.to_bytes(8, order)
    reread = "r1 = *(u64 *)(r10 - 8)"

    def replaced(offset, size, part):
        middle = (part % 256**size).to_bytes(size, order)
        return int.from_bytes(stored[:offset] + middle + stored[offset + size:], order)

    for size in (2, 4, 8):
        low = (value % 256**size).to_bytes(size, order)
        yield f"{start}; r1 = le{8 * size} r1", int.from_bytes(low, "little")
        yield f"{start}; r1 = be{8 * size} r1", int.from_bytes(low, "big")
        yield f"{start}; r1 = bswap{8 * size} r1", int.from_bytes(low[::-1], order)
    for size, offset in [(size, offset) for size in (1, 2, 4, 8) for offset in range(0, 8, size)]:
        bits, at, r = 8 * size, f"r10 - {8 - offset}", "r" if size == 8 else "w"
        old = int.from_bytes(stored[offset:offset + size], order)
        yield f"{start}; r1 = *(u{bits} *)({at})", old
        yield f"{start}; {r}1 = load_acquire((u{bits} *)({at}))", old
        yield f"{start}; *(u{bits} *)({at}) = r2; {reread}", replaced(offset, size, operand)
        yield f"{start}; store_release((u{bits} *)({at}), {r}2); {reread}", replaced(offset, size, operand)
        yield f"{start}; *(u{bits} *)({at}) = -2; {reread}", replaced(offset, size, -2)
        if size < 8:
            yield f"{start}; r1 = *(s{bits} *)({at})", signed(old, bits) % 2**64
        if size < 4:
            continue
        suffix = "_64" if size == 8 else "32_32"
        updates = {f"{r}2 = xchg{suffix}({at}, {r}2)": operand}
        for name, sign in (("add", "+"), ("and", "&"), ("or", "|"), ("xor", "^")):
            new = updates[f"{r}2 = atomic_fetch_{name}((u{bits} *)({at}), {r}2)"] = ARITHMETIC[sign](old, operand, bits)
            yield f"{start}; lock *(u{bits} *)({at}) {sign}= {r}2; {reread}", replaced(offset, size, new)
        for instruction, new in updates.items():
            yield f"{start}; {instruction}; {reread}", replaced(offset, size, new)
            yield f"{start}; {instruction}; r1 = r2", old
        for guess in (old, old ^ 1, old ^ 1 << 40):
            swap = f"{start}; r0 = {guess:#x} ll; {r}0 = cmpxchg{suffix}({at}, {r}0, {r}2)"
            yield f"{swap}; {reread}", replaced(offset, size, operand if guess % 2**bits == old else old)
            yield f"{swap}; r1 = r0", old
    yield "r1 = 1; gotol +1; r1 = 2", 1
    yield "r1 = 1; r2 = there ll; gotox r2; r1 = 2; there:", 1
    yield "r1 = 0; again:; may_goto +2; r1 += 1; goto again", 1 << 23
    yield "r6 = 5; *(u64 *)(r10 - 8) = 6; call spoil; r1 = *(u64 *)(r10 - 8); r1 *= r6; r1 += r0", 37
    yield "r2 = spoil ll; callx r2; r1 = r0", 7


def bpf_program(order):
    yield "spoil:; r6 = 0; *(u64 *)(r10 - 8) = r6; r0 = 7; exit; check:"
    for number, (text, expected) in enumerate(bpf_cases(order), 1):
        yield f"{text}; r2 = {expected:#x} ll; if r1 == r2 goto passed{number}; r0 = {number}; exit; passed{number}:"
    yield "r0 = 0; exit"


# ---- Lanai. A case is its instructions, and what r3 holds afterwards. ----

WORDS = [0, 1, 0x7fffffff, 0x80000000, 0x8765abcd, 0xffffffff]


def constant(register, value):
    return f"mov {value % 2**32 & 0xffff0000:#x}, %{register}; or %{register}, {value & 0xffff:#x}, %{register}"


def conditions(a, b):
    """After a - b."""
    x, y = signed(a, 32), signed(b, 32)
    overflows = signed(x - y, 32) != x - y
    return {"ugt": a > b, "ule": a <= b, "ult": a < b, "uge": a >= b, "ne": a != b, "eq": a == b,
            "vc": not overflows, "vs": overflows, "pl": signed(a - b, 32) >= 0, "mi": signed(a - b, 32) < 0,
            "ge": x >= y, "lt": x < y, "gt": x > y, "le": x <= y}


def lanai_operations():
    for a, b, carry in itertools.product(WORDS, WORDS, (0, 1)):
        start = f"{constant('r3', a)}; {constant('r9', b)}; add.f %r1, {carry}, %r0"
        sums = {"add": a + b, "addc": a + b + carry, "sub": a + 2**32 - b, "subb": a + 2**32 - 1 - b + carry}
        for name, result in {**sums, "and": a & b, "or": a | b, "xor": a ^ b}.items():
            yield f"{start}; {name} %r3, %r9, %r3", result
            yield f"{start}; {name}.f %r3, %r9, %r0; smi %r3", result >> 31 & 1
            if name in sums:
                yield f"{start}; {name}.f %r3, %r9, %r0; suge %r3", result >> 32
        for name, holds in conditions(a, b).items() if carry else ():
            compare = f"{start}; sub.f %r3, %r9, %r0"
            yield f"{compare}; s{name} %r3", holds
            yield f"{compare}; sel.{name} %r3, %r9, %r3", a if holds else b
            yield f"{compare}; xor.{name} %r3, %r1, %r3", ~a if holds else a
            yield f"{compare}; mov 0, %r3; b{name} 1f; add %r3, 1, %r3; add %r3, 2, %r3; 1:", 1 if holds else 3
    for a in WORDS:
        start = constant("r3", a)
        for name, sign in (("add", "+"), ("sub", "-"), ("or", "|"), ("xor", "^"), ("and", "&")):
            for b in (0xffff8123, 0x8123ffff) if name == "and" else (0x8123, 0x81230000):
                yield f"{start}; {name} %r3, {b:#x}, %r3", ARITHMETIC[sign](a, b, 32)
        for amount, (name, x) in itertools.product((-31, -1, 0, 5, 31), (("sh", a), ("sha", signed(a, 32)))):
            shifted = x << amount if amount >= 0 else x >> -amount
            yield f"{start}; {name} %r3, {amount}, %r3", shifted
            yield f"{start}; {constant('r9', amount)}; {name} %r3, %r9, %r3", shifted
        yield f"{start}; popc %r3, %r3", bin(a).count("1")
        yield f"{start}; leadz %r3, %r3", 32 - a.bit_length()
        yield f"{start}; trailz %r3, %r3", (a & -a).bit_length() - 1 if a else 32


def lanai_cases():
    yield from lanai_operations()
    stored = bytes.fromhex("8192a3b4c5d6e7f8")
    start = (f"sub %fp, 16, %r9; {constant('r3', 0x8192a3b4)}; st %r3, 0[%r9]; {constant('r3', 0xc5d6e7f8)}; "
             "st %r3, 4[%r9]")
    for size, suffix in ((1, ".b"), (2, ".h"), (4, "")):
        addresses = {f"{size}[%r9]": (size, 0), f"{size}[*%r9]": (size, size), f"{size}[%r9*]": (0, size),
                     "[%r9 add %r12]": (size, 0), "[*%r9 add %r12]": (size, size), "[%r9 or %r12]": (size, 0)}
        for address, (offset, moved) in addresses.items():
            ready, old = f"{start}; mov {size}, %r12", int.from_bytes(stored[offset:offset + size], "big")
            yield f"{ready}; uld{suffix} {address}, %r3", old
            yield f"{ready}; ld{suffix} {address}, %r3", signed(old, 8 * size)
            yield f"{ready}; ld{suffix} {address}, %r3; sub %r9, %fp, %r3", moved - 16
            new = stored[:offset] + bytes(size) + stored[offset + size:]
            yield (f"{ready}; st{suffix} %r0, {address}; ld -16[%fp], %r3; ld -12[%fp], %r9; xor %r3, %r9, %r3",
                   int.from_bytes(new[:4], "big") ^ int.from_bytes(new[4:], "big"))
    yield "mov 0x1abcde, %r3", 0x1abcde
    yield "mov 9, %r9; st %r9, [variable]; ld [variable], %r3", 9
    yield "add %r1, 5, %r0; add %r0, 5, %r1; add %r0, %r1, %r3", -1
    yield "mov %pc, %r9; nop; sub %pc, %r9, %r3", 8
    yield "mov 0, %r3; add %pc, 12, %pc; add %r3, 1, %r3; add %r3, 2, %r3", 1
    yield ("mov 0, %r3; add %pc, 24, %r9; st %r9, -16[%fp]; ld -16[%fp], %pc; add %r3, 1, %r3; add %r3, 2, %r3; "
           "add %r3, 4, %r3"), 3


def lanai_program():
    yield ".data; variable:; .long 0; .text"
    yield "check:; st %fp, [--%sp]; add %sp, 8, %fp; sub %sp, 16, %sp"
    for number, (text, expected) in enumerate(lanai_cases(), 1):
        yield (f"{text}; {constant('r9', expected)}; sub.f %r3, %r9, %r0; bne done; mov {number}, %rv; "
               f"passed{number}:")
    yield "mov 0, %rv; done:; ld -4[%fp], %pc; add %fp, 0, %sp; ld -8[%fp], %fp"


if __name__ == "__main__":
    triple = sys.argv[1]
    for line in lanai_program() if triple == "lanai" else bpf_program("big" if triple == "bpfeb" else "little"):
        print('module asm "' + line.replace("; ", "\\0A") + '"')
