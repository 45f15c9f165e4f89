/* Cleans up after promotion and inlining, much like LLVM's EarlyCSE followed by dead code elimination. A walk
 * down the dominator tree replaces each value by an equal value that dominates it (Briggs, Cooper and
 * Simpson, "Value Numbering"). Then the instructions that no side effect depends on are deleted. The CFG
 * stays as it is; afterwards no operand is a placeholder, and the use counts are exact.
 *
 * Memory has a version, which changes at each write and at each block with several predecessors. A load is
 * equal to an earlier load or store with the same pointer, type and version. */
#include "ir/optimizer/optimize.h"
#include "support/hash_set.h"

typedef struct Simplifier {
    IrOptimizer *o;
    HashSet values;
    /* By value id: the version of memory that an access read or wrote; 0 for a pure operation. */
    uint32_t *versions;
    uint32_t version, version_count;
} Simplifier;

/* Each use of a constant has its own IrValue, so the common constants are identified by their contents. */
static uint64_t identity(const IrValue *value)
{
    if (value->opcode == IR_INTEGER && value->bits.bits <= 64)
        return value->bits.word;
    if (value->opcode == IR_ZERO)
        return 0;
    return value->opcode == IR_GLOBAL ? (uintptr_t)value->symbol : (uintptr_t)value;
}

static bool is_same(const IrValue *a, const IrValue *b)
{
    return a->opcode == b->opcode && a->type == b->type && identity(a) == identity(b);
}

typedef struct ValueKey {
    const IrValue *value;
    uint32_t version;
    const uint32_t *versions; /* The simplifier's. */
} ValueKey;

static uint64_t hash_of(const IrValue *value, uint32_t version)
{
    if (version)
        return hash_mix(hash_mix((uintptr_t)accessed_type(value), version),
                        identity(accessed_pointer(value)));
    uint64_t hash = hash_mix((uintptr_t)value->type, (uint64_t)value->opcode << 16 | value->operation);
    hash = hash_mix(hash, (uintptr_t)value->pointee);
    for (uint32_t i = 0; i < value->operand_count; i++)
        hash = hash_mix(hash, identity(value->operands[i]));
    return hash;
}

static bool matches_value(const void *item, const void *wanted)
{
    const ValueKey *key = wanted;
    const IrValue *a = item, *b = key->value;
    if (key->versions[a->id] != key->version)
        return false;
    if (key->version)
        return accessed_type(a) == accessed_type(b) && is_same(accessed_pointer(a), accessed_pointer(b));
    bool holds = a->opcode == b->opcode && a->operation == b->operation && a->type == b->type &&
                 a->pointee == b->pointee && a->operand_count == b->operand_count;
    for (uint32_t i = 0; holds && i < a->operand_count; i++)
        holds = is_same(a->operands[i], b->operands[i]);
    return holds;
}

/* Returns an equal value that dominates `value`, or else `value`. `version` is 0 for an operation. An entry
 * that does not dominate this value dominates no later one either, so it is overwritten. */
static IrValue *number_value(Simplifier *s, IrValue *value, uint32_t version)
{
    ValueKey key = {value, version, s->versions};
    HashEntry *entry = hash_set_insert(&s->values, hash_of(value, version), matches_value, &key);
    if (!entry)
        return value;
    IrValue *known = entry->item;
    if (!known || !ir_dominates(known->block, value->block)) {
        entry->item = value;
        s->versions[value->id] = version;
        return value;
    }
    known->flags &= value->flags;
    return known->opcode == IR_STORE ? known->operands[0] : known;
}

/* A phi whose inputs, apart from the phi itself, are all one value is that value. */
static IrValue *simplify_phi(IrValue *phi)
{
    IrValue *only = NULL;
    for (uint32_t i = 0; i < phi->operand_count; i += 2) {
        if (phi->operands[i] == phi)
            continue;
        if (only && !is_same(only, phi->operands[i]))
            return phi;
        only = phi->operands[i];
    }
    return only ? only : phi;
}

static bool is_extension(const IrValue *value)
{
    return value->opcode == IR_CAST && (value->operation == G_ZEXT || value->operation == G_SEXT);
}

/* Moves a constant operand to the right, and applies trunc(ext x) = x and, for an i1 x, icmp ne (ext x), 0 =
 * x. Front ends keep booleans in wider integers, and jump threading needs the i1. */
static IrValue *simplify_operation(IrValue *value)
{
    IrValue *source = value->operands[0];
    if (source->is_constant && (is_associative_and_commutative(value) || value->opcode == IR_COMPARE) &&
        !value->operands[1]->is_constant) {
        value->operands[0] = value->operands[1];
        value->operands[1] = source;
        source = value->operands[0];
        if (value->opcode == IR_COMPARE)
            value->operation = (uint16_t)condition_swapped(value->operation);
    }
    if (!is_extension(source) || source->operands[0]->type != value->type)
        return value;
    if (value->opcode == IR_CAST && value->operation == G_TRUNC)
        return source->operands[0];
    int64_t number;
    bool tests_for_nonzero = value->opcode == IR_COMPARE && value->operation == ICMP_NE &&
                             ir_lane_type(source->type)->number <= 64 &&
                             ir_is_integer(value->operands[1], &number) && !number;
    return tests_for_nonzero ? source->operands[0] : value;
}

/* Returns the value that should replace the instruction, which may be the instruction itself. */
static IrValue *simplify_value(Simplifier *s, IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        value->operands[i] = resolve_value(value->operands[i]);
    if (value->opcode == IR_PHI)
        return simplify_phi(value);
    if (ir_is(value, IR_PURE) && value->opcode != IR_FREEZE) { /* Two freezes of one value may differ. */
        IrValue *simpler = simplify_operation(value);
        return simpler != value ? simpler : number_value(s, value, 0);
    }
    if (value->opcode == IR_LOAD && is_simple_access(value))
        return number_value(s, value, s->version);
    if (ir_is(value, IR_MAY_CLOBBER))
        s->version = ++s->version_count;
    if (is_simple_access(value))
        number_value(s, value, s->version);
    return value;
}

static void share_values(IrOptimizer *o)
{
    Simplifier s = {o, hash_set_make(o->arena), ARENA_ARRAY(o->arena, uint32_t, o->ir->value_count)};
    hash_set_reserve(&s.values, o->ir->value_count / 2); /* Roughly the share of operations and accesses. */
    uint32_t *last_versions = ARENA_ARRAY(o->arena, uint32_t, o->ir->blocks.count);
    IrBlock **blocks = dominator_tree_preorder(o);
    for (uint32_t i = 0; i < o->ir->order.count && !o->context->failed; i++) {
        IrBlock *block = blocks[i];
        s.version =
            block->predecessors.count == 1 ? last_versions[block->dominator->index] : ++s.version_count;
        for (IrValue *value = block->first; value; value = value->next) {
            IrValue *equal = simplify_value(&s, value);
            if (equal != value)
                replace_value(value, equal);
        }
        last_versions[block->index] = s.version;
    }
}

static bool has_effect(const IrValue *value)
{
    if (value->opcode == IR_LOAD)
        return !is_simple_access(value);
    if (value->opcode == IR_ALLOCA)
        return !ir_is_static_alloca(value);
    return ir_is(value, IR_MAY_CLOBBER | IR_TERMINATOR);
}

/* Counts only the uses that a side effect depends on, so phis that only feed each other count as dead. `live`
 * is room for the worklist. */
static void count_uses(IrOptimizer *o, IrValue **live)
{
    const IrFunction *ir = o->ir;
    uint32_t count = 0;
    for (uint32_t i = 0; i < ir->symbol->ir->prototype->parameter_count; i++)
        ir->arguments[i]->use_count = 0;
    for (uint32_t i = 0; i < ir->order.count; i++) {
        for (IrValue *value = ir->order.items[i]->first; value; value = value->next) {
            value->use_count = 0;
            if (has_effect(value))
                live[count++] = value;
        }
    }
    while (count) {
        IrValue *user = live[--count];
        for (uint32_t i = 0; i < user->operand_count; i++) {
            IrValue *operand = user->operands[i] = resolve_value(user->operands[i]);
            operand->use_count++;
            if (operand->use_count == 1 && ir_is_instruction(operand) && !has_effect(operand))
                live[count++] = operand;
        }
    }
}

static void drop_dead_code(IrOptimizer *o)
{
    IrValue **live = ARENA_ARRAY(o->arena, IrValue *, o->ir->value_count);
    if (o->context->failed)
        return;
    count_uses(o, live);
    for (uint32_t i = 0; i < o->ir->order.count; i++) {
        for (IrValue **link = &o->ir->order.items[i]->first; *link;) {
            IrValue *value = *link;
            if (value->use_count || has_effect(value))
                link = &value->next;
            else
                *link = value->next;
        }
    }
}

void simplify_function(IrOptimizer *o)
{
    share_values(o);
    drop_dead_code(o);
}
