/* The types of LLVM IR, with their sizes and alignments. All types but named structs are interned, so equal
 * types are the same pointer. */
#ifndef IR_TYPE_H
#define IR_TYPE_H

#include "mir/operand.h"
#include "support/buffer.h"
#include "support/hash_set.h"

typedef struct IrType IrType;

/* The predicates below rely on this order. */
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

/* A scalar or vector within a value. MIR has no aggregates, so a value takes one virtual register for each
 * leaf. */
typedef struct IrLeaf {
    const IrType *type;
    uint64_t offset; /* In bytes, from the start of the value. */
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
    uint32_t depth;               /* Of nested aggregates. */
    uint64_t size, alignment;     /* The size includes padding, like LLVM's alloc size. */
    uint64_t preferred_alignment; /* For a variable or an alloca that states none. */
    uint64_t *offsets;            /* Of each field, in bytes. */
    uint32_t *first_leaves;       /* For each field, the number of leaves before it. */
    uint32_t leaf_count;          /* Saturates just above LIMIT_AGGREGATE_PARTS. */
    uint64_t widest_leaf;         /* In bits. */

    /* Set by ir_require_value. */
    bool is_value;
    Type low; /* The low-level type (LLT) of MIR; NO_TYPE for an aggregate. */
    IrLeaf *leaves;
};

typedef struct IrTypes {
    Module *module;
    HashSet interned;
    IrType *integers[65], *floats[FLOAT_DOUBLE_DOUBLE + 1], *pointer; /* A cache of `interned`. */
    IrType plain[TYPE_OPAQUE + 1]; /* The types without parameters, by kind. */
} IrTypes;

void ir_types_begin(IrTypes *types, Module *module);

/* These return the unique type that fits the description, or void without memory. A function named *_slowly
 * is the rare case of the inline function of that name below. */
IrType *ir_intern_type(IrTypes *types, IrType model);
IrType *ir_integer_type_slowly(IrTypes *types, uint64_t bits);
IrType *ir_float_type(IrTypes *types, FloatFormat format);
IrType *ir_pointer_type_slowly(IrTypes *types, uint64_t address_space);

static inline IrType *ir_integer_type(IrTypes *types, uint64_t bits)
{
    IrType *cached = bits < COUNT_OF(types->integers) ? types->integers[bits] : NULL;
    return cached ? cached : ir_integer_type_slowly(types, bits);
}

static inline IrType *ir_pointer_type(IrTypes *types, uint64_t address_space)
{
    return !address_space && types->pointer ? types->pointer : ir_pointer_type_slowly(types, address_space);
}

/* A vector of `element` as long as `shape`; or `element` itself if `shape` is not a vector. */
IrType *ir_type_with_element(IrTypes *types, const IrType *shape, IrType *element);

/* Fails the context if the IR was written for a machine with another byte order, or with pointers of another
 * size in this address space. */
bool ir_require_native_memory(const IrTypes *types, uint32_t address_space);
/* False if the type is or holds something without a size, such as a struct without a body. */
bool ir_is_sized(IrType *type);
bool ir_lay_out_slowly(IrTypes *types, IrType *type, Location location);
bool ir_require_value_slowly(IrTypes *types, IrType *type, Location location);

/* Computes the size, alignment and field offsets. Fails at `location` if the type has no size. */
static inline bool ir_lay_out(IrTypes *types, IrType *type, Location location)
{
    return type->has_layout || ir_lay_out_slowly(types, type, location);
}

/* Also computes the leaves. Fails at `location` if values of the type cannot be held in registers. */
static inline bool ir_require_value(IrTypes *types, IrType *type, Location location)
{
    return type->is_value || ir_require_value_slowly(types, type, location);
}

/* Whether the type is an integer, float, pointer, vector, array or struct. */
static inline bool ir_is_data(const IrType *type)
{
    return type->kind >= TYPE_INTEGER;
}

/* Whether the type is a vector, array or struct. */
static inline bool ir_has_members(const IrType *type)
{
    return type->kind >= TYPE_VECTOR;
}

static inline bool ir_is_scalar(const IrType *type)
{
    return ir_is_data(type) && !ir_has_members(type);
}

static inline bool ir_is_aggregate(const IrType *type)
{
    return type->kind >= TYPE_ARRAY;
}

/* The element type of a vector; for any other type, the type itself. */
static inline const IrType *ir_lane_type(const IrType *type)
{
    return type->kind == TYPE_VECTOR ? type->element : type;
}

/* Whether both types are vectors of one length, or neither is a vector. */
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

/* The width of a scalar or vector, without padding. */
uint64_t ir_type_bits(const IrTypes *types, const IrType *type);
/* Prints the type as the IR spells it, but stops soon after `out` has grown to `limit` bytes. Types share
 * their members, so a small type can have an exponentially long spelling. */
void ir_spell_type(Buffer *out, const IrType *type, size_t limit);
/* The spelling for a message, cut short if it is long. The string lasts as long as the module. */
const char *ir_type_name(IrTypes *types, const IrType *type);

#endif
