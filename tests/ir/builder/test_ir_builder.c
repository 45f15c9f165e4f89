/* Each misuse of the IR builder is an error that says what is wrong, and where. */
#include "tests/harness/unit.h"

#include <gisel/gisel.h>

#include <string.h>

#define VALUES(...) GISEL_LIST(gisel_ir_value *, __VA_ARGS__)

static const gisel_module_options OPTIONS = {sizeof OPTIONS, "bpfel"};

/* Each test starts in the entry block of `i32 @f(i32 %x, i64 %y)`. */
static gisel_context *context;
static gisel_ir *ir;
static gisel_ir_type *i32, *i64;
static gisel_ir_value *f, *x, *y;
static gisel_ir_block *entry, *other;
static unsigned messages;

static void count_message(void *user, const gisel_diagnostic *diagnostic)
{
    (void)user;
    messages += diagnostic->severity == GISEL_ERROR;
}

static void begin(void)
{
    messages = 0;
    context =
        gisel_context_create(&(gisel_context_options){sizeof(gisel_context_options), NULL, count_message});
    ir = gisel_ir_create(context, "test", &OPTIONS);
    i32 = gisel_ir_int_type(ir, 32);
    i64 = gisel_ir_int_type(ir, 64);
    f = gisel_ir_function(ir, "f", gisel_ir_function_type(ir, i32, (gisel_ir_type *[]){i32, i64}, 2, false));
    gisel_ir_set_name(ir, x = gisel_ir_parameter(ir, f, 0), "x");
    gisel_ir_set_name(ir, y = gisel_ir_parameter(ir, f, 1), "y");
    entry = gisel_ir_block_create(ir, f, "entry");
    other = gisel_ir_block_create(ir, f, "other");
    gisel_ir_enter(ir, entry);
}

static void expect(const char *message)
{
    ck_assert_ptr_null(gisel_ir_to_module(ir));
    const char *error = gisel_context_error(context);
    ck_assert_msg(error && strstr(error, message), "wanted '%s', got '%s'", message, error);
    ck_assert_uint_eq(messages, 1);
    gisel_ir_destroy(ir);
    gisel_context_destroy(context);
}

#define REFUSES(calls, message) (begin(), calls, expect(message))

START_TEST(types_must_fit)
{
    REFUSES((gisel_ir_set_location(ir, "a.src", 3, 7), gisel_ir_binary(ir, GISEL_G_ADD, x, y)),
            "a.src:3:7: error: in function @f: expected i32, but an operand has type i64: add i32 %x, %y\n");
    REFUSES(gisel_ir_ret(ir, y), "the function returns i32, not i64: ret i64 %y");
    REFUSES(gisel_ir_ret(ir, NULL), "the function returns i32, not void");
    REFUSES(gisel_ir_br_if(ir, x, other, other), "expected i1, but an operand has type i32");
    REFUSES(gisel_ir_cast(ir, GISEL_G_ZEXT, y, i32), "cannot turn i64 into i32");
    REFUSES(gisel_ir_load(ir, i32, x), "expected a pointer");
    REFUSES(gisel_ir_call(ir, f, VALUES(x)),
            "a function of type i32 (i32, i64) cannot take 1 argument: call");
    REFUSES(gisel_ir_call(ir, f, VALUES(x, x)), "parameter 1 has type i64, but its argument has type i32");
    REFUSES(gisel_ir_call(ir, x, NULL, 0), "use gisel_ir_call_indirect");
    REFUSES(gisel_ir_freeze(ir, gisel_ir_fence(ir)), "an instruction that has no result: fence");
    REFUSES(gisel_ir_add_incoming(ir, gisel_ir_phi(ir, i32), y, other),
            "expected i32, but gisel_ir_add_incoming");
    REFUSES(gisel_ir_extractvalue(ir, x, 0), "name no member");
    REFUSES(gisel_ir_int(ir, i32, 1LL << 32), "4294967296 does not fit i32");
    REFUSES(gisel_ir_wide_int(ir, i64, GISEL_LIST(uint64_t, 0, 1)), "do not fit i64");
    REFUSES(gisel_ir_float(ir, i32, 1), "needs a floating-point type, not i32");
    REFUSES(gisel_ir_aggregate(ir, gisel_ir_array_type(ir, i32, 1), &x, 1),
            "needs a constant, and %x is none");
    REFUSES(gisel_ir_set_initializer(ir, gisel_ir_global(ir, "g", i32), gisel_ir_zero(ir, i64)),
            "of type i32, but");
    REFUSES(gisel_ir_array_type(ir, gisel_ir_void_type(ir), 1), "void has no size");
    REFUSES(gisel_ir_array_type(ir, i64, UINT64_MAX), "larger than the limit");
    REFUSES(gisel_ir_function(ir, "g", i32), "needs a type from gisel_ir_function_type");
}
END_TEST

START_TEST(arguments_must_make_sense)
{
    REFUSES(gisel_ir_binary(ir, GISEL_G_ADD, x, NULL), "gisel_ir_binary needs a value, but got NULL");
    REFUSES(gisel_ir_call(ir, f, NULL, 2), "needs a list, but got NULL");
    REFUSES(gisel_ir_binary(ir, GISEL_G_SMIN, x, x), "gisel_ir_binary cannot do G_SMIN");
    REFUSES(gisel_ir_cast(ir, 99999, x, i64), "cannot do this opcode");
    REFUSES(gisel_ir_compare(ir, (gisel_ir_condition)20, x, x), "20 is no gisel_ir_condition");
    REFUSES(gisel_ir_intrinsic(ir, "ctpop", i32, &x, 1), "such as llvm.ctpop");
    REFUSES(gisel_ir_parameter(ir, f, 2), "@f has no parameter 2");
    REFUSES(gisel_ir_global(ir, "f", i32), "@f exists already");
    REFUSES(gisel_ir_int_type(ir, 0), "needs a bit");
    REFUSES(gisel_ir_set_attribute(ir, gisel_ir_binary(ir, GISEL_G_OR, x, x), GISEL_IR_NSW),
            "cannot take nsw");
    REFUSES(gisel_ir_set_attribute(ir, x, GISEL_IR_INTERNAL), "i32 %x cannot take internal");
    REFUSES((gisel_ir_set_attribute(ir, f, GISEL_IR_OPTNONE),
             gisel_ir_set_attribute(ir, f, GISEL_IR_ALWAYSINLINE)),
            "@f cannot take alwaysinline");
    REFUSES(gisel_ir_set_alignment(ir, f, 3), "power of two");
    REFUSES(gisel_ir_set_ordering(ir, gisel_ir_load(ir, i32, f), GISEL_IR_RELEASE),
            "cannot have that ordering");
    REFUSES((gisel_ir_ret(ir, x), gisel_ir_global(ir, NULL, i32)), "is private, so it needs an initializer");
}
END_TEST

static void use_in_another_function(void)
{
    gisel_ir_value *g = gisel_ir_function(ir, "g", gisel_ir_function_type(ir, i32, NULL, 0, false));
    gisel_ir_enter(ir, gisel_ir_block_create(ir, g, NULL));
    gisel_ir_ret(ir, x);
}

static void use_another_builder(void)
{
    gisel_ir *second = gisel_ir_create(context, NULL, &OPTIONS);
    gisel_ir_zero(ir, gisel_ir_int_type(second, 32));
    gisel_ir_destroy(second);
}

static void repeat_a_case(void)
{
    gisel_ir_value *choice = gisel_ir_switch(ir, x, other);
    gisel_ir_add_case(ir, choice, gisel_ir_int(ir, i32, -1), other);
    gisel_ir_add_case(ir, choice, gisel_ir_int(ir, i32, 0xffffffff), other);
}

/* The entry branches to `other` and to an end, which `other` goes on to. */
static void build_triangle(bool has_phi)
{
    gisel_ir_block *end = gisel_ir_block_create(ir, f, "end");
    gisel_ir_br_if(ir, gisel_ir_compare(ir, GISEL_ICMP_EQ, y, y), other, end);
    gisel_ir_enter(ir, other);
    gisel_ir_value *sum = gisel_ir_binary(ir, GISEL_G_ADD, x, x);
    gisel_ir_set_name(ir, sum, "sum");
    gisel_ir_br(ir, end);
    gisel_ir_enter(ir, end);
    gisel_ir_set_location(ir, "a.src", 9, 2);
    gisel_ir_ret(ir, has_phi ? x : sum);
    if (has_phi)
        gisel_ir_add_incoming(ir, gisel_ir_phi(ir, i32), sum, other);
    gisel_ir_set_location(ir, "a.src", 10, 1);
}

START_TEST(functions_must_be_whole)
{
    REFUSES((void)0, "in function @f: the block %entry has no terminator");
    REFUSES(gisel_ir_freeze(ir, x), "after its last instruction: %t4 = freeze i32 %x");
    REFUSES((gisel_ir_ret(ir, x), gisel_ir_freeze(ir, x)), "%entry has its terminator already");
    REFUSES(gisel_ir_br(ir, other), "the block %other is used, but was never entered");
    REFUSES(gisel_ir_br(ir, entry), "nothing may branch to the entry block");
    REFUSES(use_in_another_function(), "%x belongs to @f, and @g cannot use it");
    REFUSES(use_another_builder(), "gisel_ir_zero got a type of another builder");
    REFUSES(repeat_a_case(), "two cases for -1");
    REFUSES(
        build_triangle(false),
        "a.src:9:2: error: in function @f: the definition of %sum does not dominate this use: ret i32 %sum");
    REFUSES(build_triangle(true), "lacks a value for a block that branches here, %entry");
}
END_TEST

START_TEST(a_failure_outlasts_other_calls)
{
    begin();
    gisel_ir_ret(ir, y);
    ck_assert_ptr_nonnull(gisel_context_error(context));
    gisel_pipeline_destroy(gisel_pipeline_create(context, NULL));
    ck_assert_ptr_null(gisel_context_error(context));
    ck_assert_ptr_null(gisel_ir_int_type(ir, 8));
    expect("the function returns i32");
}
END_TEST

START_TEST(a_builder_needs_a_target)
{
    context = gisel_context_create(NULL);
    ck_assert_ptr_null(gisel_ir_create(context, NULL, NULL));
    ck_assert_ptr_nonnull(strstr(gisel_context_error(context), "needs options with a triple"));
    ck_assert_ptr_null(gisel_ir_create(context, NULL, &(gisel_module_options){sizeof OPTIONS, "nosuch"}));
    ck_assert_ptr_null(gisel_ir_int_type(NULL, 8));
    ck_assert_ptr_null(gisel_ir_to_module(NULL));
    ck_assert_ptr_nonnull(strstr(gisel_context_error(context), "unknown target triple 'nosuch'"));
    gisel_context_destroy(context);
}
END_TEST

START_TEST(sizes_are_the_targets)
{
    begin();
    gisel_ir_type *type =
        gisel_ir_struct_type(ir, (gisel_ir_type *[]){i32, gisel_ir_type_of(ir, f), i32}, 3, false);
    ck_assert_uint_eq(gisel_ir_size_of(ir, type), 24);
    ck_assert_uint_eq(gisel_ir_alignment_of(ir, type), 8);
    ck_assert_uint_eq(gisel_ir_offset_of(ir, type, 2), 16);
    ck_assert_uint_eq(gisel_ir_offset_of(ir, type, 3), 0);
    expect("{ i32, ptr, i32 } has no member 3");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, types_must_fit);
    tcase_add_test(tests, arguments_must_make_sense);
    tcase_add_test(tests, functions_must_be_whole);
    tcase_add_test(tests, a_failure_outlasts_other_calls);
    tcase_add_test(tests, a_builder_needs_a_target);
    tcase_add_test(tests, sizes_are_the_targets);
}
