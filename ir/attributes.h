/* Attributes. attributes.def has a row for each, which says whether gisel honours, ignores or refuses it.
 * Most honoured attributes become a bit. Globals and calls keep the others in a list: string attributes with
 * their values, and refused attributes.
 *
 * The reader only records a refusal. The translator reports the refusal where the attribute would affect
 * code, so an unused declaration, or the IR within a MIR file, never causes an error. */
#ifndef IR_ATTRIBUTES_H
#define IR_ATTRIBUTES_H

#include "support/text.h"

/* Where in the grammar an attribute stands. The manual has a table for each section. */
typedef enum AttributeSection {
    OF_METADATA,
    OF_LINKAGE,
    OF_CONVENTION,
    OF_PARAMETER,
    OF_FUNCTION,
    OF_STRING,
    OF_GLOBAL,
    OF_BUNDLE,
    OF_FLAG, /* A module flag. */
    OF_LIST, /* Named metadata. */
    OF_OTHER,
} AttributeSection;

typedef enum AttributeTreatment {
    TREATMENT_HONOURED,
    TREATMENT_HINT,   /* Ignored, since the code is correct either way. */
    TREATMENT_PARTLY, /* The code that reads the attribute refuses some of its values or uses. */
    TREATMENT_REFUSED,
} AttributeTreatment;

typedef struct AttributeRow {
    Text name;
    const char *text;  /* The description, or the advice of a refusal. NULL repeats the row above. */
    uint32_t property; /* The bit that a string attribute sets in IrPrototype.attributes. */
    uint8_t section, treatment;
} AttributeRow;

/* The WORD rows come first, each at the index of its Keyword. */
extern const AttributeRow attribute_rows[];

/* The first NAME row of the section that matches; NULL if there is none. */
const AttributeRow *find_attribute_row(AttributeSection section, Text name);

/* A node of an attribute list. A row stands at most once among the nodes of a global or call, and once in its
 * attribute group. */
typedef struct IrAttribute {
    struct IrAttribute *next;
    const AttributeRow *row;
    Text key, value;    /* Without escapes. */
    uint32_t offset;    /* In the source. */
    const char *advice; /* What to do instead; NULL unless the attribute is refused. */
} IrAttribute;

/* Makes a node without a value. The node has advice if the row is refused. */
IrAttribute ir_attribute_make(const AttributeRow *row, Text key, uint32_t offset);
/* The string attribute `key`; NULL if the list lacks it. */
const IrAttribute *ir_find_attribute(const IrAttribute *list, Text key);
/* The value of the string attribute `key`; empty if the list lacks that attribute. */
Text ir_attribute_value(const IrAttribute *list, const char *key);
/* The first refused attribute of the list, or NULL. */
const IrAttribute *ir_find_refusal(const IrAttribute *list);
/* The error message for a refused attribute. */
const char *ir_describe_refusal(Arena *arena, const IrAttribute *attribute);

#endif
