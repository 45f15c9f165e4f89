/* The proof obligation, and the way from it to a verdict.
 *
 * The legalized probe must refine the original. For all inputs on which the original is defined, and whatever
 * junk fills undefined bits, it is defined too; and each result or byte of memory that is not poison in the
 * original is not poison in it either, and has the same defined bits. The solver looks for a breach. */
#include "legalizer/analysis/subjects.h"
#include "legalizer/analysis/symbolic.h"
#include "legalizer/analysis/trials.h"
#include "mir/meaning_terms.h"
#include "mir/text/print.h"

#include <gisel/prove.h>

enum { EXAMPLES_BEFORE_SOLVING = 32, EXAMPLES_WITHOUT_PROOF = 512, MOST_PROVED_BITS = 2048 };

typedef struct Prover {
    gisel_prove_options options;
    Context *context;
    Prober prober;
    Image image;

    /* Of the opcode and width at hand. */
    gisel_proof proof;
    Buffer explanation;
    Buffer proved_code; /* The last legalization without flags, if it is proved. */
    bool is_solver_stuck;
} Prover;

/* ---- The obligation ---- */

typedef struct Obligation {
    Smt smt;
    Start start;
    Bits is_breached;
    const Instruction *obstacle;
} Obligation;

static Start make_start(Smt *smt, const Probe *probe)
{
    Domain *d = &smt->domain;
    Symbolic *inputs = ARENA_ARRAY(d->arena, Symbolic, probe->input_count + 1);
    for (uint32_t i = 0; inputs && i < probe->source_count; i++) {
        const Crossing *source = &probe->sources[i];
        Bits is_poison = smt_variable(smt, "poison", i, 1);
        for (uint32_t port = source->first_port; port < source->first_port + source->piece_count; port++)
            inputs[port] = (Symbolic){smt_variable(smt, "in", port, type_bits(source->piece)), is_poison};
    }
    Start start = {inputs};
    uint32_t size = inputs && address_source(probe) ? type_bytes(probe->instruction->access->type) : 0;
    Symbolic *bytes = size ? ARENA_ARRAY(d->arena, Symbolic, size) : NULL;
    for (uint32_t i = 0; bytes && i < size; i++)
        bytes[i] = (Symbolic){smt_variable(smt, "byte", i, 8), number(d, 1, 0)};
    if (bytes)
        start.memory = (Region){inputs[address_source(probe)->first_port].bits, size, bytes};
    return start;
}

/* In one instruction an undefined bit goes straight to a result. So the defined bits are those that are the
 * same whether the junk is zeros or ones. */
static Bits breaches(Domain *d, Symbolic with_zeros, Symbolic with_ones, Symbolic after, Bits is_derailed)
{
    if (after.bits.bits != with_zeros.bits.bits)
        return number(d, 1, 1);
    Bits defined = inverted(d, apply(d, BITS_XOR, with_zeros.bits, with_ones.bits));
    Bits has_changed = differs(d, both(d, with_zeros.bits, defined), both(d, after.bits, defined));
    Bits is_poison = either(d, after.is_poison, is_derailed);
    Bits is_new_poison = is_poison.word == with_zeros.is_poison.word ? number(d, 1, 0) : is_poison;
    return both(d, inverted(d, with_zeros.is_poison), either(d, is_new_poison, has_changed));
}

/* Without the junk above the value. */
static Symbolic piece_of(const SymbolicRun *run, const Crossing *result, uint32_t piece)
{
    Symbolic value =
        run->physicals[physical_number(output_port(run->probe->prober, result->first_port + piece))];
    uint32_t bits = type_bits(result->piece);
    if (value.bits.bits)
        value.bits =
            resized(&run->smt->domain, value.bits, MIN(bits, type_bits(result->type) - piece * bits), false);
    return value;
}

static void state_obligation(Obligation *obligation, const Twins *twins, uint32_t width)
{
    Smt *smt = &obligation->smt;
    Domain *d = &smt->domain;
    smt_begin(smt, twins->arena);
    const Start *start = &obligation->start;
    obligation->start = make_start(smt, &twins->before);
    smt->junk = JUNK_ZEROS;
    SymbolicRun zeros = run_symbolically(smt, &twins->before, start, 1);
    smt->junk = JUNK_ONES;
    SymbolicRun ones = run_symbolically(smt, &twins->before, start, 1);
    smt->junk = JUNK_FREE;
    SymbolicRun after = run_symbolically(smt, &twins->after, start, width + 1);
    obligation->obstacle = zeros.obstacle ? twins->before.instruction : after.obstacle;
    if (obligation->obstacle || d->arena->context->failed)
        return;

    Bits is_new_fault =
        after.is_undefined.word == zeros.is_undefined.word ? number(d, 1, 0) : after.is_undefined;
    Bits is_wrong = either(d, is_new_fault, after.is_unfinished);
    for (uint32_t i = 0; i < twins->before.result_count; i++) {
        const Crossing *result = &twins->before.results[i];
        for (uint32_t piece = 0; piece < result->piece_count; piece++) {
            Symbolic old[] = {piece_of(&zeros, result, piece), piece_of(&ones, result, piece)};
            is_wrong = either(
                d, is_wrong, breaches(d, old[0], old[1], piece_of(&after, result, piece), after.is_derailed));
        }
    }
    for (uint32_t i = 0; i < start->memory.size; i++)
        is_wrong = either(d, is_wrong,
                          breaches(d, zeros.regions.items[0].bytes[i], ones.regions.items[0].bytes[i],
                                   after.regions.items[0].bytes[i], after.is_derailed));
    Bits is_excused = either(d, zeros.is_undefined, zeros.is_derailed);
    if (start->memory.size) { /* No object wraps around the end of memory. */
        Bits address = start->memory.address,
             end = plus(d, address, number(d, address.bits, start->memory.size));
        is_excused = either(d, is_excused, less(d, end, address, false));
    }
    obligation->is_breached = both(d, both(d, inverted(d, is_excused), after.is_placed), is_wrong);
}

static Wide with_part(Arena *arena, Wide whole, Wide part, uint64_t offset)
{
    return wide_or(arena, whole,
                   wide_shift_left(arena, wide_extract(arena, part, 0, whole.bits, false), offset));
}

static Example read_example(const Obligation *obligation, const Probe *probe, const char *reply)
{
    const Smt *smt = &obligation->smt;
    Arena *arena = smt->domain.arena;
    const Region *memory = &obligation->start.memory;
    Example example = {.memory = wide_zero(8 * memory->size)};
    for (uint32_t i = 0; i < probe->source_count; i++) {
        const Crossing *source = &probe->sources[i];
        const Symbolic *pieces = &obligation->start.inputs[source->first_port];
        uint32_t bits = type_bits(source->piece);
        example.sources[i] = wide_zero(source->piece_count * bits);
        for (uint64_t piece = 0; piece < source->piece_count; piece++)
            example.sources[i] = with_part(arena, example.sources[i],
                                           smt_read_value(smt, reply, pieces[piece].bits), piece * bits);
        example.poisoned |= smt_read_value(smt, reply, pieces->is_poison).word << i;
    }
    for (uint64_t i = 0; i < memory->size; i++)
        example.memory =
            with_part(arena, example.memory, smt_read_value(smt, reply, memory->bytes[i].bits), 8 * i);
    return example;
}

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

/* GISEL_TESTED stands for no answer, and `out` then gets the reason. So far `out` has the instruction. */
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
    switch (smt_read_answer(reply)) {
    case SOLVER_UNSAT: return GISEL_PROVED;
    case SOLVER_SAT:
        if (confirm_example(twins, read_example(&obligation, &twins->before, reply), out))
            return GISEL_REFUTED;
        put_string(out, "the solver has a counterexample that the interpreter does not confirm");
        break;
    case SOLVER_GAVE_UP:
        put_string(out, "the solver gave up");
        prover->is_solver_stuck = true;
        break;
    case SOLVER_FAILED:
        if (reply)
            put_format(out, "the solver failed: %.*s", (int)strcspn(reply, "\r\n"), reply);
        prover->is_solver_stuck = reply != NULL;
        break;
    }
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

/* A few runs come first, as they find most faults at once. Where the solver has given up on one instruction
 * of an opcode and width, it is spared the rest, which can no longer make that a proof. */
static gisel_verdict judge(Prover *prover, Twins *twins, const Subject *subject, Buffer *out)
{
    uint64_t seed = prover->options.seed;
    Buffer code = buffer_make(prover->context), reason = buffer_make(prover->context);
    bool is_implied = is_proved_without_flags(prover, twins, subject, &code);
    TrialCount first = try_examples(twins, seed, 0, EXAMPLES_BEFORE_SOLVING, out);
    gisel_verdict verdict = first.is_refuted ? GISEL_REFUTED : is_implied ? GISEL_PROVED : GISEL_TESTED;
    size_t length = out->length;
    if (verdict == GISEL_TESTED && prover->options.solve && !prover->is_solver_stuck)
        verdict = solve(prover, twins, out);
    if (verdict == GISEL_PROVED && !subject->flags)
        put_bytes(&prover->proved_code, code.data, code.length);
    if (verdict == GISEL_TESTED && !prover->context->failed) {
        put_bytes(&reason, out->data + length, out->length - length);
        out->length = length;
        TrialCount rest = try_examples(twins, seed, EXAMPLES_BEFORE_SOLVING, EXAMPLES_WITHOUT_PROOF, out);
        uint32_t agreeing = first.agreeing + rest.agreeing;
        bool is_compared = agreeing && !first.has_unfinished_run && !rest.has_unfinished_run;
        verdict = rest.is_refuted ? GISEL_REFUTED : is_compared ? GISEL_TESTED : GISEL_SKIPPED;
        if (verdict != GISEL_REFUTED)
            put_format(out, "%s%s", buffer_string(&reason), reason.length ? "; " : "");
        if (verdict == GISEL_TESTED)
            put_format(out, "%u runs agree\n", agreeing);
        else if (verdict == GISEL_SKIPPED)
            put_string(out, "the interpreter cannot run it to its end\n");
    }
    buffer_release(&code);
    buffer_release(&reason);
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
        if (probe_legalize(&twins.after)) {
            verdict = judge(prover, &twins, subject, out);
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

/* Without `proves` it only counts the pairs that have instructions. */
static size_t visit_pairs(Prover *prover, bool proves, size_t total)
{
    const gisel_prove_options *options = &prover->options;
    Arena arena = arena_make(prover->context);
    size_t count = 0;
    bool goes_on = true;
    for (size_t i = 0;
         i < options->opcode_count * options->width_count && goes_on && !prover->context->failed; i++) {
        Opcode opcode = options->opcodes[i / options->width_count];
        unsigned width = options->widths[i % options->width_count];
        SubjectList subjects = subjects_for(&arena, &prover->prober, opcode, width);
        count += subjects.count > 0;
        if (subjects.count && proves) {
            prover->proof =
                (gisel_proof){sizeof(gisel_proof), opcode,        shared_opcodes[opcode].name.data, width,
                              .number = count,     .total = total};
            prove_pair(prover, subjects);
            goes_on =
                prover->context->failed || !options->report || options->report(options->user, &prover->proof);
        }
        arena_clear(&arena);
    }
    return count;
}

static bool are_options_valid(Context *context, const gisel_prove_options *options)
{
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
    static const unsigned usual_widths[] = {1, 8, 13, 16, 32, 33, 64, 128};
    Context *context = module->context;
    context_begin(context);
    Prover prover = {
        .context = context, .explanation = buffer_make(context), .proved_code = buffer_make(context)};
    copy_options(&prover.options, sizeof prover.options, options);
    Rules *rules = are_options_valid(context, &prover.options) ? module_rules(module) : NULL;
    if (!rules)
        return false;
    Opcode all[SHARED_OPCODE_COUNT];
    if (!prover.options.opcode_count) {
        prover.options.opcodes = all;
        for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++)
            if (is_provable(opcode))
                all[prover.options.opcode_count++] = opcode;
    }
    if (!prover.options.width_count) {
        prover.options.widths = usual_widths;
        prover.options.width_count = COUNT_OF(usual_widths);
    }
    if (prober_open(&prover.prober, module, rules)) {
        prover.image = image_make(module);
        visit_pairs(&prover, true, visit_pairs(&prover, false, 0));
        arena_clear(&prover.image.arena);
    }
    prober_close(&prover.prober);
    buffer_release(&prover.explanation);
    buffer_release(&prover.proved_code);
    return !context->failed;
}
