/* Common subexpression elimination, for the combiner's walk over the blocks in reverse post-order: a pure
 * instruction can be replaced by an equal one that dominates it. Each block has its own copies of constants
 * and addresses, so such sources are compared by value, and all others by register. */
#include "combiner/rewriter.h"

enum {
    MAX_SOURCES = 4, /* No pure instruction has more. */
    /* In a huge function the table starts afresh at this size, and so stays in the processor's cache. */
    MAX_EXPRESSIONS = 1 << 13,
};

/* What an instruction computes. The key has no padding, so it can be compared as bytes. */
typedef struct CseKey {
    Type type;
    /* The low half has a byte for each source: the OperandKind of a source that is compared by value. */
    uint64_t opcode_and_kinds;
    uint64_t sources[MAX_SOURCES];
} CseKey;

/* The key is stored, since the instruction's operands may be replaced later. */
typedef struct CseEntry {
    CseKey key;
    Instruction *instruction;
} CseEntry;

/* Returns whether `def` is a constant or an address that one word can identify, and gives that word. */
static bool leaf_value(const Instruction *def, uint64_t *value)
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

/* Fills in the instruction's key, and returns the key's hash. */
static uint64_t make_key(const Function *function, const Instruction *instruction, CseKey *key)
{
    *key = (CseKey){type_at(function, instruction, 0), (uint64_t)instruction->opcode << 32};
    uint64_t hash = hash_mix(0, key->type);
    for (uint32_t i = 0; i + 1 < instruction->operand_count && i < MAX_SOURCES; i++) {
        const Operand *operand = &instruction->operands[i + 1];
        const Instruction *def =
            operand->kind == OPERAND_REGISTER ? register_def(function, operand->reg) : NULL;
        if (def && leaf_value(def, &key->sources[i]))
            key->opcode_and_kinds |= (uint64_t)def->operands[1].kind << 8 * i;
        else
            key->sources[i] = def ? operand->reg : (uint64_t)operand->immediate;
        hash = hash_mix(hash, key->sources[i]);
    }
    return hash_mix(hash, key->opcode_and_kinds);
}

static bool has_key(const void *entry, const void *key)
{
    return memcmp(&((const CseEntry *)entry)->key, key, sizeof(CseKey)) == 0;
}

/* Keys leave out the types of sources, so `icmp slt i8 200, 1` and the same at i32 have equal keys. */
static bool has_same_types(const Function *function, const Instruction *one, const Instruction *other)
{
    for (uint32_t i = 1; i < one->operand_count; i++)
        if (one->operands[i].kind == OPERAND_REGISTER &&
            type_at(function, one, i) != type_at(function, other, i))
            return false;
    return true;
}

Instruction *find_available(Function *function, CseTable *table, Instruction *instruction)
{
    HashSet *set = &table->expressions;
    if (!set->capacity) /* Roughly half of the registers are results of pure instructions. */
        hash_set_reserve(set, MIN(function->registers.count / 2, MAX_EXPRESSIONS));
    if (set->count == MAX_EXPRESSIONS)
        hash_set_clear(set);
    CseEntry *added = arena_allocate(&function->arena, sizeof *added);
    if (!added)
        return NULL;
    added->instruction = instruction;
    HashEntry *entry =
        hash_set_insert(set, make_key(function, instruction, &added->key), has_key, &added->key);
    if (!entry)
        return NULL;
    Instruction *earlier = entry->item ? ((CseEntry *)entry->item)->instruction : NULL;
    if (earlier && earlier->block && has_same_types(function, earlier, instruction) &&
        (earlier->block == instruction->block ||
         block_dominates(table->tree, earlier->block, instruction->block)))
        return earlier;
    entry->item = added;
    return NULL;
}
