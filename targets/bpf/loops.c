/* The verifier searches the code depth first, and Linux 6.1 lets only a jump lead back to where the search
 * has been (push_insn in kernel/bpf/verifier.c). So a block that closes a loop by running into the next one
 * gets a jump there, which the kernel removes again. */
#include "codegen/branches.h"
#include "targets/bpf/codegen.h"

typedef struct Visit {
    Block *from;
    uint32_t ways_taken;
    bool is_seen, is_open;
} Visit;

/* The verifier tries this way before any branch. NULL if there is none. */
static Block *straight_on(const Block *block)
{
    return block->last && block->last->opcode == BPF_JMP ? branch_target(block->function, block->last)->block
                                                         : fall_through(block);
}

static bool ends_in_jump(const Block *block)
{
    return block->last && instruction_is(block->function, block->last, TERMINATES);
}

void bpf_close_loops(Function *function)
{
    Visit *visits =
        function->first->next ? ARENA_ARRAY(&function->arena, Visit, function->block_count) : NULL;
    for (Block *block = visits ? function->first : NULL; block;) {
        Visit *visit = &visits[block->id];
        uint32_t way = visit->ways_taken++;
        visit->is_seen = true;
        visit->is_open = way <= block->successors.count;
        if (!visit->is_open) {
            block = visit->from;
            continue;
        }
        Block *to = way ? block->successors.items[way - 1].block : straight_on(block);
        if (to && !visits[to->id].is_seen) {
            visits[to->id].from = block;
            block = to;
        } else if (to && !way && visits[to->id].is_open && !ends_in_jump(block)) {
            add_jump(block, to);
        }
    }
}
