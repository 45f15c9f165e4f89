#include "targets/generic.h"

#include "targets/derived_rules.h"
#include "targets/software_rules.h"

void define_default_rules(Rules *rules, const Module *module)
{
    Type word = scalar_type(type_bits(module_pointer_type(module)));
    define_derived_rules(rules, word, word);
    define_software_rules(rules, module);
    define_library_rules(rules);
    gisel_libcall(gisel_rules_for(rules, G_MEMCPY, G_MEMMOVE, G_MEMSET, G_BZERO));
}
