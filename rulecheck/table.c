/* `gisel-rules table`: what the rules do with each opcode (row) at each type (column), as text or HTML. */
#include "legalizer/file/type_text.h"
#include "mir/text/print.h"
#include "rulecheck/costs.h"
#include "rulecheck/queries.h"
#include "rulecheck/report.h"
#include "rulecheck/trace_tree.h"
#include "support/caller.h"

/* The HTML page holds every cell's trace tree and MIR, so each is cut to this length. */
enum { MOST_LINES_ON_PAGE = 120 };

typedef struct ActionTable {
    HarnessFactory factory;
    Arena arena;
    ARRAY(Opcode) opcodes;
    ARRAY(Type) types;
    Buffer grid, scratch, traces; /* `traces` collects the HTML of the trace trees, which follows the grid. */
    bool as_html, has_costs;      /* `has_costs`: some cell's cost differs from its instruction count. */
    size_t name_width, cell_width;
} ActionTable;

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

static const char *legend_of(const ActionTable *table)
{
    return table->has_costs
               ? "A cell has the first action, and the cost of the instructions and calls in the end."
               : "A cell has the first action, and the number of instructions in the end.";
}

/* Moves the scratch text to `out`: escaped for HTML, or else padded to `width`. */
static void put_scratch(ActionTable *table, Buffer *out, size_t width)
{
    Text text = {table->scratch.data, table->scratch.length};
    table->scratch.length = 0;
    if (table->as_html) {
        put_escaped(out, text);
    } else {
        put_text(out, text);
        put_repeated(out, ' ', width > text.length ? width - text.length : 1);
    }
}

static void end_row(ActionTable *table)
{
    Buffer *grid = &table->grid;
    while (grid->length && grid->data[grid->length - 1] == ' ')
        grid->length--;
    put_char(grid, '\n');
}

/* The word in a cell, which is also its CSS class. */
static const char *verdict_of(const TraceTree *tree)
{
    static const char *const actions[] = {"legal",   "widen", "narrow",  "more",  "fewer",
                                          "bitcast", "lower", "libcall", "custom"};
    LegalizeFailure failure = tree->failed ? tree->failed->event.failure : FAILURE_NONE;
    if (!tree->is_legalized)
        return failure == FAILURE_UNSUPPORTED || failure == FAILURE_REFUSED ? "refused" : "fails";
    LegalizeStep step = rules_get_action(tree->harness.factory->rules, &tree->query);
    return step.action == GISEL_UNSUPPORTED ? "combine" : actions[step.action];
}

static void put_cell(ActionTable *table, Opcode opcode, uint32_t column)
{
    Instance instance = {.query.opcode = (uint16_t)opcode};
    Type type = table->types.items[column];
    bool has_types = opcode_type_index_count(opcode);
    instance.query.types[principal_index(opcode, type)] = has_types ? type : NO_TYPE;
    TraceTree tree = {0};
    put_string(&table->grid, table->as_html ? "<td>" : "");
    if ((has_types || !column) && complete_instance(&table->factory, &instance) &&
        record_trace_tree(&tree, &table->factory, &instance)) {
        const char *verdict = verdict_of(&tree);
        if (table->as_html) {
            const char *name = shared_opcodes[opcode].name.data;
            put_format(&table->grid, "<a class=\"%s\" href=\"#%s-%u\">", verdict, name, column);
            put_format(&table->traces, "<section id=\"%s-%u\"><h2>", name, column);
            put_query(&table->scratch, &tree.query);
            put_scratch(table, &table->traces, 0);
            put_string(&table->traces, "</h2><pre>");
            put_trace_tree(&table->scratch, &tree, MOST_LINES_ON_PAGE);
            put_scratch(table, &table->traces, 0);
            put_string(&table->traces, "</pre></section>\n");
        }
        put_string(&table->scratch, verdict);
        if (tree.is_legalized && strcmp(verdict, "legal") != 0) {
            uint64_t cost = function_cost(table->factory.rules, tree.harness.function);
            table->has_costs |= cost != harness_size(&tree.harness);
            put_format(&table->scratch, " %llu", (unsigned long long)cost);
        }
        put_scratch(table, &table->grid, table->cell_width);
        put_string(&table->grid, table->as_html ? "</a>" : "");
    } else if (!table->as_html) {
        put_char(&table->scratch, '.');
        put_scratch(table, &table->grid, table->cell_width);
    }
    harness_destroy(&tree.harness);
}

static void put_heading(ActionTable *table)
{
    Buffer *grid = &table->grid;
    const Module *module = table->factory.module;
    if (table->as_html) {
        Text title =
            arena_format(&table->arena, "Legalization rules for %.*s %.*s %.*s", TEXT_FORMAT(module->triple),
                         TEXT_FORMAT(module->cpu), TEXT_FORMAT(module->attributes));
        put_string(grid, "<title>");
        put_escaped(grid, title);
        put_string(grid, "</title>\n<header><h1>");
        put_escaped(grid, title);
        put_format(grid, "</h1>\n<p>%s</p></header>\n<main><table>\n<thead><tr><th>", legend_of(table));
    }
    put_scratch(table, grid, table->name_width);
    for (uint32_t i = 0; i < table->types.count; i++) {
        put_string(grid, table->as_html ? "<th>" : "");
        print_type(&table->scratch, table->types.items[i]);
        put_scratch(table, grid, table->cell_width);
    }
    put_string(grid, table->as_html ? "<tbody>" : "");
    end_row(table);
}

static void put_table(ActionTable *table)
{
    Buffer *grid = &table->grid;
    table->cell_width = strlen("libcall 123 ");
    for (uint32_t i = 0; i < table->opcodes.count; i++)
        table->name_width = MAX(table->name_width, shared_opcodes[table->opcodes.items[i]].name.length + 2);
    put_string(grid, table->as_html ? page_start : "");
    put_heading(table);
    for (uint32_t row = 0; row < table->opcodes.count && !grid->context->failed; row++) {
        put_string(grid, table->as_html ? "<tr><th>" : "");
        put_text(&table->scratch, shared_opcodes[table->opcodes.items[row]].name);
        put_scratch(table, grid, table->name_width);
        for (uint32_t column = 0; column < table->types.count; column++)
            put_cell(table, table->opcodes.items[row], column);
        end_row(table);
    }
    if (!table->as_html) {
        put_format(grid, "\n%s\n", legend_of(table));
        return;
    }
    put_string(grid, "</table></main>\n<aside>\n");
    put_bytes(grid, table->traces.data, table->traces.length);
    put_string(grid, "<p>Choose a cell to see its steps and its expansion.</p>\n</aside>\n</html>\n");
}

static bool choose_rows_and_columns(ActionTable *table, const gisel_table_options *options)
{
    Rules *rules = table->factory.rules;
    for (size_t i = 0; options->words && i < options->count && !rules->is_broken; i++) {
        Text word = text_of(options->words[i]);
        /* The name of a type always has a digit. Other words count as opcodes, so that a misspelt opcode gets
         * a suggestion. */
        bool is_opcode = word.length > 1 &&
                         (word.data[0] == 'G' || word.data[1] == '_' || !strpbrk(word.data, "0123456789"));
        Opcode opcode = is_opcode ? rules_find_opcode(rules, word) : 0;
        if (opcode && dropped_set(rules, &opcode, 1))
            ARRAY_PUSH(&table->arena, table->opcodes, opcode);
        else if (!is_opcode)
            ARRAY_PUSH(&table->arena, table->types, read_type_text(rules, word));
    }
    rules->is_broken = false; /* A mistake in the words must not mark the rules as broken. */
    const Type usual[] = {
        s1, s8, s16, s32, s64, s128, module_pointer_type(rules->module), vector_type(4, s32)};
    for (size_t i = 0, given = table->types.count; !given && i < COUNT_OF(usual); i++)
        ARRAY_PUSH(&table->arena, table->types, usual[i]);
    for (Opcode opcode = 0, given = table->opcodes.count; !given && opcode < SHARED_OPCODE_COUNT; opcode++)
        if (next_rule(&(RuleCursor){rules->top, opcode}))
            ARRAY_PUSH(&table->arena, table->opcodes, opcode);
    return !rules->module->context->failed;
}

bool gisel_rules_table(gisel_rules *rules, const gisel_table_options *given, const gisel_output *output)
{
    gisel_table_options options = {0};
    if (!begin_analysis(rules) || !TAKE_OPTIONS(rules->module->context, &options, given) ||
        !are_strings_given(rules->module->context, options.words, options.count, "the words"))
        return false;
    Buffer empty = buffer_make(rules->module->context);
    ActionTable table = {.arena = arena_make(empty.context),
                         .grid = empty,
                         .scratch = empty,
                         .traces = empty,
                         .as_html = options.as_html,
                         .has_costs = options.as_html};
    if (harness_factory_open(&table.factory, rules->module, rules) &&
        choose_rows_and_columns(&table, &options))
        put_table(&table);
    harness_factory_close(&table.factory);
    arena_clear(&table.arena);
    buffer_release(&table.scratch);
    buffer_release(&table.traces);
    return deliver_text(&table.grid, output);
}
