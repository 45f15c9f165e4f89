/* The listing: assembly text that is written alongside an object. The functions named list_ do nothing if the
 * object has no listing. */
#ifndef CODEGEN_MC_LISTING_H
#define CODEGEN_MC_LISTING_H

#include "codegen/mc/object.h"

/* How a directive spells an ELF constant, such as a section's flag or type. */
typedef struct ElfKeyword {
    const char *word;
    uint32_t value;
} ElfKeyword;

enum { SECTION_FLAG_COUNT = 9, SECTION_TYPE_COUNT = 6 };
extern const ElfKeyword section_flags[SECTION_FLAG_COUNT], section_types[SECTION_TYPE_COUNT];

/* These act on the object and on its listing alike. */
void enter_section(Object *object, Section *section);
void align_section(Object *object, uint64_t alignment);

void list_alignment(Object *object, uint64_t alignment);
void list_file(Object *object, Text name);
/* Lists the symbol's binding, visibility and type. */
void list_attributes(Object *object, const ObjectSymbol *symbol);
void list_label(Object *object, const ObjectSymbol *symbol, Text remark);
void list_size(Object *object, const ObjectSymbol *symbol);
void list_common(Object *object, const ObjectSymbol *symbol);
void list_assignment(Object *object, const ObjectSymbol *symbol, MCValue value);
void list_instruction(Object *object, const MCInstruction *instruction);
/* Lists as data the bytes that the current section has gained since it was last listed. Each number has
 * `element_size` bytes if that is a power of two, and otherwise one. */
void list_data(Object *object, uint64_t element_size);
/* Copies assembly source into the listing. */
void list_source(Object *object, Text source);
/* Marks the contents of the current section as listed. */
void skip_listing(Object *object);

#endif
