/* What the parts of the IR builder share.
 *
 * The builder makes the values of ir/ir.h and has the reader's checks judge them, but its product is text. So
 * a built module is read like any other, prints as MIR, and can be handed to llc.
 *
 * It works in a context of its own. That keeps its failure sticky while the user makes other calls, and lets
 * it add the function, the source location and the instruction to whatever message a check gives. */
#ifndef IR_BUILDER_BUILDER_H
#define IR_BUILDER_BUILDER_H

#include "ir/ir.h"
#include "ir/reader/lexer.h"

#include <gisel/ir.h>

typedef struct gisel_ir IrBuilder;
typedef struct Global Global;

typedef struct SourceFile {
    Text name;
    MetadataReference node; /* Its !DIFile, once something needs that. */
} SourceFile;

/* A place in the user's source. `file` is NULL for nowhere. */
typedef struct Place {
    SourceFile *file;
    uint32_t line, column;
} Place;

/* Every value but a label. The name of a local one is set as it is made. */
typedef struct gisel_ir_value {
    IrValue value;
    IrBuilder *builder;
    Global *function; /* That it belongs to; NULL for a constant. */
    Place place;
    uint32_t capacity; /* For the operands of a phi or a switch. */
    uint32_t depth;    /* Of a constant. */
} Node;

typedef struct gisel_ir_block {
    IrBlock block;
    Global *function;
    IrValue *last_of_head; /* The last phi, or in the entry block the last local variable. */
    bool is_entered;
    uint32_t *edge_counts; /* While the text is written: how many come from each predecessor. */
} BuiltBlock;

/* A variable or a function. Its type is `details.type`, and a function's parameters are in `interface`. */
struct Global {
    Node node;
    Symbol symbol; /* `debug_info` is printed as its !dbg. */
    IrGlobal details;
    IrInterface interface;
    const IrValue *initializer; /* Of a variable; for a function, its personality. */
    IrFunction body;
    ARRAY(BuiltBlock *) created_blocks;
    Table local_names, cases;
    uint32_t suffix; /* The last that made a name unique. */
    bool has_places;
    /* For a function's !DISubprogram: a !DISubroutineType, and a list of !DILocalVariable. Both may be 0. */
    MetadataReference debug_type, debug_variables;
    Place last_place; /* What `last_location` stands for. */
    MetadataReference last_location;
};

struct gisel_ir {
    Context *host;
    Context context;
    Module *module; /* Only for its arena, target and layout. */
    IrTypes types;
    const char *name;
    gisel_module_options options;
    ARRAY(Global *) globals;
    Table globals_by_name, files;
    BuiltBlock *block;
    Place place;
    uint32_t private_count;

    ARRAY(Text) metadata;
    MetadataReference unit, untyped;        /* The !DICompileUnit, and the type of a function without one. */
    ARRAY(MetadataReference) debug_globals; /* The unit's !DIGlobalVariableExpression nodes. */
    Buffer text;
    Buffer scratch; /* Empty between uses: fill it, then call ir_keep_text. */

    /* What a message is about, where it is known; and the message, once there is one. */
    const Global *suspect_function;
    const IrValue *suspect;
    Buffer failure;
    Place failure_place;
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
    return block->block.last && ir_is_terminator(block->block.last);
}

/* ---- builder.c ---- */

/* The builder has no target yet. NULL without memory. */
IrBuilder *ir_builder_create(Context *host);
/* Starts a public call. False if the builder is NULL or has failed. */
bool ir_begin(IrBuilder *ir);
/* Makes the builder's failure that of the user's context again, without telling the handler twice. */
void ir_repeat_failure(IrBuilder *ir);
/* Fails the builder. Returns NULL. */
REPORTS_LIKE_PRINTF(2) void *ir_misuse(IrBuilder *ir, const char *format, ...);
/* Each fails the builder unless the handle is one of its own. `call` names the public function. */
bool ir_accept_type(IrBuilder *ir, gisel_ir_type *type, const char *call);
bool ir_accept_value(IrBuilder *ir, const Node *value, const char *call);
bool ir_accept_block(IrBuilder *ir, const BuiltBlock *block, const char *call);
bool ir_accept_list(IrBuilder *ir, const void *items, size_t count, const char *call);
bool ir_accept_string(IrBuilder *ir, const char *string, const char *call);
/* With room for `capacity` operands. NULL without memory. */
Node *ir_new_node(IrBuilder *ir, IrOpcode opcode, IrType *type, size_t capacity);
/* Moves the buffer's contents to the builder's arena. */
Text ir_keep_text(IrBuilder *ir, Buffer *buffer);

/* ---- types.c and constants.c ---- */

bool ir_accept_function_type(IrBuilder *ir, gisel_ir_type *type, const char *call);
bool ir_accept_constant(IrBuilder *ir, const Node *value, const IrType *type, const char *call);
/* Checks a constant whose operands are in place. */
Node *ir_finish_constant(IrBuilder *ir, Node *node);

/* ---- globals.c ---- */

/* NULL, and a failure, unless the value is a global of this kind; SYMBOL_UNDECLARED stands for either. */
Global *ir_accept_global(IrBuilder *ir, Node *value, SymbolKind kind, const char *call);
/* Gives the value, which has its id, a name that its function has no other of. `wanted` may be NULL. */
void ir_name_local(IrBuilder *ir, Global *function, IrValue *value, const char *wanted);

/* ---- instructions.c ---- */

/* In no block yet. NULL after a failure, which the others here take for `user` or `node` and pass on. */
Node *ir_new_instruction(IrBuilder *ir, IrOpcode opcode, Node *const *operands, size_t count,
                         const char *call);
Node *ir_with_type(IrBuilder *ir, Node *node, gisel_ir_type *type, const char *call);
bool ir_add_operand(IrBuilder *ir, Node *user, Node *operand, const char *call);
bool ir_add_operands(IrBuilder *ir, Node *user, Node *const *operands, size_t count, const char *call);
bool ir_add_label(IrBuilder *ir, Node *user, BuiltBlock *block, const char *call);
/* Checks the instruction, and adds it to the current block. */
Node *ir_append(IrBuilder *ir, Node *node);

/* ---- debug.c ---- */

/* Adds a metadata node, whose text is what follows `!7 = `. Its number is the result less 1. */
PRINTF_LIKE(2) MetadataReference ir_add_metadata(IrBuilder *ir, const char *format, ...);
/* These make their node if there is none. A NULL file stands for the builder's name. */
MetadataReference ir_debug_unit(IrBuilder *ir);
MetadataReference ir_debug_file(IrBuilder *ir, SourceFile *file);
MetadataReference ir_debug_subprogram(IrBuilder *ir, Global *function);
/* The !DILocation of an instruction; 0 if it needs none. */
MetadataReference ir_debug_location(IrBuilder *ir, const Node *instruction);
void ir_print_metadata(IrBuilder *ir, Buffer *out);

/* ---- print_value.c and print_module.c ---- */

/* The first of the reader's keywords that has this meaning, or NULL. A `detail` of 0 fits any. */
const char *ir_word(Role role, uint32_t fact, uint32_t detail);
/* In quotes, with LLVM's escapes. */
void ir_print_string(Buffer *out, Text text);
void ir_print_type(Buffer *out, const IrType *type);
void ir_print_operand(Buffer *out, const IrValue *value);
void ir_print_typed(Buffer *out, const IrValue *value);
/* The attributes of a parameter or result, each after a space. */
void ir_print_passing(Buffer *out, const IrParameter *parameter);
void ir_print_instruction(Buffer *out, const IrValue *value);

#endif
