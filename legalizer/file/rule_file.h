/* Rule files: reading them into rules, and printing rules as one. docs/rules.md describes the format. */
#ifndef LEGALIZER_FILE_RULE_FILE_H
#define LEGALIZER_FILE_RULE_FILE_H

#include "legalizer/rules/rules.h"
#include "mir/text/field.h"

enum { RULE_FILE_VERSION = 1 };

/* A file is opened before its module has a target, since it may choose one, and is applied afterwards. */
typedef struct RuleFile {
    const Source *source;
    const Field *root;
    const struct RuleFile *base; /* The file that it extends. */
    const Field *extended_target;
} RuleFile;

/* Also opens those that it extends. `source` may be NULL, after an error; then so is the result. */
const RuleFile *rule_file_open(Arena *arena, const Source *source);
/* The triple for an input that names none, and where it is written. */
Text rule_file_triple(const RuleFile *file, Location *location);
/* The words of -mattr that are about no feature of the file. */
const char *rule_file_other_attributes(Arena *arena, const RuleFile *file, Text attributes);
/* Their names, with commas. */
void rule_file_put_features(Buffer *out, const RuleFile *file);
bool rule_file_apply(const RuleFile *file, Rules *rules);

void print_rule_file(Buffer *out, Rules *rules);
/* As a rule file has it, on one line. */
void print_rule_expr(Buffer *out, const RuleExpr *expr);

/* ---- Between the parts of the reader ---- */

typedef struct FileReader {
    Rules *rules;
    const Source *source;
} FileReader;

/* Both return the rules, set to report at the value or at its key. */
Rules *blame_value(const FileReader *reader, const Field *field);
Rules *blame_key(const FileReader *reader, const Field *field);
/* Fails unless the field is of that kind. `what` completes "expected". */
bool expect_field(const FileReader *reader, const Field *field, FieldKind kind, const char *what);
/* Fails at a key of the map that is not among these, or that stands twice. `keys` ends with NULL. */
bool check_keys(const FileReader *reader, const Field *map, const char *what, const char *const *keys);
/* Reads a word and its arguments. A method's `when` is left to the caller. */
bool read_rule_expr(const FileReader *reader, const Field *field, OperatorKind kind, RuleExpr *expr);

#endif
