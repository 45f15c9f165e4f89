/* Atomics, bulk memory and the state of the machine. Targets build their custom actions from some of these.
 */
#ifndef LEGALIZER_ACTIONS_RUNTIME_H
#define LEGALIZER_ACTIONS_RUNTIME_H

#include "legalizer/actions/rebuild.h"

/* ---- atomics.c ---- */

bool lower_atomic(Legalizer *legalizer, Instruction *instruction);
bool widen_atomic(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);
/* Does an update of one or two bytes on the aligned 32-bit word that holds them. */
bool update_containing_word(Legalizer *legalizer, Instruction *instruction);
/* A G_ATOMICRMW_* opcode. Returns the old value. */
Register build_atomic_update(Builder *b, Opcode opcode, Value address, Value operand, MemOperand access);
/* Whether a G_FENCE orders only what one thread does, so that it binds the compiler alone. */
bool is_single_thread_fence(const Instruction *fence);

/* ---- atomic_calls.c ---- */

const char *atomic_routine(const Function *function, const Instruction *instruction);
bool call_atomic_routine(Legalizer *legalizer, Instruction *instruction, const char *name);

/* ---- bulk_memory.c ---- */

/* In line, whatever the length. */
bool lower_bulk_memory(Legalizer *legalizer, Instruction *instruction);
/* The stores that this would take; UINT64_MAX if the length is not constant. */
uint64_t bulk_store_count(const Function *function, const Instruction *instruction);
bool resize_bulk_operand(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);

/* ---- machine_state.c ---- */

bool lower_machine_state(Legalizer *legalizer, Instruction *instruction);

typedef struct NamedRegister {
    const char *name;
    Register reg;
    bool is_writable;
} NamedRegister;

/* G_READ_REGISTER or G_WRITE_REGISTER as a copy. It fails the context for a name that is not in the table. */
bool copy_named_register(Legalizer *legalizer, Instruction *instruction, const NamedRegister *table,
                         size_t count);
/* Of a G_INTRINSIC or its kin. */
Text intrinsic_name(const Instruction *instruction);
/* The argument of llvm.frameaddress or llvm.returnaddress. False if the instruction is not that intrinsic. */
bool is_frame_intrinsic(const Function *function, const Instruction *instruction, const char *name,
                        uint64_t *depth);

#endif
