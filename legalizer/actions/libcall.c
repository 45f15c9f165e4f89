/* The libcall action: the table of routines, and how each takes its operands. */
#include "legalizer/actions/libcall.h"

#include "legalizer/actions/floats.h"
#include "legalizer/actions/runtime.h"
#include "mir/builder/calls.h"

typedef enum Passing {
    PLAIN,      /* The sources are the arguments, and the result is the result. */
    TAKES_INT,  /* The second source is passed as an int. */
    GIVES_INT,  /* Type 1 picks the name, and the result comes as an int. */
    GIVES_LONG, /* Likewise, as a long. */
    GIVES_LONG_LONG,
    SECOND_STORED, /* The second result comes through a pointer. */
    INT_STORED,    /* Likewise, as an int. */
    BOTH_STORED,
    BULK, /* These three have one name for all types. */
    ENVIRONMENT,
    NOTHING,
} Passing;

typedef struct Routine {
    Opcode opcode;
    Passing passing;
    const char *names[4]; /* For a type 0 of 16, 32, 64 and 128 bits. */
    uint32_t source_bits; /* For a conversion, of type 1. */
} Routine;

/* long double is double on both machines, so fp128 has the names of _Float128. */
#define INTEGER(stem, count) {NULL, "__" stem "si" #count, "__" stem "di" #count, "__" stem "ti" #count}
#define SOFT(stem, count) {NULL, "__" stem "sf" #count, "__" stem "df" #count, "__" stem "tf" #count}
#define TO_FLOAT(stem) {NULL, "__" stem "sf", "__" stem "df", "__" stem "tf"}
#define TO_INTEGER(stem) {NULL, "__" stem "si", "__" stem "di", "__" stem "ti"}
#define MATH(name) {NULL, name "f", name, name "f128"}

// clang-format off
static const Routine routines[] = {
    {G_MUL,                 PLAIN,           INTEGER("mul", 3)},
    {G_SDIV,                PLAIN,           INTEGER("div", 3)},
    {G_UDIV,                PLAIN,           INTEGER("udiv", 3)},
    {G_SREM,                PLAIN,           INTEGER("mod", 3)},
    {G_UREM,                PLAIN,           INTEGER("umod", 3)},
    {G_SDIVREM,             SECOND_STORED,   INTEGER("divmod", 4)},
    {G_UDIVREM,             SECOND_STORED,   INTEGER("udivmod", 4)},
    {G_SMULO,               INT_STORED,      INTEGER("mulo", 4)},
    {G_SHL,                 TAKES_INT,       INTEGER("ashl", 3)},
    {G_LSHR,                TAKES_INT,       INTEGER("lshr", 3)},
    {G_ASHR,                TAKES_INT,       INTEGER("ashr", 3)},
    {G_CTLZ_ZERO_UNDEF,     GIVES_INT,       INTEGER("clz", 2)},
    {G_CTTZ_ZERO_UNDEF,     GIVES_INT,       INTEGER("ctz", 2)},
    {G_CTPOP,               GIVES_INT,       INTEGER("popcount", 2)},
    {G_BSWAP,               PLAIN,           {NULL, "__bswapsi2", "__bswapdi2"}},

    {G_FADD,                PLAIN,           SOFT("add", 3)},
    {G_FSUB,                PLAIN,           SOFT("sub", 3)},
    {G_FMUL,                PLAIN,           SOFT("mul", 3)},
    {G_FDIV,                PLAIN,           SOFT("div", 3)},
    {G_FPOWI,               TAKES_INT,       SOFT("powi", 2)},
    {G_FPEXT,               PLAIN,           {NULL, "__extendhfsf2", "__extendhfdf2", "__extendhftf2"}, 16},
    {G_FPEXT,               PLAIN,           {NULL, NULL, "__extendsfdf2", "__extendsftf2"}, 32},
    {G_FPEXT,               PLAIN,           {NULL, NULL, NULL, "__extenddftf2"}, 64},
    {G_FPTRUNC,             PLAIN,           {"__truncsfhf2"}, 32},
    {G_FPTRUNC,             PLAIN,           {"__truncdfhf2", "__truncdfsf2"}, 64},
    {G_FPTRUNC,             PLAIN,           {"__trunctfhf2", "__trunctfsf2", "__trunctfdf2"}, 128},
    {G_FPTOSI,              PLAIN,           TO_INTEGER("fixsf"), 32},
    {G_FPTOSI,              PLAIN,           TO_INTEGER("fixdf"), 64},
    {G_FPTOSI,              PLAIN,           TO_INTEGER("fixtf"), 128},
    {G_FPTOUI,              PLAIN,           TO_INTEGER("fixunssf"), 32},
    {G_FPTOUI,              PLAIN,           TO_INTEGER("fixunsdf"), 64},
    {G_FPTOUI,              PLAIN,           TO_INTEGER("fixunstf"), 128},
    {G_SITOFP,              PLAIN,           TO_FLOAT("floatsi"), 32},
    {G_SITOFP,              PLAIN,           TO_FLOAT("floatdi"), 64},
    {G_SITOFP,              PLAIN,           TO_FLOAT("floatti"), 128},
    {G_UITOFP,              PLAIN,           TO_FLOAT("floatunsi"), 32},
    {G_UITOFP,              PLAIN,           TO_FLOAT("floatundi"), 64},
    {G_UITOFP,              PLAIN,           TO_FLOAT("floatunti"), 128},

    {G_FREM,                PLAIN,           MATH("fmod")},
    {G_FMA,                 PLAIN,           MATH("fma")},
    {G_FMINNUM,             PLAIN,           MATH("fmin")},
    {G_FMAXNUM,             PLAIN,           MATH("fmax")},
    {G_FMINIMUM,            PLAIN,           MATH("fminimum")},
    {G_FMAXIMUM,            PLAIN,           MATH("fmaximum")},
    {G_FMINIMUMNUM,         PLAIN,           MATH("fminimum_num")},
    {G_FMAXIMUMNUM,         PLAIN,           MATH("fmaximum_num")},
    {G_FPOW,                PLAIN,           MATH("pow")},
    {G_FSQRT,               PLAIN,           MATH("sqrt")},
    {G_FEXP,                PLAIN,           MATH("exp")},
    {G_FEXP2,               PLAIN,           MATH("exp2")},
    {G_FEXP10,              PLAIN,           MATH("exp10")},
    {G_FLOG,                PLAIN,           MATH("log")},
    {G_FLOG2,               PLAIN,           MATH("log2")},
    {G_FLOG10,              PLAIN,           MATH("log10")},
    {G_FCOS,                PLAIN,           MATH("cos")},
    {G_FSIN,                PLAIN,           MATH("sin")},
    {G_FTAN,                PLAIN,           MATH("tan")},
    {G_FACOS,               PLAIN,           MATH("acos")},
    {G_FASIN,               PLAIN,           MATH("asin")},
    {G_FATAN,               PLAIN,           MATH("atan")},
    {G_FATAN2,              PLAIN,           MATH("atan2")},
    {G_FCOSH,               PLAIN,           MATH("cosh")},
    {G_FSINH,               PLAIN,           MATH("sinh")},
    {G_FTANH,               PLAIN,           MATH("tanh")},
    {G_FLDEXP,              TAKES_INT,       MATH("ldexp")},
    {G_FFREXP,              INT_STORED,      MATH("frexp")},
    {G_FMODF,               SECOND_STORED,   MATH("modf")},
    {G_FSINCOS,             BOTH_STORED,     MATH("sincos")},
    {G_INTRINSIC_TRUNC,     PLAIN,           MATH("trunc")},
    {G_INTRINSIC_ROUND,     PLAIN,           MATH("round")},
    {G_INTRINSIC_ROUNDEVEN, PLAIN,           MATH("roundeven")},
    {G_FCEIL,               PLAIN,           MATH("ceil")},
    {G_FFLOOR,              PLAIN,           MATH("floor")},
    {G_FRINT,               PLAIN,           MATH("rint")},
    {G_FNEARBYINT,          PLAIN,           MATH("nearbyint")},
    {G_INTRINSIC_LRINT,     GIVES_LONG,      MATH("lrint")},
    {G_INTRINSIC_LLRINT,    GIVES_LONG_LONG, MATH("llrint")},
    {G_LROUND,              GIVES_LONG,      MATH("lround")},
    {G_LLROUND,             GIVES_LONG_LONG, MATH("llround")},

    {G_MEMCPY,              BULK,            {"memcpy"}},
    {G_MEMMOVE,             BULK,            {"memmove"}},
    {G_MEMSET,              BULK,            {"memset"}},
    {G_BZERO,               BULK,            {"bzero"}},
    {G_GET_FPENV,           ENVIRONMENT,     {"fegetenv"}},
    {G_SET_FPENV,           ENVIRONMENT,     {"fesetenv"}},
    {G_RESET_FPENV,         ENVIRONMENT,     {"fesetenv"}},
    {G_GET_FPMODE,          ENVIRONMENT,     {"fegetmode"}},
    {G_SET_FPMODE,          ENVIRONMENT,     {"fesetmode"}},
    {G_RESET_FPMODE,        ENVIRONMENT,     {"fesetmode"}},
    {G_TRAP,                NOTHING,         {"abort"}},
    {G_DEBUGTRAP,           NOTHING,         {"abort"}},
    {G_UBSANTRAP,           NOTHING,         {"abort"}},
};

/* A comparison routine gives an int that relates to 0 as its first argument does to its second. For a NaN it
 * gives what makes its own relation false, so each unordered condition is the inverse of an ordered one. */
static const struct {
    const char *names[4];
    Condition test;
} comparisons[] = {
    [FCMP_OEQ] = {SOFT("eq", 2),    ICMP_EQ},
    [FCMP_OGT] = {SOFT("gt", 2),    ICMP_SGT},
    [FCMP_OGE] = {SOFT("ge", 2),    ICMP_SGE},
    [FCMP_OLT] = {SOFT("lt", 2),    ICMP_SLT},
    [FCMP_OLE] = {SOFT("le", 2),    ICMP_SLE},
    [FCMP_ONE] = {SOFT("ne", 2),    ICMP_NE}, /* This one is true for a NaN, and needs FCMP_ORD as well. */
    [FCMP_ORD] = {SOFT("unord", 2), ICMP_EQ},
};
// clang-format on

/* ---- Calls ---- */

void warn_of_missing_routines(Module *module)
{
    if (!module->missing_routines.count || module->context->failed)
        return;
    Buffer names = buffer_make(module->context);
    for (uint32_t i = 0; i < module->missing_routines.count; i++)
        put_format(&names, "%s%s", i ? ", " : "", module->missing_routines.items[i]);
    warn(module->context, NOWHERE,
         "%s has no floating point and no run-time library; link in these routines: %s", module->target->name,
         buffer_string(&names));
    buffer_release(&names);
    module->missing_routines.count = 0;
}

Register build_runtime_call(Builder *builder, RuntimeCall call)
{
    ArgInfo parameters[COUNT_OF(call.arguments)], result = {.type = call.result};
    uint32_t count = 0;
    for (; count < COUNT_OF(call.arguments) && call.arguments[count]; count++) {
        Register reg = emit(builder, call.arguments[count]);
        Type type = type_of(builder, reg);
        parameters[count] = (ArgInfo){reg, type_bits(type) < 32 ? PASS_ZERO_EXTENDED : 0, type};
    }
    CallSignature signature = {.parameters = parameters,
                               .parameter_count = count,
                               .fixed_count = count,
                               .results = &result,
                               .result_count = call.result != NO_TYPE,
                               .is_fast = !call.is_plain_c,
                               .result_size = type_bytes(call.result),
                               .result_alignment = 8};
    if (!builder->function->context->failed)
        lower_call(builder,
                   call.symbol ? global_operand(call.symbol)
                               : text_operand(OPERAND_EXTERNAL, text_of(call.name)),
                   &signature);
    return result.reg;
}

static Register call_for(Builder *b, const Instruction *instruction, RuntimeCall call)
{
    if (opcode_is(instruction->opcode, FLOATING))
        module_need_routine(b->function->module, call.name);
    return build_runtime_call(b, call);
}

/* ---- Names ---- */

static const char *name_for(const char *const names[4], Type type)
{
    uint32_t bits = type_bits(type);
    return type_is_scalar(type) && is_power_of_two(bits) && bits >= 16 && bits <= 128
               ? names[floor_log2(bits) - 4]
               : NULL;
}

static const Routine *find_routine(const LegalityQuery *query)
{
    Opcode opcode = non_strict_opcode(query->opcode);
    for (const Routine *routine = routines; routine < routines + COUNT_OF(routines); routine++)
        if (routine->opcode == opcode &&
            (!routine->source_bits || query->types[1] == scalar_type(routine->source_bits)))
            return routine;
    return NULL;
}

/* NO_TYPE unless the routine's result has a type of its own. */
static Type c_result_type(const Function *function, Passing passing)
{
    switch (passing) {
    case GIVES_INT: return s32;
    case GIVES_LONG: return scalar_type(type_bits(module_pointer_type(function->module)));
    case GIVES_LONG_LONG: return s64;
    default: return NO_TYPE;
    }
}

static const char *routine_name(const Function *function, const Routine *routine, const LegalityQuery *query)
{
    if (routine->passing >= BULK)
        return routine->names[0];
    Type result = c_result_type(function, routine->passing);
    bool is_float = opcode_is(routine->opcode, FLOATING);
    if (is_float &&
        (routine->passing == TAKES_INT ? type_bits(query->types[1]) > 32
                                       : result && type_bits(query->types[0]) > type_bits(result)))
        return NULL;
    return name_for(routine->names, query->types[result != NO_TYPE]);
}

/* Without a NaN, the condition that is this one or its inverse. */
static Condition ordered_condition(const Instruction *instruction)
{
    Condition condition = (Condition)instruction->operands[1].immediate;
    return condition & FCMP_UNO ? condition_inverse(condition) : condition;
}

const char *libcall_name(const Function *function, const Instruction *instruction)
{
    LegalityQuery query = query_of(function, instruction);
    if (instruction->opcode == G_FCMP)
        return name_for(comparisons[ordered_condition(instruction)].names, query.types[1]);
    const Routine *routine = find_routine(&query);
    return routine ? routine_name(function, routine, &query) : atomic_routine(function, instruction);
}

/* ---- Operands ---- */

static Value call_comparison(Builder *b, const Instruction *instruction, Condition condition, bool is_inverse)
{
    Register x = register_at(instruction, 2), y = register_at(instruction, 3);
    RuntimeCall call = {name_for(comparisons[condition].names, type_of(b, x)), s32, {x, y}};
    Condition test = comparisons[condition].test;
    return emit(
        b, compare_with(b, is_inverse ? condition_inverse(test) : test, call_for(b, instruction, call), 0));
}

static bool compare_by_calls(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Condition condition = ordered_condition(instruction);
    bool is_inverse = condition != instruction->operands[1].immediate;
    Value result = call_comparison(b, instruction, condition, is_inverse);
    if (condition == FCMP_ONE)
        result = binary(b, is_inverse ? G_OR : G_AND, result,
                        call_comparison(b, instruction, FCMP_ORD, is_inverse));
    return replace_with(legalizer, instruction,
                        resize(b, G_ZEXT, type_at(b->function, instruction, 0), result));
}

static bool call_with_stored_results(Legalizer *legalizer, Instruction *instruction, RuntimeCall call,
                                     Passing passing)
{
    Builder *b = &legalizer->builder;
    Type second = type_at(b->function, instruction, 1), stored = passing == INT_STORED ? s32 : second;
    uint32_t size = type_bytes(stored), count = passing == BOTH_STORED ? 2 : 1,
             given = call.arguments[1] ? 2 : 1;
    MemOperand access = mem_operand_make(0, stored, MIN(size, 8));
    Register scratch = build_scratch(legalizer, (uint64_t)count * size, mem_operand_alignment(&access));
    for (uint32_t i = 0; i < count; i++)
        call.arguments[given + i] = build_offset(b, scratch, (int64_t)i * size);
    call.result = count == 2 ? NO_TYPE : call.result;
    Value results[2] = {call_for(b, instruction, call)};
    for (uint32_t i = 0; i < count; i++)
        results[2 - count + i] = build_load(b, G_LOAD, stored, call.arguments[given + i], access);
    results[1] = resize(b, G_SEXT, second, results[1]);
    return replace_results(legalizer, instruction, results, 2);
}

/* The state passes through memory. The address -1 stands for the default one. */
static bool call_with_environment(Legalizer *legalizer, Instruction *instruction, RuntimeCall call)
{
    Builder *b = &legalizer->builder;
    Register given = call.arguments[0];
    Type type = given ? type_of(b, given) : call.result, pointer = module_pointer_type(b->function->module);
    MemOperand access = mem_operand_make(0, type, 8);
    Register address = type ? build_scratch(legalizer, type_bytes(type), 8) : build_constant(b, pointer, -1);
    if (given)
        build_store(b, given, address, access);
    build_runtime_call(b, (RuntimeCall){call.name, NO_TYPE, {address}});
    if (!call.result)
        return replace_results(legalizer, instruction, NULL, 0);
    return replace_with(legalizer, instruction, build_load(b, G_LOAD, type, address, access));
}

static bool call_routine(Legalizer *legalizer, Instruction *instruction, const Routine *routine,
                         const char *name)
{
    Builder *b = &legalizer->builder;
    Operands operands = operands_of(b->function, instruction);
    RuntimeCall call = {
        name, operands.results[0], {operands.sources[0], operands.sources[1], operands.sources[2]}};
    Value *second = &call.arguments[1], *last = &call.arguments[MAX(operands.source_count, 1) - 1];
    switch (routine->passing) {
    case TAKES_INT:
        *second = resize(b, opcode_is(routine->opcode, FLOATING) ? G_SEXT : G_ZEXT, s32, *second);
        break;
    case GIVES_INT:
    case GIVES_LONG:
    case GIVES_LONG_LONG: call.result = c_result_type(b->function, routine->passing); break;
    case SECOND_STORED:
    case INT_STORED:
    case BOTH_STORED: return call_with_stored_results(legalizer, instruction, call, routine->passing);
    case ENVIRONMENT: return call_with_environment(legalizer, instruction, call);
    case BULK:
        if (routine->opcode == G_MEMSET) /* Only its low byte counts. */
            *second = resize(b, bits_of(b, *second) < 8 ? G_ZEXT : G_ANYEXT, s32, *second);
        *last = resize(b, G_ZEXT, c_result_type(b->function, GIVES_LONG), *last);
        break;
    default: break;
    }
    Value result = call_for(b, instruction, call);
    if (!call.result)
        return replace_results(legalizer, instruction, NULL, 0);
    return replace_with(legalizer, instruction, resize(b, G_SEXT, operands.results[0], result));
}

/* gisel does not know how this machine calls. */
static bool leave_with_note(const Function *function, const Instruction *instruction, const char *name)
{
    Buffer message = buffer_make(function->context);
    put_format(&message, "in function @%.*s: %.*s stands for a call of %s",
               TEXT_FORMAT(function->symbol->spelling), TEXT_FORMAT(shared_opcodes[instruction->opcode].name),
               name);
    report(function->context, GISEL_NOTE, (Location){function->source, instruction->origin.offset},
           buffer_string(&message));
    buffer_release(&message);
    return true;
}

bool libcall(Legalizer *legalizer, Instruction *instruction)
{
    Function *function = legalizer->function;
    if (instruction->opcode == G_FCMP && ordered_condition(instruction) == FCMP_FALSE)
        return replace_with(legalizer, instruction,
                            constant(&legalizer->builder, type_at(function, instruction, 0),
                                     instruction->operands[1].immediate == FCMP_TRUE));
    const char *name = libcall_name(function, instruction);
    if (!name)
        return false;
    if (!function->target->convention)
        return leave_with_note(function, instruction, name);
    if (instruction->opcode == G_FCMP)
        return compare_by_calls(legalizer, instruction);
    LegalityQuery query = query_of(function, instruction);
    const Routine *routine = find_routine(&query);
    return routine ? call_routine(legalizer, instruction, routine, name)
                   : call_atomic_routine(legalizer, instruction, name);
}
