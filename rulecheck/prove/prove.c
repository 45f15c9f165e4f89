/* `gisel-rules prove`: lists what the caller wants proved, and reports a result for each. The goals are the
 * legalization of an opcode at a type, the combines and the patterns. */
#include "legalizer/file/type_text.h"
#include "rulecheck/prove/prover.h"
#include "rulecheck/prove/user_actions.h"
#include "support/caller.h"

#include <gisel/analysis.h>

typedef struct ProofGoal {
    gisel_proof_kind kind;
    Opcode opcode;
    Type type;              /* For a legalization goal. */
    const Rewrite *rewrite; /* For a combine or a pattern. */
} ProofGoal;

typedef struct ProofPlan {
    Prover *prover;
    Rules *rules;
    Arena arena;
    ARRAY(Opcode) opcodes; /* Those that the caller has named, in order. */
    Table names;           /* The rewrites that the caller has named. */
    ARRAY(ProofGoal) goals;
} ProofPlan;

static const RewriteTable *rewrites_of(const ProofPlan *plan, gisel_proof_kind kind)
{
    static const RewriteTable none;
    const Target *target = plan->rules->module->target;
    const RewriteTable *table = kind == GISEL_PROVE_COMBINES ? target->combines : target->patterns;
    return table ? table : &none;
}

static bool is_named_opcode(const ProofPlan *plan, Opcode opcode)
{
    for (uint32_t i = 0; i < plan->opcodes.count; i++)
        if (plan->opcodes.items[i] == opcode)
            return true;
    return false;
}

static bool choose_opcode(ProofPlan *plan, Opcode opcode)
{
    unsigned kinds = plan->prover->options.kinds;
    if (!opcode_is(opcode, GENERIC) || (kinds <= GISEL_PROVE_LEGALIZATION && !is_provable(opcode)))
        return fail(plan->arena.context, NOWHERE,
                    "%s is no computation, load or store, and only their legalization can be proved",
                    opcode_is(opcode, GENERIC) ? shared_opcodes[opcode].name.data : "the opcode");
    return is_named_opcode(plan, opcode) || ARRAY_PUSH(&plan->arena, plan->opcodes, opcode);
}

static bool choose_type(ProofPlan *plan, Type type)
{
    sample_add(&plan->prover->types, type);
    return is_provable_type(type) ||
           fail(plan->arena.context, NOWHERE, "a width to prove must be from 1 to %d", MOST_PROVED_BITS);
}

/* A word names rewrites, or else the opcodes of a user's action, or else an opcode or a type. */
static bool choose_by_word(ProofPlan *plan, Text word)
{
    Nearest nearest = {word};
    bool is_found = false;
    for (gisel_proof_kind kind = GISEL_PROVE_COMBINES; kind <= GISEL_PROVE_PATTERNS; kind *= 2) {
        const RewriteTable *table = rewrites_of(plan, kind);
        for (uint32_t i = 0; i < table->rows.count; i++) {
            nearest_offer(&nearest, text_of(rewrite_name(&table->rows.items[i])));
            is_found |= text_is(word, rewrite_name(&table->rows.items[i]));
        }
    }
    TableEntry *entry = is_found ? table_insert(&plan->arena, &plan->names, word) : NULL;
    if (entry)
        entry->value = plan;
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++) {
        FOR_EACH_RULE (at, plan->rules, opcode) {
            if (!is_users_action(at.rule))
                continue;
            nearest_offer(&nearest, text_of(at.rule->expr->name));
            is_found |= text_is(word, at.rule->expr->name) && choose_opcode(plan, opcode);
        }
    }
    if (is_found || plan->arena.context->failed)
        return !plan->arena.context->failed;
    if (text_starts_with(word, "G_")) {
        Opcode opcode = gisel_rules_opcode_named(plan->rules, word.data);
        return opcode && choose_opcode(plan, opcode);
    }
    if (word.length > 1 && (*word.data == '<' || (strchr("spv", *word.data) && is_digit(word.data[1])))) {
        plan->rules->place = (RulePlace){0};
        Type type = read_type_text(plan->rules, word);
        return type && choose_type(plan, type);
    }
    return fail_unknown(plan->arena.context, NOWHERE, "pattern, combine or expansion", &nearest);
}

static bool read_choices(ProofPlan *plan)
{
    Context *context = plan->arena.context;
    const gisel_prove_options *options = &plan->prover->options;
    if (!is_list_given(context, options->opcodes, options->opcode_count, "the opcodes") ||
        !is_list_given(context, options->widths, options->width_count, "the widths") ||
        !are_strings_given(context, options->words, options->word_count, "the words"))
        return false;
    for (size_t i = 0; i < options->opcode_count && !context->failed; i++)
        choose_opcode(plan, options->opcodes[i]);
    for (size_t i = 0; i < options->width_count && !context->failed; i++)
        choose_type(plan, scalar_type(MIN(options->widths[i], MOST_PROVED_BITS + 1)));
    for (size_t i = 0; i < options->word_count && !context->failed; i++)
        choose_by_word(plan, text_of(options->words[i]));
    return !context->failed;
}

static bool wants_everything(const ProofPlan *plan)
{
    return !plan->opcodes.count && !plan->names.count;
}

static InstanceList instances_for(const ProofPlan *plan, Arena *arena, Opcode opcode, Type type)
{
    return instances_of(arena, &plan->prover->factory, opcode, type, is_named_opcode(plan, opcode));
}

static void plan_legalization(ProofPlan *plan, Opcode opcode)
{
    SampleList types = plan->prover->types;
    if (!types.count) {
        types = (SampleList){{s1, s8, scalar_type(13), s16, s32, scalar_type(33), s64, s128,
                              vector_type(3, s8), vector_type(2, s32)},
                             .count = 10};
        add_types_of_user_actions(plan->rules, opcode, &types);
    }
    Arena arena = arena_make(plan->arena.context);
    for (uint32_t i = 0; i < types.count && is_provable(opcode); i++) {
        if (is_provable_type(types.items[i]) &&
            has_instances(&arena, &plan->prover->factory, opcode, types.items[i]))
            ARRAY_PUSH(&plan->arena, plan->goals,
                       (ProofGoal){GISEL_PROVE_LEGALIZATION, opcode, types.items[i]});
        arena_clear(&arena);
    }
}

static void plan_rewrites(ProofPlan *plan, gisel_proof_kind kind)
{
    const RewriteTable *table = rewrites_of(plan, kind);
    unsigned kinds = plan->prover->options.kinds;
    Table listed = {0}; /* A hook has a row for each of its opcodes. */
    for (uint32_t i = 0; i < table->rows.count; i++) {
        const Rewrite *row = &table->rows.items[i];
        bool is_wanted =
            table_find(&plan->names, text_of(rewrite_name(row)))
                ? !kinds || (kinds & kind)
                : (kinds & kind) && (wants_everything(plan) || is_named_opcode(plan, row->opcode));
        TableEntry *entry =
            is_wanted ? table_insert(&plan->arena, &listed, text_of(rewrite_name(row))) : NULL;
        if (entry && !entry->value) {
            entry->value = plan;
            ARRAY_PUSH(&plan->arena, plan->goals, (ProofGoal){kind, row->opcode, .rewrite = row});
        }
    }
}

static bool wants_legalization(const ProofPlan *plan)
{
    return !plan->prover->options.kinds || (plan->prover->options.kinds & GISEL_PROVE_LEGALIZATION);
}

static void plan_goals(ProofPlan *plan)
{
    for (uint32_t i = 0; i < plan->opcodes.count && wants_legalization(plan); i++)
        plan_legalization(plan, plan->opcodes.items[i]);
    for (Opcode opcode = 0;
         opcode < SHARED_OPCODE_COUNT && wants_legalization(plan) && wants_everything(plan); opcode++)
        plan_legalization(plan, opcode);
    plan_rewrites(plan, GISEL_PROVE_COMBINES);
    plan_rewrites(plan, GISEL_PROVE_PATTERNS);
}

/* A type as one word, which can stand in a file name. */
static const char *type_word(Arena *arena, Type type)
{
    Type element = type_element(type);
    Text lanes = type_is_vector(type) ? arena_format(arena, "v%u", type_lanes(type)) : TEXT("");
    return arena_format(arena, "%.*s%c%u", TEXT_FORMAT(lanes), type_is_pointer(element) ? 'p' : 's',
                        type_is_pointer(element) ? type_address_space(element) : type_bits(element))
        .data;
}

/* Proves one goal and reports the result. Returns whether to go on to the next goal. */
static bool prove_goal(const ProofPlan *plan, uint32_t index)
{
    Prover *prover = plan->prover;
    const ProofGoal *goal = &plan->goals.items[index];
    const char *opcode_name = shared_opcodes[goal->opcode].name.data;
    Arena arena = arena_make(prover->context);
    prover->proof = (gisel_proof){sizeof(gisel_proof),
                                  goal->opcode,
                                  opcode_name,
                                  type_element_bits(goal->type),
                                  .number = index + 1,
                                  .total = plan->goals.count,
                                  .kind = goal->kind,
                                  .name = goal->rewrite ? rewrite_name(goal->rewrite) : opcode_name,
                                  .type_name = goal->rewrite ? "" : type_word(&arena, goal->type)};
    prover->is_solver_stuck = false;
    prover->script_count = 0;
    prover->explanation.length = 0;
    if (goal->rewrite)
        prove_rewrite(prover, goal->rewrite);
    else
        prove_legalization(prover, instances_for(plan, &arena, goal->opcode, goal->type));
    prover->proof.explanation = buffer_string(&prover->explanation);
    bool goes_on = !prover->context->failed &&
                   (!prover->options.report || prover->options.report(prover->options.user, &prover->proof));
    arena_clear(&arena);
    return goes_on;
}

static bool is_tried(const ProofPlan *plan, Opcode opcode, const Rule *rule)
{
    bool is_reached = false;
    for (uint32_t i = 0; i < plan->goals.count && !is_reached; i++) {
        const ProofGoal *goal = &plan->goals.items[i];
        if (goal->rewrite || goal->opcode != opcode)
            continue;
        Arena arena = arena_make(plan->arena.context);
        InstanceList instances = instances_for(plan, &arena, opcode, goal->type);
        for (uint32_t j = 0; j < instances.count && !is_reached; j++)
            is_reached = legalization_takes_rule(&plan->prover->factory, &instances.items[j], rule);
        arena_clear(&arena);
    }
    return is_reached;
}

static void warn_of_untried_actions(const ProofPlan *plan)
{
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT && wants_legalization(plan); opcode++) {
        FOR_EACH_RULE (at, plan->rules, opcode) {
            if (is_users_action(at.rule) && (wants_everything(plan) || is_named_opcode(plan, opcode)) &&
                !is_tried(plan, opcode, at.rule))
                warn(plan->arena.context, at.rule->place.location,
                     "%s is neither proved nor tested for %s: no instruction that was judged came to this "
                     "rule",
                     at.rule->expr->name, shared_opcodes[opcode].name.data);
        }
    }
}

static void prove_goals(const ProofPlan *plan)
{
    const gisel_prove_options *options = &plan->prover->options;
    for (uint32_t i = 0; i < plan->goals.count; i++)
        if ((!options->wants || options->wants(options->user, i + 1, plan->goals.count)) &&
            !prove_goal(plan, i))
            return;
    warn_of_untried_actions(plan);
}

bool gisel_module_prove(gisel_module *module, const gisel_prove_options *options)
{
    if (!module_begin(module))
        return false;
    Context *context = module->context;
    Prover prover = {.context = context, .explanation = buffer_make(context)};
    Rules *rules = TAKE_OPTIONS(context, &prover.options, options) ? module_rules(module) : NULL;
    ProofPlan plan = {&prover, rules, arena_make(context)};
    if (rules && read_choices(&plan)) {
        prover.image = image_make(module);
        if (harness_factory_open(&prover.factory, module, rules))
            plan_goals(&plan);
        if (!context->failed)
            prove_goals(&plan);
        harness_factory_close(&prover.factory);
        arena_clear(&prover.image.arena);
    }
    arena_clear(&plan.arena);
    buffer_release(&prover.explanation);
    return !context->failed;
}
