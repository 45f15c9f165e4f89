/* A harness is a function built around one instruction, so that the legalizer can be tried on that alone.
 *
 * The instruction's inputs are copied from the physical registers $in0, $in1..., and its outputs to $out0,
 * $out1... If the rules let no register hold a value's type, the value is split into parts, lowest first, and
 * the bits above it in the last part are undefined. */
#ifndef RULECHECK_HARNESS_H
#define RULECHECK_HARNESS_H

#include "legalizer/rules/tracer.h"

enum {
    IO_REGISTERS = 1024,      /* The number of $in registers, and of $out registers. */
    MOST_HARNESS_VALUES = 64, /* The most inputs, or outputs; a uint64_t has a bit for each. */
};

/* What all harnesses of a module share. While the factory is open, it must not be moved, and the module's
 * target is a copy that also has the $in and $out registers. */
typedef struct HarnessFactory {
    Module *module;
    Rules *rules;
    Type word; /* The widest part. */
    /* An optional predicate. A value of a type that satisfies it takes one register, like a register
     * tuple. */
    bool (*stays_whole)(const void *user, Type type);
    const void *user;
    Target target;
    const Target *own_target; /* The module's real target. */
    Symbol *symbol;           /* The name of every harness. */
    Arena arena;
} HarnessFactory;

/* An instance of an opcode: the instruction to build a harness around. Fields left zero get usual values. */
typedef struct Instance {
    LegalityQuery query;
    uint32_t flags;
    bool has_immediate;
    int64_t immediate; /* The condition, the immediate operand or the value of a G_CONSTANT. */
    Wide constant;     /* If it has a width, the last input is this G_CONSTANT instead. */
} Instance;

/* An input or output. It takes one register if `part` is `type`, and else `part_count` for each lane. */
typedef struct HarnessValue {
    Type type, part;
    uint32_t first_register, part_count; /* `first_register` is the N of $inN or $outN. */
} HarnessValue;

typedef struct Harness {
    HarnessFactory *factory;
    Function *function;
    Instruction *instruction; /* The legalizer may erase it, but its operands stay readable. */
    HarnessValue inputs[MOST_HARNESS_VALUES], outputs[MOST_HARNESS_VALUES];
    uint32_t input_count, output_count;
    uint32_t input_registers, output_registers; /* How many registers the values take. */
    Text error; /* Why building or legalizing failed; valid until harness_destroy. */
} Harness;

/* Returns false without memory. The factory must be closed in either case. */
bool harness_factory_open(HarnessFactory *factory, Module *module, Rules *rules);
void harness_factory_close(HarnessFactory *factory);

/* Returns false if the instance is no valid instruction. As in harness_legalize, the reason goes to `error`;
 * only a lack of memory fails the context. The harness must be destroyed in either case. */
bool harness_build(HarnessFactory *factory, const Instance *instance, Harness *harness);
/* Returns false if legalization fails or leaves invalid MIR. A `tracer`, if given, is the only observer of
 * the steps. */
bool harness_legalize(Harness *harness, LegalizerTracer *tracer);
void harness_destroy(Harness *harness);
bool is_valid_instance(HarnessFactory *factory, const Instance *instance);
/* The number of instructions in the function, not counting COPYs. */
uint32_t harness_size(const Harness *harness);

/* The type of the register that a load or store transfers. */
static inline Type accessed_type(const LegalityQuery *query)
{
    return query->types[query->opcode == G_INDEXED_STORE ? 1 : 0];
}

static inline Register input_register(const HarnessFactory *factory, uint32_t number)
{
    return PHYSICAL(factory->own_target->registers.count + number);
}

static inline Register output_register(const HarnessFactory *factory, uint32_t number)
{
    return input_register(factory, IO_REGISTERS + number);
}

#endif
