/* What the parts of the printer share.
 *
 * The put_ functions append to a Buffer. The write_ functions are for the few things that make up most of
 * the output: they go through a pointer into room that the caller has reserved, and return its new value. */
#ifndef MIR_TEXT_PRINTER_H
#define MIR_TEXT_PRINTER_H

#include "mir/text/print.h"
#include "mir/text/syntax.h"

/* The digits of a register's number, made once and then copied whole. */
typedef struct Digits {
    char text[11];
    uint8_t length;
} Digits;

typedef struct Printer {
    Buffer *out;
    const Function *function;
    bool simplify, keeps_numbers;
    /* Indexed by register and by block id. Both are NULL for a lone instruction. */
    Digits *digits;
    const uint32_t *block_numbers;
    Register *numbered; /* The registers that have digits, in order. */
    uint32_t numbered_count;
    bool has_phis, has_fake_uses;
} Printer;

enum { LONGEST_NUMBER = 21, LONGEST_TYPE = 40 };

#define WRITE_LITERAL(at, literal) write_text(at, TEXT(literal))

/* NULL without memory. */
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

static inline char *write_digits(char *at, const Digits *digits)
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

/* The number that the input gave it, if any. */
uint32_t register_own_number(const Function *function, Register reg);
/* Fills in the printer from `digits` on. False without memory. */
bool number_function(Printer *printer, Arena *arena);
/* NO_REGISTER once a pass has removed it. */
Register live_in_copy(const Function *function, const LiveIn *live_in);

void put_label(const Printer *printer, const Block *block);
void put_register(const Printer *printer, Register reg);
void put_block_reference(const Printer *printer, const Block *block);
void put_instruction(const Printer *printer, const Instruction *instruction);
void put_body(const Printer *printer, Arena *arena);

/* Prints the first character, or if YAML cannot hold that, its first byte as IR escapes it.
 * Returns the rest. */
Text put_character(Buffer *out, Text text);
/* A name or constant as IR spells it. Bytes that YAML cannot hold become \XX. */
void put_spelling(Buffer *out, Text spelling);
/* On one line, in quotes if `quoted` or if YAML needs them. */
void put_yaml_scalar(Buffer *out, Text text, bool quoted);
/* The key with its colon, then the value and the end of its last line. */
void put_yaml_field(Buffer *out, const Field *field, unsigned indent);
void put_yaml_flow(Buffer *out, const Field *field);
/* The key, its colon, and blanks up to the column where llc puts values. */
void put_yaml_key(Buffer *out, Text key, unsigned indent);

#endif
