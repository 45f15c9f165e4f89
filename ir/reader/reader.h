/* What the parts of the IR text reader share.
 *
 * An error moves the reader to the end of the text, where every rule stops. Until the rules have unwound, a
 * type that could not be read is void and a value is `inert`, so only loops and checks test for failure. */
#ifndef IR_READER_READER_H
#define IR_READER_READER_H

#include "ir/ir.h"
#include "ir/reader/lexer.h"

/* What the first pass leaves for the reading of bodies. */
typedef struct Vocabulary {
    KeywordIndex keywords;
    Table named_types, numbered_types;
    Table groups; /* From the digits of #7 to its AttributeGroup. */
    Table comdats;
} Vocabulary;

typedef struct Reader {
    Lexer lexer;
    Context *context;
    Module *module;
    const Source *source;
    IrTypes *types;
    Vocabulary *vocabulary;
    Arena *arena; /* For values, and for the rest of this struct. */
    uint32_t depth;
    IrValue inert;
    /* Stacks of the lists that are being read. */
    ARRAY(IrValue *) operands;
    ARRAY(IrType *) fields;
    ARRAY(IrParameter) parameters;
    IrAttribute *attribute_list; /* Of the global, call or group that is being read. */

    /* Within a body. */
    IrFunction *function;
    ARRAY(void *) numbered; /* Those whose number is small enough for an array; the others are in a table. */
    Table named, sparse;
    uint64_t next_number;
    ARRAY(IrValue *) forward_references;
} Reader;

/* All that may be said of a parameter, a call or a global. */
typedef struct Attributes {
    IrParameter parameter;
    uint32_t properties, address_space;
    Text group, section;
    Text comdat; /* The name after `comdat(`, or empty for the global's own name. */
    const char *linkage_word;
    Linkage linkage;
    Visibility visibility;
    bool is_thread_local, has_unnamed_address, has_comdat;
} Attributes;

/* ---- reader.c: tokens, errors and lists ---- */

void reader_begin(Reader *reader, Module *module, Arena *arena, uint32_t offset);
/* Frees the values that were read so far. No list may be open. */
void reader_forget_values(Reader *reader);
REPORTS_LIKE_PRINTF(3) bool reader_fail(Reader *reader, const char *position, const char *format, ...);
bool fail_expecting(Reader *reader, const char *wanted);
bool fail_expecting_character(Reader *reader, int character);
/* Each level of recursion enters, and if that succeeds lowers `depth` when it is done. */
bool reader_enter(Reader *reader);

static inline const Token *token_of(const Reader *reader)
{
    return &reader->lexer.token;
}

static inline const KeywordInfo *keyword_of(const Reader *reader)
{
    return &ir_keywords[reader->lexer.token.keyword];
}

static inline uint32_t offset_of(const Reader *reader, const char *position)
{
    return location_at(reader->source, position).offset;
}

static inline void advance(Reader *reader)
{
    lexer_advance(&reader->lexer);
}

static inline bool sees(const Reader *reader, int kind)
{
    return reader->lexer.token.kind == kind;
}

static inline bool sees_word(const Reader *reader, Keyword keyword)
{
    return reader->lexer.token.keyword == keyword;
}

static inline bool accept(Reader *reader, int kind)
{
    return sees(reader, kind) && (advance(reader), true);
}

static inline bool accept_word(Reader *reader, Keyword keyword)
{
    return sees_word(reader, keyword) && (advance(reader), true);
}

static inline bool expect(Reader *reader, int character)
{
    return accept(reader, character) || fail_expecting_character(reader, character);
}

/* A comma that leads to another operand, not to metadata. */
static inline bool accept_separator(Reader *reader)
{
    return sees(reader, ',') && lexer_peek(&reader->lexer) != '!' && accept(reader, ',');
}

bool expect_word(Reader *reader, Keyword keyword);
uint64_t read_unsigned(Reader *reader);
/* Still with its escapes. */
Text read_string(Reader *reader);
/* Skips from an opening bracket to just after its partner. */
void skip_brackets(Reader *reader);
/* Skips a node or string, or a reference to one, and returns its text. */
Text read_metadata(Reader *reader);

IrValue *new_value(Reader *reader, IrOpcode opcode, IrType *type);

static inline void push_operand(Reader *reader, IrValue *operand)
{
    ARRAY_PUSH(reader->arena, reader->operands, operand);
}

/* Gives the value what was pushed since the stack had `base` entries. */
void take_operands(Reader *reader, IrValue *value, uint32_t base);

/* ---- read_type.c ---- */

IrType *read_type(Reader *reader);
/* Reads `addrspace(N)` if it is there. */
uint32_t read_address_space(Reader *reader);
void read_type_definition(Reader *reader);
bool check_types_are_defined(Reader *reader);

/* ---- read_attributes.c ---- */

/* Adds what it finds. What a bit cannot hold goes to the reader's `attribute_list`. */
void read_attributes(Reader *reader, Attributes *attributes);
uint64_t read_alignment(Reader *reader);
void read_attribute_group(Reader *reader);
/* Returns the reader's `attribute_list`, and starts an empty one. */
IrAttribute *take_attribute_list(Reader *reader);
/* Adds the contents of the attribute groups to the properties and the list of a global or call. */
void apply_groups(Reader *reader, Text groups, uint32_t *properties, IrAttribute **list);
/* Completes the attributes of a global, once the whole module has been read. */
void finish_attributes(Reader *reader, Symbol *symbol);
/* Reads the `!kind` of a metadata attachment. */
Text read_attachment_kind(Reader *reader);
/* Adds an attribute without a value to the reader's `attribute_list`. */
void note_attribute(Reader *reader, const AttributeRow *row, Text key, const char *position);
void note_named_metadata(Reader *reader, Text name, Text node);
/* Needs all metadata nodes. */
void read_module_flags(Reader *reader);

/* ---- read_placement.c ---- */

/* An empty `spelling` names the comdat after the symbol. */
void set_comdat(Reader *reader, Symbol *symbol, Text spelling);
void read_comdat_definition(Reader *reader);
/* Completes the section, size and alignment of a global, once the whole module has been read. */
bool finish_placement(Reader *reader, Symbol *symbol);

/* ---- read_number.c ---- */

Wide read_integer(Reader *reader, const IrType *type);
Wide read_float(Reader *reader, const IrType *type);

/* ---- read_value.c ---- */

IrValue *read_value(Reader *reader, IrType *type);
IrValue *read_typed_value(Reader *reader);
/* Gives the symbol its kind and its IrGlobal. False without memory. */
bool declare_symbol(Reader *reader, Symbol *symbol, SymbolKind kind);
/* The symbol that the token names. */
Symbol *read_symbol(Reader *reader);
/* The flags after an opcode, which must be among those that `operation` can have. */
uint32_t read_flags(Reader *reader, Opcode operation);
/* Reads from the opcode on what an instruction and a constant expression have in common. */
IrValue *read_operation(Reader *reader, bool is_constant);

/* The brackets around the members of a constant: open, then next_member before each, until it says no. */
bool open_members(Reader *reader, const IrType *type);
bool next_member(Reader *reader, const IrType *type, uint64_t index);
/* The contents of c"...", which must fit the type. */
Text read_bytes(Reader *reader, const IrType *type);

/* ---- read_data.c ---- */

void read_initializer(Reader *reader, Symbol *symbol, IrType *type);
void read_alias_target(Reader *reader, Symbol *symbol);

/* ---- read_function.c and read_instruction.c ---- */

IrValue *read_local(Reader *reader, IrType *type);
/* NULL for a call that only carries debug information. */
IrValue *read_instruction(Reader *reader);
void skip_use_list_order(Reader *reader);

#endif
