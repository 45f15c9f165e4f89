/* Runs one function alone and records all that the outside could see of it, so that two versions of it can be
 * compared. Callees are not run: a call is recorded, and returns seeded values. Only the routines that stand
 * for generic instructions run, which makes a library call equal to the operation that it replaces. */
#ifndef MIR_INTERPRET_OBSERVE_H
#define MIR_INTERPRET_OBSERVE_H

#include "mir/interpret/interpreter.h"
#include "mir/interpret/stimulus.h"

typedef enum EventKind {
    EVENT_COPY,        /* To the physical register `name`. */
    EVENT_INSTRUCTION, /* A call of `name`, a return or an unknown instruction. The next three belong to it.
                        */
    EVENT_OPERAND,
    EVENT_STACK_ARGUMENTS,
    EVENT_OBJECT, /* The bytes of a stack object whose address it is given. */
} EventKind;

typedef struct Event {
    EventKind kind;
    Text name;
    Register reg;
    Datum value;
} Event;

/* A byte outside the stack that differs from what it was at the last recorded instruction. */
typedef struct Change {
    uint64_t address;
    uint32_t epoch; /* How many such instructions precede it. */
    uint8_t old, old_undefined, now, undefined;
} Change;

typedef struct Observation {
    Ending ending;
    Text reason; /* Of an ending other than RETURNED, with the instruction. */
    bool is_doubtful;
    uint64_t steps;
    ARRAY(Event) events;
    ARRAY(Change) changes; /* By epoch, then by address. */
} Observation;

/* The observation lives in `arena`. The memory that a run may touch grows with `step_limit`. */
Observation observe_function(Arena *arena, Image *image, Function *function, const Stimulus *stimulus,
                             uint64_t step_limit);

/* Whether the run binds a later version at all. One with undefined behaviour allows anything. */
static inline bool is_binding(const Observation *observation)
{
    return (observation->ending == RETURNED || observation->ending == TRAPPED) && !observation->is_doubtful;
}

/* Whether `after` is among the behaviours that `before` allows: it may put anything in the bits that were
 * undefined. If not, says how they differ. */
bool refines(const Observation *after, const Observation *before, Buffer *difference);

/* ---- Many runs ---- */

typedef struct Trial {
    Stimulus stimulus;
    Observation observation;
} Trial;

/* The binding runs of a function, kept while passes change it. */
typedef struct Baseline {
    Arena arena;
    Image *image;
    ARRAY(Trial) trials;
    Text excuse; /* If there are none, why. */
} Baseline;

typedef enum Verdict { VERDICT_AGREES, VERDICT_DIFFERS, VERDICT_UNKNOWN } Verdict;

/* Tries up to `count` stimuli, fewer if the runs are long. Clear the arena to free it. */
Baseline baseline_record(Image *image, Function *function, uint64_t seed, unsigned count);
/* Unless the function agrees, `message` gets the inputs and the difference, or why it could not be run. */
Verdict baseline_check(const Baseline *baseline, Function *function, Buffer *message);

#endif
