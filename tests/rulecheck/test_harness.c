/* Every opcode that meets the rules can be probed, and a failure is an answer and no error. */
#include "tests/harness/unit.h"

#include "mir/verify/verify.h"
#include "pipeline/targets.h"
#include "rulecheck/harness.h"

static Context *context;
static Module *module;
static Prober prober;

static void set_up(void)
{
    context = gisel_context_create(NULL);
    module = module_create(context);
    ck_assert(choose_target(module, &(gisel_module_options){0}, TEXT("lanai"), TEXT("")));
    ck_assert(prober_open(&prober, module, module_rules(module)));
}

static void tear_down(void)
{
    ck_assert(!context->failed);
    prober_close(&prober);
    module_destroy(module);
    gisel_context_destroy(context);
}

START_TEST(every_opcode_has_a_valid_probe)
{
    const Type types[] = {s32,
                          s64,
                          GISEL_POINTER(0, 32),
                          GISEL_POINTER(1, 32),
                          GISEL_VECTOR(2, s32),
                          GISEL_VECTOR(4, s32),
                          GISEL_VECTOR(2, s16)};
    const size_t count = COUNT_OF(types);
    for (uint16_t opcode = G_IMPLICIT_DEF; opcode < (uint16_t)SHARED_OPCODE_COUNT; opcode++) {
        bool is_valid = generic_signature(opcode) == &generic_signatures[SIGNATURE_FREE];
        for (size_t i = 0; i < count * count * count && !is_valid; i++) {
            Subject subject = {{{types[i % count], types[i / count % count], types[i / count / count]},
                                opcode_is(opcode, LOADS | STORES) ? s16 : NO_TYPE,
                                .opcode = opcode}};
            Probe probe;
            is_valid = probe_build(&prober, &subject, &probe);
            ck_assert_msg(!is_valid || verify_function(probe.function, NULL), "%s",
                          gisel_context_error(context));
            ck_assert(!is_valid || probe_legalize(&probe) || probe.error.length);
            probe_destroy(&probe);
        }
        ck_assert_msg(is_valid, "%s", shared_opcodes[opcode].name.data);
    }
}
END_TEST

START_TEST(wide_values_cross_in_words)
{
    Probe probe;
    ck_assert(probe_build(&prober, &(Subject){{{scalar_type(65)}, .opcode = G_XOR}}, &probe));
    ck_assert_uint_eq(probe.input_count, 6);
    ck_assert_uint_eq(probe.output_count, 3);
    ck_assert(probe_legalize(&probe));
    ck_assert_uint_eq(probe_size(&probe), 3);
    probe_destroy(&probe);
}
END_TEST

START_TEST(invalid_types_are_explained)
{
    Probe probe;
    ck_assert(!probe_build(&prober, &(Subject){{{s8, s32}, .opcode = G_ZEXT}}, &probe));
    ck_assert(text_starts_with(probe.error, "the result must be wider than the source"));
    probe_destroy(&probe);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, every_opcode_has_a_valid_probe);
    tcase_add_test(tests, wide_values_cross_in_words);
    tcase_add_test(tests, invalid_types_are_explained);
}
