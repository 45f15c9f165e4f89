#include "exec/validation/observe.h"

#include "mir/text/print.h"

#include <stdlib.h>

enum {
    STEPS_PER_PAGE = 64,
    FEWEST_PAGES = 16,
    MOST_PAGES = 8192,
    CHANGES_PER_STEP = 4,
    OBJECT_BYTES_SEEN = 256
};

/* All memory outside the machine's own areas exists, with seeded contents. It ends where pointers do, so an
 * access that would wrap around is a fault. */
void observer_fill_page(void *user, Page *page)
{
    Observer *observer = user;
    Interpreter *interpreter = &observer->interpreter;
    if (is_stack_address(page->address) || (page->address >= HEAP_START && page->address < HEAP_END) ||
        page->address > low_mask(type_bits(module_pointer_type(interpreter->module))))
        return;
    if (interpreter->memory.page_count >
        MIN(FEWEST_PAGES + interpreter->step_limit / STEPS_PER_PAGE, MOST_PAGES)) {
        stop(interpreter, OUT_OF_STEPS, "it touches too much memory");
        return;
    }
    stimulus_fill(observer->stimulus, interpreter->module, page->address, page->now.bytes, PAGE_BYTES);
    memset(page->rights, MAY_READ | MAY_WRITE, PAGE_BYTES);
    image_fill_page(interpreter->image, page);
    page->is_watched = true;
}

static int by_address(const void *a, const void *b)
{
    uint64_t x = (*(Page *const *)a)->address, y = (*(Page *const *)b)->address;
    return (x > y) - (x < y);
}

static void record_changes(Observer *observer)
{
    Memory *memory = &observer->interpreter.memory;
    if (memory->changed.count > 1)
        qsort((void *)memory->changed.items, memory->changed.count, sizeof(Page *), by_address);
    for (uint32_t p = 0; p < memory->changed.count; p++) {
        Page *page = memory->changed.items[p];
        const PageContents *old = page->saved, *now = &page->now;
        for (unsigned i = 0; i < PAGE_BYTES; i++)
            if (old->bytes[i] != now->bytes[i] || old->undefined[i] != now->undefined[i])
                ARRAY_PUSH(observer->arena, observer->seen.changes,
                           (Change){page->address + i, observer->epoch, old->bytes[i], old->undefined[i],
                                    now->bytes[i], now->undefined[i]});
        page->is_changed = false;
    }
    memory->changed.count = 0;
    if (observer->seen.changes.count / CHANGES_PER_STEP > observer->interpreter.step_limit)
        stop(&observer->interpreter, OUT_OF_STEPS, "it writes too much memory");
}

void observer_record(Observer *observer, Event event)
{
    Datum *value = &event.value;
    value->bits = wide_extract(observer->arena, value->bits, 0, value->bits.bits, false);
    value->undefined = wide_extract(observer->arena, value->undefined, 0, value->bits.bits, false);
    ARRAY_PUSH(observer->arena, observer->seen.events, event);
}

void observer_record_effect(Observer *observer, EventKind kind, Text name, uint64_t callee)
{
    record_changes(observer);
    observer->epoch++;
    observer->objects_shared = 0;
    observer_record(observer, (Event){kind, name, .value = number_datum(&observer->interpreter, 64, callee)});
}

static Text register_name(const Interpreter *interpreter, Register reg)
{
    return is_physical(reg) ? interpreter->module->target->registers.items[physical_number(reg)].name
                            : TEXT("");
}

static bool is_stack_pointer(const Interpreter *interpreter, Register reg)
{
    return interpreter->convention && reg == interpreter->convention->stack_pointer;
}

static Datum input(Interpreter *interpreter, Register reg, Type type)
{
    Observer *observer = (Observer *)interpreter;
    Wide value = stimulus_value(&interpreter->scratch, observer->stimulus, mix(observer->epoch, reg), type);
    if (is_physical(reg) && value.bits <= 64)
        ARRAY_PUSH(observer->arena, observer->seen.supplied, (Supplied){observer->epoch, reg, value});
    return defined_datum(value);
}

static void output(Interpreter *interpreter, Register reg, Datum value)
{
    if (!is_stack_pointer(interpreter, reg))
        observer_record((Observer *)interpreter,
                        (Event){EVENT_COPY, register_name(interpreter, reg), reg, value});
}

static bool is_register_use(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER && operand->reg && !(operand->flags & (IS_DEF | IS_UNDEF));
}

/* Drops the last copy to each register that the instruction uses. */
static void consume(Interpreter *interpreter, const Instruction *instruction)
{
    Observation *seen = &((Observer *)interpreter)->seen;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (!is_register_use(operand) || !is_physical(operand->reg) ||
            is_stack_pointer(interpreter, operand->reg))
            continue;
        for (uint32_t at = seen->events.count; at-- && seen->events.items[at].kind == EVENT_COPY;)
            if (seen->events.items[at].reg == operand->reg) {
                memmove(&seen->events.items[at], &seen->events.items[at + 1],
                        (--seen->events.count - at) * sizeof(Event));
                break;
            }
    }
}

static void record_bytes(Observer *observer, Event event, uint64_t address, uint64_t size)
{
    Interpreter *interpreter = &observer->interpreter;
    uint64_t count = divide_up(size, 8), *words = ARENA_ARRAY(&interpreter->scratch, uint64_t, 1 + 2 * count);
    for (uint64_t i = 0; words && i < size; i++) {
        Scalar byte = memory_peek_scalar(&interpreter->memory, address + i, 1);
        words[1 + i / 8] |= byte.bits << i % 8 * 8;
        words[1 + count + i / 8] |= byte.undefined << i % 8 * 8;
    }
    if (!words || !size)
        return;
    event.value = load_cell(words, (uint32_t)size * 8);
    observer_record(observer, event);
}

void observer_record_stack_arguments(Observer *observer, uint64_t address, uint64_t size)
{
    record_bytes(observer, (Event){EVENT_STACK_ARGUMENTS}, address, size);
}

void observer_share_object(Observer *observer, uint64_t address, uint64_t size, uint32_t offset)
{
    Interpreter *interpreter = &observer->interpreter;
    record_bytes(observer, (Event){EVENT_OBJECT, .offset = offset}, address, size);
    uint8_t bytes[OBJECT_BYTES_SEEN];
    stimulus_fill(observer->stimulus, interpreter->module, mix(observer->epoch, observer->objects_shared++),
                  bytes, size);
    memory_poke(&interpreter->memory, address, size, bytes, NULL);
}

/* A callee may read a stack object whose address it gets, and may write it. */
static void share_object(Observer *observer, Scalar address, uint32_t offset)
{
    Interpreter *interpreter = &observer->interpreter;
    uint64_t size = is_stack_address(address.bits)
                        ? memory_extent(&interpreter->memory, address.bits, OBJECT_BYTES_SEEN, MAY_WRITE)
                        : 0;
    if (!size)
        return;
    interpreter->is_doubtful |= address.undefined != 0;
    observer_share_object(observer, address.bits, size, offset);
}

/* An object that the legalizer adds lies elsewhere than the others, but no callee gets its address. */
static void record_operands(Observer *observer, const Instruction *instruction, bool shares_objects)
{
    Interpreter *interpreter = &observer->interpreter;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (!is_register_use(operand) || is_stack_pointer(interpreter, operand->reg))
            continue;
        Datum value = is_virtual(operand->reg) ? get(interpreter, operand->reg)
                                               : undefined_datum(interpreter, 1, NOT_POISON);
        if (is_physical(operand->reg))
            peek_physical(interpreter, operand->reg, &value);
        observer_record(
            observer, (Event){EVENT_OPERAND, register_name(interpreter, operand->reg), operand->reg, value});
        if (shares_objects && value.bits.bits == type_bits(module_pointer_type(interpreter->module)))
            share_object(observer, (Scalar){wide_word(value.bits, 0), wide_word(value.undefined, 0)}, 0);
    }
}

static void record_stack_arguments(Observer *observer)
{
    Interpreter *interpreter = &observer->interpreter;
    unsigned size = type_bytes(interpreter->convention->word);
    observer_record_stack_arguments(observer, interpreter->stack_pointer, interpreter->outgoing_bytes);
    for (uint64_t at = 0; at + size <= interpreter->outgoing_bytes; at += size)
        share_object(observer,
                     memory_peek_scalar(&interpreter->memory, interpreter->stack_pointer + at, size),
                     (uint32_t)at);
}

static void effect(Interpreter *interpreter, const Instruction *instruction, uint64_t callee)
{
    Observer *observer = (Observer *)interpreter;
    const Function *function = interpreter->function;
    bool names_symbol = instruction->operand_count && instruction->operands[0].kind == OPERAND_GLOBAL;
    consume(interpreter, instruction);
    observer_record_effect(observer,
                           instruction_is(function, instruction, CALLS)     ? EVENT_CALL
                           : instruction_is(function, instruction, RETURNS) ? EVENT_RETURN
                                                                            : EVENT_UNKNOWN,
                           names_symbol ? instruction->operands[0].symbol->spelling
                                        : opcode_name(function->target, instruction->opcode),
                           callee);
    record_operands(observer, instruction, !instruction_is(function, instruction, RETURNS));
    if (interpreter->convention && instruction_is(function, instruction, CALLS))
        record_stack_arguments(observer);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_REGISTER || !(operand->flags & IS_DEF))
            continue;
        Type type = register_type(function, operand->reg);
        if (is_virtual(operand->reg))
            set(interpreter, operand->reg,
                input(interpreter, i, type ? type : scalar_type(interpreter->cells[operand->reg].bits)));
        else
            forget_physical(interpreter, operand->reg);
    }
}

static Text describe_ending(Observer *observer)
{
    Interpreter *interpreter = &observer->interpreter;
    if (interpreter->current && interpreter->ending != OUT_OF_STEPS) {
        put_string(&interpreter->reason, ": ");
        print_lone_instruction(&interpreter->reason, interpreter->function, interpreter->current);
    }
    return (Text){interpreter->reason.data, interpreter->reason.length};
}

void observer_begin(Observer *observer, Arena *arena, Image *image, const Stimulus *stimulus,
                    uint64_t step_limit)
{
    static const Surroundings surroundings = {input, output, consume, effect};
    *observer = (Observer){.arena = arena, .stimulus = stimulus};
    Interpreter *interpreter = &observer->interpreter;
    interpreter_begin(interpreter, image, stimulus->seed);
    interpreter->surroundings = &surroundings;
    interpreter->step_limit = step_limit;
    interpreter->memory.fill = observer_fill_page;
    interpreter->memory.user = observer;
}

Observation observer_finish(Observer *observer, Ending ending, Text reason)
{
    observer->seen.ending = ending;
    if (ending != RETURNED)
        observer->seen.reason = text_copy(observer->arena, reason);
    record_changes(observer);
    observer->seen.is_doubtful = observer->interpreter.is_doubtful;
    observer->seen.steps = interpreter_work(&observer->interpreter);
    interpreter_finish(&observer->interpreter);
    return observer->seen;
}

Observation observe_placed(Arena *arena, Image *image, Function *function, const Stimulus *stimulus,
                           uint64_t step_limit, bool is_moved)
{
    Observer observer;
    observer_begin(&observer, arena, image, stimulus, step_limit);
    observer.interpreter.is_moved = is_moved;
    for (uint32_t i = 0; i < stimulus->inputs.count; i++) {
        const Input *given = &stimulus->inputs.items[i];
        write_physical(&observer.interpreter, given->reg,
                       given->is_poison ? undefined_datum(&observer.interpreter, given->value.bits, POISON)
                                        : defined_datum(given->value));
    }
    Ending ending = interpreter_run(&observer.interpreter, function);
    return observer_finish(&observer, ending, ending == RETURNED ? TEXT("") : describe_ending(&observer));
}
