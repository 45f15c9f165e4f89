/* Atomic accesses as calls of libatomic. Its routines are plain C functions, one for each size. */
#include "legalizer/actions/libcall.h"
#include "legalizer/actions/runtime.h"

#define SIZES(name) {name "_1", name "_2", name "_4", name "_8", name "_16"}

// clang-format off
static const struct {
    Opcode opcode;
    const char *names[5];
} routines[] = {
    {G_LOAD,                        SIZES("__atomic_load")},
    {G_SEXTLOAD,                    SIZES("__atomic_load")},
    {G_ZEXTLOAD,                    SIZES("__atomic_load")},
    {G_STORE,                       SIZES("__atomic_store")},
    {G_ATOMIC_CMPXCHG_WITH_SUCCESS, SIZES("__atomic_compare_exchange")},
    {G_ATOMIC_CMPXCHG,              SIZES("__atomic_compare_exchange")},
    {G_ATOMICRMW_XCHG,              SIZES("__atomic_exchange")},
    {G_ATOMICRMW_ADD,               SIZES("__atomic_fetch_add")},
    {G_ATOMICRMW_SUB,               SIZES("__atomic_fetch_sub")},
    {G_ATOMICRMW_AND,               SIZES("__atomic_fetch_and")},
    {G_ATOMICRMW_NAND,              SIZES("__atomic_fetch_nand")},
    {G_ATOMICRMW_OR,                SIZES("__atomic_fetch_or")},
    {G_ATOMICRMW_XOR,               SIZES("__atomic_fetch_xor")},
};
// clang-format on

const char *atomic_routine(const Function *function, const Instruction *instruction)
{
    if (instruction->opcode == G_FENCE)
        return "__sync_synchronize";
    LegalityQuery query = query_of(function, instruction);
    uint32_t bits = type_bits(query.memory_type);
    if (!is_power_of_two(bits) || bits < 8 || bits > 128 || query.alignment_bits < bits)
        return NULL;
    bool carries = query.opcode == G_ATOMICRMW_ADD || query.opcode == G_ATOMICRMW_SUB;
    if (type_is_vector(query.types[0]) && (carries || type_bits(query.types[0]) != bits))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(routines); i++)
        if (routines[i].opcode == instruction->opcode)
            return routines[i].names[floor_log2(bits / 8)];
    return NULL;
}

/* As C's memory_order. */
static Value order_argument(Builder *b, Ordering ordering)
{
    return constant(b, s32, ordering < ORDERING_ACQUIRE ? 0 : ordering - ORDERING_ACQUIRE + 2);
}

static Register stored_operand(Builder *b, const Instruction *instruction, uint32_t position)
{
    Register value = register_at(instruction, position);
    value = build_reinterpret(b, scalar_type(type_bits(type_of(b, value))), value);
    return build_resize(b, G_ANYEXT, scalar_type(type_bits(instruction->access->type)), value);
}

static Register loaded_result(Builder *b, const Instruction *instruction, Register value)
{
    Type type = type_at(b->function, instruction, 0);
    Opcode extension = instruction->opcode == G_SEXTLOAD   ? G_SEXT
                       : instruction->opcode == G_ZEXTLOAD ? G_ZEXT
                                                           : G_ANYEXT;
    return build_reinterpret(b, type, build_resize(b, extension, scalar_type(type_bits(type)), value));
}

/* The routine takes the expected value in memory, and leaves there what it found. */
static bool call_compare_exchange(Legalizer *legalizer, Instruction *instruction, const char *name)
{
    Builder *b = &legalizer->builder;
    const MemOperand *access = instruction->access;
    uint32_t count = instruction_def_count(instruction), size = type_bytes(access->type);
    MemOperand slot = mem_operand_make(0, scalar_type(type_bits(access->type)), MIN(size, 8));
    Register expected = build_scratch(legalizer, size, mem_operand_alignment(&slot));
    build_store(b, stored_operand(b, instruction, count + 1), expected, slot);
    Register desired = stored_operand(b, instruction, count + 2);
    RuntimeCall call = {name,
                        s8,
                        {register_at(instruction, count), expected, desired,
                         order_argument(b, access->ordering), order_argument(b, access->failure_ordering)},
                        true};
    Register success = build_runtime_call(b, call);
    Value results[2] = {loaded_result(b, instruction, build_load(b, G_LOAD, slot.type, expected, slot))};
    if (count == 2)
        results[1] = resize(b, G_ZEXT, type_at(b->function, instruction, 1), success);
    return replace_results(legalizer, instruction, results, count);
}

bool call_atomic_routine(Legalizer *legalizer, Instruction *instruction, const char *name)
{
    Builder *b = &legalizer->builder;
    Opcode opcode = instruction->opcode;
    RuntimeCall call = {.name = name, .is_plain_c = true};
    if (opcode == G_ATOMIC_CMPXCHG || opcode == G_ATOMIC_CMPXCHG_WITH_SUCCESS)
        return call_compare_exchange(legalizer, instruction, name);
    if (opcode == G_FENCE) {
        if (is_single_thread_fence(instruction))
            build_instruction(b, MEMBARRIER, 0);
        else
            build_runtime_call(b, call);
        return replace_results(legalizer, instruction, NULL, 0);
    }
    Value *argument = call.arguments;
    *argument++ = register_at(instruction, 1);
    if (opcode_is(opcode, STORES))
        *argument++ = stored_operand(b, instruction, opcode == G_STORE ? 0 : 2);
    *argument = order_argument(b, instruction->access->ordering);
    call.result = opcode == G_STORE ? NO_TYPE : scalar_type(type_bits(instruction->access->type));
    Register old = build_runtime_call(b, call);
    if (opcode == G_STORE)
        return replace_results(legalizer, instruction, NULL, 0);
    return replace_with(legalizer, instruction, loaded_result(b, instruction, old));
}
