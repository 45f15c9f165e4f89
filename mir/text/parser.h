/* The state that the files of the MIR reader share: a cursor in the text of a function's body or of one YAML
 * scalar, and the tables that map the text's names and numbers to objects.
 *
 * The parser is recursive descent without tokens. Each function starts at a non-blank character, and leaves
 * the cursor at the next non-blank character of the line. accept* and take* consume optional text. The other
 * functions fail the context when they return false, or 0 for a number. */
#ifndef MIR_TEXT_PARSER_H
#define MIR_TEXT_PARSER_H

#include "mir/text/foreign.h"
#include "mir/text/syntax.h"

/* Maps the numbers in the text, which may be sparse and huge, to 1, 2, 3... in the order of their addition.
 * A zeroed map is empty. */
typedef struct NumberMap {
    ARRAY(uint32_t) small; /* Indexed by number. */
    Table large;           /* For the numbers that would make `small` too sparse. */
    uint32_t count;
} NumberMap;

typedef struct MirParser {
    Context *context;
    Module *module;
    const Source *file;
    bool has_ir;  /* The file starts with an IR document, which declares all globals. */
    Table *names; /* A table for each NameKind, in the module's arena. */

    Function *function;
    Arena scratch; /* Holds the tables below while the function is being read. */
    NumberMap registers, block_numbers, stack, fixed_stack, constants, jump_tables;
    Table named_registers;
    ARRAY(Block *) blocks;
    ARRAY(Operand) operands;  /* The operands so far of the current instruction. */
    bool redefines_registers; /* The text shows that the function is not in SSA form. */

    const char *at;
    const Field *scalar; /* The YAML scalar that the cursor is in; NULL for the body. */
} MirParser;

/* ---- The lexical level (parser.c) ---- */

REPORTS_LIKE_PRINTF(3) bool parser_fail(MirParser *parser, const char *position, const char *format, ...);
/* Fails at the cursor with "expected `what`". */
__attribute__((cold)) bool parser_expected(MirParser *parser, const char *what);
void skip_blanks_and_comments(MirParser *parser);

/* Moves the cursor to `position`, and on past blanks and comments. */
static inline void skip_to(MirParser *parser, const char *position)
{
    /* Most tokens follow the one before at once or after one space, so one look at a table settles them. */
    static const bool is_skipped[UINT8_MAX + 1] = {[' '] = true, ['\t'] = true, [';'] = true, ['/'] = true};
    position += *position == ' ';
    parser->at = position;
    if (UNLIKELY(is_skipped[(uint8_t)*position]))
        skip_blanks_and_comments(parser);
}

static inline bool at_line_end(const MirParser *parser)
{
    return *parser->at == '\n' || !*parser->at;
}

static inline bool starts_with(const char *at, const char *prefix)
{
    while (*prefix && *at == *prefix)
        at++, prefix++;
    return !*prefix;
}

static inline bool accept(MirParser *parser, const char *punctuation)
{
    if (!starts_with(parser->at, punctuation))
        return false;
    skip_to(parser, parser->at + strlen(punctuation));
    return true;
}

static inline bool accept_word(MirParser *parser, const char *word)
{
    return starts_with(parser->at, word) && !is_name_character(parser->at[strlen(word)]) &&
           accept(parser, word);
}

static inline Text take_word(MirParser *parser)
{
    Text word = word_at(parser->at);
    skip_to(parser, word.data + word.length);
    return word;
}

static inline bool expect(MirParser *parser, const char *punctuation)
{
    return accept(parser, punctuation) || parser_fail(parser, parser->at, "expected '%s'", punctuation);
}

/* Consumes one of the flags in `names` and returns it, or returns 0. */
unsigned take_flag(MirParser *parser, const FlagName *names);

/* Consumes any sequence of the flags in `names`, and returns their union. All flags are in lower case, so an
 * opcode or a register ends the search at once. */
static inline unsigned take_flags(MirParser *parser, const FlagName *names)
{
    unsigned flags = 0;
    for (unsigned flag; *parser->at >= 'a' && (flag = take_flag(parser, names));)
        flags |= flag;
    return flags;
}

/* Unlike parse_unsigned, scan_unsigned leaves the cursor directly after the digits. */
static inline bool scan_unsigned(MirParser *parser, uint64_t most, uint64_t *value)
{
    const char *at = parser->at;
    uint64_t result = 0;
    if (!is_digit(*at))
        return parser_expected(parser, "a number");
    for (; is_digit(*at); at++) {
        uint64_t digit = (uint64_t)(*at - '0');
        if (UNLIKELY(result >= most / 10) && (result > most / 10 || digit > most % 10))
            return parser_fail(parser, parser->at, "this number is above the limit of %llu",
                               (unsigned long long)most);
        result = result * 10 + digit;
    }
    parser->at = at;
    *value = result;
    return true;
}

static inline bool parse_unsigned(MirParser *parser, uint64_t most, uint64_t *value)
{
    if (!scan_unsigned(parser, most, value))
        return false;
    skip_to(parser, parser->at);
    return true;
}

/* Numbers from 2^63 up wrap around. */
bool parse_signed(MirParser *parser, int64_t *value);
bool parse_alignment(MirParser *parser, uint64_t *alignment);
/* Parses an optional `+ 8` or `- 8`. */
bool parse_offset(MirParser *parser, int64_t *offset);
/* Parses a name, a number, or text in quotes or backquotes. The spelling includes the quotes. */
bool parse_spelling(MirParser *parser, Text *spelling);
/* Takes the text verbatim up to the next comma or closing bracket outside brackets and quotes. */
bool parse_item(MirParser *parser, Text *item);

/* ---- Symbol tables (names.c) ---- */

bool index_target_names(MirParser *parser);
/* Returns the number of an opcode, register, class or the like, or 0 if the target has no such name. */
uint32_t find_name(const MirParser *parser, NameKind kind, Text name);
/* Like find_name, but an unknown name is added to a foreign target, and is an error on any other. */
uint32_t resolve_name(MirParser *parser, NameKind kind, Text name);
/* The part of number_map_find that searches `large`. */
uint32_t number_map_find_large(const NumberMap *map, uint32_t number);

/* Returns 0 if the number is not in the map. */
static inline uint32_t number_map_find(const NumberMap *map, uint32_t number)
{
    if (number < map->small.count && map->small.items[number])
        return map->small.items[number];
    return map->large.count ? number_map_find_large(map, number) : 0;
}

/* Adds a number that is not in the map yet. */
bool number_map_add(MirParser *parser, NumberMap *map, uint32_t number);
/* Returns the name as IR spells it: unchanged if it is plain, and otherwise in quotes. */
Text spelling_of_name(Arena *arena, Text name);
/* Creates the register of a number that the text has not mentioned yet. */
Register add_numbered_register(MirParser *parser, uint32_t number);
/* Returns the register of this name, and creates it at its first mention. */
Register named_register(MirParser *parser, Text name);
/* Gives the register the class or bank of this name; `_` means neither. */
bool constrain_register(MirParser *parser, Register reg, Text name);

/* ---- The grammar (read_*.c) ---- */

bool parse_type(MirParser *parser, uint32_t most_bits, Type *type);
/* Parses just `%name` or `$name`. */
bool parse_register(MirParser *parser, Register *reg);
/* Parses a register with its flags, subregister, class and type. */
bool parse_register_operand(MirParser *parser, unsigned flags, Operand *operand);
bool parse_operand(MirParser *parser, Opcode opcode, Operand *operand);
bool parse_block_reference(MirParser *parser, Block **block);
/* A typed number is `i32 5` or `double 1.5`. */
bool starts_typed_number(const char *at);
bool parse_typed_number(MirParser *parser, Operand *operand);
/* Parses the memory operands after `::`. */
const MemOperand *parse_mem_operands(MirParser *parser);
/* read_labels creates the blocks, so that YAML keys and instructions can refer to later blocks. */
bool read_labels(MirParser *parser);
bool read_instructions(MirParser *parser);
/* Reads a function from its YAML document: the labels, then the keys, then the instructions. */
bool read_document(MirParser *parser, Field *document);

#endif
