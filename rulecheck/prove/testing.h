/* Tests a legalization on concrete inputs, by running the source and the target in the interpreter. */
#ifndef RULECHECK_PROVE_TESTING_H
#define RULECHECK_PROVE_TESTING_H

#include "exec/interpreter/interpreter.h"
#include "rulecheck/harness.h"

/* Two harnesses of one instance: the original, whose operands have names, and the legalized one. */
typedef struct HarnessPair {
    Harness source, target;
    Image *image;
    Arena *arena;
} HarnessPair;

/* The inputs of one run. */
typedef struct TestCase {
    Wide inputs[MOST_HARNESS_VALUES]; /* Each includes the bits above the value in its registers. */
    uint64_t poisoned;                /* A mask of the inputs that are poison. */
    Wide memory;                      /* The bytes that the instruction accesses, the first one lowest. */
    uint64_t seed;                    /* The seed of the junk in undefined bits. */
    bool has_bad_junk; /* The solver has shown that some junk, perhaps not the seed's, makes the run fail. */
} TestCase;

/* How many registers an input or output takes. */
static inline uint32_t register_count(const HarnessValue *value)
{
    return value->part == value->type ? 1 : value->part_count * type_lanes(value->type);
}

/* The input that is the address of the instruction's memory access, or NULL. */
const HarnessValue *address_input(const Harness *harness);

typedef struct TestResults {
    uint32_t agreeing;
    bool is_refuted, has_unfinished_run;
} TestResults;

/* Runs the seed's test cases `first` to `end` - 1, or fewer if the runs are long. After a failure,
 * `explanation` gets the minimized inputs and what goes wrong. */
TestResults run_tests(HarnessPair *pair, uint64_t seed, uint32_t first, uint32_t end, Buffer *explanation);
/* Reproduces a solver's counterexample. The interpreter cannot take the solver's junk, so it tries many
 * seeds. If the counterexample `is_sure`, an output that depends on undefined bits is confirmation enough. */
bool confirm_counterexample(HarnessPair *pair, TestCase test, bool is_sure, Buffer *explanation);
/* Minimizes one input of a failing test by delta debugging: clears each chunk of bits that the failure does
 * not need, halving the chunk size each round. */
void minimize_value(Arena *arena, Wide *value, bool (*still_fails)(void *test), void *test);

#endif
