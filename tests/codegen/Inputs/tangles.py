"""tangles.py SEED COUNT [floats]: functions that keep many values alive through random control flow.

The variables are allocas, which become PHIs. Loops may have several entries, and fuel ends them. With `floats`,
there are more variables, and some hold their numbers as floats or doubles."""

import random
import sys

OPERATIONS = ["add", "sub", "xor", "and", "or", "add", "xor"]
CONSTANTS = [0, 1, -1, 7, 65536, -306674912, 305419896]
HAS_FLOATS = "floats" in sys.argv
TYPES = ["i32", "double", "float"] if HAS_FLOATS else ["i32"]


class Tangle:
    def __init__(self, rng):
        self.rng = rng
        self.lines = []
        self.variables = rng.choice([6, 20, 45, 90] if HAS_FLOATS else [3, 6, 12, 30])
        self.blocks = rng.randint(2, 9)

    def emit(self, text):
        self.lines.append(f"  {text}")

    def value(self, text):
        name = f"%t{len(self.lines)}"
        self.emit(f"{name} = {text}")
        return name

    def variable(self):
        return self.rng.randrange(self.variables)

    def load(self, number):
        kind = TYPES[number % len(TYPES)]
        held = self.value(f"load {kind}, ptr %v{number}")
        return held if kind == "i32" else self.value(f"fptosi {kind} {held} to i32")

    def store(self, value, number):
        kind = TYPES[number % len(TYPES)]
        if kind != "i32":
            value = self.value(f"sitofp i32 {self.value(f'ashr i32 {value}, 1')} to {kind}")
        self.emit(f"store {kind} {value}, ptr %v{number}")

    def source(self):
        if self.rng.random() < 0.15:
            return str(self.rng.choice(CONSTANTS))
        return self.load(self.variable())

    def condition(self):
        predicate = self.rng.choice(["eq", "ne", "ult", "slt", "sge", "ugt"])
        return self.value(f"icmp {predicate} i32 {self.source()}, {self.source()}")

    def statement(self):
        kind = self.rng.randrange(12)
        if kind == 0:
            arguments = ", ".join(f"i32 inreg {self.source()}" for _ in range(4))
            result = self.value(f"call i32 @callee({arguments})")
        elif kind == 1:
            result = self.value(f"select i1 {self.condition()}, i32 {self.source()}, i32 {self.source()}")
        elif kind == 2:
            result = self.source()
            self.emit(f"store volatile i32 {result}, ptr %out")
        elif kind <= 5:
            result = self.source()
        else:
            result = self.value(f"{self.rng.choice(OPERATIONS)} i32 {self.source()}, {self.source()}")
        self.store(result, self.variable())
        if HAS_FLOATS:  # Swaps make cycles of moves.
            first = self.variable()
            second = self.rng.randrange(first % len(TYPES), self.variables, len(TYPES))
            kind = TYPES[first % len(TYPES)]
            values = [self.value(f"load {kind}, ptr %v{number}") for number in (first, second)]
            for value, number in zip(values, (second, first)):
                self.emit(f"store {kind} {value}, ptr %v{number}")

    def label(self):
        return f"label %b{self.rng.randrange(self.blocks)}"

    def block(self, number):
        self.lines.append(f"b{number}:")
        for _ in range(self.rng.randrange(7)):
            self.statement()
        fuel = self.value(f"add i32 {self.value('load i32, ptr %fuel')}, -1")
        self.emit(f"store i32 {fuel}, ptr %fuel")
        self.emit(f"br i1 {self.value(f'icmp eq i32 {fuel}, 0')}, label %done, label %e{number}")
        self.lines.append(f"e{number}:")
        if self.rng.random() < 0.25:
            cases = " ".join(f"i32 {case}, {self.label()}" for case in range(7))
            self.emit(f"switch i32 {self.value(f'and i32 {self.source()}, 7')}, {self.label()} [ {cases} ]")
        else:
            self.emit(f"br i1 {self.condition()}, label %b{(number + 1) % self.blocks}, {self.label()}")

    def text(self, name):
        self.emit("%fuel = alloca i32")
        self.emit("store i32 12, ptr %fuel")
        for i in range(self.variables):
            self.emit(f"%v{i} = alloca {TYPES[i % len(TYPES)]}")
            self.store(self.value(f"add i32 %a{i % 3}, {i}"), i)
        self.emit("br label %b0")
        for number in range(self.blocks):
            self.block(number)
        self.lines.append("done:")
        for i in range(self.variables):
            self.emit(f"store volatile i32 {self.load(i)}, ptr %out")
            self.emit(f"%s{i + 1} = sub i32 {self.load(i)}, {f'%s{i}' if i else 0}")
        self.emit(f"ret i32 %s{self.variables}")
        head = f"define i32 @{name}(i32 inreg %a0, i32 inreg %a1, i32 inreg %a2, ptr inreg %out) {{"
        return "\n".join([head, *self.lines, "}"])


def main():
    rng = random.Random(int(sys.argv[1]))
    print("declare i32 @callee(i32 inreg, i32 inreg, i32 inreg, i32 inreg)")
    for number in range(int(sys.argv[2])):
        print(Tangle(rng).text(f"f{number}"))


main()
