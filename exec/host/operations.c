/* The routines that stand for generic instructions: those of the compiler's run-time library, libm, the
 * atomics and the memory functions. Each hands its work to the meaning of its opcode. */
#include "exec/host/host.h"

#include <math.h>

static Arena scratch_for(const HostCall *call)
{
    return arena_make(call->host->memory->arena.context);
}

static uint32_t bits_at(const HostCall *call, unsigned position)
{
    switch (call->routine.row->signature[position]) {
    case 'A': return call->routine.bits[0];
    case 'B': return call->routine.bits[1];
    case 'q': return 64;
    case 'l': return host_word_bits(call->host);
    default: return 32;
    }
}

/* The operation on the parameters before the first pointer. Its second result goes there. */
static Operation operation_of(const HostCall *call, Arena *arena, unsigned *pointer)
{
    const char *parameters = call->routine.row->signature + 1;
    Operation operation = {.opcode = call->routine.row->variant,
                           .result_bits = {bits_at(call, 0), bits_at(call, 0)}};
    unsigned i = 0;
    for (; parameters[i] && parameters[i] != 'p'; i++)
        operation.sources[i] = wide_from_128_bits(arena, bits_at(call, i + 1), call->arguments[i]);
    *pointer = parameters[i] ? i : 0;
    if (operation.opcode == G_SMULO || operation.opcode == G_FFREXP)
        operation.result_bits[1] = 32;
    return operation;
}

static void integer(HostCall *call)
{
    Arena arena = scratch_for(call);
    Domain domain = concrete_domain(&arena);
    unsigned pointer;
    Operation operation = operation_of(call, &arena, &pointer);
    Outcome outcome;
    semantics_of(&domain, &operation, &outcome);
    call->result = low_128_bits(outcome.results[0]);
    if (outcome.is_undefined.word)
        host_complain(call, call->arguments[1] ? "the quotient overflows" : "division by zero");
    if (outcome.is_poison.word) {
        call->unspecified = ~(Bits128)0;
        call->result ^= next_junk(call->host->memory);
    }
    if (pointer && argument(call, pointer))
        host_store(call, argument(call, pointer), operation.result_bits[1], low_128_bits(outcome.results[1]));
    arena_clear(&arena);
}

static void floating(HostCall *call)
{
    Arena arena = scratch_for(call);
    unsigned pointer;
    Operation operation = operation_of(call, &arena, &pointer);
    if (operation.opcode == G_FSINCOS)
        operation.result_bits[0] = operation.result_bits[1] = call->routine.bits[0];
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

/* The variant is the result for a NaN, plus 1. */
static void compare(HostCall *call)
{
    Condition order = float_order(call->routine.formats[0], call->arguments[0], call->arguments[1]);
    int unordered = (int)call->routine.row->variant - 1;
    call->result = (Bits128)(order == FCMP_UNO ? unordered : (order == FCMP_OGT) - (order == FCMP_OLT));
}

static void is_unordered(HostCall *call)
{
    call->result = float_order(call->routine.formats[0], call->arguments[0], call->arguments[1]) == FCMP_UNO;
}

static void convert(HostCall *call)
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
    Arena arena = scratch_for(call);
    bool fits;
    call->result =
        low_128_bits(float_to_integer(&arena, float_unpack(call->routine.formats[0], call->arguments[0]),
                                      call->routine.bits[1], call->routine.row->variant == G_FPTOSI, &fits));
    if (!fits) { /* Libraries differ here, so nothing may rely on the saturation. */
        call->unspecified = ~(Bits128)0;
        call->result ^= next_junk(call->host->memory);
    }
    arena_clear(&arena);
}

static void from_integer(HostCall *call)
{
    Arena arena = scratch_for(call);
    Wide value = wide_from_128_bits(&arena, call->routine.bits[0], call->arguments[0]);
    call->result =
        float_from_integer(&arena, call->routine.formats[1], value, call->routine.row->variant == G_SITOFP);
    arena_clear(&arena);
}

enum { CUBE_ROOT, HYPOTENUSE, LOG_OF_ONE_PLUS, EXP_MINUS_ONE };

/* What no opcode stands for is computed in double. */
static void in_double(HostCall *call)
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

/* ---- Atomics. There is one thread. ---- */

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
    Arena arena = scratch_for(call);
    Domain domain = concrete_domain(&arena);
    uint32_t bits = call->routine.bits[0];
    atomic_load(call);
    Wide old = wide_from_128_bits(&arena, bits, call->result),
         operand = wide_from_128_bits(&arena, bits, call->arguments[1]);
    Wide combined = semantics_of_combining(&domain, call->routine.row->variant, old, operand);
    host_store(call, argument(call, 0), bits, low_128_bits(combined));
    arena_clear(&arena);
}

static void swap_if_equal(HostCall *call)
{
    atomic_load(call);
    if (call->result == call->arguments[1])
        host_store(call, argument(call, 0), call->routine.bits[0], call->arguments[2]);
}

static void exchange_if_equal(HostCall *call)
{
    uint32_t bits = call->routine.bits[0];
    Bits128 old = host_load(call, argument(call, 0), bits);
    call->result = old == host_load(call, argument(call, 1), bits);
    host_store(call, argument(call, call->result ? 0 : 1), bits, call->result ? call->arguments[2] : old);
}

static void sized_load(HostCall *call)
{
    host_move(call, argument(call, 2), argument(call, 1), argument(call, 0));
}

static void sized_store(HostCall *call)
{
    host_move(call, argument(call, 1), argument(call, 2), argument(call, 0));
}

/* The new value and the place for the old one may be the same. */
static void sized_exchange(HostCall *call)
{
    for (uint64_t i = 0; i < argument(call, 0) && host_is_running(call); i++) {
        Bits128 byte = host_load(call, argument(call, 2) + i, 8);
        host_move(call, argument(call, 3) + i, argument(call, 1) + i, 1);
        host_store(call, argument(call, 1) + i, 8, byte);
    }
}

static void sized_exchange_if_equal(HostCall *call)
{
    call->result = !host_compare(call, argument(call, 1), argument(call, 2), argument(call, 0), false);
    host_move(call, argument(call, call->result ? 1 : 2), argument(call, call->result ? 3 : 1),
              argument(call, 0));
}

static void nothing(HostCall *call)
{
    (void)call;
}

/* ---- Memory ---- */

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

static void trap(HostCall *call)
{
    call->status = HOST_TRAPPED;
}

// clang-format off
#define ATOMIC(name, opcode) \
    {"__atomic_fetch_" name "_%n", "ApA", atomic_modify, opcode}, \
    {"__sync_fetch_and_" name "_%n", "ApA", atomic_modify, opcode}

static const RoutineRow rows[] = {
    {"__mul%i3",       "AAA",  integer, G_MUL},
    {"__mulo%i4",      "AAAp", integer, G_SMULO},
    {"__div%i3",       "AAA",  integer, G_SDIV},
    {"__mod%i3",       "AAA",  integer, G_SREM},
    {"__udiv%i3",      "AAA",  integer, G_UDIV},
    {"__umod%i3",      "AAA",  integer, G_UREM},
    {"__divmod%i4",    "AAAp", integer, G_SDIVREM},
    {"__udivmod%i4",   "AAAp", integer, G_UDIVREM},
    {"__ashl%i3",      "AAi",  integer, G_SHL},
    {"__lshr%i3",      "AAi",  integer, G_LSHR},
    {"__ashr%i3",      "AAi",  integer, G_ASHR},
    {"__clz%i2",       "iA",   integer, G_CTLZ_ZERO_UNDEF},
    {"__ctz%i2",       "iA",   integer, G_CTTZ_ZERO_UNDEF},
    {"__popcount%i2",  "iA",   integer, G_CTPOP},
    {"__bswap%i2",     "AA",   integer, G_BSWAP},
    {"abs",            "ii",   integer, G_ABS},
    {"labs",           "ll",   integer, G_ABS},
    {"llabs",          "qq",   integer, G_ABS},

    {"__add%f3",       "AAA",  floating, G_FADD},
    {"__sub%f3",       "AAA",  floating, G_FSUB},
    {"__mul%f3",       "AAA",  floating, G_FMUL},
    {"__div%f3",       "AAA",  floating, G_FDIV},
    {"__neg%f2",       "AA",   floating, G_FNEG},
    {"__powi%f2",      "AAi",  floating, G_FPOWI},
    {"__eq%f2",        "iAA",  compare, 2},
    {"__ne%f2",        "iAA",  compare, 2},
    {"__lt%f2",        "iAA",  compare, 2},
    {"__le%f2",        "iAA",  compare, 2},
    {"__cmp%f2",       "iAA",  compare, 2},
    {"__gt%f2",        "iAA",  compare, 0},
    {"__ge%f2",        "iAA",  compare, 0},
    {"__unord%f2",     "iAA",  is_unordered},
    {"__extend%f%f2",  "BA",   convert},
    {"__trunc%f%f2",   "BA",   convert},
    {"__gnu_h2f_ieee", "ii",   convert_half, G_FPEXT},
    {"__gnu_f2h_ieee", "ii",   convert_half, G_FPTRUNC},
    {"__fix%f%i",      "BA",   to_integer, G_FPTOSI},
    {"__fixuns%f%i",   "BA",   to_integer, G_FPTOUI},
    {"__float%i%f",    "BA",   from_integer, G_SITOFP},
    {"__floatun%i%f",  "BA",   from_integer, G_UITOFP},

    {"sqrt%m",  "AA", floating, G_FSQRT},   {"fabs%m",      "AA",   floating, G_FABS},
    {"exp%m",   "AA", floating, G_FEXP},    {"trunc%m",     "AA",   floating, G_INTRINSIC_TRUNC},
    {"exp2%m",  "AA", floating, G_FEXP2},   {"round%m",     "AA",   floating, G_INTRINSIC_ROUND},
    {"exp10%m", "AA", floating, G_FEXP10},  {"roundeven%m", "AA",   floating, G_INTRINSIC_ROUNDEVEN},
    {"log%m",   "AA", floating, G_FLOG},    {"nearbyint%m", "AA",   floating, G_FNEARBYINT},
    {"log2%m",  "AA", floating, G_FLOG2},   {"lround%m",    "lA",   floating, G_LROUND},
    {"log10%m", "AA", floating, G_FLOG10},  {"llround%m",   "qA",   floating, G_LLROUND},
    {"sin%m",   "AA", floating, G_FSIN},    {"lrint%m",     "lA",   floating, G_INTRINSIC_LRINT},
    {"cos%m",   "AA", floating, G_FCOS},    {"llrint%m",    "qA",   floating, G_INTRINSIC_LLRINT},
    {"tan%m",   "AA", floating, G_FTAN},    {"fmod%m",      "AAA",  floating, G_FREM},
    {"asin%m",  "AA", floating, G_FASIN},   {"pow%m",       "AAA",  floating, G_FPOW},
    {"acos%m",  "AA", floating, G_FACOS},   {"atan2%m",     "AAA",  floating, G_FATAN2},
    {"atan%m",  "AA", floating, G_FATAN},   {"copysign%m",  "AAA",  floating, G_FCOPYSIGN},
    {"sinh%m",  "AA", floating, G_FSINH},   {"fma%m",       "AAAA", floating, G_FMA},
    {"cosh%m",  "AA", floating, G_FCOSH},   {"ldexp%m",     "AAi",  floating, G_FLDEXP},
    {"tanh%m",  "AA", floating, G_FTANH},   {"scalbn%m",    "AAi",  floating, G_FLDEXP},
    {"ceil%m",  "AA", floating, G_FCEIL},   {"frexp%m",     "AAp",  floating, G_FFREXP},
    {"floor%m", "AA", floating, G_FFLOOR},  {"modf%m",      "AAp",  floating, G_FMODF},
    {"rint%m",  "AA", floating, G_FRINT},   {"sincos%m",    "vApp", floating, G_FSINCOS},
    {"fmin%m",         "AAA", floating, G_FMINNUM},      {"fmax%m",         "AAA", floating, G_FMAXNUM},
    {"fminimum%m",     "AAA", floating, G_FMINIMUM},     {"fmaximum%m",     "AAA", floating, G_FMAXIMUM},
    {"fminimum_num%m", "AAA", floating, G_FMINIMUMNUM},  {"fmaximum_num%m", "AAA", floating, G_FMAXIMUMNUM},
    {"cbrt%m",         "AA",  in_double, CUBE_ROOT},     {"log1p%m",        "AA",  in_double, LOG_OF_ONE_PLUS},
    {"hypot%m",        "AAA", in_double, HYPOTENUSE},    {"expm1%m",        "AA",  in_double, EXP_MINUS_ONE},

    ATOMIC("add", G_ATOMICRMW_ADD),   ATOMIC("sub", G_ATOMICRMW_SUB), ATOMIC("and", G_ATOMICRMW_AND),
    ATOMIC("or", G_ATOMICRMW_OR),     ATOMIC("xor", G_ATOMICRMW_XOR), ATOMIC("nand", G_ATOMICRMW_NAND),
    ATOMIC("min", G_ATOMICRMW_MIN),   ATOMIC("max", G_ATOMICRMW_MAX), ATOMIC("umin", G_ATOMICRMW_UMIN),
    ATOMIC("umax", G_ATOMICRMW_UMAX),
    {"__atomic_load_%n",               "Ap",      atomic_load},
    {"__atomic_store_%n",              "vpA",     atomic_store},
    {"__atomic_exchange_%n",           "ApA",     atomic_modify, G_ATOMICRMW_XCHG},
    {"__sync_lock_test_and_set_%n",    "ApA",     atomic_modify, G_ATOMICRMW_XCHG},
    {"__atomic_compare_exchange_%n",   "ippAii",  exchange_if_equal},
    {"__sync_val_compare_and_swap_%n", "ApAA",    swap_if_equal},
    {"__atomic_load",                  "vlpp",    sized_load},
    {"__atomic_store",                 "vlpp",    sized_store},
    {"__atomic_exchange",              "vlppp",   sized_exchange},
    {"__atomic_compare_exchange",      "ilpppii", sized_exchange_if_equal},
    {"__sync_synchronize",             "v",       nothing},

    {"memcpy",     "pppl", move_memory},
    {"memmove",    "pppl", move_memory},
    {"memset",     "ppbl", set_memory, G_MEMSET},
    {"bzero",      "vpl",  set_memory, G_BZERO},
    {"memcmp",     "ippl", compare_memory},
    {"bcmp",       "ippl", compare_memory},
    {"abort",      "v",    trap},
    {"__bpf_trap", "v",    trap},
};
// clang-format on

const RoutineTable operation_routines = TABLE_OF(rows);
