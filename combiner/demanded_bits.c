/* The pass demanded-bits, on legal generic MIR. One backward walk finds the bits of each register that some
 * user depends on, and drops the operations that change only other bits. Those are mostly the masks and
 * extensions that widening leaves. The MIR stays legal. */
#include "combiner/rewriter.h"

typedef struct DemandedBits {
    Rewriter *rewriter;
    Function *function;
    ARRAY(uint64_t) bits; /* By virtual register. */
} DemandedBits;

/* A physical register lies beyond the table. */
static inline void demand(DemandedBits *demands, Register reg, uint64_t bits)
{
    if (reg < demands->bits.count)
        demands->bits.items[reg] |= bits;
}

/* Extends the table to the registers that the pass has made. */
static void cover_new_registers(DemandedBits *demands)
{
    while (demands->bits.count < demands->function->registers.count)
        if (!ARRAY_PUSH(&demands->function->arena, demands->bits, 0))
            return;
}

/* For a sign extension from `kept` bits: any demanded bit above those demands the sign bit. */
static uint64_t demanded_before_extension(uint64_t demanded, uint64_t kept)
{
    return (demanded & low_mask(kept)) | (demanded & ~low_mask(kept) ? (uint64_t)1 << (kept - 1) : 0);
}

/* The bits of its sources that an instruction depends on. */
typedef struct SourceDemand {
    uint64_t first;  /* Of operand 1. */
    uint64_t others; /* Of all other registers that it reads. */
} SourceDemand;

/* The bits of the shifted value that the `demanded` bits of a shift's result depend on. */
static uint64_t demanded_before_shift(const Function *function, const Instruction *shift, uint64_t demanded,
                                      uint32_t width)
{
    int64_t amount;
    if (!is_constant(function, register_at(shift, 2), &amount) || amount < 0 || amount >= width)
        return shift->opcode == G_SHL ? mask_through_highest(demanded) : UINT64_MAX;
    if (shift->opcode == G_ASHR)
        demanded = demanded_before_extension(demanded, width - (uint64_t)amount);
    return shift->opcode == G_SHL ? demanded >> amount : demanded << amount;
}

/* What the `demanded` bits of the result depend on. Carries run upwards, so a sum or a product depends on all
 * bits up to the highest demanded one. */
static SourceDemand demanded_of_sources(const Function *function, const Instruction *instruction,
                                        uint64_t demanded, uint32_t width)
{
    int64_t mask;
    switch (instruction->opcode) {
    case G_AND:
        return (SourceDemand){
            is_constant(function, register_at(instruction, 2), &mask) ? demanded & (uint64_t)mask : demanded,
            demanded};
    case G_OR:
        if (!(instruction->flags & FLAG_DISJOINT) &&
            is_constant(function, register_at(instruction, 2), &mask))
            return (SourceDemand){demanded & ~(uint64_t)mask, demanded};
        return (SourceDemand){demanded, demanded};
    case G_XOR:
    case G_TRUNC:
    case G_ANYEXT:
    case G_ZEXT:
    case G_PHI: return (SourceDemand){demanded, demanded};
    case G_SELECT: return (SourceDemand){UINT64_MAX, demanded};
    case G_ADD:
    case G_SUB:
    case G_MUL: return (SourceDemand){mask_through_highest(demanded), mask_through_highest(demanded)};
    case G_SHL:
    case G_LSHR:
    case G_ASHR:
        return (SourceDemand){demanded_before_shift(function, instruction, demanded, width), UINT64_MAX};
    case G_SEXT:
        return (SourceDemand){
            demanded_before_extension(demanded, type_bits(type_at(function, instruction, 1)))};
    case G_SEXT_INREG:
        return (SourceDemand){
            demanded_before_extension(demanded, (uint64_t)instruction->operands[2].immediate)};
    default: return (SourceDemand){UINT64_MAX, UINT64_MAX};
    }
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
        return may_have_bits(function, x, demanded & ~(uint64_t)value) ? NO_REGISTER : x;
    case G_OR:
    case G_XOR:
        if (!may_have_bits(function, register_at(instruction, 2), demanded))
            return x;
        return may_have_bits(function, x, demanded) ? NO_REGISTER : register_at(instruction, 2);
    case G_ADD:
        return may_have_bits(function, register_at(instruction, 2), mask_through_highest(demanded))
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

static inline void demand_all_of_sources(DemandedBits *demands, const Instruction *instruction)
{
    for (const Operand *at = instruction->operands, *end = at + instruction->operand_count; at < end; at++)
        if (at->kind == OPERAND_REGISTER && !(at->flags & (IS_DEF | IS_DEBUG_USE)))
            demand(demands, at->reg, UINT64_MAX);
}

/* Returns whether a simpler value has replaced the instruction. */
static bool replace_for_demanded(DemandedBits *demands, Instruction *instruction, uint64_t demanded)
{
    Builder *b = &demands->rewriter->builder;
    builder_move(b, instruction->block, instruction);
    b->origin = instruction->origin;
    builder_forget_terms(b);
    Value value = simplify_for_demanded(b, instruction, demanded);
    if (!value)
        return false;
    Register replacement =
        replace_by_value(demands->rewriter, instruction, value) ? emit(b, value) : NO_REGISTER;
    cover_new_registers(demands);
    demand(demands, replacement, demanded);
    return replacement;
}

/* Simplifies the instruction if its result's demanded bits allow, and passes the demand on to its sources. */
static void visit(DemandedBits *demands, Instruction *instruction)
{
    Function *function = demands->function;
    Opcode opcode = instruction->opcode;
    bool is_typed = (instruction_is(instruction, LANEWISE) || opcode == G_PHI || opcode == G_STORE) &&
                    instruction->operand_count > 1;
    const VirtualRegister *info = is_typed ? register_info(function, register_at(instruction, 0)) : NULL;
    if (!info || !is_small_scalar(info->type)) {
        demand_all_of_sources(demands, instruction);
        return;
    }
    Register result = register_at(instruction, 0);
    if (opcode == G_STORE) { /* Operand 0 is the value, which the store may truncate. */
        demand(demands, result, low_mask(type_bits(instruction->access->type)));
        demand(demands, register_at(instruction, 1), UINT64_MAX);
        return;
    }
    if (!info->use_count && instruction_is_dead(function, instruction)) {
        instruction_erase(function, instruction);
        return;
    }
    uint32_t width = type_element_bits(info->type);
    uint64_t demanded =
        low_mask(width) & (result < demands->bits.count ? demands->bits.items[result] : UINT64_MAX);
    if (demanded != low_mask(width) && is_unconstrained(function, result) &&
        replace_for_demanded(demands, instruction, demanded))
        return;
    SourceDemand sources = demanded_of_sources(function, instruction, demanded, width);
    /* These flags make promises about undemanded bits too, which may now change. */
    if (sources.first != UINT64_MAX)
        instruction->flags &= ~(uint32_t)(FLAG_NUW | FLAG_NSW | FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG);
    const Operand *at = &instruction->operands[1], *end = instruction->operands + instruction->operand_count;
    if (at->kind == OPERAND_REGISTER && !(at->flags & IS_DEF))
        demand(demands, at->reg, sources.first);
    while (++at < end)
        if (at->kind == OPERAND_REGISTER)
            demand(demands, at->reg, sources.others);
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
            if (instruction->opcode != G_CONSTANT)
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
