/* What the files of the rewrite parser share. */
#ifndef MIR_REWRITE_PARSER_H
#define MIR_REWRITE_PARSER_H

#include "mir/function.h"
#include "mir/rewrite/expression.h"
#include "mir/rewrite/parse.h"

typedef enum VariableSort {
    SORT_REGISTER, /* A register of the left side. It becomes a constant if an expression computes with it. */
    SORT_CONSTANT, /* A register that a G_CONSTANT defines. */
    SORT_NUMBER,   /* An immediate, a condition or an offset. */
    SORT_RESULT,   /* The result of a named instruction, on either side. */
    SORT_BASE,     /* A register or a stack object. */
    SORT_OTHER,    /* A symbol, a block, or another operand that is passed on as it is. */
} VariableSort;

typedef struct TreeVariable {
    Text name;
    VariableSort sort;
    bool is_evaluated; /* The rewrite needs its value, so it matches only a constant that fits 64 bits. */
} TreeVariable;

/* A parameter of the NamedFunction that is being inlined, and the nodes of its argument. */
typedef struct FunctionArgument {
    Text name;
    const TreeNode *nodes;
} FunctionArgument;

enum { MOST_FUNCTION_PARAMETERS = 6 };

typedef struct FunctionCall {
    FunctionArgument arguments[MOST_FUNCTION_PARAMETERS];
    uint32_t count;
} FunctionCall;

typedef struct RewriteParser {
    ExpressionParser base; /* Must be first: the callbacks cast it to a RewriteParser. */
    TargetNames *names;
    const Target *target;
    Rewrite *rewrite;
    bool builds_generic; /* The right side has generic opcodes. */
    bool is_means;       /* Every operand has a value, so expressions may compute with registers. */
    bool is_expansion;   /* Steps assign to operands, and a distance may stand for a block. */
    TreeVariable variables[MOST_VARIABLES]; /* Entry 0 is unused. */
    const FunctionCall *call;               /* The innermost call that is being inlined, or NULL. */
} RewriteParser;

/* ---- parse_names.c: variables, and the names in expressions ---- */

RewriteParser parser_make(TargetNames *names, const Source *text, Rewrite *rewrite);
/* The last variable of this name; 0 if there is none. */
unsigned find_variable(const RewriteParser *parser, Text name);
unsigned add_variable(RewriteParser *parser, Text name, VariableSort sort);
/* Reads the name of a variable that exists. */
unsigned scan_variable(RewriteParser *parser);
/* Notes that the variable's value is needed, which makes a register of the left side match only constants. */
bool require_value(RewriteParser *parser, unsigned variable, const char *position);
/* Reads "(a, b) ->" into the names of `call`. */
bool scan_function_parameters(Scanner *scanner, FunctionCall *call);

/* ---- parse.c ---- */

/* Reads what precedes an instruction's operands: its flags, opcode, size of access and type or class. */
bool scan_instruction_head(RewriteParser *parser, TreeNode *node);
/* Whether flags or an opcode come next. */
bool sees_instruction(const RewriteParser *parser);
/* Reads `name =` if that comes next. Otherwise the result is empty. */
Text accept_binding(Scanner *scanner);

/* ---- parse_left.c and parse_right.c ---- */

bool parse_left_side(RewriteParser *parser);
/* Completes the left side after the whole rewrite is parsed, when the uses of each name are known. */
void finish_left_side(RewriteParser *parser);
/* Reads steps, and then `result_count` results. */
bool parse_right_side(RewriteParser *parser, unsigned result_count);

#endif
