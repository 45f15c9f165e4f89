/* Emits the allocator's copies, stores and reloads, and sequentializes parallel copies between registers and
 * slots.
 *
 * A move is ready once no other move has yet to read its destination. When none is ready, the remaining moves
 * form cycles, and each cycle is broken by saving one value in a temporary: a free register, or else a slot.
 * Swapping by XOR would take as many instructions, and would need an instruction from the target that keeps
 * the flags. */
#include "codegen/regalloc/allocator.h"

void emit_def(Allocator *a, Instruction *instruction, RegUnit written_unit)
{
    a->last_reference[written_unit] = insert_in_block(a->block, a->before, instruction);
}

void emit_copy(Allocator *a, unsigned class_id, RegUnit to, RegUnit from)
{
    Register result = register_of(a->codegen, to, class_id), source = register_of(a->codegen, from, class_id);
    emit_def(a, make_copy(a->function, class_id, result, source), to);
}

static void emit_reload(Allocator *a, unsigned class_id, RegUnit to, uint32_t object)
{
    emit_def(a, make_reload(a->function, class_id, register_of(a->codegen, to, class_id), object), to);
    set_spill_slot(a->function, a->last_reference[to], object);
}

void emit_store(Allocator *a, unsigned class_id, uint32_t object, RegUnit from)
{
    Instruction *store = make_spill(a->function, class_id, register_of(a->codegen, from, class_id), object);
    set_spill_slot(a->function, insert_in_block(a->block, a->before, store), object);
}

void emit_load(Allocator *a, RegUnit to, RegVariable *variable)
{
    if (variable->is_constant) {
        rematerialize(a, variable, to);
        return;
    }
    Register result = register_of(a->codegen, to, variable->class_id);
    /* The variable has no slot yet. place_spills will put it in the place of object 0. */
    emit_def(a, make_reload(a->function, variable->class_id, result, 0), to);
    ARRAY_PUSH(&a->arena, a->reloads, (Reload){a->last_reference[to], variable});
}

void add_move(Allocator *a, uint32_t to, uint32_t from, RegVariable *variable)
{
    ARRAY_PUSH(&a->arena, a->moves, (PendingMove){to, from, variable});
}

typedef struct ParallelCopy {
    Allocator *a;
    LocationUse *uses;  /* By location. */
    RegSet final_units; /* The registers that have their final values. */
    PendingMove *ready; /* A stack, linked by `next_ready`. */
} ParallelCopy;

/* Returns the stack object of `slot`, a member of the class's TemporarySlots, and creates it on first use. */
static uint32_t temporary_slot(Allocator *a, unsigned class_id, uint32_t *slot)
{
    if (!*slot)
        *slot = add_spill_slot(a->function, class_id) + 1;
    return *slot - 1;
}

/* Chooses a scratch register. Returns NO_UNIT if every register of the class holds something that is still
 * needed. A callee-saved register comes last, as the prologue may have to save it. */
static RegUnit temporary_unit(const ParallelCopy *copy, unsigned class_id)
{
    RegSet unread = 0;
    FOR_EACH_UNIT (unit, class_units(copy->a, class_id) & ~copy->final_units)
        unread |= copy->uses[unit].readers ? 0 : unit_bit(unit);
    return first_unit(prefer(unread, copy->a->call_clobbers));
}

static void move_to_register(Allocator *a, RegUnit to, uint32_t from, RegVariable *variable)
{
    if (from < NO_UNIT)
        emit_copy(a, variable->class_id, to, from);
    else if (from == NO_UNIT)
        emit_load(a, to, variable);
    else
        emit_reload(a, variable->class_id, to, from - FIRST_SLOT);
}

/* Returns the widest class of the same bank that this function uses. A spill of that class preserves whatever
 * a register of `class_id` may hold. */
static unsigned widest_in_bank(const Allocator *a, unsigned class_id)
{
    const RegisterClass *classes = a->function->target->classes.items;
    for (unsigned id = 1; id < a->codegen->classes.count; id++)
        if ((a->used_classes >> id % 64 & 1) && classes[id].bank == classes[class_id].bank &&
            classes[id].bits > classes[class_id].bits)
            class_id = id;
    return class_id;
}

/* Stores a value to a slot. A value from another slot, or a constant, goes through a scratch register. If no
 * register is free, the first of the class is saved and restored around the move. */
static void move_to_slot(const ParallelCopy *copy, uint32_t object, uint32_t from, RegVariable *variable)
{
    Allocator *a = copy->a;
    unsigned class_id = variable->class_id;
    if (from < NO_UNIT || variable->invariant_unit != NO_UNIT) {
        emit_store(a, class_id, object, from < NO_UNIT ? from : variable->invariant_unit);
        return;
    }
    RegUnit through = temporary_unit(copy, class_id);
    unsigned widest = widest_in_bank(a, class_id);
    uint32_t *saved = &a->temporary_slots[widest].to_free_register;
    bool is_scavenged = through == NO_UNIT;
    if (is_scavenged) {
        through = first_unit(class_units(a, class_id));
        emit_store(a, widest, temporary_slot(a, widest, saved), through);
    }
    move_to_register(a, through, from, variable);
    emit_store(a, class_id, object, through);
    if (is_scavenged)
        emit_reload(a, widest, through, temporary_slot(a, widest, saved));
}

static void emit_move(const ParallelCopy *copy, uint32_t to, uint32_t from, RegVariable *variable)
{
    if (to < FIRST_SLOT)
        move_to_register(copy->a, to, from, variable);
    else
        move_to_slot(copy, to - FIRST_SLOT, from, variable);
}

/* A load whose source no move overwrites comes last, so that its register can serve as a temporary. */
static bool is_deferred(const ParallelCopy *copy, const PendingMove *move)
{
    return move->to < FIRST_SLOT && move->from >= NO_UNIT && !copy->uses[move->from].writer;
}

/* A move out of the temporary slot is never deferred, as the next cycle may need that slot. */
static void make_ready(ParallelCopy *copy, PendingMove *move)
{
    if (is_deferred(copy, move) && !move->reads_temporary)
        return;
    move->next_ready = copy->ready;
    copy->ready = move;
}

/* Counts off one reader of the location. After the last, the move that writes the location is ready. */
static void finish_reading(ParallelCopy *copy, uint32_t location)
{
    LocationUse *use = &copy->uses[location];
    use->readers--;
    if (!use->readers && use->writer && !use->writer->is_done)
        make_ready(copy, use->writer);
}

static void emit_ready_moves(ParallelCopy *copy)
{
    while (copy->ready) {
        PendingMove *move = copy->ready;
        copy->ready = move->next_ready;
        emit_move(copy, move->to, move->from, move->variable);
        move->is_done = true;
        if (move->to < FIRST_SLOT)
            copy->final_units |= unit_bit(move->to);
        finish_reading(copy, move->from);
    }
}

static void break_cycle(ParallelCopy *copy, PendingMove *move)
{
    unsigned class_id = move->variable->class_id;
    uint32_t source = move->from, temporary = temporary_unit(copy, class_id);
    if (temporary == NO_UNIT)
        temporary = FIRST_SLOT +
                    temporary_slot(copy->a, class_id, &copy->a->temporary_slots[class_id].to_break_cycle);
    emit_move(copy, temporary, source, move->variable);
    move->from = temporary;
    move->reads_temporary = true;
    copy->uses[temporary].readers++;
    finish_reading(copy, source);
}

/* Extends `location_uses` to all locations, including the two temporary slots that each class may yet get. */
static bool reserve_locations(Allocator *a)
{
    uint32_t count = FIRST_SLOT + a->function->stack.count + 2 * a->codegen->classes.count;
    if (!ARRAY_RESERVE(&a->arena, a->location_uses, count))
        return false;
    if (count > a->location_uses.count) {
        memset(a->location_uses.items + a->location_uses.count, 0,
               (count - a->location_uses.count) * sizeof(LocationUse));
        a->location_uses.count = count;
    }
    return !a->function->context->failed;
}

/* Emits the moves in an order in which none overwrites what another has yet to read. */
static void sequentialize(Allocator *a, PendingMove *moves, uint32_t count, RegSet kept)
{
    if (!reserve_locations(a))
        return;
    ParallelCopy copy = {a, a->location_uses.items, kept, NULL};
    for (PendingMove *move = moves; move < moves + count; move++) {
        copy.uses[move->from].readers++;
        copy.uses[move->to].writer = move;
    }
    for (uint32_t i = count; i--;)
        if (!copy.uses[moves[i].to].readers)
            make_ready(&copy, &moves[i]);
    emit_ready_moves(&copy);
    for (PendingMove *move = moves; move < moves + count; move++) {
        if (!move->is_done && !is_deferred(&copy, move)) {
            break_cycle(&copy, move);
            emit_ready_moves(&copy);
        }
    }
    for (PendingMove *move = moves; move < moves + count; move++)
        if (!move->is_done)
            emit_move(&copy, move->to, move->from, move->variable);
    for (PendingMove *move = moves; move < moves + count; move++) /* The table is all zeros between copies. */
        copy.uses[move->from] = copy.uses[move->to] = (LocationUse){0};
}

void emit_parallel_copy(Allocator *a, RegSet kept)
{
    uint32_t count = a->moves.count;
    PendingMove *moves = a->moves.items;
    a->moves.count = 0;
    /* Most parallel copies write only registers, and none that they read. Any order will do for those. */
    RegSet read = 0, written = 0;
    for (uint32_t i = 0; i < count; i++) {
        read |= moves[i].from < NO_UNIT ? bit_of(moves[i].from) : 0;
        written |= moves[i].to < NO_UNIT ? bit_of(moves[i].to) : 0;
        if (moves[i].to >= FIRST_SLOT || (read & written)) {
            sequentialize(a, moves, count, kept);
            return;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        move_to_register(a, moves[i].to, moves[i].from, moves[i].variable);
}
