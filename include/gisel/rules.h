/* Legalization rules: what a machine can do, and how to reach that from everything else.
 *
 *     set = gisel_rules_for(rules, G_ADD, G_SUB);
 *     gisel_legal_for(set, s32, s64);
 *     gisel_clamp_scalar(set, 0, s32, s64);
 *
 * The first rule that matches an instruction gives one step, and whatever that step makes is asked about
 * again from the first rule. The names are those of LLVM's LegalizerInfo.h. The rules own all sets,
 * predicates and mutations. After an error these functions return NULL and accept it. */
#ifndef GISEL_RULES_H
#define GISEL_RULES_H

#include <gisel/base.h>
#include <gisel/opcode.h>
#include <gisel/type.h>

typedef struct gisel_rules gisel_rules;
typedef struct gisel_rule_set gisel_rule_set;
typedef struct gisel_predicate gisel_predicate;
typedef struct gisel_mutation gisel_mutation;

typedef enum gisel_action {
    GISEL_LEGAL,
    GISEL_WIDEN_SCALAR,
    GISEL_NARROW_SCALAR,
    GISEL_MORE_ELEMENTS,
    GISEL_FEWER_ELEMENTS,
    GISEL_BITCAST,
    GISEL_LOWER,
    GISEL_LIBCALL,
    GISEL_CUSTOM,
    GISEL_UNSUPPORTED,
} gisel_action;

/* One set for all these opcodes. */
GISEL_API gisel_rule_set *gisel_rules_for_opcodes(gisel_rules *rules, const gisel_opcode *opcodes,
                                                  size_t count);
/* Says where the next rules of the set are written. `file` must outlive the rules. Returns the set. */
GISEL_API gisel_rule_set *gisel_rule_set_at(gisel_rule_set *set, const char *file, unsigned line);

/* ---- Rules. A NULL predicate always holds. ---- */

GISEL_API void gisel_rule_add(gisel_rule_set *set, gisel_action action, const gisel_predicate *predicate,
                              const gisel_mutation *mutation);
/* `width` types make one entry of the list, which tests that many type indices. */
GISEL_API void gisel_rule_add_for(gisel_rule_set *set, gisel_action action, unsigned width,
                                  const gisel_type *types, size_t count);
/* `name` is that of a registered action. */
GISEL_API void gisel_custom_if(gisel_rule_set *set, const gisel_predicate *predicate, const char *name);
/* Entries of four: type 0, type 1, the type in memory, and the least alignment in bits. */
GISEL_API void gisel_legal_for_accesses(gisel_rule_set *set, const gisel_type *entries, size_t count);
GISEL_API void gisel_min_scalar(gisel_rule_set *set, unsigned index, gisel_type type);
GISEL_API void gisel_max_scalar(gisel_rule_set *set, unsigned index, gisel_type type);
GISEL_API void gisel_clamp_scalar(gisel_rule_set *set, unsigned index, gisel_type min, gisel_type max);
GISEL_API void gisel_widen_scalar_to_next_pow2(gisel_rule_set *set, unsigned index, unsigned min_bits);
GISEL_API void gisel_widen_scalar_to_next_multiple_of(gisel_rule_set *set, unsigned index, unsigned bits);
GISEL_API void gisel_scalar_same_size_as(gisel_rule_set *set, unsigned index, unsigned other);
GISEL_API void gisel_scalarize(gisel_rule_set *set, unsigned index);

/* ---- Predicates ---- */

GISEL_API const gisel_predicate *gisel_all_of(gisel_rules *rules, const gisel_predicate *const *list,
                                              size_t count);
GISEL_API const gisel_predicate *gisel_any_of(gisel_rules *rules, const gisel_predicate *const *list,
                                              size_t count);
GISEL_API const gisel_predicate *gisel_pred_not(gisel_rules *rules, const gisel_predicate *predicate);
GISEL_API const gisel_predicate *gisel_type_is(gisel_rules *rules, unsigned index, gisel_type type);
GISEL_API const gisel_predicate *gisel_type_in_list(gisel_rules *rules, unsigned index,
                                                    const gisel_type *types, size_t count);
GISEL_API const gisel_predicate *gisel_is_scalar(gisel_rules *rules, unsigned index);
GISEL_API const gisel_predicate *gisel_is_vector(gisel_rules *rules, unsigned index);
GISEL_API const gisel_predicate *gisel_is_pointer(gisel_rules *rules, unsigned index);
GISEL_API const gisel_predicate *gisel_scalar_narrower_than(gisel_rules *rules, unsigned index,
                                                            unsigned bits);
GISEL_API const gisel_predicate *gisel_scalar_wider_than(gisel_rules *rules, unsigned index, unsigned bits);
GISEL_API const gisel_predicate *gisel_size_not_pow2(gisel_rules *rules, unsigned index);
GISEL_API const gisel_predicate *gisel_size_not_multiple_of(gisel_rules *rules, unsigned index,
                                                            unsigned bits);
GISEL_API const gisel_predicate *gisel_larger_than(gisel_rules *rules, unsigned index, unsigned other);
GISEL_API const gisel_predicate *gisel_smaller_than(gisel_rules *rules, unsigned index, unsigned other);
GISEL_API const gisel_predicate *gisel_mem_size_not_byte_size_pow2(gisel_rules *rules, unsigned access);
/* `ordering` is a word of MIR, such as "acquire". */
GISEL_API const gisel_predicate *
gisel_atomic_ordering_at_least_or_stronger_than(gisel_rules *rules, unsigned access, const char *ordering);
/* Two that LLVM lacks: the size in memory is at most this many bits; the access is aligned to its size. */
GISEL_API const gisel_predicate *gisel_mem_size_at_most(gisel_rules *rules, unsigned access, unsigned bits);
GISEL_API const gisel_predicate *gisel_mem_is_aligned(gisel_rules *rules, unsigned access);

/* ---- Mutations ---- */

GISEL_API const gisel_mutation *gisel_change_to(gisel_rules *rules, unsigned index, gisel_type type);

/* ---- The forms to write in C. They take lists as arguments, and note the line of each rule. ---- */

#ifndef __cplusplus
#define GISEL_HERE(set) gisel_rule_set_at(set, __FILE__, __LINE__)
#define GISEL_LIST(Element, ...) \
    (Element const[]){__VA_ARGS__}, sizeof((Element const[]){__VA_ARGS__}) / sizeof(Element)
#define GISEL_TYPES(...) GISEL_LIST(gisel_type, __VA_ARGS__)

#define gisel_rules_for(rules, ...) gisel_rules_for_opcodes(rules, GISEL_LIST(gisel_opcode, __VA_ARGS__))
#define gisel_all(rules, ...) gisel_all_of(rules, GISEL_LIST(const gisel_predicate *, __VA_ARGS__))
#define gisel_any(rules, ...) gisel_any_of(rules, GISEL_LIST(const gisel_predicate *, __VA_ARGS__))
#define gisel_type_in_set(rules, index, ...) gisel_type_in_list(rules, index, GISEL_TYPES(__VA_ARGS__))

#define gisel_always_legal(set) gisel_legal_if(set, NULL)
#define gisel_legal_if(set, predicate) gisel_rule_add(GISEL_HERE(set), GISEL_LEGAL, predicate, NULL)
#define gisel_legal_for(set, ...) \
    gisel_rule_add_for(GISEL_HERE(set), GISEL_LEGAL, 1, GISEL_TYPES(__VA_ARGS__))
#define gisel_legal_for_pairs(set, ...) \
    gisel_rule_add_for(GISEL_HERE(set), GISEL_LEGAL, 2, GISEL_TYPES(__VA_ARGS__))
#define gisel_legal_for_types_with_mem_desc(set, ...) \
    gisel_legal_for_accesses(GISEL_HERE(set), GISEL_TYPES(__VA_ARGS__))
#define gisel_lower(set) gisel_lower_if(set, NULL)
#define gisel_lower_if(set, predicate) gisel_rule_add(GISEL_HERE(set), GISEL_LOWER, predicate, NULL)
#define gisel_lower_for(set, ...) \
    gisel_rule_add_for(GISEL_HERE(set), GISEL_LOWER, 1, GISEL_TYPES(__VA_ARGS__))
#define gisel_libcall(set) gisel_libcall_if(set, NULL)
#define gisel_libcall_if(set, predicate) gisel_rule_add(GISEL_HERE(set), GISEL_LIBCALL, predicate, NULL)
#define gisel_libcall_for(set, ...) \
    gisel_rule_add_for(GISEL_HERE(set), GISEL_LIBCALL, 1, GISEL_TYPES(__VA_ARGS__))
#define gisel_libcall_for_pairs(set, ...) \
    gisel_rule_add_for(GISEL_HERE(set), GISEL_LIBCALL, 2, GISEL_TYPES(__VA_ARGS__))
#define gisel_custom(set, name) gisel_custom_if(set, NULL, name)
#define gisel_custom_if(set, predicate, name) gisel_custom_if(GISEL_HERE(set), predicate, name)
#define gisel_unsupported(set) gisel_unsupported_if(set, NULL)
#define gisel_unsupported_if(set, predicate) \
    gisel_rule_add(GISEL_HERE(set), GISEL_UNSUPPORTED, predicate, NULL)
#define gisel_bitcast_if(set, predicate, mutation) \
    gisel_rule_add(GISEL_HERE(set), GISEL_BITCAST, predicate, mutation)
#define gisel_widen_scalar_if(set, predicate, mutation) \
    gisel_rule_add(GISEL_HERE(set), GISEL_WIDEN_SCALAR, predicate, mutation)
#define gisel_narrow_scalar_if(set, predicate, mutation) \
    gisel_rule_add(GISEL_HERE(set), GISEL_NARROW_SCALAR, predicate, mutation)
#define gisel_more_elements_if(set, predicate, mutation) \
    gisel_rule_add(GISEL_HERE(set), GISEL_MORE_ELEMENTS, predicate, mutation)
#define gisel_fewer_elements_if(set, predicate, mutation) \
    gisel_rule_add(GISEL_HERE(set), GISEL_FEWER_ELEMENTS, predicate, mutation)
#define gisel_min_scalar(set, ...) gisel_min_scalar(GISEL_HERE(set), __VA_ARGS__)
#define gisel_max_scalar(set, ...) gisel_max_scalar(GISEL_HERE(set), __VA_ARGS__)
#define gisel_clamp_scalar(set, ...) gisel_clamp_scalar(GISEL_HERE(set), __VA_ARGS__)
#define gisel_widen_scalar_to_next_pow2(set, ...) \
    gisel_widen_scalar_to_next_pow2(GISEL_HERE(set), __VA_ARGS__)
#define gisel_widen_scalar_to_next_multiple_of(set, ...) \
    gisel_widen_scalar_to_next_multiple_of(GISEL_HERE(set), __VA_ARGS__)
#define gisel_scalar_same_size_as(set, ...) gisel_scalar_same_size_as(GISEL_HERE(set), __VA_ARGS__)
#define gisel_scalarize(set, ...) gisel_scalarize(GISEL_HERE(set), __VA_ARGS__)
#endif

#endif
