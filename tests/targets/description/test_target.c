/* Mistakes in the description of a target. examples/target shows a right one. */
#include "tests/harness/unit.h"

#include <gisel/gisel.h>

#include <string.h>

static gisel_context *context;
static gisel_target *target;

static void set_up(void)
{
    context = gisel_context_create(NULL);
    target = gisel_target_create(context, "mini", "e-p:32:32");
    ck_assert(gisel_target_add_class(target, "gpr", "int", 32, "r0 r1 sp"));
    ck_assert(gisel_target_add_instruction(target, "gpr = ADD gpr, gpr"));
    ck_assert(gisel_target_add_instruction(target, "CALL any; calls"));
    ck_assert(gisel_target_add_instruction(target, "RET; returns"));
}

static void tear_down(void)
{
    gisel_target_destroy(target);
    gisel_context_destroy(context);
}

static void assert_error(const char *part)
{
    const char *error = gisel_context_error(context);
    ck_assert_msg(error && strstr(error, part), "wanted '%s', got '%s'", part, error ? error : "");
}

static gisel_module *read_sum(void)
{
    static const char text[] = "define i32 @f(i32 %a) {\n %b = add i32 %a, 5\n ret i32 %b\n}";
    gisel_module_options options = {.size = sizeof options, .target = target};
    return gisel_module_read(context, "sum.ll", text, strlen(text), &options);
}

static const struct {
    bool (*add)(gisel_target *target, const char *row);
    const char *row, *message;
} mistakes[] = {
    {gisel_target_add_instruction, "gpr = ADD gpr", "is named ADD already"},
    {gisel_target_add_instruction, "fpr = NEG fpr", "'fpr' is no class"},
    {gisel_target_add_instruction, "imm = NEG gpr", "a result must be a class"},
    {gisel_target_add_instruction, "BIG imm, imm, imm, imm, imm, imm, imm", "at most 6 operands"},
    {gisel_target_add_instruction, "PUSH gpr, implicit $fp", "no register is named 'fp'"},
    {gisel_target_add_instruction, "NOP; sleeps", "'sleeps' is none of"},
    {gisel_target_add_instruction, NULL, "expected a name"},
    {gisel_target_add_pattern, "G_ADD(x) -> ADD(x, x)", "G_ADD has 2 sources"},
    {gisel_target_add_pattern, "G_ADD(x, y) -> ADD(x)", "takes 2 operands is given 1"},
    {gisel_target_add_pattern, "G_ADD(x, y) -> ADD(x, z)", "'z' is neither"},
    {gisel_target_add_pattern, "G_ADD(x, x) -> ADD(x, x)", "matched twice"},
    {gisel_target_add_pattern, "G_ADD(x, G_LOAD(p)) -> ADD(x, p)", "G_LOAD cannot be folded"},
    {gisel_target_add_pattern, "G_ADD(x, y) -> RET", "with one result"},
    {gisel_target_add_pattern, "G_UADDO(x, y) -> ADD(x, y)", "at most one result"},
    {gisel_target_add_pattern, "fpr: G_ADD(x, y) -> ADD(x, y)", "no class is named 'fpr'"},
    {gisel_target_add_pattern, "G_ADD(x, c:s0) -> ADD(x, c)", "expected a number of bits"},
    {gisel_target_add_pattern, "G_ADD(x, y) ADD(x, y)", "expected '->'"},
    {gisel_target_add_pattern, "G_ADD(x, y) -> ADD(x, y))", "is left over"},
    {gisel_target_add_pattern, "G_FREEZE(x) -> COPY(COPY(COPY(COPY(COPY(COPY(COPY(COPY(COPY(x)))))))))",
     "at most 8 deep"},
};

START_TEST(a_wrong_row_is_reported_at_once_and_on_use)
{
    set_up();
    ck_assert(!mistakes[_i].add(target, mistakes[_i].row));
    assert_error(mistakes[_i].message);
    ck_assert(!gisel_target_add_instruction(target, "HALT"));
    ck_assert_ptr_null(read_sum());
    assert_error(mistakes[_i].message);
    tear_down();
}
END_TEST

static void define_rules(void *user, gisel_rules *rules)
{
    (void)user;
    gisel_legal_for(gisel_rules_for(rules, G_ADD, G_CONSTANT), s32);
}

START_TEST(what_is_missing_or_wrongly_selected_is_an_error)
{
    set_up();
    ck_assert_ptr_null(read_sum());
    assert_error("has no calling convention");
    gisel_convention calls = {sizeof calls, "r0", "r0", "sp", "CALL", "CALL", "RET"};
    ck_assert(gisel_target_set_convention(target, &calls));
    ck_assert_ptr_null(read_sum());
    assert_error("has no rules");
    ck_assert(gisel_target_set_rules(target, define_rules, NULL));
    ck_assert(gisel_target_add_pattern(target, "G_ADD(x, c:s8) -> ADD(x, c)"));

    gisel_module *module = read_sum();
    gisel_pipeline_options options = {.size = sizeof options, .stop_after = "instruction-select"};
    gisel_pipeline *pipeline = gisel_pipeline_create(context, &options);
    ck_assert(!gisel_pipeline_run(pipeline, module));
    assert_error("operand 2 must be a register");
    ck_assert(!gisel_target_add_instruction(target, "HALT"));
    assert_error("cannot be changed");
    gisel_module_destroy(module);
    gisel_pipeline_destroy(pipeline);
    tear_down();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_wrong_row_is_reported_at_once_and_on_use, 0,
                        sizeof mistakes / sizeof *mistakes);
    tcase_add_test(tests, what_is_missing_or_wrongly_selected_is_an_error);
}
