/* Builds the right side of a combine that has matched, through the builder, which folds and reuses as it
 * goes. */
#include "combiner/rewriter.h"

#include "mir/rewrite/types.h"
#include "mir/text/error.h"
#include "mir/verify/verify.h"
#include "support/attempt.h"

typedef struct ResultBuilder {
    Builder *builder;
    Match *match;
    const Rewrite *combine;
    TypeScope scope;
} ResultBuilder;

static Register refuse(const ResultBuilder *result, const char *reason)
{
    const Rewrite *combine = result->combine;
    return fail_on(result->builder->function, result->match->root, NULL,
                   "the combine %s, at %s:%u, cannot rewrite this: %s", rewrite_name(combine),
                   rewrite_file(combine), combine->line, reason);
}

/* The builder's folds trust their input, so what a user's combine asks for is verified first. */
static void verify_desc(const ResultBuilder *result, const InstrDesc *desc)
{
    Function *function = result->builder->function;
    bool records_changes = function->records_changes;
    function->records_changes = false;
    Instruction *trial = build_unfolded(result->builder, desc);
    Text error;
    Attempt attempt = attempt_begin(function->context);
    if (!function->context->failed)
        verify_instruction(function, trial);
    bool is_valid = attempt_end(attempt, &function->arena, &error);
    instruction_erase(function, trial);
    function->records_changes = records_changes;
    const char *after_function = is_valid || !error.data ? NULL : strstr(error.data, ": ");
    if (!is_valid)
        refuse(result, after_function ? after_function + 2 : "it makes a malformed instruction");
}

static Register build_value(ResultBuilder *result, const TreeNode *value, Type wanted);

static Register build_instruction_tree(ResultBuilder *result, const TreeNode *node, Type wanted)
{
    Builder *b = result->builder;
    Type types[MOST_TYPE_INDICES];
    infer_types(&result->scope, node, wanted, types);
    InstrDesc desc = {node->opcode, node->flags, types[0]};
    /* Slot 0 is the result. A slot up to SLOT_T2 is a register's type index, and any other is an
     * immediate. */
    const uint8_t *slot = &generic_signature(node->opcode)->slots[1];
    FOR_EACH_TREE_OPERAND (operand, node) {
        if (*slot <= SLOT_T2)
            desc.sources[desc.source_count++] = build_value(result, operand, types[*slot]);
        else
            desc.immediate = match_evaluate(result->match, operand);
        slot++;
    }
    if (opcode_has_signature(desc.opcode, SIGNATURE_COMPARE) && (uint64_t)desc.immediate > FCMP_TRUE &&
        (desc.immediate < ICMP_EQ || desc.immediate > ICMP_SLE))
        return refuse(result, "it computes a number that is no condition");
    /* One row serves all widths, so a cast extends, truncates or does nothing, as its types need. */
    if (opcode_is(desc.opcode, RESIZES) && types[0] == type_of(b, desc.sources[0]))
        return desc.sources[0];
    if (opcode_is(desc.opcode, RESIZES) && type_bits(types[0]) < bits_of(b, desc.sources[0]))
        desc.opcode = G_TRUNC;
    if (desc.opcode == G_SEXT_INREG && desc.immediate >= type_bits(types[0]))
        return desc.sources[0];
    if (!result->combine->is_built_in && desc.opcode != G_CONSTANT)
        verify_desc(result, &desc);
    return build_from_desc(b, &desc);
}

static Register build_value(ResultBuilder *result, const TreeNode *value, Type wanted)
{
    if (value->kind == TREE_VARIABLE)
        return result->match->operands[value->variable].reg;
    if (value->kind == TREE_INSTRUCTION)
        return build_instruction_tree(result, value, wanted);
    return build_constant(result->builder, wanted ? wanted : result->scope.fallback,
                          match_evaluate(result->match, value));
}

bool build_right_side(Rewriter *rewriter, const Rewrite *combine, Value results[2])
{
    Function *function = rewriter->function;
    Match *match = &rewriter->match;
    ResultBuilder result = {
        &rewriter->builder, match, combine, {function->module, type_at(function, match->root, 0)}};
    for (const TreeNode *node = rewrite_nodes(combine); node < rewrite_nodes(combine) + combine->guard;
         node++)
        if (node->variable && match->operands[node->variable].kind == OPERAND_REGISTER)
            result.scope.variables[node->variable] =
                register_type(function, match->operands[node->variable].reg);
    FOR_EACH_STEP (step, combine) {
        Register named = build_value(&result, step + 1, NO_TYPE);
        match->operands[step->variable] = register_operand(named, 0);
        result.scope.variables[step->variable] = register_type(function, named);
    }
    uint32_t position = 0;
    FOR_EACH_RESULT (tree, combine) {
        Type type = type_at(function, match->root, position);
        results[position] = build_value(&result, tree, type);
        if (register_type(function, results[position++]) != type)
            refuse(&result, "its result has another type");
    }
    return !function->context->failed;
}
