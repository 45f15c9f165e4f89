/* Toy: a compiler for a small language, on gisel's public API. docs/toy.md walks through it.
 *
 * It reads the program once and builds IR as it goes. The first error ends the process. */
#ifndef TOY_H
#define TOY_H

#include <gisel/gisel.h>

enum { LONGEST_NAME = 63, MOST_PARAMETERS = 5, DEEPEST_NESTING = 200 };

typedef enum TokenKind { END, NAME, KEYWORD, NUMBER, PUNCTUATION } TokenKind;

typedef struct Token {
    TokenKind kind;
    char text[LONGEST_NAME + 1];
    uint64_t number;
    const char *start;
    unsigned line, column;
} Token;

/* An integer, a bool (of 1 bit) or nothing (of none); or an array of integers. */
typedef struct Type {
    unsigned bits;
    bool is_signed, is_array;
} Type;

/* A literal has no IR until its use decides its type. An array is its address. */
typedef struct Value {
    Type type;
    gisel_ir_value *ir;
    uint64_t magnitude;
    bool is_literal, is_negative;
    Token token;
} Value;

/* A variable, which has an address, or a function. */
typedef struct Symbol {
    Token name;
    Type type;
    gisel_ir_value *ir;
    bool is_function;
    Type parameters[MOST_PARAMETERS];
    unsigned parameter_count;
    struct Symbol *outer;
} Symbol;

typedef struct Compiler {
    const char *path, *cursor, *line_start;
    unsigned line, depth;
    Token token;
    gisel_ir *ir;
    Symbol *symbols, *function;           /* The innermost name, and the function that is being compiled. */
    gisel_ir_block *loop_test, *loop_end; /* Where `continue` and `break` go. */
} Compiler;

/* lexer.c */
__attribute__((format(printf, 3, 4))) _Noreturn void fail(const Compiler *c, Token at, const char *format,
                                                          ...);
/* Returns the token that it moves past. */
Token advance(Compiler *c);
bool sees(const Compiler *c, const char *text);
bool accept(Compiler *c, const char *text);
void expect(Compiler *c, const char *text);
/* Counts a level of recursion. The caller lowers `depth` again. */
void descend(Compiler *c);
/* The instructions that follow come from this token. */
void locate(const Compiler *c, Token token);

/* expression.c */
Type parse_scalar_type(Compiler *c);
gisel_ir_type *lower_type(const Compiler *c, Type type);
Symbol *find_symbol(const Compiler *c, const char *name);
/* Only where no number changes. */
gisel_ir_value *convert(Compiler *c, Value value, Type type);
Value parse_number(Compiler *c);
Value parse_expression(Compiler *c);
/* A variable or an element, with its address in `ir`; or, if `is_place` comes back false, a call's result. */
Value parse_reference(Compiler *c, bool *is_place);
gisel_ir_block *new_block(const Compiler *c, const char *name);

/* statement.c */
void compile_program(gisel_ir *ir, const char *path, const char *text, bool has_c_library);

#endif
