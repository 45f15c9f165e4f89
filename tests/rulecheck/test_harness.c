/* Every opcode that rules apply to can be put in a harness, and a failure is an answer and no error. */
#include "tests/harness/unit.h"

#include "mir/verify/verify.h"
#include "pipeline/targets.h"
#include "rulecheck/harness.h"

static Context *context;
static Module *module;
static HarnessFactory factory;

static void set_up(void)
{
    context = gisel_context_create(NULL);
    module = module_create(context);
    ck_assert(choose_target(module, &(gisel_module_options){0}, TEXT("lanai"), TEXT("")));
    ck_assert(harness_factory_open(&factory, module, module_rules(module)));
}

static void tear_down(void)
{
    ck_assert(!context->failed);
    harness_factory_close(&factory);
    module_destroy(module);
    gisel_context_destroy(context);
}

START_TEST(every_opcode_has_a_valid_harness)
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
            Instance instance = {{{types[i % count], types[i / count % count], types[i / count / count]},
                                  opcode_is(opcode, LOADS | STORES) ? s16 : NO_TYPE,
                                  .opcode = opcode}};
            Harness harness;
            is_valid = harness_build(&factory, &instance, &harness);
            ck_assert_msg(!is_valid || verify_function(harness.function, NULL), "%s",
                          gisel_context_error(context));
            ck_assert(!is_valid || harness_legalize(&harness, NULL) || harness.error.length);
            harness_destroy(&harness);
        }
        ck_assert_msg(is_valid, "%s", shared_opcodes[opcode].name.data);
    }
}
END_TEST

START_TEST(wide_values_are_split_into_words)
{
    Harness harness;
    ck_assert(harness_build(&factory, &(Instance){{{scalar_type(65)}, .opcode = G_XOR}}, &harness));
    ck_assert_uint_eq(harness.input_registers, 6);
    ck_assert_uint_eq(harness.output_registers, 3);
    ck_assert(harness_legalize(&harness, NULL));
    ck_assert_uint_eq(harness_size(&harness), 3);
    harness_destroy(&harness);
}
END_TEST

START_TEST(invalid_types_are_explained)
{
    Harness harness;
    ck_assert(!harness_build(&factory, &(Instance){{{s8, s32}, .opcode = G_ZEXT}}, &harness));
    ck_assert(text_starts_with(harness.error, "the result must be wider than the source"));
    harness_destroy(&harness);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, every_opcode_has_a_valid_harness);
    tcase_add_test(tests, wide_values_are_split_into_words);
    tcase_add_test(tests, invalid_types_are_explained);
}
