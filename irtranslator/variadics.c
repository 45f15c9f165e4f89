/* Variadic functions on a target without a stack pointer, which is BPF.
 *
 * Other objects and calls through pointers pass variadic words in registers, as llc does, and the callee
 * saves those registers for va_arg. A call with more words passes a block of memory. The callee cannot tell
 * the two apart, so such a call needs a function of its own, the *block entry*:
 *
 *     a local function that is only called by name    is its own block entry
 *     any other that has a long call in this module   gets a local clone as its block entry */
#include "ir/reader/read.h"
#include "irtranslator/irtranslator.h"
#include "irtranslator/translator.h"

#define CLONE_PREFIX "gisel.block."

typedef struct VariadicUses {
    bool escapes; /* It has a use other than as the callee of a variadic call. */
    bool has_long_call;
} VariadicUses;

typedef struct Survey {
    Module *module;
    VariadicUses *uses; /* By symbol index. */
    uint32_t count;
} Survey;

bool is_variadic_clone(const Symbol *symbol)
{
    return symbol->ir->block_entry == symbol && text_starts_with(symbol->name, CLONE_PREFIX);
}

static bool is_variadic_definition(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_FUNCTION && symbol->is_defined && symbol->ir &&
           symbol->ir->interface->is_variadic;
}

static bool outgrows_registers(const Module *module, const CallSignature *signature)
{
    const Convention *convention = module->target->convention;
    return count_argument_words(convention, signature, signature->parameter_count) >
           convention->argument_registers.count;
}

/* ---- Finding the uses ---- */

static void note_escape(const Survey *survey, const Symbol *symbol)
{
    if (symbol && symbol->index < survey->count)
        survey->uses[symbol->index].escapes = true;
}

/* The reader has bounded the depth of constants. */
static void note_operands(const Survey *survey, const IrValue *value, uint32_t first)
{
    for (uint32_t i = first; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (operand->opcode == IR_GLOBAL)
            note_escape(survey, operand->symbol);
        else if (operand->is_constant)
            note_operands(survey, operand, 0);
    }
}

static void note_instruction(const Survey *survey, const IrValue *value, Arena *scratch)
{
    bool is_variadic_call = (value->opcode == IR_CALL || value->opcode == IR_INVOKE) &&
                            value->interface->is_variadic && value->operands[0]->opcode == IR_GLOBAL &&
                            is_variadic_definition(value->operands[0]->symbol);
    CallSignature signature;
    if (is_variadic_call && signature_of_call(survey->module, value, scratch, &signature))
        survey->uses[value->operands[0]->symbol->index].has_long_call |=
            outgrows_registers(survey->module, &signature);
    note_operands(survey, value, is_variadic_call);
}

static void note_uses_by(const Survey *survey, Symbol *symbol)
{
    for (uint32_t i = 0; i < symbol->relocations.count; i++) {
        note_escape(survey, symbol->relocations.items[i].plus.symbol);
        note_escape(survey, symbol->relocations.items[i].minus.symbol);
    }
    Arena scratch = arena_make(survey->module->context);
    const IrFunction *ir =
        symbol->ir && symbol->ir->body_offset ? ir_read_function(survey->module, symbol, &scratch) : NULL;
    for (uint32_t i = 0; ir && i < ir->blocks.count; i++)
        for (const IrValue *value = ir->blocks.items[i]->first; value; value = value->next)
            note_instruction(survey, value, &scratch);
    arena_clear(&scratch);
}

/* ---- Clones ---- */

static Text clone_spelling(Module *module, const Symbol *original)
{
    Text spelling = original->spelling;
    bool is_quoted = text_starts_with(spelling, "\"");
    Buffer text = buffer_make(module->context);
    put_string(&text, is_quoted ? "\"" CLONE_PREFIX : CLONE_PREFIX);
    put_text(&text, text_drop(spelling, is_quoted));
    Text copy = text_copy(&module->arena, (Text){text.data, text.length});
    buffer_release(&text);
    return copy;
}

/* MIR needs an IR function for each of its own, so `stubs` gets one for the printed IR. */
static Symbol *add_clone(Module *module, const Symbol *original, Text spelling, Buffer *stubs)
{
    Symbol *clone = module_symbol(module, spelling);
    if (!clone || !ARRAY_PUSH(&module->arena, module->definitions, clone))
        return NULL;
    clone->kind = SYMBOL_FUNCTION;
    clone->linkage = LINKAGE_INTERNAL;
    clone->is_defined = true;
    clone->is_optnone = original->is_optnone;
    put_format(stubs, "\ndefine internal void @%.*s()%s {\n  unreachable\n}", TEXT_FORMAT(spelling),
               clone->is_optnone ? " noinline optnone" : "");
    return clone;
}

/* The clone is translated from the original's text. A module that comes from MIR has its stubs already. */
static Symbol *clone_function(Module *module, const Symbol *original, Buffer *stubs)
{
    Text spelling = clone_spelling(module, original);
    Symbol *clone = module->context->failed ? NULL : module_find_symbol(module, spelling);
    if (clone && (stubs || clone->kind != SYMBOL_FUNCTION || clone->linkage != LINKAGE_INTERNAL))
        fail(module->context, (Location){module->ir_text, clone->source_offset},
             "names that start with " CLONE_PREFIX " are reserved");
    if (!clone && stubs && !module->context->failed)
        clone = add_clone(module, original, spelling, stubs);
    if (clone) {
        clone->ir = original->ir;
        clone->source_offset = original->source_offset;
    }
    return clone;
}

void detach_from_ir_names(IrFunction *ir)
{
    for (uint32_t i = 0; i < ir->symbol->ir->interface->parameter_count; i++)
        ir->arguments[i]->name = TEXT("");
    for (uint32_t i = 0; i < ir->blocks.count; i++) {
        ir->blocks.items[i]->label.name = TEXT("");
        for (IrValue *value = ir->blocks.items[i]->first; value; value = value->next) {
            value->name = TEXT("");
            value->origin.debug_location = 0;
        }
    }
}

/* ---- The plan ---- */

/* The linker may replace a weak function, and a blockaddress would lead from a clone into the original. */
static Symbol *choose_block_entry(Module *module, Symbol *symbol, VariadicUses uses, Buffer *stubs)
{
    if ((symbol->linkage == LINKAGE_INTERNAL || symbol->linkage == LINKAGE_PRIVATE) && !uses.escapes)
        return symbol;
    bool can_clone = symbol->linkage != LINKAGE_WEAK && !symbol->ir->taken_blocks.count;
    return uses.has_long_call && can_clone ? clone_function(module, symbol, stubs) : NULL;
}

bool ir_plan_variadics(Module *module, bool may_add_functions)
{
    const Convention *convention = module->target->convention;
    uint32_t definition_count = convention && !convention->stack_pointer ? module->definitions.count : 0;
    bool has_any = false;
    for (uint32_t i = 0; i < definition_count; i++)
        has_any |= is_variadic_definition(module->definitions.items[i]);
    if (!has_any)
        return true;
    Survey survey = {module, ARENA_ARRAY(&module->arena, VariadicUses, module->symbols.count),
                     module->symbols.count};
    for (uint32_t i = 0; i < survey.count && !module->context->failed; i++)
        note_uses_by(&survey, module->symbols.items[i]);
    Buffer stubs = buffer_make(module->context);
    for (uint32_t i = 0; i < definition_count && !module->context->failed; i++) {
        Symbol *symbol = module->definitions.items[i];
        if (is_variadic_definition(symbol) && !symbol->ir->block_entry)
            symbol->ir->block_entry = choose_block_entry(module, symbol, survey.uses[symbol->index],
                                                         may_add_functions ? &stubs : NULL);
    }
    if (stubs.length)
        ARRAY_PUSH(&module->arena, module->ir_edits,
                   (TextEdit){(uint32_t)module->ir_text->text.length, 0,
                              text_copy(&module->arena, (Text){stubs.data, stubs.length})});
    buffer_release(&stubs);
    return !module->context->failed;
}

Symbol *choose_variadic_entry(const Module *module, Symbol *callee, CallSignature *signature)
{
    Symbol *entry = callee->ir->block_entry;
    /* Old C calls a function without a prototype as if it were variadic. */
    if (callee->is_defined && !callee->ir->interface->is_variadic)
        signature->fixed_count = signature->parameter_count;
    signature->has_variadic_block = entry == callee || (entry && outgrows_registers(module, signature));
    return signature->has_variadic_block ? entry : callee;
}
