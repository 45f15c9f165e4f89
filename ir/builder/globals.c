/* The builder's variables, functions and blocks, and the names of its values. */
#include "ir/builder/builder.h"

#include "mir/text/print.h"

/* The builder names a value `t` and its id, so a user's name of that form has to get a suffix. */
static bool looks_numbered(Text name)
{
    uint64_t number;
    return name.data[0] == 't' && text_to_unsigned(text_drop(name, 1), &number);
}

/* The name as the IR writes it, in quotes if necessary. */
static Text spell(IrBuilder *ir, Text name)
{
    if (is_plain_name(name))
        return name;
    print_name(&ir->scratch, name);
    return ir_keep_text(ir, &ir->scratch);
}

static Text with_suffix(IrBuilder *ir, const char *stem, const char *separator, uint32_t number)
{
    put_string(&ir->scratch, stem);
    put_string(&ir->scratch, separator);
    put_unsigned(&ir->scratch, number);
    return ir_keep_text(ir, &ir->scratch);
}

void ir_name_local(IrBuilder *ir, BuiltGlobal *function, IrValue *value, const char *wanted)
{
    if (!wanted || !*wanted) {
        value->name = with_suffix(ir, "t", "", value->id);
        return;
    }
    Text name = text_copy(arena_of(ir), text_of(wanted));
    while (!ir->context.failed && (looks_numbered(name) || table_find(&function->local_names, name)))
        name = with_suffix(ir, wanted, ".", ++function->suffix);
    TableEntry *entry = table_insert(arena_of(ir), &function->local_names, name);
    if (entry)
        entry->value = value;
    value->name = spell(ir, name);
}

/* A NULL `wanted` makes a private global with a generated name. */
static BuiltGlobal *new_global(IrBuilder *ir, const char *wanted, SymbolKind kind, IrType *type)
{
    Text name = text_copy(arena_of(ir), text_of(wanted));
    while (!wanted && !ir->context.failed && (!name.length || table_find(&ir->globals_by_name, name)))
        name = with_suffix(ir, ".private", ".", ir->private_count++);
    if (!name.length)
        return ir_misuse(ir, "the name of a global is empty; give NULL for a private one");
    if (text_starts_with(name, "llvm.") && kind == SYMBOL_FUNCTION)
        return ir_misuse(ir, "@%s needs no declaration; call it with gisel_ir_intrinsic", name.data);
    BuiltGlobal *global = ARENA_NEW(arena_of(ir), BuiltGlobal);
    TableEntry *entry = table_insert(arena_of(ir), &ir->globals_by_name, name);
    if (!global || !entry || !ARRAY_PUSH(arena_of(ir), ir->globals, global))
        return NULL;
    if (entry->value)
        return ir_misuse(ir, "@%s exists already; gisel_ir_named finds it", name.data);
    entry->value = global;
    global->node =
        (BuiltValue){.value = {.opcode = IR_GLOBAL, .is_constant = true, .symbol = &global->symbol},
                     .builder = ir,
                     .location = ir->location};
    global->node.value.type = ir_pointer_type(&ir->types, 0);
    global->symbol = (Symbol){.name = name,
                              .spelling = spell(ir, name),
                              .kind = kind,
                              .linkage = wanted ? LINKAGE_EXTERNAL : LINKAGE_PRIVATE,
                              .ir = &global->details};
    global->details = (IrGlobal){.type = type, .prototype = &global->prototype};
    return ir->context.failed ? NULL : global;
}

BuiltGlobal *ir_accept_global(IrBuilder *ir, BuiltValue *value, SymbolKind kind, const char *call)
{
    if (!ir_accept_value(ir, value, call))
        return NULL;
    if (value->value.opcode == IR_GLOBAL && (!kind || value->value.symbol->kind == kind))
        return (BuiltGlobal *)value;
    static const char *const makers[] = {[SYMBOL_UNDECLARED] = "gisel_ir_global or gisel_ir_function",
                                         [SYMBOL_FUNCTION] = "gisel_ir_function",
                                         [SYMBOL_VARIABLE] = "gisel_ir_global"};
    return ir_misuse(ir, "%s needs a value from %s", call, makers[kind]);
}

gisel_ir_value *gisel_ir_global(gisel_ir *ir, const char *name, gisel_ir_type *type)
{
    if (!ir_begin(ir) || !ir_accept_type(ir, type, __func__) ||
        !ir_lay_out(&ir->types, type_behind(type), NOWHERE))
        return NULL;
    return (BuiltValue *)new_global(ir, name, SYMBOL_VARIABLE, type_behind(type));
}

void gisel_ir_set_initializer(gisel_ir *ir, gisel_ir_value *global, gisel_ir_value *constant)
{
    BuiltGlobal *variable = ir_begin(ir) ? ir_accept_global(ir, global, SYMBOL_VARIABLE, __func__) : NULL;
    if (!variable || !ir_accept_constant(ir, constant, variable->details.type, __func__))
        return;
    variable->initializer = &constant->value;
    variable->symbol.is_defined = true;
}

gisel_ir_value *gisel_ir_named(gisel_ir *ir, const char *name)
{
    return ir_begin(ir) ? table_find(&ir->globals_by_name, text_of(name)) : NULL;
}

static void add_parameter(IrBuilder *ir, BuiltGlobal *function, IrType *type)
{
    BuiltValue *node =
        ir_require_value(&ir->types, type, NOWHERE) ? ir_new_node(ir, IR_ARGUMENT, type, 0) : NULL;
    if (!node)
        return;
    uint32_t id = node->value.id = function->body.value_count++;
    node->function = function;
    ir_name_local(ir, function, &node->value, NULL);
    function->body.arguments[id] = &node->value;
    function->prototype.parameters[id].type = type;
}

gisel_ir_value *gisel_ir_function(gisel_ir *ir, const char *name, gisel_ir_type *type)
{
    if (!ir_begin(ir) || !ir_accept_function_type(ir, type, __func__))
        return NULL;
    IrType *signature = type_behind(type);
    uint32_t count = signature->field_count;
    BuiltGlobal *function = new_global(ir, name, SYMBOL_FUNCTION, signature);
    if (!function)
        return NULL;
    function->body.symbol = &function->symbol;
    function->body.arguments = ARENA_ARRAY(arena_of(ir), IrValue *, count);
    function->prototype = (IrPrototype){.result.type = signature->element,
                                        .parameters = ARENA_ARRAY(arena_of(ir), IrParameter, count),
                                        .parameter_count = count,
                                        .fixed_count = count,
                                        .is_variadic = signature->is_variadic};
    for (uint32_t i = 0; i < count; i++)
        add_parameter(ir, function, signature->fields[i]);
    return ir->context.failed ? NULL : &function->node;
}

gisel_ir_value *gisel_ir_parameter(gisel_ir *ir, gisel_ir_value *function, size_t index)
{
    BuiltGlobal *global = ir_begin(ir) ? ir_accept_global(ir, function, SYMBOL_FUNCTION, __func__) : NULL;
    if (!global)
        return NULL;
    uint32_t count = global->prototype.parameter_count;
    if (index >= count)
        return ir_misuse(ir, "@%.*s has no parameter %zu; it has %u, counted from 0",
                         TEXT_FORMAT(global->symbol.spelling), index, count);
    return (BuiltValue *)global->body.arguments[index];
}

gisel_ir_block *gisel_ir_block_create(gisel_ir *ir, gisel_ir_value *function, const char *name)
{
    BuiltGlobal *global = ir_begin(ir) ? ir_accept_global(ir, function, SYMBOL_FUNCTION, __func__) : NULL;
    BuiltBlock *block = global ? ARENA_NEW(arena_of(ir), BuiltBlock) : NULL;
    if (!block || !ARRAY_PUSH(arena_of(ir), global->created_blocks, block))
        return NULL;
    block->function = global;
    block->block.label = (IrValue){.opcode = IR_LABEL,
                                   .id = global->body.value_count++,
                                   .type = &ir->types.plain[TYPE_LABEL],
                                   .block = &block->block};
    ir_name_local(ir, global, &block->block.label, name);
    return ir->context.failed ? NULL : block;
}

void gisel_ir_enter(gisel_ir *ir, gisel_ir_block *block)
{
    if (!ir_begin(ir) || !ir_accept_block(ir, block, __func__))
        return;
    ir->block = block;
    if (block->is_inserted)
        return;
    block->is_inserted = block->function->symbol.is_defined = true;
    block->block.index = block->function->body.blocks.count;
    ARRAY_PUSH(arena_of(ir), block->function->body.blocks, &block->block);
}

gisel_ir_block *gisel_ir_current_block(gisel_ir *ir)
{
    return ir_begin(ir) && ir->block && !is_terminated(ir->block) ? ir->block : NULL;
}
