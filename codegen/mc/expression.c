#include "codegen/mc/expression.h"

#include "support/limits.h"

/* As in the GNU assembler, a comparison that holds is -1. */
static uint64_t calculate(Operator operation, int64_t left, int64_t right)
{
    uint64_t a = (uint64_t)left, b = (uint64_t)right;
    switch (operation) {
    case OPERATOR_TIMES: return a * b;
    case OPERATOR_QUOTIENT: return right == -1 ? 0 - a : (uint64_t)(left / right);
    case OPERATOR_REMAINDER: return right == -1 ? 0 : (uint64_t)(left % right);
    case OPERATOR_LEFT: return b < 64 ? a << b : 0;
    case OPERATOR_RIGHT: return b < 64 ? a >> b : 0;
    case OPERATOR_AND: return a & b;
    case OPERATOR_OR: return a | b;
    case OPERATOR_XOR: return a ^ b;
    case OPERATOR_BOTH: return a && b;
    case OPERATOR_EITHER: return a || b;
    case OPERATOR_EQUAL: return 0 - (uint64_t)(a == b);
    case OPERATOR_UNEQUAL: return 0 - (uint64_t)(a != b);
    case OPERATOR_LESS: return 0 - (uint64_t)(left < right);
    case OPERATOR_AT_MOST: return 0 - (uint64_t)(left <= right);
    case OPERATOR_GREATER: return 0 - (uint64_t)(left > right);
    default: return 0 - (uint64_t)(left >= right);
    }
}

static bool is_number(MCValue value)
{
    return !value.plus && !value.minus;
}

/* Two places in one section are a known distance apart. */
static void cancel(ObjectSymbol **plus, ObjectSymbol **minus, uint64_t *addend)
{
    if (*plus && *minus && (*plus == *minus || ((*plus)->section && (*plus)->section == (*minus)->section))) {
        *addend += (*plus)->value - (*minus)->value;
        *plus = *minus = NULL;
    }
}

/* False, with nothing changed, if the result cannot be written as an MCValue. */
static bool compute(Operator operation, MCValue *result, MCValue right)
{
    MCValue left = *result;
    if (operation == OPERATOR_MINUS) {
        right = (MCValue){right.minus, right.plus, (int64_t)(0 - (uint64_t)right.addend)};
    } else if (operation != OPERATOR_PLUS) {
        bool divides = operation == OPERATOR_QUOTIENT || operation == OPERATOR_REMAINDER;
        if (!is_number(left) || !is_number(right) || (divides && !right.addend))
            return false;
        result->addend = (int64_t)calculate(operation, left.addend, right.addend);
        return true;
    }
    uint64_t addend = (uint64_t)left.addend + (uint64_t)right.addend;
    cancel(&left.plus, &right.minus, &addend);
    cancel(&right.plus, &left.minus, &addend);
    if ((left.plus && right.plus) || (left.minus && right.minus))
        return false;
    *result =
        (MCValue){left.plus ? left.plus : right.plus, left.minus ? left.minus : right.minus, (int64_t)addend};
    return true;
}

static void define(Object *object, ObjectSymbol *symbol, Definition definition)
{
    definition.source_offset = object->source_offset;
    if (!symbol->definition && ARRAY_PUSH(&object->arena, object->pending, symbol))
        symbol->definition = ARENA_NEW(&object->arena, Definition);
    if (symbol->definition)
        *symbol->definition = definition;
    symbol->is_defined = true;
}

void object_assign(Object *object, ObjectSymbol *symbol, MCValue value)
{
    if ((symbol->is_defined && !symbol->definition) || symbol->is_common)
        object_fail(object, "the symbol '%.*s' is defined twice", TEXT_FORMAT(symbol->name));
    else
        define(object, symbol, (Definition){.left = value});
}

const char *expression_apply(Object *object, Operator operation, MCValue *left, MCValue right)
{
    if (compute(operation, left, right))
        return NULL;
    if (is_number(*left) && is_number(right))
        return "an expression divides by zero";
    ObjectSymbol *result = ARENA_NEW(&object->arena, ObjectSymbol);
    if (result) {
        result->is_temporary = true;
        define(object, result, (Definition){operation, *left, right});
    }
    *left = (MCValue){.plus = result};
    return NULL;
}

/* ---- At the end. The recursion follows symbols that were defined after their use, to a limited depth. ----
 */

static bool settle_symbol(Object *object, ObjectSymbol *symbol, unsigned depth);

static bool fail_to_compute(const Object *object)
{
    return object_fail(object, "an expression divides by zero, or needs the value of an address");
}

static bool settle(Object *object, MCValue *value, unsigned depth) // NOLINT(misc-no-recursion)
{
    ObjectSymbol *const terms[] = {value->plus, value->minus};
    *value = (MCValue){.addend = value->addend};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        ObjectSymbol *symbol = terms[i];
        if (symbol && symbol->definition && !settle_symbol(object, symbol, depth + 1))
            return false;
        MCValue term = symbol && symbol->definition && !symbol->section ? symbol->definition->left
                                                                        : (MCValue){.plus = symbol};
        if (!compute(i ? OPERATOR_MINUS : OPERATOR_PLUS, value, term))
            return fail_to_compute(object);
    }
    return true;
}

static bool settle_symbol(Object *object, ObjectSymbol *symbol, unsigned depth) // NOLINT(misc-no-recursion)
{
    Definition *definition = symbol->definition;
    if (definition->is_settled)
        return true;
    if (depth > LIMIT_ASSEMBLY_NESTING)
        return object_fail(object, "the symbol '%.*s' is defined by itself, or through more than %d others",
                           TEXT_FORMAT(symbol->name), LIMIT_ASSEMBLY_NESTING);
    MCValue value = definition->left, right = definition->right;
    if (!settle(object, &value, depth) || !settle(object, &right, depth))
        return false;
    if (!compute(definition->operation, &value, right))
        return fail_to_compute(object);
    *definition = (Definition){.left = value, .is_settled = true};
    symbol->value = (uint64_t)value.addend;
    if (value.plus && value.plus->section && !value.minus) {
        symbol->section = value.plus->section;
        symbol->value += value.plus->value;
        if (!symbol->type && value.plus->type != STT_SECTION)
            symbol->type = value.plus->type;
        symbol->size = symbol->size ? symbol->size : value.plus->size;
    } else if (!is_number(value)) {
        symbol->is_temporary = true; /* ELF cannot say that one symbol is another. */
    }
    return true;
}

bool settle_definitions(Object *object)
{
    for (uint32_t i = 0; i < object->pending.count && !object->context->failed; i++) {
        object->source_offset = object->pending.items[i]->definition->source_offset;
        settle_symbol(object, object->pending.items[i], 0);
    }
    return !object->context->failed;
}

bool expression_settle(Object *object, MCValue *value)
{
    return settle(object, value, 0);
}
