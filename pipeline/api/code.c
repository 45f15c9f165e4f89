/* <gisel/code.h>: compiles a module, and copies the object's sections, symbols, relocations and line tables
 * into public structures that outlive the module. */
#include "codegen/mc/object.h"
#include "pipeline/output.h"
#include "pipeline/passes.h"

#include <gisel/code.h>

typedef struct CodeSymbol {
    gisel_code_symbol shown; /* First, so that the public pointer converts back to the CodeSymbol. */
    ARRAY(gisel_code_line) lines;
} CodeSymbol;

struct gisel_code {
    Arena arena;
    Buffer file;
    ARRAY(gisel_code_section) sections;
    ARRAY(CodeSymbol) symbols;
    ARRAY(gisel_code_relocation) relocations;
    Table symbols_by_name, file_names;
};

static CodeSymbol *copy_symbol(gisel_code *code, const ObjectSymbol *symbol)
{
    const gisel_code_section *section =
        symbol->section ? &code->sections.items[symbol->section->index] : NULL;
    bool is_section = section && symbol->type == STT_SECTION;
    Text name = is_section ? text_of(section->name) : text_copy(&code->arena, symbol->name);
    CodeSymbol *copy = &code->symbols.items[code->symbols.count++];
    *copy = (CodeSymbol){{name.data, section, symbol->value, symbol->size, .is_defined = symbol->is_defined,
                          .is_function = symbol->type == STT_FUNC, .is_global = symbol->binding != STB_LOCAL,
                          .is_weak = symbol->binding == STB_WEAK, .is_common = symbol->is_common}};
    TableEntry *entry = is_section ? NULL : table_insert(&code->arena, &code->symbols_by_name, name);
    if (entry)
        entry->value = copy;
    return copy;
}

/* Interns a file name, so that equal names are equal pointers. */
static const char *file_name(gisel_code *code, Text escaped)
{
    const char *name = table_find(&code->file_names, escaped);
    if (name)
        return name;
    TableEntry *entry = table_insert(&code->arena, &code->file_names, text_copy(&code->arena, escaped));
    if (entry)
        entry->value = (void *)text_copy(&code->arena, text_unescape(&code->arena, escaped)).data;
    return entry ? entry->value : NULL;
}

/* Builds the line table: runs of bytes that cover the whole function, where adjacent runs differ in position.
 * Each location ends one run and starts the next, and the end of the function ends the last run. */
static void copy_lines(gisel_code *code, const Object *object, const ObjectFunction *function,
                       CodeSymbol *copy)
{
    gisel_code_line run = {.file = file_name(code, TEXT(""))};
    for (uint32_t i = 0; i <= function->location_count; i++) {
        const CodeLocation *next =
            i < function->location_count ? &object->locations.items[function->first_location + i] : NULL;
        uint64_t end = next ? next->offset - function->symbol->value : function->symbol->size;
        run.size = end - run.offset;
        gisel_code_line *last = copy->lines.count ? &copy->lines.items[copy->lines.count - 1] : NULL;
        if (last && last->file == run.file && last->line == run.line && last->column == run.column)
            last->size += run.size;
        else if (run.size)
            ARRAY_PUSH(&code->arena, copy->lines, run);
        if (next) {
            SourcePosition position =
                metadata_position(object->module, object_location_node(object, next->debug_location));
            position = position.line ? position : (SourcePosition){TEXT("")};
            run = (gisel_code_line){end, 0, file_name(code, position.file), (unsigned)position.line,
                                    (unsigned)position.column};
        }
    }
}

static void copy_object(gisel_code *code, const Object *object)
{
    Arena *arena = &code->arena;
    const uint32_t table_size = object->symbol_table.count;
    if (!ARRAY_RESERVE(arena, code->sections, object->sections.count) ||
        !ARRAY_RESERVE(arena, code->symbols, table_size + object->functions.count))
        return;
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const Section *section = object->sections.items[i];
        const Buffer *bytes = &section->bytes;
        code->sections.items[code->sections.count++] =
            (gisel_code_section){text_copy(arena, section->name).data,
                                 bytes->length ? arena_duplicate(arena, bytes->data, bytes->length) : NULL,
                                 section->size,
                                 section->alignment,
                                 section->flags & SHF_ALLOC,
                                 section->flags & SHF_WRITE,
                                 section->flags & SHF_EXECINSTR};
    }
    /* ELF symbol indices start at 1. A symbol for the source file would be first, and is skipped. */
    uint32_t first_index = table_size && object->symbol_table.items[0]->type == STT_FILE ? 2 : 1;
    for (uint32_t index = first_index; index <= table_size; index++)
        copy_symbol(code, object->symbol_table.items[index - 1]);
    for (uint32_t i = 0; i < object->functions.count; i++) {
        const ObjectFunction *function = &object->functions.items[i];
        uint32_t index = function->symbol->index; /* 0 for a function that is not in the symbol table. */
        CodeSymbol *copy =
            index ? &code->symbols.items[index - first_index] : copy_symbol(code, function->symbol);
        copy->shown.frame_size = function->frame_size;
        copy_lines(code, object, function, copy);
    }
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const Section *section = object->sections.items[i];
        for (uint32_t j = 0; j < fixup_count(section); j++) {
            const Fixup *fixup = fixup_at(section, j);
            ARRAY_PUSH(arena, code->relocations,
                       (gisel_code_relocation){
                           &code->sections.items[i], fixup->offset, fixup->relocation,
                           &code->symbols.items[fixup_value(fixup).plus->index - first_index].shown,
                           fixup_value(fixup).addend});
        }
    }
}

gisel_code *gisel_module_compile(gisel_module *module, gisel_format format)
{
    if (!module_begin(module) || !run_default_pipeline(module, NULL))
        return NULL;
    Context *context = module->context;
    gisel_code *code = context_allocate(context, sizeof *code);
    if (!code)
        return NULL;
    *code = (gisel_code){arena_make(context), buffer_make(context)};
    Writer writer;
    writer_begin(&writer, module,
                 &(gisel_output){sizeof(gisel_output), format, append_to_buffer, &code->file});
    for (uint32_t i = 0; i < module->functions.count && !context->failed; i++)
        writer_add(&writer, module->functions.items[i]);
    if (writer_complete(&writer) && writer.object)
        copy_object(code, writer.object);
    writer_release(&writer);
    put_char(&code->file, 0);
    if (!context->failed)
        return code;
    gisel_code_destroy(code);
    return NULL;
}

void gisel_code_destroy(gisel_code *code)
{
    if (code) {
        buffer_release(&code->file);
        arena_clear(&code->arena);
        context_release(code->arena.context, code);
    }
}

const char *gisel_code_file(const gisel_code *code, size_t *size)
{
    if (size)
        *size = code ? code->file.length - 1 : 0;
    return code ? code->file.data : NULL;
}

const gisel_code_section *gisel_code_section_at(const gisel_code *code, size_t index)
{
    return code && index < code->sections.count ? &code->sections.items[index] : NULL;
}

const gisel_code_symbol *gisel_code_symbol_at(const gisel_code *code, size_t index)
{
    return code && index < code->symbols.count ? &code->symbols.items[index].shown : NULL;
}

const gisel_code_relocation *gisel_code_relocation_at(const gisel_code *code, size_t index)
{
    return code && index < code->relocations.count ? &code->relocations.items[index] : NULL;
}

const gisel_code_symbol *gisel_code_find_symbol(const gisel_code *code, const char *name)
{
    return code ? table_find(&code->symbols_by_name, text_of(name)) : NULL;
}

const gisel_code_line *gisel_code_find_line(const gisel_code_symbol *function, uint64_t offset)
{
    const CodeSymbol *symbol = (const CodeSymbol *)function;
    if (!symbol || !symbol->lines.count || offset >= function->size)
        return NULL;
    uint32_t low = 0;
    for (uint32_t high = symbol->lines.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (symbol->lines.items[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return &symbol->lines.items[low];
}
