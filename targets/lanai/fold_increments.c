/* Lanai's pass late-peephole-opt, which needs allocated registers. It folds an addition to a base register
 * into a nearby load or store, as a pre-increment or a post-increment:
 *
 *     ld 0[%r3], %r6;  add %r3, 4, %r3    becomes    ld [%r3++], %r6 */
#include "codegen/effects.h"
#include "targets/lanai/codegen.h"

enum { SCAN_LIMIT = 12 }; /* Instructions in one scan for the access. The limit keeps the pass linear. */

/* Returns c if the instruction is `r = r + c`, and otherwise 0. */
static int64_t increment_of(const Instruction *instruction)
{
    if ((instruction->opcode != LANAI_ADD_I_LO && instruction->opcode != LANAI_SUB_I_LO) ||
        instruction->operands[1].kind != OPERAND_REGISTER ||
        instruction->operands[2].kind != OPERAND_IMMEDIATE ||
        register_at(instruction, 0) != register_at(instruction, 1))
        return 0;
    return instruction->opcode == LANAI_ADD_I_LO ? instruction->operands[2].immediate
                                                 : -instruction->operands[2].immediate;
}

/* Returns the nearest instruction in one direction that touches `base` or may leave the block; or NULL. */
static Instruction *find_neighbour(const Function *function, Instruction *at, Resources base,
                                   bool scans_forward)
{
    for (unsigned distance = 0; distance < SCAN_LIMIT; distance++) {
        at = scans_forward ? at->next : at->previous;
        if (!at)
            break;
        Effects effects = effects_of(function, at);
        if (((effects.reads | effects.writes) & base) || at->opcode == INLINEASM_BR)
            return at;
    }
    return NULL;
}

/* Makes `access` add `step` to its base, if it addresses the old base or the new one. `bias` is `step` if the
 * addition stands before the access, and 0 if it stands after it. Returns whether the access was changed. */
static bool fold_into(Function *function, Instruction *access, Register base, int64_t step, int64_t bias)
{
    unsigned bits = access ? lanai_offset_bits(access->block->function->target, access->opcode) : 0;
    if (!bits || !fits_signed(step, bits) || access->operands[1].kind != OPERAND_REGISTER ||
        register_at(access, 1) != base || register_at(access, 0) == base ||
        access->operands[2].kind != OPERAND_IMMEDIATE || access->operands[3].immediate)
        return false;
    int64_t offset = access->operands[2].immediate + bias; /* From the old base. */
    if (offset != 0 && offset != step)
        return false;
    Operand update = immediate_operand(offset ? LANAI_BEFORE_ACCESS : LANAI_AFTER_ACCESS);
    replace_instruction(access,
                        MAKE(function, access->opcode, access->operands[0], access->operands[1],
                             immediate_operand(step), update, register_operand(base, IS_DEF | IS_IMPLICIT)));
    return true;
}

static bool fold_increment(Function *function, Instruction *addition)
{
    int64_t step = increment_of(addition);
    Register base = step ? register_at(addition, 0) : NO_REGISTER;
    Resources resource = resource_of(function, base) & function->target->codegen->allocatable;
    return resource &&
           (fold_into(function, find_neighbour(function, addition, resource, false), base, step, 0) ||
            fold_into(function, find_neighbour(function, addition, resource, true), base, step, step));
}

bool lanai_fold_increments(Function *function)
{
    FOR_EACH_BLOCK (block, function) {
        for (Instruction *at = block->first, *next; at; at = next) {
            bool is_folded = fold_increment(function, at);
            next = at->next; /* Only now, since the fold may have replaced the next instruction. */
            if (is_folded)
                instruction_erase(function, at);
        }
    }
    return !function->context->failed;
}
