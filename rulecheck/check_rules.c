/* Checking rules needs the selector too, which the legalizer cannot see. */
#include "isel/select.h"
#include "regbank/regbank.h"
#include "rulecheck/check.h"
#include "rulecheck/report.h"

static void select_function(Function *function)
{
    if (select_banks(function, false))
        select_instructions(function);
}

bool gisel_rules_check(gisel_rules *rules, const gisel_output *output, size_t *fault_count)
{
    if (!begin_analysis(rules))
        return false;
    Buffer text = buffer_make(rules->module->context);
    size_t count = check_rules(rules, rules->module->target->selector ? select_function : NULL, &text);
    if (fault_count)
        *fault_count = count;
    return deliver_text(&text, output);
}
