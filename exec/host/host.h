/* The routines that a running program may call without defining them: parts of libc and libm, and the
 * compiler's run-time library. They see only argument words and memory, so any machine can serve them. */
#ifndef EXEC_HOST_HOST_H
#define EXEC_HOST_HOST_H

#include "exec/host/floating.h"
#include "exec/host/memory.h"
#include "mir/builder/calls.h"

#include <gisel/run.h>

enum { HEAP_CLASSES = 32, MOST_HOST_ARGUMENTS = 8 };

/* Set the first four fields, and leave the rest zero. */
typedef struct Host {
    Memory *memory;
    const Convention *convention;
    void (*output)(void *user, gisel_stream stream, const char *bytes, size_t count); /* May be NULL. */
    void *user;
    uint64_t heap_used, free_blocks[HEAP_CLASSES];
} Host;

/* Of a run, on any machine. */
typedef enum Ending {
    STILL_RUNNING,
    RETURNED,
    EXITED,
    TRAPPED,
    FAULTED, /* Undefined behaviour. */
    OUT_OF_STEPS,
    CANNOT_RUN,
} Ending;

typedef struct HostCall HostCall;

typedef struct RoutineRow {
    /* In a name, %i is si, di or ti; %f is hf, bf, sf, df or tf; %m is a suffix of libm; and %n is a size in
     * bytes. The first of them gives the width A, and the second B. */
    const char *name;
    /* The result, then the parameters: v is void, b 8 bits, i 32, q 64, l a word, p a pointer, or A or B. */
    const char *signature;
    void (*run)(HostCall *call);
    unsigned variant; /* Mostly an opcode. */
    bool is_variadic;
} RoutineRow;

typedef struct Routine {
    const RoutineRow *row;
    uint32_t bits[2];
    FloatFormat formats[2];
    bool is_operation; /* It does what a generic instruction can, so a pass may turn one into the other. */
} Routine;

typedef enum HostStatus {
    HOST_RETURNED,
    HOST_CALLS_BACK, /* Call `callee` with `callee_arguments`, then host_resume. */
    HOST_EXITED,     /* With the status in `result`. */
    HOST_TRAPPED,
    HOST_BAD_ACCESS, /* The memory has the fault. */
    HOST_MISUSED,    /* `complaint` says how. */
} HostStatus;

struct HostCall {
    /* The machine sets these. Words come from the registers while they last, and then from `stack`. */
    Host *host;
    Routine routine;
    Scalar registers[MOST_HOST_ARGUMENTS];
    uint32_t register_count;
    uint64_t stack;

    /* What came of it. */
    HostStatus status;
    Scalar result_words[2];
    uint32_t result_word_count;
    uint64_t callee, callee_arguments[2];
    const char *complaint;
    bool saw_undefined; /* It read an undefined bit. */

    /* For the routine. */
    Bits128 arguments[MOST_HOST_ARGUMENTS], result, unspecified;
    uint32_t registers_taken;
    uint64_t result_address, progress[3];
    int32_t callee_result;
};

/* C's long double is double on both targets, but a call that the compiler invents means fp128 by it. */
bool host_find_routine(Text name, bool is_invented, Routine *routine);
/* Of the fixed arguments, with the address of a result in memory. */
uint32_t host_argument_words(const HostCall *call);
HostStatus host_call(HostCall *call);
HostStatus host_resume(HostCall *call, int32_t callee_result);
/* The address of new junk, or 0 if the heap is full. */
uint64_t host_allocate(Host *host, uint64_t size);
/* Gives stdout or stderr its value. False for another variable. */
bool host_define_variable(Host *host, Text name, uint64_t address);

/* ---- For the routines. After a fault these do nothing and give zero. ---- */

typedef TABLE(RoutineRow) RoutineTable;
extern const RoutineTable libc_routines, output_routines, operation_routines;

static inline uint32_t host_word_bits(const Host *host)
{
    return type_bits(host->convention->word);
}

static inline uint64_t argument(const HostCall *call, unsigned index)
{
    return (uint64_t)call->arguments[index];
}

static inline bool host_is_running(const HostCall *call)
{
    return call->status == HOST_RETURNED && !call->host->memory->arena.context->failed;
}

/* The next argument, for a variadic routine. */
Bits128 host_take(HostCall *call, uint32_t bits);
Bits128 host_load(HostCall *call, uint64_t address, uint32_t bits);
void host_store(HostCall *call, uint64_t address, uint32_t bits, Bits128 value);
void host_move(HostCall *call, uint64_t destination, uint64_t source, uint64_t size);
uint64_t host_string_length(HostCall *call, uint64_t address, uint64_t most);
/* The sign of the first difference. With `is_string` a NUL ends the comparison. */
int host_compare(HostCall *call, uint64_t a, uint64_t b, uint64_t size, bool is_string);
void host_complain(HostCall *call, const char *complaint);

#endif
