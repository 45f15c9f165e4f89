/* Constant folding of the assembler's expressions, and the deferred evaluation of symbol definitions. */
#include "codegen/mc/expression.h"

#include "support/limits.h"

/* As in the GNU assembler, a comparison that holds is -1. */
static uint64_t fold_numbers(AsmOperator operation, int64_t left, int64_t right)
{
    uint64_t a = (uint64_t)left, b = (uint64_t)right;
    switch (operation) {
    case ASM_MUL: return a * b;
    case ASM_DIV: return right == -1 ? 0 - a : (uint64_t)(left / right);
    case ASM_MOD: return right == -1 ? 0 : (uint64_t)(left % right);
    case ASM_SHL: return b < 64 ? a << b : 0;
    case ASM_SHR: return b < 64 ? a >> b : 0;
    case ASM_AND: return a & b;
    case ASM_OR: return a | b;
    case ASM_XOR: return a ^ b;
    case ASM_LOGICAL_AND: return a && b;
    case ASM_LOGICAL_OR: return a || b;
    case ASM_EQ: return 0 - (uint64_t)(a == b);
    case ASM_NE: return 0 - (uint64_t)(a != b);
    case ASM_LT: return 0 - (uint64_t)(left < right);
    case ASM_LE: return 0 - (uint64_t)(left <= right);
    case ASM_GT: return 0 - (uint64_t)(left > right);
    default: return 0 - (uint64_t)(left >= right);
    }
}

/* Two labels in one section are a known distance apart, so their difference moves into the addend. */
static void cancel_symbols(ObjectSymbol **plus, ObjectSymbol **minus, uint64_t *addend)
{
    const ObjectSymbol *a = *plus, *b = *minus;
    if (a && b && (a == b || (a->section && a->section == b->section))) {
        *addend += a->value - b->value;
        *plus = *minus = NULL;
    }
}

/* Computes `*result = *result operation right`. Returns false, with nothing changed, if no MCValue can hold
 * the result. */
static bool try_fold(AsmOperator operation, MCValue *result, MCValue right)
{
    MCValue left = *result;
    if (operation == ASM_SUB) {
        right = (MCValue){right.minus, right.plus, (int64_t)(0 - (uint64_t)right.addend)};
    } else if (operation != ASM_ADD) {
        bool divides = operation == ASM_DIV || operation == ASM_MOD;
        if (!value_is_absolute(left) || !value_is_absolute(right) || (divides && !right.addend))
            return false;
        result->addend = (int64_t)fold_numbers(operation, left.addend, right.addend);
        return true;
    }
    uint64_t addend = (uint64_t)left.addend + (uint64_t)right.addend;
    cancel_symbols(&left.plus, &right.minus, &addend);
    cancel_symbols(&right.plus, &left.minus, &addend);
    if ((left.plus && right.plus) || (left.minus && right.minus))
        return false;
    *result =
        (MCValue){left.plus ? left.plus : right.plus, left.minus ? left.minus : right.minus, (int64_t)addend};
    return true;
}

static void define(Object *object, ObjectSymbol *symbol, SymbolAssignment definition)
{
    definition.source_offset = object_source_offset(object);
    if (!symbol_extras(symbol).definition && ARRAY_PUSH(&object->arena, object->assigned_symbols, symbol))
        object_extras_for(object, symbol)->definition = ARENA_NEW(&object->arena, SymbolAssignment);
    if (symbol_extras(symbol).definition)
        *symbol_extras(symbol).definition = definition;
    symbol->is_defined = true;
}

void object_assign(Object *object, ObjectSymbol *symbol, MCValue value)
{
    if ((symbol->is_defined && !symbol_extras(symbol).definition) || symbol->is_common)
        object_fail(object, "the symbol '%.*s' is defined twice", TEXT_FORMAT(symbol->name));
    else
        define(object, symbol, (SymbolAssignment){.left = value});
}

const char *expression_apply(Object *object, AsmOperator operation, MCValue *left, MCValue right)
{
    if (try_fold(operation, left, right))
        return NULL;
    if (value_is_absolute(*left) && value_is_absolute(right))
        return "an expression divides by zero";
    ObjectSymbol *result = ARENA_NEW(&object->arena, ObjectSymbol);
    if (result) {
        result->is_temporary = true;
        define(object, result, (SymbolAssignment){operation, *left, right});
    }
    *left = (MCValue){.plus = result};
    return NULL;
}

/* Symbols that are used before their definition are evaluated recursively, to a limited depth. */
static bool evaluate_symbol(Object *object, ObjectSymbol *symbol, unsigned depth);

static bool fail_to_evaluate(const Object *object)
{
    return object_fail(object, "an expression divides by zero, or needs the value of an address");
}

/* Replaces each assigned symbol in `value` by what its definition evaluates to. */
static bool evaluate(Object *object, MCValue *value, unsigned depth) // NOLINT(misc-no-recursion)
{
    ObjectSymbol *const terms[] = {value->plus, value->minus};
    *value = (MCValue){.addend = value->addend};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        ObjectSymbol *symbol = terms[i];
        bool is_assigned = symbol && symbol_extras(symbol).definition;
        if (is_assigned && !evaluate_symbol(object, symbol, depth + 1))
            return false;
        /* A symbol that has been given a section counts as a label from now on. */
        MCValue term = is_assigned && !symbol->section ? symbol_extras(symbol).definition->left
                                                       : (MCValue){.plus = symbol};
        if (!try_fold(i ? ASM_SUB : ASM_ADD, value, term))
            return fail_to_evaluate(object);
    }
    return true;
}

static bool evaluate_symbol(Object *object, ObjectSymbol *symbol, unsigned depth) // NOLINT(misc-no-recursion)
{
    SymbolAssignment *definition = symbol_extras(symbol).definition;
    if (definition->is_evaluated)
        return true;
    if (depth > LIMIT_ASSEMBLY_NESTING)
        return object_fail(object, "the symbol '%.*s' is defined by itself, or through more than %d others",
                           TEXT_FORMAT(symbol->name), LIMIT_ASSEMBLY_NESTING);
    MCValue value = definition->left, right = definition->right;
    if (!evaluate(object, &value, depth) || !evaluate(object, &right, depth))
        return false;
    if (!try_fold(definition->operation, &value, right))
        return fail_to_evaluate(object);
    *definition = (SymbolAssignment){.left = value, .is_evaluated = true};
    symbol->value = (uint64_t)value.addend;
    if (value.plus && value.plus->section && !value.minus) { /* An alias inherits the type and the size. */
        symbol->section = value.plus->section;
        symbol->value += value.plus->value;
        if (!symbol->type && value.plus->type != STT_SECTION)
            symbol->type = value.plus->type;
        symbol->size = symbol->size ? symbol->size : value.plus->size;
    } else if (!value_is_absolute(value)) {
        symbol->is_temporary = true; /* ELF cannot define a symbol in terms of an undefined one. */
    }
    return true;
}

bool evaluate_definitions(Object *object)
{
    for (uint32_t i = 0; i < object->assigned_symbols.count && !object->context->failed; i++) {
        object->source_offset = symbol_extras(object->assigned_symbols.items[i]).definition->source_offset;
        evaluate_symbol(object, object->assigned_symbols.items[i], 0);
    }
    return !object->context->failed;
}

bool expression_evaluate(Object *object, MCValue *value)
{
    return evaluate(object, value, 0);
}
