/* Every method, predicate and mutation: what it means, and that C and rule files agree on it. */
#include "tests/harness/unit.h"

#include "legalizer/file/rule_file.h"
#include "legalizer/file/type_text.h"
#include "rulecheck/report.h"

#include <gisel/gisel.h>

#include <stdio.h>

typedef struct Bench {
    Context *context;
    Module *module;
    Rules *rules;
    Buffer text;
} Bench;

static Bench bench_begin(void)
{
    Bench bench = {gisel_context_create(NULL)};
    bench.module = gisel_module_read(bench.context, "empty", "", 0,
                                     &(gisel_module_options){sizeof(gisel_module_options), "bpfel"});
    bench.rules = gisel_module_rules(bench.module);
    bench.text = buffer_make(bench.context);
    gisel_rules_clear(bench.rules);
    return bench;
}

static void bench_finish(Bench *bench)
{
    buffer_release(&bench->text);
    gisel_module_destroy(bench->module);
    gisel_context_destroy(bench->context);
}

/* ---- Meaning ---- */

/* `cases` has queries and their answers. A query is its types, then maybe a slash, the type in memory, the
 * alignment in bits and the ordering. An answer is the index and the new type, `yes` if there are none, or
 * `no`. */
typedef struct Example {
    const char *text, *cases;
} Example;

// clang-format off
static const Example methods[] = {
    {"always_legal", "s7=yes"},
    {"legal_if: {is_vector: 0}", "v2s8=yes s16=no"},
    {"legal_for: [s32, p0]", "s32,s128=yes p0=yes s64=no"},
    {"legal_for: [[s32, s8], [s64, s1]]", "s32,s8=yes s32,s1=no s64,s1,s9=yes"},
    {"legal_for: [[s32, s8, s1]]", "s32,s8,s1=yes s32,s8,s8=no"},
    {"legal_for: []", "s32=no"},
    {"legal_for_cartesian_product: [s8, s16]", "s8,s16=yes s16,s16,s1=yes s8,s32=no s32,s8=no"},
    {"legal_for_cartesian_product: [[s8, s16], [p0], [s1, s2]]", "s16,p0,s2=yes s8,s8,s1=no s8,p0,s8=no"},
    {"legal_for_type_with_any_imm: [s32]", "s32=yes s8=no"},
    {"legal_for_types_with_mem_desc: [[s32, p0, s16, 16]]",
     "s32,p0/s16,16=yes s32,p0/v2s8,64,seq_cst=yes s32,p0/s16,8=no s32,p0/s8,16=no s32,p1/s16,16=no"},
    {"lower", "s7=yes"},
    {"lower_if: {is_scalar: 0}", "s7=yes p0=no"},
    {"lower_if: {predicate: {is_scalar: 0}, mutation: {change_to: [0, s8]}}", "s7=0:s8"},
    {"lower_for: [[s8, s1]]", "s8,s1=yes s8,s8=no"},
    {"lower_for_cartesian_product: [[s8], [s1, s2]]", "s8,s2=yes s2,s8=no"},
    {"lower_if_mem_size_not_pow2", "s32/s24,8=yes s32/s1,8=no s32/s16,8=no s32/s17,8=yes s32/s15,8=no"},
    {"lower_if_mem_size_not_byte_size_pow2", "s32/s24,8=yes s32/s1,8=yes s32/s16,8=no s32/s15,8=yes"},
    {"libcall", "s7=yes"},
    {"libcall_if: {size_is: [0, 64]}", "p0=yes s32=no"},
    {"libcall_for: [s64]", "s64=yes p0=no"},
    {"libcall_for_cartesian_product: [[s32, s64]]", "s32,s64=yes s32,s8=no"},
    {"custom: refuse", "s7=yes"},
    {"custom_if: [{is_scalar: 1}, refuse]", "p0,s1=yes s1,p0=no"},
    {"custom_for: {types: [s8], action: refuse}", "s8=yes s9=no"},
    {"custom_for_cartesian_product: {lists: [[s8], [s9]], action: refuse}", "s8,s9=yes s9,s8=no"},
    {"unsupported", "s7=yes"},
    {"unsupported_if: {is_scalar: 0}", "s7=yes p0=no"},
    {"unsupported_for: [s7]", "s7=yes s8,s7=no"},
    {"unsupported_if_mem_size_not_pow2", "s32/s24,8=yes s32/s1,8=no"},
    {"bitcast_if: [{is_vector: 0}, {change_to: [0, s32]}]", "v4s8=0:s32 s32=no"},
    {"widen_scalar_if: [{is_scalar: 0}, {change_to: [1, s64]}]", "s8,s8=1:s64 p0,s8=no"},
    {"narrow_scalar_if: [{is_scalar: 0}, {change_to: [0, s8]}]", "s16=0:s8 p0=no"},
    {"narrow_scalar_for: {types: [[s64, s16]], mutation: {change_to: [0, s32]}}", "s64,s16=0:s32 s64,s8=no"},
    {"narrow_scalar: [1, {change_to: [1, s8]}]", "p0,s64=1:s8 s64,p0=no"},
    {"min_scalar: [1, s32]", "s1,s31=1:s32 s1,s32=no s1,v2s8=no"},
    {"min_scalar_if: [{is_pointer: 1}, 0, s32]", "s8,p0=0:s32 s8,s8=no s32,p0=no"},
    {"max_scalar: [0, s32]", "s33=0:s32 s32=no p0=no v2s64=no"},
    {"max_scalar_if: [{is_pointer: 1}, 0, s32]", "s64,p0=0:s32 s64,s8=no s32,p0=no"},
    {"clamp_scalar: [0, s32, s64]", "s31=0:s32 s32=no s48=no s64=no s65=0:s64"},
    {"min_scalar_or_elt: [0, s128]", "s8=0:s128 v2s8=0:v2s128 p0=0:s128 s128=no"},
    {"min_scalar_or_elt_if: [{is_vector: 0}, 0, s16]", "v2s8=0:v2s16 s8=no v2s16=no"},
    {"max_scalar_or_elt: [0, s16]", "s17=0:s16 v3s32=0:v3s16 v3s16=no"},
    {"clamp_scalar_or_elt: [0, s16, s32]", "v2s8=0:v2s16 v2s24=no v2s64=0:v2s32"},
    {"widen_scalar_to_next_pow2: 0", "s3=0:s4 s65=0:s128 s1=no v2s3=no"},
    {"widen_scalar_to_next_pow2: [0, 32]", "s3=0:s32 s33=0:s64 s1=no s8=no"},
    {"widen_scalar_or_elt_to_next_pow2: [0, 8]", "v2s3=0:v2s8 s9=0:s16 v3s4=no"},
    {"widen_scalar_or_elt_to_next_pow2_or_min_size: [0, 8]", "v2s3=0:v2s8 v3s4=0:v3s8 s1=0:s8 s9=0:s16 s8=no"},
    {"widen_scalar_to_next_multiple_of: [0, 32]", "s65=0:s96 s96=no v2s8=no"},
    {"min_scalar_same_as: [0, 1]", "s8,v2s16=0:s16 v2s8,s32=0:v2s32 v2s8,s16=no s16,v2s16=no"},
    {"max_scalar_same_as: [0, 1]", "s32,v2s16=0:s16 v2s16,s24=0:v2s24 s16,v4s16=no"},
    {"scalar_same_size_as: [1, 0]", "s32,s8=1:s32 s32,s64=1:s32 p0,s64=no"},
    {"min_scalar_elt_same_as_if: [{is_vector: 1}, 0, 1]", "v2s1,v2p0=0:v2s64 s1,v4s8=0:v4s8 s1,s8=no v2s8,v2s8=no"},
    {"max_scalar_elt_same_as_if: [{is_vector: 1}, 0, 1]", "v2s64,v2s8=0:v2s8 s64,s8=no v2s8,v2s8=no"},
    {"widen_vector_elts_to_vector_min_size: [0, 64]", "v4s8=0:v4s16 v2s32=no s8=no nxv2s8=no"},
    {"more_elements_if: [{is_scalar: 0}, {change_element_count_to: [0, 2]}]", "s8=0:v2s8 v2s8=no"},
    {"fewer_elements_if: [{is_vector: 0}, {change_element_count_to: [0, 2]}]", "v4s8=0:v2s8 s8=no"},
    {"scalarize: 1", "s1,v2p0=1:p0 s1,nxv2s8=1:s8 v2s1,s8=no"},
    {"scalarize_if: [{size_is: [0, 16]}, 0]", "v2s8=0:s8 v4s8=no s16=no"},
    {"more_elements_to_next_pow2: 0", "v3s8=0:v4s8 v5p0=0:v8p0 v4s8=no s24=no nxv3s8=no"},
    {"clamp_min_num_elements: [0, s8, 8]", "v2s8=0:v8s8 v8s8=no v2s16=no s8=no"},
    {"clamp_max_num_elements: [0, s8, 8]", "v9s8=0:v8s8 v8s8=no v9s16=no"},
    {"clamp_max_num_elements: [0, p0, 1]", "v2p0=0:p0 v2s64=no"},
    {"clamp_num_elements: [0, v2s32, v4s32]", "v5s32=0:v4s32 v3s32=no v5s8=no"},
    {"clamp_num_elements: [0, <4 x s8>, <8 x s8>]", "v3s8=0:v4s8"},
    {"align_num_elements_to: [0, s8, 4]", "v5s8=0:v8s8 v8s8=no v5s16=no"},
    {"clamp_max_num_elements_strict: [0, s8, 4]", "v5s8=0:v8s8 v8s8=0:v4s8 v4s8=no"},
};

static const Example predicates[] = {
    {"all: [{is_scalar: 0}, {is_pointer: 1}]", "s8,p0=yes s8,s8=no p0,p0=no"},
    {"any: [{is_scalar: 0}, {is_pointer: 1}]", "s8,s8=yes p0,p0=yes p0,s8=no"},
    {"pred_not: {is_scalar: 0}", "p0=yes s8=no"},
    {"type_is: [1, s64]", "s1,s64=yes s64,p0=no"},
    {"type_is_not: [0, s64]", "p0=yes s64=no"},
    {"type_in_set: [2, [s8, s16]]", "s1,s1,s16=yes s8,s8,s1=no"},
    {"type_pair_in_set: [2, 0, [[s8, s16]]]", "s16,s1,s8=yes s8,s16,s16=no"},
    {"type_tuple_in_set: [2, 1, 0, [[s1, s2, s3]]]", "s3,s2,s1=yes s1,s2,s3=no"},
    {"type_pair_and_mem_desc_in_set: [1, 0, 0, [[s32, p0, s8, 8]]]", "p0,s32/s8,8=yes s32,p0/s8,8=no p0,s32/s16,8=no"},
    {"is_scalar: 0", "s1=yes p0=no v2s1=no"},
    {"is_vector: 0", "v2s1=yes nxv1s8=yes s1=no"},
    {"is_pointer: 0", "p0=yes p3=yes s64=no v2p0=no"},
    {"is_pointer: [0, 0]", "p0=yes p3=no"},
    {"is_pointer_vector: 0", "v2p0=yes p0=no v2s64=no"},
    {"element_type_is: [0, s8]", "v2s8=yes s8=no v2s16=no"},
    {"scalar_narrower_than: [0, 128]", "s127=yes s128=no p0=no v2s1=no"},
    {"scalar_wider_than: [0, 32]", "s33=yes s32=no p0=no v2s64=no"},
    {"scalar_or_elt_narrower_than: [0, 65]", "s64=yes p0=yes v4s64=yes v2s65=no"},
    {"scalar_or_elt_wider_than: [0, 32]", "s33=yes p0=yes v2s33=yes v4s32=no"},
    {"scalar_or_elt_size_not_pow2: 0", "s3=yes v2s3=yes v3s4=no"},
    {"size_not_pow2: 0", "s3=yes s1=no v3s4=no"},
    {"size_not_multiple_of: [0, 16]", "s24=yes s48=no v3s8=no"},
    {"size_is: [0, 64]", "s64=yes p0=yes v2s32=yes v2s64=no"},
    {"same_size: [0, 1]", "p0,v2s32=yes s32,v2s32=no"},
    {"larger_than: [0, 1]", "v2s32,s48=yes s64,p0=no"},
    {"smaller_than: [0, 1]", "s48,v2s32=yes s64,p0=no"},
    {"num_elements_not_pow2: 0", "v3s8=yes v4s3=no s24=no nxv3s8=no"},
    {"vector_element_count_is_greater_than: [0, 2]", "v3s8=yes v2s8=no s8=no"},
    {"vector_element_count_is_less_than_or_equal_to: [0, 2]", "v2s8=yes v3s8=no s8=no"},
    {"mem_size_in_bytes_not_pow2: 0", "s32/s24,8=yes s32/s1,8=no"},
    {"mem_size_not_byte_size_pow2: 0", "s32/s24,8=yes s32/s1,8=yes s32/s4,8=yes s32/s8,8=no"},
    {"atomic_ordering_at_least_or_stronger_than: [0, acquire]",
     "s8/s8,8,acquire=yes s8/s8,8,acq_rel=yes s8/s8,8,seq_cst=yes s8/s8,8,release=no s8/s8,8,monotonic=no s8/s8,8=no"},
    {"atomic_ordering_at_least_or_stronger_than: [0, release]", "s8/s8,8,release=yes s8/s8,8,acquire=no"},
    {"mem_size_at_most: [0, 16]", "s32/s16,8=yes s32/s17,8=no"},
    {"mem_is_aligned: 0", "s32/s16,16=yes s32/s32,16=no"},
};

static const Example mutations[] = {
    {"change_to: [1, v2s8]", "s1,s1=1:v2s8"},
    {"change_to: [0, type(2)]", "s1,s1,p0=0:p0"},
    {"change_element_to: [0, p0]", "v2s64=0:v2p0 s8=0:p0"},
    {"change_element_to: [0, type(1)]", "nxv2s8,s16=0:nxv2s16 s8,v2s8=0:v2s8"},
    {"change_element_count_to: [0, 1]", "v4s8=0:s8"},
    {"change_element_count_to: [0, type(1)]", "v4s8,v2s1=0:v2s8 v4s8,s1=0:s8 p0,v3s1=0:v3p0"},
    {"change_element_size_to: [0, 1]", "v4s8,v2p0=0:v4s64 p0,s8=0:s8"},
    {"widen_scalar_or_elt_to_next_pow2: [0, 8]", "v2s1=0:v2s8 s17=0:s32"},
    {"widen_scalar_or_elt_to_next_multiple_of: [0, 24]", "v2s25=0:v2s48"},
    {"more_elements_to_next_pow2: [0, 4]", "v2s8=0:v4s8 v5s8=0:v8s8"},
    {"scalarize: 0", "v2p0=0:p0"},
};
// clang-format on

static LegalityQuery read_query(Rules *rules, Text text)
{
    LegalityQuery query = {.opcode = G_INDEXED_LOAD};
    Text types = text_split(&text, '/');
    for (unsigned i = 0; types.length; i++)
        query.types[i] = read_type_text(rules, text_split(&types, ','));
    uint64_t alignment = 0;
    if (text.length) {
        query.memory_type = read_type_text(rules, text_split(&text, ','));
        ck_assert(text_to_unsigned(text_split(&text, ','), &alignment));
        query.ordering = text.length ? (uint8_t)rule_ordering_from_name(text) : 0;
    }
    query.alignment_bits = (uint32_t)alignment;
    return query;
}

static void check_cases(Rules *rules, const Example *example)
{
    for (Text rest = text_of(example->cases); rest.length;) {
        Text answer = text_split(&rest, ' '), asked = text_split(&answer, '=');
        LegalityQuery query = read_query(rules, asked);
        LegalizeStep step = rules_get_action(rules, &query);
        bool agrees = text_is(answer, "no")    ? !step.rule
                      : text_is(answer, "yes") ? step.rule && !step.type
                                               : step.rule && step.index == answer.data[0] - '0' &&
                                                     step.type == read_type_text(rules, text_drop(answer, 2));
        ck_assert_msg(agrees, "%s on %.*s does not give %.*s", example->text, TEXT_FORMAT(asked),
                      TEXT_FORMAT(answer));
    }
}

/* A method's name tells its action. */
static bool has_its_action(const Rule *rule)
{
    static const char *const marks[] = {"legal",
                                        "widen min_scalar",
                                        "narrow max_scalar",
                                        "more_ _min_num align_",
                                        "fewer_ scalarize _max_num",
                                        "bitcast",
                                        "lower",
                                        "libcall",
                                        "custom",
                                        "unsupported"};
    char mark[32];
    for (Text rest = text_of(marks[rule->action]); rest.length;) {
        Text word = text_split(&rest, ' ');
        (void)snprintf(mark, sizeof mark, "%.*s", TEXT_FORMAT(word));
        if (strstr(rule->expr->op->name, mark))
            return true;
    }
    return false;
}

START_TEST(each_operator_has_its_meaning)
{
    static const struct {
        const Example *examples;
        size_t count;
        const char *before, *after;
        unsigned operator_count;
    } kinds[] = {{methods, COUNT_OF(methods), "", "", 58},
                 {predicates, COUNT_OF(predicates), "legal_if: {", "}", 31 + 2},
                 {mutations, COUNT_OF(mutations), "bitcast_if: [{all: []}, {", "}]", 8}};
    Bench bench = bench_begin();
    bool is_tried[OPERATOR_COUNT] = {0};
    unsigned operator_count = 0;
    for (const Example *example = kinds[_i].examples; example < kinds[_i].examples + kinds[_i].count;
         example++) {
        bench.text.length = 0;
        put_format(&bench.text, "sets:\n- ops: G_INDEXED_LOAD\n  rules:\n  - %s%s%s", kinds[_i].before,
                   example->text, kinds[_i].after);
        for (unsigned pass = 0; pass < 2; pass++) { /* The second reads what the first has printed. */
            ck_assert_msg(gisel_rules_read(bench.rules, "test", bench.text.data, bench.text.length), "%s",
                          gisel_context_error(bench.context));
            check_cases(bench.rules, example);
            bench.text.length = 0;
            print_sets(&bench.text, bench.rules);
        }
        FOR_EACH_RULE (at, bench.rules, G_INDEXED_LOAD) {
            const RuleExpr *method = at.rule->written;
            const RuleOperator *op = (_i == OPERATOR_METHOD      ? method
                                      : _i == OPERATOR_PREDICATE ? method->predicate
                                                                 : method->mutation)
                                         ->op;
            ck_assert_msg(has_its_action(at.rule), "%s has the action %s", example->text,
                          action_name(at.rule->action));
            operator_count += !is_tried[op - rule_operators];
            is_tried[op - rule_operators] = true;
        }
    }
    ck_assert_uint_eq(operator_count, kinds[_i].operator_count);
    bench_finish(&bench);
}
END_TEST

/* ---- C ---- */

#define p0 GISEL_POINTER(0, 64)

/* One operator for each way to pass an argument, and each macro that does more than note the line. */
static void build_in_c(Rules *rules, RuleSet *set)
{
    const gisel_predicate *scalar = gisel_is_scalar(rules, 0);
    const gisel_mutation *to_byte = gisel_change_to(rules, 0, s8);
    gisel_legal_for(set, s8, p0);
    gisel_legal_for_pairs(set, s8, s16);
    gisel_legal_for_triples(set, s8, s16, s32);
    gisel_legal_for_type_with_any_imm(set, s8);
    gisel_legal_for_cartesian_product(set, GISEL_ONE_OF(s8, s16), GISEL_ONE_OF(p0));
    gisel_legal_for_types_with_mem_desc(set, s32, p0, s8, 16);
    gisel_lower_if(set, scalar);
    gisel_lower_if(set, scalar, to_byte);
    gisel_lower_for(set, s1);
    gisel_lower_for_pairs(set, s1, s8);
    gisel_lower_for_cartesian_product(set, GISEL_ONE_OF(s1), GISEL_ONE_OF(s8), GISEL_ONE_OF(s16));
    gisel_libcall_for(set, s1);
    gisel_libcall_for_pairs(set, s1, s8);
    gisel_libcall_for_cartesian_product(set, GISEL_ONE_OF(s1));
    gisel_custom_for(set, "refuse", s1);
    gisel_custom_for_pairs(set, "refuse", s1, s8);
    gisel_custom_for_cartesian_product(set, "refuse", GISEL_ONE_OF(s1));
    gisel_unsupported_for(set, s1, s8);
    gisel_narrow_scalar_for(set, to_byte, s64, s16);
    gisel_min_scalar_if(set, gisel_is_pointer(rules, 1, 3), 2, s16);
    gisel_clamp_scalar(set, 1, s8, s16);
    gisel_clamp_num_elements(set, 0, GISEL_VECTOR(2, s8), GISEL_VECTOR(4, s8));
    gisel_align_num_elements_to(set, 1, p0, 3);
    gisel_widen_scalar_to_next_multiple_of(set, 0, 24);
    gisel_widen_scalar_or_elt_to_next_pow2(set, 1, 8);
    gisel_more_elements_to_next_pow2(set, 2);
    gisel_scalarize(set, 1);
    gisel_widen_scalar_if(set, gisel_type_in_set(rules, 1, s1, s8),
                          gisel_widen_scalar_or_elt_to_next_pow2(rules, 1, 4));
    gisel_more_elements_if(set, gisel_type_pair_in_set(rules, 2, 1, s1, s8),
                           gisel_more_elements_to_next_pow2(rules, 2, 0));
    gisel_fewer_elements_if(set, gisel_type_tuple_in_set(rules, 2, 0, 1, s1, s8, s16),
                            gisel_scalarize(rules, 1));
    gisel_bitcast_if(set, gisel_type_pair_and_mem_desc_in_set(rules, 1, 0, 0, s8, p0, s8, 8),
                     gisel_change_element_count_to(rules, 0, GISEL_TYPE_OF(2)));
    gisel_legal_if(set, gisel_all(rules, gisel_is_pointer(rules, 1),
                                  gisel_any(rules, scalar, gisel_type_is(rules, 2, p0))));
    gisel_unsupported_if(set, gisel_atomic_ordering_at_least_or_stronger_than(rules, 0, "release"));
    gisel_legal_for(gisel_when(set, gisel_rules_have_feature(rules, "v4")), s64);
    gisel_custom(gisel_when(set, gisel_rules_have_feature(rules, "alu32")), "refuse");
}

static const char built_in_c[] =
    "      - legal_for: [s8, p0]\n"
    "      - legal_for: [[s8, s16]]\n"
    "      - legal_for: [[s8, s16, s32]]\n"
    "      - legal_for_type_with_any_imm: [s8]\n"
    "      - legal_for_cartesian_product: [[s8, s16], [p0]]\n"
    "      - legal_for_types_with_mem_desc: [[s32, p0, s8, 16]]\n"
    "      - lower_if: {is_scalar: 0}\n"
    "      - lower_if: {predicate: {is_scalar: 0}, mutation: {change_to: {index: 0, type: s8}}}\n"
    "      - lower_for: [s1]\n"
    "      - lower_for: [[s1, s8]]\n"
    "      - lower_for_cartesian_product: [[s1], [s8], [s16]]\n"
    "      - libcall_for: [s1]\n"
    "      - libcall_for: [[s1, s8]]\n"
    "      - libcall_for_cartesian_product: [[s1]]\n"
    "      - custom_for: {types: [s1], action: refuse}\n"
    "      - custom_for: {types: [[s1, s8]], action: refuse}\n"
    "      - custom_for_cartesian_product: {lists: [[s1]], action: refuse}\n"
    "      - unsupported_for: [s1, s8]\n"
    "      - narrow_scalar_for: {types: [[s64, s16]], mutation: {change_to: {index: 0, type: s8}}}\n"
    "      - min_scalar_if: {predicate: {is_pointer: {index: 1, space: 3}}, index: 2, type: s16}\n"
    "      - clamp_scalar: {index: 1, min: s8, max: s16}\n"
    "      - clamp_num_elements: {index: 0, min: <2 x s8>, max: <4 x s8>}\n"
    "      - align_num_elements_to: {index: 1, element: p0, count: 3}\n"
    "      - widen_scalar_to_next_multiple_of: {index: 0, bits: 24}\n"
    "      - widen_scalar_or_elt_to_next_pow2: {index: 1, min: 8}\n"
    "      - more_elements_to_next_pow2: 2\n"
    "      - scalarize: 1\n"
    "      - widen_scalar_if: {predicate: {type_in_set: {index: 1, types: [s1, s8]}}, "
    "mutation: {widen_scalar_or_elt_to_next_pow2: {index: 1, min: 4}}}\n"
    "      - more_elements_if: {predicate: {type_pair_in_set: {index: 2, other: 1, types: [[s1, s8]]}}, "
    "mutation: {more_elements_to_next_pow2: 2}}\n"
    "      - fewer_elements_if: {predicate: {type_tuple_in_set: {index: 2, other: 0, third: 1, types: [[s1, "
    "s8, s16]]}}, "
    "mutation: {scalarize: 1}}\n"
    "      - bitcast_if: {predicate: {type_pair_and_mem_desc_in_set: {index: 1, other: 0, access: 0, "
    "types: [[s8, p0, s8, 8]]}}, mutation: {change_element_count_to: {index: 0, count: type(2)}}}\n"
    "      - legal_if: {all: [{is_pointer: 1}, {any: [{is_scalar: 0}, {type_is: {index: 2, type: p0}}]}]}\n"
    "      - unsupported_if: {atomic_ordering_at_least_or_stronger_than: {access: 0, ordering: release}}\n"
    "      - custom: refuse\n";

START_TEST(c_builds_what_a_file_says)
{
    Bench bench = bench_begin();
    build_in_c(bench.rules, gisel_rules_for(bench.rules, G_INDEXED_LOAD));
    ck_assert_pstr_eq(gisel_context_error(bench.context), NULL);
    for (unsigned pass = 0; pass < 2; pass++) {
        bench.text.length = 0;
        print_sets(&bench.text, bench.rules);
        ck_assert_str_eq(strstr(buffer_string(&bench.text), "      - "), built_in_c);
        ck_assert(gisel_rules_read(bench.rules, "test", bench.text.data, bench.text.length));
    }
    bench_finish(&bench);
}
END_TEST

START_TEST(the_second_memory_operand_is_the_source)
{
    Bench bench = bench_begin();
    gisel_legal_if(gisel_rules_for(bench.rules, G_MEMCPY), gisel_mem_is_aligned(bench.rules, 1));
    for (unsigned aligned = 0; aligned < 2; aligned++) {
        MemOperand source = mem_operand_make(ACCESS_LOAD, s32, aligned ? 4 : 2),
                   destination = mem_operand_make(ACCESS_STORE, s32, aligned ? 2 : 4);
        LegalityQuery query = {.opcode = G_MEMCPY};
        destination.next = &source;
        query_set_mem_operand(&query, &destination);
        ck_assert_int_eq(rules_get_action(bench.rules, &query).action,
                         aligned ? GISEL_LEGAL : GISEL_UNSUPPORTED);
    }
    bench_finish(&bench);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_operator_has_its_meaning, 0, OPERATOR_KIND_COUNT);
    tcase_add_test(tests, c_builds_what_a_file_says);
    tcase_add_test(tests, the_second_memory_operand_is_the_source);
}
