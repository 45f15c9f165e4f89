/* Runs the right side of a pattern: each instruction that isel/patterns.c would emit, by its `means`. */
#include "exec/interpreter/interpreter.h"
#include "mir/rewrite/means.h"
#include "rulecheck/prove/rewrite_run.h"

typedef enum OperandSort { SORT_OF_REGISTER, SORT_OF_NUMBER, SORT_OF_SYMBOL } OperandSort;

/* An operand of a machine instruction. A register has the size of its class, or of its type if it comes from
 * the left side. Other operands have 64 bits. Poison here is a value that a `means` leaves unspecified. */
typedef struct MachineValue {
    Symbolic value;
    OperandSort sort;
    bool is_subregister;
    bool is_new; /* An instruction of this pattern has written the register. */
} MachineValue;

typedef struct PatternRun {
    Execution execution; /* Must be first: the callbacks cast it to a PatternRun. */
    RewriteRun *run;
    Bits has_poison_operand;            /* Of the current instruction. */
    MachineValue named[MOST_VARIABLES]; /* The results of steps. */
} PatternRun;

static uint32_t class_bits(const RewriteRun *run, unsigned class_id)
{
    return run->state.module->target->classes.items[class_id].bits;
}

/* Whether a register of `bits` bits can hold the value, with junk above it if it is narrower. */
static bool is_held_in(const RewriteRun *run, uint32_t value_bits, uint32_t bits)
{
    const Target *target = run->state.module->target;
    for (unsigned i = 1; i < target->classes.count && value_bits < bits; i++)
        if (target->classes.items[i].holds_narrower && target->classes.items[i].bits == bits)
            return true;
    return value_bits == bits;
}

static Symbolic *physical_state(const RewriteRun *run, Register reg)
{
    return &run->physicals[physical_number(first_overlapping(run->state.module->target, reg))];
}

Symbolic physical_value(RewriteRun *run, Register reg)
{
    Domain *d = run->state.domain;
    const Convention *convention = run->state.module->target->convention;
    uint32_t bits = physical_bits(run->state.module->target, reg);
    if (convention && (reg == convention->zero_register || reg == convention->ones_register))
        return not_poison(d, number(d, bits, reg == convention->zero_register ? 0 : -1));
    Symbolic *state = physical_state(run, reg);
    if (state->bits.bits < bits)
        *state = any_resized(d, *state, bits);
    return any_resized(d, *state, bits);
}

/* ---- The machine's state, for execute_means ---- */

static PatternRun *pattern_of(Execution *execution)
{
    return (PatternRun *)execution;
}

static Symbolic as_computed(Execution *execution, Bits bits)
{
    return (Symbolic){bits, either(execution->evaluator.domain, execution->is_poison,
                                   pattern_of(execution)->has_poison_operand)};
}

static Bits read_register(Execution *execution, Register reg)
{
    PatternRun *pattern = pattern_of(execution);
    Symbolic value = physical_value(pattern->run, reg);
    pattern->has_poison_operand =
        either(execution->evaluator.domain, pattern->has_poison_operand, value.is_poison);
    return value.bits;
}

static void write_register(Execution *execution, Register reg, Bits value)
{
    RewriteRun *run = pattern_of(execution)->run;
    Symbolic old = physical_value(run, reg);
    *physical_state(run, reg) =
        guarded(run->state.domain, execution->is_reached, as_computed(execution, value), old);
}

static Bits load(Execution *execution, Bits address, uint32_t bits)
{
    SymbolicState *state = &pattern_of(execution)->run->state;
    state->guard = execution->is_reached;
    return load_symbolically(state, not_poison(state->domain, address), bits, 1).bits;
}

static void store(Execution *execution, Bits address, Bits value)
{
    SymbolicState *state = &pattern_of(execution)->run->state;
    state->guard = execution->is_reached;
    store_symbolically(state, not_poison(state->domain, address), 1, as_computed(execution, value));
}

static void jump(Execution *execution, Bits target, bool is_indirect)
{
    (void)is_indirect;
    RewriteRun *run = pattern_of(execution)->run;
    Domain *d = run->state.domain;
    Effects *right = &run->right;
    undefined_if(&run->state, as_computed(execution, target).is_poison);
    right->jump_target =
        choose(d, right->is_jumping, right->jump_target, resized(d, target, right->jump_target.bits, false));
    right->is_jumping = either(d, right->is_jumping, execution->is_reached);
}

static bool compute(Execution *execution, const Operation *operation, Outcome *outcome)
{
    RewriteRun *run = pattern_of(execution)->run;
    run->has_floating_point = true;
    return opcode_is(operation->opcode, FLOATING) &&
           run->compute_floating(run->state.domain, operation, outcome);
}

/* ---- Instructions ---- */

static MachineValue run_operand(PatternRun *pattern, const TreeNode *node, uint32_t wanted_bits);

/* Returns the operand's value as the instruction reads it. An immediate is what its field holds after
 * encoding. */
static Bits encoded_operand(RewriteRun *run, const TargetOpcode *info, unsigned position,
                            MachineValue operand)
{
    Domain *d = run->state.domain;
    const OperandField *field = info->signature->fields[position];
    unsigned type = info->signature->operands[position];
    unsigned class_id = type < OPERAND_TYPE_IMMEDIATE ? type : field ? field->class_id : 0;
    bool is_register = operand.sort == SORT_OF_REGISTER;
    Bits value = operand.value.bits;
    if (class_id) { /* A stack object stands for a register until the frame is laid out. */
        bool fits = is_register
                        ? operand.is_subregister ||
                              (operand.is_new ? value.bits == class_bits(run, class_id)
                                              : is_held_in(run, value.bits, class_bits(run, class_id)))
                        : operand.sort == SORT_OF_SYMBOL;
        if (!fits)
            add_fault(run, number(d, 1, 1), "operand %u of %.*s must be a register of %u bits", position,
                      TEXT_FORMAT(info->name), class_bits(run, class_id));
        return any_resized(d, operand.value, class_bits(run, class_id)).bits;
    }
    if (is_register && field)
        add_fault(run, number(d, 1, 1), "operand %u of %.*s cannot be a register", position,
                  TEXT_FORMAT(info->name));
    if (is_register || !field || !field->range.bits || type == OPERAND_TYPE_BLOCK)
        return value;
    if (operand.sort == SORT_OF_SYMBOL) /* The linker refuses an address that does not fit. */
        run->matches = both(d, run->matches, holds_in_range(d, field->range, value));
    else
        add_fault(run, inverted(d, holds_in_range(d, field->range, value)),
                  "operand %u of %.*s does not fit its field", position, TEXT_FORMAT(info->name));
    return held_by_range(d, field->range, value);
}

static void run_meaning(PatternRun *pattern, const TreeNode *node, MachineValue results[2])
{
    RewriteRun *run = pattern->run;
    Domain *d = run->state.domain;
    Execution *execution = &pattern->execution;
    const TargetOpcode *info = target_opcode(run->state.module->target, node->opcode);
    const TargetSignature *form = info->signature;
    MachineValue operands[MOST_TARGET_OPERANDS];
    unsigned count = form->def_count;
    for (unsigned i = 0; i < count; i++)
        operands[i] =
            (MachineValue){any_resized(d, (Symbolic){.bits = {0}}, class_bits(run, form->operands[i]))};
    FOR_EACH_TREE_OPERAND (operand, node) {
        unsigned type = form->operands[count];
        operands[count++] =
            run_operand(pattern, operand, type < OPERAND_TYPE_IMMEDIATE ? class_bits(run, type) : 0);
    }
    pattern->has_poison_operand = number(d, 1, 0);
    for (unsigned i = 0; i < count; i++) {
        bool is_register =
            operands[i].sort == SORT_OF_REGISTER || (form->fields[i] && form->fields[i]->class_id);
        execution_set_operand(execution, i, encoded_operand(run, info, i, operands[i]), is_register);
        pattern->has_poison_operand = either(d, pattern->has_poison_operand, operands[i].value.is_poison);
    }
    if (!info->means) {
        give_up(run, node->opcode, "has no `means`", 1);
    } else {
        execute_means(execution, info);
        run->state.guard = number(d, 1, 1);
        undefined_if(&run->state, execution->is_undefined);
        if (execution->unknown)
            give_up(run, execution->unknown, "has no formula in a `means`", 1);
        add_fault(run, inverted(d, execution->is_described),
                  "the `means` of %.*s does not cover these operands", TEXT_FORMAT(info->name));
    }
    for (unsigned i = 0; i < MIN(form->def_count, 2); i++)
        results[i] = (MachineValue){info->means ? as_computed(execution, execution_result(execution, i))
                                                : operands[i].value,
                                    .is_new = true};
}

/* `wanted_bits` is the size of the register that takes the result, or 0 if the node decides. */
static void run_instruction(PatternRun *pattern, const TreeNode *node, uint32_t wanted_bits,
                            MachineValue results[2])
{
    RewriteRun *run = pattern->run;
    Domain *d = run->state.domain;
    uint32_t bits = wanted_bits ? wanted_bits : MAX(class_bits(run, node->class_id), 1);
    results[0] = results[1] = (MachineValue){not_poison(d, number(d, bits, 0))};
    if (node->opcode >= FIRST_TARGET_OPCODE) {
        run_meaning(pattern, node, results);
    } else if (node->opcode == IMPLICIT_DEF) {
        results[0].value.bits = d->junk(d, bits);
    } else if (node->opcode == COPY) {
        MachineValue source = run_operand(pattern, node + 1, 0);
        results[0] = (MachineValue){any_resized(d, source.value, bits),
                                    .is_new = source.is_new && source.value.bits.bits == bits};
    } else if (node->opcode == SUBREG_TO_REG) {
        /* SUBREG_TO_REG asserts that the upper bits are zero. An instruction that writes a low half is
         * assumed to clear them, but nothing is known of a register from outside the pattern. */
        MachineValue half = run_operand(pattern, next_sibling(node + 1), 0);
        results[0].value = half.is_new
                               ? (Symbolic){resized(d, half.value.bits, bits, false), half.value.is_poison}
                               : any_resized(d, half.value, bits);
    }
}

/* The part of an address that a target flag selects. The code model promises that the parts can reach it. */
static Bits address_part(RewriteRun *run, Bits address, const TargetFlag *flag)
{
    enum { END_OF_SMALL_ADDRESSES = 0x7fff0000 };
    Domain *d = run->state.domain;
    if (!flag->function || flag->is_thread_offset || flag->is_in_got || flag->is_relative || flag->is_paired)
        return give_up(run, run->rewrite->opcode, "has a target flag whose value only a linker knows", 64)
            .bits;
    if (address.bits > 32)
        run->matches =
            both(d, run->matches, less(d, address, number(d, address.bits, END_OF_SMALL_ADDRESSES), false));
    Symbolic first = run->values[1]; /* The parameter of the function is variable 1. */
    run->values[1].bits = resized(d, address, 64, false);
    Bits value = evaluate_expression(&run->evaluator, rewrite_nodes(flag->function));
    run->values[1] = first;
    return value;
}

static MachineValue run_variable(const PatternRun *pattern, const TreeNode *node)
{
    RewriteRun *run = pattern->run;
    Domain *d = run->state.domain;
    MachineValue named = pattern->named[node->variable];
    named.value = named.value.bits.bits ? named.value : run->values[node->variable];
    named.is_subregister = node->modifier != 0;
    if (pattern->named[node->variable].value.bits.bits || run->scope.variables[node->variable])
        return named;
    const TargetFlag *flags = run->state.module->target->operand_flags.items;
    Bits value = node->modifier ? address_part(run, named.value.bits, &flags[node->modifier])
                                : resized(d, named.value.bits, 64, false);
    return (MachineValue){not_poison(d, value), SORT_OF_SYMBOL};
}

static MachineValue run_operand(PatternRun *pattern, const TreeNode *node, uint32_t wanted_bits)
{
    RewriteRun *run = pattern->run;
    MachineValue results[2];
    switch (node->kind) {
    case TREE_INSTRUCTION:
        run_instruction(pattern, node, node->bits ? 0 : wanted_bits, results);
        return results[0];
    case TREE_VARIABLE: return run_variable(pattern, node);
    case TREE_PHYSICAL: return (MachineValue){physical_value(run, (Register)node->number), .is_new = true};
    default:
        return (MachineValue){not_poison(run->state.domain, evaluate_expression(&run->evaluator, node)),
                              SORT_OF_NUMBER};
    }
}

static void deliver(RewriteRun *run, unsigned position, MachineValue result)
{
    Domain *d = run->state.domain;
    Type type = run->typing->types[generic_signature(run->rewrite->opcode)->slots[position]];
    uint32_t bits = result.value.bits.bits;
    if (!result.is_subregister && !is_held_in(run, type_bits(type), bits) &&
        (result.is_new || !is_held_in(run, bits, type_bits(type))))
        add_fault(run, number(d, 1, 1), "the result needs a register of %u bits, and gets one of %u",
                  type_bits(type), bits);
    run->right.results[position] = any_resized(d, result.value, type_bits(type));
}

void run_pattern_result(RewriteRun *run)
{
    static const MachineState machine = {read_register, write_register, load, store, jump, compute};
    PatternRun pattern = {.run = run};
    MachineValue results[2];
    execution_begin(&pattern.execution, run->state.domain, run->state.module, &machine);
    FOR_EACH_STEP (step, run->rewrite) {
        if (step->kind != TREE_ASSIGN)
            run_instruction(&pattern, step, 0, results);
        else if (step->variable)
            pattern.named[step->variable] = run_operand(&pattern, step + 1, 0);
        else
            *physical_state(run, (Register)step->number) =
                run_operand(&pattern, step + 1,
                            physical_bits(run->state.module->target, (Register)step->number))
                    .value;
    }
    const GenericSignature *signature = generic_signature(run->rewrite->opcode);
    unsigned position = 0;
    FOR_EACH_RESULT (tree, run->rewrite) {
        if (tree->kind == TREE_INSTRUCTION && tree->opcode >= FIRST_TARGET_OPCODE &&
            target_opcode(run->state.module->target, tree->opcode)->signature->def_count == 2) {
            run_instruction(&pattern, tree, 0, results);
            deliver(run, 0, results[0]);
            deliver(run, 1, results[1]);
        } else {
            uint32_t bits = type_bits(run->typing->types[signature->slots[position]]);
            deliver(run, position++, run_operand(&pattern, tree, bits));
        }
    }
}
