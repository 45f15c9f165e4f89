/* Types as rule files and command lines write them. */
#ifndef LEGALIZER_FILE_TYPE_TEXT_H
#define LEGALIZER_FILE_TYPE_TEXT_H

#include "legalizer/rules/rules.h"

/* s32, p0, <4 x s8> or <vscale x 4 x s8>, and the last two also as v4s8 and nxv4s8. Anything else fails the
 * rules and gives NO_TYPE. */
Type read_type_text(Rules *rules, Text text);

#endif
