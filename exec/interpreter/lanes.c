/* Operations that work lane by lane. Their values come from the meaning of the opcode; this file adds which
 * bits of the results are undefined. */
#include "exec/interpreter/interpreter.h"

typedef struct Lane {
    Operation operation;
    Wide undefined[4];
    Poison poisons[4];
    uint32_t source_count, result_count;
    bool has_undefined;
    Datum results[2];
} Lane;

enum {
    FLAGS_THAT_POISON = FLAG_NUW | FLAG_NSW | FLAG_NUSW | FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG |
                        FLAG_SAMESIGN | FLAG_NNAN | FLAG_NINF
};

static inline void add_source(Lane *lane, Datum source)
{
    bool is_undefined = !is_defined(source);
    lane->operation.sources[lane->source_count] = source.bits;
    lane->undefined[lane->source_count] = source.undefined;
    lane->poisons[lane->source_count++] = is_undefined ? source.poison : NOT_POISON;
    lane->has_undefined |= is_undefined;
}

static Datum source_of(const Lane *lane, unsigned index)
{
    return (Datum){lane->operation.sources[index], lane->undefined[index], lane->poisons[index]};
}

/* The mask goes the way that the first `count` sources go. */
static Wide moved_mask(Interpreter *interpreter, const Lane *lane, unsigned count)
{
    Operation operation = lane->operation;
    operation.flags = 0;
    for (unsigned i = 0; i < count; i++)
        operation.sources[i] = lane->undefined[i];
    Outcome outcome;
    semantics_of(&interpreter->domain, &operation, &outcome);
    return outcome.results[0];
}

/* For AND, an undefined bit counts unless the other is a defined zero. OR is the same with ones. */
static Wide logical_mask(Arena *arena, const Lane *lane, Wide flip)
{
    Wide x_passes = wide_or(arena, wide_xor(arena, lane->operation.sources[0], flip), lane->undefined[0]);
    Wide y_passes = wide_or(arena, wide_xor(arena, lane->operation.sources[1], flip), lane->undefined[1]);
    return wide_and(arena, wide_or(arena, lane->undefined[0], lane->undefined[1]),
                    wide_and(arena, x_passes, y_passes));
}

/* The undefined bits of the first result, given that some source has some. */
static Wide spread_mask(Interpreter *interpreter, const Lane *lane, Wide all)
{
    Arena *arena = &interpreter->scratch;
    const Wide *undefined = lane->undefined;
    Wide any;
    switch (lane->operation.opcode) {
    case G_AND: return logical_mask(arena, lane, wide_zero(all.bits));
    case G_OR: return logical_mask(arena, lane, all);
    case G_XOR: return wide_or(arena, undefined[0], undefined[1]);
    case G_ADD:
    case G_SUB:
    case G_MUL: /* From the lowest undefined bit up. */
        any = wide_or(arena, undefined[0], undefined[1]);
        return wide_or(arena, any, wide_subtract(arena, wide_zero(all.bits), any));
    case G_TRUNC:
    case G_ZEXT:
    case G_SEXT:
    case G_SEXT_INREG:
    case G_PTRTOINT:
    case G_INTTOPTR:
    case G_BSWAP:
    case G_BITREVERSE:
    case G_CONSTANT_FOLD_BARRIER: return moved_mask(interpreter, lane, 1);
    case G_SHL:
    case G_LSHR:
    case G_ASHR:
    case G_ROTL:
    case G_ROTR: return wide_is_zero(undefined[1]) ? moved_mask(interpreter, lane, 1) : all;
    case G_FSHL:
    case G_FSHR: return wide_is_zero(undefined[2]) ? moved_mask(interpreter, lane, 2) : all;
    default: return all;
    }
}

/* Whether other junk in the sources could have made the result poison. */
static bool could_be_poison(const Lane *lane)
{
    Opcode opcode = lane->operation.opcode;
    if (lane->operation.flags & FLAGS_THAT_POISON)
        return true;
    switch (shared_opcodes[opcode].signature) {
    case SIGNATURE_SHIFT: return opcode != G_PTR_ADD && !wide_is_zero(lane->undefined[1]);
    case SIGNATURE_BIT_FIELD:
    case SIGNATURE_FIXED_POINT: return true;
    default:
        return opcode_is(opcode, HINT) || opcode == G_CTLZ_ZERO_UNDEF || opcode == G_CTTZ_ZERO_UNDEF ||
               opcode == G_FPTOSI || opcode == G_FPTOUI;
    }
}

static void spread_undefined(Interpreter *interpreter, Lane *lane)
{
    Poison poison = could_be_poison(lane) ? MAYBE_POISON : NOT_POISON;
    for (uint32_t i = 0; i < lane->source_count; i++)
        poison = MAX(poison, lane->poisons[i]);
    for (uint32_t i = 0; i < lane->result_count; i++) {
        Wide all = wide_from_signed(&interpreter->scratch, lane->operation.result_bits[i], -1);
        lane->results[i].undefined = poison || i ? all : spread_mask(interpreter, lane, all);
        lane->results[i].poison = poison;
    }
    if (opcode_is(lane->operation.opcode, DIVIDES))
        depend_on(interpreter, source_of(lane, 1), "the divisor");
}

/* The few opcodes through which poison does not simply pass. */
static bool choose_or_extend(Interpreter *interpreter, Lane *lane)
{
    Datum *result = &lane->results[0];
    uint32_t bits = lane->operation.result_bits[0];
    switch (lane->operation.opcode) {
    case G_IMPLICIT_DEF: *result = undefined_datum(interpreter, bits, NOT_POISON); return true;
    case G_ANYEXT: *result = fitted(interpreter, source_of(lane, 0), bits); return true;
    case G_FREEZE: *result = (Datum){lane->operation.sources[0], lane->undefined[0], NOT_POISON}; return true;
    case G_SELECT:
        *result = source_of(lane, wide_is_zero(lane->operation.sources[0]) ? 2 : 1);
        if (!is_defined(source_of(lane, 0))) {
            Poison of_arms = lane->poisons[1] || lane->poisons[2] ? MAYBE_POISON : NOT_POISON;
            result->undefined = wide_from_signed(&interpreter->scratch, bits, -1);
            result->poison = MAX(lane->poisons[0], of_arms);
        }
        return true;
    default: return false;
    }
}

static bool compute_floating(Interpreter *interpreter, Lane *lane)
{
    FloatOutcome outcome;
    if (!float_semantics_of(&interpreter->scratch, &lane->operation, &outcome))
        return stop(interpreter, CANNOT_RUN, "the interpreter has no arithmetic for this opcode and format");
    for (uint32_t i = 0; i < lane->result_count; i++)
        lane->results[i] = (Datum){outcome.results[i], outcome.unspecified[i], NOT_POISON};
    return outcome.is_poison;
}

static bool compute_integer(Interpreter *interpreter, Lane *lane)
{
    Outcome outcome;
    if (!semantics_of(&interpreter->domain, &lane->operation, &outcome))
        return stop(interpreter, CANNOT_RUN, "the interpreter does not know this opcode");
    if (outcome.is_undefined.word)
        return stop(interpreter, FAULTED,
                    wide_is_zero(lane->operation.sources[1]) ? "division by zero" : "the quotient overflows");
    for (uint32_t i = 0; i < lane->result_count; i++)
        lane->results[i] = defined_datum(outcome.results[i]);
    return outcome.is_poison.word;
}

static void compute(Interpreter *interpreter, Lane *lane)
{
    if (choose_or_extend(interpreter, lane))
        return;
    bool is_poison = opcode_is(lane->operation.opcode, FLOATING) ? compute_floating(interpreter, lane)
                                                                 : compute_integer(interpreter, lane);
    if (interpreter->ending)
        return;
    if (lane->has_undefined)
        spread_undefined(interpreter, lane);
    for (uint32_t i = 0; is_poison && i < lane->result_count; i++) {
        Poison poison = lane->has_undefined ? MAX(lane->results[i].poison, MAYBE_POISON) : POISON;
        lane->results[i] = undefined_datum(interpreter, lane->operation.result_bits[i], poison);
    }
}

/* The register allocator keeps no register for a G_IMPLICIT_DEF, so each use of one gets new junk. */
static bool is_undef(const Function *function, Register reg)
{
    const Instruction *def = function->has_left_ssa ? NULL : register_def(function, reg);
    return def && def->opcode == G_IMPLICIT_DEF;
}

/* A scalar among vectors, such as the condition of a select, counts for every lane. */
static void gather(Interpreter *interpreter, const Instruction *instruction, uint32_t index, Lane *lane)
{
    uint32_t count = generic_signature(instruction->opcode)->slot_count;
    lane->source_count = 0;
    lane->has_undefined = false;
    for (uint32_t i = lane->result_count; i < count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_REGISTER) {
            lane->operation.immediate = operand->immediate;
            continue;
        }
        Type type = register_type(interpreter->function, operand->reg);
        uint32_t bits = type_element_bits(type);
        Datum source = get(interpreter, operand->reg);
        if (!is_defined(source) && is_undef(interpreter->function, operand->reg))
            source = undefined_datum(interpreter, source.bits.bits, NOT_POISON);
        add_source(lane, type_is_vector(type) ? part_of(interpreter, source, (uint64_t)index * bits, bits)
                                              : source);
    }
}

void run_lanewise(Interpreter *interpreter, const Instruction *instruction)
{
    Lane lane;
    lane.operation = (Operation){.opcode = instruction->opcode, .flags = instruction->flags};
    lane.result_count = generic_signature(instruction->opcode)->def_count;
    Type type = type_at(interpreter->function, instruction, 0);
    for (uint32_t i = 0; i < lane.result_count; i++) {
        lane.operation.result_bits[i] = type_element_bits(type_at(interpreter->function, instruction, i));
        if (type_is_vector(type))
            clear_register(interpreter, register_at(instruction, i));
    }
    for (uint32_t index = 0; index < type_lanes(type); index++) {
        gather(interpreter, instruction, index, &lane);
        compute(interpreter, &lane);
        if (interpreter->ending)
            return;
        for (uint32_t i = 0; i < lane.result_count; i++) {
            if (type_is_vector(type))
                put_part(interpreter, register_at(instruction, i),
                         (uint64_t)index * lane.operation.result_bits[i], lane.results[i]);
            else
                set(interpreter, register_at(instruction, i), lane.results[i]);
        }
    }
}

Datum combine_lanes(Interpreter *interpreter, const Instruction *instruction, Datum old, Datum operand)
{
    if (instruction->opcode == G_ATOMICRMW_XCHG)
        return operand;
    uint32_t bits = old.bits.bits;
    Lane lane = {.operation = {combining_opcode(instruction->opcode), instruction->flags, {bits}},
                 .result_count = 1,
                 .results = {old}};
    add_source(&lane, old);
    add_source(&lane, operand);
    if (lane.operation.opcode) {
        compute(interpreter, &lane);
    } else {
        lane.results[0] = defined_datum(
            semantics_of_combining(&interpreter->domain, instruction->opcode, old.bits, operand.bits));
        if (lane.has_undefined)
            spread_undefined(interpreter, &lane);
    }
    return lane.results[0];
}
