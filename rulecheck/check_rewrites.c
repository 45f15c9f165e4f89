/* Finds shadowed rows by subsumption of their left sides, and says what an incomplete description lacks. */
#include "rulecheck/check_rewrites.h"

#include "codegen/mc/target_mc.h"
#include "isel/select.h"
#include "regbank/regbank.h"
#include "support/attempt.h"

/* A row is compared only with this many of its opcode's first rows, which keeps the time linear. */
enum { MOST_COMPARED_ROWS = 1024 };

/* The state of a subsumption test, which matches a general left side against a special one as if the latter
 * were an instruction. */
typedef struct Subsumption {
    unsigned swaps;
    bool compares_operands; /* The general side has a guard, or a variable that occurs twice. */
    const TreeNode *bound[MOST_VARIABLES]; /* By variable of the general side: the node that it stands for. */
} Subsumption;

static bool range_contains(NumberRange outer, NumberRange inner)
{
    unsigned magnitude = inner.signedness == RANGE_SIGNED ? inner.bits - 1U : inner.bits;
    int64_t least = inner.signedness == RANGE_UNSIGNED ? 0 : (int64_t)~low_mask(inner.bits - 1U);
    uint64_t most = low_mask(MIN(magnitude, 63)) & ~low_mask(inner.scale_log2);
    return outer.scale_log2 <= inner.scale_log2 && range_holds(outer, least) &&
           range_holds(outer, (int64_t)most);
}

static bool is_wildcard(const TreeNode *node)
{
    return node->kind == TREE_ANY && !node->class_id;
}

static bool subsumes(Subsumption *state, const TreeNode *general, const TreeNode *special)
{
    if (general->kind == TREE_SAME)
        return special->variable && state->bound[general->variable]->variable == special->variable;
    state->bound[general->variable] = special;
    if (general->kind != TREE_INSTRUCTION && general->class_id && general->class_id != special->class_id)
        return false;
    switch (general->kind) {
    case TREE_ANY: return true;
    case TREE_ADDRESS: return true; /* At worst the pointer is the base, and the offset is 0. */
    case TREE_NUMBER: return special->kind == TREE_NUMBER && special->number == general->number;
    case TREE_CONSTANT:
        if (special->kind == TREE_NUMBER)
            return range_holds(general->range, special->number);
        return special->kind == TREE_CONSTANT && range_contains(general->range, special->range);
    default: break;
    }
    if (special->kind != TREE_INSTRUCTION || special->opcode != general->opcode ||
        (general->flags & ~special->flags) || (general->bits && general->bits != special->bits) ||
        (general->memory_bits && general->memory_bits != special->memory_bits))
        return false;
    const TreeNode *first = general + 1, *other = special + 1;
    /* An instruction that commutes matches two forms, and the general one must cover both. */
    if (special->swap_bit && !general->swap_bit &&
        (state->compares_operands || !is_wildcard(first) || !is_wildcard(next_sibling(first))))
        return false;
    if (state->swaps & general->swap_bit)
        return subsumes(state, first, next_sibling(other)) && subsumes(state, next_sibling(first), other);
    FOR_EACH_TREE_OPERAND (operand, general) {
        if (!subsumes(state, operand, other))
            return false;
        other = next_sibling(other);
    }
    return true;
}

/* Whether two expressions are the same, but for the names of their variables. */
static bool is_same_test(const Subsumption *state, const TreeNode *general, const TreeNode *special)
{
    if (general->size != special->size)
        return false;
    for (const TreeNode *a = general, *b = special; a < next_sibling(general); a++, b++) {
        bool has_variable =
            a->number && (a->kind == TREE_VALUE || a->kind == TREE_QUERY || a->kind == TREE_PREDICATE);
        const TreeNode *bound = has_variable ? state->bound[a->number] : NULL;
        int64_t number = !has_variable                          ? a->number
                         : bound && bound->kind != TREE_ADDRESS ? bound->variable
                                                                : -1;
        if (a->kind != b->kind || a->opcode != b->opcode || number != b->number)
            return false;
    }
    return true;
}

/* A sufficient test: each conjunct of the conclusion is a conjunct of the premise. */
static bool implies(const Subsumption *state, const TreeNode *premise, const TreeNode *conclusion)
{
    if (conclusion->kind == TREE_OPERATOR && conclusion->opcode == EXPR_LOGICAL_AND)
        return implies(state, premise, conclusion + 1) &&
               implies(state, premise, next_sibling(conclusion + 1));
    if (premise->kind == TREE_OPERATOR && premise->opcode == EXPR_LOGICAL_AND)
        return implies(state, premise + 1, conclusion) ||
               implies(state, next_sibling(premise + 1), conclusion);
    return is_same_test(state, conclusion, premise);
}

static bool features_imply(const Target *target, FeatureTest premise, FeatureTest conclusion)
{
    FeatureSet present = premise.wanted;
    for (uint32_t i = 0; i < target->features.count; i++)
        if (target->features.items[i].bit & premise.wanted)
            present |= target->features.items[i].implied;
    return !(conclusion.wanted & ~present) && !(conclusion.unwanted & ~premise.unwanted);
}

static bool shadows(const Target *target, const Rewrite *general, const Rewrite *special)
{
    if (general->hook || special->hook || (general->class_id && general->class_id != special->class_id) ||
        (general->type && general->type != special->type))
        return false;
    bool compares_operands = rewrite_guard(general);
    for (uint32_t i = 0; i < general->guard; i++)
        compares_operands |= rewrite_nodes(general)[i].kind == TREE_SAME;
    const TreeNode *guard = rewrite_guard(general), *other = rewrite_guard(special);
    for (unsigned swaps = 0; swaps <= general->swap_mask; swaps++) {
        Subsumption state = {swaps, compares_operands};
        if (subsumes(&state, rewrite_nodes(general), rewrite_nodes(special)) &&
            (!guard || (other && implies(&state, other, guard))))
            return features_imply(target, special->when, general->when);
    }
    return false;
}

const Rewrite *shadowing_row(const Target *target, const RewriteTable *table, const Rewrite *row)
{
    const Rewrite *first = &table->rows.items[table->starts[row->opcode]];
    for (const Rewrite *earlier = first; earlier < row && earlier - first < MOST_COMPARED_ROWS; earlier++)
        if (strcmp(rewrite_file(earlier), rewrite_file(row)) == 0 && shadows(target, earlier, row))
            return earlier;
    return NULL;
}

bool select_harness(Function *function)
{
    Text error;
    function->is_legalized = true;
    Attempt attempt = attempt_begin(function->context);
    if (select_banks(function, false))
        select_instructions(function);
    return attempt_end(attempt, &function->arena, &error);
}

bool take_next_condition(Instance *instance)
{
    bool is_float = instance->query.opcode == G_FCMP;
    if (!is_float && instance->query.opcode != G_ICMP)
        return false;
    instance->immediate = instance->has_immediate ? instance->immediate + 1
                          : is_float              ? FCMP_FALSE + 1
                                                  : ICMP_EQ;
    instance->has_immediate = true;
    return is_float ? instance->immediate < FCMP_TRUE : instance->immediate <= ICMP_SLE;
}

/* Prints a note with the instructions that users' patterns emit and that lack a `means`, or else a syntax. */
static void put_incomplete_instructions(Buffer *out, const Target *target, bool is_of_means, const char *note)
{
    Arena arena = arena_make(out->context);
    bool *is_named = ARENA_ARRAY(&arena, bool, target->opcodes.count + 1);
    size_t start = out->length;
    for (uint32_t i = 0; is_named && i < target->patterns->rows.count; i++) {
        const Rewrite *row = &target->patterns->rows.items[i];
        for (uint32_t j = row->steps; !row->is_built_in && j < row->nodes.count; j++) {
            Opcode opcode = rewrite_nodes(row)[j].opcode;
            if (rewrite_nodes(row)[j].kind != TREE_INSTRUCTION || opcode < FIRST_TARGET_OPCODE ||
                is_named[opcode - FIRST_TARGET_OPCODE])
                continue;
            if (is_of_means ? target_opcode(target, opcode)->means != NULL
                            : form_of(target->mc, opcode)->syntax || target->mc->lower)
                continue;
            is_named[opcode - FIRST_TARGET_OPCODE] = true;
            put_format(out, "%s %.*s", out->length == start ? note : ",",
                       TEXT_FORMAT(opcode_name(target, opcode)));
        }
    }
    put_string(out, out->length == start ? "" : "\n");
    arena_clear(&arena);
}

void put_missing_parts(Buffer *out, const Target *target)
{
    if (!target->patterns) {
        put_string(
            out,
            "note: to select instructions, add 'classes', 'convention', 'instructions' and 'patterns'\n");
        return;
    }
    if (!target->patterns->rows.count)
        put_string(out, "note: to select instructions, add 'patterns'\n");
    put_incomplete_instructions(out, target, true,
                                "note: to prove patterns and run selected code, give a 'means' to");
    if (!target->convention) {
        put_string(out, "note: to select calls, arguments and returns, add a 'convention'\n");
    } else if (!target->codegen) {
        put_format(out, "note: to allocate registers and lay out frames, add %s%s'codegen'\n",
                   target->classes.items[1].copy ? "" : "'moves' that copy, spill and reload, ",
                   target->jump ? "" : "a pattern that makes a jump of G_BR, ");
    } else if (!target->mc) {
        put_string(out, "note: to write assembly and objects, add 'output', and 'bits' and a 'syntax' for "
                        "each instruction\n");
    } else {
        put_incomplete_instructions(out, target, false,
                                    "note: to write assembly and objects, give 'bits' and a 'syntax' to");
    }
}
