/* Rules for what neither machine has. */
#ifndef TARGETS_SOFTWARE_RULES_H
#define TARGETS_SOFTWARE_RULES_H

#include "legalizer/rules/rules.h"

/* Floating point, G_BITCAST, the opcodes that exist only for vectors, and hints that can be dropped. It also
 * registers the custom action "refuse", which says that an instruction has no meaning on the target. */
void define_software_rules(Rules *rules, const Module *module);
/* After the above: refuses an atomic access that is wider than this, of an odd size, or under-aligned. */
void refuse_atomics_beyond(RuleSet *set, uint32_t bits);
/* For a machine with a C library and a stack, but no atomic instruction: atomics, traps and variadics. */
void define_library_rules(Rules *rules);

#endif
