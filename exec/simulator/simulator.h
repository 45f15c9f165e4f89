/* The state behind <gisel/simulator.h>: a linked program, its memory, and the processor that runs it. */
#ifndef EXEC_SIMULATOR_SIMULATOR_H
#define EXEC_SIMULATOR_SIMULATOR_H

#include "exec/interpreter/arguments.h"
#include "exec/simulator/linker.h"

#include <gisel/simulator.h>

enum { MOST_HOST_PARAMETERS = 64 };
/* A host function may call back into the program, and such calls nest on the host's stack. */
enum { MOST_NESTED_CALLS = 200 };

/* A function that the embedder has defined with gisel_simulator_define. */
typedef struct HostFunction {
    gisel_host_function *run;
    void *user;
    uint32_t parameter_count;
} HostFunction;

/* What an import is bound to: the embedder's function or else a host routine. With neither, a call faults. */
typedef struct ImportBinding {
    Text name;
    const HostFunction *function;
    const CallSignature *signature; /* NULL unless a module declares the function. */
    Routine routine;
} ImportBinding;

typedef struct gisel_simulator {
    Context *context;
    Arena arena, scratch; /* The scratch arena lasts for one call from the host. */
    gisel_simulator_options options;
    Table signatures, host_functions; /* By name. */
    bool has_module;
    const char *loading_error; /* Why a module or object could not be added, or NULL. */
    bool is_linked, can_run;
    bool has_started, has_finished; /* The constructors have been run; the destructors have been run. */

    /* An empty module that was read with `options.rules`, and owns the target that they describe; or NULL. */
    Module *described;
    bool has_idle_rules; /* The rule file does not affect how objects run. */
    Module machine;      /* Has only the target, its data layout and the features of the objects' ABI. */
    LinkedProgram program;
    ImportBinding *bindings; /* One for each of `program.imports`. */
    Memory memory;
    Host host;
    Cpu cpu; /* Its `target` is that of the first object, unless it is set before. */

    unsigned depth; /* The number of calls from the host that are in progress. */
    uint64_t *saved_registers[MOST_NESTED_CALLS]; /* By depth: the registers before that call. */
    uint64_t last_step; /* The value of `cpu.steps` at which the outermost call reaches its limit. */
    int32_t exit_status;
    RunResults results;
} Simulator;

/* ---- simulator.c ---- */

/* Starts a public function: clears the last error, unless a call is in progress. Returns whether to go on. */
bool simulator_begin(Simulator *simulator);
/* As simulator_begin, but also fails if the program has already been linked. */
bool simulator_is_open(Simulator *simulator);
bool simulator_load(Simulator *simulator, ElfFile *object, const Target *target);
/* Records the signatures of the module's functions, which an object lacks. */
bool simulator_declare(Simulator *simulator, Module *module);
/* As simulator_begin, and links the program if that has not been done. */
bool simulator_link(Simulator *simulator);
/* Fails the context with why and where the processor has stopped. Returns false. */
bool simulator_report(Simulator *simulator);
/* Prints an address in the form `main+0x10`. */
void put_code_address(Buffer *out, const Simulator *simulator, uint64_t address);

/* ---- marshalling.c ---- */

/* The signature assumed for an undeclared function: each parameter and the result is one word. `values` is
 * its storage, with room for `parameter_count` + 1 items. */
CallSignature untyped_signature(ArgInfo *values, const Convention *convention, uint32_t parameter_count);
/* The host as the caller. pass_arguments lowers the stack pointer, and returns the address of a result in
 * memory, or 0. With `is_untyped`, arguments that all fit in registers are also copied to the stack. */
uint64_t pass_arguments(Cpu *cpu, Arena *arena, const CallSignature *signature, const Wide *arguments,
                        bool is_untyped);
void take_results(Cpu *cpu, Arena *arena, const CallSignature *signature, uint64_t address, Wide *results);
/* The host as the callee. The signature must satisfy has_simple_types. */
void take_arguments(Cpu *cpu, const CallSignature *signature, bool is_all_on_stack, int64_t *arguments);
void pass_result(Cpu *cpu, const CallSignature *signature, int64_t result);
/* Whether the parameters and the result, if any, are scalars or pointers of at most 64 bits. */
bool has_simple_types(const CallSignature *signature);

#endif
