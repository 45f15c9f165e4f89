/* The state and helpers that the files of the MIR printer share.
 *
 * The put_* functions append to a Buffer. The write_* functions are a faster way for the few things that make
 * up most of the output: between begin_writing and end_writing, they write through a pointer into reserved
 * room, and return the advanced pointer. */
#ifndef MIR_TEXT_PRINTER_H
#define MIR_TEXT_PRINTER_H

#include "mir/text/print.h"
#include "mir/text/syntax.h"

/* A register's number in decimal. It is formatted once, and then copied with a fixed-size memcpy. */
typedef struct RegisterDigits {
    char text[11];
    uint8_t length;
} RegisterDigits;

typedef struct Printer {
    Buffer *out;
    const Function *function;
    bool simplify, keeps_numbers;
    /* Indexed by register and by block id. Both are NULL for a lone instruction. */
    RegisterDigits *digits;
    const uint32_t *block_numbers;
    Register *numbered; /* The registers that have digits, in the order of the `registers:` list. */
    uint32_t numbered_count;
    bool has_phis, has_fake_uses;
} Printer;

enum { LONGEST_NUMBER = 21, LONGEST_TYPE = 40 };

#define WRITE_LITERAL(at, literal) write_text(at, TEXT(literal))

/* Reserves `most` bytes, and returns where to write them; NULL when memory runs out. */
static inline char *begin_writing(Buffer *out, size_t most)
{
    return buffer_reserve(out, most) ? out->data + out->length : NULL;
}

static inline void end_writing(Buffer *out, const char *at)
{
    out->length = (size_t)(at - out->data);
}

static inline char *write_text(char *at, Text text)
{
    memcpy(at, text.data, text.length);
    return at + text.length;
}

static inline char *write_digits(char *at, const RegisterDigits *digits)
{
    memcpy(at, digits, sizeof *digits);
    return at + digits->length;
}

static inline char *write_number(char *at, uint32_t value)
{
    size_t length = 1;
    for (uint64_t bound = 10; value >= bound; bound *= 10)
        length++;
    for (size_t i = length; i--; value /= 10)
        at[i] = (char)('0' + value % 10);
    return at + length;
}

static inline Text register_name(const Function *function, Register reg)
{
    return reg < function->register_names.count ? function->register_names.items[reg] : (Text){0};
}

/* Returns the register's number in the MIR input, or a stable new number if a pass has created it. */
uint32_t register_own_number(const Function *function, Register reg);
/* Fills in the printer's fields from `digits` on. Returns false when memory runs out. */
bool number_function(Printer *printer, Arena *arena);
/* Returns the virtual register of a live-in, or NO_REGISTER if passes have removed all mention of it. */
Register live_in_copy(const Function *function, const LiveIn *live_in);

void put_label(const Printer *printer, const Block *block);
void put_register(const Printer *printer, Register reg);
void put_block_reference(const Printer *printer, const Block *block);
void put_instruction(const Printer *printer, const Instruction *instruction);
void put_body(const Printer *printer, Arena *arena);

/* Prints the first character, or its first byte as \XX if YAML cannot hold it. Returns the rest. */
Text put_character(Buffer *out, Text text);
/* Prints a name or constant as IR spells it. Bytes that YAML cannot hold become \XX. */
void put_spelling(Buffer *out, Text spelling);
/* Prints a scalar on one line, in quotes if `quoted` is set or YAML needs them. */
void put_yaml_scalar(Buffer *out, Text text, bool quoted);
/* Prints the field's key and value, and ends the last line. */
void put_yaml_field(Buffer *out, const Field *field, unsigned indent);
/* Prints the field's value on one line, in YAML's flow style. */
void put_yaml_flow(Buffer *out, const Field *field);
/* Prints a key, its colon, and blanks up to the column in which llc puts values. */
void put_yaml_key(Buffer *out, Text key, unsigned indent);

#endif
