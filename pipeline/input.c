/* Reading a module: decides between IR and MIR, chooses the target, and hands out the functions. */
#include "pipeline/input.h"

#include "ir/reader/read.h"
#include "irtranslator/irtranslator.h"
#include "mir/text/read.h"
#include "mir/verify/verify.h"
#include "pipeline/targets.h"
#include "support/attempt.h"
#include "support/caller.h"
#include "support/source.h"

typedef struct ModuleInput {
    const Source *source;     /* The whole file, which the module must unmap; or NULL. */
    MirReader *mir;           /* NULL for IR. */
    uint32_t next_definition; /* For IR, the position in the module's `definitions`. */
} ModuleInput;

/* Tells MIR from IR by the option, the file's extension or its first characters: IR has neither `#` comments
 * nor lines that start with dashes. */
static bool is_mir(const Source *source, gisel_language language)
{
    if (language != GISEL_LANGUAGE_DEFAULT)
        return language == GISEL_LANGUAGE_MIR;
    const char *extension = strrchr(source->name, '.');
    const char *start = source->text.data + strspn(source->text.data, " \t\n");
    return (extension && strcmp(extension, ".mir") == 0) || *start == '#' || strncmp(start, "---", 3) == 0;
}

static Text triple_line(Module *module)
{
    Buffer line = buffer_make(module->context);
    put_string(&line, "target triple = \"");
    put_text(&line, module->triple);
    put_string(&line, "\"\n");
    return buffer_to_text(&module->arena, &line);
}

/* Makes the printed IR name the triple that gisel compiles for. IR that has no triple gets one only if it is
 * the input itself, and not the first document of a MIR file. */
static void correct_triple(Module *module, Text written, bool is_ir)
{
    if (written.data ? text_equal(written, module->triple) : !is_ir)
        return;
    TextEdit edit = {.length = (uint32_t)written.length, .replacement = module->triple};
    if (written.data)
        edit.offset = location_at(module->ir_text, written.data).offset;
    else
        edit.replacement = triple_line(module);
    ARRAY_PUSH(&module->arena, module->ir_edits, edit);
}

/* The offsets in IR were computed under the IR's own data layout, so types must be aligned by that layout.
 * Only IR input is later checked against its stated byte order and pointers; MIR of any layout must open. */
static bool adopt_written_layout(Module *module, Text text, bool is_ir)
{
    if ((module->target->foreign && !is_ir && !module->has_rule_file) || !text.length ||
        text_is(text, module->target->data_layout))
        return true;
    Location location = location_at(module->ir_text, text.data);
    DataLayout written;
    if (!data_layout_parse(&written, text) || !layout_take_alignments(&module->layout, &written))
        return !is_ir || fail(module->context, location, "malformed data layout \"%.*s\"", TEXT_FORMAT(text));
    module->written_layout = is_ir ? arena_duplicate(&module->arena, &written, sizeof written) : NULL;
    module->written_layout_offset = location.offset;
    return true;
}

/* Chooses the target, and reads the globals of the module's IR if it has any. */
static bool read_globals(Module *module, const gisel_module_options *options, IrHeader header, Text triple)
{
    bool is_ir = !module->input->mir;
    if (!choose_target(module, options, triple, is_ir ? (Text){0} : header.data_layout))
        return false;
    if (!module->ir_text)
        return true;
    if (!adopt_written_layout(module, header.data_layout, is_ir) ||
        !ir_read_module(module, module->ir_text) || (is_ir && !ir_prepare_translation(module)) ||
        !ir_plan_variadics(module, is_ir))
        return false;
    if (module->target->convention && (is_ir || !module->target->foreign))
        correct_triple(module, header.triple, is_ir);
    if (module->target->prepare_module)
        module->target->prepare_module(module);
    return !module->context->failed;
}

/* Reads the module's globals, and returns false after an error. A partial built-in target describes only part
 * of LLVM's, so valid MIR may not fit it. Then this returns false with just a note, and the caller tries
 * read_as_foreign. Any function may be the one that does not fit, so for such a target all are read now. */
static bool read_source(Module *module, const Source *source, const gisel_module_options *options)
{
    const Source *ir = source;
    if (is_mir(source, options->language)) {
        module->input->mir = mir_reader_open(module, source, &ir);
        if (!module->input->mir)
            return false;
    }
    module->ir_text = ir;
    IrHeader header = ir ? ir_read_header(ir) : (IrHeader){0};
    Text triple = options->triple ? text_of(options->triple) : header.triple, reason;
    const Target *built_in = module->input->mir && !module->is_read_as_foreign ? find_built_in(triple) : NULL;
    if (!built_in || !built_in->is_partial)
        return read_globals(module, options, header, triple);
    Attempt attempt = attempt_begin(module->context);
    if (read_globals(module, options, header, triple))
        read_all_functions(module);
    if (attempt_end(attempt, &module->arena, &reason))
        return true;
    report(module->context, GISEL_NOTE, NOWHERE,
           arena_format(&module->arena,
                        "%s is read as the MIR of a foreign target, which gisel cannot compile: %.*s",
                        source->name, TEXT_FORMAT(reason))
               .data);
    return false;
}

bool take_module_options(Context *context, gisel_module_options *options, const gisel_module_options *given)
{
    *options = (gisel_module_options){.size = sizeof *options};
    if (!TAKE_OPTIONS(context, options, given))
        return false;
    if ((unsigned)options->optimization > GISEL_O3)
        return fail(context, NOWHERE, "%d is no gisel_optimization", (int)options->optimization);
    return (unsigned)options->language <= GISEL_LANGUAGE_MIR ||
           fail(context, NOWHERE, "%d is no gisel_language", (int)options->language);
}

static Module *create_module(Context *context, const gisel_module_options *options)
{
    Module *module = module_create(context);
    if (!module)
        return NULL;
    module->optimization_level = options->optimization ? (unsigned)options->optimization - GISEL_O0 : 2;
    module->stack_limit = options->stack_size;
    module->has_function_sections = options->function_sections;
    module->has_data_sections = options->data_sections;
    module->omits_unreachable_traps = options->omit_unreachable_traps;
    module->reads_source_files = options->read_source_files;
    module->has_rule_file = options->rules != NULL;
    module->input = ARENA_NEW(&module->arena, ModuleInput);
    if (module->input)
        return module;
    module_destroy(module);
    return NULL;
}

/* Replaces a module whose MIR does not fit its target by one that reads the same text as foreign. The text
 * comes from memory, because a pipe cannot be read again. Returns NULL after an error. */
static Module *read_as_foreign(Module *misfit, const Source *source, const gisel_module_options *options)
{
    Module *module = create_module(misfit->context, options);
    source = module ? source_from_memory(&module->arena, source->name, source->text) : NULL;
    gisel_module_destroy(misfit);
    if (source) {
        module->is_read_as_foreign = true;
        if (read_source(module, source, options))
            return module;
    }
    gisel_module_destroy(module);
    return NULL;
}

typedef const Source *FileOpener(Arena *arena, const char *path);

/* Reads the file `name` through `open_file`, or else `text` if that is NULL. */
static Module *read_module(Context *context, const char *name, FileOpener *open_file, Text text,
                           const gisel_module_options *given)
{
    gisel_module_options options;
    Module *module = take_module_options(context, &options, given) ? create_module(context, &options) : NULL;
    if (!module)
        return no_handle(context);
    const Source *source = module->input->source =
        open_file ? open_file(&module->arena, name) : source_from_memory(&module->arena, name, text);
    if (source && read_source(module, source, &options))
        return module;
    if (source && !context->failed) {
        module = read_as_foreign(module, source, &options);
        return module ? module : no_handle(context);
    }
    gisel_module_destroy(module);
    return no_handle(context);
}

gisel_module *gisel_module_read(gisel_context *context, const char *name, const char *text, size_t length,
                                const gisel_module_options *options)
{
    if (!context_begin(context) || !is_list_given(context, text, length, "the text of a module"))
        return NULL;
    return read_module(context, name ? name : "<text>", NULL, text ? (Text){text, length} : TEXT(""),
                       options);
}

gisel_module *gisel_module_read_file(gisel_context *context, const char *path,
                                     const gisel_module_options *options)
{
    if (!context_begin(context) || !is_given(context, path, "the path of a module"))
        return NULL;
    return read_module(context, path, source_from_file, (Text){0}, options);
}

gisel_module *gisel_module_map_file(gisel_context *context, const char *path,
                                    const gisel_module_options *options)
{
    if (!context_begin(context) || !is_given(context, path, "the path of a module"))
        return NULL;
    return read_module(context, path, source_map_file, (Text){0}, options);
}

bool check_input_is_unchanged(const Module *module)
{
    return !module->input || !module->input->source ||
           source_check_unchanged(module->context, module->input->source);
}

void gisel_module_destroy(gisel_module *module)
{
    if (!module)
        return;
    if (module->input && module->input->mir)
        mir_reader_close(module->input->mir);
    if (module->input)
        source_unmap(module->input->source);
    module_destroy(module);
}

Function *read_next_function(Module *module)
{
    ModuleInput *input = module->input;
    if (module->context->failed)
        return NULL;
    if (!input->mir) {
        if (input->next_definition == module->definitions.count)
            return NULL;
        return function_create(module, module->definitions.items[input->next_definition++]);
    }
    Function *function = mir_read_function(input->mir);
    /* A function that has IR but no MIR body is left for the translator, and has nothing to verify. */
    if (!function || (!function->first && function->symbol->ir) || verify_function(function, NULL))
        return function;
    function_destroy(function);
    return NULL;
}

bool read_all_functions(Module *module)
{
    for (Function *function = read_next_function(module); function; function = read_next_function(module))
        if (!ARRAY_PUSH(&module->arena, module->functions, function))
            function_destroy(function);
    if (module->context->failed)
        module_begin_change(module);
    return !module->context->failed;
}
