/* Assembly text, written alongside an object. Each of these does nothing if the object has no listing. */
#ifndef CODEGEN_MC_LISTING_H
#define CODEGEN_MC_LISTING_H

#include "codegen/mc/object.h"

/* How .section spells flags and types. */
typedef struct SectionWord {
    const char *word;
    uint32_t value;
} SectionWord;

enum { SECTION_FLAG_COUNT = 9, SECTION_TYPE_COUNT = 6 };
extern const SectionWord section_flags[SECTION_FLAG_COUNT], section_types[SECTION_TYPE_COUNT];

/* Makes the section the current one, of the object too. */
void enter_section(Object *object, Section *section);
/* Pads the object too. */
void align_section(Object *object, uint64_t alignment);

void list_alignment(Object *object, uint64_t alignment);
void list_file(Object *object, Text name);
/* Its binding, visibility and type. */
void list_attributes(Object *object, const ObjectSymbol *symbol);
void list_label(Object *object, const ObjectSymbol *symbol, Text remark);
void list_size(Object *object, const ObjectSymbol *symbol);
void list_common(Object *object, const ObjectSymbol *symbol);
void list_assignment(Object *object, const ObjectSymbol *symbol, MCValue value);
void list_instruction(Object *object, const MCInstruction *instruction);
/* As data, whatever the current section has gained since it was last listed. Numbers have `element_size`
 * bytes, if that is a power of two. */
void list_data(Object *object, uint64_t element_size);
/* Inline assembly, as it is. */
void list_source(Object *object, Text source);
/* Marks all that the current section has so far as listed. */
void skip_listing(Object *object);

#endif
