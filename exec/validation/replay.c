#include "exec/validation/replay.h"

#include "codegen/mc/emit.h"
#include "exec/simulator/linker.h"

/* Where no seeded pointer or callee is likely to lead. The function's tables lie in the heap, which it has no
 * other use for. */
enum { CODE_START = 0x013a7000, FRAME_BYTES = 1 << 24 };

/* In the object, a name after one of these is an address of the interpreter's: of a callee, or of anything
 * else. */
enum { CALLEE = '@', ADDRESS = '=' };

typedef struct Entrance {
    uint64_t label, offset;
} Entrance;

typedef struct Code {
    Arena arena;
    Image *image;
    Symbol symbol; /* Stands in for the function's own, so that a recursive call leaves the code like any
                      other. */
    ARRAY(Entrance) entrances; /* The blocks whose address is taken. */
    Linked linked;
    uint64_t entry;
    void *prepared;
} Code;

/* ---- Making the code ---- */

static void name_addresses(Code *code, Function *function, Instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_GLOBAL && operand->kind != OPERAND_BLOCK_ADDRESS)
            continue;
        Buffer name = buffer_make(function->context);
        put_char(&name, instruction_is(function, instruction, CALLS) ? CALLEE : ADDRESS);
        put_unsigned(&name, operand->kind == OPERAND_GLOBAL
                                ? image_symbol_address(code->image, operand->symbol)
                                : image_label_address(code->image, *operand->label));
        operand->kind = OPERAND_EXTERNAL;
        operand->text = text_copy(&code->arena, (Text){name.data, name.length});
        buffer_release(&name);
    }
}

static bool read_address(Text name, char kind, uint64_t *address)
{
    return name.length && *name.data == kind && text_to_unsigned(text_drop(name, 1), address);
}

static void write_object(Code *code, Function *function, Buffer *file)
{
    Symbol *own = function->symbol;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            name_addresses(code, function, instruction);
    code->symbol = (Symbol){TEXT("alone"), own->spelling, .kind = SYMBOL_FUNCTION, .is_defined = true};
    function->symbol = &code->symbol;
    Object *object = object_create(function->module, NULL);
    if (object && emit_function(object, function) && object_resolve(object)) {
        object_write_elf(object, file);
        FOR_EACH_BLOCK (block, function)
            if (block->is_ir_address_taken && block->ir_name.length)
                ARRAY_PUSH(
                    &code->arena, code->entrances,
                    (Entrance){image_label_address(code->image, (Label){own, block->ir_name}),
                               object_label_for(object, (Label){&code->symbol, block->ir_name})->value});
    }
    object_destroy(object);
    function->symbol = own;
}

static bool is_always_served(void *user, Text name)
{
    (void)user;
    (void)name;
    return true;
}

static bool make_code(Code *code, Function *function, const TargetSim *processor)
{
    Buffer file = buffer_make(function->context);
    write_object(code, function, &file);
    ElfFile *object =
        function->context->failed ? NULL : elf_file_read(&code->arena, "its object", file.data, file.length);
    buffer_release(&file);
    const TargetMC *machine = function->target->mc;
    code->linked = (Linked){&code->arena,
                            machine,
                            processor,
                            .is_served = is_always_served,
                            .code_start = CODE_START,
                            .data_start = HEAP_START};
    if (!object || !ARRAY_PUSH(&code->arena, code->linked.objects, object))
        return false;
    for (ElfSymbol *symbol = object->symbols; symbol < object->symbols + object->symbol_count; symbol++)
        if (read_address(symbol->name, ADDRESS, &symbol->value))
            symbol->definition = DEFINED_ABSOLUTE;
    if (!link_objects(&code->linked))
        return false;
    code->entry = linked_address(&code->linked, code->symbol.name);
    code->prepared = arena_allocate_zeroed(&code->arena, code->linked.code_size / machine->unit,
                                           processor->prepared_bytes);
    return code->prepared;
}

/* ---- Following a run ---- */

typedef struct Follower {
    Observer observer;
    Cpu cpu;
    const Code *code;
    const Observation *leader;
    uint32_t next_event, next_supplied;
} Follower;

static void fill_follower_page(void *user, Page *page)
{
    Follower *follower = user;
    if (page->address >= HEAP_START && page->address < HEAP_END)
        linked_fill_page(&follower->code->linked, page);
    else if (!cpu_fill_stack_page(&follower->cpu, page))
        observer_fill_page(&follower->observer, page);
}

static bool is_among(Cpu *cpu, Register reg, const Register *list, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (cpu_register(cpu, reg) == cpu_register(cpu, list[i]))
            return true;
    return false;
}

/* The bits above the value keep their junk. */
static void supply(Cpu *cpu, Register reg, Wide value)
{
    const Convention *convention = cpu->host->convention;
    uint64_t mask = low_mask(MIN(value.bits, host_word_bits(cpu->host)));
    if (is_among(cpu, reg, convention->argument_registers.items, convention->argument_registers.count) ||
        is_among(cpu, reg, convention->result_registers.items, convention->result_registers.count))
        *cpu_register(cpu, reg) = (*cpu_register(cpu, reg) & ~mask) | (wide_word(value, 0) & mask);
    else
        cpu_stop(cpu, CANNOT_RUN, "it reads $%.*s, which the calling convention does not pass",
                 TEXT_FORMAT(cpu->target->registers.items[physical_number(reg)].name));
}

static void supply_epoch(Follower *follower)
{
    const Observation *leader = follower->leader;
    for (; follower->next_supplied < leader->supplied.count; follower->next_supplied++) {
        const Supplied *supplied = &leader->supplied.items[follower->next_supplied];
        if (supplied->epoch > follower->observer.epoch)
            break;
        supply(&follower->cpu, supplied->reg, supplied->value);
    }
}

/* Records a call or the return, and then the same operands and objects as the leader did. */
static void follow_effect(Follower *follower, EventKind kind, uint64_t callee)
{
    Observer *observer = &follower->observer;
    Cpu *cpu = &follower->cpu;
    const Event *events = follower->leader->events.items;
    uint32_t count = follower->leader->events.count, at = follower->next_event;
    if (at == count || events[at].kind != kind) {
        observer_record_effect(observer, kind, kind == EVENT_CALL ? TEXT("a call") : TEXT("the return"),
                               callee);
        cpu->ending = follower->leader->ending; /* The events tell the difference. */
        return;
    }
    bool is_numbered = callee != events[at].value.bits.word && is_numbered_callee(callee);
    observer_record_effect(observer, kind, events[at].name, is_numbered ? (uint32_t)callee : callee);
    unsigned word_size = host_word_bits(cpu->host) / 8;
    uint64_t operand = 0, arguments = 0;
    for (at++; at < count && events[at].kind >= EVENT_OPERAND; at++) {
        Event event = events[at];
        uint32_t bits = event.value.bits.bits;
        if (event.kind == EVENT_OPERAND) {
            operand = *cpu_register(cpu, event.reg);
            event.value = number_datum(&observer->interpreter, bits, operand);
            observer_record(observer, event);
        } else if (event.kind == EVENT_STACK_ARGUMENTS) {
            arguments = *cpu_stack_pointer(cpu) + cpu->processor->pushed_bytes;
            observer_record_stack_arguments(observer, arguments, bits / 8);
        } else {
            uint64_t address = arguments
                                   ? memory_peek_scalar(cpu->memory, arguments + event.offset, word_size).bits
                                   : operand;
            if (cpu_allows(cpu, address, bits / 8, MAY_WRITE))
                observer_share_object(observer, address, bits / 8, event.offset);
        }
    }
    follower->next_event = at;
}

static bool enter_block(Follower *follower)
{
    const Code *code = follower->code;
    for (uint32_t i = 0; i < code->entrances.count; i++)
        if (code->entrances.items[i].label == follower->cpu.pc) {
            follower->cpu.pc = code->entry + code->entrances.items[i].offset;
            return true;
        }
    return false;
}

/* As in the interpreter, only the routines that stand for an instruction really run. */
static void follow_call(Follower *follower)
{
    Cpu *cpu = &follower->cpu;
    const Linked *linked = &follower->code->linked;
    uint64_t index = linked_outside_index(linked, cpu->pc), callee = cpu->pc;
    Text name = index < linked->outside.count ? linked->outside.items[index] : TEXT("");
    bool is_invented = name.length && !read_address(name, CALLEE, &callee);
    const Symbol *symbol = is_invented ? NULL : function_at(&follower->observer.interpreter, callee);
    const Routine *routine =
        is_invented || (symbol && !symbol->is_defined)
            ? find_routine(&follower->observer.interpreter, symbol ? symbol->name : name, is_invented)
            : NULL;
    if (routine && routine->is_operation) {
        HostCall call = cpu_begin_host_call(cpu, routine, NULL);
        host_call(&call);
        cpu_finish_host_call(cpu, &call);
    } else if (is_invented) {
        cpu_stop(cpu, CANNOT_RUN, "the simulator has no routine %.*s", TEXT_FORMAT(name));
    } else {
        follow_effect(follower, EVENT_CALL, callee);
        if (follower->leader->ends_in_call && follower->next_event == follower->leader->events.count &&
            !cpu->ending)
            cpu->ending = RETURNED;
        cpu->processor->leave(cpu);
        supply_epoch(follower);
    }
}

static void follow(Follower *follower, uint64_t step_limit)
{
    Cpu *cpu = &follower->cpu;
    uint64_t before[CPU_REGISTERS];
    memcpy(before, cpu->registers, sizeof before);
    cpu->processor->call(cpu, follower->code->entry);
    while (cpu_is_running(cpu) && cpu->pc != RETURN_ADDRESS) {
        if (cpu->steps >= step_limit)
            cpu_stop(cpu, OUT_OF_STEPS, "it is still running after %llu instructions",
                     (unsigned long long)step_limit);
        else if (cpu_is_in_code(cpu, cpu->pc))
            cpu->processor->run(cpu, step_limit - cpu->steps);
        else if (cpu->pc == cpu->current + cpu->target->mc->unit)
            cpu_stop(cpu, FAULTED, "control runs off the end of its code");
        else if (!enter_block(follower))
            follow_call(follower);
    }
    for (unsigned i = 0; i < cpu->processor->register_count; i++)
        if (cpu->processor->preserved >> i & 1 && before[i] != cpu->registers[i])
            cpu_stop(cpu, FAULTED, "it does not restore r%u", i);
    if (cpu_is_running(cpu))
        follow_effect(follower, EVENT_RETURN, 0);
}

static Observation repeat_trial(void *user, Arena *arena, const Trial *trial, uint64_t step_limit)
{
    const Code *code = user;
    Module *module = code->image->module;
    Follower follower = {.code = code, .leader = &trial->portable};
    Interpreter *interpreter = &follower.observer.interpreter;
    observer_begin(&follower.observer, arena, code->image, &trial->stimulus, step_limit);
    interpreter->memory.fill = fill_follower_page;
    interpreter->memory.user = &follower;
    Cpu *cpu = &follower.cpu;
    cpu_begin(cpu, &code->linked, module->target, &interpreter->host, code->prepared);
    cpu->features = module->features;
    cpu_give_frames(cpu, LOCALS_START, FRAME_BYTES, 2);
    cpu_reset(cpu);
    for (uint32_t i = 0; i < trial->stimulus.inputs.count; i++)
        supply(cpu, trial->stimulus.inputs.items[i].reg, trial->stimulus.inputs.items[i].value);
    supply_epoch(&follower);
    follow(&follower, step_limit);
    if (cpu->ending == FAULTED && cpu_is_in_code(cpu, cpu->current)) {
        put_string(&cpu->reason, ": ");
        put_instruction_at(&cpu->reason, cpu, cpu->current);
    }
    Observation seen = observer_finish(&follower.observer, cpu->ending ? cpu->ending : RETURNED,
                                       (Text){cpu->reason.data, cpu->reason.length});
    buffer_release(&cpu->reason);
    return seen;
}

Verdict check_machine_code(const Baseline *baseline, Function *function, const TargetSim *processor,
                           Buffer *message)
{
    Code code = {arena_make(function->context), baseline->image};
    Verdict verdict = image_place_symbols(code.image) && make_code(&code, function, processor)
                          ? baseline_check_code(baseline, repeat_trial, &code, message)
                          : VERDICT_UNKNOWN;
    arena_clear(&code.arena);
    return verdict;
}
