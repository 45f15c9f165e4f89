"""Writes modules that make each recursive walk go as deep as the limit allows."""

from pathlib import Path

DEPTH = 1999
STRUCT = "{ i8, " * DEPTH + "i32" + " }" * DEPTH
SUM = "add (i32 " * DEPTH + "ptrtoint (ptr @g to i32)" + ", i32 1)" * DEPTH
ADDRESS = "getelementptr (i8, ptr " * DEPTH + "@g" + ", i32 1)" * DEPTH
NAMES = "%t0 = type {i8}\n" + "".join(f"%t{i} = type {{%t{i - 1}}}\n" for i in range(1, DEPTH))
VALUE = "".join(f"%t{i} {{" for i in reversed(range(DEPTH))) + "i8 1" + "}" * DEPTH

MODULES = {
    "type": f"define void @f(ptr %p) {{\n%x = load {STRUCT}, ptr %p\nret void\n}}",
    "sum": f"@g = global i32 {SUM}\ndefine i32 @f() {{\nret i32 {SUM}\n}}",
    "address": f"@g = global ptr {ADDRESS}\ndefine ptr @f() {{\nret ptr {ADDRESS}\n}}",
    "value": f"{NAMES}@g = global {VALUE}\ndefine void @f() {{\nstore {VALUE}, ptr @g\nret void\n}}",
    "metadata": "!0 = " + "!{" * DEPTH + "}" * DEPTH,
    "pointers": "@g = global i8" + "()*" * 100000 + " null",
    "conditions": 'module asm "' + ".if 1;" * 30000 + ".endif;" * 30000 + '"',
}

for name, text in MODULES.items():
    Path(f"{name}.ll").write_text(text + "\n")
