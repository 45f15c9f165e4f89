/* The actions on vectors. By convention, split_* implements fewer_elements and pad_* more_elements.
 * Throughout, a scalar counts as a vector of one lane. Arrays of registers lie in the function's arena, and
 * are NULL if memory has run out. */
#ifndef LEGALIZER_ACTIONS_VECTOR_VECTOR_H
#define LEGALIZER_ACTIONS_VECTOR_VECTOR_H

#include "legalizer/actions/helpers.h"

/* lanewise.c */
TypeAction resize_lanewise, bitcast_phi;
/* element_count.c */
TypeAction split_merge, split_unmerge, split_bitcast, pad_lane_access, pad_shuffle, pad_merge, pad_bitcast;
/* load_store.c */
TypeAction split_load_store, pad_load_store, bitcast_load_store;
/* reductions.c */
TypeAction widen_reduction, split_reduction, pad_reduction;
LowerAction lower_reduction;
/* permute.c */
TypeAction widen_all_lanes, widen_lane_access, narrow_lane_access, widen_build_vector, widen_compress;
LowerAction lower_extract_lane, lower_insert_lane, lower_shuffle, lower_subvector, lower_vector_unmerge,
    lower_to_build_vector, lower_build_vector, lower_compress;
/* bitcast.c */
TypeAction bitcast_operands, bitcast_logic, bitcast_select, bitcast_lane_access, bitcast_concatenation;
LowerAction lower_bitcast, lower_through_integer;

/* Unmerges a vector into a new array of its lanes. */
static inline Register *lanes_of(Builder *b, Value vector)
{
    return build_unmerge(b, type_element(type_of(b, vector)), vector);
}

/* Splits a vector into pieces of `lanes` lanes each. The last piece may be shorter. */
Register *split_vector(Builder *b, Value vector, uint32_t lanes);
/* Concatenates pieces to a vector of the type. Lanes beyond its length are dropped. */
Register join_vector(Builder *b, Type type, const Register *pieces, uint32_t count);
/* Extends a vector to `lanes` lanes. The new lanes hold `filler`, or are undefined if that is NO_REGISTER. */
Register pad_vector(Builder *b, Value vector, uint32_t lanes, Value filler);

#endif
