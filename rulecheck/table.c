/* Opcodes against types, for the terminal and as a page of HTML. */
#include "legalizer/file/type_text.h"
#include "mir/text/print.h"
#include "rulecheck/explain.h"
#include "rulecheck/queries.h"
#include "rulecheck/report.h"
#include "support/caller.h"

/* Of a tree or a listing on the page. */
enum { MOST_LINES_ON_PAGE = 120 };

typedef struct Sheet {
    Prober prober;
    Arena arena;
    ARRAY(Opcode) opcodes;
    ARRAY(Type) types;
    Buffer grid, scratch, stories;
    bool as_html;
    size_t name_width, cell_width;
} Sheet;

static const char page_start[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<style>\n"
    ":root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif }\n"
    "body { margin: 0; height: 100vh; display: grid; grid-template: auto 1fr / auto minmax(0, 1fr) }\n"
    "header { grid-column: 1 / 3; padding: .7em 1em; border-bottom: 1px solid #8886 }\n"
    "h1 { font-size: 1.25em; margin: 0 } header p { margin: .2em 0 0 }\n"
    "main, aside { overflow: auto } main { max-width: 64vw }\n"
    "aside { padding: 0 1em; border-left: 1px solid #8886 }\n"
    "table { border-spacing: 2px } th, pre, h2 { font-family: ui-monospace, monospace }\n"
    "th, td { font-size: .85em; white-space: nowrap } td { padding: 0; text-align: center }\n"
    "th { position: sticky; background: Canvas; padding: .2em .5em } thead th { top: 0; z-index: 1 }\n"
    "tbody th { left: 0; font-weight: normal; text-align: left }\n"
    "td a { display: block; padding: .2em .4em; color: inherit; text-decoration: none }\n"
    "td a:hover, td a:focus { outline: 2px solid CanvasText }\n"
    ".legal { background: #2a55 } .widen { background: #39f4 } .narrow { background: #fb04 }\n"
    ".more, .fewer, .bitcast { background: #1cc4 } .lower { background: #a6f4 }\n"
    ".libcall { background: #f705 } .custom { background: #f6b4 }\n"
    ".refused { background: #8883 } .fails { background: #f227 }\n"
    "h2 { font-size: 1.1em } pre { font-size: .85em }\n"
    "section:not(:target), :target ~ p { display: none }\n"
    "@media (max-width: 60em) { body { grid-template: auto 1fr 1fr / minmax(0, 1fr) }\n"
    "  header { grid-column: 1 } main { max-width: none } aside { border-top: 1px solid #8886 } }\n"
    "</style>\n";

static const char legend[] = "A cell has the first action, and the number of instructions in the end.";

static void put_escaped(Buffer *out, Text text)
{
    for (size_t i = 0; i < text.length; i++) {
        char character = text.data[i];
        const char *entity = character == '<'   ? "&lt;"
                             : character == '>' ? "&gt;"
                             : character == '&' ? "&amp;"
                                                : NULL;
        if (entity)
            put_string(out, entity);
        else
            put_char(out, character);
    }
}

/* Moves the scratch text to `out`: on a page escaped, and in the terminal padded. */
static void put_scratch(Sheet *sheet, Buffer *out, size_t width)
{
    Text text = {sheet->scratch.data, sheet->scratch.length};
    sheet->scratch.length = 0;
    if (sheet->as_html) {
        put_escaped(out, text);
    } else {
        put_text(out, text);
        put_repeated(out, ' ', width > text.length ? width - text.length : 1);
    }
}

static void end_row(Sheet *sheet)
{
    Buffer *grid = &sheet->grid;
    while (grid->length && grid->data[grid->length - 1] == ' ')
        grid->length--;
    put_char(grid, '\n');
}

static const char *verdict_of(const Story *story)
{
    static const char *const actions[] = {"legal",   "widen", "narrow",  "more",  "fewer",
                                          "bitcast", "lower", "libcall", "custom"};
    LegalizeFailure failure = story->failed ? story->failed->event.failure : FAILURE_NONE;
    if (!story->is_legalized)
        return failure == FAILURE_UNSUPPORTED || failure == FAILURE_REFUSED ? "refused" : "fails";
    LegalizeStep step = rules_get_action(story->probe.prober->rules, &story->query);
    return step.action == GISEL_UNSUPPORTED ? "combine" : actions[step.action];
}

static void put_cell(Sheet *sheet, Opcode opcode, uint32_t column)
{
    Subject subject = {.query.opcode = (uint16_t)opcode};
    Type type = sheet->types.items[column];
    bool has_types = opcode_type_index_count(opcode);
    subject.query.types[principal_index(opcode, type)] = has_types ? type : NO_TYPE;
    Story story = {0};
    put_string(&sheet->grid, sheet->as_html ? "<td>" : "");
    if ((has_types || !column) && complete_subject(&sheet->prober, &subject) &&
        story_begin(&story, &sheet->prober, &subject)) {
        const char *verdict = verdict_of(&story);
        if (sheet->as_html) {
            const char *name = shared_opcodes[opcode].name.data;
            put_format(&sheet->grid, "<a class=\"%s\" href=\"#%s-%u\">", verdict, name, column);
            put_format(&sheet->stories, "<section id=\"%s-%u\"><h2>", name, column);
            put_query(&sheet->scratch, &story.query);
            put_scratch(sheet, &sheet->stories, 0);
            put_string(&sheet->stories, "</h2><pre>");
            put_story(&sheet->scratch, &story, MOST_LINES_ON_PAGE);
            put_scratch(sheet, &sheet->stories, 0);
            put_string(&sheet->stories, "</pre></section>\n");
        }
        put_string(&sheet->scratch, verdict);
        if (story.is_legalized && strcmp(verdict, "legal") != 0)
            put_format(&sheet->scratch, " %u", probe_size(&story.probe));
        put_scratch(sheet, &sheet->grid, sheet->cell_width);
        put_string(&sheet->grid, sheet->as_html ? "</a>" : "");
    } else if (!sheet->as_html) {
        put_char(&sheet->scratch, '.');
        put_scratch(sheet, &sheet->grid, sheet->cell_width);
    }
    story_end(&story);
}

static void put_heading(Sheet *sheet)
{
    Buffer *grid = &sheet->grid;
    const Module *module = sheet->prober.module;
    for (unsigned i = 0; sheet->as_html && i < 2; i++) {
        put_string(grid, i ? "<header><h1>" : "<title>");
        put_format(&sheet->scratch, "Legalization rules for %.*s %.*s %.*s", TEXT_FORMAT(module->triple),
                   TEXT_FORMAT(module->cpu), TEXT_FORMAT(module->attributes));
        put_scratch(sheet, grid, 0);
        put_string(grid, i ? "</h1>\n" : "</title>\n");
    }
    if (sheet->as_html)
        put_format(grid, "<p>%s</p></header>\n<main><table>\n<thead><tr><th>", legend);
    put_scratch(sheet, grid, sheet->name_width);
    for (uint32_t i = 0; i < sheet->types.count; i++) {
        put_string(grid, sheet->as_html ? "<th>" : "");
        print_type(&sheet->scratch, sheet->types.items[i]);
        put_scratch(sheet, grid, sheet->cell_width);
    }
    put_string(grid, sheet->as_html ? "<tbody>" : "");
    end_row(sheet);
}

static void put_sheet(Sheet *sheet)
{
    Buffer *grid = &sheet->grid;
    sheet->cell_width = strlen("libcall 123 ");
    for (uint32_t i = 0; i < sheet->opcodes.count; i++)
        sheet->name_width = MAX(sheet->name_width, shared_opcodes[sheet->opcodes.items[i]].name.length + 2);
    put_string(grid, sheet->as_html ? page_start : "");
    put_heading(sheet);
    for (uint32_t row = 0; row < sheet->opcodes.count && !grid->context->failed; row++) {
        put_string(grid, sheet->as_html ? "<tr><th>" : "");
        put_text(&sheet->scratch, shared_opcodes[sheet->opcodes.items[row]].name);
        put_scratch(sheet, grid, sheet->name_width);
        for (uint32_t column = 0; column < sheet->types.count; column++)
            put_cell(sheet, sheet->opcodes.items[row], column);
        end_row(sheet);
    }
    if (!sheet->as_html) {
        put_format(grid, "\n%s\n", legend);
        return;
    }
    put_string(grid, "</table></main>\n<aside>\n");
    put_bytes(grid, sheet->stories.data, sheet->stories.length);
    put_string(grid, "<p>Choose a cell to see its steps and its expansion.</p>\n</aside>\n</html>\n");
}

static bool choose_rows_and_columns(Sheet *sheet, const gisel_table_options *options)
{
    Rules *rules = sheet->prober.rules;
    for (size_t i = 0; options->words && i < options->count && !rules->is_broken; i++) {
        Text word = text_of(options->words[i]);
        bool is_opcode = word.length > 1 &&
                         (word.data[0] == 'G' || word.data[1] == '_' || !strpbrk(word.data, "0123456789"));
        Opcode opcode = is_opcode ? rules_find_opcode(rules, word) : 0;
        if (opcode && dropped_set(rules, &opcode, 1))
            ARRAY_PUSH(&sheet->arena, sheet->opcodes, opcode);
        else if (!is_opcode)
            ARRAY_PUSH(&sheet->arena, sheet->types, read_type_text(rules, word));
    }
    rules->is_broken = false; /* A mistake in the words is none in the rules. */
    const Type usual[] = {
        s1, s8, s16, s32, s64, s128, module_pointer_type(rules->module), vector_type(4, s32)};
    for (size_t i = 0, given = sheet->types.count; !given && i < COUNT_OF(usual); i++)
        ARRAY_PUSH(&sheet->arena, sheet->types, usual[i]);
    for (Opcode opcode = 0, given = sheet->opcodes.count; !given && opcode < SHARED_OPCODE_COUNT; opcode++)
        if (next_rule(&(RuleCursor){rules->top, opcode}))
            ARRAY_PUSH(&sheet->arena, sheet->opcodes, opcode);
    return !rules->module->context->failed;
}

bool gisel_rules_table(gisel_rules *rules, const gisel_table_options *given, const gisel_output *output)
{
    gisel_table_options options = {0};
    if (!begin_analysis(rules) || !TAKE_OPTIONS(rules->module->context, &options, given) ||
        !are_strings_given(rules->module->context, options.words, options.count, "the words"))
        return false;
    Buffer empty = buffer_make(rules->module->context);
    Sheet sheet = {.arena = arena_make(empty.context),
                   .grid = empty,
                   .scratch = empty,
                   .stories = empty,
                   .as_html = options.as_html};
    if (prober_open(&sheet.prober, rules->module, rules) && choose_rows_and_columns(&sheet, &options))
        put_sheet(&sheet);
    prober_close(&sheet.prober);
    arena_clear(&sheet.arena);
    buffer_release(&sheet.scratch);
    buffer_release(&sheet.stories);
    return deliver_text(&sheet.grid, output);
}
