/* Reads a type as rule files and command lines write it. */
#ifndef LEGALIZER_FILE_TYPE_TEXT_H
#define LEGALIZER_FILE_TYPE_TEXT_H

#include "legalizer/rules/rules.h"

/* Accepts s32, p0, <4 x s8> and <vscale x 4 x s8>, and the last two also as v4s8 and nxv4s8. For any other
 * text it reports an error and returns NO_TYPE. */
Type read_type_text(Rules *rules, Text text);

#endif
