/* The passes early-cse and gvn: value numbering, with redundant loads. A walk down the dominator tree
 * replaces each value by an equal value that dominates it (Briggs, Cooper and Simpson, "Value Numbering").
 *
 * As in LLVM's MemorySSA, the writes that may precede an instruction form a chain. The clobber of a load is
 * the latest of them that may change its bytes. Loads with one pointer, type and clobber are equal, and a
 * load whose clobber is a store to just those bytes has the stored value. */
#include "ir/optimizer/optimize.h"
#include "support/hash_set.h"

/* These bounds keep the time linear: the writes that a load looks past, and the blocks and writes between a
 * join and its immediate dominator. */
enum { LONGEST_WALK = 32, MOST_REGION_BLOCKS = 32, MOST_REGION_WRITES = 16 };

typedef struct MemoryDef {
    const IrValue *write; /* NULL if any memory may have changed. */
    const struct MemoryDef *previous;
    bool is_on_all_paths;
} MemoryDef;

typedef struct BlockMemory {
    const MemoryDef *at_end;
    const IrBlock *region; /* The last join whose region held the block. */
    ARRAY(const IrValue *) writes;
} BlockMemory;

typedef struct ValueNumbering {
    IrOptimizer *o;
    HashSet values;
    const MemoryDef **clobbers; /* By value id: the clobber of a load; NULL for a pure operation. */
    BlockMemory *blocks;        /* By block index. */
    const MemoryDef *memory;    /* The chain at the current instruction. */
    bool has_changed;
} ValueNumbering;

typedef struct ValueKey {
    const IrValue *value;
    const MemoryDef *const *clobbers;
} ValueKey;

static bool is_equal(const void *item, const void *wanted)
{
    const ValueKey *key = wanted;
    const IrValue *a = item, *b = key->value;
    bool holds = a->opcode == b->opcode && a->operation == b->operation && a->type == b->type &&
                 a->pointee == b->pointee && a->operand_count == b->operand_count &&
                 key->clobbers[a->id] == key->clobbers[b->id];
    for (uint32_t i = 0; holds && i < a->operand_count; i++)
        holds = is_same_value(a->operands[i], b->operands[i]);
    return holds;
}

/* Returns an equal value that dominates `value`, or else `value`. An entry that does not dominate this value
 * dominates no later one either, so it is overwritten. */
static IrValue *number_value(ValueNumbering *n, IrValue *value)
{
    uint64_t hash = hash_mix((uintptr_t)value->type, (uint64_t)value->opcode << 16 | value->operation);
    hash = hash_mix(hash_mix(hash, (uintptr_t)value->pointee), (uintptr_t)n->clobbers[value->id]);
    for (uint32_t i = 0; i < value->operand_count; i++)
        hash = hash_mix(hash, identity_of(value->operands[i]));
    HashEntry *entry = hash_set_insert(&n->values, hash, is_equal, &(ValueKey){value, n->clobbers});
    if (!entry)
        return value;
    IrValue *known = entry->item;
    if (!known || !ir_dominates(known->block, value->block))
        known = entry->item = value;
    known->flags &= value->flags;
    return known;
}

/* Returns the value that was stored to the load's bytes, or an equal load that dominates it, or else
 * `load`. */
static IrValue *number_load(ValueNumbering *n, IrValue *load)
{
    MemoryLocation location = location_accessed(n->o, load);
    const MemoryDef *def = n->memory;
    for (unsigned i = 0; i < LONGEST_WALK && def->write && !may_modify(n->o, def->write, location); i++)
        def = def->previous;
    const IrValue *write = def->write;
    if (write && def->is_on_all_paths && is_simple_access(write) && accessed_type(write) == load->type &&
        is_same_location(location_accessed(n->o, write), location))
        return write->operands[0];
    n->clobbers[load->id] = def;
    return number_value(n, load);
}

static void add_write(ValueNumbering *n, const IrValue *write, bool is_on_all_paths)
{
    MemoryDef def = {write, n->memory, is_on_all_paths};
    n->memory = arena_duplicate(n->o->arena, &def, sizeof def);
}

/* Adds the writes on the paths from the immediate dominator of `join` to it. For a loop header those include
 * the loop. Returns false if there are too many to list. */
static bool add_region(ValueNumbering *n, const IrBlock *join)
{
    const IrBlock *pending[MOST_REGION_BLOCKS + 1] = {join};
    uint32_t count = 1, write_count = 0;
    for (uint32_t next = 0; next < count; next++) {
        const IrBlock *block = pending[next];
        if (block->predecessors.count > MOST_REGION_BLOCKS)
            return false;
        for (uint32_t i = 0; i < block->predecessors.count; i++) {
            const IrBlock *from = block->predecessors.items[i];
            BlockMemory *info = &n->blocks[from->index];
            if (from == join->dominator || info->region == join)
                continue;
            write_count += info->writes.count;
            if (count > MOST_REGION_BLOCKS || write_count > MOST_REGION_WRITES)
                return false;
            info->region = join;
            pending[count++] = from;
            for (uint32_t j = 0; j < info->writes.count; j++)
                add_write(n, info->writes.items[j], false);
        }
    }
    return true;
}

static void number_block(ValueNumbering *n, IrBlock *block)
{
    n->memory = block->dominator ? n->blocks[block->dominator->index].at_end : NULL;
    if (!block->dominator || !add_region(n, block))
        add_write(n, NULL, true);
    for (IrValue *value = block->first; value && !n->o->context->failed; value = value->next) {
        IrValue *equal = simplify_value(n->o, value);
        if (equal == value && may_write(value))
            add_write(n, value, true);
        else if (equal == value && value->opcode == IR_LOAD)
            equal = number_load(n, value);
        else if (equal == value && ir_is(value, IR_PURE) &&
                 value->opcode != IR_FREEZE) /* Two freezes may differ. */
            equal = number_value(n, value);
        if (equal != value)
            replace_value(value, equal);
        n->has_changed |= equal != value;
    }
    n->blocks[block->index].at_end = n->memory;
}

static bool number_values(IrOptimizer *o)
{
    const IrFunction *ir = o->ir;
    ValueNumbering n = {o, hash_set_make(o->arena)};
    n.clobbers = ARENA_ARRAY(o->arena, const MemoryDef *, ir->value_count);
    n.blocks = ARENA_ARRAY(o->arena, BlockMemory, ir->blocks.count);
    IrBlock **blocks = dominator_tree_preorder(o);
    for (uint32_t i = 0; i < ir->order.count && !o->context->failed; i++)
        for (const IrValue *value = blocks[i]->first; value; value = value->next)
            if (may_write(value))
                ARRAY_PUSH(o->arena, n.blocks[blocks[i]->index].writes, value);
    for (uint32_t i = 0; i < ir->order.count && !o->context->failed; i++)
        number_block(&n, blocks[i]);
    return n.has_changed;
}

bool ir_number_values(Function *function)
{
    return run_step(function, number_values, 1);
}
