/* The builder's types, and their sizes on its target. Each type is laid out when it is created, which bounds
 * its depth. */
#include "ir/builder/builder.h"

#include "support/limits.h"

/* Lays the type out and returns its handle; NULL if the type has no size. */
static gisel_ir_type *sized(IrBuilder *ir, IrType *type)
{
    ir_lay_out(&ir->types, type, NOWHERE);
    return type_handle(ir, type);
}

gisel_ir_type *gisel_ir_void_type(gisel_ir *ir)
{
    return ir_begin(ir) ? type_handle(ir, &ir->types.plain[TYPE_VOID]) : NULL;
}

gisel_ir_type *gisel_ir_int_type(gisel_ir *ir, unsigned bits)
{
    if (!ir_begin(ir))
        return NULL;
    return bits ? sized(ir, ir_integer_type(&ir->types, bits)) : ir_misuse(ir, "an integer type needs a bit");
}

gisel_ir_type *gisel_ir_float_type(gisel_ir *ir, unsigned bits)
{
    static const FloatFormat formats[] = {FLOAT_HALF, FLOAT_SINGLE, FLOAT_DOUBLE, FLOAT_QUAD};
    if (!ir_begin(ir))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (bits == 16U << i)
            return sized(ir, ir_float_type(&ir->types, formats[i]));
    return ir_misuse(ir, "a floating-point type has 16, 32, 64 or 128 bits, not %u", bits);
}

gisel_ir_type *gisel_ir_pointer_type(gisel_ir *ir, unsigned address_space)
{
    if (!ir_begin(ir))
        return NULL;
    if (address_space > LIMIT_ADDRESS_SPACE)
        return ir_misuse(ir, "the address space %u is above the limit of %d", address_space,
                         LIMIT_ADDRESS_SPACE);
    return sized(ir, ir_pointer_type(&ir->types, address_space));
}

static gisel_ir_type *sequence(IrBuilder *ir, IrTypeKind kind, gisel_ir_type *element, uint64_t count)
{
    IrType model = {.kind = kind, .number = count, .element = type_behind(element)};
    return sized(ir, ir_intern_type(&ir->types, model));
}

gisel_ir_type *gisel_ir_vector_type(gisel_ir *ir, gisel_ir_type *element, uint64_t count)
{
    if (!ir_begin(ir) || !ir_accept_type(ir, element, __func__))
        return NULL;
    if (!ir_is_scalar(type_behind(element)) || !count || count > LIMIT_LANES)
        return ir_misuse(ir, "a vector holds 1 to %d integers, floating-point numbers or pointers",
                         LIMIT_LANES);
    return sequence(ir, TYPE_VECTOR, element, count);
}

gisel_ir_type *gisel_ir_array_type(gisel_ir *ir, gisel_ir_type *element, uint64_t count)
{
    return ir_begin(ir) && ir_accept_type(ir, element, __func__) ? sequence(ir, TYPE_ARRAY, element, count)
                                                                 : NULL;
}

/* Interns a struct or function type with these fields or parameters. */
static IrType *with_fields(IrBuilder *ir, IrType model, gisel_ir_type *const *fields, size_t count,
                           const char *call)
{
    if (!ir_accept_list(ir, (const void *)fields, count, call) ||
        !(model.fields = ARENA_ARRAY(arena_of(ir), IrType *, count)))
        return NULL;
    for (; model.field_count < count; model.field_count++) {
        gisel_ir_type *field = fields[model.field_count];
        if (!ir_accept_type(ir, field, call) || !sized(ir, type_behind(field)))
            return NULL;
        model.fields[model.field_count] = type_behind(field);
    }
    return ir_intern_type(&ir->types, model);
}

gisel_ir_type *gisel_ir_struct_type(gisel_ir *ir, gisel_ir_type *const *fields, size_t count, bool is_packed)
{
    IrType model = {.kind = TYPE_STRUCT, .is_packed = is_packed};
    IrType *type = ir_begin(ir) ? with_fields(ir, model, fields, count, __func__) : NULL;
    return type ? sized(ir, type) : NULL;
}

gisel_ir_type *gisel_ir_function_type(gisel_ir *ir, gisel_ir_type *result, gisel_ir_type *const *parameters,
                                      size_t count, bool is_variadic)
{
    if (!ir_begin(ir) || !ir_accept_type(ir, result, __func__))
        return NULL;
    IrType model = {.kind = TYPE_FUNCTION, .is_variadic = is_variadic, .element = type_behind(result)};
    if (model.element->kind != TYPE_VOID && !sized(ir, model.element))
        return NULL;
    return type_handle(ir, with_fields(ir, model, parameters, count, __func__));
}

gisel_ir_type *gisel_ir_type_of(gisel_ir *ir, gisel_ir_value *value)
{
    return ir_begin(ir) && ir_accept_value(ir, value, __func__) ? type_handle(ir, value->value.type) : NULL;
}

static bool accept_sized(IrBuilder *ir, gisel_ir_type *type, const char *call)
{
    return ir_begin(ir) && ir_accept_type(ir, type, call) && sized(ir, type_behind(type));
}

uint64_t gisel_ir_size_of(gisel_ir *ir, gisel_ir_type *type)
{
    return accept_sized(ir, type, __func__) ? type_behind(type)->size : 0;
}

uint64_t gisel_ir_alignment_of(gisel_ir *ir, gisel_ir_type *type)
{
    return accept_sized(ir, type, __func__) ? type_behind(type)->alignment : 0;
}

uint64_t gisel_ir_offset_of(gisel_ir *ir, gisel_ir_type *aggregate, uint64_t index)
{
    if (!accept_sized(ir, aggregate, __func__))
        return 0;
    const IrType *type = type_behind(aggregate);
    if (ir_is_aggregate(type) && index < ir_member_count(type))
        return ir_member_offset(type, index);
    ir_misuse(ir, "%s has no member %llu", ir_type_name(&ir->types, type), (unsigned long long)index);
    return 0;
}

bool ir_accept_function_type(IrBuilder *ir, gisel_ir_type *type, const char *call)
{
    if (ir_accept_type(ir, type, call) && type_behind(type)->kind != TYPE_FUNCTION)
        ir_misuse(ir, "%s needs a type from gisel_ir_function_type, not %s", call,
                  ir_type_name(&ir->types, type_behind(type)));
    return !ir->context.failed;
}
