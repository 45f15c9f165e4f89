/* <gisel/target.h>: what its rows mean, and the mistakes in them. */
#include "tests/harness/unit.h"

#include <gisel/gisel.h>

#include <stdio.h>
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
    {gisel_target_add_instruction, "fpr = NEG fpr", "no field or class is named 'fpr'; the nearest is 'gpr'"},
    {gisel_target_add_instruction, "imm = NEG gpr", "a result must be a class"},
    {gisel_target_add_instruction, "BIG imm, imm, imm, imm, imm, imm, imm", "at most 6 operands"},
    {gisel_target_add_instruction, "PUSH gpr, implicit $fp", "no register is named 'fp'"},
    {gisel_target_add_instruction, "NOP; sleeps", "no property is named 'sleeps'"},
    {gisel_target_add_instruction, NULL, "expected a name"},
    {gisel_target_add_pattern, "G_ADD(x) -> ADD(x, x)", "G_ADD has 2 sources"},
    {gisel_target_add_pattern, "G_ADD(x, y) -> ADD(x)", "ADD, which takes 2 operands, is given 1"},
    {gisel_target_add_pattern, "G_ADD(x, y) -> ADD(x, z)", "no variable is named 'z'"},
    {gisel_target_add_pattern, "G_BRCOND(x, x) -> RET",
     "only a register or an immediate can be matched twice"},
    {gisel_target_add_pattern, "G_ADD(x, G_LOAD(p)) -> ADD(x, p)", "G_LOAD cannot be folded"},
    {gisel_target_add_pattern, "G_ADD(x, y) -> RET", "with one result"},
    {gisel_target_add_pattern, "G_UADDO(x, y) -> ADD(x, y)", "must end with two results"},
    {gisel_target_add_pattern, "fpr: G_ADD(x, y) -> ADD(x, y)", "no class is named 'fpr'"},
    {gisel_target_add_pattern, "G_ADD(x, c:s0) -> ADD(x, c)", "expected a number of bits"},
    {gisel_target_add_pattern, "G_ADD(x, y) ADD(x, y)", "expected '->'"},
    {gisel_target_add_pattern, "G_ADD(x, y) -> ADD(x, y))", "is left over"},
    {gisel_target_add_pattern, "G_FREEZE(x) -> COPY(COPY(COPY(COPY(COPY(COPY(COPY(COPY(COPY(x)))))))))",
     "at most 8 deep"},
    {gisel_target_add_combine, "G_MUL(x, 2) -> ADD(x, x)", "ADD cannot stand here"},
    {gisel_target_add_combine, NULL, "expected an instruction"},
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
    ck_assert(gisel_target_add_class(target, "wide", "int", 64, "d0"));
    ck_assert(gisel_target_add_instruction(target, "gpr = ADDW wide, imm"));
    ck_assert(gisel_target_add_pattern(target, "G_ADD(x, c:s8) -> ADDW(x, c)"));

    gisel_module *module = read_sum();
    gisel_pipeline_options options = {.size = sizeof options, .stop_after = "instruction-select"};
    gisel_pipeline *pipeline = gisel_pipeline_create(context, &options);
    ck_assert(!gisel_pipeline_run(pipeline, module));
    assert_error("operand 1 must be");
    ck_assert(!gisel_target_add_instruction(target, "HALT"));
    assert_error("cannot be changed");
    gisel_module_destroy(module);
    gisel_pipeline_destroy(pipeline);
    tear_down();
}
END_TEST

/* Each row selects the last instruction of its body. The function has %x and %y, of 32 bits. */
static const struct {
    bool (*add)(gisel_target *target, const char *row);
    const char *row, *body, *selected;
} meanings[] = {
    {gisel_target_add_pattern, "G_ICMP(p:u8, x, y) -> TAKE(x, p)",
     "%r:int(s32) = G_ICMP intpred(ult), %x, %y", "TAKE %x, 36"},
    {gisel_target_add_pattern, "G_CONSTANT(c:s8) -> LOAD(c)", "%r:int(s128) = G_CONSTANT i128 -5", "LOAD -5"},
    {gisel_target_add_pattern, "G_CONSTANT(c:s128) -> LOAD(c)", "%r:int(s128) = G_CONSTANT i128 -5",
     "LOAD -5"},
    {gisel_target_add_pattern, "G_CONSTANT(c:u64) -> LOAD(c)", "%r:int(s128) = G_CONSTANT i128 -5", "LOAD 7"},
    {gisel_target_add_pattern, "G_CONSTANT(c:s8) -> LOAD(c)",
     "%r:int(s128) = G_CONSTANT i128 18446744073709551616", "LOAD 7"},
    {gisel_target_add_pattern, "G_ADD(exact, min) -> TAKE(min, exact)", "%r:int(s32) = G_ADD %x, %y",
     "TAKE %y, %x"},
    {gisel_target_add_pattern, "G_ADD(x, x) -> TAKE(x, -1)", "%r:int(s32) = G_ADD %y, %y", "TAKE %y, -1"},
    {gisel_target_add_pattern, "G_ADD(x, x) -> TAKE(x, -1)", "%r:int(s32) = G_ADD %x, %y", "ADD %x, %y"},
    {gisel_target_add_pattern, "G_ADD(x, c) if c > 0 -> TAKE(x, c)",
     "%c:_(s32) = G_CONSTANT i32 9\n    %r:_(s32) = G_ADD %x, %c", "TAKE %x, 9"},
    {gisel_target_add_combine, "G_SHL(x, 1) -> G_ADD(x, x)",
     "%c:_(s32) = G_CONSTANT i32 1\n    %r:_(s32) = G_SHL %x, %c", "ADD %x, %x"},
};

static void accept_everything(void *user, gisel_rules *rules)
{
    (void)user;
    gisel_always_legal(gisel_rules_for(rules, G_ADD, G_CONSTANT, G_ICMP, G_SHL));
}

static bool append(void *text, const void *bytes, size_t count)
{
    strncat(text, bytes, count);
    return true;
}

/* Completes the target, and selects a function with this body. */
static void assert_selected(const char *body, const char *wanted)
{
    gisel_convention calls = {sizeof calls, "r0", "r0", "sp", "CALL", "CALL", "RET"};
    gisel_target_set_convention(target, &calls);
    gisel_target_set_rules(target, accept_everything, NULL);
    gisel_target_add_pattern(target, "G_ADD(x, y) -> ADD(x, y)");

    char text[512], selected[4096] = "";
    (void)snprintf(text, sizeof text,
                   "name: f\nbody: |\n  bb.0:\n    %%x:_(s32) = COPY $r0\n    %%y:_(s32) = COPY $r1\n"
                   "    %s\n    RET implicit %%r\n",
                   body);
    gisel_module_options options = {.size = sizeof options, .target = target};
    gisel_module *module = gisel_module_read(context, "f.mir", text, strlen(text), &options);
    ck_assert_msg(module, "%s", gisel_context_error(context));
    gisel_pipeline_options passes = {.size = sizeof passes, .stop_after = "instruction-select"};
    gisel_pipeline *pipeline = gisel_pipeline_create(context, &passes);
    gisel_output output = {sizeof output, GISEL_FORMAT_SIMPLE_MIR, append, selected};
    ck_assert_msg(gisel_pipeline_stream(pipeline, module, &output), "%s", gisel_context_error(context));
    ck_assert_msg(strstr(selected, wanted), "wanted '%s' in:\n%s", wanted, selected);
    gisel_module_destroy(module);
    gisel_pipeline_destroy(pipeline);
}

START_TEST(a_row_selects_what_it_says)
{
    set_up();
    gisel_target_add_class(target, "quad", "int", 128, "q0");
    gisel_target_add_instruction(target, "gpr = TAKE gpr, any");
    gisel_target_add_instruction(target, "quad = LOAD any");
    meanings[_i].add(target, meanings[_i].row);
    gisel_target_add_pattern(target, "quad: G_CONSTANT(c) -> LOAD(7)");
    assert_selected(meanings[_i].body, meanings[_i].selected);
    tear_down();
}
END_TEST

/* Takes only the sum of a register with itself. */
static bool select_twice(void *calls, gisel_instruction *sum)
{
    ++*(int *)calls;
    gisel_block *block = gisel_instruction_block(sum);
    gisel_operand operands[] = {gisel_instruction_operand(sum, 0), gisel_instruction_operand(sum, 1)};
    return operands[1].reg == gisel_instruction_operand(sum, 2).reg &&
           gisel_instruction_insert(block, sum, gisel_opcode_named(gisel_block_function(block), "TWICE"),
                                    operands, 2, NULL);
}

START_TEST(a_selector_comes_before_the_patterns_and_may_decline)
{
    set_up();
    int calls = 0;
    gisel_target_add_instruction(target, "gpr = TWICE gpr");
    gisel_target_add_pattern(target, "G_ADD(x, y) -> ADD(x, y)");
    gisel_target_add_selector(target, G_ADD, select_twice, &calls);
    assert_selected("%t:_(s32) = G_ADD %x, %x\n    %r:_(s32) = G_ADD %t, %y",
                    "TWICE %x\n    %r:gpr = ADD %t, %y");
    ck_assert_int_eq(calls, 2);
    tear_down();
}
END_TEST

/* The cheaper mapping wins, unless its copies cost more than it saves. */
START_TEST(mappings_and_copy_costs_choose_the_bank)
{
    set_up();
    gisel_target_add_class(target, "fpr", "float", 32, "f0 f1");
    gisel_target_add_instruction(target, "fpr = FADD fpr, fpr");
    gisel_target_add_mapping(target, G_ADD, "int", 10);
    gisel_target_add_mapping(target, G_ADD, "float", 1);
    gisel_target_set_copy_cost(target, "int", "float", _i ? 5 : 4);
    gisel_target_add_pattern(target, "fpr: G_ADD(x, y) -> FADD(x, y)");
    assert_selected("%r:_(s32) = G_ADD %x, %y", _i ? "%r:gpr = ADD %x, %y" : "%r:fpr = FADD");
    tear_down();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_wrong_row_is_reported_at_once_and_on_use, 0,
                        sizeof mistakes / sizeof *mistakes);
    tcase_add_loop_test(tests, a_row_selects_what_it_says, 0, sizeof meanings / sizeof *meanings);
    tcase_add_test(tests, a_selector_comes_before_the_patterns_and_may_decline);
    tcase_add_loop_test(tests, mappings_and_copy_costs_choose_the_bank, 0, 2);
    tcase_add_test(tests, what_is_missing_or_wrongly_selected_is_an_error);
}
