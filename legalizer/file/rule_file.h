/* Reads a rule file into rules, and prints rules as a rule file. docs/rules.md describes the format. */
#ifndef LEGALIZER_FILE_RULE_FILE_H
#define LEGALIZER_FILE_RULE_FILE_H

#include "legalizer/rules/rules.h"
#include "mir/text/field.h"

enum { RULE_FILE_VERSION = 2 };

/* A parsed rule file. It is opened before its module has a target, since it may choose the target, and is
 * applied afterwards. */
typedef struct RuleFile {
    const Source *source;
    const Field *root;
    const struct RuleFile *base;  /* The value of `extends`, if that is a path. */
    const Field *extended_target; /* The value of `extends`, if that names a target. */
    const Field *extended_triple; /* The value of `extends`, if `base` is that triple's built-in file. */
} RuleFile;

/* Parses the file and the files that it extends. Returns NULL after an error, or if `source` is NULL. */
const RuleFile *rule_file_open(Arena *arena, const Source *source);
/* Returns the triple for an input that names none, and sets `location` to where the file gives it. */
Text rule_file_triple(const RuleFile *file, Location *location);
/* Returns the value of the key in the file, or else in a file that it extends; NULL if none has the key. */
const Field *rule_file_has(const RuleFile *file, const char *key);
/* Replaces the sets of `rules` with those of the file. The other keys are for targets/description to read. */
bool rule_file_apply(const RuleFile *file, Rules *rules);
/* Parses one file, without what it extends. Returns its map, or NULL after an error. */
const Field *read_rule_document(Arena *arena, const Source *source);
/* Reports a key of the map that is not in `keys`, or that occurs twice. `keys` ends with NULL. */
bool check_field_keys(Context *context, const Source *file, const Field *map, const char *what,
                      const char *const *keys);

/* Prints the keys `expansions` and `sets`, with the layers joined and with conditions on features decided. */
void print_sets(Buffer *out, Rules *rules);
void print_libcalls_and_costs(Buffer *out, const Rules *rules);
/* Prints an expression on one line, in the syntax of a rule file. */
void print_rule_expr(Buffer *out, const RuleExpr *expr);

/* The declarations below are internal to the readers in this folder. */
typedef struct FileReader {
    Rules *rules;
    const Source *source;
} FileReader;

/* These two set the place of the next error to the field's value or to its key, and return the rules. */
Rules *blame_value(const FileReader *reader, const Field *field);
Rules *blame_key(const FileReader *reader, const Field *field);
/* Reports "expected `what`" unless the field is of that kind. */
bool expect_field(const FileReader *reader, const Field *field, FieldKind kind, const char *what);
bool check_keys(const FileReader *reader, const Field *map, const char *what, const char *const *keys);
/* These two read one entry of `libcalls` or of `costs`. */
bool read_libcall(const FileReader *reader, const Field *entry);
bool read_cost(const FileReader *reader, const Field *entry);
/* Reads an operator of the given kind, and its arguments. A method's `when` is left to the caller. */
bool read_rule_expr(const FileReader *reader, const Field *field, OperatorKind kind, RuleExpr *expr);

#endif
