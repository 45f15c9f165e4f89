/* Legalization rules: which instructions a target supports, and how to turn all others into those.
 *
 *     set = gisel_rules_for(rules, G_ADD, G_SUB);
 *     gisel_legal_for(set, s32, s64);
 *     gisel_clamp_scalar(set, 0, s32, s64);
 *
 * The first rule that matches an instruction gives one step, and the instructions that the step creates are
 * looked up again from the first rule. The names are those of LLVM's LegalizerInfo.h; docs/rules.md says what
 * each means.
 *
 * The module owns its rules, and they own all sets, predicates and mutations. Lists and names are copied. A
 * mistake fails the context. After that these functions return and accept NULL, so one look at
 * gisel_context_error at the end is enough. In C, <gisel/rule_macros.h> wraps the functions. */
#ifndef GISEL_RULES_H
#define GISEL_RULES_H

#include <gisel/mir.h>

typedef struct gisel_rules gisel_rules;
typedef struct gisel_rule_set gisel_rule_set;
typedef struct gisel_predicate gisel_predicate;
typedef struct gisel_mutation gisel_mutation;

/* ---- A module's rules ---- */

/* The rules start as those of the options' rule file, or else as the target's, or else empty. */
GISEL_API gisel_rules *gisel_module_rules(gisel_module *module);
/* Gives the sets that are created from now on priority over the existing sets. */
GISEL_API void gisel_rules_extend(gisel_rules *rules);
/* Drops all sets. Registered predicates, mutations and actions stay. */
GISEL_API void gisel_rules_clear(gisel_rules *rules);
/* Both replace the existing sets by those of a rule file. `name` is for messages. */
GISEL_API bool gisel_rules_read(gisel_rules *rules, const char *name, const char *text, size_t length);
GISEL_API bool gisel_rules_read_file(gisel_rules *rules, const char *path);

/* These add to the module's target, as the keys `patterns`, `combines` and `instructions` of a rule file do;
 * docs/rewrites.md describes the rows. The added rewrites are tried first, in the order of the calls, and
 * replace the target's rewrites of the same name. After a mistake the module can only be destroyed. */
GISEL_API bool gisel_rules_add_pattern(gisel_rules *rules, const char *name, const char *row);
GISEL_API bool gisel_rules_add_combine(gisel_rules *rules, const char *name, const char *row);

typedef struct gisel_instruction_description {
    size_t size;
    const char *operands; /* Such as "dst = dst, src". */
    const char *syntax;   /* Such as "$dst += $src". Without it the instruction has no encoding. */
    uint64_t bits;        /* The encoding, with zeros for the operands. */
    unsigned bytes;       /* By default, the size of the target's shortest instruction. */
    const char *means;    /* Such as "dst = G_ADD(dst, src)". May be NULL. */
} gisel_instruction_description;

GISEL_API bool gisel_rules_add_instruction(gisel_rules *rules, const char *name,
                                           const gisel_instruction_description *description);

/* Tests whether the module's cpu and attributes provide a feature, such as "alu32" or "v4". */
GISEL_API bool gisel_rules_have_feature(gisel_rules *rules, const char *name);

/* ---- Sets ---- */

/* Creates a set that these opcodes share. For a single opcode that has a set to itself, returns that set. */
GISEL_API gisel_rule_set *gisel_rules_for_opcodes(gisel_rules *rules, const gisel_opcode *opcodes,
                                                  size_t count);
/* Makes `alias` share the set of `opcode`. */
GISEL_API void gisel_alias_action_definitions(gisel_rules *rules, gisel_opcode opcode, gisel_opcode alias);
/* Returns `set` if the condition is true, and otherwise a dummy set that ignores the rules added to it. */
GISEL_API gisel_rule_set *gisel_when(gisel_rule_set *set, bool condition);
/* Both set the source position of later rules, and return their first argument. `file` must outlive them. */
GISEL_API gisel_rules *gisel_rules_at(gisel_rules *rules, const char *file, unsigned line);
GISEL_API gisel_rule_set *gisel_rule_set_at(gisel_rule_set *set, const char *file, unsigned line);

/* ---- Callbacks, which rule files can use by name ---- */

/* All that rules can see of an instruction. Unused type indices are GISEL_NO_TYPE. */
typedef struct gisel_query {
    size_t size;
    gisel_opcode opcode;
    gisel_type types[3];
    gisel_type memory_type; /* The fields from here on describe the first memory operand. */
    uint32_t alignment_bits;
    const char *ordering, *failure_ordering; /* As in MIR, such as "acquire"; NULL unless atomic. */
} gisel_query;

/* Results are cached, so a predicate or a mutation must depend on nothing but the query. */
typedef bool gisel_predicate_function(void *user, const gisel_query *query);
/* Sets `*index` to the type index to change, and returns its new type. */
typedef gisel_type gisel_mutation_function(void *user, const gisel_query *query, unsigned *index);
/* Rewrites the instruction with <gisel/mir.h>, or accepts it unchanged. Returns false on failure. */
typedef bool gisel_action_function(void *user, gisel_instruction *instruction);

GISEL_API const gisel_predicate *gisel_predicate_callback(gisel_rules *rules, const char *name,
                                                          gisel_predicate_function *function, void *user);
GISEL_API const gisel_mutation *gisel_mutation_callback(gisel_rules *rules, const char *name,
                                                        gisel_mutation_function *function, void *user);
GISEL_API void gisel_rules_register_action(gisel_rules *rules, const char *name,
                                           gisel_action_function *function, void *user);

/* ---- Methods. Each entry of a list with a `width` is that many types, for as many type indices. ---- */

typedef struct gisel_type_list {
    const gisel_type *types;
    size_t count;
} gisel_type_list;

/* In place of a mutation's type or count, this stands for the type or count at another type index. */
#define GISEL_TYPE_OF(index) ((gisel_type)1 << 63 | (gisel_type)(index))
#define GISEL_ANY_SPACE (~0U)

GISEL_API void gisel_always_legal(gisel_rule_set *set);
GISEL_API void gisel_legal_if(gisel_rule_set *set, const gisel_predicate *predicate);
GISEL_API void gisel_legal_for(gisel_rule_set *set, unsigned width, const gisel_type *types, size_t count);
GISEL_API void gisel_legal_for_cartesian_product(gisel_rule_set *set, const gisel_type_list *lists,
                                                 size_t count);
GISEL_API void gisel_legal_for_type_with_any_imm(gisel_rule_set *set, unsigned width, const gisel_type *types,
                                                 size_t count);
/* Entries of four: type 0, type 1, the type in memory, and the least alignment in bits. */
GISEL_API void gisel_legal_for_types_with_mem_desc(gisel_rule_set *set, const gisel_type *accesses,
                                                   size_t count);
GISEL_API void gisel_lower(gisel_rule_set *set);
/* The mutation of these two may be NULL. */
GISEL_API void gisel_lower_if(gisel_rule_set *set, const gisel_predicate *predicate,
                              const gisel_mutation *mutation);
GISEL_API void gisel_lower_for(gisel_rule_set *set, unsigned width, const gisel_type *types, size_t count,
                               const gisel_mutation *mutation);
GISEL_API void gisel_lower_for_cartesian_product(gisel_rule_set *set, const gisel_type_list *lists,
                                                 size_t count);
GISEL_API void gisel_lower_if_mem_size_not_pow2(gisel_rule_set *set);
GISEL_API void gisel_lower_if_mem_size_not_byte_size_pow2(gisel_rule_set *set);
GISEL_API void gisel_libcall(gisel_rule_set *set);
GISEL_API void gisel_libcall_if(gisel_rule_set *set, const gisel_predicate *predicate);
GISEL_API void gisel_libcall_for(gisel_rule_set *set, unsigned width, const gisel_type *types, size_t count);
GISEL_API void gisel_libcall_for_cartesian_product(gisel_rule_set *set, const gisel_type_list *lists,
                                                   size_t count);
/* `action` is the name of a registered action. */
GISEL_API void gisel_custom(gisel_rule_set *set, const char *action);
GISEL_API void gisel_custom_if(gisel_rule_set *set, const gisel_predicate *predicate, const char *action);
GISEL_API void gisel_custom_for(gisel_rule_set *set, unsigned width, const gisel_type *types, size_t count,
                                const char *action);
GISEL_API void gisel_custom_for_cartesian_product(gisel_rule_set *set, const gisel_type_list *lists,
                                                  size_t count, const char *action);
GISEL_API void gisel_unsupported(gisel_rule_set *set);
GISEL_API void gisel_unsupported_if(gisel_rule_set *set, const gisel_predicate *predicate);
GISEL_API void gisel_unsupported_for(gisel_rule_set *set, const gisel_type *types, size_t count);
GISEL_API void gisel_unsupported_if_mem_size_not_pow2(gisel_rule_set *set);
GISEL_API void gisel_bitcast_if(gisel_rule_set *set, const gisel_predicate *predicate,
                                const gisel_mutation *mutation);
GISEL_API void gisel_widen_scalar_if(gisel_rule_set *set, const gisel_predicate *predicate,
                                     const gisel_mutation *mutation);
GISEL_API void gisel_narrow_scalar_if(gisel_rule_set *set, const gisel_predicate *predicate,
                                      const gisel_mutation *mutation);
GISEL_API void gisel_narrow_scalar_for(gisel_rule_set *set, const gisel_type *pairs, size_t count,
                                       const gisel_mutation *mutation);
GISEL_API void gisel_narrow_scalar(gisel_rule_set *set, unsigned index, const gisel_mutation *mutation);
GISEL_API void gisel_min_scalar(gisel_rule_set *set, unsigned index, gisel_type type);
GISEL_API void gisel_min_scalar_if(gisel_rule_set *set, const gisel_predicate *predicate, unsigned index,
                                   gisel_type type);
GISEL_API void gisel_max_scalar(gisel_rule_set *set, unsigned index, gisel_type type);
GISEL_API void gisel_max_scalar_if(gisel_rule_set *set, const gisel_predicate *predicate, unsigned index,
                                   gisel_type type);
GISEL_API void gisel_min_scalar_or_elt(gisel_rule_set *set, unsigned index, gisel_type type);
GISEL_API void gisel_min_scalar_or_elt_if(gisel_rule_set *set, const gisel_predicate *predicate,
                                          unsigned index, gisel_type type);
GISEL_API void gisel_max_scalar_or_elt(gisel_rule_set *set, unsigned index, gisel_type type);
GISEL_API void gisel_widen_scalar_to_next_pow2(gisel_rule_set *set, unsigned index, unsigned min);
GISEL_API void gisel_widen_scalar_or_elt_to_next_pow2(gisel_rule_set *set, unsigned index, unsigned min);
GISEL_API void gisel_widen_scalar_or_elt_to_next_pow2_or_min_size(gisel_rule_set *set, unsigned index,
                                                                  unsigned min);
GISEL_API void gisel_widen_scalar_to_next_multiple_of(gisel_rule_set *set, unsigned index, unsigned bits);
GISEL_API void gisel_min_scalar_same_as(gisel_rule_set *set, unsigned index, unsigned other);
GISEL_API void gisel_max_scalar_same_as(gisel_rule_set *set, unsigned index, unsigned other);
GISEL_API void gisel_min_scalar_elt_same_as_if(gisel_rule_set *set, const gisel_predicate *predicate,
                                               unsigned index, unsigned other);
GISEL_API void gisel_max_scalar_elt_same_as_if(gisel_rule_set *set, const gisel_predicate *predicate,
                                               unsigned index, unsigned other);
GISEL_API void gisel_widen_vector_elts_to_vector_min_size(gisel_rule_set *set, unsigned index, unsigned bits);
GISEL_API void gisel_more_elements_if(gisel_rule_set *set, const gisel_predicate *predicate,
                                      const gisel_mutation *mutation);
GISEL_API void gisel_fewer_elements_if(gisel_rule_set *set, const gisel_predicate *predicate,
                                       const gisel_mutation *mutation);
GISEL_API void gisel_scalarize(gisel_rule_set *set, unsigned index);
GISEL_API void gisel_scalarize_if(gisel_rule_set *set, const gisel_predicate *predicate, unsigned index);
GISEL_API void gisel_more_elements_to_next_pow2(gisel_rule_set *set, unsigned index);
GISEL_API void gisel_clamp_min_num_elements(gisel_rule_set *set, unsigned index, gisel_type element,
                                            unsigned count);
GISEL_API void gisel_clamp_max_num_elements(gisel_rule_set *set, unsigned index, gisel_type element,
                                            unsigned count);
GISEL_API void gisel_align_num_elements_to(gisel_rule_set *set, unsigned index, gisel_type element,
                                           unsigned count);
GISEL_API void gisel_clamp_scalar(gisel_rule_set *set, unsigned index, gisel_type min, gisel_type max);
GISEL_API void gisel_clamp_scalar_or_elt(gisel_rule_set *set, unsigned index, gisel_type min, gisel_type max);
GISEL_API void gisel_scalar_same_size_as(gisel_rule_set *set, unsigned index, unsigned other);
GISEL_API void gisel_clamp_num_elements(gisel_rule_set *set, unsigned index, gisel_type min, gisel_type max);
GISEL_API void gisel_clamp_max_num_elements_strict(gisel_rule_set *set, unsigned index, gisel_type element,
                                                   unsigned count);

/* ---- Predicates ---- */

GISEL_API const gisel_predicate *gisel_all(gisel_rules *rules, const gisel_predicate *const *predicates,
                                           size_t count);
GISEL_API const gisel_predicate *gisel_any(gisel_rules *rules, const gisel_predicate *const *predicates,
                                           size_t count);
GISEL_API const gisel_predicate *gisel_pred_not(gisel_rules *rules, const gisel_predicate *predicate);
GISEL_API const gisel_predicate *gisel_type_is(gisel_rules *rules, unsigned index, gisel_type type);
GISEL_API const gisel_predicate *gisel_type_is_not(gisel_rules *rules, unsigned index, gisel_type type);
GISEL_API const gisel_predicate *gisel_type_in_set(gisel_rules *rules, unsigned index,
                                                   const gisel_type *types, size_t count);
GISEL_API const gisel_predicate *gisel_type_pair_in_set(gisel_rules *rules, unsigned index, unsigned other,
                                                        const gisel_type *pairs, size_t count);
GISEL_API const gisel_predicate *gisel_type_tuple_in_set(gisel_rules *rules, unsigned index, unsigned other,
                                                         unsigned third, const gisel_type *triples,
                                                         size_t count);
GISEL_API const gisel_predicate *gisel_type_pair_and_mem_desc_in_set(gisel_rules *rules, unsigned index,
                                                                     unsigned other, unsigned access,
                                                                     const gisel_type *accesses,
                                                                     size_t count);
GISEL_API const gisel_predicate *gisel_is_scalar(gisel_rules *rules, unsigned index);
GISEL_API const gisel_predicate *gisel_is_vector(gisel_rules *rules, unsigned index);
GISEL_API const gisel_predicate *gisel_is_pointer(gisel_rules *rules, unsigned index, unsigned space);
GISEL_API const gisel_predicate *gisel_is_pointer_vector(gisel_rules *rules, unsigned index);
GISEL_API const gisel_predicate *gisel_element_type_is(gisel_rules *rules, unsigned index, gisel_type type);
GISEL_API const gisel_predicate *gisel_scalar_narrower_than(gisel_rules *rules, unsigned index,
                                                            unsigned bits);
GISEL_API const gisel_predicate *gisel_scalar_wider_than(gisel_rules *rules, unsigned index, unsigned bits);
GISEL_API const gisel_predicate *gisel_scalar_or_elt_narrower_than(gisel_rules *rules, unsigned index,
                                                                   unsigned bits);
GISEL_API const gisel_predicate *gisel_scalar_or_elt_wider_than(gisel_rules *rules, unsigned index,
                                                                unsigned bits);
GISEL_API const gisel_predicate *gisel_scalar_or_elt_size_not_pow2(gisel_rules *rules, unsigned index);
GISEL_API const gisel_predicate *gisel_size_not_pow2(gisel_rules *rules, unsigned index);
GISEL_API const gisel_predicate *gisel_size_not_multiple_of(gisel_rules *rules, unsigned index,
                                                            unsigned bits);
GISEL_API const gisel_predicate *gisel_size_is(gisel_rules *rules, unsigned index, unsigned bits);
GISEL_API const gisel_predicate *gisel_same_size(gisel_rules *rules, unsigned index, unsigned other);
GISEL_API const gisel_predicate *gisel_larger_than(gisel_rules *rules, unsigned index, unsigned other);
GISEL_API const gisel_predicate *gisel_smaller_than(gisel_rules *rules, unsigned index, unsigned other);
GISEL_API const gisel_predicate *gisel_num_elements_not_pow2(gisel_rules *rules, unsigned index);
GISEL_API const gisel_predicate *gisel_vector_element_count_is_greater_than(gisel_rules *rules,
                                                                            unsigned index, unsigned count);
GISEL_API const gisel_predicate *
gisel_vector_element_count_is_less_than_or_equal_to(gisel_rules *rules, unsigned index, unsigned count);
GISEL_API const gisel_predicate *gisel_mem_size_in_bytes_not_pow2(gisel_rules *rules, unsigned access);
GISEL_API const gisel_predicate *gisel_mem_size_not_byte_size_pow2(gisel_rules *rules, unsigned access);
GISEL_API const gisel_predicate *
gisel_atomic_ordering_at_least_or_stronger_than(gisel_rules *rules, unsigned access, const char *ordering);
GISEL_API const gisel_predicate *gisel_mem_size_at_most(gisel_rules *rules, unsigned access, unsigned bits);
GISEL_API const gisel_predicate *gisel_mem_is_aligned(gisel_rules *rules, unsigned access);

/* ---- Mutations. Three have the name of a method, and a suffix that C callers may leave out. ---- */

GISEL_API const gisel_mutation *gisel_change_to(gisel_rules *rules, unsigned index, gisel_type type);
GISEL_API const gisel_mutation *gisel_change_element_to(gisel_rules *rules, unsigned index, gisel_type type);
GISEL_API const gisel_mutation *gisel_change_element_count_to(gisel_rules *rules, unsigned index,
                                                              uint64_t count);
GISEL_API const gisel_mutation *gisel_change_element_size_to(gisel_rules *rules, unsigned index,
                                                             unsigned other);
GISEL_API const gisel_mutation *gisel_widen_scalar_or_elt_to_next_pow2_mutation(gisel_rules *rules,
                                                                                unsigned index, unsigned min);
GISEL_API const gisel_mutation *gisel_widen_scalar_or_elt_to_next_multiple_of(gisel_rules *rules,
                                                                              unsigned index, unsigned bits);
GISEL_API const gisel_mutation *gisel_more_elements_to_next_pow2_mutation(gisel_rules *rules, unsigned index,
                                                                          unsigned min);
GISEL_API const gisel_mutation *gisel_scalarize_mutation(gisel_rules *rules, unsigned index);

#ifndef __cplusplus
#include <gisel/rule_macros.h>
#endif

#endif
