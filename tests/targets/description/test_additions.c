/* Patterns, combines and instructions that the API adds to the built-in target of one module. */
#include "tests/harness/unit.h"

#include <gisel/gisel.h>

#include <string.h>

static gisel_context *context;
static gisel_module *module;
static gisel_rules *rules;
static char text[1 << 17];

static gisel_module *read_triple(void)
{
    static const char source[] = "define i64 @f(i64 %x) {\n %y = mul i64 %x, 3\n ret i64 %y\n}";
    gisel_module_options options = {.size = sizeof options, .triple = "bpfel"};
    return gisel_module_read(context, "triple.ll", source, strlen(source), &options);
}

static void set_up(void)
{
    context = gisel_context_create(NULL);
    module = read_triple();
    rules = gisel_module_rules(module);
    ck_assert_ptr_nonnull(rules);
}

static void tear_down(void)
{
    gisel_module_destroy(module);
    gisel_context_destroy(context);
}

static bool append(void *user, const void *bytes, size_t count)
{
    (void)user;
    ck_assert_uint_lt(strlen(text) + count, sizeof text);
    strncat(text, bytes, count);
    return true;
}

static void assert_assembly(gisel_module *compiled, const char *wanted)
{
    gisel_pipeline *pipeline = gisel_pipeline_create(context, NULL);
    gisel_output output = {sizeof output, GISEL_FORMAT_ASSEMBLY, append};
    *text = '\0';
    ck_assert_msg(gisel_pipeline_stream(pipeline, compiled, &output), "%s", gisel_context_error(context));
    ck_assert_msg(strstr(text, wanted), "wanted '%s' in:\n%s", wanted, text);
    gisel_pipeline_destroy(pipeline);
}

static void assert_error(const char *part)
{
    const char *error = gisel_context_error(context);
    ck_assert_msg(error && strstr(error, part), "wanted '%s', got '%s'", part, error ? error : "");
}

static void add_thrice(void)
{
    gisel_instruction_description thrice = {sizeof thrice, "dst = dst", "thrice $dst",
                                            0x27 | (uint64_t)3 << 32, .means = "dst = G_MUL(dst, 3)"};
    ck_assert(gisel_rules_add_instruction(rules, "THRICE", &thrice));
    ck_assert(gisel_rules_add_pattern(rules, "thrice", "gpr: G_MUL(x, 3) -> THRICE(x)"));
}

START_TEST(a_combine_and_a_pattern_change_only_their_module)
{
    set_up();
    ck_assert(gisel_rules_add_combine(rules, "shift_and_add", "G_MUL(x, 3) -> G_ADD(G_SHL(x, 1), x)"));
    ck_assert(gisel_rules_add_pattern(rules, "double", "gpr: G_SHL(x, 1) -> MUL_ri(x, 2)"));
    assert_assembly(module, "*= 2\n");
    gisel_module *other = read_triple();
    assert_assembly(other, "*= 3\n");
    gisel_module_destroy(other);
    tear_down();
}
END_TEST

START_TEST(the_earlier_addition_wins)
{
    set_up();
    ck_assert(gisel_rules_add_pattern(rules, "first", "gpr: G_MUL(x, c) -> MUL_ri(x, 5)"));
    ck_assert(gisel_rules_add_pattern(rules, "second", "gpr: G_MUL(x, 3) -> MUL_ri(x, 7)"));
    assert_assembly(module, "*= 5\n");
    tear_down();
}
END_TEST

START_TEST(an_addition_replaces_the_built_in_row_of_its_name)
{
    set_up();
    ck_assert(gisel_rules_add_pattern(rules, "MUL_ri", "gpr: G_MUL(x, 9) -> MUL_ri(x, 9)"));
    assert_assembly(module, "*= r");
    tear_down();
}
END_TEST

START_TEST(an_added_instruction_is_printed_and_encoded)
{
    set_up();
    add_thrice();
    if (_i) {
        assert_assembly(module, "\tthrice r");
    } else {
        gisel_simulator *simulator = gisel_simulator_create(context, NULL);
        int64_t argument = 14, result = 0;
        ck_assert_msg(gisel_simulator_add_module(simulator, module) &&
                          gisel_simulator_call(simulator, "f", &argument, 1, &result),
                      "%s", gisel_context_error(context));
        ck_assert_int_eq(result, 42);
        gisel_simulator_destroy(simulator);
    }
    tear_down();
}
END_TEST

START_TEST(the_dump_has_the_additions)
{
    set_up();
    add_thrice();
    *text = '\0';
    ck_assert(gisel_rules_dump(rules, &(gisel_output){sizeof(gisel_output), .write = append}));
    gisel_module *other = read_triple();
    ck_assert_msg(gisel_rules_read(gisel_module_rules(other), "dump.yaml", text, strlen(text)), "%s",
                  gisel_context_error(context));
    assert_assembly(other, "\tthrice r");
    gisel_module_destroy(other);
    tear_down();
}
END_TEST

static const struct {
    bool (*add)(gisel_rules *rules, const char *name, const char *row);
    const char *name, *row, *message;
} mistakes[] = {
    {gisel_rules_add_pattern, "p", "G_MUL(x, y) -> MUL_r(x, y)",
     "<api>:2:16: error: no instruction is named 'MUL_r'; the nearest is 'MUL_r"},
    {gisel_rules_add_combine, "c", "G_MUL(x, y) -> MUL_rr(x, y)", "MUL_rr cannot stand here"},
    {gisel_rules_add_combine, "a name", "G_MUL(x, 1) -> x", "<api>:1:1: error: expected a name of letters"},
    {gisel_rules_add_combine, NULL, "G_MUL(x, 1) -> x", "expected a name of letters"},
    {gisel_rules_add_pattern, "p", NULL, "expected an instruction"},
    {gisel_rules_add_pattern, "thrice", "G_FREEZE(x) -> x", "'thrice' is given twice"},
};

START_TEST(after_a_wrong_row_the_module_is_lost)
{
    set_up();
    add_thrice();
    ck_assert(!mistakes[_i].add(rules, mistakes[_i].name, mistakes[_i].row));
    assert_error(mistakes[_i].message);
    ck_assert(!gisel_rules_add_combine(rules, "right", "G_MUL(x, 1) -> x"));
    ck_assert_ptr_null(gisel_module_compile(module, GISEL_FORMAT_ELF));
    tear_down();
}
END_TEST

START_TEST(a_wrong_instruction_is_refused)
{
    static const struct {
        const char *name;
        gisel_instruction_description parts;
        const char *message;
    } cases[] = {
        {"ADD_rr", {sizeof cases->parts, "dst = src"}, "an instruction is named ADD_rr already"},
        {"X", {sizeof cases->parts, "dst = scr"}, "the nearest is 'src'"},
        {"X", {sizeof cases->parts, "dst = src", "x $dts"}, "the nearest is 'dst'"},
        {"X", {sizeof cases->parts, "dst = src", "x", .bytes = 3}, "a size of one or two units"},
        {"X", {sizeof cases->parts, "dst = src", .means = "t = src"}, "must give result 1 a value"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        set_up();
        ck_assert(!gisel_rules_add_instruction(rules, cases[i].name, &cases[i].parts));
        assert_error(cases[i].message);
        tear_down();
    }
    ck_assert(!gisel_rules_add_instruction(NULL, "X", &cases->parts));
    ck_assert(!gisel_rules_add_pattern(NULL, "p", "G_FREEZE(x) -> x"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_combine_and_a_pattern_change_only_their_module);
    tcase_add_test(tests, the_earlier_addition_wins);
    tcase_add_test(tests, an_addition_replaces_the_built_in_row_of_its_name);
    tcase_add_loop_test(tests, an_added_instruction_is_printed_and_encoded, 0, 2);
    tcase_add_test(tests, the_dump_has_the_additions);
    tcase_add_loop_test(tests, after_a_wrong_row_the_module_is_lost, 0, sizeof mistakes / sizeof *mistakes);
    tcase_add_test(tests, a_wrong_instruction_is_refused);
}
