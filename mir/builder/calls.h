/* Call lowering: from typed values to copies, stack slots and the target's call and return instructions. The
 * translator uses it for the calls of the IR, and the legalizer for library calls.
 *
 * Each value is cut into words, lane by lane and then in memory order. Words take the argument registers
 * while they may and those last; the rest go to memory, as variadic words do wherever there is a stack
 * pointer. A result that outgrows the result registers is stored through a hidden first argument. */
#ifndef MIR_BUILDER_CALLS_H
#define MIR_BUILDER_CALLS_H

#include "mir/builder/builder.h"

enum {
    PASS_SIGN_EXTENDED = 1 << 0,
    PASS_ZERO_EXTENDED = 1 << 1,
    PASS_IN_REGISTER = 1 << 2,   /* inreg */
    PASS_BY_VALUE = 1 << 3,      /* byval: a pointer to a copy that the caller makes */
    PASS_STRUCT_RETURN = 1 << 4, /* sret */
};

/* A scalar, pointer or vector that is passed or returned. An aggregate is several of these. */
typedef struct ArgInfo {
    Register reg;
    uint32_t flags;
    Type type;
    bool is_float; /* In the IR it is a floating-point number, or a vector of them, in `format`. */
    FloatFormat format;
    /* For a result, its place in the aggregate. For PASS_BY_VALUE, the size and alignment of the copy. */
    uint64_t offset, size, alignment;
} ArgInfo;

typedef struct CallSignature {
    ArgInfo *parameters, *results;
    uint32_t parameter_count, result_count;
    uint32_t fixed_count; /* The parameters before the `...`; all of them if there is none. */
    bool is_variadic;
    /* Without a stack pointer: the variadic words are all in the block, and none is in a register. */
    bool has_variadic_block;
    bool is_fast; /* fastcc, and the calls that the compiler invents: as if all parameters were inreg. */
    uint64_t result_size, result_alignment;
} CallSignature;

typedef struct Convention {
    Type word;
    TABLE(Register) argument_registers;
    TABLE(Register) result_registers;
    /* Only inreg and fast arguments of calls that are not variadic take registers. */
    bool needs_in_register;
    bool returns_struct_pointer; /* A function with an sret parameter also returns it. */

    /* Words in memory start at the stack pointer. Without one they form a block in the caller's frame, and
     * the last argument register points to it; see docs/bpf.md. */
    Register stack_pointer;
    Opcode frame_setup, frame_destroy;
    Register zero_register, ones_register; /* They always read 0 and -1, where the machine has them. */

    /* With these features, a value of at most `half_word` size travels in the low half of its register. */
    Type half_word;
    uint32_t half_word_features;
    Register (*low_half)(Register reg);

    const struct ConstraintLetters *letters; /* For inline assembly. */

    /* Whether the callee is part of the platform, as BPF's helpers are, and so knows nothing of arguments and
     * results in memory. May be NULL. */
    bool (*is_register_only)(Operand callee);

    /* These build the bare instruction, with room for `extra` more operands. */
    Instruction *(*build_call)(Builder *builder, Operand callee, size_t extra);
    Instruction *(*build_tail_call)(Builder *builder, Operand callee, size_t extra); /* May be NULL. */
    Instruction *(*build_return)(Builder *builder, size_t extra);
} Convention;

/* What the rest of a function needs from its entry. Each is NO_REGISTER if there is none. */
typedef struct FunctionEntry {
    Register result_address, struct_pointer;
    /* The address of the first variadic argument. G_VASTART carries it as an implicit use, since MIR has no
     * other place to keep it. */
    Register variadic_area;
} FunctionEntry;

/* Sets the registers of the parameters. The builder is in the entry block. */
FunctionEntry lower_parameters(Builder *builder, CallSignature *signature);
/* The registers of the results hold what is returned. */
void lower_return(Builder *builder, const CallSignature *signature, FunctionEntry entry);
/* The registers of the parameters hold the arguments; this sets those of the results. The callee is a
 * register, a global, an external name or a number. */
void lower_call(Builder *builder, Operand callee, CallSignature *signature);
/* Ends the block with a jump to the callee, which takes over the stack slots of the caller's arguments. `own`
 * and `entry` are the caller's, from lower_parameters. Fails unless both signatures pass values alike. */
void lower_tail_call(Builder *builder, Operand callee, CallSignature *signature, const CallSignature *own,
                     FunctionEntry entry);

/* The words of the first `count` parameters, and the hidden address of a result in memory. */
uint64_t count_argument_words(const Convention *convention, const CallSignature *signature, uint32_t count);
bool returns_in_memory(const Convention *convention, const CallSignature *signature);

/* A target instruction, with room for its form's operands and `extra` more. Add the explicit ones, then call
 * add_implicit_operands. */
Instruction *build_target_instruction(Builder *builder, Opcode opcode, size_t extra);
void add_implicit_operands(Function *function, Instruction *instruction);

#endif
