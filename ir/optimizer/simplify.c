/* Instruction simplification and dead code elimination, which follow each step of the optimizer. The
 * combiner does the algebra later, so the rules here are only those that let another step see more:
 * constants, the pieces that sroa.c joins and splits, and the booleans that front ends keep in wider
 * integers. */
#include "ir/optimizer/optimize.h"
#include "mir/semantics/semantics.h"

/* How far a rule looks through a chain of instructions. The bound keeps the time linear. */
enum { LONGEST_CHAIN = 32 };

uint64_t identity_of(const IrValue *value)
{
    if (value->opcode == IR_INTEGER && value->bits.bits <= 64)
        return value->bits.word;
    if (value->opcode == IR_ZERO)
        return 0;
    return value->opcode == IR_GLOBAL ? (uintptr_t)value->symbol : (uintptr_t)value;
}

bool is_same_value(const IrValue *a, const IrValue *b)
{
    return a->opcode == b->opcode && a->type == b->type && identity_of(a) == identity_of(b);
}

/* A phi whose inputs, apart from the phi itself, are all one value is that value. */
static IrValue *simplify_phi(IrValue *phi)
{
    IrValue *only = NULL;
    for (uint32_t i = 0; i < phi->operand_count; i += 2) {
        phi->operands[i] = resolve_value(phi->operands[i]);
        if (phi->operands[i] == phi)
            continue;
        if (only && !is_same_value(only, phi->operands[i]))
            return phi;
        only = phi->operands[i];
    }
    return only ? only : phi;
}

static bool is_operation(const IrValue *value, Opcode operation)
{
    return (value->opcode == IR_ARITHMETIC || value->opcode == IR_CAST) && value->operation == operation;
}

static bool is_small_integer(const IrType *type)
{
    return type->kind == TYPE_INTEGER && type->number <= 64;
}

/* An operation that gives poison or is undefined is not folded, so that the interpreter can report it. */
static IrValue *fold_constants(IrOptimizer *o, IrValue *value)
{
    bool is_compare = value->opcode == IR_COMPARE;
    Operation operation = {.opcode = is_compare ? G_ICMP : value->operation,
                           .result_bits = {(uint32_t)value->type->number},
                           .immediate = is_compare ? value->operation : 0};
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (value->operands[i]->opcode != IR_INTEGER || !is_small_integer(value->operands[i]->type))
            return value;
        operation.sources[i] = value->operands[i]->bits;
    }
    Domain domain = concrete_domain(o->arena);
    Outcome outcome;
    if (!is_small_integer(value->type) || operation.opcode == G_BITCAST ||
        !semantics_of(&domain, &operation, &outcome) || outcome.is_poison.word || outcome.is_undefined.word)
        return value;
    return wide_constant(o, value->type, outcome.results[0]);
}

/* The amount of a shift by a constant; 0 for any other value. */
static uint64_t shift_amount(const IrValue *value, Opcode shift)
{
    bool is_known = is_operation(value, shift) && value->operands[1]->opcode == IR_INTEGER &&
                    value->operands[1]->bits.word < value->type->number;
    return is_known ? value->operands[1]->bits.word : 0;
}

/* The bits that may be one in a small integer, if that is a constant or zext(x) << c. */
static uint64_t bits_of_piece(const IrValue *value)
{
    uint64_t amount = shift_amount(value, G_SHL);
    if (value->opcode == IR_INTEGER)
        return value->bits.word;
    value = amount ? value->operands[0] : value;
    return low_mask(is_operation(value, G_ZEXT) ? value->operands[0]->type->number : 64) << amount;
}

/* trunc((... | zext(x) << c | ...) >> c) = x, where sroa.c has put each new piece on the right. */
static IrValue *extract_piece(IrOptimizer *o, IrValue *truncation)
{
    IrValue *whole = truncation->operands[0];
    if (!is_small_integer(whole->type))
        return truncation;
    uint64_t shift = shift_amount(whole, G_LSHR), wanted = low_mask(truncation->type->number) << shift;
    whole = shift ? whole->operands[0] : whole;
    for (unsigned i = 0; i < LONGEST_CHAIN && is_operation(whole, G_OR); i++) {
        const IrValue *left = whole->operands[0];
        while (i++ < LONGEST_CHAIN && is_operation(left, G_OR) &&
               !(bits_of_piece(left->operands[1]) & wanted))
            left = left->operands[0];
        if (!(bits_of_piece(whole->operands[1]) & wanted))
            whole = whole->operands[0];
        else if (!(bits_of_piece(left) & wanted))
            whole = whole->operands[1];
        else
            break;
    }
    if (whole->opcode == IR_INTEGER)
        return integer_constant(o, truncation->type, (int64_t)(whole->bits.word >> shift));
    if (shift_amount(whole, G_SHL) != shift)
        return truncation;
    whole = shift ? whole->operands[0] : whole;
    bool is_piece = is_operation(whole, G_ZEXT) && whole->operands[0]->type == truncation->type &&
                    shift + truncation->type->number <= whole->type->number;
    return is_piece ? whole->operands[0] : truncation;
}

static IrValue *simplify_cast(IrOptimizer *o, IrValue *cast)
{
    const IrValue *source = cast->operands[0];
    bool is_inverse = false;
    if (source->opcode == IR_CAST && source->operands[0]->type == cast->type) {
        if (cast->operation == G_TRUNC)
            is_inverse = source->operation == G_ZEXT || source->operation == G_SEXT;
        else if (cast->operation == G_BITCAST)
            is_inverse = source->operation == G_BITCAST;
        else if (cast->operation == G_INTTOPTR || cast->operation == G_PTRTOINT)
            is_inverse = source->operation == (cast->operation == G_INTTOPTR ? G_PTRTOINT : G_INTTOPTR) &&
                         ir_type_bits(o->types, source->type) == ir_type_bits(o->types, cast->type);
    }
    if (is_inverse)
        return source->operands[0];
    return cast->operation == G_TRUNC ? extract_piece(o, cast) : cast;
}

/* icmp ne (ext x), 0 = x, for an i1 x. */
static IrValue *simplify_compare(IrValue *compare)
{
    const IrValue *source = compare->operands[0];
    int64_t number;
    bool tests_boolean = compare->operation == ICMP_NE &&
                         (is_operation(source, G_ZEXT) || is_operation(source, G_SEXT)) &&
                         source->operands[0]->type == compare->type && is_small_integer(source->type) &&
                         ir_is_integer(compare->operands[1], &number) && !number;
    return tests_boolean ? source->operands[0] : compare;
}

/* x - c becomes x + -c, and x * 2^k becomes x << k. Unlike the combiner this keeps nsw, which strength
 * reduction needs to see through the extension of an index. */
static IrValue *simplify_arithmetic(IrOptimizer *o, IrValue *value)
{
    int64_t c;
    Opcode operation = value->operation;
    if (value->operand_count != 2 || !is_small_integer(value->type) || !ir_is_integer(value->operands[1], &c))
        return value;
    if (!c && (operation == G_ADD || operation == G_SUB || operation == G_OR || operation == G_XOR ||
               opcode_is(operation, SHIFTS)))
        return value->operands[0];
    if (operation == G_SUB && c > 0) {
        value->operation = G_ADD;
        value->operands[1] = integer_constant(o, value->type, -c);
        value->flags &= FLAG_NSW;
    } else if (operation == G_MUL && c > 0 && is_power_of_two((uint64_t)c)) {
        value->operation = G_SHL;
        value->operands[1] = integer_constant(o, value->type, floor_log2((uint64_t)c));
    }
    return value;
}

static void move_constant_to_right(IrValue *value)
{
    IrValue *left = value->operands[0];
    if (!left->is_constant || !(is_associative_and_commutative(value) || value->opcode == IR_COMPARE) ||
        value->operands[1]->is_constant)
        return;
    value->operands[0] = value->operands[1];
    value->operands[1] = left;
    if (value->opcode == IR_COMPARE)
        value->operation = (uint16_t)condition_swapped(value->operation);
}

/* Folds an extractvalue with one index, from a constant or from a chain of insertvalues. */
static IrValue *simplify_extraction(IrOptimizer *o, IrValue *extraction)
{
    const IrValue *whole = extraction->operands[0];
    uint64_t index = extraction->operands[1]->bits.word;
    if (extraction->operand_count != 2)
        return extraction;
    for (unsigned i = 0; i < LONGEST_CHAIN && whole->opcode == IR_INSERTVALUE;
         i++, whole = whole->operands[0])
        if (whole->operands[2]->bits.word == index)
            return whole->operand_count == 3 ? whole->operands[1] : extraction;
    if (whole->opcode == IR_ZERO)
        return zero_constant(o, extraction->type);
    return whole->opcode == IR_AGGREGATE ? whole->operands[index] : extraction;
}

static IrValue *simplify_address(IrValue *address)
{
    IrIndexWalk walk = ir_walk_indices(address);
    uint64_t stride;
    bool adds_nothing =
        address->type->kind == TYPE_POINTER && !ir_next_variable_index(&walk, &stride) && !walk.offset;
    return adds_nothing ? address->operands[0] : address;
}

/* Folds a load of an integer from a constant, as when a struct is initialized by llvm.memcpy. */
static IrValue *simplify_load(IrOptimizer *o, IrValue *load)
{
    if (!is_simple_access(load) || !is_small_integer(load->type) ||
        load->type->number != 8 * load->type->size)
        return load;
    MemoryLocation location = location_accessed(o, load);
    const Symbol *symbol = location.base->opcode == IR_GLOBAL ? location.base->symbol : NULL;
    if (!symbol || !symbol->is_constant || !symbol->is_defined || symbol->linkage == LINKAGE_WEAK ||
        symbol->has_unknown_data || symbol->relocations.count || symbol->runs.count > LONGEST_CHAIN ||
        !is_dereferenceable(location))
        return load;
    const Module *module = o->types->module;
    uint64_t word = 0;
    for (const DataRun *run = symbol->runs.items; run && run < symbol->runs.items + symbol->runs.count;
         run++) {
        for (uint64_t i = 0; i < location.size; i++) {
            uint64_t within = (uint64_t)location.offset + i - run->offset;
            uint64_t significance = module->layout.is_big_endian ? location.size - 1 - i : i;
            if (within < run->size)
                word |= (uint64_t)(uint8_t)module->data.data[run->start + within] << 8 * significance;
        }
    }
    return integer_constant(o, load->type, (int64_t)word);
}

static IrValue *simplify_operation(IrOptimizer *o, IrValue *value)
{
    IrValue *folded = fold_constants(o, value);
    if (folded != value)
        return folded;
    move_constant_to_right(value);
    if (value->opcode == IR_CAST)
        return simplify_cast(o, value);
    return value->opcode == IR_COMPARE ? simplify_compare(value) : simplify_arithmetic(o, value);
}

IrValue *simplify_value(IrOptimizer *o, IrValue *value)
{
    IrValue **operands = value->operands;
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = resolve_value(operands[i]);
    switch (value->opcode) {
    case IR_PHI: return simplify_phi(value);
    case IR_ARITHMETIC:
    case IR_CAST:
    case IR_COMPARE: return simplify_operation(o, value);
    case IR_SELECT:
        return operands[0]->opcode == IR_INTEGER ? operands[operands[0]->bits.word ? 1 : 2] : value;
    case IR_GETELEMENTPTR: return simplify_address(value);
    case IR_EXTRACTVALUE: return simplify_extraction(o, value);
    case IR_LOAD: return simplify_load(o, value);
    default: return value;
    }
}

/* The phi of a loop header is met before its inputs, so the phis get a second look, from the last block. */
static void simplify_values(IrOptimizer *o)
{
    const IrFunction *ir = o->ir;
    for (uint32_t i = 0; i < ir->order.count; i++) {
        for (IrValue *value = ir->order.items[i]->first; value && !o->context->failed; value = value->next) {
            IrValue *simpler = value->opcode == IR_PLACEHOLDER ? value : simplify_value(o, value);
            if (simpler != value)
                replace_value(value, simpler);
        }
    }
    for (uint32_t i = ir->order.count; i-- && !o->context->failed;) {
        for (IrValue *phi = ir->order.items[i]->first; phi->opcode == IR_PHI || phi->opcode == IR_PLACEHOLDER;
             phi = phi->next) {
            IrValue *only = phi->opcode == IR_PHI ? simplify_phi(phi) : phi;
            if (only != phi)
                replace_value(phi, only);
        }
    }
}

static bool has_effect(const IrValue *value)
{
    if (value->opcode == IR_LOAD)
        return !is_simple_access(value);
    if (value->opcode == IR_ALLOCA)
        return !ir_is_static_alloca(value);
    return ir_is(value, IR_MAY_CLOBBER | IR_TERMINATOR);
}

/* Counts only the uses that a side effect depends on, so phis that only feed each other count as dead. `live`
 * is room for the worklist. */
static void count_uses(IrOptimizer *o, IrValue **live)
{
    const IrFunction *ir = o->ir;
    uint32_t count = 0;
    for (uint32_t i = 0; i < ir->symbol->ir->prototype->parameter_count; i++)
        ir->arguments[i]->use_count = 0;
    for (uint32_t i = 0; i < ir->order.count; i++) {
        for (IrValue *value = ir->order.items[i]->first; value; value = value->next) {
            value->use_count = 0;
            if (has_effect(value))
                live[count++] = value;
        }
    }
    while (count) {
        IrValue *user = live[--count];
        for (uint32_t i = 0; i < user->operand_count; i++) {
            IrValue *operand = user->operands[i] = resolve_value(user->operands[i]);
            operand->use_count++;
            if (operand->use_count == 1 && ir_is_instruction(operand) && !has_effect(operand))
                live[count++] = operand;
        }
    }
}

static void drop_dead_code(IrOptimizer *o)
{
    IrValue **live = ARENA_ARRAY(o->arena, IrValue *, o->ir->value_count);
    if (o->context->failed)
        return;
    count_uses(o, live);
    for (uint32_t i = 0; i < o->ir->order.count; i++) {
        for (IrValue **link = &o->ir->order.items[i]->first; *link;) {
            IrValue *value = *link;
            if (value->use_count || has_effect(value))
                link = &value->next;
            else
                *link = value->next;
        }
    }
}

void simplify_function(IrOptimizer *o)
{
    simplify_values(o);
    drop_dead_code(o);
}
