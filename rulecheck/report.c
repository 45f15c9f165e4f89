/* Prints queries, actions and rules for the analyses of <gisel/analysis.h>, and implements two small
 * functions of that header. */
#include "rulecheck/report.h"

#include "legalizer/file/rule_file.h"
#include "mir/text/print.h"
#include "rulecheck/harness.h"
#include "support/caller.h"

bool begin_analysis(Rules *rules)
{
    if (!rules || !context_begin(rules->module->context))
        return false;
    rules->place = (RulePlace){"<unknown>"};
    return module_rules(rules->module);
}

bool deliver_text(Buffer *text, const gisel_output *given)
{
    gisel_output output = {0};
    TAKE_OPTIONS(text->context, &output, given);
    if (!text->context->failed && text->length &&
        (!output.write || !output.write(output.user, text->data, text->length)))
        fail(text->context, NOWHERE, "cannot write the output");
    buffer_release(text);
    return !text->context->failed;
}

/* Prints the details of a memory access that differ from the defaults in harness.c. */
static void put_access(Buffer *out, const LegalityQuery *query)
{
    Opcode opcode = query->opcode;
    bool is_bulk = opcode_is(opcode, BULK_MEMORY),
         is_update = opcode_is(opcode, LOADS) && opcode_is(opcode, STORES);
    if (!is_bulk && query->memory_type != accessed_type(query)) {
        put_string(out, " memory=");
        print_type(out, query->memory_type);
    }
    if (query->alignment_bits / 8 != (is_bulk ? 1 : next_power_of_two(type_bytes(query->memory_type))))
        put_format(out, " align=%u", query->alignment_bits / 8);
    if (query->ordering && !(is_update && query->ordering == ORDERING_MONOTONIC))
        put_format(out, " ordering=%s", rule_ordering_name(query->ordering));
}

void put_query(Buffer *out, const LegalityQuery *query)
{
    put_text(out, shared_opcodes[query->opcode].name);
    for (unsigned i = 0; i < MOST_TYPE_INDICES && query->types[i]; i++) {
        put_char(out, ' ');
        print_type(out, query->types[i]);
    }
    if (query->memory_type)
        put_access(out, query);
}

void put_action(Buffer *out, LegalizeStep step)
{
    put_string(out, action_name(step.action));
    if (step.action == GISEL_CUSTOM)
        put_format(out, " %s", step.rule->expr->name);
    if (step.action == GISEL_LEGAL || step.action >= GISEL_LOWER)
        return;
    put_format(out, " type %u to ", step.index);
    if (step.type)
        print_type(out, step.type);
    else
        put_string(out, "nothing");
}

void put_rule(Buffer *out, const Rule *rule)
{
    put_format(out, "%s at %s:%u", rule->written->op->name, rule->place.file, rule->place.line);
}

void put_event(Buffer *out, const LegalizerEvent *event)
{
    static const char *const failures[] = {[FAILURE_INVALID_MUTATION] = "an invalid mutation",
                                           [FAILURE_NOT_IMPLEMENTED] = "not implemented",
                                           [FAILURE_REFUSED] = "refused",
                                           [FAILURE_CYCLE] = "a cycle",
                                           [FAILURE_TOO_LARGE] = "too large"};
    put_query(out, event->query);
    put_string(out, ": ");
    if (event->step.rule) {
        put_action(out, event->step);
        put_string(out, " (");
        put_rule(out, event->step.rule);
        put_char(out, ')');
    } else if (event->failure == FAILURE_NO_RULE) {
        put_string(out, "no rule matches");
    } else {
        put_string(out, event->kind == EVENT_LEGAL ? "legal" : "combined");
    }
    if (failures[event->failure])
        put_format(out, ": %s", failures[event->failure]);
}

gisel_opcode gisel_rules_opcode_named(gisel_rules *rules, const char *name)
{
    if (!begin_analysis(rules))
        return GISEL_NO_OPCODE;
    Opcode opcode = rules_find_opcode(rules, text_of(name));
    rules->is_broken = false; /* A misspelt name must not mark the rules as broken. */
    return opcode;
}

void put_escaped(Buffer *out, Text text)
{
    for (size_t i = 0; i < text.length; i++)
        switch (text.data[i]) {
        case '<': put_string(out, "&lt;"); break;
        case '>': put_string(out, "&gt;"); break;
        case '&': put_string(out, "&amp;"); break;
        default: put_char(out, text.data[i]);
        }
}
