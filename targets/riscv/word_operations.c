/* The pass isel-prepare of RV64, which saves sign extensions from 32 bits. It needs legal generic MIR with
 * banks.
 *
 * The legalizer computes an `int` in 64 bits, and puts a G_SEXT_INREG before each comparison, call or index
 * that needs the upper half. But the W instructions and LW extend at no cost. So the pass works in three
 * steps:
 *
 *  1. Find the values whose upper half no instruction reads.
 *  2. Where a W instruction or LW can compute such a value, sign-extend it at its definition, so that the
 *     patterns choose that instruction.
 *  3. Find the values that are always extended, through PHIs too, and drop the G_SEXT_INREGs of those.
 *
 * Both analyses are optimistic, and visit each use once. LLVM's RISCVOptWInstrs does the like after
 * selection. */
#include "mir/analysis/known_bits.h"
#include "mir/builder/formula.h"
#include "targets/riscv/hooks.h"
#include "targets/riscv/riscv.h"

/* A set of registers that only grows, with a worklist of the members whose consequences are still to be
 * drawn. */
typedef struct GrowingSet {
    Function *function;
    bool *has;
    Register *pending;
    uint32_t pending_count;
} GrowingSet;

static GrowingSet make_set(Function *function)
{
    return (GrowingSet){function, ARENA_ARRAY(&function->arena, bool, function->registers.count),
                        ARENA_ARRAY(&function->arena, Register, function->registers.count)};
}

static void add_member(GrowingSet *set, Register reg)
{
    if (is_virtual(reg) && !set->has[reg]) {
        set->has[reg] = true;
        set->pending[set->pending_count++] = reg;
    }
}

/* Whether the second source is a constant that is less than `limit`, as an unsigned number. */
static bool has_constant_below(const Function *function, const Instruction *instruction, uint64_t limit)
{
    int64_t value;
    return is_constant(function, register_at(instruction, 2), &value) && (uint64_t)value < limit;
}

/* Whether operand `position` is the result of a G_AND with the constant `mask`. */
static bool is_masked_by(const Function *function, const Instruction *instruction, uint32_t position,
                         int64_t mask)
{
    const Instruction *def = def_at(function, instruction, position);
    return def->opcode == G_AND && is_constant_equal(function, register_at(def, 2), mask);
}

/* ---- Step 1 ---- */

typedef enum UpperHalfUse { NEVER_READ, READ_FOR_UPPER_HALF, ALWAYS_READ } UpperHalfUse;

/* Whether an instruction reads the upper half of a source: never, only to compute its own upper half, or
 * always. */
static UpperHalfUse upper_half_use(const Function *function, const Instruction *user, uint32_t position)
{
    switch (user->opcode) {
    case G_SEXT_INREG: return user->operands[2].immediate <= 32 ? NEVER_READ : READ_FOR_UPPER_HALF;
    case G_TRUNC: return NEVER_READ;
    case G_STORE: return position == 0 && type_bits(user->access->type) <= 32 ? NEVER_READ : ALWAYS_READ;
    case G_AND:
        return position == 1 && has_constant_below(function, user, 1ULL << 32) ? NEVER_READ
                                                                               : READ_FOR_UPPER_HALF;
    case G_SHL: return position == 1 ? READ_FOR_UPPER_HALF : ALWAYS_READ;
    case G_SELECT: return position > 1 ? READ_FOR_UPPER_HALF : ALWAYS_READ;
    case G_ADD:
    case G_SUB:
    case G_MUL:
    case G_OR:
    case G_XOR:
    case G_FREEZE:
    case G_PHI: return READ_FOR_UPPER_HALF;
    default: return ALWAYS_READ;
    }
}

static void add_sources(GrowingSet *set, const Instruction *user, UpperHalfUse kind)
{
    for (uint32_t i = 0; i < user->operand_count; i++)
        if (user->operands[i].kind == OPERAND_REGISTER &&
            !(user->operands[i].flags & (IS_DEF | IS_DEBUG_USE)) &&
            upper_half_use(set->function, user, i) == kind)
            add_member(set, register_at(user, i));
}

/* Returns, for each register, whether its upper half may be read; or NULL if out of memory. */
static const bool *find_read_upper_halves(Function *function)
{
    GrowingSet read = make_set(function);
    if (function->context->failed)
        return NULL;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            add_sources(&read, instruction, ALWAYS_READ);
    while (read.pending_count)
        add_sources(&read, register_def(function, read.pending[--read.pending_count]), READ_FOR_UPPER_HALF);
    return read.has;
}

/* ---- Step 2 ---- */

/* Whether a pattern selects this instruction and a G_SEXT_INREG of its result together, at no extra cost. */
static bool has_word_form(const Function *function, const Instruction *instruction)
{
    switch (instruction->opcode) {
    case G_ADD:
    case G_SUB:
    case G_MUL: return true;
    case G_SHL:
        return has_constant_below(function, instruction, 32) || is_masked_by(function, instruction, 2, 31);
    case G_LSHR:
        return is_masked_by(function, instruction, 1, UINT32_MAX) &&
               is_masked_by(function, instruction, 2, 31);
    case G_UDIV:
    case G_UREM:
        return is_masked_by(function, instruction, 1, UINT32_MAX) &&
               nonzero_bits(function, register_at(instruction, 2)) <= UINT32_MAX;
    case G_SDIV:
    case G_SREM:
        return known_sign_bits(function, register_at(instruction, 1)) > 32 &&
               known_sign_bits(function, register_at(instruction, 2)) > 32;
    default: return false;
    }
}

/* Makes the result sign-extended from 32 bits, if that costs no instruction. */
static void extend_at_definition(Builder *builder, Instruction *instruction)
{
    Function *function = builder->function;
    Register result = register_at(instruction, 0);
    if (instruction->opcode == G_LOAD || instruction->opcode == G_ZEXTLOAD) {
        if (type_bits(instruction->access->type) == 32)
            instruction_set_opcode(function, instruction, G_SEXTLOAD);
        return;
    }
    if (instruction->opcode == G_CONSTANT) {
        uint64_t word = (uint64_t)sign_extend(instruction->operands[1].wide.word, 32);
        instruction->operands[1].wide.word = word;
        return;
    }
    Register whole = has_word_form(function, instruction) ? register_create(function, s64) : NO_REGISTER;
    if (!whole)
        return;
    register_info(function, whole)->bank = register_info(function, result)->bank;
    instruction_set_register(function, instruction, 0, whole);
    builder_move(builder, instruction->block, instruction->next);
    builder->origin = instruction->origin;
    Instruction *extension = build_instruction(builder, G_SEXT_INREG, 3);
    add_def(function, extension, result);
    add_use(function, extension, whole);
    add_operand(function, extension, immediate_operand(32));
}

/* ---- Step 3 ---- */

/* Whether the result is extended if the source at `position` is, and the other such sources too. */
static bool passes_extension_on(const Instruction *instruction, uint32_t position)
{
    switch (instruction->opcode) {
    case G_SELECT: return position > 1;
    case G_ASHR: return position == 1;
    case G_AND:
    case G_OR:
    case G_XOR:
    case G_SMIN:
    case G_SMAX:
    case G_UMIN:
    case G_UMAX:
    case G_PHI: return true;
    default: return false;
    }
}

static bool is_known_extended(const Function *function, Register reg)
{
    return register_type(function, reg) == s64 && known_sign_bits(function, reg) > 32;
}

/* Returns, for each register, whether it may not be sign-extended from 32 bits; or NULL if out of memory. */
static const bool *find_unextended(Function *function)
{
    GrowingSet unextended = make_set(function);
    if (function->context->failed)
        return NULL;
    for (Register reg = 1; reg < function->registers.count; reg++)
        if (register_info(function, reg)->def && !passes_extension_on(register_def(function, reg), 1) &&
            register_def(function, reg)->opcode != G_SELECT && !is_known_extended(function, reg))
            add_member(&unextended, reg);
    while (unextended.pending_count) {
        Register reg = unextended.pending[--unextended.pending_count];
        FOR_EACH_USE (use, function, reg) {
            const Instruction *user = operand_instruction(use);
            if (passes_extension_on(user, use->position) && !unextended.has[register_at(user, 0)] &&
                !is_known_extended(function, register_at(user, 0)))
                add_member(&unextended, register_at(user, 0));
        }
    }
    return unextended.has;
}

static bool is_word_extension(const Instruction *instruction)
{
    return instruction->opcode == G_SEXT_INREG && instruction->operands[2].immediate == 32;
}

void riscv_use_word_operations(Function *function)
{
    const bool *is_read = function_is_optimized(function) ? find_read_upper_halves(function) : NULL;
    if (!is_read)
        return;
    Builder builder = builder_make(function);
    for (Register reg = 1, count = function->registers.count; reg < count; reg++) {
        Instruction *def = register_info(function, reg)->def;
        if (!def || is_read[reg] || register_type(function, reg) != s64 ||
            class_of(function, reg) != RISCV_GPR)
            continue;
        def->flags = 0; /* The upper halves of the sources change, and with them what overflows. */
        extend_at_definition(&builder, def);
    }
    const bool *is_unextended = find_unextended(function);
    /* G_ASSERT_SEXT selects to nothing, and still tells the guards of patterns about the sign bits. */
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (is_unextended && is_word_extension(instruction) &&
                !is_unextended[register_at(instruction, 1)])
                instruction_set_opcode(function, instruction, G_ASSERT_SEXT);
}
