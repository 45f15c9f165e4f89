/* The members of the structs that make up a Target, as data. The reader sets the members that are settings by
 * their names, and the build prints every member, so a new setting needs only its member and one row in
 * schema.c. */
#ifndef TARGETS_DESCRIPTION_SCHEMA_H
#define TARGETS_DESCRIPTION_SCHEMA_H

#include "support/common.h"

typedef enum ValueKind {
    /* Integers, which differ in how a description writes them. */
    VALUE_NUMBER,
    VALUE_SIGNED,
    VALUE_ALIGNMENT,
    VALUE_TRUTH,
    VALUE_CHARACTER,
    VALUE_REGISTER,
    VALUE_CLASS,
    VALUE_OPCODE,
    VALUE_FEATURES,
    VALUE_TARGET_FLAG,

    VALUE_STRING,
    VALUE_RELATIVE_STRING, /* A RelativePointer. */
    VALUE_TEXT,
    VALUE_FUNCTION, /* A hook that is a function. */
    VALUE_OBJECT,   /* A hook that points to a C object. */
    VALUE_HOOK,     /* A pointer to a Hook. */
    VALUE_STRUCT,
    VALUE_POINTER, /* To a struct. */
} ValueKind;

typedef enum Multiplicity {
    JUST_ONE,
    IN_ARRAY,          /* Within the struct. */
    IN_TABLE,          /* See TABLE. */
    IN_RELATIVE_TABLE, /* See RelativeTable. */
    ENDED_BY_ZERO      /* A pointer to a list. */
} Multiplicity;

/* A list of members ends with a member without a name. */
typedef struct Member {
    const char *name;
    uint16_t offset, size; /* The size is that of one value. */
    unsigned kind : 8;     /* A ValueKind. */
    bool is_setting : 1;
    unsigned multiplicity : 7;    /* A Multiplicity. */
    uint16_t count;               /* Of an array. */
    const char *type;             /* The C type of a struct, or of the values of a table or list. */
    const struct Member *members; /* Of a struct. */
} Member;

extern const Member target_members[], convention_members[], constraint_members[], codegen_members[],
    frame_members[], mc_members[], operand_field_members[], flag_members[], test_members[];

uint64_t load_integer(const void *place, size_t size);
void store_integer(void *place, size_t size, uint64_t value);

#endif
