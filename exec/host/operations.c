/* The host routines that do the work of generic instructions: those of mir/libcalls.def, and their relatives
 * in compiler-rt, libm, libatomic and libc. Each uses the semantics of its opcode. A run has only one thread,
 * so the atomic routines are plain accesses. */
#include "exec/host/host.h"

#include <math.h>

static Arena temporary_arena(const HostCall *call)
{
    return arena_make(call->host->memory->arena.context);
}

/* Describes the call as a generic operation on the arguments before the first pointer. Sets `pointer` to the
 * index of that argument, through which the second result is stored, or to 0 if there is none. */
static Operation operation_of(const HostCall *call, Arena *arena, unsigned *pointer)
{
    const Routine *routine = &call->routine;
    const Convention *convention = call->host->convention;
    const char *parameters = routine->row->signature + 1;
    Opcode opcode = routine->row->variant;
    uint32_t bits = opcode == G_FSINCOS ? routine->bits[0] : host_operand_bits(routine, convention, 0);
    Operation operation = {
        opcode,
        .result_bits = {bits,
                        opcode_has_signature(opcode, SIGNATURE_OVERFLOW) || opcode == G_FFREXP ? 32 : bits}};
    unsigned i = 0;
    for (; parameters[i] && parameters[i] != 'p'; i++)
        operation.sources[i] =
            wide_from_128_bits(arena, host_operand_bits(routine, convention, i + 1), call->arguments[i]);
    *pointer = parameters[i] ? i : 0;
    return operation;
}

/* Scrambles a result on which libraries differ, so that no program can rely on it. */
static void make_unspecified(HostCall *call)
{
    call->unspecified = ~(Bits128)0;
    call->result ^= next_junk(call->host->memory);
}

static void integer_arithmetic(HostCall *call)
{
    Arena arena = temporary_arena(call);
    Domain domain = concrete_domain(&arena);
    unsigned pointer;
    Operation operation = operation_of(call, &arena, &pointer);
    Outcome outcome;
    semantics_of(&domain, &operation, &outcome);
    call->result = low_128_bits(outcome.results[0]);
    if (outcome.is_undefined.word)
        host_complain(call, call->arguments[1] ? "the quotient overflows" : "division by zero");
    if (outcome.is_poison.word)
        make_unspecified(call);
    if (pointer && argument(call, pointer))
        host_store(call, argument(call, pointer), operation.result_bits[1], low_128_bits(outcome.results[1]));
    arena_clear(&arena);
}

static void float_arithmetic_routine(HostCall *call)
{
    Arena arena = temporary_arena(call);
    unsigned pointer;
    Operation operation = operation_of(call, &arena, &pointer);
    FloatOutcome outcome;
    if (call->routine.formats[0] == FLOAT_BFLOAT || !float_semantics_of(&arena, &operation, &outcome)) {
        host_complain(call, "this host has no arithmetic for its format");
    } else {
        call->result = low_128_bits(outcome.results[0]);
        if (operation.opcode == G_FSINCOS)
            host_store(call, argument(call, pointer++), operation.result_bits[0], call->result);
        if (pointer)
            host_store(call, argument(call, pointer), operation.result_bits[1],
                       low_128_bits(outcome.results[1]));
        call->unspecified = low_128_bits(outcome.unspecified[0]);
    }
    arena_clear(&arena);
}

/* The variant is the routine's condition. The result is -1, 0 or 1, as the first argument is less than, equal
 * to or greater than the second. For a NaN it is -1 if that makes the condition false, and else 1. */
static void compare_floats(HostCall *call)
{
    Condition condition = (Condition)call->routine.row->variant;
    Condition order = float_order(call->routine.formats[0], call->arguments[0], call->arguments[1]);
    if (condition == FCMP_ORD)
        call->result = order == FCMP_UNO;
    else if (order == FCMP_OLT || (order == FCMP_UNO && (condition == FCMP_OGT || condition == FCMP_OGE)))
        call->result = (Bits128)-1;
    else
        call->result = order != FCMP_OEQ;
}

static void convert_format(HostCall *call)
{
    call->result = float_convert(call->routine.formats[0], call->routine.formats[1], call->arguments[0]);
}

static void convert_half(HostCall *call)
{
    bool extends = call->routine.row->variant == G_FPEXT;
    call->result = float_convert(extends ? FLOAT_HALF : FLOAT_SINGLE, extends ? FLOAT_SINGLE : FLOAT_HALF,
                                 call->arguments[0]);
}

static void to_integer(HostCall *call)
{
    Arena arena = temporary_arena(call);
    bool fits;
    call->result =
        low_128_bits(float_to_integer(&arena, float_unpack(call->routine.formats[0], call->arguments[0]),
                                      call->routine.bits[1], call->routine.row->variant == G_FPTOSI, &fits));
    if (!fits)
        make_unspecified(call);
    arena_clear(&arena);
}

static void from_integer(HostCall *call)
{
    Arena arena = temporary_arena(call);
    Wide value = wide_from_128_bits(&arena, call->routine.bits[0], call->arguments[0]);
    call->result =
        float_from_integer(&arena, call->routine.formats[1], value, call->routine.row->variant == G_SITOFP);
    arena_clear(&arena);
}

enum { CUBE_ROOT, HYPOTENUSE, LOG_OF_ONE_PLUS, EXP_MINUS_ONE };

/* Computes a function of libm that has no opcode, and so no semantics of its own. */
static void compute_in_double(HostCall *call)
{
    FloatFormat format = call->routine.formats[0];
    union {
        uint64_t bits;
        double number;
    } x = {(uint64_t)float_convert(format, FLOAT_DOUBLE, call->arguments[0])},
      y = {(uint64_t)float_convert(format, FLOAT_DOUBLE, call->arguments[1])};
    switch (call->routine.row->variant) {
    case CUBE_ROOT: x.number = cbrt(x.number); break;
    case HYPOTENUSE: x.number = hypot(x.number, y.number); break;
    case LOG_OF_ONE_PLUS: x.number = log1p(x.number); break;
    default: x.number = expm1(x.number); break;
    }
    call->result = float_convert(FLOAT_DOUBLE, format, x.bits);
}

static void atomic_load(HostCall *call)
{
    call->result = host_load(call, argument(call, 0), call->routine.bits[0]);
}

static void atomic_store(HostCall *call)
{
    host_store(call, argument(call, 0), call->routine.bits[0], call->arguments[1]);
}

static void atomic_modify(HostCall *call)
{
    Arena arena = temporary_arena(call);
    Domain domain = concrete_domain(&arena);
    uint32_t bits = call->routine.bits[0];
    atomic_load(call);
    Wide old = wide_from_128_bits(&arena, bits, call->result),
         operand = wide_from_128_bits(&arena, bits, call->arguments[1]);
    Wide combined = semantics_of_combining(&domain, call->routine.row->variant, old, operand);
    host_store(call, argument(call, 0), bits, low_128_bits(combined));
    arena_clear(&arena);
}

/* __sync_val_compare_and_swap(address, expected, desired) returns the old value. */
static void sync_compare_exchange(HostCall *call)
{
    atomic_load(call);
    if (call->result == call->arguments[1])
        host_store(call, argument(call, 0), call->routine.bits[0], call->arguments[2]);
}

/* __atomic_compare_exchange_N(address, &expected, desired) returns whether it succeeded. On failure
 * `expected` receives the old value. */
static void atomic_compare_exchange(HostCall *call)
{
    uint32_t bits = call->routine.bits[0];
    Bits128 old = host_load(call, argument(call, 0), bits);
    call->result = old == host_load(call, argument(call, 1), bits);
    host_store(call, argument(call, call->result ? 0 : 1), bits, call->result ? call->arguments[2] : old);
}

/* libatomic's generic routines take a size and the object's address, and pass all values through pointers:
 * load(size, object, result), store(size, object, value), exchange(size, object, value, result) and
 * compare_exchange(size, object, expected, desired). */
static void generic_atomic_load(HostCall *call)
{
    host_move(call, argument(call, 2), argument(call, 1), argument(call, 0));
}

static void generic_atomic_store(HostCall *call)
{
    host_move(call, argument(call, 1), argument(call, 2), argument(call, 0));
}

/* The pointers to the new value and to the old one may be equal, so the exchange goes byte by byte. */
static void generic_atomic_exchange(HostCall *call)
{
    for (uint64_t i = 0; i < argument(call, 0) && host_is_running(call); i++) {
        Bits128 byte = host_load(call, argument(call, 2) + i, 8);
        host_move(call, argument(call, 3) + i, argument(call, 1) + i, 1);
        host_store(call, argument(call, 1) + i, 8, byte);
    }
}

static void generic_atomic_compare_exchange(HostCall *call)
{
    call->result = !host_compare(call, argument(call, 1), argument(call, 2), argument(call, 0), false);
    host_move(call, argument(call, call->result ? 1 : 2), argument(call, call->result ? 3 : 1),
              argument(call, 0));
}

static void move_memory(HostCall *call)
{
    host_move(call, argument(call, 0), argument(call, 1), argument(call, 2));
    call->result = argument(call, 0);
}

static void set_memory(HostCall *call)
{
    bool is_bzero = call->routine.row->variant == G_BZERO;
    Scalar byte = {is_bzero ? 0 : argument(call, 1), call->saw_undefined ? UINT8_MAX : 0};
    if (!memory_set(call->host->memory, argument(call, 0), byte, argument(call, is_bzero ? 1 : 2)))
        call->status = HOST_BAD_ACCESS;
    call->result = argument(call, 0);
}

static void compare_memory(HostCall *call)
{
    call->result =
        (Bits128)host_compare(call, argument(call, 0), argument(call, 1), argument(call, 2), false);
}

/* Runs the routine of the opcode that is the row's variant. */
static void run_opcode(HostCall *call)
{
    Opcode opcode = call->routine.row->variant;
    switch (opcode) {
    case G_FPEXT:
    case G_FPTRUNC: convert_format(call); break;
    case G_FPTOSI:
    case G_FPTOUI: to_integer(call); break;
    case G_SITOFP:
    case G_UITOFP: from_integer(call); break;
    case G_MEMCPY:
    case G_MEMMOVE: move_memory(call); break;
    case G_MEMSET:
    case G_BZERO: set_memory(call); break;
    case G_LOAD: atomic_load(call); break;
    case G_STORE: atomic_store(call); break;
    case G_ATOMIC_CMPXCHG: atomic_compare_exchange(call); break;
    case G_FENCE: break;
    case G_TRAP: call->status = HOST_TRAPPED; break;
    default:
        if (opcode_is(opcode, ATOMIC))
            atomic_modify(call);
        else if (opcode_is(opcode, FLOATING))
            float_arithmetic_routine(call);
        else
            integer_arithmetic(call);
    }
}

Routine host_own_routine(const OwnLibcall *own, RoutineRow *row)
{
    *row = (RoutineRow){own->name, own->signature, run_opcode, own->opcode};
    Routine routine = {
        row, own->name, {type_bits(own->a), type_bits(own->b)}, .is_own = true, .is_operation = true};
    for (size_t i = 0; i < COUNT_OF(routine.bits); i++)
        float_format_of_size(routine.bits[i], &routine.formats[i]);
    return routine;
}

// clang-format off
/* Columns: name pattern and signature (see mir/libcalls.def), function, variant. */
static const RoutineRow rows[] = {
#define LIBCALL(opcode, pattern, signature) {pattern, signature, run_opcode, opcode},
#define COMPARISON_LIBCALL(condition, pattern, test) {pattern, "iAA", compare_floats, condition},
#define FENV_LIBCALL(...)
#include "mir/libcalls.def"

    /* The legalizer never calls these, but programs and llc do. */
    {"abs",                            "ii",      run_opcode, G_ABS},
    {"labs",                           "ll",      run_opcode, G_ABS},
    {"llabs",                          "qq",      run_opcode, G_ABS},
    {"__neg%f2",                       "AA",      run_opcode, G_FNEG},
    {"fabs%m",                         "AA",      run_opcode, G_FABS},
    {"copysign%m",                     "AAA",     run_opcode, G_FCOPYSIGN},
    {"scalbn%m",                       "AAi",     run_opcode, G_FLDEXP},
    {"__cmp%f2",                       "iAA",     compare_floats, FCMP_OLE},
    {"__gnu_h2f_ieee",                 "ii",      convert_half, G_FPEXT},
    {"__gnu_f2h_ieee",                 "ii",      convert_half, G_FPTRUNC},
    {"cbrt%m",                         "AA",      compute_in_double, CUBE_ROOT},
    {"hypot%m",                        "AAA",     compute_in_double, HYPOTENUSE},
    {"log1p%m",                        "AA",      compute_in_double, LOG_OF_ONE_PLUS},
    {"expm1%m",                        "AA",      compute_in_double, EXP_MINUS_ONE},
    {"memcmp",                         "ippl",    compare_memory},
    {"bcmp",                           "ippl",    compare_memory},
    {"__atomic_load",                  "vlpp",    generic_atomic_load},
    {"__atomic_store",                 "vlpp",    generic_atomic_store},
    {"__atomic_exchange",              "vlppp",   generic_atomic_exchange},
    {"__atomic_compare_exchange",      "ilpppii", generic_atomic_compare_exchange},
    {"__sync_val_compare_and_swap_%n", "ApAA",    sync_compare_exchange},
#define UPDATE(pattern, operation) {pattern "_%n", "ApA", run_opcode, G_ATOMICRMW_##operation}
    UPDATE("__atomic_fetch_min", MIN),     UPDATE("__atomic_fetch_max", MAX),
    UPDATE("__atomic_fetch_umin", UMIN),   UPDATE("__atomic_fetch_umax", UMAX),
    UPDATE("__sync_fetch_and_add", ADD),   UPDATE("__sync_fetch_and_sub", SUB),
    UPDATE("__sync_fetch_and_and", AND),   UPDATE("__sync_fetch_and_nand", NAND),
    UPDATE("__sync_fetch_and_or", OR),     UPDATE("__sync_fetch_and_xor", XOR),
    UPDATE("__sync_fetch_and_min", MIN),   UPDATE("__sync_fetch_and_max", MAX),
    UPDATE("__sync_fetch_and_umin", UMIN), UPDATE("__sync_fetch_and_umax", UMAX),
    UPDATE("__sync_lock_test_and_set", XCHG),
};
// clang-format on

const RoutineTable operation_routines = TABLE_OF(rows);
