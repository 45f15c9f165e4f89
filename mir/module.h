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
    Text block; /* The IR block's name as spelled after the %, or empty for the symbol itself. */
} Label;

/* The `size` bytes at `offset` of an initializer hold plus - minus + addend. `minus` is usually absent. */
typedef struct Relocation {
    uint64_t offset;
    uint32_t size;
    Label plus, minus;
    int64_t addend;
} Relocation;

/* The `size` bytes at `offset` of an initializer are at `start` in the module's `data`, in the target's byte
 * order. The bytes between runs are zero. */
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

/* A global of the IR: a function, a variable or an alias. */
struct Symbol {
    Text name;     /* The linker's name. For a numbered global such as @5, the digits. */
    Text spelling; /* The text after the @ in IR and MIR, with quotes and escapes. */
    Text section;
    uint32_t index;         /* The position in the module's `symbols`. */
    uint32_t source_offset; /* The position in the IR of the definition, or else of the first use. */
    SymbolKind kind;
    Linkage linkage;
    Visibility visibility;
    bool is_defined, is_constant, is_thread_local;
    bool is_dso_local; /* The definition is in the program or shared library that this module becomes part of.
                        */
    bool is_optnone;
    bool is_naked; /* The function has no prologue or epilogue besides its inline assembly. */
    bool keeps_frame_pointer, keeps_frame_pointer_for_calls; /* "frame-pointer" is "all", or "non-leaf". */
    bool is_mergeable;     /* unnamed_addr: only the contents matter, not the address. */
    uint8_t element_size;  /* For an array of integers, the bytes in an element; otherwise 0. */
    bool holds_aggregates; /* The variable is an array of pointers, arrays or structs. */
    bool has_unknown_data; /* There is prefix data, or an initializer that no relocation can express. */
    bool is_ifunc;
    bool is_retained;        /* llvm.used lists the symbol, so the linker must not discard it. */
    bool has_bss_section;    /* `section` comes from the attribute "bss-section", so it stores no bytes. */
    bool is_label_table;     /* The variable is a mergeable constant array of one function's labels. */
    uint32_t linkage_offset; /* The position in the IR of the linkage keyword, or 0. */
    uint32_t address_space;
    uint32_t debug_info; /* A MetadataReference. */
    uint64_t size;
    uint64_t alignment;           /* The alignment that code may assume. */
    uint64_t preferred_alignment; /* The data layout's choice if the definition states none; otherwise 0. */
    const Comdat *comdat;         /* May be NULL. */
    ARRAY(DataRun) runs;
    ARRAY(Relocation) relocations; /* An alias has one, for its aliasee. */
    Function *function;            /* The function's MIR, while that is in memory. */
    const DontCall *dont_call;     /* May be NULL. */
    struct IrGlobal *ir;
};

/* Whether no other object can refer to the symbol. */
static inline bool has_local_linkage(const Symbol *symbol)
{
    return symbol->linkage == LINKAGE_INTERNAL || symbol->linkage == LINKAGE_PRIVATE;
}

/* When the IR is printed, `replacement` takes the place of `length` bytes at `offset`. An edit that starts
 * within the bytes that another replaces is ignored. */
typedef struct TextEdit {
    uint32_t offset, length;
    Text replacement;
} TextEdit;

struct gisel_module {
    Context *context;
    Arena arena;
    const Target *target;
    const Target *plain_target; /* The target without the additions of a rule file or the API. */
    DataLayout layout;
    FeatureSet features;
    uint32_t target_flags; /* Facts that the target's prepare_module records for the target's later hooks. */

    /* From gisel_module_options. */
    Text triple, cpu, attributes;
    unsigned optimization_level;
    uint32_t stack_limit; /* The most bytes in a frame, if the target limits that; 0 for its default. */
    bool has_function_sections, has_data_sections;
    bool omits_unreachable_traps, has_rule_file;
    bool is_read_as_foreign; /* A built-in target's MIR is read as foreign; see Target.is_partial. */
    bool is_built;           /* The IR builder wrote `ir_text`, so the user knows only the positions in debug
                                information. */
    bool reads_source_files; /* The host allows opening the files that debug information names. */

    ARRAY(Symbol *) symbols;
    Table symbols_by_name, symbols_by_number;
    Buffer data;                 /* The bytes of all initializers; see DataRun. */
    ARRAY(Symbol *) definitions; /* The functions that need code, in the order of the IR. */
    ARRAY(Function *) functions; /* The functions that are in memory, in order. */

    const Source *ir_text;    /* NULL for MIR without an IR document. */
    ARRAY(TextEdit) ir_edits; /* In any order. */
    /* Where each numbered metadata node starts in `ir_text`: by number, and for huge numbers in a table. */
    ARRAY(const char *) metadata;
    Table sparse_metadata;
    ARRAY(Text) assembly; /* The strings of `module asm`, in `ir_text` and with their escapes. */
    Text source_name;
    /* The data layout that the IR states, if it differs from the target's. `layout` adopts its alignments. */
    const DataLayout *written_layout;
    uint32_t written_layout_offset; /* The position in `ir_text`. */
    /* Fills in a function's parameters and results, in `arena`. Returns false if the IR lacks the function.
     * The IR translator sets this hook; it is NULL without IR. */
    bool (*signature_of)(Module *module, const Symbol *symbol, Arena *arena, struct CallSignature *signature);

    StickyError sticky_error; /* The failure, if any, that left the module unusable. */
    bool is_in_pipeline;      /* A pipeline is running on the module. */
    bool is_streamed;         /* gisel_pipeline_stream has consumed, or is consuming, the functions. */
    ARRAY(const char *) missing_routines; /* See module_need_routine. */
    Table libcall_names;                  /* The names that libcall_spell has made. */

    /* State that belongs to higher layers, and is opaque to mir/. */
    struct IrModule *ir;
    struct gisel_rules *rules;
    struct RewriteObserver *rewrite_observer; /* Or NULL. */
    struct Bisection *bisection;              /* Or NULL. */
    unsigned bank_mode;                       /* The gisel_bank_mode of the pipeline that is running. */
    struct ModuleInput *input;
};

Module *module_create(Context *context);
void module_destroy(Module *module);
/* Starts a public API call. Returns false if the module is NULL, unusable, streamed or in a pipeline. */
bool module_begin(Module *module);
/* Like module_begin, for a module that is an argument of a call on another object of `context`. */
bool module_begin_for(Context *context, Module *module);
/* Like module_begin, for a call that a user's pass may make while a pipeline runs. */
bool module_begin_within(Module *module);
/* Declares that the current call changes the module. If the call then fails, the module keeps the error and
 * becomes unusable; see StickyError. */
void module_begin_change(Module *module);

/* Finds a symbol by the text after the @: a name, a quoted name or a number. Returns NULL if it is absent. */
Symbol *module_find_symbol(Module *module, Text spelling);
/* Finds a symbol or adds it as undeclared. `spelling` must outlive the module. NULL means out of memory. */
Symbol *module_symbol(Module *module, Text spelling);
/* Finds a symbol by the linker's name. */
Symbol *module_symbol_named(const Module *module, Text name);
bool is_all_zeros(const Module *module, const Symbol *symbol);
bool module_has_debug_info(const Module *module);

/* Records a call of a floating-point routine, so that the pipeline can warn once if the target has no
 * run-time library. `name` must outlive the module. */
void module_need_routine(Module *module, const char *name);

/* Returns the alignment that the symbol gets in an object file. */
static inline uint64_t placed_alignment(const Symbol *symbol)
{
    return MAX(symbol->alignment, symbol->preferred_alignment);
}

/* Tests whether the symbol's comdat makes the linker keep only one of several objects' definitions. */
static inline bool is_deduplicated(const Symbol *symbol)
{
    return symbol->comdat && symbol->comdat->selection == COMDAT_ANY;
}

/* See Target.verifies_ranges. */
static inline bool module_is_range_verified(const Module *module)
{
    return module->target->verifies_ranges && module->target->verifies_ranges(module);
}

static inline bool module_has(const Module *module, FeatureSet features)
{
    return (module->features & features) == features;
}

static inline bool module_passes(const Module *module, FeatureTest test)
{
    return features_pass(module->features, test);
}

static inline Type module_pointer_type(const Module *module)
{
    return GISEL_POINTER(0, module->layout.rules[0].bits);
}

/* Tests whether IR and MIR can write the name without quotes. */
bool is_plain_name(Text name);
/* Returns the name that a spelling stands for, without quotes and escapes. */
Text name_of_spelling(Arena *arena, Text spelling);

/* Tests whether the code is position-independent and loaded by a dynamic linker. Such code may keep no
 * absolute address in a read-only section, so a jump table holds 32-bit distances from its own start. */
static inline bool is_for_dynamic_linker(const Module *module)
{
    return (module->features & FEATURE_POSITION_INDEPENDENT) && module->target->has_dynamic_linker;
}

#endif
