/* Access to single parts of a large value: the lanes of a vector, or the leaves of an aggregate.
 *
 * Inserting or extracting one part must not cost as much as the whole value, or a chain of insertions that
 * fills the value takes quadratic time. So an insertion builds no MIR. It records the new part in a
 * persistent radix tree, which shares all but one path with the tree of its operand. The whole value is built
 * where it is used. */
#include "irtranslator/translator.h"
#include "support/limits.h"

enum { RADIX_BITS = 4, RADIX = 1 << RADIX_BITS, ROOT_SHIFT = 3 * RADIX_BITS };
_Static_assert(LIMIT_LANES <= RADIX << ROOT_SHIFT && LIMIT_AGGREGATE_PARTS <= RADIX << ROOT_SHIFT,
               "the tree is too shallow");

typedef union RadixNode {
    const union RadixNode *children[RADIX];
    Register parts[RADIX]; /* At the lowest level. */
} RadixNode;

struct ValueParts {
    /* The parts before the first insertion of the chain. NULL if all were zero, or all undefined. */
    const Register *original;
    bool was_zero;
    const RadixNode *inserted;
};

/* Returns a copy of the tree `node` with one part replaced. `shift` selects the digit of `index` for this
 * level. */
static const RadixNode *with_part(Translator *t, const RadixNode *node, unsigned shift, uint32_t index,
                                  Register part)
{
    RadixNode *copy =
        node ? arena_duplicate(t->scratch, node, sizeof *node) : ARENA_NEW(t->scratch, RadixNode);
    uint32_t digit = (index >> shift) % RADIX;
    if (copy && shift)
        copy->children[digit] = with_part(t, copy->children[digit], shift - RADIX_BITS, index, part);
    else if (copy)
        copy->parts[digit] = part;
    return copy;
}

/* Returns NO_REGISTER for a part that is still zero or undefined. */
static Register find_part(ValueParts parts, uint32_t index)
{
    const RadixNode *node = parts.inserted;
    for (unsigned shift = ROOT_SHIFT; node && shift; shift -= RADIX_BITS)
        node = node->children[(index >> shift) % RADIX];
    if (node && node->parts[index % RADIX])
        return node->parts[index % RADIX];
    return parts.original ? parts.original[index] : NO_REGISTER;
}

/* Splits a vector into lanes right after its definition, so that the G_UNMERGE_VALUES dominates every use. */
static const Register *unmerge_at_definition(Translator *t, const IrValue *vector)
{
    Register whole = register_of(t, vector);
    const Instruction *def = register_def(t->function, whole);
    bool is_phi = !def->block; /* PHIs are built last. */
    Block *block = is_phi ? t->blocks[vector->block->index].block : def->block;
    Builder builder = builder_make(t->function);
    builder_move(&builder, block, is_phi ? block->first : def->next);
    builder.origin = t->builder.origin;
    return build_unmerge(&builder, vector->type->element->low, whole);
}

static ValueParts parts_of(Translator *t, const IrValue *value)
{
    if (is_deferred_insertion(value))
        return t->parts[value->id];
    if (value->opcode == IR_ZERO || value->opcode == IR_UNDEF)
        return (ValueParts){.was_zero = value->opcode == IR_ZERO};
    if (ir_is_aggregate(value->type))
        return (ValueParts){leaves_of(t, value)};
    if (!is_bound(value))
        return (ValueParts){build_unmerge(&t->builder, value->type->element->low, register_of(t, value))};
    if (!t->parts[value->id].original)
        t->parts[value->id].original = unmerge_at_definition(t, value);
    return t->parts[value->id];
}

static bool reserve_parts(Translator *t)
{
    if (!t->parts)
        t->parts = ARENA_ARRAY(t->scratch, ValueParts, t->ir->value_count);
    return t->parts && !has_failed(t);
}

void extract_parts(Translator *t, const IrValue *value, uint32_t first, uint32_t count, Register *results)
{
    if (!reserve_parts(t))
        return;
    ValueParts parts = parts_of(t, value);
    for (uint32_t i = 0; i < count; i++) {
        const IrType *type =
            ir_is_aggregate(value->type) ? value->type->leaves[first + i].type : value->type->element;
        results[i] = find_part(parts, first + i);
        if (!results[i])
            results[i] = parts.was_zero ? build_constant(&t->builder, type->low, 0)
                                        : build_undefined(&t->builder, type->low);
    }
}

void defer_insertion(Translator *t, const IrValue *insertion)
{
    if (!reserve_parts(t))
        return;
    ValueParts parts = parts_of(t, insertion->operands[0]);
    const IrValue *member = insertion->operands[1];
    const Register *inserted = leaves_of(t, member);
    uint32_t first = insertion->opcode == IR_INSERTELEMENT
                         ? (uint32_t)wide_word(insertion->operands[2]->bits, 0)
                         : first_leaf_of_member(insertion);
    for (uint32_t i = 0; inserted && i < member->type->leaf_count; i++)
        parts.inserted = with_part(t, parts.inserted, ROOT_SHIFT, first + i, inserted[i]);
    t->parts[insertion->id] = parts;
}
