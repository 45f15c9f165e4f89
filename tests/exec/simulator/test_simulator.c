/* The simulators through the public API, also on damaged objects and when memory runs out. */
#include "tests/harness/account.h"
#include "tests/harness/unit.h"

#include <gisel/gisel.h>

#include <stdlib.h>
#include <string.h>

static const char *const TRIPLES[] = {"bpfel", "bpfeb", "lanai"};
enum { TRIPLE_COUNT = sizeof TRIPLES / sizeof *TRIPLES };

static const char PROGRAM[] = "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} "
                              "{i32 5, ptr @start, ptr null}]\n"
                              "@total = global i32 0\n"
                              "@shared = common global i32 0\n"
                              "@text = constant [3 x i8] c\"ab\\00\"\n"
                              "@pointer = global ptr @text\n"
                              "declare i64 @ask(i8, i64)\n"
                              "define internal void @start() {\n"
                              "  store i32 100, ptr @total\n"
                              "  ret void\n"
                              "}\n"
                              "define i32 @add(ptr %byte) {\n"
                              "  %narrow = load i8, ptr %byte\n"
                              "  %wide = zext i8 %narrow to i32\n"
                              "  %old = load i32, ptr @total\n"
                              "  %new = add i32 %old, %wide\n"
                              "  store i32 %new, ptr @total\n"
                              "  ret i32 %new\n"
                              "}\n"
                              "define i64 @relay(i64 %x) {\n"
                              "  %answer = call i64 @ask(i8 -3, i64 %x)\n"
                              "  ret i64 %answer\n"
                              "}\n"
                              "define i32 @main() {\n"
                              "  %text = load ptr, ptr @pointer\n"
                              "  %sum = call i32 @add(ptr %text)\n"
                              "  store i32 %sum, ptr @shared\n"
                              "  ret i32 %sum\n"
                              "}\n";

static gisel_module *read_program(gisel_context *context, const char *triple)
{
    gisel_module_options options = {.size = sizeof options, .triple = triple};
    return gisel_module_read(context, "program.ll", PROGRAM, strlen(PROGRAM), &options);
}

/* Gives the sum of its arguments, and of a call back into the program. */
static int64_t ask(void *user, gisel_simulator *simulator, const int64_t *arguments)
{
    (void)user;
    int64_t sum = 0;
    if (!arguments[1])
        gisel_simulator_fail(simulator, "the host declines");
    gisel_simulator_call(simulator, "main", NULL, 0, &sum);
    return arguments[0] + arguments[1] + sum;
}

static gisel_simulator *load_program(gisel_context *context, const char *triple)
{
    gisel_module *module = read_program(context, triple);
    gisel_simulator *simulator = module ? gisel_simulator_create(context, NULL) : NULL;
    bool is_loaded = simulator && gisel_simulator_add_module(simulator, module) &&
                     gisel_simulator_define(simulator, "ask", 2, ask, NULL);
    gisel_module_destroy(module);
    if (!is_loaded)
        gisel_simulator_destroy(simulator);
    return is_loaded ? simulator : NULL;
}

static void expect_error(const gisel_context *context, bool has_succeeded, const char *part)
{
    ck_assert(!has_succeeded);
    ck_assert_msg(strstr(gisel_context_error(context), part), "%s", gisel_context_error(context));
}

START_TEST(memory_lasts_from_call_to_call)
{
    gisel_context *context = gisel_context_create(NULL);
    gisel_simulator *simulator = load_program(context, TRIPLES[_i]);
    int64_t byte = (int64_t)gisel_simulator_allocate(simulator, 1), null = 0, result;
    ck_assert(gisel_simulator_write(simulator, (uint64_t)byte, "\7", 1));
    ck_assert(gisel_simulator_call(simulator, "add", &byte, 1, &result) && result == 107);
    expect_error(context, gisel_simulator_call(simulator, "add", &null, 1, NULL), "near the null pointer");
    uint64_t steps = gisel_simulator_steps(simulator);
    ck_assert(gisel_simulator_call(simulator, "add", &byte, 1, &result) && result == 114);
    ck_assert_uint_gt(gisel_simulator_steps(simulator), steps);

    uint8_t total[4];
    ck_assert(gisel_simulator_read(simulator, gisel_simulator_address(simulator, "total"), total, 4));
    ck_assert_uint_eq(total[_i ? 3 : 0], 114);
    expect_error(context, gisel_simulator_read(simulator, (uint64_t)byte, total, 2), "out of bounds");
    expect_error(context,
                 gisel_simulator_write(simulator, gisel_simulator_address(simulator, "text"), "x", 1),
                 "read-only");
    expect_error(context, gisel_simulator_address(simulator, "absent"), "does not define absent");
    expect_error(context, gisel_simulator_call(simulator, "total", NULL, 0, NULL), "no function @total");
    expect_error(context, gisel_simulator_call(simulator, "add", NULL, 0, NULL), "argument");
    expect_error(context, gisel_simulator_define(simulator, "late", 0, ask, NULL), "linked already");
    gisel_simulator_destroy(simulator);
    gisel_context_destroy(context);
}
END_TEST

START_TEST(the_host_and_the_program_call_each_other)
{
    gisel_context *context = gisel_context_create(NULL);
    gisel_simulator *simulator = load_program(context, TRIPLES[_i]);
    int64_t zero = 0, large = 5LL << 40, result;
    expect_error(context, gisel_simulator_call(simulator, "relay", &zero, 1, NULL),
                 "calling ask: the host declines");
    ck_assert_msg(gisel_simulator_call(simulator, "relay", &large, 1, &result), "%s",
                  gisel_context_error(context));
    ck_assert_int_eq(result, -3 + large + 100 + 'a');
    gisel_simulator_destroy(simulator);
    gisel_context_destroy(context);
}
END_TEST

/* False after an error, which must have a message. The copy is exact, so that a sanitizer sees its end. */
static bool runs(gisel_context *context, const char *file, size_t size, size_t position, char byte)
{
    char *copy = malloc(size + !size);
    ck_assert_ptr_nonnull(copy);
    memcpy(copy, file, size);
    if (position < size)
        copy[position] = byte;
    gisel_simulator_options options = {.size = sizeof options, .step_limit = 1000};
    gisel_simulator *simulator = gisel_simulator_create(context, &options);
    bool has_run = gisel_simulator_add_object(simulator, "damaged.o", copy, size) &&
                   gisel_simulator_run(simulator, NULL, NULL, 0, NULL);
    if (!has_run && !strstr(gisel_context_error(context), "error: "))
        ck_abort_msg("no message for byte %zu of %zu", position, size);
    gisel_simulator_destroy(simulator);
    free(copy);
    return has_run;
}

START_TEST(a_damaged_object_runs_or_is_refused)
{
    gisel_context *context = gisel_context_create(NULL);
    gisel_module *module = read_program(context, TRIPLES[_i]);
    gisel_code *code = gisel_module_compile(module, GISEL_FORMAT_ELF);
    size_t size, refused = 0;
    const char *file = gisel_code_file(code, &size);
    ck_assert(runs(context, file, size, size, 0));
    for (size_t at = 0; at < size; at++) {
        ck_assert(!runs(context, file, at, size, 0));
        refused += !runs(context, file, size, at, (char)~file[at]);
        refused += !runs(context, file, size, at, (char)(file[at] ^ 1 << at % 7));
    }
    ck_assert_uint_gt(refused, size / 4);
    gisel_code_destroy(code);
    gisel_module_destroy(module);
    gisel_context_destroy(context);
}
END_TEST

START_TEST(each_allocation_may_fail)
{
    for (Account account = {.made = SIZE_MAX, .refused_index = 1}; account.made >= account.refused_index;) {
        account = (Account){.refused_index = account.refused_index + 1};
        gisel_context *context = counted_context(&account);
        gisel_simulator *simulator = load_program(context, TRIPLES[_i]);
        int64_t argument = 3, result = 0;
        bool has_returned = simulator && gisel_simulator_call(simulator, "relay", &argument, 1, &result);
        ck_assert(has_returned == (account.made < account.refused_index));
        ck_assert(!has_returned || result == 100 + 'a');
        gisel_simulator_destroy(simulator);
        gisel_context_destroy(context);
        ck_assert_uint_eq(account.live, 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, memory_lasts_from_call_to_call, 0, TRIPLE_COUNT);
    tcase_add_loop_test(tests, the_host_and_the_program_call_each_other, 0, TRIPLE_COUNT);
    tcase_add_loop_test(tests, a_damaged_object_runs_or_is_refused, 0, TRIPLE_COUNT);
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, TRIPLE_COUNT);
}
