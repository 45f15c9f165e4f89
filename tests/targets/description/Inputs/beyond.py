"""Prints a description that passes the limit of the given name."""
import json
import sys


def family(row, tuples, rows):
    return {"f": {"for": ["i"], "in": [[i] for i in range(tuples)], "rows": {f"r{j}_<i>": row for j in range(rows)}}}


def combine(row):
    return {"combines": {"c": row}}


SECTIONS = {
    "deep_left": combine("G_FREEZE(" * 10000 + "x" + ")" * 10000 + " -> x"),
    "deep_right": combine("G_FREEZE(x) -> " + "G_FREEZE(" * 10000 + "x" + ")" * 10000),
    "brackets": combine("G_FREEZE(x) if " + "(" * 100000),
    "names": combine("G_FREEZE(x) -> " + "".join(f"t{i} = x; " for i in range(30)) + "x"),
    # The second definition takes the place of the first, in its own body too.
    "recursion": {"functions": {"is_amount": "(c, x) -> is_amount(c, x)"},
                  **combine("G_SHL(x, c) if is_amount(c, x) -> x")},
    "doubling": {"functions": {"f0": "(a) -> a + a", **{f"f{i + 1}": f"(a) -> f{i}(f{i}(a))" for i in range(40)}}},
    "terms": {"combines": family("G_FREEZE(x) if " + "(" * 1000 + "0" + ")" * 1000 + " -> x", 40, 40)},
    "family": {"combines": family("x" * 1000, 200, 100)},
    "rows": {"combines": family("G_FREEZE(x) -> x", 200, 200)},
    "instructions": {"instructions": family("dst = src", 100, 100)},
    "registers": {"classes": {"c": {"bits": 8, "registers": "a0..a4000 b0..b4000"}}},
}

print("extends: bpf")
for key, entries in SECTIONS[sys.argv[1]].items():
    print(f"{key}: {json.dumps(entries)}")
