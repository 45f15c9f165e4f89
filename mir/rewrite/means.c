/* Evaluates the tree of an instruction's `means` over a Domain. */
#include "mir/rewrite/means.h"

#include "mir/semantics/terms.h"

static Bits evaluate(Execution *e, const TreeNode *node, Type wanted);

static Domain *domain_of(const Execution *e)
{
    return e->evaluator.domain;
}

static Bits evaluate_as(Execution *e, const TreeNode *node, Type type)
{
    return resized(domain_of(e), evaluate(e, node, type), type_bits(type), true);
}

static Bits evaluate_condition(Execution *e, const TreeNode *node)
{
    return is_set(domain_of(e), evaluate(e, node, NO_TYPE));
}

static Bits evaluate_address(Execution *e, const TreeNode *node)
{
    return evaluate_as(e, node, scalar_type(type_bits(module_pointer_type(e->scope.module))));
}

static Bits evaluate_leaf(Evaluator *evaluator, const TreeNode *leaf)
{
    Execution *e = (Execution *)evaluator;
    Domain *d = domain_of(e);
    if (leaf->kind == TREE_PHYSICAL)
        return resized(d, e->state->read_register(e, (Register)leaf->number), 64, true);
    if (leaf->kind == TREE_VALUE || leaf->opcode == QUERY_UNSIGNED)
        return resized(d, e->values[leaf->number], 64, leaf->kind == TREE_VALUE);
    if (leaf->opcode == QUERY_BITS)
        return number(d, 64, e->values[leaf->number].bits);
    return number(d, 64, leaf->opcode == QUERY_IS_BIG_ENDIAN && e->scope.module->layout.is_big_endian);
}

/* Narrows `is_reached` by a condition. Returns false if what follows is known not to run. The caller restores
 * `is_reached` afterwards. */
static bool reach_if(Execution *e, Bits condition)
{
    e->is_reached = both(domain_of(e), e->is_reached, condition);
    return !domain_of(e)->is_concrete || e->is_reached.word;
}

static Bits evaluate_select(Execution *e, const TreeNode *node, Type type)
{
    Domain *d = domain_of(e);
    const TreeNode *if_true = next_sibling(node + 1), *if_false = next_sibling(if_true);
    Bits condition = evaluate_condition(e, node + 1), was_reached = e->is_reached;
    if (d->is_concrete)
        return evaluate_as(e, condition.word ? if_true : if_false, type);
    reach_if(e, condition);
    Bits first = evaluate_as(e, if_true, type);
    e->is_reached = both(d, was_reached, inverted(d, condition));
    Bits second = evaluate_as(e, if_false, type);
    e->is_reached = was_reached;
    return choose(d, condition, first, second);
}

static Bits access_memory(Execution *e, const TreeNode *node, Type result_type)
{
    Domain *d = domain_of(e);
    Type accessed = scalar_type(node->memory_bits);
    const TreeNode *second = next_sibling(node + 1);
    if (node->opcode == G_STORE) {
        Bits value = evaluate_as(e, node + 1, accessed);
        e->state->store(e, evaluate_address(e, second), value);
        return value;
    }
    Bits address = evaluate_address(e, node + 1);
    Bits old = e->state->load(e, address, node->memory_bits);
    if (node->opcode == G_ATOMIC_CMPXCHG) {
        Bits expected = evaluate_as(e, second, accessed);
        Bits desired = evaluate_as(e, next_sibling(second), accessed);
        e->state->store(e, address, choose(d, equals(d, old, expected), desired, old));
    } else if (opcode_is(node->opcode, ATOMIC)) {
        Bits operand = evaluate_as(e, second, accessed);
        e->state->store(e, address, semantics_of_combining(d, node->opcode, old, operand));
    } else if (node->opcode != G_LOAD) {
        return resized(d, old, type_bits(result_type), node->opcode == G_SEXTLOAD);
    }
    return old;
}

static void branch(Execution *e, const TreeNode *node)
{
    Bits was_reached = e->is_reached;
    const TreeNode *target = node->opcode == G_BRCOND ? next_sibling(node + 1) : node + 1;
    if (node->opcode == G_BRINDIRECT)
        e->state->jump(e, evaluate_address(e, target), true);
    else if (node->opcode == G_BR || reach_if(e, evaluate_condition(e, node + 1)))
        e->state->jump(e, evaluate(e, target, NO_TYPE), false);
    e->is_reached = was_reached;
}

/* A condition or an immediate of a generic opcode must be a concrete number, even in symbolic execution. */
static bool find_immediate(Execution *e, const TreeNode *node, int64_t *immediate)
{
    bool is_known = node->kind == TREE_NUMBER || domain_of(e)->is_concrete;
    if (is_known)
        *immediate = node->kind == TREE_NUMBER ? node->number : (int64_t)evaluate_as(e, node, s64).word;
    return is_known;
}

static Bits compute(Execution *e, const TreeNode *node, const Type types[MOST_TYPE_INDICES])
{
    Domain *d = domain_of(e);
    const GenericSignature *signature = generic_signature(node->opcode);
    const uint8_t *slot = &signature->slots[signature->def_count];
    Operation operation = {node->opcode, node->flags, {type_bits(types[0])}};
    Bits *source = operation.sources;
    bool is_known = true;
    FOR_EACH_TREE_OPERAND (operand, node) {
        if (*slot > SLOT_T2)
            is_known &= find_immediate(e, operand, &operation.immediate);
        else if (opcode_is(node->opcode, RESIZES))
            *source++ = evaluate(e, operand, types[*slot]);
        else
            *source++ = evaluate_as(e, operand, types[*slot]);
        slot++;
    }
    if (node->opcode == G_CONSTANT && is_known)
        return number(d, type_bits(types[0]), operation.immediate);
    Outcome outcome = {.is_poison = number(d, 1, 0), .is_undefined = number(d, 1, 0)};
    if (!is_known || !(semantics_of(d, &operation, &outcome) ||
                       (e->state->compute && e->state->compute(e, &operation, &outcome)))) {
        e->unknown = node->opcode;
        return number(d, type_bits(types[0]), 0);
    }
    e->is_poison = either(d, e->is_poison, both(d, e->is_reached, outcome.is_poison));
    e->is_undefined = either(d, e->is_undefined, both(d, e->is_reached, outcome.is_undefined));
    return outcome.results[0];
}

static bool is_plain_access(Opcode opcode)
{
    return opcode == G_LOAD || opcode == G_SEXTLOAD || opcode == G_ZEXTLOAD || opcode == G_STORE ||
           (opcode_is(opcode, ATOMIC) && !opcode_is(combining_opcode(opcode), FLOATING));
}

/* Evaluates a node at its own width, or at that of `wanted` if the node has no type of its own. */
static Bits evaluate(Execution *e, const TreeNode *node, Type wanted)
{
    if (node->kind == TREE_VARIABLE)
        return e->values[node->variable];
    if (node->kind == TREE_PHYSICAL)
        return e->state->read_register(e, (Register)node->number);
    if (node->kind != TREE_INSTRUCTION)
        return evaluate_expression(&e->evaluator, node);
    if (node->opcode == G_BR || node->opcode == G_BRCOND || node->opcode == G_BRINDIRECT)
        branch(e, node);
    if (opcode_is(node->opcode, TERMINATES) || node->opcode == G_FENCE) /* There is only one thread. */
        return e->is_reached;
    Type types[MOST_TYPE_INDICES];
    infer_types(&e->scope, node, wanted, types);
    if (node->opcode == G_SELECT)
        return evaluate_select(e, node, types[0]);
    return is_plain_access(node->opcode) ? access_memory(e, node, types[0]) : compute(e, node, types);
}

static void assign(Execution *e, const TreeNode *step, unsigned operand_count)
{
    if (!step->variable) {
        Type type = scalar_type(physical_bits(e->scope.module->target, (Register)step->number));
        e->state->write_register(e, (Register)step->number, evaluate_as(e, step + 1, type));
    } else if (step->variable <= operand_count && e->scope.variables[step->variable]) {
        e->values[step->variable] = evaluate_as(e, step + 1, e->scope.variables[step->variable]);
    } else {
        Bits value = evaluate(e, step + 1, NO_TYPE);
        bool has_type = step[1].kind == TREE_INSTRUCTION || own_type(&e->scope, step + 1);
        execution_set_operand(e, step->variable - 1U, value, has_type);
    }
}

void execution_begin(Execution *execution, Domain *domain, const Module *module, const MachineState *state)
{
    *execution = (Execution){{domain, 64, evaluate_leaf}, state, {module, s64}};
}

void execute_means(Execution *e, const TargetOpcode *opcode)
{
    Domain *d = domain_of(e);
    const TreeNode *guard = rewrite_guard(opcode->means);
    e->unknown = 0;
    e->is_poison = e->is_undefined = number(d, 1, 0);
    e->is_reached = number(d, 1, 1);
    e->is_described = guard ? evaluate_condition(e, guard) : e->is_reached;
    if (!reach_if(e, e->is_described))
        return;
    FOR_EACH_STEP (step, opcode->means) {
        if (step->kind == TREE_ASSIGN)
            assign(e, step, opcode->signature->operand_count);
        else
            evaluate(e, step, NO_TYPE);
    }
}

Bits held_by_range(Domain *domain, NumberRange range, Bits value)
{
    Bits aligned = both(domain, value, number(domain, 64, (int64_t)~low_mask(range.scale_log2)));
    return resized(domain, resized(domain, aligned, range.bits, false), 64,
                   range.signedness != RANGE_UNSIGNED);
}
