/* The queries that analyses ask: which make sense, and how one is completed from a single type. */
#ifndef RULECHECK_QUERIES_H
#define RULECHECK_QUERIES_H

#include "rulecheck/harness.h"

/* Whether the index is that of a condition, a carry or a mask, which starts out as s1. */
bool is_flag_index(Opcode opcode, unsigned index);
/* A quick test, which the verifier refines. It also rules out what the verifier allows but no program has,
 * such as floats of 13 bits. */
bool query_makes_sense(const LegalityQuery *query);

/* Fills in the types that a subject lacks with the most usual ones that give a valid instruction. False if
 * none do. */
bool complete_subject(Prober *prober, Subject *subject);
/* The index that a lone type stands for: that of the values compared in G_ICMP, or of the offset in
 * G_PTR_ADD. */
unsigned principal_index(Opcode opcode, Type type);

#endif
