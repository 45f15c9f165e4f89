/* The instructions that stand for an integer opcode at a width. */
#ifndef RULECHECK_PROVE_INSTANCES_H
#define RULECHECK_PROVE_INSTANCES_H

#include "rulecheck/harness.h"

typedef ARRAY(Subject) SubjectList;

bool is_provable(Opcode opcode);
/* All are valid instructions, so there may be none. One with a flag follows its twin without. */
SubjectList subjects_for(Arena *arena, Prober *prober, Opcode opcode, uint32_t width);

#endif
