/* Checks the rules of MIR, for the stage that a function says it has reached. */
#ifndef MIR_VERIFY_VERIFY_H
#define MIR_VERIFY_VERIFY_H

#include "mir/function.h"

/* Fails the context at the first fault. What passes this cannot crash a pass. Legality is for the legalizer
 * to check. `when` ends the message, as in "after legalizer"; it may be NULL. */
bool verify_function(Function *function, const char *when);
/* Just the rules for its operands and their types. */
bool verify_instruction(Function *function, const Instruction *instruction);
/* Whether a generic opcode can have a type of this kind at an index, whatever its other types are. */
bool type_suits_index(Opcode opcode, unsigned index, Type type);

#endif
