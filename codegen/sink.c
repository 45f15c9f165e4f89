/* Moves instructions that only compute a value later, in SSA form: into the rarer block that uses the value,
 * or below the last use of the register that they would like to overwrite. */
#include "codegen/branches.h"
#include "codegen/codegen.h"
#include "mir/analysis/loops.h"

enum { REACH = 12 };

static bool is_virtual_use(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER && is_virtual(operand->reg) && !(operand->flags & IS_DEF);
}

/* Constants stay: the allocator makes them where they are needed. */
static bool is_movable(const Function *function, const Instruction *instruction)
{
    bool is_copy = instruction->opcode == COPY || instruction->opcode == SUBREG_TO_REG;
    if ((instruction->opcode < FIRST_TARGET_OPCODE && !is_copy) || instruction->operand_count < 2 ||
        instruction_is(function, instruction, LOADS | STORES | EFFECTS | TERMINATES | CALLS) ||
        !(instruction->operands[0].flags & IS_DEF) || !is_virtual(register_at(instruction, 0)))
        return false;
    bool has_source = false;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_REGISTER && !is_virtual_use(operand))
            return false;
        has_source |= operand->kind == OPERAND_REGISTER;
    }
    return has_source;
}

/* NULL unless one block has all the uses. A PHI uses its value in the predecessor. */
static Block *only_user(const Function *function, Register reg)
{
    Block *found = NULL;
    for (Operand *use = register_info(function, reg)->first_use; use; use = use->next_use) {
        const Instruction *user = operand_instruction(use);
        Block *block = user->opcode == PHI ? use[1].block : user->block;
        if (found && block != found)
            return NULL;
        found = block;
    }
    return found;
}

static bool is_rarer(const Node *to, const Node *from)
{
    bool stays_out_of_loops = !to->loop || (to->loop <= from && from < to->loop->loop_end);
    return stays_out_of_loops && to->frequency < from->frequency * 0.9F;
}

/* ---- Choices ---- */

/* Whether the value could be computed on the arc from `head` alone, for the PHI that has it at `position`. */
static bool is_computed_for(const Function *function, const Instruction *phi, uint32_t position,
                            const Block *head)
{
    const Instruction *def = def_at(function, phi, position);
    return def->block == head && register_use_count(function, register_at(phi, position)) == 1 &&
           is_movable(function, def);
}

/* A target without conditional moves chooses by a branch over an empty block. The arm that has something to
 * compute should be the one with the block. */
static void turn_choice(Function *function, const Node *node)
{
    Block *head = node->block, *arm = head->next;
    Instruction *branch = node->out_count == 2 ? final_branch(head) : NULL;
    Block *tail = branch ? branch_target(function, branch)->block : NULL;
    if (!tail || !arm || arm->first || arm->next != tail || !arm->phi_uses ||
        node->out[0].to->in_count + node->out[1].to->in_count != 3 ||
        head->successors.items[0].probability != head->successors.items[1].probability)
        return;
    int gain = 0;
    for (const Instruction *phi = tail->first; phi && phi->opcode == PHI; phi = phi->next) {
        if (phi->operand_count != 5)
            return;
        for (uint32_t i = 1; i < phi->operand_count; i += 2)
            gain +=
                is_computed_for(function, phi, i, head) ? (phi->operands[i + 1].block == head ? 1 : -1) : 0;
    }
    if (gain <= 0 || !function->target->codegen->invert_branch(function, branch, true))
        return;
    for (Instruction *phi = tail->first; phi && phi->opcode == PHI; phi = phi->next) {
        Register first = register_at(phi, 1);
        instruction_set_register(function, phi, 1, register_at(phi, 3));
        instruction_set_register(function, phi, 3, first);
    }
}

/* ---- Within a block ---- */

static bool reads(const Instruction *instruction, Register reg)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER && instruction->operands[i].reg == reg)
            return true;
    return false;
}

/* The result takes the place of the first source if the form ties them, or if it is the next value of a PHI.
 */
static void delay_overwriting(const Function *function, Instruction *instruction)
{
    if (instruction->opcode < FIRST_TARGET_OPCODE || !is_virtual_use(&instruction->operands[1]))
        return;
    Register result = register_at(instruction, 0), source = register_at(instruction, 1);
    const TargetSignature *form = target_opcode(function->target, instruction->opcode)->form;
    if (register_use_count(function, source) < 2 || !form ||
        (form->tied != 1 && register_def(function, source)->opcode != PHI))
        return;
    Instruction *last_reader = NULL, *at = instruction->next;
    for (unsigned distance = 0; at && distance < REACH; distance++, at = at->next) {
        if (instruction_is(function, at, TERMINATES | EFFECTS) || reads(at, result))
            break;
        if (reads(at, source))
            last_reader = at;
    }
    if (last_reader)
        instruction_move(instruction, instruction->block, last_reader->next);
}

static void sink_from(Function *function, const Flow *flow, const Node *node)
{
    turn_choice(function, node);
    for (Instruction *at = node->block->last, *previous; at; at = previous) {
        previous = at->previous;
        if (!is_movable(function, at))
            continue;
        Block *user = node->out_count ? only_user(function, register_at(at, 0)) : NULL;
        const Node *to = user ? flow->of_block[user->id] : NULL;
        if (to && is_rarer(to, node))
            instruction_move(at, user, block_first_after_phis(user));
        else
            delay_overwriting(function, at);
    }
}

bool sink_instructions(Function *function)
{
    /* Below a setjmp, an instruction would run again, on sources that may have changed since. */
    if (function->exposes_returns_twice)
        return true;
    Arena arena = arena_make(function->context);
    Flow flow;
    if (analyze_flow(&flow, function, &arena))
        FOR_EACH_NODE_BACKWARDS (node, &flow)
            sink_from(function, &flow, node);
    arena_clear(&arena);
    return !function->context->failed;
}
