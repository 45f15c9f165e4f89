/* The machine verifier: checks the rules of MIR for the stage that a function says it has reached. */
#ifndef MIR_VERIFY_VERIFY_H
#define MIR_VERIFY_VERIFY_H

#include "mir/function.h"

/* Fails the context at the first violation. A function that passes cannot crash a pass. Legality is left for
 * the legalizer to check. `when`, such as "after legalizer", ends the message; it may be NULL. */
bool verify_function(Function *function, const char *when);
/* Checks only the operands of one instruction, and their types. */
bool verify_instruction(Function *function, const Instruction *instruction);
/* Tests whether a generic opcode can have this kind of type at a type index, whatever its other types are. */
bool type_suits_index(Opcode opcode, unsigned index, Type type);

#endif
