/* RegBankSelect on a machine with two banks: Lanai, with a floating-point bank made up for the purpose. */
#include "tests/harness/unit.h"

#include "mir/text/print.h"
#include "mir/verify/verify.h"
#include "regbank/regbank.h"

#include <gisel/gisel.h>

/* Floating-point operations run only in their bank, and logic and PHIs in either. */
static const char MACHINE[] =
    "extends: lanai\n"
    "classes:\n"
    "  fpr: {bank: float, bits: 32, registers: []}\n"
    "mappings:\n"
    "  - {ops: [G_XOR, G_PHI], banks: gprb}\n"
    "  - {ops: [G_XOR, G_PHI, G_FNEG, G_FABS], banks: float, cost: 2}\n"
    "copy_costs: [{from: gprb, to: float, cost: 5}, {from: float, to: gprb, cost: 5}]\n";

static void check_banks(const char *body, bool is_greedy, const char *expected)
{
    gisel_context *context = gisel_context_create(NULL);
    Buffer text = buffer_make(context);
    put_format(&text, "---\nname: f\nbody: |\n%s", body);
    gisel_module_options options = {.size = sizeof options, .triple = "lanai"};
    gisel_module *module = gisel_module_read(context, "test.mir", text.data, text.length, &options);
    Function *function = module ? gisel_module_function(module, 0) : NULL;
    ck_assert_msg(function, "%s", gisel_context_error(context));
    ck_assert_msg(gisel_rules_read(gisel_module_rules(module), "two-banks.yaml", MACHINE, strlen(MACHINE)),
                  "%s", gisel_context_error(context));
    ck_assert_msg(select_banks(function, is_greedy) && verify_function(function, NULL), "%s",
                  gisel_context_error(context));
    ck_assert_str_eq(gisel_function_text(function, GISEL_VIEW_BODY), expected);
    buffer_release(&text);
    gisel_module_destroy(module);
    gisel_context_destroy(context);
}

static const char LOGIC_ON_FLOATS[] = "  bb.0:\n"
                                      "    %0:_(s32) = G_FCONSTANT float 1.0\n"
                                      "    %1:_(s32) = G_FNEG %0\n"
                                      "    %2:_(s32) = G_XOR %1, %1\n"
                                      "    %3:_(s32) = G_FABS %2\n";

START_TEST(the_fast_mode_repairs_around_the_usual_mapping)
{
    check_banks(LOGIC_ON_FLOATS, false,
                "  bb.0:\n"
                "    %0:gprb(s32) = G_FCONSTANT float 1.000000e+00\n"
                "    %4:float(s32) = COPY %0(s32)\n"
                "    %1:float(s32) = G_FNEG %4\n"
                "    %5:gprb(s32) = COPY %1(s32)\n"
                "    %2:gprb(s32) = G_XOR %5, %5\n"
                "    %6:float(s32) = COPY %2(s32)\n"
                "    %3:float(s32) = G_FABS %6\n");
}
END_TEST

START_TEST(the_greedy_mode_stays_in_a_bank_to_save_copies)
{
    check_banks(LOGIC_ON_FLOATS, true,
                "  bb.0:\n"
                "    %0:gprb(s32) = G_FCONSTANT float 1.000000e+00\n"
                "    %4:float(s32) = COPY %0(s32)\n"
                "    %1:float(s32) = G_FNEG %4\n"
                "    %2:float(s32) = G_XOR %1, %1\n"
                "    %3:float(s32) = G_FABS %2\n");
}
END_TEST

/* The PHI puts its input from the loop in its own bank, so that one's definition is repaired after it. */
START_TEST(a_result_is_repaired_after_it_and_an_input_of_a_phi_in_its_block)
{
    check_banks("  bb.0:\n"
                "    %0:_(s32) = COPY $r6\n"
                "    %1:_(s32) = G_FNEG %0\n"
                "    G_BR %bb.1\n"
                "  bb.1:\n"
                "    %2:_(s32) = G_PHI %1, %bb.0, %3, %bb.1\n"
                "    %3:_(s32) = G_FABS %1\n"
                "    G_BR %bb.1\n",
                false,
                "  bb.0:\n"
                "    %0:gprb(s32) = COPY $r6\n"
                "    %4:float(s32) = COPY %0(s32)\n"
                "    %1:float(s32) = G_FNEG %4\n"
                "    %5:gprb(s32) = COPY %1(s32)\n"
                "    G_BR %bb.1\n"
                "  \n"
                "  bb.1:\n"
                "    %2:gprb(s32) = G_PHI %5(s32), %bb.0, %3(s32), %bb.1\n"
                "    %6:float(s32) = G_FABS %1\n"
                "    %3:gprb(s32) = COPY %6(s32)\n"
                "    G_BR %bb.1\n");
}
END_TEST

/* G_XOR has a row for each bank, but no value here has a reason to leave the first. */
START_TEST(a_function_without_floating_point_gets_the_first_bank)
{
    for (int is_greedy = 0; is_greedy < 2; is_greedy++)
        check_banks("  bb.0:\n"
                    "    %0:_(s32) = COPY $r6\n"
                    "    %1:_(s32) = G_XOR %0, %0\n",
                    is_greedy,
                    "  bb.0:\n"
                    "    %0:gprb(s32) = COPY $r6\n"
                    "    %1:gprb(s32) = G_XOR %0, %0\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_fast_mode_repairs_around_the_usual_mapping);
    tcase_add_test(tests, the_greedy_mode_stays_in_a_bank_to_save_copies);
    tcase_add_test(tests, a_result_is_repaired_after_it_and_an_input_of_a_phi_in_its_block);
    tcase_add_test(tests, a_function_without_floating_point_gets_the_first_bank);
}
