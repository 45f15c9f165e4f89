/* The properties of a target that change the names of run-time routines: its long double and its trap
 * routine. */
#include "tests/harness/unit.h"

#include "exec/host/host.h"
#include "mir/libcalls.h"

static const Target plain = {.name = "plain"};
static const Target special = {.name = "special", .has_quad_long_double = true, .trap_routine = "__stop"};

START_TEST(fp128_has_the_suffix_l_where_it_is_long_double)
{
    Context *context = gisel_context_create(NULL);
    Module *module = module_create(context);
    module->target = &plain;
    ck_assert_str_eq(libcall_spell(module, "fmod%m", s128, NO_TYPE), "fmodf128");
    module->target = &special;
    ck_assert_str_eq(libcall_spell(module, "fmod%m", s128, NO_TYPE), "fmodl");
    ck_assert_str_eq(libcall_spell(module, "fmod%m", s64, NO_TYPE), "fmod");
    ck_assert_str_eq(libcall_spell(module, "__fix%f%i", s128, s32), "__fixtfsi");
    ck_assert_ptr_null(libcall_spell(module, "fmod%m", scalar_type(80), NO_TYPE));
    module_destroy(module);
    gisel_context_destroy(context);
}
END_TEST

static uint32_t argument_bits(const Target *target, const char *name, bool is_libcall)
{
    Routine routine;
    ck_assert(host_find_routine(target, text_of(name), is_libcall, &routine));
    return routine.bits[0];
}

START_TEST(the_host_takes_long_double_from_the_target)
{
    ck_assert_uint_eq(argument_bits(&plain, "sinl", false), 64);
    ck_assert_uint_eq(argument_bits(&plain, "sinl", true), 128);
    ck_assert_uint_eq(argument_bits(&special, "sinl", false), 128);
    ck_assert_uint_eq(argument_bits(&special, "sin", false), 64);
}
END_TEST

START_TEST(only_its_own_target_has_a_trap_routine)
{
    Routine routine;
    ck_assert(!host_find_routine(&plain, TEXT("__stop"), false, &routine));
    ck_assert(host_find_routine(&special, TEXT("__stop"), false, &routine));
    ck_assert_uint_eq(routine.row->variant, G_TRAP);
    ck_assert_str_eq(routine.name, "__stop");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, fp128_has_the_suffix_l_where_it_is_long_double);
    tcase_add_test(tests, the_host_takes_long_double_from_the_target);
    tcase_add_test(tests, only_its_own_target_has_a_trap_routine);
}
