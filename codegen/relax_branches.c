/* The pass branch-relaxation, for a target without a hook of its own. It needs the final order of the blocks,
 * and leaves each branch within the range of its field. A conditional branch that is out of range goes
 * through a jump, and a jump that is out of range becomes the target's `long_jump`.
 *
 * Relaxing one branch can put others out of range. The first rounds measure exactly, and so relax no more
 * than is needed. Should those not suffice, a last round measures as if every branch were relaxed, which
 * keeps the time linear. */
#include "codegen/branches.h"
#include "codegen/codegen.h"
#include "codegen/mc/emit.h"
#include "mir/text/error.h"

enum { EXACT_ROUNDS = 4 };

/* Returns the distance in bytes that a branch can span in either direction, or UINT64_MAX if it has no
 * PC-relative field of up to 32 bits. The branch's own size is subtracted, so the result holds whether the
 * offset counts from the start or the end of the branch. */
static uint64_t reach_of(const Function *function, Opcode opcode)
{
    const TargetMC *mc = function->target->mc;
    const TargetSignature *signature =
        opcode < FIRST_TARGET_OPCODE ? NULL : target_opcode(function->target, opcode)->signature;
    for (uint32_t i = 0; signature && i < signature->operand_count; i++) {
        const OperandField *field = signature->fields[i];
        if (!field || !field->is_relative || field->range.bits > 32)
            continue;
        uint64_t bytes = ((uint64_t)1 << (field->range.bits - 1)) * (mc->counts_from_start ? 1U : mc->unit);
        return bytes - MIN(bytes, encoding_of(mc, opcode)->size);
    }
    return UINT64_MAX;
}

uint64_t block_size(const Block *block)
{
    const TargetMC *mc = block->function->target->mc;
    uint64_t bytes = 0;
    for (const Instruction *at = block->first; at; at = at->next)
        bytes += UNLIKELY(at->opcode < FIRST_TARGET_OPCODE) ? instruction_size(block->function, at)
                                                            : encoding_of(mc, at->opcode)->size;
    return bytes;
}

/* Whether the function's code may be longer than `limit` bytes. A block's alignment bounds the padding before
 * it. */
static bool may_exceed(const Function *function, uint64_t limit)
{
    uint64_t bytes = 0;
    for (const Block *block = function->first; block && bytes <= limit; block = block->next)
        bytes += block->alignment + block_size(block);
    return bytes > limit;
}

/* A conservative estimate: frame layout and relaxation may each turn one instruction into several, so the
 * code is assumed to grow by a factor of up to MOST_GROWTH. */
bool may_need_long_jumps(const Function *function)
{
    enum { MOST_GROWTH = 8 };
    const TargetCodegen *codegen = function->target->codegen;
    return codegen->long_jump && function->target->mc && function->first->next &&
           may_exceed(function, reach_of(function, codegen->jump) / MOST_GROWTH);
}

/* Redirects a conditional branch to a new block, a trampoline, that jumps to the branch's destination.
 * Returns the trampoline. A branch that can be inverted skips over the trampoline instead. */
static Block *branch_through_jump(Block *block, Instruction *branch)
{
    Function *function = block->function;
    Block *otherwise = fall_through(block), *destination = branch_target(branch)->block;
    Block *trampoline = block_create(function, block);
    redirect_block(block, destination, trampoline);
    block_append_successor(trampoline, destination);
    add_jump(trampoline, destination);
    attach_jump(block, otherwise);
    return trampoline;
}

/* Relaxes the block's last branch if it cannot reach `distance` bytes. `growth` is the most bytes that
 * relaxing a branch adds. Returns whether anything changed. */
static bool relax_branch(Block *block, uint64_t distance, uint64_t growth)
{
    Function *function = block->function;
    const TargetCodegen *codegen = function->target->codegen;
    Instruction *branch = block->last;
    if (distance <= reach_of(function, branch->opcode) || branch->opcode == codegen->long_jump)
        return false;
    if (branch->opcode != codegen->jump)
        branch = branch_through_jump(block, branch)->last;
    if (!branch || distance + growth <= reach_of(function, codegen->jump))
        return true;
    if (!codegen->long_jump)
        return fail_on(function, branch, "split the function, or describe a 'long_jump'",
                       "this jump cannot reach its destination");
    instruction_set_opcode(function, branch, codegen->long_jump);
    return true;
}

/* Measures each block as `slack` bytes longer than it is. Returns whether any branch was relaxed. */
static bool relax_once(Function *function, uint64_t slack, uint64_t growth)
{
    uint64_t *starts = ARENA_ARRAY(&function->arena, uint64_t, function->block_count);
    uint64_t *ends = ARENA_ARRAY(&function->arena, uint64_t, function->block_count), position = 0;
    if (!starts || !ends)
        return false;
    FOR_EACH_BLOCK (block, function) {
        starts[block->id] = position;
        ends[block->id] = position += block->alignment + block_size(block) + slack;
    }
    bool has_changed = false;
    for (Block *block = function->first, *next; block && !function->context->failed; block = next) {
        next = block->next;
        const Operand *target = block->last ? branch_target(block->last) : NULL;
        if (!target)
            continue;
        /* The distance is an upper bound. Going forward, it includes the branch itself and the padding before
         * the destination. */
        uint64_t from = ends[block->id], to = starts[target->block->id];
        uint64_t distance =
            to < from ? from - to
                      : to - from + target->block->alignment + instruction_size(function, block->last);
        has_changed |= relax_branch(block, distance, growth);
    }
    return has_changed && !function->context->failed;
}

bool relax_branches(Function *function)
{
    const TargetCodegen *codegen = function->target->codegen;
    const TargetMC *mc = function->target->mc;
    uint64_t least_reach = UINT64_MAX;
    if (mc)
        FOR_EACH_BLOCK (block, function)
            for (const Instruction *at = block_first_terminator(block); at; at = at->next)
                least_reach = MIN(least_reach, reach_of(function, at->opcode));
    if (least_reach == UINT64_MAX || !may_exceed(function, least_reach))
        return !function->context->failed;
    /* The most bytes that relaxing one branch adds: the trampoline's jump, and a jump over the trampoline if
     * the branch cannot be inverted. */
    uint64_t growth =
        encoding_of(mc, codegen->jump)->size +
        (uint64_t)encoding_of(mc, codegen->long_jump ? codegen->long_jump : codegen->jump)->size;
    bool has_changed = true;
    for (unsigned round = 0; has_changed && round <= EXACT_ROUNDS; round++) {
        isolate_jumps(function);
        has_changed = relax_once(function, round == EXACT_ROUNDS ? growth : 0, growth);
    }
    return !function->context->failed;
}
