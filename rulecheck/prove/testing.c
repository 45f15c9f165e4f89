/* Generates test cases for a legalization, compares the source and the target on them, and minimizes and
 * explains a counterexample. */
#include "rulecheck/prove/testing.h"

#include "exec/validation/refinement.h"

enum {
    STEPS_PER_RUN = 2000000, /* The limit for one run, and for minimizing one value. */
    STEPS_PER_TEST = 2000,   /* The average budget of a test case; if runs are longer, there are fewer. */
    JUNK_TRIES = 64,         /* The seeds with which a solver's counterexample is tried. */
    LOW_ADDRESSES = 0x8000,  /* Memory below this is free, and reachable with 16-bit pointers. */
    SPECIAL_CASE_ODDS = 8,   /* One test case in this many has equal inputs, of which one is poison. */
};

const HarnessValue *address_input(const Harness *harness)
{
    return harness->instruction->access ? &harness->inputs[harness->input_count - 1] : NULL;
}

typedef enum RunComparison { SOURCE_UNDEFINED, UNFINISHED, AGREES, DIFFERS } RunComparison;

typedef struct RunPair {
    Arena arena;
    Observation source, target;
} RunPair;

/* The bits of a lane and of the padding above it in its registers. */
static uint32_t lane_stride(const HarnessValue *value)
{
    return value->part_count * type_element_bits(value->part);
}

static Stimulus stimulus_of(Arena *arena, const Harness *harness, const TestCase *test)
{
    Stimulus stimulus = {.seed = test->seed};
    for (uint32_t i = 0; i < harness->input_count; i++) {
        const HarnessValue *input = &harness->inputs[i];
        uint32_t bits = type_bits(input->part);
        for (uint32_t part = 0; part < register_count(input); part++)
            ARRAY_PUSH(
                arena, stimulus.inputs,
                (StimulusInput){input_register(harness->factory, input->first_register + part), input->part,
                                wide_extract(arena, test->inputs[i], (uint64_t)part * bits, bits, false),
                                test->poisoned >> i & 1});
    }
    uint32_t size = test->memory.bits / 8;
    char *bytes = size ? arena_allocate(arena, size) : NULL;
    for (uint32_t i = 0; bytes && i < size; i++)
        bytes[i] = (char)byte_of(test->memory, i);
    if (bytes) {
        stimulus.preset_address = wide_word(test->inputs[harness->input_count - 1], 0);
        stimulus.preset_bytes = (Text){bytes, size};
    }
    return stimulus;
}

/* Assembles one lane of output `index` from the run's COPYs to its registers. */
static Datum output_of(Arena *arena, const Harness *harness, const Observation *run, uint32_t index,
                       uint32_t lane)
{
    const HarnessValue *result = &harness->outputs[index];
    uint32_t bits = type_element_bits(result->type), lanes = type_lanes(result->part);
    uint32_t first = result->first_register + lane / lanes * result->part_count;
    Datum value = defined_datum(wide_zero(bits));
    for (const ObservedEvent *event = run->events.items; event != run->events.items + run->events.count;
         event++) {
        uint64_t part = event->reg - output_register(harness->factory, first);
        if (event->kind != OBSERVED_COPY || part >= result->part_count)
            continue;
        uint64_t from = (uint64_t)(lane % lanes) * bits, to = part * type_bits(result->part);
        uint32_t size = type_element_bits(result->part);
        Wide undefined = wide_extract(arena, event->value.undefined, from, size, false);
        value.bits =
            with_part(arena, value.bits, wide_extract(arena, event->value.bits, from, size, false), to);
        value.undefined = with_part(arena, value.undefined, undefined, to);
        if (lanes == 1 || !wide_is_zero(undefined)) /* In a vector only undefined lanes can be poison. */
            value.poison = MAX(value.poison, event->value.poison);
    }
    return value;
}

/* Stricter than `refines`: equal bits are not enough, as poison may happen to have the right ones. */
static bool output_differs(Arena *arena, const TestCase *test, Datum source, Datum target)
{
    Wide changed = wide_xor(arena, source.bits, target.bits);
    if (test->has_bad_junk)
        changed = wide_or(arena, changed, target.undefined);
    return !source.poison && (target.poison == POISON ||
                              !wide_equal(wide_or(arena, changed, source.undefined), source.undefined));
}

/* The caller must clear `runs->arena` afterwards. */
static RunComparison compare_runs(const HarnessPair *pair, const TestCase *test, RunPair *runs,
                                  Buffer *difference)
{
    const Harness *harness = &pair->source;
    Arena *arena = &runs->arena;
    *runs = (RunPair){arena_make(harness->function->context)};
    Stimulus stimulus = stimulus_of(arena, harness, test);
    runs->source = observe_function(arena, pair->image, harness->function, &stimulus, STEPS_PER_RUN);
    if (!is_well_defined(&runs->source))
        return SOURCE_UNDEFINED;
    runs->target = observe_function(arena, pair->image, pair->target.function, &stimulus, STEPS_PER_RUN);
    /* A run that is cut short might still have come out right. */
    if (runs->target.ending == CANNOT_RUN || runs->target.ending == OUT_OF_STEPS || arena->context->failed)
        return UNFINISHED;
    bool agrees = refines(&runs->target, &runs->source, difference);
    for (uint32_t i = 0; i < harness->output_count && agrees; i++)
        for (uint32_t lane = 0; lane < type_lanes(harness->outputs[i].type) && agrees; lane++)
            agrees = !output_differs(arena, test, output_of(arena, harness, &runs->source, i, lane),
                                     output_of(arena, harness, &runs->target, i, lane));
    return agrees ? AGREES : DIFFERS;
}

static RunComparison run_test_case(const HarnessPair *pair, const TestCase *test, uint64_t *steps)
{
    RunPair runs;
    Buffer difference = buffer_make(pair->arena->context);
    RunComparison comparison = compare_runs(pair, test, &runs, &difference);
    *steps += runs.target.steps;
    buffer_release(&difference);
    arena_clear(&runs.arena);
    return comparison;
}

void minimize_value(Arena *arena, Wide *value, bool (*still_fails)(void *test), void *test)
{
    for (uint32_t chunk = (uint32_t)next_power_of_two(value->bits); chunk; chunk /= 2) {
        for (uint64_t place = divide_up(value->bits, chunk); place--;) {
            Wide old = *value, ones = wide_low_mask(arena, old.bits, MIN(chunk, old.bits));
            Wide mask = wide_shift_left(arena, ones, place * chunk);
            *value = wide_xor(arena, old, wide_and(arena, old, mask));
            if (wide_equal(*value, old) || !still_fails(test))
                *value = old;
        }
    }
}

typedef struct FailingTest {
    const HarnessPair *pair;
    const TestCase *test;
    uint64_t steps;
} FailingTest;

static bool still_differs(void *test)
{
    FailingTest *failing = test;
    return failing->steps < STEPS_PER_RUN &&
           run_test_case(failing->pair, failing->test, &failing->steps) == DIFFERS;
}

static void minimize(const HarnessPair *pair, TestCase *test)
{
    for (uint32_t i = 0; i < pair->source.input_count; i++) {
        FailingTest failing = {pair, test};
        uint64_t poisoned = test->poisoned;
        test->poisoned &= ~((uint64_t)1 << i);
        if (poisoned != test->poisoned && !still_differs(&failing))
            test->poisoned = poisoned;
        minimize_value(pair->arena, &test->inputs[i], still_differs, &failing);
    }
    if (test->memory.bits)
        minimize_value(pair->arena, &test->memory, still_differs, &(FailingTest){pair, test});
}

static const char *name_at(const Harness *harness, uint32_t position)
{
    return harness->function->register_names.items[register_at(harness->instruction, position)].data;
}

static void put_input(Buffer *out, Arena *arena, const Harness *harness, const TestCase *test, uint32_t index)
{
    const HarnessValue *input = &harness->inputs[index];
    if (test->poisoned >> index & 1) {
        put_string(out, "poison");
        return;
    }
    uint32_t stride = lane_stride(input);
    for (uint64_t lane = 0; lane < type_lanes(input->type); lane++) {
        Wide padded = wide_extract(arena, test->inputs[index], lane * stride, stride, false);
        Wide value = wide_extract(arena, padded, 0, type_element_bits(input->type), false);
        put_string(out, lane ? ", " : type_is_vector(input->type) ? "<" : "");
        put_hex_number(out, value);
        if (wide_active_bits(padded) > value.bits) {
            put_string(out, " (as the low bits of ");
            put_hex_number(out, padded);
            put_char(out, ')');
        }
    }
    put_string(out, type_is_vector(input->type) ? ">" : "");
}

static void put_inputs(Buffer *out, Arena *arena, const Harness *harness, const TestCase *test)
{
    const Instruction *instruction = harness->instruction;
    uint32_t input = 0;
    if (instruction->opcode == G_PHI) /* The first input is the condition of the branch before the PHI. */
        put_format(out, "the %s way in", wide_bit(test->inputs[input++], 0) ? "first" : "second");
    for (uint32_t i = harness->output_count; i < instruction->operand_count && input < harness->input_count;
         i++) {
        if (instruction->operands[i].kind != OPERAND_REGISTER)
            continue;
        put_format(out, "%s%%%s = ", input ? ", " : "", name_at(harness, i));
        put_input(out, arena, harness, test, input++);
    }
    for (uint32_t i = 0; i < test->memory.bits / 8; i++) {
        put_string(out, i ? " " : ", and there the bytes ");
        put_hex(out, byte_of(test->memory, i), 2, false);
    }
}

static void put_difference(Buffer *out, Arena *arena, const TestCase *test, Datum source, Datum target)
{
    put_string(out, " must be ");
    if (wide_equal(source.undefined, wide_low_mask(arena, source.bits.bits, source.bits.bits))) {
        put_string(out, "some number");
    } else {
        put_hex_number(out, source.bits);
        put_string(out, is_defined(source) ? "" : " in its defined bits");
    }
    if (target.poison) {
        put_string(out, target.poison == POISON ? ", but is poison\n" : ", but may be poison\n");
    } else if (test->has_bad_junk) {
        put_string(out, ", but depends on undefined bits\n");
    } else {
        put_string(out, ", but is ");
        put_hex_number(out, target.bits);
        put_string(out, is_defined(target) ? "\n" : ", which depends on undefined bits\n");
    }
}

/* Describes each wrong output. Returns false if there is none, because the fault is in memory or a trap. */
static bool put_wrong_outputs(Buffer *out, const Harness *harness, const TestCase *test, RunPair *runs)
{
    size_t length = out->length;
    for (uint32_t i = 0; i < harness->output_count && runs->target.ending == RETURNED; i++) {
        for (uint32_t lane = 0; lane < type_lanes(harness->outputs[i].type); lane++) {
            Datum source = output_of(&runs->arena, harness, &runs->source, i, lane);
            Datum target = output_of(&runs->arena, harness, &runs->target, i, lane);
            if (!output_differs(&runs->arena, test, source, target))
                continue;
            if (type_is_vector(harness->outputs[i].type))
                put_format(out, "lane %u of ", lane);
            put_format(out, "%%%s", name_at(harness, i));
            put_difference(out, &runs->arena, test, source, target);
        }
    }
    return out->length > length;
}

static void explain(const HarnessPair *pair, TestCase test, Buffer *out)
{
    const Harness *harness = &pair->source;
    if (!test.has_bad_junk)
        minimize(pair, &test);
    RunPair runs;
    Buffer difference = buffer_make(out->context);
    compare_runs(pair, &test, &runs, &difference);
    if (harness->input_count) {
        put_string(out, "with ");
        put_inputs(out, &runs.arena, harness, &test);
        put_char(out, '\n');
    }
    if (!put_wrong_outputs(out, harness, &test, &runs))
        put_format(out, "%s\n", buffer_string(&difference));
    buffer_release(&difference);
    arena_clear(&runs.arena);
}

/* Moves a solver's address out of the interpreter's own areas, and away from the end of memory. The low bits,
 * and so the alignment, stay the same. */
static void move_to_free_memory(const Harness *harness, TestCase *test)
{
    if (!address_input(harness))
        return;
    uint64_t *address = &test->inputs[harness->input_count - 1].word;
    uint64_t room = low_mask(type_bits(address_input(harness)->type)) - *address;
    if ((*address >= LABELS_START - LOW_ADDRESSES && *address < 2ULL * STACK_START) || room < LOW_ADDRESSES)
        *address %= LOW_ADDRESSES;
}

static Wide random_lane(Arena *arena, const Harness *harness, const Stimulus *stimulus, uint32_t index,
                        uint64_t lane)
{
    const HarnessValue *input = &harness->inputs[index];
    uint64_t key = lane * MOST_HARNESS_VALUES, random = mix(stimulus->seed, ~(key + index));
    uint32_t bits = type_element_bits(input->type), padded = lane_stride(input);
    Wide value = stimulus_value(arena, stimulus, key + (stimulus->seed % SPECIAL_CASE_ODDS ? index : 0),
                                type_element(input->type));
    /* Few random addresses would be aligned, and few shift amounts (type index 1) or lane numbers (2) in
     * range. */
    if (input == address_input(harness))
        value = wide_from_unsigned(arena, bits,
                                   random % 16 * mem_operand_alignment(harness->instruction->access));
    else if (index && random % 2 && opcode_type_index_count(harness->instruction->opcode) > 1 &&
             instruction_slot(harness->instruction, instruction_def_count(harness->instruction) + index) ==
                 SLOT_T1)
        value =
            wide_from_unsigned(arena, bits, random / 2 % (type_element_bits(harness->inputs[0].type) + 1));
    else if (instruction_slot(harness->instruction, instruction_def_count(harness->instruction) + index) ==
             SLOT_T2)
        value = wide_from_unsigned(arena, bits, random % (type_lanes(harness->inputs[0].type) + 1));
    Wide above = wide_shift_left(arena, wide_from_signed(arena, padded, (int64_t)random), bits);
    return wide_or(arena, wide_extract(arena, value, 0, padded, false), above);
}

static TestCase random_test_case(Arena *arena, const Harness *harness, uint64_t seed)
{
    Stimulus stimulus = stimulus_make(arena, harness->function, seed);
    TestCase test = {.seed = seed};
    for (uint32_t i = 0; i < harness->input_count; i++) {
        uint32_t lanes = type_lanes(harness->inputs[i].type), stride = lane_stride(&harness->inputs[i]);
        test.inputs[i] = wide_zero(lanes * stride);
        for (uint64_t lane = 0; lane < lanes; lane++)
            test.inputs[i] = with_part(arena, test.inputs[i], random_lane(arena, harness, &stimulus, i, lane),
                                       lane * stride);
    }
    if (harness->input_count && seed % SPECIAL_CASE_ODDS == 0)
        test.poisoned = 1ULL << (seed / SPECIAL_CASE_ODDS % harness->input_count);
    if (address_input(harness)) {
        uint32_t bits = type_bits(harness->instruction->access->type), size = (uint32_t)divide_up(bits, 8);
        bool is_big_endian = harness->function->module->layout.is_big_endian;
        Wide value = stimulus_value(arena, &stimulus, MOST_HARNESS_VALUES, scalar_type(bits));
        test.memory = wide_zero(8 * size);
        for (uint64_t i = 0; i < size; i++)
            test.memory = with_part(arena, test.memory, wide_from_unsigned(arena, 8, byte_of(value, i)),
                                    8 * (is_big_endian ? size - 1 - i : i));
    }
    return test;
}

/* Pointers of fewer than 32 bits cannot reach the interpreter's stack. */
static bool can_run(const HarnessPair *pair)
{
    const Function *function = pair->target.function;
    return !function->stack.count || type_bits(module_pointer_type(function->module)) >= 32;
}

TestResults run_tests(HarnessPair *pair, uint64_t seed, uint32_t first, uint32_t end, Buffer *explanation)
{
    TestResults count = {0};
    uint64_t steps = 0, budget = can_run(pair) ? (uint64_t)(end - first) * STEPS_PER_TEST : 0;
    Arena arena = arena_make(pair->arena->context);
    for (uint32_t i = first; i < end && steps < budget && !count.is_refuted && !arena.context->failed; i++) {
        TestCase test = random_test_case(&arena, &pair->source, mix(seed, i));
        RunComparison comparison = run_test_case(pair, &test, &steps);
        count.agreeing += comparison == AGREES ? 1 : 0;
        count.has_unfinished_run |= comparison == UNFINISHED;
        count.is_refuted = comparison == DIFFERS;
        if (count.is_refuted)
            explain(pair, test, explanation);
        arena_clear(&arena);
    }
    return count;
}

bool confirm_counterexample(HarnessPair *pair, TestCase test, bool is_sure, Buffer *explanation)
{
    uint64_t steps = 0;
    move_to_free_memory(&pair->source, &test);
    for (test.seed = 0; test.seed <= JUNK_TRIES && can_run(pair); test.seed++) {
        if (steps > STEPS_PER_RUN)
            test.seed = JUNK_TRIES;
        test.has_bad_junk = is_sure && test.seed == JUNK_TRIES;
        if (run_test_case(pair, &test, &steps) == DIFFERS) {
            explain(pair, test, explanation);
            return true;
        }
    }
    return false;
}
