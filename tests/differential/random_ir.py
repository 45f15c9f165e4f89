"""Prints a random program in LLVM IR that checks itself: odd widths, vectors, intrinsics, memory, calls and loops.

usage: random_ir.py SEED el|eb [FUNCTIONS]

The generator computes each value as it goes, with Python's integers, for each of a few calls. So it knows the
results, avoids poison, and sets `nuw` and its kin wherever they hold. `main` returns the number of the first
function that is wrong.
"""

import functools
import random
import sys
from dataclasses import dataclass

CALLS = 4
MEMORY_BYTES = 96
WIDTHS = [1, 8, 8, 16, 16, 32, 32, 32, 64, 64, 64] * 2 + [2, 3, 7, 9, 13, 24, 31, 33, 40, 48, 63, 65, 96, 128, 160]


class Poison(Exception):
    """The operation is not defined on these values, and another is tried."""


def signed(x, w):
    return x - (x >> (w - 1) << w)


def fits(x, w, is_signed):
    return -(1 << w - 1) <= x < 1 << w - 1 if is_signed else 0 <= x < 1 << w


def clamp(x, w, is_signed):
    return max(-(1 << w - 1), min(x, (1 << w - 1) - 1)) if is_signed else max(0, min(x, (1 << w) - 1))


def require(condition):
    if not condition:
        raise Poison


def amount(y, w):
    require(y < w)
    return y


def quotient(x, y, w):
    require(y and (x >= 0 and y > 0 or fits(x // y, w, True)))
    return abs(x) // abs(y) * (-1 if (x < 0) != (y < 0) else 1)


def pack(lanes, w):
    return sum(lane << i * w for i, lane in enumerate(lanes))


def unpack(x, w, count):
    return [x >> i * w & (1 << w) - 1 for i in range(count)]


def reverse(x, w, unit):
    return pack(unpack(x, unit, w // unit)[::-1], unit)


def with_signs(operation):
    return lambda x, y, w: operation(signed(x, w), signed(y, w), w)


BINARY = {
    "add": lambda x, y, w: x + y,
    "sub": lambda x, y, w: x - y,
    "mul": lambda x, y, w: x * y,
    "and": lambda x, y, w: x & y,
    "or": lambda x, y, w: x | y,
    "xor": lambda x, y, w: x ^ y,
    "shl": lambda x, y, w: x << amount(y, w),
    "lshr": lambda x, y, w: x >> amount(y, w),
    "ashr": lambda x, y, w: signed(x, w) >> amount(y, w),
    "udiv": quotient,
    "urem": lambda x, y, w: x - quotient(x, y, w) * y,
    "sdiv": with_signs(quotient),
    "srem": with_signs(lambda x, y, w: x - quotient(x, y, w) * y),
}
FLAGS = {
    **{name: {"nuw": lambda x, y, w, name=name: fits(BINARY[name](x, y, w), w, False),
              "nsw": lambda x, y, w, name=name: fits(
                  BINARY[name](signed(x, w), y if name == "shl" else signed(y, w), w), w, True)}
       for name in ("add", "sub", "mul", "shl")},
    "or": {"disjoint": lambda x, y, w: not x & y},
    "lshr": {"exact": lambda x, y, w: x >> y << y == x},
    "ashr": {"exact": lambda x, y, w: x >> y << y == x},
    "udiv": {"exact": lambda x, y, w: x % y == 0},
    "sdiv": {"exact": lambda x, y, w: signed(x, w) % signed(y, w) == 0},
}
INTRINSICS = {
    "umin": lambda x, y, w: min(x, y),
    "umax": lambda x, y, w: max(x, y),
    "smin": with_signs(lambda x, y, w: min(x, y)),
    "smax": with_signs(lambda x, y, w: max(x, y)),
    "uadd.sat": lambda x, y, w: clamp(x + y, w, False),
    "usub.sat": lambda x, y, w: clamp(x - y, w, False),
    "sadd.sat": with_signs(lambda x, y, w: clamp(x + y, w, True)),
    "ssub.sat": with_signs(lambda x, y, w: clamp(x - y, w, True)),
    "ushl.sat": lambda x, y, w: clamp(x << amount(y, w), w, False),
    "sshl.sat": lambda x, y, w: clamp(signed(x, w) << amount(y, w), w, True),
}
UNARY = {
    "ctpop": lambda x, w: bin(x).count("1"),
    "ctlz": lambda x, w: w - x.bit_length(),
    "cttz": lambda x, w: (x & -x).bit_length() - 1 if x else w,
    "abs": lambda x, w: abs(signed(x, w)),
    "bitreverse": lambda x, w: reverse(x, w, 1),
    "bswap": lambda x, w: require(w % 16 == 0) or reverse(x, w, 8),
}
UNSIGNED = {"eq": lambda x, y, w: x == y, "ne": lambda x, y, w: x != y, "ult": lambda x, y, w: x < y,
            "ule": lambda x, y, w: x <= y, "ugt": lambda x, y, w: x > y, "uge": lambda x, y, w: x >= y}
COMPARISONS = {**UNSIGNED, **{"s" + name[1:]: with_signs(UNSIGNED[name]) for name in ("ult", "ule", "ugt", "uge")}}
UPDATES = {
    **{name: BINARY[name] for name in ("add", "sub", "and", "or", "xor")},
    "xchg": lambda x, y, w: y,
    "nand": lambda x, y, w: ~(x & y),
    "min": INTRINSICS["smin"],
    "umax": INTRINSICS["umax"],
    "uinc_wrap": lambda x, y, w: 0 if x >= y else x + 1,
    "udec_wrap": lambda x, y, w: y if x == 0 or x > y else x - 1,
    "usub_cond": lambda x, y, w: x - y if x >= y else x,
}


@dataclass(frozen=True)
class Type:
    width: int
    lanes: int = 0  # None, for a scalar.

    def __str__(self):
        return f"<{self.lanes} x i{self.width}>" if self.lanes else f"i{self.width}"

    @property
    def count(self):
        return self.lanes or 1

    @property
    def bits(self):
        return self.width * self.count

    @property
    def suffix(self):
        return f"v{self.lanes}i{self.width}" if self.lanes else str(self)

    def of(self, width):
        return Type(width, self.lanes)

    def literal(self, lanes):
        numbers = [str(signed(lane, self.width)) for lane in lanes]
        return "<" + ", ".join(f"i{self.width} {n}" for n in numbers) + ">" if self.lanes else numbers[0]


@dataclass
class Value:
    type: Type
    name: str
    calls: list  # Its lanes in each call.

    def __str__(self):
        return f"{self.type} {self.name}"


def every_lane(*values):
    return [lanes for calls in zip(*(value.calls for value in values)) for lanes in zip(*calls)]


class Function:
    """It reads and writes MEMORY_BYTES at %memory, and at the end stores its unused values behind those."""

    def __init__(self, chance, name, is_big_endian):
        self.chance, self.name, self.is_big_endian = chance, name, is_big_endian
        self.order = "big" if is_big_endian else "little"
        self.lines, self.helpers, self.used, self.block, self.count = [], [], set(), "entry", 0
        self.types = [self.some_type() for _ in range(3)]
        self.parameters = [self.parameter(i) for i in range(chance.randrange(7))]
        self.values = [value for value, _ in self.parameters]
        self.inputs = [bytes(self.number(8) for _ in range(MEMORY_BYTES)) for _ in range(CALLS)]
        self.memory = [bytearray(data) for data in self.inputs]
        self.is_conditional = False
        self.statements(chance.randrange(3, 24))
        for value in [value for value in self.values if value.name not in self.used]:
            value = self.resize(self.bitcast(value, Type(value.type.bits)), -(-value.type.bits // 8) * 8)
            start = -(-len(self.memory[0]) // 8) * 8
            for memory in self.memory:
                memory.extend(bytes(start + value.type.bits // 8 - len(memory)))
            self.store_at(value, self.address(Value(Type(32), str(start), [[start]] * CALLS)), "", 8)

    # ---- Types and operands ----

    def some_type(self):
        width = self.chance.choice(WIDTHS)
        return Type(width, self.chance.choice((1, 2, 3, 4, 5, 8)) if width < 66 and self.chance.random() < 0.2 else 0)

    def number(self, w):
        power = 1 << self.chance.choice((self.chance.randrange(w), w - 1, 7, 8, 15, 16, 31, 32))
        choices = (0, 1, -1, power, power - 1, -power, power + 1, self.chance.randrange(-40, 40),
                   self.chance.getrandbits(w), self.chance.getrandbits(w), self.chance.getrandbits(w) % power)
        return self.chance.choice(choices) % (1 << w)

    def extension(self, type):
        return "" if type.lanes else self.chance.choice(("", "zeroext", "signext"))

    def parameter(self, index):
        type = self.chance.choice(self.types)
        calls = [[self.number(type.width) for _ in range(type.count)] for _ in range(CALLS)]
        return Value(type, f"%p{index}", calls), self.chance.choice(("", "inreg ")) + self.extension(type)

    def constant(self, type, number=None):
        lanes = [self.number(type.width) if number is None else number % (1 << type.width) for _ in range(type.count)]
        return Value(type, type.literal(lanes), [lanes] * CALLS)

    def pick(self, type=None):
        """Mostly a recent value, so that chains form."""
        fitting = [value for value in self.values if type in (None, value.type)]
        if not fitting or self.chance.random() < 0.1:
            return self.load(type)
        return fitting[-1] if self.chance.random() < 0.6 else self.chance.choice(fitting)

    def operand(self, type):
        return self.constant(type) if self.chance.random() < 0.45 else self.pick(type)

    def below(self, type, limit):
        if self.chance.random() < 0.5:
            return self.constant(type, self.chance.randrange(limit))
        if limit >> type.width:
            return self.pick(type)
        return self.binary("and", self.pick(type), self.constant(type, (1 << limit.bit_length() - 1) - 1))

    def fresh(self):
        self.count += 1
        return f"v{self.count}"

    def emit(self, text):
        self.lines.append("  " + text)
        self.used.update(word.strip(",()[]") for word in text.split(" = ")[-1].split())

    def define(self, type, text, calls):
        value = Value(type, "%" + self.fresh(), [[int(x) % (1 << type.width) for x in lanes] for lanes in calls])
        self.emit(f"{value.name} = {text}")
        self.values.append(value)
        return value

    def lanewise(self, type, text, operation, *sources):
        calls = [[operation(*lanes, sources[0].type.width) for lanes in zip(*call)]
                 for call in zip(*(source.calls for source in sources))]
        return self.define(type, text, calls)

    def promises(self, flags, *sources):
        return "".join(f" {flag}" for flag, holds in flags.items() if self.chance.random() < 0.7
                       and all(holds(*lanes, sources[0].type.width) for lanes in every_lane(*sources)))

    # ---- Arithmetic ----

    def binary(self, name=None, x=None, y=None):
        name = name or self.chance.choice([*BINARY, "add", "and", "or", "shl", "lshr", "ashr"])
        x = x or self.pick()
        if not y and name in ("shl", "lshr", "ashr"):
            y = self.below(x.type, x.type.width)
        elif not y:
            x, y = self.chance.choice([(x, y := self.operand(x.type))] * 3 + [(y, x)])
        for lanes in every_lane(x, y):
            BINARY[name](*lanes, x.type.width)
        return self.lanewise(x.type, f"{name}{self.promises(FLAGS.get(name, {}), x, y)} {x}, {y.name}",
                             BINARY[name], x, y)

    def intrinsic(self):
        name, x = self.chance.choice(list(INTRINSICS)), self.pick()
        y = self.below(x.type, x.type.width) if "shl" in name else self.operand(x.type)
        self.lanewise(x.type, f"call {x.type} @llvm.{name}.{x.type.suffix}({x}, {y})", INTRINSICS[name], x, y)

    def unary(self):
        name, x = self.chance.choice(list(UNARY)), self.pick()
        edge = 1 << x.type.width - 1 if name == "abs" else 0
        flag = f", i1 {int(all(lane != edge for lane, in every_lane(x)))}" if name in ("ctlz", "cttz", "abs") else ""
        self.lanewise(x.type, f"call {x.type} @llvm.{name}.{x.type.suffix}({x}{flag})", UNARY[name], x)

    def funnel(self):
        x, goes_left = self.pick(), self.chance.random() < 0.5
        y, n = self.operand(x.type), self.operand(x.type)
        self.lanewise(x.type, f"call {x.type} @llvm.fsh{'rl'[goes_left]}.{x.type.suffix}({x}, {y}, {n})",
                      lambda x, y, n, w: (x << w | y) >> (w - n % w if goes_left else n % w), x, y, n)

    def overflow(self):
        name, is_signed, x = self.chance.choice(("add", "sub", "mul")), self.chance.random() < 0.5, self.pick()
        y, pair, type = self.operand(x.type), self.fresh(), f"{{{x.type}, {x.type.of(1)}}}"
        exact = with_signs(BINARY[name]) if is_signed else BINARY[name]
        self.emit(f"%{pair} = call {type} @llvm.{'us'[is_signed]}{name}.with.overflow.{x.type.suffix}({x}, {y})")
        self.lanewise(x.type, f"extractvalue {type} %{pair}, 0", exact, x, y)
        self.lanewise(x.type.of(1), f"extractvalue {type} %{pair}, 1",
                      lambda x, y, w: not fits(exact(x, y, w), w, is_signed), x, y)

    def compare(self, x=None):
        name, x = self.chance.choice(list(COMPARISONS)), x or self.pick()
        y = self.operand(x.type)
        if self.chance.random() < 0.3:
            y = self.constant(x.type, self.chance.choice(x.calls)[0] + self.chance.randrange(-1, 2))
        flag = self.promises({"samesign": lambda x, y, w: not (x ^ y) >> w - 1}, x, y)
        return self.lanewise(x.type.of(1), f"icmp{flag} {name} {x}, {y.name}", COMPARISONS[name], x, y)

    def three_way(self):
        sign, x = self.chance.choice("su"), self.pick()
        y, type, less = self.operand(x.type), x.type.of(self.chance.choice((2, 8, 32, 64))), COMPARISONS[sign + "lt"]
        self.lanewise(type, f"call {type} @llvm.{sign}cmp.{type.suffix}.{x.type.suffix}({x}, {y})",
                      lambda x, y, w: less(y, x, w) - less(x, y, w), x, y)

    def condition(self, lanes):
        if self.chance.random() < 0.3:
            return self.pick(Type(1, lanes))
        return self.compare(self.pick(Type(self.chance.choice(self.types).width, lanes)))

    def select(self):
        x = self.pick()
        x, y = self.chance.sample([x if self.chance.random() < 0.8 else self.constant(x.type), self.operand(x.type)], 2)
        c = self.condition(self.chance.choice((0, x.type.lanes)))
        self.define(x.type, f"select {c}, {x}, {y}", [[a if cs[i % len(cs)] else b for i, (a, b) in enumerate(zip(*ab))]
                                                      for cs, *ab in zip(c.calls, x.calls, y.calls)])

    def freeze(self):
        x = self.pick()
        self.define(x.type, f"freeze {x}", x.calls)

    def resize(self, x=None, width=None):
        x = x or self.pick()
        type = x.type.of(width or self.chance.choice((self.chance.choice(WIDTHS), 32, 64)))
        if type == x.type:
            return x
        if type.width < x.type.width:
            name = "trunc" + self.promises({"nuw": lambda x, w: fits(x, type.width, False),
                                            "nsw": lambda x, w: fits(signed(x, w), type.width, True)}, x)
        else:
            name = self.chance.choice(("sext", "zext" + self.promises({"nneg": lambda x, w: not x >> w - 1}, x)))
        return self.lanewise(type, f"{name} {x} to {type}", signed if name == "sext" else lambda x, w: x, x)

    # ---- Vectors ----

    def in_order(self, lanes):
        return lanes[::-1] if self.is_big_endian else lanes

    def bitcast(self, x=None, type=None):
        x = x or self.pick()
        lanes = self.chance.choice([n for n in range(17) if x.type.bits % (n or 1) == 0])
        type = type or Type(x.type.bits // (lanes or 1), lanes)
        calls = [self.in_order(unpack(pack(self.in_order(lanes), x.type.width), type.width, type.count))
                 for lanes in x.calls]
        return x if type == x.type else self.define(type, f"bitcast {x} to {type}", calls)

    def lanes(self):
        x, kind = self.pick(), self.chance.randrange(4)
        require(x.type.lanes)
        element, count = Type(x.type.width), x.type.lanes
        if kind == 0:
            index = self.below(Type(self.chance.choice((8, 32, 64))), count)
            self.define(element, f"extractelement {x}, {index}", [[xs[i]] for xs, (i,) in zip(x.calls, index.calls)])
        elif kind == 1:
            y, index = self.operand(element), self.below(Type(self.chance.choice((8, 32, 64))), count)
            self.define(x.type, f"insertelement {x}, {y}, {index}",
                        [xs[:i] + ys + xs[i + 1:] for xs, ys, (i,) in zip(x.calls, y.calls, index.calls)])
        elif kind == 2:
            y, mask = self.operand(x.type), [self.chance.randrange(2 * count) for _ in range(self.chance.randint(1, 5))]
            type = Type(32, len(mask))
            self.define(type.of(element.width), f"shufflevector {x}, {y}, {type} {type.literal(mask)}",
                        [[(xs + ys)[i] for i in mask] for xs, ys in zip(x.calls, y.calls)])
        else:
            name = self.chance.choice(("add", "mul", "and", "or", "xor", "umin", "umax", "smin", "smax"))
            step, w = {**BINARY, **INTRINSICS}[name], element.width
            self.define(element, f"call {element} @llvm.vector.reduce.{name}.{x.type.suffix}({x})",
                        [[functools.reduce(lambda x, y: step(x, y, w) % (1 << w), xs)] for xs in x.calls])

    # ---- Memory ----

    def address(self, offset):
        name = self.fresh()
        self.emit(f"%{name} = getelementptr i8, ptr %memory, {offset}")
        return f"ptr %{name}", [start for start, in offset.calls]

    def some_address(self, size, alignment):
        require(size <= 56)
        type = Type(self.chance.choice((8, 32, 64)))
        offset = self.constant(type, self.chance.randrange(40) & -alignment)
        if self.chance.random() < 0.2 and any(value.type == type for value in self.values):
            offset = self.binary("add", self.binary("and", self.pick(type), self.constant(type, 31 & -alignment)),
                                 self.constant(type, self.chance.randrange(9) & -alignment))
        return self.address(offset)

    def read(self, type, starts):
        numbers = [int.from_bytes(memory[start:start + type.bits // 8], self.order)
                   for memory, start in zip(self.memory, starts)]
        return [self.in_order(unpack(number, type.width, type.count)) for number in numbers]

    def write(self, type, starts, calls):
        size = type.bits // 8
        for memory, start, lanes in zip(self.memory, starts, calls):
            memory[start:start + size] = pack(self.in_order(lanes), type.width).to_bytes(size, self.order)

    def load(self, type=None):
        type = type or self.chance.choice((*self.types, Type(8), Type(16), Type(32)))
        whole = type if type.bits % 8 == 0 else Type(type.bits + -type.bits % 8)
        alignment = 1 << self.chance.randrange(4)
        pointer, starts = self.some_address(whole.bits // 8, alignment)
        x = self.define(whole, f"load {self.chance.choice(('', '', 'volatile '))}{whole}, {pointer}, align {alignment}",
                        self.read(whole, starts))
        return x if whole == type else self.bitcast(self.resize(x, type.bits), type)

    def store_at(self, x, address, kind, alignment):
        self.emit(f"store {kind}{x}, {address[0]}, align {alignment}")
        self.write(x.type, address[1], x.calls)

    def store(self):
        x, alignment = self.operand(self.pick().type), 1 << self.chance.randrange(4)
        require(x.type.bits % 8 == 0 and not self.is_conditional)
        address = self.some_address(x.type.bits // 8, alignment)
        self.store_at(x, address, self.chance.choice(("", "volatile ")), alignment)

    def through_stack(self):
        x, slot, kind = self.pick(), self.fresh(), self.chance.choice(("", "volatile "))
        self.lines.insert(0, f"  %{slot} = alloca {x.type}, align 8")
        self.emit(f"call void @llvm.lifetime.start.p0(ptr %{slot})")
        self.emit(f"store {kind}{x}, ptr %{slot}, align {1 << self.chance.randrange(4)}")
        self.statements(1)
        self.define(x.type, f"load {kind}{x.type}, ptr %{slot}, align {1 << self.chance.randrange(4)}", x.calls)
        self.emit(f"call void @llvm.lifetime.end.p0(ptr %{slot})")

    def atomic(self):
        require(not self.is_conditional)
        type, name = Type(self.chance.choice((8, 16, 32, 64))), self.chance.choice([*UPDATES, "cmpxchg", "access"])
        x, y, (pointer, starts) = self.operand(type), self.operand(type), self.some_address(8, type.bits // 8)
        old, ordering = self.read(type, starts), self.chance.choice(("monotonic", "seq_cst"))
        if name == "cmpxchg":
            pair = self.fresh()
            self.emit(f"%{pair} = cmpxchg {pointer}, {y}, {x} {ordering} monotonic")
            self.define(type, f"extractvalue {{{type}, i1}} %{pair}, 0", old)
            self.define(Type(1), f"extractvalue {{{type}, i1}} %{pair}, 1", [[a == b] for a, b in zip(old, y.calls)])
            new = [xs if olds == ys else olds for olds, xs, ys in zip(old, x.calls, y.calls)]
        elif name == "access":  # Monotonic, since BPF v1 refuses a stronger load or store.
            self.define(type, f"load atomic {type}, {pointer} monotonic, align {type.bits // 8}", old)
            self.emit(f"store atomic {x}, {pointer} monotonic, align {type.bits // 8}")
            new = x.calls
        else:
            self.define(type, f"atomicrmw {name} {pointer}, {x} {ordering}", old)
            new = [[UPDATES[name](a, b, type.width) % (1 << type.width)] for (a,), (b,) in zip(old, x.calls)]
        self.write(type, starts, new)

    def bulk(self):
        require(not self.is_conditional)
        length, alignment = self.below(Type(self.chance.choice((32, 64))), 48), 1 << self.chance.randrange(4)
        byte = self.operand(Type(8)) if self.chance.random() < 0.4 else None
        (to, ends), (source, starts) = self.some_address(48, alignment), self.some_address(48, alignment)
        to, source = (pointer.replace(" ", f" align {alignment} ") for pointer in (to, source))
        name = "memset.p0" if byte else "memmove.p0.p0"
        self.emit(f"call void @llvm.{name}.{length.type}({to}, {byte or source}, {length}, i1 false)")
        for i, (memory, (size,)) in enumerate(zip(self.memory, length.calls)):
            memory[ends[i]:ends[i] + size] = byte.calls[i] * size if byte else memory[starts[i]:starts[i] + size]

    # ---- Control ----

    def call(self):
        x, name = self.pick(), f"@{self.name}.{self.fresh()}"
        result, parameter = self.extension(x.type), self.extension(x.type)
        self.helpers.append(f"define {result} {x.type} {name}({x.type} {parameter} %x) noinline {{\n"
                            f"  %y = add {x.type} %x, %x\n  ret {x.type} %y\n}}")
        self.lanewise(x.type, f"call {result} {x.type} {name}({x.type} {parameter} {x.name})", lambda x, w: x + x, x)

    def begin(self, label):
        self.lines.append(label + ":")
        self.block = label

    def choice(self):
        """The values of an arm are computed for every call, and used for those that take it."""
        type, labels, join = self.pick().type, [self.fresh() for _ in range(3)], self.fresh()
        if self.chance.random() < 0.6:
            c, labels = self.condition(0), labels[:2]
            self.emit(f"br {c}, label %{labels[1]}, label %{labels[0]}")
            taken = [x for x, in c.calls]
        else:
            x = self.pick(Type(self.pick().type.width))
            first = self.chance.choice(x.calls)[0] - self.chance.randrange(16)
            keys = [first + i for i in range(self.chance.choice((2, 5, 30)))]
            keys += [self.number(x.type.width) for _ in range(self.chance.randrange(3))]
            cases = {key % (1 << x.type.width): self.chance.randrange(3) for key in keys}
            table = " ".join(f"{self.constant(x.type, key)}, label %{labels[arm]}" for key, arm in cases.items())
            self.emit(f"switch {x}, label %{labels[0]} [{table}]")
            taken = [cases.get(key, 0) for key, in x.calls]
        outer, was_conditional, arms = self.values, self.is_conditional, []
        for label in labels:
            self.values, self.is_conditional = list(outer), True
            self.begin(label)
            self.statements(self.chance.randrange(3))
            fitting = [value for value in self.values if value.type == type]
            arms.append((self.chance.choice((fitting[-1], fitting[-1], self.constant(type))), self.block))
            self.emit(f"br label %{join}")
        self.values, self.is_conditional = outer, was_conditional
        self.begin(join)
        self.define(type, f"phi {type} " + ", ".join(f"[{x.name}, %{block}]" for x, block in arms),
                    [arms[arm][0].calls[i] for i, arm in enumerate(taken)])

    def loop(self):
        """a, b = b, a op b"""
        a, rounds, name = self.pick(), self.chance.randint(1, 4), self.chance.choice(("add", "sub", "xor", "or"))
        b, type, label, head = self.operand(a.type), a.type, self.fresh(), self.block
        self.emit(f"br label %{label}")
        self.begin(label)
        self.emit(f"%{label}.a = phi {type} [{a.name}, %{head}], [%{label}.b, %{label}]")
        self.emit(f"%{label}.b = phi {type} [{b.name}, %{head}], [%{label}.c, %{label}]")
        self.emit(f"%{label}.i = phi i3 [{rounds - 1}, %{head}], [%{label}.j, %{label}]")
        self.emit(f"%{label}.c = {name} {type} %{label}.a, %{label}.b")
        self.emit(f"%{label}.j = add i3 %{label}.i, -1")
        self.emit(f"%{label}.more = icmp sge i3 %{label}.j, 0")
        self.emit(f"br i1 %{label}.more, label %{label}, label %{label}.done")
        self.begin(label + ".done")
        a, b = a.calls, b.calls
        for _ in range(rounds - 1):
            a, b = b, [[BINARY[name](x, y, 0) % (1 << type.width) for x, y in zip(*call)] for call in zip(a, b)]
        self.values += [Value(type, f"%{label}.a", a), Value(type, f"%{label}.b", b)]

    def statements(self, count):
        kinds = [self.binary] * 10 + [self.resize] * 8 + [self.load, self.select, self.lanes] * 3 + [
            self.intrinsic, self.intrinsic, self.unary, self.unary, self.funnel, self.overflow, self.compare,
            self.compare, self.three_way, self.freeze, self.bitcast, self.store, self.store, self.through_stack,
            self.atomic, self.bulk, self.call, self.choice, self.choice, self.loop]
        for _ in range(count):
            try:
                self.chance.choice(kinds)()
            except Poison:
                pass

    def print(self):
        size = len(self.memory[0])
        parameters = "".join(f", {value.type} {attributes} {value.name}" for value, attributes in self.parameters)
        print(*self.helpers, f"define void @{self.name}(ptr %memory{parameters}) noinline {{", "entry:", *self.lines,
              "  ret void\n}", sep="\n")
        checks = []
        for i, (before, after) in enumerate(zip(self.inputs, self.memory)):
            for suffix, data in (("memory", before.ljust(size + -size % 8, b"\0")), ("expected", after)):
                text = "".join(f"\\{byte:02X}" for byte in data)
                print(f'@{self.name}.{suffix}{i} = global [{len(data)} x i8] c"{text}", align 8')
            arguments = "".join(f", {value.type} {attributes} {value.type.literal(value.calls[i])}"
                                for value, attributes in self.parameters)
            checks += [f"  call void @{self.name}(ptr @{self.name}.memory{i}{arguments})",
                       f"  call void @compare(ptr @{self.name}.memory{i}, ptr @{self.name}.expected{i}, i32 {size}, "
                       f"i32 {self.name[1:]})"]
        print(f"define void @{self.name}.check() noinline {{", *checks, "  ret void\n}\n", sep="\n")


COMPARE = """@first_wrong = global i32 0

define void @compare(ptr %p, ptr %q, i32 %size, i32 %number) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %same]
  %pi = getelementptr i8, ptr %p, i32 %i
  %qi = getelementptr i8, ptr %q, i32 %i
  %x = load i8, ptr %pi
  %y = load i8, ptr %qi
  %is_same = icmp eq i8 %x, %y
  br i1 %is_same, label %same, label %wrong
same:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %size
  br i1 %more, label %loop, label %done
wrong:
  store i32 %number, ptr @first_wrong
  br label %done
done:
  ret void
}
"""


def main(seed, order, count="20"):
    print(COMPARE)
    numbers = range(1, int(count) + 1)
    for number in numbers:
        Function(random.Random(f"{seed} {number}"), f"f{number}", order == "eb").print()
    print("define i32 @main() {", *(f"  call void @f{number}.check()" for number in reversed(numbers)),
          "  %result = load i32, ptr @first_wrong\n  ret i32 %result\n}", sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
