/* The state and helpers of the IR reader, a recursive-descent parser.
 *
 * An error moves the lexer to the end of the text, where every rule stops. While the rules unwind, a type
 * that could not be read is void and a value is `error_value`, so only loops and checks have to test for
 * failure. */
#ifndef IR_READER_READER_H
#define IR_READER_READER_H

#include "ir/ir.h"
#include "ir/reader/lexer.h"

/* The tables that reading the module leaves for the reading of bodies. */
typedef struct IrReaderTables {
    KeywordIndex keywords;
    Table named_types, numbered_types;
    Table groups; /* From the digits of #7 to its AttributeGroup. */
    Table comdats;
} IrReaderTables;

typedef struct IrReader {
    IrLexer lexer;
    Context *context;
    Module *module;
    const Source *source;
    IrTypes *types;
    IrReaderTables *tables;
    Arena *arena;   /* Holds the values, and the arrays and tables of this struct. */
    uint32_t depth; /* Of nested types and constants. */
    IrValue error_value;
    /* Stacks of the lists that are being read. */
    ARRAY(IrValue *) operands;
    ARRAY(IrType *) fields;
    ARRAY(IrParameter) parameters;
    IrAttribute *attribute_list; /* Of the global, call or group that is being read. */

    /* Only while a function body is read. */
    IrFunction *function;
    ARRAY(void *) numbered; /* The IrValue of each %N, for small N. */
    Table named, sparse;    /* The IrValue of each %name, and of each %N for large N. */
    uint64_t next_number;   /* The least number that the next unnamed value may have. */
    ARRAY(IrValue *) forward_references;
} IrReader;

/* The attributes of a parameter, a call or a global. One grammar serves all three, and each takes the fields
 * that apply. */
typedef struct ParsedAttributes {
    IrParameter parameter;
    uint32_t properties; /* The bits for IrPrototype.attributes. */
    uint32_t address_space;
    Text group, section;
    Text comdat;              /* The name after `comdat(`, or empty for the global's own name. */
    const char *linkage_word; /* Its position in the source; NULL if no linkage is stated. */
    Linkage linkage;
    Visibility visibility;
    bool is_thread_local, is_dso_local, has_unnamed_address, has_comdat;
} ParsedAttributes;

/* ---- reader.c: tokens, errors and lists ---- */

void reader_begin(IrReader *reader, Module *module, Arena *arena, uint32_t offset);
/* Frees the values that were read so far. The three stacks must be empty. */
void reader_forget_values(IrReader *reader);
REPORTS_LIKE_PRINTF(3) bool reader_fail(IrReader *reader, const char *position, const char *format, ...);
bool fail_expecting(IrReader *reader, const char *wanted);
bool fail_expecting_character(IrReader *reader, int character);
/* Increments `depth`, or fails at the limit. After a success the caller must decrement `depth` again. */
bool enter_nesting(IrReader *reader);

static inline const IrToken *token_of(const IrReader *reader)
{
    return &reader->lexer.token;
}

static inline const KeywordInfo *keyword_of(const IrReader *reader)
{
    return &ir_keywords[reader->lexer.token.keyword];
}

static inline uint32_t offset_of(const IrReader *reader, const char *position)
{
    return location_at(reader->source, position).offset;
}

static inline void advance(IrReader *reader)
{
    lexer_advance(&reader->lexer);
}

static inline bool sees(const IrReader *reader, int kind)
{
    return reader->lexer.token.kind == kind;
}

static inline bool sees_word(const IrReader *reader, Keyword keyword)
{
    return reader->lexer.token.keyword == keyword;
}

static inline bool sees_constant_expression(const IrReader *reader)
{
    const KeywordInfo *word = keyword_of(reader);
    return word->role == ROLE_INSTRUCTION && (ir_opcode_properties[word->fact] & IR_MAY_BE_CONSTANT);
}

/* The accept functions consume the current token if it is the given one, and say whether it was. */
static inline bool accept(IrReader *reader, int kind)
{
    if (!sees(reader, kind))
        return false;
    advance(reader);
    return true;
}

static inline bool accept_word(IrReader *reader, Keyword keyword)
{
    if (!sees_word(reader, keyword))
        return false;
    advance(reader);
    return true;
}

static inline bool expect(IrReader *reader, int character)
{
    return accept(reader, character) || fail_expecting_character(reader, character);
}

/* Accepts a comma that precedes another operand, but not one that precedes metadata. */
static inline bool accept_separator(IrReader *reader)
{
    return sees(reader, ',') && lexer_peek(&reader->lexer) != '!' && accept(reader, ',');
}

bool expect_word(IrReader *reader, Keyword keyword);
uint64_t read_unsigned(IrReader *reader);
/* Returns the text between the quotes, with its escapes. */
Text read_string(IrReader *reader);
/* Skips from an opening bracket past the matching one, and returns the position just after that. */
const char *skip_brackets(IrReader *reader);
/* Skips a node or string, or a reference to one, and returns its text. */
Text read_metadata(IrReader *reader);

IrValue *new_value(IrReader *reader, IrOpcode opcode, IrType *type);

static inline void push_operand(IrReader *reader, IrValue *operand)
{
    ARRAY_PUSH(reader->arena, reader->operands, operand);
}

/* Pops the operand stack down to `base` entries, and makes the popped values the operands of `value`. */
void take_operands(IrReader *reader, IrValue *value, uint32_t base);

/* ---- read_type.c ---- */

IrType *read_type(IrReader *reader);
/* Reads `addrspace(N)` if it is there. */
uint32_t read_address_space(IrReader *reader);
void read_type_definition(IrReader *reader);
bool check_types_are_defined(IrReader *reader);

/* ---- read_attributes.c ---- */

/* Adds any attributes that follow to `attributes`, or to the reader's `attribute_list` if no field holds
 * them. */
void read_attributes(IrReader *reader, ParsedAttributes *attributes);
/* Reads only unnamed_addr and addrspace, which precede the other attributes of a function. */
void read_address_attributes(IrReader *reader, ParsedAttributes *attributes);
uint64_t read_alignment(IrReader *reader);
void read_attribute_group(IrReader *reader);
/* Returns the reader's `attribute_list`, and starts an empty one. */
IrAttribute *take_attribute_list(IrReader *reader);
/* Adds the contents of the attribute groups to the properties and the list of a global or call. */
void apply_groups(IrReader *reader, Text groups, uint32_t *properties, IrAttribute **list);
/* Completes the attributes of a global, once the whole module has been read. */
void finish_attributes(IrReader *reader, Symbol *symbol);
/* Reads the `!kind` of a metadata attachment. */
Text read_attachment_kind(IrReader *reader);
/* Adds an attribute without a value to the reader's `attribute_list`. */
void note_attribute(IrReader *reader, const AttributeRow *row, Text key, const char *position);
void note_named_metadata(IrReader *reader, Text name, Text node);
/* Must follow the reading of all metadata nodes. */
void read_module_flags(IrReader *reader);

/* ---- read_placement.c ---- */

/* An empty `spelling` names the comdat after the symbol. */
void set_comdat(IrReader *reader, Symbol *symbol, Text spelling);
void read_comdat_definition(IrReader *reader);
/* Completes the section, size and alignment of a global, once the whole module has been read. */
bool finish_placement(IrReader *reader, Symbol *symbol);

/* ---- read_number.c ---- */

Wide read_integer(IrReader *reader, const IrType *type);
Wide read_float(IrReader *reader, const IrType *type);

/* ---- read_value.c ---- */

IrValue *read_value(IrReader *reader, IrType *type);
IrValue *read_typed_value(IrReader *reader);
/* Gives the symbol its kind and its IrGlobal. False without memory. */
bool declare_symbol(IrReader *reader, Symbol *symbol, SymbolKind kind);
/* Reads a @name, and returns its symbol; NULL after an error. */
Symbol *read_symbol(IrReader *reader);
/* Reads the flags after an opcode. Each must be allowed on `operation`. */
uint32_t read_flags(IrReader *reader, Opcode operation);
/* Reads a pure instruction or a constant expression, from its opcode on. */
IrValue *read_operation(IrReader *reader, bool is_constant);

/* To read an aggregate constant, call open_members, then next_member before each member until it returns
 * false. They consume the brackets, the commas and each member's type. */
bool open_members(IrReader *reader, const IrType *type);
bool next_member(IrReader *reader, const IrType *type, uint64_t index);
/* The contents of c"...", which must fit the type. */
Text read_bytes(IrReader *reader, const IrType *type);

/* ---- read_data.c ---- */

void read_initializer(IrReader *reader, Symbol *symbol, IrType *type);
void read_alias_target(IrReader *reader, Symbol *symbol);

/* ---- read_function.c and read_instruction.c ---- */

/* Reads a use of a %name. */
IrValue *read_local(IrReader *reader, IrType *type);
/* Reads one instruction. Returns NULL for a call that only carries debug information. */
IrValue *read_instruction(IrReader *reader);
void skip_use_list_order(IrReader *reader);

#endif
