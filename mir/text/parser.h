/* What the parts of the reader share: a cursor in the text of a function's body or of one YAML scalar, and
 * the tables from what the text calls things to what they are.
 *
 * There are no tokens. Each function starts at a character that is not blank, and leaves the cursor at the
 * next such character of the line. One that returns false, or 0 for a number, has failed the context. */
#ifndef MIR_TEXT_PARSER_H
#define MIR_TEXT_PARSER_H

#include "mir/text/foreign.h"
#include "mir/text/syntax.h"

/* From the numbers in the text, which may be sparse and huge, to indices plus 1. Zero is the empty map. */
typedef struct NumberMap {
    ARRAY(uint32_t) small;
    Table large;
    uint32_t count;
} NumberMap;

typedef struct Parser {
    Context *context;
    Module *module;
    const Source *file;
    bool has_ir;
    Table *names; /* One for each NameKind, in the module's arena. */

    Function *function;
    Arena scratch; /* Holds the rest, for as long as the function is being read. */
    NumberMap registers, block_numbers, stack, fixed_stack, constants, jump_tables;
    Table named_registers;
    ARRAY(Block *) blocks;
    ARRAY(Operand) operands; /* Of the instruction that is being read. */
    bool redefines_registers;

    const char *at;
    const Field *scalar; /* What the cursor is in; NULL for the body. */
} Parser;

/* ---- Characters and words (parser.c) ---- */

REPORTS_LIKE_PRINTF(3) bool parser_fail(Parser *parser, const char *position, const char *format, ...);
/* Fails at the cursor with "expected `what`". */
bool parser_expected(Parser *parser, const char *what);
void skip_comments(Parser *parser);

static inline void skip_to(Parser *parser, const char *position)
{
    while (*position == ' ' || *position == '\t')
        position++;
    parser->at = position;
    if (UNLIKELY(*position == ';' || *position == '/'))
        skip_comments(parser);
}

static inline bool at_line_end(const Parser *parser)
{
    return *parser->at == '\n' || !*parser->at;
}

static inline bool starts_with(const char *at, const char *prefix)
{
    while (*prefix && *at == *prefix)
        at++, prefix++;
    return !*prefix;
}

static inline bool accept(Parser *parser, const char *punctuation)
{
    if (!starts_with(parser->at, punctuation))
        return false;
    skip_to(parser, parser->at + strlen(punctuation));
    return true;
}

static inline bool accept_word(Parser *parser, const char *word)
{
    return starts_with(parser->at, word) && !is_name_character(parser->at[strlen(word)]) &&
           accept(parser, word);
}

static inline Text take_word(Parser *parser)
{
    Text word = word_at(parser->at);
    skip_to(parser, word.data + word.length);
    return word;
}

bool expect(Parser *parser, const char *punctuation);
/* Takes the words of the table that come next, and returns their flags. */
unsigned take_flags(Parser *parser, const FlagName *names);
/* Leaves the cursor just after the digits. */
bool scan_unsigned(Parser *parser, uint64_t most, uint64_t *value);
bool parse_unsigned(Parser *parser, uint64_t most, uint64_t *value);
/* Numbers from 2^63 up wrap around. */
bool parse_signed(Parser *parser, int64_t *value);
bool parse_alignment(Parser *parser, uint64_t *alignment);
/* An optional `+ 8` or `- 8`. */
bool parse_offset(Parser *parser, int64_t *offset);
/* A name, a number, or text in quotes or backquotes, with these. */
bool parse_spelling(Parser *parser, Text *spelling);
/* All up to the next comma or closing bracket that is not within brackets or quotes. */
bool parse_item(Parser *parser, Text *item);

/* ---- Names and numbers (names.c) ---- */

bool index_target_names(Parser *parser);
/* 0 if there is none. */
uint32_t find_name(const Parser *parser, NameKind kind, Text name);
/* A foreign target has every name. */
uint32_t resolve_name(Parser *parser, NameKind kind, Text name);
uint32_t number_map_find(const NumberMap *map, uint32_t number);
/* The number is new. It gets the next index. */
bool number_map_add(Parser *parser, NumberMap *map, uint32_t number);
/* As IR spells the name: itself if it is plain, else a copy in quotes. */
Text spelling_of_name(Arena *arena, Text name);
/* Both make the register if it is new. */
Register numbered_register(Parser *parser, uint32_t number);
Register named_register(Parser *parser, Text name);
/* Gives the register the class or bank of this name; `_` is neither. */
bool constrain_register(Parser *parser, Register reg, Text name);

/* ---- The grammar (read_operand.c, read_number.c, read_access.c, read_body.c, read_keys.c) ---- */

bool parse_type(Parser *parser, uint32_t most_bits, Type *type);
/* Just `%name` or `$name`. */
bool parse_register(Parser *parser, Register *reg);
/* With its flags, subregister, class and type. */
bool parse_register_operand(Parser *parser, unsigned flags, Operand *operand);
bool parse_operand(Parser *parser, Opcode opcode, Operand *operand);
bool parse_block_reference(Parser *parser, Block **block);
/* `i32 5` or `double 1.5`. */
bool starts_typed_number(const char *at);
bool parse_typed_number(Parser *parser, Operand *operand);
/* The memory operands after `::`. */
const MemOperand *parse_accesses(Parser *parser);
/* The first makes the blocks, so that the keys and the second can refer to them. */
bool read_labels(Parser *parser);
bool read_instructions(Parser *parser);
bool read_document(Parser *parser, Field *document);

#endif
