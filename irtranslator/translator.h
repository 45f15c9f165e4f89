/* The state and helpers of the IR translator.
 *
 * Blocks are translated in reverse post-order, so each value is translated before its uses, and is simply the
 * register that the builder returned for it. Only the inputs of PHIs wait until the end. An aggregate becomes
 * a list of registers, one for each leaf (see IrLeaf). Constants and addresses are built again in each block
 * that uses them. */
#ifndef IRTRANSLATOR_TRANSLATOR_H
#define IRTRANSLATOR_TRANSLATOR_H

#include "ir/ir.h"
#include "mir/builder/calls.h"
#include "mir/builder/formula.h"
#include "mir/text/error.h"

/* The translation of an argument or instruction. */
typedef union ValueBinding {
    Register reg;
    Register *leaves;      /* Of an aggregate. */
    uint32_t frame_object; /* Of a static alloca. */
} ValueBinding;

/* An edge of MIR into the translation of an IR block. One IR block may become several MIR blocks, so one IR
 * edge may become several of these. */
typedef struct IncomingEdge {
    const IrBlock *origin; /* The predecessor in the IR. */
    Block *from;
    Instruction *before; /* Constant PHI inputs are built before this; if NULL, before the terminators. */
} IncomingEdge;

typedef struct TranslatedBlock {
    Block *block; /* The first of the MIR blocks that the IR block became. */
    ARRAY(IncomingEdge) incoming_edges;
    uint32_t position; /* This block's index among the predecessors of the block in complete_phis. */
} TranslatedBlock;

typedef struct IncomingWeight IncomingWeight;
typedef struct ValueParts ValueParts;

typedef struct StackProtector {
    Symbol *guard;  /* NULL if the function has no stack protector. */
    Operand copy;   /* The stack object that holds the copy of the guard. */
    Block *failure; /* Calls __stack_chk_fail, for all checks. */
} StackProtector;

typedef struct Translator {
    Builder builder;
    Function *function;
    Module *module;
    IrTypes *types;
    const IrFunction *ir;
    Arena *scratch;                   /* Freed after the translation, so MIR must not point into it. */
    ValueBinding *bindings;           /* By value id. */
    ValueParts *parts;                /* By value id; see large_values.c. Allocated on first use. */
    TranslatedBlock *blocks;          /* By the index of the IR block. */
    IncomingWeight *incoming_weights; /* See branch_weights.c. Allocated on first use. */
    const IrBlock *current;
    CallSignature signature; /* Of the function itself. */
    FunctionEntry entry;
    StackProtector protector;
    const IrValue *tail_call;   /* The latest tail call. The rest of its block is not translated. */
    ARRAY(Register) maybe_dead; /* Values that were folded into a use. Erased at the end if unused. */
    uint32_t label_count;
    bool has_assembly_labels;
    bool has_untraced_lifetime; /* Some lifetime marker's object is unknown, so no marker can be trusted. */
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

/* In all functions below, `results` receives one register for each leaf of the translated value. */

/* ---- large_values.c ---- */

/* A value with more lanes or leaves than this is accessed part by part. Up to this many, copying all parts
 * for each insertion is cheap enough. */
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

/* Whether the value is an insertion into a large value, which builds no MIR until it is used. */
static inline bool is_deferred_insertion(const IrValue *value)
{
    return (value->opcode == IR_INSERTVALUE ||
            (value->opcode == IR_INSERTELEMENT && is_constant_lane(value->operands[2], value->type))) &&
           !value->is_constant && has_many_parts(value->type);
}

void defer_insertion(Translator *t, const IrValue *insertion);
/* Gives `count` lanes of a vector, or leaves of an aggregate, from `first` on. */
void extract_parts(Translator *t, const IrValue *value, uint32_t first, uint32_t count, Register *results);

/* ---- values.c ---- */

/* Builds a scalar or vector that is not bound, at the builder's position. */
Register build_value(Translator *t, const IrValue *value);

/* Whether the value's binding holds its registers. Any other value is built where it is used. */
static inline bool is_bound(const IrValue *value)
{
    return !value->is_constant && value->opcode != IR_ALLOCA && value->opcode != IR_CALLBR &&
           !is_deferred_insertion(value);
}

/* The register of a scalar or vector. */
static inline Register register_of(Translator *t, const IrValue *value)
{
    return is_bound(value) ? t->bindings[value->id].reg : build_value(t, value);
}

/* Builds a value that is not bound, and returns its registers. NULL without memory. */
const Register *build_all_leaves(Translator *t, const IrValue *value);

/* The registers of any value, one for each leaf. NULL without memory. */
static inline const Register *leaves_of(Translator *t, const IrValue *value)
{
    if (!is_bound(value))
        return build_all_leaves(t, value);
    return ir_is_aggregate(value->type) ? t->bindings[value->id].leaves : &t->bindings[value->id].reg;
}

/* Returns the room for the registers of an argument or instruction, for the caller to fill. NULL without
 * memory. */
static inline Register *bind_value(Translator *t, const IrValue *value)
{
    ValueBinding *binding = &t->bindings[value->id];
    if (!ir_is_aggregate(value->type))
        return &binding->reg;
    return binding->leaves = ARENA_ARRAY(t->scratch, Register, value->type->leaf_count);
}

/* Copies a wide number out of the IR's arena, so that MIR can keep it. */
Wide copy_to_function(Translator *t, Wide bits);

/* ---- operations.c ---- */

/* Translates a pure instruction or a constant expression. */
void translate_operation(Translator *t, const IrValue *value, Register *results);
/* The number of leaves before the member that an insertvalue or extractvalue names. */
uint32_t first_leaf_of_member(const IrValue *value);
Register translate_compare(Translator *t, const IrValue *compare);
/* Like register_of, but repeats a compare from another block, so that the selector can fold it into its
 * user. */
Register condition_of(Translator *t, const IrValue *value);
/* Builds a shufflevector with a result of `type`. `mask` must be in the function's arena. */
Register build_shuffle(Translator *t, const IrType *type, Register first, Register second,
                       const int32_t *mask);

/* ---- floats.c ---- */

/* Builds the generic instruction that `desc` describes, from the IR values `sources` and with a result of
 * `type`. The type and the sources in `desc` are ignored. */
void build_generic(Translator *t, InstrDesc desc, const IrType *type, IrValue *const *sources,
                   Register *results);

static inline bool has_float_format(const IrType *type, FloatFormat format)
{
    return ir_lane_type(type)->kind == TYPE_FLOAT && ir_lane_type(type)->number == format;
}

static inline bool is_bfloat(const IrType *type)
{
    return has_float_format(type, FLOAT_BFLOAT);
}

/* Builds one step of the reduction or atomic update `opcode`, on two bfloats. */
Register combine_bfloats(Translator *t, Opcode opcode, Register x, Register y);

/* Refuses the floating-point operation if it cannot be done on this type. */
void check_float_format(Translator *t, const IrType *type, Opcode opcode);

/* ---- memory.c ---- */

Register translate_getelementptr(Translator *t, const IrValue *value);
void translate_load(Translator *t, const IrValue *load, Register *results);
void translate_store(Translator *t, const IrValue *store);
/* Translates an alloca, an atomic update, a fence or a va_arg. */
void translate_memory(Translator *t, const IrValue *instruction, Register *results);
/* A memory operand that refers to the IR value `pointer`, which may be NULL. */
MemOperand mem_operand_for(Translator *t, const IrValue *pointer, unsigned flags, Type type,
                           uint64_t alignment);
/* These load or store a value of any type, leaf by leaf. */
void build_value_load(Translator *t, const IrType *type, Register address, MemOperand access,
                      Register *results);
void build_value_store(Translator *t, const IrValue *value, Register address, MemOperand access);

/* ---- branches.c and switches.c ---- */

void translate_terminator(Translator *t, const IrValue *terminator, Register *results);
/* Records that the builder's block will branch to `target`, and returns the MIR block to name in the
 * branch. */
Block *record_edge_to(Translator *t, const IrBlock *target);
/* Like record_edge_to, but also adds the successor, for a branch that does not name its targets. */
Block *add_edge_to(Translator *t, const IrBlock *target);
/* Makes an assembler symbol with a new name. build_label builds an EH_LABEL that defines such a symbol. */
Operand symbol_operand(Translator *t, const char *stem);
void build_label(Translator *t);
void translate_switch(Translator *t, const IrValue *terminator);

/* ---- calls.c, intrinsics.c and inline_assembly.c ---- */

bool signature_of_symbol(Module *module, const Symbol *symbol, Arena *arena, CallSignature *signature);
void translate_parameters(Translator *t);
void translate_return(Translator *t, const IrValue *terminator);
/* Translates a call, or the calling part of an invoke. */
void translate_call(Translator *t, const IrValue *call, Register *results);
bool signature_of_call(Module *module, const IrValue *call, Arena *arena, CallSignature *signature);
bool call_never_returns(const IrValue *call);
/* Calls a routine of the run-time library with one argument: a conversion of a float, or else a routine
 * without a result, whose `result` is NO_TYPE. */
Register build_library_call(Translator *t, const char *name, Type result, Register argument);

/* Expands a call of memcmp or bcmp if the target has no library. Otherwise builds nothing and returns
 * false. */
bool expand_memory_comparison(Translator *t, const IrValue *call, Register *results);
void translate_intrinsic(Translator *t, const IrValue *call, Register *results);
/* The results of a callbr stay in the assembly's own registers, since no block follows it on all of its
 * edges. Each use converts them with value_from_asm_register. */
void translate_assembly(Translator *t, const IrValue *call, Register *results);
void name_assembly_labels(Translator *t);
Register value_from_asm_register(Translator *t, Type type, Register word);

/* ---- refusals.c ---- */

/* Checks the defined variables and the module itself. False after an error. */
bool check_module_attributes(Module *module);
/* Refuses the function's unsupported attributes. Must follow the translation, since it looks at the stack
 * objects. */
void check_function_attributes(Translator *t);
void check_call_attributes(Translator *t, const IrValue *call);

/* ---- hooks.c ---- */

/* Calls a routine without a result, with at most two arguments. */
void build_hook_call(Translator *t, Text name, const Register *arguments, uint32_t count);
/* Calls the hook that this string attribute of the function names, if any. */
void call_instrumentation_hook(Translator *t, const char *attribute);

/* ---- stack_protector.c ---- */

/* Declares the guard variable if a function may need it. Must precede all translation, since the module's IR
 * may be printed before the first function is translated. */
void declare_stack_guard(Module *module);
/* If the function needs a protector: stores the guard, sets `t->protector`, and translates the static
 * allocas. */
void set_stack_guard(Translator *t);
/* Ends the builder's block with the check, and goes on in the block for an intact guard. */
void check_stack_guard(Translator *t);

/* ---- branch_weights.c ---- */

/* Sets edge probabilities from the terminator's `!prof`. The terminator must have been translated into
 * `first` and the blocks just after it, whose ids start at `first_new`. */
void apply_branch_weights(Translator *t, const IrValue *terminator, Block *first, uint32_t first_new);

/* ---- variadics.c ---- */

/* The function that a variadic call of `callee` must enter. Adapts the call's signature to that function. */
Symbol *choose_variadic_entry(const Module *module, Symbol *callee, CallSignature *signature);
bool is_variadic_clone(const Symbol *symbol);
/* Drops a clone's names and debug locations. The printed IR has only a stub for a clone, so its MIR can refer
 * to no IR value, block or scope. */
void detach_from_ir_names(IrFunction *ir);

#endif
