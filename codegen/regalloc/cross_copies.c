/* The allocator's first stage: replaces each copy between two banks, or between two sizes of register that
 * have their own `moves`, by the target's instruction. The copies that remain can all be coalesced. */
#include "codegen/regalloc/allocator.h"
#include "mir/text/error.h"

static Register create_like(Function *function, Register model)
{
    Register reg = register_create(function, NO_TYPE);
    if (reg)
        register_info(function, reg)->class_id = (uint16_t)move_class_of(function, model);
    return reg;
}

static void insert_copy(Instruction *place, Register to, Register from)
{
    Function *function = place->block->function;
    Instruction *copy = instruction_create(function, COPY, 2);
    add_def(function, copy, to);
    add_use(function, copy, from);
    insert_before(place, copy);
}

/* Replaces a copy between two move classes by the target's instruction. That instruction gets new virtual
 * registers, so that a physical register of the copy does not become a fixed-register constraint on it. */
static void lower_copy(Function *function, Instruction *copy, Register from)
{
    Register to = register_at(copy, 0);
    unsigned to_class = move_class_of(function, to), from_class = move_class_of(function, from);
    if (to_class == from_class || !to_class || !from_class)
        return;
    Register source = create_like(function, from), result = create_like(function, to);
    Instruction *move = make_cross_copy(function, result, source);
    if (!move) {
        const RegisterClass *classes = function->target->classes.items;
        fail_on(function, copy, "the `moves` of the destination's class need a `from` for the source's",
                "%s cannot copy from %.*s to %.*s", function->target->name,
                TEXT_FORMAT(classes[from_class].name), TEXT_FORMAT(classes[to_class].name));
        return;
    }
    insert_copy(copy, source, from);
    insert_before(copy, move);
    insert_copy(copy, to, result);
    instruction_erase(function, copy);
}

bool lower_cross_copies(Function *function)
{
    if (function->target->codegen->has_one_move_class)
        return true;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (at, block) {
            if (at->opcode == COPY || at->opcode == EXTRACT_SUBREG)
                lower_copy(function, at, register_at(at, 1));
            else if (at->opcode == SUBREG_TO_REG ||
                     (at->opcode == INSERT_SUBREG && def_at(function, at, 1)->opcode == IMPLICIT_DEF))
                lower_copy(function, at, register_at(at, 2));
        }
    }
    return !function->context->failed;
}
