/* The load image of a module: the addresses of its symbols and labels, and the initial contents of its
 * variables. Several runs may share an image, and then agree on every address. */
#ifndef EXEC_INTERPRETER_IMAGE_H
#define EXEC_INTERPRETER_IMAGE_H

#include "exec/host/memory.h"
#include "mir/module.h"

enum { CODE_SPACING = 4 }; /* The distance between the addresses of two labels or blocks. */

typedef struct Image {
    Arena arena;
    Module *module;
    const AddressMap *map;
    ARRAY(uint64_t) starts;      /* The address of each symbol, by symbol index; ascending. */
    uint64_t end;                /* The address just past the last symbol. */
    ARRAY(const Label *) labels; /* In the order of their addresses, which they get on first use. */
    Table labels_by_key;         /* From the function's symbol index and the block's name to a PlacedLabel. */
} Image;

/* To free the image, clear its arena. */
Image image_make(Module *module);
/* Gives addresses to the symbols that are new since the last call. Returns false if a symbol does not fit or
 * memory runs out; `starts.count` is then the index of that symbol. */
bool image_place_symbols(Image *image);

/* Follows aliases. An undefined weak symbol is at 0. */
uint64_t image_symbol_address(Image *image, const Symbol *symbol);
uint64_t image_label_address(Image *image, Label label);
/* The last symbol at or before the address, and the label exactly at it; NULL if there is none. */
Symbol *image_symbol_near(const Image *image, uint64_t address);
const Label *image_label_at(const Image *image, uint64_t address);

/* Initializes the parts of a new page that defined variables occupy. `user` is the image. */
void image_fill_page(void *user, Page *page);
/* Describes the last refused access, and the symbol or area nearest to its address. */
void put_memory_fault(Buffer *out, const Image *image, Memory *memory);

#endif
