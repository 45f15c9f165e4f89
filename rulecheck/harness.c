#include "rulecheck/harness.h"

#include "exec/host/floating.h"
#include "legalizer/legalizer.h"
#include "mir/builder/formula.h"
#include "mir/verify/verify.h"
#include "support/attempt.h"

#define PROBE_NAME "gisel.probe"

/* ---- The machine with ports ---- */

static bool is_held(Rules *rules, Type type)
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

bool prober_open(Prober *prober, Module *module, Rules *rules)
{
    const Target *own = module->target;
    *prober = (Prober){.module = module,
                       .rules = rules,
                       .word = widest_word(module, rules),
                       .target = *own,
                       .own_target = own,
                       .symbol = module_symbol(module, TEXT(PROBE_NAME)),
                       .arena = arena_make(module->context)};
    uint32_t count = own->registers.count;
    PhysicalRegister *registers = ARENA_ARRAY(&prober->arena, PhysicalRegister, count + 2 * PORTS_EACH_WAY);
    if (!registers || !prober->symbol)
        return false;
    memcpy(registers, own->registers.items, count * sizeof *registers);
    Buffer name = buffer_make(module->context);
    for (uint32_t i = 0; i < 2 * PORTS_EACH_WAY; i++) {
        name.length = 0;
        put_string(&name, i < PORTS_EACH_WAY ? "in" : "out");
        put_unsigned(&name, i % PORTS_EACH_WAY);
        registers[count + i].name = text_copy(&prober->arena, (Text){name.data, name.length});
    }
    buffer_release(&name);
    prober->symbol->kind = SYMBOL_FUNCTION;
    prober->target.registers.items = registers;
    prober->target.registers.count = count + 2 * PORTS_EACH_WAY;
    module->target = &prober->target;
    return !module->context->failed;
}

void prober_close(Prober *prober)
{
    prober->module->target = prober->own_target;
    arena_clear(&prober->arena);
}

/* ---- Values that come and go ---- */

static Type piece_for(const Prober *prober, Type type)
{
    Type element = type_element(type);
    if (is_held(prober->rules, type) || type_is_scalable(type))
        return type;
    if (type_is_pointer(element))
        return element;
    for (uint64_t bits = next_power_of_two(type_bits(element)); bits < type_bits(prober->word); bits *= 2)
        if (is_held(prober->rules, scalar_type(bits)))
            return scalar_type(bits);
    return is_held(prober->rules, element) ? element : prober->word;
}

/* NULL if the probe has no room for it. */
static const Crossing *add_crossing(Probe *probe, Type type, bool is_result)
{
    uint32_t *count = is_result ? &probe->result_count : &probe->source_count;
    uint32_t *ports = is_result ? &probe->output_count : &probe->input_count;
    Type piece = piece_for(probe->prober, type);
    uint32_t piece_count = piece == type ? 1 : (uint32_t)divide_up(type_element_bits(type), type_bits(piece));
    uint32_t taken = piece == type ? 1 : piece_count * type_lanes(type);
    if (*count == MOST_PROBE_VALUES || *ports + taken > PORTS_EACH_WAY) {
        fail(probe->function->context, NOWHERE, "its operands are too many or too wide to be tried alone");
        return NULL;
    }
    Crossing *crossing = &(is_result ? probe->results : probe->sources)[(*count)++];
    *crossing = (Crossing){type, piece, *ports, piece_count};
    *ports += taken;
    return crossing;
}

static Type padded_type(const Crossing *crossing)
{
    return crossing->piece_count == 1
               ? crossing->piece
               : scalar_type((uint64_t)crossing->piece_count * type_bits(crossing->piece));
}

static Register receive(Probe *probe, Builder *b, Type type)
{
    const Crossing *crossing = add_crossing(probe, type, false);
    if (!crossing)
        return NO_REGISTER;
    uint32_t port = crossing->first_port;
    if (crossing->piece == type)
        return build_copy_from(b, type, input_port(probe->prober, port));
    Register lanes[PORTS_EACH_WAY], pieces[PORTS_EACH_WAY];
    for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
        for (uint32_t i = 0; i < crossing->piece_count; i++)
            pieces[i] = build_copy_from(b, crossing->piece, input_port(probe->prober, port++));
        Register padded = build_merge(b, padded_type(crossing), pieces, crossing->piece_count);
        lanes[lane] = build_resize(b, G_ANYEXT, type_element(type), padded);
    }
    return build_merge(b, type, lanes, type_lanes(type));
}

/* A cast or an unmerge that the builder does not fold, since that could go around the instruction on trial.
 */
static Instruction *split_plainly(Builder *b, Opcode opcode, Type type, uint32_t count, Register source)
{
    Instruction *instruction = build_instruction(b, opcode, count + 1);
    for (uint32_t i = 0; i < count; i++)
        add_result(b->function, instruction, type);
    add_use(b->function, instruction, source);
    return instruction;
}

static void send_lane(Probe *probe, Builder *b, const Crossing *crossing, uint32_t lane, Register value)
{
    uint32_t count = crossing->piece_count;
    if (type_of(b, value) != padded_type(crossing))
        value = register_at(split_plainly(b, G_ANYEXT, padded_type(crossing), 1, value), 0);
    const Instruction *pieces =
        count > 1 ? split_plainly(b, G_UNMERGE_VALUES, crossing->piece, count, value) : NULL;
    for (uint32_t i = 0; i < count && !b->function->context->failed; i++)
        build_copy_to(b, output_port(probe->prober, crossing->first_port + lane * count + i),
                      pieces ? register_at(pieces, i) : value);
}

static void send(Probe *probe, Builder *b, Register value)
{
    Type type = type_of(b, value);
    const Crossing *crossing = add_crossing(probe, type, true);
    if (!crossing)
        return;
    if (crossing->piece == type) {
        build_copy_to(b, output_port(probe->prober, crossing->first_port), value);
        return;
    }
    const Instruction *lanes =
        type_is_vector(type) ? split_plainly(b, G_UNMERGE_VALUES, type_element(type), type_lanes(type), value)
                             : NULL;
    for (uint32_t lane = 0; lane < type_lanes(type) && !b->function->context->failed; lane++)
        send_lane(probe, b, crossing, lane, lanes ? register_at(lanes, lane) : value);
}

/* ---- The instruction ---- */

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

static int64_t immediate_of(const Subject *subject)
{
    uint32_t bits = type_element_bits(subject->query.types[0]);
    if (subject->has_immediate)
        return subject->immediate;
    switch (subject->query.opcode) {
    case G_ICMP: return ICMP_SLT;
    case G_FCMP: return FCMP_OLT;
    case G_CONSTANT: return 0x123456789abcdef1;
    case G_FENCE: return ORDERING_SEQUENTIAL;
    case G_IS_FPCLASS: return 3;
    case G_SEXT_INREG:
    case G_ASSERT_SEXT:
    case G_ASSERT_ZEXT: return bits > 8 ? 8 : bits / 2;
    case G_ASSERT_ALIGN:
    case G_DYN_STACKALLOC:
    case G_VAARG:
    case G_STEP_VECTOR:
    case G_VSCALE: return 1;
    default: return shared_opcodes[subject->query.opcode].signature == SIGNATURE_FIXED_POINT ? bits / 2 : 0;
    }
}

/* The lanes of the two sources in turn, from the last. */
static Operand shuffle_mask(Function *function, const LegalityQuery *query)
{
    uint32_t count = type_lanes(query->types[0]), lanes = type_lanes(query->types[1]);
    int32_t *mask = ARENA_ARRAY(&function->arena, int32_t, count);
    for (uint32_t i = 0; mask && i < count; i++)
        mask[i] = (int32_t)(i % 2 * lanes + lanes - 1 - i % lanes);
    return (Operand){.kind = OPERAND_SHUFFLE_MASK, .offset = mask ? count : 0, .mask = mask};
}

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

static Operand literal_operand(Function *function, const Subject *subject, Slot slot)
{
    uint32_t bits = type_element_bits(subject->query.types[0]);
    FloatFormat format = FLOAT_SINGLE;
    if (slot == SLOT_FLOAT && !float_format_of_size(bits, &format))
        fail(function->context, NOWHERE, "no floating-point format has %u bits", bits);
    return (Operand){.kind = slot == SLOT_FLOAT ? OPERAND_FLOAT : OPERAND_INTEGER,
                     .modifier = slot == SLOT_FLOAT ? (uint8_t)format : 0,
                     .wide = wide_from_signed(&function->arena, bits, immediate_of(subject))};
}

static void attach_accesses(Function *function, Instruction *instruction, const LegalityQuery *query)
{
    Opcode opcode = query->opcode;
    bool is_bulk = opcode_is(opcode, BULK_MEMORY), has_two = is_bulk && opcode_is(opcode, LOADS);
    if (!opcode_is(opcode, LOADS | STORES))
        return;
    Type type = query->memory_type ? query->memory_type
                : is_bulk          ? scalar_type(8)
                                   : query->types[opcode == G_INDEXED_STORE];
    uint64_t alignment =
        query->alignment_bits ? query->alignment_bits / 8 : next_power_of_two(type_bytes(type));
    MemOperand access = mem_operand_make((opcode_is(opcode, LOADS) && !has_two ? ACCESS_LOAD : 0U) |
                                             (opcode_is(opcode, STORES) ? ACCESS_STORE : 0U),
                                         type, alignment);
    for (unsigned i = MOST_TYPE_INDICES; i--;)
        if (type_is_pointer(query->types[i]) && (i || !access.address_space))
            access.address_space = type_address_space(query->types[i]);
    bool is_update = access.flags == (ACCESS_LOAD | ACCESS_STORE);
    bool is_exchange = opcode == G_ATOMIC_CMPXCHG || opcode == G_ATOMIC_CMPXCHG_WITH_SUCCESS;
    access.ordering = query->ordering ? query->ordering : is_update ? ORDERING_MONOTONIC : ORDERING_NONE;
    access.failure_ordering = query->failure_ordering ? query->failure_ordering
                              : is_exchange           ? ORDERING_MONOTONIC
                                                      : ORDERING_NONE;
    MemOperand source = mem_operand_make(ACCESS_LOAD, type, alignment);
    access.next = has_two ? arena_duplicate(&function->arena, &source, sizeof source) : NULL;
    instruction_set_mem_operand(function, instruction, access);
}

/* bb.0 goes to bb.2 or to bb.1, which goes there too. */
static Instruction *build_joining_phi(Probe *probe, Builder *b, Type type)
{
    Function *function = b->function;
    Block *entry = b->block, *detour = block_create(function, NULL), *join = block_create(function, NULL);
    Register condition = receive(probe, b, scalar_type(1));
    Register first = receive(probe, b, type), second = receive(probe, b, type);
    build_branch_if(b, condition, join, detour);
    block_add_successor(detour, join);
    Instruction *phi = build_phi(b, join, type, 2);
    add_incoming(function, phi, first, entry);
    add_incoming(function, phi, second, detour);
    builder_move(b, join, NULL);
    return phi;
}

static Instruction *build_subject(Probe *probe, Builder *b, const Subject *subject)
{
    Function *function = b->function;
    const LegalityQuery *query = &subject->query;
    if (query->opcode == G_PHI)
        return build_joining_phi(probe, b, query->types[0]);
    uint32_t count = MIN(operand_count_of(query), MOST_PROBE_VALUES + 2), last_source = 0;
    uint32_t def_count =
        query->opcode == G_UNMERGE_VALUES ? count - 1 : generic_signature(query->opcode)->def_count;
    const Instruction outline = {.opcode = query->opcode, .operand_count = count};
    for (uint32_t i = def_count; i < count; i++)
        last_source = instruction_slot(&outline, i) <= SLOT_T2 ? i : last_source;

    Block *next = opcode_is(query->opcode, TERMINATES) ? block_create(function, NULL) : NULL;
    Instruction *instruction = instruction_create(function, query->opcode, count + 1);
    for (uint32_t i = 0; i < count && !function->context->failed; i++) {
        Slot slot = instruction_slot(&outline, i);
        if (slot == SLOT_PREDICATE)
            add_operand(function, instruction, condition_operand((Condition)immediate_of(subject)));
        else if (slot == SLOT_IMMEDIATE)
            add_operand(function, instruction, immediate_operand(immediate_of(subject)));
        else if (slot == SLOT_INTEGER || slot == SLOT_FLOAT)
            add_operand(function, instruction, literal_operand(function, subject, slot));
        else if (slot == SLOT_BLOCK)
            add_operand(function, instruction, block_operand(next));
        else if (slot == SLOT_OTHER)
            add_operand(function, instruction, other_operand(function, query, next));
        else if (i < def_count)
            add_result(function, instruction, query->types[slot]);
        else if (i == last_source && subject->constant.bits)
            add_use(function, instruction,
                    build_wide_constant(b, query->types[slot],
                                        wide_extract(&function->arena, subject->constant, 0,
                                                     type_element_bits(query->types[slot]), true)));
        else
            add_use(function, instruction, receive(probe, b, query->types[slot]));
    }
    if (query->opcode == G_VASTART) /* The address of the first variadic argument. */
        add_register(function, instruction, receive(probe, b, query->types[0]), IS_IMPLICIT);
    instruction->flags = subject->flags;
    instruction_insert(instruction, b->block, NULL);
    attach_accesses(function, instruction, query);
    if (next)
        block_add_successor(b->block, next);
    return instruction;
}

/* ---- Steps whose failure is an answer ---- */

/* Moves the context's error to the probe. */
static bool conclude(Probe *probe, Attempt attempt)
{
    Text error;
    if (attempt_end(attempt, &probe->function->arena, &error))
        return true;
    const char *name = strstr(error.data, PROBE_NAME ": ");
    probe->error = name ? text_of(name + strlen(PROBE_NAME ": ")) : error;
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

bool probe_build(Prober *prober, const Subject *subject, Probe *probe)
{
    Context *context = prober->module->context;
    *probe = (Probe){prober, context->failed ? NULL : function_create(prober->module, prober->symbol)};
    Function *function = probe->function;
    if (!function)
        return false;
    Attempt attempt = attempt_begin(context);
    if (has_its_types(context, &subject->query)) {
        Builder builder = builder_make(function);
        builder_move(&builder, block_create(function, NULL), NULL);
        Instruction *instruction = probe->instruction = build_subject(probe, &builder, subject);
        if (!context->failed && verify_instruction(function, instruction))
            for (uint32_t i = 0; i < instruction_def_count(instruction) && !context->failed; i++)
                send(probe, &builder, register_at(instruction, i));
    }
    return conclude(probe, attempt);
}

bool probe_legalize(Probe *probe)
{
    Function *function = probe->function;
    if (function->context->failed)
        return false;
    Module *module = function->module;
    uint32_t missing_count = module->missing_routines.count;
    Attempt attempt = attempt_begin(function->context);
    if (legalize_function(function, probe->prober->rules))
        verify_function(function, "after legalization");
    module->missing_routines.count = missing_count;
    return conclude(probe, attempt);
}

void probe_destroy(Probe *probe)
{
    if (probe->function)
        function_destroy(probe->function);
    probe->function = NULL;
}

uint32_t probe_size(const Probe *probe)
{
    uint32_t size = 0;
    FOR_EACH_BLOCK (block, probe->function)
        for (const Instruction *at = block->first; at; at = at->next)
            size += at->opcode != COPY;
    return size;
}
