/* The instruction after a branch runs whichever way the branch goes. The best one for that slot comes from
 * before the branch. The next best is the first of a successor, if it does no harm on the other way, or can
 * be given the branch's condition. The last resort is a NOP. */
#include "codegen/branches.h"
#include "codegen/effects.h"
#include "targets/lanai/codegen.h"

enum { REACH = 10, WORD = 4 };

typedef struct Entrance {
    uint32_t arrivals;
    uint32_t position;
    Block *rest; /* The block that has all but its first instruction, once some slot has a copy of that. */
} Entrance;

typedef struct Filler {
    Function *function;
    Resources *live_ins;
    Entrance *entrances; /* By block id. */
    uint32_t block_limit;
} Filler;

static unsigned slot_count(const Function *function, const Instruction *instruction)
{
    if (instruction->opcode < FIRST_TARGET_OPCODE ||
        !instruction_is(function, instruction, TERMINATES | CALLS))
        return 0;
    return instruction->opcode == LANAI_RET || instruction->opcode == LANAI_RET_POP ? 2 : 1;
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

static bool is_obstacle(const Function *function, const Instruction *instruction)
{
    return instruction->is_bundled || instruction->opcode < FIRST_TARGET_OPCODE ||
           instruction_is(function, instruction, EFFECTS | TERMINATES | CALLS);
}

static bool names_pc(const Function *function, Effects effects)
{
    return (effects.reads | effects.writes) & resource_of(function, LANAI_PC);
}

/* ---- From before the branch ---- */

/* A call has pushed the return address when its slot runs, so an argument's offset from sp is a word more. */
static bool stores_argument(const Instruction *store)
{
    return store->opcode == LANAI_SW_RI && store->operand_count == 4 && register_at(store, 0) != LANAI_SP &&
           register_at(store, 0) != LANAI_RCA && register_at(store, 1) == LANAI_SP &&
           store->operands[2].kind == OPERAND_IMMEDIATE && !store->operands[3].immediate &&
           store->operands[2].immediate >= 0 && fits_signed(store->operands[2].immediate + WORD, 16);
}

/* Arguments and results are read only after the slot. */
static Effects effects_before_slot(const Function *function, const Instruction *branch)
{
    if (!instruction_is(function, branch, CALLS | RETURNS))
        return effects_of(function, branch);
    bool is_indirect = branch->opcode == LANAI_CALLR || branch->opcode == LANAI_TAIL_CALLR;
    return (Effects){is_indirect ? resource_of(function, register_at(branch, 0)) : 0,
                     resource_of(function, LANAI_SP) | resource_of(function, LANAI_RCA)};
}

static bool passes_accesses(const Function *function, const Instruction *moved, const Instruction *branch)
{
    for (const Instruction *at = moved->next; at != branch; at = at->next)
        if (accesses_conflict(function, moved, at))
            return false;
    return true;
}

static bool fill_from_before(const Function *function, Instruction *branch)
{
    Effects own = effects_before_slot(function, branch), passed = {0};
    bool is_call = branch->opcode == LANAI_CALL || branch->opcode == LANAI_CALLR;
    Instruction *at = branch->previous;
    for (unsigned distance = 0; at && distance < REACH && !is_obstacle(function, at);
         distance++, at = at->previous) {
        Effects effects = effects_of(function, at);
        bool is_argument = is_call && stores_argument(at);
        if (!effects_conflict(effects, passed) && (is_argument || !effects_conflict(effects, own)) &&
            !names_pc(function, effects) && passes_accesses(function, at, branch)) {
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

/* ---- From a successor ---- */

static bool is_harmless(const Filler *filler, const Instruction *instruction, const Block *other)
{
    const Function *function = filler->function;
    bool reads_frame = instruction->opcode == LANAI_LDW_RI && register_at(instruction, 1) == LANAI_FP &&
                       instruction->access && instruction->access->base == BASE_STACK &&
                       function->stack.items[instruction->access->base_index].is_spill_slot;
    return (reads_frame || !instruction_is(function, instruction, LOADS | STORES)) &&
           !(effects_of(function, instruction).writes & filler->live_ins[other->id]);
}

/* The same operation under a condition, or NULL. Only those on two registers have one, and so a move has. */
static Instruction *make_conditional(Function *function, const Instruction *model, int64_t condition)
{
    const Operand *operands = model->operands;
    const TargetSignature *form = target_opcode(function->target, model->opcode)->form;
    bool is_move =
        model->opcode == LANAI_OR_I_LO && operands[2].kind == OPERAND_IMMEDIATE && !operands[2].immediate;
    bool is_operation = model->operand_count == 4 && form->operand_count == 4 &&
                        !instruction_is(function, model, LOADS | STORES) &&
                        operands[3].immediate == LANAI_ALWAYS;
    if (!is_move && !is_operation)
        return NULL;
    Instruction *conditional =
        MAKE(function, is_move ? LANAI_OR_R : model->opcode, operands[0], operands[1],
             is_move ? read_from(LANAI_ZERO) : operands[2], immediate_operand(condition),
             register_operand(LANAI_SR, IS_IMPLICIT), register_operand(operands[0].reg, IS_IMPLICIT));
    conditional->origin = model->origin;
    return conditional;
}

static void enter_after_first(Filler *filler, Instruction *branch, Block *successor)
{
    Entrance *entrance = &filler->entrances[successor->id];
    if (!entrance->rest) {
        entrance->rest = block_split(successor, successor->first->next);
        block_append_successor(successor, entrance->rest);
        filler->entrances[entrance->rest->id] = (Entrance){1, entrance->position, NULL};
        filler->live_ins[entrance->rest->id] =
            filler->live_ins[successor->id] | effects_of(filler->function, successor->first).writes;
    }
    entrance->arrivals--;
    filler->entrances[entrance->rest->id].arrivals++;
    branch->operands[0].block = entrance->rest;
    for (uint32_t i = 0; i < branch->block->successors.count; i++)
        if (branch->block->successors.items[i].block == successor)
            branch->block->successors.items[i].block = entrance->rest;
}

/* The instruction moves if this is the only way to it. If not, a taken branch can still run a copy, and skip
 * it. */
static bool fill_from(Filler *filler, Instruction *branch, bool is_taken)
{
    Function *function = filler->function;
    Block *taken = branch->operands[0].block,
          *next = branch->opcode == LANAI_BRCC ? branch->block->next : NULL;
    Block *successor = is_taken ? taken : next, *other = is_taken ? next : taken;
    Instruction *first = successor ? successor->first : NULL;
    if (!first || taken == next || is_obstacle(function, first) ||
        names_pc(function, effects_of(function, first)))
        return false;
    const Entrance *entrance = &filler->entrances[successor->id];
    bool is_shared = entrance->arrivals > 1;
    if (is_shared && (!is_taken || function->block_count >= filler->block_limit))
        return false;
    Instruction *filling = !other || is_harmless(filler, first, other)
                               ? clone_instruction(function, first)
                               : make_conditional(function, first, branch->operands[1].immediate ^ !is_taken);
    if (!filling)
        return false;
    if (is_shared) {
        enter_after_first(filler, branch, successor);
    } else {
        filler->live_ins[successor->id] |= effects_of(function, first).writes;
        instruction_erase(function, first);
    }
    put_in_slot(branch, filling);
    return true;
}

static bool prepare(Filler *filler)
{
    Function *function = filler->function;
    filler->block_limit = 2 * function->block_count;
    filler->live_ins = find_live_ins(function);
    filler->entrances = ARENA_ARRAY(&function->arena, Entrance, filler->block_limit);
    if (!filler->live_ins || !filler->entrances)
        return false;
    uint32_t position = 0;
    filler->entrances[function->first->id].arrivals = 1;
    FOR_EACH_BLOCK (block, function) {
        filler->entrances[block->id].position = position++;
        for (uint32_t i = 0; i < block->successors.count; i++)
            filler->entrances[block->successors.items[i].block->id].arrivals++;
    }
    return true;
}

/* A branch backwards is mostly taken. */
static bool fill_from_successor(Filler *filler, Instruction *branch)
{
    if (branch->opcode != LANAI_BT && branch->opcode != LANAI_BRCC)
        return false;
    bool is_likely = filler->entrances[branch->operands[0].block->id].position <=
                     filler->entrances[branch->block->id].position;
    return fill_from(filler, branch, is_likely) || fill_from(filler, branch, !is_likely);
}

/* ---- The pass ---- */

static void add_epilogue(Function *function, Instruction *leave)
{
    put_new_in_slot(leave,
                    MAKE(function, LANAI_LDW_RI, written(LANAI_FP), read_from(LANAI_FP),
                         immediate_operand(-2 * WORD), immediate_operand(0)),
                    FLAG_FRAME_DESTROY);
    put_new_in_slot(
        leave, MAKE(function, LANAI_ADD_I_LO, written(LANAI_SP), read_from(LANAI_FP), immediate_operand(0)),
        FLAG_FRAME_DESTROY);
}

bool lanai_fill_delay_slots(Function *function)
{
    Filler filler = {.function = function};
    ARRAY(Instruction *) unfilled = {0};
    isolate_jumps(function);
    bool looks_ahead = function_is_optimized(function) && function->first->next && prepare(&filler);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (at, block) {
            if (at->opcode == LANAI_RET)
                add_epilogue(function, at);
            for (unsigned slots = at->opcode == LANAI_RET ? 0 : slot_count(function, at); slots; slots--)
                if (!fill_from_before(function, at))
                    ARRAY_PUSH(&function->arena, unfilled, at);
        }
    }
    for (uint32_t i = 0; i < unfilled.count && !function->context->failed; i++)
        if (!looks_ahead || !fill_from_successor(&filler, unfilled.items[i]))
            put_new_in_slot(unfilled.items[i], make_instruction(function, LANAI_NOP, NULL, 0), 0);
    return !function->context->failed;
}
