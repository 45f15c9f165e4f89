/* Common subexpression elimination, for the combiner's walk over the blocks in reverse post-order: a pure
 * instruction can be replaced by an equal one that dominates it. Each block has its own copies of constants
 * and addresses, so such sources are compared by value, and all others by register. */
#include "combiner/rewriter.h"

/* In a huge function the table starts afresh at this size, and so stays in the processor's cache. */
enum { MAX_EXPRESSIONS = 1 << 13 };

/* Returns whether `def` is a *leaf*: a constant or an address that one word can identify. Gives that word. */
static inline bool leaf_value(const Instruction *def, uint64_t *value)
{
    const Operand *operand = &def->operands[1];
    switch (def->opcode) {
    case G_CONSTANT: *value = operand->wide.word; return operand->wide.bits <= 64;
    case G_GLOBAL_VALUE:
        *value = (uint64_t)operand->offset << 32 | operand->symbol->index;
        return fits_signed(operand->offset, 32);
    case G_FRAME_INDEX: *value = operand->index; return true;
    default: return false;
    }
}

/* Returns the word that identifies a source: the value of a leaf, the number of any other register, or the
 * immediate. `*leaf_kind` is the OperandKind of the value of a leaf, and otherwise 0. */
static inline uint64_t source_word(const Function *function, const Operand *source, unsigned *leaf_kind)
{
    *leaf_kind = 0;
    if (source->kind != OPERAND_REGISTER)
        return (uint64_t)source->immediate;
    const Instruction *def = register_def(function, source->reg);
    uint64_t value;
    if (!leaf_value(def, &value))
        return source->reg;
    *leaf_kind = def->operands[1].kind;
    return value;
}

static uint64_t hash_of(const Function *function, const Instruction *instruction)
{
    uint64_t hash = type_at(function, instruction, 0) + ((uint64_t)instruction->opcode << 32);
    unsigned leaf_kind;
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        hash = hash_mix(hash, 0) + source_word(function, &instruction->operands[i], &leaf_kind);
    return hash;
}

/* Tests whether two instructions compute the same value. An erased instruction matches any other, which lets
 * its entry be used again. */
static bool computes_same(const void *item, const void *key)
{
    const Instruction *one = item, *other = key;
    const Function *function = other->block->function;
    if (!one->block)
        return true;
    if (one->opcode != other->opcode || type_at(function, one, 0) != type_at(function, other, 0))
        return false;
    for (uint32_t i = 1; i < one->operand_count; i++) {
        const Operand *first = &one->operands[i], *second = &other->operands[i];
        unsigned first_leaf, second_leaf;
        if (source_word(function, first, &first_leaf) != source_word(function, second, &second_leaf) ||
            first_leaf != second_leaf ||
            (first_leaf && register_type(function, first->reg) != register_type(function, second->reg)))
            return false;
    }
    return true;
}

Instruction *find_available(Function *function, CseTable *table, Instruction *instruction)
{
    HashSet *set = &table->expressions;
    if (!set->capacity) /* Roughly half of the registers are results of pure instructions. */
        hash_set_reserve(set, MIN(function->registers.count / 2, MAX_EXPRESSIONS));
    if (set->count == MAX_EXPRESSIONS)
        hash_set_clear(set);
    HashEntry *entry = hash_set_insert(set, hash_of(function, instruction), computes_same, instruction);
    if (!entry)
        return NULL;
    Instruction *earlier = entry->item;
    if (earlier && earlier->block &&
        (earlier->block == instruction->block ||
         block_dominates(table->tree, earlier->block, instruction->block)))
        return earlier;
    entry->item = instruction;
    return NULL;
}
