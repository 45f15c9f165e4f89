/* Random instructions of every generic opcode: that the actions on vectors, floats and atomics keep their
 * meaning, and that docs/opcodes.md tells the truth about each. */
#include "tests/harness/unit.h"

#include "exec/validation/refinement.h"
#include "legalizer/actions/floats.h"
#include "legalizer/actions/runtime.h"
#include "legalizer/actions/vector/vector.h"
#include "legalizer/legalizer.h"
#include "mir/text/print.h"
#include "mir/verify/verify.h"
#include "pipeline/targets.h"

#include <stdio.h>
#include <stdlib.h>

enum { DATA_ADDRESS = 0x100000, SLOT_BYTES = 256, MOST_ATTEMPTS = 5000, TRIALS = 4 };

typedef struct Bench {
    Context *context;
    Module *module;
    Symbol *symbol;
    Image image;
    uint64_t state;
    unsigned changed, compared, faults;
} Bench;

static void bench_begin(Bench *bench, const char *triple, const char *cpu)
{
    *bench = (Bench){.context = gisel_context_create(NULL)};
    bench->module = module_create(bench->context);
    ck_assert(choose_target(bench->module, &(gisel_module_options){.cpu = cpu}, text_of(triple), TEXT("")));
    bench->symbol = module_symbol(bench->module, TEXT("example"));
    bench->image = image_make(bench->module);
}

static void bench_finish(Bench *bench)
{
    arena_clear(&bench->image.arena);
    module_destroy(bench->module);
    gisel_context_destroy(bench->context);
}

static uint32_t below(Bench *bench, size_t limit)
{
    bench->state = bench->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((bench->state >> 33) % limit);
}

/* ---- Examples ---- */

/* One instruction, whose sources come from memory and whose results go there. It can be built many times. */
typedef struct Example {
    Opcode opcode;
    Type types[MOST_TYPE_INDICES];
    uint64_t seed;
    LegalityQuery query; /* Set by find_example. */
} Example;

static Type random_element(Bench *bench)
{
    static const uint32_t widths[] = {1, 3, 8, 12, 16, 16, 32, 32, 32, 33, 64, 64, 65, 128, 0, 0};
    uint32_t bits = widths[below(bench, COUNT_OF(widths))];
    return bits ? scalar_type(bits) : module_pointer_type(bench->module);
}

static uint32_t random_lanes(Bench *bench)
{
    return below(bench, 3) ? 2 + below(bench, 8) : 1;
}

static Type same_size_as(Bench *bench, Type type)
{
    Type element = random_element(bench);
    return type_bits(type) % type_bits(element) || type_bits(type) > 64 * type_bits(element)
               ? scalar_type(type_bits(type))
               : vector_type(type_bits(type) / type_bits(element), element);
}

static Type related_to(Bench *bench, Type type)
{
    switch (below(bench, 6)) {
    case 0: return type_element(type);
    case 1: return random_element(bench);
    case 2: return vector_type(random_lanes(bench), type_element(type));
    case 3: return same_size_as(bench, type);
    default: return type_with_element(type, random_element(bench));
    }
}

static Register slot_address(Builder *b, uint32_t slot)
{
    return build_constant(b, module_pointer_type(b->function->module), DATA_ADDRESS + slot * SLOT_BYTES);
}

static bool is_address(const Example *example, Type type, uint32_t position)
{
    bool is_value = example->opcode == G_STORE           ? position == 0
                    : example->opcode == G_INDEXED_STORE ? position == 1
                    : opcode_is(example->opcode, ATOMIC)
                        ? position != generic_signature(example->opcode)->def_count
                        : false;
    return type_is_pointer(type) && opcode_is(example->opcode, LOADS | STORES) && !is_value;
}

/* An inexact function may be computed in another way, and a sum in any order. On the numbers from -2 to 1
 * that makes no difference. */
static bool is_inexact(Opcode opcode)
{
    return opcode == G_VECREDUCE_FADD || opcode == G_VECREDUCE_FMUL || opcode == G_FPOW ||
           opcode == G_FPOWI || opcode == G_FATAN2 || opcode == G_FSINCOS ||
           (opcode >= G_FEXP && opcode <= G_FTANH);
}

/* Addresses, lengths and lane numbers are small, or nearly every run would be undefined. */
static Register build_source(Bench *bench, Builder *b, const Example *example, Slot slot, uint32_t position)
{
    Type type = example->types[slot];
    Opcode opcode = example->opcode;
    if (is_address(example, type, position))
        return build_offset(b, slot_address(b, 100 + (opcode == G_MEMMOVE ? 0 : position)),
                            16 * below(bench, 3));
    Register value = build_load(b, G_LOAD, type, slot_address(b, position), mem_operand_make(0, type, 16));
    if (is_inexact(opcode) && (opcode != G_FPOWI || slot == SLOT_T0) && fraction_bits(type) &&
        type_is_scalar(type_element(type)))
        return emit(b,
                    convert(b, G_SITOFP, type, convert(b, G_TRUNC, type_with_element_bits(type, 2), value)));
    bool is_length = opcode_is(opcode, BULK_MEMORY) && slot + 1 == opcode_type_index_count(opcode);
    bool is_lane = slot == SLOT_T2 && (opcode == G_EXTRACT_VECTOR_ELT || opcode == G_INSERT_VECTOR_ELT);
    bool is_offset = slot == SLOT_T2 && opcode_is(opcode, INDEXED);
    if (is_offset && type_is_scalar(type))
        return emit(b, band(b, value, like(b, value, -16)));
    if (!type_is_scalar(type) || !(is_length || is_lane || opcode_is(opcode, TERMINATES)))
        return value;
    int64_t mask = is_length ? 127 : is_lane ? 3 : opcode == G_BRJT ? 1 : 0x101;
    return emit(b, below(bench, 2) ? band(b, value, like(b, value, mask))
                                   : like(b, value, below(bench, (size_t)mask + 1)));
}

static Operand other_operand(Bench *bench, Function *function, const Example *example, Slot slot)
{
    Type type = example->types[0];
    Wide bits = wide_from_signed(&function->arena, type_element_bits(type), -77);
    switch (slot) {
    case SLOT_INTEGER: return (Operand){.kind = OPERAND_INTEGER, .wide = bits};
    case SLOT_FLOAT: return (Operand){.kind = OPERAND_FLOAT, .modifier = FLOAT_SINGLE, .wide = wide_zero(32)};
    case SLOT_PREDICATE:
        return condition_operand(example->opcode == G_FCMP ? below(bench, 16) : ICMP_EQ + below(bench, 10));
    case SLOT_IMMEDIATE:
        return immediate_operand(below(bench, example->opcode == G_IS_FPCLASS ? 1024
                                              : below(bench, 2)               ? 2
                                                                              : 8));
    case SLOT_BLOCK: return block_operand(function->last);
    default: break;
    }
    switch (example->opcode) {
    case G_SHUFFLE_VECTOR: break;
    case G_BRJT: {
        Block *targets[] = {function->last, function->last->previous};
        JumpTable table = {arena_duplicate(&function->arena, (const void *)targets, sizeof targets), 2};
        ARRAY_PUSH(&function->arena, function->jump_tables, table);
        return index_operand(OPERAND_JUMP_TABLE, 0);
    }
    case G_READ_REGISTER:
    case G_WRITE_REGISTER: return text_operand(OPERAND_METADATA, TEXT("!0"));
    default: return global_operand(function->symbol);
    }
    int32_t *mask = ARENA_ARRAY(&function->arena, int32_t, type_lanes(type));
    for (uint32_t i = 0; i < type_lanes(type); i++)
        mask[i] = (int32_t)below(bench, 2 * type_lanes(example->types[1]) + 1) - 1;
    return (Operand){.kind = OPERAND_SHUFFLE_MASK, .offset = type_lanes(type), .mask = mask};
}

static void add_accesses(Bench *bench, Function *function, Instruction *instruction, const Example *example)
{
    Opcode opcode = example->opcode;
    Type type = example->types[opcode == G_INDEXED_STORE];
    if (type_element_bits(type) > 8 && type_is_scalar(type_element(type)) && !opcode_is(opcode, ATOMIC) &&
        !below(bench, 3))
        type = type_with_element(type, s8);
    unsigned flags =
        (opcode_is(opcode, LOADS) ? ACCESS_LOAD : 0) | (opcode_is(opcode, STORES) ? ACCESS_STORE : 0);
    MemOperand access = mem_operand_make(flags, type, opcode_is(opcode, ATOMIC) ? 16 : 1U << below(bench, 5));
    if (opcode_is(opcode, ATOMIC) ||
        (mem_operand_alignment(&access) == 16 && type == s32 && opcode <= G_STORE))
        access.ordering = ORDERING_SEQUENTIAL;
    if (opcode == G_ATOMIC_CMPXCHG || opcode == G_ATOMIC_CMPXCHG_WITH_SUCCESS)
        access.failure_ordering = ORDERING_SEQUENTIAL;
    if (opcode_is(opcode, BULK_MEMORY)) {
        MemOperand source = mem_operand_make(ACCESS_LOAD, s8, mem_operand_alignment(&access));
        access = mem_operand_make(ACCESS_STORE, s8, mem_operand_alignment(&access));
        access.next = flags & ACCESS_LOAD ? arena_duplicate(&function->arena, &source, sizeof source) : NULL;
    }
    if (flags)
        instruction_set_mem_operand(function, instruction, access);
}

static uint32_t part_count(const Example *example)
{
    uint32_t first = type_bits(example->types[0]), second = type_bits(example->types[1]);
    uint32_t count = example->opcode == G_BUILD_VECTOR_TRUNC ? type_lanes(example->types[0])
                                                             : MAX(first, second) / MIN(first, second);
    return MAX(MIN(count, 16), 2);
}

/* The first block loads the sources, and the second starts with the instruction. A branch goes to the last
 * block, or through one before it that leaves a mark. */
static Instruction *build_example(Bench *bench, const Example *example)
{
    Bench local = *bench;
    local.state = example->seed;
    Function *function = function_create(bench->module, bench->symbol);
    Builder builder = builder_make(function), *b = &builder;
    Block *entry = block_create(function, NULL), *body = block_create(function, entry);
    Block *detour = opcode_is(example->opcode, TERMINATES) ? block_create(function, body) : NULL;
    if (detour) {
        builder_move(b, detour, NULL);
        build_store(b, constant(b, s8, 1), slot_address(b, 32), mem_operand_make(0, s8, 1));
        build_branch(b, block_create(function, detour));
        block_add_successor(body, detour);
        block_add_successor(body, function->last);
    }
    const GenericSignature *signature = generic_signature(example->opcode);
    bool has_parts = signature->is_variadic && example->opcode != G_PHI;
    uint32_t count = has_parts                                          ? 1 + part_count(example)
                     : signature == &generic_signatures[SIGNATURE_BARE] ? 0
                                                                        : signature->slot_count;
    uint32_t result_count = example->opcode == G_UNMERGE_VALUES ? count - 1 : signature->def_count;
    Instruction *instruction = instruction_create(function, example->opcode, count + 1);
    builder_move(b, entry, NULL);
    for (uint32_t i = 0; i < count; i++) {
        Slot slot = has_parts ? (i >= result_count ? SLOT_T1 : SLOT_T0) : signature->slots[i];
        if (i < result_count)
            add_result(function, instruction, example->types[slot]);
        else if (slot <= SLOT_T2)
            add_use(function, instruction, build_source(&local, b, example, slot, i));
        else
            add_operand(function, instruction,
                        example->opcode == G_PHI ? block_operand(entry)
                                                 : other_operand(&local, function, example, slot));
    }
    if (example->opcode == G_VASTART)
        add_register(function, instruction, slot_address(b, 1), IS_IMPLICIT);
    add_accesses(&local, function, instruction, example);
    build_branch(b, body);
    instruction_insert(instruction, body, NULL);
    builder_move(b, body, NULL);
    for (uint32_t i = 0; i < result_count; i++)
        build_store(b, register_at(instruction, i), slot_address(b, 32 + i),
                    mem_operand_make(0, type_at(function, instruction, i), 16));
    if (example->opcode == G_BRCOND)
        build_branch(b, detour);
    return instruction;
}

/* What the verifier lets pass, but no translator makes: floats of no format, and reductions that lose bits.
 */
static bool makes_sense(const Instruction *instruction, const Example *example)
{
    Opcode opcode = example->opcode;
    Type first = example->types[0], lane = type_element(example->types[1]);
    if (!opcode_is(opcode, FLOATING))
        return !opcode_is(opcode, REDUCES) || type_bits(first) >= type_bits(lane);
    if (opcode_is(opcode, LANEWISE))
        return has_float_formats(instruction->block->function, instruction);
    return fraction_bits(first) && (!opcode_is(opcode, REDUCES) || first == lane);
}

/* Guesses until the verifier agrees. */
static bool find_example(Bench *bench, Opcode opcode, Example *example)
{
    for (unsigned attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        Type element = random_element(bench);
        *example = (Example){opcode, {vector_type(random_lanes(bench), element)}, bench->state};
        example->types[1] = related_to(bench, example->types[0]);
        example->types[2] = related_to(bench, example->types[0]);
        if (opcode == G_ADDRSPACE_CAST)
            example->types[1] = type_with_element(example->types[0], GISEL_POINTER(1, type_bits(element)));
        Instruction *instruction = build_example(bench, example);
        Function *function = instruction->block->function;
        bool is_valid = makes_sense(instruction, example) && verify_function(function, NULL);
        example->query = query_of(function, instruction);
        function_destroy(function);
        context_begin(bench->context);
        if (is_valid)
            return true;
    }
    return false;
}

/* False if the guess is no valid step. */
static bool guess_step(Bench *bench, LegalityQuery query, gisel_action action, LegalizeStep *step)
{
    *step = (LegalizeStep){.action = (uint8_t)action,
                           .index = (uint8_t)below(bench, MAX(opcode_type_index_count(query.opcode), 1))};
    Type old = query.types[step->index];
    if (action >= GISEL_LOWER || !old)
        return action >= GISEL_LOWER;
    if (action == GISEL_BITCAST)
        step->type = same_size_as(bench, old);
    else if (action >= GISEL_MORE_ELEMENTS)
        step->type = vector_type(1 + below(bench, 2 * type_lanes(old) + 2), type_element(old));
    else
        step->type = type_with_element(old, random_element(bench));
    return step_is_valid(*step, &query);
}

static bool take_step(Instruction *instruction, LegalizeStep step)
{
    Function *function = instruction->block->function;
    Legalizer legalizer = {builder_make(function), function, module_rules(function->module)};
    builder_move(&legalizer.builder, instruction->block, instruction);
    return apply_step(&legalizer, instruction, step);
}

static bool applies(Bench *bench, const Example *example, LegalizeStep step)
{
    Instruction *instruction = build_example(bench, example);
    Function *function = instruction->block->function;
    bool is_taken = take_step(instruction, step) || bench->context->failed;
    context_begin(bench->context);
    function_destroy(function);
    return is_taken;
}

static bool has_rules(Opcode opcode)
{
    return opcode_is(opcode, GENERIC) && !opcode_is(opcode, HINT) &&
           generic_signature(opcode) != &generic_signatures[SIGNATURE_FREE];
}

/* ---- Meaning ---- */

/* Takes the step, or without one legalizes all the way. */
static void check_meaning(Bench *bench, const Example *example, const LegalizeStep *step)
{
    Instruction *instruction = build_example(bench, example);
    Function *function = instruction->block->function;
    Buffer message = buffer_make(bench->context);
    put_format(&message, "%.*s: ", TEXT_FORMAT(bench->module->triple));
    print_lone_instruction(&message, function, instruction);
    if (step) {
        put_format(&message, ": %s %u ", action_name(step->action), step->index);
        print_type(&message, step->type);
    }
    put_string(&message, ": ");
    SourceRuns source = record_source_runs(&bench->image, function, example->seed, TRIALS);
    bool has_changed =
        step ? take_step(instruction, *step) : legalize_function(function, module_rules(bench->module));
    bool is_valid = !bench->context->failed && verify_function(function, NULL);
    Verdict verdict =
        is_valid && has_changed ? check_refinement(&source, function, &message) : VERDICT_UNKNOWN;
    if (!is_valid || verdict == VERDICT_DIFFERS) {
        (void)fprintf(stderr, "%s%s\n", buffer_string(&message),
                      is_valid ? "" : gisel_context_error(bench->context));
        context_begin(bench->context);
        bench->faults++;
    }
    bench->changed += has_changed;
    bench->compared += verdict == VERDICT_AGREES;
    arena_clear(&source.arena);
    buffer_release(&message);
    function_destroy(function);
}

static bool is_computation(Opcode opcode)
{
    return opcode_is(opcode, LANEWISE | ARTIFACT | FLOATING) || opcode_is(opcode, ATOMIC) ||
           opcode_is(opcode, BULK_MEMORY) || (opcode >= G_LOAD && opcode <= G_STORE) ||
           (opcode >= G_INSERT_VECTOR_ELT && opcode <= G_SPLAT_VECTOR) || opcode_is(opcode, REDUCES) ||
           opcode == G_VECTOR_COMPRESS || opcode == G_PHI || opcode == G_BITCAST ||
           opcode == G_BUILD_VECTOR_TRUNC;
}

/* GISEL_TEST_EFFORT multiplies the number of examples. */
static unsigned effort(void)
{
    const char *text = getenv("GISEL_TEST_EFFORT");
    return text ? (unsigned)strtoul(text, NULL, 10) : 1;
}

static const struct {
    const char *triple, *cpu;
} machines[] = {{"bpfel", "v4"}, {"lanai", NULL}, {"bpfeb", "v1"}};

/* The interpreter has no floating-point environment, and no stack pointer that a register could show. */
static bool is_runnable(Opcode opcode)
{
    switch (opcode) {
    case G_GET_FPENV:
    case G_SET_FPENV:
    case G_RESET_FPENV:
    case G_GET_FPMODE:
    case G_SET_FPMODE:
    case G_RESET_FPMODE:
    case G_SET_ROUNDING:
    case G_INTRINSIC_FPTRUNC_ROUND:
    case G_STACKSAVE:
    case G_STACKRESTORE:
    case G_DYN_STACKALLOC: return false;
    default: return has_rules(opcode);
    }
}

/* sinf need not be sin rounded, so only halves are widened. */
static bool depends_on_libm(const Example *example, gisel_action action)
{
    return action == GISEL_WIDEN_SCALAR && is_inexact(example->opcode) &&
           !opcode_is(example->opcode, REDUCES) && type_element_bits(example->types[0]) > 16;
}

/* Goes on until a few steps on each type index have been compared. An action that is taken but never
 * compared is a fault too. */
static void check_action(Bench *bench, const Example *examples, size_t count, gisel_action action)
{
    unsigned tried[MOST_TYPE_INDICES] = {0}, compared[MOST_TYPE_INDICES] = {0};
    Bench first = *bench;
    for (size_t i = 0; i < (action >= GISEL_LOWER ? 1 : 4) * count; i++) {
        const Example *example = &examples[i % count];
        LegalizeStep step;
        if (!guess_step(bench, example->query, action, &step) || depends_on_libm(example, action))
            continue;
        unsigned index = action >= GISEL_LOWER ? 0 : step.index, before = bench->compared;
        if (compared[index] < 3 * effort() && tried[index]++ < count && applies(bench, example, step)) {
            check_meaning(bench, example, &step);
            compared[index] += bench->compared - before;
        }
    }
    if (bench->changed > first.changed && bench->compared == first.compared)
        bench->faults += fprintf(stderr, "%s: %s was never compared\n",
                                 shared_opcodes[examples->opcode].name.data, action_name(action)) > 0;
}

START_TEST(each_action_keeps_the_meaning)
{
    Bench bench;
    bench_begin(&bench, machines[_i].triple, machines[_i].cpu);
    size_t most = 16 * (size_t)effort();
    Example *examples = ARENA_ARRAY(&bench.module->arena, Example, most);
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT; opcode++) {
        size_t count = 0;
        bench.state = 2 * opcode + (unsigned)_i;
        while (is_runnable(opcode) && count < most && find_example(&bench, opcode, &examples[count]))
            count++;
        for (gisel_action action = GISEL_WIDEN_SCALAR; action <= GISEL_LIBCALL; action++)
            check_action(&bench, examples, count, action);
    }
    ck_assert_uint_eq(bench.faults, 0);
    ck_assert_uint_gt(bench.compared, 3000);
    bench_finish(&bench);
}
END_TEST

/* No target rounds in another mode, or has a powi for long exponents, or atomics of odd sizes. */
static bool is_supported(const Example *example)
{
    uint32_t bits = type_bits(example->types[0]);
    if (opcode_is(example->opcode, ATOMIC))
        return bits >= 8 && bits <= 64 && is_power_of_two(bits);
    return example->opcode != G_INTRINSIC_FPTRUNC_ROUND &&
           (example->opcode != G_FPOWI || type_element_bits(example->types[1]) <= 32);
}

START_TEST(each_target_legalizes_everything)
{
    Bench bench;
    bench_begin(&bench, machines[_i].triple, machines[_i].cpu);
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT; opcode++) {
        Example example;
        bench.state = 3 * opcode + (unsigned)_i;
        for (unsigned i = 0;
             is_computation(opcode) && i < 4 * effort() && find_example(&bench, opcode, &example); i++)
            if (is_supported(&example))
                check_meaning(&bench, &example, NULL);
    }
    ck_assert_uint_eq(bench.faults, 0);
    ck_assert_uint_gt(bench.compared, 500);
    bench_finish(&bench);
}
END_TEST

/* A machine whose only vector is `native`: shorter ones are padded to it, and longer ones split. */
static void define_vector_machine(Rules *rules, Type native)
{
    RuleSet *set =
        gisel_rules_for(rules, G_ADD, G_UDIV, G_SDIVREM, G_OR, G_PHI, G_IMPLICIT_DEF, G_LOAD, G_STORE);
    gisel_legal_for(set, s32, native);
    gisel_clamp_num_elements(set, 0, native, native);
    gisel_legal_for_pairs(gisel_rules_for(rules, G_BUILD_VECTOR), native, s32);
    gisel_legal_for_pairs(gisel_rules_for(rules, G_UNMERGE_VALUES), s32, native);
    gisel_always_legal(gisel_rules_for(rules, G_CONSTANT, G_PTR_ADD));
}

START_TEST(vectors_of_any_length_fit_a_vector_machine)
{
    static const Opcode opcodes[] = {G_ADD, G_UDIV, G_SDIVREM, G_PHI};
    Bench bench;
    bench_begin(&bench, machines[_i].triple, machines[_i].cpu);
    for (uint32_t native = 2; native <= 8; native *= 2) {
        bench.module->rules = rules_create(bench.module);
        define_vector_machine(bench.module->rules, vector_type(native, s32));
        for (uint32_t lanes = 2; lanes < 16; lanes++)
            for (size_t i = 0; i < COUNT_OF(opcodes); i++)
                check_meaning(&bench, &(Example){opcodes[i], {vector_type(lanes, s32)}, lanes}, NULL);
    }
    ck_assert_uint_eq(bench.faults, 0);
    ck_assert_uint_gt(bench.compared, 80);
    bench_finish(&bench);
}
END_TEST

/* ---- The manual ---- */

static void put_operands(Buffer *out, Opcode opcode)
{
    static const char *const names[] = {"0", "1", "2", "n", "n", "float", "condition", "block", "other"};
    const GenericSignature *signature = generic_signature(opcode);
    for (unsigned i = 0; signature != &generic_signatures[SIGNATURE_BARE] &&
                         signature != &generic_signatures[SIGNATURE_FREE] && i < signature->slot_count;
         i++)
        put_format(out, "%s%s",
                   !i                          ? ""
                   : i == signature->def_count ? " = "
                                               : ", ",
                   names[signature->slots[i]]);
    if (signature->is_variadic)
        put_string(out, signature == &generic_signatures[SIGNATURE_FREE] ? "any" : " (list)");
}

static bool has_action(Bench *bench, const Example *examples, size_t count, gisel_action action)
{
    bool is_found = false;
    for (size_t i = 0; !is_found && i < (action >= GISEL_LOWER ? 1 : 4) * count; i++) {
        const Example *example = &examples[i % count];
        LegalizeStep step;
        is_found = guess_step(bench, example->query, action, &step) && applies(bench, example, step);
    }
    return is_found;
}

static void put_actions(Buffer *out, Bench *bench, Opcode opcode)
{
    static const char *const names[] = {"",      "widen",   "narrow", "more",
                                        "fewer", "bitcast", "lower",  "libcall"};
    Example examples[100];
    size_t count = 0, start = out->length;
    bench->state = opcode;
    while (has_rules(opcode) && count < COUNT_OF(examples) && find_example(bench, opcode, &examples[count]))
        count++;
    for (gisel_action action = GISEL_WIDEN_SCALAR; action <= GISEL_LIBCALL; action++) {
        if (has_action(bench, examples, count, action))
            put_format(out, "%s%s", out->length > start ? ", " : "", names[action]);
        if (strcmp(buffer_string(out) + start, "widen, narrow, more, fewer") == 0) {
            out->length = start;
            put_string(out, "resize");
        }
    }
}

/* 0 if there is none. */
static Opcode opcode_named(Text name)
{
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT; opcode++)
        if (text_equal(name, shared_opcodes[opcode].name))
            return opcode;
    return 0;
}

/* A row names one or more opcodes that have the same operands and actions. */
START_TEST(the_manual_lists_each_opcode)
{
    Bench bench;
    bench_begin(&bench, "lanai", NULL);
    const Source *page = source_from_file(&bench.module->arena, SOURCE_ROOT "/docs/opcodes.md");
    ck_assert_ptr_nonnull(page);
    Buffer cells = buffer_make(bench.context);
    bool is_listed[SHARED_OPCODE_COUNT] = {false};
    for (const char *row = page->text.data; (row = strstr(row + 1, "\n| `G_"));) {
        const char *rest = strstr(row, " | ");
        for (const char *name = row; (name = strstr(name, "`G_")) && name++ < rest;) {
            Opcode opcode = opcode_named((Text){name, strcspn(name, "`")});
            ck_assert_msg(opcode && !is_listed[opcode], "unknown or repeated: %.40s", name);
            is_listed[opcode] = true;
            cells.length = 0;
            put_string(&cells, " | ");
            put_operands(&cells, opcode);
            put_string(&cells, " | ");
            put_actions(&cells, &bench, opcode);
            put_string(&cells, " | ");
            ck_assert_msg(strncmp(rest, buffer_string(&cells), cells.length) == 0,
                          "the row of %s must have%s", shared_opcodes[opcode].name.data,
                          buffer_string(&cells));
        }
    }
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT; opcode++)
        ck_assert_msg(is_listed[opcode] == opcode_is(opcode, GENERIC), "docs/opcodes.md lacks %s",
                      shared_opcodes[opcode].name.data);
    buffer_release(&cells);
    bench_finish(&bench);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_action_keeps_the_meaning, 0, 2);
    tcase_add_loop_test(tests, each_target_legalizes_everything, 0, COUNT_OF(machines));
    tcase_add_loop_test(tests, vectors_of_any_length_fit_a_vector_machine, 0, 2);
    tcase_add_test(tests, the_manual_lists_each_opcode);
}
