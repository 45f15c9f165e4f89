/* The pass demanded-bits, on legal generic MIR. One backward walk finds the bits of each register that some
 * user depends on, and drops the operations that change only other bits. Those are mostly the masks and
 * extensions that widening leaves. The MIR stays legal. */
#include "combiner/rewriter.h"

typedef struct DemandedBits {
    Rewriter *rewriter;
    Function *function;
    ARRAY(uint64_t) bits; /* By register. */
} DemandedBits;

static void demand(DemandedBits *demands, Register reg, uint64_t bits)
{
    if (!is_virtual(reg))
        return;
    while (UNLIKELY(reg >= demands->bits.count))
        if (!ARRAY_PUSH(&demands->function->arena, demands->bits, 0))
            return;
    demands->bits.items[reg] |= bits;
}

/* For a sign extension from `kept` bits: any demanded bit above those demands the sign bit. */
static uint64_t demanded_before_extension(uint64_t demanded, uint64_t kept)
{
    return (demanded & low_mask(kept)) | (demanded & ~low_mask(kept) ? (uint64_t)1 << (kept - 1) : 0);
}

/* The bits of the first source that the `demanded` bits of the result depend on. Carries run upwards, so a
 * sum or a product depends on all bits up to the highest demanded one. */
static uint64_t demanded_of_first(const Function *function, const Instruction *instruction, uint64_t demanded,
                                  uint32_t width)
{
    int64_t value = 0;
    bool is_known = instruction->operand_count == 3 && instruction->operands[2].kind == OPERAND_REGISTER &&
                    is_constant(function, register_at(instruction, 2), &value);
    bool has_shift_amount = is_known && value >= 0 && value < width;
    switch (instruction->opcode) {
    case G_AND: return is_known ? demanded & (uint64_t)value : demanded;
    case G_OR: return instruction->flags & FLAG_DISJOINT ? demanded : demanded & ~(uint64_t)value;
    case G_XOR:
    case G_TRUNC:
    case G_ANYEXT:
    case G_ZEXT:
    case G_PHI: return demanded;
    case G_ADD:
    case G_SUB:
    case G_MUL: return mask_through_highest(demanded);
    case G_SHL: return has_shift_amount ? demanded >> value : mask_through_highest(demanded);
    case G_LSHR: return has_shift_amount ? demanded << value : UINT64_MAX;
    case G_ASHR:
        return has_shift_amount ? demanded_before_extension(demanded, width - (uint64_t)value) << value
                                : UINT64_MAX;
    case G_SEXT: return demanded_before_extension(demanded, type_bits(type_at(function, instruction, 1)));
    case G_SEXT_INREG:
        return demanded_before_extension(demanded, (uint64_t)instruction->operands[2].immediate);
    default: return UINT64_MAX;
    }
}

/* As demanded_of_first, for the sources after the first. */
static uint64_t demanded_of_others(Opcode opcode, uint64_t demanded)
{
    if (opcode == G_ADD || opcode == G_SUB || opcode == G_MUL)
        return mask_through_highest(demanded);
    bool is_bitwise =
        opcode == G_AND || opcode == G_OR || opcode == G_XOR || opcode == G_SELECT || opcode == G_PHI;
    return is_bitwise ? demanded : UINT64_MAX;
}

/* Returns a simpler value that agrees with the result in the demanded bits, or NO_REGISTER. */
static Value simplify_for_demanded(Builder *b, const Instruction *instruction, uint64_t demanded)
{
    const Function *function = b->function;
    Register x = register_at(instruction, 1);
    int64_t value;
    switch (instruction->opcode) {
    case G_AND:
        if (!is_constant(function, register_at(instruction, 2), &value))
            return NO_REGISTER;
        return demanded & ~(uint64_t)value & nonzero_bits(function, x) ? NO_REGISTER : x;
    case G_OR:
    case G_XOR:
        if (!(demanded & nonzero_bits(function, register_at(instruction, 2))))
            return x;
        return demanded & nonzero_bits(function, x) ? NO_REGISTER : register_at(instruction, 2);
    case G_ADD:
        return mask_through_highest(demanded) & nonzero_bits(function, register_at(instruction, 2))
                   ? NO_REGISTER
                   : x;
    case G_SEXT_INREG:
        return demanded & ~low_mask((uint64_t)instruction->operands[2].immediate) ? NO_REGISTER : x;
    case G_ZEXT:
    case G_SEXT:
        if (demanded & ~low_mask(bits_of(b, x)))
            return NO_REGISTER;
        return convert(b, G_ANYEXT, type_at(function, instruction, 0), x);
    default: return NO_REGISTER;
    }
}

/* `first` is for operand 1, and `others` for all other registers that the instruction reads. */
static void demand_sources(DemandedBits *demands, Instruction *instruction, uint64_t first, uint64_t others)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_REGISTER && !(operand->flags & (IS_DEF | IS_DEBUG_USE)))
            demand(demands, operand->reg, i == 1 ? first : others);
    }
}

/* Simplifies the instruction if its result's demanded bits allow, and passes the demand on to its sources. */
static void visit(DemandedBits *demands, Instruction *instruction)
{
    Function *function = demands->function;
    Opcode opcode = instruction->opcode;
    bool is_typed = (opcode_is(opcode, LANEWISE) || opcode == G_PHI || opcode == G_STORE) &&
                    instruction->operand_count > 1;
    Register result = is_typed ? register_at(instruction, 0) : NO_REGISTER;
    if (!is_small_scalar(register_type(function, result))) {
        demand_sources(demands, instruction, UINT64_MAX, UINT64_MAX);
        return;
    }
    if (opcode ==
        G_STORE) { /* Operand 0 is the value, which the store may truncate; operand 1 is the address. */
        demand_sources(demands, instruction, UINT64_MAX, low_mask(type_bits(instruction->access->type)));
        return;
    }
    if (!register_use_count(function, result) && instruction_is_dead(function, instruction)) {
        instruction_erase(function, instruction);
        return;
    }
    uint32_t width = type_bits(register_type(function, result));
    demand(demands, result, 0); /* Grows the table, for a register that this pass has made. */
    uint64_t demanded =
        low_mask(width) & (result < demands->bits.count ? demands->bits.items[result] : UINT64_MAX);
    if (demanded != low_mask(width) && is_unconstrained(function, result)) {
        Builder *b = &demands->rewriter->builder;
        builder_move(b, instruction->block, instruction);
        b->origin = instruction->origin;
        builder_forget_terms(b);
        Value value = simplify_for_demanded(b, instruction, demanded);
        if (value && replace_by_value(demands->rewriter, instruction, value)) {
            demand(demands, emit(b, value), demanded);
            return;
        }
    }
    uint64_t first = demanded_of_first(function, instruction, demanded, width);
    /* These flags make promises about undemanded bits too, which may now change. */
    if (first != UINT64_MAX)
        instruction->flags &= ~(uint32_t)(FLAG_NUW | FLAG_NSW | FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG);
    demand_sources(demands, instruction, first, demanded_of_others(opcode, demanded));
}

/* `blocks` are in post-order. */
static void drop_undemanded(Rewriter *rewriter, BlockList blocks)
{
    Function *function = rewriter->function;
    DemandedBits demands = {rewriter, function};
    uint32_t count = function->registers.count;
    bool *is_visited_earlier = ARENA_ARRAY(&function->arena, bool, function->block_count);
    demands.bits.items = ARENA_ARRAY(&function->arena, uint64_t, count);
    if (!is_visited_earlier || !demands.bits.items)
        return;
    demands.bits.count = demands.bits.capacity = count;
    /* A value that reaches a PHI over a back edge is visited before the PHI, so all its bits count as
     * demanded. */
    for (uint32_t i = 0; i < blocks.count; i++) {
        is_visited_earlier[blocks.items[i]->id] = true;
        for (Instruction *phi = blocks.items[i]->first; phi && instruction_is_phi(phi); phi = phi->next)
            for (uint32_t j = 1; j < phi->operand_count; j += 2)
                if (is_visited_earlier[phi->operands[j + 1].block->id])
                    demand(&demands, register_at(phi, j), UINT64_MAX);
    }
    for (uint32_t i = 0; i < blocks.count && !function->context->failed; i++) {
        /* `below` is the last visited instruction that still stands. What a visit builds comes next. */
        for (Instruction *instruction = blocks.items[i]->last, *below = NULL; instruction;) {
            visit(&demands, instruction);
            below = instruction->block ? instruction : below;
            instruction = below ? below->previous : blocks.items[i]->last;
        }
    }
}

bool simplify_demanded_bits(Function *function, const Legality *legality)
{
    Rewriter rewriter = {builder_make(function), function, legality};
    BlockList blocks = erase_unreachable_blocks(function);
    function->records_changes = true;
    drop_undemanded(&rewriter, blocks);
    function->records_changes = false;
    return !function->context->failed;
}
