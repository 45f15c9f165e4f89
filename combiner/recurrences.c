/* Recognizes the values that are affine in a loop's induction variables, by walking up their definitions and
 * multiplying out. All arithmetic is modulo 2 to the width of the value that was asked about.
 *
 * An extension distributes over an operation only if that does not wrap: sext(a + b) = sext(a) + sext(b)
 * needs nsw, and zext needs nuw. If the operation does wrap its result is poison, which any value may
 * replace. */
#include "combiner/hooks.h"
#include "combiner/induction.h"

enum { MOST_VISITS = 32 }; /* Of instructions, for one value. It bounds the time and the recursion. */

uint32_t find_increment(const Function *function, const Instruction *phi)
{
    /* Only a PHI with two inputs qualifies. Their values are operands 1 and 3. */
    for (uint32_t i = 1; phi->operand_count == 5 && i <= 3; i += 2) {
        const Instruction *next = def_at(function, phi, i);
        bool adds = next->opcode == G_ADD || next->opcode == G_SUB || next->opcode == G_PTR_ADD;
        if (adds && (register_at(next, 1) == register_at(phi, 0) ||
                     (next->opcode == G_ADD && register_at(next, 2) == register_at(phi, 0))))
            return i;
    }
    return 0;
}

static bool is_address(const Instruction *def)
{
    return def->opcode == G_GLOBAL_VALUE || def->opcode == G_FRAME_INDEX;
}

bool is_invariant(const SimpleLoop *loop, Register reg)
{
    const Instruction *def = register_def(loop->function, reg);
    return def->opcode == G_CONSTANT || is_address(def) || !is_in_loop(loop, def);
}

Value invariant_value(Builder *b, Register reg)
{
    const Instruction *def = register_def(b->function, reg);
    if (def->opcode == G_CONSTANT)
        return build_wide_constant(b, type_of(b, reg), def->operands[1].wide);
    return is_address(def) ? build_address(b, type_of(b, reg), def->operands[1]) : reg;
}

bool match_induction(const SimpleLoop *loop, Instruction *phi, Induction *found)
{
    const Function *function = loop->function;
    uint32_t position =
        phi->opcode == G_PHI && phi->block == loop->header->block ? find_increment(function, phi) : 0;
    if (!position || phi->operands[position + 1].block != loop->latch)
        return false;
    Instruction *increment = def_at(function, phi, position);
    Register step = register_at(increment, register_at(increment, 1) == register_at(phi, 0) ? 2 : 1);
    *found = (Induction){phi, increment, register_at(phi, position == 1 ? 3 : 1), step};
    Type type = type_at(function, phi, 0);
    return !type_is_vector(type) && type_bits(type) <= 64 &&
           type_bits(type) == type_bits(register_type(function, step)) && is_invariant(loop, step);
}

typedef struct Decomposer {
    const SimpleLoop *loop;
    Depth depth;
    uint32_t bits, visits_left;
    Recurrence found;
} Decomposer;

/* How a register counts in the whole: it is extended, multiplied, and added to the start or the step. */
typedef struct Weight {
    Opcode extension;
    Factor factor;
    uint64_t coefficient;
    bool is_in_step;
} Weight;

static bool add_value(Decomposer *d, Register reg, Weight weight);

static Weight scaled(Weight weight, uint64_t factor)
{
    weight.coefficient *= factor;
    return weight;
}

static bool are_same_factors(const Product *a, const Product *b)
{
    return a->x.reg == b->x.reg && a->x.extension == b->x.extension && a->y.reg == b->y.reg &&
           a->y.extension == b->y.extension;
}

/* Adds `x` times the weight to the start or the step. Returns false if the sum has no room for a product. */
static bool add_product(Decomposer *d, Factor x, Weight weight)
{
    InvariantSum *sum = weight.is_in_step ? &d->found.step : &d->found.start;
    Product product = {x.reg ? x : weight.factor, x.reg ? weight.factor : x};
    uint64_t *coefficient = product.x.reg ? NULL : &sum->constant;
    for (uint32_t i = 0; i < sum->product_count; i++)
        if (are_same_factors(&sum->products[i], &product))
            coefficient = &sum->products[i].coefficient;
    if (!coefficient && weight.coefficient) {
        if (sum->product_count == MOST_PRODUCTS)
            return false;
        sum->products[sum->product_count] = product;
        coefficient = &sum->products[sum->product_count++].coefficient;
    }
    if (coefficient)
        *coefficient = (uint64_t)sign_extend(*coefficient + weight.coefficient, d->bits);
    return true;
}

static bool extended_constant(const Function *function, Register reg, Opcode extension, uint64_t *value)
{
    Wide wide;
    if (!is_wide_constant(function, reg, &wide))
        return false;
    *value = extension == G_ZEXT ? wide.word : (uint64_t)sign_extend(wide.word, wide.bits);
    return true;
}

/* Whether the flags of `def` let the extension, which may be 0, move to its operands. */
static bool distributes(const Instruction *def, Opcode extension)
{
    return !extension || (def->flags & (extension == G_SEXT ? FLAG_NSW : FLAG_NUW));
}

/* Below a cast, the extension applies only if the source is still narrower than the whole. */
static bool add_source(Decomposer *d, const Instruction *cast, Opcode extension, Weight weight)
{
    uint32_t bits = type_bits(type_at(d->loop->function, cast, 1));
    weight.extension = bits < d->bits ? extension : 0;
    return bits <= 64 && add_value(d, register_at(cast, 1), weight);
}

/* A zero extension that is nneg is a sign extension too. */
static bool add_zero_extension(Decomposer *d, const Instruction *cast, Weight weight)
{
    if (cast->flags & FLAG_NNEG) {
        Recurrence before = d->found;
        if (add_source(d, cast, G_SEXT, weight))
            return true;
        d->found = before;
    }
    return add_source(d, cast, G_ZEXT, weight);
}

/* Adds a G_SHL by a constant, or a G_MUL with a constant or invariant factor, which joins the weight. */
static bool add_multiple(Decomposer *d, const Instruction *def, Weight weight)
{
    const Function *function = d->loop->function;
    uint64_t constant;
    if (extended_constant(function, register_at(def, 2), def->opcode == G_SHL ? G_ZEXT : weight.extension,
                          &constant)) {
        if (def->opcode == G_SHL && constant >= type_bits(type_at(function, def, 0)))
            return false;
        return add_value(d, register_at(def, 1),
                         scaled(weight, def->opcode == G_SHL ? (uint64_t)1 << constant : constant));
    }
    uint32_t factor = is_invariant(d->loop, register_at(def, 2)) ? 2 : 1;
    if (def->opcode == G_SHL || weight.factor.reg || !is_invariant(d->loop, register_at(def, factor)))
        return false;
    weight.factor = (Factor){register_at(def, factor), weight.extension};
    return add_value(d, register_at(def, 3 - factor), weight); /* The other of operands 1 and 2. */
}

/* Adds an integer induction variable: its initial value to the start, and its step to the step. */
static bool add_induction(Decomposer *d, Instruction *phi, Weight weight)
{
    Induction variable;
    if (!match_induction(d->loop, phi, &variable) || variable.increment->opcode == G_PTR_ADD ||
        !distributes(variable.increment, weight.extension) || !add_value(d, variable.initial, weight))
        return false;
    weight.is_in_step = true;
    return add_value(d, variable.step, scaled(weight, variable.increment->opcode == G_SUB ? UINT64_MAX : 1));
}

static bool add_operation(Decomposer *d, Instruction *def, Weight weight)
{
    const Function *function = d->loop->function;
    switch (def->opcode) {
    case G_PHI: return add_induction(d, def, weight);
    case G_TRUNC: return distributes(def, weight.extension) && add_source(d, def, weight.extension, weight);
    case G_SEXT: return weight.extension != G_ZEXT && add_source(d, def, G_SEXT, weight);
    case G_ZEXT: return add_zero_extension(d, def, weight);
    case G_SHL:
    case G_MUL: return distributes(def, weight.extension) && add_multiple(d, def, weight);
    case G_OR:
    case G_ADD:
    case G_SUB:
    case G_PTR_ADD:
        return (def->opcode == G_OR ? (def->flags & FLAG_DISJOINT) != 0
                                    : distributes(def, weight.extension)) &&
               type_bits(type_at(function, def, 2)) == type_bits(type_at(function, def, 0)) &&
               add_value(d, register_at(def, 1), weight) &&
               add_value(d, register_at(def, 2), scaled(weight, def->opcode == G_SUB ? UINT64_MAX : 1));
    default: return false;
    }
}

/* Adds an invariant: taken apart if the depth asks for that, and otherwise as one term or as the base. */
static bool add_invariant(Decomposer *d, Register reg, Weight weight)
{
    const Function *function = d->loop->function;
    Instruction *def = register_def(function, reg);
    if (d->depth == THROUGH_INVARIANTS) {
        Recurrence before = d->found;
        if (add_operation(d, def, weight))
            return true;
        d->found = before;
    }
    if (!type_is_pointer(register_type(function, reg)))
        return !is_relocated_offset(function, reg) && add_product(d, (Factor){reg, weight.extension}, weight);
    d->found.start.base = reg;
    return true;
}

/* Adds the weighted register to the recurrence. Returns false if it is not affine, or too complex. */
static bool add_value(Decomposer *d, Register reg, Weight weight)
{
    const Function *function = d->loop->function;
    Instruction *def = register_def(function, reg);
    uint64_t constant;
    if (type_is_scalar(register_type(function, reg)) &&
        extended_constant(function, reg, weight.extension, &constant))
        return add_product(d, (Factor){0}, scaled(weight, constant));
    if (!d->visits_left)
        return false;
    d->visits_left--;
    if (is_invariant(d->loop, reg))
        return add_invariant(d, reg, weight);
    if (!add_operation(d, def, weight))
        return false;
    bool adds_constant =
        (def->opcode == G_ADD || def->opcode == G_PTR_ADD) && def_at(function, def, 2)->opcode == G_CONSTANT;
    d->found.work += def->opcode != G_PHI && def->opcode != G_TRUNC && !adds_constant;
    d->found.multiplies |= def->opcode == G_MUL;
    return true;
}

bool find_recurrence(const SimpleLoop *loop, Register reg, Depth depth, Recurrence *found)
{
    Type type = register_type(loop->function, reg);
    Decomposer d = {loop, depth, type_bits(type), MOST_VISITS};
    if (type_is_vector(type) || d.bits > 64 || !add_value(&d, reg, (Weight){.coefficient = 1}))
        return false;
    *found = d.found;
    return found->step.constant || found->step.product_count;
}

static bool are_same_address(const Instruction *a, const Instruction *b)
{
    const Operand *x = &a->operands[1], *y = &b->operands[1];
    if (!is_address(a) || a->opcode != b->opcode || x->kind != y->kind)
        return false;
    return a->opcode == G_FRAME_INDEX
               ? x->index == y->index
               : x->kind == OPERAND_GLOBAL && x->symbol == y->symbol && x->offset == y->offset;
}

static bool have_same_variables(const Function *function, const InvariantSum *a, const InvariantSum *b)
{
    const Instruction *x = register_def(function, a->base), *y = register_def(function, b->base);
    bool holds = a->product_count == b->product_count && (a->base == b->base || are_same_address(x, y));
    for (uint32_t i = 0; holds && i < a->product_count; i++) {
        holds = false;
        for (uint32_t j = 0; j < b->product_count; j++)
            holds |= are_same_factors(&a->products[i], &b->products[j]) &&
                     a->products[i].coefficient == b->products[j].coefficient;
    }
    return holds;
}

bool differ_by_constant(const Function *function, const Recurrence *a, const Recurrence *b)
{
    return a->step.constant == b->step.constant && have_same_variables(function, &a->step, &b->step) &&
           have_same_variables(function, &a->start, &b->start);
}

Value scale_value(Builder *b, Value x, int64_t factor)
{
    uint64_t magnitude = (factor < 0 ? -(uint64_t)factor : (uint64_t)factor) & low_mask(bits_of(b, x));
    if (!is_power_of_two(magnitude))
        return mul(b, x, like(b, x, factor));
    x = shl_by(b, x, floor_log2(magnitude));
    return factor < 0 ? negate(b, x) : x;
}

static Value factor_value(Builder *b, Factor factor, Type type)
{
    return resize(b, factor.extension, type, invariant_value(b, factor.reg));
}

Value sum_value(Builder *b, const InvariantSum *sum, Type type)
{
    Value total = sum->base ? invariant_value(b, sum->base) : NO_REGISTER;
    Opcode addition = sum->base ? G_PTR_ADD : G_ADD;
    for (const Product *product = sum->products; product < sum->products + sum->product_count; product++) {
        Value value = factor_value(b, product->x, type);
        if (product->y.reg)
            value = mul(b, value, factor_value(b, product->y, type));
        value = scale_value(b, value, (int64_t)product->coefficient);
        total = total ? binary(b, addition, total, value) : value;
    }
    Value rest = constant(b, type, (int64_t)sum->constant);
    return total ? binary(b, addition, total, rest) : rest;
}
