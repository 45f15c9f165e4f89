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

/* The walk goes backwards, so it mostly meets a definition after all its users, and then knows whether they
 * read its upper half. Only a definition that was met earlier must be visited again. */
typedef struct UpperHalves {
    Function *function;
    bool *is_read, *is_visited; /* By register. */
    InstructionList revisits;
} UpperHalves;

static inline void mark_read(UpperHalves *halves, Register reg)
{
    if (!is_virtual(reg))
        return;
    if (UNLIKELY(halves->is_visited[reg] && !halves->is_read[reg]))
        ARRAY_PUSH(&halves->function->arena, halves->revisits, register_def(halves->function, reg));
    halves->is_read[reg] = true;
}

/* Whether the upper half of the result is read, as far as is known yet. */
static inline bool is_result_read(UpperHalves *halves, const Instruction *instruction)
{
    Register result = register_at(instruction, 0);
    halves->is_visited[result] = true;
    return halves->is_read[result];
}

/* Marks the sources whose upper half the instruction reads. Many read it only to compute their own. */
static inline void mark_read_sources(UpperHalves *halves, const Instruction *user)
{
    uint32_t first = 0; /* The sources from this position on are read. */
    switch (user->opcode) {
    case G_CONSTANT:
    case G_TRUNC: return;
    case G_STORE: first = type_bits(user->access->type) <= 32 ? 1 : 0; break;
    case G_SHL: first = is_result_read(halves, user) ? 1 : 2; break;
    case G_SEXT_INREG:
        if (user->operands[2].immediate <= 32 || !is_result_read(halves, user))
            return;
        break;
    case G_AND:
        if (!is_result_read(halves, user))
            return;
        first = has_constant_below(halves->function, user, 1ULL << 32) ? 2 : 1;
        break;
    case G_SELECT:
        mark_read(halves, register_at(user, 1));
        if (!is_result_read(halves, user))
            return;
        break;
    case G_ADD:
    case G_SUB:
    case G_MUL:
    case G_OR:
    case G_XOR:
    case G_FREEZE:
    case G_PHI:
        if (!is_result_read(halves, user))
            return;
        break;
    default: break;
    }
    for (const Operand *at = user->operands + first, *end = user->operands + user->operand_count; at < end;
         at++)
        if (at->kind == OPERAND_REGISTER && !(at->flags & (IS_DEF | IS_DEBUG_USE)))
            mark_read(halves, at->reg);
}

/* Returns, for each register, whether its upper half may be read; or NULL if out of memory. Also lists the
 * G_SEXT_INREGs from 32 bits. */
static const bool *find_read_upper_halves(Function *function, InstructionList *extensions)
{
    UpperHalves halves = {function, ARENA_ARRAY(&function->arena, bool, function->registers.count),
                          ARENA_ARRAY(&function->arena, bool, function->registers.count)};
    if (function->context->failed)
        return NULL;
    for (const Block *block = function->last; block; block = block->previous) {
        for (Instruction *at = block->last; at; at = at->previous) {
            mark_read_sources(&halves, at);
            if (at->opcode == G_SEXT_INREG && at->operands[2].immediate == 32)
                ARRAY_PUSH(&function->arena, *extensions, at);
        }
    }
    while (halves.revisits.count)
        mark_read_sources(&halves, halves.revisits.items[--halves.revisits.count]);
    return function->context->failed ? NULL : halves.is_read;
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

/* Makes the result sign-extended from 32 bits, if that costs no instruction. Adds any new G_SEXT_INREG to
 * `extensions`. */
static void extend_at_definition(Builder *builder, Instruction *instruction, InstructionList *extensions)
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
    ARRAY_PUSH(&function->arena, *extensions, extension);
}

/* ---- Step 3 ---- */

/* A set of registers that only grows, with a worklist of the members whose consequences are still to be
 * drawn. */
typedef struct GrowingSet {
    bool *has;
    Register *pending;
    uint32_t pending_count;
} GrowingSet;

static GrowingSet make_set(Function *function)
{
    return (GrowingSet){ARENA_ARRAY(&function->arena, bool, function->registers.count),
                        arena_allocate(&function->arena, function->registers.count * sizeof(Register))};
}

static void add_member(GrowingSet *set, Register reg)
{
    if (is_virtual(reg) && !set->has[reg]) {
        set->has[reg] = true;
        set->pending[set->pending_count++] = reg;
    }
}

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

/* Returns, by register, whether the value may not be sign-extended from 32 bits; or NULL if out of memory.
 * The answer is valid only for the sources of `extensions`.
 *
 * A search from those sources up through their definitions collects the relevant values. It stops at a value
 * that is known to be extended, or whose definition does not pass an extension on, which makes it unextended.
 * A second search then marks as unextended each relevant value that depends on an unextended one. */
static const bool *find_unextended(Function *function, const InstructionList *extensions)
{
    GrowingSet relevant = make_set(function), unextended = make_set(function);
    bool *depends_on_sources = ARENA_ARRAY(&function->arena, bool, function->registers.count);
    if (function->context->failed)
        return NULL;
    for (uint32_t i = 0; i < extensions->count; i++)
        add_member(&relevant, register_at(extensions->items[i], 1));
    while (relevant.pending_count) {
        Register reg = relevant.pending[--relevant.pending_count];
        const Instruction *def = register_info(function, reg)->def;
        if (!def || is_known_extended(function, reg))
            continue;
        depends_on_sources[reg] = passes_extension_on(def, 1) || def->opcode == G_SELECT;
        if (!depends_on_sources[reg])
            add_member(&unextended, reg);
        for (uint32_t i = 1; depends_on_sources[reg] && i < def->operand_count; i++)
            if (def->operands[i].kind == OPERAND_REGISTER && passes_extension_on(def, i))
                add_member(&relevant, register_at(def, i));
    }
    while (unextended.pending_count) {
        Register reg = unextended.pending[--unextended.pending_count];
        FOR_EACH_USE (use, function, reg) {
            const Instruction *user = operand_instruction(use);
            if (passes_extension_on(user, use->position) && depends_on_sources[register_at(user, 0)])
                add_member(&unextended, register_at(user, 0));
        }
    }
    return unextended.has;
}

void riscv_use_word_operations(Function *function)
{
    InstructionList extensions = {0};
    const bool *is_read =
        function_is_optimized(function) ? find_read_upper_halves(function, &extensions) : NULL;
    if (!is_read)
        return;
    Builder builder = builder_make(function);
    for (Register reg = 1, count = function->registers.count; reg < count; reg++) {
        Instruction *def = register_info(function, reg)->def;
        if (is_read[reg] || !def || register_type(function, reg) != s64 ||
            class_of(function, reg) != RISCV_GPR)
            continue;
        def->flags = 0; /* The upper halves of the sources change, and with them what overflows. */
        extend_at_definition(&builder, def, &extensions);
    }
    const bool *is_unextended = find_unextended(function, &extensions);
    /* G_ASSERT_SEXT selects to nothing, and still tells the guards of patterns about the sign bits. */
    for (uint32_t i = 0; is_unextended && i < extensions.count; i++)
        if (!is_unextended[register_at(extensions.items[i], 1)])
            instruction_set_opcode(function, extensions.items[i], G_ASSERT_SEXT);
}
