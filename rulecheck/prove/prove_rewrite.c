/* Decides whether a combine or a pattern preserves semantics. For each typing (typings.h) it runs the
 * obligation (rewrite_run.h) on a few test inputs, gives its formula to the solver, and falls back on more
 * test inputs if the solver gives no answer. */
#include "exec/host/floating.h"
#include "exec/interpreter/stimulus.h"
#include "mir/text/print.h"
#include "rulecheck/prove/prover.h"
#include "rulecheck/prove/rewrite_run.h"

/* How many typings prove_together puts into one solver query. */
enum { TYPINGS_PER_QUESTION = 12 };

typedef ARRAY(Bits) InputList;

/* NumberDomain evaluates the obligation on concrete values, and FormulaDomain on SMT terms. Each supplies
 * inputs from its list in order, and appends a new input when the list is exhausted. */
typedef struct NumberDomain {
    Domain domain;
    InputList *inputs;
    uint32_t next;
    const Stimulus *stimulus; /* Without it, a new input is zero. */
} NumberDomain;

typedef struct FormulaDomain {
    Smt smt;
    InputList inputs;
    uint32_t first, next; /* A run takes the inputs from `first` on. */
} FormulaDomain;

typedef struct RewriteProver {
    Prover *prover;
    Arena *arena;
    RewriteRun blank; /* What every run at the current typing starts from. */
    Stimulus stimulus;
    uint32_t agreeing; /* The tests at this typing to which the rewrite applied. */
    bool ever_applies;
    bool has_run; /* At some typing that is only tested, a test has met the guard. */
    Buffer *out;
} RewriteProver;

/* Returns the next concrete input. Guards often require zero, small or equal values, which uniform random
 * values would rarely give. So of 8 new inputs, on average 2 are zero, 1 repeats an earlier input, 1 is small
 * (1, or below 48), and 4 come from the stimulus generator. */
static Bits next_number(Domain *d, uint32_t bits)
{
    NumberDomain *numbers = (NumberDomain *)d;
    InputList *inputs = numbers->inputs;
    if (numbers->next < inputs->count)
        return inputs->items[numbers->next++];
    Wide value = wide_zero(bits);
    uint64_t random = numbers->stimulus ? mix(numbers->stimulus->seed, ~(uint64_t)numbers->next) : 0;
    if (random % 8 == 2 && inputs->count)
        value = wide_extract(d->arena, inputs->items[random / 8 % inputs->count], 0, bits, true);
    else if (random % 8 == 3)
        value = wide_from_unsigned(d->arena, bits, random / 8 % 2 ? 1 : random / 16 % 48);
    else if (random % 8 > 3)
        value = stimulus_value(d->arena, numbers->stimulus, numbers->next, scalar_type(bits));
    numbers->next += ARRAY_PUSH(d->arena, *inputs, value) ? 1 : 0;
    return value;
}

static Bits next_variable(Domain *d, uint32_t bits)
{
    FormulaDomain *formulas = (FormulaDomain *)d;
    if (formulas->next == formulas->inputs.count &&
        !ARRAY_PUSH(d->arena, formulas->inputs, smt_variable(&formulas->smt, "in", formulas->next, bits)))
        return number(d, bits, 0);
    return formulas->inputs.items[formulas->next++];
}

/* Evaluates a floating-point operation on concrete values. A result with unspecified bits counts as
 * poison. */
static bool compute_float(Domain *d, const Operation *operation, Outcome *outcome)
{
    FloatOutcome computed = {0};
    if (!float_semantics_of(d->arena, operation, &computed))
        return false;
    memcpy(outcome->results, computed.results, sizeof computed.results);
    outcome->is_poison = number(d, 1, computed.is_poison || !wide_is_zero(computed.unspecified[0]));
    return true;
}

/* Models a floating-point operation by uninterpreted functions. Each pair of opcode and immediate has 16
 * function numbers. Offsets 0 and 1 give the results. Offset 2, plus 4 for nnan and 8 for ninf, gives the
 * poison bit, so the flags affect only poison. */
static bool name_float(Domain *d, const Operation *operation, Outcome *outcome)
{
    uint32_t function =
        ((uint32_t)operation->immediate * SHARED_OPCODE_COUNT + (uint32_t)operation->opcode) * 16;
    for (uint32_t i = 0; i < 2 && operation->result_bits[i]; i++)
        outcome->results[i] =
            smt_uninterpreted((Smt *)d, function + i, operation->result_bits[i], operation->sources);
    function += (operation->flags & FLAG_NNAN ? 4U : 0U) + (operation->flags & FLAG_NINF ? 8U : 0U);
    Bits sources[] = {operation->sources[0], operation->sources[1], outcome->results[0]};
    outcome->is_poison = smt_uninterpreted((Smt *)d, function + 2, 1, sources);
    return true;
}

/* Returns the first violation on these inputs, or NULL. */
static const Violation *run_on_numbers(const RewriteProver *proof, Arena *arena, InputList *inputs,
                                       const Stimulus *stimulus, RewriteRun *run)
{
    NumberDomain numbers = {concrete_domain(arena), inputs, .stimulus = stimulus};
    numbers.domain.junk = next_number;
    numbers.domain.is_concrete = false;
    *run = proof->blank;
    run->compute_floating = compute_float;
    run_rewrite(run, &numbers.domain);
    for (uint32_t i = 0; i < run->violations.count && run->matches.word && !run->unsupported; i++)
        if (run->violations.items[i].is_present.word)
            return &run->violations.items[i];
    return NULL;
}

/* ---- Counterexamples ---- */

typedef struct Counterexample {
    const RewriteProver *proof;
    InputList *inputs;
} Counterexample;

static bool still_violates(void *test)
{
    const Counterexample *example = test;
    Arena scratch = arena_make(example->proof->arena->context);
    bool violates = run_on_numbers(example->proof, &scratch, example->inputs, NULL, &(RewriteRun){0});
    arena_clear(&scratch);
    return violates;
}

static void put_value(Buffer *out, Symbolic value)
{
    if (value.is_poison.word)
        put_string(out, "poison");
    else
        put_hex_number(out, value.bits);
}

static const char name_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/* Prints the variable whose name comes next in `text`, and returns what follows the name. */
static const char *put_variable(Buffer *out, const RewriteRun *run, const char *text, unsigned variable,
                                bool is_condition, const char **separator)
{
    text += strcspn(text, name_characters);
    size_t length = strspn(text, name_characters);
    Symbolic value = run->values[variable];
    put_format(out, "%s%.*s", *separator, (int)length, text);
    *separator = ", ";
    if (run->scope.variables[variable]) {
        put_char(out, ':');
        print_type(out, run->scope.variables[variable]);
    }
    put_string(out, " = ");
    if (is_condition) {
        put_string(out, condition_name((Condition)value.bits.word));
        return text + length;
    }
    put_value(out, value);
    /* Decimal is added for negative values, and for untyped immediates from 8 to 255, which are probably bit
     * counts. */
    bool is_count = !run->scope.variables[variable] && wide_active_bits(value.bits) > 3 &&
                    wide_active_bits(value.bits) <= 8;
    if (is_count || (!value.is_poison.word && value.bits.bits > 1 && wide_is_negative(value.bits))) {
        put_string(out, " (");
        put_wide(out, value.bits, true);
        put_char(out, ')');
    }
    return text + length;
}

static void put_inputs(Buffer *out, const RewriteRun *run)
{
    const Rewrite *rewrite = run->rewrite;
    const char *separator = "with ";
    for (const TreeNode *node = rewrite_nodes(rewrite); node < rewrite_nodes(rewrite) + rewrite->guard;
         node++) {
        const char *text = rewrite_text(rewrite) + MIN(node->offset, strlen(rewrite_text(rewrite)));
        if (node->kind == TREE_ADDRESS)
            put_variable(out, run,
                         put_variable(out, run, text + strcspn(text, "("), node->variable, false, &separator),
                         (unsigned)node->number, false, &separator);
        else if (node->kind == TREE_ANY || node->kind == TREE_CONSTANT)
            put_variable(out, run, text, node->variable,
                         node[-1].kind == TREE_INSTRUCTION &&
                             opcode_has_signature(node[-1].opcode, SIGNATURE_COMPARE),
                         &separator);
    }
    if (run->old_memory.bits.bits) {
        put_string(out, ", and in memory ");
        put_value(out, run->old_memory);
    }
    put_string(out, *separator == ',' ? "\n" : "");
}

/* If the inputs violate the obligation, minimizes them, prints the counterexample and returns its verdict.
 * Otherwise returns GISEL_TESTED. */
static gisel_verdict explain(RewriteProver *proof, InputList *inputs)
{
    RewriteRun run;
    if (!run_on_numbers(proof, proof->arena, inputs, NULL, &run))
        return GISEL_TESTED;
    for (uint32_t i = 0; i < inputs->count; i++)
        minimize_value(proof->arena, &inputs->items[i], still_violates, &(Counterexample){proof, inputs});
    const Violation *first = run_on_numbers(proof, proof->arena, inputs, NULL, &run);
    if (!first)
        return GISEL_TESTED;
    Buffer *out = proof->out;
    put_inputs(out, &run);
    put_string(out, first->what);
    if (first->expected.bits.bits) {
        put_string(out, " must be ");
        put_value(out, first->expected);
        put_string(out, ", but is ");
        put_value(out, first->actual);
    }
    put_char(out, '\n');
    if (run.asks_predicate) {
        put_string(out, "unless the guard's C code rules that out\n");
        proof->prover->proof.basis = GISEL_HOOK;
    } else if (first->is_unsure) {
        put_string(out, "unless other values of the left side's undefined bits allow that\n");
    }
    return run.asks_predicate || first->is_unsure ? GISEL_SKIPPED : GISEL_REFUTED;
}

static gisel_verdict run_rewrite_tests(RewriteProver *proof, uint32_t first, uint32_t end)
{
    gisel_verdict verdict = GISEL_TESTED;
    for (uint32_t i = first; i < end && verdict == GISEL_TESTED && !proof->prover->context->failed; i++) {
        Arena arena = arena_make(proof->arena->context);
        InputList inputs = {0};
        RewriteRun run;
        proof->stimulus.seed = mix(proof->prover->options.seed, i);
        if (run_on_numbers(proof, &arena, &inputs, &proof->stimulus, &run))
            verdict = explain(proof, &inputs);
        proof->agreeing += run.applies.word && !run.unsupported ? 1 : 0;
        arena_clear(&arena);
    }
    proof->ever_applies |= proof->agreeing > 0;
    return verdict;
}

/* ---- The solver ---- */

static void run_on_formulas(const RewriteProver *proof, FormulaDomain *formulas, unsigned pinned,
                            int64_t value, RewriteRun *run)
{
    *run = proof->blank;
    run->compute_floating = name_float;
    run->pinned = pinned;
    run->pinned_value = value;
    formulas->next = formulas->first;
    run_rewrite(run, &formulas->smt.domain);
}

/* A case split: a constant of the left side that is fixed to each of its likely values in turn. */
typedef struct CaseSplit {
    unsigned variable;  /* 0 if there is none. */
    bool is_near_power; /* Its cases are the neighbours of the powers of two. Otherwise they are counts of
                           bits. */
} CaseSplit;

/* Chooses the constant to split on: the argument of `is_pow2` in the guard, or else the width of an inner
 * G_SEXT_INREG. */
static CaseSplit choose_split(const Rewrite *rewrite)
{
    const TreeNode *nodes = rewrite_nodes(rewrite);
    for (const TreeNode *call = nodes + rewrite->guard; call < nodes + rewrite->steps; call++)
        if (call->kind == TREE_OPERATOR && call->opcode == EXPR_IS_POWER_OF_TWO)
            for (const TreeNode *node = call + 1; node < next_sibling(call); node++)
                if (node->kind == TREE_VALUE || (node->kind == TREE_QUERY && node->opcode == QUERY_UNSIGNED))
                    return (CaseSplit){(unsigned)node->number, true};
    for (const TreeNode *node = nodes + 1; node < nodes + rewrite->guard; node++)
        if (node->kind == TREE_INSTRUCTION && node->opcode == G_SEXT_INREG &&
            next_sibling(node + 1)->kind == TREE_CONSTANT)
            return (CaseSplit){next_sibling(node + 1)->variable};
    return (CaseSplit){0};
}

static Text claim_of(const RewriteProver *proof)
{
    return arena_format(proof->arena, "the right side of %s refines the left",
                        rewrite_name(proof->blank.rewrite));
}

/* Asks whether `goal`, a violation, is satisfiable. Returns GISEL_TESTED if the answer neither proves nor
 * refutes the rewrite. `reason` is then a prefix for the report, or NULL if the solver found a model that
 * concrete evaluation does not confirm. */
static gisel_verdict ask_solver(RewriteProver *proof, FormulaDomain *formulas, Bits goal, const char **reason)
{
    const char *model;
    SolverAnswer answer = solve(proof->prover, &formulas->smt, goal, claim_of(proof), &model);
    *reason = answer == SOLVER_GAVE_UP ? "the solver gave up; " : answer == SOLVER_SAT ? NULL : "";
    if (answer != SOLVER_SAT)
        return answer == SOLVER_UNSAT ? GISEL_PROVED : GISEL_TESTED;
    InputList inputs = {0};
    for (uint32_t i = 0; i < formulas->inputs.count; i++)
        ARRAY_PUSH(proof->arena, inputs, smt_read_value(&formulas->smt, model, formulas->inputs.items[i]));
    return explain(proof, &inputs);
}

/* Proves the rewrite by case split. Multiplying, dividing or masking by a power of two is too hard for the
 * solver if the power is symbolic, but easy if it is fixed. Each query covers a few cases. The last query
 * also checks that the cases are exhaustive: if the guard allows any other constant, nothing is proved. */
static gisel_verdict ask_by_cases(RewriteProver *proof, FormulaDomain *formulas, const RewriteRun *whole,
                                  CaseSplit split, const char **reason)
{
    enum { CASES_PER_POWER = 6 };
    uint32_t constant_count = 0;
    for (uint32_t i = 0; i < whole->rewrite->guard; i++)
        constant_count += rewrite_nodes(whole->rewrite)[i].kind == TREE_CONSTANT ? 1 : 0;
    uint32_t cases_per_question =
        CASES_PER_POWER * (constant_count > 1 ? 1 : 4); /* Each other constant makes a case harder. */
    Domain *d = &formulas->smt.domain;
    Bits constant = whole->values[split.variable].bits, goal = number(d, 1, 0), is_other = whole->matches;
    gisel_verdict verdict = GISEL_PROVED;
    for (uint32_t i = 0; i < CASES_PER_POWER * MIN(constant.bits, 64) && verdict == GISEL_PROVED; i++) {
        /* i % 2 picks the sign and i % 3 the offset, so six consecutive cases give +-2^k + {-1, 0, 1}. */
        uint64_t power = 1ULL << i / CASES_PER_POWER;
        int64_t value =
            split.is_near_power ? (int64_t)((i % 2 ? power : 0 - power) + i % 3 - 1) : i / CASES_PER_POWER;
        RewriteRun run;
        run_on_formulas(proof, formulas, split.variable, value, &run);
        Bits is_this = equals(d, constant, number(d, constant.bits, value));
        goal = either(d, goal, both(d, is_this, run.is_violated));
        is_other = both(d, is_other, inverted(d, is_this));
        if ((i + 1) % cases_per_question == 0) {
            verdict = ask_solver(proof, formulas, goal, reason);
            goal = number(d, 1, 0);
        }
    }
    return verdict == GISEL_PROVED ? ask_solver(proof, formulas, either(d, goal, is_other), reason) : verdict;
}

/* Sets `ever_applies`, unless the solver shows that the rewrite matches nothing at this typing. */
static void check_vacuity(RewriteProver *proof, FormulaDomain *formulas, const RewriteRun *run)
{
    const char *model;
    if (!proof->ever_applies && !smt_is_number(&formulas->smt, run->applies, 0))
        proof->ever_applies = solve(proof->prover, &formulas->smt, run->applies,
                                    TEXT("the rewrite never applies"), &model) != SOLVER_UNSAT;
}

/* Tries to prove several typings in one query, because starting the solver costs more than most queries do.
 * Returns whether all are proved; if not, the caller must query each typing separately. */
static bool prove_together(RewriteProver *proof, const Typing *typings, uint32_t count)
{
    Prover *prover = proof->prover;
    if (count < 2 || prover->is_solver_stuck || choose_split(proof->blank.rewrite).variable)
        return false;
    FormulaDomain formulas = {0};
    smt_begin(&formulas.smt, proof->arena);
    Domain *d = &formulas.smt.domain;
    d->junk = next_variable;
    Bits goal = number(d, 1, 0);
    for (uint32_t i = 0; i < count; i++, formulas.first = formulas.next) {
        RewriteRun run;
        proof->blank.typing = typings[i];
        run_on_formulas(proof, &formulas, 0, 0, &run);
        goal = either(d, goal, run.is_violated);
    }
    const char *model;
    bool is_proved = solve(prover, &formulas.smt, goal, claim_of(proof), &model) == SOLVER_UNSAT;
    prover->is_solver_stuck = false;
    return is_proved;
}

/* Returns the verdict at one typing. `is_proved` says that prove_together has already proved this typing.
 * Tests come first, because their counterexamples do not depend on the solver. */
static gisel_verdict judge(RewriteProver *proof, bool is_proved)
{
    FormulaDomain formulas = {0};
    RewriteRun run;
    smt_begin(&formulas.smt, proof->arena);
    formulas.smt.domain.junk = next_variable;
    run_on_formulas(proof, &formulas, 0, 0, &run);
    if (run.unsupported) {
        put_format(proof->out, "%s\n", run.unsupported);
        proof->prover->proof.refused_count++;
        return GISEL_SKIPPED;
    }
    proof->agreeing = 0;
    gisel_verdict verdict = run_rewrite_tests(proof, 0, TESTS_BEFORE_SOLVING);
    if (verdict != GISEL_TESTED)
        return verdict;
    check_vacuity(proof, &formulas, &run);
    if (is_proved)
        return GISEL_PROVED;
    const char *reason = NULL;
    CaseSplit split = choose_split(run.rewrite);
    if (split.variable && !smt_is_number(&formulas.smt, run.is_violated, 0))
        verdict = ask_by_cases(proof, &formulas, &run, split, &reason);
    if (verdict == GISEL_TESTED && !reason)
        verdict = ask_solver(proof, &formulas, run.is_violated, &reason);
    if (verdict == GISEL_TESTED)
        verdict = run_rewrite_tests(proof, TESTS_BEFORE_SOLVING, TESTS_WITHOUT_PROOF);
    if (verdict != GISEL_TESTED)
        return verdict;
    if (!reason && !run.has_floating_point) {
        put_string(proof->out, "the solver has a counterexample that running the rewrite does not confirm\n");
        return GISEL_SKIPPED;
    }
    put_format(proof->out, "%s%u run%s\n", reason ? reason : "the solver does not know floating point; ",
               proof->agreeing, proof->agreeing == 1 ? " agrees" : "s agree");
    proof->has_run |= proof->agreeing > 0;
    return GISEL_TESTED;
}

/* Seeds the test input generator with common field widths and the rewrite's own literals. */
static Stimulus stimulus_for(const Rewrite *rewrite)
{
    Stimulus stimulus = {.widths = {8, 12, 16, 32, 64}, .width_count = 5};
    for (uint32_t i = 0; i < rewrite->nodes.count && stimulus.constant_count < COUNT_OF(stimulus.constants);
         i++)
        if (rewrite_nodes(rewrite)[i].kind == TREE_NUMBER)
            stimulus.constants[stimulus.constant_count++] = rewrite_nodes(rewrite)[i].number;
    return stimulus;
}

/* Judges the typings in turn, until one is refuted or skipped. Verdicts are ordered from best to worst, and
 * only the explanation of the first typing with the worst verdict is kept. `instruction_count` counts the
 * typings judged. */
static void judge_typings(RewriteProver *proof, TypingList typings)
{
    Prover *prover = proof->prover;
    gisel_proof *result = &prover->proof;
    size_t start = prover->explanation.length;
    bool is_proved = false;
    while (result->instruction_count < typings.count && result->verdict <= GISEL_TESTED &&
           !prover->context->failed) {
        Arena arena = arena_make(prover->context);
        size_t length = prover->explanation.length;
        proof->arena = &arena;
        if (result->instruction_count % TYPINGS_PER_QUESTION == 0)
            is_proved = prove_together(proof, &typings.items[result->instruction_count],
                                       MIN(typings.count - result->instruction_count, TYPINGS_PER_QUESTION));
        proof->blank.typing = typings.items[result->instruction_count++];
        gisel_verdict verdict = judge(proof, is_proved);
        Buffer *text = &prover->explanation;
        if (verdict > result->verdict && text->length) {
            memmove(text->data + start, text->data + length, text->length - length);
            text->length -= length - start;
            result->verdict = verdict;
        } else {
            text->length = length;
        }
        arena_clear(&arena);
    }
}

static void skip(Prover *prover, const char *reason)
{
    prover->proof.verdict = GISEL_SKIPPED;
    prover->proof.refused_count = prover->proof.instruction_count;
    put_format(&prover->explanation, "%s\n", reason);
}

void prove_rewrite(Prover *prover, const Rewrite *rewrite)
{
    gisel_proof *result = &prover->proof;
    bool is_pattern = result->kind == GISEL_PROVE_PATTERNS;
    put_format(&prover->explanation, "%s:%u: ", rewrite_file(rewrite), rewrite->line);
    const Target *target = prover->factory.module->target;
    for (const char *at = rewrite->hook ? rewrite_hook(target, rewrite)->name : rewrite_text(rewrite); *at;
         at++)
        put_char(&prover->explanation, *at == '\n' ? ' ' : *at);
    put_char(&prover->explanation, '\n');
    if (!module_passes(prover->factory.module, rewrite->when)) {
        skip(prover, "the features rule it out; see -mcpu and -mattr");
        return;
    }
    if (rewrite->hook) {
        result->basis = GISEL_HOOK;
        skip(prover, "it is C code");
        return;
    }
    Arena arena = arena_make(prover->context);
    TypingList typings = typings_of(&arena, &prover->factory, rewrite, is_pattern, &prover->types);
    RewriteProver proof = {
        prover, .blank = {.factory = &prover->factory, .rewrite = rewrite, .is_pattern = is_pattern},
        .stimulus = stimulus_for(rewrite), .out = &prover->explanation};
    judge_typings(&proof, typings);
    if (result->refused_count)
        result->refused_count = result->instruction_count;
    else if (result->verdict > GISEL_TESTED)
        result->refused_count = result->basis == GISEL_HOOK ? result->instruction_count : 0;
    else if (typings.is_cut)
        skip(prover, "it leaves too many types open to try them all; give some, as in G_ADD:s32");
    else if (!proof.ever_applies)
        skip(prover, is_pattern ? "it matches no legal instruction on scalars, or its guard never holds"
                                : "it matches nothing at the types that were tried");
    else if (result->verdict == GISEL_TESTED && !proof.has_run)
        result->verdict = GISEL_SKIPPED;
    else if (result->verdict == GISEL_PROVED)
        prover->explanation.length = 0;
    arena_clear(&arena);
}
