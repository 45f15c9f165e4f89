/* Assigns offsets to stack objects, for the pass prologepilog. Frames grow down from the frame pointer. */
#include "codegen/frame.h"

#include "mir/builder/calls.h"
#include "support/limits.h"

#include <stdlib.h>

/* Collects the instruction's references to stack objects. A call frame pseudo-instruction is measured and
 * erased instead. */
static void scan_instruction(Function *function, FrameLayout *frame, Instruction *instruction)
{
    const Convention *convention = function->target->convention;
    if (instruction->opcode == convention->frame_setup || instruction->opcode == convention->frame_destroy) {
        frame->argument_bytes = MAX(frame->argument_bytes, (uint32_t)instruction->operands[0].immediate);
        instruction_erase(function, instruction);
        return;
    }
    for (Operand *operand = instruction->operands;
         operand < instruction->operands + instruction->operand_count; operand++) {
        if (operand->kind != OPERAND_STACK && operand->kind != OPERAND_FIXED_STACK)
            continue;
        if (operand->kind == OPERAND_STACK)
            frame->use_counts[operand->index]++;
        ARRAY_PUSH(&function->arena, frame->references, operand);
    }
}

/* An object is aligned as far as its size allows, up to a word. That costs no padding, and C programs often
 * access an array of bytes in larger pieces. */
static void raise_alignments(Function *function)
{
    for (uint32_t i = 0; i < function->stack.count; i++) {
        FrameObject *object = &function->stack.items[i];
        uint64_t sizes = object->size | function->target->codegen->word_bytes;
        object->alignment = MAX(object->alignment, (uint64_t)1 << __builtin_ctzll(sizes));
    }
}

static void place_object(FrameLayout *frame, FrameObject *object, uint64_t alignment)
{
    frame->bytes = MIN(round_up(frame->bytes + object->size, alignment), LIMIT_OBJECT_BYTES);
    object->offset = -(int64_t)frame->bytes;
}

/* Places the used objects within a range of sizes. The most aligned come first, which minimizes padding. */
static void place_group(Function *function, FrameLayout *frame, uint64_t min_size, uint64_t max_size)
{
    uint64_t alignments = 0; /* A bit for each alignment that occurs. */
    for (uint32_t i = 0; i < function->stack.count; i++)
        alignments |= function->stack.items[i].alignment;
    while (alignments) {
        uint64_t alignment = (uint64_t)1 << floor_log2(alignments);
        alignments -= alignment;
        for (uint32_t i = 0; i < function->stack.count; i++) {
            FrameObject *object = &function->stack.items[i];
            if (!frame->use_counts[i] || object->alignment != alignment || object->size < min_size ||
                object->size > max_size)
                continue;
            place_object(frame, object, alignment);
        }
    }
}

typedef struct RankedObject {
    FrameObject *object;
    uint64_t bytes_per_use;
} RankedObject;

static int by_falling_bytes_per_use(const void *left, const void *right)
{
    const RankedObject *a = left, *b = right;
    if (a->bytes_per_use != b->bytes_per_use)
        return a->bytes_per_use > b->bytes_per_use ? -1 : 1;
    return a->object < b->object ? -1 : 1;
}

/* Places the used objects of at least `min_size` bytes. Those with the most uses for their size come last. */
static void place_by_density(Function *function, FrameLayout *frame, uint64_t min_size)
{
    ARRAY(RankedObject) ranked = {0};
    for (uint32_t i = 0; i < function->stack.count; i++) {
        FrameObject *object = &function->stack.items[i];
        if (frame->use_counts[i] && object->size >= min_size)
            ARRAY_PUSH(&function->arena, ranked, (RankedObject){object, object->size / frame->use_counts[i]});
    }
    if (ranked.count > 1)
        qsort(ranked.items, ranked.count, sizeof *ranked.items, by_falling_bytes_per_use);
    for (uint32_t i = 0; i < ranked.count; i++)
        place_object(frame, ranked.items[i].object, ranked.items[i].object->alignment);
}

/* The layout with a stack protector. An overrun goes upwards, and must meet the guard before anything but
 * another buffer. The translator has numbered the objects with those most likely to overflow first, and spill
 * slots come after them. The guard takes the largest alignment, so that no padding lies between it and the
 * first buffer. */
static void place_below_protector(Function *function, FrameLayout *frame, FrameObject *protector)
{
    uint64_t alignment = 1;
    for (uint32_t i = 0; i < function->stack.count; i++)
        alignment = MAX(alignment, function->stack.items[i].alignment);
    place_object(frame, protector, alignment);
    for (uint32_t i = 0; i < function->stack.count; i++) {
        FrameObject *object = &function->stack.items[i];
        if (frame->use_counts[i] && object != protector)
            place_object(frame, object, object->alignment);
    }
}

bool place_stack_objects(Function *function, FrameLayout *frame, uint64_t reserved, uint64_t small,
                         FrameBase base)
{
    *frame = (FrameLayout){.use_counts = ARENA_ARRAY(&function->arena, uint32_t, function->stack.count),
                           .bytes = reserved};
    if (!frame->use_counts)
        return false;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            scan_instruction(function, frame, instruction);
    raise_alignments(function);
    FrameObject *protector = frame_protector(function);
    if (protector) {
        place_below_protector(function, frame, protector);
    } else if (base == FROM_STACK_POINTER) {
        place_by_density(function, frame, small + 1);
        place_group(function, frame, 0, small);
    } else {
        place_group(function, frame, 0, small);
        place_group(function, frame, small + 1, UINT64_MAX);
    }
    function->has_frame = true;
    return !function->context->failed;
}

/* Returns the immediate operand that follows a reference to a stack object, or NULL. */
static Operand *offset_after(Operand *reference)
{
    bool has_next = reference->position + 1 < operand_instruction(reference)->operand_count;
    return has_next && reference[1].kind == OPERAND_IMMEDIATE ? reference + 1 : NULL;
}

int64_t frame_offset(const Function *function, Operand *reference)
{
    const FrameObject *objects =
        reference->kind == OPERAND_STACK ? function->stack.items : function->fixed_stack.items;
    const Operand *added = offset_after(reference);
    return (int64_t)((uint64_t)objects[reference->index].offset + (uint64_t)(added ? added->immediate : 0));
}

void set_address(Function *function, Operand *reference, Register base, int64_t offset)
{
    Operand *added = offset_after(reference);
    if (added)
        added->immediate = offset;
    instruction_set_operand(function, operand_instruction(reference), reference->position, read_from(base));
}
