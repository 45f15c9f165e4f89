/* Whatever the legalizer does to an integer instruction, the interpreter must see the same results after as
 * before: for each single action, and for whole sets of rules. Few bits of input are tried exhaustively, and
 * more with seeded edge cases. */
#include "tests/harness/unit.h"

#include "exec/validation/refinement.h"
#include "legalizer/legalizer.h"
#include "mir/builder/formula.h"
#include "mir/text/print.h"
#include "mir/verify/verify.h"
#include "pipeline/targets.h"
#include "targets/derived_rules.h"

#include <stdlib.h>

#define FOR_EACH_ITEM(Item, item, array) \
    for (Item const *item = array; item < array + COUNT_OF(array); item++)

enum { EXHAUSTIVE_BITS = 6, TRIALS = 12, FIRST_PORT = 64, PORT_COUNT = 1024, MOST_STEPS = 50000000 };

/* One instruction to legalize. */
typedef struct Subject {
    Opcode opcode;
    Type types[2];
    int64_t immediate;
    uint32_t flags;
    bool has_constant; /* As its last source. */
    MemOperand access;
} Subject;

static Context *context;
static Module *module;
static Target target;
static Image image;
static uint64_t seed;

static uint64_t roll(uint64_t sides)
{
    seed = mix(seed, 0);
    return seed % sides;
}

/* The machine gets further registers, the ports, through which values of any width come and go. */
static void open_machine(const char *triple, const char *cpu, const char *attributes)
{
    static PhysicalRegister registers[FIRST_PORT + PORT_COUNT];
    context = gisel_context_create(NULL);
    module = module_create(context);
    gisel_module_options options = {sizeof options, .cpu = cpu, .attributes = attributes};
    ck_assert(choose_target(module, &options, (Text){triple, strlen(triple)}, TEXT("")));
    target = *module->target;
    for (uint32_t i = 0; i < COUNT_OF(registers); i++)
        registers[i] =
            i < target.registers.count ? target.registers.items[i] : (PhysicalRegister){TEXT("port")};
    target.registers.items = registers;
    target.registers.count = COUNT_OF(registers);
    module->target = &target;
    module_symbol(module, TEXT("subject"))->kind = SYMBOL_FUNCTION;
    image = image_make(module);
}

static void close_machine(void)
{
    arena_clear(&image.arena);
    module_destroy(module);
    gisel_context_destroy(context);
}

/* ---- A function around the subject ---- */

typedef struct Bench {
    Builder builder;
    Type word; /* Values cross the ports in pieces of this type; whole, if there is none. */
    uint32_t port_count, source_count, source_bits;
    Type sources[4];
    Instruction *instruction;
    const Subject *subject;
} Bench;

static uint32_t piece_count(const Bench *bench, Type type)
{
    return bench->word ? (uint32_t)divide_up(type_bits(type), type_bits(bench->word)) : 1;
}

static Register receive(Bench *bench, Type type)
{
    Builder *b = &bench->builder;
    Register pieces[PORT_COUNT / 4];
    uint32_t count = piece_count(bench, type);
    bench->sources[bench->source_count++] = type;
    bench->source_bits += type_bits(type);
    for (uint32_t i = 0; i < count; i++)
        pieces[i] =
            build_copy_from(b, bench->word ? bench->word : type, PHYSICAL(FIRST_PORT + bench->port_count++));
    if (!bench->word)
        return pieces[0];
    Register whole = build_merge(b, scalar_type(count * type_bits(bench->word)), pieces, count);
    return build_reinterpret(b, type, resize(b, G_ANYEXT, scalar_type(type_bits(type)), whole));
}

static void send(Bench *bench, Register value)
{
    Builder *b = &bench->builder;
    Type type = type_of(b, value);
    uint32_t count = piece_count(bench, type);
    const Register *pieces = &value;
    if (bench->word) {
        value = build_reinterpret(b, scalar_type(type_bits(type)), value);
        pieces = build_unmerge(b, bench->word,
                               resize(b, G_ANYEXT, scalar_type(count * type_bits(bench->word)), value));
    }
    for (uint32_t i = 0; i < count; i++)
        build_copy_to(b, PHYSICAL(FIRST_PORT + bench->port_count++), pieces[i]);
}

/* Poison in one lane must not touch the others. */
static void send_lanes(Bench *bench, Register value)
{
    Type type = type_of(&bench->builder, value);
    const Register *lanes = build_unmerge(&bench->builder, type_element(type), value);
    for (uint32_t i = 0; i < type_lanes(type); i++)
        send(bench, lanes[i]);
}

/* Small numbers and powers of two have expansions of their own. */
static Register some_constant(Builder *b, Type type, uint32_t width)
{
    Value power = shl_by(b, constant(b, type, 1), roll(type_element_bits(type)));
    Value choices[] = {constant(b, type, (int64_t)roll(width + 1)), power, negate(b, power),
                       add(b, power, like(b, power, -1))};
    return emit(b, choices[roll(COUNT_OF(choices))]);
}

/* Only a select can keep poison from spreading, so only its arms get some: x << x is mostly poison. The
 * interpreter does not track poison lane by lane. */
static Register some_register(Bench *bench, Slot slot)
{
    Register x = receive(bench, bench->subject->types[slot]);
    bool is_poisoned = bench->subject->opcode == G_SELECT && slot == SLOT_T0 &&
                       type_is_scalar(bench->subject->types[0]) && roll(3) == 0;
    return is_poisoned ? build_binary(&bench->builder, G_SHL, x, x, 0) : x;
}

static Slot slot_of(const Subject *subject, uint32_t position, uint32_t count)
{
    return signature_slot(generic_signature(subject->opcode), count, position);
}

static Bench build_bench(const Subject *subject, Type word)
{
    Function *function = function_create(module, module_symbol(module, TEXT("subject")));
    Bench bench = {builder_make(function), word, .subject = subject};
    Builder *b = &bench.builder;
    builder_move(b, block_create(function, NULL), NULL);

    const GenericSignature *signature = generic_signature(subject->opcode);
    uint32_t bits[] = {type_bits(subject->types[0]), type_bits(subject->types[1])};
    uint32_t count =
        signature->is_variadic ? 1 + MAX(bits[0], bits[1]) / MIN(bits[0], bits[1]) : signature->slot_count;
    uint32_t def_count = subject->opcode == G_UNMERGE_VALUES ? count - 1 : signature->def_count;
    Instruction *instruction = instruction_create(function, subject->opcode, count);
    for (uint32_t i = 0; i < count; i++) {
        Slot slot = slot_of(subject, i, count);
        bool is_last = i + 1 == count || slot_of(subject, i + 1, count) == SLOT_IMMEDIATE;
        if (slot == SLOT_PREDICATE)
            add_operand(function, instruction, condition_operand((Condition)subject->immediate));
        else if (slot == SLOT_IMMEDIATE)
            add_operand(function, instruction, immediate_operand(subject->immediate));
        else if (slot == SLOT_INTEGER)
            add_operand(function, instruction,
                        (Operand){OPERAND_INTEGER,
                                  .wide = wide_from_signed(&function->arena, bits[0], subject->immediate)});
        else if (i < def_count)
            add_result(function, instruction, subject->types[slot]);
        else if (is_last && subject->has_constant && !type_is_pointer(subject->types[slot]))
            add_use(function, instruction,
                    some_constant(b, subject->types[slot], type_element_bits(subject->types[0])));
        else
            add_use(function, instruction, some_register(&bench, slot));
    }
    instruction->flags = subject->flags;
    instruction_insert(instruction, b->block, NULL);
    if (subject->access.type)
        instruction_set_mem_operand(function, instruction, subject->access);
    for (uint32_t i = 0; i < def_count; i++)
        send_lanes(&bench, register_at(instruction, i));
    bench.instruction = instruction;
    return bench;
}

/* ---- Running it before and after ---- */

/* Random amounts would nearly all be too large. */
static Wide some_source(Arena *arena, const Bench *bench, const Stimulus *stimulus, uint32_t position)
{
    Type type = bench->sources[position];
    uint32_t bits = type_bits(type);
    Wide value = stimulus_value(arena, stimulus, roll(8) ? position : 0, type);
    if (type_is_pointer(type) && bench->subject->access.type)
        return wide_from_unsigned(
            arena, bits, (value.word & ~(uint64_t)0xff) + mem_operand_alignment(&bench->subject->access));
    if (position && type == bench->subject->types[1] && !type_is_vector(type) && roll(2))
        return wide_from_unsigned(arena, bits, roll(type_bits(bench->subject->types[0])));
    return value;
}

static Stimulus make_stimulus(Arena *arena, const Bench *bench, uint64_t trial)
{
    Stimulus stimulus = stimulus_make(arena, bench->builder.function, roll(UINT64_MAX));
    StimulusInput *input = stimulus.inputs.items;
    for (uint32_t i = 0; i < bench->source_count; i++) {
        uint32_t bits = type_bits(bench->sources[i]);
        Wide value = some_source(arena, bench, &stimulus, i);
        if (bench->source_bits <= EXHAUSTIVE_BITS) {
            value = wide_from_unsigned(arena, bits, trial);
            trial >>= bits;
        }
        if (bench->word) { /* Junk lies above the value. */
            uint32_t padded = (uint32_t)round_up(bits, type_bits(bench->word));
            Wide junk = wide_shift_left(arena, wide_from_unsigned(arena, padded, roll(UINT64_MAX)), bits);
            value = wide_or(arena, wide_extract(arena, value, 0, padded, false), junk);
        }
        for (uint32_t piece = 0; piece < piece_count(bench, bench->sources[i]); piece++, input++)
            input->value = wide_extract(arena, value, piece * input->value.bits, input->value.bits, false);
    }
    return stimulus;
}

static SourceRuns record(const Bench *bench)
{
    SourceRuns source = {.arena = arena_make(context), .image = &image};
    uint64_t count = bench->source_bits <= EXHAUSTIVE_BITS ? 1U << bench->source_bits : TRIALS;
    for (uint64_t i = 0; i < count; i++) {
        SourceRun trial = {.stimulus = make_stimulus(&source.arena, bench, i)};
        trial.observation =
            observe_function(&source.arena, &image, bench->builder.function, &trial.stimulus, MOST_STEPS);
        if (is_well_defined(&trial.observation))
            ARRAY_PUSH(&source.arena, source.runs, trial);
    }
    return source;
}

/* Equal bits are not enough, as poison may happen to have the right ones. */
static bool keeps_meaning(SourceRuns *source, Function *function, Buffer *message)
{
    bool keeps = true;
    for (uint32_t i = 0; i < source->runs.count && keeps; i++) {
        const SourceRun *trial = &source->runs.items[i];
        Observation after = observe_function(&source->arena, &image, function, &trial->stimulus, MOST_STEPS);
        keeps = refines(&after, &trial->observation, message);
        for (uint32_t j = 0; j < after.events.count && keeps; j++) {
            keeps = after.events.items[j].value.poison != POISON ||
                    trial->observation.events.items[j].value.poison;
            put_string(message, keeps ? "" : "a result is now poison");
        }
        for (uint32_t j = 0; j < trial->stimulus.inputs.count && !keeps; j++) {
            put_string(message, j ? ", " : "; the inputs are ");
            put_wide(message, trial->stimulus.inputs.items[j].value, false);
        }
    }
    return keeps;
}

/* What the tests ran, so that none passes by doing nothing. */
static uint32_t steps_taken, runs_compared;

/* With a step that one is taken, and else the legalizer runs. A subject that is not valid MIR is skipped. */
static void check(const Subject *subject, Rules *rules, Type word, const LegalizeStep *step)
{
    Bench bench = build_bench(subject, word);
    Function *function = bench.builder.function;
    LegalityQuery query = query_of(function, bench.instruction);
    if ((step && !step_is_valid(*step, &query)) || !verify_function(function, NULL)) {
        context_begin(context);
        function_destroy(function);
        return;
    }
    Buffer message = buffer_make(context);
    print_lone_instruction(&message, function, bench.instruction);
    put_format(&message, ", %s of type %u to %u bits: ", step ? action_name(step->action) : "legalization",
               step ? step->index : 0, step ? type_element_bits(step->type) : type_bits(word));
    SourceRuns source = record(&bench);
    Legalizer legalizer = {builder_make(function), function, rules};
    builder_move(&legalizer.builder, bench.instruction->block, bench.instruction);
    steps_taken +=
        step ? apply_step(&legalizer, bench.instruction, *step) : legalize_function(function, rules);
    if (context->failed || !verify_function(function, NULL) || (!step && !check_legality(function, rules)))
        ck_abort_msg("%s%s", buffer_string(&message), gisel_context_error(context));
    if (!keeps_meaning(&source, function, &message))
        ck_abort_msg("%s", buffer_string(&message));
    runs_compared += source.runs.count;
    arena_clear(&source.arena);
    buffer_release(&message);
    function_destroy(function);
}

/* ---- Subjects ---- */

/* The integer operations stand together in the table of opcodes. */
static bool is_integer_operation(Opcode opcode)
{
    return (opcode >= G_FREEZE && opcode <= G_SEXT_INREG && opcode != G_FCMP) || opcode == G_CONSTANT ||
           opcode == G_MERGE_VALUES || opcode == G_UNMERGE_VALUES || opcode == G_EXTRACT ||
           opcode == G_INSERT;
}

static uint32_t flags_for(Opcode opcode)
{
    switch (opcode) {
    case G_ADD:
    case G_SUB:
    case G_MUL:
    case G_SHL:
    case G_TRUNC: return roll(2) ? FLAG_NUW : FLAG_NSW;
    case G_UDIV:
    case G_SDIV:
    case G_LSHR:
    case G_ASHR: return FLAG_EXACT;
    case G_OR: return FLAG_DISJOINT;
    case G_ICMP: return FLAG_SAMESIGN;
    default: return 0;
    }
}

/* The main type has `width` bits, and the rest is left to chance. */
static Subject some_subject(Opcode opcode, uint32_t width, uint32_t lanes)
{
    uint32_t others[] = {width, width, 1, 8, 32, 1 + (uint32_t)roll(width + 8)},
             other = others[roll(COUNT_OF(others))];
    Subject subject = {opcode, .immediate = (int64_t)roll(width + 1), .has_constant = roll(4) == 0};
    subject.flags = roll(4) ? 0 : flags_for(opcode);
    if (opcode == G_MERGE_VALUES || opcode == G_UNMERGE_VALUES)
        other = width * (2 + (uint32_t)roll(3));
    else if (opcode == G_ANYEXT || opcode == G_ZEXT || opcode == G_SEXT || opcode == G_EXTRACT)
        other = opcode == G_EXTRACT ? width + other : 1 + (uint32_t)roll(width);
    else if (opcode == G_TRUNC || (opcode >= G_TRUNC_SSAT_S && opcode <= G_TRUNC_USAT_U))
        other += width;
    else if (opcode == G_INSERT)
        other = 1 + (uint32_t)roll(width);
    if (opcode == G_ICMP || opcode == G_CONSTANT)
        subject.immediate = opcode == G_ICMP ? ICMP_EQ + (int64_t)roll(10) : (int64_t)roll(UINT64_MAX);
    if (opcode == G_EXTRACT || opcode == G_INSERT)
        subject.immediate = (int64_t)roll(MAX(width, other) - MIN(width, other) + 1);
    bool is_second = opcode == G_ICMP || opcode == G_SCMP || opcode == G_UCMP || opcode == G_MERGE_VALUES ||
                     (opcode_is(opcode, COUNTS_BITS));
    subject.types[is_second] = vector_type(lanes, scalar_type(width));
    subject.types[!is_second] = vector_type(lanes, scalar_type(other));
    return subject;
}

static Subject some_access(Opcode opcode, Type stored)
{
    bool extends = type_is_scalar(stored) && (opcode == G_SEXTLOAD || opcode == G_ZEXTLOAD || roll(3) == 0);
    Type type = extends ? scalar_type(type_bits(stored) + 1 + roll(40)) : stored;
    return (Subject){
        opcode,
        {type, module_pointer_type(module)},
        .access = mem_operand_make(opcode == G_STORE ? ACCESS_STORE : ACCESS_LOAD, stored, 1U << roll(5))};
}

static Subject some_pointer_operation(Opcode opcode, uint32_t width)
{
    Subject subject = {opcode};
    subject.types[opcode == G_PTRTOINT] = module_pointer_type(module);
    subject.types[opcode != G_PTRTOINT] = scalar_type(width);
    return subject;
}

static const uint32_t widths[] = {1, 2, 3, 8, 13, 16, 32, 33, 48, 64, 65, 96, 128, 160};
static const uint32_t memory_widths[] = {1, 8, 13, 16, 24, 32, 33, 40, 48, 56, 64, 65, 72, 96, 128, 160};
static const Opcode accesses[] = {G_LOAD, G_SEXTLOAD, G_ZEXTLOAD, G_STORE};
static const Opcode pointer_operations[] = {G_PTRTOINT, G_INTTOPTR, G_PTR_ADD, G_PTRMASK};

/* ---- Single steps ---- */

/* Some expansions look at what else is legal, so that is left to chance too. */
static Rules *some_rules(void)
{
    Rules *rules = rules_create(module);
    for (Opcode opcode = G_IMPLICIT_DEF; opcode <= G_STORE; opcode++)
        if (roll(2))
            gisel_always_legal(gisel_rules_for(rules, opcode));
    return rules;
}

static void check_steps(const Subject *subject)
{
    static const uint32_t sizes[] = {1, 2, 5, 8, 16, 32, 64, 128};
    Rules *rules = some_rules();
    check(subject, rules, NO_TYPE, &(LegalizeStep){.action = GISEL_LOWER});
    for (uint8_t index = 0; index < (uint8_t)opcode_type_index_count(subject->opcode); index++) {
        Type old = subject->types[index];
        uint32_t bits = type_element_bits(old);
        uint32_t tried[] = {bits + 1, 2 * bits, bits / 2, sizes[roll(4)], sizes[4 + roll(4)]};
        FOR_EACH_ITEM (uint32_t, size, tried) {
            LegalizeStep step = {NULL, type_with_element_bits(old, *size),
                                 *size > bits ? GISEL_WIDEN_SCALAR : GISEL_NARROW_SCALAR, index};
            if (*size * 40 >= bits)
                check(subject, rules, NO_TYPE, &step);
        }
    }
}

START_TEST(each_step_keeps_the_meaning)
{
    Opcode opcode = (Opcode)_i;
    if (!is_integer_operation(opcode))
        return;
    seed = mix(seed, opcode);
    open_machine(roll(2) ? "bpfel" : "lanai", NULL, NULL);
    FOR_EACH_ITEM (uint32_t, width, widths) {
        for (unsigned round = 0; round < (opcode == G_ICMP ? 12 : 2); round++) {
            Subject subject = some_subject(opcode, *width, roll(8) ? 1 : 2);
            check_steps(&subject);
        }
    }
    ck_assert_uint_gt(steps_taken, 20);
    ck_assert_uint_gt(runs_compared, 50);
    close_machine();
}
END_TEST

START_TEST(each_step_on_memory_and_pointers_keeps_the_meaning)
{
    static const char *const triples[] = {"bpfel", "bpfeb", "lanai"};
    open_machine(triples[_i], NULL, NULL);
    FOR_EACH_ITEM (uint32_t, width, memory_widths) {
        for (size_t i = 0; i < COUNT_OF(accesses); i++) {
            Type pointer_or_vector =
                roll(2) ? module_pointer_type(module) : vector_type(2 + roll(3), scalar_type(*width));
            Subject subjects[3];
            subjects[0] = some_access(accesses[i], scalar_type(*width));
            subjects[1] = some_access(accesses[i], pointer_or_vector);
            subjects[2] = some_pointer_operation(pointer_operations[i], *width);
            FOR_EACH_ITEM (Subject, subject, subjects)
                check_steps(subject);
        }
    }
    ck_assert_uint_gt(steps_taken, 500);
    ck_assert_uint_gt(runs_compared, 5000);
    close_machine();
}
END_TEST

/* ---- Whole sets of rules ---- */

static const struct {
    const char *triple, *cpu, *attributes;
} machines[] = {
    {"bpfel", "v1", NULL}, {"bpfeb", "v2", "+alu32"}, {"bpfeb", "v3", NULL},
    {"bpfel", "v4", NULL}, {"lanai", NULL, NULL},
};

static Type open_built_in_machine(int number)
{
    seed = mix(seed, (uint64_t)number);
    open_machine(machines[number].triple, machines[number].cpu, machines[number].attributes);
    return scalar_type(type_bits(module_pointer_type(module)));
}

START_TEST(the_built_in_rules_legalize_every_opcode)
{
    Type word = open_built_in_machine(_i);
    for (Opcode opcode = G_IMPLICIT_DEF; opcode <= G_STORE; opcode++) {
        FOR_EACH_ITEM (uint32_t, width, widths) {
            Subject subject =
                some_subject(opcode, *width, opcode_is(opcode, LANEWISE) && roll(8) == 0 ? 3 : 1);
            if (is_integer_operation(opcode))
                check(&subject, module_rules(module), word, NULL);
        }
    }
    ck_assert_uint_gt(steps_taken, 1000);
    ck_assert_uint_gt(runs_compared, 10000);
    close_machine();
}
END_TEST

START_TEST(the_built_in_rules_legalize_memory_and_pointers)
{
    Type word = open_built_in_machine(_i);
    FOR_EACH_ITEM (uint32_t, width, memory_widths) {
        for (size_t i = 0; i < COUNT_OF(accesses); i++) {
            Subject subjects[4];
            subjects[0] = some_access(accesses[i], scalar_type(*width));
            subjects[1] = some_access(accesses[i], scalar_type(*width));
            subjects[2] = some_access(accesses[i], module_pointer_type(module));
            subjects[3] = some_pointer_operation(pointer_operations[i], *width);
            FOR_EACH_ITEM (Subject, subject, subjects)
                check(subject, module_rules(module), word, NULL);
        }
    }
    ck_assert_uint_gt(runs_compared, 1500);
    close_machine();
}
END_TEST

/* These are the widths at which products become loops, and shifts go through the stack. */
START_TEST(the_built_in_rules_legalize_very_wide_values)
{
    static const Opcode opcodes[] = {G_ADD, G_MUL, G_UMULH, G_SHL, G_LSHR, G_ASHR, G_CTLZ, G_ICMP};
    Type word = open_built_in_machine(_i);
    FOR_EACH_ITEM (Opcode, opcode, opcodes) {
        Subject subject = some_subject(*opcode,
                                       *opcode == G_MUL || *opcode == G_UMULH ? 600
                                       : roll(2)                              ? 1100
                                                                              : 4096,
                                       1);
        subject.types[1] = *opcode >= G_SHL && *opcode <= G_ASHR ? s32 : subject.types[1];
        subject.has_constant = false;
        check(&subject, module_rules(module), word, NULL);
    }
    ck_assert_uint_gt(runs_compared, 50);
    close_machine();
}
END_TEST

/* It adds, shifts and compares bytes, and does nothing else. */
static Rules *rules_of_a_byte_machine(void)
{
    Rules *rules = rules_create(module);
    RuleSet *set = gisel_rules_for(rules, G_IMPLICIT_DEF, G_CONSTANT, G_PHI, G_FREEZE,
                                   G_CONSTANT_FOLD_BARRIER, G_ADD, G_SUB, G_AND, G_OR, G_XOR, G_BRCOND);
    gisel_legal_for(set, s8);
    gisel_clamp_scalar(set, 0, s8, s8);
    set = gisel_rules_for(rules, G_SHL, G_LSHR, G_ASHR, G_ICMP, G_SELECT);
    gisel_legal_for_pairs(set, s8, s8);
    gisel_clamp_scalar(set, 1, s8, s8);
    gisel_clamp_scalar(set, 0, s8, s8);
    set = gisel_rules_for(rules, G_MUL, G_UDIV, G_SDIV, G_UREM, G_SREM, G_SEXT_INREG, G_UADDO, G_USUBO,
                          G_UADDE, G_USUBE, G_BSWAP);
    gisel_clamp_scalar(set, 0, s8, s8);
    gisel_lower(set);
    set = gisel_rules_for(rules, G_CTPOP, G_CTLZ, G_CTTZ, G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF);
    gisel_clamp_scalar(set, 1, s8, s8);
    gisel_lower(set);
    define_derived_rules(rules, s8, s8);
    return rules;
}

START_TEST(a_byte_machine_can_do_every_opcode)
{
    static const uint32_t narrow_widths[] = {1, 3, 8, 13, 16, 33};
    open_machine("lanai", NULL, NULL);
    Rules *rules = rules_of_a_byte_machine();
    for (Opcode opcode = G_IMPLICIT_DEF; opcode <= G_STORE; opcode++) {
        FOR_EACH_ITEM (uint32_t, width, narrow_widths) {
            Subject subject = some_subject(opcode, *width, 1);
            if (is_integer_operation(opcode))
                check(&subject, rules, s8, NULL);
        }
    }
    ck_assert_uint_gt(runs_compared, 4000);
    close_machine();
}
END_TEST

/* Another SEED in the environment tries other cases. */
static void set_up(void)
{
    const char *chosen = getenv("SEED");
    seed = chosen ? strtoull(chosen, NULL, 10) : 1;
    steps_taken = runs_compared = 0;
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_loop_test(tests, each_step_keeps_the_meaning, G_CONSTANT, G_INSERT + 1);
    tcase_add_loop_test(tests, each_step_on_memory_and_pointers_keeps_the_meaning, 0, 3);
    tcase_add_loop_test(tests, the_built_in_rules_legalize_every_opcode, 0, COUNT_OF(machines));
    tcase_add_loop_test(tests, the_built_in_rules_legalize_memory_and_pointers, 0, COUNT_OF(machines));
    tcase_add_loop_test(tests, the_built_in_rules_legalize_very_wide_values, 0, COUNT_OF(machines));
    tcase_add_loop_test(tests, a_byte_machine_can_do_every_opcode, 0, 1);
}
