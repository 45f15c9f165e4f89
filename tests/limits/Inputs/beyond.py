"""Gives gisel one input beyond each limit, and checks the first line of its refusal."""

import re
import subprocess
import sys
from pathlib import Path


def function(*lines):
    return "\n".join(["define void @f(ptr %p) {", *lines, "ret void", "}"])


def assembly(text):
    return f'module asm "{text}"'


def body(line):
    return f"name: f\nbody: |\n  bb.0:\n    %0:_(p0) = G_IMPLICIT_DEF\n    {line}"


WIDEST = "i1048576"
CASES = [
    ("ll", "@g = external global " + "[1 x " * 2001 + "i8" + "]" * 2001, "nested deeper than the limit of 2000"),
    ("ll", "@g = global i8 " + "add (i8 " * 2001 + "1" + ", i8 1)" * 2001, "nested deeper than the limit of 2000"),
    ("ll", "".join(f"%t{i} = type {{%t{i + 1}}}\n" for i in range(2001)) + "%t2001 = type {}\n"
     + function("alloca %t0"), "nested deeper than the limit of 2000"),
    ("ll", "!0 = " + "!{" * 2001 + "}" * 2001, "nested deeper than the limit of 2000"),
    ("ll", "@g = external global i8388609", "the limit of 8388608"),
    ("ll", function("load i1048577, ptr %p"), "wider than the limit of 1048576 bits"),
    ("ll", "@g = global i8388608 " + "9" * 349526, "the limit of 349525 digits"),
    ("ll", "@g = external global <65536 x i1>", "the limit of 65535"),
    ("ll", function("load [65537 x i8], ptr %p"), "the limit of 65536 parts"),
    ("ll", function("call void %p([65536 x i8] poison, i8 0)"), "the limit of 65536 parts"),
    ("ll", f"@g = global [{2**60 + 1} x i8] zeroinitializer", "the limit of 2^60 bytes"),
    ("ll", function(f"alloca i16, i64 {2**59 + 1}", "store ptr %1, ptr %p"), "the limit of 2^60 bytes"),
    ("ll", f"@g = global i8 0, align {2**33}", "2^32"),
    ("ll", "@g = external global ptr addrspace(1048576)", "the limit of 1048575"),
    ("ll", function('call void asm "", "' + ",".join(["~{memory}"] * 16384) + '"()'), "the limit of 16383"),
    ("ll", function("call i1025 @llvm.clmul.i1025(i1025 1, i1025 1)"), "the limit of 1024 bits"),
    ("ll", assembly(".byte 1; .data; .zero 1 << 30"), "the limit of 1073741824 bytes"),
    ("ll", assembly(";".join(f".section s{i}" for i in range(250001))), "at most 250000 sections"),
    ("ll", assembly(".long " + "(" * 101 + "1" + ")" * 101), "nested deeper than the limit of 100"),
    ("ll", assembly(".macro m; m; .endm; m"), "may nest 100 deep"),
    ("ll", assembly(";".join(f"a{i} = a{i + 1}" for i in range(102))), "more than 100 others"),
    ("ll", assembly(".macro m " + ",".join(f"p{i}" for i in range(33)) + "; .endm"), "32 parameters"),
    ("ll", assembly(".rept 17000; .if 0; " + "x" * 1000 + "; .endif; .endr"), "expand to 16777216 bytes"),
    ("mir", "name: f\nstack: " + "[" * 32 + "]" * 32, "nested deeper than the limit of 32"),
    ("mir", f"name: f\nstack: [{{id: 0, size: {2**48 + 1}}}]", f"the limit of {2**48}"),
    ("mir", body("%1:_(s1048577) = G_IMPLICIT_DEF"), "the limit of 1048576"),
    ("mir", body("%1:_(<65536 x s1>) = G_IMPLICIT_DEF"), "the limit of 65535"),
    ("mir", body("G_STORE %0, %0 :: (store (p0), !tbaa <0x" + "0" * 1024 + ">)"), "the limit of 1024 bytes"),
    ("yaml", "sets: " + "[" * 32 + "]" * 32, "nested deeper than the limit of 32"),
    ("yaml", "sets: [{ops: G_ADD, rules: [legal_if: " + "{any: [" * 13 + "{is_scalar: 0}" + "]}" * 13 + "]}]",
     "nested deeper than the limit of 12"),
    ("yaml", "expansions: {e: {operands: [r], body: '%r = G_CONSTANT " + "-" * 64 + "1'}}", "the limit of 64 terms"),
    ("yaml", "extends: input.yaml", "more than 16 files"),
]
# These show only after some work.
LARGE_CASES = [
    ("ll", function(f"%x = load {WIDEST}, ptr %p", f"%y = mul {WIDEST} %x, %x", f"store {WIDEST} %y, ptr %p"),
     "the limit of 1048576 instructions"),
    ("ll", function("%v0 = load [65536 x i8], ptr %p",
                    *(f"%v{i + 1} = freeze [65536 x i8] %v{i}" for i in range(5000))),
     "compiling @f takes more than the limit of 10"),
    ("ll", "".join(f"@g{i} = global i8388608 -1\n" for i in range(257)), "the limit of 268435456 bytes"),
]

failures = 0
for suffix, text, expected in LARGE_CASES if "--large" in sys.argv else CASES:
    name = f"input.{suffix}"
    Path(name).write_text(text + "\n")
    arguments = [f"-rules={name}", "/dev/null"] if suffix == "yaml" else [name]
    done = subprocess.run(["gisel", "-mtriple=lanai", "-filetype=null", *arguments], capture_output=True, text=True)
    message = done.stderr.partition("\n")[0]
    if done.returncode != 1 or not re.match(rf"{name}:\d+:\d+: error: .*{re.escape(expected)}", message):
        print(f"{text[:80]!r}: expected {expected!r}, got status {done.returncode}: {message[:300]}")
        failures += 1
sys.exit(failures > 0)
