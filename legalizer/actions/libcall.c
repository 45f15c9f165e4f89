/* The libcall action: finds an opcode's routine in mir/libcalls.def, and passes the operands as the routine's
 * signature says. */
#include "legalizer/actions/libcall.h"

#include "legalizer/actions/floats.h"
#include "mir/analysis/float_values.h"
#include "mir/builder/calls.h"
#include "mir/libcalls.h"

/* mir/libcalls.def explains the name patterns and the letters of a signature. The strings are arrays and not
 * pointers, so that the table needs no relocation at start-up. */
static const struct {
    char pattern[32];  /* Empty if there is no routine. */
    char signature[8]; /* Empty for the routines of <fenv.h>. */
} routines[SHARED_OPCODE_COUNT] = {
#define LIBCALL(opcode, pattern, signature) [opcode] = {pattern, signature},
#define FENV_LIBCALL(opcode, name) [opcode] = {name},
#define COMPARISON_LIBCALL(...)
#include "mir/libcalls.def"
};

static const struct {
    const char *pattern;
    Condition test; /* How to compare the routine's result with 0. */
} comparisons[] = {
#define LIBCALL(...)
#define FENV_LIBCALL(...)
#define COMPARISON_LIBCALL(condition, pattern, test) [condition] = {pattern, test},
#include "mir/libcalls.def"
};

/* The signature of an opcode's routine: that of libcalls.def, or else the opcode's operands in their order.
 */
static const char *routine_signature(Opcode opcode)
{
    if (*routines[opcode].pattern)
        return *routines[opcode].signature ? routines[opcode].signature : NULL;
    switch (shared_opcodes[opcode].signature) {
    case SIGNATURE_UNARY: return "AA";
    case SIGNATURE_BINARY: return "AAA";
    case SIGNATURE_TERNARY: return "AAAA";
    case SIGNATURE_SHIFT: return "AAB";
    case SIGNATURE_FUNNEL: return "AAAB";
    case SIGNATURE_CONVERT: return "BA";
    case SIGNATURE_THREE_WAY: return "BAA";
    case SIGNATURE_OVERFLOW: return "AAAp";
    default: return NULL;
    }
}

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
    ArgInfo parameters[COUNT_OF(call.arguments)],
        result = {.type = call.result, .is_float = call.returns_float};
    bool extends_int = builder->function->target->convention->sign_extends_int;
    uint32_t count = 0;
    for (; count < COUNT_OF(call.arguments) && call.arguments[count]; count++) {
        Register reg = emit(builder, call.arguments[count]);
        Type type = type_of(builder, reg);
        bool is_float = count < call.float_count;
        uint32_t extension = type_bits(type) < 32 ? PASS_ZERO_EXTENDED : 0;
        if (type == s32 && extends_int && !is_float)
            extension = PASS_SIGN_EXTENDED;
        parameters[count] = (ArgInfo){reg, extension, type, is_float};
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

/* Builds a call for the instruction, and records a floating-point routine for warn_of_missing_routines. */
static Register call_for(Builder *b, const Instruction *instruction, RuntimeCall call)
{
    if (instruction_is(instruction, FLOATING))
        module_need_routine(b->function->module, call.name);
    const char *signature = routine_signature(non_strict_opcode(instruction->opcode));
    if (reads_float(instruction->opcode)) /* G_FCMP, which has two sources, has no signature. */
        call.float_count = signature ? (uint8_t)strspn(signature + 1, "A") : 2;
    call.returns_float = computes_float(instruction->opcode);
    return build_runtime_call(b, call);
}

/* Returns the opcode whose row in libcalls.def serves `opcode`. */
static Opcode routine_opcode(Opcode opcode)
{
    switch (opcode) {
    case G_SEXTLOAD:
    case G_ZEXTLOAD: return G_LOAD;
    case G_ATOMIC_CMPXCHG_WITH_SUCCESS: return G_ATOMIC_CMPXCHG;
    case G_DEBUGTRAP:
    case G_UBSANTRAP: return G_TRAP;
    default: return non_strict_opcode(opcode);
    }
}

static bool uses_libatomic(Opcode opcode)
{
    return opcode == G_FENCE || (opcode_is(opcode, LOADS | STORES) && !opcode_is(opcode, BULK_MEMORY));
}

/* Returns the type of a signature's letter for int, long or long long, and NO_TYPE for any other letter. */
static Type c_integer_type(const Module *module, char letter)
{
    switch (letter) {
    case 'i': return s32;
    case 'l': return scalar_type(type_bits(module_pointer_type(module)));
    case 'q': return s64;
    default: return NO_TYPE;
    }
}

/* libatomic's routines take an aligned integer. A vector can pass as one if it fills the access, and if no
 * carry can cross its lanes. */
static const char *atomic_routine_name(Module *module, const char *pattern, const LegalityQuery *query)
{
    uint32_t bits = type_bits(query->memory_type);
    bool carries = query->opcode == G_ATOMICRMW_ADD || query->opcode == G_ATOMICRMW_SUB;
    bool is_unfit_vector = type_is_vector(query->types[0]) && (carries || type_bits(query->types[0]) != bits);
    if (query->alignment_bits < bits || is_unfit_vector)
        return NULL;
    return libcall_spell(module, pattern, scalar_type(bits), NO_TYPE);
}

/* Returns the name of a compiler-rt or libm routine, or NULL if none takes the query's types. `a`
 * and `b` are the types that the signature calls A and B. */
static const char *arithmetic_routine_name(Module *module, Opcode opcode, const char *pattern,
                                           const char *signature, const LegalityQuery *query)
{
    bool result_is_a = signature[0] == 'A' || signature[0] == 'v';
    Type a = query->types[result_is_a ? 0 : 1], b = query->types[0];
    if (opcode_is(opcode, FLOATING)) {
        Type c_result = c_integer_type(module, signature[0]);
        bool loses_exponent = strchr(signature, 'i') && type_bits(query->types[1]) > 32;
        bool loses_result = c_result && type_bits(b) > type_bits(c_result);
        /* The only routines for half are the conversions to and from other formats. */
        bool needs_half =
            (a == s16 || (signature[0] == 'B' && b == s16)) && opcode != G_FPEXT && opcode != G_FPTRUNC;
        if (loses_exponent || loses_result || needs_half)
            return NULL;
    }
    if (opcode == G_BSWAP && a == s128) /* compiler-rt has no __bswapti2. */
        return NULL;
    return libcall_spell(module, pattern, a, b);
}

/* Returns the condition of a G_FCMP if that is ordered. An unordered condition is the inverse of an ordered
 * one, which is returned instead. */
static Condition ordered_condition(const Instruction *instruction)
{
    Condition condition = (Condition)instruction->operands[1].immediate;
    return condition & FCMP_UNO ? condition_inverse(condition) : condition;
}

static const char *comparison_name(Module *module, Condition condition, Type type)
{
    const char *pattern = comparisons[condition].pattern;
    return pattern && type != s16 ? libcall_spell(module, pattern, type, NO_TYPE) : NULL;
}

bool complete_own_libcall(OwnLibcall *own)
{
    own->signature = opcode_is(own->opcode, LANEWISE) ? routine_signature(own->opcode) : NULL;
    if (!own->signature)
        return false;
    bool result_is_a = own->signature[0] == 'A' || own->signature[0] == 'v';
    own->a = own->types[result_is_a ? 0 : 1];
    own->b = strchr(own->signature, 'B') ? own->types[result_is_a ? 1 : 0] : NO_TYPE;
    return true;
}

const OwnLibcall *own_libcall_named(const Rules *rules, Text name)
{
    for (uint32_t i = rules ? rules->libcalls.count : 0; i--;)
        if (text_is(name, rules->libcalls.items[i].name))
            return &rules->libcalls.items[i];
    return NULL;
}

bool is_libcall_name(const Rules *rules, Text name)
{
    uint32_t bits[2];
    FloatFormat formats[2];
    for (size_t i = 0; i < COUNT_OF(routines) + COUNT_OF(comparisons); i++) {
        const char *pattern =
            i < COUNT_OF(routines) ? routines[i].pattern : comparisons[i - COUNT_OF(routines)].pattern;
        if (pattern && *pattern && libcall_match(pattern, name, FLOAT_QUAD, bits, formats))
            return true;
    }
    return own_libcall_named(rules, name);
}

/* Returns the name that a rule file gives the routine for this opcode and these types, or NULL. */
static const char *own_routine_name(const Rules *rules, Opcode opcode, const LegalityQuery *query)
{
    OwnLibcall wanted = {.opcode = opcode, .types = {query->types[0], query->types[1]}};
    if (!rules || !rules->libcalls.count || !complete_own_libcall(&wanted) ||
        (opcode_is(opcode, FLOATING) && strchr(wanted.signature + 1, 'i') && type_bits(query->types[1]) > 32))
        return NULL;
    for (uint32_t i = rules->libcalls.count; i--;) {
        const OwnLibcall *own = &rules->libcalls.items[i];
        if (own->opcode == opcode && own->a == wanted.a && own->b == wanted.b)
            return own->name;
    }
    return NULL;
}

const char *libcall_name(const Function *function, const Instruction *instruction)
{
    LegalityQuery query = query_of(function, instruction);
    Opcode opcode = routine_opcode(instruction->opcode);
    const char *pattern = routines[opcode].pattern, *signature = routines[opcode].signature;
    const char *own = own_routine_name(function->module->rules, opcode, &query);
    if (own)
        return own;
    if (opcode == G_FCMP)
        return comparison_name(function->module, ordered_condition(instruction), query.types[1]);
    if (!strchr(pattern, '%'))
        return *pattern ? pattern : NULL;
    return uses_libatomic(opcode)
               ? atomic_routine_name(function->module, pattern, &query)
               : arithmetic_routine_name(function->module, opcode, pattern, signature, &query);
}

/* Calls the routine for an ordered condition, and returns whether the condition holds or, with
 * `is_inverse`, whether it fails. */
static Value call_comparison(Builder *b, const Instruction *instruction, Condition condition, bool is_inverse)
{
    Register x = register_at(instruction, 2), y = register_at(instruction, 3);
    RuntimeCall call = {comparison_name(b->function->module, condition, type_of(b, x)), s32, {x, y}};
    Condition test =
        is_inverse ? condition_inverse(comparisons[condition].test) : comparisons[condition].test;
    return emit(b, compare_with(b, test, call_for(b, instruction, call), 0));
}

static bool compare_by_calls(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Condition condition = ordered_condition(instruction);
    bool is_inverse = condition != instruction->operands[1].immediate;
    Value result = call_comparison(b, instruction, condition, is_inverse);
    if (condition == FCMP_ONE) /* __ne is true for a NaN, so a second call must rule NaNs out. */
        result = binary(b, is_inverse ? G_OR : G_AND, result,
                        call_comparison(b, instruction, FCMP_ORD, is_inverse));
    return replace_with(legalizer, instruction,
                        resize(b, G_ZEXT, type_at(b->function, instruction, 0), result));
}

/* Calls a routine for an opcode with two results. The routine stores the last `stored_count` of them through
 * pointers. A second result with a type index of its own, an overflow flag or an exponent, is stored as an
 * int. */
static bool call_with_stored_results(Legalizer *legalizer, Instruction *instruction, RuntimeCall call,
                                     uint32_t stored_count)
{
    Builder *b = &legalizer->builder;
    Type second = type_at(b->function, instruction, 1);
    Type stored = instruction_slot(instruction, 1) == SLOT_T1 ? s32 : second;
    uint32_t size = type_bytes(stored);
    Value *pointers = &call.arguments[call.arguments[1] ? 2 : 1]; /* After the sources. */
    MemOperand access = mem_operand_make(0, stored, MIN(size, 8));
    Register scratch =
        build_scratch(legalizer, (uint64_t)stored_count * size, mem_operand_alignment(&access));
    for (uint32_t i = 0; i < stored_count; i++)
        pointers[i] = build_offset(b, scratch, (int64_t)i * size);
    call.result = stored_count == 2 ? NO_TYPE : call.result;
    Value results[2] = {call_for(b, instruction, call)};
    for (uint32_t i = 0; i < stored_count; i++)
        results[2 - stored_count + i] = build_load(b, G_LOAD, stored, pointers[i], access);
    results[1] = resize(b, G_SEXT, second, results[1]);
    return replace_results(legalizer, instruction, results, 2);
}

/* The floating-point state passes through memory. The address -1 is FE_DFL_ENV, the default state. */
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
        return erase_replaced(legalizer, instruction);
    return replace_with(legalizer, instruction, build_load(b, G_LOAD, type, address, access));
}

static bool call_routine(Legalizer *legalizer, Instruction *instruction, const char *name)
{
    Builder *b = &legalizer->builder;
    const Module *module = b->function->module;
    Opcode opcode = routine_opcode(instruction->opcode);
    const char *signature = routine_signature(opcode);
    Operands operands = operands_of(b->function, instruction);
    RuntimeCall call = {
        name, operands.results[0], {operands.sources[0], operands.sources[1], operands.sources[2]}};
    if (!signature)
        return call_with_environment(legalizer, instruction, call);
    if (operands.result_count == 2)
        return call_with_stored_results(legalizer, instruction, call, signature[0] == 'v' ? 2 : 1);
    for (uint32_t i = 0; i < operands.source_count; i++) {
        Value *argument = &call.arguments[i];
        Type integer = c_integer_type(module, signature[1 + i]);
        if (integer) /* An exponent is signed; a shift amount and a length are not. */
            *argument = resize(b, opcode_is(opcode, FLOATING) ? G_SEXT : G_ZEXT, integer, *argument);
        else if (signature[1 + i] == 'b') /* memset takes an int, of which only the low byte counts. */
            *argument = resize(b, bits_of(b, *argument) < 8 ? G_ZEXT : G_ANYEXT, s32, *argument);
    }
    if (c_integer_type(module, signature[0]))
        call.result = c_integer_type(module, signature[0]);
    Value result = call_for(b, instruction, call);
    if (!call.result)
        return erase_replaced(legalizer, instruction);
    return replace_with(legalizer, instruction, resize(b, G_SEXT, operands.results[0], result));
}

bool libcall(Legalizer *legalizer, Instruction *instruction)
{
    Function *function = legalizer->function;
    if (instruction->opcode == G_FCMP && ordered_condition(instruction) == FCMP_FALSE)
        return replace_with(legalizer, instruction,
                            constant(&legalizer->builder, type_at(function, instruction, 0),
                                     instruction->operands[1].immediate == FCMP_TRUE));
    const char *name = libcall_name(function, instruction);
    if (!name || !function->target->convention)
        return false;
    if (instruction->opcode == G_FCMP)
        return compare_by_calls(legalizer, instruction);
    return uses_libatomic(instruction->opcode) ? call_atomic_routine(legalizer, instruction, name)
                                               : call_routine(legalizer, instruction, name);
}
