/* The parts of arguments and results, and their locations: what the files of call lowering share. */
#ifndef MIR_CALLS_ASSIGN_H
#define MIR_CALLS_ASSIGN_H

#include "mir/builder/calls.h"

/* A register-sized part of a value, and the location that the convention assigns it (LLVM's CCValAssign). */
typedef struct ArgPart {
    Type type;
    Register reg;      /* The virtual register that holds the part; NO_REGISTER until it is received. */
    Register location; /* A physical register, or NO_REGISTER if the part is in memory at `offset`. */
    uint32_t offset;
    bool may_take_register, is_variadic;
    bool is_float;     /* The part is a whole lane, in a float register. */
    bool starts_pair;  /* See Convention.aligns_pairs. */
    bool is_reference; /* The part is the address of the value. */
} ArgPart;

/* All parts of the arguments, or of the results, of one call (LLVM's CCState). */
typedef struct ArgAssignment {
    Builder *builder;
    const Convention *convention;
    ARRAY(ArgPart) parts;
    uint32_t merged_count; /* The number of parts that merge_next_value has consumed. */
    uint32_t used_registers, used_float_registers;
    uint32_t memory_bytes; /* The total size of the parts in memory. */
    bool has_block;        /* The parts in memory are in an argument block. */
} ArgAssignment;

#define FOR_EACH_PART(part, assignment)             \
    for (ArgPart *part = (assignment)->parts.items; \
         part && part < (assignment)->parts.items + (assignment)->parts.count; part++)

/* Both split values into parts, and assign the parts to locations. The parts of an outgoing value, which has
 * a `reg`, get registers too; for a value that is passed by reference, `reg` is the address of its copy.
 * `result_address` is the hidden argument for a demoted result, if outgoing. */
ArgAssignment assign_arguments(Builder *builder, const CallSignature *signature, Register result_address);
ArgAssignment assign_results(Builder *builder, const ArgInfo *results, uint32_t count);
/* Builds the next incoming value from its parts, which must have been received. */
Register merge_next_value(ArgAssignment *assignment, const ArgInfo *value);

/* Copies the parts that have a physical register into it. */
void copy_to_locations(const ArgAssignment *assignment);
/* Adds those physical registers to a call or return, as operands with these flags. */
void add_location_operands(const ArgAssignment *assignment, Instruction *instruction, unsigned flags);
/* Describes the memory slot of a part. A part fills a whole slot, so that a half word is in the slot's low
 * bits in either byte order. */
MemOperand slot_mem_operand(const ArgAssignment *assignment, const ArgPart *part);
/* Describes the place of one result in the memory of a demoted aggregate. */
MemOperand result_mem_operand(const CallSignature *signature, const ArgInfo *result);

static inline Register argument_block_register(const Convention *convention)
{
    return convention->arguments.items[convention->arguments.count - 1];
}

/* outgoing.c provides these four functions for tail_call.c. `*temporaries` counts the stack objects that the
 * call has used so far. */
Register copy_byval_to_temporary(Builder *builder, const ArgInfo *argument, uint32_t *temporaries);
void copy_byval(Builder *builder, const ArgInfo *argument, Register destination);
/* Copies a callee in a register into the register class that the instruction `indirect` takes. */
Operand constrain_callee(Builder *builder, Opcode indirect, Operand callee);
/* Builds the direct or the indirect call or jump, with the callee and room for `extra` implicit operands. */
Instruction *build_transfer(Builder *builder, Opcode direct, Opcode indirect, Operand callee, size_t extra);

#endif
