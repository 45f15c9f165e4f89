/* The state and helpers that the files of the MIR printer share.
 *
 * The put_* functions append to a Buffer, and check its capacity each time. The write_* functions print the
 * blocks and lists that make up most of the output. They take a cursor into the buffer and return it
 * advanced, and rely on WRITING_ROOM free bytes after it, so that punctuation and numbers need no checks. A
 * loop calls keep_room once for each item, and text of unbounded length goes through write_name. */
#ifndef MIR_TEXT_PRINTER_H
#define MIR_TEXT_PRINTER_H

#include "mir/text/print.h"
#include "mir/text/syntax.h"

/* A register's `%` and number. They are formatted once, and then copied as a whole record, in one move. */
typedef struct RegisterDigits {
    char text[15];
    uint8_t length;
} RegisterDigits;

typedef struct Printer {
    Buffer *out;
    const Function *function;
    bool simplify, keeps_numbers;
    /* Indexed by register and by block id. Both are NULL for a lone instruction. */
    RegisterDigits *digits;
    const uint32_t *block_numbers;
    uint32_t digits_count; /* The length of `digits`. Every physical register is above it. */
    Register *numbered;    /* The registers that have digits, in the order of the `registers:` list. */
    uint32_t numbered_count;
    bool has_phis, has_fake_uses;
} Printer;

/* The longest run of unchecked writes is a memory operand, of about 230 bytes. */
enum { WRITING_ROOM = 512 };

#define WRITE_LITERAL(at, literal) write_text(at, TEXT(literal))

/* Returns a cursor with room for `extra` bytes besides WRITING_ROOM, or NULL when memory runs out. */
static inline char *begin_writing(Buffer *out, size_t extra)
{
    return buffer_reserve(out, extra + WRITING_ROOM) ? out->data + out->length : NULL;
}

static inline void end_writing(Buffer *out, const char *at)
{
    out->length = (size_t)(at - out->data);
}

/* Like begin_writing, for a buffer on which that has succeeded before. It never returns NULL: without memory
 * the output is lost anyway, so the cursor goes back to the start of the buffer. */
char *resume_writing(Buffer *out);
/* The slow path of write_name, which grows or drains the buffer. */
char *write_beyond_room(Buffer *out, const char *at, Text text);

static inline bool has_room(const Buffer *out, const char *at, size_t extra)
{
    return (size_t)(out->data + out->capacity - at) > extra + WRITING_ROOM;
}

/* Renews the room after the cursor, which may move. */
static inline char *keep_room(Buffer *out, char *at)
{
    return UNLIKELY(!has_room(out, at, 0)) ? write_beyond_room(out, at, TEXT("")) : at;
}

/* The caller must know that the text fits. */
static inline char *write_text(char *at, Text text)
{
    memcpy(at, text.data, text.length);
    return at + text.length;
}

/* Writes text of any length, and renews the room after it. */
static inline char *write_name(Buffer *out, char *at, Text text)
{
    return UNLIKELY(!has_room(out, at, text.length)) ? write_beyond_room(out, at, text)
                                                     : write_text(at, text);
}

static inline char *write_number(char *at, uint64_t value)
{
    char *last = at;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        last++;
    for (char *digit = last; digit > at; value /= 10)
        *digit-- = (char)('0' + value % 10);
    *at = (char)('0' + value);
    return last + 1;
}

static inline char *write_signed(char *at, int64_t value)
{
    *at = '-';
    return write_number(at + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

static inline char *write_block_reference(const Printer *printer, char *at, const Block *block)
{
    return write_number(WRITE_LITERAL(at, "%bb."),
                        printer->block_numbers ? printer->block_numbers[block->id] : block_own_number(block));
}

/* Writes a register that has no RegisterDigits: a physical one, a named one, or any of a lone instruction. */
char *write_unnumbered_register(const Printer *printer, char *at, Register reg);

static inline char *write_register(const Printer *printer, char *at, Register reg)
{
    if (reg >= printer->digits_count || !printer->digits[reg].length)
        return write_unnumbered_register(printer, at, reg);
    const RegisterDigits *digits = &printer->digits[reg];
    char *end = at + digits->length;
    memcpy(at, digits, sizeof *digits);
    return end;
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
    return spelling.length && is_name_character(spelling.data[0]) ? write_name(out, at, spelling)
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
