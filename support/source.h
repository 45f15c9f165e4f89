/* Sources that are mapped from their files. Such a text takes no memory of its own, and the pages that have
 * been read can be dropped, since the system brings them back on demand. But the text changes if the file
 * does, and reading past the end of a truncated file raises SIGBUS. So a file is mapped only if the host
 * asks. */
#ifndef SUPPORT_SOURCE_H
#define SUPPORT_SOURCE_H

#include "support/diagnostic.h"

/* Like source_from_file, but maps a large regular file whose text needs no conversion. The caller must pass
 * the result to source_unmap before it clears the arena. */
const Source *source_map_file(Arena *arena, const char *path);
/* Does nothing for NULL, or for a source that is not mapped. */
void source_unmap(const Source *source);
/* Fails the context if the source is mapped, and its file has been written since. */
bool source_check_unchanged(Context *context, const Source *source);
/* Says that a reader has gone through this many more bytes of the text. From time to time, that drops the
 * pages of a mapped source. The text stays valid. */
void source_passed(const Source *source, size_t bytes);

#endif
