/* Builds generic instructions at a position. A pure instruction is folded if it can be, and an equal one
 * that was built earlier in the block is reused, so the result may be any register of the type asked for.
 *
 * The functions here emit at once. C leaves the order of arguments open, so never nest two of them in one
 * call; write the expression with the terms of mir/builder/formula.h, which are emitted left to right. */
#ifndef MIR_BUILDER_BUILDER_H
#define MIR_BUILDER_BUILDER_H

#include "mir/function.h"
#include "support/hash_set.h"

/* A register, or a term that is not emitted yet. Whatever takes a Value emits it first. */
typedef uint32_t Value;

#define TERM_BIT 0x80000000U

typedef struct Term {
    Type type;
    int64_t immediate; /* The constant, the condition or the immediate operand, if the opcode has one. */
    Value sources[3];
    Register result; /* Once it is emitted. */
    uint16_t opcode, source_count;
} Term;

typedef struct Builder {
    Function *function;
    Block *block;
    Instruction *before; /* NULL at the end of the block. */
    Origin origin;

    ARRAY(Term) terms;
    ARRAY(Value) unfinished;

    /* The pure instructions built since the last builder_move. Each new position starts an epoch of the set.
     * Entries of the current epoch, and those from before `settled_epoch`, are known to precede the position.
     */
    HashSet reusable;
    uint32_t settled_epoch;

    ARRAY(uint32_t) call_objects; /* The stack objects that all calls share; see lower_call. */
} Builder;

static inline Builder builder_make(Function *function)
{
    return (Builder){.function = function, .reusable = hash_set_make(&function->arena)};
}

/* Moves anywhere, and forgets what could be reused. */
void builder_move(Builder *builder, Block *block, Instruction *before);
/* Moves to before an instruction that everything built so far in its block precedes. */
void builder_advance(Builder *builder, Instruction *before);
/* Moves to before an instruction that was built or reached since the last advance. */
void builder_step_back(Builder *builder, Instruction *before);

/* Makes all terms invalid, and reuses their memory. */
static inline void builder_forget_terms(Builder *builder)
{
    builder->terms.count = 0;
}

Register emit_term(Builder *builder, Value root);

/* A term is emitted once, where it is first needed. Emit it before moving to a block that needs it too. */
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

/* An instruction without operands yet. Emit the values that it needs before, not after. */
Instruction *build_instruction(Builder *builder, Opcode opcode, size_t capacity);

/* A generic instruction with one result, described before it exists. */
typedef struct InstrDesc {
    Opcode opcode;
    uint32_t flags;
    Type type;
    int64_t immediate; /* As in a term. */
    uint32_t source_count;
    Register sources[4];
} InstrDesc;

Register build_from_desc(Builder *builder, InstrDesc desc);
Register build_unary(Builder *builder, Opcode opcode, Type type, Value source);
/* The result has the type of `a`. */
Register build_binary(Builder *builder, Opcode opcode, Value a, Value b, uint32_t flags);
Register build_compare(Builder *builder, Condition condition, Value a, Value b);

/* Constants of vector type are splats. */
Register build_constant(Builder *builder, Type type, int64_t value);
Register build_wide_constant(Builder *builder, Type type, Wide value);
Register build_float_constant(Builder *builder, FloatFormat format, Wide bits);
Register build_undefined(Builder *builder, Type type);
/* G_FRAME_INDEX, G_GLOBAL_VALUE and the like, by the kind of the operand. */
Register build_address(Builder *builder, Type type, Operand operand);
/* The address of a new stack object. */
Register build_temporary(Builder *builder, uint64_t size, uint64_t alignment);
Register build_offset(Builder *builder, Value pointer, int64_t offset);

/* `extension` is G_ANYEXT, G_ZEXT or G_SEXT. Truncates or does nothing if the value is wide enough. */
Register build_resize(Builder *builder, Opcode extension, Type type, Value value);
/* To a type of the same size, with G_BITCAST, G_PTRTOINT and G_INTTOPTR as needed. */
Register build_reinterpret(Builder *builder, Type type, Value value);
/* G_MERGE_VALUES, G_BUILD_VECTOR or G_CONCAT_VECTORS, by the types. */
Register build_merge(Builder *builder, Type type, const Value *parts, size_t count);
/* The parts, in the function's arena; NULL without memory. Their type divides that of `whole`. */
Register *build_unmerge(Builder *builder, Type part, Value whole);

typedef struct Pair {
    Register first, second;
} Pair;

/* An opcode with two results, such as G_UADDO. `c`, and `b` too, may be NO_REGISTER. */
Pair build_pair(Builder *builder, Opcode opcode, Type first, Type second, Value a, Value b, Value c);

/* The flags of the access say nothing about the direction; these set it. */
Register build_load(Builder *builder, Opcode opcode, Type type, Value address, MemOperand access);
Instruction *build_store(Builder *builder, Value value, Value address, MemOperand access);
void build_copy_to(Builder *builder, Register destination, Value source);
Register build_copy_from(Builder *builder, Type type, Register source);

/* These end the block and add its successors. */
void build_branch(Builder *builder, Block *destination);
void build_branch_if(Builder *builder, Value condition, Block *if_true, Block *if_false);
/* A PHI at the start of `block`, with room for this many add_incoming. */
Instruction *build_phi(Builder *builder, Block *block, Type type, size_t incoming);
void add_incoming(Function *function, Instruction *phi, Register value, Block *predecessor);

#endif
