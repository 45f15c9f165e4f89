/* The state and helpers that the files of the MIR printer share. The put_* functions append to a Buffer. The
 * write_* functions print the blocks and lists that make up most of the output, through the cursor of
 * mir/text/cursor.h. */
#ifndef MIR_TEXT_PRINTER_H
#define MIR_TEXT_PRINTER_H

#include "mir/text/cursor.h"
#include "mir/text/print.h"
#include "mir/text/syntax.h"

/* A register's `%` and number. They are formatted once, and then copied as a whole record, in one move. */
typedef struct RegisterSpelling {
    char text[15];
    uint8_t length;
} RegisterSpelling;

typedef struct Printer {
    Buffer *out;
    const Function *function;
    bool simplify, keeps_numbers;
    /* Indexed by register and by block id. Both are NULL for a lone instruction. */
    RegisterSpelling *spellings;
    const uint32_t *block_numbers;
    uint32_t spelling_count; /* The length of `spellings`. Every physical register is above it. */
    Register *numbered;      /* The registers that have a spelling, in the order of the `registers:` list. */
    uint32_t numbered_count;
    bool has_phis, has_fake_uses;
} Printer;

static inline char *write_block_reference(const Printer *printer, char *at, const Block *block)
{
    return write_number(WRITE_LITERAL(at, "%bb."),
                        printer->block_numbers ? printer->block_numbers[block->id] : block_own_number(block));
}

/* Writes a register without a RegisterSpelling: a physical or named one, or any of a lone instruction. */
char *write_unnumbered_register(const Printer *printer, char *at, Register reg);

static inline char *write_register(const Printer *printer, char *at, Register reg)
{
    if (reg >= printer->spelling_count || !printer->spellings[reg].length)
        return write_unnumbered_register(printer, at, reg);
    const RegisterSpelling *spelling = &printer->spellings[reg];
    char *end = at + spelling->length;
    memcpy(at, spelling, sizeof *spelling);
    return end;
}

static inline Text register_name(const Function *function, Register reg)
{
    return reg < function->register_names.count ? function->register_names.items[reg] : (Text){0};
}

/* Returns the register's number in the MIR input, or a stable new number if a pass has created it. */
uint32_t register_own_number(const Function *function, Register reg);
/* Fills in the printer's fields from `spellings` on. Returns false when memory runs out. */
bool number_function(Printer *printer, Arena *arena);
/* Returns the virtual register of a live-in, or NO_REGISTER if passes have removed all mention of it. */
Register live_in_copy(const Function *function, const LiveIn *live_in);

char *write_label(const Printer *printer, char *at, const Block *block);
char *write_instruction(const Printer *printer, char *at, const Instruction *instruction);
void put_body(const Printer *printer, Arena *arena);

/* Prints the first character, or its first byte as \XX if YAML cannot hold it. Returns the rest. */
Text put_character(Buffer *out, Text text);
/* Writes text character by character. Bytes that YAML cannot hold become \XX. */
char *write_escaped(Buffer *out, const char *at, Text text);

/* Writes a name or constant as IR spells it. One that starts like a plain name needs no escapes. */
static inline char *write_spelling(Buffer *out, char *at, Text spelling)
{
    return spelling.length && is_name_character(spelling.data[0]) ? write_checked(out, at, spelling)
                                                                  : write_escaped(out, at, spelling);
}

/* Prints a scalar on one line, in quotes if `quoted` is set or YAML needs them. */
void put_yaml_scalar(Buffer *out, Text text, bool quoted);
/* Prints the field's key and value, and ends the last line. */
void put_yaml_field(Buffer *out, const Field *field, unsigned indent);
/* Prints the field's value on one line, in YAML's flow style. */
void put_yaml_flow(Buffer *out, const Field *field);
/* Prints a key, its colon, and blanks up to the column in which llc puts values. */
void put_yaml_key(Buffer *out, Text key, unsigned indent);

/* Like put_yaml_key. The caller must have reserved room for the indentation and the key. */
static inline char *write_yaml_key(char *at, Text key, unsigned indent)
{
    enum { KEY_WIDTH = 16 }; /* llc pads a key to this width, so that the values line up. */
    while (indent--)
        *at++ = ' ';
    at = write_text(at, key);
    WRITE_LITERAL(at, ":                "); /* This is the widest padding. The cursor passes only a part. */
    return at + 1 + (key.length < KEY_WIDTH ? KEY_WIDTH - key.length : 1);
}

#endif
