/* A module's lifetime, the checks that start each public call on it, and its symbol table. */
#include "mir/module.h"

#include "mir/function.h"

Module *module_create(Context *context)
{
    Module *module = context_allocate(context, sizeof *module);
    if (module)
        *module = (Module){.context = context, .arena = arena_make(context), .data = buffer_make(context)};
    return module;
}

void module_destroy(Module *module)
{
    for (uint32_t i = 0; i < module->functions.count; i++)
        function_destroy(module->functions.items[i]);
    if (module->context->changed_object == &module->sticky_error)
        module->context->changed_object = NULL;
    context_release(module->context, module->sticky_error.error);
    buffer_release(&module->data);
    arena_clear(&module->arena);
    context_release(module->context, module);
}

void module_begin_change(Module *module)
{
    module->context->changed_object = &module->sticky_error;
}

bool module_begin_within(Module *module)
{
    if (!module)
        return false;
    Context *context = module->context;
    /* Keep the first error, which is the informative one, while the caller goes on using this module. */
    if (context->failed && (module->is_in_pipeline || context->changed_object == &module->sticky_error))
        return false;
    context_begin(context);
    if (module->sticky_error.has_failed) {
        Text error = text_of(error_text(module->sticky_error.error));
        Text first_line = text_split(&error, '\n');
        module_begin_change(module);
        return fail(context, NOWHERE, "the module can only be destroyed, after \"%.*s\"",
                    TEXT_FORMAT(first_line));
    }
    return !module->is_streamed || module->is_in_pipeline ||
           fail(context, NOWHERE,
                "the module can only be destroyed, as gisel_pipeline_stream has used it up");
}

bool module_begin(Module *module)
{
    return module_begin_within(module) &&
           (!module->is_in_pipeline ||
            fail(module->context, NOWHERE, "this cannot be done to a module while a pipeline runs on it"));
}

bool module_begin_for(Context *context, Module *module)
{
    if (!module && context->handle_error)
        return fail_again(context, context->handle_error);
    if (!module)
        return fail(context, NOWHERE,
                    "got NULL for the module; see why the call that should have made it failed");
    if (module->context == context)
        return module_begin(module);
    context_begin(context);
    return fail(context, NOWHERE, "the module belongs to another context");
}

bool is_plain_name(Text name)
{
    for (size_t i = 0; i < name.length; i++) {
        char character = name.data[i];
        bool is_letter = (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
        bool is_mark = character == '_' || character == '.' || character == '-' || character == '$';
        if (!is_letter && !is_mark && !is_digit(character))
            return false;
    }
    return name.length && !is_digit(name.data[0]);
}

Text name_of_spelling(Arena *arena, Text spelling)
{
    if (spelling.length < 2 || spelling.data[0] != '"')
        return spelling;
    return text_unescape(arena, (Text){spelling.data + 1, spelling.length - 2});
}

/* @5 and @"5" are different symbols. */
static Table *table_for(Module *module, Text spelling)
{
    return spelling.length && is_digit(spelling.data[0]) ? &module->symbols_by_number
                                                         : &module->symbols_by_name;
}

Symbol *module_find_symbol(Module *module, Text spelling)
{
    return table_find(table_for(module, spelling), name_of_spelling(&module->arena, spelling));
}

Symbol *module_symbol_named(const Module *module, Text name)
{
    return table_find(&module->symbols_by_name, name);
}

/* The symbol gets a copy of its name, since the pages of a mapped source are dropped once they are read. */
static NEVER_INLINE Symbol *add_symbol(Module *module, TableEntry *entry, Text name, Text spelling)
{
    Symbol *symbol = ARENA_NEW(&module->arena, Symbol);
    if (!symbol || !ARRAY_PUSH(&module->arena, module->symbols, symbol))
        return NULL;
    symbol->name = text_copy(&module->arena, name);
    symbol->spelling = name.data == spelling.data ? symbol->name : text_copy(&module->arena, spelling);
    symbol->index = module->symbols.count - 1;
    if (symbol->name.length)
        entry->key = symbol->name.data;
    entry->value = symbol;
    return symbol;
}

Symbol *module_symbol(Module *module, Text spelling)
{
    Text name = name_of_spelling(&module->arena, spelling);
    TableEntry *entry = table_insert(&module->arena, table_for(module, spelling), name);
    if (!entry || entry->value)
        return entry ? entry->value : NULL;
    return add_symbol(module, entry, name, spelling);
}

bool is_all_zeros(const Module *module, const Symbol *symbol)
{
    for (uint32_t i = 0; i < symbol->runs.count; i++)
        for (uint64_t at = 0; at < symbol->runs.items[i].size; at++)
            if (module->data.data[symbol->runs.items[i].start + at])
                return false;
    return !symbol->relocations.count;
}

bool module_has_debug_info(const Module *module)
{
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (module->symbols.items[i]->debug_info)
            return true;
    return false;
}

void module_need_routine(Module *module, const char *name)
{
    if (!module->target->lacks_library)
        return;
    for (uint32_t i = 0; i < module->missing_routines.count; i++)
        if (strcmp(module->missing_routines.items[i], name) == 0)
            return;
    ARRAY_PUSH(&module->arena, module->missing_routines, name);
}
