/* Runs the right side of a combine, with the types and casts that combiner/build_result.c gives it. */
#include "rulecheck/prove/rewrite_run.h"

typedef struct TypedValue {
    Symbolic value;
    Type type;
    bool is_open; /* The value has undefined bits, which may differ at each use. */
} TypedValue;

typedef struct CombineRun {
    RewriteRun *run;
    bool is_open[MOST_VARIABLES], is_read[MOST_VARIABLES];
} CombineRun;

static TypedValue run_value(CombineRun *combine, const TreeNode *node, Type wanted);

static TypedValue malformed(RewriteRun *run, Opcode opcode, Type type)
{
    Domain *d = run->state.domain;
    add_fault(run, number(d, 1, 1), "the right side makes a %s whose types do not fit",
              shared_opcodes[opcode].name.data);
    return (TypedValue){not_poison(d, number(d, type_bits(type), 0)), type};
}

static TypedValue run_instruction(CombineRun *combine, const TreeNode *node, Type wanted)
{
    RewriteRun *run = combine->run;
    Domain *d = run->state.domain;
    Instance instance = {{.opcode = node->opcode}};
    Type *types = instance.query.types;
    infer_types(&run->scope, node, wanted, types);
    Symbolic sources[4] = {0}, results[2];
    const uint8_t *slot = &generic_signature(node->opcode)->slots[1];
    const TreeNode *immediate = NULL;
    Bits value = {0};
    uint32_t count = 0, bits = type_bits(types[0]);
    bool is_valid = true, is_open = false;
    FOR_EACH_TREE_OPERAND (operand, node) {
        if (*slot <= SLOT_T2) {
            TypedValue source = run_value(combine, operand, types[*slot]);
            sources[count++] = source.value;
            is_valid &= source.type == types[*slot];
            is_open |= source.is_open;
        } else {
            value = evaluate_expression(&run->evaluator, immediate = operand);
        }
        slot++;
    }
    if (node->opcode == G_CONSTANT)
        return (TypedValue){not_poison(d, resized(d, value, bits, true)), types[0]};
    if (is_valid && opcode_is(node->opcode, RESIZES) && types[0] == types[1])
        return (TypedValue){sources[0], types[0], is_open};
    if (opcode_is(node->opcode, RESIZES) && bits < type_bits(types[1]))
        instance.query.opcode = G_TRUNC;
    Opcode opcode = instance.query.opcode;
    /* G_SEXT_INREG of an s1 is invalid MIR, but the combiner never builds it. */
    bool extends_bit = opcode == G_SEXT_INREG && types[0] == s1;
    if (!is_valid || (!extends_bit && !is_valid_instance(run->factory, &instance)))
        return malformed(run, opcode, types[0]);
    Bits is_in_range = compute_operation(run, (Operation){opcode, node->flags, {bits}}, sources, count,
                                         immediate, value, results);
    if (opcode == G_SEXT_INREG) {
        Bits keeps_all = inverted(d, less(d, value, number(d, 64, bits), true));
        results[0] = guarded(d, keeps_all, sources[0], results[0]);
        is_in_range = either(d, is_in_range, keeps_all);
    }
    if (immediate)
        add_fault(run, inverted(d, is_in_range), "the right side makes a %s whose immediate is out of range",
                  shared_opcodes[opcode].name.data);
    return (TypedValue){results[0], types[0],
                        opcode != G_FREEZE && (is_open || opcode == G_ANYEXT || opcode == G_IMPLICIT_DEF)};
}

static TypedValue run_value(CombineRun *combine, const TreeNode *node, Type wanted)
{
    RewriteRun *run = combine->run;
    Domain *d = run->state.domain;
    if (node->kind == TREE_INSTRUCTION)
        return run_instruction(combine, node, wanted);
    if (node->kind != TREE_VARIABLE) {
        Type type = wanted ? wanted : run->scope.fallback;
        return (TypedValue){
            not_poison(d, resized(d, evaluate_expression(&run->evaluator, node), type_bits(type), true)),
            type};
    }
    unsigned variable = node->variable;
    if (combine->is_open[variable] && combine->is_read[variable])
        give_up(run, G_FREEZE, "is needed where a value with undefined bits is used twice", 1);
    combine->is_read[variable] = true;
    return (TypedValue){run->values[variable], run->scope.variables[variable], combine->is_open[variable]};
}

void run_combine_result(RewriteRun *run)
{
    CombineRun combine = {run};
    FOR_EACH_STEP (step, run->rewrite) {
        TypedValue named = run_value(&combine, step + 1, NO_TYPE);
        run->values[step->variable] = named.value;
        run->scope.variables[step->variable] = named.type;
        combine.is_open[step->variable] = named.is_open;
    }
    unsigned position = 0;
    FOR_EACH_RESULT (tree, run->rewrite) {
        Type type = run->typing->types[generic_signature(run->rewrite->opcode)->slots[position]];
        TypedValue result = run_value(&combine, tree, type);
        run->right.results[position++] = result.value;
        if (result.type != type)
            add_fault(run, number(run->state.domain, 1, 1), "the right side has another type than the left");
    }
}
