/* What the calls of <gisel/bpf.h> build, and what they refuse. tests/targets/bpf/api.test shows their BTF. */
#include "tests/harness/unit.h"

#include <gisel/gisel.h>

#include <string.h>

#define COUNT_OF(array) (int)(sizeof(array) / sizeof((array)[0]))

static gisel_context *context;
static gisel_ir *ir;

static void begin_for(const char *triple)
{
    context = gisel_context_create(NULL);
    ir = gisel_ir_create(context, "test", &(gisel_module_options){sizeof(gisel_module_options), triple});
}

/* `part` is in the IR's text, or else in the error. */
static void end_with(bool succeeds, const char *part)
{
    const char *text = gisel_ir_text(ir), *shown = text ? text : gisel_context_error(context);
    ck_assert_msg(!!text == succeeds && strstr(shown, part), "'%s' is not in: %.1000s", part, shown);
    gisel_ir_destroy(ir);
    gisel_context_destroy(context);
}

static const struct {
    const char *declaration;
    bool succeeds;
    const char *part;
} declarations[] = {
    {"void f(void)", true, "void @f()"},
    {"extern int f();", true, "i32 @f()"},
    {"unsigned long long int f(__u32, uint64_t n, size_t)", true, "i64 @f(i32 %t0, i64 %n, i64 %t2)"},
    {"bool f(s8 a, unsigned short b, char c)", true, "i8 @f(i8 signext %a, i16 zeroext %b, i8 signext %c)"},
    {"struct a*f(const union b *const*p,\n\tenum c e, void *)", true,
     "ptr @f(ptr %p, i32 %e, ptr %t2) section \".ksyms\""},
    {"", false, "expected a type (for a typedef, write what it stands for) at the end"},
    {"pid_t f(void)", false, "at 'pid_t'"},
    {"int (void)", false, "expected the function's name at '('"},
    {"int f", false, "expected '(' at the end"},
    {"int f(int a int b)", false, "expected ',' or ')' at 'int'"},
    {"int f(int,)", false, "expected a type"},
    {"int f(int, void)", false, "a parameter cannot be void"},
    {"int f(struct s value)", false, "cannot be passed itself"},
    {"int f(struct *p)", false, "expected a name at '*'"},
    {"int f(int, int, int, int, int, int)", false, "the kernel allows 5 parameters"},
    {"int f(void) {}", false, "expected the end at '{'"},
    {"static int f(void)", false, "only a subprogram can be static"},
    {NULL, false, "gisel_bpf_kfunc needs a string"},
};

START_TEST(reads_declarations)
{
    begin_for("bpfel");
    gisel_bpf_kfunc(ir, declarations[_i].declaration);
    end_with(declarations[_i].succeeds, declarations[_i].part);
}
END_TEST

static gisel_ir_value *call_helper(uint32_t number, unsigned bits, size_t count)
{
    gisel_ir_value *function = gisel_bpf_function(ir, "long f(void *context)", "xdp"), *arguments[6];
    gisel_ir_enter(ir, gisel_ir_block_create(ir, function, NULL));
    for (size_t i = 0; i < count; i++)
        arguments[i] = gisel_ir_load(ir, gisel_ir_int_type(ir, bits), gisel_ir_parameter(ir, function, 0));
    return gisel_bpf_call_helper(ir, number, gisel_ir_int_type(ir, 64), arguments, count);
}

static const struct {
    uint32_t number;
    unsigned bits;
    size_t count;
    bool succeeds;
    const char *part;
} helpers[] = {
    {7, 8, 0, true, "call i64 inttoptr (i64 7 to ptr)()"},
    {7, 8, 5, true, "zext i8"},
    {7, 8, 6, false, "at most 5 arguments"},
    {7, 128, 1, false, "a helper cannot take i128"},
    {0, 8, 0, false, "no helper has the number 0"},
};

START_TEST(calls_helpers)
{
    begin_for("bpfeb");
    gisel_ir_ret(ir, call_helper(helpers[_i].number, helpers[_i].bits, helpers[_i].count));
    end_with(helpers[_i].succeeds, helpers[_i].part);
}
END_TEST

START_TEST(refuses_bad_maps)
{
    gisel_bpf_map_options plain = {sizeof plain, .type = 1}, outer = {sizeof outer, 12, .inner_map = &outer};
    begin_for("lanai");
    gisel_bpf_map(ir, "map", &plain);
    end_with(false, "gisel_bpf_map needs a builder for bpfel or bpfeb");
    begin_for("bpfel");
    gisel_bpf_map(ir, "my \"map\"", &plain);
    end_with(false, "must be an identifier of C");
    begin_for("bpfel");
    gisel_bpf_map(ir, "map", NULL);
    end_with(false, "a map needs options with their size and a type");
    begin_for("bpfel");
    gisel_bpf_map(ir, "map", &outer);
    end_with(false, "the maps in a map cannot hold maps");
    begin_for("bpfel");
    plain.value = gisel_ir_array_type(ir, gisel_ir_int_type(ir, 64), 1 << 26);
    gisel_bpf_map(ir, "map", &plain);
    end_with(false, "the value of a map must be smaller than 512 MiB");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reads_declarations, 0, COUNT_OF(declarations));
    tcase_add_loop_test(tests, calls_helpers, 0, COUNT_OF(helpers));
    tcase_add_test(tests, refuses_bad_maps);
}
