/* Switches. Neighbouring cases with one destination form a range, dense runs of ranges form a jump table, and
 * a balanced tree of compares finds the range or table.
 *
 * Cases are ordered by keys. A key is the value, with its sign bit flipped if the tree compares as signed, so
 * that keys are always ordered as unsigned numbers. */
#include "irtranslator/translator.h"

#include <stdlib.h>

enum {
    LONGEST_SEQUENCE = 3, /* A tree gains nothing on this many clusters. */
    ENTRIES_PER_CASE = 4, /* How sparse a jump table may be... */
    SPARE_ENTRIES = 8,    /* ...apart from this many holes. */
};

typedef struct Cluster {
    Wide low, high;
    const IrBlock *target;        /* NULL for a jump table, */
    const struct Cluster *ranges; /* which has these. */
    uint32_t range_count;
} Cluster;

/* Clusters that the code in `block` has yet to tell apart, and what the way there has shown of the key. */
typedef struct Subtree {
    Block *block;
    uint32_t first, count;
    bool is_low_tight, is_high_tight; /* It cannot lie below the first cluster, or above the last. */
} Subtree;

typedef struct Switch {
    Translator *t;
    Arena *arena;
    Register value;
    uint32_t bits;
    bool is_signed;
    Wide flip, one;
    const IrBlock *otherwise;
    bool is_exhaustive; /* The default is unreachable. */
    Cluster *clusters;
    uint32_t count;
} Switch;

/* ---- Clusters ---- */

static int compare_clusters(const void *a, const void *b)
{
    Wide left = ((const Cluster *)a)->low, right = ((const Cluster *)b)->low;
    return wide_less(left, right) ? -1 : wide_less(right, left);
}

/* Saturates at UINT32_MAX. */
static uint64_t distance(const Switch *s, Wide low, Wide high)
{
    Wide difference = wide_subtract(s->arena, high, low);
    return wide_active_bits(difference) > 32 ? UINT32_MAX : wide_word(difference, 0);
}

/* The value is extended once, here, and not for each compare. */
static void choose_width(Switch *s, const IrValue *terminator)
{
    const Convention *convention = s->t->module->target->convention;
    uint32_t bits = (uint32_t)terminator->operands[0]->type->number;
    bool has_half =
        bits <= type_bits(convention->half_word) && module_has(s->t->module, convention->half_word_features);
    s->bits = MAX(bits, type_bits(has_half ? convention->half_word : convention->word));
    for (uint32_t i = 2; i < terminator->operand_count && bits == s->bits; i += 2)
        s->is_signed |= wide_is_negative(terminator->operands[i]->bits);
    s->one = wide_from_unsigned(s->arena, s->bits, 1);
    s->flip = s->is_signed ? wide_shift_left(s->arena, s->one, s->bits - 1) : wide_zero(s->bits);
    s->value = build_resize(&s->t->builder, G_ZEXT, scalar_type(s->bits),
                            register_of(s->t, terminator->operands[0]));
}

static bool sort_cases(Switch *s, const IrValue *terminator)
{
    s->count = terminator->operand_count / 2 - 1;
    if (!(s->clusters = ARENA_ARRAY(s->arena, Cluster, s->count)))
        return false;
    for (uint32_t i = 0; i < s->count; i++) {
        Wide value = wide_extract(s->arena, terminator->operands[2 * i + 2]->bits, 0, s->bits, false);
        Wide key = wide_xor(s->arena, value, s->flip);
        s->clusters[i] = (Cluster){key, key, terminator->operands[2 * i + 3]->block};
    }
    qsort(s->clusters, s->count, sizeof *s->clusters, compare_clusters);
    for (uint32_t i = 1; i < s->count; i++)
        if (wide_equal(s->clusters[i - 1].low, s->clusters[i].low))
            return REFUSE(s->t, "this switch has the same case twice");
    return !has_failed(s->t);
}

static void form_ranges(Switch *s)
{
    uint32_t kept = 0;
    for (const Cluster *next = s->clusters; next < s->clusters + s->count; next++) {
        Cluster *last = kept ? &s->clusters[kept - 1] : NULL;
        if (last && last->target == next->target && distance(s, last->high, next->low) == 1)
            last->high = next->high;
        else if (next->target != s->otherwise)
            s->clusters[kept++] = *next;
    }
    s->count = kept;
}

/* How many of the ranges from `first` on are dense enough for one table. */
static uint32_t dense_run(const Switch *s, const Cluster *first, uint32_t available)
{
    uint32_t count = 0;
    for (uint64_t cases = 0; count < available; count++) {
        cases += distance(s, first[count].low, first[count].high) + 1;
        if (distance(s, first->low, first[count].high) >= cases * ENTRIES_PER_CASE + SPARE_ENTRIES)
            break;
    }
    return count;
}

static void form_tables(Switch *s)
{
    const Target *target = s->t->module->target;
    uint32_t fewest = MAX(target->fewest_jump_table_cases, 2), total = s->count;
    if (!module_has(s->t->module, target->jump_table_features) || total < fewest ||
        (s->t->ir->attributes & IR_NO_JUMP_TABLES))
        return;
    const Cluster *ranges = arena_duplicate(s->arena, s->clusters, total * sizeof *ranges);
    s->count = 0;
    for (uint32_t i = 0, run; ranges && i < total; i += run) {
        run = dense_run(s, &ranges[i], total - i);
        run = run < fewest ? 1 : run;
        s->clusters[s->count++] =
            run == 1 ? ranges[i] : (Cluster){ranges[i].low, ranges[i + run - 1].high, NULL, &ranges[i], run};
    }
}

/* ---- Code ---- */

static Register build_number(const Switch *s, Wide number)
{
    return build_wide_constant(&s->t->builder, scalar_type(s->bits), keep_bits(s->t, number));
}

static Register build_key(const Switch *s, Wide key)
{
    return build_number(s, wide_xor(s->arena, key, s->flip));
}

static Register compare_with_key(const Switch *s, Condition condition, Wide key)
{
    return build_compare(&s->t->builder, s->is_signed ? condition : condition_unsigned(condition), s->value,
                         build_key(s, key));
}

static Register build_position(const Switch *s, const Cluster *cluster)
{
    return build_binary(&s->t->builder, G_SUB, s->value, build_key(s, cluster->low), 0);
}

static Register build_membership(const Switch *s, const Cluster *cluster, bool is_low_tight,
                                 bool is_high_tight)
{
    if (wide_equal(cluster->low, cluster->high))
        return compare_with_key(s, ICMP_EQ, cluster->low);
    if (is_low_tight || is_high_tight)
        return is_low_tight ? compare_with_key(s, ICMP_SLE, cluster->high)
                            : compare_with_key(s, ICMP_SGE, cluster->low);
    Register position = build_position(s, cluster);
    return build_compare(&s->t->builder, ICMP_ULE, position,
                         build_number(s, wide_subtract(s->arena, cluster->high, cluster->low)));
}

static void build_table_jump(const Switch *s, const Cluster *cluster, Register position)
{
    Translator *t = s->t;
    Function *function = t->function;
    JumpTable table = {.count = (uint32_t)distance(s, cluster->low, cluster->high) + 1};
    table.blocks = ARENA_ARRAY(&function->arena, Block *, table.count);
    Operand name = index_operand(OPERAND_JUMP_TABLE, function->jump_tables.count);
    if (has_failed(t) || !ARRAY_PUSH(&function->arena, function->jump_tables, table))
        return;
    uint32_t entry = 0;
    for (const Cluster *range = cluster->ranges; range < cluster->ranges + cluster->range_count; range++) {
        uint64_t low = distance(s, cluster->low, range->low), high = distance(s, cluster->low, range->high);
        for (; entry <= high && entry < table.count; entry++)
            table.blocks[entry] =
                add_edge_to(t, entry < low && !s->is_exhaustive ? s->otherwise : range->target);
    }
    Type pointer = module_pointer_type(t->module);
    Register index = build_resize(&t->builder, G_ZEXT, index_type(t, pointer), position);
    Register base = build_address(&t->builder, pointer, name);
    Instruction *jump = build_instruction(&t->builder, G_BRJT, 3);
    add_use(function, jump, base);
    add_operand(function, jump, name);
    add_use(function, jump, index);
}

/* Goes to the cluster if the value is in it. If not, goes to `next`, or without one to the default. */
static void test_cluster(const Switch *s, const Cluster *cluster, bool is_low_tight, bool is_high_tight,
                         Block *next)
{
    Translator *t = s->t;
    Builder *b = &t->builder;
    Register position = cluster->target ? NO_REGISTER : build_position(s, cluster);
    if (!is_low_tight || !is_high_tight) {
        /* The BPF verifier wants to see the bound on the very register that indexes the table. */
        Register is_inside =
            build_membership(s, cluster, is_low_tight && !position, is_high_tight && !position);
        Block *inside = position ? block_create(t->function, b->block) : arrive_at(t, cluster->target);
        build_branch_if(b, is_inside, inside, next ? next : arrive_at(t, s->otherwise));
        if (position)
            builder_move(b, inside, NULL);
    } else if (!position) {
        build_branch(b, arrive_at(t, cluster->target));
    }
    if (position)
        build_table_jump(s, cluster, position);
}

static bool touches_previous(const Switch *s, uint32_t index)
{
    return s->is_exhaustive || distance(s, s->clusters[index - 1].high, s->clusters[index].low) == 1;
}

static void build_sequence(const Switch *s, Subtree tree)
{
    Builder *b = &s->t->builder;
    for (uint32_t i = tree.first, end = tree.first + tree.count; i < end; i++) {
        Block *next = i + 1 < end ? block_create(s->t->function, b->block) : NULL;
        test_cluster(s, &s->clusters[i], tree.is_low_tight, tree.is_high_tight && !next, next);
        if (next) {
            tree.is_low_tight = tree.is_low_tight && touches_previous(s, i + 1);
            builder_move(b, next, NULL);
        }
    }
}

/* Each level of the tree leaves at most one subtree waiting. */
static void build_tree(const Switch *s)
{
    Builder *b = &s->t->builder;
    Subtree waiting[33];
    uint32_t count = 0;
    waiting[count++] = (Subtree){b->block, 0, s->count, s->is_exhaustive || wide_is_zero(s->clusters[0].low),
                                 s->is_exhaustive};
    while (count && !has_failed(s->t)) {
        Subtree tree = waiting[--count];
        if (tree.block != b->block)
            builder_move(b, tree.block, NULL);
        if (tree.count <= LONGEST_SEQUENCE) {
            build_sequence(s, tree);
            continue;
        }
        uint32_t half = tree.count / 2, middle = tree.first + half;
        Block *below = block_create(s->t->function, b->block), *above = block_create(s->t->function, below);
        build_branch_if(b, compare_with_key(s, ICMP_SGE, s->clusters[middle].low), above, below);
        waiting[count++] = (Subtree){above, middle, tree.count - half, true, tree.is_high_tight};
        waiting[count++] = (Subtree){below, tree.first, half, tree.is_low_tight, touches_previous(s, middle)};
    }
}

void translate_switch(Translator *t, const IrValue *terminator)
{
    Switch s = {.t = t, .arena = t->scratch, .otherwise = terminator->operands[1]->block};
    s.is_exhaustive = s.otherwise->first->opcode == IR_UNREACHABLE;
    choose_width(&s, terminator);
    if (!sort_cases(&s, terminator))
        return;
    form_ranges(&s);
    form_tables(&s);
    if (s.count)
        build_tree(&s);
    else
        build_branch(&t->builder, arrive_at(t, s.otherwise));
}
