"""Prints a program that divides by constants, and returns 1 if any result differs from the one computed here."""

import random

CASES = {32: 60, 8: 6, 16: 10, 96: 4, 128: 8}  # Divisors of each width.


def signed(value: int, width: int) -> int:
    return value - (value >> (width - 1) << width)


def expected(operation: str, x: int, d: int, width: int) -> int:
    if operation[0] == "s":
        x, d = signed(x, width), signed(d, width)
    quotient = abs(x) // abs(d) * (-1 if (x < 0) != (d < 0) else 1)
    return (quotient if operation.endswith("div") else x - quotient * d) % (1 << width)


def main() -> None:
    generator = random.Random(1)
    checks = []
    for width, count in CASES.items():
        top, kind = 1 << width, f"i{width}"
        for number in range(count):
            fixed = (3, 7, 10, top - 3, 5, 6, 9)
            d = fixed[number] if number < len(fixed) else generator.getrandbits(generator.randrange(width)) + 2
            last = (top - 1) // d * d  # The estimate is worst at the largest multiples.
            for operation in ("udiv", "urem", "sdiv", "srem"):
                name = f"@{operation}{width}_{number}"
                print(f"define {kind} {name}({kind} %x) {{\n  %r = {operation} {kind} %x, {d}\n  ret {kind} %r\n}}")
                for x in (d - 1, d, last - 1, last, top - 1, top // 2, top // 2 // d * d, generator.randrange(top)):
                    checks.append((name, kind, x, expected(operation, x, d, width)))
    print("define i32 @main() {\n  %sum0 = add i32 0, 0")
    for i, (name, kind, x, result) in enumerate(checks):
        print(f"  %r{i} = call {kind} {name}({kind} {x})\n  %differs{i} = icmp ne {kind} %r{i}, {result}")
        print(f"  %one{i} = zext i1 %differs{i} to i32\n  %sum{i + 1} = or i32 %sum{i}, %one{i}")
    print(f"  ret i32 %sum{len(checks)}\n}}")


if __name__ == "__main__":
    main()
