/* Lets the simulator infer how a call of a host routine passes its arguments.
 *
 * An object does not say whether a callee takes its arguments in registers, as clang declares functions, or
 * on the stack, as the optimizer and hand-written IR do. So the simulator watches the caller's code. A call
 * is taken to use the stack if the caller has stored its first and last argument word through the stack
 * pointer, and has since left no value in r6, the first argument register, that it has not read itself. */
#ifndef TARGETS_LANAI_STACK_ARGUMENTS_H
#define TARGETS_LANAI_STACK_ARGUMENTS_H

#include "targets/lanai/decoded.h"

enum { FIRST_ARGUMENT = 6, TRACKED_WORDS = 64 };

/* Fills in what track_registers needs to know of a newly decoded instruction. */
static inline void summarize_for_tracking(LanaiDecoded *at)
{
    uint32_t result = 1U << at->result;
    at->reads = (1U << at->first) | (1U << at->second) | (at->operation == STORE ? result : 0);
    at->writes = at->operation == STORE ? 0 : result;
    bool is_return = at->writes == 1U << PC && at->size; /* A return loads pc. */
    at->forgets_stores = is_return || at->writes == 1U << FP;
    at->copies_stack_pointer = at->first == SP && !at->second &&
                               (at->operation == ADD || at->operation == OR) && !at->forgets_stores;
}

/* The bit of STORED_WORDS that stands for the word at this address. */
static inline uint64_t bit_of_word(uint64_t address)
{
    return 1ULL << (address / WORD % TRACKED_WORDS);
}

static inline void track_store(uint64_t *registers, const LanaiDecoded *at, uint64_t address)
{
    if (at->size == WORD && at->updated == DISCARDED && address - registers[SP] < TRACKED_WORDS * WORD &&
        ((registers[STACK_COPIES] | (1 << SP)) & (1U << at->first))) {
        registers[STORED_WORDS] |= bit_of_word(address);
        registers[UNREAD] = 0;
    }
}

static inline void track_registers(uint64_t *registers, const LanaiDecoded *at)
{
    registers[UNREAD] = (registers[UNREAD] & ~at->reads) | at->writes;
    registers[STACK_COPIES] =
        (registers[STACK_COPIES] & ~at->writes) | (at->copies_stack_pointer ? at->writes : 0);
    registers[STORED_WORDS] = at->forgets_stores ? 0 : registers[STORED_WORDS];
}

/* On entry to the callee, the return address is at sp and the arguments follow it. */
static inline bool has_stack_arguments(const Cpu *cpu, uint32_t words)
{
    const uint64_t *registers = cpu->registers;
    uint64_t wanted = bit_of_word(registers[SP] + WORD) | bit_of_word(registers[SP] + (uint64_t)words * WORD);
    return (registers[STORED_WORDS] & wanted) == wanted && !(registers[UNREAD] & (1 << FIRST_ARGUMENT));
}

#endif
