/* Frames and addresses. A stack object's address does not depend on those after it, nor does a dynamic one's
 * on any of fixed size, so a pass that adds temporaries leaves every address as it was. */
#include "mir/interpret/machine.h"
#include "support/limits.h"

/* A register with a class and no type has the width of the class, or else of what is copied to it. */
static uint32_t register_bits(const Function *function, Register reg)
{
    const VirtualRegister *info = register_info(function, reg);
    uint32_t bits = type_bits(info->type);
    if (!bits && info->class_id)
        bits = function->target->classes.items[info->class_id].bits;
    if (!bits && info->def && info->def->opcode == COPY)
        bits = type_bits(type_at(function, info->def, 1));
    return bits ? bits : 64;
}

static bool plan_registers(Machine *machine, Plan *plan)
{
    const Function *function = plan->function;
    for (Register reg = 0; reg < function->registers.count; reg++) {
        if (type_is_scalable(register_type(function, reg)) && register_info(function, reg)->def)
            return stop(machine, CANNOT_RUN, "the interpreter has no scalable vectors");
        /* Those that a pass has left behind share the first cell. */
        bool is_live = !reg || register_info(function, reg)->def || register_info(function, reg)->first_use;
        plan->cells[reg] =
            is_live ? (Cell){(uint32_t)plan->cell_words, register_bits(function, reg)} : plan->cells[0];
        plan->cell_words += is_live ? cell_size(plan->cells[reg].bits) : 0;
    }
    return true;
}

static void plan_locals(Plan *plan)
{
    const Function *function = plan->function;
    plan->locals_alignment = OBJECT_GAP;
    for (uint32_t i = 0; i < function->stack.count; i++) {
        const FrameObject *object = &function->stack.items[i];
        uint64_t alignment = MIN(MAX(object->alignment, OBJECT_GAP), LOCALS_END);
        plan->object_offsets[i] = round_up(plan->locals_size + OBJECT_GAP, alignment);
        plan->locals_size = plan->object_offsets[i] + MIN(object->size, LOCALS_END);
        plan->locals_alignment = MAX(plan->locals_alignment, alignment);
    }
}

static const Plan *plan_for(Machine *machine, Function *function)
{
    Arena *arena = &machine->arena;
    /* The first function may be none of the module's, and one that runs alone calls no other. */
    Plan *first = NULL, **known = machine->frames.count ? &machine->plans[function->symbol->index] : &first;
    if (*known)
        return *known;
    if (function->is_selected) {
        stop(machine, CANNOT_RUN, "@%.*s is selected, and the interpreter runs only generic MIR",
             TEXT_FORMAT(function->symbol->spelling));
        return NULL;
    }
    Plan *plan = ARENA_NEW(arena, Plan);
    if (!plan)
        return NULL;
    plan->function = function;
    plan->cells = ARENA_ARRAY(arena, Cell, function->registers.count);
    plan->object_offsets = ARENA_ARRAY(arena, uint64_t, function->stack.count);
    plan->constants =
        ARENA_ARRAY(arena, uint64_t, (size_t)function->jump_tables.count + function->constant_pool.count);
    if (machine->context->failed || !plan_registers(machine, plan))
        return NULL;
    plan_locals(plan);
    return *known = plan;
}

static void enter_top_frame(Machine *machine)
{
    const Frame *frame = top_frame(machine);
    machine->function = frame->plan->function;
    machine->cells = frame->plan->cells;
    machine->frame_words = machine->words.items + frame->first_word;
}

static bool reserve_words(Machine *machine, uint64_t count)
{
    uint32_t had = machine->words.capacity;
    if (count > LIMIT_RUN_REGISTER_BYTES / sizeof(uint64_t))
        return stop(machine, FAULTED,
                    "the stack overflows: the calls in progress have more than %d bytes of registers",
                    LIMIT_RUN_REGISTER_BYTES);
    if (!ARRAY_RESERVE(&machine->arena, machine->words, count))
        return false;
    memset(machine->words.items + had, 0, (machine->words.capacity - had) * sizeof(uint64_t));
    machine->words.count = (uint32_t)count;
    return true;
}

bool push_frame(Machine *machine, Function *function, const Instruction *call)
{
    if (!function->first)
        return stop(machine, CANNOT_RUN, "@%.*s has no blocks", TEXT_FORMAT(function->symbol->spelling));
    if (machine->frames.count && !machine->plans &&
        !(machine->plans = ARENA_ARRAY(&machine->arena, Plan *, machine->module->symbols.count)))
        return false;
    const Plan *plan = plan_for(machine, function);
    if (!plan)
        return false;
    Frame frame = {plan,
                   call,
                   .first_word = machine->words.count,
                   .locals_before = machine->locals_top,
                   .locals = round_up(machine->locals_top + OBJECT_GAP, plan->locals_alignment),
                   .entry_stack_pointer = machine->stack_pointer};
    if (frame.locals + plan->locals_size > LOCALS_END)
        return stop(machine, FAULTED, "the stack overflows its %d bytes", LOCALS_END - LOCALS_START);
    if (!reserve_words(machine, frame.first_word + plan->cell_words) ||
        !ARRAY_PUSH(&machine->arena, machine->frames, frame))
        return false;
    machine->locals_top = frame.locals + plan->locals_size;
    for (uint32_t i = 0; i < function->stack.count; i++)
        memory_open(&machine->memory, frame.locals + plan->object_offsets[i], function->stack.items[i].size);
    enter_top_frame(machine);
    machine->block = function->first;
    machine->next = function->first->first;
    return true;
}

void pop_frame(Machine *machine)
{
    Frame frame = machine->frames.items[--machine->frames.count];
    memory_set_rights(&machine->memory, frame.locals, frame.plan->locals_size, 0);
    move_stack_pointer(machine, frame.entry_stack_pointer);
    machine->locals_top = frame.locals_before;
    machine->words.count = (uint32_t)frame.first_word;
    enter_top_frame(machine);
    machine->block = frame.call->block;
    machine->current = frame.call;
    machine->next = frame.call->next;
}

void move_stack_pointer(Machine *machine, uint64_t address)
{
    if (address < STACK_END || address > STACK_START) {
        stop(machine, FAULTED, "the stack overflows its %d bytes", STACK_START - STACK_END);
        return;
    }
    if (address < machine->stack_pointer)
        memory_open(&machine->memory, address, machine->stack_pointer - address);
    else
        memory_set_rights(&machine->memory, machine->stack_pointer, address - machine->stack_pointer, 0);
    machine->stack_pointer = address;
}

uint64_t allocate_on_stack(Machine *machine, uint64_t size, uint64_t alignment)
{
    uint64_t top = machine->stack_pointer, address = top - MIN(size, STACK_END) - OBJECT_GAP;
    address -= address % MAX(alignment, OBJECT_GAP);
    move_stack_pointer(machine, address);
    if (!machine->ending)
        memory_set_rights(&machine->memory, address + size, top - address - size, 0);
    return address;
}

static uint64_t address_of_table(Machine *machine, const JumpTable *table)
{
    unsigned size = MIN(type_bytes(module_pointer_type(machine->module)), 8);
    uint64_t address = host_allocate(&machine->host, (uint64_t)table->count * size);
    for (uint64_t i = 0; address && i < table->count; i++)
        memory_poke_scalar(&machine->memory, address + i * size, size,
                           (Scalar){.bits = BLOCKS_START + (uint64_t)table->blocks[i]->id * CODE_SPACING});
    return address;
}

static uint64_t address_of_constant(Machine *machine, const PoolConstant *constant)
{
    if (!constant->bytes)
        return stop(machine, CANNOT_RUN, "the value of this constant is not known");
    uint64_t alignment = MAX(constant->alignment, 1);
    uint64_t address = round_up(host_allocate(&machine->host, constant->size + alignment), alignment);
    if (address)
        memory_poke(&machine->memory, address, constant->size, constant->bytes, NULL);
    return address;
}

uint64_t operand_address(Machine *machine, const Operand *operand)
{
    const Frame *frame = top_frame(machine);
    const Function *function = machine->function;
    uint64_t *constants = frame->plan->constants, offset = (uint64_t)operand->offset;
    switch (operand->kind) {
    case OPERAND_STACK: return frame->locals + frame->plan->object_offsets[operand->index];
    case OPERAND_FIXED_STACK:
        return frame->entry_stack_pointer + (uint64_t)function->fixed_stack.items[operand->index].offset;
    case OPERAND_GLOBAL: return image_symbol_address(machine->image, operand->symbol) + offset;
    case OPERAND_BLOCK_ADDRESS: return image_label_address(machine->image, *operand->label) + offset;
    case OPERAND_JUMP_TABLE:
        if (!constants[operand->index])
            constants[operand->index] =
                address_of_table(machine, &function->jump_tables.items[operand->index]);
        return constants[operand->index];
    case OPERAND_CONSTANT_POOL:
        constants += function->jump_tables.count;
        if (!constants[operand->index])
            constants[operand->index] =
                address_of_constant(machine, &function->constant_pool.items[operand->index]);
        return constants[operand->index] + offset;
    default: return stop(machine, CANNOT_RUN, "the interpreter has no address for this operand");
    }
}
