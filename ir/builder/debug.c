/* Turns the source locations that the user gives the builder into debug metadata, which carries them through
 * the IR text. */
#include "ir/builder/builder.h"

/* LLVM has 16 bits for a column. */
enum { LAST_COLUMN = 0xffff };

static BuilderFile *source_file(IrBuilder *ir, const char *name)
{
    BuilderFile *file = table_find(&ir->files, text_of(name));
    if (file)
        return file;
    Text key = text_copy(arena_of(ir), text_of(name));
    TableEntry *entry = table_insert(arena_of(ir), &ir->files, key);
    if (!entry)
        return NULL;
    entry->value = arena_duplicate(arena_of(ir), &(BuilderFile){key}, sizeof(BuilderFile));
    return entry->value;
}

void gisel_ir_set_location(gisel_ir *ir, const char *file, unsigned line, unsigned column)
{
    if (ir_begin(ir))
        ir->location =
            (BuilderLocation){file && line ? source_file(ir, file) : NULL, file ? line : 0, column};
}

/* Adds a metadata node whose text is in `ir->scratch`. */
static MetadataReference add_node(IrBuilder *ir)
{
    ARRAY_PUSH(arena_of(ir), ir->metadata, ir_keep_text(ir, &ir->scratch));
    return ir->metadata.count;
}

MetadataReference ir_add_metadata(IrBuilder *ir, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&ir->scratch, format, arguments);
    va_end(arguments);
    return add_node(ir);
}

/* The unit and the subprograms get their text at the end, when all that they list is known. */
MetadataReference ir_debug_unit(IrBuilder *ir)
{
    if (!ir->unit)
        ir->unit = add_node(ir);
    return ir->unit;
}

MetadataReference ir_debug_subprogram(IrBuilder *ir, BuiltGlobal *function)
{
    ir_debug_unit(ir);
    if (!function->symbol.debug_info)
        function->symbol.debug_info = add_node(ir);
    return function->symbol.debug_info;
}

MetadataReference ir_debug_file(IrBuilder *ir, BuilderFile *file)
{
    file = file ? file : source_file(ir, ir->name);
    if (!file)
        return 0;
    if (!file->node) {
        put_string(&ir->scratch, "!DIFile(filename: ");
        ir_print_string(&ir->scratch, file->name);
        put_string(&ir->scratch, ", directory: \"\")");
        file->node = add_node(ir);
    }
    return file->node;
}

/* LLVM requires a location on each call in a function with debug information, so a call without one gets line
 * 0. */
MetadataReference ir_debug_location(IrBuilder *ir, const BuiltValue *instruction)
{
    BuiltGlobal *function = instruction->function;
    BuilderLocation location = instruction->location, last = function->cached_location;
    MetadataReference scope = function->symbol.debug_info;
    if (!scope || (!location.file && !ir_is(&instruction->value, IR_CALLS)))
        return 0;
    if (function->cached_location_node && location.file == last.file && location.line == last.line &&
        location.column == last.column)
        return function->cached_location_node;
    if (location.file && location.file != function->node.location.file) {
        MetadataReference file = ir_debug_file(ir, location.file);
        scope = ir_add_metadata(ir, "!DILexicalBlockFile(scope: !%u, file: !%u, discriminator: 0)", scope - 1,
                                file - 1);
    }
    Buffer *out = &ir->scratch;
    put_string(out, "!DILocation(line: ");
    put_unsigned(out, location.line);
    put_string(out, ", column: ");
    put_unsigned(out, location.line && location.column <= LAST_COLUMN ? location.column : 0);
    put_string(out, ", scope: !");
    put_unsigned(out, scope - 1);
    put_char(out, ')');
    function->cached_location = location;
    function->cached_location_node = add_node(ir);
    return function->cached_location_node;
}

/* Sets the text of an existing node from `ir->scratch`. */
static void fill_node(IrBuilder *ir, MetadataReference node)
{
    Text text = ir_keep_text(ir, &ir->scratch);
    if (!ir->context.failed)
        ir->metadata.items[node - 1] = text;
}

static void describe_function(IrBuilder *ir, const BuiltGlobal *function)
{
    const Symbol *symbol = &function->symbol;
    if (!function->debug_type && !ir->untyped)
        ir->untyped =
            ir_add_metadata(ir, "!DISubroutineType(types: !%u)", ir_add_metadata(ir, "!{null}") - 1);
    MetadataReference file = ir_debug_file(ir, function->node.location.file);
    Buffer *out = &ir->scratch;
    put_string(out, symbol->is_defined ? "distinct !DISubprogram(name: " : "!DISubprogram(name: ");
    ir_print_string(out, symbol->name);
    put_format(out, ", scope: !%u, file: !%u, line: %u, type: !%u, flags: %s", file - 1, file - 1,
               function->node.location.line, (function->debug_type ? function->debug_type : ir->untyped) - 1,
               function->debug_type ? "DIFlagPrototyped" : "DIFlagArtificial");
    bool is_local = has_local_linkage(symbol);
    if (symbol->is_defined)
        put_format(out, ", spFlags: %sDISPFlagDefinition, unit: !%u",
                   is_local ? "DISPFlagLocalToUnit | " : "", ir->unit - 1);
    else
        put_string(out, ", spFlags: 0");
    if (function->debug_variables)
        put_format(out, ", retainedNodes: !%u", function->debug_variables - 1);
    put_char(out, ')');
    fill_node(ir, symbol->debug_info);
}

static void describe_unit(IrBuilder *ir)
{
    Buffer *out = &ir->scratch;
    MetadataReference file = ir_debug_file(ir, NULL);
    put_string(out, "!{");
    for (uint32_t i = 0; i < ir->debug_globals.count; i++)
        put_format(out, "%s!%u", i ? ", " : "", ir->debug_globals.items[i] - 1);
    put_char(out, '}');
    MetadataReference globals = add_node(ir);
    put_format(
        out,
        "distinct !DICompileUnit(language: DW_LANG_C11, file: !%u, emissionKind: FullDebug, globals: !%u)",
        file - 1, globals - 1);
    fill_node(ir, ir->unit);
}

void ir_print_metadata(IrBuilder *ir, Buffer *out)
{
    if (!ir->metadata.count)
        return;
    ir_debug_unit(ir);
    for (uint32_t i = 0; i < ir->globals.count; i++) {
        const BuiltGlobal *global = ir->globals.items[i];
        if (global->symbol.kind == SYMBOL_FUNCTION && global->symbol.debug_info)
            describe_function(ir, global);
    }
    describe_unit(ir);
    MetadataReference version = ir_add_metadata(ir, "!{i32 2, !\"Debug Info Version\", i32 3}");
    put_format(out, "\n!llvm.dbg.cu = !{!%u}\n!llvm.module.flags = !{!%u}\n", ir->unit - 1, version - 1);
    for (uint32_t i = 0; i < ir->metadata.count; i++) {
        put_char(out, '!');
        put_unsigned(out, i);
        put_string(out, " = ");
        put_text(out, ir->metadata.items[i]);
        put_char(out, '\n');
    }
}
