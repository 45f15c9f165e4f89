/* Templates: the expansions that a rule file writes as lines of generic MIR. Types and numbers may depend on
 * the instruction that is expanded, so they are kept as expressions until then. */
#ifndef LEGALIZER_FILE_TEMPLATE_H
#define LEGALIZER_FILE_TEMPLATE_H

#include "legalizer/actions/state.h"

typedef enum ExpressionKind {
    EXPRESSION_NUMBER,    /* `digits` in the base `value` */
    EXPRESSION_CONDITION, /* `value` */
    EXPRESSION_VARIABLE,  /* This and the next have its number in `value`. */
    EXPRESSION_BITS,
    EXPRESSION_LOG2,
    EXPRESSION_NEGATE,
    EXPRESSION_REPEAT,
    EXPRESSION_SHIFT,
    EXPRESSION_ADD,
    EXPRESSION_SUBTRACT,
    EXPRESSION_MULTIPLY,
    EXPRESSION_DIVIDE,
} ExpressionKind;

typedef struct Expression {
    ExpressionKind kind;
    uint32_t value;
    Text digits;
    const struct Expression *left, *right;
    Location location;
} Expression;

/* An operand. At most one of the last three gives its type: s32, type(%x) or s(2 * bits(%x)). */
typedef struct Spot {
    const Expression *value;
    Type type;
    const Expression *like, *bits;
} Spot;

typedef struct Statement {
    Opcode opcode;
    uint32_t flags, result_count;
    ARRAY(Spot) operands; /* Results first. */
    Location location;
} Statement;

typedef struct Template {
    const char *name;
    const Source *body;
    ARRAY(Text)
    variables; /* The operands of the instruction, and then the registers that the body defines. */
    uint32_t operand_count, result_count;
    ARRAY(Statement) statements;
} Template;

/* `template` has its name, body and operands. Mistakes fail the rules. */
bool read_template(Rules *rules, Template *template);
/* Fails the rules if the template cannot stand for an instruction with this opcode. */
bool template_suits(Rules *rules, const Template *template, Opcode opcode);
bool expand_template(Legalizer *legalizer, Instruction *instruction, const Template *template);

static inline bool is_variable_character(char character)
{
    return (unsigned)((character | 0x20) - 'a') < 26 || is_digit(character) || character == '_' ||
           character == '.';
}

/* Which type index or literal a statement has at a position. */
static inline Slot statement_slot(const Statement *statement, uint32_t position)
{
    const Instruction outline = {.opcode = (uint16_t)statement->opcode,
                                 .operand_count = statement->operands.count};
    return statement->opcode == COPY ? SLOT_T0 : instruction_slot(&outline, position);
}

#endif
