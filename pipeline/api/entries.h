/* Turns the arguments of a call of the API into an entry of a description, as if a rule file had held it. */
#ifndef PIPELINE_API_ENTRIES_H
#define PIPELINE_API_ENTRIES_H

#include "targets/description/description.h"

typedef struct EntryKey {
    const char *key, *text; /* The key is left out if its text is NULL. */
} EntryKey;

/* All texts are copied. A NULL name or text counts as empty. */
bool add_text_entry(Description *d, SectionName section, const char *name, const char *text);
bool add_map_entry(Description *d, SectionName section, const char *name, const EntryKey *keys, size_t count);
/* The number in decimal, in the description's arena. */
const char *number_text(Description *d, uint64_t number);

#endif
