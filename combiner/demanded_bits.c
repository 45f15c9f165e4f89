/* The pass demanded-bits, on legal generic MIR. One backward walk finds the bits of each register that some
 * user depends on, and drops the operations that change only other bits. Those are mostly the masks and
 * extensions that widening leaves. The MIR stays legal.
 *
 * Most values are demanded in full, and most instructions then demand all bits of their sources. To save
 * time, such an instruction records nothing. The others record their demand on each source, and count that
 * use. A register is demanded in part only if the count has reached its number of uses. A PHI's use over a
 * back edge is visited after the definition, so such a value is demanded in full. */
#include "combiner/rewriter.h"

/* Both arrays are indexed by virtual register. */
typedef struct DemandedBits {
    Rewriter *rewriter;
    Function *function;
    ARRAY(uint32_t) use_counts; /* The uses that have recorded a demand. */
    ARRAY(uint64_t) bits;       /* What those uses demand; undefined if there are none. */
} DemandedBits;

/* Records that `uses` more uses of the register demand these bits. A physical register lies beyond the
 * arrays. */
static inline void demand(DemandedBits *demands, Register reg, uint64_t bits, uint32_t uses)
{
    if (reg >= demands->use_counts.count)
        return;
    demands->bits.items[reg] = demands->use_counts.items[reg] ? demands->bits.items[reg] | bits : bits;
    demands->use_counts.items[reg] += uses;
}

static inline uint64_t demanded_of(const DemandedBits *demands, Register reg, uint32_t use_count)
{
    bool are_all_recorded =
        use_count && reg < demands->use_counts.count && demands->use_counts.items[reg] == use_count;
    return are_all_recorded ? demands->bits.items[reg] : UINT64_MAX;
}

/* Extends the arrays to the registers that the pass has made. */
static void cover_new_registers(DemandedBits *demands)
{
    Arena *arena = &demands->function->arena;
    while (demands->use_counts.count < demands->function->registers.count)
        if (!ARRAY_PUSH(arena, demands->bits, 0) || !ARRAY_PUSH(arena, demands->use_counts, 0))
            return;
}

/* Whether an instruction may ignore bits of a source even if all of its result is demanded. */
static bool may_ignore_bits(const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    return instruction_is(instruction, SHIFTS) || opcode == G_AND || opcode == G_OR || opcode == G_TRUNC ||
           opcode == G_SEXT_INREG;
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
    uint32_t uses = register_use_count(demands->function, register_at(instruction, 0));
    Register replacement =
        replace_by_value(demands->rewriter, instruction, value) ? emit(b, value) : NO_REGISTER;
    cover_new_registers(demands);
    demand(demands, replacement, demanded, uses);
    return replacement;
}

/* Simplifies the instruction if its result's demanded bits allow, and passes the demand on to its sources. */
static void visit_operation(DemandedBits *demands, Instruction *instruction)
{
    Function *function = demands->function;
    Register result = register_at(instruction, 0);
    const VirtualRegister *info = register_info(function, result);
    if (!is_small_scalar(info->type) || instruction->operand_count < 2)
        return;
    if (!info->use_count && instruction_is_dead(function, instruction)) {
        instruction_erase(function, instruction);
        return;
    }
    uint32_t width = type_element_bits(info->type);
    uint64_t all = UINT64_MAX >> (64 - width), demanded = all & demanded_of(demands, result, info->use_count);
    if (demanded == all && !may_ignore_bits(instruction))
        return;
    if (demanded != all && is_unconstrained(function, result) &&
        replace_for_demanded(demands, instruction, demanded))
        return;
    SourceDemand sources = demanded_of_sources(function, instruction, demanded, width);
    /* These flags make promises about undemanded bits too, which may now change. */
    if (sources.first != UINT64_MAX)
        instruction->flags &= ~(uint32_t)(FLAG_NUW | FLAG_NSW | FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG);
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER && !(instruction->operands[i].flags & IS_DEF))
            demand(demands, register_at(instruction, i), i == 1 ? sources.first : sources.others, 1);
}

static void visit(DemandedBits *demands, Instruction *instruction)
{
    if (instruction_is(instruction, LANEWISE) || instruction->opcode == G_PHI)
        visit_operation(demands, instruction);
    else if (instruction->opcode == G_STORE) /* Operand 0 is the value, which the store may truncate. */
        demand(demands, register_at(instruction, 0), low_mask(type_bits(instruction->access->type)), 1);
}

/* `blocks` are in post-order. */
static void drop_undemanded(Rewriter *rewriter, BlockList blocks)
{
    Function *function = rewriter->function;
    DemandedBits demands = {rewriter, function};
    uint32_t count = function->registers.count;
    demands.use_counts.items = ARENA_ARRAY(&function->arena, uint32_t, count);
    demands.bits.items = arena_allocate(&function->arena, count * sizeof(uint64_t));
    if (!demands.use_counts.items || !demands.bits.items)
        return;
    demands.use_counts.count = demands.use_counts.capacity = demands.bits.count = demands.bits.capacity =
        count;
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
