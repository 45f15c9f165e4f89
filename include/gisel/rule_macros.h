/* Macros that wrap the functions of <gisel/rules.h> for C. They record the file and line of each rule, and
 * take a list as their last arguments. A name in parenthesescalls the plain function. */
#ifndef GISEL_RULE_MACROS_H
#define GISEL_RULE_MACROS_H

#define GISEL_HERE(owner) \
    _Generic(owner, gisel_rules *: gisel_rules_at, default: gisel_rule_set_at)(owner, __FILE__, __LINE__)
#define GISEL_LIST(Element, ...) \
    (Element const[]){__VA_ARGS__}, sizeof((Element const[]){__VA_ARGS__}) / sizeof(Element)
#define GISEL_TYPES(...) GISEL_LIST(gisel_type, __VA_ARGS__)
#define GISEL_FIRST_TWO(first, second, ...) first, second
/* One list of a Cartesian product. */
#define GISEL_ONE_OF(...) {GISEL_TYPES(__VA_ARGS__)}

#define gisel_rules_for(rules, ...) \
    gisel_rules_for_opcodes(GISEL_HERE(rules), GISEL_LIST(gisel_opcode, __VA_ARGS__))
#define gisel_alias_action_definitions(rules, ...) \
    gisel_alias_action_definitions(GISEL_HERE(rules), __VA_ARGS__)
#define gisel_rules_have_feature(rules, ...) gisel_rules_have_feature(GISEL_HERE(rules), __VA_ARGS__)
#define gisel_rules_register_action(rules, ...) gisel_rules_register_action(GISEL_HERE(rules), __VA_ARGS__)
#define gisel_predicate_callback(rules, ...) gisel_predicate_callback(GISEL_HERE(rules), __VA_ARGS__)
#define gisel_mutation_callback(rules, ...) gisel_mutation_callback(GISEL_HERE(rules), __VA_ARGS__)

/* ---- With lists ---- */

#define gisel_legal_for(set, ...) (gisel_legal_for)(GISEL_HERE(set), 1, GISEL_TYPES(__VA_ARGS__))
#define gisel_legal_for_pairs(set, ...) (gisel_legal_for)(GISEL_HERE(set), 2, GISEL_TYPES(__VA_ARGS__))
#define gisel_legal_for_triples(set, ...) (gisel_legal_for)(GISEL_HERE(set), 3, GISEL_TYPES(__VA_ARGS__))
#define gisel_legal_for_type_with_any_imm(set, ...) \
    (gisel_legal_for_type_with_any_imm)(GISEL_HERE(set), 1, GISEL_TYPES(__VA_ARGS__))
#define gisel_legal_for_types_with_mem_desc(set, ...) \
    (gisel_legal_for_types_with_mem_desc)(GISEL_HERE(set), GISEL_TYPES(__VA_ARGS__))
#define gisel_lower_for(set, ...) (gisel_lower_for)(GISEL_HERE(set), 1, GISEL_TYPES(__VA_ARGS__), NULL)
#define gisel_lower_for_pairs(set, ...) (gisel_lower_for)(GISEL_HERE(set), 2, GISEL_TYPES(__VA_ARGS__), NULL)
#define gisel_libcall_for(set, ...) (gisel_libcall_for)(GISEL_HERE(set), 1, GISEL_TYPES(__VA_ARGS__))
#define gisel_libcall_for_pairs(set, ...) (gisel_libcall_for)(GISEL_HERE(set), 2, GISEL_TYPES(__VA_ARGS__))
#define gisel_custom_for(set, action, ...) \
    (gisel_custom_for)(GISEL_HERE(set), 1, GISEL_TYPES(__VA_ARGS__), action)
#define gisel_custom_for_pairs(set, action, ...) \
    (gisel_custom_for)(GISEL_HERE(set), 2, GISEL_TYPES(__VA_ARGS__), action)
#define gisel_unsupported_for(set, ...) gisel_unsupported_for(GISEL_HERE(set), GISEL_TYPES(__VA_ARGS__))
#define gisel_narrow_scalar_for(set, mutation, ...) \
    gisel_narrow_scalar_for(GISEL_HERE(set), GISEL_TYPES(__VA_ARGS__), mutation)

#define gisel_legal_for_cartesian_product(set, ...) \
    gisel_legal_for_cartesian_product(GISEL_HERE(set), GISEL_LIST(gisel_type_list, __VA_ARGS__))
#define gisel_lower_for_cartesian_product(set, ...) \
    gisel_lower_for_cartesian_product(GISEL_HERE(set), GISEL_LIST(gisel_type_list, __VA_ARGS__))
#define gisel_libcall_for_cartesian_product(set, ...) \
    gisel_libcall_for_cartesian_product(GISEL_HERE(set), GISEL_LIST(gisel_type_list, __VA_ARGS__))
#define gisel_custom_for_cartesian_product(set, action, ...) \
    gisel_custom_for_cartesian_product(GISEL_HERE(set), GISEL_LIST(gisel_type_list, __VA_ARGS__), action)

#define gisel_all(rules, ...) gisel_all(rules, GISEL_LIST(const gisel_predicate *, __VA_ARGS__))
#define gisel_any(rules, ...) gisel_any(rules, GISEL_LIST(const gisel_predicate *, __VA_ARGS__))
#define gisel_type_in_set(rules, index, ...) gisel_type_in_set(rules, index, GISEL_TYPES(__VA_ARGS__))
#define gisel_type_pair_in_set(rules, index, other, ...) \
    gisel_type_pair_in_set(rules, index, other, GISEL_TYPES(__VA_ARGS__))
#define gisel_type_tuple_in_set(rules, index, other, third, ...) \
    gisel_type_tuple_in_set(rules, index, other, third, GISEL_TYPES(__VA_ARGS__))
#define gisel_type_pair_and_mem_desc_in_set(rules, index, other, access, ...) \
    gisel_type_pair_and_mem_desc_in_set(rules, index, other, access, GISEL_TYPES(__VA_ARGS__))

/* ---- With a last argument that may be left out ---- */

#define gisel_lower_if(set, ...) gisel_lower_if(GISEL_HERE(set), GISEL_FIRST_TWO(__VA_ARGS__, NULL, NULL))
#define gisel_is_pointer(rules, ...) gisel_is_pointer(rules, GISEL_FIRST_TWO(__VA_ARGS__, GISEL_ANY_SPACE, 0))

/* ---- A method if it is given a set, and a mutation if it is given the rules ---- */

#define GISEL_EITHER(name, owner) _Generic(owner, gisel_rules *: name##_mutation, default: name)
#define gisel_scalarize(owner, ...) GISEL_EITHER(gisel_scalarize, owner)(GISEL_HERE(owner), __VA_ARGS__)
#define gisel_widen_scalar_or_elt_to_next_pow2(owner, ...) \
    GISEL_EITHER(gisel_widen_scalar_or_elt_to_next_pow2, owner)(GISEL_HERE(owner), __VA_ARGS__)
#define gisel_more_elements_to_next_pow2(owner, ...) \
    GISEL_EITHER(gisel_more_elements_to_next_pow2, owner)(GISEL_HERE(owner), __VA_ARGS__)

/* ---- The rest ---- */

#define gisel_always_legal(set) gisel_always_legal(GISEL_HERE(set))
#define gisel_legal_if(set, ...) gisel_legal_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_lower(set) gisel_lower(GISEL_HERE(set))
#define gisel_lower_if_mem_size_not_pow2(set) gisel_lower_if_mem_size_not_pow2(GISEL_HERE(set))
#define gisel_lower_if_mem_size_not_byte_size_pow2(set) \
    gisel_lower_if_mem_size_not_byte_size_pow2(GISEL_HERE(set))
#define gisel_libcall(set) gisel_libcall(GISEL_HERE(set))
#define gisel_libcall_if(set, ...) gisel_libcall_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_custom(set, ...) gisel_custom(GISEL_HERE(set), __VA_ARGS__)
#define gisel_custom_if(set, ...) gisel_custom_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_unsupported(set) gisel_unsupported(GISEL_HERE(set))
#define gisel_unsupported_if(set, ...) gisel_unsupported_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_unsupported_if_mem_size_not_pow2(set) gisel_unsupported_if_mem_size_not_pow2(GISEL_HERE(set))
#define gisel_bitcast_if(set, ...) gisel_bitcast_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_widen_scalar_if(set, ...) gisel_widen_scalar_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_narrow_scalar_if(set, ...) gisel_narrow_scalar_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_narrow_scalar(set, ...) gisel_narrow_scalar(GISEL_HERE(set), __VA_ARGS__)
#define gisel_min_scalar(set, ...) gisel_min_scalar(GISEL_HERE(set), __VA_ARGS__)
#define gisel_min_scalar_if(set, ...) gisel_min_scalar_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_max_scalar(set, ...) gisel_max_scalar(GISEL_HERE(set), __VA_ARGS__)
#define gisel_max_scalar_if(set, ...) gisel_max_scalar_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_min_scalar_or_elt(set, ...) gisel_min_scalar_or_elt(GISEL_HERE(set), __VA_ARGS__)
#define gisel_min_scalar_or_elt_if(set, ...) gisel_min_scalar_or_elt_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_max_scalar_or_elt(set, ...) gisel_max_scalar_or_elt(GISEL_HERE(set), __VA_ARGS__)
#define gisel_widen_scalar_to_next_pow2(set, ...) \
    gisel_widen_scalar_to_next_pow2(GISEL_HERE(set), __VA_ARGS__)
#define gisel_widen_scalar_or_elt_to_next_pow2_or_min_size(set, ...) \
    gisel_widen_scalar_or_elt_to_next_pow2_or_min_size(GISEL_HERE(set), __VA_ARGS__)
#define gisel_widen_scalar_to_next_multiple_of(set, ...) \
    gisel_widen_scalar_to_next_multiple_of(GISEL_HERE(set), __VA_ARGS__)
#define gisel_min_scalar_same_as(set, ...) gisel_min_scalar_same_as(GISEL_HERE(set), __VA_ARGS__)
#define gisel_max_scalar_same_as(set, ...) gisel_max_scalar_same_as(GISEL_HERE(set), __VA_ARGS__)
#define gisel_min_scalar_elt_same_as_if(set, ...) \
    gisel_min_scalar_elt_same_as_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_max_scalar_elt_same_as_if(set, ...) \
    gisel_max_scalar_elt_same_as_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_widen_vector_elts_to_vector_min_size(set, ...) \
    gisel_widen_vector_elts_to_vector_min_size(GISEL_HERE(set), __VA_ARGS__)
#define gisel_more_elements_if(set, ...) gisel_more_elements_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_fewer_elements_if(set, ...) gisel_fewer_elements_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_scalarize_if(set, ...) gisel_scalarize_if(GISEL_HERE(set), __VA_ARGS__)
#define gisel_clamp_min_num_elements(set, ...) gisel_clamp_min_num_elements(GISEL_HERE(set), __VA_ARGS__)
#define gisel_clamp_max_num_elements(set, ...) gisel_clamp_max_num_elements(GISEL_HERE(set), __VA_ARGS__)
#define gisel_align_num_elements_to(set, ...) gisel_align_num_elements_to(GISEL_HERE(set), __VA_ARGS__)
#define gisel_clamp_scalar(set, ...) gisel_clamp_scalar(GISEL_HERE(set), __VA_ARGS__)
#define gisel_clamp_scalar_or_elt(set, ...) gisel_clamp_scalar_or_elt(GISEL_HERE(set), __VA_ARGS__)
#define gisel_scalar_same_size_as(set, ...) gisel_scalar_same_size_as(GISEL_HERE(set), __VA_ARGS__)
#define gisel_clamp_num_elements(set, ...) gisel_clamp_num_elements(GISEL_HERE(set), __VA_ARGS__)
#define gisel_clamp_max_num_elements_strict(set, ...) \
    gisel_clamp_max_num_elements_strict(GISEL_HERE(set), __VA_ARGS__)

#endif
