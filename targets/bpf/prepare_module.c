/* Runs after a module's IR is read. It decides whether the module is meant for the kernel and whether it uses
 * CO-RE, and places the variables of BPF arenas: memory that is shared with user space, in an address space
 * other than 0. */
#include "targets/bpf/core.h"
#include "targets/bpf/select.h"

/* libbpf fills an arena from the section that is named after its address space, and all of it is writable. */
static void place_in_arena(Module *module, Symbol *variable)
{
    variable->section = arena_format(&module->arena, ".addr_space.%u", variable->address_space);
    bpf_edit_arena_variable_for_llc(module, variable);
    variable->is_constant = false;
}

/* Whether the symbol is a BPF program, or lies in a section that only libbpf gives a meaning. */
static bool is_kernel_symbol(const Symbol *symbol)
{
    Text section = symbol->section;
    if (symbol->kind == SYMBOL_FUNCTION && symbol->is_defined)
        return section.length && !text_starts_with(section, ".text");
    return text_is(section, "license") || text_is(section, ".maps") || text_is(section, ".kconfig") ||
           (text_is(section, ".ksyms") && !text_is(symbol->name, BPF_TRAP));
}

bool bpf_is_for_kernel(const Module *module)
{
    return module->target_flags & BPF_MODULE_FOR_KERNEL;
}

void bpf_prepare_module(Module *module)
{
    bool has_core = false;
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        Symbol *symbol = module->symbols.items[i];
        has_core |= bpf_is_core_global(symbol);
        if (is_kernel_symbol(symbol))
            module->target_flags |= BPF_MODULE_FOR_KERNEL;
        if (symbol->kind == SYMBOL_VARIABLE && symbol->ir && symbol->address_space && !symbol->section.length)
            place_in_arena(module, symbol);
    }
    if (!has_core)
        module->target_flags |= BPF_MODULE_WITHOUT_CORE;
    bpf_edit_ir_for_llc(module);
}
