/* Adjusts the globals of a module. The printed IR changes with them, for an llc that finishes selected MIR.
 */
#include "ir/ir.h"
#include "targets/bpf/bpf.h"

static void edit_ir(Module *module, uint32_t offset, size_t length, Text replacement)
{
    ARRAY_PUSH(&module->arena, module->ir_edits, (TextEdit){offset, (uint32_t)length, replacement});
}

/* libbpf fills an arena from the section that is named after its address space, and all of it is writable. */
static void place_in_arena(Module *module, Symbol *symbol)
{
    Buffer text = buffer_make(module->context);
    put_format(&text, ", section \".addr_space.%u\" ", symbol->address_space);
    Text attribute = text_copy(&module->arena, (Text){text.data, text.length});
    buffer_release(&text);
    edit_ir(module, symbol->ir->end_offset, 0, attribute);
    text_split(&attribute, '"');
    symbol->section = text_split(&attribute, '"');
    if (symbol->is_constant)
        edit_ir(module, symbol->ir->keyword_offset, strlen("constant"), TEXT("global"));
    symbol->is_constant = false;
}

/* libbpf refuses a call of a kfunc that .BTF does not list, and llc lists only those that the IR declares. It
 * drops this declaration again if nothing traps. */
static void declare_trap(Module *module)
{
    Text text = module->ir_text->text;
    Symbol *trap = module_symbol(module, TEXT(BPF_TRAP));
    if (!trap)
        return;
    trap->kind = SYMBOL_FUNCTION;
    trap->linkage = LINKAGE_EXTERN_WEAK;
    trap->section = TEXT(".ksyms");
    Text line =
        TEXT("\ndeclare !dbg !DISubprogram(name: \"" BPF_TRAP "\", type: !DISubroutineType(types: !{null}), "
             "spFlags: 0) extern_weak void @" BPF_TRAP "() section \".ksyms\"");
    edit_ir(module, (uint32_t)text.length, 0, line);
}

/* A program, or one of the sections that only libbpf gives a meaning. */
static bool is_kernel_symbol(const Symbol *symbol)
{
    Text section = symbol->section;
    if (symbol->kind == SYMBOL_FUNCTION && symbol->is_defined)
        return section.length && !text_starts_with(section, ".text");
    return text_is(section, "license") || text_is(section, ".maps") || text_is(section, ".kconfig") ||
           (text_is(section, ".ksyms") && !text_is(symbol->name, BPF_TRAP));
}

void bpf_prepare_module(Module *module)
{
    if (module_has_debug_info(module) && !module_symbol_named(module, TEXT(BPF_TRAP)))
        declare_trap(module);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        Symbol *symbol = module->symbols.items[i];
        if (is_kernel_symbol(symbol))
            module->target_flags |= BPF_MODULE_FOR_KERNEL;
        if (symbol->kind == SYMBOL_VARIABLE && symbol->ir && symbol->address_space && !symbol->section.length)
            place_in_arena(module, symbol);
        /* On v4, llc takes a private constant array of pointers or aggregates for a jump table, and deletes
         * it. */
        if (module_has(module, BPF_V4) && symbol->linkage == LINKAGE_PRIVATE && symbol->is_constant &&
            symbol->holds_aggregates && symbol->linkage_offset)
            edit_ir(module, symbol->linkage_offset, strlen("private"), TEXT("internal"));
    }
}
