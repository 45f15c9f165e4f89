/* The pass stack-realign. Frames are aligned only to the target's `stack_alignment`. An object that needs
 * more gets slack, and its address is rounded up at run time. The pass needs legal generic MIR, and leaves no
 * object that is aligned more strictly than the frame. */
#include "codegen/codegen.h"
#include "mir/builder/formula.h"

/* The object's real address is (start + slack) & -alignment, where slack = alignment - stack alignment. */
static void round_frame_address(Builder *b, Instruction *address, uint64_t alignment)
{
    Function *function = b->function;
    Register rounded = register_at(address, 0);
    Type pointer = register_type(function, rounded), integer = scalar_type(type_bits(pointer));
    Register start = register_create(function, pointer);
    instruction_set_register(function, address, 0, start);
    builder_move(b, address->block, address->next);
    b->origin = address->origin;
    int64_t slack = (int64_t)(alignment - function->target->stack_alignment);
    Value end = add(b, convert(b, G_PTRTOINT, integer, start), constant(b, integer, slack));
    Value aligned = band(b, end, constant(b, integer, -(int64_t)alignment));
    register_replace(function, rounded, emit(b, convert(b, G_INTTOPTR, pointer, aligned)));
}

static bool is_overaligned(const Function *function, uint32_t object)
{
    uint32_t guaranteed = function->target->stack_alignment;
    return guaranteed && function->stack.items[object].alignment > guaranteed;
}

static void round_frame_addresses(Function *function)
{
    Builder builder = builder_make(function);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            const Operand *object = &instruction->operands[1];
            if (instruction->opcode == G_FRAME_INDEX && object->kind == OPERAND_STACK &&
                is_overaligned(function, object->index))
                round_frame_address(&builder, instruction, function->stack.items[object->index].alignment);
        }
    }
}

void realign_stack_objects(Function *function)
{
    bool has_rounded = false;
    for (uint32_t i = 0; i < function->stack.count; i++) {
        if (!is_overaligned(function, i))
            continue;
        if (!has_rounded)
            round_frame_addresses(function);
        has_rounded = true;
        FrameObject *object = &function->stack.items[i];
        object->size += object->is_variable_sized ? 0 : object->alignment - function->target->stack_alignment;
        object->alignment = function->target->stack_alignment;
    }
}
