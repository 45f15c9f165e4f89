/* The interpreter through the public API, also when memory runs out. */
#include "tests/harness/unit.h"

#include <gisel/gisel.h>

#include <stdlib.h>
#include <string.h>

static const char PROGRAM[] = "@format = constant [6 x i8] c\"%lld\\0A\\00\"\n"
                              "declare i32 @printf(ptr, ...)\n"
                              "define i64 @power(i160 %base, i32 %count) {\n"
                              "entry:\n"
                              "  %slot = alloca <3 x i64>\n"
                              "  br label %loop\n"
                              "loop:\n"
                              "  %i = phi i32 [1, %entry], [%next, %loop]\n"
                              "  %value = phi i160 [1, %entry], [%product, %loop]\n"
                              "  %product = mul i160 %value, %base\n"
                              "  %next = add i32 %i, 1\n"
                              "  %again = icmp ult i32 %i, %count\n"
                              "  br i1 %again, label %loop, label %end\n"
                              "end:\n"
                              "  store i160 %product, ptr %slot, align 8\n"
                              "  %lanes = load <3 x i64>, ptr %slot, align 8\n"
                              "  %low = extractelement <3 x i64> %lanes, i32 0\n"
                              "  call i32 (ptr, ...) @printf(ptr @format, i64 %low)\n"
                              "  ret i64 %low\n"
                              "}\n";

typedef struct Account {
    size_t made, live, refused_index; /* Allocation number `refused_index`, from 1, fails. */
    char printed[64];
} Account;

static void *allocate(void *user, size_t size)
{
    Account *account = user;
    if (++account->made == account->refused_index)
        return NULL;
    account->live++;
    return malloc(size);
}

static void release(void *user, void *memory)
{
    ((Account *)user)->live--;
    free(memory);
}

static void keep_output(void *user, gisel_stream stream, const char *bytes, size_t count)
{
    Account *account = user;
    if (stream == GISEL_STDOUT && count < sizeof account->printed)
        memcpy(account->printed, bytes, count);
}

/* The result of @power, or 0 after an error. With a `refused_index`, it is legalized and checked first. */
static int64_t power(Account *account, const char *base, const char *count)
{
    gisel_context_options host = {sizeof host, account, .allocate = allocate, .release = release};
    gisel_module_options target = {sizeof target, "bpfel"};
    gisel_pipeline_options passes = {sizeof passes, .stop_after = "legalizer",
                                     .verify_semantics = account->refused_index};
    gisel_run_options run = {sizeof run, "power",         (const char *[]){base, count},
                             2,          .user = account, .output = keep_output};
    gisel_run_result result = {sizeof result};
    gisel_context *context = gisel_context_create(&host);
    gisel_pipeline *pipeline = context ? gisel_pipeline_create(context, &passes) : NULL;
    gisel_module *module =
        pipeline ? gisel_module_read(context, "power.ll", PROGRAM, strlen(PROGRAM), &target) : NULL;
    bool has_run = module && (!passes.verify_semantics || gisel_pipeline_run(pipeline, module)) &&
                   gisel_module_run(module, &run, &result);
    if (context && !has_run)
        ck_assert_str_eq(gisel_context_error(context), "error: out of memory\n");
    gisel_module_destroy(module);
    gisel_pipeline_destroy(pipeline);
    gisel_context_destroy(context);
    ck_assert_uint_eq(account->live, 0);
    return result.value;
}

START_TEST(a_long_run_allocates_no_more_than_a_short_one)
{
    Account brief = {0}, lengthy = {0};
    ck_assert_int_eq(power(&brief, "-3", "5"), -243);
    ck_assert_str_eq(brief.printed, "-243\n");
    ck_assert_int_eq(power(&lengthy, "-1", "100001"), -1);
    ck_assert_uint_eq(lengthy.made, brief.made);
}

START_TEST(each_allocation_may_fail)
{
    Account whole = {.refused_index = SIZE_MAX};
    ck_assert_int_eq(power(&whole, "7", "3"), 343);
    for (size_t i = 1; i <= whole.made; i++)
        ck_assert_int_eq(power(&(Account){.refused_index = i}, "7", "3"), 0);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_long_run_allocates_no_more_than_a_short_one);
    tcase_add_test(tests, each_allocation_may_fail);
}
