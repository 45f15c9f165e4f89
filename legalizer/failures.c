/* The legalizer's error messages. Each names the rule, or the cycle of rules, that is at fault. */
#include "legalizer/failures.h"

#include "mir/text/error.h"

enum { MOST_RULES_LISTED = 16 };

void fail_step(const Function *function, const Instruction *instruction, LegalizeStep step,
               LegalizeFailure failure)
{
    Buffer advice = buffer_make(function->context);
    const Rules *rules = function->module->rules;
    bool is_built_in = !rules || rules->top == rules->built_in;
    const RulePlace *place = step.rule ? &step.rule->place : NULL;
    if (!place && is_built_in)
        put_format(&advice, "%s has no rule for it", function->target->name);
    else if (!place)
        put_string(&advice, "no rule matches it");
    else if (failure == FAILURE_UNSUPPORTED)
        put_format(&advice, "%s does not support it (%s:%u)", function->target->name, place->file,
                   place->line);
    else
        put_format(&advice, "the %s rule at %s:%u %s", action_name(step.action), place->file, place->line,
                   failure == FAILURE_INVALID_MUTATION ? "gives a type that its action cannot take"
                                                       : "is not implemented for it");
    LegalityQuery query = query_of(function, instruction);
    if (type_is_scalable(query.types[0] | query.types[1] | query.types[2]))
        put_string(&advice, "; gisel cannot split scalable vectors, and no built-in rules cover them");
    fail_on(function, instruction, buffer_string(&advice), "unable to legalize instruction");
    buffer_release(&advice);
}

static bool is_written_before(const StepHistory *a, const StepHistory *b)
{
    return a->rule->number != b->rule->number ? a->rule->number < b->rule->number : a->opcode < b->opcode;
}

/* Lists the steps of a cycle. Only the later half of the history is read, to skip the steps that merely led
 * into the cycle. The list starts at the rule that is written first; `listed` runs backward in time, so it is
 * printed in reverse. */
static void put_cycle(Buffer *out, const StepHistory *history)
{
    const StepHistory *listed[MOST_RULES_LISTED];
    size_t count = 0, first = 0;
    for (; history->depth > MOST_NESTED_STEPS / 2 && count < MOST_RULES_LISTED; history = history->parent) {
        size_t i = 0;
        while (i < count && (listed[i]->rule != history->rule || listed[i]->opcode != history->opcode))
            i++;
        if (i == count && history->rule) {
            listed[count++] = history;
            first = is_written_before(history, listed[first]) ? i : first;
        }
    }
    put_string(out, count == 1 ? "this rule makes what it matches:" : "these rules undo each other:");
    for (size_t i = 0; i < count; i++) {
        const StepHistory *step = listed[(first + count - i) % count];
        put_format(out, "%s %s of %s at %s:%u", i ? "," : "", action_name(step->rule->action),
                   shared_opcodes[step->opcode].name.data, step->rule->place.file, step->rule->place.line);
    }
}

void fail_unbounded(const Function *function, const Instruction *instruction, const StepHistory *history)
{
    if (history->depth <= MOST_NESTED_STEPS) {
        fail_on(function, instruction, "use a narrower type",
                "legalization passes the limit of %d instructions for one", LIMIT_EXPANSION);
        return;
    }
    Buffer advice = buffer_make(function->context);
    put_cycle(&advice, history);
    fail_on(function, instruction, buffer_string(&advice), "legalization does not end");
    buffer_release(&advice);
}
