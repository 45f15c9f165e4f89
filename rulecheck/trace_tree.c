/* Records and prints trace trees. The recursion here is no deeper than the legalizer allows steps to nest. */
#include "rulecheck/trace_tree.h"

#include "mir/text/print.h"
#include "rulecheck/report.h"
#include "support/hash.h"

static void *record(LegalizerTracer *tracer, const LegalizerEvent *event)
{
    TraceTree *tree = (TraceTree *)tracer;
    TraceNode *node = event->query ? ARENA_NEW(&tree->harness.function->arena, TraceNode) : NULL;
    if (!node)
        return NULL;
    TraceNode *parent = event->cause;
    *node = (TraceNode){*event, *event->query, parent};
    node->event.query = &node->query;
    if (!parent && event->instruction == tree->harness.instruction && !tree->root) {
        tree->root = node;
    } else {
        parent = parent ? parent : &tree->around;
        TraceNode **link = parent->last ? &parent->last->next : &parent->first;
        *link = node;
        parent->last = node;
    }
    if (event->kind == EVENT_FAILED)
        tree->failed = node;
    return node;
}

bool record_trace_tree(TraceTree *tree, HarnessFactory *factory, const Instance *instance)
{
    *tree = (TraceTree){{record}};
    if (!harness_build(factory, instance, &tree->harness))
        return false;
    tree->query = query_of(tree->harness.function, tree->harness.instruction);
    tree->is_legalized = harness_legalize(&tree->harness, &tree->tracer);
    return !factory->module->context->failed;
}

/* An artifact that was combined away without making anything is not worth printing. */
static bool is_shown(const TraceNode *node)
{
    return node->occurrences && (node->event.kind != EVENT_COMBINED || node->first);
}

/* Drops the children that are not shown, merges equal ones, and computes the subtree's digest. */
static void condense(TraceNode *node)
{
    struct {
        LegalityQuery query;
        uint64_t rule, kind, children;
    } summary = {node->query, node->event.step.rule ? node->event.step.rule->number + 1 : 0,
                 node->event.kind};
    TraceNode *child = node->first;
    node->first = NULL;
    for (TraceNode *next; child; child = next) {
        next = child->next;
        condense(child);
        TraceNode **link = &node->first;
        while (*link && (*link)->digest != child->digest)
            link = &(*link)->next;
        child->next = NULL;
        if (*link)
            (*link)->occurrences++;
        else if (is_shown(child))
            *link = child;
    }
    for (child = node->first; child; child = child->next)
        summary.children =
            XXH3_64bits_withSeed(&child->digest, sizeof child->digest, summary.children + child->occurrences);
    node->digest = XXH3_64bits(&summary, sizeof summary);
    node->occurrences = 1;
}

static bool repeats_an_ancestor(const TraceNode *node)
{
    for (const TraceNode *above = node->parent; above; above = above->parent)
        if (memcmp(&above->query, &node->query, sizeof node->query) == 0)
            return true;
    return false;
}

typedef struct TreePrinter {
    Buffer *out;
    Buffer margin; /* The indentation and the vertical bars of the current depth. */
    bool has_cycle;
} TreePrinter;

static void put_children(TreePrinter *printer, const TraceNode *node);

static void put_subtree(TreePrinter *printer, const TraceNode *node)
{
    Buffer *out = printer->out;
    if (node->occurrences > 1)
        put_format(out, "%u x ", node->occurrences);
    if (printer->has_cycle && node->first && repeats_an_ancestor(node)) {
        put_query(out, &node->query);
        put_string(out, ": as above, without end\n");
        return;
    }
    put_event(out, &node->event);
    put_char(out, '\n');
    put_children(printer, node);
}

static void put_children(TreePrinter *printer, const TraceNode *node)
{
    Buffer *out = printer->out;
    size_t width = printer->margin.length;
    for (const TraceNode *child = node->first; child; child = child->next) {
        put_bytes(out, printer->margin.data, width);
        put_string(out, child->next ? "|- " : "`- ");
        put_string(&printer->margin, child->next ? "|  " : "   ");
        put_subtree(printer, child);
        printer->margin.length = width;
    }
}

/* Shortens the text written since offset `start` to `most_lines`. */
static void cut_lines(Buffer *out, size_t start, uint32_t most_lines)
{
    size_t lines = 0, end = out->length;
    for (size_t i = start; i < out->length; i++)
        if (out->data[i] == '\n' && ++lines == most_lines)
            end = i + 1;
    if (lines <= most_lines)
        return;
    out->length = end;
    put_format(out, "... and %zu more lines, which gisel-rules explain shows\n", lines - most_lines);
}

void put_trace_tree(Buffer *out, TraceTree *tree, uint32_t most_lines)
{
    Harness *harness = &tree->harness;
    TreePrinter printer = {out, buffer_make(out->context),
                           tree->failed && tree->failed->event.failure == FAILURE_CYCLE};
    size_t start = out->length;
    LegalizerEvent asked = {EVENT_STEP, .query = &tree->query,
                            .step = rules_get_action(harness->factory->rules, &tree->query)};
    if (asked.step.rule && (!tree->root || tree->root->event.kind == EVENT_COMBINED)) {
        put_event(out, &asked);
        put_string(out, tree->is_legalized ? ", but it folds into its neighbours first\n" : "\n");
    } else if (!tree->root) {
        put_query(out, &tree->query);
        put_string(out, tree->is_legalized ? ": combined\n" : ": no rule matches\n");
    }
    if (tree->root) {
        condense(tree->root);
        put_subtree(&printer, tree->root);
    }
    condense(&tree->around);
    put_string(out, tree->around.first ? "and for its sources and results:\n" : "");
    put_children(&printer, &tree->around);
    buffer_release(&printer.margin);
    cut_lines(out, start, most_lines);
    if (!tree->is_legalized) {
        put_format(out, "\nfails: %.*s\n", TEXT_FORMAT(harness->error));
        return;
    }
    uint32_t size = harness_size(harness);
    put_format(out, "\n%u instruction%s, besides copies:\n", size, plural(size));
    start = out->length;
    print_listing(out, harness->function);
    cut_lines(out, start, most_lines);
}
