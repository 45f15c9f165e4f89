/* Runs one function in isolation and records its observable behaviour, so that two versions of it can be
 * compared. Callees do not run: a call is recorded, and returns seeded values. Only the host routines that
 * stand for generic opcodes do run, which makes a libcall equal to the instruction that it replaces.
 *
 * Each recorded call, return or unknown instruction is a side effect. The number of side effects so far is
 * the epoch, which orders changes of memory relative to calls. */
#ifndef EXEC_VALIDATION_OBSERVE_H
#define EXEC_VALIDATION_OBSERVE_H

#include "exec/interpreter/interpreter.h"
#include "exec/interpreter/stimulus.h"

typedef enum ObservedKind {
    OBSERVED_COPY, /* A COPY to a physical register that no side effect uses. */
    OBSERVED_CALL, /* The value is the callee's address. */
    OBSERVED_RETURN,
    OBSERVED_UNKNOWN, /* Inline assembly, or an instruction of an unknown target. */
    /* The remaining kinds are the inputs of the side effect that precedes them. */
    OBSERVED_OPERAND,
    OBSERVED_STACK_ARGUMENTS,
    OBSERVED_OBJECT, /* The bytes of a stack object whose address is passed. */
} ObservedKind;

typedef struct ObservedEvent {
    ObservedKind kind;
    Text name; /* The name of the register, callee or opcode. */
    Register reg;
    Datum value;
    uint32_t offset; /* For an object whose address is a stack argument: the offset of that argument. */
} ObservedEvent;

/* The seeded value that the function read from a physical register which it had not written. */
typedef struct SuppliedRegister {
    uint32_t epoch;
    Register reg;
    Wide value;
} SuppliedRegister;

/* A byte outside the stack that changed during an epoch: its value and undefined mask, before and after. */
typedef struct MemoryChange {
    uint64_t address;
    uint32_t epoch;
    uint8_t old, old_undefined, now, undefined;
} MemoryChange;

typedef struct Observation {
    Ending ending;
    Text reason; /* Explains an ending other than RETURNED, and quotes the instruction. */
    bool is_nondeterministic;
    bool ends_in_call; /* The last call does not return, so machine code may have anything after it. */
    uint64_t steps;
    ARRAY(ObservedEvent) events;
    ARRAY(MemoryChange) changes; /* Sorted by epoch, then by address. */
    ARRAY(SuppliedRegister) supplied;
} Observation;

/* Interprets the function. The result lives in `arena`. `step_limit` also bounds the memory touched. */
Observation observe_function(Arena *arena, Image *image, Function *function, const Stimulus *stimulus,
                             uint64_t step_limit);
/* The same for another version of the function. A register gets the value that the run `earlier` was supplied
 * with, even if a pass has changed its type. */
Observation observe_again(Arena *arena, Image *image, Function *function, const Stimulus *stimulus,
                          const Observation *earlier, uint64_t step_limit);

/* Whether the run constrains other versions of the function. One with undefined behaviour allows anything. */
static inline bool is_well_defined(const Observation *run)
{
    return (run->ending == RETURNED || run->ending == TRAPPED) && !run->is_nondeterministic;
}

/* The recorder behind observe_function. replay.c uses it to record a simulated run in the same form. */
typedef struct Observer {
    Interpreter interp; /* Comes first, so that the hooks can cast it to the Observer. */
    Arena *arena;
    const Stimulus *stimulus;
    const Observation *earlier;
    uint32_t next_supplied; /* The first entry of `earlier` whose epoch has not passed. */
    Observation seen;
    uint32_t epoch, objects_shared; /* The second counts observer_share_object within the epoch. */
} Observer;

/* The observer must not be moved until observer_finish. */
void observer_begin(Observer *observer, Arena *arena, Image *image, const Stimulus *stimulus,
                    uint64_t step_limit);
Observation observer_finish(Observer *observer, Ending ending, Text reason);
/* The observer's Memory.fill; `user` is the observer. */
void observer_fill_page(void *user, Page *page);
/* Records the changes of memory so far and then a side effect, which starts a new epoch. */
void observer_record_effect(Observer *observer, ObservedKind kind, Text name, uint64_t callee);
void observer_record(Observer *observer, ObservedEvent event);
/* Records an event whose value is the given range of memory. */
void observer_record_bytes(Observer *observer, ObservedEvent event, uint64_t address, uint64_t size);
/* Records a stack object that is passed to a callee, and then overwrites it as the callee might. */
void observer_share_object(Observer *observer, uint64_t address, uint64_t size, uint32_t offset);

#endif
