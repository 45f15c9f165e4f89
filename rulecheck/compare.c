/* Tallies the runs of a comparison, and prints them as text or HTML. */
#include "rulecheck/compare.h"

#include "exec/interpreter/program.h"
#include "rulecheck/report.h"

#include <stdlib.h>

typedef struct TalliedRun {
    Comparison *comparison;
    size_t machine;
    const Rules *rules;
    Buffer output;
} TalliedRun;

static ComparisonRow *row_for(Comparison *comparison, Charge charge)
{
    Arena *arena = &comparison->arena;
    Table *table = &comparison->rows_by_name[charge.kind == CHARGE_ROUTINE];
    ComparisonRow *row = table_find(table, charge.name);
    if (row)
        return row;
    row = ARENA_NEW(arena, ComparisonRow);
    Text name = text_copy(arena, charge.name); /* The comparison outlives the module. */
    Tally *tallies = ARENA_ARRAY(arena, Tally, comparison->machine_count);
    TableEntry *entry = row && tallies ? table_insert(arena, table, name) : NULL;
    if (!entry || !ARRAY_PUSH(arena, comparison->rows, row))
        return NULL;
    *row = (ComparisonRow){charge.kind, name, tallies};
    return entry->value = row;
}

/* Adds an instruction to its row: to the dynamic count and the cost if `is_executed`, else to the static
 * count. */
static void count(TalliedRun *run, const Function *function, const Instruction *instruction, bool is_executed)
{
    Charge charge = charge_for(run->rules, function, instruction);
    ComparisonRow *row = charge.kind ? row_for(run->comparison, charge) : NULL;
    if (!row)
        return;
    Tally *tally = &row->tallies[run->machine];
    tally->made += !is_executed;
    tally->executed += is_executed;
    tally->cost += is_executed ? charge.cost : 0;
}

static void count_executed(void *run, const Function *function, const Instruction *instruction)
{
    count(run, function, instruction, true);
}

static void keep_output(void *run, gisel_stream stream, const char *bytes, size_t size)
{
    if (stream == GISEL_STDOUT)
        put_bytes(&((TalliedRun *)run)->output, bytes, size);
}

bool tally_run(Comparison *comparison, size_t machine, Module *module, gisel_run_options options)
{
    TalliedRun run = {comparison, machine, module->rules, buffer_make(module->context)};
    for (uint32_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            for (const Instruction *at = block->first; at; at = at->next)
                count(&run, module->functions.items[i], at, false);
    options.user = &run;
    options.output = keep_output;
    options.input = NULL; /* The runs cannot share one input stream. */
    gisel_run_result result = {.size = sizeof result};
    if (run_program(module, &options, count_executed, &result)) {
        ComparedMachine *column = &comparison->machines[machine];
        /* The status of main is compared without its type, as an int need not be the same everywhere. */
        column->result =
            result.has_exited || !options.entry
                ? arena_format(&comparison->arena, "status %d", (int)(result.value & 0xff))
                : text_copy(&comparison->arena, text_of(*result.text ? result.text : "no result"));
        column->output = text_copy(&comparison->arena, (Text){run.output.data, run.output.length});
    }
    buffer_release(&run.output);
    return !module->context->failed;
}

size_t first_disagreement(const Comparison *comparison)
{
    const ComparedMachine *machines = comparison->machines;
    for (size_t i = 1; i < comparison->machine_count; i++)
        if (!text_equal(machines[i].result, machines[0].result) ||
            !text_equal(machines[i].output, machines[0].output))
            return i;
    return 0;
}

/* ---- Printing ---- */

static int compare_rows(const void *first, const void *second)
{
    const ComparisonRow *a = *(const ComparisonRow *const *)first, *b = *(const ComparisonRow *const *)second;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->name.data, b->name.data);
}

/* Sums the rows of one kind, or all rows if the kind is CHARGE_NONE. */
static Tally total_of(const Comparison *comparison, size_t machine, ChargeKind kind)
{
    Tally total = {0};
    for (uint32_t i = 0; i < comparison->rows.count; i++) {
        const ComparisonRow *row = comparison->rows.items[i];
        if (kind && row->kind != kind)
            continue;
        total.made += row->tallies[machine].made;
        total.executed += row->tallies[machine].executed;
        total.cost += row->tallies[machine].cost;
    }
    return total;
}

/* A machine's name without its folder, unless another machine would then have the same. */
static const char *heading_of(const Comparison *comparison, size_t machine)
{
    const char *name = comparison->machines[machine].name, *slash = strrchr(name, '/');
    for (size_t i = 0; slash && i < comparison->machine_count; i++) {
        const char *other = comparison->machines[i].name, *other_slash = strrchr(other, '/');
        if (i != machine && strcmp(other_slash ? other_slash + 1 : other, slash + 1) == 0)
            return name;
    }
    return slash ? slash + 1 : name;
}

static void put_verdict(Buffer *out, const Comparison *comparison)
{
    size_t odd = first_disagreement(comparison);
    const ComparedMachine *first = comparison->machines, *other = &comparison->machines[odd];
    if (!odd)
        put_format(out, "The results agree: %s, and %zu byte%s of output.", first->result.data,
                   first->output.length, plural(first->output.length));
    else if (!text_equal(first->result, other->result))
        put_format(out, "The results differ: %s on %s, but %s on %s.", first->result.data, first->name,
                   other->result.data, other->name);
    else
        put_format(out, "The results differ: the output on %s is not that on %s.", other->name, first->name);
}

/* The cost as a percentage of that on the first machine. */
static unsigned long long relative_cost(const Comparison *comparison, size_t machine)
{
    uint64_t first = total_of(comparison, 0, CHARGE_NONE).cost;
    return first ? (100 * total_of(comparison, machine, CHARGE_NONE).cost + first / 2) / first : 100;
}

enum { MADE_WIDTH = 8, EXECUTED_WIDTH = 12 };

static int column_width(const Comparison *comparison, size_t machine)
{
    return (int)MAX(strlen(heading_of(comparison, machine)) + 3, MADE_WIDTH + EXECUTED_WIDTH);
}

/* Prints `row`, or if that is NULL the total of `kind`. */
static void put_text_row(Buffer *out, const Comparison *comparison, int width, const ComparisonRow *row,
                         ChargeKind kind)
{
    put_format(out, "%-*s", width,
               row                      ? row->name.data
               : kind == CHARGE_ROUTINE ? "library calls"
                                        : "instructions");
    for (size_t i = 0; i < comparison->machine_count; i++) {
        Tally tally = row ? row->tallies[i] : total_of(comparison, i, kind);
        put_format(out, " %*llu %*llu", column_width(comparison, i) - EXECUTED_WIDTH - 1,
                   (unsigned long long)tally.made, EXECUTED_WIDTH - 1, (unsigned long long)tally.executed);
    }
    put_char(out, '\n');
}

static void put_text_table(Buffer *out, const Comparison *comparison)
{
    int width = (int)strlen("library calls");
    for (uint32_t i = 0; i < comparison->rows.count; i++)
        width = MAX(width, (int)comparison->rows.items[i]->name.length);
    put_format(out, "%*s", width, "");
    for (size_t i = 0; i < comparison->machine_count; i++)
        put_format(out, "%*s", column_width(comparison, i), heading_of(comparison, i));
    put_format(out, "\n%*s", width, "");
    for (size_t i = 0; i < comparison->machine_count; i++)
        put_format(out, "%*s%*s", column_width(comparison, i) - EXECUTED_WIDTH, "made", EXECUTED_WIDTH,
                   "executed");
    for (ChargeKind kind = CHARGE_INSTRUCTION; kind <= CHARGE_ROUTINE; kind++) {
        put_char(out, '\n');
        for (uint32_t i = 0; i < comparison->rows.count; i++)
            if (comparison->rows.items[i]->kind == kind)
                put_text_row(out, comparison, width, comparison->rows.items[i], kind);
        put_text_row(out, comparison, width, NULL, kind);
    }
    put_format(out, "\n%-*s", width, "cost");
    for (size_t i = 0; i < comparison->machine_count; i++)
        put_format(out, "%*llu", column_width(comparison, i),
                   (unsigned long long)total_of(comparison, i, CHARGE_NONE).cost);
    put_format(out, "\n%-*s", width, "relative");
    for (size_t i = 0; i < comparison->machine_count; i++)
        put_format(out, "%*llu%%", column_width(comparison, i) - 1, relative_cost(comparison, i));
    put_string(out, "\n\n");
    put_verdict(out, comparison);
    put_char(out, '\n');
}

static const char page_start[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<style>\n"
    ":root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif }\n"
    "body { margin: 1em 1.5em } h1 { font-size: 1.25em } h2 { font-size: 1.1em; margin-top: 1.5em }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .15em .6em; text-align: right; white-space: nowrap }\n"
    "tbody th { font: .9em ui-monospace, monospace; text-align: left } thead { border-bottom: 1px solid "
    "#8886 }\n"
    ".bar { width: 9em; text-align: left } .totals .bar { width: 30em }\n"
    ".bar span, .key { display: inline-block; height: .8em } .key { width: .8em }\n"
    ".instructions { background: #39f } .routines { background: #f70 }\n"
    "</style>\n";

static void put_bar(Buffer *out, ChargeKind kind, uint64_t cost, uint64_t most)
{
    unsigned long long per_mille = most ? 1000 * cost / most : 0;
    put_format(out, "<span class=\"%s\" style=\"width: %llu.%llu%%\"></span>",
               kind == CHARGE_ROUTINE ? "routines" : "instructions", per_mille / 10, per_mille % 10);
}

static void put_html_totals(Buffer *out, const Comparison *comparison)
{
    uint64_t most = 0;
    for (size_t i = 0; i < comparison->machine_count; i++)
        most = MAX(most, total_of(comparison, i, CHARGE_NONE).cost);
    put_string(out, "<h2>Cost of the run</h2>\n<p><span class=\"key instructions\"></span> instructions "
                    "<span class=\"key routines\"></span> library calls</p>\n<table class=\"totals\">\n");
    for (size_t i = 0; i < comparison->machine_count; i++) {
        put_string(out, "<tr><th>");
        put_escaped(out, text_of(heading_of(comparison, i)));
        put_format(out, "<td>%llu<td>%llu%%<td class=\"bar\">",
                   (unsigned long long)total_of(comparison, i, CHARGE_NONE).cost,
                   relative_cost(comparison, i));
        for (ChargeKind kind = CHARGE_INSTRUCTION; kind <= CHARGE_ROUTINE; kind++)
            put_bar(out, kind, total_of(comparison, i, kind).cost, most);
        put_char(out, '\n');
    }
    put_string(out, "</table>\n");
}

static void put_html_rows(Buffer *out, const Comparison *comparison)
{
    uint64_t most = 0;
    for (uint32_t i = 0; i < comparison->rows.count; i++)
        for (size_t machine = 0; machine < comparison->machine_count; machine++)
            most = MAX(most, comparison->rows.items[i]->tallies[machine].cost);
    put_string(out, "<h2>By opcode and routine</h2>\n<table>\n<thead><tr><th>");
    for (size_t i = 0; i < comparison->machine_count; i++) {
        put_string(out, "<th colspan=\"3\" class=\"bar\">");
        put_escaped(out, text_of(heading_of(comparison, i)));
    }
    put_string(out, "\n<tr><th>");
    for (size_t i = 0; i < comparison->machine_count; i++)
        put_string(out, "<th>made<th>executed<th class=\"bar\">cost");
    put_string(out, "\n<tbody>\n");
    for (uint32_t i = 0; i < comparison->rows.count; i++) {
        const ComparisonRow *row = comparison->rows.items[i];
        put_string(out, "<tr><th>");
        put_escaped(out, row->name);
        for (const Tally *tally = row->tallies; tally < row->tallies + comparison->machine_count; tally++) {
            put_format(out, "<td>%llu<td>%llu<td class=\"bar\" title=\"%llu\">",
                       (unsigned long long)tally->made, (unsigned long long)tally->executed,
                       (unsigned long long)tally->cost);
            put_bar(out, row->kind, tally->cost, most);
        }
        put_char(out, '\n');
    }
    put_string(out, "</table>\n");
}

static void put_html_page(Buffer *out, const Comparison *comparison)
{
    Buffer verdict = buffer_make(out->context);
    put_verdict(&verdict, comparison);
    put_format(out, "%s<title>", page_start);
    put_escaped(out, text_of(comparison->program));
    put_string(out, "</title>\n<h1>");
    put_escaped(out, text_of(comparison->program));
    put_string(out, "</h1>\n<p>");
    put_escaped(out, text_of(buffer_string(&verdict)));
    put_string(out, "</p>\n");
    put_html_totals(out, comparison);
    put_html_rows(out, comparison);
    put_string(out, "</html>\n");
    buffer_release(&verdict);
}

void put_comparison(Buffer *out, Comparison *comparison, bool as_html)
{
    if (comparison->rows.count)
        qsort((void *)comparison->rows.items, comparison->rows.count, sizeof(ComparisonRow *), compare_rows);
    (as_html ? put_html_page : put_text_table)(out, comparison);
}
