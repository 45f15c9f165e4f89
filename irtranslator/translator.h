/* What the parts of the IR translator share.
 *
 * Blocks are translated in reverse post-order, so each value is known before its uses and is simply the
 * register that the builder returned for it. Only the inputs of PHIs wait until the end. An aggregate is a
 * list of registers, one for each leaf. Constants and addresses are built anew in each block that uses them.
 */
#ifndef IRTRANSLATOR_TRANSLATOR_H
#define IRTRANSLATOR_TRANSLATOR_H

#include "ir/ir.h"
#include "mir/builder/calls.h"
#include "mir/builder/formula.h"
#include "mir/text/error.h"

/* What an argument or instruction became. */
typedef union Binding {
    Register reg;
    Register *leaves;      /* Of an aggregate. */
    uint32_t frame_object; /* Of a static alloca. */
} Binding;

/* One IR block may become several, so one IR edge may too. */
typedef struct Arrival {
    const IrBlock *origin;
    Block *from;
    Instruction *before; /* What the constants for PHIs must precede; NULL for the terminators. */
} Arrival;

typedef struct BlockState {
    Block *block; /* The first of those that it became. */
    ARRAY(Arrival) arrivals;
    uint32_t position; /* Among the predecessors of the block whose PHIs are being completed. */
} BlockState;

typedef struct Inflow Inflow;
typedef struct Parts Parts;

typedef struct Protector {
    Symbol *guard;  /* NULL if the function has no stack protector. */
    Operand copy;   /* The stack object. */
    Block *failure; /* Shared by all checks. */
} Protector;

typedef struct Translator {
    Builder builder;
    Function *function;
    Module *module;
    IrTypes *types;
    const IrFunction *ir;
    Arena *scratch; /* Gone after the translation, so MIR must not point into it. */
    Binding *bindings;
    Parts *parts; /* By value id. Made for the first access to a part. */
    BlockState *blocks;
    Inflow *inflows; /* Made for the first terminator that has weights. */
    const IrBlock *current;
    CallSignature signature;
    FunctionEntry entry;
    Protector protector;
    const IrValue *tail_call;       /* The last one. It stands for the rest of its block. */
    ARRAY(Register) perhaps_unused; /* Conditions that were rebuilt elsewhere. */
    uint32_t label_count;
    bool has_assembly_labels;
    bool has_stray_lifetime; /* A lifetime marker's object is unknown, so none can be trusted. */
} Translator;

/* Fails at the instruction that is being translated. */
#define REFUSE(t, ...) fail_at((t)->function, (t)->builder.origin, __VA_ARGS__)

static inline bool has_failed(const Translator *t)
{
    return t->function->context->failed;
}

static inline Type index_type(const Translator *t, Type pointer)
{
    return layout_index_type(&t->module->layout, pointer);
}

/* In all that follows, `results` has a place for each leaf of the value. */

/* ---- parts.c ---- */

/* With more lanes or leaves than this, a value is accessed part by part. */
enum { MOST_PARTS_COPIED = 64 };

static inline bool has_many_parts(const IrType *type)
{
    return (type->kind == TYPE_VECTOR ? type->number : type->leaf_count) > MOST_PARTS_COPIED &&
           !type_is_scalable(type->low);
}

static inline bool is_constant_lane(const IrValue *index, const IrType *vector)
{
    return index->opcode == IR_INTEGER && wide_active_bits(index->bits) <= 32 &&
           wide_word(index->bits, 0) < vector->number;
}

static inline bool is_deferred_insertion(const IrValue *value)
{
    return (value->opcode == IR_INSERT_MEMBER ||
            (value->opcode == IR_INSERT_LANE && is_constant_lane(value->operands[2], value->type))) &&
           !value->is_constant && has_many_parts(value->type);
}

void defer_insertion(Translator *t, const IrValue *insertion);
/* `count` lanes of a vector, or leaves of an aggregate. */
void extract_parts(Translator *t, const IrValue *value, uint32_t first, uint32_t count, Register *results);

/* ---- values.c ---- */

Register build_value(Translator *t, const IrValue *value);

/* Whether its binding holds its registers. Any other value is built where it is used. */
static inline bool is_bound(const IrValue *value)
{
    return !value->is_constant && value->opcode != IR_ALLOCA && value->opcode != IR_CALL_BRANCH &&
           !is_deferred_insertion(value);
}

/* The value must not be an aggregate. */
static inline Register register_of(Translator *t, const IrValue *value)
{
    return is_bound(value) ? t->bindings[value->id].reg : build_value(t, value);
}

/* NULL without memory. */
const Register *leaves_of(Translator *t, const IrValue *value);
/* The `results` of an argument or instruction. NULL without memory. */
Register *bind_value(Translator *t, const IrValue *value);
/* A copy that MIR can keep. */
Wide keep_bits(Translator *t, Wide bits);

/* ---- operations.c ---- */

/* Whatever can also be a constant expression. */
void translate_operation(Translator *t, const IrValue *value, Register *results);
/* The position, in the whole aggregate, of the member that an insertvalue or extractvalue names. */
uint32_t first_leaf_of_member(const IrValue *value);
Register translate_compare(Translator *t, const IrValue *compare);
/* Like register_of, but it repeats a compare from another block, so that the selector can fold it. */
Register condition_of(Translator *t, const IrValue *value);
/* `mask` is in the function's arena. */
Register build_shuffle(Translator *t, const IrType *type, Register first, Register second,
                       const int32_t *mask);

/* ---- floats.c ---- */

/* A generic instruction on the registers of `sources`, with the results that `type` lists. The recipe's own
 * type and sources are ignored. */
void build_generic(Translator *t, InstrDesc desc, const IrType *type, IrValue *const *sources,
                   Register *results);

static inline bool is_bfloat(const IrType *type)
{
    return ir_lane_type(type)->kind == TYPE_FLOAT && ir_lane_type(type)->number == FLOAT_BFLOAT;
}

/* One step of the reduction or atomic update `opcode`. */
Register combine_bfloats(Translator *t, Opcode opcode, Register x, Register y);

/* Refuses the floating-point operation if it cannot be done on this type. */
void check_format(Translator *t, const IrType *type, Opcode opcode);

/* ---- memory.c ---- */

Register translate_element_pointer(Translator *t, const IrValue *value);
/* Allocas, loads, stores, atomics and va_arg. */
void translate_memory(Translator *t, const IrValue *instruction, Register *results);
/* `pointer` may be NULL where no IR value stands for the address. */
MemOperand access_through(Translator *t, const IrValue *pointer, unsigned flags, Type type,
                          uint64_t alignment);
/* Both go leaf by leaf. */
void build_value_load(Translator *t, const IrType *type, Register address, MemOperand access,
                      Register *results);
void build_value_store(Translator *t, const IrValue *value, Register address, MemOperand access);

/* ---- branches.c and switches.c ---- */

void translate_terminator(Translator *t, const IrValue *terminator, Register *results);
/* Notes that the builder's block will branch to `target`, and returns the block to name in the branch. */
Block *arrive_at(Translator *t, const IrBlock *target);
/* As above, and adds the successor, in constant time. */
Block *add_edge_to(Translator *t, const IrBlock *target);
/* A new assembler symbol, and an EH_LABEL that defines one. */
Operand symbol_operand(Translator *t, const char *stem);
void build_label(Translator *t);
void translate_switch(Translator *t, const IrValue *terminator);

/* ---- calls.c, intrinsics.c and inline_assembly.c ---- */

bool signature_of_symbol(Module *module, const Symbol *symbol, Arena *arena, CallSignature *signature);
void translate_parameters(Translator *t);
void translate_return(Translator *t, const IrValue *terminator);
/* The call within a call, an invoke or a callbr. */
void translate_call(Translator *t, const IrValue *call, Register *results);
/* Its own and those of its callee. */
bool signature_of_call(Module *module, const IrValue *call, Arena *arena, CallSignature *signature);
bool call_never_returns(const IrValue *call);
/* A call of the run-time library. `result` may be NO_TYPE. */
Register build_library_call(Translator *t, const char *name, Type result, Register argument);

/* False, having built nothing, unless the call is a memcmp that the target wants in line. */
bool expand_memory_comparison(Translator *t, const IrValue *call, Register *results);
void translate_intrinsic(Translator *t, const IrValue *call, Register *results);
/* For a callbr the results are still words, as no code after the assembly runs on all of its edges. */
void translate_assembly(Translator *t, const IrValue *call, Register *results);
void name_assembly_labels(Translator *t);
Register value_from_word(Translator *t, Type type, Register word);

/* ---- refusals.c ---- */

/* For the defined variables and the module itself. False after an error. */
bool check_module_attributes(Module *module);
/* After the translation, when the stack objects are known. */
void check_function_attributes(Translator *t);
void check_call_attributes(Translator *t, const IrValue *call);

/* ---- hooks.c ---- */

/* Calls a routine without a result, with at most two arguments. */
void build_hook_call(Translator *t, Text name, const Register *arguments, uint32_t count);
/* Calls the hook that this string attribute of the function names, if any. */
void call_instrumentation_hook(Translator *t, const char *attribute);

/* ---- stack_protector.c ---- */

/* Precedes all translation, since the module's IR may be printed before the first function is translated. */
void declare_stack_guard(Module *module);
/* At the entry. If the function needs a protector, sets `t->protector` and translates the static allocas. */
void set_stack_guard(Translator *t);
/* Ends the builder's block with the check, and goes on in the block for an intact guard. */
void check_stack_guard(Translator *t);

/* ---- weights.c ---- */

/* The terminator was translated into `first`, and the blocks just after it whose ids start at `first_new`. */
void weigh_edges(Translator *t, const IrValue *terminator, Block *first, uint32_t first_new);

/* ---- variadics.c ---- */

/* The function that a variadic call of `callee` must enter. Adapts the call's signature to that function. */
Symbol *choose_variadic_entry(const Module *module, Symbol *callee, CallSignature *signature);
bool is_variadic_clone(const Symbol *symbol);
/* The printed IR has only a stub for a clone, so its MIR can refer to no IR value, block or scope. */
void detach_from_ir_names(IrFunction *ir);

#endif
