/* Enumerates the instances of an integer opcode that are proved at one width. The manual calls them forms. */
#ifndef RULECHECK_PROVE_INSTANCES_H
#define RULECHECK_PROVE_INSTANCES_H

#include "rulecheck/harness.h"

typedef ARRAY(Instance) InstanceList;

bool is_provable(Opcode opcode);
/* Lists only valid instructions, so perhaps none. Instances with a flag follow the same one without flags. */
InstanceList instances_of(Arena *arena, HarnessFactory *factory, Opcode opcode, uint32_t width);

#endif
