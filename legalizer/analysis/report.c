#include "legalizer/analysis/report.h"

#include "legalizer/file/rule_file.h"

bool begin_analysis(Rules *rules)
{
    if (!rules)
        return false;
    context_begin(rules->module->context);
    rules->place = (RulePlace){"<unknown>"};
    return module_rules(rules->module);
}

bool deliver_text(Buffer *text, const gisel_output *given)
{
    gisel_output output = {0};
    copy_options(&output, sizeof output, given);
    if (!text->context->failed && text->length &&
        (!output.write || !output.write(output.user, text->data, text->length)))
        fail(text->context, NOWHERE, "cannot write the output");
    buffer_release(text);
    return !text->context->failed;
}

bool gisel_rules_dump(gisel_rules *rules, const gisel_output *output)
{
    if (!begin_analysis(rules))
        return false;
    Buffer text = buffer_make(rules->module->context);
    print_rule_file(&text, rules);
    return deliver_text(&text, output);
}
