/* Seeded inputs for a function that runs alone: edge cases, its own constants, and random bits. */
#ifndef EXEC_INTERPRETER_STIMULUS_H
#define EXEC_INTERPRETER_STIMULUS_H

#include "exec/host/memory.h"
#include "mir/function.h"

typedef struct Input {
    Register reg; /* Physical. */
    Type type;
    Wide value;
    bool is_poison;
} Input;

typedef struct Inputs {
    Input *items;
    uint32_t count, capacity;
} Inputs;

/* It holds nothing of the function, so it serves as well after a pass. A caller may change the values of the
 * inputs. All else that a run reads from outside follows from the seed. */
typedef struct Stimulus {
    uint64_t seed;
    Inputs inputs;
    int64_t constants[16];
    uint32_t widths[8];
    uint32_t constant_count, width_count;
    /* What memory holds at this address, whatever the seed. */
    uint64_t preset_address;
    Text preset_bytes;
} Stimulus;

/* The live-in registers, and others that the entry block reads before it calls; each with the value zero. */
Inputs inputs_of(Arena *arena, const Function *function);
Stimulus stimulus_make(Arena *arena, const Function *function, uint64_t seed);
/* A value that depends only on the stimulus, the key and the type. */
Wide stimulus_value(Arena *arena, const Stimulus *stimulus, uint64_t key, Type type);
/* The contents of memory that the function was not the first to write. */
void stimulus_fill(const Stimulus *stimulus, const Module *module, uint64_t address, uint8_t *bytes,
                   size_t count);

#endif
