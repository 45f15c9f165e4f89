/* Keeps the copies of a function's inputs ahead of the calls and loops that the legalizer makes. */
#include "legalizer/inputs.h"

#include "mir/builder/calls.h"

static bool is_allocatable(const Target *target, Register reg)
{
    return is_physical(reg) && target->registers.items[physical_number(reg)].use == REGISTER_ALLOCATABLE &&
           !(target->convention && reg == target->convention->stack_pointer);
}

InputCopies find_input_copies(Function *function)
{
    const Target *target = function->target;
    InputCopies copies = {0};
    bool *is_written = ARENA_ARRAY(&function->arena, bool, target->registers.count);
    for (Instruction *at = function->first ? function->first->first : NULL;
         is_written && at && at->opcode < FIRST_TARGET_OPCODE; at = at->next) {
        if (at->opcode == COPY && is_virtual(register_at(at, 0)) &&
            is_allocatable(target, register_at(at, 1)) &&
            !is_written[physical_number(first_overlapping(target, register_at(at, 1)))])
            ARRAY_PUSH(&function->arena, copies, at);
        for (const Operand *operand = at->operands; operand < at->operands + at->operand_count; operand++)
            if (operand->kind == OPERAND_REGISTER && is_physical(operand->reg) && (operand->flags & IS_DEF))
                is_written[physical_number(first_overlapping(target, operand->reg))] = true;
    }
    return copies;
}

void protect_inputs(Function *function, const InputCopies *inputs, bool has_new_blocks)
{
    /* The copies keep their order, so those that are still safe are a prefix of the list. */
    Block *entry = function->first;
    uint32_t safe = 0;
    Instruction *first = entry ? entry->first : NULL;
    for (const Instruction *at = first; at && !instruction_is(at, CALLS | TERMINATES); at = at->next) {
        while (safe < inputs->count && !inputs->items[safe]->block)
            safe++;
        safe += safe < inputs->count && inputs->items[safe] == at;
    }
    for (uint32_t i = 0; i < inputs->count; i++) {
        Instruction *copy = inputs->items[i];
        if (copy->block && i >= safe)
            instruction_move(copy, entry, first);
        if (copy->block && has_new_blocks)
            block_add_live_in(entry, register_at(copy, 1));
    }
    function->tracks_liveness |= has_new_blocks;
}
