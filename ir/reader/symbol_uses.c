/* Finds the symbols that a module uses. The IR has no use lists, so this reads every function body. */
#include "ir/reader/read.h"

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

const bool *ir_find_used_symbols(Module *module, IrBodyVisitor *visit, IrCallFilter *ignores_callee,
                                 void *user)
{
    UsedSymbols used = {ARENA_ARRAY(&module->arena, bool, module->symbols.count), module->symbols.count};
    for (uint32_t i = 0; i < used.count && !module->context->failed; i++) {
        Symbol *symbol = module->symbols.items[i];
        for (uint32_t j = 0; j < symbol->relocations.count; j++) {
            mark_symbol(used, symbol->relocations.items[j].plus.symbol);
            mark_symbol(used, symbol->relocations.items[j].minus.symbol);
        }
        if (!symbol->ir || !symbol->ir->body_offset)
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
