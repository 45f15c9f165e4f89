/* Prints function bodies, and splices the changed ones into the module's text.
 *
 * Attributes are copied from the source. Of the metadata, only the kinds that gisel honours are printed,
 * since an optimization may have invalidated the others. */
#include "ir/printer/printer.h"

#include "mir/text/error.h"
#include "mir/text/print.h"

static void print_attachment(Buffer *out, const char *kind, Text node)
{
    put_string(out, ", !");
    put_string(out, kind);
    ir_print_source(out, node);
}

static void print_attachments(Buffer *out, const IrValue *value, const Text *inline_locations)
{
    uint32_t location = value->origin.debug_location;
    if (location & INLINE_LOCATION) {
        print_attachment(out, "dbg", inline_locations[location & ~INLINE_LOCATION]);
    } else if (location) {
        put_string(out, ", !dbg !");
        put_unsigned(out, location - 1);
    }
    if (ir_takes_branch_weights(value) && value->text.length)
        print_attachment(out, "prof", value->text);
    if (ir_is(value, IR_CALLS) && value->source_location.length)
        print_attachment(out, "srcloc", value->source_location);
    if (ir_is(value, IR_ACCESSES_MEMORY) && (value->memory.flags & ACCESS_NON_TEMPORAL))
        put_string(out, ", !nontemporal !{i32 1}");
    if (ir_is(value, IR_ACCESSES_MEMORY) && (value->memory.flags & ACCESS_INVARIANT))
        put_string(out, ", !invariant.load !{}");
    if (value->opcode == IR_ALLOCA && value->memory.needs_no_protector)
        put_string(out, ", !stack-protector !{i32 0}");
}

/* LLVM wants a phi input for each edge, and a switch may have several edges to one block. Returns, by block
 * index, the number of edges from each predecessor. NULL without memory. */
static uint32_t **count_edges(const IrFunction *ir, Arena *arena)
{
    uint32_t **counts = ARENA_ARRAY(arena, uint32_t *, ir->blocks.count);
    /* Predecessors are in layout order, so a block's position among them is the number seen so far. */
    uint32_t *seen = ARENA_ARRAY(arena, uint32_t, ir->blocks.count);
    for (uint32_t i = 0; counts && i < ir->blocks.count; i++)
        counts[i] = ARENA_ARRAY(arena, uint32_t, ir->blocks.items[i]->predecessors.count);
    if (arena->context->failed || !counts || !seen)
        return NULL;
    for (uint32_t i = 0; i < ir->blocks.count; i++) {
        const IrBlock *block = ir->blocks.items[i];
        for (uint32_t j = 0; j < block->last->operand_count; j++) {
            const IrValue *label = block->last->operands[j];
            if (label->opcode == IR_LABEL)
                counts[label->block->index][seen[label->block->index]]++;
        }
        for (uint32_t j = 0; j < block->successors.count; j++)
            seen[block->successors.items[j]->index]++;
    }
    return counts;
}

void ir_print_blocks(Buffer *out, const IrFunction *ir, const Text *inline_locations)
{
    Arena scratch = arena_make(out->context);
    uint32_t **edge_counts = count_edges(ir, &scratch);
    for (uint32_t i = 0; edge_counts && i < ir->blocks.count && !out->context->failed; i++) {
        put_text(out, ir->blocks.items[i]->label.name);
        put_string(out, ":\n");
        for (const IrValue *value = ir->blocks.items[i]->first; value; value = value->next) {
            put_string(out, "  ");
            ir_print_instruction(out, value, edge_counts[i]);
            print_attachments(out, value, inline_locations);
            put_char(out, '\n');
        }
    }
    arena_clear(&scratch);
}

typedef struct SavedName {
    IrValue *value;
    Text name;
} SavedName;

/* Values keep their names and numbers wherever they can, so that a diff shows only what a pass did. The other
 * names are temporary, because MIR refers to values by their names in the source. */
typedef struct LocalNamer {
    Arena arena;
    ARRAY(SavedName) locals; /* The arguments, labels and results, in order. */
    Table used_names;
} LocalNamer;

static void add_local(LocalNamer *namer, IrValue *value)
{
    ARRAY_PUSH(&namer->arena, namer->locals, (SavedName){value, value->name});
    TableEntry *entry = value->name.length ? table_insert(&namer->arena, &namer->used_names,
                                                          name_of_spelling(&namer->arena, value->name))
                                           : NULL;
    if (entry)
        entry->value = value;
}

static Text unused_name(LocalNamer *namer, const char *stem, uint32_t *counter)
{
    Text name;
    do
        name = arena_format(&namer->arena, "%s%u", stem, (*counter)++);
    while (!namer->arena.context->failed && table_find(&namer->used_names, name));
    return name;
}

static Text taken_block_name(Arena *arena, Label label)
{
    Buffer text = buffer_make(arena->context);
    ir_print_taken_block(&text, label);
    return buffer_to_text(arena, &text);
}

/* LLVM allows gaps in the numbers, but they must rise. So a value that has moved ahead of a higher number is
 * renamed, like a value without a name. */
static void name_locals(LocalNamer *namer, const IrFunction *ir)
{
    uint64_t next_number = 0;
    uint32_t block_counter = 0, value_counter = 0;
    for (uint32_t i = 0; i < namer->locals.count; i++) {
        IrValue *value = namer->locals.items[i].value;
        uint64_t number;
        bool is_numbered = text_to_unsigned(value->name, &number);
        if (value->opcode == IR_LABEL && value->block->is_address_taken)
            value->name = taken_block_name(&namer->arena, (Label){ir->symbol, value->name});
        else if (is_numbered && number >= next_number)
            next_number = number + 1;
        else if (value->opcode == IR_ARGUMENT && !value->name.length)
            value->name = arena_format(&namer->arena, "%llu", (unsigned long long)next_number++);
        else if (value->opcode == IR_LABEL && (is_numbered || !value->name.length))
            value->name = unused_name(namer, "bb", &block_counter);
        else if (is_numbered || !value->name.length)
            value->name = unused_name(namer, "v", &value_counter);
    }
}

/* The header comes from the source, plus the attributes that inlining has carried over. */
static void print_header(Buffer *out, const IrFunction *ir)
{
    const IrGlobal *global = ir->symbol->ir;
    const char *text = ir->source->text.data;
    uint32_t added = ir->attributes & ~global->prototype->attributes;
    put_string(out, "define");
    ir_print_source(out, text_between(text + global->keyword_offset + strlen("define"),
                                      text + global->attributes_offset));
    put_string(out, added & IR_NO_JUMP_TABLES ? " \"no-jump-tables\"=\"true\"" : "");
    put_string(out, added & IR_SSP_STRONG ? " sspstrong" : "");
    put_string(out, added & IR_SSP_REQUIRED ? " sspreq" : "");
    ir_print_source(out, text_between(text + global->attributes_offset, text + global->body_offset));
}

void ir_print_function(Buffer *out, const Function *function)
{
    const IrFunction *ir = function->ir;
    LocalNamer namer = {arena_make(function->context)};
    for (uint32_t i = 0; i < ir->symbol->ir->prototype->parameter_count; i++)
        add_local(&namer, ir->arguments[i]);
    for (uint32_t i = 0; i < ir->blocks.count; i++) {
        add_local(&namer, &ir->blocks.items[i]->label);
        for (IrValue *value = ir->blocks.items[i]->first; value; value = value->next)
            if (value->type->kind != TYPE_VOID)
                add_local(&namer, value);
    }
    name_locals(&namer, ir);
    print_header(out, ir);
    put_string(out, " {\n");
    ir_print_blocks(out, ir, function->inline_locations.items);
    put_string(out, "}\n");
    for (uint32_t i = 0; i < namer.locals.count; i++)
        namer.locals.items[i].value->name = namer.locals.items[i].name;
    arena_clear(&namer.arena);
}

/* The reader keeps no refused metadata or operand bundle, so printing would hide the refusal from the
 * translator. */
static const IrAttribute *find_unprintable(const IrFunction *ir)
{
    for (uint32_t i = 0; i < ir->blocks.count; i++) {
        for (const IrValue *value = ir->blocks.items[i]->first; value; value = value->next) {
            if (!ir_is(value, IR_CALLS))
                continue;
            for (const IrAttribute *at = value->prototype->attribute_list; at; at = at->next)
                if (at->row->section == OF_BUNDLE)
                    return at;
        }
    }
    return ir->refused_metadata;
}

/* Adds the edits that replace the function's definition, and that rename its blocks in each blockaddress. */
static void add_edits(const Function *function, Arena *arena)
{
    Module *module = function->module;
    const IrGlobal *global = function->symbol->ir;
    const IrAttribute *refusal = find_unprintable(function->ir);
    if (refusal)
        fail_at(function, (Origin){refusal->offset}, "%s", ir_describe_refusal(arena, refusal));
    Buffer text = buffer_make(function->context);
    ir_print_function(&text, function);
    text.length -= text.length ? 1 : 0; /* The source has its own line break after the brace. */
    TextEdit edit = {global->keyword_offset, global->end_offset - global->keyword_offset,
                     buffer_to_text(arena, &text)};
    ARRAY_PUSH(arena, module->ir_edits, edit);
    for (uint32_t i = 0; i < global->address_taken_blocks.count; i++) {
        Text name = global->address_taken_blocks.items[i];
        edit = (TextEdit){location_at(module->ir_text, name.data).offset, (uint32_t)name.length,
                          taken_block_name(arena, (Label){function->symbol, name})};
        ARRAY_PUSH(arena, module->ir_edits, edit);
    }
}

/* The edits are temporary: once a function is translated, its MIR refers to the original text again. */
void ir_print_document(Buffer *out, Module *module)
{
    Arena scratch = arena_make(module->context);
    TextEdit *lasting = module->ir_edits.items;
    uint32_t count = module->ir_edits.count;
    module->ir_edits.items = arena_duplicate(&scratch, lasting, count * sizeof *lasting);
    module->ir_edits.capacity = count;
    for (uint32_t i = 0; i < module->functions.count && !module->context->failed; i++)
        if (module->functions.items[i]->ir && module->functions.items[i]->ir->is_changed)
            add_edits(module->functions.items[i], &scratch);
    if (!module->context->failed)
        print_ir_document(out, module);
    module->ir_edits.items = lasting;
    module->ir_edits.count = module->ir_edits.capacity = count;
    arena_clear(&scratch);
}
