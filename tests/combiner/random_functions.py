"""Prints seeded random functions, rich in what the combiner looks for: usage: random_functions.py SEED COUNT."""

import random
import sys

WIDTHS = (1, 8, 13, 16, 32, 32, 64)
CONDITIONS = "eq ne ugt uge ult ule sgt sge slt sle".split()


class Writer:
    def __init__(self, generator: random.Random) -> None:
        self.random = generator
        self.lines: list[str] = []
        self.values: list[tuple[int, str]] = [(64, "%a"), (32, "%b"), (8, "%c")]

    def define(self, width: int, text: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"  {name} = {text}")
        self.values.append((width, name))
        return name

    def constant(self, width: int) -> str:
        power = 1 << self.random.randrange(width)
        return str(self.random.choice((0, 1, -1, 3, power, power - 1, -power)) % (1 << width))

    def value(self, width: int) -> str:
        """Mostly a recent one, so that chains form."""
        found, name = self.values[-1 - min(int(self.random.expovariate(0.6)), len(self.values) - 1)]
        cast = "trunc" if found > width else self.random.choice(("zext", "sext"))
        return name if found == width else self.define(width, f"{cast} i{found} {name} to i{width}")

    def operand(self, width: int) -> str:
        return self.constant(width) if self.random.random() < 0.55 else self.value(width)

    def compare(self, width: int) -> str:
        condition = self.random.choice(CONDITIONS)
        return self.define(1, f"icmp {condition} i{width} {self.value(width)}, {self.operand(width)}")

    def step(self) -> None:
        pick = self.random.choice
        width = pick(WIDTHS) if self.random.random() < 0.3 else self.values[-1][0]
        kind, x = pick("aaaassdcqnm"), self.value(width)
        if kind == "a":
            self.define(width, f"{pick('add sub mul and or xor'.split())} i{width} {x}, {self.operand(width)}")
        elif kind == "s":
            amount = self.random.randrange(width)
            for _ in range(pick((1, 2))):
                x = self.define(width, f"{pick(('shl', 'lshr', 'ashr'))} i{width} {x}, {amount}")
        elif kind == "d" and width > 4:
            divisor = pick((2, 3, 5, 7, 8, 10, -4, -7, 1 << (width - 1), self.random.randrange(2, 1 << (width - 2))))
            self.define(width, f"{pick(('udiv', 'urem', 'sdiv', 'srem'))} i{width} {x}, {divisor}")
        elif kind == "c":
            self.compare(width)
        elif kind == "q":
            arms = self.operand(width), self.operand(width)
            self.define(width, f"select i1 {self.compare(width)}, i{width} {arms[0]}, i{width} {arms[1]}")
        elif kind == "n":
            self.define(width, f"sub i{width} 0, {x}")
        else:
            index = self.define(64, f"add i64 {self.define(64, f'and i64 {self.value(64)}, 3')}, {pick((1, 2))}")
            self.lines.append(f"  %p{index[1:]} = getelementptr i16, ptr @table, i64 {index}")
            self.lines.append(f"  store i8 {self.value(8)}, ptr %p{index[1:]}")

    def steps(self) -> None:
        for _ in range(self.random.randrange(6)):
            self.step()

    def loop(self) -> None:
        """Three rounds over a choice, whose condition may well be constant."""
        width = self.random.choice(WIDTHS)
        self.lines += [f"  %start = or i{width} {self.value(width)}, 0", "  br label %head", "head:",
                       "  %i = phi i8 [ 0, %entry ], [ %next, %join ]",
                       f"  %carried = phi i{width} [ %start, %entry ], [ %joined, %join ]"]
        self.values.append((width, "%carried"))
        self.steps()
        skipped = self.operand(width)
        self.lines += [f"  br i1 {self.compare(self.values[-1][0])}, label %arm, label %join", "arm:"]
        known = len(self.values)
        self.steps()
        taken = self.operand(width)
        self.values[known:] = [(width, "%joined")]
        self.lines += ["  br label %join", "join:", f"  %joined = phi i{width} [ {skipped}, %head ], [ {taken}, %arm ]",
                       "  %next = add i8 %i, 1", "  %more = icmp ult i8 %next, 3",
                       "  br i1 %more, label %head, label %exit", "exit:"]


def main() -> None:
    generator = random.Random(int(sys.argv[1]))
    print("@table = global [8 x i16] zeroinitializer")
    for number in range(int(sys.argv[2])):
        writer = Writer(generator)
        writer.steps()
        if generator.random() < 0.4:
            writer.loop()
        writer.steps()
        writer.step()
        width, result = writer.values[-1]
        print(f"define zeroext i{width} @f{number}(i64 %a, i32 %b, i8 %c) {{", "entry:", *writer.lines, sep="\n")
        print(f"  ret i{width} {result}\n}}")


if __name__ == "__main__":
    main()
