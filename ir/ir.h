/* LLVM IR in memory, as far as instruction selection needs it.
 *
 * Arguments, constants, labels and instructions are all IrValues. A constant expression has the opcode and
 * operands of the corresponding instruction, so one type check and one translation serve both. A function and
 * its values live in one arena; types and globals belong to the module. There are no use lists, only use
 * counts. */
#ifndef IR_IR_H
#define IR_IR_H

#include "ir/attributes.h"
#include "ir/type.h"
#include "mir/function.h"
#include "support/graph.h"

typedef struct IrValue IrValue;
typedef struct IrBlock IrBlock;

/* Each comment lists the operands and, after a semicolon, the fields of IrValue that the opcode uses. */
typedef enum IrOpcode {
    IR_PLACEHOLDER, /* A forward reference in the reader; a replaced instruction in the optimizer. */
    IR_ARGUMENT,
    IR_LABEL, /* ; block */

    IR_INTEGER,       /* ; bits */
    IR_FLOAT,         /* ; bits */
    IR_ZERO,          /* null, none or zeroinitializer. An integer zero is an IR_INTEGER. */
    IR_UNDEF,         /* ; is_poison */
    IR_GLOBAL,        /* ; symbol */
    IR_BLOCK_ADDRESS, /* ; label */
    IR_AGGREGATE,     /* the members of a constant struct, array or vector */
    IR_SPLAT,         /* the value of every lane */
    IR_BYTES,         /* ; text, the bytes of c"..." */
    IR_METADATA,      /* ; text */
    IR_INLINE_ASM,    /* ; assembly */

    IR_ARITHMETIC,     /* x, y; operation, flags. fneg has no y. */
    IR_CAST,           /* x; operation, flags */
    IR_COMPARE,        /* x, y; operation, which is the Condition */
    IR_SELECT,         /* condition, x, y */
    IR_GETELEMENTPTR,  /* pointer, indices...; pointee */
    IR_EXTRACTELEMENT, /* vector, index */
    IR_INSERTELEMENT,  /* vector, lane, index */
    IR_SHUFFLEVECTOR,  /* vector, vector, mask */
    IR_EXTRACTVALUE,   /* aggregate, indices... */
    IR_INSERTVALUE,    /* aggregate, member, indices... */
    IR_FREEZE,         /* x */

    IR_PHI,        /* value, label, value, label... */
    IR_ALLOCA,     /* count, or no operand for one element; pointee, memory */
    IR_LOAD,       /* pointer; memory */
    IR_STORE,      /* value, pointer; memory */
    IR_ATOMICRMW,  /* pointer, value; operation, memory */
    IR_CMPXCHG,    /* pointer, expected, new; memory */
    IR_FENCE,      /* ; memory */
    IR_VA_ARG,     /* list */
    IR_LANDINGPAD, /* ; text, the clauses */
    IR_CALL,       /* callee, arguments..., perhaps a convergence token; prototype, pointee */

    IR_INVOKE,     /* as a call, then the normal label and the landing pad */
    IR_CALLBR,     /* as a call, then the normal label and the labels that the assembly may jump to */
    IR_RETURN,     /* value, or no operand */
    IR_BRANCH,     /* label; or condition, label, label */
    IR_SWITCH,     /* value, default label, then constant, label... */
    IR_INDIRECTBR, /* address, labels... */
    IR_RESUME,     /* exception */
    IR_UNREACHABLE,
    IR_OPCODE_COUNT,
} IrOpcode;

/* The properties of opcodes. value.c has the table. */
enum {
    IR_PURE = 1 << 0,            /* The result depends only on the operands. */
    IR_MAY_BE_CONSTANT = 1 << 1, /* The opcode also forms constant expressions. */
    IR_ACCESSES_MEMORY = 1 << 2, /* The instruction has a pointer operand, an alignment and an ordering. */
    IR_MAY_CLOBBER = 1 << 3,     /* Memory may differ afterwards; for a load, if it is volatile or atomic. */
    IR_CALLS = 1 << 4,
    IR_TERMINATOR = 1 << 5,
};

extern const uint8_t ir_opcode_properties[IR_OPCODE_COUNT];

/* The attributes of a function or a call that fit in a bit. attributes.def gives their spellings. */
enum {
    IR_FASTCC = 1 << 0,
    IR_NO_RETURN = 1 << 1,
    IR_NO_MEMORY = 1 << 2,
    IR_CONVERGENT = 1 << 3,
    IR_TAIL_CALL = 1 << 4,
    IR_ALWAYS_INLINE = 1 << 5,
    IR_NO_INLINE = 1 << 6,
    IR_OPTNONE = 1 << 7,
    IR_EXTERNALLY_INITIALIZED = 1 << 8, /* Of a variable. */
    IR_NAKED = 1 << 9,                  /* The body is inline assembly, which returns by itself. */
    IR_ODR = 1 << 10,                   /* weak_odr or linkonce_odr: any other definition is equivalent. */
    IR_RETURNS_TWICE = 1 << 11,
    IR_MUST_TAIL = 1 << 12,    /* Of a call, which then has IR_TAIL_CALL too. */
    IR_NO_TAIL_CALL = 1 << 13, /* A notail call, or a function with "disable-tail-calls". */
    IR_NO_BUILTIN = 1 << 14,   /* A call also inherits this bit from its caller and callee. */
    IR_BUILTIN = 1 << 15,
    IR_NO_BUILTINS = 1 << 16, /* No call in the function is a builtin. */
    IR_NO_JUMP_TABLES = 1 << 17,
    IR_NO_MERGE = 1 << 18,
    IR_INSTRUMENTED = 1 << 19,      /* Calls a hook at its entry or exit. */
    IR_INSTRUMENTED_LATE = 1 << 20, /* Calls a hook, except where it is inlined. */
    IR_PROBES_STACK = 1 << 21,
    IR_SSP = 1 << 22,
    IR_SSP_STRONG = 1 << 23,
    IR_SSP_REQUIRED = 1 << 24,
    IR_ANY_SSP = IR_SSP | IR_SSP_STRONG | IR_SSP_REQUIRED,
};

/* A parameter or the result of a function, or an argument or the result of a call. */
typedef struct IrParameter {
    IrType *type;
    IrType *pointee;    /* From byval(...), elementtype(...) and the like; or NULL. */
    uint64_t alignment; /* Of the memory that a pointer points to; or 0. */
    uint32_t passing;   /* The PASS_ flags of mir/builder/calls.h. */
    union {
        Text name;           /* Of a function's parameter. */
        Text attribute_text; /* Of a call's argument or result: its attributes in the source. */
    };
} IrParameter;

/* The types and attributes with which a function takes its arguments, or with which one call passes them. */
typedef struct IrPrototype {
    IrParameter result, *parameters;
    uint32_t parameter_count;
    uint32_t fixed_count; /* The parameters before the `...`. */
    uint32_t attributes;
    bool is_variadic;
    /* Only for a call; a function keeps its list in IrGlobal. The text is the source after the arguments. */
    IrAttribute *attribute_list;
    Text attribute_text;
} IrPrototype;

typedef struct IrInlineAsm {
    Text text, constraints; /* Without escapes. */
    bool has_side_effects, aligns_stack, is_intel, may_unwind;
} IrInlineAsm;

typedef struct IrMemory {
    uint64_t alignment; /* 0 stands for the type's alignment. */
    uint8_t flags;      /* The ACCESS_ flags of a MemOperand. */
    uint8_t ordering, failure_ordering;
    bool needs_no_protector; /* The alloca does not call for a stack protector. */
    Text scope;              /* The syncscope with its quotes; empty for the whole system. */
} IrMemory;

struct IrValue {
    uint8_t opcode;
    bool is_constant;
    uint16_t operation; /* The generic opcode that computes the same result. */
    uint32_t flags;     /* The FLAG_ bits of MIR, such as FLAG_NSW. */
    uint32_t id;        /* Of an argument or instruction: below `value_count`, for side tables. */
    uint32_t use_count;
    uint32_t operand_count;
    Origin origin;
    IrType *type;
    IrValue **operands;
    IrBlock *block; /* The block that holds an instruction, or that a label names; otherwise NULL. */
    IrValue *next;
    Text name;       /* As spelled after the %; or empty. */
    IrType *pointee; /* The type that is allocated or indexed, or the function type that a call states. */
    union {
        Wide bits;
        bool is_poison;
        Symbol *symbol;
        Label label;
        Text text;
        const IrInlineAsm *assembly;
        IrMemory memory;
        IrValue *replacement; /* Of an IR_PLACEHOLDER in the optimizer. */
        struct {
            IrPrototype *prototype;
            Text source_location; /* The !srcloc of inline assembly. */
        };
    };
};

/* Whether the instruction can have branch weights. Its `text` is then its !prof node, or empty. */
static inline bool ir_takes_branch_weights(const IrValue *value)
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
    /* The immediate dominator. In a preorder numbering of the dominator tree, the blocks that this block
     * dominates have the numbers in [tree_number, tree_number + subtree_size). */
    IrBlock *dominator;
    uint32_t tree_number, subtree_size;
};

typedef struct IrFunction {
    Symbol *symbol;
    const Source *source; /* The text that the origins point into. */
    IrValue **arguments;
    ARRAY(IrBlock *) blocks;
    ARRAY(IrBlock *) order; /* Set by ir_check_function: the reachable blocks, in reverse post-order. */
    uint32_t value_count;
    uint32_t attributes;                 /* The function's own, and those that inlining has carried over. */
    const IrAttribute *refused_metadata; /* Unsupported metadata on some instruction; or NULL. */
    ARRAY(Text) inline_locations;        /* The !DILocation nodes that the source writes in place. */
    bool has_numbering_gaps;             /* LLVM would renumber the unnamed values. */
    bool is_changed;                     /* A pass has changed the body, so the source is out of date. */
    bool needs_no_optimization;          /* The pass sroa found no sign of a naive front end. */
    const IrValue *invalid_instruction;  /* The instruction that ir_check_function refused. */
} IrFunction;

/* What the IR says about a Symbol. Offsets are in the module's IR text. */
typedef struct IrGlobal {
    IrType *type;                /* Of a variable's contents. */
    IrPrototype *prototype;      /* Variables and aliases share an empty prototype. */
    Text group;                  /* The attribute groups, as in `0 #1`, which the text defines later. */
    IrAttribute *attribute_list; /* Complete after finish_attributes. */
    uint32_t keyword_offset;     /* Of `define`, `global` or `constant`. */
    uint32_t end_offset;         /* Just after a variable's initializer, or a function's closing brace. */
    uint32_t attributes_offset;  /* Where a function attribute can be inserted. */
    uint32_t body_offset;        /* Of a function's opening brace; 0 without a body. */
    ARRAY(Text) address_taken_blocks; /* Each block name that a blockaddress of this function spells. */
    bool is_inlined;                  /* Direct calls of this function are inlined. */
    bool is_dropped;                  /* Every use is such a call, so the function gets no code. */
    Symbol *memory_entry; /* Takes the variadic arguments in memory; see irtranslator/variadics.c. */
    const struct Intrinsic *intrinsic; /* The translator's cache of its search by name. */
} IrGlobal;

typedef struct IrModule {
    IrTypes types;
    IrPrototype no_prototype;
    Text flags;                  /* The node of !llvm.module.flags; or empty. */
    IrAttribute *attribute_list; /* The module flags that are not hints, and refused named metadata. */
    Table array_summaries;       /* The stack protector's cache, keyed by IrType pointer. */
    bool has_returns_twice; /* The reader has met that attribute. If not, no call needs a check for it. */
    bool has_inlining_plan, has_inlined_functions, has_warned_of_attribute;
    struct IrReaderTables *tables;
} IrModule;

/* Whether the value's opcode has any of these properties. */
static inline bool ir_is(const IrValue *value, unsigned properties)
{
    return ir_opcode_properties[value->opcode] & properties;
}

/* Whether the value is an instruction that stands in a block. */
static inline bool ir_is_instruction(const IrValue *value)
{
    return value->block && value->opcode != IR_LABEL;
}

/* Both blocks must be reachable. A block dominates itself. */
static inline bool ir_dominates(const IrBlock *above, const IrBlock *below)
{
    return below->tree_number - above->tree_number < above->subtree_size;
}

/* A static alloca has a constant size and stands in the entry block, so it can be part of the frame. */
static inline bool ir_is_static_alloca(const IrValue *value)
{
    return value->opcode == IR_ALLOCA && value->block->index == 0 &&
           (!value->operand_count || value->operands[0]->opcode == IR_INTEGER);
}

/* A store of zeroinitializer to such a type is a memset, so the type need not fit in registers. */
static inline bool ir_is_large_aggregate(const IrType *type)
{
    const uint64_t largest_unrolled = 128;
    return ir_is_aggregate(type) && type->size > largest_unrolled;
}

static inline IrValue *ir_argument(const IrValue *call, uint32_t index)
{
    return call->operands[1 + index];
}

static inline Location ir_location(const Source *source, const IrValue *value)
{
    return (Location){source, value->origin.offset};
}

/* The name by which MIR can refer to a local value, as in %ir.name; empty if llc would not resolve the
 * name. */
static inline Text ir_name_in_mir(const IrFunction *function, const IrValue *value)
{
    const size_t longest_kept_by_llvm = 1024;
    bool is_lost = value->name.length > longest_kept_by_llvm ||
                   (function->has_numbering_gaps && value->name.length && is_digit(value->name.data[0]));
    return is_lost ? TEXT("") : value->name;
}

/* The prototype that the callee is declared with; NULL unless the call names a function. */
static inline const IrPrototype *ir_callee_prototype(const IrValue *call)
{
    const IrValue *callee = call->operands[0];
    bool is_function = callee->opcode == IR_GLOBAL && callee->symbol->ir->prototype->result.type;
    return is_function ? callee->symbol->ir->prototype : NULL;
}

/* The attributes of the call itself, together with those of its callee. */
static inline uint32_t ir_call_attributes(const IrValue *call)
{
    const IrPrototype *declared = ir_callee_prototype(call);
    return call->prototype->attributes | (declared ? declared->attributes : 0);
}

/* Whether the value is a call of a function whose name starts with `prefix`. */
static inline bool ir_calls_intrinsic(const IrValue *value, const char *prefix)
{
    return value->opcode == IR_CALL && value->operands[0]->opcode == IR_GLOBAL &&
           text_starts_with(value->operands[0]->symbol->name, prefix);
}

/* Whether the value is an integer constant or a vector of equal ones. The result is the low 64 bits,
 * sign-extended. */
bool ir_is_integer(const IrValue *value, int64_t *result);
bool ir_same_function_type(const IrPrototype *a, const IrPrototype *b);
/* The flags that an instruction with this generic operation may have. */
uint32_t ir_flags_allowed_on(Opcode operation);

/* Checks the operands of an instruction or constant expression, and infers its type from them if possible. */
bool ir_check_value(IrTypes *types, IrValue *value, Location location);
bool ir_check_return(IrTypes *types, IrFunction *function, const IrValue *instruction);
/* Computes the control-flow graph and the dominators, and checks returns, phis, landing pads and dominance.
 * Afterwards the inputs of each phi are in the order of its block's predecessors. */
bool ir_check_function(IrTypes *types, IrFunction *function, Arena *arena);
/* Builds the graph over block indices, and searches it from the entry. Returns false without memory. */
bool ir_search_blocks(Graph *graph, const IrFunction *function, Arena *arena);

/* An iterator over the indices of a checked getelementptr. */
typedef struct IrIndexWalk {
    const IrValue *value;
    const IrType *type;
    uint32_t position;
    uint64_t offset; /* The bytes that the constant indices so far add to the pointer. */
} IrIndexWalk;

static inline IrIndexWalk ir_walk_indices(const IrValue *value)
{
    return (IrIndexWalk){value, value->pointee, 0, 0};
}

/* Returns the next index that is not constant, and sets `stride` to its scale in bytes. NULL at the end. */
const IrValue *ir_next_variable_index(IrIndexWalk *walk, uint64_t *stride);

#endif
