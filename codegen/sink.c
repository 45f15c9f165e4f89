/* The pass machine-sink, on selected MIR in SSA form. It moves a pure instruction into the less frequent
 * block that has all its uses. Failing that, it moves the instruction below the last use of the source that
 * its result will overwrite, which saves the register allocator a copy. */
#include "codegen/branches.h"
#include "codegen/codegen.h"
#include "mir/analysis/loops.h"

/* How many instructions delay_overwriting looks ahead. The bound keeps the time linear. */
enum { MAX_DELAY = 12 };
/* A block counts as less frequent only below this ratio, which is well clear of rounding errors in
 * frequencies. */
#define MAX_FREQUENCY_RATIO 0.9F

static bool is_virtual_use(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER && is_virtual(operand->reg) && !(operand->flags & IS_DEF);
}

/* The quick part of is_movable: the opcode is pure, and the first operand is a virtual result. */
static inline bool may_be_movable(const Instruction *instruction)
{
    return !instruction_is(instruction, LOADS | STORES | EFFECTS | TERMINATES | CALLS) &&
           (instruction->opcode >= FIRST_TARGET_OPCODE || instruction->opcode == COPY ||
            instruction->opcode == SUBREG_TO_REG) &&
           instruction->operand_count >= 2 && (instruction->operands[0].flags & IS_DEF) &&
           is_virtual(register_at(instruction, 0));
}

/* Whether the instruction is pure, and has only virtual registers. Constants stay, as the register allocator
 * rematerializes them anyway. */
static bool is_movable(const Instruction *instruction)
{
    if (!may_be_movable(instruction))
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

/* Returns the block that has all uses of the result, if there is one and it is not the instruction's own. A
 * PHI uses its input at the end of the predecessor. */
static Block *other_block_of_all_uses(const Function *function, const Instruction *def)
{
    Block *found = NULL;
    FOR_EACH_USE (use, function, register_at(def, 0)) {
        const Instruction *user = operand_instruction(use);
        Block *block = user->opcode == PHI ? use[1].block : user->block;
        if (block == def->block || (found && block != found))
            return NULL;
        found = block;
    }
    return found;
}

static bool is_profitable(const CfgNode *to, const CfgNode *from)
{
    bool stays_out_of_loops = !to->loop || loop_contains(to->loop, from);
    return stays_out_of_loops && to->frequency < from->frequency * MAX_FREQUENCY_RATIO;
}

/* Whether a movable instruction in `head` computes the PHI's input at `position`, for this PHI alone. */
static bool can_sink_onto_edge(const Function *function, const Instruction *phi, uint32_t position,
                               const Block *head)
{
    const Instruction *def = def_at(function, phi, position);
    return def->block == head && register_use_count(function, register_at(phi, position)) == 1 &&
           is_movable(def);
}

/* Without conditional moves, a select becomes a triangle: `head` branches to `tail`, over the empty block
 * `arm`. Only the PHI inputs that come through `arm` have a block to sink into. So if more of the other
 * inputs could sink, this inverts the branch and exchanges the inputs. */
static void orient_select(Function *function, const CfgNode *node)
{
    Block *head = node->block, *arm = head->next;
    Instruction *branch = node->out_count == 2 && arm && !arm->first ? final_branch(head) : NULL;
    Block *tail = branch ? branch_target(branch)->block : NULL;
    if (!tail || arm->next != tail || !arm->phi_uses ||
        node->out[0].to->in_count + node->out[1].to->in_count != 3 /* One into `arm`, two into `tail`. */ ||
        head->successors.items[0].probability != head->successors.items[1].probability)
        return;
    int gain = 0;
    for (const Instruction *phi = tail->first; phi && phi->opcode == PHI; phi = phi->next) {
        if (phi->operand_count != 5) /* A result and two inputs, whose values are operands 1 and 3. */
            return;
        for (uint32_t i = 1; i < phi->operand_count; i += 2)
            if (can_sink_onto_edge(function, phi, i, head))
                gain += phi->operands[i + 1].block == head ? 1 : -1;
    }
    if (gain <= 0 || !invert_branch(function, branch, INVERT_NOW))
        return;
    for (Instruction *phi = tail->first; phi && phi->opcode == PHI; phi = phi->next) {
        Register first = register_at(phi, 1);
        instruction_set_register(function, phi, 1, register_at(phi, 3));
        instruction_set_register(function, phi, 3, first);
    }
}

static bool reads(const Instruction *instruction, Register reg)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER && instruction->operands[i].reg == reg)
            return true;
    return false;
}

/* A result wants the register of the first source if the two are tied, or if the source is a PHI, whose next
 * value the result probably is. The register is free only after the source's last use, so the instruction
 * moves there. */
static void delay_overwriting(const Function *function, Instruction *instruction)
{
    if (instruction->opcode < FIRST_TARGET_OPCODE || !is_virtual_use(&instruction->operands[1]))
        return;
    Register result = register_at(instruction, 0), source = register_at(instruction, 1);
    if (register_use_count(function, source) < 2)
        return;
    const TargetSignature *signature = target_opcode(function->target, instruction->opcode)->signature;
    if (!signature || (signature->tied != 1 && register_def(function, source)->opcode != PHI) ||
        !is_movable(instruction))
        return;
    Instruction *last_reader = NULL, *at = instruction->next;
    for (unsigned distance = 0; at && distance < MAX_DELAY; distance++, at = at->next) {
        if (instruction_is(at, TERMINATES | EFFECTS) || reads(at, result))
            break;
        if (reads(at, source))
            last_reader = at;
    }
    if (last_reader)
        instruction_move(instruction, instruction->block, last_reader->next);
}

static void sink_from(Function *function, const LoopInfo *loops, const CfgNode *node)
{
    orient_select(function, node);
    for (Instruction *at = node->block->last, *previous; at; at = previous) {
        previous = at->previous;
        if (!may_be_movable(at))
            continue;
        Block *user = node->out_count ? other_block_of_all_uses(function, at) : NULL;
        const CfgNode *to = user ? loops->of_block[user->id] : NULL;
        if (to && is_profitable(to, node) && is_movable(at))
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
    LoopInfo loops;
    if (analyze_loops(&loops, function))
        FOR_EACH_NODE_BACKWARDS (node, &loops)
            sink_from(function, &loops, node);
    return !function->context->failed;
}
