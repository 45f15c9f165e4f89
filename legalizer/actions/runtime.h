/* The actions on atomics, bulk memory and machine state, and the helpers from which targets build their
 * custom actions for those opcodes. */
#ifndef LEGALIZER_ACTIONS_RUNTIME_H
#define LEGALIZER_ACTIONS_RUNTIME_H

#include "legalizer/actions/helpers.h"

/* atomics.c */
TypeAction widen_atomic, bitcast_atomic;
LowerAction lower_atomic;
/* Performs an atomic update of one or two bytes on the aligned 32-bit word that holds them. */
LowerAction update_containing_word;
/* Builds a G_ATOMICRMW_* instruction, and returns the old value. */
Register build_atomic_update(Builder *b, Opcode opcode, Value address, Value operand, MemOperand access);
/* Tests whether a G_FENCE has the scope `singlethread`, so that it restricts only the compiler. */
bool is_single_thread_fence(const Instruction *fence);

/* bulk_memory.c */
TypeAction resize_bulk_operand;
LowerAction lower_bulk_memory;
/* Lowers a G_MEMCPY or the like if at most `most_stores` stores do it, and otherwise calls the library. */
bool lower_short_bulk_memory(Legalizer *legalizer, Instruction *instruction, uint64_t most_stores);

/* machine_state.c */
TypeAction widen_state_operand, narrow_allocation_size;
LowerAction lower_va_start, lower_va_arg, lower_stack_pointer, lower_stack_allocation, lower_get_rounding;

/* A physical register that llvm.read_register, and perhaps llvm.write_register, may name. */
typedef struct NamedRegister {
    const char *name;
    Register reg;
    bool is_writable;
} NamedRegister;

/* Replaces a G_READ_REGISTER or G_WRITE_REGISTER with a copy. A name that the table lacks is an error. */
bool copy_named_register(Legalizer *legalizer, Instruction *instruction, const NamedRegister *table,
                         size_t count);
/* Returns the name of the intrinsic that a G_INTRINSIC, or a variant of that opcode, calls. */
Text intrinsic_name(const Instruction *instruction);
/* Tests whether the instruction calls the intrinsic `name`, llvm.frameaddress or llvm.returnaddress, and sets
 * `depth` to its argument. */
bool is_frame_intrinsic(const Function *function, const Instruction *instruction, const char *name,
                        uint64_t *depth);
/* Tests whether the instruction calls llvm.frameaddress or llvm.returnaddress, on a target whose convention
 * has a frame pointer. */
bool reads_frame_record(const Function *function, const Instruction *instruction);
/* Lowers llvm.frameaddress or llvm.returnaddress by walking the chain of frame records. */
LowerAction lower_frame_intrinsic;

#endif
