/* LLVM IR in memory, as far as instruction selection needs it.
 *
 * Arguments, constants, labels and instructions are all values. A constant expression has the form of the
 * instruction that computes it, so one check and one translation serve both. A function and all of its
 * values live in one arena; types and globals belong to the module. */
#ifndef IR_IR_H
#define IR_IR_H

#include "ir/attributes.h"
#include "ir/type.h"
#include "mir/function.h"

typedef struct IrValue IrValue;
typedef struct IrBlock IrBlock;

/* The comments list the operands, and after a semicolon the fields that matter. */
typedef enum IrOpcode {
    IR_PENDING, /* Used, but not defined yet. */
    IR_ARGUMENT,
    IR_LABEL, /* ; block */

    IR_INTEGER,       /* ; bits */
    IR_FLOAT,         /* ; bits */
    IR_ZERO,          /* Of any type but an integer. */
    IR_UNDEFINED,     /* undef and poison */
    IR_GLOBAL,        /* ; symbol */
    IR_BLOCK_ADDRESS, /* ; label */
    IR_MEMBERS,       /* the members of a struct, array or vector */
    IR_SPLAT,         /* lane */
    IR_BYTES,         /* ; text */
    IR_METADATA,      /* ; text */
    IR_ASSEMBLY,      /* ; assembly */

    IR_ARITHMETIC,      /* x, y; operation, flags. fneg has no y. */
    IR_CAST,            /* x; operation, flags */
    IR_COMPARE,         /* x, y; operation is the Condition */
    IR_SELECT,          /* condition, x, y */
    IR_ELEMENT_POINTER, /* pointer, indices...; pointee */
    IR_EXTRACT_LANE,    /* vector, index */
    IR_INSERT_LANE,     /* vector, lane, index */
    IR_SHUFFLE,         /* vector, vector, mask */
    IR_EXTRACT_MEMBER,  /* aggregate, indices... */
    IR_INSERT_MEMBER,   /* aggregate, member, indices... */

    IR_FREEZE,   /* x */
    IR_PHI,      /* value, label, value, label... */
    IR_ALLOCA,   /* count, or nothing for one; pointee, memory.alignment */
    IR_LOAD,     /* pointer; memory */
    IR_STORE,    /* value, pointer; memory */
    IR_MODIFY,   /* pointer, value; operation, memory */
    IR_EXCHANGE, /* pointer, expected, new; memory */
    IR_FENCE,    /* ; memory */
    IR_VA_ARG,   /* list */
    IR_LANDING_PAD,
    IR_CALL, /* callee, arguments..., perhaps a convergence token; interface */

    IR_INVOKE,          /* as a call, then the normal label and the landing pad */
    IR_CALL_BRANCH,     /* as a call, then the normal label and those that the assembly may jump to */
    IR_RETURN,          /* value, or nothing */
    IR_BRANCH,          /* label; or condition, label, label */
    IR_SWITCH,          /* value, default label, then constant, label... */
    IR_INDIRECT_BRANCH, /* address, labels... */
    IR_RESUME,          /* exception */
    IR_UNREACHABLE,
} IrOpcode;

/* Of a function or a call. */
enum {
    IR_FAST_CALL = 1 << 0,
    IR_NO_RETURN = 1 << 1,
    IR_NO_MEMORY = 1 << 2,
    IR_CONVERGENT = 1 << 3,
    IR_TAIL_CALL = 1 << 4,
    IR_ALWAYS_INLINE = 1 << 5,
    IR_NO_INLINE = 1 << 6,
    IR_NO_OPTIMIZATION = 1 << 7,
    IR_SET_BY_LOADER = 1 << 8,   /* Of a variable. */
    IR_NAKED = 1 << 9,           /* Its body is inline assembly, which returns by itself. */
    IR_ONE_DEFINITION = 1 << 10, /* weak_odr or linkonce_odr: any other definition is equivalent. */
    IR_RETURNS_TWICE = 1 << 11,
    IR_MUST_TAIL = 1 << 12,    /* Of a call, which then has IR_TAIL_CALL too. */
    IR_NO_TAIL_CALL = 1 << 13, /* A notail call, or a function with "disable-tail-calls". */
    IR_NO_BUILTIN = 1 << 14,   /* On a call, the reader has taken in what the caller and the callee say. */
    IR_BUILTIN = 1 << 15,
    IR_NO_BUILTINS = 1 << 16, /* Of a caller. */
    IR_NO_JUMP_TABLES = 1 << 17,
    IR_NO_MERGE = 1 << 18,
    IR_INSTRUMENTED = 1 << 19,
    IR_INSTRUMENTED_LATE = 1 << 20, /* After inlining. */
    IR_PROBES_STACK = 1 << 21,
    IR_PROTECT_BUFFERS = 1 << 22, /* ssp */
    IR_PROTECT_STRONGLY = 1 << 23,
    IR_PROTECT_ALWAYS = 1 << 24,
    IR_PROTECTED = IR_PROTECT_BUFFERS | IR_PROTECT_STRONGLY | IR_PROTECT_ALWAYS,
};

typedef struct IrParameter {
    IrType *type;
    IrType *pointee;    /* From byval(...), elementtype(...) and the like; or NULL. */
    uint64_t alignment; /* Of what it points to; or 0. */
    uint32_t passing;   /* The PASS_ flags of mir/builder/calls.h. */
    Text name;
} IrParameter;

/* How a function takes its arguments, or how one call passes them. */
typedef struct IrInterface {
    IrParameter result, *parameters;
    uint32_t parameter_count, fixed_count;
    uint32_t attributes;
    bool is_variadic;
    IrAttribute *attribute_list; /* Of a call. A function's is in its IrGlobal. */
} IrInterface;

typedef struct IrAssembly {
    Text text, constraints; /* Without escapes. */
    bool has_side_effects, aligns_stack, is_intel, may_unwind;
} IrAssembly;

typedef struct IrMemory {
    uint64_t alignment; /* 0 stands for the natural one. */
    uint8_t flags, ordering, failure_ordering;
    bool needs_no_protector; /* Of an alloca. */
    Text scope;              /* With its quotes; empty for the whole system. */
} IrMemory;

struct IrValue {
    uint8_t opcode;
    bool is_constant;
    uint16_t operation; /* The generic opcode that does the same. */
    uint32_t flags;     /* Those of MIR. */
    uint32_t id;        /* Arguments and instructions are counted in order, for side tables. */
    uint32_t use_count;
    uint32_t operand_count;
    Origin origin;
    IrType *type;
    IrValue **operands;
    IrBlock *block;
    IrValue *next;
    Text name; /* As spelled after the %; or empty. */
    IrType *pointee;
    union {
        Wide bits;
        Symbol *symbol;
        Label label;
        Text text;
        const IrAssembly *assembly;
        IrMemory memory;
        IrValue *replacement; /* Of an IR_PENDING in the optimizer. */
        struct {
            IrInterface *interface;
            Text source_location; /* The !srcloc of inline assembly. */
        };
    };
};

/* Then `text` has its !prof node, or is empty. */
static inline bool ir_takes_weights(const IrValue *value)
{
    return value->opcode == IR_SWITCH || (value->opcode == IR_BRANCH && value->operand_count == 3);
}

struct IrBlock {
    IrValue label;
    IrValue *first, *last;
    uint32_t index;
    bool is_address_taken, is_landing_pad;

    /* Set by ir_check_function. The lists hold no block twice. */
    bool is_reachable;
    ARRAY(IrBlock *) successors, predecessors;
    /* Of a reachable block. It and the others that it dominates have the places [place, place + dominated).
     */
    IrBlock *dominator;
    uint32_t place, dominated;
};

typedef struct IrFunction {
    Symbol *symbol;
    const Source *source; /* What the origins point into. */
    IrValue **arguments;
    ARRAY(IrBlock *) blocks;
    uint32_t value_count;
    uint32_t attributes;                 /* Its own, and those that inlining carries over from callees. */
    const IrAttribute *refused_metadata; /* Of one of its instructions; or NULL. */
    bool has_gaps;          /* LLVM would give its unnamed values other numbers than the text does. */
    ARRAY(IrBlock *) order; /* Set by ir_check_function: the reachable blocks, in reverse post-order. */
    const IrValue *culprit; /* The instruction that ir_check_function refused. */
} IrFunction;

typedef struct IrGlobal {
    IrType *type;                /* Of a variable's contents. */
    IrInterface *interface;      /* Variables and aliases share an empty one. */
    Text group;                  /* Its attribute groups, as in `0 #1`, which the text defines later. */
    IrAttribute *attribute_list; /* Complete after finish_attributes. */
    uint32_t body_offset, body_length;
    uint32_t keyword_offset,
        end_offset;           /* Of a variable's `global` or `constant`, and after its initializer. */
    ARRAY(Text) taken_blocks; /* The blocks that a blockaddress names, each as it stands in the source. */
    bool is_inlined;          /* Set by plan_inlining. */
    Symbol *block_entry;      /* Takes the variadic arguments in memory; see irtranslator/variadics.c. */
    const struct Intrinsic *intrinsic; /* The translator's note. */
} IrGlobal;

typedef struct IrModule {
    IrTypes types;
    IrInterface no_interface;
    Text flags;                  /* The node of !llvm.module.flags; or empty. */
    IrAttribute *attribute_list; /* The module flags that are no hints, and refused named metadata. */
    Table arrays;                /* From an IrType pointer to what stack_protector.c knows of it. */
    bool has_inlining_plan, inlines, has_warned_of_attribute;
    struct Vocabulary *vocabulary; /* The reader's tables. */
} IrModule;

static inline bool ir_is_terminator(const IrValue *value)
{
    return value->opcode >= IR_INVOKE;
}

static inline bool ir_is_call(const IrValue *value)
{
    return value->opcode >= IR_CALL && value->opcode <= IR_CALL_BRANCH;
}

/* Both are reachable. A block dominates itself. */
static inline bool ir_dominates(const IrBlock *above, const IrBlock *below)
{
    return below->place - above->place < above->dominated;
}

static inline bool ir_is_static_alloca(const IrValue *value)
{
    return value->opcode == IR_ALLOCA && value->block->index == 0 &&
           (!value->operand_count || value->operands[0]->opcode == IR_INTEGER);
}

static inline IrValue *ir_argument(const IrValue *call, uint32_t index)
{
    return call->operands[1 + index];
}

static inline Location ir_location(const Source *source, const IrValue *value)
{
    return (Location){source, value->origin.offset};
}

/* The name by which MIR can refer to a local value; empty if LLVM would not find it by that. */
static inline Text ir_reference(const IrFunction *function, const IrValue *value)
{
    const size_t longest_kept_by_llvm = 1024;
    bool is_lost = value->name.length > longest_kept_by_llvm ||
                   (function->has_gaps && value->name.length && is_digit(value->name.data[0]));
    return is_lost ? TEXT("") : value->name;
}

/* NULL unless the call names a function. */
static inline const IrInterface *declared_interface(const IrValue *call)
{
    const IrValue *callee = call->operands[0];
    bool is_function = callee->opcode == IR_GLOBAL && callee->symbol->ir->interface->result.type;
    return is_function ? callee->symbol->ir->interface : NULL;
}

/* Those of the call itself, and those that its callee is declared with. */
static inline uint32_t attributes_of_call(const IrValue *call)
{
    const IrInterface *declared = declared_interface(call);
    return call->interface->attributes | (declared ? declared->attributes : 0);
}

/* Whether the value is an integer constant, or a vector of equal ones. Gives its low 64 bits, sign-extended.
 */
bool ir_is_integer(const IrValue *value, int64_t *result);

/* Whether two functions or calls have the same type. */
bool ir_have_one_type(const IrInterface *a, const IrInterface *b);
/* The flags that an instruction which does this generic operation can have. */
uint32_t ir_flags_allowed_on(Opcode operation);
/* Checks the operands of an instruction or constant expression, and sets its type where they decide it. */
bool ir_check_value(IrTypes *types, IrValue *value, Location location);
bool ir_check_return(IrTypes *types, IrFunction *function, const IrValue *instruction);
/* Checks what involves several instructions: returns, PHIs, landing pads and dominance. Afterwards the pairs
 * of each PHI stand in the order of its block's predecessors. It may be called again after a change. */
bool ir_check_function(IrTypes *types, IrFunction *function, Arena *arena);

/* Walks the indices of a checked IR_ELEMENT_POINTER. */
typedef struct IrIndexWalk {
    const IrValue *value;
    const IrType *type;
    uint32_t position;
    uint64_t offset; /* The sum of the constant indices so far, in bytes. */
} IrIndexWalk;

static inline IrIndexWalk ir_walk_indices(const IrValue *value)
{
    return (IrIndexWalk){value, value->pointee, 0, 0};
}

/* The next index that is not constant, and what it is scaled by; NULL at the end. */
const IrValue *ir_next_variable_index(IrIndexWalk *walk, uint64_t *stride);

#endif
