/* The state and the decoded instructions of the Lanai simulator, for simulator.c and stack_arguments.h. */
#ifndef TARGETS_LANAI_DECODED_H
#define TARGETS_LANAI_DECODED_H

#include "exec/simulator/cpu.h"

enum { WORD = 4 };

/* Indices into Cpu.registers. Those from REGISTER_COUNT on are private to the simulator. */
enum { ONES = 1, PC = 2, SP = 4, FP = 5, REGISTER_COUNT = 32 };
enum {
    DISCARDED = REGISTER_COUNT, /* Receives the writes to r0 and r1, which are constant. */
    FLAGS,
    SLOTS_LEFT, /* The instructions to finish before a pending jump takes effect; 0 if there is none. */
    JUMP_TARGET,
    JUMP_ORIGIN,
    STORED_WORDS, /* A mask of the stack words that have been stored through sp; see bit_of_word. */
    UNREAD,       /* A mask of the registers that were written after the last such store, and not read. */
    STACK_COPIES, /* A mask of the registers that hold sp plus a constant. */
};

// clang-format off
typedef enum LanaiOperation {
    UNDECODED,
    ADD, ADDC, SUB, SUBB, AND, OR, XOR, SHIFT, /* In the order of the ALU's operation codes. */
    SHIFT_SIGNED, SELECT, POPC, LEADZ, TRAILZ, LOAD, LOAD_SIGNED, STORE,
} LanaiOperation;
// clang-format on

/* The operands are register `first`, and register `second` + `immediate`, of which the unused one is zero. */
typedef struct LanaiDecoded {
    uint8_t operation, condition;
    uint8_t result, first, second; /* A store's `result` is the register that it stores. */
    uint8_t delay;                 /* For a jump, the number of its delay slots. */
    bool sets_flags;
    /* A load or store of `size` bytes applies `address_operation` to its operands, and writes the result to
     * register `updated`. The address is that result if `is_pre_indexed`, and otherwise the first operand. */
    uint8_t size, address_operation, updated;
    bool is_pre_indexed;
    bool copies_stack_pointer, forgets_stores; /* For stack_arguments.h, as are `reads` and `writes`. */
    uint32_t immediate;
    uint32_t reads, writes; /* Masks of registers. */
} LanaiDecoded;

#endif
