"""Prints functions that copy, move and set memory, with seeded lengths, alignments and overlaps."""
import random

chance = random.Random(4)
for number in range(48):
    name = ("memcpy", "memcpy.inline", "memmove", "memset")[number % 4]
    to_alignment, from_alignment = chance.choice((1, 2, 4, 8)), chance.choice((1, 2, 4, 8))
    is_variable = name != "memcpy.inline" and chance.random() < 0.3
    length = "%length" if is_variable else chance.choice((chance.randrange(20), chance.randrange(140)))
    # memmove works within one object, at a distance that is known or not.
    distance = chance.choice(("%distance", 8 * chance.randrange(-3, 4))) if name == "memmove" else 256
    source = "i8 %byte" if name == "memset" else f"ptr align {from_alignment} %from"
    print(f"""define void @f{number}(i32 %n, i8 %byte, i32 %address) {{
  %length = and i32 %n, 31
  %bits = and i32 %n, 56
  %distance = sub i32 %bits, 24
  %aligned = and i32 %address, 268435448
  %above = add i32 %aligned, 4096
  %base = inttoptr i32 %above to ptr
  %to = getelementptr i8, ptr %base, i32 {to_alignment}
  %other = getelementptr i8, ptr %base, i32 {distance}
  %from = getelementptr i8, ptr %other, i32 {from_alignment}
  call void @llvm.{name}(ptr align {to_alignment} %to, {source}, i32 {length}, i1 false)
  ret void
}}""")
