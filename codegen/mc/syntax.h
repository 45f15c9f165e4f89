/* Printing and scanning of assembly text. Targets build the Notation of each operand from these pieces. */
#ifndef CODEGEN_MC_SYNTAX_H
#define CODEGEN_MC_SYNTAX_H

#include "codegen/mc/object.h"

/* A position within one statement, whose comment has been removed. */
struct AsmScanner {
    const char *at, *end;
    Object *object;
    const char *complaint; /* A specific message for the last failure to scan, or NULL. */
    unsigned depth;        /* The nesting of the expression that is being scanned. */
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

/* Whether the name cannot be that of a symbol in an expression. */
static inline bool is_register_name(const TargetMC *machine, Text name)
{
    return machine->is_register_name && machine->is_register_name(name);
}

/* The notation of a field that names no hook. */
extern const Notation plain_notation;

/* Whether a symbol's name must stand in quotes, and whether it then needs backslashes. */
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

/* Skips blanks, and returns the next character without consuming it; 0 at the end. */
char scan_peek(AsmScanner *scanner);
/* Each of these skips blanks first, and consumes nothing more if it returns false. */
bool scan_character(AsmScanner *scanner, char character);
/* Returns a run of name characters, which may be empty. */
Text scan_word(AsmScanner *scanner);
bool scan_keyword(AsmScanner *scanner, const char *keyword);
/* Scans a string in quotes, and decodes its escapes. */
bool scan_string(AsmScanner *scanner, Text *string);
/* Scans a word or a string. */
bool scan_name(AsmScanner *scanner, Text *name);
bool scan_expression(AsmScanner *scanner, MCValue *value);
/* Scans an expression whose value is absolute and already known. */
bool scan_number(AsmScanner *scanner, int64_t *number);
/* Returns false if the value is symbolic and the instruction already has a symbolic operand. */
bool set_operand(AsmScanner *scanner, MCInstruction *instruction, unsigned position, MCValue value);
/* The Notation.scan of an operand that is any expression. */
bool scan_operand(AsmScanner *scanner, MCInstruction *instruction, unsigned position);
/* Scans the rest of the statement as an instruction of the target. */
bool scan_instruction(AsmScanner *scanner, MCInstruction *instruction);

/* Returns the symbol that a reference such as `1b` or `1f` stands for; NULL for a backward reference with no
 * label before it. */
ObjectSymbol *numeric_label(Object *object, Text digits, bool is_forward);

#endif
