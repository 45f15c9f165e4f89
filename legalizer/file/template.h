/* Templates: the expansions that a rule file writes as lines of generic MIR. Types and numbers may depend on
 * the instruction that is expanded, so they are kept as expressions until then. */
#ifndef LEGALIZER_FILE_TEMPLATE_H
#define LEGALIZER_FILE_TEMPLATE_H

#include "legalizer/actions/state.h"
#include "mir/rewrite/expression.h"

/* An operand. In its expressions, a TREE_VALUE names one of the template's `variables`. */
typedef struct TemplateOperand {
    const TreeNode *value;
    bool is_condition; /* The value is written as in intpred(eq). */
    /* At most one of these gives the type: s32, type(%x) or s(2 * bits(%x)). */
    Type type;
    const TreeNode *like, *bits;
} TemplateOperand;

typedef struct Statement {
    Opcode opcode;
    uint32_t flags, result_count;
    ARRAY(TemplateOperand) operands; /* Results first. */
    Location location;
} Statement;

typedef struct Template {
    const char *name;
    const Source *body;
    /* The operands of the instruction, and then the registers that the body defines. */
    ARRAY(Text) variables;
    uint32_t operand_count, result_count;
    ARRAY(Statement) statements;
} Template;

/* Parses the template, whose name, body and operands the caller has set. An error fails the rules. */
bool read_template(Rules *rules, Template *template);
/* Fails the rules if the template cannot stand for an instruction with this opcode. */
bool template_suits(Rules *rules, const Template *template, Opcode opcode);
bool expand_template(Legalizer *legalizer, Instruction *instruction, const Template *template);

/* The name of a variable that comes next, without its %. Nothing is consumed. */
static inline Text peek_template_name(const Scanner *scanner)
{
    return scanner_peek_name(scanner, ".");
}

/* Which type index or literal a statement has at a position. */
static inline Slot statement_slot(const Statement *statement, uint32_t position)
{
    return statement->opcode == COPY
               ? SLOT_T0
               : signature_slot(generic_signature(statement->opcode), statement->operands.count, position);
}

#endif
