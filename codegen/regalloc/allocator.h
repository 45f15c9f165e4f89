/* The data that the stages of the register allocator share. regalloc.c gives the overview.
 *
 * A *variable* is an SSA value together with all its copies. A variable is in at most one register at a time.
 * A live variable that is in no register is in its spill slot, or is a *constant*, which is rematerialized
 * instead. A register is *dirty* if its variable's slot may lack the value, so that eviction needs a store.
 * Registers are identified by their RegUnit, hence the name `unit`. The units of all banks are numbered
 * together, and a variable's class confines it to those of its own bank. */
#ifndef CODEGEN_REGALLOC_ALLOCATOR_H
#define CODEGEN_REGALLOC_ALLOCATOR_H

#include "codegen/target_codegen.h"
#include "mir/analysis/loops.h"

typedef struct RegVariable RegVariable;

/* A position numbers an instruction, or the start or end of a block, from 1 and in the order of the CfgNodes.
 * A next use in another block is given as the position of this block's end, plus the length of the shortest
 * path from there to the use. */
enum {
    DEAD = 0,                   /* The next use of a variable that has none. */
    LOOP_EXIT_LENGTH = 1 << 16, /* Makes any use after a loop seem farther than all uses within the loop. */
    MAX_DISTANCE = 1 << 28,     /* Stands for infinity, but can be added to without overflow. */
};

/* Two positions that follow all others. A live range that ends at BEYOND_CALL is live across a call in a
 * later block, so it compares as crossing a call even where the next call of this block is NO_CALL. */
#define NO_CALL (UINT32_MAX - 1)
#define BEYOND_CALL UINT32_MAX

/* A factor that keeps rounding errors from deciding a comparison of two equal frequencies. */
#define ROUNDING_MARGIN 1.01F

/* The uses of a variable in one block other than the block of its definition. */
typedef struct UseSite {
    struct UseSite *next; /* Of the same variable. */
    RegVariable *variable;
    const CfgNode *node;
    uint32_t first, last; /* Positions. */
    /* The sites of all constants also form one list, in the order of the nodes. */
    struct UseSite *next_constant;
} UseSite;

struct RegVariable {
    /* The state at the current position, while a block's registers are assigned. */
    uint32_t next_use;
    uint32_t range_end;   /* The position where the live range ends in this block, or BEYOND_CALL. */
    RegSet avoided_units; /* The hints of other variables that are live along with this one. */
    uint8_t unit;         /* The register that holds the variable, or NO_UNIT. */
    uint8_t hint;         /* The register of its first fixed use in this block, or NO_UNIT. */

    uint8_t preferred_unit; /* The register for the whole function. In a web, only the root's counts. */
    uint8_t def_unit;       /* Written by the definition; NO_UNIT for a spilled PHI. */
    uint8_t invariant_unit; /* The invariant register that always holds this constant, or NO_UNIT. */
    uint8_t class_id; /* A class with `moves`. The variable may be in any of its allocatable registers. */
    bool is_constant, is_phi;
    bool has_been_assigned; /* `preferred_unit` is a register that the variable or its web has really had. */
    bool is_always_spilled; /* The variable is in no live set, and crosses edges only in its slot. */
    bool needs_slot, is_stored_at_def;

    /* Variables that PHIs connect form a web, whose members should share a register and a slot. */
    bool is_in_web;
    bool shares_web_slot; /* The variable is in a web, and is not known to interfere with another member. */
    RegVariable *web;     /* The member that is defined first, called the root; outside webs, the variable. */
    /* The last variable that two-address instructions turn this one into, or else the variable itself. */
    RegVariable *end_of_ties;

    const CfgNode *node; /* Of the definition; NULL for a constant. */
    Instruction *def; /* NULL for a PHI or a parameter. For a constant, the instruction to rematerialize. */
    union {
        RegVariable *next; /* The variables that are not constants, in the order of their definitions. */
        RegVariable *remat_input; /* Of a constant: another constant that its `def` reads, or NULL. */
    };
    /* While registers are assigned, a constant's `sites` is its next site, and `last_site` the one just
     * passed. */
    UseSite *sites, *last_site;
    uint32_t first, last;     /* The variable is not live outside these positions. */
    uint32_t first_local_use; /* The position of the first use in the defining block, or UINT32_MAX. */
    uint32_t phi_index;       /* Among the PHIs of its block. */
    uint32_t slot;            /* The stack object, if `needs_slot`. */
    float store_cost;         /* The frequency of the stores that are needed unless `is_stored_at_def`. */

    /* Scratch space for single stages. `index` is the variable's place in a list that is being worked on. It
     * is never cleared: the variable is in the list only if the list has it at that place (Briggs and
     * Torczon's sparse set). */
    uint32_t index;
    uint32_t live_members; /* Of a web's root: the members that are live; see next_uses.c. */
    RegVariable *link;     /* The next variable in whatever list the stage builds. */
};

/* A register operand that the allocator must fill in, or make room for. */
typedef struct OperandInfo {
    RegVariable *variable;
    uint32_t next_use; /* Of a source: what its variable's `next_use` becomes at this instruction. */
    uint16_t index;    /* Among the instruction's operands. */
    uint8_t class_id;  /* The class that the instruction needs; 0 for a physical register. */
    /* The chosen register. Until the choice it is NO_UNIT, unless the operand is *fixed* to a register. */
    uint8_t unit;
} OperandInfo;

/* The positions of the next instructions in the block that destroy registers, or NO_CALL. */
typedef struct NextCalls {
    uint32_t call;
    uint32_t clobber; /* This may also be inline assembly. It counts as a call for crosses_call. */
} NextCalls;

typedef struct InstrInfo {
    /* The list of a block runs backwards until find_next_uses, which needs that order, reverses it. */
    struct InstrInfo *next;
    Instruction *instruction;
    uint32_t position;
    uint16_t def_count, count;
    NextCalls calls_after; /* Valid if `has_clobbers`. */
    uint16_t tied;         /* The index in `operands` of a source that is tied to a result, or 0. */
    bool has_clobbers;     /* The instruction is a call, or has a fixed result. */
    /* The instruction has fixed or restricted registers, clobbers, early clobbers or several results. */
    bool is_constrained;
    OperandInfo operands[]; /* Results first. */
} InstrInfo;

#define FOR_EACH_RESULT(result, instr)                                                         \
    for (OperandInfo *result = (instr)->operands, *result##_end = result + (instr)->def_count; \
         result < result##_end; result++)
#define FOR_EACH_SOURCE(source, instr)                                   \
    for (OperandInfo *source = (instr)->operands + (instr)->def_count,   \
                     *source##_end = (instr)->operands + (instr)->count; \
         source < source##_end; source++)

typedef struct LiveVariable {
    RegVariable *variable;
    uint32_t distance; /* From the start of the block to the next use. */
    bool crosses_call;
} LiveVariable;

/* What the registers hold at the start or the end of a block. */
typedef struct RegState {
    RegSet occupied, dirty;
    /* By unit; valid for the occupied ones. States share this array where they can, so it never changes. */
    RegVariable *const *holders;
} RegState;

typedef struct BlockInfo {
    InstrInfo *instrs;
    uint32_t start, end, first_call; /* Positions. `first_call` is NO_CALL if the block has no call. */
    uint32_t calls_before;           /* The number of earlier blocks that have a call. */
    LiveVariable *live;              /* The block's PHIs, and then the variables that are live into it. */
    uint32_t phi_count, live_count;  /* `live_count` includes the PHIs. */
    UseSite *constants;              /* The first use of any constant in this block or a later one. */
    /* Several indirect jumps lead here. Their edges cannot be split, so the block starts with empty
     * registers. */
    bool has_unsplittable_edges;
    bool has_spilled_phis;
    bool reaches_call, precedes_save_point; /* See save_point.c. */

    RegState entry, exit;
    RegSet phi_units;    /* The registers of `entry` that hold the block's own PHIs. */
    RegSet used;         /* The registers of `entry` whose variables the block reads before evicting them. */
    RegSet unchanged;    /* The registers that hold one variable from `entry` to `exit`. */
    RegSet branch_units; /* The registers that the block's branches read or write. */
    /* For sink_reloads.c: the registers that pass through the block unread and that a later block may read,
     * and by unit the probability that one does. */
    RegSet read_later;
    const float *read_chances;
} BlockInfo;

/* How the entry state of an edge's destination compares with the exit state of its source. A register of the
 * entry state is in `in_place` if its variable (for a PHI, the input) arrives in that register, and in
 * `moved` if it arrives in another. sink_reloads may drop registers from the states without updating these
 * two sets, so later readers must check the states too. */
typedef struct EdgeInfo {
    RegVariable **phi_inputs; /* By `phi_index`. */
    RegSet in_place, moved;
    RegSet stores; /* The registers of the exit state that must be stored on the edge. */
} EdgeInfo;

/* A dirty variable lost its register here, and needs a store unless it is stored at its definition. */
typedef struct Eviction {
    RegVariable *variable;
    const CfgNode *node;
    Instruction *after; /* Where the store goes; NULL for the start of the block. */
    uint8_t unit;
    bool is_from_entry; /* The variable has had this register since the start of the block. */
} Eviction;

/* A reload that was made before its variable had a slot. */
typedef struct Reload {
    Instruction *instruction;
    RegVariable *variable;
} Reload;

/* A location is a unit, or FIRST_SLOT plus the index of a stack object. As a source, NO_UNIT means the
 * variable's own slot, or rematerialization. */
enum { FIRST_SLOT = NO_UNIT + 1 };

/* One part of a parallel copy. The last three fields belong to parallel_copy.c. */
typedef struct PendingMove {
    uint32_t to, from; /* Locations. */
    RegVariable *variable;
    struct PendingMove *next_ready;
    bool is_done;
    bool reads_temporary; /* The source was saved in `from` to break a cycle. */
} PendingMove;

typedef struct LocationUse {
    uint32_t readers;    /* The moves that have yet to read the location. */
    PendingMove *writer; /* May be NULL. */
} LocationUse;

/* For parallel copies. Each is a stack object plus 1, or 0 until it is needed. */
typedef struct TemporarySlots {
    uint32_t to_break_cycle, to_free_register;
} TemporarySlots;

/* A variable that could be in a register at the start of a block. */
typedef struct EntryCandidate {
    RegVariable *variable;
    uint64_t eviction_score;
    float weight;      /* How often the variable arrives in a register, plus a bonus if the loop uses it. */
    RegUnit unit;      /* The register in which it mostly arrives, or NO_UNIT. */
    float unit_weight; /* How often it arrives in `unit`. */
    bool is_dirty;
} EntryCandidate;

typedef struct Allocator {
    Function *function;
    const TargetCodegen *codegen;
    const ClassUnits *classes; /* Those of `codegen`. */
    bool is_optimizing;        /* Otherwise the steps that only improve the code are left out. */
    Arena arena;
    LoopInfo loops;
    BlockInfo *blocks; /* By node index, with a sentinel at the end. */
    EdgeInfo *edges;   /* Parallel to the edges of `loops`. */
    RegVariable *variables;
    HashSet constants;
    RegVariable **undefined;    /* By class: the constant that stands for any undefined value, or NULL. */
    RegVariable *inert;         /* Stands in for a variable for which there is no memory. */
    RegVariable blank_variable; /* What a new variable starts as. */
    RegVariable *invariant_constants[UNIT_COUNT];
    uint32_t position_count;
    RegSet allocatable, call_clobbers;
    RegSet invariant;    /* The target's invariant registers that this function does not assign to. */
    RegSet callee_saved; /* The allocatable registers that a call preserves. */
    /* Sets of register classes. Their ids run from 1 to 64, so a class has the bit of its id modulo 64. */
    uint64_t used_classes;       /* The classes of the function's variables. */
    uint64_t restricted_classes; /* The classes whose ClassUnits has `is_restricted`. */
    /* The callee-saved registers that are unused so far, if using one costs a save and a restore. */
    RegSet unsaved;
    /* Values stay out of callee-saved registers until this block, so that an early return needs no frame. */
    const CfgNode *save_point;
    bool has_speculative_reloads; /* Some entry state may need a reload on an edge; see sink_reloads.c. */
    bool has_spills;              /* Some variable `needs_slot`. */

    /* The block whose registers are being assigned. */
    const CfgNode *node;
    BlockInfo *info;
    uint32_t position;
    NextCalls next_calls;
    /* The state of the registers. A bit of `dirty` or `unchanged` is valid only for an occupied register. */
    RegSet occupied, dirty;
    RegSet unchanged;  /* The registers that have held their variables since the start of the block. */
    RegSet used;       /* Becomes the BlockInfo's `used`. */
    RegSet loop_units; /* The registers that are occupied at the header of the current loop. */
    RegVariable *holders[UNIT_COUNT];
    /* For each occupied register: the block's last instruction to name it, or NULL. */
    Instruction *last_reference[UNIT_COUNT];
    /* The variables whose `next_use` must be reset at the end of the block, linked by `link`. */
    RegVariable *live_outs;
    ARRAY(EntryCandidate) candidates;

    /* The insertion point for new instructions. */
    Block *block;
    Instruction *before;

    ARRAY(Eviction) evictions;
    ARRAY(Reload) reloads;
    ARRAY(PendingMove) moves;
    ARRAY(LocationUse) location_uses;
    TemporarySlots *temporary_slots; /* By class. */
} Allocator;

static inline BlockInfo *block_info(const Allocator *a, const CfgNode *node)
{
    return &a->blocks[node->index];
}

static inline EdgeInfo *edge_info(const Allocator *a, const CfgEdge *edge)
{
    return &a->edges[edge - a->loops.edges];
}

/* A faster unit_bit, which for NO_UNIT gives the highest bit instead of the empty set. No set of registers
 * has that bit, so that result may be tested against such a set or removed from it, but not added. */
static inline RegSet bit_of(RegUnit unit)
{
    return (RegSet)1 << unit;
}

static inline bool has_unit(RegSet units, RegUnit unit)
{
    return units >> unit & 1;
}

/* Returns the length that an array by unit needs for these registers. */
static inline uint32_t unit_limit(RegSet units)
{
    return floor_log2(units | 1) + 1;
}

/* The allocatable members of a class. */
static inline RegSet class_units(const Allocator *a, unsigned class_id)
{
    return a->classes[class_id].units & a->allocatable;
}

static inline RegSet variable_units(const Allocator *a, const RegVariable *variable)
{
    return class_units(a, variable->class_id);
}

static inline bool is_undefined(const Allocator *a, const RegVariable *variable)
{
    return variable == a->undefined[variable->class_id];
}

/* Whether the tied source may be exchanged with the source after it. */
static inline bool can_commute(const InstrInfo *instr)
{
    return instruction_is(instr->instruction, COMMUTES) && instr->tied + 1 < instr->count;
}

/* A tail call clobbers nothing that matters, since nothing is live after it. */
static inline bool is_returning_call(const Instruction *instruction)
{
    return instruction_is(instruction, CALLS) && !instruction_is(instruction, RETURNS) &&
           instruction->opcode >= FIRST_TARGET_OPCODE;
}

/* Every use comes at a later position than the definition. */
static inline bool is_used(const RegVariable *variable)
{
    return variable->last > variable->first;
}

/* Whether the variable, which is live at the current position, is also live across some later call. */
static inline bool crosses_call(const Allocator *a, const RegVariable *variable)
{
    return variable->range_end > a->next_calls.clobber;
}

static inline bool has_call(const BlockInfo *info)
{
    return info->first_call != NO_CALL;
}

/* Returns a value for RegVariable.index that serves as a mark, and is unique to the position. It is too high
 * to be a place in any list, so marks never need clearing either. */
static inline uint32_t mark_for(uint32_t position)
{
    return UINT32_MAX - position;
}

/* Gives the variables of the block's live set their `index` in it. */
static inline void index_live_set(const BlockInfo *info)
{
    for (uint32_t i = 0, count = info->live_count; i < count; i++)
        info->live[i].variable->index = i;
}

/* Returns the variable's entry in the live set that was indexed last, or NULL. */
static inline LiveVariable *find_live(const BlockInfo *info, const RegVariable *variable)
{
    bool is_member = variable->index < info->live_count && info->live[variable->index].variable == variable;
    return is_member ? &info->live[variable->index] : NULL;
}

/* An `asm goto` ends its block, which leaves no place for a store after it. */
static inline bool can_store_at_def(const RegVariable *variable)
{
    return !variable->def || variable->def->opcode != INLINEASM_BR;
}

/* After a second return from setjmp, the code may read a variable that liveness analysis considered dead.
 * longjmp restores the callee-saved registers but no spill slot, so such a function does not share slots. */
static inline bool may_share_slots(const Allocator *a)
{
    return !a->function->exposes_returns_twice;
}

/* The variable that has the `slot` and `needs_slot` for this one. */
static inline RegVariable *slot_owner(RegVariable *variable)
{
    return variable->shares_web_slot ? variable->web : variable;
}

/* Whether the PHI has no register at the start of its block, so that its inputs must go to its slot. */
static inline bool is_spilled_phi(const RegVariable *phi)
{
    return phi->def_unit == NO_UNIT && is_used(phi);
}

/* Returns what an edge adds to a next-use distance. An edge is unlikely if under an eighth of its source's
 * executions take it. UNLIKELY_LENGTH makes the uses behind such an edge seem farther than the uses in a
 * likely successor of typical length. */
static inline uint32_t edge_length(const CfgEdge *edge)
{
    enum { UNLIKELY_ODDS = 8, UNLIKELY_LENGTH = 64 };
    if (is_exit_edge(edge))
        return LOOP_EXIT_LENGTH;
    return edge->frequency * (float)UNLIKELY_ODDS < edge->from->frequency ? UNLIKELY_LENGTH : 0;
}

/* Whether a next use, seen from the current position, comes without leaving a loop. */
static inline bool is_within_loop(const Allocator *a, uint32_t next_use)
{
    return next_use - a->position < LOOP_EXIT_LENGTH;
}

/* Returns NO_UNIT if the variable is in no register. */
static inline RegUnit find_unit(const RegState *state, const RegVariable *variable)
{
    FOR_EACH_UNIT (unit, state->occupied)
        if (state->holders[unit] == variable)
            return unit;
    return NO_UNIT;
}

/* Returns the `holders` of a RegState with these occupied registers, or NULL without memory. */
static inline RegVariable *const *copy_holders(Allocator *a, RegVariable *const *holders, RegSet occupied)
{
    size_t size = unit_limit(occupied) * sizeof(RegVariable *);
    void *copy = arena_allocate(&a->arena, size);
    return copy ? (RegVariable *const *)memcpy(copy, (const void *)holders, size) : NULL;
}

static inline bool state_has(const RegState *state, RegUnit unit, const RegVariable *variable)
{
    return has_unit(state->occupied, unit) && state->holders[unit] == variable;
}

/* Returns the variable that the edge must bring to a register of its destination's entry state. For a PHI,
 * that is the input. */
static inline RegVariable *incoming_variable(const BlockInfo *to, const EdgeInfo *edge, RegUnit unit)
{
    RegVariable *holder = to->entry.holders[unit];
    return has_unit(to->phi_units, unit) ? edge->phi_inputs[holder->phi_index] : holder;
}

/* Whether the block simply goes on with the registers that its only predecessor leaves. */
static inline bool inherits_state(const CfgNode *node, const BlockInfo *info)
{
    return node->in_count == 1 && !info->phi_count;
}

static inline bool loop_has_call(const Allocator *a, const CfgNode *header)
{
    return a->blocks[header->loop_end - a->loops.nodes].calls_before > block_info(a, header)->calls_before;
}

/* Gives a variable that is live at the end of the current block its next use there. */
static inline void add_live_out(Allocator *a, RegVariable *variable, uint32_t next_use)
{
    variable->next_use = next_use;
    variable->link = a->live_outs;
    a->live_outs = variable;
}

/* Narrows `units` to the preferred ones, unless none would be left. */
static inline RegSet prefer(RegSet units, RegSet preferred)
{
    return units & preferred ? units & preferred : units;
}

/* The stages, in order. Those that return a value return false after an error. assign_registers runs all that
 * follow it, and the four from find_next_uses to leave_block run on one block at a time. */
bool lower_cross_copies(Function *function);
bool prepare_edges(Function *function);
bool assign_registers(Function *function);
bool collect_variables(Allocator *a);
bool find_liveness(Allocator *a);
void form_webs(Allocator *a);
void choose_save_point(Allocator *a);
void find_next_uses(Allocator *a);
void enter_block(Allocator *a);
void assign_instructions(Allocator *a);
void leave_block(Allocator *a);
void sink_reloads(Allocator *a);
bool place_spills(Allocator *a);
void resolve_edges(Allocator *a);

/* variables.c and remat.c. Without memory, those that return a variable return `a->inert`. */
RegVariable *constant_create(Allocator *a, unsigned class_id);
/* Returns the constant that a pure instruction defines, or NULL if it cannot be rematerialized. */
RegVariable *find_constant(Allocator *a, Instruction *instruction, const TargetSignature *signature,
                           RegVariable *const *of_register);
RegVariable *invariant_constant(Allocator *a, Register physical);
RegVariable *undefined_constant(Allocator *a, unsigned class_id);
/* Estimates the constant's next use as of the end of the current block. */
uint32_t next_use_of_constant(const Allocator *a, RegVariable *constant);

/* Gives a constant whose `next_use` is DEAD its next use after the current block, if it has one. Without
 * optimization no use sites are recorded for constants, so none is live beyond a block. */
static inline void track_constant(Allocator *a, RegVariable *constant)
{
    uint32_t next_use = a->is_optimizing ? next_use_of_constant(a, constant) : DEAD;
    if (next_use != DEAD)
        add_live_out(a, constant, next_use);
}

void rematerialize(Allocator *a, const RegVariable *constant, RegUnit unit);

/* constraints.c. */
/* Returns the result that must have the register of the source, or NULL. */
OperandInfo *tied_result(InstrInfo *instr, const TargetSignature *signature, const OperandInfo *source);
/* Returns false after an error. */
bool assign_constrained_instruction(Allocator *a, InstrInfo *instr);

/* parallel_copy.c and spills.c. Instructions go to the allocator's insertion point. */
void emit_def(Allocator *a, Instruction *instruction, RegUnit written_unit);
void emit_copy(Allocator *a, unsigned class_id, RegUnit to, RegUnit from);
/* Reloads or rematerializes the variable. */
void emit_load(Allocator *a, RegUnit to, RegVariable *variable);
void emit_store(Allocator *a, unsigned class_id, uint32_t object, RegUnit from);
void add_move(Allocator *a, uint32_t to, uint32_t from, RegVariable *variable);
/* Emits the added moves as if all happened at once. The `kept` registers are not used as temporaries. */
void emit_parallel_copy(Allocator *a, RegSet kept);

#endif
