/* The arguments and results of a run, as the text that gisel-run takes and prints. */
#ifndef EXEC_INTERPRETER_ARGUMENTS_H
#define EXEC_INTERPRETER_ARGUMENTS_H

#include "exec/interpreter/interpreter.h"

typedef struct TextArguments {
    const char *const *items;
    size_t count;
} TextArguments;

typedef struct RunResults {
    Buffer text;
    int64_t first; /* The first result, as number_of gives it. */
} RunResults;

/* Fails the context unless `given` equals `wanted`. */
bool has_argument_count(Context *context, Text function, size_t given, size_t wanted);
/* Parses argument `index` as a `type`, or fails the context. `declared` is the IR's parameter. If it is NULL,
 * only the spelling tells an integer from a floating-point number. */
Wide read_argument(Arena *arena, TextArguments arguments, size_t index, Type type, const ArgInfo *declared);

/* Whether the function is a main(argc, argv). */
bool takes_strings(Text function, const CallSignature *signature);
/* The value of main's parameter `index`: argc, or argv or an empty envp on the program's heap. */
uint64_t string_parameter(Host *host, TextArguments arguments, uint32_t index);

/* Appends the type and value to the text, as in "s32 7". */
void add_run_result(RunResults *results, Datum value, Type type);

/* The low 64 bits of the value, sign-extended. An s1 is zero-extended, so that true is 1. */
static inline int64_t number_of(Wide value)
{
    return sign_extend(wide_word(value, 0), MAX(value.bits, 2));
}

#endif
