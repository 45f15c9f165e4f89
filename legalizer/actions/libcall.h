/* Calls of the run-time library: compiler-rt, libm, libatomic and libc. */
#ifndef LEGALIZER_ACTIONS_LIBCALL_H
#define LEGALIZER_ACTIONS_LIBCALL_H

#include "legalizer/actions/helpers.h"

/* Returns the name of the routine that the libcall action calls, or of the first if it calls two. Returns
 * NULL if there is no routine for the instruction's types. */
const char *libcall_name(const Function *function, const Instruction *instruction);

/* Sets the signature and the types A and B of a routine from its opcode and `types`. Returns false if no
 * routine can stand for the opcode. */
bool complete_own_libcall(OwnLibcall *own);
/* Returns the routine that a rule file declares with this name, or NULL. `rules` may be NULL. */
const OwnLibcall *own_libcall_named(const Rules *rules, Text name);
/* Tests whether the libcall action can call a routine of this name. */
bool is_libcall_name(const Rules *rules, Text name);

typedef struct RuntimeCall {
    const char *name;   /* The string must outlive the module. */
    Type result;        /* NO_TYPE for a routine without a result. */
    Value arguments[5]; /* The list ends at the first NO_REGISTER. */
    bool is_plain_c; /* Use the C convention. Otherwise all arguments may take registers, as with fastcc. */
    Symbol *symbol;  /* If set, the callee is this global instead of the external symbol `name`. */
    uint8_t float_count; /* This many arguments, from the first on, are floats. */
    bool returns_float;
} RuntimeCall;

/* Builds the call, and returns its result or NO_REGISTER. */
Register build_runtime_call(Builder *builder, RuntimeCall call);
/* Replaces an atomic access or a fence with a call of the libatomic routine `name`. */
bool call_atomic_routine(Legalizer *legalizer, Instruction *instruction, const char *name);

/* On a target without a run-time library, warns once of all the routines that the module calls. */
void warn_of_missing_routines(Module *module);

#endif
