/* Looking into a module's rules: what they do to an instruction, what that costs, and what is wrong with
 * them. The module may be empty. Each function writes text to `output`, whose `format` does not count. */
#ifndef GISEL_ANALYSIS_H
#define GISEL_ANALYSIS_H

#include <gisel/rules.h>

/* As a rule file that stands alone and legalizes alike, for the module's cpu and attributes. */
GISEL_API bool gisel_rules_dump(gisel_rules *rules, const gisel_output *output);

#endif
