/* Assigns offsets to stack objects, for the pass prologepilog. Frames grow down from the frame pointer. */
#include "codegen/frame.h"

#include "mir/builder/calls.h"
#include "support/limits.h"
#include "support/sort.h"

bool begin_frame_scan(Function *function, FrameLayout *frame)
{
    const Convention *convention = function->target->convention;
    *frame = (FrameLayout){.use_counts = ARENA_ARRAY(&function->arena, uint32_t, function->stack.count),
                           .frame_setup = convention->frame_setup,
                           .frame_destroy = convention->frame_destroy,
                           .has_objects = function->stack.count || function->fixed_stack.count};
    return frame->use_counts;
}

bool scan_frame(Function *function, FrameLayout *frame)
{
    if (!begin_frame_scan(function, frame))
        return false;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            scan_for_frame(function, frame, instruction);
    return !function->context->failed;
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

/* Places the used objects of at least `min_size` bytes. Those with the most uses for their size come last. */
static void place_by_density(Function *function, FrameLayout *frame, uint64_t min_size)
{
    FrameObject *objects = function->stack.items;
    ARRAY(SortItem) large = {0}; /* The key is complemented, to sort by falling bytes per use. */
    for (uint32_t i = 0; i < function->stack.count; i++)
        if (frame->use_counts[i] && objects[i].size >= min_size)
            ARRAY_PUSH(&function->arena, large,
                       (SortItem){~(objects[i].size / frame->use_counts[i]), &objects[i]});
    const SortItem *sorted = sort_by_key(large.items, large.count, &function->arena);
    for (uint32_t i = 0; sorted && i < large.count; i++) {
        FrameObject *object = sorted[i].object;
        place_object(frame, object, object->alignment);
    }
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
    frame->bytes = reserved;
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
