/* A probe is a function around one instruction, made so that the legalizer can be tried on it alone.
 *
 * Sources come from the physical registers $in0, $in1... and results go to $out0, $out1..., the ports. A
 * value of a type that the rules let no register hold crosses in pieces, lowest first, with junk above it. */
#ifndef RULECHECK_HARNESS_H
#define RULECHECK_HARNESS_H

#include "legalizer/rules/rules.h"

enum { PORTS_EACH_WAY = 1024, MOST_PROBE_VALUES = 64 };

/* While it is open, the module's target has the ports too. It must stay where it is. */
typedef struct Prober {
    Module *module;
    Rules *rules;
    Type word; /* The widest piece. */
    Target target;
    const Target *own_target;
    Symbol *symbol;
    Arena arena;
} Prober;

/* The instruction to probe. What the query leaves open may stay zero, and then gets a usual value. */
typedef struct Subject {
    LegalityQuery query;
    uint32_t flags;
    bool has_immediate;
    int64_t immediate; /* The condition, the immediate operand or the value of a G_CONSTANT. */
    Wide constant;     /* Unless it has no bits, this takes the place of the last source. */
} Subject;

/* A source or result. Each lane takes `piece_count` ports, or a whole vector takes one. */
typedef struct Crossing {
    Type type, piece;
    uint32_t first_port, piece_count; /* The first as in $in0 or $out0. */
} Crossing;

typedef struct Probe {
    Prober *prober;
    Function *function;
    Instruction *instruction; /* The legalizer may erase it; its operands stay readable. */
    Crossing sources[MOST_PROBE_VALUES], results[MOST_PROBE_VALUES];
    uint32_t source_count, result_count, input_count, output_count;
    Text error; /* Why the last step failed. It lasts until probe_destroy. */
} Probe;

/* False without memory. Close it in either case. */
bool prober_open(Prober *prober, Module *module, Rules *rules);
void prober_close(Prober *prober);

/* Neither reports anything, nor fails the context but for lack of memory: they set `error`. The first is
 * false if no valid instruction has these types, and the second if legalization fails or leaves invalid MIR.
 */
bool probe_build(Prober *prober, const Subject *subject, Probe *probe);
bool probe_legalize(Probe *probe);
/* After probe_build, whatever it returned. */
void probe_destroy(Probe *probe);

/* The instructions of the function, but for copies. */
uint32_t probe_size(const Probe *probe);

static inline Register input_port(const Prober *prober, uint32_t number)
{
    return PHYSICAL(prober->own_target->registers.count + number);
}

static inline Register output_port(const Prober *prober, uint32_t number)
{
    return input_port(prober, PORTS_EACH_WAY + number);
}

#endif
