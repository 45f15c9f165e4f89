/* The pass loop-reduce, on generic MIR: strength reduction of addresses. In a loop with the induction
 * variable i, the address base + i * size becomes a pointer with a PHI of its own, which steps along with i.
 *
 * The induction variable stays, and still ends the loop. It must start at a constant, so that the pointer's
 * first value needs no multiplication. The loop must call nothing, since a pointer that lives across a call
 * takes a callee-saved register or a spill. */
#include "combiner/rewriter.h"
#include "mir/analysis/loops.h"

/* Each pointer takes a register all through the loop, which pays only in a small loop. */
enum { MAX_BLOCKS = 8, MAX_INSTRUCTIONS = 256, MAX_POINTERS = 3 };
/* The step and the first offset should fit an instruction's immediate, or they too would take registers. */
enum { STEP_BITS = 16, START_BITS = 32 };

/* The values start, start + step, start + 2 * step... of a PHI with these two predecessors. */
typedef struct Induction {
    uint64_t start, step;
    Block *preheader, *latch;
} Induction;

typedef struct StrengthReducer {
    Builder builder;
    Arena scratch;
    LoopInfo loops;      /* Computed for the first candidate, as most functions have none. */
    const CfgNode *loop; /* The current loop, once it is known to be small; else NULL. */
} StrengthReducer;

/* Matches i = G_PHI(constant, G_ADD(i, constant)), with the inputs in either order. */
static bool match_induction(const Function *function, const Instruction *phi, Induction *found)
{
    if (phi->opcode != G_PHI || phi->operand_count != 5)
        return false;
    for (uint32_t stepped = 1, initial = 3; stepped <= 3; stepped += 2, initial -= 2) {
        const Instruction *next = def_at(function, phi, stepped);
        int64_t start, step;
        if (next->opcode == G_ADD && register_at(next, 1) == register_at(phi, 0) &&
            is_constant(function, register_at(next, 2), &step) &&
            is_constant(function, register_at(phi, initial), &start)) {
            *found = (Induction){(uint64_t)start, (uint64_t)step, phi->operands[initial + 1].block,
                                 phi->operands[stepped + 1].block};
            return true;
        }
    }
    return false;
}

/* Matches i * constant or i << constant, where i is an induction variable of `header`. */
static bool match_scaled_induction(const Function *function, const Instruction *offset, const Block *header,
                                   Induction *found)
{
    int64_t value;
    if ((offset->opcode != G_SHL && offset->opcode != G_MUL) ||
        def_at(function, offset, 1)->block != header ||
        !is_constant(function, register_at(offset, 2), &value) ||
        (offset->opcode == G_SHL && (uint64_t)value >= STEP_BITS) ||
        !match_induction(function, def_at(function, offset, 1), found))
        return false;
    uint64_t size = offset->opcode == G_SHL ? (uint64_t)1 << value : (uint64_t)value;
    found->start *= size;
    found->step *= size;
    return fits_signed((int64_t)found->step, STEP_BITS) && fits_signed((int64_t)found->start, START_BITS);
}

static bool is_in_loop(const StrengthReducer *r, const Block *block)
{
    const CfgNode *node = block ? r->loops.of_block[block->id] : NULL;
    return node && loop_contains(r->loop, node);
}

/* Makes the header's loop the current one. Returns false unless the loop is small and calls nothing. Floating
 * point may yet become a call. */
static bool enter_loop(StrengthReducer *r, Block *header, const Induction *induction)
{
    if (!r->loops.count && !analyze_loops(&r->loops, header->function, &r->scratch))
        return false;
    const CfgNode *loop = r->loop = r->loops.of_block[header->id];
    if (!loop || loop->loop_end - loop > MAX_BLOCKS || header->is_inline_asm_target ||
        !is_in_loop(r, induction->latch) || is_in_loop(r, induction->preheader))
        return false;
    uint32_t size = 0;
    for (const CfgNode *node = loop; node < loop->loop_end; node++) {
        for (const Instruction *at = node->block->first; at; at = at->next) {
            size += !opcode_is(at->opcode, DEBUG);
            if (size > MAX_INSTRUCTIONS || instruction_is(header->function, at, CALLS | EFFECTS | FLOATING))
                return false;
        }
    }
    return true;
}

/* Returns the base as a value for the end of the preheader, or NO_REGISTER if it may change in the loop. */
static Value invariant_base(StrengthReducer *r, Register base)
{
    Builder *b = &r->builder;
    const Instruction *def = register_def(b->function, base);
    int64_t offset = 0;
    if (def->opcode == G_PTR_ADD && is_in_loop(r, def->block) &&
        is_constant(b->function, register_at(def, 2), &offset)) {
        base = register_at(def, 1);
        def = register_def(b->function, base);
    }
    if (def->opcode == G_GLOBAL_VALUE || def->opcode == G_FRAME_INDEX)
        base = build_address(b, type_of(b, base), def->operands[1]);
    else if (is_in_loop(r, def->block))
        return NO_REGISTER;
    return build_offset(b, base, offset);
}

/* The increment goes just after the address's only use, if that is a load or store in the same block, where a
 * target can fold it into a post-increment. Otherwise it goes to the end of the latch. */
static void move_to_increment(Builder *b, const Instruction *address, Block *latch)
{
    const Instruction *user = only_user(b->function, register_at(address, 0));
    if (user && user->block == address->block && user->next &&
        instruction_is(b->function, user, LOADS | STORES))
        builder_move(b, user->block, user->next);
    else
        builder_move(b, latch, block_first_terminator(latch));
}

/* Replaces a G_PTR_ADD by a new PHI. Returns false if its base is not invariant. */
static bool reduce_address(StrengthReducer *r, Instruction *address, const Induction *offset)
{
    Builder *b = &r->builder;
    b->origin = address->origin;
    builder_move(b, offset->preheader, block_first_terminator(offset->preheader));
    Value base = invariant_base(r, register_at(address, 1));
    if (!base)
        return false;
    Register start = build_offset(b, base, (int64_t)offset->start);
    Instruction *phi = build_phi(b, r->loop->block, type_of(b, start), 2);
    move_to_increment(b, address, offset->latch);
    Register next = build_offset(b, register_at(phi, 0), (int64_t)offset->step);
    add_incoming(b->function, phi, start, offset->preheader);
    add_incoming(b->function, phi, next, offset->latch);
    register_replace(b->function, register_at(address, 0), register_at(phi, 0));
    return true;
}

/* Looks for addresses only in the header and the latch, which surely run in each iteration. */
static void reduce_loop(StrengthReducer *r, Block *header, const Induction *counter)
{
    Function *function = header->function;
    Block *blocks[] = {header, counter->latch};
    uint32_t pointer_count = 0;
    r->loop = NULL;
    for (uint32_t i = 0; i < (header == counter->latch ? 1 : 2); i++) {
        uint32_t size = 0;
        for (Instruction *at = blocks[i]->first; at && pointer_count < MAX_POINTERS; at = at->next) {
            size += !opcode_is(at->opcode, DEBUG);
            if (size > MAX_INSTRUCTIONS)
                return;
            Induction offset;
            if (at->opcode != G_PTR_ADD ||
                !match_scaled_induction(function, def_at(function, at, 2), header, &offset) ||
                offset.latch != counter->latch || !register_use_count(function, register_at(at, 0)) ||
                !is_unconstrained(function, register_at(at, 0)))
                continue;
            if (function->context->failed || (!r->loop && !enter_loop(r, header, counter)))
                return;
            if (reduce_address(r, at, &offset))
                pointer_count++;
        }
    }
}

bool reduce_strength(Function *function)
{
    StrengthReducer reducer = {builder_make(function), arena_make(function->context)};
    FOR_EACH_BLOCK (block, function) {
        for (const Instruction *phi = block->first; phi && phi->opcode == G_PHI; phi = phi->next) {
            Induction counter;
            if (match_induction(function, phi, &counter)) {
                reduce_loop(&reducer, block, &counter);
                break;
            }
        }
    }
    arena_clear(&reducer.scratch);
    return !function->context->failed;
}
