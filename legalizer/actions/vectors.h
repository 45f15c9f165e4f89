/* What the actions on vectors share. A scalar counts as a vector of one lane. */
#ifndef LEGALIZER_ACTIONS_VECTORS_H
#define LEGALIZER_ACTIONS_VECTORS_H

#include "legalizer/actions/rebuild.h"

/* A new array in the function's arena; NULL without memory. */
static inline Register *lanes_of(Builder *b, Value vector)
{
    return build_unmerge(b, type_element(type_of(b, vector)), vector);
}

static inline bool has_scalable_type(const Function *function, const Instruction *instruction)
{
    LegalityQuery query = query_of(function, instruction);
    return type_is_scalable(query.types[0] | query.types[1] | query.types[2]);
}

/* ---- reshape.c ---- */

/* Pieces of `lanes` lanes each; the last has what is left. NULL without memory. */
Register *cut_vector(Builder *b, Value vector, uint32_t lanes);
/* The opposite. Pieces may hold more lanes than the type has, and those are dropped. */
Register join_vector(Builder *b, Type type, const Register *pieces, uint32_t count);
/* The new lanes hold `filler`; they are undefined if that is NO_REGISTER. */
Register pad_vector(Builder *b, Value vector, uint32_t lanes, Value filler);
/* A LANEWISE instruction or a G_PHI, done in pieces of this many lanes: fewer than it has, or more. */
bool reshape_lanes(Legalizer *legalizer, Instruction *instruction, unsigned index, uint32_t lanes);
bool bitcast_phi(Legalizer *legalizer, Instruction *phi, Type type);

/* ---- vector_memory.c ---- */

bool split_vector_access(Legalizer *legalizer, Instruction *instruction, uint32_t lanes);
bool bitcast_access(Legalizer *legalizer, Instruction *instruction, Type type);

/* ---- reductions.c ---- */

bool lower_reduction(Legalizer *legalizer, Instruction *instruction);
bool split_reduction(Legalizer *legalizer, Instruction *instruction, uint32_t lanes);
bool pad_reduction(Legalizer *legalizer, Instruction *instruction, uint32_t lanes);
bool widen_reduction(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);

/* ---- lanes.c and bitcast.c ---- */

bool lower_lanes(Legalizer *legalizer, Instruction *instruction);
bool widen_lanes(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);
bool narrow_lanes(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);
bool lower_bitcast(Legalizer *legalizer, Instruction *instruction);
/* G_UNMERGE_VALUES, G_EXTRACT or G_INSERT on a vector, as the same on the integer whose low bits are lane 0.
 */
bool lower_vector_bits(Legalizer *legalizer, Instruction *instruction);

#endif
