/* Finds the symbols that a module uses. The IR has no use lists, so this reads the function bodies. */
#include "ir/reader/read.h"

#include "ir/reader/lexer.h"
#include "support/source.h"

typedef struct UsedSymbols {
    bool *is_used;
    uint32_t count; /* Reading a body can declare intrinsics, whose indices lie beyond the array. */
} UsedSymbols;

static void mark_symbol(UsedSymbols used, const Symbol *symbol)
{
    if (symbol && symbol->index < used.count)
        used.is_used[symbol->index] = true;
}

/* The reader has bounded the depth of constants. */
static void mark_operands(UsedSymbols used, const IrValue *value, uint32_t first)
{
    for (uint32_t i = first; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (operand->opcode == IR_GLOBAL)
            mark_symbol(used, operand->symbol);
        else if (operand->is_constant)
            mark_operands(used, operand, 0);
    }
}

/* Whether the text of the function's body spells the name of a symbol of interest. Looking only at the names
 * is far faster than parsing. An @ in a string or a comment can at worst cause a needless parse. */
static bool mentions_any(Module *module, const IrGlobal *function, IrSymbolFilter *is_of_interest)
{
    const char *text = module->ir_text->text.data, *end = text + function->end_offset;
    source_passed(module->ir_text, function->end_offset - function->body_offset);
    for (const char *at = text + function->body_offset; (at = memchr(at, '@', (size_t)(end - at))); at++) {
        const Symbol *symbol =
            starts_name(at, '@') ? module_find_symbol(module, scan_name(at).spelling) : NULL;
        if (symbol && is_of_interest(symbol))
            return true;
    }
    return false;
}

const bool *ir_find_used_symbols(Module *module, IrSymbolFilter *is_of_interest, IrBodyVisitor *visit,
                                 IrCallFilter *ignores_callee, void *user)
{
    UsedSymbols used = {ARENA_ARRAY(&module->arena, bool, module->symbols.count), module->symbols.count};
    for (uint32_t i = 0; i < used.count && !module->context->failed; i++) {
        Symbol *symbol = module->symbols.items[i];
        for (uint32_t j = 0; j < symbol->relocations.count; j++) {
            mark_symbol(used, symbol->relocations.items[j].plus.symbol);
            mark_symbol(used, symbol->relocations.items[j].minus.symbol);
        }
        if (!symbol->ir || !symbol->ir->body_offset ||
            (is_of_interest && !is_of_interest(symbol) && !mentions_any(module, symbol->ir, is_of_interest)))
            continue;
        Arena scratch = arena_make(module->context);
        IrFunction *ir = ir_read_function(module, symbol, &scratch);
        if (ir && visit)
            visit(user, ir, &scratch);
        for (uint32_t j = 0; ir && j < ir->blocks.count; j++)
            for (const IrValue *value = ir->blocks.items[j]->first; value; value = value->next)
                mark_operands(used, value, ignores_callee(user, value, &scratch) ? 1 : 0);
        arena_clear(&scratch);
    }
    return module->context->failed ? NULL : used.is_used;
}
