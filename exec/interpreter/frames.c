/* Frames and addresses. A stack object's address does not depend on those after it, nor does a dynamic one's
 * on any of fixed size, so a pass that adds temporaries leaves every address as it was. */
#include "exec/interpreter/interpreter.h"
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

static bool plan_registers(Interpreter *interpreter, Plan *plan)
{
    const Function *function = plan->function;
    for (Register reg = 0; reg < function->registers.count; reg++) {
        if (type_is_scalable(register_type(function, reg)) && register_info(function, reg)->def)
            return stop(interpreter, CANNOT_RUN, "the interpreter has no scalable vectors");
        /* Those that a pass has left behind share the first cell. */
        bool is_live = !reg || register_info(function, reg)->def || register_info(function, reg)->first_use;
        plan->cells[reg] =
            is_live ? (Cell){(uint32_t)plan->cell_words, register_bits(function, reg)} : plan->cells[0];
        plan->cell_words += is_live ? cell_size(plan->cells[reg].bits) : 0;
    }
    return true;
}

static void plan_locals(Plan *plan, bool is_moved)
{
    const Function *function = plan->function;
    plan->locals_alignment = OBJECT_GAP;
    for (uint32_t step = 0; step < function->stack.count; step++) {
        uint32_t i = is_moved ? function->stack.count - 1 - step : step;
        const FrameObject *object = &function->stack.items[i];
        uint64_t skew = is_moved ? MIN(object->alignment, LOCALS_END) : 0;
        uint64_t alignment = MIN(MAX(object->alignment + skew, OBJECT_GAP), LOCALS_END);
        plan->object_offsets[i] = round_up(plan->locals_size + OBJECT_GAP, alignment) + skew;
        plan->locals_size = plan->object_offsets[i] + MIN(object->size, LOCALS_END);
        plan->locals_alignment = MAX(plan->locals_alignment, alignment);
    }
}

static const Plan *plan_for(Interpreter *interpreter, Function *function)
{
    Arena *arena = &interpreter->arena;
    /* The first function may be none of the module's, and one that runs alone calls no other. */
    Plan *first = NULL,
         **known = interpreter->frames.count ? &interpreter->plans[function->symbol->index] : &first;
    if (*known)
        return *known;
    if (function->is_selected) {
        stop(interpreter, CANNOT_RUN, "@%.*s is selected, and the interpreter runs only generic MIR",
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
    if (interpreter->context->failed || !plan_registers(interpreter, plan))
        return NULL;
    plan_locals(plan, interpreter->is_moved);
    return *known = plan;
}

static void enter_top_frame(Interpreter *interpreter)
{
    const Frame *frame = top_frame(interpreter);
    interpreter->function = frame->plan->function;
    interpreter->cells = frame->plan->cells;
    interpreter->frame_words = interpreter->words.items + frame->first_word;
}

static bool reserve_words(Interpreter *interpreter, uint64_t count)
{
    uint32_t had = interpreter->words.capacity;
    if (count > LIMIT_RUN_REGISTER_BYTES / sizeof(uint64_t))
        return stop(interpreter, FAULTED,
                    "the stack overflows: the calls in progress have more than %d bytes of registers",
                    LIMIT_RUN_REGISTER_BYTES);
    if (!ARRAY_RESERVE(&interpreter->arena, interpreter->words, count))
        return false;
    memset(interpreter->words.items + had, 0, (interpreter->words.capacity - had) * sizeof(uint64_t));
    interpreter->words.count = (uint32_t)count;
    return true;
}

static const Plan *prepare_call(Interpreter *interpreter, Function *function)
{
    if (!function->first) {
        stop(interpreter, CANNOT_RUN, "@%.*s has no blocks", TEXT_FORMAT(function->symbol->spelling));
        return NULL;
    }
    if (interpreter->frames.count && !interpreter->plans &&
        !(interpreter->plans = ARENA_ARRAY(&interpreter->arena, Plan *, interpreter->module->symbols.count)))
        return NULL;
    return plan_for(interpreter, function);
}

static bool open_frame(Interpreter *interpreter, const Plan *plan, const Instruction *call)
{
    const Function *function = plan->function;
    Frame frame = {plan,
                   call,
                   .first_word = interpreter->words.count,
                   .locals_before = interpreter->locals_top,
                   .locals = round_up(interpreter->locals_top + OBJECT_GAP, plan->locals_alignment),
                   .entry_stack_pointer = interpreter->stack_pointer};
    if (frame.locals + plan->locals_size > LOCALS_END)
        return stop(interpreter, FAULTED, "the stack overflows its %d bytes", LOCALS_END - LOCALS_START);
    if (!reserve_words(interpreter, frame.first_word + plan->cell_words) ||
        !ARRAY_PUSH(&interpreter->arena, interpreter->frames, frame))
        return false;
    interpreter->locals_top = frame.locals + plan->locals_size;
    for (uint32_t i = 0; i < function->stack.count; i++)
        memory_open(&interpreter->memory, frame.locals + plan->object_offsets[i],
                    function->stack.items[i].size);
    enter_top_frame(interpreter);
    interpreter->block = function->first;
    interpreter->next = function->first->first;
    return true;
}

bool push_frame(Interpreter *interpreter, Function *function, const Instruction *call)
{
    const Plan *plan = prepare_call(interpreter, function);
    return plan && open_frame(interpreter, plan, call);
}

static Frame close_frame(Interpreter *interpreter)
{
    Frame frame = interpreter->frames.items[--interpreter->frames.count];
    memory_set_rights(&interpreter->memory, frame.locals, frame.plan->locals_size, 0);
    move_stack_pointer(interpreter, frame.entry_stack_pointer);
    interpreter->locals_top = frame.locals_before;
    interpreter->words.count = (uint32_t)frame.first_word;
    return frame;
}

bool replace_frame(Interpreter *interpreter, Function *function)
{
    const Plan *plan = prepare_call(interpreter, function);
    if (!plan)
        return false;
    Frame old = close_frame(interpreter);
    if (!open_frame(interpreter, plan, old.call)) {
        interpreter->frames.count++; /* The report of the fault names the frame that made the call. */
        return false;
    }
    top_frame(interpreter)->is_callback = old.is_callback;
    return true;
}

void pop_frame(Interpreter *interpreter)
{
    Frame frame = close_frame(interpreter);
    enter_top_frame(interpreter);
    interpreter->block = frame.call->block;
    interpreter->current = frame.call;
    interpreter->next = frame.call->next;
}

void move_stack_pointer(Interpreter *interpreter, uint64_t address)
{
    if (address < STACK_END || address > STACK_START) {
        stop(interpreter, FAULTED, "the stack overflows its %d bytes", STACK_START - STACK_END);
        return;
    }
    if (address < interpreter->stack_pointer)
        memory_open(&interpreter->memory, address, interpreter->stack_pointer - address);
    else
        memory_set_rights(&interpreter->memory, interpreter->stack_pointer,
                          address - interpreter->stack_pointer, 0);
    interpreter->stack_pointer = address;
}

uint64_t allocate_on_stack(Interpreter *interpreter, uint64_t size, uint64_t alignment)
{
    uint64_t top = interpreter->stack_pointer, address = top - MIN(size, STACK_END) - OBJECT_GAP;
    address -= address % MAX(alignment, OBJECT_GAP);
    move_stack_pointer(interpreter, address);
    if (!interpreter->ending)
        memory_set_rights(&interpreter->memory, address + size, top - address - size, 0);
    return address;
}

static uint64_t address_of_table(Interpreter *interpreter, const JumpTable *table)
{
    unsigned size = MIN(type_bytes(module_pointer_type(interpreter->module)), 8);
    uint64_t address = host_allocate(&interpreter->host, (uint64_t)table->count * size);
    for (uint64_t i = 0; address && i < table->count; i++)
        memory_poke_scalar(&interpreter->memory, address + i * size, size,
                           (Scalar){.bits = BLOCKS_START + (uint64_t)table->blocks[i]->id * CODE_SPACING});
    memory_set_rights(&interpreter->memory, address, address ? (uint64_t)table->count * size : 0, MAY_READ);
    return address;
}

static uint64_t address_of_constant(Interpreter *interpreter, const PoolConstant *constant)
{
    if (!constant->bytes)
        return stop(interpreter, CANNOT_RUN, "the value of this constant is not known");
    uint64_t alignment = MAX(constant->alignment, 1);
    uint64_t address = round_up(host_allocate(&interpreter->host, constant->size + alignment), alignment);
    if (address)
        memory_poke(&interpreter->memory, address, constant->size, constant->bytes, NULL);
    memory_set_rights(&interpreter->memory, address, address ? constant->size : 0, MAY_READ);
    return address;
}

uint64_t operand_address(Interpreter *interpreter, const Operand *operand)
{
    const Frame *frame = top_frame(interpreter);
    const Function *function = interpreter->function;
    uint64_t *constants = frame->plan->constants, offset = (uint64_t)operand->offset;
    switch (operand->kind) {
    case OPERAND_STACK: return frame->locals + frame->plan->object_offsets[operand->index];
    case OPERAND_FIXED_STACK:
        return frame->entry_stack_pointer + (uint64_t)function->fixed_stack.items[operand->index].offset;
    case OPERAND_GLOBAL: return image_symbol_address(interpreter->image, operand->symbol) + offset;
    case OPERAND_BLOCK_ADDRESS:
        return image_label_address(interpreter->image, *operand->label) + offset +
               (interpreter->is_moved ? ADDRESS_MOVE : 0);
    case OPERAND_JUMP_TABLE:
        if (!constants[operand->index])
            constants[operand->index] =
                address_of_table(interpreter, &function->jump_tables.items[operand->index]);
        return constants[operand->index];
    case OPERAND_CONSTANT_POOL:
        constants += function->jump_tables.count;
        if (!constants[operand->index])
            constants[operand->index] =
                address_of_constant(interpreter, &function->constant_pool.items[operand->index]);
        return constants[operand->index] + offset;
    default: return stop(interpreter, CANNOT_RUN, "the interpreter has no address for this operand");
    }
}
