/* Enumerates the instances of an opcode that are proved at one type. The manual calls them forms. */
#ifndef RULECHECK_PROVE_INSTANCES_H
#define RULECHECK_PROVE_INSTANCES_H

#include "rulecheck/harness.h"
#include "rulecheck/samples.h"

typedef ARRAY(Instance) InstanceList;

enum { MOST_PROVED_BITS = 2048 }; /* Bounds the size of formulas, and of a harness's inputs. */

static inline bool is_provable_type(Type type)
{
    return type_is_valid(type) && !type_is_scalable(type) && type_bits(type) <= MOST_PROVED_BITS;
}

bool is_provable(Opcode opcode);
/* Lists only valid instructions, so perhaps none. Instances with a flag follow the same one without flags.
 * With `is_thorough`, or if the opcode has a user's action, scales and offsets take every value. */
InstanceList instances_of(Arena *arena, HarnessFactory *factory, Opcode opcode, Type type, bool is_thorough);
/* Whether that list would have any, found faster. */
bool has_instances(Arena *arena, HarnessFactory *factory, Opcode opcode, Type type);

#endif
