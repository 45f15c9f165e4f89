/* The instructions that stand for an integer opcode at a width. */
#ifndef LEGALIZER_ANALYSIS_SUBJECTS_H
#define LEGALIZER_ANALYSIS_SUBJECTS_H

#include "legalizer/analysis/probe.h"

typedef ARRAY(Subject) SubjectList;

bool is_provable(Opcode opcode);
/* All are valid instructions, so there may be none. One with a flag follows its twin without. */
SubjectList subjects_for(Arena *arena, Prober *prober, Opcode opcode, uint32_t width);

#endif
