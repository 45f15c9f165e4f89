/* The state and helpers of the IR builder, which implements <gisel/ir.h>.
 *
 * The builder makes the values of ir/ir.h and checks them as the reader does, but its product is text. So a
 * built module is read like any other, prints as MIR, and can be handed to llc.
 *
 * The builder has a context of its own. That keeps a failure sticky while the user makes other calls, and
 * lets the builder add the function, the source location and the instruction to any message. */
#ifndef IR_BUILDER_BUILDER_H
#define IR_BUILDER_BUILDER_H

#include "ir/ir.h"
#include "ir/keywords.h"
#include "ir/printer/printer.h"

#include <gisel/ir.h>

typedef struct gisel_ir IrBuilder;
typedef struct BuiltGlobal BuiltGlobal;

typedef struct BuilderFile {
    Text name;
    MetadataReference node; /* The !DIFile; 0 until it is needed. */
} BuilderFile;

/* A position in the user's source. `file` is NULL if the position is unknown. */
typedef struct BuilderLocation {
    BuilderFile *file;
    uint32_t line, column;
} BuilderLocation;

/* The handle of any value but a label. A pointer to its IrValue can be cast back to the handle. */
typedef struct gisel_ir_value {
    IrValue value;
    IrBuilder *builder;
    BuiltGlobal *function; /* The function that holds the value; NULL for a constant. */
    BuilderLocation location;
    uint32_t capacity; /* Of the operand array, which grows for a phi or a switch. */
    uint32_t depth;    /* How deeply a constant is nested. */
    bool is_folded;    /* The constant stands for an instruction, so the caller may give it flags. */
} BuiltValue;

typedef struct gisel_ir_block {
    IrBlock block;
    BuiltGlobal *function;
    IrValue *last_phi_or_alloca; /* The next phi or static alloca goes after this. */
    bool is_inserted;            /* gisel_ir_enter has put the block in its function's layout. */
} BuiltBlock;

/* A variable or a function. Its type is `details.type`, and a function's parameters are in `prototype`. */
struct BuiltGlobal {
    BuiltValue node;
    Symbol symbol; /* `debug_info` is printed as its !dbg. */
    IrGlobal details;
    IrPrototype prototype;
    const IrValue *initializer; /* Of a variable; for a function, its personality. */
    IrFunction body;
    ARRAY(BuiltBlock *) created_blocks;
    Table local_names;
    Table cases;     /* The values of the cases, each with the id of its switch, to find duplicates. */
    uint32_t suffix; /* The last number that was appended to make a name unique. */
    bool has_locations;
    /* For a function's !DISubprogram: a !DISubroutineType, and a list of !DILocalVariable. Both may be 0. */
    MetadataReference debug_type, debug_variables;
    BuilderLocation cached_location; /* Consecutive instructions here share one !DILocation. */
    MetadataReference cached_location_node;
};

struct gisel_ir {
    Context *host; /* The user's context. */
    Context context;
    Module *module; /* Only for its arena, target and layout. */
    IrTypes types;
    const char *name;
    gisel_module_options options;
    ARRAY(BuiltGlobal *) globals;
    Table globals_by_name, files;
    BuiltBlock *block;        /* The insertion point. */
    BuilderLocation location; /* Of the next instruction. */
    uint32_t private_count;   /* Numbers the globals without a name. */

    ARRAY(Text) metadata;
    MetadataReference unit, untyped;        /* The !DICompileUnit, and the type of a function without one. */
    ARRAY(MetadataReference) debug_globals; /* The unit's !DIGlobalVariableExpression nodes. */
    Buffer text;
    Buffer scratch; /* Empty between uses: fill it, then call ir_keep_text. */

    /* The function or instruction that an error would be about, if known; and the message, after an error. */
    const BuiltGlobal *blamed_function;
    const IrValue *blamed_instruction;
    Buffer failure;
    BuilderLocation failure_location;
};

static inline Arena *arena_of(IrBuilder *ir)
{
    return &ir->module->arena;
}

static inline IrType *type_behind(gisel_ir_type *type)
{
    return (IrType *)(void *)type;
}

static inline gisel_ir_type *type_handle(const IrBuilder *ir, IrType *type)
{
    return ir->context.failed ? NULL : (gisel_ir_type *)(void *)type;
}

static inline bool is_terminated(const BuiltBlock *block)
{
    return block->block.last && ir_is(block->block.last, IR_TERMINATOR);
}

/* ---- builder.c ---- */

/* Creates a builder without a target. NULL without memory. */
IrBuilder *ir_builder_create(Context *host);
/* Starts a public call. False if the builder is NULL or has failed. */
bool ir_begin(IrBuilder *ir);
/* Fails the user's context with the builder's error again, without calling the diagnostic handler twice. */
void ir_repeat_failure(IrBuilder *ir);
/* Fails the builder. Returns NULL. */
REPORTS_LIKE_PRINTF(2) void *ir_misuse(IrBuilder *ir, const char *format, ...);
/* Each of these fails the builder if the handle is NULL or belongs to another builder. `call` names the
 * public function, for the message. */
bool ir_accept_type(IrBuilder *ir, gisel_ir_type *type, const char *call);
bool ir_accept_value(IrBuilder *ir, const BuiltValue *value, const char *call);
bool ir_accept_block(IrBuilder *ir, const BuiltBlock *block, const char *call);
bool ir_accept_list(IrBuilder *ir, const void *items, size_t count, const char *call);
bool ir_accept_string(IrBuilder *ir, const char *string, const char *call);
/* Creates a value with room for `capacity` operands. NULL without memory. */
BuiltValue *ir_new_node(IrBuilder *ir, IrOpcode opcode, IrType *type, size_t capacity);
/* Moves the buffer's contents to the builder's arena. */
Text ir_keep_text(IrBuilder *ir, Buffer *buffer);

/* ---- types.c and constants.c ---- */

bool ir_accept_function_type(IrBuilder *ir, gisel_ir_type *type, const char *call);
bool ir_accept_constant(IrBuilder *ir, const BuiltValue *value, const IrType *type, const char *call);
/* Checks a constant whose operands are in place, and returns it; NULL after an error. */
BuiltValue *ir_finish_constant(IrBuilder *ir, BuiltValue *node);

/* ---- globals.c ---- */

/* Fails and returns NULL unless the value is a global of this kind. SYMBOL_UNDECLARED accepts either kind. */
BuiltGlobal *ir_accept_global(IrBuilder *ir, BuiltValue *value, SymbolKind kind, const char *call);
/* Gives the value a name that is unique in its function. Without a `wanted` name, the name comes from the
 * value's id. */
void ir_name_local(IrBuilder *ir, BuiltGlobal *function, IrValue *value, const char *wanted);

/* ---- instructions.c ---- */

/* Creates an instruction that is in no block yet; NULL after an error. The functions below accept that NULL
 * and pass it on, so their calls can be nested. */
BuiltValue *ir_new_instruction(IrBuilder *ir, IrOpcode opcode, BuiltValue *const *operands, size_t count,
                               const char *call);
BuiltValue *ir_with_type(IrBuilder *ir, BuiltValue *node, gisel_ir_type *type, const char *call);
bool ir_add_operand(IrBuilder *ir, BuiltValue *user, BuiltValue *operand, const char *call);
bool ir_add_operands(IrBuilder *ir, BuiltValue *user, BuiltValue *const *operands, size_t count,
                     const char *call);
bool ir_add_label(IrBuilder *ir, BuiltValue *user, BuiltBlock *block, const char *call);
/* Checks the instruction, and adds it to the current block. */
BuiltValue *ir_append(IrBuilder *ir, BuiltValue *node);

/* ---- fold.c ---- */

/* Like ir_append for arithmetic, a cast, a comparison or a select, but returns a constant if it can. */
BuiltValue *ir_fold_or_append(IrBuilder *ir, BuiltValue *node);

/* ---- debug.c ---- */

/* Adds a metadata node, whose text is what follows `!7 = `. Its number is the result less 1. */
PRINTF_LIKE(2) MetadataReference ir_add_metadata(IrBuilder *ir, const char *format, ...);
/* These create their node on the first call. A NULL file stands for the builder's name. */
MetadataReference ir_debug_unit(IrBuilder *ir);
MetadataReference ir_debug_file(IrBuilder *ir, BuilderFile *file);
MetadataReference ir_debug_subprogram(IrBuilder *ir, BuiltGlobal *function);
/* The !DILocation of an instruction; 0 if it needs none. */
MetadataReference ir_debug_location(IrBuilder *ir, const BuiltValue *instruction);
void ir_print_metadata(IrBuilder *ir, Buffer *out);

#endif
