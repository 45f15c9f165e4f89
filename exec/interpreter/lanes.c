/* Interprets the opcodes that work lane by lane; a scalar has one lane. mir/semantics/ computes the bits of a
 * result, and this file computes which of them are undefined or poison. */
#include "exec/interpreter/interpreter.h"
#include "mir/semantics/poison.h"

/* One lane of an instruction. The bits of the sources are in `operation`. */
typedef struct LaneOperation {
    Operation operation;
    Wide undefined[4];
    Poison poisons[4], worst_poison;
    uint32_t source_count, result_count;
    bool has_undefined;
    Datum results[2];
} LaneOperation;

enum {
    FLAGS_THAT_POISON = FLAG_NUW | FLAG_NSW | FLAG_NUSW | FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG |
                        FLAG_SAMESIGN | FLAG_NNAN | FLAG_NINF
};

static inline void add_source(LaneOperation *lane, Datum source)
{
    bool is_undefined = !is_defined(source);
    lane->operation.sources[lane->source_count] = source.bits;
    lane->undefined[lane->source_count] = source.undefined;
    lane->poisons[lane->source_count++] = is_undefined ? source.poison : NOT_POISON;
    if (is_undefined) {
        lane->has_undefined = true;
        lane->worst_poison = MAX(lane->worst_poison, source.poison);
    }
}

static Datum source_of(const LaneOperation *lane, unsigned index)
{
    return (Datum){lane->operation.sources[index], lane->undefined[index], lane->poisons[index]};
}

/* For an opcode that only moves or replicates the bits of its first `count` sources: the mask of the result
 * is the same operation applied to the masks of those sources. */
static Wide permuted_mask(Interpreter *interp, const LaneOperation *lane, unsigned count)
{
    Operation operation = lane->operation;
    operation.flags = 0;
    for (unsigned i = 0; i < count; i++)
        operation.sources[i] = lane->undefined[i];
    Outcome outcome;
    semantics_of(&interp->domain, &operation, &outcome);
    return outcome.results[0];
}

/* A bit of x & y is undefined if it is so in x or y, unless the other has a defined 0 there. With `flip` all
 * ones, the rule is that of x | y, where a defined 1 decides. */
static Wide logical_mask(Arena *arena, const LaneOperation *lane, Wide flip)
{
    Wide x_passes = wide_or(arena, wide_xor(arena, lane->operation.sources[0], flip), lane->undefined[0]);
    Wide y_passes = wide_or(arena, wide_xor(arena, lane->operation.sources[1], flip), lane->undefined[1]);
    return wide_and(arena, wide_or(arena, lane->undefined[0], lane->undefined[1]),
                    wide_and(arena, x_passes, y_passes));
}

/* The undefined bits of the first result, when a source has undefined bits. `all` is the mask of all bits. */
static Wide propagated_mask(Interpreter *interp, const LaneOperation *lane, Wide all)
{
    Arena *arena = &interp->scratch;
    const Wide *undefined = lane->undefined;
    Wide any;
    switch (lane->operation.opcode) {
    case G_AND: return logical_mask(arena, lane, wide_zero(all.bits));
    case G_OR: return logical_mask(arena, lane, all);
    case G_XOR: return wide_or(arena, undefined[0], undefined[1]);
    case G_ADD:
    case G_SUB:
    case G_MUL: /* Carries reach all bits from the lowest undefined one upwards: any | -any. */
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
    case G_CONSTANT_FOLD_BARRIER: return permuted_mask(interp, lane, 1);
    case G_SHL:
    case G_LSHR:
    case G_ASHR:
    case G_ROTL:
    case G_ROTR: return wide_is_zero(undefined[1]) ? permuted_mask(interp, lane, 1) : all;
    case G_FSHL:
    case G_FSHR: return wide_is_zero(undefined[2]) ? permuted_mask(interp, lane, 2) : all;
    default: return all;
    }
}

/* Whether other junk in the sources could have made the result poison. */
static bool could_be_poison(const LaneOperation *lane)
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

/* The worst poison that the sources pass on. propagated_poison takes booleans, so it is asked for POISON and
 * then for MAYBE_POISON. */
static Poison inherited_poison(Interpreter *interp, const LaneOperation *lane)
{
    for (Poison degree = lane->worst_poison; degree != NOT_POISON; degree--) {
        Bits is_poison[COUNT_OF(lane->poisons)] = {0};
        for (uint32_t i = 0; i < lane->source_count; i++)
            is_poison[i] = number(&interp->domain, 1, lane->poisons[i] >= degree);
        if (propagated_poison(&interp->domain, &lane->operation, is_poison, lane->source_count).word)
            return degree;
    }
    return NOT_POISON;
}

/* Sets the masks and the poison of the results, when a source has undefined bits. */
static void propagate_undefined(Interpreter *interp, LaneOperation *lane)
{
    Poison poison = inherited_poison(interp, lane);
    if (!poison && could_be_poison(lane))
        poison = MAYBE_POISON;
    for (uint32_t i = 0; i < lane->result_count; i++) {
        Wide all = full_mask(interp, lane->operation.result_bits[i]);
        lane->results[i].undefined = poison || i > 0 ? all : propagated_mask(interp, lane, all);
        lane->results[i].poison = poison;
    }
    if (opcode_is(lane->operation.opcode, DIVIDES))
        depend_on(interp, source_of(lane, 1), "the divisor");
}

/* Computes the opcodes that create undefined bits or stop poison. Returns false for any other opcode. */
static bool compute_special(Interpreter *interp, LaneOperation *lane)
{
    Datum *result = &lane->results[0];
    uint32_t bits = lane->operation.result_bits[0];
    switch (lane->operation.opcode) {
    case G_IMPLICIT_DEF: *result = undefined_datum(interp, bits, NOT_POISON); return true;
    case G_ANYEXT: *result = anyext_or_trunc(interp, source_of(lane, 0), bits); return true;
    case G_FREEZE: *result = source_of(lane, 0); break;
    case G_SELECT: *result = source_of(lane, wide_is_zero(lane->operation.sources[0]) ? 2 : 1); break;
    default: return false;
    }
    result->poison = inherited_poison(interp, lane);
    if (lane->operation.opcode == G_SELECT && !is_defined(source_of(lane, 0))) {
        /* Other junk in the condition would select the other operand, so only its own poison is certain. */
        result->undefined = full_mask(interp, bits);
        result->poison = MAX(lane->poisons[0], MIN(lane->worst_poison, MAYBE_POISON));
    }
    return true;
}

/* Like compute_integer, sets the results' bits and returns whether the operation makes poison. */
static bool compute_floating(Interpreter *interp, LaneOperation *lane)
{
    FloatOutcome outcome;
    if (!float_semantics_of(&interp->scratch, &lane->operation, &outcome))
        return stop(interp, CANNOT_RUN, "the interpreter has no arithmetic for this opcode and format");
    for (uint32_t i = 0; i < lane->result_count; i++)
        lane->results[i] = (Datum){outcome.results[i], outcome.unspecified[i], NOT_POISON};
    return outcome.is_poison;
}

static bool compute_integer(Interpreter *interp, LaneOperation *lane)
{
    Outcome outcome;
    if (!semantics_of(&interp->domain, &lane->operation, &outcome))
        return stop(interp, CANNOT_RUN, "the interpreter does not know this opcode");
    if (outcome.is_undefined.word)
        return stop(interp, FAULTED,
                    wide_is_zero(lane->operation.sources[1]) ? "division by zero" : "the quotient overflows");
    for (uint32_t i = 0; i < lane->result_count; i++)
        lane->results[i] = defined_datum(outcome.results[i]);
    return outcome.is_poison.word;
}

static void compute(Interpreter *interp, LaneOperation *lane)
{
    if (compute_special(interp, lane))
        return;
    bool is_poison = opcode_is(lane->operation.opcode, FLOATING) ? compute_floating(interp, lane)
                                                                 : compute_integer(interp, lane);
    if (interp->ending)
        return;
    if (lane->has_undefined)
        propagate_undefined(interp, lane);
    for (uint32_t i = 0; is_poison && i < lane->result_count; i++) {
        Poison poison = lane->has_undefined ? MAX(lane->results[i].poison, MAYBE_POISON) : POISON;
        lane->results[i] = undefined_datum(interp, lane->operation.result_bits[i], poison);
    }
}

/* The register allocator keeps no register for a G_IMPLICIT_DEF, so each use of one gets new junk. */
static bool is_undef(const Function *function, Register reg)
{
    const Instruction *def = function->has_left_ssa ? NULL : register_def(function, reg);
    return def && def->opcode == G_IMPLICIT_DEF;
}

/* Reads lane `index` of each source. A scalar source, such as a condition, serves every lane. */
static void read_sources(Interpreter *interp, const Instruction *instruction, uint32_t index,
                         LaneOperation *lane)
{
    uint32_t count = generic_signature(instruction->opcode)->slot_count;
    lane->source_count = 0;
    lane->has_undefined = false;
    lane->worst_poison = NOT_POISON;
    for (uint32_t i = lane->result_count; i < count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_REGISTER) {
            lane->operation.immediate = operand->immediate;
            continue;
        }
        Type type = register_type(interp->function, operand->reg);
        uint32_t bits = type_element_bits(type);
        Datum source = read_virtual(interp, operand->reg);
        if (!is_defined(source) && is_undef(interp->function, operand->reg))
            source = undefined_datum(interp, width_of(source), NOT_POISON);
        add_source(lane,
                   type_is_vector(type) ? part_of(interp, source, (uint64_t)index * bits, bits) : source);
    }
}

void run_lanewise(Interpreter *interp, const Instruction *instruction)
{
    LaneOperation lane;
    lane.operation = (Operation){.opcode = instruction->opcode, .flags = instruction->flags};
    lane.result_count = generic_signature(instruction->opcode)->def_count;
    Type type = type_at(interp->function, instruction, 0);
    for (uint32_t i = 0; i < lane.result_count; i++) {
        lane.operation.result_bits[i] = type_element_bits(type_at(interp->function, instruction, i));
        if (type_is_vector(type))
            clear_register(interp, register_at(instruction, i));
    }
    for (uint32_t index = 0; index < type_lanes(type); index++) {
        read_sources(interp, instruction, index, &lane);
        compute(interp, &lane);
        if (interp->ending)
            return;
        for (uint32_t i = 0; i < lane.result_count; i++) {
            if (type_is_vector(type))
                write_part(interp, register_at(instruction, i),
                           (uint64_t)index * lane.operation.result_bits[i], lane.results[i]);
            else
                write_virtual(interp, register_at(instruction, i), lane.results[i]);
        }
    }
}

Datum combine_lanes(Interpreter *interp, const Instruction *instruction, Datum old, Datum operand)
{
    if (instruction->opcode == G_ATOMICRMW_XCHG)
        return operand;
    uint32_t bits = width_of(old);
    LaneOperation lane = {.operation = {combining_opcode(instruction->opcode), instruction->flags, {bits}},
                          .result_count = 1,
                          .results = {old}};
    add_source(&lane, old);
    add_source(&lane, operand);
    if (lane.operation.opcode) {
        compute(interp, &lane);
    } else {
        lane.results[0] = defined_datum(
            semantics_of_combining(&interp->domain, instruction->opcode, old.bits, operand.bits));
        if (lane.has_undefined)
            propagate_undefined(interp, &lane);
    }
    return lane.results[0];
}
