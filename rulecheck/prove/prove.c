/* The way from an obligation to a verdict. */
#include "mir/text/print.h"
#include "rulecheck/prove/instances.h"
#include "rulecheck/prove/obligation.h"
#include "rulecheck/prove/own_actions.h"
#include "support/caller.h"

#include <gisel/prove.h>

enum { EXAMPLES_BEFORE_SOLVING = 32, EXAMPLES_WITHOUT_PROOF = 512, MOST_PROVED_BITS = 2048 };

typedef struct Prover {
    gisel_prove_options options;
    Context *context;
    Prober prober;
    Image image;
    OwnActions own_actions;

    /* Of the opcode and width at hand. */
    gisel_proof proof;
    Buffer explanation;
    Buffer proved_code; /* The last legalization without flags, if it is proved. */
    bool is_solver_stuck;
} Prover;

/* ---- One instruction ---- */

/* Gives the operands names, for the explanation. No subject has more than three results or sources. */
static void put_subject(Buffer *out, const Probe *probe, const Subject *subject)
{
    static const char *const results[] = {"result", "result2", "result3"}, *const sources[] = {"x", "y", "z"};
    Function *function = probe->function;
    const Instruction *instruction = probe->instruction;
    Text *names = ARENA_ARRAY(&function->arena, Text, function->registers.count), last = {0};
    if (!names)
        return;
    function->register_names.items = names;
    function->register_names.count = function->register_names.capacity = function->registers.count;
    for (uint32_t i = 0, source = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER)
            last = names[register_at(instruction, i)] =
                text_of(i < probe->result_count ? results[i] : sources[source++]);
    print_lone_instruction(out, function, instruction);
    if (subject->constant.bits) {
        put_format(out, ", where %%%.*s is the constant ", TEXT_FORMAT(last));
        put_wide(out, subject->constant, true);
    }
    put_char(out, '\n');
}

static const char *ask_solver(Prover *prover, Obligation *obligation, Text subject)
{
    Buffer name = buffer_make(prover->context), script = buffer_make(prover->context);
    put_format(&name, "%s-s%u-%u", prover->proof.opcode_name, prover->proof.width,
               prover->proof.instruction_count);
    put_format(&script, "; %.*s; unsat means that its legalization refines it.\n", TEXT_FORMAT(subject));
    smt_write_script(&obligation->smt, obligation->is_breached, &script);
    const char *name_string = buffer_string(&name), *script_string = buffer_string(&script);
    const char *reply = prover->context->failed
                            ? NULL
                            : prover->options.solve(prover->options.user, name_string, script_string);
    buffer_release(&name);
    buffer_release(&script);
    return reply;
}

static Text first_line(const char *reply)
{
    Text line = {reply, strcspn(reply, "\r\n")};
    return line.length ? line : TEXT("it printed no answer");
}

/* GISEL_TESTED stands for no answer, and GISEL_SKIPPED for one that the interpreter contradicts; `out` then
 * gets the reason. So far it has the instruction. */
static gisel_verdict solve(Prover *prover, Twins *twins, Buffer *out)
{
    Obligation obligation = {0};
    state_obligation(&obligation, twins, prover->proof.width);
    if (prover->context->failed)
        return GISEL_TESTED;
    if (obligation.obstacle) {
        put_format(out, "no formula can be made at %.*s",
                   TEXT_FORMAT(opcode_name(&prover->prober.target, obligation.obstacle->opcode)));
        return GISEL_TESTED;
    }
    if (smt_is_number(&obligation.smt, obligation.is_breached, 0))
        return GISEL_PROVED;
    const char *reply = ask_solver(prover, &obligation, (Text){out->data, out->length});
    SolverAnswer answer = smt_read_answer(reply);
    if (answer == SOLVER_UNSAT)
        return GISEL_PROVED;
    if (answer == SOLVER_SAT) {
        if (confirm_example(twins, read_example(&obligation, &twins->before, reply),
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

/* A flag only makes the original poison more often, so a proof without it holds for the same code with it. */
static bool is_proved_without_flags(Prover *prover, const Twins *twins, const Subject *subject, Buffer *code)
{
    print_listing(code, twins->after.function);
    if (!subject->flags)
        prover->proved_code.length = 0;
    return text_equal((Text){code->data, code->length},
                      (Text){prover->proved_code.data, prover->proved_code.length});
}

/* `reason` says why there is no proof, and `first` is what the first examples gave. */
static gisel_verdict test_instead(Prover *prover, Twins *twins, gisel_verdict verdict, TrialCount first,
                                  Text reason, Buffer *out)
{
    TrialCount rest =
        try_examples(twins, prover->options.seed, EXAMPLES_BEFORE_SOLVING, EXAMPLES_WITHOUT_PROOF, out);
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

/* A few runs come first, whose counterexamples do not depend on the solver's version. It is asked all the
 * same, as each is a check on the other. Where it has given up on one instruction of an opcode and width, it
 * is spared the rest, which can no longer make that a proof. */
static gisel_verdict judge(Prover *prover, Twins *twins, const Subject *subject, Buffer *out)
{
    Buffer code = buffer_make(prover->context), answer = buffer_make(prover->context);
    size_t start = out->length;
    put_bytes(&answer, out->data, start);
    TrialCount first = try_examples(twins, prover->options.seed, 0, EXAMPLES_BEFORE_SOLVING, out);
    gisel_verdict verdict = GISEL_TESTED;
    if (is_proved_without_flags(prover, twins, subject, &code))
        verdict = GISEL_PROVED;
    else if (prover->options.solve && !prover->is_solver_stuck)
        verdict = solve(prover, twins, &answer);
    Text said = text_drop((Text){answer.data, answer.length}, start);
    if (first.is_refuted) {
        put_string(out, verdict == GISEL_PROVED
                            ? "the solver disagrees, which is a fault in gisel or in the solver\n"
                            : "");
        verdict = GISEL_REFUTED;
    } else if (verdict == GISEL_REFUTED) {
        put_text(out, said);
    } else if (verdict != GISEL_PROVED) {
        verdict = test_instead(prover, twins, verdict, first, said, out);
    } else if (!subject->flags) {
        put_bytes(&prover->proved_code, code.data, code.length);
    }
    buffer_release(&code);
    buffer_release(&answer);
    return verdict;
}

static gisel_verdict prove_subject(Prover *prover, const Subject *subject, Buffer *out)
{
    Arena arena = arena_make(prover->context);
    Twins twins = {.image = &prover->image, .arena = &arena};
    gisel_verdict verdict = GISEL_SKIPPED;
    if (probe_build(&prover->prober, subject, &twins.before) &&
        probe_build(&prover->prober, subject, &twins.after)) {
        put_subject(out, &twins.before, subject);
        if (own_actions_legalize(&prover->own_actions, &twins.after)) {
            verdict = judge(prover, &twins, subject, out);
            if (verdict != GISEL_SKIPPED)
                own_actions_mark_judged(&prover->own_actions);
        } else {
            put_format(out, "%.*s\n", TEXT_FORMAT(twins.after.error));
            prover->proof.refused_count++;
        }
    }
    probe_destroy(&twins.before);
    probe_destroy(&twins.after);
    arena_clear(&arena);
    return verdict;
}

/* ---- Opcodes and widths ---- */

/* The first instruction with the worst verdict explains it. One that the rules refuse has no verdict, and
 * explains only what is otherwise proved. */
static void prove_pair(Prover *prover, SubjectList subjects)
{
    enum { REFUSAL = 1 };
    static const int badness[] = {
        [GISEL_PROVED] = 0, [GISEL_TESTED] = 2, [GISEL_SKIPPED] = 3, [GISEL_REFUTED] = 4};
    gisel_proof *proof = &prover->proof;
    Buffer out = buffer_make(prover->context);
    int worst = 0;
    prover->is_solver_stuck = false;
    prover->explanation.length = 0;
    while (proof->instruction_count < subjects.count && proof->verdict != GISEL_REFUTED &&
           !prover->context->failed) {
        unsigned refused_count = proof->refused_count;
        out.length = 0;
        gisel_verdict verdict = prove_subject(prover, &subjects.items[proof->instruction_count++], &out);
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

static void choose_widths(const Prover *prover, Opcode opcode, SampleList *widths)
{
    static const unsigned usual[] = {1, 8, 13, 16, 32, 33, 64, 128};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        sample_add(widths, usual[i]);
    own_actions_add_widths(&prover->own_actions, opcode, MOST_PROVED_BITS, widths);
}

/* Without a `total` it only counts the pairs that have instructions. It stops where `report` says so. */
static size_t visit_pairs(Prover *prover, size_t total)
{
    const gisel_prove_options *options = &prover->options;
    Arena arena = arena_make(prover->context);
    size_t count = 0;
    bool goes_on = true;
    for (size_t i = 0; i < options->opcode_count; i++) {
        Opcode opcode = options->opcodes[i];
        SampleList chosen = {0};
        if (!options->width_count)
            choose_widths(prover, opcode, &chosen);
        for (size_t j = 0; j < options->width_count + chosen.count && goes_on && !prover->context->failed;
             j++) {
            unsigned width = chosen.count ? (unsigned)chosen.items[j] : options->widths[j];
            SubjectList subjects = subjects_for(&arena, &prover->prober, opcode, width);
            count += subjects.count > 0;
            if (subjects.count && total) {
                prover->proof =
                    (gisel_proof){sizeof(gisel_proof), opcode,        shared_opcodes[opcode].name.data, width,
                                  .number = count,     .total = total};
                prove_pair(prover, subjects);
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
    own_actions_find(&prover.own_actions, rules, prover.options.opcodes, prover.options.opcode_count);
    Opcode all[SHARED_OPCODE_COUNT];
    if (!prover.options.opcode_count) {
        prover.options.opcodes = all;
        for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++)
            if (is_provable(opcode))
                all[prover.options.opcode_count++] = opcode;
    }
    if (prober_open(&prover.prober, module, rules)) {
        prover.image = image_make(module);
        size_t total = visit_pairs(&prover, 0);
        if (visit_pairs(&prover, total) == total && !context->failed)
            own_actions_warn_of_unjudged(&prover.own_actions);
        arena_clear(&prover.image.arena);
    }
    prober_close(&prover.prober);
    arena_clear(&prover.own_actions.arena);
    buffer_release(&prover.explanation);
    buffer_release(&prover.proved_code);
    return !context->failed;
}
