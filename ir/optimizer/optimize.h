/* What a front end without `opt` needs, done on the IR of one function just before it is translated: inlining
 * of `alwaysinline` functions, promotion of allocas to registers, and the tidying up that those two call for.
 * A function that needs neither is left exactly as it is. Constants are folded later, on MIR. */
#ifndef IR_OPTIMIZER_OPTIMIZE_H
#define IR_OPTIMIZER_OPTIMIZE_H

#include "ir/ir.h"

/* Between steps the IR is checked, and only a reachable block has successors. */
typedef struct Optimizer {
    Function *function; /* The MIR to be, for messages and debug locations. */
    Context *context;
    IrTypes *types;
    IrFunction *ir;
    Arena *arena; /* That of `ir`. */
} Optimizer;

/* ---- optimize.c ---- */

/* False after an error. */
bool ir_optimize(Function *function, IrFunction *ir, Arena *arena);
/* Renumbers blocks and values after a change to the control flow, and checks the function again. */
bool optimizer_refresh(Optimizer *o);
/* With room for its operands, which are NULL. Both give NULL without memory. */
IrValue *optimizer_new_value(Optimizer *o, IrOpcode opcode, IrType *type, uint32_t operand_count,
                             Origin origin);
IrBlock *optimizer_new_block(Optimizer *o);
IrValue *optimizer_new_jump(Optimizer *o, IrBlock *target, Origin origin);
/* The reachable blocks by their place, so that each is followed by those that it dominates. */
IrBlock **blocks_by_dominance(Optimizer *o);
/* Among the predecessors of `block`. */
uint32_t predecessor_position(const IrBlock *block, const IrBlock *predecessor);

/* Takes out of the block's phis the pairs whose value has been set to NULL. */
void drop_null_inputs(IrBlock *block);

/* There are no use lists. A replaced instruction points to its replacement until the next simplify_function.
 */
static inline void replace_value(IrValue *value, IrValue *replacement)
{
    value->opcode = IR_PENDING;
    value->replacement = replacement;
}

IrValue *resolve_value(IrValue *value);

static inline bool is_plain_access(const IrValue *value)
{
    return (value->opcode == IR_LOAD || value->opcode == IR_STORE) && !value->memory.ordering &&
           !(value->memory.flags & ACCESS_VOLATILE);
}

static inline IrValue *accessed_pointer(const IrValue *access)
{
    return access->operands[access->opcode == IR_STORE];
}

static inline IrType *accessed_type(const IrValue *access)
{
    return access->opcode == IR_STORE ? access->operands[0]->type : access->type;
}

/* All of these are associative too. */
static inline bool is_commutative(const IrValue *value)
{
    Opcode operation = value->opcode == IR_ARITHMETIC ? value->operation : 0;
    return operation == G_ADD || operation == G_MUL || operation == G_AND || operation == G_OR ||
           operation == G_XOR;
}

static inline bool calls_intrinsic(const IrValue *value, const char *prefix)
{
    return value->opcode == IR_CALL && value->operands[0]->opcode == IR_GLOBAL &&
           text_starts_with(value->operands[0]->symbol->name, prefix);
}

static inline bool calls_returns_twice(const IrValue *value)
{
    return (value->opcode == IR_CALL || value->opcode == IR_INVOKE) &&
           (attributes_of_call(value) & IR_RETURNS_TWICE);
}

/* ---- inline_plan.c and inline.c ---- */

/* Decides once which functions of the module can be inlined. False after an error. */
bool plan_inlining(Module *module);
/* The function that the instruction calls, if the call is to be inlined; otherwise NULL. */
Symbol *inlined_callee(const IrValue *value);
/* This and the steps below return whether they changed the function. */
bool inline_calls(Optimizer *o);

/* ---- variables.c and promote.c ---- */

/* A part of an alloca that is only loaded and stored, whole and with one type. */
typedef struct Variable {
    const IrValue *alloca;
    uint64_t offset;
    IrType *type;
    bool is_promoted;
    ARRAY(IrBlock *) stores; /* The blocks that store to it. */
    IrBlock *home;           /* That of a store which dominates all other accesses, or NULL. */
    bool crosses_blocks;     /* Some block loads it before any store. */
    IrValue *value;          /* While accesses are replaced: what it holds. */
} Variable;

typedef struct Variables {
    ARRAY(Variable *) all;
    Variable **of_access; /* By the id of a load or store; NULL for any other. */
    bool *is_split;       /* By id: the value points into an alloca that consists of variables. */
} Variables;

/* False if no alloca consists of variables. */
bool find_variables(Optimizer *o, Variables *variables);
bool promote_variables(Optimizer *o);

/* ---- simplify.c, thread_jumps.c and tail_recursion.c ---- */

/* Shares equal values, forwards stores to loads and drops dead code. Leaves exact use counts. */
void simplify_function(Optimizer *o);
bool thread_jumps(Optimizer *o);
bool eliminate_tail_recursion(Optimizer *o);

#endif
