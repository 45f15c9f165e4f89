/* BPF's pass prologepilog. It needs allocated registers, and replaces each reference to a stack object by r10
 * and an offset. A frame is the bytes below r10, and the machine makes one for each call, so there is no
 * prologue. Much of this file explains to the user why a frame is too large. */
#include "codegen/frame.h"

#include "mir/text/error.h"
#include "targets/bpf/codegen.h"

enum {
    KERNEL_LIMIT = 512,      /* The kernel's MAX_BPF_STACK. */
    OFFSET_BITS = 16,        /* The width of the signed offset in a load or store. */
    MAX_NAMED_VARIABLES = 8, /* In the message about a large frame, which must stay readable. */
};

/* Prints the source line that first uses a stack object, since clang gives its allocas no names. */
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

/* Prints the largest variables, and zeroes their `use_counts` so that the caller can sum up the others. */
static void put_largest_variables(Buffer *out, const Function *function, const FrameLayout *frame)
{
    const FrameObject *objects = function->stack.items;
    for (unsigned named = 0; named < MAX_NAMED_VARIABLES; named++) {
        uint32_t largest = UINT32_MAX;
        for (uint32_t i = 0; i < function->stack.count; i++)
            if (frame->use_counts[i] && !objects[i].is_spill_slot &&
                (largest == UINT32_MAX || objects[i].size > objects[largest].size))
                largest = i;
        if (largest == UINT32_MAX)
            return;
        frame->use_counts[largest] = false;
        if (objects[largest].name.length)
            put_format(out, "%%%.*s", TEXT_FORMAT(objects[largest].name));
        else
            put_format(out, "%%stack.%u", largest);
        put_format(out, " (%llu bytes", (unsigned long long)objects[largest].size);
        put_first_use(out, function, frame, largest);
        put_string(out, "), ");
    }
}

static bool fail_frame_too_large(const Function *function, const FrameLayout *frame, uint64_t limit)
{
    Buffer contents = buffer_make(function->context);
    put_largest_variables(&contents, function, frame);
    struct {
        unsigned long long count, bytes;
    } variables = {0}, spills = {0}, *total;
    for (uint32_t i = 0; i < function->stack.count; i++) {
        if (!frame->use_counts[i])
            continue;
        total = function->stack.items[i].is_spill_slot ? &spills : &variables;
        total->count++;
        total->bytes += function->stack.items[i].size;
    }
    if (variables.count)
        put_format(&contents, "%llu smaller variable%s (%llu bytes), ", variables.count,
                   variables.count == 1 ? "" : "s", variables.bytes);
    fail_at(function, (Origin){0},
            "the stack frame takes %llu bytes, and the limit is %llu: %s%llu spill slot%s (%llu bytes); %s",
            (unsigned long long)frame->bytes, (unsigned long long)limit, buffer_string(&contents),
            spills.count, spills.count == 1 ? "" : "s", spills.bytes,
            limit == 1U << (OFFSET_BITS - 1)
                ? "no instruction can reach further"
                : "keep large variables in a per-CPU map, or, outside the kernel, raise -bpf-stack-size");
    buffer_release(&contents);
    return false;
}

/* Rewrites one operand that names a stack object. An address is computed by adding a negative offset, since
 * the verifier refuses a subtraction from a stack pointer. */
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
    set_address(reference, BPF_R(10), offset);
    return true;
}

/* The verifier wants every path to end in a jump or an exit, even after a trap, so a block without successors
 * gets an exit. Inline assembly that ends such a block has its own, and a second would be unreachable. */
static void terminate_dead_ends(Function *function)
{
    FOR_EACH_BLOCK (block, function) {
        bool is_only_a_label = !block->first && (block->is_ir_address_taken || block->is_address_taken);
        const Instruction *last = block->last;
        bool is_terminated = last && (instruction_is(last, BARRIER) || last->opcode == INLINEASM);
        if (!block->successors.count && !is_only_a_label && !is_terminated)
            insert_in_block(block, NULL, make_instruction(function, BPF_RET, NULL, 0));
    }
}

bool bpf_lay_out_frame(Function *function)
{
    uint64_t limit = MIN(function->module->stack_limit ? function->module->stack_limit : KERNEL_LIMIT,
                         1U << (OFFSET_BITS - 1));
    FrameLayout frame;
    if (!scan_frame(function, &frame) || !place_stack_objects(function, &frame, 0, limit, FROM_FRAME_POINTER))
        return false;
    if (frame.bytes > limit)
        return fail_frame_too_large(function, &frame, limit);
    function->frame_size = frame.bytes;
    for (uint32_t i = 0; i < frame.references.count; i++)
        if (!resolve_reference(function, frame.references.items[i]))
            return false;
    terminate_dead_ends(function);
    return true;
}
