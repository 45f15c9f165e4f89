/* The default lowerings stand twice: in C for built-in and described targets, which start without reading
 * YAML, and in examples/rules/common/formulas.yaml for rule files. This test holds the two in agreement. */
#include "tests/harness/unit.h"

#include "pipeline/targets.h"
#include "targets/derived_rules.h"
#include "targets/software_rules.h"

#include <stdio.h>
#include <stdlib.h>

/* The C rules leave these to each target, since some built-in target has instructions for them. */
static const Opcode left_to_targets[] = {G_UADDO,      G_USUBO,           G_UADDE,          G_USUBE,
                                         G_SEXT_INREG, G_BSWAP,           G_CTPOP,          G_CTLZ,
                                         G_CTTZ,       G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF};

static bool is_left_to_targets(Opcode opcode)
{
    for (size_t i = 0; i < COUNT_OF(left_to_targets); i++)
        if (left_to_targets[i] == opcode)
            return true;
    return false;
}

static bool has_rules(const Rules *rules, Opcode opcode)
{
    return rules->top->sets[opcode];
}

static void assert_same_step(Rules *in_c, Rules *in_yaml, Opcode opcode, Type type)
{
    LegalityQuery query = {{type, type, type}, .opcode = (uint16_t)opcode};
    LegalizeStep a = rules_get_action(in_c, &query), b = rules_get_action(in_yaml, &query);
    ck_assert_msg(a.action == b.action && a.index == b.index && a.type == b.type,
                  "%s: %s in C, but %s in YAML", shared_opcodes[opcode].name.data, action_name(a.action),
                  action_name(b.action));
}

/* The C rules first fit some scalars to the target's registers, so the comparison uses a register's type. */
START_TEST(c_and_yaml_lower_the_same_opcodes)
{
    Context *context = gisel_context_create(NULL);
    Module *module = module_create(context);
    ck_assert(choose_target(module, &(gisel_module_options){0}, TEXT("generic"), TEXT("")));
    Rules *derived = rules_create(module), *in_c = rules_create(module),
          *in_yaml = gisel_module_rules(module);
    define_derived_rules(derived, s32, s32);
    define_derived_rules(in_c, s32, s32);
    define_software_rules(in_c, module);
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/examples/rules/common/formulas.yaml", getenv("GISEL_SOURCE"));
    ck_assert(gisel_rules_read_file(in_yaml, path));

    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT; opcode++) {
        if (is_left_to_targets(opcode)) {
            ck_assert(has_rules(in_yaml, opcode) && !has_rules(in_c, opcode));
        } else if (has_rules(derived, opcode) || has_rules(in_yaml, opcode)) {
            assert_same_step(in_c, in_yaml, opcode, s32);
            assert_same_step(in_c, in_yaml, opcode, vector_type(4, s32));
        }
    }
    module_destroy(module);
    gisel_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, c_and_yaml_lower_the_same_opcodes);
}
