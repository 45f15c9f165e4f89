/* gisel_ir_text: checks what the builder could not check piece by piece, and writes the module's text. The
 * declarations are written here, and ir/printer prints the types, constants and bodies within them. */
#include "ir/builder/builder.h"

static bool check_blocks(IrBuilder *ir, BuiltGlobal *function)
{
    for (uint32_t i = 0; i < function->created_blocks.count; i++) {
        const BuiltBlock *block = function->created_blocks.items[i];
        Text name = block->block.label.name;
        if (!block->is_inserted && block->block.label.use_count)
            ir_misuse(ir, "the block %%%.*s is used, but was never entered", TEXT_FORMAT(name));
        if (block->is_inserted && !is_terminated(block)) {
            function->body.invalid_instruction = block->block.last;
            ir_misuse(ir, "the block %%%.*s has no terminator, such as br or ret%s", TEXT_FORMAT(name),
                      block->block.last ? ", after its last instruction" : "");
        }
        if (block->block.is_address_taken && block->block.index == 0)
            ir_misuse(ir, "the entry block %%%.*s has no address", TEXT_FORMAT(name));
    }
    return !ir->context.failed;
}

static bool check_global(IrBuilder *ir, BuiltGlobal *global)
{
    const Symbol *symbol = &global->symbol;
    ir->blamed_function = symbol->kind == SYMBOL_FUNCTION ? global : NULL;
    if (!symbol->is_defined && has_local_linkage(symbol))
        ir_misuse(ir, "@%.*s is %s, so it needs %s", TEXT_FORMAT(symbol->spelling),
                  ir_keyword_spelling(ROLE_LINKAGE, symbol->linkage, 0),
                  ir->blamed_function ? "a block" : "an initializer");
    if (!check_blocks(ir, global) || !global->body.blocks.count)
        return !ir->context.failed;
    return ir_check_function(&ir->types, &global->body, arena_of(ir));
}

static void put_debug(Buffer *out, const char *separator, MetadataReference node)
{
    if (!node)
        return;
    put_string(out, separator);
    put_string(out, " !dbg !");
    put_unsigned(out, node - 1);
}

static void put_linkage(Buffer *out, const Symbol *symbol)
{
    Linkage linkage =
        symbol->linkage == LINKAGE_WEAK && !symbol->is_defined ? LINKAGE_EXTERN_WEAK : symbol->linkage;
    if (linkage || (symbol->kind == SYMBOL_VARIABLE && !symbol->is_defined)) {
        put_char(out, ' ');
        put_string(out, ir_keyword_spelling(ROLE_LINKAGE, linkage, 0));
    }
    if (symbol->visibility && linkage != LINKAGE_INTERNAL && linkage != LINKAGE_PRIVATE)
        put_string(out, " hidden");
}

static void put_placement(Buffer *out, const char *separator, const Symbol *symbol)
{
    if (symbol->section.length) {
        put_format(out, "%s section ", separator);
        ir_print_string(out, symbol->section);
    }
    if (symbol->alignment)
        put_format(out, "%s align %llu", separator, (unsigned long long)symbol->alignment);
}

static void put_variable(Buffer *out, const BuiltGlobal *variable)
{
    ir_print_operand(out, &variable->node.value);
    put_string(out, " =");
    put_linkage(out, &variable->symbol);
    put_string(out, variable->symbol.is_constant ? " constant " : " global ");
    if (variable->initializer)
        ir_print_typed(out, variable->initializer);
    else
        ir_print_type(out, variable->details.type);
    put_placement(out, ",", &variable->symbol);
    put_debug(out, ",", variable->symbol.debug_info);
    put_char(out, '\n');
}

static void put_header(Buffer *out, const BuiltGlobal *function)
{
    const IrPrototype *prototype = &function->prototype;
    put_linkage(out, &function->symbol);
    ir_print_parameter_attributes(out, &prototype->result);
    put_char(out, ' ');
    ir_print_type(out, prototype->result.type);
    put_char(out, ' ');
    ir_print_operand(out, &function->node.value);
    put_char(out, '(');
    for (uint32_t i = 0; i < prototype->parameter_count; i++) {
        put_string(out, i ? ", " : "");
        ir_print_type(out, prototype->parameters[i].type);
        ir_print_parameter_attributes(out, &prototype->parameters[i]);
        put_char(out, ' ');
        ir_print_operand(out, function->body.arguments[i]);
    }
    if (prototype->is_variadic)
        put_string(out, prototype->parameter_count ? ", ..." : "...");
    put_char(out, ')');
    for (uint32_t bit = 1; bit <= prototype->attributes; bit <<= 1)
        if (prototype->attributes & bit)
            put_format(out, " %s", ir_keyword_spelling(ROLE_PROPERTY, bit, 0));
    put_placement(out, "", &function->symbol);
    if (function->initializer) {
        put_string(out, " personality ");
        ir_print_typed(out, function->initializer);
    }
}

static void finish_block(IrBuilder *ir, const IrBlock *block)
{
    for (IrValue *value = block->first; value; value = value->next) {
        if (value->opcode ==
            IR_PHI) /* ir_check_function has moved the operands to an array without spare room. */
            ((BuiltValue *)value)->capacity = value->operand_count;
        value->origin.debug_location = ir_debug_location(ir, (BuiltValue *)value);
    }
}

static void put_function(IrBuilder *ir, Buffer *out, BuiltGlobal *function)
{
    if (!function->symbol.is_defined) {
        put_string(out, "\ndeclare");
        put_debug(out, "", function->symbol.debug_info);
        put_header(out, function);
        put_char(out, '\n');
        return;
    }
    if (function->has_locations)
        ir_debug_subprogram(ir, function);
    put_string(out, "\ndefine");
    put_header(out, function);
    put_debug(out, "", function->symbol.debug_info);
    put_string(out, " {\n");
    for (uint32_t i = 0; i < function->body.blocks.count; i++)
        finish_block(ir, function->body.blocks.items[i]);
    ir_print_blocks(out, &function->body, NULL);
    put_string(out, "}\n");
}

static void put_module(IrBuilder *ir, Buffer *out)
{
    put_string(out, "source_filename = ");
    ir_print_string(out, text_of(ir->name));
    put_string(out, "\ntarget datalayout = ");
    ir_print_string(out, text_of(ir->module->target->data_layout));
    put_string(out, "\ntarget triple = ");
    ir_print_string(out, ir->module->triple);
    put_char(out, '\n');
    for (uint32_t i = 0; i < ir->globals.count; i++)
        if (ir->globals.items[i]->symbol.kind == SYMBOL_VARIABLE)
            put_variable(out, ir->globals.items[i]);
    for (uint32_t i = 0; i < ir->globals.count; i++)
        if (ir->globals.items[i]->symbol.kind == SYMBOL_FUNCTION)
            put_function(ir, out, ir->globals.items[i]);
    ir_print_metadata(ir, out);
}

const char *gisel_ir_text(gisel_ir *ir)
{
    if (!ir)
        return NULL;
    if (!ir_begin(ir)) {
        ir_repeat_failure(ir);
        return NULL;
    }
    context_begin(ir->host);
    BuiltBlock *position = ir->block; /* The messages below are not about the insertion point. */
    ir->block = NULL;
    for (uint32_t i = 0; i < ir->globals.count; i++)
        if (!check_global(ir, ir->globals.items[i]))
            return NULL;
    ir->block = position;
    ir->blamed_function = NULL;
    ir->text.length = 0;
    put_module(ir, &ir->text);
    const char *text = buffer_string(&ir->text);
    return ir->context.failed ? NULL : text;
}
