/* The interpreter's call frames, and the addresses of what an operand can name.
 *
 * Stack objects of fixed size ("locals") grow upwards in an area of their own. Outgoing arguments and dynamic
 * allocations grow downwards from the stack pointer. So a pass that appends stack objects changes no existing
 * address, and runs before and after the pass can be compared. */
#include "exec/interpreter/interpreter.h"
#include "support/limits.h"

/* A register has the width of its class if it is selected or has no type. With neither a type nor a class, it
 * has the width of the register that is copied to it. */
static uint32_t register_bits(const Function *function, Register reg)
{
    const VirtualRegister *info = register_info(function, reg);
    uint32_t bits = type_bits(info->type);
    if (info->class_id && (!bits || (function->is_selected && function->target->convention)))
        bits = function->target->classes.items[info->class_id].bits;
    if (!bits && info->def && info->def->opcode == COPY)
        bits = type_bits(type_at(function, info->def, 1));
    return bits ? bits : 64;
}

static bool lay_out_registers(Interpreter *interp, ActivationLayout *layout)
{
    const Function *function = layout->function;
    for (Register reg = 0; reg < function->registers.count; reg++) {
        if (type_is_scalable(register_type(function, reg)) && register_info(function, reg)->def)
            return stop(interp, CANNOT_RUN, "the interpreter has no scalable vectors");
        /* Registers that no longer occur in the function all share the slot of register 0. */
        bool is_live = !reg || register_info(function, reg)->def || register_info(function, reg)->first_use;
        layout->slots[reg] = is_live
                                 ? (RegisterSlot){(uint32_t)layout->slot_words, register_bits(function, reg)}
                                 : layout->slots[0];
        layout->slot_words += is_live ? slot_size(layout->slots[reg].bits) : 0;
    }
    return true;
}

/* Assigns each stack object an offset, with an inaccessible gap before it to catch overruns. */
static void lay_out_locals(ActivationLayout *layout, bool shifts_addresses)
{
    const Function *function = layout->function;
    /* 16-bit pointers leave no room for wide gaps. */
    uint64_t gap = type_bits(module_pointer_type(function->module)) < 32 ? 2 : OBJECT_GAP;
    layout->locals_alignment = OBJECT_GAP;
    for (uint32_t step = 0; step < function->stack.count; step++) {
        uint32_t i = shifts_addresses ? function->stack.count - 1 - step : step;
        const FrameObject *object = &function->stack.items[i];
        /* An odd multiple of its alignment gives a shifted object no more alignment than it asks for. */
        uint64_t skew = shifts_addresses ? MIN(object->alignment, LOCALS_END) : 0;
        uint64_t alignment = MIN(MAX(object->alignment + skew, gap), LOCALS_END);
        layout->object_offsets[i] = round_up(layout->locals_size + gap, alignment) + skew;
        layout->locals_size = layout->object_offsets[i] + MIN(object->size, LOCALS_END);
        layout->locals_alignment = MAX(layout->locals_alignment, alignment);
    }
}

static const ActivationLayout *layout_for(Interpreter *interp, Function *function)
{
    Arena *arena = &interp->arena;
    /* The outermost function is not cached: it may be a synthetic caller that has no symbol index. */
    ActivationLayout *first = NULL,
                     **cached = interp->frames.count ? &interp->layouts[function->symbol->index] : &first;
    if (*cached)
        return *cached;
    ActivationLayout *layout = ARENA_NEW(arena, ActivationLayout);
    if (!layout)
        return NULL;
    layout->function = function;
    layout->slots = ARENA_ARRAY(arena, RegisterSlot, function->registers.count);
    layout->object_offsets = ARENA_ARRAY(arena, uint64_t, function->stack.count);
    layout->constants =
        ARENA_ARRAY(arena, uint64_t, (size_t)function->jump_tables.count + function->constant_pool.count);
    if (interp->context->failed || !lay_out_registers(interp, layout))
        return NULL;
    lay_out_locals(layout, interp->shifts_addresses);
    return *cached = layout;
}

static void enter_top_frame(Interpreter *interp)
{
    const Activation *frame = top_frame(interp);
    interp->function = frame->layout->function;
    interp->slots = frame->layout->slots;
    interp->frame_words = interp->words.items + frame->first_word;
}

/* Grows the stack of register slots to `count` words. */
static bool reserve_words(Interpreter *interp, uint64_t count)
{
    uint32_t old_capacity = interp->words.capacity;
    if (count > LIMIT_RUN_REGISTER_BYTES / sizeof(uint64_t))
        return stop(interp, FAULTED,
                    "the stack overflows: the calls in progress have more than %d bytes of registers",
                    LIMIT_RUN_REGISTER_BYTES);
    if (!ARRAY_RESERVE(&interp->arena, interp->words, count))
        return false;
    memset(interp->words.items + old_capacity, 0, (interp->words.capacity - old_capacity) * sizeof(uint64_t));
    interp->words.count = (uint32_t)count;
    return true;
}

/* Returns the function's layout, or NULL if the function cannot run. */
static const ActivationLayout *prepare_call(Interpreter *interp, Function *function)
{
    if (!function->first) {
        stop(interp, CANNOT_RUN, "@%.*s has no blocks", TEXT_FORMAT(function->symbol->spelling));
        return NULL;
    }
    if (interp->frames.count && !interp->layouts &&
        !(interp->layouts = ARENA_ARRAY(&interp->arena, ActivationLayout *, interp->module->symbols.count)))
        return NULL;
    return layout_for(interp, function);
}

/* A variadic function may store its argument registers just below the stack pointer; see
 * Convention.has_variadic_save_area. Once the frame is laid out, its own code makes room. */
static void open_save_area(Interpreter *interp, const Function *function)
{
    uint64_t size = 0;
    for (uint32_t i = 0; i < function->fixed_stack.count && !function->has_frame; i++)
        if (function->fixed_stack.items[i].offset < 0)
            size = MAX(size, MIN(0 - (uint64_t)function->fixed_stack.items[i].offset, STACK_END));
    if (size && interp->convention && interp->convention->has_variadic_save_area)
        move_stack_pointer(interp, interp->stack_pointer - round_up(size, OBJECT_GAP));
}

static bool open_frame(Interpreter *interp, const ActivationLayout *layout, const Instruction *call)
{
    const Function *function = layout->function;
    Activation frame = {layout,
                        call,
                        .first_word = interp->words.count,
                        .locals_before = interp->locals_top,
                        .locals = round_up(interp->locals_top + OBJECT_GAP, layout->locals_alignment),
                        .entry_stack_pointer = interp->stack_pointer};
    const AddressMap *map = interp->image->map;
    if (frame.locals + layout->locals_size > map->locals_end)
        return stop(interp, FAULTED, "the stack overflows its %u bytes", map->locals_end - map->locals);
    if (!reserve_words(interp, frame.first_word + layout->slot_words) ||
        !ARRAY_PUSH(&interp->arena, interp->frames, frame))
        return false;
    interp->locals_top = frame.locals + layout->locals_size;
    for (uint32_t i = 0; i < function->stack.count; i++)
        memory_open(&interp->memory, frame.locals + layout->object_offsets[i], function->stack.items[i].size);
    open_save_area(interp, function);
    enter_top_frame(interp);
    interp->block = function->first;
    interp->next = function->first->first;
    return true;
}

bool push_frame(Interpreter *interp, Function *function, const Instruction *call)
{
    const ActivationLayout *layout = prepare_call(interp, function);
    return layout && open_frame(interp, layout, call);
}

static Activation close_frame(Interpreter *interp)
{
    Activation frame = interp->frames.items[--interp->frames.count];
    memory_set_rights(&interp->memory, frame.locals, frame.layout->locals_size, 0);
    move_stack_pointer(interp, frame.entry_stack_pointer);
    interp->locals_top = frame.locals_before;
    interp->words.count = (uint32_t)frame.first_word;
    return frame;
}

bool replace_frame(Interpreter *interp, Function *function)
{
    const ActivationLayout *layout = prepare_call(interp, function);
    if (!layout)
        return false;
    Activation old = close_frame(interp);
    if (!open_frame(interp, layout, old.call)) {
        interp->frames.count++; /* The report of the fault names the frame that made the call. */
        return false;
    }
    top_frame(interp)->is_callback = old.is_callback;
    return true;
}

void pop_frame(Interpreter *interp)
{
    Activation frame = close_frame(interp);
    enter_top_frame(interp);
    interp->block = frame.call->block;
    interp->current = frame.call;
    interp->next = frame.call->next;
}

void move_stack_pointer(Interpreter *interp, uint64_t address)
{
    const AddressMap *map = interp->image->map;
    if (address < map->stack_end || address > map->stack) {
        stop(interp, FAULTED, "the stack overflows its %u bytes", map->stack - map->stack_end);
        return;
    }
    if (address < interp->stack_pointer)
        memory_open(&interp->memory, address, interp->stack_pointer - address);
    else
        memory_set_rights(&interp->memory, interp->stack_pointer, address - interp->stack_pointer, 0);
    interp->stack_pointer = address;
}

uint64_t allocate_on_stack(Interpreter *interp, uint64_t size, uint64_t alignment)
{
    /* In isolation the object gets no gap, so that it lies where the lowering of G_DYN_STACKALLOC puts it. */
    uint64_t gap = interp->isolation ? 0 : OBJECT_GAP;
    uint64_t top = interp->stack_pointer, address = top - MIN(size, STACK_END) - gap;
    address -= address % MAX(alignment, OBJECT_GAP);
    move_stack_pointer(interp, address);
    if (!interp->ending)
        memory_set_rights(&interp->memory, address + size, top - address - size, 0);
    return address;
}

static uint64_t address_of_label(Interpreter *interp, Label label)
{
    return image_label_address(interp->image, label) + (interp->shifts_addresses ? ADDRESS_SHIFT : 0);
}

/* A block whose address the IR takes has that address in a jump table too, since a target may load it from
 * one. */
static uint64_t address_of_block(Interpreter *interp, const Block *block)
{
    return block->is_ir_address_taken && block->ir_name.length
               ? address_of_label(interp, (Label){interp->function->symbol, block->ir_name})
               : interp->image->map->blocks + (uint64_t)block->id * CODE_SPACING;
}

/* Materializes a jump table on the heap, read-only. The next function does so for a pool constant. */
static uint64_t address_of_table(Interpreter *interp, const JumpTable *table)
{
    bool holds_distances = is_for_dynamic_linker(interp->module);
    unsigned size = holds_distances ? 4 : MIN(type_bytes(module_pointer_type(interp->module)), 8);
    uint64_t address = host_allocate(&interp->host, (uint64_t)table->count * size);
    for (uint64_t i = 0; address && i < table->count; i++)
        memory_poke_scalar(
            &interp->memory, address + i * size, size,
            (Scalar){.bits = address_of_block(interp, table->blocks[i]) - (holds_distances ? address : 0)});
    memory_set_rights(&interp->memory, address, address ? (uint64_t)table->count * size : 0, MAY_READ);
    return address;
}

static uint64_t address_of_constant(Interpreter *interp, const PoolConstant *constant)
{
    if (!constant->bytes)
        return stop(interp, CANNOT_RUN, "the value of this constant is not known");
    uint64_t alignment = MAX(constant->alignment, 1);
    uint64_t address = round_up(host_allocate(&interp->host, constant->size + alignment), alignment);
    if (address)
        memory_poke(&interp->memory, address, constant->size, constant->bytes, NULL);
    memory_set_rights(&interp->memory, address, address ? constant->size : 0, MAY_READ);
    return address;
}

uint64_t operand_address(Interpreter *interp, const Operand *operand)
{
    const Activation *frame = top_frame(interp);
    const Function *function = interp->function;
    uint64_t *constants = frame->layout->constants, offset = (uint64_t)operand->offset;
    switch (operand->kind) {
    case OPERAND_STACK: return frame->locals + frame->layout->object_offsets[operand->index];
    case OPERAND_FIXED_STACK:
        return frame->entry_stack_pointer + (uint64_t)function->fixed_stack.items[operand->index].offset;
    case OPERAND_GLOBAL: return image_symbol_address(interp->image, operand->symbol) + offset;
    case OPERAND_BLOCK_ADDRESS: return address_of_label(interp, *operand->label) + offset;
    case OPERAND_JUMP_TABLE:
        if (!constants[operand->index])
            constants[operand->index] =
                address_of_table(interp, &function->jump_tables.items[operand->index]);
        return constants[operand->index];
    case OPERAND_CONSTANT_POOL:
        constants += function->jump_tables.count;
        if (!constants[operand->index])
            constants[operand->index] =
                address_of_constant(interp, &function->constant_pool.items[operand->index]);
        return constants[operand->index] + offset;
    default: return stop(interp, CANNOT_RUN, "the interpreter has no address for this operand");
    }
}
