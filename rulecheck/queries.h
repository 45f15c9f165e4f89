/* Which legality queries make sense to analyse, and how to complete a query from a single type. */
#ifndef RULECHECK_QUERIES_H
#define RULECHECK_QUERIES_H

#include "rulecheck/harness.h"

/* Whether the type index is that of a condition, a carry or a mask, which the translator makes s1. */
bool is_flag_index(Opcode opcode, unsigned index);
/* A quick filter, less exact than the verifier. It also rejects what the verifier allows but no program has,
 * such as floats of 13 bits. */
bool query_makes_sense(const LegalityQuery *query);

/* Fills in the types that an instance lacks with the most usual ones that give a valid instruction. Returns
 * false if there are none. */
bool complete_instance(HarnessFactory *factory, Instance *instance);
/* The type index that a user means by a lone type, such as that of the operands of G_ICMP. */
unsigned principal_index(Opcode opcode, Type type);

#endif
