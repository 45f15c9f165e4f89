/* What the files of the description reader share. A mistake fails the context, and later calls then do
 * nothing. */
#ifndef TARGETS_DESCRIPTION_READER_H
#define TARGETS_DESCRIPTION_READER_H

#include "targets/description/description.h"
#include "targets/description/schema.h"

#define SECTION(key, kind, reader, what) void reader(Description *d, const Field *entry);
#include "targets/description/sections.def"
#undef SECTION

/* ---- entries.c ---- */

typedef ARRAY(DescriptionEntry) DescriptionEntries;

extern const char *const section_keys[SECTION_COUNT];

/* Appends the entries of one section of a file, with each family replaced by its rows. */
void list_entries(Arena *arena, const RuleFile *file, SectionName section, uint32_t layer,
                  DescriptionEntries *entries);

static inline Location value_location(const Description *d, const Field *field)
{
    return (Location){d->file, field->offset};
}

static inline Location key_location(const Description *d, const Field *field)
{
    return (Location){d->file, field->key_offset};
}

/* Fails unless the field is a map whose keys are among `keys`, which ends with NULL. */
bool expect_map(Description *d, const Field *field, const char *what, const char *const *keys);
/* Fails if the target would have more than `most` of `what`. */
void check_limit(Description *d, Location location, uint32_t count, uint32_t most, const char *what);
/* Scans the key of an entry, which must be a plain name. */
Scanner scan_key(Description *d, const Field *entry);
/* The value of a key that must be there. After an error it is an empty scalar. */
const Field *required_key(Description *d, const Field *map, const char *key);
/* The text of a scalar, located in the file. A list of scalars counts as their texts with commas between
 * them. */
const Source *text_of_field(Description *d, const Field *field);
Scanner scan_field(Description *d, const Field *field);
/* Checks that the text is a word that MIR can hold, and returns it with a NUL after it. */
Text checked_name(Description *d, Text name, Location location);

/* ---- description.c ---- */

/* Appends to a TABLE of the description. The first time, the table is copied from the base target. */
#define APPEND(d, table, ...)                                                                           \
    (grow_table(d, &(table).items, (table).count, sizeof *(table).items)                                \
         ? (void)memcpy((void *)&(table).items[(table).count++], &(__VA_ARGS__), sizeof *(table).items) \
         : (void)0)
/* Makes room for one more item. Afterwards the description owns the items, and may change them. */
bool grow_table(Description *d, const void *items_field, uint32_t count, size_t item_size);
/* The hook that the scalar names. `kind` says where it is used, which decides its C type. NULL after an
 * error. */
const Hook *read_hook(Description *d, const Field *field, const char *kind, bool is_data);

/* ---- read_settings.c ---- */

/* Sets the member of `owner` that the entry's key names. */
void read_setting(Description *d, const Field *entry, const Member *members, void *owner);
/* Reads and evaluates a constant expression. */
int64_t read_number(Description *d, const Field *field, int64_t least, int64_t most);
bool read_truth(Description *d, const Field *field);
/* Reads the features of a `when`, which may be NULL. */
FeatureTest read_feature_test(Description *d, const Field *when);
void finish_settings(Description *d);

/* ---- read_registers.c ---- */

typedef ARRAY(Register) RegisterList;

/* Appends one register, or a range such as r0..r5. */
void scan_registers(Description *d, Scanner *scanner, RegisterList *list);
RegisterList read_registers(Description *d, const Field *field);

/* ---- register_units.c ---- */

/* Derives the register allocator's tables from the classes. */
void finish_registers(Description *d);

/* ---- read_instructions.c and read_rewrites.c ---- */

Opcode add_opcode(Description *d, Text name, unsigned properties, const TargetSignature *signature);
/* Returns a rewrite with nothing but its name and its place, or NULL without memory. */
Rewrite *new_rewrite(Description *d, const char *name, const char *file, uint32_t line);
void copy_base_rewrites(Description *d, RewriteKind kind, const RewriteTable *table);
const RewriteTable *publish_rewrites(Description *d, RewriteKind kind);
void publish_mappings(Description *d);

#endif
