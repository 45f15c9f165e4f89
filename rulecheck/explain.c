#include "rulecheck/explain.h"

#include "legalizer/actions/libcall.h"
#include "legalizer/file/type_text.h"
#include "mir/text/print.h"
#include "rulecheck/queries.h"
#include "rulecheck/report.h"
#include "support/caller.h"
#include "support/hash.h"

/* ---- Recording ---- */

static void *record(LegalizerTracer *tracer, const LegalizerEvent *event)
{
    Story *story = (Story *)tracer;
    StoryNode *node = event->query ? ARENA_NEW(&story->probe.function->arena, StoryNode) : NULL;
    if (!node)
        return NULL;
    StoryNode *parent = event->cause;
    *node = (StoryNode){*event, *event->query, parent};
    node->event.query = &node->query;
    if (!parent && event->instruction == story->probe.instruction && !story->root) {
        story->root = node;
    } else {
        parent = parent ? parent : &story->around;
        *(parent->last ? &parent->last->next : &parent->first) = node;
        parent->last = node;
    }
    if (event->kind == EVENT_FAILED)
        story->failed = node;
    return node;
}

bool story_begin(Story *story, Prober *prober, const Subject *subject)
{
    *story = (Story){{record}};
    if (!probe_build(prober, subject, &story->probe))
        return false;
    story->query = query_of(story->probe.function, story->probe.instruction);
    LegalizerTracer *other = prober->rules->tracer;
    prober->rules->tracer = &story->tracer;
    story->is_legalized = probe_legalize(&story->probe);
    prober->rules->tracer = other;
    return !prober->module->context->failed;
}

void story_end(Story *story)
{
    probe_destroy(&story->probe);
}

/* ---- Telling. A tree is no deeper than the legalizer allows steps to nest. ---- */

/* An artifact that only folded into its neighbours is noise. */
static bool is_shown(const StoryNode *node)
{
    return node->occurrences && (node->event.kind != EVENT_COMBINED || node->first);
}

/* Drops the noise from the children, and counts the equal ones. */
static void condense(StoryNode *node)
{
    struct {
        LegalityQuery query;
        uint64_t rule, kind, children;
    } summary = {node->query, node->event.step.rule ? node->event.step.rule->number + 1 : 0,
                 node->event.kind};
    StoryNode *child = node->first;
    node->first = NULL;
    for (StoryNode *next; child; child = next) {
        next = child->next;
        condense(child);
        StoryNode **link = &node->first;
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

static bool repeats_an_ancestor(const StoryNode *node)
{
    for (const StoryNode *above = node->parent; above; above = above->parent)
        if (memcmp(&above->query, &node->query, sizeof node->query) == 0)
            return true;
    return false;
}

typedef struct Teller {
    Buffer *out;
    Buffer margin;
    bool has_cycle;
} Teller;

static void put_children(Teller *teller, const StoryNode *node);

static void put_tree(Teller *teller, const StoryNode *node)
{
    Buffer *out = teller->out;
    if (node->occurrences > 1)
        put_format(out, "%u x ", node->occurrences);
    if (teller->has_cycle && node->first && repeats_an_ancestor(node)) {
        put_query(out, &node->query);
        put_string(out, ": as above, without end\n");
        return;
    }
    put_event(out, &node->event);
    put_char(out, '\n');
    put_children(teller, node);
}

static void put_children(Teller *teller, const StoryNode *node)
{
    Buffer *out = teller->out;
    size_t width = teller->margin.length;
    for (const StoryNode *child = node->first; child; child = child->next) {
        put_bytes(out, teller->margin.data, width);
        put_string(out, child->next ? "|- " : "`- ");
        put_string(&teller->margin, child->next ? "|  " : "   ");
        put_tree(teller, child);
        teller->margin.length = width;
    }
}

/* Of what has been written from `start` on. */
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

/* Where gisel does not know how to call, the instruction stays. */
static void put_calls_left(Buffer *out, Rules *rules, const Function *function)
{
    const char *last = NULL;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (!opcode_has_rules(instruction->opcode))
                continue;
            LegalityQuery query = query_of(function, instruction);
            const char *name = rules_get_action(rules, &query).action == GISEL_LIBCALL
                                   ? libcall_name(function, instruction)
                                   : NULL;
            if (name && name != last) {
                put_query(out, &query);
                put_format(out, " stands for a call of %s\n", last = name);
            }
        }
    }
}

void put_story(Buffer *out, Story *story, uint32_t most_lines)
{
    Probe *probe = &story->probe;
    Teller teller = {out, buffer_make(out->context),
                     story->failed && story->failed->event.failure == FAILURE_CYCLE};
    size_t start = out->length;
    LegalizerEvent asked = {EVENT_STEP, .query = &story->query,
                            .step = rules_get_action(probe->prober->rules, &story->query)};
    if (asked.step.rule && (!story->root || story->root->event.kind == EVENT_COMBINED)) {
        put_event(out, &asked);
        put_string(out, story->is_legalized ? ", but it folds into its neighbours first\n" : "\n");
    } else if (!story->root) {
        put_query(out, &story->query);
        put_string(out, story->is_legalized ? ": combined\n" : ": no rule matches\n");
    }
    if (story->root) {
        condense(story->root);
        put_tree(&teller, story->root);
    }
    condense(&story->around);
    put_string(out, story->around.first ? "and for its sources and results:\n" : "");
    put_children(&teller, &story->around);
    buffer_release(&teller.margin);
    cut_lines(out, start, most_lines);
    if (!story->is_legalized) {
        put_format(out, "\nfails: %.*s\n", TEXT_FORMAT(probe->error));
        return;
    }
    uint32_t size = probe_size(probe);
    put_format(out, "\n%u instruction%s, besides copies:\n", size, plural(size));
    start = out->length;
    print_listing(out, probe->function);
    cut_lines(out, start, most_lines);
    put_calls_left(out, probe->prober->rules, probe->function);
}

/* ---- The words of a query ---- */

static bool read_integer(Rules *rules, Text key, Text text, int64_t *value)
{
    bool is_negative = text_starts_with(text, "-");
    uint64_t magnitude = 0;
    if (!text_to_unsigned(text_drop(text, is_negative), &magnitude))
        return rules_fail(rules, "%.*s takes a decimal number, not '%.*s'", TEXT_FORMAT(key),
                          TEXT_FORMAT(text));
    *value = (int64_t)(is_negative ? 0 - magnitude : magnitude);
    return true;
}

static bool has_slot(Opcode opcode, Slot slot)
{
    const GenericSignature *signature = generic_signature(opcode);
    return memchr(signature->slots, (int)slot, signature->slot_count);
}

static bool read_detail(Rules *rules, Text value, Subject *subject)
{
    enum { MEMORY, ALIGN, ORDERING, CONDITION, IMMEDIATE, CONSTANT, KEY_COUNT };
    static const char *const keys[] = {"memory", "align", "ordering", "condition", "immediate", "constant"};
    LegalityQuery *query = &subject->query;
    Opcode opcode = query->opcode;
    Nearest nearest = {text_split(&value, '=')};
    unsigned key = 0;
    for (; key < KEY_COUNT && !text_is(nearest.written, keys[key]); key++)
        nearest_offer(&nearest, text_of(keys[key]));
    if (key == KEY_COUNT)
        return rules_fail_unknown(rules, "detail", &nearest);
    const GenericSignature *signature = generic_signature(opcode);
    if (key <= ORDERING    ? !opcode_mem_operand_count(opcode)
        : key == CONDITION ? !has_slot(opcode, SLOT_PREDICATE)
        : key == IMMEDIATE ? !has_slot(opcode, SLOT_IMMEDIATE) && !has_slot(opcode, SLOT_INTEGER)
                           : signature->slot_count <= signature->def_count ||
                                 signature->slots[signature->slot_count - 1] > SLOT_T2)
        return rules_fail(rules, "%s takes no %s=", shared_opcodes[opcode].name.data, keys[key]);
    int64_t number = 0;
    Condition condition = ICMP_EQ;
    switch (key) {
    case MEMORY: return (query->memory_type = read_type_text(rules, value));
    case ORDERING:
        query->ordering = (uint8_t)rule_ordering_from_name(value);
        return rule_ordering_name(query->ordering) ||
               rules_fail(rules, "'%.*s' is no ordering, such as acquire or seq_cst", TEXT_FORMAT(value));
    case CONDITION:
        subject->has_immediate = condition_from_name(value, opcode == G_FCMP, &condition);
        subject->immediate = condition;
        return subject->has_immediate || rules_fail(rules, "'%.*s' is no condition of %s", TEXT_FORMAT(value),
                                                    shared_opcodes[opcode].name.data);
    case IMMEDIATE:
        return subject->has_immediate = read_integer(rules, nearest.written, value, &subject->immediate);
    default: break;
    }
    if (!read_integer(rules, nearest.written, value, &number))
        return false;
    if (key == CONSTANT) {
        subject->constant = wide_from_signed(rules->arena, 64, number);
        return true;
    }
    query->alignment_bits = 8 * (uint32_t)number;
    return (number <= LIMIT_VALUE_BITS && number > 0 && is_power_of_two((uint64_t)number)) ||
           rules_fail(rules, "align takes a number of bytes that is a power of two, up to %d",
                      LIMIT_VALUE_BITS);
}

static bool read_subject(Prober *prober, const char *const *words, size_t count, Subject *subject)
{
    Rules *rules = prober->rules;
    LegalityQuery *query = &subject->query;
    if (!count || !words)
        return rules_fail(rules, "expected an opcode and its types, as in G_CTLZ s32 s65");
    Opcode opcode = rules_find_opcode(rules, text_of(words[0]));
    if (!opcode || !dropped_set(rules, &opcode, 1))
        return false;
    query->opcode = (uint16_t)opcode;
    unsigned given = 0, wanted = opcode_type_index_count(opcode);
    for (size_t i = 1; i < count; i++) {
        if (words[i] && strchr(words[i], '=')) {
            if (!read_detail(rules, text_of(words[i]), subject))
                return false;
        } else if (given == wanted) {
            return rules_fail(rules, "%s has %u type%s, one for each type index", words[0], wanted,
                              plural(wanted));
        } else if (!(query->types[given++] = read_type_text(rules, text_of(words[i])))) {
            return false;
        }
    }
    if (given == 1) {
        Type lone = query->types[0];
        query->types[0] = NO_TYPE;
        query->types[principal_index(opcode, lone)] = lone;
    }
    return complete_subject(prober, subject) || given == wanted ||
           rules_fail(rules, "%s has %u types, and no usual ones go with these; give them all", words[0],
                      wanted);
}

bool gisel_rules_explain(gisel_rules *rules, const char *const *words, size_t count,
                         const gisel_output *output, bool *is_legalized)
{
    if (!begin_analysis(rules) || !are_strings_given(rules->module->context, words, count, "the words"))
        return false;
    Buffer text = buffer_make(rules->module->context);
    Prober prober;
    Subject subject = {0};
    Story story = {0};
    if (prober_open(&prober, rules->module, rules) && read_subject(&prober, words, count, &subject)) {
        if (story_begin(&story, &prober, &subject))
            put_story(&text, &story, UINT32_MAX);
        else
            fail(text.context, NOWHERE, "cannot build that instruction: %.*s",
                 TEXT_FORMAT(story.probe.error));
    }
    if (is_legalized)
        *is_legalized = story.is_legalized;
    story_end(&story);
    prober_close(&prober);
    rules->is_broken = false; /* A mistake in the words is none in the rules. */
    return deliver_text(&text, output);
}
