/* `gisel-rules prove`: decides whether legalization preserves the semantics of each opcode at each width. For
 * each instance (instances.h) it runs a few test inputs (testing.h), gives the refinement obligation
 * (obligation.h) to an SMT solver, and falls back on more test inputs if the solver gives no answer. */
#include "mir/text/print.h"
#include "rulecheck/prove/instances.h"
#include "rulecheck/prove/obligation.h"
#include "rulecheck/prove/user_actions.h"
#include "support/caller.h"

#include <gisel/prove.h>

enum { TESTS_BEFORE_SOLVING = 32, TESTS_WITHOUT_PROOF = 512 }; /* The manual states the second. */
enum { MOST_PROVED_BITS = 2048 }; /* Bounds the size of formulas, and of a harness's inputs. */

typedef struct Prover {
    gisel_prove_options options;
    Context *context;
    HarnessFactory factory;
    Image image;
    UserActions user_actions;

    /* The state for the current opcode and width. */
    gisel_proof proof;
    Buffer explanation;
    Buffer proved_code;   /* The MIR of the last legalized instance without flags, if it was proved. */
    bool is_solver_stuck; /* The solver has given up on an instance. */
} Prover;

/* Names the operands, for explanations, and prints the instruction. No instance has more than three results
 * or three sources. */
static void put_instance(Buffer *out, const Harness *harness, const Instance *instance)
{
    static const char *const results[] = {"result", "result2", "result3"}, *const sources[] = {"x", "y", "z"};
    Function *function = harness->function;
    const Instruction *instruction = harness->instruction;
    Text *names = ARENA_ARRAY(&function->arena, Text, function->registers.count), last = {0};
    if (!names)
        return;
    function->register_names.items = names;
    function->register_names.count = function->register_names.capacity = function->registers.count;
    for (uint32_t i = 0, used = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER) {
            last = text_of(i < harness->output_count ? results[i] : sources[used++]);
            names[register_at(instruction, i)] = last;
        }
    print_lone_instruction(out, function, instruction);
    if (instance->constant.bits) {
        put_format(out, ", where %%%.*s is the constant ", TEXT_FORMAT(last));
        put_wide(out, instance->constant, true);
    }
    put_char(out, '\n');
}

static const char *ask_solver(Prover *prover, Obligation *obligation, Text instance)
{
    Text name = arena_format(obligation->smt.domain.arena, "%s-s%u-%u", prover->proof.opcode_name,
                             prover->proof.width, prover->proof.instruction_count);
    Buffer script = buffer_make(prover->context);
    put_format(&script, "; %.*s; unsat means that its legalization refines it.\n", TEXT_FORMAT(instance));
    smt_write_script(&obligation->smt, obligation->is_violated, &script);
    const char *text = buffer_string(&script);
    const char *reply =
        prover->context->failed ? NULL : prover->options.solve(prover->options.user, name.data, text);
    buffer_release(&script);
    return reply;
}

static Text first_line(const char *reply)
{
    Text line = {reply, strcspn(reply, "\r\n")};
    return line.length ? line : TEXT("it printed no answer");
}

/* Asks the solver. GISEL_TESTED means that it gave no answer, and GISEL_SKIPPED that the interpreter does not
 * confirm its counterexample. `out` holds the instruction on entry; the reason is appended. */
static gisel_verdict solve(Prover *prover, HarnessPair *pair, Buffer *out)
{
    Obligation obligation = {0};
    state_obligation(&obligation, pair, prover->proof.width);
    if (prover->context->failed)
        return GISEL_TESTED;
    if (obligation.unsupported) {
        put_format(out, "no formula can be made at %.*s",
                   TEXT_FORMAT(opcode_name(&prover->factory.target, obligation.unsupported->opcode)));
        return GISEL_TESTED;
    }
    if (smt_is_number(&obligation.smt, obligation.is_violated, 0))
        return GISEL_PROVED;
    const char *reply = ask_solver(prover, &obligation, (Text){out->data, out->length});
    SolverAnswer answer = smt_read_answer(reply);
    if (answer == SOLVER_UNSAT)
        return GISEL_PROVED;
    if (answer == SOLVER_SAT) {
        if (confirm_counterexample(pair, read_counterexample(&obligation, &pair->source, reply),
                                   !obligation.is_unrolled_in_part, out))
            return GISEL_REFUTED;
        put_string(out, obligation.is_unrolled_in_part
                            ? "a loop may take more rounds than were unrolled"
                            : "the solver has a counterexample that the interpreter does not confirm");
        return obligation.is_unrolled_in_part ? GISEL_TESTED : GISEL_SKIPPED;
    }
    if (answer == SOLVER_GAVE_UP)
        put_string(out, "the solver gave up");
    else if (reply)
        fail(prover->context, NOWHERE, "the solver failed on %s s%u: %.*s", prover->proof.opcode_name,
             prover->proof.width, TEXT_FORMAT(first_line(reply)));
    prover->is_solver_stuck = reply != NULL;
    return GISEL_TESTED;
}

/* Prints the target's MIR into `code`, and compares it with the last proved MIR. A flag only makes the source
 * poison more often, so a proof without the flag also holds if the flag leaves the code the same. */
static bool is_proved_without_flags(Prover *prover, const HarnessPair *pair, const Instance *instance,
                                    Buffer *code)
{
    print_listing(code, pair->target.function);
    if (!instance->flags)
        prover->proved_code.length = 0;
    return text_equal((Text){code->data, code->length},
                      (Text){prover->proved_code.data, prover->proved_code.length});
}

/* Runs the remaining tests. `reason` says why there is no proof, and `first` counts the earlier tests. */
static gisel_verdict test_instead(Prover *prover, HarnessPair *pair, gisel_verdict verdict, TestResults first,
                                  Text reason, Buffer *out)
{
    TestResults rest = run_tests(pair, prover->options.seed, TESTS_BEFORE_SOLVING, TESTS_WITHOUT_PROOF, out);
    if (rest.is_refuted)
        return GISEL_REFUTED;
    uint32_t agreeing = first.agreeing + rest.agreeing;
    put_format(out, "%.*s%s", TEXT_FORMAT(reason), reason.length ? "; " : "");
    if (!agreeing || first.has_unfinished_run || rest.has_unfinished_run) {
        put_string(out, "the interpreter cannot run it to its end\n");
        return GISEL_SKIPPED;
    }
    put_format(out, "%u runs agree\n", agreeing);
    return verdict;
}

/* The verdict on one instance. A few tests come first, because their counterexamples do not depend on the
 * solver's version. The solver is asked even if they fail, as each checks the other. Once it has given up on
 * an instance, the opcode and width cannot be proved, so it is spared the remaining instances. */
static gisel_verdict judge(Prover *prover, HarnessPair *pair, const Instance *instance, Buffer *out)
{
    Buffer code = buffer_make(prover->context), answer = buffer_make(prover->context);
    size_t start = out->length;
    put_bytes(&answer, out->data, start);
    TestResults first = run_tests(pair, prover->options.seed, 0, TESTS_BEFORE_SOLVING, out);
    gisel_verdict verdict = GISEL_TESTED;
    if (is_proved_without_flags(prover, pair, instance, &code))
        verdict = GISEL_PROVED;
    else if (prover->options.solve && !prover->is_solver_stuck)
        verdict = solve(prover, pair, &answer);
    Text solver_text = text_drop((Text){answer.data, answer.length}, start);
    if (first.is_refuted) {
        put_string(out, verdict == GISEL_PROVED
                            ? "the solver disagrees, which is a fault in gisel or in the solver\n"
                            : "");
        verdict = GISEL_REFUTED;
    } else if (verdict == GISEL_REFUTED) {
        put_text(out, solver_text);
    } else if (verdict != GISEL_PROVED) {
        verdict = test_instead(prover, pair, verdict, first, solver_text, out);
    } else if (!instance->flags) {
        put_bytes(&prover->proved_code, code.data, code.length);
    }
    buffer_release(&code);
    buffer_release(&answer);
    return verdict;
}

static gisel_verdict prove_instance(Prover *prover, const Instance *instance, Buffer *out)
{
    Arena arena = arena_make(prover->context);
    HarnessPair pair = {.image = &prover->image, .arena = &arena};
    gisel_verdict verdict = GISEL_SKIPPED;
    if (harness_build(&prover->factory, instance, &pair.source) &&
        harness_build(&prover->factory, instance, &pair.target)) {
        put_instance(out, &pair.source, instance);
        if (user_actions_legalize(&prover->user_actions, &pair.target)) {
            verdict = judge(prover, &pair, instance, out);
            if (verdict != GISEL_SKIPPED)
                user_actions_mark_judged(&prover->user_actions);
        } else {
            put_format(out, "%.*s\n", TEXT_FORMAT(pair.target.error));
            prover->proof.refused_count++;
        }
    }
    harness_destroy(&pair.source);
    harness_destroy(&pair.target);
    arena_clear(&arena);
    return verdict;
}

/* Judges one opcode at one width. The first instance with the worst verdict supplies the explanation. An
 * instance that the rules refuse has no verdict, and supplies it only if all the others are proved. */
static void prove_pair(Prover *prover, InstanceList instances)
{
    enum { REFUSAL = 1 };
    static const int badness[] = {
        [GISEL_PROVED] = 0, [GISEL_TESTED] = 2, [GISEL_SKIPPED] = 3, [GISEL_REFUTED] = 4};
    gisel_proof *proof = &prover->proof;
    Buffer out = buffer_make(prover->context);
    int worst = 0;
    prover->is_solver_stuck = false;
    prover->explanation.length = 0;
    while (proof->instruction_count < instances.count && proof->verdict != GISEL_REFUTED &&
           !prover->context->failed) {
        unsigned refused_count = proof->refused_count;
        out.length = 0;
        gisel_verdict verdict = prove_instance(prover, &instances.items[proof->instruction_count++], &out);
        int rank = proof->refused_count > refused_count ? REFUSAL : badness[verdict];
        if (rank <= worst)
            continue;
        worst = rank;
        proof->verdict = rank == REFUSAL ? GISEL_PROVED : verdict;
        prover->explanation.length = 0;
        put_bytes(&prover->explanation, out.data, out.length);
    }
    if (proof->refused_count == proof->instruction_count)
        proof->verdict = GISEL_SKIPPED;
    proof->explanation = buffer_string(&prover->explanation);
    buffer_release(&out);
}

/* Proves each pair of opcode and width that has instances, until `report` returns false, and returns their
 * number. With a `total` of 0 it only counts them. */
static size_t visit_pairs(Prover *prover, size_t total)
{
    const gisel_prove_options *options = &prover->options;
    Arena arena = arena_make(prover->context);
    size_t count = 0;
    bool goes_on = true;
    for (size_t i = 0; i < options->opcode_count; i++) {
        Opcode opcode = options->opcodes[i];
        SampleList chosen = {0};
        if (!options->width_count) {
            chosen = (SampleList){{1, 8, 13, 16, 32, 33, 64, 128}, .count = 8};
            user_actions_add_widths(&prover->user_actions, opcode, MOST_PROVED_BITS, &chosen);
        }
        for (size_t j = 0; j < options->width_count + chosen.count && goes_on && !prover->context->failed;
             j++) {
            unsigned width = chosen.count ? (unsigned)chosen.items[j] : options->widths[j];
            InstanceList instances = instances_of(&arena, &prover->factory, opcode, width);
            count += instances.count ? 1 : 0;
            if (instances.count && total) {
                prover->proof =
                    (gisel_proof){sizeof(gisel_proof), opcode,        shared_opcodes[opcode].name.data, width,
                                  .number = count,     .total = total};
                prove_pair(prover, instances);
                goes_on = prover->context->failed || !options->report ||
                          options->report(options->user, &prover->proof);
            }
            arena_clear(&arena);
        }
    }
    return count;
}

static bool are_options_valid(Context *context, const gisel_prove_options *options)
{
    if (!is_list_given(context, options->opcodes, options->opcode_count, "the opcodes") ||
        !is_list_given(context, options->widths, options->width_count, "the widths"))
        return false;
    for (size_t i = 0; i < options->opcode_count; i++)
        if (!is_provable(options->opcodes[i]))
            return fail(
                context, NOWHERE, "%s is no integer operation, load or store, and only those can be proved",
                opcode_is(options->opcodes[i], GENERIC) ? shared_opcodes[options->opcodes[i]].name.data
                                                        : "the opcode");
    for (size_t i = 0; i < options->width_count; i++)
        if (!options->widths[i] || options->widths[i] > MOST_PROVED_BITS)
            return fail(context, NOWHERE, "a width to prove must be from 1 to %d", MOST_PROVED_BITS);
    return true;
}

bool gisel_module_prove(gisel_module *module, const gisel_prove_options *options)
{
    if (!module_begin(module))
        return false;
    Context *context = module->context;
    Prover prover = {
        .context = context, .explanation = buffer_make(context), .proved_code = buffer_make(context)};
    Rules *rules =
        TAKE_OPTIONS(context, &prover.options, options) && are_options_valid(context, &prover.options)
            ? module_rules(module)
            : NULL;
    if (!rules)
        return false;
    user_actions_find(&prover.user_actions, rules, prover.options.opcodes, prover.options.opcode_count);
    Opcode all[SHARED_OPCODE_COUNT];
    if (!prover.options.opcode_count) {
        prover.options.opcodes = all;
        for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++)
            if (is_provable(opcode))
                all[prover.options.opcode_count++] = opcode;
    }
    if (harness_factory_open(&prover.factory, module, rules)) {
        prover.image = image_make(module);
        size_t total = visit_pairs(&prover, 0);
        if (visit_pairs(&prover, total) == total && !context->failed)
            user_actions_warn_of_unjudged(&prover.user_actions);
        arena_clear(&prover.image.arena);
    }
    harness_factory_close(&prover.factory);
    arena_clear(&prover.user_actions.arena);
    buffer_release(&prover.explanation);
    buffer_release(&prover.proved_code);
    return !context->failed;
}
