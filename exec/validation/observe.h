/* Runs one function alone and records all that the outside could see of it, so that two versions of it can be
 * compared. Callees are not run: a call is recorded, and returns seeded values. Only the routines that stand
 * for generic instructions run, which makes a library call equal to the operation that it replaces. */
#ifndef EXEC_VALIDATION_OBSERVE_H
#define EXEC_VALIDATION_OBSERVE_H

#include "exec/interpreter/interpreter.h"
#include "exec/interpreter/stimulus.h"

typedef enum EventKind {
    EVENT_COPY, /* To the physical register `name`. */
    /* The last three kinds belong to the one of these that precedes them. A call's value is the callee's
       address. */
    EVENT_CALL,
    EVENT_RETURN,
    EVENT_UNKNOWN,
    EVENT_OPERAND,
    EVENT_STACK_ARGUMENTS,
    EVENT_OBJECT, /* The bytes of a stack object whose address it is given. */
} EventKind;

typedef struct Event {
    EventKind kind;
    Text name;
    Register reg;
    Datum value;
    uint32_t offset; /* Of an object's address among the stack arguments, if it is no operand. */
} Event;

/* What a physical register held that the function had not written. */
typedef struct Supplied {
    uint32_t epoch;
    Register reg;
    Wide value;
} Supplied;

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
    bool ends_in_call; /* Machine code need not go on after the last event. */
    uint64_t steps;
    ARRAY(Event) events;
    ARRAY(Change) changes; /* By epoch, then by address. */
    ARRAY(Supplied) supplied;
} Observation;

/* The observation lives in `arena`. The memory that a run may touch grows with `step_limit`. */
Observation observe_placed(Arena *arena, Image *image, Function *function, const Stimulus *stimulus,
                           uint64_t step_limit, bool is_moved);

static inline Observation observe_function(Arena *arena, Image *image, Function *function,
                                           const Stimulus *stimulus, uint64_t step_limit)
{
    return observe_placed(arena, image, function, stimulus, step_limit, false);
}

/* ---- For recording the run of another machine, in the observer's memory ---- */

typedef struct Observer {
    Interpreter interpreter; /* First, so that the hooks can find the rest. */
    Arena *arena;
    const Stimulus *stimulus;
    Observation seen;
    uint32_t epoch, objects_shared;
} Observer;

/* It must stay where it is until observer_finish. */
void observer_begin(Observer *observer, Arena *arena, Image *image, const Stimulus *stimulus,
                    uint64_t step_limit);
Observation observer_finish(Observer *observer, Ending ending, Text reason);
/* `user` is the observer. */
void observer_fill_page(void *user, Page *page);
/* Starts an epoch with a call, a return or an unknown instruction. */
void observer_record_effect(Observer *observer, EventKind kind, Text name, uint64_t callee);
void observer_record(Observer *observer, Event event);
void observer_record_stack_arguments(Observer *observer, uint64_t address, uint64_t size);
/* Records the bytes, and then overwrites them as a callee might. */
void observer_share_object(Observer *observer, uint64_t address, uint64_t size, uint32_t offset);

/* Whether the run binds a later version at all. One with undefined behaviour allows anything. */
static inline bool is_binding(const Observation *observation)
{
    return (observation->ending == RETURNED || observation->ending == TRAPPED) && !observation->is_doubtful;
}

/* Whether `after` is among the behaviours that `before` allows: it may put anything in the bits that were
 * undefined. If not, says how they differ. */
bool refines(const Observation *after, const Observation *before, Buffer *difference);

/* ---- Many runs ---- */

enum { STEPS_PER_TRIAL = 10000 };

typedef struct Trial {
    Stimulus stimulus;
    Observation observation;
    Observation portable; /* For machine code; STILL_RUNNING if there is none. */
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
/* Lets the trials judge machine code too. The function is as it was when they were recorded. */
void baseline_make_portable(Baseline *baseline, Function *function);
/* Repeats a trial on other code. CANNOT_RUN gives up on that code. */
typedef Observation Repeat(void *code, Arena *arena, const Trial *trial, uint64_t step_limit);
Verdict baseline_check_code(const Baseline *baseline, Repeat *repeat, void *code, Buffer *message);
/* Unless the function agrees, `message` gets the inputs and the difference, or why it could not be run. */
Verdict baseline_check(const Baseline *baseline, Function *function, Buffer *message);

#endif
