/* The notations of Lanai's operands in assembly text. */
#ifndef TARGETS_LANAI_ASSEMBLY_H
#define TARGETS_LANAI_ASSEMBLY_H

#include "codegen/mc/target_mc.h"

extern const Notation lanai_register;
/* A number, or a whole address. */
extern const Notation lanai_number;
/* A 16-bit immediate, written as the 32-bit word that it stands for. The other half of that word is zero, or
 * all ones for the mask of an AND. */
extern const Notation lanai_low, lanai_high, lanai_low_mask, lanai_high_mask;
/* A condition: `eq`; or as a suffix `.eq`, which is omitted for "always". */
extern const Notation lanai_condition, lanai_condition_suffix;
/* An address of three operands (base, offset, mode): `-4[%fp]` or `[--%sp]`; and `[%r3 add %r9]`. */
extern const Notation lanai_displaced, lanai_indexed;

bool lanai_is_register_name(Text name);
bool lanai_is_reserved_word(Text name);
/* Lists the directive, if any, that must precede the instruction in assembly text. */
void lanai_prepare_listing(Object *object, const MCInstruction *instruction);
void lanai_print_address(Buffer *text, Text base, int64_t offset);

/* Returns the bits P and Q of a mode. An access without an offset has neither, as LLVM encodes it. */
int64_t lanai_access_mode(bool has_offset, bool updates_before, bool updates_after);

#endif
