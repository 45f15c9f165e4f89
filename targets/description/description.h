/* Reads a machine description into the tables of a Target. docs/descriptions.md describes the format.
 *
 * A description starts as a copy of a base target, and grows by entries, which come from rule files or from
 * calls of the API. The build runs the same reader on the built-in targets, and prints the result as `const`
 * tables. */
#ifndef TARGETS_DESCRIPTION_DESCRIPTION_H
#define TARGETS_DESCRIPTION_DESCRIPTION_H

#include "codegen/mc/target_mc.h"
#include "codegen/target_codegen.h"
#include "legalizer/file/rule_file.h"
#include "mir/builder/calls.h"
#include "mir/inline_assembly.h"
#include "mir/rewrite/parse.h"
#include "regbank/regbank.h"

typedef enum SectionName {
#define SECTION(key, ...) SECTION_##key,
#include "targets/description/sections.def"
#undef SECTION
    SECTION_COUNT
} SectionName;

/* One key of a section with its value, or one item of a section that is a list.
 * A layer is a level of precedence. Each file has a higher layer than the file that it extends. */
typedef struct DescriptionEntry {
    SectionName section;
    uint32_t layer;
    const Source *file;
    const Field *field;
} DescriptionEntry;

/* What the rows of one name share. A hook has a row for each of its opcodes. */
typedef struct RewriteName {
    uint32_t layer; /* Higher layers are tried first. The rows of the base target have layer 0. */
    bool is_dropped;
} RewriteName;

typedef struct ListedRewrite {
    const Rewrite *rewrite;
    const RewriteName *name;
    uint32_t position; /* In the order of reading. */
} ListedRewrite;

typedef struct RewriteList {
    ARRAY(ListedRewrite) rows;
    Table names;
} RewriteList;

typedef struct Description {
    TargetNames names; /* Must be first: its callback casts it to a Description. */
    Context *context;
    Arena *arena;

    /* The result. description_publish points `target` at the parts that the description has. */
    Target target;
    Convention convention;
    ConstraintLetters letters;
    BankModel bank_model;
    TargetCodegen codegen;
    TargetMC mc;

    RewriteList rewrites[2]; /* By RewriteKind. */
    ARRAY(MappingRow) mappings;
    ARRAY(DescriptionEntry) entries; /* All that have been read, for gisel_rules_dump. */
    Table capacities; /* Of the tables that have been copied from the base, by their address. */

    uint32_t layer;
    const Source *file; /* Of the entry that is being read. */
    /* The location of each section's last entry, where a missing part is reported. */
    Location places[SECTION_COUNT];
    const Target *built_in; /* The target that the chain of bases starts from. */
    const struct gisel_target
        *api_target; /* The object of <gisel/target.h> that the chain includes, or NULL. */
    /* The built-in target whose hooks this description may name (borrow), or NULL. A file that describes a
     * whole machine may borrow from the built-in target of the same name. */
    const Target *hook_owner;
    Location first_borrowed_hook;
    bool takes_additions; /* The description holds the API's additions to one module. */
    bool is_for_build;    /* Read by the build: hooks stay names, for the C compiler to check. */
} Description;

/* `base` may be NULL. The description lives in the arena. NULL without memory. */
Description *description_create(Arena *arena, const Target *base);
/* Reads every section of the file and of the files that it extends, except the legalizer's. */
bool description_read_file(Description *d, const RuleFile *file);
/* Reads one entry into the current layer. */
bool description_read_entry(Description *d, SectionName section, const Source *file, const Field *entry);
/* Checks that the parts are complete, and brings `d->target` up to date. NULL after an error. */
const Target *description_publish(Description *d);
/* The first removes the rewrites of this name, and the second the bank mappings that equal `row`. */
void description_drop_rewrite(Description *d, RewriteKind kind, Text name);
void description_drop_mapping(Description *d, const MappingRow *row);
/* Adds a pattern that is C code, ahead of the patterns of the current layer. */
bool description_add_selector(Description *d, Opcode opcode, const Hook *hook);

/* Whether the file describes a whole machine, and does not add to a built-in target. */
bool rule_file_describes_machine(const RuleFile *file);
/* Writes the sections of the target's description, as a rule file that extends nothing. */
void print_description(Buffer *out, const Target *target);

#endif
