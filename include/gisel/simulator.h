/* Runs machine code for any target that has encodings. A simulator takes modules, objects and host functions,
 * links them at the first call, and keeps its memory from one call to the next. Constructors run before the
 * first call.
 *
 * If a module declares a function, that declaration decides how arguments and the result are passed, and
 * narrow ones are sign-extended. An object has no types, so each of its arguments and results is one
 * register. */
#ifndef GISEL_SIMULATOR_H
#define GISEL_SIMULATOR_H

#include <gisel/run.h>

typedef struct gisel_simulator gisel_simulator;

typedef struct gisel_simulator_options {
    size_t size;
    const char *cpu;     /* Instructions that this cpu lacks are faults. The default is the newest cpu. */
    unsigned stack_size; /* The bytes of a BPF frame; by default as many as the code can need. */
    uint64_t step_limit; /* The most instructions in one call; the default is no limit. */
    uint64_t seed;       /* Chooses the arbitrary contents of new memory and of call-clobbered registers. */
    void *user;          /* Passed to the functions below, which may be NULL. */
    void (*output)(void *user, gisel_stream stream, const char *bytes, size_t count);
    /* Receives each instruction after it has run, with the changed registers, and without a newline. */
    void (*trace)(void *user, const char *line);
    const char *rules; /* The path of a rule file that describes the machine, or adds instructions to it. */
    /* Supplies up to `count` bytes of standard input, and returns how many; 0 is the end. If NULL, it is
     * empty. */
    size_t (*input)(void *user, char *bytes, size_t count);
} gisel_simulator_options;

/* `options` may be NULL. The caller destroys the simulator. The first module or object sets the target. */
GISEL_API gisel_simulator *gisel_simulator_create(gisel_context *context,
                                                  const gisel_simulator_options *options);
GISEL_API void gisel_simulator_destroy(gisel_simulator *simulator);

/* ---- Loading must precede the first call. The simulator copies what it needs. ---- */

/* Runs the standard passes that the module has yet to go through. The caller still owns the module. */
GISEL_API bool gisel_simulator_add_module(gisel_simulator *simulator, gisel_module *module);
/* Adds a relocatable ELF file. `name` is for messages. */
GISEL_API bool gisel_simulator_add_object(gisel_simulator *simulator, const char *name, const void *bytes,
                                          size_t size);

/* A host function may use the functions below. If any of them fails, the call in progress ends. */
typedef int64_t gisel_host_function(void *user, gisel_simulator *simulator, const int64_t *arguments);
/* Defines `name`, unless a module or object does; the definition overrides the built-in C library. A name in
 * decimal digits is the number of a BPF helper. */
GISEL_API bool gisel_simulator_define(gisel_simulator *simulator, const char *name, size_t parameter_count,
                                      gisel_host_function *function, void *user);

/* ---- Running ---- */

/* Calls a function whose parameters and result are integers or pointers of up to 64 bits. `result` may be
 * NULL. A fault or an exit of the program is an error, after which the simulator can be called again. */
GISEL_API bool gisel_simulator_call(gisel_simulator *simulator, const char *name, const int64_t *arguments,
                                    size_t argument_count, int64_t *result);
/* As gisel_module_run: arguments of any type are given as text, a NULL `entry` is main, and an exit is no
 * error. Destructors run after the first exit or return from main. The simulator owns the text of the
 * result until its next call. */
GISEL_API bool gisel_simulator_run(gisel_simulator *simulator, const char *entry,
                                   const char *const *arguments, size_t argument_count,
                                   gisel_run_result *result);
/* Returns the number of instructions executed in all calls so far. Host functions do not count. */
GISEL_API uint64_t gisel_simulator_steps(const gisel_simulator *simulator);
/* For a host function: ends the call in progress with this error. */
GISEL_API void gisel_simulator_fail(gisel_simulator *simulator, const char *message);

/* ---- The program's memory. Bytes are in the target's order. ---- */

/* Both return 0 after an error. Allocated memory has arbitrary contents, and the program may free it. */
GISEL_API uint64_t gisel_simulator_address(gisel_simulator *simulator, const char *symbol);
GISEL_API uint64_t gisel_simulator_allocate(gisel_simulator *simulator, size_t size);
/* Both fail, and copy nothing, unless the program itself could access all the bytes. */
GISEL_API bool gisel_simulator_read(gisel_simulator *simulator, uint64_t address, void *bytes, size_t count);
GISEL_API bool gisel_simulator_write(gisel_simulator *simulator, uint64_t address, const void *bytes,
                                     size_t count);

#endif
