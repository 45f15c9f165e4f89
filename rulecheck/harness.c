/* Builds and legalizes a harness: a test function around one instruction of any generic opcode. Operands that
 * the legality query does not determine get default values. */
#include "rulecheck/harness.h"

#include "exec/host/floating.h"
#include "legalizer/legalizer.h"
#include "mir/builder/formula.h"
#include "mir/verify/verify.h"
#include "support/attempt.h"

#define HARNESS_NAME "gisel.probe"

/* Whether the rules let a register have this type. */
static bool is_legal_register(Rules *rules, Type type)
{
    return rules_allow(rules, G_IMPLICIT_DEF, type, NO_TYPE);
}

static Type widest_word(const Module *module, Rules *rules)
{
    for (uint32_t bits = 64; bits >= 8; bits /= 2)
        if (rules_allow(rules, G_ADD, scalar_type(bits), NO_TYPE))
            return scalar_type(bits);
    return scalar_type(type_bits(module_pointer_type(module)));
}

bool harness_factory_open(HarnessFactory *factory, Module *module, Rules *rules)
{
    const Target *own = module->target;
    *factory = (HarnessFactory){.module = module,
                                .rules = rules,
                                .word = widest_word(module, rules),
                                .target = *own,
                                .own_target = own,
                                .symbol = module_symbol(module, TEXT(HARNESS_NAME)),
                                .arena = arena_make(module->context)};
    uint32_t count = own->registers.count;
    PhysicalRegister *registers = ARENA_ARRAY(&factory->arena, PhysicalRegister, count + 2 * IO_REGISTERS);
    if (!registers || !factory->symbol)
        return false;
    memcpy(registers, own->registers.items, count * sizeof *registers);
    for (uint32_t i = 0; i < IO_REGISTERS; i++) {
        registers[count + i].name = arena_format(&factory->arena, "in%u", i);
        registers[count + IO_REGISTERS + i].name = arena_format(&factory->arena, "out%u", i);
    }
    factory->symbol->kind = SYMBOL_FUNCTION;
    factory->target.registers.items = registers;
    factory->target.registers.count = count + 2 * IO_REGISTERS;
    module->target = &factory->target;
    return !module->context->failed;
}

void harness_factory_close(HarnessFactory *factory)
{
    factory->module->target = factory->own_target;
    arena_clear(&factory->arena);
}

/* The type of the registers that carry a value: its own if possible, else the narrowest scalar that holds a
 * lane, else the word. */
static Type part_type_for(const HarnessFactory *factory, Type type)
{
    Type element = type_element(type);
    if (is_legal_register(factory->rules, type) || type_is_scalable(type) ||
        (factory->stays_whole && factory->stays_whole(factory->user, type)))
        return type;
    if (type_is_pointer(element))
        return element;
    for (uint64_t bits = next_power_of_two(type_bits(element)); bits < type_bits(factory->word); bits *= 2)
        if (is_legal_register(factory->rules, scalar_type(bits)))
            return scalar_type(bits);
    return is_legal_register(factory->rules, element) ? element : factory->word;
}

/* Assigns $in or $out registers to a new input or output. Fails and returns NULL if too few are left. */
static const HarnessValue *add_value(Harness *harness, Type type, bool is_output)
{
    uint32_t *count = is_output ? &harness->output_count : &harness->input_count;
    uint32_t *used = is_output ? &harness->output_registers : &harness->input_registers;
    Type part = part_type_for(harness->factory, type);
    uint32_t part_count = part == type ? 1 : (uint32_t)divide_up(type_element_bits(type), type_bits(part));
    uint32_t taken = part == type ? 1 : part_count * type_lanes(type);
    if (*count == MOST_HARNESS_VALUES || *used + taken > IO_REGISTERS) {
        fail(harness->function->context, NOWHERE, "its operands are too many or too wide to be tried alone");
        return NULL;
    }
    HarnessValue *values = is_output ? harness->outputs : harness->inputs, *io = &values[(*count)++];
    *io = (HarnessValue){type, part, *used, part_count};
    *used += taken;
    return io;
}

/* The type of all the parts of one lane together. */
static Type padded_type(const HarnessValue *io)
{
    return io->part_count == 1 ? io->part : scalar_type((uint64_t)io->part_count * type_bits(io->part));
}

/* Adds an input, and builds the copies and merges that assemble it. */
static Register build_input(Harness *harness, Builder *b, Type type)
{
    const HarnessValue *io = add_value(harness, type, false);
    if (!io)
        return NO_REGISTER;
    uint32_t index = io->first_register;
    if (io->part == type)
        return build_copy_from(b, type, input_register(harness->factory, index));
    Register lanes[IO_REGISTERS], parts[IO_REGISTERS];
    for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
        for (uint32_t i = 0; i < io->part_count; i++)
            parts[i] = build_copy_from(b, io->part, input_register(harness->factory, index++));
        Register padded = build_merge(b, padded_type(io), parts, io->part_count);
        lanes[lane] = build_resize(b, G_ANYEXT, type_element(type), padded);
    }
    return build_merge(b, type, lanes, type_lanes(type));
}

/* Builds a cast or an unmerge without folding, which could bypass the instruction under test. */
static Instruction *build_raw(Builder *b, Opcode opcode, Type type, uint32_t count, Register source)
{
    Instruction *instruction = build_instruction(b, opcode, count + 1);
    for (uint32_t i = 0; i < count; i++)
        add_result(b->function, instruction, type);
    add_use(b->function, instruction, source);
    return instruction;
}

static void build_output_lane(Harness *harness, Builder *b, const HarnessValue *io, uint32_t lane,
                              Register value)
{
    uint32_t count = io->part_count;
    if (type_of(b, value) != padded_type(io))
        value = register_at(build_raw(b, G_ANYEXT, padded_type(io), 1, value), 0);
    const Instruction *parts = count > 1 ? build_raw(b, G_UNMERGE_VALUES, io->part, count, value) : NULL;
    for (uint32_t i = 0; i < count && !b->function->context->failed; i++)
        build_copy_to(b, output_register(harness->factory, io->first_register + lane * count + i),
                      parts ? register_at(parts, i) : value);
}

/* Adds an output, and builds the unmerges and copies that deliver it. */
static void build_output(Harness *harness, Builder *b, Register value)
{
    Type type = type_of(b, value);
    const HarnessValue *io = add_value(harness, type, true);
    if (!io)
        return;
    if (io->part == type) {
        build_copy_to(b, output_register(harness->factory, io->first_register), value);
        return;
    }
    const Instruction *lanes =
        type_is_vector(type) ? build_raw(b, G_UNMERGE_VALUES, type_element(type), type_lanes(type), value)
                             : NULL;
    for (uint32_t lane = 0; lane < type_lanes(type) && !b->function->context->failed; lane++)
        build_output_lane(harness, b, io, lane, lanes ? register_at(lanes, lane) : value);
}

static uint32_t operand_count_of(const LegalityQuery *query)
{
    Type whole = query->types[0], part = query->types[1];
    if (query->opcode == G_UNMERGE_VALUES)
        return 1 + type_bits(part) / type_bits(whole);
    if (query->opcode == G_BUILD_VECTOR_TRUNC)
        return 1 + type_lanes(whole);
    switch (shared_opcodes[query->opcode].signature) {
    case SIGNATURE_MERGE: return 1 + type_bits(whole) / type_bits(part);
    case SIGNATURE_PHI: return 5;
    case SIGNATURE_BARE: return 0;
    default: return generic_signature(query->opcode)->slot_count;
    }
}

/* The instance's immediate, or else one that is valid for the opcode and not a trivial case. */
static int64_t immediate_of(const Instance *instance)
{
    uint32_t bits = type_element_bits(instance->query.types[0]);
    if (instance->has_immediate)
        return instance->immediate;
    switch (instance->query.opcode) {
    case G_ICMP: return ICMP_SLT;
    case G_FCMP: return FCMP_OLT;
    case G_CONSTANT: return 0x123456789abcdef1;
    case G_FENCE: return ORDERING_SEQUENTIAL;
    case G_IS_FPCLASS: return 3; /* Any NaN. */
    case G_SEXT_INREG:
    case G_ASSERT_SEXT:
    case G_ASSERT_ZEXT: return bits > 8 ? 8 : bits / 2;
    case G_ASSERT_ALIGN:
    case G_DYN_STACKALLOC:
    case G_VAARG:
    case G_STEP_VECTOR:
    case G_VSCALE: return 1;
    default: return shared_opcodes[instance->query.opcode].signature == SIGNATURE_FIXED_POINT ? bits / 2 : 0;
    }
}

/* A mask that takes lanes from the two sources alternately, starting with the last lane. */
static Operand shuffle_mask(Function *function, const LegalityQuery *query)
{
    uint32_t count = type_lanes(query->types[0]), lanes = type_lanes(query->types[1]);
    int32_t *mask = ARENA_ARRAY(&function->arena, int32_t, count);
    for (uint32_t i = 0; mask && i < count; i++)
        mask[i] = (int32_t)(i % 2 * lanes + lanes - 1 - i % lanes);
    return (Operand){.kind = OPERAND_SHUFFLE_MASK, .offset = mask ? count : 0, .mask = mask};
}

/* Invents an operand that is no register, number or block. `next` is the block that a terminator goes to. */
static Operand other_operand(Function *function, const LegalityQuery *query, Block *next)
{
    Arena *arena = &function->arena;
    static const uint8_t zeros[4];
    switch (query->opcode) {
    case G_FRAME_INDEX: return index_operand(OPERAND_STACK, frame_add_object(function, 8, 8));
    case G_CONSTANT_POOL:
        ARRAY_PUSH(arena, function->constant_pool, (PoolConstant){TEXT("i32 0"), zeros, sizeof zeros, 4});
        return index_operand(OPERAND_CONSTANT_POOL, 0);
    case G_BLOCK_ADDR:
        function->first->ir_name = TEXT("0");
        return (Operand){.kind = OPERAND_BLOCK_ADDRESS,
                         .label =
                             arena_duplicate(arena, &(Label){function->symbol, TEXT("0")}, sizeof(Label))};
    case G_JUMP_TABLE:
    case G_BRJT:
        next = next ? next : function->first;
        ARRAY_PUSH(arena, function->jump_tables,
                   (JumpTable){(Block **)arena_duplicate(arena, (const void *)&next, sizeof(Block *)), 1});
        return index_operand(OPERAND_JUMP_TABLE, 0);
    case G_SHUFFLE_VECTOR: return shuffle_mask(function, query);
    case G_READ_REGISTER:
    case G_WRITE_REGISTER: return text_operand(OPERAND_METADATA, TEXT("!{!\"sp\"}"));
    default: return global_operand(function->symbol);
    }
}

static Operand literal_operand(Function *function, const Instance *instance, Slot slot)
{
    uint32_t bits = type_element_bits(instance->query.types[0]);
    FloatFormat format = FLOAT_SINGLE;
    if (slot == SLOT_FLOAT && !float_format_of_size(bits, &format))
        fail(function->context, NOWHERE, "no floating-point format has %u bits", bits);
    return (Operand){.kind = slot == SLOT_FLOAT ? OPERAND_FLOAT : OPERAND_INTEGER,
                     .modifier = slot == SLOT_FLOAT ? (uint8_t)format : 0,
                     .wide = wide_from_signed(&function->arena, bits, immediate_of(instance))};
}

/* Adds the memory operands that the query describes, with defaults for the fields that are zero. */
static void attach_mem_operands(Function *function, Instruction *instruction, const LegalityQuery *query)
{
    Opcode opcode = query->opcode;
    if (!opcode_is(opcode, LOADS | STORES))
        return;
    bool is_bulk = opcode_is(opcode, BULK_MEMORY), is_copy = is_bulk && opcode_is(opcode, LOADS);
    bool loads = opcode_is(opcode, LOADS) && !is_copy, stores = opcode_is(opcode, STORES);
    Type type = query->memory_type;
    if (!type)
        type = is_bulk ? s8 : accessed_type(query);
    uint64_t alignment =
        query->alignment_bits ? query->alignment_bits / 8 : next_power_of_two(type_bytes(type));
    MemOperand access =
        mem_operand_make((loads ? ACCESS_LOAD : 0U) | (stores ? ACCESS_STORE : 0U), type, alignment);
    /* A pointer at type index 0 may be the value and not the address, so the other indices take
     * precedence. */
    for (unsigned i = MOST_TYPE_INDICES; i--;)
        if (type_is_pointer(query->types[i]) && (i || !access.address_space))
            access.address_space = type_address_space(query->types[i]);
    access.ordering = query->ordering;
    access.failure_ordering = query->failure_ordering;
    if (!access.ordering && loads && stores)
        access.ordering = ORDERING_MONOTONIC;
    if (!access.failure_ordering && (opcode == G_ATOMIC_CMPXCHG || opcode == G_ATOMIC_CMPXCHG_WITH_SUCCESS))
        access.failure_ordering = ORDERING_MONOTONIC;
    MemOperand source = mem_operand_make(ACCESS_LOAD, type, alignment);
    access.next = is_copy ? arena_duplicate(&function->arena, &source, sizeof source) : NULL;
    instruction_set_mem_operand(function, instruction, access);
}

/* A PHI needs two predecessors: bb.0 branches to bb.2, directly or through bb.1. */
static Instruction *build_joining_phi(Harness *harness, Builder *b, Type type)
{
    Function *function = b->function;
    Block *entry = b->block, *detour = block_create(function, NULL), *join = block_create(function, NULL);
    Register condition = build_input(harness, b, scalar_type(1));
    Register first = build_input(harness, b, type), second = build_input(harness, b, type);
    build_branch_if(b, condition, join, detour);
    block_add_successor(detour, join);
    Instruction *phi = build_phi(b, join, type, 2);
    add_incoming(function, phi, first, entry);
    add_incoming(function, phi, second, detour);
    builder_move(b, join, NULL);
    return phi;
}

static Instruction *build_instance(Harness *harness, Builder *b, const Instance *instance)
{
    Function *function = b->function;
    const LegalityQuery *query = &instance->query;
    if (query->opcode == G_PHI)
        return build_joining_phi(harness, b, query->types[0]);
    uint32_t count = MIN(operand_count_of(query), MOST_HARNESS_VALUES + 2), last_source = 0;
    const GenericSignature *signature = generic_signature(query->opcode);
    uint32_t def_count = query->opcode == G_UNMERGE_VALUES ? count - 1 : signature->def_count;
    for (uint32_t i = def_count; i < count; i++)
        last_source = signature_slot(signature, count, i) <= SLOT_T2 ? i : last_source;

    Block *next = opcode_is(query->opcode, TERMINATES) ? block_create(function, NULL) : NULL;
    Instruction *instruction = instruction_create(function, query->opcode, count + 1);
    for (uint32_t i = 0; i < count && !function->context->failed; i++) {
        Slot slot = signature_slot(signature, count, i);
        if (slot == SLOT_PREDICATE)
            add_operand(function, instruction, condition_operand((Condition)immediate_of(instance)));
        else if (slot == SLOT_IMMEDIATE)
            add_operand(function, instruction, immediate_operand(immediate_of(instance)));
        else if (slot == SLOT_INTEGER || slot == SLOT_FLOAT)
            add_operand(function, instruction, literal_operand(function, instance, slot));
        else if (slot == SLOT_BLOCK)
            add_operand(function, instruction, block_operand(next));
        else if (slot == SLOT_OTHER)
            add_operand(function, instruction, other_operand(function, query, next));
        else if (i < def_count)
            add_result(function, instruction, query->types[slot]);
        else if (i == last_source && instance->constant.bits)
            add_use(function, instruction,
                    build_wide_constant(b, query->types[slot],
                                        wide_extract(&function->arena, instance->constant, 0,
                                                     type_element_bits(query->types[slot]), true)));
        else
            add_use(function, instruction, build_input(harness, b, query->types[slot]));
    }
    if (query->opcode == G_VASTART) /* The address of the first variadic argument. */
        add_register(function, instruction, build_input(harness, b, query->types[0]), IS_IMPLICIT);
    instruction->flags = instance->flags;
    instruction_insert(instruction, b->block, NULL);
    attach_mem_operands(function, instruction, query);
    if (next)
        block_add_successor(b->block, next);
    return instruction;
}

/* Ends the attempt. If it failed, moves the error to the harness, without the function's name. */
static bool end_attempt(Harness *harness, Attempt attempt)
{
    Text error;
    if (attempt_end(attempt, &harness->function->arena, &error))
        return true;
    const char *name = strstr(error.data, HARNESS_NAME ": ");
    harness->error = name ? text_of(name + strlen(HARNESS_NAME ": ")) : error;
    return false;
}

static bool has_its_types(Context *context, const LegalityQuery *query)
{
    if (!opcode_is(query->opcode, GENERIC) ||
        generic_signature(query->opcode) == &generic_signatures[SIGNATURE_FREE])
        return fail(context, NOWHERE, "rules do not apply to this opcode");
    for (unsigned i = 0; i < opcode_type_index_count(query->opcode); i++)
        if (!type_is_valid(query->types[i]))
            return fail(context, NOWHERE, "it needs a type for index %u", i);
    return true;
}

bool harness_build(HarnessFactory *factory, const Instance *instance, Harness *harness)
{
    Context *context = factory->module->context;
    *harness = (Harness){factory, context->failed ? NULL : function_create(factory->module, factory->symbol)};
    Function *function = harness->function;
    if (!function)
        return false;
    Attempt attempt = attempt_begin(context);
    if (has_its_types(context, &instance->query)) {
        Builder builder = builder_make(function);
        builder_move(&builder, block_create(function, NULL), NULL);
        Instruction *instruction = harness->instruction = build_instance(harness, &builder, instance);
        if (!context->failed && verify_instruction(function, instruction))
            for (uint32_t i = 0; i < instruction_def_count(instruction) && !context->failed; i++)
                build_output(harness, &builder, register_at(instruction, i));
    }
    return end_attempt(harness, attempt);
}

bool harness_legalize(Harness *harness, LegalizerTracer *tracer)
{
    Function *function = harness->function;
    if (function->context->failed)
        return false;
    Module *module = function->module;
    uint32_t missing_count = module->missing_routines.count;
    Rules *rules = harness->factory->rules;
    LegalizerTracer *old_tracer = rules->tracer;
    rules->tracer = tracer ? tracer : old_tracer;
    Attempt attempt = attempt_begin(function->context);
    if (legalize_function(function, rules))
        verify_function(function, "after legalization");
    rules->tracer = old_tracer;
    module->missing_routines.count = missing_count; /* A harness's libcalls are not the program's. */
    return end_attempt(harness, attempt);
}

void harness_destroy(Harness *harness)
{
    if (harness->function)
        function_destroy(harness->function);
    harness->function = NULL;
}

bool is_valid_instance(HarnessFactory *factory, const Instance *instance)
{
    Harness harness;
    bool is_valid = harness_build(factory, instance, &harness);
    harness_destroy(&harness);
    return is_valid;
}

uint32_t harness_size(const Harness *harness)
{
    uint32_t size = 0;
    FOR_EACH_BLOCK (block, harness->function)
        for (const Instruction *at = block->first; at; at = at->next)
            size += at->opcode == COPY ? 0 : 1;
    return size;
}
