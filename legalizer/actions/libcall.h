/* Calls of the run-time library: compiler-rt, libm, libatomic and libc. */
#ifndef LEGALIZER_ACTIONS_LIBCALL_H
#define LEGALIZER_ACTIONS_LIBCALL_H

#include "legalizer/actions/rebuild.h"

/* The routine that the libcall action calls, or the first of two. NULL if there is none for these types. */
const char *libcall_name(const Function *function, const Instruction *instruction);

typedef struct RuntimeCall {
    const char *name;   /* It must outlive the module. */
    Type result;        /* NO_TYPE if there is none. */
    Value arguments[5]; /* Up to the first NO_REGISTER. */
    bool is_plain_c;    /* Otherwise all arguments may take registers. */
    Symbol *symbol;     /* Unless it is NULL, the call names this and not an external symbol. */
} RuntimeCall;

Register build_runtime_call(Builder *builder, RuntimeCall call);

/* Where there is no library, says once which routines the module's functions have come to need. */
void warn_of_missing_routines(Module *module);

#endif
