/* Common subexpressions. Each block has constants and addresses of its own, so these are compared by value.
 */
#include "combiner/rewriter.h"

#include "support/hash.h"

enum { MOST_SOURCES = 4 };
/* In a huge function the table starts afresh after this many, and so stays in the processor's cache. */
enum { MOST_NOTED = 1 << 13 };

typedef struct Expression {
    Type type;
    uint64_t opcode_and_kinds; /* A byte for the kind of each source. */
    uint64_t sources[MOST_SOURCES];
} Expression;

static bool describe_leaf(const Instruction *def, uint64_t *value)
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

static void describe(const Function *function, const Instruction *instruction, Expression *expression)
{
    *expression = (Expression){type_at(function, instruction, 0), (uint64_t)instruction->opcode << 32};
    for (uint32_t i = 0; i + 1 < instruction->operand_count && i < MOST_SOURCES; i++) {
        const Operand *operand = &instruction->operands[i + 1];
        const Instruction *def =
            operand->kind == OPERAND_REGISTER ? register_def(function, operand->reg) : NULL;
        if (def && describe_leaf(def, &expression->sources[i]))
            expression->opcode_and_kinds |= (uint64_t)def->operands[1].kind << 8 * i;
        else
            expression->sources[i] = def ? operand->reg : (uint64_t)operand->immediate;
    }
}

/* Constants of different types can be equal, as in `icmp slt i8 200, x` and the same at i32. */
static bool has_same_types(const Function *function, const Instruction *one, const Instruction *other)
{
    for (uint32_t i = 1; i < one->operand_count; i++)
        if (one->operands[i].kind == OPERAND_REGISTER &&
            type_at(function, one, i) != type_at(function, other, i))
            return false;
    return true;
}

/* An entry keeps the expression that it had when it was noted. */
typedef struct Noted {
    Expression expression;
    Instruction *instruction;
    uint32_t hash;
} Noted;

static Noted **slot_of(const Available *available, const Expression *expression, uint32_t hash)
{
    for (uint32_t position = hash;; position++) {
        Noted **slot = &available->slots[position & (available->capacity - 1)];
        if (!*slot ||
            ((*slot)->hash == hash && memcmp(&(*slot)->expression, expression, sizeof *expression) == 0))
            return slot;
    }
}

static bool grow(Function *function, Available *available)
{
    Available grown = *available;
    grown.capacity = (uint32_t)next_power_of_two(
        MIN(MAX(function->registers.count, 4 * available->count + 4), 2 * MOST_NOTED));
    if (!(grown.slots = ARENA_ARRAY(&function->arena, Noted *, grown.capacity)))
        return false;
    for (uint32_t i = 0; i < available->capacity; i++)
        if (available->slots[i])
            *slot_of(&grown, &available->slots[i]->expression, available->slots[i]->hash) =
                available->slots[i];
    *available = grown;
    return true;
}

Instruction *find_available(Function *function, Available *available, Instruction *instruction)
{
    if (available->count == MOST_NOTED) {
        memset((void *)available->slots, 0, available->capacity * sizeof(Noted *));
        available->count = 0;
    }
    if (2 * available->count >= available->capacity && !grow(function, available))
        return NULL;
    Noted *noted = arena_allocate(&function->arena, sizeof *noted);
    if (!noted)
        return NULL;
    describe(function, instruction, &noted->expression);
    noted->instruction = instruction;
    noted->hash = hash_bytes(&noted->expression, sizeof noted->expression);
    Noted **slot = slot_of(available, &noted->expression, noted->hash);
    if (!*slot) {
        *slot = noted;
        available->count++;
        return NULL;
    }
    Instruction *earlier = (*slot)->instruction;
    if (earlier->block && has_same_types(function, earlier, instruction) &&
        (earlier->block == instruction->block ||
         block_dominates(available->tree, earlier->block, instruction->block)))
        return earlier;
    (*slot)->instruction = instruction;
    return NULL;
}
