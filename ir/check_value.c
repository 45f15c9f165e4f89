/* The type rules of each instruction and constant expression, as LangRef gives them. The reader and the
 * builder check every value here, so the optimizer and the translator can rely on well-typed operands. */
#include "ir/ir.h"

typedef struct ValueChecker {
    IrTypes *types;
    IrValue *value;
    Location location;
} ValueChecker;

static IrType *operand_type(const ValueChecker *check, uint32_t position)
{
    return check->value->operands[position]->type;
}

__attribute__((cold)) static bool refuse(const ValueChecker *check, const char *message)
{
    return fail(check->types->module->context, check->location, "%s", message);
}

/* Fails with a message that operand `position` is not what is `wanted`. */
__attribute__((cold)) static bool refuse_operand(const ValueChecker *check, uint32_t position,
                                                 const char *wanted)
{
    return fail(check->types->module->context, check->location, "expected %s, but an operand has type %s",
                wanted, ir_type_name(check->types, operand_type(check, position)));
}

static ALWAYS_INLINE bool require(const ValueChecker *check, bool holds, uint32_t position,
                                  const char *wanted)
{
    return holds || refuse_operand(check, position, wanted);
}

static inline bool require_type(const ValueChecker *check, uint32_t position, const IrType *type)
{
    return operand_type(check, position) == type ||
           refuse_operand(check, position, ir_type_name(check->types, type));
}

static ALWAYS_INLINE bool require_kind(const ValueChecker *check, uint32_t position, IrTypeKind kind)
{
    static const char *const names[] = {[TYPE_LABEL] = "a label",
                                        [TYPE_INTEGER] = "an integer",
                                        [TYPE_POINTER] = "a pointer",
                                        [TYPE_VECTOR] = "a vector"};
    return require(check, operand_type(check, position)->kind == kind, position, names[kind]);
}

static ALWAYS_INLINE bool require_lanes(const ValueChecker *check, uint32_t position, IrTypeKind kind)
{
    static const char *const names[] = {
        [TYPE_INTEGER] = "integers", [TYPE_FLOAT] = "floating-point numbers", [TYPE_POINTER] = "pointers"};
    return require(check, ir_lane_type(operand_type(check, position))->kind == kind, position, names[kind]);
}

static inline bool require_operand_count(const ValueChecker *check, uint32_t fewest, uint32_t most)
{
    uint32_t count = check->value->operand_count;
    return (count >= fewest && count <= most) || refuse(check, "wrong number of operands");
}

/* Returns true, so that it can end a chain of checks. */
static bool set_result_type(const ValueChecker *check, IrType *type)
{
    check->value->type = type;
    return true;
}

static bool check_arithmetic(const ValueChecker *check)
{
    Opcode operation = check->value->operation;
    uint32_t count = operation == G_FNEG ? 1 : 2;
    return require_operand_count(check, count, count) &&
           require_lanes(check, 0, opcode_is(operation, FLOATING) ? TYPE_FLOAT : TYPE_INTEGER) &&
           require_type(check, count - 1, operand_type(check, 0)) &&
           set_result_type(check, operand_type(check, 0));
}

static bool is_valid_bitcast(const IrTypes *types, const IrType *from, const IrType *to)
{
    if (!ir_is_data(from) || !ir_is_data(to) || ir_is_aggregate(from) || ir_is_aggregate(to))
        return false;
    bool has_pointers = ir_lane_type(from)->kind == TYPE_POINTER || ir_lane_type(to)->kind == TYPE_POINTER;
    return ir_type_bits(types, from) == ir_type_bits(types, to) &&
           (!has_pointers || ir_lane_type(from) == ir_lane_type(to));
}

static bool is_valid_cast(const IrTypes *types, Opcode operation, const IrType *from, const IrType *to)
{
    /* `growth` is 1 if the result must be wider than the source, and -1 if it must be narrower. */
    // clang-format off
    static const struct { Opcode operation; IrTypeKind from, to; int growth; } casts[] = {
        {G_ZEXT,           TYPE_INTEGER, TYPE_INTEGER,  1},
        {G_SEXT,           TYPE_INTEGER, TYPE_INTEGER,  1},
        {G_TRUNC,          TYPE_INTEGER, TYPE_INTEGER, -1},
        {G_PTRTOINT,       TYPE_POINTER, TYPE_INTEGER,  0},
        {G_INTTOPTR,       TYPE_INTEGER, TYPE_POINTER,  0},
        {G_ADDRSPACE_CAST, TYPE_POINTER, TYPE_POINTER,  0},
        {G_FPEXT,          TYPE_FLOAT,   TYPE_FLOAT,    1},
        {G_FPTRUNC,        TYPE_FLOAT,   TYPE_FLOAT,   -1},
        {G_FPTOSI,         TYPE_FLOAT,   TYPE_INTEGER,  0},
        {G_FPTOUI,         TYPE_FLOAT,   TYPE_INTEGER,  0},
        {G_SITOFP,         TYPE_INTEGER, TYPE_FLOAT,    0},
        {G_UITOFP,         TYPE_INTEGER, TYPE_FLOAT,    0},
    };
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(casts); i++) {
        if (casts[i].operation != operation)
            continue;
        if (!ir_same_shape(from, to) || ir_lane_type(from)->kind != casts[i].from ||
            ir_lane_type(to)->kind != casts[i].to || from == to)
            return false;
        uint64_t before = ir_type_bits(types, from), after = ir_type_bits(types, to);
        return (casts[i].growth <= 0 || after > before) && (casts[i].growth >= 0 || after < before);
    }
    return is_valid_bitcast(types, from, to);
}

static NEVER_INLINE bool check_cast(const ValueChecker *check)
{
    if (!require_operand_count(check, 1, 1))
        return false;
    const IrType *from = operand_type(check, 0), *to = check->value->type;
    return is_valid_cast(check->types, check->value->operation, from, to) ||
           fail(check->types->module->context, check->location, "this cast cannot turn %s into %s",
                ir_type_name(check->types, from), ir_type_name(check->types, to));
}

static NEVER_INLINE bool check_compare(const ValueChecker *check)
{
    if (!require_operand_count(check, 2, 2))
        return false;
    IrType *type = operand_type(check, 0);
    IrTypeKind kind = ir_lane_type(type)->kind == TYPE_POINTER ? TYPE_POINTER : TYPE_INTEGER;
    if (check->value->operation <= FCMP_TRUE)
        kind = TYPE_FLOAT;
    return require_lanes(check, 0, kind) && require_type(check, 1, type) &&
           set_result_type(check, ir_type_with_element(check->types, type, ir_integer_type(check->types, 1)));
}

static NEVER_INLINE bool check_select(const ValueChecker *check)
{
    if (!require_operand_count(check, 3, 3))
        return false;
    IrType *condition = operand_type(check, 0), *type = operand_type(check, 1);
    bool fits = ir_is_boolean(condition) ||
                (ir_is_boolean(ir_lane_type(condition)) && ir_same_shape(condition, type));
    return require(check, fits, 0, "i1, or an i1 for each lane") && require_type(check, 2, type) &&
           set_result_type(check, type);
}

/* The result is a vector of pointers if any operand is a vector. The first index steps over whole objects,
 * and each further index descends one level into the type. */
static NEVER_INLINE bool check_getelementptr(const ValueChecker *check)
{
    IrValue *value = check->value;
    if (!require_operand_count(check, 1, UINT32_MAX) || !require_lanes(check, 0, TYPE_POINTER) ||
        (value->operand_count > 1 && !ir_lay_out(check->types, value->pointee, check->location)))
        return false;
    IrType *result = operand_type(check, 0);
    const IrType *current = value->pointee;
    for (uint32_t i = 1; i < value->operand_count; i++) {
        const IrType *index = operand_type(check, i);
        if (index->kind == TYPE_VECTOR && result->kind != TYPE_VECTOR)
            result = ir_type_with_element(check->types, index, result);
        if (!require_lanes(check, i, TYPE_INTEGER) ||
            !require(check, index->kind != TYPE_VECTOR || ir_same_shape(index, result), i,
                     "vectors of one length"))
            return false;
        if (i == 1)
            continue;
        int64_t field = 0;
        if (!ir_has_members(current))
            return refuse(check, "getelementptr has more indices than its type has levels");
        if (current->kind == TYPE_STRUCT &&
            (!ir_is_integer(value->operands[i], &field) || (uint64_t)field >= current->field_count))
            return refuse(check, "an index into a struct must be a constant that names one of its fields");
        current = ir_member_type(current, (uint64_t)field);
    }
    return set_result_type(check, result);
}

/* Whether each element of a shuffle mask is undefined, or a constant below `lanes`. */
static bool is_valid_mask(const IrValue *mask, uint64_t lanes)
{
    if (mask->opcode == IR_INTEGER)
        return mask->bits.word < lanes;
    if (mask->opcode != IR_AGGREGATE && mask->opcode != IR_SPLAT)
        return mask->opcode == IR_ZERO || mask->opcode == IR_UNDEF;
    for (uint32_t i = 0; i < mask->operand_count; i++)
        if (!is_valid_mask(mask->operands[i], lanes))
            return false;
    return true;
}

static NEVER_INLINE bool check_shuffle(const ValueChecker *check)
{
    if (!require_operand_count(check, 3, 3) || !require_kind(check, 0, TYPE_VECTOR))
        return false;
    const IrType *source = operand_type(check, 0), *mask = operand_type(check, 2);
    bool is_mask = mask->kind == TYPE_VECTOR && mask->element == ir_integer_type(check->types, 32);
    return require_type(check, 1, source) && require(check, is_mask, 2, "a vector of i32") &&
           (is_valid_mask(check->value->operands[2], 2 * source->number) ||
            refuse(check, "a shuffle mask must hold constants that name lanes of the two vectors")) &&
           set_result_type(check, ir_type_with_element(check->types, mask, source->element));
}

/* Checks an extractvalue or an insertvalue. */
static NEVER_INLINE bool check_member(const ValueChecker *check)
{
    const IrValue *value = check->value;
    uint32_t first = value->opcode == IR_INSERTVALUE ? 2 : 1;
    if (!require_operand_count(check, first + 1, UINT32_MAX))
        return false;
    IrType *type = operand_type(check, 0);
    for (uint32_t i = first; i < value->operand_count; i++) {
        int64_t index;
        if (!ir_is_aggregate(type) || !ir_is_integer(value->operands[i], &index) ||
            (uint64_t)index >= ir_member_count(type))
            return refuse(check, "the indices name no member of the aggregate");
        type = ir_member_type(type, (uint64_t)index);
    }
    return first == 1 ? set_result_type(check, type)
                      : require_type(check, 1, type) && set_result_type(check, operand_type(check, 0));
}

/* `forbidden` is an ordering that the instruction cannot have. A load cannot release and a store cannot
 * acquire, so neither can be acq_rel. */
static NEVER_INLINE bool check_atomic_access(const ValueChecker *check, const IrType *type,
                                             Ordering forbidden)
{
    Ordering ordering = check->value->memory.ordering;
    bool is_one_way = forbidden != ORDERING_UNORDERED;
    if (ordering == forbidden || (is_one_way && ordering == ORDERING_ACQUIRE_RELEASE))
        return refuse(check, "this instruction cannot have that ordering");
    return (!ir_is_aggregate(type) && type->widest_leaf >= 8 && is_power_of_two(type->widest_leaf)) ||
           refuse(check, "an atomic access must be to a scalar or vector of 1, 2, 4, 8... bytes");
}

static ALWAYS_INLINE bool check_access(const ValueChecker *check, uint32_t pointer, IrType *type,
                                       Ordering forbidden)
{
    return require_kind(check, pointer, TYPE_POINTER) && ir_lay_out(check->types, type, check->location) &&
           (!check->value->memory.ordering || check_atomic_access(check, type, forbidden));
}

static NEVER_INLINE bool check_atomicrmw(const ValueChecker *check)
{
    Opcode operation = check->value->operation;
    IrType *type = operand_type(check, 1);
    bool fits = operation == G_ATOMICRMW_XCHG ||
                (opcode_is(operation, FLOATING) ? require_lanes(check, 1, TYPE_FLOAT)
                                                : require_kind(check, 1, TYPE_INTEGER));
    return fits && check_access(check, 0, type, ORDERING_UNORDERED) && set_result_type(check, type);
}

static NEVER_INLINE bool check_cmpxchg(const ValueChecker *check)
{
    IrType *fields[] = {operand_type(check, 1), ir_integer_type(check->types, 1)};
    Ordering failure = check->value->memory.failure_ordering;
    if (failure == ORDERING_UNORDERED || failure == ORDERING_RELEASE || failure == ORDERING_ACQUIRE_RELEASE)
        return refuse(check, "a failed cmpxchg cannot have that ordering");
    return (fields[0]->kind == TYPE_POINTER || require_kind(check, 1, TYPE_INTEGER)) &&
           require_type(check, 2, fields[0]) && check_access(check, 0, fields[0], ORDERING_UNORDERED) &&
           set_result_type(check,
                           ir_intern_type(check->types,
                                          (IrType){.kind = TYPE_STRUCT, .fields = fields, .field_count = 2}));
}

static NEVER_INLINE bool check_switch(const ValueChecker *check)
{
    const IrValue *value = check->value;
    if (!require_kind(check, 0, TYPE_INTEGER))
        return false;
    /* After the condition and the default label come pairs of a constant and a label. */
    for (uint32_t i = 2; i < value->operand_count; i += 2) {
        if (!require_type(check, i, operand_type(check, 0)))
            return false;
        if (value->operands[i]->opcode != IR_INTEGER)
            return refuse(check, "a case must be an integer constant");
    }
    return true;
}

/* The long checks are not inlined here, so that the short ones, for loads and stores, save few registers. */
bool ir_check_value(IrTypes *types, IrValue *value, Location location)
{
    const ValueChecker *check = &(ValueChecker){types, value, location};
    switch (value->opcode) {
    case IR_ARITHMETIC: return check_arithmetic(check);
    case IR_CAST: return check_cast(check);
    case IR_COMPARE: return check_compare(check);
    case IR_SELECT: return check_select(check);
    case IR_GETELEMENTPTR: return check_getelementptr(check);
    case IR_EXTRACTELEMENT:
        return require_operand_count(check, 2, 2) && require_kind(check, 0, TYPE_VECTOR) &&
               require_kind(check, 1, TYPE_INTEGER) &&
               set_result_type(check, operand_type(check, 0)->element);
    case IR_INSERTELEMENT:
        return require_operand_count(check, 3, 3) && require_kind(check, 0, TYPE_VECTOR) &&
               require_type(check, 1, operand_type(check, 0)->element) &&
               require_kind(check, 2, TYPE_INTEGER) && set_result_type(check, operand_type(check, 0));
    case IR_SHUFFLEVECTOR: return check_shuffle(check);
    case IR_EXTRACTVALUE:
    case IR_INSERTVALUE: return check_member(check);
    case IR_FREEZE:
        return require_operand_count(check, 1, 1) && set_result_type(check, operand_type(check, 0));
    case IR_ALLOCA:
        return ir_lay_out(types, value->pointee, location) &&
               (!value->operand_count || require_kind(check, 0, TYPE_INTEGER));
    case IR_LOAD: return check_access(check, 0, value->type, ORDERING_RELEASE);
    case IR_STORE: return check_access(check, 1, operand_type(check, 0), ORDERING_ACQUIRE);
    case IR_ATOMICRMW: return check_atomicrmw(check);
    case IR_CMPXCHG: return check_cmpxchg(check);
    case IR_FENCE:
        return value->memory.ordering >= ORDERING_ACQUIRE || refuse(check, "a fence must acquire or release");
    case IR_VA_ARG:
    case IR_INDIRECTBR: return require_kind(check, 0, TYPE_POINTER);
    case IR_CALLBR:
        return value->operands[0]->opcode == IR_INLINE_ASM ||
               refuse(check, "callbr must call inline assembly");
    case IR_BRANCH: return value->operand_count == 1 || require_type(check, 0, ir_integer_type(types, 1));
    case IR_SWITCH: return check_switch(check);
    default: return true;
    }
}
