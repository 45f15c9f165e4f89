/* Records the observable behaviour of a function that runs in isolation, through the interpreter's hooks. */
#include "exec/validation/observe.h"

#include "mir/text/print.h"

#include <stdlib.h>

/* Random inputs can send a loop through all of memory, so what a run touches and records is bounded. */
enum {
    FEWEST_PAGES = 16,      /* A run may touch this many pages, */
    STEPS_PER_PAGE = 64,    /* and one more for this many steps of its limit, */
    MOST_PAGES = 8192,      /* up to this many. */
    CHANGES_PER_STEP = 4,   /* The changed bytes that it may record for each step of its limit. */
    OBJECT_BYTES_SEEN = 256 /* How much of a stack object a callee is assumed to read and write. */
};

/* Every page outside the stack and the heap exists, with seeded contents, so that any pointer is valid.
 * Memory ends at the largest pointer, so an access that would wrap around is a fault. */
void observer_fill_page(void *user, Page *page)
{
    Observer *observer = user;
    Interpreter *interp = &observer->interp;
    if (is_stack_address(&interp->memory, page->address) || is_heap_address(&interp->memory, page->address) ||
        page->address > low_mask(type_bits(module_pointer_type(interp->module))))
        return;
    if (interp->memory.pages.count > MIN(FEWEST_PAGES + interp->step_limit / STEPS_PER_PAGE, MOST_PAGES)) {
        stop(interp, OUT_OF_STEPS, "it touches too much memory");
        return;
    }
    stimulus_fill(observer->stimulus, interp->module, page->address, page->now.bytes, PAGE_BYTES);
    memset(page->rights, MAY_READ | MAY_WRITE, PAGE_BYTES);
    image_fill_page(interp->image, page);
    page->is_watched = true;
}

static int by_address(const void *a, const void *b)
{
    uint64_t x = (*(Page *const *)a)->address, y = (*(Page *const *)b)->address;
    return (x > y) - (x < y);
}

static void record_changes(Observer *observer)
{
    Memory *memory = &observer->interp.memory;
    if (memory->changed.count > 1)
        qsort((void *)memory->changed.items, memory->changed.count, sizeof(Page *), by_address);
    for (uint32_t p = 0; p < memory->changed.count; p++) {
        Page *page = memory->changed.items[p];
        const PageContents *old = page->saved, *now = &page->now;
        for (unsigned i = 0; i < PAGE_BYTES; i++)
            if (old->bytes[i] != now->bytes[i] || old->undefined[i] != now->undefined[i])
                ARRAY_PUSH(observer->arena, observer->seen.changes,
                           (MemoryChange){page->address + i, observer->epoch, old->bytes[i],
                                          old->undefined[i], now->bytes[i], now->undefined[i]});
        page->is_changed = false;
    }
    memory->changed.count = 0;
    if (observer->seen.changes.count / CHANGES_PER_STEP > observer->interp.step_limit)
        stop(&observer->interp, OUT_OF_STEPS, "it writes too much memory");
}

void observer_record(Observer *observer, ObservedEvent event)
{
    Datum *value = &event.value; /* May point into a register, so wide_extract copies it. */
    value->bits = wide_extract(observer->arena, value->bits, 0, value->bits.bits, false);
    value->undefined = wide_extract(observer->arena, value->undefined, 0, value->bits.bits, false);
    ARRAY_PUSH(observer->arena, observer->seen.events, event);
}

void observer_record_effect(Observer *observer, ObservedKind kind, Text name, uint64_t callee)
{
    record_changes(observer);
    observer->epoch++;
    observer->objects_shared = 0;
    observer_record(observer,
                    (ObservedEvent){kind, name, .value = number_datum(&observer->interp, 64, callee)});
}

static Text register_name(const Interpreter *interp, Register reg)
{
    return is_physical(reg) ? interp->module->target->registers.items[physical_number(reg)].name : TEXT("");
}

/* The first value that the register was given in this epoch, by the earlier run or else by this one. */
static const SuppliedRegister *supplied_earlier(Observer *observer, Register reg)
{
    const Observation *earlier = observer->earlier ? observer->earlier : &observer->seen;
    for (uint32_t i = observer->next_supplied; i < earlier->supplied.count; i++) {
        const SuppliedRegister *supplied = &earlier->supplied.items[i];
        if (supplied->epoch > observer->epoch)
            break;
        if (supplied->epoch < observer->epoch)
            observer->next_supplied = i + 1;
        else if (supplied->reg == reg)
            return supplied;
    }
    return NULL;
}

/* Returns a seeded value for a register that the function has not written. For a virtual result of
 * a side effect, `reg` is the operand's position, and only serves as a key. */
static Datum read_input(Interpreter *interp, Register reg, Type type)
{
    Observer *observer = (Observer *)interp;
    Wide value = stimulus_value(&interp->scratch, observer->stimulus, mix(observer->epoch, reg), type);
    const SuppliedRegister *supplied = is_physical(reg) ? supplied_earlier(observer, reg) : NULL;
    if (supplied && value.bits <= 64)
        value.word =
            ((value.word & ~low_mask(supplied->value.bits)) | supplied->value.word) & low_mask(value.bits);
    if (is_physical(reg) && value.bits <= 64)
        ARRAY_PUSH(observer->arena, observer->seen.supplied, (SuppliedRegister){observer->epoch, reg, value});
    return defined_datum(value);
}

static void write_output(Interpreter *interp, Register reg, Datum value)
{
    if (!is_stack_pointer(interp, reg))
        observer_record((Observer *)interp,
                        (ObservedEvent){OBSERVED_COPY, register_name(interp, reg), reg, value});
}

static bool is_register_use(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER && operand->reg && !(operand->flags & (IS_DEF | IS_UNDEF));
}

/* Drops the last recorded COPY to each register that the instruction uses. */
static void consume_arguments(Interpreter *interp, const Instruction *instruction)
{
    Observation *seen = &((Observer *)interp)->seen;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (!is_register_use(operand) || !is_physical(operand->reg) || is_stack_pointer(interp, operand->reg))
            continue;
        ObservedEvent *events = seen->events.items;
        for (uint32_t end = seen->events.count; end && events[end - 1].kind == OBSERVED_COPY; end--)
            if (events[end - 1].reg == operand->reg) {
                memmove(&events[end - 1], &events[end], (seen->events.count - end) * sizeof(ObservedEvent));
                seen->events.count--;
                break;
            }
    }
}

void observer_record_bytes(Observer *observer, ObservedEvent event, uint64_t address, uint64_t size)
{
    Interpreter *interp = &observer->interp;
    uint64_t count = divide_up(size, 8), *words = ARENA_ARRAY(&interp->scratch, uint64_t, 1 + 2 * count);
    for (uint64_t i = 0; words && i < size; i++) {
        Scalar byte = memory_peek_scalar(&interp->memory, address + i, 1);
        words[1 + i / 8] |= byte.bits << i % 8 * 8;
        words[1 + count + i / 8] |= byte.undefined << i % 8 * 8;
    }
    if (!words || !size)
        return;
    event.value = load_slot(words, (uint32_t)size * 8);
    observer_record(observer, event);
}

void observer_share_object(Observer *observer, uint64_t address, uint64_t size, uint32_t offset)
{
    Interpreter *interp = &observer->interp;
    observer_record_bytes(observer, (ObservedEvent){OBSERVED_OBJECT, .offset = offset}, address, size);
    uint8_t bytes[OBJECT_BYTES_SEEN];
    stimulus_fill(observer->stimulus, interp->module, mix(observer->epoch, observer->objects_shared++), bytes,
                  size);
    memory_poke(&interp->memory, address, size, bytes, NULL);
}

/* If the value is the address of a stack object, records that the callee may read and write the object. */
static void share_object(Observer *observer, Scalar address, uint32_t offset)
{
    Interpreter *interp = &observer->interp;
    uint64_t size = is_stack_address(&interp->memory, address.bits)
                        ? memory_extent(&interp->memory, address.bits, OBJECT_BYTES_SEEN, MAY_WRITE)
                        : 0;
    if (!size)
        return;
    interp->is_nondeterministic |= address.undefined != 0;
    observer_share_object(observer, address.bits, size, offset);
}

/* Records the registers that a side effect uses. Comparing stack addresses is sound, because a pass leaves
 * existing objects where they were, and passes none of its new objects to a callee. */
static void record_operands(Observer *observer, const Instruction *instruction, bool shares_objects)
{
    Interpreter *interp = &observer->interp;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (!is_register_use(operand) || is_stack_pointer(interp, operand->reg))
            continue;
        Datum value = is_virtual(operand->reg) ? read_virtual(interp, operand->reg)
                                               : undefined_datum(interp, 1, NOT_POISON);
        if (is_physical(operand->reg))
            peek_physical(interp, operand->reg, &value);
        observer_record(observer, (ObservedEvent){OBSERVED_OPERAND, register_name(interp, operand->reg),
                                                  operand->reg, value});
        if (shares_objects && value.bits.bits == type_bits(module_pointer_type(interp->module)))
            share_object(observer, (Scalar){wide_word(value.bits, 0), wide_word(value.undefined, 0)}, 0);
    }
}

static void record_stack_arguments(Observer *observer)
{
    Interpreter *interp = &observer->interp;
    unsigned size = type_bytes(interp->convention->word);
    observer_record_bytes(observer, (ObservedEvent){OBSERVED_STACK_ARGUMENTS}, interp->stack_pointer,
                          interp->outgoing_bytes);
    for (uint64_t at = 0; at + size <= interp->outgoing_bytes; at += size)
        share_object(observer, memory_peek_scalar(&interp->memory, interp->stack_pointer + at, size),
                     (uint32_t)at);
}

/* Records a side effect with its inputs, and gives seeded values to the registers that it defines. */
static void side_effect(Interpreter *interp, const Instruction *instruction, uint64_t callee)
{
    Observer *observer = (Observer *)interp;
    const Function *function = interp->function;
    bool names_symbol = instruction->operand_count && instruction->operands[0].kind == OPERAND_GLOBAL;
    consume_arguments(interp, instruction);
    ObservedKind kind = instruction_is(instruction, RETURNS) ? OBSERVED_RETURN : OBSERVED_UNKNOWN;
    if (instruction_is(instruction, CALLS))
        kind = OBSERVED_CALL;
    Text name = names_symbol ? instruction->operands[0].symbol->spelling
                             : opcode_name(function->target, instruction->opcode);
    observer_record_effect(observer, kind, name, callee);
    record_operands(observer, instruction, !instruction_is(instruction, RETURNS));
    if (interp->convention && kind == OBSERVED_CALL)
        record_stack_arguments(observer);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_REGISTER || !(operand->flags & IS_DEF))
            continue;
        Type type = register_type(function, operand->reg);
        if (is_virtual(operand->reg))
            write_virtual(interp, operand->reg,
                          read_input(interp, i, type ? type : scalar_type(interp->slots[operand->reg].bits)));
        else
            forget_physical(interp, operand->reg);
    }
}

static Text describe_ending(Observer *observer)
{
    Interpreter *interp = &observer->interp;
    if (interp->current && interp->ending != OUT_OF_STEPS) {
        put_string(&interp->reason, ": ");
        print_lone_instruction(&interp->reason, interp->function, interp->current);
    }
    return (Text){interp->reason.data, interp->reason.length};
}

void observer_begin(Observer *observer, Arena *arena, Image *image, const Stimulus *stimulus,
                    uint64_t step_limit)
{
    static const IsolationHooks hooks = {read_input, write_output, consume_arguments, side_effect};
    *observer = (Observer){.arena = arena, .stimulus = stimulus};
    Interpreter *interp = &observer->interp;
    interpreter_begin(interp, image, stimulus->seed);
    interp->isolation = &hooks;
    interp->step_limit = step_limit;
    interp->memory.fill = observer_fill_page;
    interp->memory.user = observer;
}

Observation observer_finish(Observer *observer, Ending ending, Text reason)
{
    observer->seen.ending = ending;
    if (ending != RETURNED)
        observer->seen.reason = text_copy(observer->arena, reason);
    record_changes(observer);
    observer->seen.is_nondeterministic = observer->interp.is_nondeterministic;
    observer->seen.steps = interpreter_work(&observer->interp);
    interpreter_finish(&observer->interp);
    return observer->seen;
}

Observation observe_again(Arena *arena, Image *image, Function *function, const Stimulus *stimulus,
                          const Observation *earlier, uint64_t step_limit)
{
    Observer observer;
    observer_begin(&observer, arena, image, stimulus, step_limit);
    observer.earlier = earlier;
    observer.interp.shifts_addresses = stimulus->shifts_addresses;
    for (uint32_t i = 0; i < stimulus->inputs.count; i++) {
        const StimulusInput *given = &stimulus->inputs.items[i];
        write_physical(&observer.interp, given->reg,
                       given->is_poison ? undefined_datum(&observer.interp, given->value.bits, POISON)
                                        : defined_datum(given->value));
    }
    Ending ending = interpreter_run(&observer.interp, function);
    return observer_finish(&observer, ending, ending == RETURNED ? TEXT("") : describe_ending(&observer));
}

Observation observe_function(Arena *arena, Image *image, Function *function, const Stimulus *stimulus,
                             uint64_t step_limit)
{
    return observe_again(arena, image, function, stimulus, NULL, step_limit);
}
