/* The host routines: the parts of libc, libm and the compiler's run-time library that a running program may
 * call without defining them. They see only argument words and memory, so the MIR interpreter and the
 * simulators of all targets share them. "The machine" below is whichever of those runs the program. */
#ifndef EXEC_HOST_HOST_H
#define EXEC_HOST_HOST_H

#include "exec/host/floating.h"
#include "exec/host/memory.h"
#include "mir/builder/calls.h"
#include "mir/libcalls.h"

#include <gisel/run.h>

enum { HEAP_CLASSES = 32, MOST_HOST_ARGUMENTS = 8 };
enum { STDIN_STREAM = 3 }; /* The FILE pointer of stdin. The others are gisel_streams. */

/* The library's state during one run. The machine sets the first six fields, and zeroes the rest. */
typedef struct Host {
    Memory *memory;
    const Convention *convention;
    void (*output)(void *user, gisel_stream stream, const char *bytes, size_t count); /* May be NULL. */
    void *user;
    FeatureSet features; /* They choose the float registers of the convention. */
    size_t (*input)(void *user, char *bytes, size_t count); /* May be NULL. */
    uint64_t heap_used, free_blocks[HEAP_CLASSES]; /* The head of a free list for each power of two. */
    char unread;                                   /* With `has_unread`, the next byte of the input. */
    bool has_unread, is_at_end;
} Host;

/* How a run has ended. */
typedef enum Ending {
    STILL_RUNNING,
    RETURNED,
    EXITED,
    TRAPPED,
    FAULTED, /* The program has undefined behaviour. */
    OUT_OF_STEPS,
    CANNOT_RUN,
} Ending;

typedef struct HostCall HostCall;

/* A routine, or a family of routines that differ in their types. */
typedef struct RoutineRow {
    const char *name, *signature; /* In the notation of mir/libcalls.def. */
    void (*run)(HostCall *call);
    unsigned variant; /* Tells apart the rows that share `run`: an opcode, a condition or flags. */
    bool is_variadic;
} RoutineRow;

/* A row, with the types A and B that a particular name gives it. */
typedef struct Routine {
    const RoutineRow *row;
    const char *name; /* For messages: the row's name, or that of the target's trap routine. */
    uint32_t bits[2];
    FloatFormat formats[2];
    bool has_quad_long_double; /* As in Target. */
    bool is_own;               /* A rule file defines the routine; its name is literal. */
    bool has_short_int;        /* An int has 16 bits. */
    bool is_operation; /* A generic instruction can do the same, so a pass may turn one into the other. */
} Routine;

typedef enum HostStatus {
    HOST_RETURNED,
    HOST_CALLS_BACK, /* The machine must call `callee` with `callee_arguments`, and then host_resume. */
    HOST_EXITED,     /* The exit status is in `result`. */
    HOST_TRAPPED,
    HOST_BAD_ACCESS, /* Memory.fault describes the access. */
    HOST_MISUSED,    /* `complaint` says how the program misused the routine. */
} HostStatus;

struct HostCall {
    /* Inputs, which the machine sets. Argument words come from `registers`, and then from the address
     * `stack`. */
    Host *host;
    Routine routine;
    Scalar registers[MOST_HOST_ARGUMENTS];
    Scalar floats[MOST_HOST_ARGUMENTS]; /* The float registers, if the convention has any. */
    uint32_t register_count, float_count;
    uint64_t stack;

    /* Outputs, which the machine reads. */
    HostStatus status;
    Scalar result_words[2];
    uint32_t result_word_count;
    Register
        float_result; /* If set, the first of `result_words` goes to this register, and the count is 0. */
    uint64_t callee, callee_arguments[2];
    const char *complaint;
    bool saw_undefined; /* The routine has read an undefined bit, so all that it produces is undefined. */

    /* The routine's own state. */
    Bits128 arguments[MOST_HOST_ARGUMENTS], result;
    Bits128 unspecified; /* The bits of `result` that another correct library might set differently. */
    uint32_t registers_taken, floats_taken;
    bool is_past_fixed;      /* The arguments that are left are variadic. */
    uint64_t result_address; /* Where to store a result that does not fit the result registers. */
    uint64_t progress[3];    /* Kept across callbacks. */
    int32_t callee_result;
};

/* Looks a routine up by name. `is_libcall` says that the compiler made the call, not the program: llc calls
 * sinl and the like for fp128 even where long double is double. */
bool host_find_routine(const Target *target, Text name, bool is_libcall, Routine *routine);
/* Makes the routine that a rule file has named for an opcode. `row` is filled in, and must outlive it. */
Routine host_own_routine(const OwnLibcall *own, RoutineRow *row);
/* Returns the size in bits of the routine's result (position 0) or of a parameter (from 1). */
uint32_t host_operand_bits(const Routine *routine, const Convention *convention, size_t position);
/* Returns how many words the fixed arguments take, including the address of a result in memory. */
uint32_t host_argument_words(const HostCall *call);
/* Takes the arguments and runs the routine, until it ends or must call back into the program. */
HostStatus host_call(HostCall *call);
/* Continues a routine after HOST_CALLS_BACK. */
HostStatus host_resume(HostCall *call, int32_t callee_result);
/* Returns the address of a new, uninitialized heap object, or 0 if the heap is full. */
uint64_t host_allocate(Host *host, uint64_t size);
/* Initializes the variable stdin, stdout or stderr at `address`. Returns false for any other name. */
bool host_define_variable(Host *host, Text name, uint64_t address);

/* The rest is for the routines themselves. After a fault the functions do nothing, and return zero. */

typedef TABLE(RoutineRow) RoutineTable;
extern const RoutineTable libc_routines, input_routines, output_routines, operation_routines;

static inline uint32_t host_word_bits(const Host *host)
{
    return type_bits(host->convention->word);
}

static inline uint32_t host_int_bits(const Routine *routine)
{
    return routine->has_short_int ? 16 : 32;
}

static inline uint64_t argument(const HostCall *call, unsigned index)
{
    return (uint64_t)call->arguments[index];
}

static inline bool host_is_running(const HostCall *call)
{
    return call->status == HOST_RETURNED && !call->host->memory->arena.context->failed;
}

/* Takes the next argument, as va_arg does. */
Bits128 host_take(HostCall *call, uint32_t bits);
/* The same for a value that C has promoted to int, if it is narrower. */
Bits128 host_take_promoted(HostCall *call, uint32_t bits);
/* These access the program's memory, and check its rights. */
Bits128 host_load(HostCall *call, uint64_t address, uint32_t bits);
void host_store(HostCall *call, uint64_t address, uint32_t bits, Bits128 value);
void host_move(HostCall *call, uint64_t destination, uint64_t source, uint64_t size);
uint64_t host_string_length(HostCall *call, uint64_t address, uint64_t most);
/* Compares like memcmp or, with `is_string`, like strncmp. Returns -1, 0 or 1. */
int host_compare(HostCall *call, uint64_t a, uint64_t b, uint64_t size, bool is_string);
/* Ends the call with HOST_MISUSED. */
void host_complain(HostCall *call, const char *complaint);

#endif
