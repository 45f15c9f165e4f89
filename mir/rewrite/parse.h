/* Parses the text of rewrites. A mistake fails the context at its line and column, and gives false or 0. */
#ifndef MIR_REWRITE_PARSE_H
#define MIR_REWRITE_PARSE_H

#include "mir/rewrite/scanner.h"
#include "mir/rewrite/tree.h"

/* The names that a text may use: those of a target, which may still be growing. */
typedef struct TargetNames {
    const Target *target;
    Arena *arena;  /* Holds the parsed trees. */
    Table opcodes; /* From the name of each shared and target opcode to its number, as a pointer. */
    /* The position among the target's hooks of the predicate with this name, plus 1; 0 if there is none. */
    uint32_t (*find_predicate)(struct TargetNames *names, Text name);
    uint32_t term_count; /* The total over all texts parsed so far. */
} TargetNames;

typedef enum RewriteKind { REWRITE_COMBINE, REWRITE_PATTERN } RewriteKind;

/* These fill in all of `rewrite` but its name and its place. */
bool parse_rewrite(TargetNames *names, const Source *text, RewriteKind kind, Rewrite *rewrite);
/* An instruction's `means`. Operand i is the variable i + 1, and a tied source has its own variable. */
bool parse_means(TargetNames *names, const Source *text, const TargetSignature *signature, Rewrite *rewrite);
/* One target instruction with `result_count` results, whose operands are numbers, physical registers and the
 * `parameters`. Parameter i is the variable i + 1, and the list ends with NULL. */
bool parse_instruction_template(TargetNames *names, const Source *text, unsigned result_count,
                                const char *const *parameters, Rewrite *rewrite);
/* Parses a NamedFunction, whose body becomes the rewrite's only result. With `is_of_number` the body must
 * suit evaluate_on_number. */
bool parse_function(TargetNames *names, const Source *text, bool is_of_number, Rewrite *rewrite);
/* Parses and evaluates an expression without variables. */
bool parse_constant(TargetNames *names, const Source *text, int64_t *value);

/* Reads a flag such as nsw, and returns its bit; 0 if none comes next. */
uint32_t accept_instruction_flag(Scanner *scanner);

/* ---- names.c ---- */

/* These give 0 if the target has nothing of that name. */
Opcode find_opcode(const TargetNames *names, Text name);
unsigned find_class(const Target *target, Text name);
unsigned find_bank(const Target *target, Text name);
Register find_physical_register(const Target *target, Text name);
const OperandField *find_field(const Target *target, Text name);
const NamedNumber *find_named_number(const Target *target, Text name);

/* These read a name, and fail with the nearest name if it is unknown. */
Opcode scan_opcode(Scanner *scanner, const TargetNames *names);
unsigned scan_class(Scanner *scanner, const Target *target);
unsigned scan_bank(Scanner *scanner, const Target *target);
Register scan_physical_register(Scanner *scanner, const Target *target);
/* Adds one feature, such as +m, m or -m, to the test. */
bool scan_feature(Scanner *scanner, const Target *target, FeatureTest *test);
/* Reads a subregister index or a target flag. */
unsigned scan_modifier(Scanner *scanner, const Target *target, bool is_of_register);
/* Reads s12, u5 or i32; false, with nothing consumed, if the next word has another form. */
bool accept_number_range(Scanner *scanner, NumberRange *range);
/* The `expands` of a pseudo-instruction: steps that are machine instructions. The variables are the operands,
 * and then `start`, the address of the first step. */
bool parse_expansion(TargetNames *names, const Source *text, const TargetSignature *signature,
                     Rewrite *rewrite);

#endif
