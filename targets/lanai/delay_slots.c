/* Lanai's pass delay-slot-filler. It runs last, and leaves each branch, call and return bundled with the
 * instructions of its delay slots, which run whichever way the branch goes.
 *
 * The best filler for a slot comes from before the branch. The next best is a successor's first instruction,
 * if that is harmless on the other path or can be predicated. The last resort is a NOP. */
#include "codegen/branches.h"
#include "codegen/effects.h"
#include "targets/lanai/codegen.h"

enum { WORD = 4 };
enum { SCAN_LIMIT = 10 }; /* Instructions in one backward scan. The limit keeps the pass linear. */

typedef struct BlockEntry {
    uint32_t predecessor_count;
    uint32_t position; /* In the layout. */
    /* The block split off after the first instruction, once a slot has a copy of that instruction. */
    Block *rest;
} BlockEntry;

typedef struct DelaySlotFiller {
    Function *function;
    Resources *live_ins;  /* By block id. */
    BlockEntry *entries;  /* By block id. */
    uint32_t block_limit; /* The size of both arrays, which have room for the blocks that get split off. */
} DelaySlotFiller;

/* The number of delay slots to fill. RET is not passed here: add_epilogue fills its two slots. */
static unsigned slot_count(const Instruction *instruction)
{
    if (instruction->opcode < FIRST_TARGET_OPCODE || !instruction_is(instruction, TERMINATES | CALLS))
        return 0;
    return instruction->opcode == LANAI_RET_POP ? 2 : 1;
}

static void put_in_slot(Instruction *branch, Instruction *instruction)
{
    if (instruction->block)
        instruction_move(instruction, branch->block, branch->next);
    else
        instruction_insert(instruction, branch->block, branch->next);
    instruction->is_bundled = true;
}

static void put_new_in_slot(Instruction *branch, Instruction *instruction, uint32_t flags)
{
    instruction->origin = branch->origin;
    instruction->flags = flags;
    put_in_slot(branch, instruction);
}

/* Whether an instruction can neither go into a slot nor be passed by one that does. */
static bool is_immovable(const Instruction *instruction)
{
    return instruction->is_bundled || instruction->opcode < FIRST_TARGET_OPCODE ||
           instruction_is(instruction, EFFECTS | TERMINATES | CALLS);
}

static bool uses_pc(const Function *function, Effects effects)
{
    return (effects.reads | effects.writes) & resource_of(function, LANAI_PC);
}

/* Whether the instruction stores an outgoing argument, and can do so from the call's slot. By then the call
 * has pushed the return address, so the argument's offset from sp is one word more. The operands of SW_RI are
 * the value, the base, the offset and an ALU code, which is 0 for a plain addition. */
static bool stores_argument(const Instruction *store)
{
    return store->opcode == LANAI_SW_RI && store->operand_count == 4 && register_at(store, 0) != LANAI_SP &&
           register_at(store, 0) != LANAI_RCA && register_at(store, 1) == LANAI_SP &&
           store->operands[2].kind == OPERAND_IMMEDIATE && !store->operands[3].immediate &&
           store->operands[2].immediate >= 0 && fits_signed(store->operands[2].immediate + WORD, 16);
}

/* Returns what a branch reads and writes before its slot runs. Arguments and results are read later. */
static Effects effects_before_slot(const Function *function, const Instruction *branch)
{
    if (!instruction_is(branch, CALLS | RETURNS))
        return effects_of(function, branch);
    bool is_indirect = branch->opcode == LANAI_CALLR || branch->opcode == LANAI_TAIL_CALLR;
    return (Effects){is_indirect ? resource_of(function, register_at(branch, 0)) : 0,
                     resource_of(function, LANAI_SP) | resource_of(function, LANAI_RCA)};
}

static bool can_pass_memory_accesses(const Function *function, const Instruction *moved,
                                     const Instruction *branch)
{
    for (const Instruction *at = moved->next; at != branch; at = at->next)
        if (accesses_conflict(function, moved, at))
            return false;
    return true;
}

static bool fill_from_before(const Function *function, Instruction *branch)
{
    Effects branch_effects = effects_before_slot(function, branch);
    Effects passed = {0}; /* Of the instructions between `at` and the branch. */
    bool is_call = branch->opcode == LANAI_CALL || branch->opcode == LANAI_CALLR;
    Instruction *at = branch->previous;
    for (unsigned distance = 0; at && distance < SCAN_LIMIT && !is_immovable(at);
         distance++, at = at->previous) {
        Effects effects = effects_of(function, at);
        bool is_argument = is_call && stores_argument(at);
        bool can_pass_branch = is_argument || !effects_conflict(effects, branch_effects);
        if (can_pass_branch && !effects_conflict(effects, passed) && !uses_pc(function, effects) &&
            can_pass_memory_accesses(function, at, branch)) {
            if (is_argument)
                at->operands[2].immediate += WORD;
            put_in_slot(branch, at);
            return true;
        }
        passed.reads |= effects.reads;
        passed.writes |= effects.writes;
    }
    return false;
}

/* Whether an instruction may also run when control goes to `other`: it writes no register that is live there,
 * and accesses no memory, except to reload a spill slot. */
static bool is_safe_to_speculate(const DelaySlotFiller *filler, const Instruction *instruction,
                                 const Block *other)
{
    const Function *function = filler->function;
    bool is_reload = instruction->opcode == LANAI_LDW_RI && register_at(instruction, 1) == LANAI_FP &&
                     instruction->access && instruction->access->base == BASE_STACK &&
                     function->stack.items[instruction->access->base_index].is_spill_slot;
    return (is_reload || !instruction_is(instruction, LOADS | STORES)) &&
           !(effects_of(function, instruction).writes & filler->live_ins[other->id]);
}

/* Returns a copy of `model` that runs only under `condition`, or NULL. Only register-register ALU
 * instructions can be predicated; their operand 3 is the condition. A move (an OR with the immediate 0) is
 * rewritten as an OR with r0. */
static Instruction *make_predicated(Function *function, const Instruction *model, int64_t condition)
{
    const Operand *operands = model->operands;
    const TargetSignature *signature = target_opcode(function->target, model->opcode)->signature;
    bool is_move =
        model->opcode == LANAI_OR_I_LO && operands[2].kind == OPERAND_IMMEDIATE && !operands[2].immediate;
    bool is_predicable = model->operand_count == 4 && signature->operand_count == 4 &&
                         !instruction_is(model, LOADS | STORES) && operands[3].immediate == LANAI_ALWAYS;
    if (!is_move && !is_predicable)
        return NULL;
    Instruction *predicated =
        MAKE(function, is_move ? LANAI_OR_R : model->opcode, operands[0], operands[1],
             is_move ? read_from(LANAI_ZERO) : operands[2], immediate_operand(condition),
             register_operand(LANAI_SR, IS_IMPLICIT), register_operand(operands[0].reg, IS_IMPLICIT));
    predicated->origin = model->origin;
    return predicated;
}

/* Redirects the branch to the second instruction of `successor`, which is split there the first time. */
static void branch_past_first(DelaySlotFiller *filler, Instruction *branch, Block *successor)
{
    BlockEntry *entry = &filler->entries[successor->id];
    if (!entry->rest) {
        entry->rest = block_split(successor, successor->first->next);
        block_append_successor(successor, entry->rest);
        filler->entries[entry->rest->id] = (BlockEntry){1, entry->position, NULL};
        filler->live_ins[entry->rest->id] =
            filler->live_ins[successor->id] | effects_of(filler->function, successor->first).writes;
    }
    entry->predecessor_count--;
    filler->entries[entry->rest->id].predecessor_count++;
    branch->operands[0].block = entry->rest;
    for (uint32_t i = 0; i < branch->block->successors.count; i++)
        if (branch->block->successors.items[i].block == successor)
            block_set_successor(branch->block, i, entry->rest);
}

/* Fills the slot with the first instruction of the branch's target (`is_taken`) or of the next block. The
 * instruction moves if that block has no other predecessor. Otherwise a taken branch runs a copy, and jumps
 * past the original. */
static bool fill_from_side(DelaySlotFiller *filler, Instruction *branch, bool is_taken)
{
    Function *function = filler->function;
    Block *taken = branch->operands[0].block;
    Block *next = branch->opcode == LANAI_BRCC ? branch->block->next : NULL;
    Block *successor = is_taken ? taken : next, *other = is_taken ? next : taken;
    Instruction *first = successor ? successor->first : NULL;
    if (!first || taken == next || is_immovable(first) || uses_pc(function, effects_of(function, first)))
        return false;
    bool is_shared = filler->entries[successor->id].predecessor_count > 1;
    if (is_shared && (!is_taken || function->block_count >= filler->block_limit))
        return false;
    int64_t inversion = is_taken ? 0 : 1; /* Flipping bit 0 negates a LanaiCondition. */
    Instruction *filling = !other || is_safe_to_speculate(filler, first, other)
                               ? clone_instruction(function, first)
                               : make_predicated(function, first, branch->operands[1].immediate ^ inversion);
    if (!filling)
        return false;
    if (is_shared) {
        branch_past_first(filler, branch, successor);
    } else {
        filler->live_ins[successor->id] |= effects_of(function, first).writes;
        instruction_erase(function, first);
    }
    put_in_slot(branch, filling);
    return true;
}

static bool analyze_blocks(DelaySlotFiller *filler)
{
    Function *function = filler->function;
    /* Leave room for as many blocks again, which branch_past_first splits off. */
    filler->block_limit = 2 * function->block_count;
    filler->live_ins = find_live_ins(function);
    filler->entries = ARENA_ARRAY(&function->arena, BlockEntry, filler->block_limit);
    if (!filler->live_ins || !filler->entries)
        return false;
    uint32_t position = 0;
    filler->entries[function->first->id].predecessor_count = 1;
    FOR_EACH_BLOCK (block, function) {
        filler->entries[block->id].position = position++;
        for (uint32_t i = 0; i < block->successors.count; i++)
            filler->entries[block->successors.items[i].block->id].predecessor_count++;
    }
    return true;
}

/* Tries the likelier successor first. A backward branch is usually taken, and a forward one is not. */
static bool fill_from_successor(DelaySlotFiller *filler, Instruction *branch)
{
    if (branch->opcode != LANAI_BT && branch->opcode != LANAI_BRCC)
        return false;
    bool is_backward = filler->entries[branch->operands[0].block->id].position <=
                       filler->entries[branch->block->id].position;
    return fill_from_side(filler, branch, is_backward) || fill_from_side(filler, branch, !is_backward);
}

/* The two slots of RET restore sp and then the caller's fp. put_in_slot inserts at the front. */
static void add_epilogue(Function *function, Instruction *ret)
{
    Operand fp = read_from(LANAI_FP), saved_fp = immediate_operand(-2 * WORD), zero = immediate_operand(0);
    put_new_in_slot(ret, MAKE(function, LANAI_LDW_RI, written(LANAI_FP), fp, saved_fp, zero),
                    FLAG_FRAME_DESTROY);
    put_new_in_slot(ret, MAKE(function, LANAI_ADD_I_LO, written(LANAI_SP), fp, zero), FLAG_FRAME_DESTROY);
}

bool lanai_fill_delay_slots(Function *function)
{
    DelaySlotFiller filler = {.function = function};
    ARRAY(Instruction *) unfilled = {0};
    isolate_jumps(function);
    bool uses_successors =
        function_is_optimized(function) && function->first->next && analyze_blocks(&filler);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (at, block) {
            if (at->opcode == LANAI_RET) {
                add_epilogue(function, at);
                continue;
            }
            for (unsigned slots = slot_count(at); slots; slots--)
                if (!fill_from_before(function, at))
                    ARRAY_PUSH(&function->arena, unfilled, at);
        }
    }
    for (uint32_t i = 0; i < unfilled.count && !function->context->failed; i++)
        if (!uses_successors || !fill_from_successor(&filler, unfilled.items[i]))
            put_new_in_slot(unfilled.items[i], make_instruction(function, LANAI_NOP, NULL, 0), 0);
    return !function->context->failed;
}
