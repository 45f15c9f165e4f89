/* A BPF frame is the bytes below r10. The machine makes one for each call, so there is no prologue. */
#include "codegen/frame.h"

#include "mir/text/error.h"
#include "targets/bpf/codegen.h"

enum { KERNEL_LIMIT = 512, OFFSET_BITS = 16, MOST_NAMED = 8 };

static bool is_variable(const Function *function, const FrameLayout *frame, uint32_t index)
{
    return frame->is_used[index] && !function->stack.items[index].is_spill_slot;
}

/* Where the program first takes its address, since clang gives its allocas no names. */
static void put_first_use(Buffer *out, const Function *function, const FrameLayout *frame, uint32_t index)
{
    for (uint32_t i = 0; i < frame->references.count; i++) {
        Operand *reference = frame->references.items[i];
        if (reference->kind != OPERAND_STACK || reference->index != index)
            continue;
        uint32_t location = operand_instruction(reference)->origin.debug_location;
        SourcePosition position =
            metadata_position(function->module, debug_location_node(function, location));
        if (position.line) {
            put_format(out, ", used at %.*s:%llu", TEXT_FORMAT(position.file),
                       (unsigned long long)position.line);
            return;
        }
    }
}

/* The largest first. This uses up the frame's marks. */
static void put_variables(Buffer *out, const Function *function, const FrameLayout *frame)
{
    const FrameObject *objects = function->stack.items;
    for (unsigned named = 0; named < MOST_NAMED; named++) {
        uint32_t largest = UINT32_MAX;
        for (uint32_t i = 0; i < function->stack.count; i++)
            if (is_variable(function, frame, i) &&
                (largest == UINT32_MAX || objects[i].size > objects[largest].size))
                largest = i;
        if (largest == UINT32_MAX)
            return;
        frame->is_used[largest] = false;
        if (objects[largest].name.length)
            put_format(out, "%%%.*s", TEXT_FORMAT(objects[largest].name));
        else
            put_format(out, "%%stack.%u", largest);
        put_format(out, " (%llu bytes", (unsigned long long)objects[largest].size);
        put_first_use(out, function, frame, largest);
        put_string(out, "), ");
    }
}

static bool fail_frame(const Function *function, const FrameLayout *frame, uint64_t limit)
{
    Buffer contents = buffer_make(function->context);
    put_variables(&contents, function, frame);
    unsigned long long counts[2] = {0}, bytes[2] = {0};
    for (uint32_t i = 0; i < function->stack.count; i++) {
        const FrameObject *object = &function->stack.items[i];
        counts[object->is_spill_slot] += frame->is_used[i];
        bytes[object->is_spill_slot] += frame->is_used[i] ? object->size : 0;
    }
    if (counts[0])
        put_format(&contents, "%llu smaller variable%s (%llu bytes), ", counts[0], counts[0] == 1 ? "" : "s",
                   bytes[0]);
    fail_at(function, (Origin){0},
            "the stack frame takes %llu bytes, and the limit is %llu: %s%llu spill slot%s (%llu bytes); %s",
            (unsigned long long)frame->bytes, (unsigned long long)limit, buffer_string(&contents), counts[1],
            counts[1] == 1 ? "" : "s", bytes[1],
            limit >> (OFFSET_BITS - 1)
                ? "no instruction can reach further"
                : "keep large variables in a per-CPU map, or, outside the kernel, raise -bpf-stack-size");
    buffer_release(&contents);
    return false;
}

/* The verifier lets a stack address be added to, but not subtracted from. */
static bool resolve_reference(Function *function, Operand *reference)
{
    Instruction *instruction = operand_instruction(reference);
    int64_t offset = frame_offset(function, reference);
    if (instruction->opcode == BPF_MOV_rr || instruction->opcode == BPF_FI_ri) {
        Register result = register_at(instruction, 0);
        insert_before(instruction, MAKE(function, BPF_MOV_rr, written(result), read_from(BPF_R(10))));
        replace_instruction(instruction, MAKE(function, BPF_ADD_ri, written(result), read_from(result),
                                              immediate_operand(offset)));
        return true;
    }
    if (!fits_signed(offset, OFFSET_BITS))
        return fail_on(function, instruction, NULL,
                       "this lies %lld bytes from the frame pointer, out of an offset's reach",
                       (long long)offset);
    set_address(function, reference, BPF_R(10), offset);
    return true;
}

/* The verifier wants every way through a function to end in a jump or an exit, even after a trap. Inline
 * assembly from which no way leads on has its own, and a second would be unreachable. */
static void close_dead_ends(Function *function)
{
    FOR_EACH_BLOCK (block, function) {
        bool is_only_a_label = !block->first && (block->is_ir_address_taken || block->is_address_taken);
        if (!block->successors.count && !is_only_a_label &&
            !(block->last &&
              (instruction_is(function, block->last, BARRIER) || block->last->opcode == INLINEASM)))
            insert_in_block(block, NULL, make_instruction(function, BPF_RET, NULL, 0));
    }
}

bool bpf_lay_out_frame(Function *function)
{
    uint64_t limit = MIN(function->module->stack_limit ? function->module->stack_limit : KERNEL_LIMIT,
                         1U << (OFFSET_BITS - 1));
    FrameLayout frame;
    if (!place_stack_objects(function, &frame, 0, limit))
        return false;
    if (frame.bytes > limit)
        return fail_frame(function, &frame, limit);
    function->frame_size = frame.bytes;
    for (uint32_t i = 0; i < frame.references.count; i++)
        if (!resolve_reference(function, frame.references.items[i]))
            return false;
    close_dead_ends(function);
    return true;
}
