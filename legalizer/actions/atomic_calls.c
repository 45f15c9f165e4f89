/* The libcall action for atomic accesses and fences. libatomic has a plain C function for each operation and
 * size. */
#include "legalizer/actions/libcall.h"
#include "legalizer/actions/runtime.h"

/* Returns the ordering as C's memory_order: relaxed is 0, and acquire, release, acq_rel and seq_cst are 2 to
 * 5. */
static Value order_argument(Builder *b, Ordering ordering)
{
    return constant(b, s32, ordering < ORDERING_ACQUIRE ? 0 : ordering - ORDERING_ACQUIRE + 2);
}

/* Returns a source operand as an integer of the size of the access. */
static Register stored_operand(Builder *b, const Instruction *instruction, uint32_t position)
{
    Register value = register_at(instruction, position);
    value = build_reinterpret(b, scalar_type(type_bits(type_of(b, value))), value);
    return build_resize(b, G_ANYEXT, scalar_type(type_bits(instruction->access->type)), value);
}

/* Converts the integer that a routine returns to the type of the instruction's first result. */
static Register loaded_result(Builder *b, const Instruction *instruction, Register value)
{
    Type type = type_at(b->function, instruction, 0);
    Opcode extension = extension_of_load(instruction->opcode);
    return build_reinterpret(b, type, build_resize(b, extension, scalar_type(type_bits(type)), value));
}

/* The sources are the address, the expected value and the desired value. The routine reads the expected value
 * from memory, and overwrites it there with the value that it found. */
static bool call_compare_exchange(Legalizer *legalizer, Instruction *instruction, const char *name)
{
    Builder *b = &legalizer->builder;
    const MemOperand *access = instruction->access;
    uint32_t result_count = instruction_def_count(instruction), size = type_bytes(access->type);
    MemOperand slot = mem_operand_make(0, scalar_type(type_bits(access->type)), MIN(size, 8));
    Register expected = build_scratch(legalizer, size, mem_operand_alignment(&slot));
    build_store(b, stored_operand(b, instruction, result_count + 1), expected, slot);
    Register desired = stored_operand(b, instruction, result_count + 2);
    RuntimeCall call = {name,
                        s8,
                        {register_at(instruction, result_count), expected, desired,
                         order_argument(b, access->ordering), order_argument(b, access->failure_ordering)},
                        true};
    Register success = build_runtime_call(b, call);
    Value results[2] = {loaded_result(b, instruction, build_load(b, G_LOAD, slot.type, expected, slot))};
    if (result_count == 2)
        results[1] = resize(b, G_ZEXT, type_at(b->function, instruction, 1), success);
    return replace_results(legalizer, instruction, results, result_count);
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
        return erase_replaced(legalizer, instruction);
    }
    Value *argument = call.arguments;
    *argument++ = register_at(instruction, 1);
    if (opcode_is(opcode, STORES))
        *argument++ = stored_operand(b, instruction, opcode == G_STORE ? 0 : 2);
    *argument = order_argument(b, instruction->access->ordering);
    call.result = opcode == G_STORE ? NO_TYPE : scalar_type(type_bits(instruction->access->type));
    Register old = build_runtime_call(b, call);
    if (opcode == G_STORE)
        return erase_replaced(legalizer, instruction);
    return replace_with(legalizer, instruction, loaded_result(b, instruction, old));
}
