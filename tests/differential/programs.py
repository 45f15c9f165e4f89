"""Random C programs that print the same on every data model and in either byte order."""

import random
import re
import subprocess
from pathlib import Path

# Unions and packed structs show the byte order. llc has no struct results on BPF.
CSMITH_OPTIONS = ("--no-argc --concise --no-unions --no-packed-struct --no-arg-structs --no-return-structs "
                  "--max-funcs 8 --max-block-depth 3 --max-array-dim 2 --max-array-len-per-dim 6").split()

# All that the programs need of the C library. clang brings the other headers.
HEADERS = {
    "stdio.h": "int printf(const char *, ...);\n",
    "string.h": "#include <stddef.h>\nvoid *memcpy(void *, const void *, size_t);\n",
    "math.h": "float fabsf(float);\ndouble fabs(double);\nfloat ldexpf(float, int);\ndouble ldexp(double, int);\n",
    "assert.h": "#define assert(condition) ((void)0)\n",
}


def csmith_program(seed: int, folder: Path) -> str:
    text = subprocess.run(["csmith", "--seed", str(seed), *CSMITH_OPTIONS], cwd=folder, check=True,
                          capture_output=True, text=True).stdout
    # The width of long differs. Without `static`, each function can go to an object of its own.
    text = re.sub(r"\b(0x[0-9A-Fa-f]+|\d+)(U?)L\b", r"\1\2", text)
    return re.sub(r"(?m)^static ", "", text)


INTEGERS = [f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)]
CALLS_PRELUDE = """#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
uint64_t sum;
#define SEE(value) (sum = (sum << 7 | sum >> 57) ^ (uint64_t)(value))
"""


class CallWriter:
    """Functions that fold their arguments into a sum, call an earlier one, and return part of the sum.

    With an even seed they keep to what llc compiles for BPF: five scalars at most, and a scalar result.
    """

    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.is_plain = seed % 2 == 0
        self.structs = {f"struct s{i}": self.dice.choices(INTEGERS, k=self.dice.randint(1, 5))
                        for i in range(0 if self.is_plain else 4)}
        self.functions: list[tuple[str, list[str], bool]] = []

    def some_type(self) -> str:
        return self.dice.choice([*INTEGERS, *self.structs, *([] if self.is_plain else ["double", "float"])])

    def value(self, kind: str) -> str:
        if kind in self.structs:
            return f"({kind}){{{', '.join(map(self.value, self.structs[kind]))}}}"
        if kind not in INTEGERS:
            return f"({kind})(int16_t)(sum >> {self.dice.randrange(48)})"
        return f"({kind})(sum ^ {self.dice.getrandbits(64):#x}ull)"

    def see(self, kind: str, name: str) -> str:
        if kind in self.structs:
            return " ".join(f"SEE({name}.f{i});" for i in range(len(self.structs[kind])))
        return f"SEE({name});" if kind in INTEGERS else f"SEE((int32_t){name});"

    def call(self, index: int) -> str:
        result, parameters, is_variadic = self.functions[index]
        arguments = [self.value(kind) for kind in parameters]
        if is_variadic:
            more = self.dice.randint(0, 7)
            arguments += [str(more), *(self.value("int32_t") for _ in range(more))]
        return f"{{ {result} r = f{index}({', '.join(arguments)}); {self.see(result, 'r')} }}"

    def function(self) -> str:
        index, result = len(self.functions), self.some_type()
        parameters = [self.some_type() for _ in range(self.dice.randint(0, 5 if self.is_plain else 10))]
        is_variadic = not self.is_plain and self.dice.random() < 0.25
        declared = [f"{kind} a{i}" for i, kind in enumerate(parameters)] + ["int count", "..."] * is_variadic
        body = [self.see(kind, f"a{i}") for i, kind in enumerate(parameters)]
        if index:  # The arguments that are seen after it must survive the call.
            body.insert(self.dice.randint(0, len(body)), self.call(self.dice.randrange(index)))
        if is_variadic:
            body.append("va_list list; va_start(list, count); while (count--) SEE(va_arg(list, int)); va_end(list);")
        self.functions.append((result, parameters, is_variadic))
        lines = "".join(f"    {line}\n" for line in [*body, f"return {self.value(result)};"])
        return f"{result} f{index}({', '.join(declared) or 'void'})\n{{\n{lines}}}\n"

    def program(self) -> str:
        structs = [f"{name} {{ {' '.join(f'{kind} f{i};' for i, kind in enumerate(fields))} }};\n"
                   for name, fields in self.structs.items()]
        functions = [self.function() for _ in range(12)]
        calls = [f'    {self.call(i)} printf("f{i} %llx\\n", (unsigned long long)sum);\n' for i in range(12)]
        return "".join([CALLS_PRELUDE, *structs, *functions, "int main(void)\n{\n", *calls, "    return 0;\n}\n"])


def calls_program(seed: int, _folder: Path) -> str:
    return CallWriter(seed).program()


GENERATORS = {"csmith": csmith_program, "calls": calls_program}
