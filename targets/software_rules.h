/* The default rules for what a target does in software: floating point, vectors and atomics. */
#ifndef TARGETS_SOFTWARE_RULES_H
#define TARGETS_SOFTWARE_RULES_H

#include "legalizer/rules/rules.h"

/* Defines the rules for floating point, G_BITCAST, the opcodes that exist only for vectors, and hints that
 * can be dropped. It also registers the custom action "refuse", which reports that the target has no such
 * operation. */
void define_software_rules(Rules *rules, const Module *module);
/* Adds a rule that reports an atomic access which is wider than `bits`, misaligned, or not a power of two of
 * bytes. define_software_rules must have run first. */
void refuse_atomics_beyond(RuleSet *set, uint32_t bits);
/* Defines atomics, traps and variadic arguments for a target that has a C library and a stack, but no atomic
 * instructions. */
void define_library_rules(Rules *rules);

#endif
