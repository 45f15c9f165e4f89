/* Observes the legalizer on real input: prints a trace of its steps, and counts what each rule costs. */
#include "mir/text/print.h"
#include "rulecheck/report.h"
#include "support/caller.h"

#include <stdlib.h>

/* Deeper steps are indented no further. */
enum { DEEPEST_INDENT = 24 };

/* How often a rule fired, and how many instructions it made or changed. */
typedef struct RuleTally {
    const Rule *rule;
    uint64_t fired, made;
} RuleTally;

typedef struct RuleWatch {
    LegalizerTracer tracer;
    Rules *rules;
    gisel_output output; /* Without `write`, there is no trace. */
    Buffer instruction;  /* The text of the current instruction, before the step changed it. */
    bool counts;
    ARRAY(RuleTally) tallies; /* By the rule's number. */
    RuleTally combiner;
    uint64_t before, after; /* The instructions of all functions, before and after legalization. */
    uint64_t left[SHARED_OPCODE_COUNT]; /* `after` by opcode; index 0 counts target instructions. */
} RuleWatch;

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
    if (line.length && !watch->output.write(watch->output.user, line.data, line.length))
        fail(line.context, NOWHERE, "cannot write the trace");
    buffer_release(&line);
}

/* Counts all but COPYs and debug instructions, which cost nothing. `by_opcode` may be NULL. */
static uint64_t count_instructions(const Function *function, uint64_t *by_opcode)
{
    uint64_t count = 0;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->opcode == COPY || opcode_is(instruction->opcode, DEBUG))
                continue;
            count++;
            if (by_opcode)
                by_opcode[instruction->opcode < SHARED_OPCODE_COUNT ? instruction->opcode : 0]++;
        }
    }
    return count;
}

static void count(RuleWatch *watch, const LegalizerEvent *event)
{
    const Rule *rule = event->step.rule;
    if (event->kind == EVENT_BEGIN)
        watch->before += count_instructions(event->function, NULL);
    if (event->kind == EVENT_END)
        watch->after += count_instructions(event->function, watch->left);
    if (event->kind != EVENT_COMBINED && (!rule || event->kind == EVENT_FAILED))
        return;
    while (rule && watch->tallies.count <= rule->number)
        if (!ARRAY_PUSH(watch->rules->arena, watch->tallies, (RuleTally){0}))
            return;
    RuleTally *tally = rule ? &watch->tallies.items[rule->number] : &watch->combiner;
    tally->rule = rule;
    tally->fired++;
    tally->made += event->kind == EVENT_LEGAL ? 0 : event->function->changes.count;
}

static void *on_event(LegalizerTracer *tracer, const LegalizerEvent *event)
{
    RuleWatch *watch = (RuleWatch *)tracer;
    if (watch->output.write)
        trace(watch, event);
    if (watch->counts)
        count(watch, event);
    return NULL;
}

static RuleWatch *watch_of(Rules *rules)
{
    if (!begin_analysis(rules))
        return NULL;
    if (!rules->watch && (rules->watch = ARENA_NEW(rules->arena, RuleWatch))) {
        *rules->watch = (RuleWatch){{on_event}, rules, .instruction = buffer_make(rules->module->context)};
        rules->tracer = &rules->watch->tracer;
    }
    return rules->watch;
}

bool gisel_rules_trace(gisel_rules *rules, const gisel_output *output)
{
    RuleWatch *watch = watch_of(rules);
    if (!watch)
        return false;
    watch->output = (gisel_output){0};
    return TAKE_OPTIONS(rules->module->context, &watch->output, output);
}

bool gisel_rules_start_counting(gisel_rules *rules)
{
    RuleWatch *watch = watch_of(rules);
    if (watch)
        watch->counts = true;
    return watch;
}

/* The costliest rule comes first, and unused tallies last. */
static int compare_tallies(const void *first, const void *second)
{
    const RuleTally *a = first, *b = second;
    if (a->made != b->made)
        return a->made > b->made ? -1 : 1;
    if (a->fired != b->fired)
        return a->fired > b->fired ? -1 : 1;
    return a->rule ? (a->rule->number > b->rule->number) - (a->rule->number < b->rule->number) : 0;
}

static void put_count(Buffer *out, uint64_t count, const char *what)
{
    put_format(out, "%9llu  %s\n", (unsigned long long)count, what);
}

bool gisel_rules_write_counts(gisel_rules *rules, const gisel_output *output)
{
    const RuleWatch *watch = watch_of(rules);
    RuleTally *tallies = watch ? ARENA_ARRAY(rules->arena, RuleTally, watch->tallies.count + 1) : NULL;
    if (!tallies)
        return false;
    RuleTally steps = {0};
    for (uint32_t i = 0; i < watch->tallies.count; i++) {
        tallies[i] = watch->tallies.items[i];
        steps.fired += tallies[i].rule && tallies[i].rule->action != GISEL_LEGAL ? tallies[i].fired : 0;
        steps.made += tallies[i].made;
    }
    qsort(tallies, watch->tallies.count, sizeof *tallies, compare_tallies);

    Buffer text = buffer_make(rules->module->context);
    put_count(&text, watch->before, "instructions before legalization");
    put_count(&text, steps.fired, "steps taken by rules");
    put_count(&text, watch->combiner.fired, "artifacts combined");
    put_count(&text, steps.made + watch->combiner.made, "instructions made or changed on the way");
    put_count(&text, watch->after, "instructions after legalization");
    put_format(&text, "\n%9s %9s  rule\n", "fired", "made");
    for (const RuleTally *tally = tallies; tally->rule; tally++) {
        put_format(&text, "%9llu %9llu  %s: ", (unsigned long long)tally->fired,
                   (unsigned long long)tally->made, action_name(tally->rule->action));
        put_rule(&text, tally->rule);
        put_char(&text, '\n');
    }
    put_format(&text, "\n%9s  opcode\n", "left");
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT; opcode++)
        if (watch->left[opcode])
            put_count(&text, watch->left[opcode], shared_opcodes[opcode].name.data);
    if (watch->left[0])
        put_count(&text, watch->left[0], "the target's own");
    return deliver_text(&text, output);
}
