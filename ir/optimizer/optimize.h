/* The steps of the IR optimizer, and the utilities that they share. */
#ifndef IR_OPTIMIZER_OPTIMIZE_H
#define IR_OPTIMIZER_OPTIMIZE_H

#include "ir/ir.h"
#include "ir/optimizer/passes.h"

typedef struct IrOptimizer {
    Function *function; /* Has no MIR yet. It serves for messages, and holds new debug locations. */
    Context *context;
    IrTypes *types;
    IrFunction *ir;
    Arena *arena; /* The arena of `ir`. */
} IrOptimizer;

/* ---- optimize.c ---- */

/* After a change to the control flow: renumbers the blocks and values, recomputes the CFG and the dominators,
 * and removes unreachable blocks. False after an error. */
bool update_control_flow(IrOptimizer *o);
/* These return NULL without memory. A new instruction has NULL operands, and a NULL `type` means void. */
IrValue *create_instruction(IrOptimizer *o, IrOpcode opcode, IrType *type, uint32_t operand_count,
                            Origin origin);
IrBlock *create_block(IrOptimizer *o);
IrValue *create_jump(IrOptimizer *o, IrBlock *target, Origin origin);
/* The reachable blocks, each followed by the blocks that it dominates. */
IrBlock **dominator_tree_preorder(IrOptimizer *o);
/* The position of `predecessor` among the predecessors of `block`, and so among the inputs of its phis. */
uint32_t predecessor_position(const IrBlock *block, const IrBlock *predecessor);
/* Removes from the block's phis the inputs whose value has been set to NULL. */
void drop_null_inputs(IrBlock *block);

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

/* ---- inline_plan.c and inline.c ---- */

/* Decides once which functions of the module can be inlined. False after an error. */
bool plan_inlining(Module *module);
/* The function that the instruction calls, if the call is to be inlined; otherwise NULL. */
Symbol *inlined_callee(const IrValue *value);
/* Like the other steps that return a bool, this returns whether it changed the function. */
bool inline_calls(IrOptimizer *o);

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

typedef struct SsaVariables {
    ARRAY(SsaVariable *) all;
    SsaVariable **of_access; /* By value id: the variable that a load or store accesses, or NULL. */
    bool *is_split; /* By value id: the value points into an alloca that consists only of variables. */
} SsaVariables;

/* Returns false if no alloca can be split into variables. */
bool find_variables(IrOptimizer *o, SsaVariables *variables);
bool promote_variables(IrOptimizer *o);

/* ---- simplify.c, thread_jumps.c and tail_recursion.c ---- */

/* Eliminates common subexpressions and dead code, and leaves exact use counts, which the next two need. */
void simplify_function(IrOptimizer *o);
bool thread_jumps(IrOptimizer *o);
bool eliminate_tail_recursion(IrOptimizer *o);

#endif
