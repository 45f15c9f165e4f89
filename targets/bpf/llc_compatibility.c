/* Workarounds for llc's BPF back end, which must be able to finish the MIR that gisel selects.
 *
 * llc takes the globals of a MIR file from the IR at the file's top, and skips the passes that it would run
 * on that IR before selection. So gisel edits the text of the IR that it prints. It also avoids one operand
 * that llc miscompiles. gisel's own later passes need none of this. */
#include "ir/ir.h"
#include "targets/bpf/select.h"

static void replace_ir_text(Module *module, uint32_t offset, size_t length, Text replacement)
{
    ARRAY_PUSH(&module->arena, module->ir_edits, (TextEdit){offset, (uint32_t)length, replacement});
}

/* Edits the IR of a variable in a BPF arena: adds the section that prepare_module.c has chosen, and makes the
 * variable writable. */
void bpf_edit_arena_variable_for_llc(Module *module, const Symbol *variable)
{
    Text attribute = arena_format(&module->arena, ", section \"%.*s\" ", TEXT_FORMAT(variable->section));
    replace_ir_text(module, variable->ir->end_offset, 0, attribute);
    if (variable->is_constant)
        replace_ir_text(module, variable->ir->keyword_offset, strlen("constant"), TEXT("global"));
}

/* libbpf refuses a call of a kfunc that .BTF does not list, and llc lists only those that the IR declares.
 * llc drops this declaration again if nothing traps. */
static void declare_trap(Module *module)
{
    Symbol *trap = module_symbol(module, TEXT(BPF_TRAP));
    if (!trap)
        return;
    trap->kind = SYMBOL_FUNCTION;
    trap->linkage = LINKAGE_EXTERN_WEAK;
    trap->section = TEXT(".ksyms");
    Text line =
        TEXT("\ndeclare !dbg !DISubprogram(name: \"" BPF_TRAP "\", type: !DISubroutineType(types: !{null}), "
             "spFlags: 0) extern_weak void @" BPF_TRAP "() section \".ksyms\"");
    replace_ir_text(module, (uint32_t)module->ir_text->text.length, 0, line);
}

void bpf_edit_ir_for_llc(Module *module)
{
    if (module_has_debug_info(module) && !module_symbol_named(module, TEXT(BPF_TRAP)))
        declare_trap(module);
    if (!module_has(module, BPF_V4))
        return;
    /* llc's v4 takes a private constant array of pointers or aggregates for a jump table, and deletes it. */
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const Symbol *symbol = module->symbols.items[i];
        if (symbol->linkage == LINKAGE_PRIVATE && symbol->is_constant && symbol->holds_aggregates &&
            symbol->linkage_offset)
            replace_ir_text(module, symbol->linkage_offset, strlen("private"), TEXT("internal"));
    }
}

/* llc loses an offset on the operand of LD_imm64, so the offset becomes a separate addition. */
bool bpf_select_global_with_offset(Selection *selection, Instruction *instruction)
{
    Operand global = instruction->operands[1];
    int64_t offset = global.offset;
    if (!offset)
        return false;
    global.offset = 0;
    Builder *builder = &selection->builder;
    Register base = build_address(builder, type_at(selection->function, instruction, 0), global);
    return select_as_copy(selection, register_at(instruction, 0), build_offset(builder, base, offset));
}
