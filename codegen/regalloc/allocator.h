/* The register allocator's view of a function. docs/codegen.md has the whole picture.
 *
 * Registers that copy each other are one *variable*. A variable is in at most one unit at a time, and one
 * that is live and in no unit is in its stack slot, or is a constant and can be made again. */
#ifndef CODEGEN_REGALLOC_ALLOCATOR_H
#define CODEGEN_REGALLOC_ALLOCATOR_H

#include "codegen/target_codegen.h"
#include "mir/analysis/loops.h"

typedef struct Variable Variable;

/* Positions count instructions in the order of the nodes. A next use beyond the end of a block is the
 * position of that end, plus the length of the shortest way on. */
enum { DEAD = 0, BEYOND_LOOP = 1 << 16, FARTHEST = 1 << 28 };

/* The uses of a variable in one node, other than that of its definition. */
typedef struct Site {
    struct Site *next;
    Variable *variable;
    const Node *node;
    uint32_t first, last;
    struct Site *next_constant; /* The sites of all constants form one list. */
} Site;

struct Variable {
    Variable *next; /* In the order of definition. Constants are not listed. */
    Instruction
        *def; /* NULL for a PHI and a parameter. For a constant, how to make it, if `source` is none. */
    Variable *inner; /* The constant that `def` of a constant takes. */
    const Node *node;
    Site *sites, *last_site; /* For a constant these move on: the next site, and the one before it. */
    uint32_t first, last;    /* It is not live outside of these positions. */
    uint32_t slot;           /* The stack object, if it `needs_slot`. */
    uint32_t mark, phi_index;
    uint32_t first_local_use; /* In the node that defines it, or 0. */

    /* Variables that PHIs connect form a web, and would best share a unit and a slot. This leads to its root.
     */
    Variable *web;
    uint32_t live_members; /* Of the root. */

    /* These change as the allocator walks through a block. */
    uint32_t next_use;
    RegSet contested; /* Wanted by other variables before this one dies. */
    uint8_t unit, hint;
    uint8_t origin; /* The unit in which it entered the block, if it has been in one ever since. */
    bool meets_call;
    uint32_t candidate; /* For the entry of the block: its index, plus 1. */
    Variable *guide;    /* Whose home it wants, since two-address instructions turn it into that one. */

    uint8_t home;     /* Where it, or the web whose root it is, should be when nothing else speaks. */
    uint8_t def_unit; /* Where its definition puts it. */
    uint8_t source;   /* The steady unit that has this constant. */
    bool has_settled; /* Its home is one that it has had. */
    bool is_constant, is_phi, is_used;
    bool is_homebound; /* It crosses edges only in its slot. */
    bool overlaps_web; /* So it cannot share the web's slot. */
    bool needs_slot, is_stored_at_def;
    float store_cost; /* Of the stores that it needs unless it is stored where it is defined. */
};

/* A register operand that the allocator must fill in, or make room for. */
typedef struct Mention {
    Variable *variable;
    Operand *operand;
    uint32_t next_use; /* After this instruction. */
    RegSet contested;
    uint16_t tie;  /* For a use, the index of the result that shares its unit; or NO_TIE. */
    uint8_t fixed; /* The only unit that will do, or NO_UNIT. */
    uint8_t unit, hint, class_id;
    bool is_early;   /* A result that is written before the uses are read. */
    bool meets_call; /* After this instruction, and before it dies. */
} Mention;

enum { NO_TIE = UINT16_MAX };

/* An instruction. Its results come first among the mentions. */
typedef struct Step {
    struct Step *previous, *next;
    Instruction *instruction;
    uint32_t position;
    uint32_t next_call; /* The position of the first in the block from here on, or UINT32_MAX. */
    uint16_t def_count, count;
    RegSet clobbers;
    bool is_constrained; /* It has fixed units, clobbers, early results or several ties. */
    Mention mentions[];
} Step;

#define FOR_EACH_RESULT(mention, step) \
    for (Mention *mention = (step)->mentions; mention < (step)->mentions + (step)->def_count; mention++)
#define FOR_EACH_SOURCE(mention, step)                            \
    for (Mention *mention = (step)->mentions + (step)->def_count; \
         mention < (step)->mentions + (step)->count; mention++)

typedef struct LiveEntry {
    Variable *variable;
    uint32_t distance; /* To its next use, from the start of the block. */
    bool meets_call;
} LiveEntry;

/* What the units hold at some point. A dirty one has a value that its slot may lack. */
typedef struct State {
    RegSet occupied, dirty;
    Variable **holders; /* Valid for the occupied units. */
} State;

/* What the allocator knows about a node. */
typedef struct Region {
    Step *first_step, *last_step;
    uint32_t start, end, first_call; /* Positions. The last is 0 if it has no call. */
    uint32_t calls_before;           /* The number of earlier nodes that have one. */
    LiveEntry *live;                 /* Its PHIs, and then the variables that are live into it. */
    uint32_t phi_count, live_count;
    Site *constants; /* The first site of one, in this node or a later. */
    bool is_rigid;   /* No code can go on the edges into it, so it is entered with nothing in a unit. */

    State entry, exit;
    RegSet used;         /* Those of `entry` that the block reads. */
    uint8_t *origins;    /* For each unit of `exit`, that of its variable. */
    RegSet branch_units; /* Those that its branches name. */
    float *needs;        /* For each unit of `entry`, the chance that it is read before it is given up. */
} Region;

/* A store that is needed unless its variable is stored where it is defined. */
typedef struct Eviction {
    Variable *variable;
    const Node *node;
    Instruction *after; /* NULL for the start of the block. */
    uint8_t unit, origin;
} Eviction;

typedef struct Reload {
    Instruction *instruction;
    Variable *variable;
} Reload;

/* A place is a unit, FIRST_SLOT plus a stack object, or NO_UNIT for a variable's own slot or recipe. */
enum { FIRST_SLOT = NO_UNIT + 1 };

typedef struct Move {
    uint32_t to, from;
    Variable *variable;
    uint32_t next_ready;
    bool is_done;
    bool is_detoured; /* It reads the spare place that broke its cycle. */
} Move;

typedef struct Traffic {
    uint32_t readers, writer; /* The latter is an index into the moves, plus 1. */
} Traffic;

/* A variable that could be in a unit when a block is entered. */
typedef struct Candidate {
    Variable *variable;
    uint64_t dispensability;
    float presence;      /* How often it arrives in a unit, or a constant is used in the loop. */
    float wish_presence; /* How often it arrives in `wish`. */
    RegUnit wish;
    bool is_dirty;
} Candidate;

typedef struct Allocator {
    Function *function;
    const TargetCodegen *codegen;
    Arena arena;
    Flow flow;
    Region *regions;       /* By node, and one more. */
    Variable ***arguments; /* By arc: what each PHI gets. */
    RegSet *edge_stores;   /* By arc: the units that go to their slots on it. */
    Variable *variables;
    Variable **constants; /* A hash table. */
    uint32_t constant_mask, position_count, last_mark;
    Variable *undefined, *steady_constants[UNIT_COUNT];
    RegSet steady, preserved; /* The latter are allocatable, and survive a call. */
    uint32_t unit_limit;      /* Above all allocatable units. */
    bool may_have_idle_units;

    /* The block in progress. */
    const Node *node;
    Step *step;
    uint32_t position;
    State state;
    Variable *holders[UNIT_COUNT];
    Instruction *touches[UNIT_COUNT]; /* The last instruction of the block that named the unit. */
    RegSet used;
    ARRAY(Variable *) live_outs; /* And the constants whose next use is set. */
    ARRAY(Candidate) candidates;

    /* Where new instructions go. */
    Block *block;
    Instruction *before;

    ARRAY(Eviction) evictions;
    ARRAY(Reload) reloads; /* Made before their slots were known. */
    ARRAY(Move) moves;
    ARRAY(Traffic) traffic; /* By place. */
    uint32_t spare_slots[2];
} Allocator;

static inline Region *region_of(const Allocator *a, const Node *node)
{
    return &a->regions[node->index];
}

static inline Variable **arguments_of(const Allocator *a, const Arc *arc)
{
    return a->arguments[arc - a->flow.arcs];
}

static inline Register word_register(const Allocator *a, RegUnit unit)
{
    return register_of(a->codegen, unit, a->codegen->word_class);
}

/* After the second return of setjmp, a variable is read that liveness took for dead in between. longjmp
 * restores the preserved units, but no slot, so each variable of such a function keeps a slot to itself. */
static inline bool may_share_slots(const Allocator *a)
{
    return !a->function->exposes_returns_twice;
}

/* The variable itself if it is in no web. */
static inline Variable *web_root(Variable *variable)
{
    return variable->web ? variable->web : variable;
}

static inline Variable *slot_owner(Variable *variable)
{
    return variable->overlaps_web ? variable : web_root(variable);
}

static inline bool is_born_in_slot(const Variable *phi)
{
    return phi->is_used && phi->def_unit == NO_UNIT;
}

/* What lies behind an arc that is seldom taken counts as far away. */
static inline uint32_t arc_length(const Arc *arc)
{
    enum { SELDOM = 64 };
    return leaves_loop(arc) ? BEYOND_LOOP : arc->frequency * 8 < arc->from->frequency ? SELDOM : 0;
}

/* NO_UNIT if the state has it nowhere. */
static inline RegUnit find_unit(const State *state, const Variable *variable)
{
    FOR_EACH_UNIT (unit, state->occupied)
        if (state->holders[unit] == variable)
            return unit;
    return NO_UNIT;
}

/* The variable that must arrive over the arc, for one that its destination holds. */
static inline Variable *arriving(const Allocator *a, const Arc *arc, Variable *variable)
{
    return variable->is_phi && variable->node == arc->to ? arguments_of(a, arc)[variable->phi_index]
                                                         : variable;
}

/* ---- The stages, in order. Those that return a value return false after an error. ---- */

bool prepare_edges(Function *function);
/* Runs all that follow. */
bool assign_registers(Function *function);
bool collect_variables(Allocator *a);
bool find_liveness(Allocator *a);
void form_webs(Allocator *a);
/* For each node: */
void look_ahead(Allocator *a);
void enter_block(Allocator *a);
void assign_step(Allocator *a);
void leave_block(Allocator *a);
/* And then: */
void sink_reloads(Allocator *a);
bool place_spills(Allocator *a);
void resolve_edges(Allocator *a);

/* ---- variables.c and constants.c ---- */

Variable *variable_create(Allocator *a);
/* The constant that the instruction makes, or NULL. `of_register` gives the variables of its operands. */
Variable *find_constant(Allocator *a, Instruction *instruction, Variable *const *of_register);
Variable *steady_constant(Allocator *a, RegUnit unit);
/* From the end of the block in progress on. */
uint32_t next_use_of_constant(Allocator *a, Variable *constant);
void make_constant(Allocator *a, const Variable *constant, RegUnit unit);

/* ---- units.c ---- */

void occupy(Allocator *a, RegUnit unit, Variable *variable, bool is_dirty);
void vacate(Allocator *a, RegUnit unit);
/* Vacates a unit whose variable is still live. */
void evict(Allocator *a, RegUnit unit);
/* The higher, the less is lost if the variable has no unit at `position`. */
uint64_t dispensability(const Variable *variable, bool is_dirty, uint32_t position);
/* The best of the `allowed` units for what the mention names, which is empty or must be evicted. */
RegUnit choose_unit(const Allocator *a, const Mention *mention, RegSet allowed);
RegUnit wished_unit(const Mention *mention);
void relocate(Allocator *a, RegUnit from, RegUnit to);
void note_read(Allocator *a, const Variable *variable);
/* Moves what lives across a call into a unit that calls preserve, if one is free. */
void shelter(Allocator *a, RegUnit unit);

/* ---- steps.c and constraints.c ---- */

void pass_sources(const Step *step);
void finish_step(Allocator *a);
void assign_constrained_step(Allocator *a);

/* ---- moves.c ---- */

void emit_touching(Allocator *a, Instruction *instruction, RegUnit unit);
void emit_copy(Allocator *a, RegUnit to, RegUnit from);
/* From its slot or its recipe. */
void emit_load(Allocator *a, RegUnit to, Variable *variable);
void emit_store(Allocator *a, uint32_t object, RegUnit from);
void name_slot(Allocator *a, Instruction *instruction, uint32_t object);
void add_move(Allocator *a, uint32_t to, uint32_t from, Variable *variable);
/* Emits the moves that were added, as if all happened at once, and changes none of the `kept` units. */
void emit_moves(Allocator *a, RegSet kept);
uint32_t add_spill_slot(Function *function);

#endif
