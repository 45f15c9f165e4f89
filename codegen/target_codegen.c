/* Building, inserting and comparing target instructions. */
#include "codegen/target_codegen.h"

#include "mir/rewrite/tree.h"

#include "mir/builder/calls.h"

/* Creates an instruction with room for `count` explicit operands and its signature's implicit ones. */
static Instruction *start_instruction(Function *function, Opcode opcode, size_t count, bool *has_implicit)
{
    enum { MAX_IMPLICIT = 2 }; /* The flags, read and written. */
    const TargetSignature *signature = target_opcode(function->target, opcode)->signature;
    *has_implicit = signature->implicit_defs || signature->implicit_uses;
    return instruction_create(function, opcode, count + (*has_implicit ? MAX_IMPLICIT : 0));
}

Instruction *make_instruction(Function *function, Opcode opcode, const Operand *operands, size_t count)
{
    bool has_implicit;
    Instruction *instruction = start_instruction(function, opcode, count, &has_implicit);
    for (size_t i = 0; i < count; i++)
        add_operand(function, instruction, operands[i]);
    if (has_implicit)
        add_implicit_operands(function, instruction);
    return instruction;
}

Instruction *insert_in_block(Block *block, Instruction *before, Instruction *added)
{
    const Instruction *neighbour = before ? before : block->last;
    added->origin = neighbour ? neighbour->origin : (Origin){0};
    instruction_insert(added, block, before);
    return added;
}

Instruction *insert_before(Instruction *place, Instruction *added)
{
    return place->block ? insert_in_block(place->block, place, added) : added;
}

Instruction *replace_instruction(Instruction *old, Instruction *added)
{
    insert_before(old, added)->access = old->access;
    if (old->block)
        instruction_erase(old->block->function, old);
    return added;
}

Instruction *clone_instruction(Function *function, const Instruction *model)
{
    Instruction *clone = instruction_create(function, model->opcode, model->operand_count);
    for (uint32_t i = 0; i < model->operand_count; i++)
        add_operand(function, clone, model->operands[i]);
    clone->access = model->access;
    clone->notes = model->notes;
    clone->origin = model->origin;
    clone->flags = model->flags;
    return clone;
}

bool operands_equal(const Operand *a, const Operand *b)
{
    if (a->kind != b->kind || a->modifier != b->modifier)
        return false;
    switch (a->kind) {
    case OPERAND_REGISTER: return a->reg == b->reg && !((a->flags ^ b->flags) & IS_DEF);
    case OPERAND_IMMEDIATE: return a->immediate == b->immediate;
    case OPERAND_BLOCK: return a->block == b->block;
    case OPERAND_STACK:
    case OPERAND_FIXED_STACK:
    case OPERAND_JUMP_TABLE:
    case OPERAND_CONSTANT_POOL: return a->index == b->index && a->offset == b->offset;
    case OPERAND_GLOBAL: return a->symbol == b->symbol && a->offset == b->offset;
    case OPERAND_EXTERNAL:
    case OPERAND_REGISTER_MASK: return text_equal(a->text, b->text) && a->offset == b->offset;
    case OPERAND_BLOCK_ADDRESS:
        return a->label->symbol == b->label->symbol && text_equal(a->label->block, b->label->block) &&
               a->offset == b->offset;
    default: return false;
    }
}

/* Makes the instruction of a class's move. `result` is ignored if the move has none. The move's variable n is
 * `arguments[n - 1]`. */
static Instruction *instantiate(Function *function, const Rewrite *move, Register result,
                                const Operand *arguments)
{
    const TreeNode *root = rewrite_nodes(move);
    const TargetSignature *signature = target_opcode(function->target, root->opcode)->signature;
    bool has_implicit;
    Instruction *instruction =
        start_instruction(function, root->opcode, signature->operand_count, &has_implicit);
    if (signature->def_count)
        add_def(function, instruction, result);
    FOR_EACH_TREE_OPERAND (operand, root) {
        if (operand->kind == TREE_VARIABLE)
            add_operand(function, instruction, arguments[operand->variable - 1]);
        else if (operand->kind == TREE_NUMBER)
            add_operand(function, instruction, immediate_operand(operand->number));
        else
            add_use(function, instruction, (Register)operand->number);
    }
    if (has_implicit)
        add_implicit_operands(function, instruction);
    return instruction;
}

static const RegisterClass *class_at(const Function *function, unsigned class_id)
{
    return &function->target->classes.items[class_id];
}

Instruction *make_copy(Function *function, unsigned class_id, Register to, Register from)
{
    return instantiate(function, class_at(function, class_id)->copy, to, (Operand[]){read_from(from)});
}

Instruction *make_spill(Function *function, unsigned class_id, Register from, uint32_t object)
{
    return instantiate(function, class_at(function, class_id)->spill, NO_REGISTER,
                       (Operand[]){read_from(from), index_operand(OPERAND_STACK, object)});
}

Instruction *make_reload(Function *function, unsigned class_id, Register to, uint32_t object)
{
    return instantiate(function, class_at(function, class_id)->reload, to,
                       (Operand[]){index_operand(OPERAND_STACK, object)});
}

Instruction *make_clear(Function *function, unsigned class_id, Register to)
{
    return instantiate(function, class_at(function, class_id)->clear, to, &(Operand){0});
}

/* Within a bank, the narrower class's copy moves all the bits that the two registers have in common. */
Instruction *make_cross_copy(Function *function, Register to, Register from)
{
    const TargetCodegen *codegen = function->target->codegen;
    unsigned to_class = move_class_of(function, to), from_class = move_class_of(function, from);
    for (uint32_t i = 0; i < codegen->cross_copies.count; i++) {
        const CrossCopy *copy = &codegen->cross_copies.items[i];
        if (copy->to == to_class && copy->from == from_class)
            return instantiate(function, copy->move, to, (Operand[]){read_from(from)});
    }
    const RegisterClass *result = class_at(function, to_class), *source = class_at(function, from_class);
    if (!to_class || result->bank != source->bank)
        return NULL;
    return make_copy(function, result->bits < source->bits ? to_class : from_class, to, from);
}

uint32_t add_spill_slot(Function *function, unsigned class_id)
{
    uint32_t bytes = (class_at(function, class_id)->bits + 7U) / 8;
    uint32_t alignment = 1U << floor_log2(bytes), guaranteed = function->target->stack_alignment;
    uint32_t object = frame_add_object(function, bytes, guaranteed ? MIN(alignment, guaranteed) : alignment);
    if (object < function->stack.count)
        function->stack.items[object].is_spill_slot = true;
    return object;
}

void set_spill_slot(Function *function, Instruction *instruction, uint32_t object)
{
    if (object >= function->stack.count) /* Memory ran out. */
        return;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_STACK)
            instruction->operands[i].index = object;
    const FrameObject *slot = &function->stack.items[object];
    MemOperand access = mem_operand_make(instruction_is(instruction, LOADS) ? ACCESS_LOAD : ACCESS_STORE,
                                         scalar_type(8 * slot->size), slot->alignment);
    access.base = BASE_STACK;
    access.base_index = object;
    instruction_set_mem_operand(function, instruction, access);
}

bool has_dynamic_stack(const Function *function)
{
    for (uint32_t i = 0; i < function->stack.count; i++)
        if (function->stack.items[i].is_variable_sized)
            return true;
    return false;
}

bool has_frame_pointer(const Function *function)
{
    const Symbol *symbol = function->symbol;
    return function->target->convention->frame_pointer &&
           (symbol->keeps_frame_pointer || (symbol->keeps_frame_pointer_for_calls && function->has_calls) ||
            function->is_frame_address_taken || has_dynamic_stack(function));
}

RegSet allocatable_units(const Function *function)
{
    const TargetCodegen *codegen = function->target->codegen;
    RegUnit reserved =
        has_frame_pointer(function) ? unit_of(codegen, function->target->convention->frame_pointer) : NO_UNIT;
    return codegen->allocatable & ~unit_bit(reserved);
}
