#!/usr/bin/env python3
"""Writes, for careless.c, a call of each function in the given headers. Each argument comes from `any_TYPE()`."""

import re
import sys
from pathlib import Path

PROTOTYPE = re.compile(r"GISEL_API ([^;(]*?)\b(gisel_\w+)\(([^;]*)\);")
# For these, false or NULL is an answer.
QUESTION = re.compile(r"gisel_(context_error|code_.*|pipeline_time|module_function|rules_have_feature|opcode_name|"
                      r".*_(named|next|previous|first_\w+|last_\w+|successor|current_block)|"
                      r"register_(def|constant|is_physical|name|class|bank)|module_global|"
                      r"function_(module|stack_object)|instruction_(block|access))")
# The results that later calls can take, or that must be destroyed.
KEPT = {"context", "ir", "ir_type", "ir_value", "ir_block", "module", "pipeline", "code", "simulator", "target",
        "block", "instruction", "rule_set", "predicate", "mutation"}
# With sound arguments these take seconds, so they get NULL alone, as the functions that destroy do.
SPARED = re.compile(r".*_destroy|gisel_module_prove|gisel_rules_(check|table)")
WRITTEN = {"void *", "size_t *", "double *", "bool *", "int64_t *", "gisel_access *", "gisel_run_result *",
           "gisel_global *", "gisel_stack_object *"}


def noun(spelling: str) -> str:
    return re.sub(r"\bconst\b|gisel_|_t\b|[ *]", "", spelling)


def argument(spelling: str, name: str) -> str:
    if spelling in WRITTEN or spelling == "const void *":
        return "any_space()"
    if spelling == "size_t":
        return "any_index()" if name in ("index", "position") else "any_count()"
    if re.fullmatch(r"const gisel_(?!module)(\w+_options|convention|access|instruction_description) \*", spelling):
        return f"any_options(sizeof({spelling[:-1]}))"
    if spelling.count("*") == 2 or re.fullmatch(r"const (u?int64_t|gisel_(type|opcode|operand|register)) \*", spelling):
        return f"any_{noun(spelling)}_list()"
    if re.fullmatch(r"unsigned|u?int\d+_t|bool|"
                    r"gisel_(format|view|reduction|ir_(condition|attribute|ordering))", spelling):
        return f"({spelling})any_number()"
    return "any_lists()" if noun(spelling) == "type_list" else f"any_{noun(spelling)}()"


def write_call(result: str, name: str, parameters: list[tuple[str, str]]) -> None:
    """It returns whether gisel owes a message."""
    print(f"static bool call_{name}(void)\n{{")
    for spelling, parameter in parameters:
        print(f"    {spelling} {parameter} = {'NULL' if SPARED.fullmatch(name) else argument(spelling, parameter)};")
    call = f"({name})({', '.join(parameter for _, parameter in parameters)})"
    if result != "bool" and "*" not in result or not parameters:
        print(f"    {call};\n    return false;\n}}")
        return
    print(f"    {result} answer = {call};")
    if "*" in result and noun(result) in KEPT and name != "gisel_function_module":
        print(f"    keep_{noun(result)}(answer);")
    explains = not QUESTION.fullmatch(name) and name != "gisel_context_create"
    print(f"    return !answer && {parameters[0][1] if explains else 'false'};\n}}")


def main() -> None:
    names = []
    for header in sorted(Path(sys.argv[1]).glob("*.h")):
        text = " ".join(re.sub(r"(?s)/\*.*?\*/|#define[^\n]*", "", header.read_text()).split())
        for result, name, parameters in PROTOTYPE.findall(text):
            found = re.findall(r"\s*([^,]*[ *])(\w+)(?:,|$)", parameters)
            write_call(result.strip(), name, [(spelling.strip(), parameter) for spelling, parameter in found])
            names.append(name)
    print("static const Call calls[] = {", *(f'    {{"{name}", call_{name}}},' for name in names), "};", sep="\n")


if __name__ == "__main__":
    main()
