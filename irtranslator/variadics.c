/* Variadic functions under a convention that uses an argument block (see mir/builder/calls.h).
 *
 * Calls from other objects and through pointers pass variadic arguments in registers, as llc does, and the
 * callee saves those registers for va_arg. A *long call*, whose arguments do not fit the registers, passes
 * them in the block. The callee cannot tell the two apart, so a long call needs a function of its own, the
 * *memory entry*:
 *
 *     a local function that is only called by name    is its own memory entry
 *     any other that has a long call in this module   gets a local clone as its memory entry */
#include "ir/reader/read.h"
#include "irtranslator/irtranslator.h"
#include "irtranslator/translator.h"

#define CLONE_PREFIX "gisel.block."

typedef struct LongCalls {
    Module *module;
    bool *has_long_call; /* By the callee's symbol index. */
} LongCalls;

bool is_variadic_clone(const Symbol *symbol)
{
    return symbol->ir->memory_entry == symbol && text_starts_with(symbol->name, CLONE_PREFIX);
}

static bool is_variadic_definition(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_FUNCTION && symbol->is_defined && symbol->ir &&
           symbol->ir->prototype->is_variadic;
}

static bool outgrows_registers(const Module *module, const CallSignature *signature)
{
    return count_argument_parts(module->target->convention, module->features, signature,
                                signature->parameter_count) > module->target->convention->arguments.count;
}

/* Records a long call. Returns whether the instruction is a direct variadic call of a definition; any other
 * use lets the function escape. */
static bool note_variadic_call(void *user, const IrValue *value, Arena *scratch)
{
    const LongCalls *calls = user;
    bool is_variadic_call = (value->opcode == IR_CALL || value->opcode == IR_INVOKE) &&
                            value->prototype->is_variadic && value->operands[0]->opcode == IR_GLOBAL &&
                            is_variadic_definition(value->operands[0]->symbol);
    CallSignature signature;
    if (is_variadic_call && signature_of_call(calls->module, value, scratch, &signature) &&
        outgrows_registers(calls->module, &signature))
        calls->has_long_call[value->operands[0]->symbol->index] = true;
    return is_variadic_call;
}

static Text clone_spelling(Module *module, const Symbol *original)
{
    Text spelling = original->spelling;
    if (text_starts_with(spelling, "\""))
        return arena_format(&module->arena, "\"" CLONE_PREFIX "%.*s", TEXT_FORMAT(text_drop(spelling, 1)));
    return arena_format(&module->arena, CLONE_PREFIX "%.*s", TEXT_FORMAT(spelling));
}

/* A MIR file needs an IR function for each machine function, so `stubs` receives an empty definition for the
 * printed IR. */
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

/* The clone is translated from the original's text. `stubs` is NULL for a module from a MIR file, which has
 * its stubs already. */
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
    for (uint32_t i = 0; i < ir->symbol->ir->prototype->parameter_count; i++)
        ir->arguments[i]->name = TEXT("");
    for (uint32_t i = 0; i < ir->blocks.count; i++) {
        ir->blocks.items[i]->label.name = TEXT("");
        for (IrValue *value = ir->blocks.items[i]->first; value; value = value->next) {
            value->name = TEXT("");
            value->origin.debug_location = 0;
        }
    }
}

/* Returns the function's memory entry, or NULL. There is no clone of a weak function, which the linker may
 * replace, nor of one with a blockaddress, which would lead from the clone into the original. */
static Symbol *choose_memory_entry(Module *module, Symbol *symbol, bool escapes, bool has_long_call,
                                   Buffer *stubs)
{
    if (has_local_linkage(symbol) && !escapes)
        return symbol;
    bool can_clone = symbol->linkage != LINKAGE_WEAK && !symbol->ir->address_taken_blocks.count;
    return has_long_call && can_clone ? clone_function(module, symbol, stubs) : NULL;
}

bool ir_plan_variadics(Module *module, bool may_add_functions)
{
    const Convention *convention = module->target->convention;
    uint32_t definition_count = convention && convention->uses_argument_block ? module->definitions.count : 0;
    bool has_any = false;
    for (uint32_t i = 0; i < definition_count; i++)
        has_any |= is_variadic_definition(module->definitions.items[i]);
    if (!has_any)
        return true;
    LongCalls calls = {module, ARENA_ARRAY(&module->arena, bool, module->symbols.count)};
    const bool *escapes =
        ir_find_used_symbols(module, is_variadic_definition, NULL, note_variadic_call, &calls);
    if (!escapes)
        return false;
    Buffer stubs = buffer_make(module->context);
    for (uint32_t i = 0; i < definition_count && !module->context->failed; i++) {
        Symbol *symbol = module->definitions.items[i];
        if (is_variadic_definition(symbol) && !symbol->ir->memory_entry)
            symbol->ir->memory_entry =
                choose_memory_entry(module, symbol, escapes[symbol->index],
                                    calls.has_long_call[symbol->index], may_add_functions ? &stubs : NULL);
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
    Symbol *entry = callee->ir->memory_entry;
    /* Old C calls a function without a prototype as if it were variadic. */
    if (callee->is_defined && !callee->ir->prototype->is_variadic)
        signature->fixed_count = signature->parameter_count;
    signature->has_variadic_block = entry == callee || (entry && outgrows_registers(module, signature));
    return signature->has_variadic_block ? entry : callee;
}
