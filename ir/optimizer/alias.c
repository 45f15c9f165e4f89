/* Alias analysis, like the core of LLVM's BasicAA. Two accesses are apart if they have one base and their
 * bytes do not overlap, or if they point into different objects. */
#include "ir/optimizer/optimize.h"

/* How many getelementptrs are looked through. The bound keeps the time linear. */
enum { LONGEST_CHAIN = 8 };

#define ANY_BYTES UINT64_MAX

static MemoryLocation location_of(const IrOptimizer *o, IrValue *pointer, uint64_t size)
{
    pointer = resolve_value(pointer);
    MemoryLocation location = {pointer, pointer, 0, size};
    uint32_t bits = layout_rule(&o->types->module->layout, 'p', (uint32_t)pointer->type->number).index_bits;
    for (unsigned i = 0; i < LONGEST_CHAIN && location.object->opcode == IR_GETELEMENTPTR; i++) {
        IrIndexWalk walk = ir_walk_indices(location.object);
        uint64_t stride;
        bool is_constant = location.base == location.object && !ir_next_variable_index(&walk, &stride);
        location.object = resolve_value(location.object->operands[0]);
        if (is_constant) {
            location.base = location.object;
            location.offset = sign_extend((uint64_t)location.offset + walk.offset, MIN(bits, 64));
        }
    }
    return location;
}

MemoryLocation location_accessed(const IrOptimizer *o, const IrValue *access)
{
    return location_of(o, accessed_pointer(access), accessed_type(access)->size);
}

bool is_same_location(MemoryLocation a, MemoryLocation b)
{
    return is_same_value(a.base, b.base) && a.offset == b.offset && a.size == b.size;
}

static bool is_variable(const IrValue *object)
{
    return object->opcode == IR_GLOBAL && object->symbol->kind == SYMBOL_VARIABLE;
}

bool is_dereferenceable(MemoryLocation location)
{
    const IrValue *base = location.base;
    uint64_t size = 0;
    if (is_variable(base) && base->symbol->linkage != LINKAGE_EXTERN_WEAK &&
        base->symbol->ir->type->has_layout)
        size = base->symbol->ir->type->size;
    else if (ir_is_static_alloca(base) && !base->operand_count)
        size = base->pointee->size;
    return (uint64_t)location.offset < size && location.size <= size - (uint64_t)location.offset;
}

/* Whether two underlying objects are surely distinct. An argument cannot point into an alloca, since it was
 * computed before the function's allocas existed. */
static bool are_different_objects(const IrValue *a, const IrValue *b)
{
    if (is_variable(a) && is_variable(b))
        return a->symbol != b->symbol;
    const IrValue *other = a->opcode == IR_ALLOCA ? b : a;
    return a != b && (a->opcode == IR_ALLOCA || b->opcode == IR_ALLOCA) &&
           (other->opcode == IR_ALLOCA || other->opcode == IR_ARGUMENT || other->opcode == IR_GLOBAL);
}

static bool may_alias(MemoryLocation a, MemoryLocation b)
{
    if (!is_same_value(a.base, b.base) || a.size == ANY_BYTES || b.size == ANY_BYTES)
        return !are_different_objects(a.object, b.object);
    uint64_t distance = (uint64_t)b.offset - (uint64_t)a.offset;
    return distance < a.size || -distance < b.size;
}

/* The types are checked here, since the translator has not yet done so. The five operands are the callee, the
 * destination, the source or byte, the length, and the volatile flag. */
bool is_simple_bulk_access(const IrValue *value)
{
    bool copies = ir_calls_intrinsic(value, "llvm.memcpy.p") || ir_calls_intrinsic(value, "llvm.memmove.p");
    int64_t is_volatile;
    return (copies || ir_calls_intrinsic(value, "llvm.memset.p")) && value->operand_count == 5 &&
           value->type->kind == TYPE_VOID && ir_argument(value, 0)->type->kind == TYPE_POINTER &&
           ir_argument(value, 1)->type->kind == (copies ? TYPE_POINTER : TYPE_INTEGER) &&
           ir_is_integer(ir_argument(value, 3), &is_volatile) && !is_volatile;
}

bool may_write(const IrValue *value)
{
    if (value->opcode == IR_LOAD)
        return !is_simple_access(value);
    if (value->opcode == IR_CALL && ir_callee_prototype(value))
        return !(ir_call_attributes(value) & IR_NO_MEMORY);
    return ir_is(value, IR_MAY_CLOBBER);
}

bool may_modify(const IrOptimizer *o, const IrValue *write, MemoryLocation location)
{
    if (is_variable(location.object) && location.object->symbol->is_constant)
        return false;
    if (is_simple_access(write))
        return may_alias(location_accessed(o, write), location);
    IrValue *pointer = write->operand_count ? write->operands[write->operand_count - 1] : NULL;
    if (is_simple_bulk_access(write))
        pointer = ir_argument(write, 0);
    else if (!is_lifetime_marker(write) || !pointer || pointer->type->kind != TYPE_POINTER)
        return true;
    return may_alias(location_of(o, pointer, ANY_BYTES), location);
}
