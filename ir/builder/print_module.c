/* The last checks on what was built, and the text of the whole module. */
#include "ir/builder/builder.h"

/* ---- Checks ---- */

static bool check_blocks(IrBuilder *ir, Global *function)
{
    for (uint32_t i = 0; i < function->created_blocks.count; i++) {
        const BuiltBlock *block = function->created_blocks.items[i];
        Text name = block->block.label.name;
        if (!block->is_entered && block->block.label.use_count)
            ir_misuse(ir, "the block %%%.*s is used, but was never entered", TEXT_FORMAT(name));
        if (block->is_entered && !is_terminated(block)) {
            function->body.culprit = block->block.last;
            ir_misuse(ir, "the block %%%.*s has no terminator, such as br or ret%s", TEXT_FORMAT(name),
                      block->block.last ? ", after its last instruction" : "");
        }
        if (block->block.is_address_taken && block->block.index == 0)
            ir_misuse(ir, "the entry block %%%.*s has no address", TEXT_FORMAT(name));
    }
    return !ir->context.failed;
}

static bool check_global(IrBuilder *ir, Global *global)
{
    const Symbol *symbol = &global->symbol;
    ir->suspect_function = symbol->kind == SYMBOL_FUNCTION ? global : NULL;
    if (!symbol->is_defined && (symbol->linkage == LINKAGE_INTERNAL || symbol->linkage == LINKAGE_PRIVATE))
        ir_misuse(ir, "@%.*s is %s, so it needs %s", TEXT_FORMAT(symbol->spelling),
                  ir_word(ROLE_LINKAGE, symbol->linkage, 0),
                  ir->suspect_function ? "a block" : "an initializer");
    if (!check_blocks(ir, global) || !global->body.blocks.count)
        return !ir->context.failed;
    return ir_check_function(&ir->types, &global->body, arena_of(ir));
}

/* ---- Text ---- */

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
        put_string(out, ir_word(ROLE_LINKAGE, linkage, 0));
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

static void put_variable(Buffer *out, const Global *variable)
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

static void put_header(Buffer *out, const Global *function)
{
    const IrInterface *interface = &function->interface;
    put_linkage(out, &function->symbol);
    ir_print_passing(out, &interface->result);
    put_char(out, ' ');
    ir_print_type(out, interface->result.type);
    put_char(out, ' ');
    ir_print_operand(out, &function->node.value);
    put_char(out, '(');
    for (uint32_t i = 0; i < interface->parameter_count; i++) {
        put_string(out, i ? ", " : "");
        ir_print_type(out, interface->parameters[i].type);
        ir_print_passing(out, &interface->parameters[i]);
        put_char(out, ' ');
        ir_print_operand(out, function->body.arguments[i]);
    }
    put_string(out, !interface->is_variadic ? ")" : interface->parameter_count ? ", ...)" : "...)");
    for (uint32_t rest = interface->attributes; rest; rest &= rest - 1) {
        put_char(out, ' ');
        put_string(out, ir_word(ROLE_PROPERTY, rest & (0 - rest), 0));
    }
    put_placement(out, "", &function->symbol);
    if (function->initializer) {
        put_string(out, " personality ");
        ir_print_typed(out, function->initializer);
    }
}

/* Predecessors are listed in layout order, so the next entry of a target belongs to the current block. */
static void count_edges(IrBuilder *ir, const IrFunction *body)
{
    uint32_t *filled = ARENA_ARRAY(arena_of(ir), uint32_t, body->blocks.count);
    for (uint32_t i = 0; i < body->blocks.count; i++) {
        BuiltBlock *block = (BuiltBlock *)body->blocks.items[i];
        block->edge_counts = ARENA_ARRAY(arena_of(ir), uint32_t, block->block.predecessors.count);
    }
    for (uint32_t i = 0; i < body->blocks.count && !ir->context.failed; i++) {
        const IrBlock *block = body->blocks.items[i];
        for (uint32_t j = 0; j < block->last->operand_count; j++) {
            const IrValue *label = block->last->operands[j];
            if (label->opcode == IR_LABEL)
                ((BuiltBlock *)label->block)->edge_counts[filled[label->block->index]]++;
        }
        for (uint32_t j = 0; j < block->successors.count; j++)
            filled[block->successors.items[j]->index]++;
    }
}

static void put_block(IrBuilder *ir, Buffer *out, BuiltBlock *block)
{
    put_text(out, block->block.label.name);
    put_string(out, ":\n");
    for (IrValue *value = block->block.first; value; value = value->next) {
        if (value->opcode == IR_PHI) /* The check has moved its operands. */
            ((Node *)value)->capacity = value->operand_count;
        put_string(out, "  ");
        ir_print_instruction(out, value);
        put_debug(out, ",", ir_debug_location(ir, (Node *)value));
        put_char(out, '\n');
    }
    block->edge_counts = NULL;
}

static void put_function(IrBuilder *ir, Buffer *out, Global *function)
{
    if (!function->symbol.is_defined) {
        put_string(out, "\ndeclare");
        put_debug(out, "", function->symbol.debug_info);
        put_header(out, function);
        put_char(out, '\n');
        return;
    }
    if (function->has_places)
        ir_debug_subprogram(ir, function);
    put_string(out, "\ndefine");
    put_header(out, function);
    put_debug(out, "", function->symbol.debug_info);
    put_string(out, " {\n");
    count_edges(ir, &function->body);
    for (uint32_t i = 0; i < function->body.blocks.count && !ir->context.failed; i++)
        put_block(ir, out, (BuiltBlock *)function->body.blocks.items[i]);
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
    BuiltBlock *position = ir->block;
    ir->block = NULL;
    for (uint32_t i = 0; i < ir->globals.count; i++)
        if (!check_global(ir, ir->globals.items[i]))
            return NULL;
    ir->block = position;
    ir->suspect_function = NULL;
    ir->text.length = 0;
    put_module(ir, &ir->text);
    const char *text = buffer_string(&ir->text);
    return ir->context.failed ? NULL : text;
}
