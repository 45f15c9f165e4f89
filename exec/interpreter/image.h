/* Where a module's symbols and labels lie in memory, and what its variables hold at the start. Several runs
 * may share an image, and then agree on every address. */
#ifndef EXEC_INTERPRETER_IMAGE_H
#define EXEC_INTERPRETER_IMAGE_H

#include "exec/host/memory.h"
#include "mir/module.h"

enum { CODE_SPACING = 4 };

typedef struct Image {
    Arena arena;
    Module *module;
    ARRAY(uint64_t) starts; /* By symbol index, and so ascending. */
    uint64_t end;
    ARRAY(const Label *) labels;
    Table labels_by_key;
} Image;

/* Clear its arena to free it. */
Image image_make(Module *module);
/* Places the symbols that are new since the last call. False if one does not fit, or memory runs out;
 * `starts.count` is then its index. */
bool image_place_symbols(Image *image);

/* Follows aliases. An undefined weak symbol is at 0. */
uint64_t image_symbol_address(Image *image, const Symbol *symbol);
uint64_t image_label_address(Image *image, Label label);
/* The last symbol that starts at or before the address. Both are NULL if there is none. */
Symbol *image_symbol_near(const Image *image, uint64_t address);
const Label *image_label_at(const Image *image, uint64_t address);

/* Loads the defined variables that overlap a new page. */
void image_fill_page(Image *image, Page *page);
/* Says what the last refused access was, and what it missed. */
void put_memory_fault(Buffer *out, const Image *image, Memory *memory);

#endif
