/* The target `generic`, which is the base of every description, and the hooks that its files name. */
#ifndef TARGETS_GENERIC_H
#define TARGETS_GENERIC_H

#include "combiner/hooks.h"
#include "isel/select.h"
#include "legalizer/rules/rules.h"

extern const Target generic_target;

/* The rules for a machine with a C library, for what a description's own rules leave out: `extends: generic`.
 */
void define_default_rules(Rules *rules, const Module *module);
/* The same for a machine in a file, with defaults for every other opcode too. */
void define_machine_rules(Rules *rules, const Module *module);

#endif
