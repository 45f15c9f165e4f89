/* The arguments and results of a run, as the text that gisel-run takes and prints. */
#ifndef EXEC_INTERPRETER_ARGUMENTS_H
#define EXEC_INTERPRETER_ARGUMENTS_H

#include "exec/interpreter/interpreter.h"

typedef struct Arguments {
    const char *const *items;
    size_t count;
} Arguments;

typedef struct RunResults {
    Buffer text;
    int64_t first;
} RunResults;

/* Both fail the context if the caller has made a mistake. `declared` is the parameter in the IR; without one,
 * the spelling alone tells an integer from a floating-point number. */
bool has_argument_count(Context *context, Text function, size_t given, size_t wanted);
Wide read_argument(Arena *arena, Arguments arguments, size_t index, Type type, const ArgInfo *declared);

/* Whether it is a main with argc and argv. */
bool takes_strings(Text function, const CallSignature *signature);
/* argc, argv, and an empty list for any parameter after them. */
uint64_t string_parameter(Host *host, Arguments arguments, uint32_t index);

void add_run_result(RunResults *results, Datum value, Type type);

/* The low 64 bits, sign-extended; but true is 1. */
static inline int64_t number_of(Wide value)
{
    return sign_extend(wide_word(value, 0), MAX(value.bits, 2));
}

#endif
