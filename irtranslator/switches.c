/* Lowers a switch, much as LLVM's SwitchLowering does. The cases are grouped into clusters: consecutive cases
 * with one destination form a range, and a dense run of ranges forms a jump table. A balanced binary search
 * then finds the cluster.
 *
 * Cases are ordered by keys. A key is the value, with its sign bit flipped if the search compares as signed,
 * so that keys are always ordered as unsigned numbers. */
#include "irtranslator/translator.h"
#include "support/sort.h"

enum {
    LONGEST_SEQUENCE = 3, /* Up to this many clusters, testing each in turn is as fast as a search. */
    /* A jump table has at most ENTRIES_PER_CASE * cases + SPARE_ENTRIES entries, so its size is linear. */
    ENTRIES_PER_CASE = 4,
    SPARE_ENTRIES = 8,
    DEEPEST_SEARCH = 32, /* Each level halves a 32-bit count of clusters. */
};

typedef struct CaseCluster {
    Wide low, high;                   /* The first and the last key. */
    const IrBlock *target;            /* NULL for a jump table. */
    const struct CaseCluster *ranges; /* The ranges that a jump table covers. */
    uint32_t range_count;
} CaseCluster;

/* A node of the search: the clusters that the code in `block` has yet to tell apart. */
typedef struct SwitchSubtree {
    Block *block;
    uint32_t first, count;
    /* Earlier compares have shown that the key is not below the first cluster, or not above the last. */
    bool is_bounded_below, is_bounded_above;
} SwitchSubtree;

typedef struct SwitchLowering {
    Translator *t;
    Arena *arena;
    Register value;
    uint32_t bits;
    bool is_signed;
    Wide sign_flip; /* key = value ^ sign_flip */
    const IrBlock *default_block;
    bool is_exhaustive; /* The default is unreachable. */
    CaseCluster *clusters;
    uint32_t count;
} SwitchLowering;

/* high - low, saturated at UINT32_MAX. */
static uint64_t distance(const SwitchLowering *s, Wide low, Wide high)
{
    Wide difference = wide_subtract(s->arena, high, low);
    return wide_active_bits(difference) > 32 ? UINT32_MAX : wide_word(difference, 0);
}

/* Extends the value to the width of a register once, rather than for each compare. The search is signed if
 * the value needs no extension and a case is negative, which makes that case a small immediate. */
static void choose_width(SwitchLowering *s, const IrValue *terminator)
{
    const Convention *convention = s->t->module->target->convention;
    uint32_t bits = (uint32_t)terminator->operands[0]->type->number;
    bool has_half =
        bits <= type_bits(convention->half_word) && module_has(s->t->module, convention->half_word_features);
    s->bits = MAX(bits, type_bits(has_half ? convention->half_word : convention->word));
    for (uint32_t i = 2; i < terminator->operand_count && bits == s->bits; i += 2)
        s->is_signed |= wide_is_negative(terminator->operands[i]->bits);
    Wide one = wide_from_unsigned(s->arena, s->bits, 1);
    s->sign_flip = s->is_signed ? wide_shift_left(s->arena, one, s->bits - 1) : wide_zero(s->bits);
    s->value = build_resize(&s->t->builder, G_ZEXT, scalar_type(s->bits),
                            register_of(s->t, terminator->operands[0]));
}

/* Makes a cluster of each case, in the order of the keys. The operands of a switch are the value, the default
 * label, and a constant and a label for each case. */
static bool sort_cases(SwitchLowering *s, const IrValue *terminator)
{
    s->count = terminator->operand_count / 2 - 1;
    CaseCluster *cases = ARENA_ARRAY(s->arena, CaseCluster, s->count);
    SortItem *order = ARENA_ARRAY(s->arena, SortItem, s->count);
    s->clusters = ARENA_ARRAY(s->arena, CaseCluster, s->count);
    if (!cases || !order || !s->clusters)
        return false;
    for (uint32_t i = 0; i < s->count; i++) {
        Wide value = wide_extract(s->arena, terminator->operands[2 * i + 2]->bits, 0, s->bits, false);
        Wide key = wide_xor(s->arena, value, s->sign_flip);
        cases[i] = (CaseCluster){key, key, terminator->operands[2 * i + 3]->block};
        order[i].object = &cases[i];
    }
    /* The sort is stable, so sorting by each word in turn, from the lowest, orders keys of any width. */
    for (uint32_t word = 0; word < divide_up(s->bits, 64); word++) {
        for (uint32_t i = 0; i < s->count; i++)
            order[i].key = wide_word(((const CaseCluster *)order[i].object)->low, word);
        order = sort_by_key(order, s->count, s->arena);
        if (!order)
            return false;
    }
    for (uint32_t i = 0; i < s->count; i++)
        s->clusters[i] = *(const CaseCluster *)order[i].object;
    for (uint32_t i = 1; i < s->count; i++)
        if (wide_equal(s->clusters[i - 1].low, s->clusters[i].low))
            return REFUSE(s->t, "this switch has the same case twice");
    return !has_failed(s->t);
}

/* Merges consecutive cases with one destination, and drops the cases that go to the default. */
static void form_ranges(SwitchLowering *s)
{
    uint32_t kept = 0;
    for (const CaseCluster *next = s->clusters; next < s->clusters + s->count; next++) {
        CaseCluster *last = kept ? &s->clusters[kept - 1] : NULL;
        if (last && last->target == next->target && distance(s, last->high, next->low) == 1)
            last->high = next->high;
        else if (next->target != s->default_block)
            s->clusters[kept++] = *next;
    }
    s->count = kept;
}

/* How many of the ranges from `first` on are dense enough for one table. */
static uint32_t dense_run(const SwitchLowering *s, const CaseCluster *first, uint32_t available)
{
    uint32_t count = 0;
    for (uint64_t cases = 0; count < available; count++) {
        cases += distance(s, first[count].low, first[count].high) + 1;
        if (distance(s, first->low, first[count].high) >= cases * ENTRIES_PER_CASE + SPARE_ENTRIES)
            break;
    }
    return count;
}

/* Replaces each dense run of enough ranges with a jump table, greedily from the lowest key. */
static void form_tables(SwitchLowering *s)
{
    const Target *target = s->t->module->target;
    uint32_t fewest = MAX(target->fewest_jump_table_cases, 2), total = s->count;
    if (!target->fewest_jump_table_cases || !module_has(s->t->module, target->jump_table_features) ||
        total < fewest || (s->t->ir->attributes & IR_NO_JUMP_TABLES))
        return;
    const CaseCluster *ranges = arena_duplicate(s->arena, s->clusters, total * sizeof *ranges);
    s->count = 0;
    for (uint32_t i = 0, run; ranges && i < total; i += run) {
        run = dense_run(s, &ranges[i], total - i);
        run = run < fewest ? 1 : run;
        s->clusters[s->count++] =
            run == 1 ? ranges[i]
                     : (CaseCluster){ranges[i].low, ranges[i + run - 1].high, NULL, &ranges[i], run};
    }
}

static Register build_number(const SwitchLowering *s, Wide number)
{
    return build_wide_constant(&s->t->builder, scalar_type(s->bits), copy_to_function(s->t, number));
}

static Register build_key(const SwitchLowering *s, Wide key)
{
    return build_number(s, wide_xor(s->arena, key, s->sign_flip));
}

/* `condition` is signed, and is made unsigned for an unsigned search. */
static Register compare_with_key(const SwitchLowering *s, Condition condition, Wide key)
{
    return build_compare(&s->t->builder, s->is_signed ? condition : condition_unsigned(condition), s->value,
                         build_key(s, key));
}

static Register build_offset_in_cluster(const SwitchLowering *s, const CaseCluster *cluster)
{
    return build_binary(&s->t->builder, G_SUB, s->value, build_key(s, cluster->low), 0);
}

/* Builds the test that the value is in the cluster, leaving out a bound that is known to hold. */
static Register build_range_check(const SwitchLowering *s, const CaseCluster *cluster, bool is_bounded_below,
                                  bool is_bounded_above)
{
    if (wide_equal(cluster->low, cluster->high))
        return compare_with_key(s, ICMP_EQ, cluster->low);
    if (is_bounded_below || is_bounded_above)
        return is_bounded_below ? compare_with_key(s, ICMP_SLE, cluster->high)
                                : compare_with_key(s, ICMP_SGE, cluster->low);
    Register position = build_offset_in_cluster(s, cluster);
    return build_compare(&s->t->builder, ICMP_ULE, position,
                         build_number(s, wide_subtract(s->arena, cluster->high, cluster->low)));
}

static void build_table_jump(const SwitchLowering *s, const CaseCluster *cluster, Register position)
{
    Translator *t = s->t;
    Function *function = t->function;
    JumpTable table = {.count = (uint32_t)distance(s, cluster->low, cluster->high) + 1};
    table.blocks = ARENA_ARRAY(&function->arena, Block *, table.count);
    Operand name = index_operand(OPERAND_JUMP_TABLE, function->jump_tables.count);
    if (has_failed(t) || !ARRAY_PUSH(&function->arena, function->jump_tables, table))
        return;
    uint32_t entry = 0;
    for (const CaseCluster *range = cluster->ranges; range < cluster->ranges + cluster->range_count;
         range++) {
        uint64_t low = distance(s, cluster->low, range->low), high = distance(s, cluster->low, range->high);
        for (; entry <= high && entry < table.count; entry++)
            table.blocks[entry] =
                add_edge_to(t, entry < low && !s->is_exhaustive ? s->default_block : range->target);
    }
    Type pointer = module_pointer_type(t->module);
    Register index = build_resize(&t->builder, G_ZEXT, index_type(t, pointer), position);
    Register base = build_address(&t->builder, pointer, name);
    Instruction *jump = build_instruction(&t->builder, G_BRJT, 3);
    add_use(function, jump, base);
    add_operand(function, jump, name);
    add_use(function, jump, index);
}

/* Branches to the cluster if it contains the value. Otherwise branches to `next`, or to the default block if
 * `next` is NULL. */
static void test_cluster(const SwitchLowering *s, const CaseCluster *cluster, bool is_bounded_below,
                         bool is_bounded_above, Block *next)
{
    Translator *t = s->t;
    Builder *b = &t->builder;
    Register position = cluster->target ? NO_REGISTER : build_offset_in_cluster(s, cluster);
    if (!is_bounded_below || !is_bounded_above) {
        /* A table needs the index value - low anyway, so its range check is one unsigned compare of that
         * index. The bound on the index is then evident to any later analysis. */
        Register is_inside =
            build_range_check(s, cluster, is_bounded_below && !position, is_bounded_above && !position);
        Block *inside = position ? block_create(t->function, b->block) : record_edge_to(t, cluster->target);
        build_branch_if(b, is_inside, inside, next ? next : record_edge_to(t, s->default_block));
        if (position)
            builder_move(b, inside, NULL);
    } else if (!position) {
        build_branch(b, record_edge_to(t, cluster->target));
    }
    if (position)
        build_table_jump(s, cluster, position);
}

/* Whether no key between this cluster and the one before it can occur. */
static bool touches_previous(const SwitchLowering *s, uint32_t index)
{
    return s->is_exhaustive || distance(s, s->clusters[index - 1].high, s->clusters[index].low) == 1;
}

/* Tests the subtree's clusters one after the other. */
static void build_sequence(const SwitchLowering *s, SwitchSubtree tree)
{
    Builder *b = &s->t->builder;
    for (uint32_t i = tree.first, end = tree.first + tree.count; i < end; i++) {
        Block *next = i + 1 < end ? block_create(s->t->function, b->block) : NULL;
        test_cluster(s, &s->clusters[i], tree.is_bounded_below, tree.is_bounded_above && !next, next);
        if (next) {
            tree.is_bounded_below = tree.is_bounded_below && touches_previous(s, i + 1);
            builder_move(b, next, NULL);
        }
    }
}

/* Builds the binary search depth first. Each level leaves at most one subtree waiting. */
static void build_tree(const SwitchLowering *s)
{
    Builder *b = &s->t->builder;
    SwitchSubtree waiting[DEEPEST_SEARCH + 1];
    uint32_t count = 0;
    waiting[count++] = (SwitchSubtree){
        b->block, 0, s->count, s->is_exhaustive || wide_is_zero(s->clusters[0].low), s->is_exhaustive};
    while (count && !has_failed(s->t)) {
        SwitchSubtree tree = waiting[--count];
        if (tree.block != b->block)
            builder_move(b, tree.block, NULL);
        if (tree.count <= LONGEST_SEQUENCE) {
            build_sequence(s, tree);
            continue;
        }
        uint32_t half = tree.count / 2, middle = tree.first + half;
        Block *below = block_create(s->t->function, b->block), *above = block_create(s->t->function, below);
        build_branch_if(b, compare_with_key(s, ICMP_SGE, s->clusters[middle].low), above, below);
        waiting[count++] = (SwitchSubtree){above, middle, tree.count - half, true, tree.is_bounded_above};
        waiting[count++] =
            (SwitchSubtree){below, tree.first, half, tree.is_bounded_below, touches_previous(s, middle)};
    }
}

void translate_switch(Translator *t, const IrValue *terminator)
{
    SwitchLowering s = {.t = t, .arena = t->scratch, .default_block = terminator->operands[1]->block};
    s.is_exhaustive = s.default_block->first->opcode == IR_UNREACHABLE;
    choose_width(&s, terminator);
    if (!sort_cases(&s, terminator))
        return;
    form_ranges(&s);
    form_tables(&s);
    if (s.count)
        build_tree(&s);
    else
        build_branch(&t->builder, record_edge_to(t, s.default_block));
}
