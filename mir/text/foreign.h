/* The tables of a target that gisel knows only from the text that it reads. */
#ifndef MIR_TEXT_FOREIGN_H
#define MIR_TEXT_FOREIGN_H

#include "mir/function.h"

typedef struct ForeignTarget ForeignTarget;

typedef enum NameKind {
    NAME_OPCODE,
    NAME_REGISTER,
    NAME_CLASS,
    NAME_BANK,
    NAME_SUBREGISTER,
    NAME_OPERAND_FLAG,
    NAME_KIND_COUNT,
} NameKind;

/* Adds a row, and returns its number; for an opcode, the opcode. 0 without memory. The name ends in a NUL,
 * and must outlive the module. */
uint32_t foreign_add(ForeignTarget *foreign, NameKind kind, Text name);
/* An instruction with this opcode names a block, so it is taken for a branch. */
void foreign_note_branch(ForeignTarget *foreign, Opcode opcode);

#endif
