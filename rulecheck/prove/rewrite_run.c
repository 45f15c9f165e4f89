/* Runs the left side and the guard of a rewrite, and compares the effects of the two sides. */
#include "rulecheck/prove/rewrite_run.h"

#include "mir/builder/calls.h"
#include "mir/rewrite/means.h"

static void assume(RewriteRun *run, Bits condition)
{
    run->matches = both(run->state.domain, run->matches, condition);
}

static void add_violation(RewriteRun *run, Violation violation)
{
    Domain *d = run->state.domain;
    ARRAY_PUSH(d->arena, run->violations, violation);
    run->is_violated = either(d, run->is_violated, violation.is_present);
}

void add_fault(RewriteRun *run, Bits condition, const char *format, ...)
{
    Domain *d = run->state.domain;
    Buffer text = buffer_make(d->arena->context);
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&text, format, arguments);
    va_end(arguments);
    add_violation(run, (Violation){condition, arena_format(d->arena, "%s", buffer_string(&text)).data});
    buffer_release(&text);
}

Symbolic give_up(RewriteRun *run, Opcode opcode, const char *reason, uint32_t bits)
{
    Domain *d = run->state.domain;
    if (!run->unsupported)
        run->unsupported = arena_format(d->arena, "%.*s %s",
                                        TEXT_FORMAT(opcode_name(run->state.module->target, opcode)), reason)
                               .data;
    return not_poison(d, number(d, MAX(bits, 1), 0));
}

Bits holds_in_range(Domain *d, NumberRange range, Bits value)
{
    Bits holds = equals(d, held_by_range(d, range, value), value);
    if (range.signedness != RANGE_EITHER)
        return holds;
    range.signedness = RANGE_UNSIGNED;
    return either(d, holds, equals(d, held_by_range(d, range, value), value));
}

/* ---- Generic operations ---- */

static void compute_once(RewriteRun *run, Operation operation, const Symbolic *sources, uint32_t count,
                         Symbolic results[2])
{
    Domain *d = run->state.domain;
    if (compute_symbolically(&run->state, &operation, sources, count, results))
        return;
    Outcome outcome = {0};
    if (!opcode_is(operation.opcode, FLOATING) || !run->compute_floating(d, &operation, &outcome)) {
        for (unsigned i = 0; i < 2; i++)
            results[i] = give_up(run, operation.opcode, "has no formula", operation.result_bits[i]);
        return;
    }
    run->has_floating_point = true;
    for (uint32_t i = 0; i < count; i++)
        poison_if(d, &outcome, sources[i].is_poison);
    for (unsigned i = 0; i < 2; i++)
        results[i] = (Symbolic){outcome.results[i], outcome.is_poison};
}

/* The valid values of an operation's condition or immediate. */
static void find_immediates(const Operation *operation, int64_t *first, int64_t *last)
{
    int64_t bits = operation->result_bits[0];
    bool is_scale = opcode_has_signature(operation->opcode, SIGNATURE_FIXED_POINT);
    *first = is_scale ? 0 : 1;
    *last = is_scale && !opcode_is(operation->opcode, SIGNED) ? bits : bits - 1;
    if (opcode_has_signature(operation->opcode, SIGNATURE_COMPARE)) {
        *first = operation->opcode == G_ICMP ? ICMP_EQ : FCMP_FALSE;
        *last = operation->opcode == G_ICMP ? ICMP_SLE : FCMP_TRUE;
    } else if (operation->opcode == G_IS_FPCLASS) {
        *first = 0;
        *last = 1023;
    }
}

/* mir/semantics needs a concrete immediate, so a symbolic immediate becomes a select over all its valid
 * values. */
Bits compute_operation(RewriteRun *run, Operation operation, const Symbolic *sources, uint32_t count,
                       const TreeNode *immediate, Bits value, Symbolic results[2])
{
    Domain *d = run->state.domain;
    if (!immediate) {
        compute_once(run, operation, sources, count, results);
        return number(d, 1, 1);
    }
    int64_t first, last;
    find_immediates(&operation, &first, &last);
    Bits is_valid = number(d, 1, 0);
    for (unsigned i = 0; i < 2; i++)
        results[i] = not_poison(d, number(d, MAX(operation.result_bits[i], 1), 0));
    for (operation.immediate = first; operation.immediate <= last; operation.immediate++) {
        if (immediate->kind == TREE_NUMBER && immediate->number != operation.immediate)
            continue;
        Symbolic these[2];
        Bits is_this = run->state.guard = equals(d, value, number(d, 64, operation.immediate));
        compute_once(run, operation, sources, count, these);
        results[0] = guarded(d, is_this, these[0], results[0]);
        is_valid = either(d, is_valid, is_this);
    }
    run->state.guard = number(d, 1, 1);
    return is_valid;
}

/* ---- The left side ---- */

static Symbolic run_instruction(RewriteRun *run, const TreeNode *node);

/* Makes an arbitrary constant within `range`. Extending a narrow variable is easier for the solver than a
 * range constraint on a wide variable. */
static Bits make_constant(RewriteRun *run, NumberRange range, uint32_t bits)
{
    Domain *d = run->state.domain;
    bool is_short = range.bits < bits && range.signedness != RANGE_EITHER;
    Bits value = resized(d, d->junk(d, is_short ? range.bits : bits), bits, range.signedness == RANGE_SIGNED);
    assume(run, holds_in_range(d, range, resized(d, value, 64, true)));
    return value;
}

/* `type` is NO_TYPE for an operand that is no register. */
static Symbolic run_operand(RewriteRun *run, const TreeNode *node, Type type, uint32_t bits)
{
    Domain *d = run->state.domain;
    Symbolic value = run->values[node->variable];
    if ((node->kind == TREE_NUMBER || node->kind == TREE_CONSTANT) && bits > 64)
        assume(run, number(d, 1, 0));
    switch (node->kind) {
    case TREE_INSTRUCTION: return run_instruction(run, node);
    case TREE_SAME: return any_resized(d, value, bits);
    case TREE_NUMBER:
        assume(run,
               number(d, 1,
                      fits_signed(node->number, MIN(bits, 64)) || (uint64_t)node->number <= low_mask(bits)));
        return not_poison(d, number(d, bits, node->number));
    case TREE_CONSTANT:
        value = not_poison(d, make_constant(run, node->range, bits));
        if (node->variable == run->pinned)
            value.bits = number(d, bits, run->pinned_value);
        run->facts[node->variable] =
            (VariableFacts){resized(d, value.bits, 64, false), .is_constant = number(d, 1, 1)};
        break;
    default: /* A machine has no poison, and computes the same from a poison register as from any other. */
        value = not_poison(d, d->junk(d, bits));
        if (type && !run->is_pattern)
            value.is_poison = d->junk(d, 1);
    }
    run->values[node->variable] = value;
    run->scope.variables[node->variable] = type;
    if (node->kind == TREE_ADDRESS) {
        Bits offset = make_constant(run, node->range, 64);
        run->values[node->number] = not_poison(d, offset);
        value.bits = plus(d, value.bits, resized(d, offset, bits, true));
    }
    return value;
}

/* Creates the object that the root accesses, and returns its contents. */
static Symbolic access_memory(RewriteRun *run, Symbolic address, uint32_t bits)
{
    Domain *d = run->state.domain;
    run->address = not_poison(d, address.bits);
    run->old_memory = run->new_memory = not_poison(d, d->junk(d, bits));
    add_region(&run->state, address.bits, bits / 8, 1);
    store_symbolically(&run->state, address, 1, run->old_memory);
    return run->old_memory;
}

static Symbolic run_access(RewriteRun *run, const LegalityQuery *query, const Symbolic *sources)
{
    Domain *d = run->state.domain;
    Opcode opcode = query->opcode;
    uint32_t bits = type_bits(query->memory_type), result_bits = type_bits(query->types[0]);
    bool is_plain = opcode == G_LOAD || opcode == G_SEXTLOAD || opcode == G_ZEXTLOAD || opcode == G_STORE;
    if (!is_plain && opcode != G_ATOMIC_CMPXCHG &&
        (!opcode_has_signature(opcode, SIGNATURE_MODIFY) || opcode_is(opcode, FLOATING)))
        return give_up(run, opcode, "has no formula", result_bits);
    Symbolic old = access_memory(run, sources[opcode == G_STORE ? 1 : 0], bits);
    if (opcode == G_STORE) {
        run->new_memory = any_resized(d, sources[0], bits);
    } else if (!is_plain) {
        Symbolic operand = any_resized(d, sources[1], bits);
        run->new_memory =
            opcode == G_ATOMIC_CMPXCHG
                ? guarded(d, equals(d, old.bits, operand.bits), any_resized(d, sources[2], bits), old)
                : not_poison(d, semantics_of_combining(d, opcode, old.bits, operand.bits));
        run->new_memory.is_poison = either(d, run->new_memory.is_poison, operand.is_poison);
    }
    if (opcode != G_SEXTLOAD && opcode != G_ZEXTLOAD)
        run->left.defined = resized(d, number(d, bits, -1), result_bits, false);
    return not_poison(d, resized(d, old.bits, result_bits, opcode == G_SEXTLOAD));
}

/* A block counts as its address. An entry of a jump table is the address of a block, or for a dynamic linker
 * its distance from the table in 32 bits. */
static void run_branch(RewriteRun *run, Opcode opcode, const Symbolic *sources)
{
    Domain *d = run->state.domain;
    Symbolic target = sources[opcode == G_BRCOND ? 1 : 0];
    if (opcode == G_BRJT) {
        bool is_relative = is_for_dynamic_linker(run->state.module);
        Bits table = target.bits, index = resized(d, sources[2].bits, table.bits, false);
        uint32_t bits = is_relative ? 32 : table.bits;
        Bits offset = apply(d, BITS_SHIFT_LEFT, index, number(d, table.bits, floor_log2(bits / 8)));
        Bits is_poison = either(d, target.is_poison, sources[2].is_poison);
        target = access_memory(run, (Symbolic){plus(d, table, offset), is_poison}, bits);
        if (is_relative)
            target.bits = plus(d, table, resized(d, target.bits, table.bits, true));
    }
    undefined_if(&run->state, sources[0].is_poison);
    run->left.is_jumping = opcode == G_BRCOND ? is_set(d, sources[0].bits) : number(d, 1, 1);
    run->left.jump_target = target.bits;
}

/* Runs G_IMPLICIT_DEF, G_ANYEXT or G_FREEZE, which are nondeterministic. At the root, the right side may give
 * any of the allowed values. For an inner instruction a proof for one value is enough, unless the right side
 * can refer to the instruction's result. */
static Symbolic run_open_operation(RewriteRun *run, const TreeNode *node, Symbolic source, uint32_t bits)
{
    Domain *d = run->state.domain;
    const TreeNode *root = rewrite_nodes(run->rewrite);
    if (node->opcode == G_IMPLICIT_DEF)
        source = (Symbolic){number(d, bits, 0), number(d, 1, 1)};
    Bits defined = resized(d, number(d, source.bits.bits, -1), bits, false);
    if (node->opcode != G_ANYEXT) {
        defined = choose(d, source.is_poison, number(d, bits, 0), defined);
        source.is_poison = number(d, 1, 0);
    }
    source.bits = resized(d, source.bits, bits, false);
    if (node == root) {
        run->left.defined = defined;
        return source;
    }
    run->has_open_operand = true;
    for (const TreeNode *outer = root + 1; outer <= node; outer++)
        if (outer->kind == TREE_INSTRUCTION && outer->variable && node < next_sibling(outer))
            source.bits =
                either(d, both(d, source.bits, defined), both(d, d->junk(d, bits), inverted(d, defined)));
    return source;
}

static Register stack_pointer_of(const RewriteRun *run)
{
    const Convention *convention = run->state.module->target->convention;
    return convention ? convention->stack_pointer : NO_REGISTER;
}

/* Runs an opcode that mir/semantics lacks, or whose result has undefined bits. Returns false for any
 * other. */
static bool run_special(RewriteRun *run, const TreeNode *node, const Symbolic *sources, Symbolic *result)
{
    const LegalityQuery *query = &run->typing[node - rewrite_nodes(run->rewrite)];
    Opcode opcode = node->opcode;
    if (opcode == G_CONSTANT || opcode == G_FCONSTANT || opcode_has_signature(opcode, SIGNATURE_ADDRESS))
        *result = sources[0];
    else if (opcode == G_IMPLICIT_DEF || opcode == G_ANYEXT || opcode == G_FREEZE)
        *result = run_open_operation(run, node, sources[0], type_bits(query->types[0]));
    else if (query->memory_type)
        *result = run_access(run, query, sources);
    else if (opcode == G_BR || opcode == G_BRCOND || opcode == G_BRINDIRECT || opcode == G_BRJT)
        run_branch(run, opcode, sources);
    else if (opcode == G_STACKSAVE && stack_pointer_of(run))
        *result = physical_value(run, stack_pointer_of(run));
    else if (opcode == G_STACKRESTORE && stack_pointer_of(run))
        run->new_stack_pointer = sources[0].bits;
    else if (!opcode_is(opcode, LANEWISE))
        *result = give_up(run, opcode, "has no formula", type_bits(query->types[0]));
    else
        return false;
    return true;
}

static Symbolic run_instruction(RewriteRun *run, const TreeNode *node)
{
    Domain *d = run->state.domain;
    const GenericSignature *signature = generic_signature(node->opcode);
    const Type *types = run->typing[node - rewrite_nodes(run->rewrite)].types;
    const uint8_t *slot = &signature->slots[signature->def_count];
    Symbolic sources[COUNT_OF(signature->slots)] = {0}, results[2] = {0};
    const TreeNode *immediate = NULL;
    Bits value = {0};
    uint32_t count = 0;
    FOR_EACH_TREE_OPERAND (operand, node) {
        Type type = *slot <= SLOT_T2 ? types[*slot] : NO_TYPE;
        Type size = type ? type
                    : *slot == SLOT_INTEGER || *slot == SLOT_FLOAT || signature->def_count
                        ? types[0]
                        : module_pointer_type(run->state.module);
        if (*slot == SLOT_IMMEDIATE || *slot == SLOT_PREDICATE)
            value = run_operand(run, immediate = operand, NO_TYPE, 64).bits;
        else
            sources[count++] = run_operand(run, operand, type, type_bits(size));
        slot++;
    }
    if (!run_special(run, node, sources, &results[0])) {
        Operation operation = {node->opcode, node->flags};
        for (unsigned i = 0; i < signature->def_count; i++)
            operation.result_bits[i] = type_bits(types[signature->slots[i]]);
        assume(run, compute_operation(run, operation, sources, count, immediate, value, results));
    }
    bool is_root = node == rewrite_nodes(run->rewrite);
    /* The instruction may have more flags than the row asks for, and the right side may use its result. */
    if (node->variable && !is_root && !run->is_pattern && poison_flags_of(node->opcode))
        results[0].is_poison = either(d, results[0].is_poison, d->junk(d, 1));
    if (node->variable) {
        run->values[node->variable] = results[0];
        run->scope.variables[node->variable] = types[0];
        run->facts[node->variable].is_constant = number(d, 1, node->opcode == G_CONSTANT);
    }
    if (is_root)
        memcpy(run->left.results, results, sizeof results);
    return results[0];
}

/* ---- The guard ---- */

static Bits remembered(Domain *d, Bits *answer, uint32_t bits)
{
    if (!answer->bits)
        *answer = d->junk(d, bits);
    return resized(d, *answer, 64, false);
}

/* A known-bits or sign-bits analysis may give any sound answer, so its answer is an input of the formula. */
static Bits answer_query(RewriteRun *run, TreeQuery query, unsigned variable)
{
    Domain *d = run->state.domain;
    VariableFacts *facts = &run->facts[variable];
    Type type = run->scope.variables[variable];
    Bits value = run->values[variable].bits;
    bool is_analysed = type_is_scalar(type) && value.bits <= 64;
    switch (query) {
    case QUERY_BITS: return number(d, 64, value.bits);
    case QUERY_UNSIGNED: return resized(d, value, 64, false);
    case QUERY_USES: return remembered(d, &facts->uses, 32);
    case QUERY_ONE_USE:
        return resized(d, equals(d, remembered(d, &facts->uses, 32), number(d, 64, 1)), 64, false);
    case QUERY_NONZERO_BITS:
        if (!is_analysed)
            return number(d, 64, -1);
        return either(d, remembered(d, &facts->nonzero_bits, value.bits), resized(d, value, 64, false));
    case QUERY_SIGN_BITS: {
        if (!is_analysed)
            return number(d, 64, 1);
        Bits below = remembered(d, &facts->sign_bits, 6); /* How many bits lie below the sign bits. */
        Bits top = apply(d, BITS_SHIFT_RIGHT_SIGNED, resized(d, value, 64, true), below);
        assume(run, both(d, less(d, below, number(d, 64, value.bits), false),
                         either(d, is_zero(d, top), is_zero(d, inverted(d, top)))));
        return minus(d, number(d, 64, value.bits), below);
    }
    case QUERY_IS_CONSTANT: return remembered(d, &facts->is_constant, 1);
    case QUERY_IS_POINTER: return number(d, 64, type_is_pointer(type));
    case QUERY_IS_ORDERED: return remembered(d, &run->is_ordered, 1);
    case QUERY_IS_BIG_ENDIAN: return number(d, 64, run->state.module->layout.is_big_endian);
    }
    return d->junk(d, 64);
}

static Bits evaluate_leaf(Evaluator *evaluator, const TreeNode *leaf)
{
    RewriteRun *run = (RewriteRun *)evaluator;
    Domain *d = run->state.domain;
    if (leaf->kind == TREE_VALUE)
        return resized(d, run->values[leaf->number].bits, 64, true);
    if (leaf->kind == TREE_QUERY)
        return answer_query(run, (TreeQuery)leaf->opcode, (unsigned)leaf->number);
    run->asks_predicate = true;
    return resized(d, d->junk(d, 1), 64, false);
}

/* ---- The comparison ---- */

static void require_refinement(RewriteRun *run, const char *what, Bits matters, Symbolic expected,
                               Bits defined, Symbolic actual)
{
    Domain *d = run->state.domain;
    if (!defined.bits)
        defined = number(d, expected.bits.bits, -1);
    Bits is_wrong = both(d, both(d, run->applies, matters), fails_to_refine(d, expected, defined, actual));
    add_violation(run, (Violation){is_wrong, what, expected, actual, run->has_open_operand});
}

static void compare_effects(RewriteRun *run)
{
    Domain *d = run->state.domain;
    const Effects *left = &run->left, *right = &run->right;
    const TreeNode *root = rewrite_nodes(run->rewrite);
    Bits always = number(d, 1, 1), all = {0}, uses = run->facts[root->variable].uses;
    add_violation(run, (Violation){both(d, run->applies, run->state.is_undefined),
                                   run->is_pattern
                                       ? "the right side accesses other memory, or has undefined behaviour"
                                       : "the right side has undefined behaviour",
                                   .is_unsure = run->has_open_operand});
    for (unsigned i = 0; i < generic_signature(root->opcode)->def_count; i++)
        require_refinement(run, i ? "the second result" : "the result",
                           !i && uses.bits ? is_set(d, uses) : always, left->results[i],
                           i ? all : left->defined, right->results[i]);
    if (run->old_memory.bits.bits)
        require_refinement(run, "the value in memory", always, run->new_memory, all,
                           load_symbolically(&run->state, run->address, run->old_memory.bits.bits, 1));
    if (!run->is_pattern)
        return;
    require_refinement(run, "whether it jumps", always, not_poison(d, left->is_jumping), all,
                       not_poison(d, right->is_jumping));
    require_refinement(run, "the target of the jump", left->is_jumping, not_poison(d, left->jump_target), all,
                       not_poison(d, right->jump_target));
    if (run->new_stack_pointer.bits)
        require_refinement(run, "the stack pointer", always, not_poison(d, run->new_stack_pointer), all,
                           physical_value(run, stack_pointer_of(run)));
}

void run_rewrite(RewriteRun *run, Domain *d)
{
    const Module *module = run->factory->module;
    const TreeNode *guard = rewrite_guard(run->rewrite);
    run->evaluator = (Evaluator){d, 64, evaluate_leaf};
    run->state = state_make(d, module);
    run->scope = (TypeScope){module, run->typing->types[0]};
    run->matches = number(d, 1, 1);
    run->applies = run->is_violated = number(d, 1, 0);
    run->left = run->right = (Effects){.is_jumping = number(d, 1, 0),
                                       .jump_target = number(d, type_bits(module_pointer_type(module)), 0)};
    if (run->is_pattern) {
        if (!(run->physicals = ARENA_ARRAY(d->arena, Symbolic, run->factory->own_target->registers.count)))
            return;
        if (stack_pointer_of(run))
            run->new_stack_pointer = physical_value(run, stack_pointer_of(run)).bits;
    }
    run_instruction(run, rewrite_nodes(run->rewrite));
    if (guard)
        assume(run, is_set(d, evaluate_expression(&run->evaluator, guard)));
    Bits is_defined = inverted(d, run->state.is_undefined);
    run->state.is_undefined = number(d, 1, 0);
    if (!run->unsupported)
        (run->is_pattern ? run_pattern_result : run_combine_result)(run);
    /* The right side may have asked about known bits too, and so added to the assumptions. */
    run->applies = both(d, run->matches, is_defined);
    if (!run->unsupported && !d->arena->context->failed)
        compare_effects(run);
    run->is_violated = both(d, run->is_violated, run->matches);
}
