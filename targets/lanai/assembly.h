/* How Lanai's operands are written. */
#ifndef TARGETS_LANAI_ASSEMBLY_H
#define TARGETS_LANAI_ASSEMBLY_H

#include "codegen/mc/target_mc.h"

extern const Notation lanai_register;
/* A number or an address, all of it. */
extern const Notation lanai_number;
/* Sixteen bits, written as the word that they stand for. The other half of a mask is all ones. */
extern const Notation lanai_low, lanai_high, lanai_low_mask, lanai_high_mask;
/* `eq`; and `.eq`, or nothing for always. */
extern const Notation lanai_condition, lanai_condition_suffix;
/* A base, an offset and a mode: `-4[%fp]` or `[--%sp]`; and `[%r3 add %r9]`. */
extern const Notation lanai_displaced, lanai_indexed;

bool lanai_is_register_name(Text name);
bool lanai_is_reserved_word(Text name);
/* Lists what the text of the instruction relies on. */
void lanai_prepare_listing(Object *object, const MCInstruction *instruction);
void lanai_print_address(Buffer *text, Text base, int64_t offset);

/* An access without an offset has neither bit of the mode set, as LLVM encodes it. */
int64_t lanai_access_mode(bool has_offset, bool updates_before, bool updates_after);

#endif
