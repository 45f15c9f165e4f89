/* What the public API says to the usual mistakes, and that unusual but sound uses give the right code.
 * tests/api/careless.c looks for the rest. */
#include "tests/harness/unit.h"

#include <gisel/gisel.h>

#include <string.h>

#define COUNT_OF(array) (int)(sizeof(array) / sizeof((array)[0]))

static const char PROGRAM[] = "@g = global i32 7\n"
                              "define i32 @f(i32 %x) {\n"
                              "  %small = icmp slt i32 %x, 3\n  br i1 %small, label %more, label %end\n"
                              "more:\n  %y = load i32, ptr @g\n  %z = mul i32 %y, %x\n  ret i32 %z\n"
                              "end:\n  ret i32 %x\n}\n"
                              "define void @other() {\n  ret void\n}\n";
static const char *const triples[] = {"bpfel", "lanai"};

static gisel_context *context;
static gisel_module *module;
static gisel_pipeline *pipeline;

static gisel_module *read_text(const char *text, const char *triple)
{
    gisel_module_options options = {sizeof options, triple};
    return gisel_module_read(context, "text", text, strlen(text), &options);
}

static void set_up(void)
{
    context = gisel_context_create(NULL);
    module = read_text(PROGRAM, "lanai");
    pipeline = gisel_pipeline_create(
        context, &(gisel_pipeline_options){sizeof(gisel_pipeline_options), .stop_after = "irtranslator"});
}

static void tear_down(void)
{
    gisel_pipeline_destroy(pipeline);
    gisel_module_destroy(module);
    gisel_context_destroy(context);
}

static void assert_refused(bool has_succeeded, const char *part)
{
    const char *error = gisel_context_error(context);
    ck_assert_msg(!has_succeeded && error && strstr(error, part), "wanted '%s', got '%s'", part,
                  error ? error : "");
}

static int64_t simulate(gisel_module *program, const char *name, int64_t argument)
{
    int64_t result = 0;
    gisel_simulator *simulator = gisel_simulator_create(context, NULL);
    ck_assert_msg(gisel_simulator_add_module(simulator, program) &&
                      gisel_simulator_call(simulator, name, &argument, 1, &result),
                  "%s", gisel_context_error(context));
    gisel_simulator_destroy(simulator);
    return result;
}

START_TEST(options_need_their_size)
{
    assert_refused(gisel_pipeline_create(context, &(gisel_pipeline_options){.stop_after = "legalizer"}),
                   "gives its size as 0");
    assert_refused(gisel_module_run(module, NULL, &(gisel_run_result){sizeof(void *)}),
                   "set its field `size`");
    struct {
        gisel_module_options known;
        uint64_t newer;
    } options = {{sizeof options, "bpfel"}};
    gisel_ir *ir = gisel_ir_create(context, NULL, &options.known);
    ck_assert_ptr_nonnull(ir);
    gisel_ir_destroy(ir);
    options.newer = 1;
    assert_refused(gisel_ir_create(context, NULL, &options.known), "newer than gisel");
    options.known =
        (gisel_module_options){sizeof options.known, "bpfel", .optimization = (gisel_optimization)5};
    assert_refused(gisel_ir_create(context, NULL, &options.known), "5 is no gisel_optimization");
    ck_assert_ptr_null(gisel_context_create(&(gisel_context_options){0}));
    ck_assert_ptr_nonnull(strstr(gisel_context_error(NULL), "there is no context"));
}
END_TEST

START_TEST(a_null_handle_keeps_the_error_that_made_it)
{
    assert_refused(gisel_pipeline_run(pipeline, NULL), "got NULL for the module");
    gisel_module *none = read_text("nonsense", "lanai");
    assert_refused(gisel_pipeline_run(pipeline, none), "text:1:1: error");
    assert_refused(gisel_code_file(gisel_module_compile(none, GISEL_FORMAT_ELF), NULL), "text:1:1: error");
}
END_TEST

START_TEST(a_refused_change_outlasts_other_calls)
{
    ck_assert(gisel_pipeline_run(pipeline, module));
    gisel_function *function = gisel_module_function(module, 0);
    gisel_block *foreign = gisel_function_first_block(gisel_module_function(module, 1));
    gisel_block_add_successor(gisel_function_first_block(function), foreign);
    assert_refused(gisel_module_compile(module, GISEL_FORMAT_ELF), "a block of another function");
    gisel_module_destroy(read_text(PROGRAM, "bpfel"));
    ck_assert_ptr_null(gisel_context_error(context));
    assert_refused(gisel_module_compile(module, GISEL_FORMAT_ELF), "can only be destroyed, after \"text:2:");
}
END_TEST

START_TEST(an_error_elsewhere_does_not_stop_a_change)
{
    ck_assert(gisel_pipeline_run(pipeline, module));
    gisel_function *function = gisel_module_function(module, 0);
    ck_assert_ptr_null(read_text("nonsense", "lanai"));
    ck_assert(gisel_register_create(function, GISEL_SCALAR(32)));
    ck_assert_int_eq(simulate(module, "f", 2), 14);
}
END_TEST

static bool discard(void *user, const void *bytes, size_t count)
{
    (void)user, (void)bytes, (void)count;
    return true;
}

START_TEST(a_stream_uses_its_module_up)
{
    ck_assert(gisel_pipeline_stream(pipeline, module,
                                    &(gisel_output){sizeof(gisel_output), GISEL_FORMAT_MIR, discard}));
    assert_refused(gisel_module_compile(module, GISEL_FORMAT_ELF), "has used it up");
}
END_TEST

static bool compile_again(void *user, gisel_function *function)
{
    (void)user, (void)function;
    return !gisel_module_compile(module, GISEL_FORMAT_ELF);
}

START_TEST(a_pass_cannot_compile_its_module)
{
    ck_assert(gisel_pipeline_register(pipeline, "again", compile_again, NULL) &&
              gisel_pipeline_add(pipeline, "again"));
    assert_refused(gisel_pipeline_run(pipeline, module), "while a pipeline runs on it");
}
END_TEST

START_TEST(compiling_again_changes_nothing)
{
    gisel_module *program = read_text(PROGRAM, triples[_i]);
    gisel_code *first = gisel_module_compile(program, GISEL_FORMAT_ASSEMBLY);
    gisel_code *second = gisel_module_compile(program, GISEL_FORMAT_ASSEMBLY);
    ck_assert_str_eq(gisel_code_file(first, NULL), gisel_code_file(second, NULL));
    ck_assert_int_eq(simulate(program, "f", 2), 14);
    gisel_code_destroy(first);
    gisel_code_destroy(second);
    gisel_module_destroy(program);
}
END_TEST

START_TEST(mir_can_be_built_from_an_empty_function)
{
    gisel_module *stub =
        read_text("---\nname: f\nbody: |\n  bb.0:\n    liveins: $r1\n    RET implicit $r0\n...\n", "bpfel");
    gisel_function *f = gisel_module_function(stub, 0);
    gisel_block *block = gisel_function_first_block(f);
    gisel_instruction *ret = gisel_block_last_instruction(block);
    gisel_register in = gisel_register_named(f, "r1");
    gisel_register x = gisel_instruction_compute(ret, GISEL_COPY, GISEL_SCALAR(64), &in, 1);
    gisel_register square =
        gisel_instruction_compute(ret, GISEL_G_MUL, GISEL_SCALAR(64), (gisel_register[]){x, x}, 2);
    gisel_operand out[] = {{GISEL_OPERAND_DEF, gisel_register_named(f, "r0")}, {GISEL_OPERAND_USE, square}};
    ck_assert_msg(gisel_instruction_insert(block, ret, GISEL_COPY, out, 2, NULL), "%s",
                  gisel_context_error(context));
    ck_assert_int_eq(simulate(stub, "f", 9), 81);
    gisel_module_destroy(stub);
}
END_TEST

static const char *const odd_names[] = {"0",   "t1", "a b\"\\\n", "\xff\xc3\xa9", "%s%n", ".text",
                                        ".Lf", "r1", "label",     "---",          "#"};

/* The name is that of a function, its parameter, its block, its source file and the module. */
START_TEST(any_name_will_do)
{
    const char *name = odd_names[_i / 2];
    gisel_ir *ir = gisel_ir_create(context, name,
                                   &(gisel_module_options){sizeof(gisel_module_options), triples[_i % 2]});
    gisel_ir_type *i32 = gisel_ir_int_type(ir, 32), *type = gisel_ir_function_type(ir, i32, &i32, 1, false);
    gisel_ir_set_location(ir, name, 1, 1);
    gisel_ir_value *odd = gisel_ir_function(ir, name, type), *x = gisel_ir_parameter(ir, odd, 0);
    gisel_ir_set_name(ir, x, name);
    gisel_ir_enter(ir, gisel_ir_block_create(ir, odd, name));
    gisel_ir_ret(ir, gisel_ir_binary(ir, GISEL_G_ADD, x, x));
    gisel_ir_value *f = gisel_ir_function(ir, "f", type);
    gisel_ir_enter(ir, gisel_ir_block_create(ir, f, NULL));
    x = gisel_ir_parameter(ir, f, 0);
    gisel_ir_ret(ir, gisel_ir_call(ir, odd, &x, 1));
    gisel_module *built = gisel_ir_to_module(ir);
    gisel_code *code = gisel_module_compile(built, GISEL_FORMAT_ELF);
    ck_assert_msg(code, "%s", gisel_context_error(context));
    const gisel_code_symbol *symbol = gisel_code_find_symbol(code, name);
    const gisel_code_line *line = gisel_code_find_line(symbol, 0);
    while (!line->line) /* The prologue is nowhere. */
        line = gisel_code_find_line(symbol, line->offset + line->size);
    ck_assert_str_eq(line->file, name);
    ck_assert_int_eq(simulate(built, "f", 21), 42);
    gisel_code_destroy(code);
    gisel_module_destroy(built);
    gisel_ir_destroy(ir);
}
END_TEST

static void allow_additions(void *user, gisel_rules *rules)
{
    (void)user;
    gisel_always_legal(gisel_rules_for(rules, GISEL_G_ADD));
}

START_TEST(the_builder_takes_a_target_of_ones_own)
{
    gisel_target *target = gisel_target_create(context, "mini", "e-p:32:32");
    gisel_target_add_class(target, "gpr", "int", 32, "r0 sp");
    gisel_target_add_instruction(target, "gpr = PLUS gpr, gpr");
    gisel_target_add_instruction(target, "CALL any; calls");
    gisel_target_add_instruction(target, "RET; returns");
    gisel_target_add_pattern(target, "G_ADD(x, y) -> PLUS(x, y)");
    gisel_target_set_rules(target, allow_additions, NULL);
    gisel_target_set_convention(
        target, &(gisel_convention){sizeof(gisel_convention), "r0", "r0", "sp", "CALL", "CALL", "RET"});
    gisel_ir *ir = gisel_ir_create(context, NULL,
                                   &(gisel_module_options){sizeof(gisel_module_options), .target = target});
    gisel_ir_type *i32 = gisel_ir_int_type(ir, 32);
    gisel_ir_value *f = gisel_ir_function(ir, "f", gisel_ir_function_type(ir, i32, &i32, 1, false));
    gisel_ir_value *x = gisel_ir_parameter(ir, f, 0);
    gisel_ir_enter(ir, gisel_ir_block_create(ir, f, NULL));
    gisel_ir_ret(ir, gisel_ir_binary(ir, GISEL_G_ADD, x, x));
    gisel_pipeline *selection =
        gisel_pipeline_create(context, &(gisel_pipeline_options){sizeof(gisel_pipeline_options),
                                                                 .stop_after = "instruction-select"});
    gisel_module *built = gisel_ir_to_module(ir);
    ck_assert_msg(gisel_pipeline_run(selection, built), "%s", gisel_context_error(context));
    ck_assert_ptr_nonnull(
        strstr(gisel_function_text(gisel_module_function(built, 0), GISEL_VIEW_BODY), "PLUS"));
    gisel_module_destroy(built);
    gisel_pipeline_destroy(selection);
    gisel_ir_destroy(ir);
    gisel_target_destroy(target);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, options_need_their_size);
    tcase_add_test(tests, a_null_handle_keeps_the_error_that_made_it);
    tcase_add_test(tests, a_refused_change_outlasts_other_calls);
    tcase_add_test(tests, an_error_elsewhere_does_not_stop_a_change);
    tcase_add_test(tests, a_stream_uses_its_module_up);
    tcase_add_test(tests, a_pass_cannot_compile_its_module);
    tcase_add_loop_test(tests, compiling_again_changes_nothing, 0, COUNT_OF(triples));
    tcase_add_test(tests, mir_can_be_built_from_an_empty_function);
    tcase_add_loop_test(tests, any_name_will_do, 0, 2 * COUNT_OF(odd_names));
    tcase_add_test(tests, the_builder_takes_a_target_of_ones_own);
}
