/* The dominator tree against its definition, on random graphs and after changes to them. */
#include "tests/harness/unit.h"

#include "mir/analysis/loops.h"
#include "mir/verify/verifier.h"

enum { GRAPHS = 400, MOST_BLOCKS = 14, CHAIN = 200000 };

static uint32_t random_below(uint64_t *state, uint32_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}

/* A bit for each block that can be reached from `block` without going through `avoided`. */
static uint32_t reach(const Block *block, const Block *avoided, uint32_t seen)
{
    if (block == avoided || seen >> block->id & 1)
        return seen;
    seen |= 1U << block->id;
    for (uint32_t i = 0; i < block->successors.count; i++)
        seen = reach(block->successors.items[i].block, avoided, seen);
    return seen;
}

static void check_tree(Function *function)
{
    const DominatorNode *tree = dominator_tree(function);
    uint32_t reached = reach(function->first, NULL, 0);
    FOR_EACH_BLOCK (block, function) {
        ck_assert(block_is_reached(tree, block) == (reached >> block->id & 1));
        uint32_t dominated = reached & ~reach(function->first, block, 0), claimed = 0;
        FOR_EACH_BLOCK (other, function)
            if (block_is_reached(tree, other) && block_dominates(tree, block, other))
                claimed |= 1U << other->id;
        ck_assert_uint_eq(claimed, dominated);
    }
}

static void with_function(void (*test)(Function *function, uint64_t seed), uint64_t seed)
{
    static const Target target = {0};
    Symbol symbol = {0};
    gisel_context *context = gisel_context_create(NULL);
    Module *module = module_create(context);
    module->target = &target;
    Function *function = function_create(module, &symbol);
    test(function, seed);
    function_destroy(function);
    module_destroy(module);
    gisel_context_destroy(context);
}

static void random_graph(Function *function, uint64_t state)
{
    Block *blocks[MOST_BLOCKS];
    uint32_t count = 1 + random_below(&state, MOST_BLOCKS);
    for (uint32_t i = 0; i < count; i++)
        blocks[i] = block_create(function, NULL);
    for (uint32_t edges = 2 * count; edges; edges--) {
        Block *from = blocks[random_below(&state, count)];
        block_add_successor(from, blocks[random_below(&state, count)]);
    }
    check_tree(function);

    /* The tree is kept, and each kind of change to the graph must discard it. */
    ck_assert_ptr_eq(dominator_tree(function), dominator_tree(function));
    Block *block = blocks[random_below(&state, count)];
    block_add_successor(block, blocks[random_below(&state, count)]);
    check_tree(function);
    block_remove_successor(block, block->successors.items[0].block);
    check_tree(function);
    block_append_successor(block, block_split(block, NULL));
    check_tree(function);
    block_set_successor(block, 0, blocks[random_below(&state, count)]);
    check_tree(function);
    block_truncate_successors(blocks[random_below(&state, count)], 0);
    check_tree(function);
    erase_unreachable_blocks(function);
    check_tree(function);
}

static void long_loop(Function *function, uint64_t length)
{
    for (block_create(function, NULL); length; length--) {
        Block *block = block_create(function, NULL);
        block_append_successor(block->previous, block);
        block_append_successor(block, function->first->next);
    }
    const DominatorNode *tree = dominator_tree(function);
    ck_assert_uint_eq(tree[function->last->id].parent, function->last->previous->id);
}

/* Redirects an edge behind the back of the kept loops, or of the kept dominator tree. */
static void stale_analysis(Function *function, uint64_t keeps_loops)
{
    Block *entry = block_create(function, NULL), *middle = block_create(function, NULL);
    Block *exit = block_create(function, NULL);
    block_append_successor(entry, middle);
    block_append_successor(middle, exit);
    Verifier verifier = {function};
    LoopInfo loops;
    ck_assert(analyze_loops(&loops, function) && dominator_tree(function) && verify_flow_analyses(&verifier));
    block_append_successor(exit, middle);
    ck_assert(keeps_loops ? analyze_loops(&loops, function) && loops.has_loops
                          : dominator_tree(function) != NULL);
    entry->successors.items[0].block = exit;
    ck_assert(!verify_flow_analyses(&verifier));
    ck_assert_ptr_nonnull(strstr(gisel_context_error(function->context), "its analyses were kept"));
}

START_TEST(the_verifier_finds_stale_analyses)
{
    with_function(stale_analysis, true);
    with_function(stale_analysis, false);
}
END_TEST

START_TEST(matches_the_definition)
{
    for (uint64_t seed = 1; seed <= GRAPHS; seed++)
        with_function(random_graph, seed);
}
END_TEST

START_TEST(needs_no_stack_for_a_deep_tree)
{
    with_function(long_loop, CHAIN);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, matches_the_definition);
    tcase_add_test(tests, the_verifier_finds_stale_analyses);
    tcase_add_test(tests, needs_no_stack_for_a_deep_tree);
}
