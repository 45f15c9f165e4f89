/* A module: its target, its symbols and their data, and the text of the IR that it came from. */
#ifndef MIR_MODULE_H
#define MIR_MODULE_H

#include "mir/data_layout.h"
#include "mir/target.h"
#include "support/diagnostic.h"

typedef struct gisel_function Function;
typedef struct Symbol Symbol;
struct CallSignature;

typedef enum SymbolKind { SYMBOL_UNDECLARED, SYMBOL_FUNCTION, SYMBOL_VARIABLE, SYMBOL_ALIAS } SymbolKind;

typedef enum Linkage {
    LINKAGE_EXTERNAL,
    LINKAGE_INTERNAL,
    LINKAGE_PRIVATE,
    LINKAGE_WEAK,
    LINKAGE_EXTERN_WEAK,
    LINKAGE_COMMON,
    LINKAGE_APPENDING,
    LINKAGE_AVAILABLE_EXTERNALLY,
} Linkage;

typedef enum Visibility { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility;

/* The address of a symbol, or of a block within a function. */
typedef struct Label {
    Symbol *symbol;
    Text block; /* As the IR spells it after the %. Empty for the symbol itself. */
} Label;

/* The `size` bytes at `offset` hold plus - minus + addend. `minus` is mostly absent. */
typedef struct Relocation {
    uint64_t offset;
    uint32_t size;
    Label plus, minus;
    int64_t addend;
} Relocation;

/* Initialized bytes, in the target's order, at `start` in the module's `data`. All between runs is zero. */
typedef struct DataRun {
    uint64_t offset, size;
    size_t start;
} DataRun;

/* The attribute "dontcall-error" or "dontcall-warn" of a function. */
typedef struct DontCall {
    Text note;
    bool is_error;
} DontCall;

typedef enum ComdatSelection {
    COMDAT_UNDEFINED,
    COMDAT_ANY,
    COMDAT_NO_DEDUPLICATION,
    COMDAT_BY_CONTENTS /* exactmatch, largest and samesize, which ELF cannot express. */
} ComdatSelection;

/* A set of globals that the linker keeps or drops together. */
typedef struct Comdat {
    Text name;
    ComdatSelection selection;
} Comdat;

struct Symbol {
    Text name;     /* As the linker sees it. A numbered global has its digits. */
    Text spelling; /* As IR and MIR write it after the @. */
    Text section;
    uint32_t index;         /* In the module's `symbols`. */
    uint32_t source_offset; /* Of its definition in the IR, or of its first use until then. */
    SymbolKind kind;
    Linkage linkage;
    Visibility visibility;
    bool is_defined, is_constant, is_thread_local;
    bool is_optnone;
    bool is_naked;         /* Its inline assembly makes its own frame. */
    bool is_mergeable;     /* unnamed_addr: only its contents matter. */
    uint8_t element_size;  /* Of an array of integers; otherwise 0. */
    bool holds_aggregates; /* An array of pointers, arrays or structs. */
    bool has_unknown_data; /* An initializer that no relocation can stand for; a function's prefix data. */
    bool is_ifunc;
    bool has_bss_section;    /* `section` comes from the attribute "bss-section", so it stores no bytes. */
    bool is_label_table;     /* A mergeable constant array of the labels of one function. */
    uint32_t linkage_offset; /* Of the linkage keyword in the IR, or 0. */
    uint32_t address_space;
    uint32_t debug_info; /* A metadata reference. */
    uint64_t size;
    uint64_t alignment;           /* What code may assume. */
    uint64_t preferred_alignment; /* Of a definition that states no alignment; otherwise 0. */
    const Comdat *comdat;         /* Or NULL. */
    ARRAY(DataRun) runs;
    ARRAY(Relocation) relocations; /* An alias has one, for its target. */
    Function *function;            /* Its MIR, while that is in memory. */
    const DontCall *dont_call;     /* Or NULL. */
    struct IrGlobal *ir;
};

/* The printed IR has `replacement` in place of these bytes. */
typedef struct TextEdit {
    uint32_t offset, length;
    Text replacement;
} TextEdit;

struct gisel_module {
    Context *context;
    Arena arena;
    const Target *target;
    Text triple, cpu, attributes; /* As the options give them. */
    uint32_t features;
    unsigned optimization_level;
    uint32_t stack_limit; /* Bytes in a frame, where the target has a limit; 0 for its default. */
    bool has_small_code_model;
    bool has_function_sections, has_data_sections;
    bool omits_unreachable_traps;
    bool reads_source_files; /* The host allows opening the files that debug information names. */
    bool has_rule_file;
    bool is_for_kernel; /* BPF: its sections show that libbpf will load it. */
    DataLayout layout;
    /* The data layout that the IR states, if the target has its own; `layout` has taken its alignments. */
    const DataLayout *written_layout;
    uint32_t written_layout_offset; /* In `ir_text`. */

    ARRAY(Symbol *) symbols;
    Table symbols_by_name, symbols_by_number;
    Buffer data;
    ARRAY(Symbol *) definitions; /* The functions that need code, in the order of the IR. */
    ARRAY(Function *) functions; /* Those in memory, in order. */

    const Source *ir_text;    /* NULL for MIR without an IR document. */
    ARRAY(TextEdit) ir_edits; /* In any order; they do not overlap. */
    Table metadata;           /* From the digits of `!7` to where its node starts in `ir_text`. */
    ARRAY(Text) assembly;     /* The strings of `module asm`, in `ir_text` and with their escapes. */
    Text source_name;
    struct IrModule *ir;
    /* Set by the IR reader: a function's parameters and results, in `arena`. False if the IR lacks it. */
    bool (*signature_of)(Module *module, const Symbol *symbol, Arena *arena, struct CallSignature *signature);

    /* Kept by the layers above. */
    StickyError sticky_error;
    bool is_in_pipeline, is_streamed;
    struct gisel_rules *rules;
    ARRAY(const char *) missing_routines; /* Called for floating point, on a target without a library. */
    struct PatternIndex *patterns;
    struct ModuleInput *input;
};

Module *module_create(Context *context);
void module_destroy(Module *module);
/* Starts a public call. False if the module is NULL, or has been damaged or streamed. */
bool module_begin(Module *module);
/* The same for a call on another object, of `context`. A NULL module leaves the error that caused it. */
bool module_begin_for(Context *context, Module *module);
/* The same for a call that a pass may make. */
bool module_begin_within(Module *module);
/* If the current call fails, now or later, the module is not to be used again. */
void module_put_at_risk(Module *module);

/* `spelling` is what follows the @: a name, a quoted name or a number. It must outlive the module. */
Symbol *module_find_symbol(Module *module, Text spelling);
/* As above, but adds an undeclared symbol if there is none. NULL without memory. */
Symbol *module_symbol(Module *module, Text spelling);
/* By the linker's name. */
Symbol *module_symbol_named(const Module *module, Text name);
bool is_all_zeros(const Module *module, const Symbol *symbol);
bool module_has_debug_info(const Module *module);

/* Notes a floating-point routine that a target without a library will miss. `name` must outlive the module.
 */
void module_need_routine(Module *module, const char *name);

/* The alignment that the symbol gets in an object. */
static inline uint64_t placed_alignment(const Symbol *symbol)
{
    return MAX(symbol->alignment, symbol->preferred_alignment);
}

/* Whether the linker keeps only one of the objects' definitions, because of the symbol's comdat. */
static inline bool is_deduplicated(const Symbol *symbol)
{
    return symbol->comdat && symbol->comdat->selection == COMDAT_ANY;
}

static inline bool module_has(const Module *module, uint32_t features)
{
    return (module->features & features) == features;
}

static inline Type module_pointer_type(const Module *module)
{
    return GISEL_POINTER(0, module->layout.rules[0].bits);
}

/* Whether IR and MIR can write the name without quotes. */
bool is_plain_name(Text name);
/* The name that a spelling stands for, without quotes and escapes. */
Text name_of_spelling(Arena *arena, Text spelling);

#endif
