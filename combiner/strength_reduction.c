/* Strength reduction: in a loop that counts i, the address base + i * size becomes a pointer of its own,
 * which steps along with i.
 *
 * The counter stays, and still ends the loop. It starts at a constant, and the loop calls nothing, so a BPF
 * verifier knows the pointer's offset in each round as exactly as it knew the index. */
#include "combiner/rewriter.h"

/* Each pointer takes a register all through the loop, which pays only in a small one. */
enum { MOST_BLOCKS = 8, MOST_INSTRUCTIONS = 256, MOST_POINTERS = 3 };

typedef struct Loop {
    Block *header, *entrance, *latch;
    const Block *blocks[MOST_BLOCKS];
    uint32_t block_count, pointer_count;
} Loop;

/* An offset of first, first + step, first + 2 step... */
typedef struct Progression {
    uint64_t first, step;
    Block *entrance, *latch;
} Progression;

static bool is_counter(const Function *function, const Instruction *phi, Progression *found)
{
    for (uint32_t i = 1; phi->opcode == G_PHI && phi->operand_count == 5 && i <= 3; i += 2) {
        const Instruction *next = def_at(function, phi, i);
        int64_t first, step;
        if (next->opcode == G_ADD && register_at(next, 1) == register_at(phi, 0) &&
            is_constant(function, register_at(next, 2), &step) &&
            is_constant(function, register_at(phi, 4 - i), &first)) {
            *found = (Progression){(uint64_t)first, (uint64_t)step, phi->operands[5 - i].block,
                                   phi->operands[i + 1].block};
            return true;
        }
    }
    return false;
}

static bool is_scaled_counter(const Function *function, const Instruction *offset, const Block *header,
                              Progression *found)
{
    int64_t value;
    if ((offset->opcode != G_SHL && offset->opcode != G_MUL) ||
        def_at(function, offset, 1)->block != header ||
        !is_constant(function, register_at(offset, 2), &value) ||
        (offset->opcode == G_SHL && (uint64_t)value >= 16) ||
        !is_counter(function, def_at(function, offset, 1), found))
        return false;
    uint64_t size = offset->opcode == G_SHL ? (uint64_t)1 << value : (uint64_t)value;
    found->first *= size;
    found->step *= size;
    return fits_signed((int64_t)found->step, 16) && fits_signed((int64_t)found->first, 32);
}

static bool is_inside(const Loop *loop, const Block *block)
{
    for (uint32_t i = 0; i < loop->block_count; i++)
        if (loop->blocks[i] == block)
            return true;
    return false;
}

/* Lists the blocks from the latch back to the header. False unless the loop is small and calls nothing. */
static bool survey_loop(Loop *loop, const BlockList *predecessors)
{
    uint32_t size = 0;
    loop->blocks[loop->block_count++] = loop->latch;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        const Block *block = loop->blocks[i];
        for (const Instruction *at = block->first; at; at = at->next)
            if (instruction_is(block->function, at, CALLS | EFFECTS | FLOATING) ||
                (size += !opcode_is(at->opcode, DEBUG)) > MOST_INSTRUCTIONS)
                return false;
        for (uint32_t j = 0; block != loop->header && j < predecessors[block->id].count; j++) {
            const Block *from = predecessors[block->id].items[j];
            if (is_inside(loop, from))
                continue;
            if (loop->block_count == MOST_BLOCKS)
                return false;
            loop->blocks[loop->block_count++] = from;
        }
    }
    return !is_inside(loop, loop->entrance) && !loop->header->is_inline_asm_target;
}

/* The base, as a value for the end of the entrance. NO_REGISTER if it may change in the loop. */
static Value invariant_base(Builder *b, const Loop *loop, Register base)
{
    const Instruction *def = register_def(b->function, base);
    int64_t offset = 0;
    if (def->opcode == G_PTR_ADD && is_inside(loop, def->block) &&
        is_constant(b->function, register_at(def, 2), &offset)) {
        base = register_at(def, 1);
        def = register_def(b->function, base);
    }
    if (def->opcode == G_GLOBAL_VALUE || def->opcode == G_FRAME_INDEX)
        base = build_address(b, type_of(b, base), def->operands[1]);
    else if (is_inside(loop, def->block))
        return NO_REGISTER;
    return build_offset(b, base, offset);
}

/* Just after the only use, where a machine may step the pointer as part of the access. Else NULL. */
static Instruction *place_after_use(const Function *function, const Instruction *address)
{
    if (register_use_count(function, register_at(address, 0)) != 1)
        return NULL;
    Operand *use = register_info(function, register_at(address, 0))->first_use;
    while (use->flags & IS_DEBUG_USE)
        use = use->next_use;
    const Instruction *user = operand_instruction(use);
    return user->block == address->block && instruction_is(function, user, LOADS | STORES) ? user->next
                                                                                           : NULL;
}

static void step_pointer(Builder *b, Loop *loop, Instruction *address, Progression offsets)
{
    Function *function = b->function;
    b->origin = address->origin;
    builder_move(b, loop->entrance, block_first_terminator(loop->entrance));
    Value base = invariant_base(b, loop, register_at(address, 1));
    if (!base)
        return;
    Register first = build_offset(b, base, (int64_t)offsets.first);
    Instruction *phi = build_phi(b, loop->header, type_of(b, first), 2);
    Instruction *place = place_after_use(function, address);
    builder_move(b, place ? place->block : loop->latch, place ? place : block_first_terminator(loop->latch));
    Register next = build_offset(b, register_at(phi, 0), (int64_t)offsets.step);
    add_incoming(function, phi, first, loop->entrance);
    add_incoming(function, phi, next, loop->latch);
    register_replace(function, register_at(address, 0), register_at(phi, 0));
    loop->pointer_count++;
}

/* Only the header and the latch surely run in each round. */
static void reduce_loop(Builder *b, Loop loop, const BlockList **predecessors)
{
    Function *function = b->function;
    for (Block *block = loop.header; block; block = block == loop.latch ? NULL : loop.latch) {
        uint32_t size = 0;
        for (Instruction *at = block->first; at && loop.pointer_count < MOST_POINTERS; at = at->next) {
            Progression offsets;
            if ((size += !opcode_is(at->opcode, DEBUG)) > MOST_INSTRUCTIONS)
                return;
            if (at->opcode != G_PTR_ADD ||
                !is_scaled_counter(function, def_at(function, at, 2), loop.header, &offsets) ||
                offsets.latch != loop.latch || !register_use_count(function, register_at(at, 0)) ||
                !is_unconstrained(function, register_at(at, 0)))
                continue;
            if (!*predecessors)
                *predecessors = block_predecessors(function);
            if (function->context->failed || (!loop.block_count && !survey_loop(&loop, *predecessors)))
                return;
            step_pointer(b, &loop, at, offsets);
        }
    }
}

bool reduce_strength(Function *function)
{
    Builder builder = builder_make(function);
    const BlockList *predecessors = NULL;
    FOR_EACH_BLOCK (block, function) {
        Progression counter = {0};
        const Instruction *phi = block->first;
        while (phi && phi->opcode == G_PHI && !is_counter(function, phi, &counter))
            phi = phi->next;
        if (phi && phi->opcode == G_PHI)
            reduce_loop(&builder, (Loop){block, counter.entrance, counter.latch}, &predecessors);
    }
    return !function->context->failed;
}
