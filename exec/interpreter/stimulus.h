/* Seeded inputs for a function that runs in isolation: edge cases, its own constants, and random bits. */
#ifndef EXEC_INTERPRETER_STIMULUS_H
#define EXEC_INTERPRETER_STIMULUS_H

#include "exec/host/memory.h"
#include "mir/function.h"

typedef struct StimulusInput {
    Register reg; /* Physical. */
    Type type;
    Wide value;
    bool is_poison;
} StimulusInput;

typedef struct StimulusInputs {
    StimulusInput *items;
    uint32_t count, capacity;
} StimulusInputs;

/* Everything that one run reads from outside the function. A stimulus has no pointer into the function, so it
 * stays valid after a pass. Callers may overwrite `inputs`; all else is derived from the seed. */
typedef struct Stimulus {
    uint64_t seed;
    StimulusInputs inputs;
    int64_t constants[16]; /* A sample of the function's constants. */
    uint32_t widths[8];    /* A sample of the widths of its values. */
    uint32_t constant_count, width_count;
    /* Bytes that memory holds at a given address, whatever the seed. */
    uint64_t preset_address;
    Text preset_bytes;
    bool shifts_addresses; /* See Interpreter. */
} Stimulus;

/* The live-in registers, and others that the entry block reads before a call; all with the value zero. */
StimulusInputs inputs_of(Arena *arena, const Function *function);
Stimulus stimulus_make(Arena *arena, const Function *function, uint64_t seed);
/* Returns a pseudo-random value that depends only on the stimulus, the key and the type. */
Wide stimulus_value(Arena *arena, const Stimulus *stimulus, uint64_t key, Type type);
/* Generates the initial contents of the `count` bytes of memory at `address`. */
void stimulus_fill(const Stimulus *stimulus, const Module *module, uint64_t address, uint8_t *bytes,
                   size_t count);

#endif
