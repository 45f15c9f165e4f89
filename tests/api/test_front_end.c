/* What a front end needs of the API: folded constants, bulk memory, its own source positions in errors, the
 * first error of a chain of calls, and a view of globals, stack objects and registers. */
#include "tests/harness/unit.h"

#include <gisel/gisel.h>

#include <stdio.h>
#include <string.h>

static gisel_context *context;
static gisel_ir *ir;
static gisel_ir_type *i8, *i32, *i64, *pointer;
static char position[64]; /* Of the last diagnostic. */

static void keep_position(void *user, const gisel_diagnostic *diagnostic)
{
    (void)user;
    (void)snprintf(position, sizeof position, "%s:%u:%u", diagnostic->file ? diagnostic->file : "",
                   diagnostic->line, diagnostic->column);
}

static void begin(const char *triple)
{
    context = gisel_context_create(
        &(gisel_context_options){sizeof(gisel_context_options), .diagnose = keep_position});
    ir = gisel_ir_create(context, "test", &(gisel_module_options){sizeof(gisel_module_options), triple});
    i8 = gisel_ir_int_type(ir, 8);
    i32 = gisel_ir_int_type(ir, 32);
    i64 = gisel_ir_int_type(ir, 64);
    pointer = gisel_ir_pointer_type(ir, 0);
}

static void tear_down(void)
{
    gisel_ir_destroy(ir);
    gisel_context_destroy(context);
}

static const char *const triples[] = {"lanai", "bpfel", "riscv64"};

/* Starts `i32 @f(ptr)`, and returns its parameter. */
static gisel_ir_value *begin_function(void)
{
    gisel_ir_value *function =
        gisel_ir_function(ir, "f", gisel_ir_function_type(ir, i32, &pointer, 1, false));
    gisel_ir_enter(ir, gisel_ir_block_create(ir, function, NULL));
    return gisel_ir_parameter(ir, function, 0);
}

static void assert_contains(const char *text, const char *part)
{
    ck_assert_msg(text && strstr(text, part), "wanted '%s', got '%s'", part, text ? text : "");
}

static void assert_folds(gisel_ir_value *value, const char *expected)
{
    gisel_ir_set_initializer(ir, gisel_ir_global(ir, NULL, gisel_ir_type_of(ir, value)), value);
    const char *text = gisel_ir_text(ir);
    ck_assert_msg(text, "%s", gisel_context_error(context));
    assert_contains(strrchr(text, '@'), expected);
}

START_TEST(constants_fold_without_a_block)
{
    begin("lanai");
    gisel_ir_type *f32 = gisel_ir_float_type(ir, 32), *f64 = gisel_ir_float_type(ir, 64);
    gisel_ir_value *minus_seven = gisel_ir_int(ir, i32, -7), *two = gisel_ir_int(ir, i32, 2);
    gisel_ir_value *product = gisel_ir_binary(ir, GISEL_G_MUL, minus_seven, two);
    gisel_ir_set_attribute(ir, product, GISEL_IR_NSW);
    assert_folds(product, "i32 -14\n");
    assert_folds(gisel_ir_binary(ir, GISEL_G_SDIV, minus_seven, two), "i32 -3\n");
    assert_folds(gisel_ir_cast(ir, GISEL_G_ZEXT, minus_seven, i64), "i64 4294967289\n");
    assert_folds(
        gisel_ir_select(ir, gisel_ir_compare(ir, GISEL_ICMP_ULT, minus_seven, two), minus_seven, two),
        "i32 2\n");
    gisel_ir_value *half = gisel_ir_binary(
        ir, GISEL_G_FDIV, gisel_ir_cast(ir, GISEL_G_SITOFP, minus_seven, f64), gisel_ir_float(ir, f64, 2));
    assert_folds(gisel_ir_cast(ir, GISEL_G_FPTOSI, half, i32), "i32 -3\n");
    assert_folds(gisel_ir_cast(ir, GISEL_G_ZEXT,
                               gisel_ir_compare(ir, GISEL_FCMP_OLT, half, gisel_ir_zero(ir, f64)), i8),
                 "i8 1\n");
    /* By way of a double, 2^60 + 2^36 + 1 would round down to 2^60. */
    gisel_ir_value *rounded =
        gisel_ir_cast(ir, GISEL_G_SITOFP, gisel_ir_int(ir, i64, 0x1000001000000001), f32);
    assert_folds(gisel_ir_cast(ir, GISEL_G_FPTOSI, rounded, i64), "i64 1152921642045800448\n");
}
END_TEST

START_TEST(what_is_undefined_stays_an_instruction)
{
    begin("lanai");
    begin_function();
    gisel_ir_value *one = gisel_ir_int(ir, i32, 1);
    gisel_ir_binary(ir, GISEL_G_UDIV, one, gisel_ir_int(ir, i32, 0));
    gisel_ir_binary(ir, GISEL_G_SHL, one, gisel_ir_int(ir, i32, 32));
    gisel_ir_ret(
        ir, gisel_ir_cast(ir, GISEL_G_FPTOSI, gisel_ir_float(ir, gisel_ir_float_type(ir, 64), 0x1p31), i32));
    const char *text = gisel_ir_text(ir);
    assert_contains(text, "udiv i32 1, 0");
    assert_contains(text, "shl i32 1, 32");
    assert_contains(text, "fptosi");
}
END_TEST

START_TEST(bulk_memory_and_a_large_zero)
{
    enum { WORDS = 70000 };
    begin(triples[_i]);
    gisel_ir_value *buffer = begin_function(), *local = gisel_ir_alloca(ir, i64, NULL);
    gisel_ir_store(ir, gisel_ir_zero(ir, gisel_ir_array_type(ir, i32, WORDS)), buffer);
    gisel_ir_memset(ir, local, gisel_ir_int(ir, i8, 7), gisel_ir_int(ir, i32, 8), 4);
    gisel_ir_memcpy(ir, buffer, local, gisel_ir_int(ir, i64, 4), 4);
    gisel_ir_memmove(
        ir, gisel_ir_getelementptr(ir, i8, buffer, (gisel_ir_value *[]){gisel_ir_int(ir, i32, 1)}, 1), buffer,
        gisel_ir_int(ir, i32, 4), 1);
    gisel_ir_ret(ir, gisel_ir_load(ir, i32, buffer));
    gisel_module *module = gisel_ir_to_module(ir);
    gisel_code *code = gisel_module_compile(module, GISEL_FORMAT_ELF);
    size_t size = 0;
    ck_assert_msg(gisel_code_file(code, &size), "%s", gisel_context_error(context));
    ck_assert_uint_lt(size, 4096);
    gisel_simulator *simulator = gisel_simulator_create(context, NULL);
    gisel_simulator_add_module(simulator, module);
    static unsigned char bytes[4 * WORDS + 1];
    memset(bytes, 0xff, sizeof bytes);
    uint64_t address = gisel_simulator_allocate(simulator, sizeof bytes);
    int64_t result;
    ck_assert_msg(gisel_simulator_write(simulator, address, bytes, sizeof bytes) &&
                      gisel_simulator_call(simulator, "f", (int64_t[]){(int64_t)address}, 1, &result) &&
                      gisel_simulator_read(simulator, address, bytes, sizeof bytes),
                  "%s", gisel_context_error(context));
    ck_assert_int_eq(result, 0x07070707);
    for (size_t i = 0; i < sizeof bytes; i++)
        if (bytes[i] != (i < 5 ? 7 : i + 1 < sizeof bytes ? 0 : 0xff))
            ck_abort_msg("byte %zu is %d", i, bytes[i]);
    gisel_simulator_destroy(simulator);
    gisel_code_destroy(code);
    gisel_module_destroy(module);
}
END_TEST

static bool refuse_loads(void *user, gisel_function *function)
{
    (void)user;
    gisel_instruction *at = gisel_block_last_instruction(gisel_function_first_block(function));
    while (gisel_instruction_opcode(at) != gisel_opcode_named(NULL, "G_LOAD"))
        at = gisel_instruction_previous(at);
    return gisel_instruction_fail(at, "no loads");
}

START_TEST(errors_have_the_users_position)
{
    begin(triples[_i]);
    gisel_ir_set_location(ir, "a \"b\".src", 41, 1);
    gisel_ir_value *parameter = begin_function();
    gisel_ir_set_location(ir, "a \"b\".src", 42, 5);
    gisel_ir_value *loaded = gisel_ir_load(ir, i32, parameter);
    gisel_ir_set_location(ir, "other.src", 43, 1);
    gisel_ir_ret(ir, gisel_ir_binary(ir, GISEL_G_XOR, loaded, gisel_ir_int(ir, i32, 1)));
    gisel_pipeline *pipeline = gisel_pipeline_create(context, NULL);
    ck_assert(gisel_pipeline_register(pipeline, "refuse", refuse_loads, NULL) &&
              gisel_pipeline_insert(pipeline, "refuse", "legalizer"));
    gisel_simulator *simulator = gisel_simulator_create(context, NULL);
    for (int way = 0; way < 3; way++) {
        gisel_module *module = gisel_ir_to_module(ir);
        *position = '\0';
        if (way == 0)
            ck_assert(!gisel_pipeline_run(pipeline, module));
        else if (way == 1)
            ck_assert(!gisel_module_run(
                module, &(gisel_run_options){sizeof(gisel_run_options), "f", (const char *[]){"0"}, 1},
                NULL));
        else
            ck_assert(gisel_simulator_add_module(simulator, module) &&
                      !gisel_simulator_call(simulator, "f", (int64_t[]){0}, 1, NULL));
        ck_assert_str_eq(position, "a \"b\".src:42:5");
        gisel_module_destroy(module);
    }
    gisel_simulator_destroy(simulator);
    gisel_pipeline_destroy(pipeline);
}
END_TEST

START_TEST(a_chain_of_calls_reports_its_first_error)
{
    begin("lanai");
    gisel_ir_value *parameter = begin_function();
    gisel_ir_ret(ir, gisel_ir_binary(ir, GISEL_G_ADD, parameter, gisel_ir_int(ir, i32, 1)));
    char first[256];
    (void)snprintf(first, sizeof first, "%s", gisel_context_error(context));
    gisel_module *module = gisel_ir_to_module(ir);
    gisel_simulator *simulator = gisel_simulator_create(context, NULL);
    gisel_simulator_add_module(simulator, module);
    ck_assert(!gisel_simulator_call(simulator, "f", NULL, 0, NULL));
    ck_assert_str_eq(gisel_context_error(context), first);
    gisel_simulator_destroy(simulator);

    gisel_pipeline *pipeline = gisel_pipeline_create(
        context, &(gisel_pipeline_options){sizeof(gisel_pipeline_options), .stop_after = "typo"});
    const char text[] = "define void @f() { ret void }", rules[] = "sets: [{ops: G_TYPO, rules: [lower]}]";
    module = gisel_module_read(context, NULL, text, strlen(text),
                               &(gisel_module_options){sizeof(gisel_module_options), "lanai"});
    ck_assert(!gisel_pipeline_run(pipeline, module));
    assert_contains(gisel_context_error(context), "no pass is named 'typo'");
    gisel_rules_read(gisel_module_rules(module), NULL, rules, strlen(rules));
    ck_assert(!gisel_module_compile(module, GISEL_FORMAT_ELF));
    assert_contains(gisel_context_error(context), "G_TYPO");
    gisel_module_destroy(module);
}
END_TEST

START_TEST(mir_shows_globals_stack_objects_and_registers)
{
    begin("lanai");
    const char text[] =
        "--- |\n  @g = internal constant i64 1, section \"s\"\n"
        "  define void @f() { %slot = alloca i32 ret void }\n...\n---\nname: f\n"
        "stack: [{id: 0, name: slot, size: 4, alignment: 2}]\nfixedStack: [{id: 0, offset: 8, size: 4}]\n"
        "body: |\n  bb.0:\n    %x:gprb(s32) = COPY $r6\n    %0:gpr = COPY $r7\n...\n";
    gisel_module *module = gisel_module_read(context, NULL, text, strlen(text),
                                             &(gisel_module_options){sizeof(gisel_module_options), "lanai"});
    gisel_function *function = gisel_module_function(module, 0);
    ck_assert_msg(gisel_function_module(function) == module && module, "%s", gisel_context_error(context));
    gisel_global global = {sizeof global};
    ck_assert(gisel_module_global(module, 0, &global) && global.is_local && global.is_constant &&
              global.bytes == 8);
    ck_assert(!strcmp(global.name, "g") && !strcmp(global.section, "s") && !global.is_function);
    ck_assert(gisel_module_global(module, 1, &global) && global.is_function &&
              !gisel_module_global(module, 2, &global));
    gisel_stack_object object = {sizeof object};
    ck_assert(gisel_function_stack_object(function, 0, &object) && !strcmp(object.name, "slot") &&
              object.alignment == 2);
    ck_assert(gisel_function_stack_object(function, 1, &object) && object.is_fixed && object.offset == 8);
    ck_assert(!gisel_function_stack_object(function, 2, &object));
    gisel_instruction *copy = gisel_block_first_instruction(gisel_function_first_block(function));
    gisel_register x = gisel_instruction_operand(copy, 0).reg, r6 = gisel_instruction_operand(copy, 1).reg;
    gisel_register unnamed = gisel_instruction_operand(gisel_instruction_next(copy), 0).reg;
    ck_assert(gisel_register_is_physical(function, r6) && !gisel_register_is_physical(function, x));
    ck_assert_str_eq(gisel_register_name(function, r6), "r6");
    ck_assert_str_eq(gisel_register_name(function, x), "x");
    ck_assert(!gisel_register_name(function, unnamed) && !gisel_register_class(function, x));
    ck_assert_str_eq(gisel_register_class(function, unnamed), "gpr");
    ck_assert_str_eq(gisel_register_bank(function, x), "gprb");
    ck_assert_str_eq(gisel_opcode_name(NULL, GISEL_G_ADD), "G_ADD");
    gisel_module_destroy(module);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_test(tests, constants_fold_without_a_block);
    tcase_add_test(tests, what_is_undefined_stays_an_instruction);
    tcase_add_loop_test(tests, bulk_memory_and_a_large_zero, 0, 3);
    tcase_add_loop_test(tests, errors_have_the_users_position, 0, 3);
    tcase_add_test(tests, a_chain_of_calls_reports_its_first_error);
    tcase_add_test(tests, mir_shows_globals_stack_objects_and_registers);
}
