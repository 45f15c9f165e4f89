/* Decides whether legalization preserves the semantics of one opcode at one type. For each instance
 * (instances.h) it runs a few test inputs (testing.h), gives the refinement obligation (obligation.h) to the
 * solver, and falls back on more test inputs if the solver gives no answer. */
#include "mir/text/print.h"
#include "rulecheck/prove/obligation.h"
#include "rulecheck/prove/prover.h"

/* Names the operands, for explanations, and prints the instruction. */
static void put_instance(Buffer *out, const Harness *harness, const Instance *instance)
{
    Function *function = harness->function;
    const Instruction *instruction = harness->instruction;
    Text *names = ARENA_ARRAY(&function->arena, Text, function->registers.count), last = {0};
    if (!names)
        return;
    function->register_names.items = names;
    function->register_names.count = function->register_names.capacity = function->registers.count;
    for (uint32_t i = 0, used = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER) {
            if (i < harness->output_count)
                last = i ? arena_format(&function->arena, "result%u", i + 1) : TEXT("result");
            else
                last = ++used > 3 ? arena_format(&function->arena, "x%u", used)
                                  : arena_format(&function->arena, "%c", "xyz"[used - 1]);
            names[register_at(instruction, i)] = last;
        }
    print_lone_instruction(out, function, instruction);
    if (instance->constant.bits) {
        put_format(out, ", where %%%.*s is the constant ", TEXT_FORMAT(last));
        put_wide(out, instance->constant, true);
    }
    put_char(out, '\n');
}

/* Asks the solver. GISEL_TESTED means that it gave no answer, and GISEL_SKIPPED that the interpreter does not
 * confirm its counterexample. `out` holds the instruction on entry; the reason is appended. */
static gisel_verdict ask_solver(Prover *prover, HarnessPair *pair, Buffer *out)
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
    const char *model;
    Text claim = arena_format(pair->arena, "legalization refines %.*s", (int)out->length - 1, out->data);
    SolverAnswer answer = solve(prover, &obligation.smt, obligation.is_violated, claim, &model);
    if (answer != SOLVER_SAT) {
        put_string(out, answer == SOLVER_GAVE_UP ? "the solver gave up" : "");
        return answer == SOLVER_UNSAT ? GISEL_PROVED : GISEL_TESTED;
    }
    if (confirm_counterexample(pair, read_counterexample(&obligation, &pair->source, model),
                               !obligation.is_unrolled_in_part, out))
        return GISEL_REFUTED;
    put_string(out, obligation.is_unrolled_in_part
                        ? "a loop may take more rounds than were unrolled"
                        : "the solver has a counterexample that the interpreter does not confirm");
    return obligation.is_unrolled_in_part ? GISEL_TESTED : GISEL_SKIPPED;
}

/* Prints the target's MIR into `code`, and compares it with the last proved MIR. A flag only makes the source
 * poison more often, so a proof without the flag also holds if the flag leaves the code the same. */
static bool is_proved_without_flags(const HarnessPair *pair, const Instance *instance, Buffer *proved_code,
                                    Buffer *code)
{
    print_listing(code, pair->target.function);
    if (!instance->flags)
        proved_code->length = 0;
    return text_equal((Text){code->data, code->length}, (Text){proved_code->data, proved_code->length});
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

/* Returns the verdict on one instance. A few tests come first, because their counterexamples do not depend on
 * the solver's version. The solver is asked even if a test fails, as a cross-check. Once the solver has given
 * up on an instance, the opcode and type cannot be proved, so the remaining instances are only tested. */
static gisel_verdict judge(Prover *prover, HarnessPair *pair, const Instance *instance, Buffer *proved_code,
                           Buffer *out)
{
    Buffer code = buffer_make(prover->context), answer = buffer_make(prover->context);
    size_t start = out->length;
    put_bytes(&answer, out->data, start);
    TestResults first = run_tests(pair, prover->options.seed, 0, TESTS_BEFORE_SOLVING, out);
    gisel_verdict verdict = GISEL_TESTED;
    if (is_proved_without_flags(pair, instance, proved_code, &code))
        verdict = GISEL_PROVED;
    else if (prover->options.solve && !prover->is_solver_stuck)
        verdict = ask_solver(prover, pair, &answer);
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
        put_bytes(proved_code, code.data, code.length);
    }
    buffer_release(&code);
    buffer_release(&answer);
    return verdict;
}

/* Classifies a legalization by the first step on an instruction of the opcode under test. */
typedef struct StepTracer {
    LegalizerTracer tracer;
    Opcode opcode;
    bool has_stepped;
    gisel_proof_basis basis;
} StepTracer;

static void *note_step(LegalizerTracer *tracer, const LegalizerEvent *event)
{
    StepTracer *steps = (StepTracer *)tracer;
    if (steps->has_stepped || (event->kind != EVENT_STEP && event->kind != EVENT_COMBINED))
        return NULL;
    steps->has_stepped = event->kind == EVENT_STEP && event->query->opcode == steps->opcode;
    steps->basis =
        steps->has_stepped && event->step.action == GISEL_LIBCALL ? GISEL_LIBRARY_CALL : GISEL_REWRITTEN;
    return NULL;
}

static gisel_verdict prove_instance(Prover *prover, const Instance *instance, Buffer *proved_code,
                                    Buffer *out)
{
    Arena arena = arena_make(prover->context);
    HarnessPair pair = {.image = &prover->image, .arena = &arena};
    gisel_verdict verdict = GISEL_SKIPPED;
    if (harness_build(&prover->factory, instance, &pair.source) &&
        harness_build(&prover->factory, instance, &pair.target)) {
        put_instance(out, &pair.source, instance);
        StepTracer steps = {{note_step}, instance->query.opcode, .basis = GISEL_ALREADY_LEGAL};
        if (harness_legalize(&pair.target, &steps.tracer)) {
            bool is_unchanged = steps.basis == GISEL_ALREADY_LEGAL;
            if (!is_unchanged && prover->proof.basis != GISEL_REWRITTEN)
                prover->proof.basis = steps.basis;
            verdict = is_unchanged ? GISEL_PROVED : judge(prover, &pair, instance, proved_code, out);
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

/* The explanation comes from the first instance with the worst verdict. An instance that the rules refuse has
 * no verdict, and is explained only if all the others are proved. */
void prove_legalization(Prover *prover, InstanceList instances)
{
    enum { REFUSAL = 1 };
    static const int badness[] = {
        [GISEL_PROVED] = 0, [GISEL_TESTED] = 2, [GISEL_SKIPPED] = 3, [GISEL_REFUTED] = 4};
    gisel_proof *proof = &prover->proof;
    Buffer out = buffer_make(prover->context);
    int worst = 0;
    /* The legalized MIR of the last instance without flags, if that instance was proved. */
    Buffer proved_code = buffer_make(prover->context);
    proof->basis = GISEL_ALREADY_LEGAL;
    while (proof->instruction_count < instances.count && proof->verdict != GISEL_REFUTED &&
           !prover->context->failed) {
        unsigned refused_count = proof->refused_count;
        out.length = 0;
        gisel_verdict verdict =
            prove_instance(prover, &instances.items[proof->instruction_count++], &proved_code, &out);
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
    if (proof->verdict == GISEL_SKIPPED || proof->verdict == GISEL_REFUTED)
        proof->basis = GISEL_REWRITTEN;
    buffer_release(&proved_code);
    buffer_release(&out);
}
