/* The state and helpers of the IR reader, a recursive-descent parser.
 *
 * An error moves the cursor to the end of the text, where every rule stops. While the rules unwind, a type
 * that could not be read is void and a value is `error_value`, so only loops and checks have to test for
 * failure. */
#ifndef IR_READER_READER_H
#define IR_READER_READER_H

#include "ir/ir.h"
#include "ir/reader/lexer.h"
#include "ir/reader/words.h"
#include "support/limits.h"

/* The tables that reading the module leaves for the reading of bodies. */
typedef struct IrReaderTables {
    Vocabulary vocabulary;
    Table named_types, numbered_types;
    Table groups; /* From the digits of #7 to its AttributeGroup. */
    Table comdats;
    /* The lists that are being read. Their memory serves every body in turn. */
    ARRAY(IrType *) fields; /* A stack, since types nest. */
    ARRAY(IrParameter) parameters;
} IrReaderTables;

enum { INITIAL_OPERAND_ROOM = 4 }; /* A value has room for this many operands just after its record. */

typedef struct IrReader {
    const char *cursor; /* The start of the current token. */
    Context *context;
    Module *module;
    const Source *source;
    IrTypes *types;
    IrReaderTables *tables;
    Arena *arena;   /* Holds the values, and the arrays and tables of this struct. */
    uint32_t depth; /* Of nested types and constants. */
    IrValue error_value, *error_operands[INITIAL_OPERAND_ROOM];
    IrValue blank_value; /* All zeros. Compilers copy a record of this size faster than they clear it. */
    const char *values_kept_since; /* The cursor when reader_forget_values last freed the values. */
    IrAttribute *attribute_list;   /* Of the global, call or group that is being read. */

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
/* Lets the reader free the values read so far, so that a large initializer needs little memory. */
void reader_forget_values(IrReader *reader);
REPORTS_LIKE_PRINTF(3) bool reader_fail(IrReader *reader, const char *position, const char *format, ...);
__attribute__((cold)) bool fail_expecting(IrReader *reader, const char *wanted);
__attribute__((cold)) bool fail_expecting_character(IrReader *reader, char character);
/* Increments `depth`, or fails at the limit. After a success the caller must decrement `depth` again. */
bool enter_nesting(IrReader *reader);

static inline uint32_t offset_of(const IrReader *reader, const char *position)
{
    return location_at(reader->source, position).offset;
}

static inline Location current_location(const IrReader *reader)
{
    return location_at(reader->source, reader->cursor);
}

/* Consumes the current token, which ends at `end`. */
static inline void move_past(IrReader *reader, const char *end)
{
    reader->cursor = skip_blanks(end);
}

/* There are four ways to look at the current token: as punctuation, as a given word, as a name with a given
 * sigil, and as any token, which is the slowest. A `sees` function only tests. An `accept` function also
 * consumes the token if the test holds, and an `expect` function fails if it does not. A `take` function
 * consumes a token that the caller has seen, and a `read` function parses a rule of the grammar. */

static inline bool sees(const IrReader *reader, char punctuation)
{
    return *reader->cursor == punctuation;
}

static inline bool accept(IrReader *reader, char punctuation)
{
    if (!sees(reader, punctuation))
        return false;
    move_past(reader, reader->cursor + 1);
    return true;
}

static inline bool expect(IrReader *reader, char punctuation)
{
    return accept(reader, punctuation) || fail_expecting_character(reader, punctuation);
}

/* Accepts a comma that precedes another operand, but not one that precedes metadata. */
static ALWAYS_INLINE bool accept_separator(IrReader *reader)
{
    const char *next = sees(reader, ',') ? skip_blanks(reader->cursor + 1) : NULL;
    if (!next || *next == '!')
        return false;
    reader->cursor = next;
    return true;
}

static ALWAYS_INLINE bool sees_word(const IrReader *reader, const char *word)
{
    return match_word(reader->cursor, word) != NULL;
}

static ALWAYS_INLINE bool accept_word(IrReader *reader, const char *word)
{
    const char *end = match_word(reader->cursor, word);
    if (end)
        move_past(reader, end);
    return end != NULL;
}

static ALWAYS_INLINE bool expect_word(IrReader *reader, const char *word)
{
    return accept_word(reader, word) || fail_expecting(reader, word);
}

static inline bool sees_name(const IrReader *reader, char sigil)
{
    return starts_name(reader->cursor, sigil);
}

/* Consumes the name that sees_name has found. */
static ALWAYS_INLINE IrName take_name(IrReader *reader)
{
    IrName name = scan_name(reader->cursor);
    move_past(reader, name.spelling.data + name.spelling.length);
    return name;
}

static inline IrToken peek_token(const IrReader *reader)
{
    return scan_token(reader->cursor);
}

bool sees_token(const IrReader *reader, int kind);
bool accept_token(IrReader *reader, int kind);
/* Consumes the current token, whatever it is. */
void advance(IrReader *reader);
/* The first character of the token after the current one. */
char start_of_next_token(const IrReader *reader);

/* Rules out, without a search, the integer types and most tokens that are not words. */
static inline bool may_see_keyword(const IrReader *reader)
{
    const char *at = reader->cursor;
    return *at >= 'A' && !(at[0] == 'i' && is_digit(at[1]));
}

/* For a rule that accepts any of many words. The result is valid until another word is looked up. */
static ALWAYS_INLINE const IrWord *peek_word(const IrReader *reader)
{
    return find_word(&reader->tables->vocabulary, reader->cursor);
}

/* The keyword that the current token is, or NO_KEYWORD. */
static ALWAYS_INLINE Keyword peek_keyword(const IrReader *reader)
{
    return may_see_keyword(reader) ? peek_word(reader)->keyword : NO_KEYWORD;
}

/* The row of that keyword. NO_KEYWORD has a row too, so this is never NULL. */
static inline const KeywordInfo *peek_keyword_info(const IrReader *reader)
{
    return &ir_keywords[peek_keyword(reader)];
}

/* Consumes the keyword that peek_keyword_info has found. No error may have moved the cursor since. */
static inline void take_keyword(IrReader *reader, const KeywordInfo *word)
{
    move_past(reader, reader->cursor + word->length);
}

static inline bool sees_constant_expression(const IrReader *reader)
{
    const KeywordInfo *word = peek_keyword_info(reader);
    return word->role == ROLE_INSTRUCTION && (ir_opcode_properties[word->fact] & IR_MAY_BE_CONSTANT);
}

uint64_t read_unsigned(IrReader *reader);
/* Returns the text between the quotes, with its escapes. */
Text read_string(IrReader *reader);
/* Skips from an opening bracket past the matching one, and returns the position just after that. */
const char *skip_brackets(IrReader *reader);
/* Skips a node or string that is written in place, and returns its text. */
Text read_metadata_in_place(IrReader *reader);

/* Skips a node or string, or a reference to one such as !7, and returns its text. */
static inline Text read_metadata(IrReader *reader)
{
    const char *start = reader->cursor;
    if (start[0] != '!' || !is_digit(start[1]))
        return read_metadata_in_place(reader);
    return (Text){start, 1 + take_name(reader).spelling.length};
}

/* Returns the `error_value` with room for operands, to stand in for a value that could not be allocated. */
IrValue *value_without_memory(IrReader *reader);

/* Makes a value at the current token, with room for this many operands. */
static ALWAYS_INLINE IrValue *new_value_with_room(IrReader *reader, IrOpcode opcode, IrType *type,
                                                  size_t room)
{
    IrValue *value = arena_allocate(reader->arena, sizeof *value + room * sizeof(IrValue *));
    if (UNLIKELY(!value))
        return value_without_memory(reader);
    *value = reader->blank_value;
    value->opcode = (uint8_t)opcode;
    value->type = type;
    value->origin.offset = offset_of(reader, reader->cursor);
    value->operands = (IrValue **)(value + 1);
    return value;
}

static inline IrValue *new_value(IrReader *reader, IrOpcode opcode, IrType *type)
{
    return new_value_with_room(reader, opcode, type, 0);
}

/* Makes a value that append_operand can give operands. */
static inline IrValue *new_user(IrReader *reader, IrOpcode opcode, IrType *type)
{
    return new_value_with_room(reader, opcode, type, INITIAL_OPERAND_ROOM);
}

/* Doubles the room for the operands. False without memory. */
bool grow_operands(IrReader *reader, IrValue *user);

/* The room for operands is INITIAL_OPERAND_ROOM, or else the least power of two that holds them. So the count
 * alone tells when the room is full. */
static inline void append_operand(IrReader *reader, IrValue *user, IrValue *operand)
{
    uint32_t count = user->operand_count;
    if (UNLIKELY(count >= INITIAL_OPERAND_ROOM) && is_power_of_two(count) && !grow_operands(reader, user))
        return;
    user->operands[count] = operand;
    user->operand_count = count + 1;
}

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
/* Reads `N` or `(N)`. */
uint64_t read_alignment(IrReader *reader);
void read_attribute_group(IrReader *reader);
/* Returns the reader's `attribute_list`, and starts an empty one. */
IrAttribute *take_attribute_list(IrReader *reader);
/* Adds the contents of the attribute groups to the properties and the list of a global or call. */
void apply_groups(IrReader *reader, Text groups, uint32_t *properties, IrAttribute **list);
/* Completes the attributes of a global, once the whole module has been read. */
void finish_attributes(IrReader *reader, Symbol *symbol);
/* Adds an attribute without a value to the reader's `attribute_list`. */
void note_attribute(IrReader *reader, const AttributeRow *row, Text key, const char *position);
/* Fails if the kind of an attachment is missing, and notes the kind if it is refused. Returns its row. */
const AttributeRow *read_unusual_attachment_kind(IrReader *reader);

/* Reads the `!kind` of a metadata attachment, and returns its row of attributes.def. */
static inline const AttributeRow *read_attachment_kind(IrReader *reader)
{
    const IrWord *word = peek_word(reader);
    if (UNLIKELY(!word->attachment || word->attachment->treatment == TREATMENT_REFUSED))
        return read_unusual_attachment_kind(reader);
    move_past(reader, reader->cursor + word->length);
    return word->attachment;
}

void note_named_metadata(IrReader *reader, Text name, Text node);
/* Must follow the reading of all metadata nodes. */
void read_module_flags(IrReader *reader);

/* ---- read_placement.c ---- */

/* The sigil of a comdat is also a character of names, so what looks like a comdat may be a label. */
static inline bool sees_comdat(const IrReader *reader)
{
    return sees(reader, '$') && sees_token(reader, TOKEN_NAME);
}

/* An empty `spelling` names the comdat after the symbol. */
void set_comdat(IrReader *reader, Symbol *symbol, Text spelling);
void read_comdat_definition(IrReader *reader);
/* Completes the section, size and alignment of a global, once the whole module has been read. */
bool finish_placement(IrReader *reader, Symbol *symbol);

/* ---- read_number.c ---- */

/* The part of take_integer for a type above 64 bits, and for a literal that has too many digits. */
Wide take_long_integer(IrReader *reader, const IrType *type, IrNumber number);

/* Consumes the decimal integer that scan_integer has found, as a constant of this type. */
static inline Wide take_integer(IrReader *reader, const IrType *type, IrNumber number)
{
    if (UNLIKELY(type->number > 64 || number.end - reader->cursor > LIMIT_DIGITS))
        return take_long_integer(reader, type, number);
    move_past(reader, number.end);
    return (Wide){.bits = (uint32_t)type->number, .word = number.value & low_mask(type->number)};
}

Wide read_hexadecimal_integer(IrReader *reader, const IrType *type);
Wide read_float(IrReader *reader, const IrType *type);

/* ---- read_value.c ---- */

IrValue *read_constant_value(IrReader *reader, IrType *type);
/* Reads a constant outside any function, where it may have any sized type. */
IrValue *read_global_operand(IrReader *reader, IrType *type);
IrValue *read_typed_value(IrReader *reader);
/* Gives the symbol its kind and its IrGlobal. False without memory. */
bool declare_symbol(IrReader *reader, Symbol *symbol, SymbolKind kind);
/* Reads a @name, and returns its symbol; NULL after an error. */
Symbol *read_symbol(IrReader *reader);
/* Consumes a flag, which must be allowed on `operation`, and returns its bits. */
uint32_t take_flag_word(IrReader *reader, const KeywordInfo *flag, Opcode operation);

/* Reads the flags after an opcode. */
static ALWAYS_INLINE uint32_t read_flags(IrReader *reader, Opcode operation)
{
    uint32_t flags = 0;
    for (Keyword word; (word = peek_keyword(reader)) && ir_keywords[word].role == ROLE_FLAG;)
        flags |= take_flag_word(reader, &ir_keywords[word], operation);
    return flags;
}

/* Reads a pure instruction or a constant expression, from its opcode `word` on. */
IrValue *read_operation(IrReader *reader, const KeywordInfo *word, bool is_constant);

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
/* Reads an instruction, from its first word on. Returns NULL for a call that only carries debug information.
 */
IrValue *read_instruction(IrReader *reader, Keyword first_word);
void skip_use_list_order(IrReader *reader);

/* Reads an operand of this type. In a function, the type must fit in registers. */
static ALWAYS_INLINE IrValue *read_value(IrReader *reader, IrType *type)
{
    if (!reader->function)
        return read_global_operand(reader, type);
    if (!ir_require_value(reader->types, type, current_location(reader)))
        return &reader->error_value;
    return sees_name(reader, '%') ? read_local(reader, type) : read_constant_value(reader, type);
}

#endif
