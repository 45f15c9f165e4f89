/* The steps of the IR optimizer, and the utilities that they share. */
#ifndef IR_OPTIMIZER_OPTIMIZE_H
#define IR_OPTIMIZER_OPTIMIZE_H

#include "ir/ir.h"
#include "ir/optimizer/passes.h"
#include "support/loop_forest.h"

typedef struct IrOptimizer {
    Function *function; /* Has no MIR yet. It serves for messages, and holds new debug locations. */
    Context *context;
    IrTypes *types;
    IrFunction *ir;
    Arena *arena;                /* The arena of `ir`. */
    ARRAY(IrBlock *) new_blocks; /* See create_block_after. */
    IrValue inert;               /* Stands in for a new value when memory has run out. */
} IrOptimizer;

/* ---- optimize.c ---- */

IrOptimizer optimizer_for(Function *function);
/* Runs a step as a pass, unless the function is to stay as it is. The step gets a function without
 * unreachable blocks, and returns whether it changed anything. It is then repeated, up to `most_rounds` times
 * in all, with a clean_up after each change. */
bool run_step(Function *function, bool (*step)(IrOptimizer *o), unsigned most_rounds);
/* After a change to the control flow: renumbers the blocks and values, recomputes the CFG and the dominators,
 * and removes unreachable blocks. False after an error. */
bool update_control_flow(IrOptimizer *o);
/* Whether every edge comes from a br or a switch, and so can be redirected. */
bool has_plain_edges(const IrFunction *ir);
/* Points the edges from `from` to `old` at `target`. The phis are left to the caller. */
void redirect_edges(IrBlock *from, const IrBlock *old, IrBlock *target);
/* The reachable blocks, each followed by the blocks that it dominates. */
IrBlock **dominator_tree_preorder(IrOptimizer *o);
/* The position of `predecessor` among the predecessors of `block`, and so among the inputs of its phis. */
uint32_t predecessor_position(const IrBlock *block, const IrBlock *predecessor);
/* Removes from the block's phis the inputs whose value has been set to NULL. */
void drop_null_inputs(IrBlock *block);

/* ---- edit.c ---- */

/* These return NULL without memory. A new instruction has NULL operands, and a NULL `type` means void. */
IrValue *create_instruction(IrOptimizer *o, IrOpcode opcode, IrType *type, uint32_t operand_count,
                            Origin origin);
IrBlock *create_block(IrOptimizer *o);
/* The next update_control_flow lays the new block out after `previous`, whose index it has until then. */
IrBlock *create_block_after(IrOptimizer *o, const IrBlock *previous);
IrValue *create_jump(IrOptimizer *o, IrBlock *target, Origin origin);

/* A place between two instructions, which moves on past each instruction that is inserted there. */
typedef struct IrCursor {
    IrOptimizer *o;
    IrBlock *block;
    IrValue **link; /* NULL stands for the place before the terminator, which must be a br or a switch. */
    Origin origin;
} IrCursor;

/* Inserts an instruction that is in no list. The cursor must have a link. */
void move_to_cursor(IrCursor *at, IrValue *value);
/* The functions below return the optimizer's inert value without memory. */
IrType *integer_type(IrOptimizer *o, uint64_t bits);
IrValue *wide_constant(IrOptimizer *o, IrType *type, Wide bits);
IrValue *integer_constant(IrOptimizer *o, IrType *type, int64_t value);
IrValue *zero_constant(IrOptimizer *o, IrType *type);
/* Inserts an instruction. Unused trailing operands are NULL. */
IrValue *insert(IrCursor *at, IrOpcode opcode, Opcode operation, IrType *type, IrValue *x, IrValue *y,
                IrValue *z);
/* An alignment of 0 stands for that of the type. */
IrValue *insert_load(IrCursor *at, IrType *type, IrValue *pointer, uint64_t alignment);
void insert_store(IrCursor *at, IrValue *value, IrValue *pointer, uint64_t alignment);
/* Adds an alloca for a value like `model` to the entry block. */
IrValue *create_slot(IrOptimizer *o, const IrValue *model);
/* The link that points to the block's terminator. The search takes linear time. */
IrValue **link_to_terminator(IrBlock *block);

/* There are no use lists, so a replaced instruction forwards to its replacement. The next simplify_function
 * updates the uses. */
static inline void replace_value(IrValue *value, IrValue *replacement)
{
    value->opcode = IR_PLACEHOLDER;
    value->replacement = replacement;
}

/* Follows the replacements of `value` to their end, and compresses the path. */
IrValue *resolve_value(IrValue *value);

/* Whether the value is a load or store that is neither atomic nor volatile. */
static inline bool is_simple_access(const IrValue *value)
{
    return (value->opcode == IR_LOAD || value->opcode == IR_STORE) && !value->memory.ordering &&
           !(value->memory.flags & ACCESS_VOLATILE);
}

static inline IrValue *accessed_pointer(const IrValue *access)
{
    return access->operands[access->opcode == IR_STORE ? 1 : 0];
}

static inline IrType *accessed_type(const IrValue *access)
{
    return access->opcode == IR_STORE ? access->operands[0]->type : access->type;
}

static inline bool is_associative_and_commutative(const IrValue *value)
{
    Opcode operation = value->opcode == IR_ARITHMETIC ? value->operation : 0;
    return operation == G_ADD || operation == G_MUL || operation == G_AND || operation == G_OR ||
           operation == G_XOR;
}

static inline bool calls_returns_twice(const IrValue *value)
{
    return (value->opcode == IR_CALL || value->opcode == IR_INVOKE) &&
           (ir_call_attributes(value) & IR_RETURNS_TWICE);
}

/* Whether the instruction may run where it did not before. A division may trap. */
static inline bool is_speculatable(const IrValue *value)
{
    return ir_is(value, IR_PURE) && !(value->opcode == IR_ARITHMETIC && opcode_is(value->operation, DIVIDES));
}

static inline bool is_lifetime_marker(const IrValue *value)
{
    return ir_calls_intrinsic(value, "llvm.lifetime.");
}

static inline bool is_jump(const IrValue *value)
{
    return value->opcode == IR_BRANCH && value->operand_count == 1;
}

/* ---- inline_plan.c ---- */

/* Decides once which functions of the module are inlined. False after an error. */
bool plan_inlining(Module *module);
/* The function that an instruction of `caller` calls, if the call is to be inlined; otherwise NULL. */
Symbol *inlined_callee(const IrFunction *caller, const IrValue *value);

/* ---- alias.c ---- */

/* The bytes that an access touches. */
typedef struct MemoryLocation {
    const IrValue *base;   /* The pointer without its constant offsets. */
    const IrValue *object; /* The pointer without any offsets. */
    int64_t offset;        /* From `base`. */
    uint64_t size;         /* UINT64_MAX stands for any bytes of the object. */
} MemoryLocation;

MemoryLocation location_accessed(const IrOptimizer *o, const IrValue *access);
bool is_same_location(MemoryLocation a, MemoryLocation b);
/* Whether the location can be read anywhere in the function without a fault. */
bool is_dereferenceable(MemoryLocation location);
/* Whether the instruction may write memory, or order the accesses around it. */
bool may_write(const IrValue *value);
/* Whether such an instruction may change what a load from the location gives. */
bool may_modify(const IrOptimizer *o, const IrValue *write, MemoryLocation location);
/* Whether the instruction is a llvm.memset, llvm.memcpy or llvm.memmove that is not volatile. */
bool is_simple_bulk_access(const IrValue *value);

/* ---- variables.c and promote.c ---- */

/* A slice of an alloca that is only loaded and stored, always whole and with one type. */
typedef struct SsaVariable {
    const IrValue *alloca;
    uint64_t offset;
    IrType *type;
    bool is_promoted;
    ARRAY(IrBlock *) stores;      /* The blocks that store to the variable. */
    IrBlock *dominating_store;    /* The block of a store that dominates all other accesses, or NULL. */
    bool has_upward_exposed_load; /* Some block loads the variable before storing to it. */
    IrValue *value;               /* During renaming: the reaching definition. */
} SsaVariable;

typedef struct AllocaInfo {
    IrValue *alloca;
    uint64_t size;
    bool escapes;      /* Some use needs the alloca to stay in memory. */
    bool is_irregular; /* The alloca's accesses overlap or differ in type, so sroa.c must split them. */
    SsaVariable *at_offset_zero;
    struct Partitioning *partitioning; /* For sroa.c. */
} AllocaInfo;

typedef struct AllocaOffset {
    AllocaInfo *object; /* NULL unless the value points into a static alloca. */
    uint64_t offset;
} AllocaOffset;

typedef struct SsaVariables {
    ARRAY(SsaVariable *) all;
    SsaVariable **of_access; /* By value id: the variable that a load or store accesses, or NULL. */
    AllocaOffset *addresses; /* By value id: where the value points. */
    uint32_t value_count;    /* The length of both. */
    uint32_t promotable_count, irregular_count; /* Of the allocas that do not escape. */
} SsaVariables;

static inline AllocaOffset address_of(const SsaVariables *variables, const IrValue *value)
{
    bool is_known = ir_is_instruction(value) && value->id < variables->value_count;
    return is_known ? variables->addresses[value->id] : (AllocaOffset){0};
}

/* Returns false if every alloca escapes. */
bool find_variables(IrOptimizer *o, SsaVariables *variables);
/* Returns whether any alloca was promoted. */
bool promote_variables(IrOptimizer *o, const SsaVariables *variables);
/* Both of the above, for the slots that a step has made. */
void promote_slots(IrOptimizer *o);

/* ---- simplify.c and simplify_cfg.c ---- */

/* Identifies a value. Each use of a constant has its own IrValue, so common constants count by contents. */
uint64_t identity_of(const IrValue *value);
bool is_same_value(const IrValue *a, const IrValue *b);
/* Resolves the operands, and returns a simpler value to replace the instruction, or else the instruction. */
IrValue *simplify_value(IrOptimizer *o, IrValue *value);
/* Simplifies each instruction and deletes dead code. Leaves no placeholder, and exact use counts. */
void simplify_function(IrOptimizer *o);
/* Does the same, folds constant branches, and merges blocks. */
void clean_up(IrOptimizer *o);

/* ---- duplicate.c ---- */

typedef struct IrEdge {
    IrBlock *from, *to;
} IrEdge;

/* Whether the block can be copied, and has at most `most` instructions besides phis and its terminator. */
bool is_duplicable(const IrBlock *block, unsigned most);
/* Gives each edge its own copy of the block that it leads to. The function must have plain edges. */
void duplicate_blocks(IrOptimizer *o, const IrEdge *edges, uint32_t count);

/* ---- loops.c ---- */

typedef struct IrLoop {
    IrBlock *header, *preheader;
    IrBlock **blocks; /* The header first, and each block after its dominators. */
    uint32_t block_count;
    const LoopVertex *vertices; /* Of the whole function, by block index. */
} IrLoop;

typedef ARRAY(IrLoop) IrLoops;

/* Lists the loops, each before those within it, and gives each a preheader: a block that only leads to the
 * header, and through which the loop is always entered. The list is empty if the function has irreducible
 * loops, or edges that are not plain. */
IrLoops find_loops(IrOptimizer *o);

static inline bool is_in_loop(const IrLoop *loop, const IrBlock *block)
{
    return loop_has_vertex(&loop->vertices[loop->header->index], &loop->vertices[block->index]);
}

bool is_exiting(const IrLoop *loop, const IrBlock *block);

#endif
