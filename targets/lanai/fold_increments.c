/* Lets a load or store step its base, in place of an addition just before or after it. */
#include "codegen/effects.h"
#include "targets/lanai/codegen.h"

enum { REACH = 12 };

/* 0 unless it adds a constant to a register in place. */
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

/* The nearest instruction in one direction that names the register, or NULL. */
static Instruction *find_neighbour(const Function *function, Instruction *at, Resources base,
                                   bool looks_ahead)
{
    for (unsigned distance = 0; distance < REACH && (at = looks_ahead ? at->next : at->previous);
         distance++) {
        Effects effects = effects_of(function, at);
        if (((effects.reads | effects.writes) & base) || at->opcode == INLINEASM_BR)
            return at;
    }
    return NULL;
}

/* `bias` is what the access sees of the step already. Returns the access that takes the step, or NULL. */
static Instruction *fold_into(Function *function, Instruction *access, Register base, int64_t step,
                              int64_t bias)
{
    unsigned bits = access ? lanai_offset_bits(access->opcode) : 0;
    if (!bits || !fits_signed(step, bits) || access->operands[1].kind != OPERAND_REGISTER ||
        register_at(access, 1) != base || register_at(access, 0) == base ||
        access->operands[2].kind != OPERAND_IMMEDIATE || access->operands[3].immediate)
        return NULL;
    int64_t offset = access->operands[2].immediate + bias;
    if (offset != 0 && offset != step)
        return NULL;
    return replace_instruction(access,
                               MAKE(function, access->opcode, access->operands[0], access->operands[1],
                                    immediate_operand(step),
                                    immediate_operand(offset ? LANAI_BEFORE_ACCESS : LANAI_AFTER_ACCESS),
                                    register_operand(base, IS_DEF | IS_IMPLICIT)));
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
            next = at->next;
            if (is_folded)
                instruction_erase(function, at);
        }
    }
    return !function->context->failed;
}
