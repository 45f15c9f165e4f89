/* Call lowering (LLVM's CallLowering): turns formal arguments, returns and calls into copies, stack accesses
 * and the target's call and return instructions. The IR translator uses it for the calls of the IR, and the
 * legalizer for library calls. One implementation serves all targets, each of which fills in a Convention.
 *
 * Each value is split into register-sized parts, lane by lane and then in memory order. A part takes the next
 * argument register if it is allowed to and one is left; other parts go to memory. A result that does not fit
 * in the result registers is demoted: the callee stores it through a hidden first argument. */
#ifndef MIR_BUILDER_CALLS_H
#define MIR_BUILDER_CALLS_H

#include "mir/builder/builder.h"

/* The flags of an ArgInfo, from the IR's parameter attributes. */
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
    bool is_float; /* The IR type is a floating-point number of `format`, or a vector of them. */
    FloatFormat format;
    /* `offset` is a result's place in its aggregate. `size` and `alignment` describe a byval copy. */
    uint64_t offset, size, alignment;
} ArgInfo;

typedef struct CallSignature {
    ArgInfo *parameters, *results;
    uint32_t parameter_count, result_count;
    uint32_t fixed_count; /* The number of parameters before the `...`, or of all if there is none. */
    bool is_variadic;
    bool has_variadic_block; /* All variadic parts are in the argument block; see uses_argument_block. */
    bool is_fast; /* fastcc, or a library call that the compiler creates: all parameters count as inreg. */
    uint64_t result_size, result_alignment; /* The memory for a demoted result. */
} CallSignature;

/* The registers that carry floats of the size of `class_id`. The rows of a convention share one count of used
 * registers, since the registers at one position overlap. A narrower float is padded with ones (NaN-boxed).
 */
typedef struct FloatRegisters {
    FeatureTest when;
    uint8_t class_id;
    uint16_t bits; /* Of that class. */
    TABLE(Register) arguments;
    TABLE(Register) results;
    const char *register_mask; /* Replaces the convention's, if this is the last row that applies. */
} FloatRegisters;

/* A target's calling convention. */
typedef struct Convention {
    Type word; /* The type of an argument register, and of an argument's slot in memory. */
    TABLE(Register) arguments;
    TABLE(Register) results;
    TABLE(Register) callee_saved;
    /* By rising size. A float that is variadic, or for which no register is left, is passed like an integer.
     */
    TABLE(FloatRegisters) floats;
    /* A value of two words has its natural alignment in memory, and an even register if it is variadic. */
    bool aligns_pairs;
    uint8_t most_parts_by_value; /* An argument with more parts is passed as the address of a copy; 0 is no
                                    limit. */
    /* Variadic arguments take registers too. The callee stores those just below the arguments in memory. */
    bool has_variadic_save_area;
    /* The platform's va_list is a structure whose fields clang's IR reads directly. Call lowering does not
     * initialize such a structure. */
    bool has_structured_va_list;
    bool trusts_extensions;   /* The receiver of a signext or zeroext value may rely on the upper bits. */
    bool sign_extends_int;    /* A library call sign-extends each 32-bit integer, even an unsigned one. */
    bool makes_sibling_calls; /* A `tail` call becomes a jump if all its arguments are in registers. */
    Register thread_pointer;  /* NO_REGISTER if the target has no thread-local variables. */
    /* Only inreg and fastcc arguments take registers, and only if the call is not variadic. */
    bool needs_in_register;
    bool returns_struct_pointer; /* A function with an sret parameter also returns that pointer. */

    /* Normally the parts in memory, which include all variadic ones, start at the stack pointer. With
     * `uses_argument_block` they instead form a block in the caller's frame, and the last argument register
     * points to the block. A variadic call without a block passes everything in registers, which the callee
     * stores for va_arg. */
    bool uses_argument_block;
    Register stack_pointer; /* NO_REGISTER if the target has none. */
    /* Points just above the frame record: the return address, and below that the caller's frame pointer. It
     * is reserved only in a function that needs it. May be NO_REGISTER. */
    Register frame_pointer;
    /* Reading a register that was never written is an error, so a variadic call zeroes the unused ones. */
    bool forbids_undefined_registers;
    Opcode frame_setup, frame_destroy;     /* The pseudo-instructions before and after each call. */
    Register zero_register, ones_register; /* Registers that always read 0 and -1, or NO_REGISTER. */

    /* With these features, a value of at most `half_word` size is passed in the low half of its register. */
    Type half_word;
    uint8_t half_word_class;
    FeatureSet half_word_features;
    TABLE(Register) low_halves; /* By the number of a physical register. */

    const struct ConstraintLetters *letters; /* The constraints of inline assembly. */

    /* Tests whether the callee belongs to the platform, and so takes no arguments or results in memory. May
     * be NULL. Diagnostics call such a callee `register_only_noun`. */
    bool (*is_register_only)(Operand callee);
    const char *register_only_noun;

    /* The instructions. A direct call takes a symbol, and an indirect call a register. The tail calls may be
     * 0. */
    Opcode call, indirect_call, tail_call, indirect_tail_call, ret;
    uint8_t call_flag;         /* The target flag of a direct call's symbol, or 0. */
    bool calls_by_number;      /* A direct call also takes a constant address. */
    bool has_predicated_calls; /* As in Thumb, the condition "always" and its register precede the callee. */
    const char *register_mask; /* MIR's name for the registers that a call preserves. */
    Register defined_by_call;  /* Each call lists it as an implicit result, as llc does; or NO_REGISTER. */
} Convention;

/* Returns the register of `half_word_class` that lies in `reg`, or NO_REGISTER. */
static inline Register low_half(const Convention *convention, Register reg)
{
    return convention->low_halves.count ? convention->low_halves.items[physical_number(reg)] : NO_REGISTER;
}

/* The addresses from a function's entry that its body needs later. Each is NO_REGISTER if there is none. */
typedef struct FunctionEntry {
    Register result_address, struct_pointer; /* For a demoted result, and for `returns_struct_pointer`. */
    /* The address of the first variadic argument. G_VASTART carries it as an implicit use, since MIR has no
     * other place to keep it. */
    Register variadic_area;
} FunctionEntry;

/* Receives the formal arguments, and sets the `reg` of each parameter. The builder is in the entry block. */
FunctionEntry lower_parameters(Builder *builder, CallSignature *signature);
/* Returns the values in the `reg` of each result. */
void lower_return(Builder *builder, const CallSignature *signature, FunctionEntry entry);
/* Passes the `reg` of each parameter, and sets the `reg` of each result. The callee is a register, a global,
 * an external name or an immediate. */
void lower_call(Builder *builder, Operand callee, CallSignature *signature);
/* Ends the block with a jump to the callee, which takes over the stack slots of the caller's arguments. `own`
 * and `entry` are the caller's, from lower_parameters. Fails unless both signatures pass values alike. */
void lower_tail_call(Builder *builder, Operand callee, CallSignature *signature, const CallSignature *own,
                     FunctionEntry entry);
/* Lowers a `tail` call of any signature to a jump, if the call passes nothing in memory. The caller's frame
 * must hold nothing that the callee reads. Returns false, having built nothing, if the call must stay a call.
 */
bool lower_sibling_call(Builder *builder, Operand callee, CallSignature *signature, const CallSignature *own);

/* Returns the narrowest registers that can carry a float of this size, or NULL. */
const FloatRegisters *float_registers_for(const Convention *convention, FeatureSet features, uint32_t bits);
/* Tests whether an argument of this type is passed as the address of a copy. */
bool is_passed_by_reference(const Convention *convention, Type type);
/* Counts the parts of the first `count` parameters, and the hidden address of a demoted result. */
uint64_t count_argument_parts(const Convention *convention, FeatureSet features,
                              const CallSignature *signature, uint32_t count);
/* Tests whether the result is demoted. */
bool returns_in_memory(const Convention *convention, FeatureSet features, const CallSignature *signature);

#endif
