/* Simulates the machine code of one function in isolation, and records it as observe.c records generic MIR.
 *
 * Machine code does not say which registers a call reads, or how large a stack object is. So the simulation
 * replays the recording of a source run: it supplies the same inputs, and at each call and at the return it
 * records the same registers and objects. */
#include "exec/validation/refinement.h"

#include "codegen/mc/emit.h"
#include "exec/simulator/linker.h"

/* The code lies where no seeded pointer or callee is likely to lead. Its jump tables go in the heap area,
 * which is unused in isolation. Frames are made as they are touched, so a large size costs nothing. */
enum { CODE_START = 0x013a7000, FRAME_BYTES = 1 << 24 };

/* Both runs must agree on addresses. So in the object, each symbol is named by one of these prefixes and its
 * address in the interpreter's image. A CALLEE stays an import, and an ADDRESS becomes absolute. */
enum { CALLEE = '@', ADDRESS = '=' };

/* A block whose address is taken: its address in the image, and its offset in the machine code. */
typedef struct LabelOffset {
    uint64_t label, offset;
} LabelOffset;

typedef struct ReplayedCode {
    Arena arena;
    Image *image;
    Symbol symbol; /* Replaces the function's own, so that a recursive call is an import like any other. */
    ARRAY(LabelOffset) labels;
    LinkedProgram program;
    uint64_t entry;
} ReplayedCode;

static void name_symbols_by_address(ReplayedCode *code, Instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_GLOBAL && operand->kind != OPERAND_BLOCK_ADDRESS)
            continue;
        char prefix = instruction_is(instruction, CALLS) ? CALLEE : ADDRESS;
        uint64_t address = operand->kind == OPERAND_GLOBAL
                               ? image_symbol_address(code->image, operand->symbol)
                               : image_label_address(code->image, *operand->label);
        operand->kind = OPERAND_EXTERNAL;
        operand->text = arena_format(&code->arena, "%c%llu", prefix, (unsigned long long)address);
    }
}

static bool read_address(Text name, char kind, uint64_t *address)
{
    return name.length && *name.data == kind && text_to_unsigned(text_drop(name, 1), address);
}

static void write_object(ReplayedCode *code, Function *function, Buffer *file)
{
    Symbol *own = function->symbol;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            name_symbols_by_address(code, instruction);
    code->symbol = (Symbol){TEXT("replayed"), own->spelling, .kind = SYMBOL_FUNCTION, .is_defined = true};
    function->symbol = &code->symbol;
    Object *object = object_create(function->module, NULL);
    if (object && emit_function(object, function) && object_resolve(object)) {
        object_write_elf(object, file);
        FOR_EACH_BLOCK (block, function)
            if (block->is_ir_address_taken && block->ir_name.length)
                ARRAY_PUSH(
                    &code->arena, code->labels,
                    (LabelOffset){image_label_address(code->image, (Label){own, block->ir_name}),
                                  object_label_for(object, (Label){&code->symbol, block->ir_name})->value});
    }
    object_destroy(object);
    function->symbol = own;
}

/* A target may load a block's address from a jump table, which must then give the address in the image. */
static void put_labels_in_tables(const ReplayedCode *code, const ElfFile *object)
{
    const char *name = code->program.target->mc->jump_table_section;
    for (const ElfSection *section = object->sections;
         name && section < object->sections + object->section_count; section++) {
        for (uint64_t at = 0; text_is(section->name, name) && at + sizeof at <= section->size;
             at += sizeof at) {
            uint64_t address = get_ordered(section->bytes + at, sizeof at, object->is_big_endian);
            for (uint32_t i = 0; i < code->labels.count; i++)
                if (address == code->entry + code->labels.items[i].offset)
                    set_ordered(section->bytes + at, sizeof at, object->is_big_endian,
                                code->labels.items[i].label);
        }
    }
}

static bool link_function(ReplayedCode *code, Function *function)
{
    Buffer file = buffer_make(function->context);
    write_object(code, function, &file);
    ElfFile *object =
        function->context->failed ? NULL : elf_file_read(&code->arena, "its object", file.data, file.length);
    buffer_release(&file);
    code->program = (LinkedProgram){&code->arena, function->target, .code_start = CODE_START,
                                    .data_start = HEAP_START, .module = function->module};
    if (!object || !ARRAY_PUSH(&code->arena, code->program.objects, object))
        return false;
    for (ElfSymbol *symbol = object->symbols; symbol < object->symbols + object->symbol_count; symbol++)
        if (read_address(symbol->name, ADDRESS, &symbol->value))
            symbol->definition = DEFINED_ABSOLUTE;
    if (!link_objects(&code->program))
        return false;
    code->entry = linked_address(&code->program, code->symbol.name);
    put_labels_in_tables(code, object);
    return true;
}

typedef struct Replay {
    Observer observer;
    Cpu cpu;
    const ReplayedCode *code;
    const Observation *recording;
    uint32_t next_event, next_supplied; /* Positions in the recording. */
} Replay;

static void fill_replay_page(void *user, Page *page)
{
    Replay *replay = user;
    if (page->address >= HEAP_START && page->address < HEAP_END)
        linked_fill_page(&replay->code->program, page);
    else if (!cpu_fill_stack_page(&replay->cpu, page))
        observer_fill_page(&replay->observer, page);
}

static bool is_among(Cpu *cpu, Register reg, const Register *list, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (cpu_register(cpu, reg) == cpu_register(cpu, list[i]))
            return true;
    return false;
}

/* Puts an input in the low bits of a register, whose other bits keep their junk. */
static void supply(Cpu *cpu, Register reg, Wide value)
{
    const Convention *convention = cpu->host->convention;
    const FloatRegisters *floats = float_registers_for(convention, cpu->host->features, 1);
    uint64_t mask =
        low_mask(MIN(value.bits, MAX(host_word_bits(cpu->host), physical_bits(cpu->target, reg))));
    if (is_among(cpu, reg, convention->arguments.items, convention->arguments.count) ||
        is_among(cpu, reg, convention->results.items, convention->results.count) ||
        (floats && is_among(cpu, reg, floats->arguments.items, floats->arguments.count)))
        *cpu_register(cpu, reg) = (*cpu_register(cpu, reg) & ~mask) | (wide_word(value, 0) & mask);
    else
        cpu_stop(cpu, CANNOT_RUN, "it reads $%.*s, which the calling convention does not pass",
                 TEXT_FORMAT(cpu->target->registers.items[physical_number(reg)].name));
}

/* Supplies the registers that the source run read in this epoch: arguments, or a call's results. */
static void supply_epoch(Replay *replay)
{
    const Observation *recording = replay->recording;
    for (; replay->next_supplied < recording->supplied.count; replay->next_supplied++) {
        const SuppliedRegister *supplied = &recording->supplied.items[replay->next_supplied];
        if (supplied->epoch > replay->observer.epoch)
            break;
        supply(&replay->cpu, supplied->reg, supplied->value);
    }
}

/* Records a call or the return, and then the same operands and objects as the recording has there. */
static void replay_effect(Replay *replay, ObservedKind kind, uint64_t callee)
{
    Observer *observer = &replay->observer;
    Cpu *cpu = &replay->cpu;
    const ObservedEvent *events = replay->recording->events.items;
    uint32_t count = replay->recording->events.count, at = replay->next_event;
    if (at == count || events[at].kind != kind) {
        observer_record_effect(observer, kind, kind == OBSERVED_CALL ? TEXT("a call") : TEXT("the return"),
                               callee);
        cpu->ending = replay->recording->ending; /* Stops here; comparing the events finds the difference. */
        return;
    }
    /* A seeded pointer may be misaligned, and a machine may then ignore its lowest bits. */
    if (kind == OBSERVED_CALL && (callee ^ events[at].value.bits.word) < cpu->target->mc->unit)
        callee = events[at].value.bits.word;
    /* The interpreter records a call by number with the bare number as its address. */
    bool is_numbered = callee != events[at].value.bits.word && is_numbered_callee(callee);
    observer_record_effect(observer, kind, events[at].name, is_numbered ? (uint32_t)callee : callee);
    unsigned word_size = host_word_bits(cpu->host) / 8;
    uint64_t operand = 0, arguments = 0; /* The last operand's value; the address of the stack arguments. */
    for (at++; at < count && events[at].kind >= OBSERVED_OPERAND; at++) {
        ObservedEvent event = events[at];
        uint32_t bits = event.value.bits.bits;
        if (event.kind == OBSERVED_OPERAND) {
            operand = *cpu_register(cpu, event.reg);
            event.value = number_datum(&observer->interp, bits, operand);
            observer_record(observer, event);
        } else if (event.kind == OBSERVED_STACK_ARGUMENTS) {
            arguments = *cpu_stack_pointer(cpu) + cpu->sim->pushed_bytes;
            observer_record_bytes(observer, (ObservedEvent){OBSERVED_STACK_ARGUMENTS}, arguments, bits / 8);
        } else {
            uint64_t address = arguments
                                   ? memory_peek_scalar(cpu->memory, arguments + event.offset, word_size).bits
                                   : operand;
            if (cpu_allows(cpu, address, bits / 8, MAY_WRITE))
                observer_share_object(observer, address, bits / 8, event.offset);
        }
    }
    replay->next_event = at;
}

/* If an indirect branch has gone to the image's address of a block, continues in that block's code. */
static bool enter_block(Replay *replay)
{
    const ReplayedCode *code = replay->code;
    for (uint32_t i = 0; i < code->labels.count; i++)
        if (code->labels.items[i].label == replay->cpu.pc) {
            replay->cpu.pc = code->entry + code->labels.items[i].offset;
            return true;
        }
    return false;
}

/* Control has left the code. As in the interpreter, only the routines that stand for an opcode really run. */
static void replay_call(Replay *replay)
{
    Cpu *cpu = &replay->cpu;
    Interpreter *interp = &replay->observer.interp;
    uint64_t callee = cpu->pc;
    Text name = linked_import_name(&replay->code->program, cpu->pc);
    bool is_libcall = name.length && !read_address(name, CALLEE, &callee);
    const Symbol *symbol = is_libcall ? NULL : function_at(interp, callee);
    const Routine *routine = NULL;
    if (is_libcall || (symbol && !symbol->is_defined))
        routine = find_routine(interp, symbol ? symbol->name : name, is_libcall);
    if (routine && routine->is_operation) {
        HostCall call = cpu_begin_host_call(cpu, routine, NULL);
        host_call(&call);
        cpu_finish_host_call(cpu, &call);
    } else if (is_libcall) {
        cpu_stop(cpu, CANNOT_RUN, "the simulator has no routine %.*s", TEXT_FORMAT(name));
    } else {
        replay_effect(replay, OBSERVED_CALL, callee);
        if (replay->recording->ends_in_call && replay->next_event == replay->recording->events.count &&
            !cpu->ending)
            cpu->ending = RETURNED;
        cpu->sim->return_to_caller(cpu);
        supply_epoch(replay);
    }
}

static void simulate(Replay *replay, uint64_t step_limit)
{
    Cpu *cpu = &replay->cpu;
    const uint64_t *before = cpu_save_registers(cpu, &cpu->memory->arena);
    cpu->sim->call(cpu, replay->code->entry);
    while (cpu_is_running(cpu) && cpu->pc != RETURN_ADDRESS) {
        if (cpu->steps >= step_limit)
            cpu_stop(cpu, OUT_OF_STEPS, "it is still running after %llu instructions",
                     (unsigned long long)step_limit);
        else if (cpu_is_in_code(cpu, cpu->pc))
            cpu->sim->run(cpu, step_limit - cpu->steps);
        else if (cpu->pc == cpu->current + cpu->target->mc->unit)
            cpu_stop(cpu, FAULTED, "control runs off the end of its code");
        else if (!enter_block(replay))
            replay_call(replay);
    }
    for (uint32_t i = 0; i < cpu->register_count && cpu_is_running(cpu); i++) {
        if ((before[i] ^ cpu->registers[i]) & cpu->preserved_bits[i]) {
            cpu_stop(cpu, FAULTED, "it does not restore ");
            put_register_name(&cpu->reason, cpu, i);
        }
    }
    if (cpu_is_running(cpu))
        replay_effect(replay, OBSERVED_RETURN, 0);
}

static Observation replay_run(void *user, Arena *arena, Image *image, const SourceRun *run,
                              uint64_t step_limit)
{
    const ReplayedCode *code = user;
    Module *module = image->module;
    Replay replay = {.code = code, .recording = &run->for_machine_code};
    Interpreter *interp = &replay.observer.interp;
    observer_begin(&replay.observer, arena, image, &run->stimulus, step_limit);
    interp->memory.fill = fill_replay_page;
    interp->memory.user = &replay;
    Cpu *cpu = &replay.cpu;
    if (!cpu_begin(cpu, &code->program, &interp->host))
        return observer_finish(&replay.observer, CANNOT_RUN, TEXT(""));
    cpu->features = module->features;
    cpu_place_frames(cpu, LOCALS_START, FRAME_BYTES, 2); /* The function's frame, and a callee's. */
    cpu_reset(cpu);
    for (uint32_t i = 0; i < run->stimulus.inputs.count; i++)
        supply(cpu, run->stimulus.inputs.items[i].reg, run->stimulus.inputs.items[i].value);
    supply_epoch(&replay);
    simulate(&replay, step_limit);
    if (cpu->ending == FAULTED && cpu_is_in_code(cpu, cpu->current)) {
        put_string(&cpu->reason, ": ");
        put_instruction_at(&cpu->reason, cpu, cpu->current);
    }
    Observation seen = observer_finish(&replay.observer, cpu->ending ? cpu->ending : RETURNED,
                                       (Text){cpu->reason.data, cpu->reason.length});
    buffer_release(&cpu->reason);
    return seen;
}

Verdict check_machine_code(const SourceRuns *source, Function *function, Buffer *message)
{
    ReplayedCode code = {arena_make(function->context), source->image};
    Verdict verdict = image_place_symbols(code.image) && link_function(&code, function)
                          ? check_each_run(source, replay_run, &code, true, message)
                          : VERDICT_UNKNOWN;
    arena_clear(&code.arena);
    return verdict;
}
