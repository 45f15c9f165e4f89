/* Observes the passes that have rules on real input: traces their steps for -debug-only, and counts what
 * each rule costs for -stats. */
#include "mir/text/print.h"
#include "rulecheck/list.h"
#include "rulecheck/lookup_trace.h"
#include "rulecheck/report.h"
#include "support/caller.h"

#include <stdlib.h>

/* Deeper steps are indented no further. */
enum { DEEPEST_INDENT = 24 };

typedef enum TracedPass {
    EARLY_COMBINER,
    LEGALIZER,
    LATE_COMBINER,
    BANK_SELECTOR,
    SELECTOR,
    TRACED_PASS_COUNT
} TracedPass;

static const char *const pass_names[TRACED_PASS_COUNT] = {
    "prelegalizer-combiner", "legalizer", "postlegalizer-combiner", "regbankselect", "instruction-select"};

/* How often a rule fired, and how many instructions it made or changed. */
typedef struct RuleTally {
    ListedRule listed;
    uint32_t number; /* In the order of first firing. */
    uint64_t fired, made;
} RuleTally;

typedef struct RuleWatch {
    LegalizerTracer tracer;
    RewriteObserver observer;
    Rules *rules;
    gisel_output outputs[TRACED_PASS_COUNT]; /* Without `write`, the pass is not traced. */
    Buffer instruction; /* The text of the legalizer's current instruction, before the step changed it. */
    LookupTrace lookup;
    const Symbol *headed_function; /* The function and the pass that the trace's last heading names. */
    TracedPass headed_pass;
    bool counts;
    ARRAY(RuleTally *) tallies;
    Table tallies_by_rule;
    RuleTally combiner;
    uint64_t before, after; /* The instructions of all functions, before and after legalization. */
    uint64_t left[SHARED_OPCODE_COUNT]; /* `after` by opcode; index 0 counts target instructions. */
} RuleWatch;

static void deliver_trace(const gisel_output *output, Buffer *text)
{
    if (text->length && !output->write(output->user, text->data, text->length))
        fail(text->context, NOWHERE, "cannot write the trace");
    buffer_release(text);
}

static void trace(RuleWatch *watch, const LegalizerEvent *event)
{
    Buffer *text = &watch->instruction, line = buffer_make(text->context);
    if (event->kind == EVENT_TRYING || event->kind == EVENT_LEGAL) {
        text->length = 0;
        print_lone_instruction(text, event->function, event->instruction);
    }
    if (event->kind == EVENT_BEGIN) {
        put_format(&line, "legalizing @%.*s\n", TEXT_FORMAT(event->function->symbol->spelling));
    } else if (event->kind == EVENT_END) {
        buffer_release(text);
        *text = buffer_make(line.context);
    } else if (event->kind != EVENT_TRYING) {
        size_t indent = 2 * (1 + (size_t)MIN(event->depth, DEEPEST_INDENT));
        put_repeated(&line, ' ', indent);
        put_event(&line, event);
        put_char(&line, '\n');
        put_repeated(&line, ' ', indent);
        put_format(&line, "| %s\n", buffer_string(text));
    }
    deliver_trace(&watch->outputs[LEGALIZER], &line);
}

/* Counts all but COPYs and debug instructions, which cost nothing. `by_opcode` may be NULL. */
static uint64_t count_instructions(const Function *function, uint64_t *by_opcode)
{
    uint64_t count = 0;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->opcode == COPY || instruction_is(instruction, DEBUG))
                continue;
            count++;
            if (by_opcode)
                by_opcode[instruction->opcode < SHARED_OPCODE_COUNT ? instruction->opcode : 0]++;
        }
    }
    return count;
}

static void count_rule(RuleWatch *watch, RuleKind kind, const void *rule, uint64_t made)
{
    Arena *arena = watch->rules->arena;
    RuleTally *tally = table_find(&watch->tallies_by_rule, (Text){(const char *)&rule, sizeof rule});
    if (!tally) {
        RuleTally first = {describe_rule(arena, watch->rules->module->target, kind, rule),
                           watch->tallies.count};
        tally = arena_duplicate(arena, &first, sizeof first);
        TableEntry *entry = tally ? table_insert(arena, &watch->tallies_by_rule,
                                                 (Text){(const char *)&tally->listed.rule, sizeof rule})
                                  : NULL;
        if (!entry || !ARRAY_PUSH(arena, watch->tallies, tally))
            return;
        entry->value = tally;
    }
    tally->fired++;
    tally->made += made;
}

static void count(RuleWatch *watch, const LegalizerEvent *event)
{
    const Rule *rule = event->step.rule;
    if (event->kind == EVENT_BEGIN)
        watch->before += count_instructions(event->function, NULL);
    if (event->kind == EVENT_END)
        watch->after += count_instructions(event->function, watch->left);
    if (event->kind == EVENT_COMBINED) {
        watch->combiner.fired++;
        watch->combiner.made += event->function->changes.count;
    } else if (rule && event->kind != EVENT_FAILED) {
        count_rule(watch, RULE_LEGALIZATION, rule,
                   event->kind == EVENT_LEGAL ? 0 : event->function->changes.count);
    }
}

static void *on_event(LegalizerTracer *tracer, const LegalizerEvent *event)
{
    RuleWatch *watch = (RuleWatch *)tracer;
    if (watch->outputs[LEGALIZER].write)
        trace(watch, event);
    if (watch->counts)
        count(watch, event);
    return NULL;
}

static RuleWatch *watch_with(RewriteObserver *observer)
{
    return (RuleWatch *)(void *)((char *)observer - offsetof(RuleWatch, observer));
}

static TracedPass pass_of(const RuleLookup *lookup)
{
    if (lookup->kind == RULE_COMBINE)
        return lookup->function->is_legalized ? LATE_COMBINER : EARLY_COMBINER;
    return lookup->kind == RULE_MAPPING ? BANK_SELECTOR : SELECTOR;
}

static void on_begin(RewriteObserver *observer)
{
    RuleWatch *watch = watch_with(observer);
    if (watch->outputs[pass_of(&observer->lookup)].write)
        watch->lookup = begin_lookup_trace(&observer->lookup);
}

static void on_end(RewriteObserver *observer, const void *rule)
{
    RuleWatch *watch = watch_with(observer);
    const RuleLookup *lookup = &observer->lookup;
    const Function *function = lookup->function;
    TracedPass pass = pass_of(lookup);
    if (watch->counts && rule)
        count_rule(watch, lookup->kind, rule, function->changes.count - lookup->first_change);
    if (!watch->outputs[pass].write)
        return;
    Buffer text = buffer_make(function->context), heading = text;
    put_lookup_trace(&text, &watch->lookup, lookup, rule);
    if (text.length && (watch->headed_function != function->symbol || watch->headed_pass != pass)) {
        put_format(&heading, "%s on @%.*s\n", pass_names[pass], TEXT_FORMAT(function->symbol->spelling));
        watch->headed_function = function->symbol;
        watch->headed_pass = pass;
    }
    deliver_trace(&watch->outputs[pass], &heading);
    deliver_trace(&watch->outputs[pass], &text);
}

static RuleWatch *watch_of(Rules *rules)
{
    if (!begin_analysis(rules))
        return NULL;
    if (!rules->watch && (rules->watch = ARENA_NEW(rules->arena, RuleWatch))) {
        *rules->watch = (RuleWatch){
            {on_event}, {on_begin, on_end}, rules, .instruction = buffer_make(rules->module->context)};
        rules->tracer = &rules->watch->tracer;
        rules->module->rewrite_observer = &rules->watch->observer;
    }
    return rules->watch;
}

bool gisel_rules_trace_pass(gisel_rules *rules, const char *pass, const gisel_output *output)
{
    RuleWatch *watch = watch_of(rules);
    if (!watch || !is_given(rules->module->context, pass, "the name of a pass"))
        return false;
    for (TracedPass i = 0; i < TRACED_PASS_COUNT; i++) {
        if (strcmp(pass, pass_names[i]) == 0) {
            watch->outputs[i] = (gisel_output){0};
            return TAKE_OPTIONS(rules->module->context, &watch->outputs[i], output);
        }
    }
    return fail(rules->module->context, NOWHERE,
                "'%s' has no rules to trace; the passes that do are %s, %s, %s, %s and %s", pass,
                pass_names[0], pass_names[1], pass_names[2], pass_names[3], pass_names[4]);
}

bool gisel_rules_trace(gisel_rules *rules, const gisel_output *output)
{
    return gisel_rules_trace_pass(rules, "legalizer", output);
}

bool gisel_rules_start_counting(gisel_rules *rules)
{
    RuleWatch *watch = watch_of(rules);
    if (watch)
        watch->counts = true;
    return watch;
}

/* Within each kind, the costliest rule comes first. */
static int compare_tallies(const void *first, const void *second)
{
    const RuleTally *a = *(RuleTally *const *)first, *b = *(RuleTally *const *)second;
    if (a->listed.kind != b->listed.kind)
        return a->listed.kind < b->listed.kind ? -1 : 1;
    if (a->made != b->made)
        return a->made > b->made ? -1 : 1;
    if (a->fired != b->fired)
        return a->fired > b->fired ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void put_tally(Buffer *out, const RuleTally *tally)
{
    const ListedRule *listed = &tally->listed;
    put_format(out, "%9llu %9llu  ", (unsigned long long)tally->fired, (unsigned long long)tally->made);
    if (listed->kind == RULE_LEGALIZATION) {
        put_format(out, "%s: ", action_name(((const Rule *)listed->rule)->action));
        put_rule(out, listed->rule);
    } else {
        put_format(out, "%s: %.*s at %s:%u", rule_kind_names[listed->kind], TEXT_FORMAT(listed->name),
                   listed->file, listed->line);
    }
    put_char(out, '\n');
}

static void put_count(Buffer *out, uint64_t count, const char *what)
{
    put_format(out, "%9llu  %s\n", (unsigned long long)count, what);
}

bool gisel_rules_write_counts(gisel_rules *rules, const gisel_output *output)
{
    const RuleWatch *watch = watch_of(rules);
    if (!watch)
        return false;
    RuleTally steps = {0};
    for (uint32_t i = 0; i < watch->tallies.count; i++) {
        const RuleTally *tally = watch->tallies.items[i];
        if (tally->listed.kind == RULE_LEGALIZATION &&
            ((const Rule *)tally->listed.rule)->action != GISEL_LEGAL) {
            steps.fired += tally->fired;
            steps.made += tally->made;
        }
    }
    if (watch->tallies.count)
        qsort((void *)watch->tallies.items, watch->tallies.count, sizeof(RuleTally *), compare_tallies);

    Buffer text = buffer_make(rules->module->context);
    put_count(&text, watch->before, "instructions before legalization");
    put_count(&text, steps.fired, "steps taken by rules");
    put_count(&text, watch->combiner.fired, "artifacts combined");
    put_count(&text, steps.made + watch->combiner.made, "instructions made or changed on the way");
    put_count(&text, watch->after, "instructions after legalization");
    put_format(&text, "\n%9s %9s  rule\n", "fired", "made");
    for (uint32_t i = 0; i < watch->tallies.count; i++)
        put_tally(&text, watch->tallies.items[i]);
    put_format(&text, "\n%9s  opcode\n", "left");
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT; opcode++)
        if (watch->left[opcode])
            put_count(&text, watch->left[opcode], shared_opcodes[opcode].name.data);
    if (watch->left[0])
        put_count(&text, watch->left[0], "the target's own");
    return deliver_text(&text, output);
}
