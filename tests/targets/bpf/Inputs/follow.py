"""Follows every path through the XDP programs in BPF assembly on standard input, knowing no more than the verifier
of Linux 6.1 does, and complains where that would. Programs have no loops. Helper 1 gives a map's value of 64 bytes or
null, and any other takes nothing and gives a number."""

import itertools
import re
import sys
from dataclasses import dataclass, replace

ANY, WORD, VALUE_BYTES, FRAME_BYTES = 2**64 - 1, 2**32 - 1, 64, 512
ADDRESS = r"\*?\([us](\d+) \*\)\((r\d+) ([+-] \d+)\)"
OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
identities = itertools.count(1)


class Refused(Exception):
    pass


def require(condition, complaint):
    if not condition:
        raise Refused(complaint)


@dataclass(frozen=True)
class Value:
    """A number from `least` to `most`, or a pointer that far into something. What one compare tells of a value holds
    for all that share its identity."""

    kind: str = "number"
    least: int = 0
    most: int = ANY
    identity: int = 0
    low_most: int = WORD  # The bound that a 32-bit compare gives when the upper half is unknown.


def constant(number, kind="number"):
    return Value(kind, number, number)


def read(state, operand):
    if operand[0] not in "rw":
        return constant(int(operand, 0))
    require("r" + operand[1:] in state, "this register was never written")
    return state["r" + operand[1:]]


def narrowed(value, most):
    require(value.kind == "number", "a pointer does not survive 32 bits")
    if 0 <= value.least <= value.most <= most:
        return Value("number", value.least, value.most)
    return Value(most=min(most, value.low_most))


def operate(a, operator, b):
    if a.kind != "number" or b.kind != "number":
        a, b = (b, a) if a.kind == "number" and operator == "+" else (a, b)
        if operator == "-" and {a.kind, b.kind} <= {"packet", "end"}:
            return Value()
        require(operator == "+" and b.kind == "number", "a pointer can only be added to")
        require(a.kind not in ("end", "value or null") and b.most < 2**29, "this sum is no pointer")
        return Value(a.kind, a.least + b.least, a.most + b.most)
    if operator == "&":
        return Value(most=min(value.most if value.least >= 0 else ANY for value in (a, b)))
    if b.least == b.most and a.least >= 0 and operator in (">>", "<<"):
        least, most = (end >> b.most if operator == ">>" else end << b.most for end in (a.least, a.most))
        return Value("number", least, most) if most <= ANY else Value()
    if operator == "+" and a.most + b.most <= ANY:
        return Value("number", a.least + b.least, a.most + b.most)
    return Value()


def access(state, bits, base, offset, stored=None):
    pointer, size, offset = read(state, base), int(bits) // 8, int(offset.replace(" ", ""))
    at, end, number = pointer.least + offset, pointer.most + offset + size, Value(most=2**int(bits) - 1)
    if pointer.kind == "context":
        require(pointer.least == pointer.most == 0, "the context pointer was modified")
        require(size == 4 and at % 4 == 0, "this is no field of the context")
        return {0: constant(0, "packet"), 4: constant(0, "end")}.get(at, number)
    if pointer.kind == "stack":
        require(at % size == 0 and -FRAME_BYTES <= at and end <= 0, "this is misaligned, or outside the frame")
        if stored:
            state.update({byte: stored if size == 8 else narrowed(stored, ANY) and None for byte in range(at, end)})
        require(all(byte in state for byte in range(at, end)), "this slot was never written")
        return size == 8 and all(state[byte] == state[at] for byte in range(at, end)) and state[at] or number
    require(pointer.kind in ("packet", "value"), f"a {pointer.kind} is no address")
    require(0 <= at and end <= (VALUE_BYTES if pointer.kind == "value" else state["checked"]), "this is out of bounds")
    return number


def learn(state, left, operator, right):
    """Returns the state in which the condition holds, or None if it cannot."""
    state, a, b = dict(state), read(state, left), read(state, right)
    require(left[0] == "r" or a.kind == b.kind == "number", "a 32-bit compare says nothing of a pointer")
    if operator in MIRRORED and (a.kind == "end" or (a.kind == "number" and a.least == a.most and right[0] in "rw")):
        left, a, b, operator = right, b, a, MIRRORED[operator]
    if b.most == b.least == 0 and (a.kind == "value" and operator == "==" or a.most == 0 and operator == "!="
                                   and a.kind == "number"):
        return None
    if (a.kind, b.kind) == ("packet", "end") and operator in ("<", "<="):
        state["checked"] = max(state["checked"], a.least)
        return state
    if a.kind == "value or null" and b.most == 0 and operator in ("==", "!="):
        known = constant(0, "value" if operator == "!=" else "number")
    elif a.kind == b.kind == "number" and b.least >= 0 and operator in ("<", "<="):
        bound = b.most - (operator == "<")
        known = replace(a, most=min(a.most, bound)) if left[0] == "r" or a.most <= WORD else replace(a, low_most=bound)
    else:
        return state
    state["r" + left[1:]] = known
    state.update({place: known for place, value in state.items() if a.identity and value == a})
    return state


def assign(state, target, operator, source):
    register = "r" + target[1:]
    if match := re.fullmatch(ADDRESS, source):
        state[register] = access(state, *match.groups())
        return
    if not re.fullmatch(r"[rw]\d+|-?\d\w*", source):  # An address, or an operation on one register.
        for operand in re.findall(r"\b[rw]\d+", source):
            narrowed(read(state, operand), ANY)
        value = Value()
    elif operator:
        value = operate(read(state, target), operator, read(state, source))
    else:
        value = read(state, source)
        if target[0] == source[0] == "r" and not value.identity:
            state[source] = value = replace(value, identity=next(identities))
    state[register] = narrowed(value, WORD) if target[0] == "w" else value


def step(state, text):
    """Returns a label, or None for the next instruction, and the state there, for each way on."""
    if match := re.fullmatch(r"if (\S+) (\S+) (\S+) goto (\S+)", text):
        left, operator, right, label = match.groups()
        return [(label, learn(state, left, operator, right)), (None, learn(state, left, OPPOSITE.get(operator), right))]
    if text.startswith("goto"):
        return [(text.split()[1], state)]
    if text == "exit":
        read(state, "r0")
        return []
    if match := re.fullmatch(r"call (\S+)", text):
        require(match[1].isdigit(), "there is no library")
        require(match[1] != "1" or read(state, "r1") and read(state, "r2").kind == "stack", "this is no key")
        state = {place: value for place, value in state.items() if place not in ("r1", "r2", "r3", "r4", "r5")}
        state["r0"] = Value("value or null", 0, 0, next(identities)) if match[1] == "1" else Value()
    elif match := re.fullmatch(ADDRESS + r" = (\S+)", text):
        access(state, *match.groups()[:3], stored=read(state, match[4]))
    else:
        assign(state, *re.fullmatch(r"([rw]\d+) (\S*)= (.*)", text).groups())
    return [(None, state)]


def follow(code, labels):
    work = [(0, {"r1": constant(0, "context"), "r10": constant(0, "stack"), "checked": 0})]
    while work:
        index, state = work.pop()
        require(index < len(code), "the code runs off its end")
        try:
            work += [(labels[label] if label else index + 1, next) for label, next in step(state, code[index]) if next]
        except Refused as refusal:
            raise Refused(f"{code[index]}: {refusal}")
    reached = [0]
    for index in reached:
        words = code[index].split()
        ways = {labels.get(words[-1]), None if words[0] in ("goto", "exit") else index + 1}
        reached += ways - {None, *reached}
    require(len(reached) == len(code), "an instruction is unreachable")


functions = {}
for line in sys.stdin:
    line = line.split("#")[0].strip()
    if re.fullmatch(r"\w+:", line):
        code, labels = functions[line[:-1]] = [], {}
    elif line.endswith(":") and functions:
        labels[line[:-1]] = len(code)
    elif line and line[0] != ".":
        code.append(line)
refusals = 0
for name, (code, labels) in functions.items():
    try:
        follow(code, labels)
    except Refused as refusal:
        print(f"{name}: {refusal}")
        refusals += 1
print(f"{len(functions) - refusals} accepted, {refusals} refused")
sys.exit(refusals > 0)
