/* The rows of attributes.def, and the lists in which globals and calls keep the attributes that a bit cannot
 * hold: string attributes with their values, and whatever is refused.
 *
 * The reader only notes a refusal. The translator reports it where the attribute would affect code, so that
 * an unused declaration, or the IR within a MIR file, stops nothing. */
#ifndef IR_ATTRIBUTES_H
#define IR_ATTRIBUTES_H

#include "support/text.h"

typedef enum AttributeSection {
    OF_METADATA,
    OF_LINKAGE,
    OF_CONVENTION,
    OF_PARAMETER,
    OF_FUNCTION,
    OF_STRING,
    OF_GLOBAL,
    OF_BUNDLE,
    OF_FLAG,
    OF_LIST,
    OF_OTHER,
} AttributeSection;

typedef enum Treatment {
    TREATMENT_HONOURED,
    TREATMENT_HINT,   /* Code is right without it. */
    TREATMENT_PARTLY, /* The code that reads the attribute refuses some of its values or uses. */
    TREATMENT_REFUSED,
} Treatment;

typedef struct AttributeRow {
    Text name;
    const char *text; /* NULL for that of the row above. */
    uint32_t property;
    uint8_t section, treatment;
} AttributeRow;

/* The WORD rows come first, each at the index of its Keyword. */
extern const AttributeRow attribute_rows[];

/* The first NAME row of the section that matches; NULL if there is none. */
const AttributeRow *find_attribute_row(AttributeSection section, Text name);

/* A node of a list. A row stands at most once among a global's or call's own nodes, and once in its group. */
typedef struct IrAttribute {
    struct IrAttribute *next;
    const AttributeRow *row;
    Text key, value;    /* Without escapes. */
    uint32_t offset;    /* In the source. */
    const char *advice; /* What to do instead; NULL unless the attribute is refused. */
} IrAttribute;

/* Has the advice of its row, if that is REFUSED. */
IrAttribute ir_attribute_make(const AttributeRow *row, Text key, uint32_t offset);
/* The string attribute `key`; NULL if the list lacks it. */
const IrAttribute *ir_find_attribute(const IrAttribute *list, Text key);
/* The value of the string attribute `key`; empty if the list lacks that attribute. */
Text ir_attribute_value(const IrAttribute *list, const char *key);
/* The first refused attribute of the list, or NULL. */
const IrAttribute *ir_find_refusal(const IrAttribute *list);
/* The message for a refused attribute. */
const char *ir_describe_refusal(Arena *arena, const IrAttribute *attribute);

#endif
