/* The interpreter's loop, and control flow. */
#include "mir/interpret/machine.h"

#include "mir/text/print.h"

static Bits junk(Domain *domain, uint32_t bits)
{
    Machine *machine = (Machine *)(void *)((char *)domain - offsetof(Machine, domain));
    if (bits <= 64)
        return (Bits){.bits = bits, .word = next_junk(&machine->memory) & low_mask(bits)};
    uint64_t count = divide_up(bits, 64), *words = ARENA_ARRAY(domain->arena, uint64_t, count);
    for (uint64_t i = 0; words && i < count; i++)
        words[i] = next_junk(&machine->memory) & low_mask(bits - 64 * i);
    return (Bits){.bits = bits, .words = words};
}

static void fill_page(void *image, Page *page)
{
    image_fill_page(image, page);
}

void machine_begin(Machine *machine, Image *image, uint64_t seed)
{
    Module *module = image->module;
    Context *context = module->context;
    *machine = (Machine){.context = context,
                         .module = module,
                         .convention = module->target->convention,
                         .image = image,
                         .arena = arena_make(context),
                         .scratch = arena_make(context),
                         .domain = concrete_domain(&machine->scratch),
                         .memory = memory_make(context, module->layout.is_big_endian, seed),
                         .host = {.memory = &machine->memory, .convention = module->target->convention},
                         .step_limit = UINT64_MAX,
                         .stack_pointer = STACK_START,
                         .locals_top = LOCALS_START,
                         .reason = buffer_make(context)};
    machine->domain.junk = junk;
    machine->memory.fill = fill_page;
    machine->memory.user = image;
    if (!image_place_symbols(image))
        stop(machine, CANNOT_RUN, "the variables of the module do not fit in %d bytes",
             HEAP_START - GLOBALS_START);
}

void machine_finish(Machine *machine)
{
    buffer_release(&machine->reason);
    arena_clear(&machine->memory.arena);
    arena_clear(&machine->scratch);
    arena_clear(&machine->arena);
}

bool stop(Machine *machine, Ending ending, const char *format, ...)
{
    if (machine->ending)
        return false;
    machine->ending = ending;
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&machine->reason, format, arguments);
    va_end(arguments);
    return false;
}

bool stop_at_bad_access(Machine *machine)
{
    if (!machine->ending) {
        machine->ending = FAULTED;
        put_memory_fault(&machine->reason, machine->image, &machine->memory);
    }
    return false;
}

static void trace(Machine *machine, const Instruction *instruction, const Function *function)
{
    Buffer line = buffer_make(machine->context);
    put_format(&line, "@%.*s: ", TEXT_FORMAT(function->symbol->spelling));
    print_lone_instruction(&line, function, instruction);
    uint32_t count =
        function == machine->function && !machine->ending ? instruction_def_count(instruction) : 0;
    for (uint32_t i = 0; i < count; i++) {
        Register reg = register_at(instruction, i);
        Datum value = is_virtual(reg) ? get(machine, reg) : number_datum(machine, 64, machine->stack_pointer);
        if (is_physical(reg))
            peek_physical(machine, reg, &value);
        put_string(&line, i ? ", " : "  ; ");
        put_datum(&line, value, register_type(function, reg));
    }
    machine->trace(machine->user, buffer_string(&line));
    buffer_release(&line);
}

void jump_to(Machine *machine, const Block *destination)
{
    const Block *from = machine->block;
    machine->block = destination;
    machine->next = destination->first;
    if (machine->next && instruction_is_phi(machine->next))
        copy_phis(machine, from, destination);
}

static bool has_address(Machine *machine, const Block *block, uint64_t address)
{
    const Label *label = image_label_at(machine->image, address);
    if (label)
        return label->symbol == machine->function->symbol && text_equal(label->block, block->ir_name);
    return address == BLOCKS_START + (uint64_t)block->id * CODE_SPACING;
}

static void jump_indirectly(Machine *machine, const Instruction *instruction)
{
    uint64_t address;
    if (!number_at(machine, instruction, 0, "the destination", &address))
        return;
    for (uint32_t i = 0; i < machine->block->successors.count; i++)
        if (has_address(machine, machine->block->successors.items[i].block, address)) {
            jump_to(machine, machine->block->successors.items[i].block);
            return;
        }
    stop(machine, FAULTED, "0x%llx is the address of no successor of the block", (unsigned long long)address);
}

static void jump_by_table(Machine *machine, const Instruction *instruction)
{
    const JumpTable *table = &machine->function->jump_tables.items[instruction->operands[1].index];
    uint64_t index;
    if (!number_at(machine, instruction, 2, "the index", &index))
        return;
    if (index < table->count)
        jump_to(machine, table->blocks[index]);
    else
        stop(machine, FAULTED, "index %llu is past the end of a jump table of %u", (unsigned long long)index,
             table->count);
}

/* Hand-written MIR often ends without a return. With IR behind it, such an end is `unreachable`. */
static void leave_block(Machine *machine)
{
    if (machine->block->successors.count && machine->block->next)
        jump_to(machine, machine->block->next);
    else if (machine->frames.count == 1)
        run_return(machine, NULL);
    else
        stop(machine, FAULTED, "control reaches the end of a block that has no successor");
}

static void run_copy(Machine *machine, const Instruction *instruction)
{
    Register to = register_at(instruction, 0), from = register_at(instruction, 1);
    Type type = register_type(machine->function, to);
    uint32_t bits = is_virtual(to) ? machine->cells[to].bits : 64;
    Datum value;
    if (!machine->convention && (instruction->operands[0].modifier || instruction->operands[1].modifier)) {
        stop(machine, CANNOT_RUN, "gisel does not know the subregisters of this target");
        return;
    }
    if (!is_physical(from))
        value = get(machine, from);
    else if (is_virtual(to) || !peek_physical(machine, from, &value))
        value = read_physical(machine, from, type ? type : scalar_type(bits));
    if (!is_physical(to)) {
        set(machine, to, value.bits.bits == bits ? value : fitted(machine, value, bits));
        return;
    }
    write_physical(machine, to, value);
    machine->last_written = to;
    if (machine->surroundings)
        machine->surroundings->output(machine, to, value);
}

static void set_number(Machine *machine, const Instruction *instruction, uint64_t value)
{
    set(machine, register_at(instruction, 0), number_datum(machine, bits_at(machine, instruction, 0), value));
}

static void set_undefined(Machine *machine, const Instruction *instruction)
{
    if (!instruction_def_count(instruction))
        return;
    Register reg = register_at(instruction, 0);
    if (is_virtual(reg))
        set(machine, reg, undefined_datum(machine, machine->cells[reg].bits, NOT_POISON));
    else
        write_physical(machine, reg, undefined_datum(machine, 1, NOT_POISON));
}

static void run_other(Machine *machine, const Instruction *instruction)
{
    enum { ROUNDS_TO_NEAREST = 1 };
    uint64_t number;
    switch (instruction->opcode) {
    case G_BRINDIRECT: jump_indirectly(machine, instruction); break;
    case G_BRJT: jump_by_table(machine, instruction); break;
    case G_TRAP:
    case G_DEBUGTRAP:
    case G_UBSANTRAP: stop(machine, TRAPPED, "the program traps"); break;
    case G_DYN_STACKALLOC:
        if (number_at(machine, instruction, 1, "the size", &number))
            set_number(machine, instruction,
                       allocate_on_stack(machine, number, (uint64_t)instruction->operands[2].immediate));
        break;
    case G_STACKSAVE: set_number(machine, instruction, machine->stack_pointer); break;
    case G_STACKRESTORE:
        if (number_at(machine, instruction, 0, "the stack pointer", &number))
            move_stack_pointer(machine, number);
        break;
    case G_GET_ROUNDING: set_number(machine, instruction, ROUNDS_TO_NEAREST); break;
    case G_READCYCLECOUNTER:
    case G_READSTEADYCOUNTER:
    case IMPLICIT_DEF: set_undefined(machine, instruction); break;
    case INLINEASM:
    case INLINEASM_BR: run_inline_assembly(machine, instruction); break;
    case G_FENCE:
    case G_PREFETCH:
    case G_INVOKE_REGION_START:
    case G_RESET_FPENV:
    case G_RESET_FPMODE:
    case MEMBARRIER:
    case KILL:
    case LIFETIME_START:
    case LIFETIME_END:
    case LOCAL_ESCAPE:
    case EH_LABEL:
    case CFI_INSTRUCTION:
    case FAKE_USE:
    case CONVERGENCECTRL_ENTRY:
    case CONVERGENCECTRL_ANCHOR:
    case CONVERGENCECTRL_LOOP: break;
    default:
        if (!opcode_is(instruction->opcode, DEBUG))
            stop(machine, CANNOT_RUN, "the interpreter does not know what this instruction does");
    }
}

static void run_instruction(Machine *machine, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    uint64_t condition;
    switch (opcode) {
    case PHI:
    case G_PHI: break; /* The jump has done it. */
    case COPY: run_copy(machine, instruction); break;
    case G_CONSTANT:
    case G_FCONSTANT:
        set(machine, register_at(instruction, 0), defined_datum(instruction->operands[1].wide));
        break;
    case G_FRAME_INDEX:
    case G_GLOBAL_VALUE:
    case G_CONSTANT_POOL:
    case G_BLOCK_ADDR:
    case G_JUMP_TABLE:
        set_number(machine, instruction, operand_address(machine, &instruction->operands[1]));
        break;
    case G_BR: jump_to(machine, instruction->operands[0].block); break;
    case G_BRCOND:
        if (number_at(machine, instruction, 0, "the condition", &condition) && condition)
            jump_to(machine, instruction->operands[1].block);
        break;
    default:
        if (opcode >= FIRST_TARGET_OPCODE)
            run_target_instruction(machine, instruction);
        else if (opcode_is(opcode, LANEWISE | HINT))
            run_lanewise(machine, instruction);
        else if (!run_on_memory(machine, instruction) && !run_on_parts(machine, instruction))
            run_other(machine, instruction);
    }
}

Ending machine_run(Machine *machine, Function *function)
{
    machine->function = function;
    if (!machine->ending)
        push_frame(machine, function, NULL);
    while (!machine->ending && !machine->context->failed) {
        const Instruction *instruction = machine->next;
        if (machine_work(machine) >= machine->step_limit) {
            machine->current = instruction;
            stop(machine, OUT_OF_STEPS, "the limit of %llu steps is reached",
                 (unsigned long long)machine->step_limit);
            break;
        }
        machine->steps++;
        machine->current = instruction;
        if (!instruction) {
            leave_block(machine);
            continue;
        }
        const Function *running = machine->function;
        machine->next = instruction->next;
        run_instruction(machine, instruction);
        if (machine->trace && running->source)
            trace(machine, instruction, running);
        if (machine->scratch.chunks)
            arena_clear(&machine->scratch);
    }
    return machine->context->failed ? CANNOT_RUN : machine->ending;
}
