/* The pass loop-reduce, on generic MIR: strength reduction, after Allen, Cocke and Kennedy, "Reduction of
 * Operator Strength". An address or a product that is affine in a loop's induction variables gets a PHI of
 * its own, which steps by an addition. Values that are a small constant apart share one PHI. Then
 * exit_tests.c removes the counter if it can. Inner loops go first, so their start values are reduced by the
 * outer ones. For example, with elements of 4 bytes:
 *
 *   for (i = 0; i < n; i++) s += a[i] + a[i + 1];
 *
 * has the candidates {a,+,4} and {a + 4,+,4}, in the notation of induction.h. They form one group, whose PHI
 * is a pointer that steps by 4, and the loop ends when that pointer reaches its last value.
 *
 * Under Target.verifies_ranges a new PHI must have constant values, so that the verifier knows as much about
 * it as about the counter, and the counter still ends the loop. */
#include "combiner/induction.h"
#include "mir/builder/calls.h"

enum {
    /* These bounds keep the time linear. A larger loop gains little anyway. */
    MOST_BLOCKS = 48,
    MOST_INSTRUCTIONS = 1024,
    MOST_CANDIDATES = 64,
    MOST_USES = 32,

    OFFSET_BITS = 12, /* Of the distance within a group. A load or store takes that, or else one addition. */
    TEMPORARIES = 2,  /* The registers to leave for the values within an iteration. */
    USUAL_REGISTERS = 16 /* For a target that describes none. */
};

/* A PHI for values that do not run in each iteration must save this many instructions in the average one. */
#define LEAST_SAVING 1.5F
#define MULTIPLICATION_COST 6.0F /* In instructions. */

/* The candidates that share a PHI. */
typedef struct Group {
    const struct Candidate *leader; /* The member that the others are computed from. */
    Depth depth;
    Recurrence key; /* For THROUGH_INVARIANTS: the leader, taken apart that far. */
    Type type;
    bool is_dereferenced; /* In each iteration. */
} Group;

/* A G_PTR_ADD or G_MUL of the current loop whose result is a recurrence. */
typedef struct Candidate {
    Instruction *def;
    Recurrence recurrence;
    bool runs_always;
    const Group *group; /* NULL if the value stays as it is. */
    int64_t offset;     /* From the group's leader. */
} Candidate;

/* An edge into a loop that was split to give the loop a preheader. */
typedef struct SplitEdge {
    Block *from, *preheader, *header;
} SplitEdge;

typedef struct StrengthReducer {
    Builder builder;
    Arena scratch;
    LoopInfo loops;
    ARRAY(SplitEdge) split_edges;
    bool is_range_verified;              /* See Target.verifies_ranges. */
    int register_count, preserved_count; /* The registers for pointers, and those that a call preserves. */
    /* By register: the last loop that was seen to use it, so that each loop counts an invariant once. */
    ARRAY(const CfgNode *) last_loop;

    SimpleLoop loop;
    bool runs_always[MOST_BLOCKS]; /* By position in the loop: the block dominates the latch. */
    bool has_products;             /* The loop has a G_MUL. */
    bool has_counted_registers;    /* `free_registers` is set, which happens on first demand. */
    int free_registers;
    Candidate *candidates;
    Group *groups;
    uint32_t candidate_count, group_count;
    SteppingPointer pointer; /* The best one for the exit test so far; its `step` is 0 if there is none. */
} StrengthReducer;

/* ---- Loops ---- */

static void retarget(Block *from, const Block *old, Block *target)
{
    for (Instruction *branch = block_first_terminator(from); branch; branch = branch->next)
        if (branch->operands[branch->operand_count - 1].block == old)
            instruction_set_operand(from->function, branch, branch->operand_count - 1, block_operand(target));
    for (uint32_t i = 0; i < from->successors.count; i++)
        if (from->successors.items[i].block == old)
            block_set_successor(from, i, target);
}

static void rename_predecessor(Block *block, const Block *old, Block *predecessor)
{
    for (Instruction *phi = block->first; phi && phi->opcode == G_PHI; phi = phi->next)
        for (uint32_t i = 2; i < phi->operand_count; i += 2)
            if (phi->operands[i].block == old)
                instruction_set_operand(block->function, phi, i, block_operand(predecessor));
}

/* Returns whether the block seems to head a loop with an induction variable. If a conditional branch enters
 * that loop, the edge gets a block for the start values. */
static bool prepare_loop(StrengthReducer *r, Block *header)
{
    Function *function = header->function;
    for (const Instruction *phi = header->first; phi && phi->opcode == G_PHI; phi = phi->next) {
        uint32_t stepped = find_increment(function, phi);
        if (!stepped)
            continue;
        /* The block of the PHI's other input, from which the loop is entered. */
        Block *from = phi->operands[stepped == 1 ? 4 : 2].block;
        if (from->successors.count == 2 && two_way_branch(from)) {
            SplitEdge edge = {from, block_create(function, from), header};
            retarget(from, header, edge.preheader);
            rename_predecessor(header, from, edge.preheader);
            r->builder.origin = from->last->origin;
            builder_move(&r->builder, edge.preheader, NULL);
            build_branch(&r->builder, header);
            ARRAY_PUSH(&r->scratch, r->split_edges, edge);
        }
        return true;
    }
    return false;
}

static void remove_empty_preheader(SplitEdge edge)
{
    if (edge.preheader->first != edge.preheader->last)
        return;
    retarget(edge.from, edge.preheader, edge.header);
    rename_predecessor(edge.header, edge.preheader, edge.from);
    block_erase(edge.preheader);
}

/* An invariant takes a register all through the loop. Constants and addresses are made again when none is
 * free. */
static void count_invariants(StrengthReducer *r, const Instruction *user)
{
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const Operand *operand = &user->operands[i];
        if (operand->kind != OPERAND_REGISTER || (operand->flags & IS_DEF) ||
            operand->reg >= r->last_loop.count || r->last_loop.items[operand->reg] == r->loop.header)
            continue;
        r->last_loop.items[operand->reg] = r->loop.header;
        const Instruction *def = register_def(r->loop.function, operand->reg);
        r->free_registers -= def->opcode != G_CONSTANT && def->opcode != G_GLOBAL_VALUE &&
                             def->opcode != G_FRAME_INDEX && !is_in_loop(&r->loop, def);
    }
}

/* Estimates the registers that the loop leaves free. */
static void count_free_registers(StrengthReducer *r)
{
    const SimpleLoop *loop = &r->loop;
    r->has_counted_registers = true;
    r->free_registers = loop->has_calls ? r->preserved_count : r->register_count - TEMPORARIES;
    for (const CfgNode *node = loop->header; node < loop->header->loop_end; node++) {
        for (const Instruction *at = node->block->first; at; at = at->next) {
            if (at->opcode == G_PHI)
                r->free_registers -= is_loop_header(node);
            else if (at->opcode != G_CONSTANT && !instruction_is(at, DEBUG))
                count_invariants(r, at);
        }
    }
}

/* Sets `has_calls` and `has_products`. Returns false if the loop is too large. */
static bool survey_instructions(StrengthReducer *r)
{
    uint32_t size = 0, properties = 0;
    bool has_products = false;
    for (const CfgNode *node = r->loop.header; node < r->loop.header->loop_end; node++) {
        for (const Instruction *at = node->block->first; at; at = at->next) {
            if (!instruction_is(at, DEBUG) && ++size > MOST_INSTRUCTIONS)
                return false;
            properties |= at->properties;
            has_products |= at->opcode == G_MUL;
        }
    }
    r->loop.has_calls = properties & CALLS;
    r->has_products = has_products;
    r->has_counted_registers = false;
    return true;
}

/* Sets `runs_always` and `has_one_exit`. The nodes are in topological order, so a block dominates the latch
 * unless an edge within the loop skips it. */
static void survey_edges(StrengthReducer *r)
{
    const CfgNode *header = r->loop.header, *farthest = header;
    for (const CfgNode *node = header; node < header->loop_end; node++) {
        r->runs_always[node - header] = node->loop == header && farthest <= node;
        FOR_EACH_OUT_EDGE (edge, node) {
            if (loop_contains(header, edge->to))
                farthest = MAX(farthest, edge->to);
            else
                r->loop.has_one_exit &= node->block == r->loop.latch;
        }
    }
}

/* Makes the loop the current one. Returns false unless it is a SimpleLoop within the size limits. */
static bool enter_loop(StrengthReducer *r, const CfgNode *header)
{
    if (header->in_count != 2 || header->loop_end - header > MOST_BLOCKS || is_back_edge(header->in))
        return false;
    const CfgNode *preheader = header->in->from, *latch = header->in->next_in->from;
    r->loop = (SimpleLoop){header->block->function, &r->loops,    header,
                           preheader->block,        latch->block, .has_one_exit = true};
    if (preheader->out_count != 1 || latch->loop != header || header->block->is_inline_asm_target ||
        header->block->is_landing_pad || !header->block->first || header->block->first->opcode != G_PHI)
        return false;
    survey_edges(r);
    return survey_instructions(r);
}

/* ---- Choosing the values to reduce ---- */

static bool accesses(const Instruction *user, Register address)
{
    return (user->opcode == G_LOAD || user->opcode == G_ZEXTLOAD || user->opcode == G_SEXTLOAD ||
            user->opcode == G_STORE) &&
           register_at(user, 1) == address;
}

static bool is_accessed_in(const Function *function, Register address, const Block *block)
{
    if (register_use_count(function, address) <= MOST_USES)
        FOR_EACH_USE (use, function, address)
            if (operand_instruction(use)->block == block && accesses(operand_instruction(use), address))
                return true;
    return false;
}

static Candidate *candidate_for(const StrengthReducer *r, const Instruction *def)
{
    for (uint32_t i = 0; i < r->candidate_count; i++)
        if (r->candidates[i].def == def)
            return &r->candidates[i];
    return NULL;
}

static void collect_candidates(StrengthReducer *r, Opcode opcode)
{
    const CfgNode *header = r->loop.header;
    r->candidate_count = r->group_count = 0;
    for (const CfgNode *node = header; node < header->loop_end; node++) {
        for (Instruction *at = node->loop == header ? node->block->first : NULL; at; at = at->next) {
            if (at->opcode != opcode || r->candidate_count == MOST_CANDIDATES ||
                !is_unconstrained(r->loop.function, register_at(at, 0)))
                continue;
            Candidate *candidate = &r->candidates[r->candidate_count];
            candidate->def = at;
            candidate->runs_always = r->runs_always[node - header];
            candidate->group = NULL;
            r->candidate_count +=
                find_recurrence(&r->loop, register_at(at, 0), WITHIN_LOOP, &candidate->recurrence);
        }
    }
}

/* Whether the value serves anything but the computation of other candidates. */
static bool is_root(const StrengthReducer *r, const Candidate *candidate)
{
    FOR_EACH_USE (use, r->loop.function, register_at(candidate->def, 0))
        if (!(use->flags & IS_DEBUG_USE) && !candidate_for(r, operand_instruction(use)))
            return true;
    return false;
}

/* Adds the candidate to a group whose leader is a small constant away, and returns whether there is one.
 * `taken_apart` is the candidate's recurrence THROUGH_INVARIANTS, or NULL. That form is sound only if none of
 * the leader's invariants has wrapped. The leader's access proves this, being undefined otherwise, but only
 * for a member that cannot run without it. */
static bool join_group(StrengthReducer *r, Candidate *candidate, const Recurrence *taken_apart)
{
    const Function *function = r->loop.function;
    bool completes_iterations = r->loop.has_one_exit && !r->loop.has_calls;
    for (const Group *group = r->groups; group < r->groups + r->group_count; group++) {
        bool goes_deep = group->depth == THROUGH_INVARIANTS && taken_apart &&
                         (candidate > group->leader || completes_iterations);
        const Recurrence *own = goes_deep ? taken_apart : &candidate->recurrence;
        const Recurrence *other = goes_deep ? &group->key : &group->leader->recurrence;
        if (group->type != type_at(function, candidate->def, 0) || !differ_by_constant(function, own, other))
            continue;
        candidate->offset = sign_extend(own->start.constant - other->start.constant, type_bits(group->type));
        if (fits_signed(candidate->offset, OFFSET_BITS)) {
            candidate->group = group;
            return true;
        }
    }
    return false;
}

/* The instructions in an average iteration for this candidate and the later ungrouped ones at a constant
 * distance from it. */
static float work_of_neighbours(const StrengthReducer *r, const Candidate *candidate)
{
    float total = 0;
    for (const Candidate *other = candidate; other < r->candidates + r->candidate_count; other++) {
        if (other->group ||
            !differ_by_constant(r->loop.function, &candidate->recurrence, &other->recurrence) ||
            !is_root(r, other))
            continue;
        float work = other->recurrence.multiplies ? MULTIPLICATION_COST : (float)other->recurrence.work;
        float share = r->loops.of_block[other->def->block->id]->frequency / r->loop.header->frequency;
        /* Two statements, so that no compiler fuses the multiplication and the addition, and rounds
         * differently. */
        work *= share;
        total += work;
    }
    return total;
}

/* Whether a PHI for the candidate pays; if so, its registers are taken from `free_registers`. A PHI costs one
 * addition in each iteration, and a register, or two with a variable step. It frees the register of a base
 * that has no other use. A multiplication is dearer than a spill. */
static bool claim_phi(StrengthReducer *r, const Candidate *candidate)
{
    const Function *function = r->loop.function;
    const Recurrence *value = &candidate->recurrence;
    bool has_variable_step = value->step.product_count;
    if (r->is_range_verified && (has_variable_step || value->start.product_count || value->work < 2 ||
                                 r->loop.has_calls || !candidate->runs_always))
        return false;
    if (!candidate->runs_always && work_of_neighbours(r, candidate) < LEAST_SAVING)
        return false;
    if (value->work < (has_variable_step && !value->multiplies ? 2 : 1))
        return false;
    Opcode base = register_def(function, value->start.base)->opcode;
    bool frees_base = value->start.base && base != G_GLOBAL_VALUE && base != G_FRAME_INDEX &&
                      register_use_count(function, value->start.base) == 1;
    int needed = (has_variable_step ? 2 : 1) - (frees_base ? 1 : 0);
    if (!r->has_counted_registers)
        count_free_registers(r);
    if (needed > r->free_registers && !value->multiplies && (r->group_count || r->loop.has_calls))
        return false;
    r->free_registers -= needed;
    return true;
}

static void assign_group(StrengthReducer *r, Candidate *candidate)
{
    const Function *function = r->loop.function;
    Register reg = register_at(candidate->def, 0);
    Recurrence taken_apart;
    /* Taking the value apart serves only a comparison with a group that was taken apart too. */
    bool has_deep_group = false;
    for (uint32_t i = 0; i < r->group_count; i++)
        has_deep_group |= r->groups[i].depth == THROUGH_INVARIANTS;
    bool has_parts = has_deep_group && find_recurrence(&r->loop, reg, THROUGH_INVARIANTS, &taken_apart);
    if (join_group(r, candidate, has_parts ? &taken_apart : NULL) || !claim_phi(r, candidate))
        return;
    Group *group = &r->groups[r->group_count++];
    *group = (Group){.leader = candidate,
                     .type = register_type(function, reg),
                     .is_dereferenced =
                         candidate->runs_always && is_accessed_in(function, reg, candidate->def->block)};
    if (group->is_dereferenced && r->candidate_count > 1 &&
        find_recurrence(&r->loop, reg, THROUGH_INVARIANTS, &group->key))
        group->depth = THROUGH_INVARIANTS;
    candidate->group = group;
    candidate->offset = 0;
}

/* The values that run in each iteration choose first. */
static void form_groups(StrengthReducer *r)
{
    for (unsigned round = 0; round < 2; round++)
        for (Candidate *candidate = r->candidates; candidate < r->candidates + r->candidate_count;
             candidate++)
            if (candidate->runs_always == (round == 0) && is_root(r, candidate))
                assign_group(r, candidate);
}

/* ---- Rewriting ---- */

/* Proposes a pointer for the exit test. A step that is a power of two is preferred, since it makes the last
 * value cheap to compute. */
static void offer_for_exit_test(StrengthReducer *r, SteppingPointer pointer)
{
    if (!r->pointer.step || !is_power_of_two((uint64_t)MAX(r->pointer.step, -r->pointer.step)))
        r->pointer = pointer;
}

static const Candidate *member_used_by(const StrengthReducer *r, const Group *group, const Instruction *user)
{
    for (uint32_t i = user->operand_count; i-- && !instruction_is(user, DEBUG);) {
        const Instruction *def =
            user->operands[i].kind == OPERAND_REGISTER ? def_at(r->loop.function, user, i) : user;
        const Candidate *member = def != user && def->opcode == G_PTR_ADD ? candidate_for(r, def) : NULL;
        if (member && member->group == group)
            return member;
    }
    return NULL;
}

/* Returns the member of the group that an iteration uses last, if that use is a load or store which runs in
 * each iteration, and gives the use. */
static const Candidate *last_accessed(const StrengthReducer *r, const Group *group, Instruction **access)
{
    const CfgNode *header = r->loop.header;
    for (const CfgNode *node = header->loop_end; node != header;) {
        node--;
        for (Instruction *at = node->block->last; at; at = at->previous) {
            const Candidate *member = member_used_by(r, group, at);
            if (member) {
                *access = at;
                return r->runs_always[node - header] && accesses(at, register_at(member->def, 0)) ? member
                                                                                                  : NULL;
            }
        }
    }
    return NULL;
}

static bool is_used_after_loop(const StrengthReducer *r, const Group *group)
{
    for (const Candidate *member = r->candidates; member < r->candidates + r->candidate_count; member++)
        if (member->group == group)
            FOR_EACH_USE (use, r->loop.function, register_at(member->def, 0))
                if (!(use->flags & IS_DEBUG_USE) && !is_in_loop(&r->loop, operand_instruction(use)))
                    return true;
    return false;
}

static Value offset_by(Builder *b, Register value, Value offset)
{
    return binary(b, type_is_pointer(type_of(b, value)) ? G_PTR_ADD : G_ADD, value, offset);
}

/* Builds the group's PHI, and replaces each member by that PHI plus a constant. The PHI holds the address of
 * the last access, and steps just after it, where a target can fold both into a post-increment. Without such
 * an access, or if the old value outlives the loop, it steps at the end of the latch. */
static void reduce_group(StrengthReducer *r, const Group *group)
{
    Builder *b = &r->builder;
    const SimpleLoop *loop = &r->loop;
    Type offsets = scalar_type(type_bits(group->type));
    Instruction *access = NULL;
    const Candidate *last = is_used_after_loop(r, group) ? NULL : last_accessed(r, group, &access);
    int64_t bias = last ? last->offset : 0, step = (int64_t)group->leader->recurrence.step.constant;
    InvariantSum first_value = group->leader->recurrence.start;
    first_value.constant += (uint64_t)bias;
    b->origin = group->leader->def->origin;
    builder_move(b, loop->preheader, block_first_terminator(loop->preheader));
    Register start = emit(b, sum_value(b, &first_value, offsets));
    Value stride = sum_value(b, &group->leader->recurrence.step, offsets);
    bool has_constant_step = !group->leader->recurrence.step.product_count;
    stride = has_constant_step ? constant(b, offsets, step) : emit(b, stride);

    Instruction *phi = build_phi(b, loop->header->block, group->type, 2);
    builder_move(b, last ? access->block : loop->latch,
                 last ? access->next : block_first_terminator(loop->latch));
    Register next = emit(b, offset_by(b, register_at(phi, 0), stride));
    add_incoming(b->function, phi, start, loop->preheader);
    add_incoming(b->function, phi, next, loop->latch);
    for (const Candidate *member = r->candidates; member < r->candidates + r->candidate_count; member++) {
        if (member->group != group)
            continue;
        Register reg = register_at(member->def, 0);
        b->origin = member->def->origin;
        builder_move(b, member->def->block, member->def);
        register_replace(
            b->function, reg,
            emit(b, offset_by(b, register_at(phi, 0), constant(b, offsets, member->offset - bias))));
    }
    if (group->is_dereferenced && has_constant_step && fits_signed(step, 32))
        offer_for_exit_test(r, (SteppingPointer){start, next, step});
}

static void reduce_values(StrengthReducer *r, Opcode opcode)
{
    Function *function = r->loop.function;
    collect_candidates(r, opcode);
    form_groups(r);
    for (uint32_t i = 0; i < r->group_count && !function->context->failed; i++)
        reduce_group(r, &r->groups[i]);
    for (uint32_t i = r->candidate_count; i--;)
        if (r->candidates[i].def->block && instruction_is_dead(function, r->candidates[i].def))
            instruction_erase_tree(function, r->candidates[i].def);
}

static void offer_existing_pointers(StrengthReducer *r)
{
    const SimpleLoop *loop = &r->loop;
    Induction pointer;
    int64_t step;
    for (Instruction *phi = loop->header->block->first; phi->opcode == G_PHI; phi = phi->next)
        if (match_induction(loop, phi, &pointer) && pointer.increment->opcode == G_PTR_ADD &&
            is_constant(loop->function, pointer.step, &step) && fits_signed(step, 32) &&
            (is_accessed_in(loop->function, register_at(phi, 0), phi->block) ||
             is_accessed_in(loop->function, register_at(phi, 0), loop->latch)))
            offer_for_exit_test(r,
                                (SteppingPointer){pointer.initial, register_at(pointer.increment, 0), step});
}

static void reduce_loop(StrengthReducer *r)
{
    builder_forget_terms(&r->builder);
    r->pointer.step = 0;
    infer_no_wrap(&r->loop);
    offer_existing_pointers(r);
    reduce_values(r, G_PTR_ADD);
    if (r->has_products)
        reduce_values(r, G_MUL);
    if (!r->is_range_verified && !r->loop.function->context->failed)
        replace_exit_test(&r->loop, &r->builder, r->pointer.step ? &r->pointer : NULL);
}

static void count_registers(StrengthReducer *r, const Function *function)
{
    const Target *target = function->target;
    unsigned class_id = class_for_type(target, module_pointer_type(function->module), 0);
    r->register_count = class_id ? 0 : USUAL_REGISTERS;
    for (uint32_t i = 0; class_id && i < target->classes.items[class_id].members.count; i++) {
        Register reg = target->classes.items[class_id].members.items[i];
        r->register_count += target->registers.items[physical_number(reg)].use == REGISTER_ALLOCATABLE;
        for (uint32_t j = 0; target->convention && j < target->convention->callee_saved.count; j++)
            r->preserved_count += target->convention->callee_saved.items[j] == reg;
    }
}

static void reduce_loops(StrengthReducer *r, Function *function)
{
    r->is_range_verified = module_is_range_verified(function->module);
    count_registers(r, function);
    r->last_loop.count = function->registers.count;
    r->last_loop.items = ARENA_ARRAY(&r->scratch, const CfgNode *, r->last_loop.count);
    r->candidates = arena_allocate(&r->scratch, MOST_CANDIDATES * sizeof(Candidate));
    r->groups = arena_allocate(&r->scratch, MOST_CANDIDATES * sizeof(Group));
    FOR_EACH_NODE_BACKWARDS (node, &r->loops)
        if (is_loop_header(node) && !function->context->failed && enter_loop(r, node))
            reduce_loop(r);
}

bool reduce_strength(Function *function)
{
    StrengthReducer r = {builder_make(function), arena_make(function->context)};
    bool has_candidates = false;
    if (function->exposes_returns_twice)
        return true;
    FOR_EACH_BLOCK (block, function)
        has_candidates |= !function->context->failed && prepare_loop(&r, block);
    if (has_candidates && !function->context->failed && analyze_loops(&r.loops, function) &&
        r.loops.is_reducible)
        reduce_loops(&r, function);
    for (uint32_t i = r.split_edges.count; i-- && !function->context->failed;)
        remove_empty_preheader(r.split_edges.items[i]);
    arena_clear(&r.scratch);
    return !function->context->failed;
}
