/* A simulator: a linked program, its memory, and the processor that runs it. */
#ifndef EXEC_SIMULATOR_SIMULATOR_H
#define EXEC_SIMULATOR_SIMULATOR_H

#include "exec/interpreter/arguments.h"
#include "exec/simulator/linker.h"

#include <gisel/simulator.h>

enum { MOST_HOST_PARAMETERS = 64 };

typedef struct HostFunction {
    gisel_host_function *run;
    void *user;
    uint32_t parameter_count;
} HostFunction;

/* What serves a symbol that no object defines. With neither a function nor a routine, a call of it faults. */
typedef struct Service {
    Text name;
    const HostFunction *function;
    const CallSignature *signature;
    Routine routine;
} Service;

typedef struct gisel_simulator {
    Context *context;
    Arena arena, scratch; /* The scratch arena lasts for one call from the host. */
    gisel_simulator_options options;
    Table signatures, host_functions; /* By name. */
    bool has_module;
    bool is_linked, can_run;
    bool has_started, has_finished; /* The constructors have had their turn; the destructors have. */

    Linked linked;
    Service *services; /* For `linked.outside`. */
    Memory memory;
    Host host;
    Cpu cpu; /* It has a target once something is loaded. */

    unsigned depth;     /* Of the calls that the host has in progress. */
    uint64_t last_step; /* That the outermost of them may take. */
    int32_t exit_status;
    RunResults results;
} Simulator;

/* ---- simulator.c ---- */

/* Starts a public function. Within a call, an error stays. */
bool simulator_begin(Simulator *simulator);
/* Fails unless more may be added. */
bool simulator_is_open(Simulator *simulator);
bool simulator_load(Simulator *simulator, ElfFile *object, const Target *target, const TargetSim *processor);
/* Keeps the types of the module's functions. */
bool simulator_declare(Simulator *simulator, Module *module);
/* Links the program, unless that is done. */
bool simulator_link(Simulator *simulator);
/* Fails the context with the reason why the processor has stopped, and where. */
bool simulator_report(Simulator *simulator);
/* `main+0x10`. */
void put_code_address(Buffer *out, const Simulator *simulator, uint64_t address);

/* ---- run.c ---- */

/* Calls the function with a value for each parameter, and sets one for each result. Without a signature, all
 * are words and there is one result. False if it does not return. */
bool simulator_invoke(Simulator *simulator, uint64_t callee, const CallSignature *signature,
                      const Wide *arguments, size_t count, Wide *results);

/* ---- words.c: values in registers and memory, as mir/builder/calls.c passes them ---- */

/* A function of which only the number of its parameters is known: all are words, and so is the result.
 * `values` has room for them all. */
CallSignature untyped_signature(ArgInfo *values, const Convention *convention, uint32_t parameter_count);
/* As a caller. It takes room from the stack, and returns the address of a result in memory. With `is_untyped`
 * the arguments are on the stack as well as in registers, if the callee can then take them from either. */
uint64_t pass_arguments(Cpu *cpu, Arena *arena, const CallSignature *signature, const Wide *arguments,
                        bool is_untyped);
void take_results(Cpu *cpu, Arena *arena, const CallSignature *signature, uint64_t address, Wide *results);
/* As a callee whose parameters and result have at most 64 bits. */
void take_arguments(Cpu *cpu, const CallSignature *signature, bool is_all_on_stack, int64_t *arguments);
void pass_result(Cpu *cpu, const CallSignature *signature, int64_t result);
/* Whether the two above can serve it. */
bool has_simple_types(const CallSignature *signature);

#endif
