/* Demanded bits. A walk from the bottom up learns which bits of each value are ever read. Widening leaves
 * masks and extensions that change only the others, and those go. */
#include "combiner/rewriter.h"

typedef struct Demands {
    Rewriter *rewriter;
    Function *function;
    ARRAY(uint64_t) bits; /* By register. */
} Demands;

static void demand(Demands *demands, Register reg, uint64_t bits)
{
    if (!is_virtual(reg))
        return;
    while (UNLIKELY(reg >= demands->bits.count))
        if (!ARRAY_PUSH(&demands->function->arena, demands->bits, 0))
            return;
    demands->bits.items[reg] |= bits;
}

/* Carries run upwards, so a sum needs all the bits below the highest that is read. */
static uint64_t and_below(uint64_t bits)
{
    return bits ? low_mask(floor_log2(bits) + 1) : 0;
}

static uint64_t before_sign_extension(uint64_t read, uint64_t kept)
{
    return (read & low_mask(kept)) | (read & ~low_mask(kept) ? (uint64_t)1 << (kept - 1) : 0);
}

/* What is needed of the first source, to get the bits `read` of a result of `width` bits. */
static uint64_t needed_of_first(const Function *function, const Instruction *instruction, uint64_t read,
                                uint32_t width)
{
    int64_t value = 0;
    bool is_known = instruction->operand_count == 3 && instruction->operands[2].kind == OPERAND_REGISTER &&
                    is_constant(function, register_at(instruction, 2), &value);
    bool is_amount = is_known && value >= 0 && value < width;
    switch (instruction->opcode) {
    case G_AND: return is_known ? read & (uint64_t)value : read;
    case G_OR: return instruction->flags & FLAG_DISJOINT ? read : read & ~(uint64_t)value;
    case G_XOR:
    case G_TRUNC:
    case G_ANYEXT:
    case G_ZEXT:
    case G_PHI: return read;
    case G_ADD:
    case G_SUB:
    case G_MUL: return and_below(read);
    case G_SHL: return is_amount ? read >> value : and_below(read);
    case G_LSHR: return is_amount ? read << value : UINT64_MAX;
    case G_ASHR:
        return is_amount ? before_sign_extension(read, width - (uint64_t)value) << value : UINT64_MAX;
    case G_SEXT: return before_sign_extension(read, type_bits(type_at(function, instruction, 1)));
    case G_SEXT_INREG: return before_sign_extension(read, (uint64_t)instruction->operands[2].immediate);
    default: return UINT64_MAX;
    }
}

static uint64_t needed_of_others(Opcode opcode, uint64_t read)
{
    if (opcode == G_ADD || opcode == G_SUB || opcode == G_MUL)
        return and_below(read);
    return opcode == G_AND || opcode == G_OR || opcode == G_XOR || opcode == G_SELECT || opcode == G_PHI
               ? read
               : UINT64_MAX;
}

/* Something simpler that agrees with the result in the bits that are read. */
static Value good_enough(Builder *b, const Instruction *instruction, uint64_t read)
{
    const Function *function = b->function;
    Register x = register_at(instruction, 1);
    int64_t value;
    switch (instruction->opcode) {
    case G_AND:
        return is_constant(function, register_at(instruction, 2), &value) &&
                       !(read & ~(uint64_t)value & nonzero_bits(function, x))
                   ? x
                   : NO_REGISTER;
    case G_OR:
    case G_XOR:
        if (!(read & nonzero_bits(function, register_at(instruction, 2))))
            return x;
        return read & nonzero_bits(function, x) ? NO_REGISTER : register_at(instruction, 2);
    case G_ADD:
        return and_below(read) & nonzero_bits(function, register_at(instruction, 2)) ? NO_REGISTER : x;
    case G_SEXT_INREG:
        return read & ~low_mask((uint64_t)instruction->operands[2].immediate) ? NO_REGISTER : x;
    case G_ZEXT:
    case G_SEXT:
        return read & ~low_mask(bits_of(b, x)) ? NO_REGISTER
                                               : convert(b, G_ANYEXT, type_at(function, instruction, 0), x);
    default: return NO_REGISTER;
    }
}

static bool is_small_scalar(Type type)
{
    return type_is_scalar(type) && type_bits(type) <= 64;
}

static void demand_sources(Demands *demands, Instruction *instruction, uint64_t first, uint64_t others)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_REGISTER && !(operand->flags & (IS_DEF | IS_DEBUG_USE)))
            demand(demands, operand->reg, i == 1 ? first : others);
    }
}

static void visit(Demands *demands, Instruction *instruction)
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
    if (opcode == G_STORE) {
        demand_sources(demands, instruction, UINT64_MAX, low_mask(type_bits(instruction->access->type)));
        return;
    }
    if (!register_use_count(function, result) && instruction_is_dead(function, instruction)) {
        instruction_erase(function, instruction);
        return;
    }
    uint32_t width = type_bits(register_type(function, result));
    demand(demands, result, 0);
    uint64_t read =
        low_mask(width) & (result < demands->bits.count ? demands->bits.items[result] : UINT64_MAX);
    if (read != low_mask(width) && is_unconstrained(function, result)) {
        Builder *b = &demands->rewriter->builder;
        builder_move(b, instruction->block, instruction);
        b->origin = instruction->origin;
        builder_forget_terms(b);
        Value value = good_enough(b, instruction, read);
        if (value && rewrite(demands->rewriter, instruction, value)) {
            demand(demands, emit(b, value), read);
            return;
        }
    }
    uint64_t first = needed_of_first(function, instruction, read, width);
    /* The flags speak of bits that may now change. */
    if (first != UINT64_MAX)
        instruction->flags &= ~(uint32_t)(FLAG_NUW | FLAG_NSW | FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG);
    demand_sources(demands, instruction, first, needed_of_others(opcode, read));
}

/* `blocks` are in post-order. */
static void drop_undemanded(Rewriter *rewriter, BlockList blocks)
{
    Function *function = rewriter->function;
    Demands demands = {rewriter, function};
    uint32_t count = function->registers.count;
    bool *is_earlier = ARENA_ARRAY(&function->arena, bool, function->block_count);
    if (!is_earlier || !(demands.bits.items = ARENA_ARRAY(&function->arena, uint64_t, count)))
        return;
    demands.bits.count = demands.bits.capacity = count;
    /* The walk meets what comes around a loop before it meets the PHI. */
    for (uint32_t i = 0; i < blocks.count; i++) {
        is_earlier[blocks.items[i]->id] = true;
        for (Instruction *phi = blocks.items[i]->first; phi && instruction_is_phi(phi); phi = phi->next)
            for (uint32_t j = 1; j < phi->operand_count; j += 2)
                if (is_earlier[phi->operands[j + 1].block->id])
                    demand(&demands, register_at(phi, j), UINT64_MAX);
    }
    for (uint32_t i = 0; i < blocks.count && !function->context->failed; i++) {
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
    BlockList blocks = reached_blocks(function);
    function->records_changes = true;
    drop_undemanded(&rewriter, blocks);
    function->records_changes = false;
    return !function->context->failed;
}
