/* Assembly text: the pieces from which targets make their notations. */
#ifndef CODEGEN_MC_SYNTAX_H
#define CODEGEN_MC_SYNTAX_H

#include "codegen/mc/object.h"

/* One statement, without its comment. */
struct AsmScanner {
    const char *at, *end;
    Object *object;
    const char
        *complaint; /* Why the text that was tried last is wrong, if more can be said than that it is. */
    unsigned depth;
};

static inline bool is_name_character(char character)
{
    char lower = (char)(character | 0x20);
    return (lower >= 'a' && lower <= 'z') || is_digit(character) || character == '_' || character == '.' ||
           character == '$';
}

static inline bool text_has(Text text, char character)
{
    return text.length && memchr(text.data, character, text.length);
}

/* ---- Printing ---- */

bool needs_quotes(const TargetMC *machine, Text name);
bool needs_escapes(Text name);
void print_quoted(Buffer *text, Text string);
void print_assembly_name(Buffer *text, const TargetMC *machine, Text name);
void print_symbol(Buffer *text, const TargetMC *machine, const ObjectSymbol *symbol);
void print_expression(Buffer *text, const TargetMC *machine, MCValue value);

static inline MCValue operand_expression(const MCInstruction *instruction, unsigned position)
{
    bool is_address = is_symbolic(instruction, position);
    return (MCValue){is_address ? instruction->plus : NULL, is_address ? instruction->minus : NULL,
                     instruction->operands[position]};
}

/* ---- Scanning. Each of these skips blanks first, and takes nothing more if it returns false. ---- */

/* Returns the next character without taking it; 0 at the end. */
char scan_peek(AsmScanner *scanner);
bool scan_character(AsmScanner *scanner, char character);
/* A run of name characters; empty if there is none. */
Text scan_word(AsmScanner *scanner);
bool scan_keyword(AsmScanner *scanner, const char *keyword);
/* A string in quotes, with its escapes decoded. */
bool scan_string(AsmScanner *scanner, Text *string);
/* A word or a string. */
bool scan_name(AsmScanner *scanner, Text *name);
bool scan_expression(AsmScanner *scanner, MCValue *value);
/* An expression whose value is known by now. */
bool scan_number(AsmScanner *scanner, int64_t *number);
/* False if the value is an address and the instruction has one already. */
bool set_operand(AsmScanner *scanner, MCInstruction *instruction, unsigned position, MCValue value);
/* The Notation.scan of an operand that is any expression. */
bool scan_operand(AsmScanner *scanner, MCInstruction *instruction, unsigned position);
/* All the rest of the statement, by the machine's tables. */
bool scan_instruction(AsmScanner *scanner, MCInstruction *instruction);

/* In assembler.c: what `1b` or `1f` stands for. NULL if there is no such label yet to look back at. */
ObjectSymbol *numeric_label(Object *object, Text digits, bool is_forward);

#endif
