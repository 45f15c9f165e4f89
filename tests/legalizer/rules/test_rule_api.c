/* Rules through the public API: sets and layers, code of one's own, mistakes, and running out of memory. */
#include "tests/harness/unit.h"

#include <gisel/gisel.h>

#include <stdlib.h>
#include <string.h>

typedef struct Bench {
    gisel_context *context;
    gisel_module *module;
    gisel_rules *rules;
    gisel_output output;
    char text[1 << 16];
    size_t length;
    long allocations_left, outstanding;
} Bench;

static bool collect(void *user, const void *bytes, size_t count)
{
    Bench *bench = user;
    count = count < sizeof bench->text - bench->length ? count : 0;
    memcpy(bench->text + bench->length, bytes, count);
    bench->text[bench->length += count] = '\0';
    return true;
}

static void *allocate(void *user, size_t size)
{
    Bench *bench = user;
    if (bench->allocations_left-- == 0)
        return NULL;
    bench->outstanding++;
    return malloc(size);
}

static void release(void *user, void *memory)
{
    ((Bench *)user)->outstanding--;
    free(memory);
}

static const char program[] = "define i32 @f(i32 %a, i32 %b) {\n  %c = sub i32 %a, %b\n  ret i32 %c\n}\n";

/* Only one allocation fails, the one after `allocations`; with -1, none. */
static void bench_begin(Bench *bench, long allocations)
{
    *bench = (Bench){.output = {.size = sizeof(gisel_output), .write = collect, .user = bench},
                     .allocations_left = allocations};
    bench->context = gisel_context_create(
        &(gisel_context_options){sizeof(gisel_context_options), bench, NULL, allocate, release});
    if (bench->context)
        bench->module = gisel_module_read(bench->context, "f.ll", program, strlen(program),
                                          &(gisel_module_options){sizeof(gisel_module_options), "lanai"});
    bench->rules = gisel_module_rules(bench->module);
}

static void bench_finish(Bench *bench)
{
    gisel_module_destroy(bench->module);
    gisel_context_destroy(bench->context);
    ck_assert_int_eq(bench->outstanding, 0);
}

static const char *explain(Bench *bench, const char *opcode, const char *type)
{
    bench->length = 0;
    ck_assert_msg(gisel_rules_explain(bench->rules, (const char *[]){opcode, type}, 2, &bench->output, NULL),
                  "%s", gisel_context_error(bench->context));
    return bench->text;
}

static bool legalize(Bench *bench)
{
    gisel_pipeline_options options = {
        .size = sizeof options, .stop_after = "legalizer", .verify = true, .verify_semantics = true};
    gisel_pipeline *pipeline = gisel_pipeline_create(bench->context, &options);
    bench->length = 0;
    bool has_succeeded = pipeline && gisel_pipeline_stream(pipeline, bench->module, &bench->output);
    gisel_pipeline_destroy(pipeline);
    return has_succeeded;
}

#define assert_contains(text, part) ck_assert_msg(strstr(text, part), "'%s' is not in: %s", part, text)

START_TEST(layers_are_tried_from_the_top)
{
    Bench bench;
    bench_begin(&bench, -1);
    assert_contains(explain(&bench, "G_CTPOP", "s32"), ": legal (");
    gisel_rules_extend(bench.rules);
    gisel_lower_for(gisel_rules_for(bench.rules, G_CTPOP), s32);
    assert_contains(explain(&bench, "G_CTPOP", "s32"), "s32: lower (lower_for at ");
    assert_contains(bench.text, "tests/legalizer/rules/test_rule_api.c:");
    assert_contains(explain(&bench, "G_CTPOP", "s8"), "s8: widen_scalar");
    gisel_rules_clear(bench.rules);
    assert_contains(explain(&bench, "G_CTPOP", "s32"), "s32: no rule matches");
    bench_finish(&bench);
}
END_TEST

START_TEST(a_set_grows_and_is_shared)
{
    Bench bench;
    bench_begin(&bench, -1);
    gisel_rules_extend(bench.rules);
    gisel_unsupported_for(gisel_rules_for(bench.rules, G_ADD), s8);
    gisel_unsupported_for(gisel_rules_for(bench.rules, G_ADD), s16);
    gisel_alias_action_definitions(bench.rules, G_ADD, G_XOR);
    assert_contains(explain(&bench, "G_XOR", "s8"), "s8: unsupported");
    assert_contains(explain(&bench, "G_XOR", "s16"), "s16: unsupported");
    ck_assert_ptr_null(gisel_rules_for(bench.rules, G_ADD));
    assert_contains(gisel_context_error(bench.context), "G_ADD has a set at ");
    bench_finish(&bench);
}
END_TEST

static bool has_size(void *bits, const gisel_query *query)
{
    return query->opcode == G_SUB && query->types[0] == GISEL_SCALAR(*(unsigned *)bits);
}

static gisel_type doubled(void *user, const gisel_query *query, unsigned *index)
{
    *index = user ? 7 : 0;
    return query->types[0] == s8 ? s16 : GISEL_NO_TYPE;
}

/* a - b is ~(~a + b). */
static bool subtract_by_adding(void *count, gisel_instruction *instruction)
{
    gisel_function *function = gisel_block_function(gisel_instruction_block(instruction));
    gisel_register ones = gisel_instruction_constant(instruction, s32, -1),
                   value = gisel_instruction_operand(instruction, 1).reg;
    value = gisel_instruction_compute(instruction, G_XOR, s32, (gisel_register[]){value, ones}, 2);
    value = gisel_instruction_compute(
        instruction, G_ADD, s32, (gisel_register[]){value, gisel_instruction_operand(instruction, 2).reg}, 2);
    value = gisel_instruction_compute(instruction, G_XOR, s32, (gisel_register[]){value, ones}, 2);
    gisel_register_replace(function, gisel_instruction_operand(instruction, 0).reg, value);
    gisel_instruction_erase(instruction);
    ++*(unsigned *)count;
    return true;
}

START_TEST(callbacks_and_actions_serve_c_and_files)
{
    static const char file[] = "extends: lanai\nsets:\n- ops: [G_SUB]\n  rules:\n"
                               "  - widen_scalar_if: [{callback: is_byte}, {callback: doubled}]\n"
                               "  - custom_for: {types: [s32], action: by_adding}\n";
    Bench bench;
    bench_begin(&bench, -1);
    unsigned bits = 8, count = 0;
    const gisel_predicate *is_byte = gisel_predicate_callback(bench.rules, "is_byte", has_size, &bits);
    const gisel_mutation *to_double = gisel_mutation_callback(bench.rules, "doubled", doubled, NULL);
    gisel_rules_register_action(bench.rules, "by_adding", subtract_by_adding, &count);
    if (_i) {
        ck_assert(gisel_rules_read(bench.rules, "file", file, strlen(file)));
    } else {
        gisel_rules_extend(bench.rules);
        gisel_rule_set *set = gisel_rules_for(bench.rules, G_SUB);
        gisel_widen_scalar_if(set, is_byte, to_double);
        gisel_custom_for(set, "by_adding", s32);
    }
    assert_contains(explain(&bench, "G_SUB", "s8"), "G_SUB s8: widen_scalar type 0 to s16");
    assert_contains(bench.text, "G_SUB s32: custom by_adding");
    ck_assert(gisel_rules_dump(bench.rules, &bench.output));
    assert_contains(bench.text, "{predicate: {callback: is_byte}, mutation: {callback: doubled}}");
    ck_assert_msg(legalize(&bench), "%s", gisel_context_error(bench.context));
    ck_assert(strstr(bench.text, "G_ADD") && !strstr(bench.text, "G_SUB"));
    ck_assert_uint_eq(count, 2);
    bench_finish(&bench);
}
END_TEST

START_TEST(a_callback_may_answer_nonsense)
{
    Bench bench;
    bench_begin(&bench, -1);
    gisel_rules_extend(bench.rules);
    gisel_narrow_scalar(gisel_rules_for(bench.rules, G_SUB), 0,
                        gisel_mutation_callback(bench.rules, "wrong", doubled, &bench));
    assert_contains(explain(&bench, "G_SUB", "s8"), "an invalid mutation");
    bench_finish(&bench);
}
END_TEST

static const char *make_mistake(gisel_rules *rules, gisel_rule_set *set, int number)
{
    const gisel_predicate *deep = gisel_is_scalar(rules, 0);
    switch (number) {
    case 0: gisel_min_scalar(set, 1, s32); return "G_SUB has no type index 1";
    case 1: gisel_min_scalar(set, 300, s32); return "'index' of min_scalar must be from 0 to 2";
    case 2: gisel_min_scalar(set, 0, GISEL_VECTOR(2, s32)); return "must be a scalar";
    case 3: gisel_legal_for(set, s32, 5); return "made of valid types";
    case 4: gisel_legal_for_pairs(set, s32); return "a list of types, of pairs or of triples";
    case 5: gisel_legal_if(set, NULL); return "must be a predicate";
    case 6: gisel_widen_scalar_if(set, deep, NULL); return "must be a mutation";
    case 7: gisel_custom(set, "refusal"); return "the nearest is 'refuse'";
    case 8: gisel_rules_for(rules, COPY); return "only a generic opcode";
    case 9: gisel_rules_for(rules, 5000); return "only a generic opcode";
    case 10: gisel_alias_action_definitions(rules, G_MUL, G_AND); return "G_MUL has no set to share";
    case 11:
        gisel_rules_register_action(rules, "a: b", subtract_by_adding, NULL);
        return "cannot name a custom action";
    case 12: gisel_rules_have_feature(rules, "v12"); return "the nearest is 'v11'";
    case 13: gisel_min_scalar(gisel_when(set, false), 2, s32); return "G_SUB has no type index 2";
    case 14: gisel_atomic_ordering_at_least_or_stronger_than(rules, 0, NULL); return "an atomic ordering";
    default:
        while (deep)
            deep = gisel_pred_not(rules, deep);
        return "nested deeper than the limit";
    }
}

START_TEST(a_mistake_is_located_and_spoils_the_rules)
{
    Bench bench;
    bench_begin(&bench, -1);
    gisel_rules_extend(bench.rules);
    const char *message = make_mistake(bench.rules, gisel_rules_for(bench.rules, G_SUB), _i);
    ck_assert_ptr_nonnull(gisel_context_error(bench.context));
    assert_contains(gisel_context_error(bench.context), message);
    assert_contains(gisel_context_error(bench.context), "test_rule_api.c:");
    ck_assert(!legalize(&bench));
    assert_contains(gisel_context_error(bench.context), "rules cannot be used");
    bench_finish(&bench);
}
END_TEST

static const char small_file[] =
    "features: {fast: true}\n"
    "expansions:\n  twice:\n    operands: [r, a, b]\n    body: |\n"
    "      %w:_(s(2 * bits(%a))) = G_ZEXT %a ; comment\n"
    "      %low, %high = G_UNMERGE_VALUES %w\n"
    "      %c = G_ICMP intpred(eq), %high, repeat(0x55, log2(256)) / (1 << 2)\n"
    "      %r = G_SELECT %c, %low, %b\n"
    "sets:\n"
    "  - ops: [G_SUB, G_ADD]\n    when: [+fast]\n    rules:\n"
    "      - custom_for: {types: [s32, <2 x s8>], action: twice}\n"
    "      - widen_scalar_if: [{any: [{size_is: [0, 8]}]}, {change_to: [0, s32]}]\n"
    "      - clamp_scalar: {index: 0, min: s32, max: s32}\n"
    "  - {ops: G_OR, alias_of: G_SUB}\n";

static bool use_everything(Bench *bench, const char *file, size_t length)
{
    gisel_table_options table = {sizeof table, (const char *[]){"G_SUB", "s8", "s32"}, 3, true};
    return bench->rules && gisel_rules_read(bench->rules, "file", file, length) &&
           gisel_rules_dump(bench->rules, &bench->output) &&
           gisel_rules_trace(bench->rules, &bench->output) && gisel_rules_start_counting(bench->rules) &&
           gisel_rules_explain(bench->rules, table.words, 2, &bench->output, NULL) &&
           gisel_rules_table(bench->rules, &table, &bench->output) &&
           gisel_rules_write_counts(bench->rules, &bench->output);
}

/* A failure may go unnoticed only where it changes nothing, as within a probe that has failed anyway. */
START_TEST(each_allocation_may_fail)
{
    size_t whole_length = 0;
    for (long allocations = -1, left = -1; left < 0 || !allocations; allocations++) {
        Bench bench;
        bench_begin(&bench, allocations);
        bool has_succeeded = use_everything(&bench, small_file, strlen(small_file)) &&
                             gisel_rules_check(bench.rules, &bench.output, NULL);
        left = bench.allocations_left;
        whole_length = allocations < 0 ? bench.length : whole_length;
        ck_assert(has_succeeded ? bench.length == whole_length : left < 0 && allocations >= 0);
        if (!has_succeeded && bench.context)
            assert_contains(gisel_context_error(bench.context), "out of memory");
        bench_finish(&bench);
    }
}
END_TEST

/* Each file has one character cut out, or replaced by another of the file. */
START_TEST(a_damaged_file_is_used_or_refused_with_its_place)
{
    size_t length = strlen(small_file), refused = 0;
    char file[sizeof small_file];
    for (size_t i = 0; i < 2 * length; i++) {
        Bench bench;
        bench_begin(&bench, -1);
        memcpy(file, small_file, sizeof file);
        if (i < length)
            memmove(file + i, file + i + 1, length - i);
        else
            file[i - length] = small_file[i * 7919 % length];
        if (!use_everything(&bench, file, strlen(file))) {
            assert_contains(gisel_context_error(bench.context), "file:");
            refused++;
        }
        bench_finish(&bench);
    }
    ck_assert(refused > length && refused < 2 * length);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, layers_are_tried_from_the_top);
    tcase_add_test(tests, a_set_grows_and_is_shared);
    tcase_add_loop_test(tests, callbacks_and_actions_serve_c_and_files, 0, 2);
    tcase_add_test(tests, a_callback_may_answer_nonsense);
    tcase_add_loop_test(tests, a_mistake_is_located_and_spoils_the_rules, 0, 16);
    tcase_add_test(tests, each_allocation_may_fail);
    tcase_add_test(tests, a_damaged_file_is_used_or_refused_with_its_place);
}
