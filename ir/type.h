/* The types of the IR. All but named structs are interned, so equal types are the same pointer. */
#ifndef IR_TYPE_H
#define IR_TYPE_H

#include "mir/operand.h"

typedef struct IrType IrType;

typedef enum IrTypeKind {
    TYPE_VOID,
    TYPE_LABEL,
    TYPE_METADATA,
    TYPE_TOKEN,
    TYPE_OPAQUE, /* A struct without a body, or a type that belongs to some other target. */
    TYPE_FUNCTION,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_POINTER,
    TYPE_VECTOR,
    TYPE_ARRAY,
    TYPE_STRUCT,
} IrTypeKind;

/* One register's worth of a value. */
typedef struct IrLeaf {
    const IrType *type;
    uint64_t offset;
} IrLeaf;

struct IrType {
    IrTypeKind kind;
    bool is_packed, is_variadic, is_scalable;
    /* An integer's bits, a float's format, a pointer's address space, or the length of a vector or array. */
    uint64_t number;
    IrType *element; /* Of a vector or array; the result of a function. */
    IrType **fields; /* Of a struct; the parameters of a function. */
    uint32_t field_count;
    Text name; /* Of a named struct, as spelled after the %. */

    /* Set by ir_lay_out. */
    bool has_layout, is_being_laid_out, is_known_sized;
    uint32_t depth;
    uint64_t size, alignment;     /* The size is the distance between neighbours in an array. */
    uint64_t preferred_alignment; /* For a variable or an alloca that states none. */
    uint64_t *offsets;
    uint32_t *first_leaves; /* For each field, the number of leaves before it. */
    uint32_t leaf_count;    /* Stops growing once it is past the limit. */
    uint64_t widest_leaf;   /* In bits. */

    /* Set by ir_require_value. */
    bool is_value;
    Type low; /* NO_TYPE for an aggregate. */
    IrLeaf *leaves;
};

typedef struct IrTypes {
    Module *module;
    Table interned;
    IrType *integers[65], *floats[FLOAT_DOUBLE_DOUBLE + 1], *pointer;
    IrType plain[TYPE_OPAQUE + 1];
} IrTypes;

void ir_types_begin(IrTypes *types, Module *module);

/* These give void without memory. */
IrType *ir_intern_type(IrTypes *types, IrType model);
IrType *ir_integer_type(IrTypes *types, uint64_t bits);
IrType *ir_float_type(IrTypes *types, FloatFormat format);
IrType *ir_pointer_type(IrTypes *types, uint64_t address_space);
/* `element`, in as many lanes as `shape` has. */
IrType *ir_type_with_element(IrTypes *types, const IrType *shape, IrType *element);

/* For what has a meaning only in memory: fails the context if the IR was written for a machine with another
 * byte order, or with other pointers in this address space. */
bool ir_require_native_memory(const IrTypes *types, uint32_t address_space);
/* False if the type is or holds something without a size, such as a struct without a body. */
bool ir_is_sized(IrType *type);
/* Both fail the context, at `location`, if the type has no size or cannot be held in registers. */
bool ir_lay_out(IrTypes *types, IrType *type, Location location);
bool ir_require_value_slowly(IrTypes *types, IrType *type, Location location);

static inline bool ir_require_value(IrTypes *types, IrType *type, Location location)
{
    return type->is_value || ir_require_value_slowly(types, type, location);
}

static inline bool ir_is_aggregate(const IrType *type)
{
    return type->kind >= TYPE_ARRAY;
}

/* The type of a vector's lanes, and any other type itself. */
static inline const IrType *ir_lane_type(const IrType *type)
{
    return type->kind == TYPE_VECTOR ? type->element : type;
}

/* Both are vectors of one length, or neither is a vector. */
static inline bool ir_same_shape(const IrType *a, const IrType *b)
{
    return (a->kind == TYPE_VECTOR ? a->number : 0) == (b->kind == TYPE_VECTOR ? b->number : 0);
}

static inline bool ir_is_boolean(const IrType *type)
{
    return type->kind == TYPE_INTEGER && type->number == 1;
}

/* The members of a struct, array or vector. */
static inline uint64_t ir_member_count(const IrType *type)
{
    return type->kind == TYPE_STRUCT ? type->field_count : type->number;
}

static inline IrType *ir_member_type(const IrType *type, uint64_t index)
{
    return type->kind == TYPE_STRUCT ? type->fields[index] : type->element;
}

static inline uint64_t ir_member_offset(const IrType *type, uint64_t index)
{
    return type->kind == TYPE_STRUCT ? type->offsets[index] : index * type->element->size;
}

/* Of an integer, float, pointer or vector. */
uint64_t ir_type_bits(const IrTypes *types, const IrType *type);
/* For messages: as the IR writes it, cut short if it is long. It lasts as long as the module. */
const char *ir_type_name(IrTypes *types, const IrType *type);

#endif
