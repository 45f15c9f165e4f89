/* The builder (LLVM's CSEMIRBuilder) creates generic instructions at an insertion point. A pure instruction
 * is folded if possible, and an equal one that was built earlier in the block is reused. So the result may be
 * any register of the requested type.
 *
 * The build_* functions emit at once. C does not fix the order in which arguments are evaluated, so never
 * nest two of them in one call; use the terms of mir/builder/formula.h, which are emitted left to right. */
#ifndef MIR_BUILDER_BUILDER_H
#define MIR_BUILDER_BUILDER_H

#include "mir/function.h"
#include "support/hash_set.h"

/* A Register, or TERM_BIT | the index of a Term. A function that takes a Value emits the term first. */
typedef uint32_t Value;

#define TERM_BIT 0x80000000U

/* A pure generic instruction that is emitted only when its result is needed. */
typedef struct Term {
    Type type;
    int64_t immediate; /* The constant, the condition or the immediate operand, if the opcode has one. */
    Value sources[3];
    Register result; /* NO_REGISTER until the term is emitted. */
    uint16_t opcode, source_count;
} Term;

typedef struct Builder {
    Function *function;
    Block *block;
    Instruction *before; /* The insertion point; NULL is the end of the block. */
    Origin origin;       /* New instructions get this origin. */

    ARRAY(Term) terms;
    ARRAY(Value) unfinished; /* The stack of emit_term. */

    /* The pure instructions built since the last builder_move. Each insertion point starts a new epoch of the
     * set. Entries of the current epoch, or from before `settled_epoch`, precede the insertion point. */
    HashSet reusable;
    uint32_t settled_epoch;

    ARRAY(uint32_t) call_objects; /* The stack objects that all calls share; see call_temporary. */
} Builder;

static inline Builder builder_make(Function *function)
{
    return (Builder){.function = function, .reusable = hash_set_make(&function->arena)};
}

/* Sets the insertion point anywhere, and forgets the instructions that could be reused. */
static inline void builder_move(Builder *builder, Block *block, Instruction *before)
{
    builder->block = block;
    builder->before = before;
    hash_set_clear(&builder->reusable);
}

/* Moves to an instruction that was built or reached since the last builder_advance. Only what was built
 * before that advance stays reusable. */
static inline void builder_step_back(Builder *builder, Instruction *before)
{
    builder->block = before->block;
    builder->before = before;
    builder->origin = before->origin;
    builder->reusable.epoch++;
}

/* Moves forward. Everything built so far in the block must precede `before`, and stays reusable. */
static inline void builder_advance(Builder *builder, Instruction *before)
{
    builder_step_back(builder, before);
    builder->settled_epoch = builder->reusable.epoch;
}

/* Invalidates all terms, and reuses their memory. */
static inline void builder_forget_terms(Builder *builder)
{
    builder->terms.count = 0;
}

Register emit_term(Builder *builder, Value root);

/* Returns the value's register. A term is emitted only once, at the current insertion point, so emit a term
 * that several blocks need before moving into any of them. */
static inline Register emit(Builder *builder, Value value)
{
    return value & TERM_BIT ? emit_term(builder, value) : value;
}

static inline Type type_of(const Builder *builder, Value value)
{
    return value & TERM_BIT ? builder->terms.items[value & ~TERM_BIT].type
                            : register_type(builder->function, value);
}

static inline uint32_t bits_of(const Builder *builder, Value value)
{
    return type_element_bits(type_of(builder, value));
}

/* Inserts an instruction that has no operands yet. Emit its source values first, so that they precede it. */
static inline Instruction *build_instruction(Builder *builder, Opcode opcode, size_t capacity)
{
    return instruction_create_in(builder->block, builder->before, opcode, capacity, builder->origin);
}

/* Likewise for a target opcode, with room for its signature's operands and `extra` more. Add the explicit
 * operands, and then call add_implicit_operands. */
Instruction *build_target_instruction(Builder *builder, Opcode opcode, size_t extra);
void add_implicit_operands(Function *function, Instruction *instruction);

/* Returns how many operands add_implicit_operands gives an instruction with this opcode. */
static inline size_t implicit_operand_count(const Target *target, Opcode opcode)
{
    const TargetSignature *signature =
        opcode < FIRST_TARGET_OPCODE ? NULL : target_opcode(target, opcode)->signature;
    size_t count = 0;
    for (const Register *reg = signature ? signature->implicit_defs : NULL; reg && *reg; reg++)
        count++;
    for (const Register *reg = signature ? signature->implicit_uses : NULL; reg && *reg; reg++)
        count++;
    return count;
}

/* A generic instruction with one result, described before it exists. */
typedef struct InstrDesc {
    Opcode opcode;
    uint32_t flags;
    Type type;
    int64_t immediate; /* As in Term. */
    uint32_t source_count;
    Register sources[4];
} InstrDesc;

/* Folds, reuses or builds the instruction, and may change `desc` as it folds. */
Register build_from_desc(Builder *builder, InstrDesc *desc);
/* Builds exactly that instruction, with no folding and no reuse. */
Instruction *build_unfolded(Builder *builder, const InstrDesc *desc);
Register build_unary(Builder *builder, Opcode opcode, Type type, Value source);
/* The result has the type of `a`. */
Register build_binary(Builder *builder, Opcode opcode, Value a, Value b, uint32_t flags);
Register build_compare(Builder *builder, Condition condition, Value a, Value b);

/* A constant of vector type is a splat. */
Register build_constant(Builder *builder, Type type, int64_t value);
Register build_wide_constant(Builder *builder, Type type, Wide value);
Register build_float_constant(Builder *builder, FloatFormat format, Wide bits);
Register build_undefined(Builder *builder, Type type);
/* Builds G_FRAME_INDEX, G_GLOBAL_VALUE or the like, according to the kind of the operand. */
Register build_address(Builder *builder, Type type, Operand operand);
/* Returns the address of an OPERAND_STACK or OPERAND_FIXED_STACK object. */
Register build_frame_index(Builder *builder, OperandKind kind, uint32_t index);
/* Creates a stack object, and returns its address. */
Register build_temporary(Builder *builder, uint64_t size, uint64_t alignment);
Register build_offset(Builder *builder, Value pointer, int64_t offset);

/* Extends by `extension` (G_ANYEXT, G_ZEXT or G_SEXT), truncates or does nothing, as the sizes demand. */
Register build_resize(Builder *builder, Opcode extension, Type type, Value value);
/* Converts to a type of the same size, with G_BITCAST, G_PTRTOINT and G_INTTOPTR as needed. */
Register build_reinterpret(Builder *builder, Type type, Value value);
/* Builds G_MERGE_VALUES, G_BUILD_VECTOR or G_CONCAT_VECTORS, according to the types. */
Register build_merge(Builder *builder, Type type, const Value *parts, size_t count);
/* Splits `whole` evenly. Returns the parts in the function's arena, or NULL when memory runs out. */
Register *build_unmerge(Builder *builder, Type part, Value whole);

typedef struct Pair {
    Register first, second;
} Pair;

/* Builds an opcode with two results, such as G_UADDO. Unused trailing sources are NO_REGISTER. */
Pair build_pair(Builder *builder, Opcode opcode, Type first, Type second, Value a, Value b, Value c);

/* Both set the direction and the address space of the memory operand themselves. */
Register build_load(Builder *builder, Opcode opcode, Type type, Value address, MemOperand access);
Instruction *build_store(Builder *builder, Value value, Value address, MemOperand access);
void build_copy_to(Builder *builder, Register destination, Value source);
Register build_copy_from(Builder *builder, Type type, Register source);

/* Both end the block, and add its successors. */
void build_branch(Builder *builder, Block *destination);
void build_branch_if(Builder *builder, Value condition, Block *if_true, Block *if_false);
/* Inserts a PHI after the other PHIs of `block`, with room for `incoming` calls of add_incoming. */
Instruction *build_phi(Builder *builder, Block *block, Type type, size_t incoming);
void add_incoming(Function *function, Instruction *phi, Register value, Block *predecessor);

#endif
