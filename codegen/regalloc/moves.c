/* The instructions that the allocator adds, and parallel moves between units and slots.
 *
 * A move is ready once nothing more reads the place that it writes. When none is, the rest form cycles, and
 * one value of each waits in a spare place. Nothing is exchanged by XOR, which would cost a BPF verifier its
 * knowledge of pointers. */
#include "codegen/regalloc/allocator.h"

enum { FOR_CYCLE, FOR_BORROWING };

void emit_touching(Allocator *a, Instruction *instruction, RegUnit unit)
{
    a->touches[unit] = insert_in_block(a->block, a->before, instruction);
}

void emit_copy(Allocator *a, RegUnit to, RegUnit from)
{
    emit_touching(a, a->codegen->copy(a->function, word_register(a, to), word_register(a, from)), to);
}

void name_slot(Allocator *a, Instruction *instruction, uint32_t object)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_STACK)
            instruction->operands[i].index = object;
    uint32_t bytes = a->codegen->word_bytes;
    MemOperand access =
        mem_operand_make(instruction_is(a->function, instruction, LOADS) ? ACCESS_LOAD : ACCESS_STORE,
                         scalar_type(8 * (uint64_t)bytes), bytes);
    access.base = BASE_STACK;
    access.base_index = object;
    instruction_set_mem_operand(a->function, instruction, access);
}

static void emit_reload(Allocator *a, RegUnit to, uint32_t object)
{
    emit_touching(a, a->codegen->reload(a->function, word_register(a, to), object), to);
    name_slot(a, a->touches[to], object);
}

void emit_store(Allocator *a, uint32_t object, RegUnit from)
{
    Instruction *store = a->codegen->spill(a->function, word_register(a, from), object);
    name_slot(a, insert_in_block(a->block, a->before, store), object);
}

void emit_load(Allocator *a, RegUnit to, Variable *variable)
{
    if (variable->is_constant) {
        make_constant(a, variable, to);
        return;
    }
    emit_touching(a, a->codegen->reload(a->function, word_register(a, to), 0), to);
    ARRAY_PUSH(&a->arena, a->reloads, (Reload){a->touches[to], variable});
}

void add_move(Allocator *a, uint32_t to, uint32_t from, Variable *variable)
{
    ARRAY_PUSH(&a->arena, a->moves, (Move){to, from, variable, 0, false, false});
}

/* ---- Parallel moves ---- */

typedef struct Shuffle {
    Allocator *a;
    RegSet precious; /* Kept, or written already. */
    uint32_t ready;  /* A list of moves, each by its index plus 1. */
} Shuffle;

static uint32_t spare_slot(Allocator *a, unsigned purpose)
{
    if (!a->spare_slots[purpose])
        a->spare_slots[purpose] = add_spill_slot(a->function) + 1;
    return a->spare_slots[purpose] - 1;
}

static RegUnit spare_unit(const Shuffle *shuffle)
{
    FOR_EACH_UNIT (unit, shuffle->a->codegen->allocatable & ~shuffle->precious)
        if (!shuffle->a->traffic.items[unit].readers)
            return unit;
    return NO_UNIT;
}

static void move_to_unit(Allocator *a, RegUnit to, uint32_t from, Variable *variable)
{
    if (from < NO_UNIT)
        emit_copy(a, to, from);
    else if (from == NO_UNIT)
        emit_load(a, to, variable);
    else
        emit_reload(a, to, from - FIRST_SLOT);
}

static void move_to_slot(const Shuffle *shuffle, uint32_t object, uint32_t from, Variable *variable)
{
    Allocator *a = shuffle->a;
    if (from < NO_UNIT || variable->source != NO_UNIT) {
        emit_store(a, object, from < NO_UNIT ? from : variable->source);
        return;
    }
    RegUnit through = spare_unit(shuffle);
    bool is_borrowed = through == NO_UNIT;
    if (is_borrowed) {
        through = first_unit(a->codegen->allocatable);
        emit_store(a, spare_slot(a, FOR_BORROWING), through);
    }
    move_to_unit(a, through, from, variable);
    emit_store(a, object, through);
    if (is_borrowed)
        emit_reload(a, through, spare_slot(a, FOR_BORROWING));
}

static void perform(Shuffle *shuffle, uint32_t to, uint32_t from, Variable *variable)
{
    if (to < FIRST_SLOT)
        move_to_unit(shuffle->a, to, from, variable);
    else
        move_to_slot(shuffle, to - FIRST_SLOT, from, variable);
}

/* A load that is in nobody's way comes last, since its unit may be of use until then. */
static bool can_wait(const Allocator *a, const Move *move)
{
    return move->to < FIRST_SLOT && move->from >= NO_UNIT && !a->traffic.items[move->from].writer;
}

static void make_ready(Shuffle *shuffle, uint32_t number)
{
    Move *move = &shuffle->a->moves.items[number - 1];
    if (can_wait(shuffle->a, move) && !move->is_detoured)
        return;
    move->next_ready = shuffle->ready;
    shuffle->ready = number;
}

static void release(Shuffle *shuffle, uint32_t place)
{
    Traffic *traffic = &shuffle->a->traffic.items[place];
    if (!--traffic->readers && traffic->writer && !shuffle->a->moves.items[traffic->writer - 1].is_done)
        make_ready(shuffle, traffic->writer);
}

static void perform_ready(Shuffle *shuffle)
{
    while (shuffle->ready) {
        Move *move = &shuffle->a->moves.items[shuffle->ready - 1];
        shuffle->ready = move->next_ready;
        perform(shuffle, move->to, move->from, move->variable);
        move->is_done = true;
        shuffle->precious |= move->to < FIRST_SLOT ? unit_bit(move->to) : 0;
        release(shuffle, move->from);
    }
}

static void break_cycle(Shuffle *shuffle, Move *move)
{
    Allocator *a = shuffle->a;
    uint32_t source = move->from, spare = spare_unit(shuffle);
    if (spare == NO_UNIT)
        spare = FIRST_SLOT + spare_slot(a, FOR_CYCLE);
    perform(shuffle, spare, source, move->variable);
    move->from = spare;
    move->is_detoured = true;
    a->traffic.items[spare].readers++;
    release(shuffle, source);
}

static bool reserve_traffic(Allocator *a)
{
    uint32_t places = FIRST_SLOT + a->function->stack.count + (uint32_t)COUNT_OF(a->spare_slots);
    if (!ARRAY_RESERVE(&a->arena, a->traffic, places))
        return false;
    while (a->traffic.count < places)
        a->traffic.items[a->traffic.count++] = (Traffic){0};
    return !a->function->context->failed;
}

void emit_moves(Allocator *a, RegSet kept)
{
    Shuffle shuffle = {a, kept, 0};
    uint32_t count = a->moves.count;
    Move *moves = a->moves.items;
    a->moves.count = 0;
    if (!count || !reserve_traffic(a))
        return;
    Traffic *traffic = a->traffic.items;
    for (uint32_t i = 0; i < count; i++) {
        traffic[moves[i].from].readers++;
        traffic[moves[i].to].writer = i + 1;
    }
    for (uint32_t i = count; i; i--)
        if (!traffic[moves[i - 1].to].readers)
            make_ready(&shuffle, i);
    perform_ready(&shuffle);
    for (Move *move = moves; move < moves + count; move++) {
        if (!move->is_done && !can_wait(a, move)) {
            break_cycle(&shuffle, move);
            perform_ready(&shuffle);
        }
    }
    for (Move *move = moves; move < moves + count; move++)
        if (!move->is_done)
            perform(&shuffle, move->to, move->from, move->variable);
    for (Move *move = moves; move < moves + count; move++)
        traffic[move->from] = traffic[move->to] = (Traffic){0};
}
