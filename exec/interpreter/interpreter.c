/* The interpreter's loop, and control flow. */
#include "exec/interpreter/interpreter.h"

#include "mir/text/print.h"
#include "support/limits.h"

static Bits junk(Domain *domain, uint32_t bits)
{
    Interpreter *interpreter = (Interpreter *)(void *)((char *)domain - offsetof(Interpreter, domain));
    if (bits <= 64)
        return (Bits){.bits = bits, .word = next_junk(&interpreter->memory) & low_mask(bits)};
    uint64_t count = divide_up(bits, 64), *words = ARENA_ARRAY(domain->arena, uint64_t, count);
    for (uint64_t i = 0; words && i < count; i++)
        words[i] = next_junk(&interpreter->memory) & low_mask(bits - 64 * i);
    return (Bits){.bits = bits, .words = words};
}

static void fill_page(void *image, Page *page)
{
    image_fill_page(image, page);
}

static void stop_at_unplaced_symbol(Interpreter *interpreter, const Symbol *symbol)
{
    if (symbol->size > LIMIT_RUN_OBJECT_BYTES)
        stop(interpreter, CANNOT_RUN,
             "@%.*s has %llu bytes, above the limit of %d bytes for one object in a run",
             TEXT_FORMAT(symbol->spelling), (unsigned long long)symbol->size, LIMIT_RUN_OBJECT_BYTES);
    else
        stop(interpreter, CANNOT_RUN, "with @%.*s, the variables pass the limit of %d bytes in all",
             TEXT_FORMAT(symbol->spelling), HEAP_START - GLOBALS_START);
}

void interpreter_begin(Interpreter *interpreter, Image *image, uint64_t seed)
{
    Module *module = image->module;
    Context *context = module->context;
    *interpreter =
        (Interpreter){.context = context,
                      .module = module,
                      .convention = module->target->convention,
                      .image = image,
                      .arena = arena_make(context),
                      .scratch = arena_make(context),
                      .domain = concrete_domain(&interpreter->scratch),
                      .memory = memory_make(context, module->layout.is_big_endian, seed),
                      .host = {.memory = &interpreter->memory, .convention = module->target->convention},
                      .step_limit = UINT64_MAX,
                      .stack_pointer = STACK_START,
                      .locals_top = LOCALS_START,
                      .reason = buffer_make(context)};
    interpreter->domain.junk = junk;
    interpreter->memory.fill = fill_page;
    interpreter->memory.user = image;
    if (!image_place_symbols(image))
        stop_at_unplaced_symbol(interpreter, image->module->symbols.items[image->starts.count]);
}

void interpreter_finish(Interpreter *interpreter)
{
    buffer_release(&interpreter->reason);
    arena_clear(&interpreter->memory.arena);
    arena_clear(&interpreter->scratch);
    arena_clear(&interpreter->arena);
}

bool stop(Interpreter *interpreter, Ending ending, const char *format, ...)
{
    if (interpreter->ending)
        return false;
    interpreter->ending = ending;
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&interpreter->reason, format, arguments);
    va_end(arguments);
    return false;
}

bool stop_at_bad_access(Interpreter *interpreter)
{
    if (!interpreter->ending) {
        interpreter->ending = FAULTED;
        put_memory_fault(&interpreter->reason, interpreter->image, &interpreter->memory);
    }
    return false;
}

static void trace(Interpreter *interpreter, const Instruction *instruction, const Function *function)
{
    Buffer line = buffer_make(interpreter->context);
    put_format(&line, "@%.*s: ", TEXT_FORMAT(function->symbol->spelling));
    print_lone_instruction(&line, function, instruction);
    uint32_t count =
        function == interpreter->function && !interpreter->ending ? instruction_def_count(instruction) : 0;
    for (uint32_t i = 0; i < count; i++) {
        Register reg = register_at(instruction, i);
        Datum value = is_virtual(reg) ? get(interpreter, reg)
                                      : number_datum(interpreter, 64, interpreter->stack_pointer);
        if (is_physical(reg))
            peek_physical(interpreter, reg, &value);
        put_string(&line, i ? ", " : "  ; ");
        put_datum(&line, value, register_type(function, reg));
    }
    interpreter->trace(interpreter->user, buffer_string(&line));
    buffer_release(&line);
}

void jump_to(Interpreter *interpreter, const Block *destination)
{
    const Block *from = interpreter->block;
    interpreter->block = destination;
    interpreter->next = destination->first;
    if (interpreter->next && instruction_is_phi(interpreter->next))
        copy_phis(interpreter, from, destination);
}

static bool has_address(Interpreter *interpreter, const Block *block, uint64_t address)
{
    const Label *label = image_label_at(interpreter->image, address);
    if (!label && interpreter->is_moved)
        label = image_label_at(interpreter->image, address - ADDRESS_MOVE);
    if (label)
        return label->symbol == interpreter->function->symbol && text_equal(label->block, block->ir_name);
    return address == BLOCKS_START + (uint64_t)block->id * CODE_SPACING;
}

static void jump_indirectly(Interpreter *interpreter, const Instruction *instruction)
{
    uint64_t address;
    if (!number_at(interpreter, instruction, 0, "the destination", &address))
        return;
    for (uint32_t i = 0; i < interpreter->block->successors.count; i++)
        if (has_address(interpreter, interpreter->block->successors.items[i].block, address)) {
            jump_to(interpreter, interpreter->block->successors.items[i].block);
            return;
        }
    stop(interpreter, FAULTED, "0x%llx is the address of no successor of the block",
         (unsigned long long)address);
}

static void jump_by_table(Interpreter *interpreter, const Instruction *instruction)
{
    const JumpTable *table = &interpreter->function->jump_tables.items[instruction->operands[1].index];
    uint64_t index;
    if (!number_at(interpreter, instruction, 2, "the index", &index))
        return;
    if (index < table->count)
        jump_to(interpreter, table->blocks[index]);
    else
        stop(interpreter, FAULTED, "index %llu is past the end of a jump table of %u",
             (unsigned long long)index, table->count);
}

/* Hand-written MIR often ends without a return. With IR behind it, such an end is `unreachable`. */
static void leave_block(Interpreter *interpreter)
{
    if (interpreter->block->successors.count && interpreter->block->next)
        jump_to(interpreter, interpreter->block->next);
    else if (interpreter->frames.count == 1)
        run_return(interpreter, NULL);
    else
        stop(interpreter, FAULTED, "control reaches the end of a block that has no successor");
}

static void run_copy(Interpreter *interpreter, const Instruction *instruction)
{
    Register to = register_at(instruction, 0), from = register_at(instruction, 1);
    Type type = register_type(interpreter->function, to);
    uint32_t bits = is_virtual(to) ? interpreter->cells[to].bits : 64;
    Datum value;
    if (!interpreter->convention &&
        (instruction->operands[0].modifier || instruction->operands[1].modifier)) {
        stop(interpreter, CANNOT_RUN, "gisel does not know the subregisters of this target");
        return;
    }
    if (!is_physical(from))
        value = get(interpreter, from);
    else if (is_virtual(to) || !peek_physical(interpreter, from, &value))
        value = read_physical(interpreter, from, type ? type : scalar_type(bits));
    if (!is_physical(to)) {
        set(interpreter, to, value.bits.bits == bits ? value : fitted(interpreter, value, bits));
        return;
    }
    write_physical(interpreter, to, value);
    interpreter->last_written = to;
    if (interpreter->surroundings)
        interpreter->surroundings->output(interpreter, to, value);
}

static void set_number(Interpreter *interpreter, const Instruction *instruction, uint64_t value)
{
    set(interpreter, register_at(instruction, 0),
        number_datum(interpreter, bits_at(interpreter, instruction, 0), value));
}

static void set_undefined(Interpreter *interpreter, const Instruction *instruction)
{
    if (!instruction_def_count(instruction))
        return;
    Register reg = register_at(instruction, 0);
    if (is_virtual(reg))
        set(interpreter, reg, undefined_datum(interpreter, interpreter->cells[reg].bits, NOT_POISON));
    else
        write_physical(interpreter, reg, undefined_datum(interpreter, 1, NOT_POISON));
}

/* Outside its lifetime, another object may have had its place. */
static void forget_object(Interpreter *interpreter, const Instruction *marker)
{
    const Operand *object = marker->operands;
    if (marker->operand_count && object->kind == OPERAND_STACK)
        memory_open(&interpreter->memory, operand_address(interpreter, object),
                    interpreter->function->stack.items[object->index].size);
}

static void run_other(Interpreter *interpreter, const Instruction *instruction)
{
    enum { ROUNDS_TO_NEAREST = 1 };
    uint64_t number;
    switch (instruction->opcode) {
    case G_BRINDIRECT: jump_indirectly(interpreter, instruction); break;
    case G_BRJT: jump_by_table(interpreter, instruction); break;
    case G_TRAP:
    case G_DEBUGTRAP:
    case G_UBSANTRAP: stop(interpreter, TRAPPED, "the program traps"); break;
    case G_DYN_STACKALLOC:
        if (number_at(interpreter, instruction, 1, "the size", &number))
            set_number(interpreter, instruction,
                       allocate_on_stack(interpreter, number, (uint64_t)instruction->operands[2].immediate));
        break;
    case G_STACKSAVE: set_number(interpreter, instruction, interpreter->stack_pointer); break;
    case G_STACKRESTORE:
        if (number_at(interpreter, instruction, 0, "the stack pointer", &number))
            move_stack_pointer(interpreter, number);
        break;
    case G_GET_ROUNDING: set_number(interpreter, instruction, ROUNDS_TO_NEAREST); break;
    case G_READCYCLECOUNTER:
    case G_READSTEADYCOUNTER:
    case IMPLICIT_DEF: set_undefined(interpreter, instruction); break;
    case LIFETIME_START:
    case LIFETIME_END: forget_object(interpreter, instruction); break;
    case INLINEASM:
    case INLINEASM_BR: run_inline_assembly(interpreter, instruction); break;
    case G_FENCE:
    case G_PREFETCH:
    case G_INVOKE_REGION_START:
    case G_RESET_FPENV:
    case G_RESET_FPMODE:
    case MEMBARRIER:
    case KILL:

    case LOCAL_ESCAPE:
    case EH_LABEL:
    case CFI_INSTRUCTION:
    case FAKE_USE:
    case CONVERGENCECTRL_ENTRY:
    case CONVERGENCECTRL_ANCHOR:
    case CONVERGENCECTRL_LOOP: break;
    default:
        if (!opcode_is(instruction->opcode, DEBUG))
            stop(interpreter, CANNOT_RUN, "the interpreter does not know what this instruction does");
    }
}

static void run_instruction(Interpreter *interpreter, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    uint64_t condition;
    switch (opcode) {
    case PHI:
    case G_PHI: break; /* The jump has done it. */
    case COPY: run_copy(interpreter, instruction); break;
    case G_CONSTANT:
    case G_FCONSTANT:
        set(interpreter, register_at(instruction, 0), defined_datum(instruction->operands[1].wide));
        break;
    case G_FRAME_INDEX:
    case G_GLOBAL_VALUE:
    case G_CONSTANT_POOL:
    case G_BLOCK_ADDR:
    case G_JUMP_TABLE:
        set_number(interpreter, instruction, operand_address(interpreter, &instruction->operands[1]));
        break;
    case G_BR: jump_to(interpreter, instruction->operands[0].block); break;
    case G_BRCOND:
        if (number_at(interpreter, instruction, 0, "the condition", &condition) && condition)
            jump_to(interpreter, instruction->operands[1].block);
        break;
    default:
        if (opcode >= FIRST_TARGET_OPCODE)
            run_target_instruction(interpreter, instruction);
        else if (opcode_is(opcode, LANEWISE | HINT))
            run_lanewise(interpreter, instruction);
        else if (!run_on_memory(interpreter, instruction) && !run_on_parts(interpreter, instruction))
            run_other(interpreter, instruction);
    }
}

Ending interpreter_run(Interpreter *interpreter, Function *function)
{
    interpreter->function = function;
    uint64_t moved = interpreter->is_moved ? ADDRESS_MOVE : 0;
    interpreter->locals_top += moved;
    interpreter->host.heap_used += moved;
    if (!interpreter->ending)
        push_frame(interpreter, function, NULL);
    interpreter->stack_pointer -= moved;
    while (!interpreter->ending && !interpreter->context->failed) {
        const Instruction *instruction = interpreter->next;
        if (interpreter_work(interpreter) >= interpreter->step_limit) {
            interpreter->current = instruction;
            stop(interpreter, OUT_OF_STEPS, "the limit of %llu steps is reached",
                 (unsigned long long)interpreter->step_limit);
            break;
        }
        interpreter->steps++;
        interpreter->current = instruction;
        if (!instruction) {
            leave_block(interpreter);
            continue;
        }
        const Function *running = interpreter->function;
        interpreter->next = instruction->next;
        run_instruction(interpreter, instruction);
        if (interpreter->trace && running->source)
            trace(interpreter, instruction, running);
        if (interpreter->scratch.chunks)
            arena_clear(&interpreter->scratch);
    }
    return interpreter->context->failed ? CANNOT_RUN : interpreter->ending;
}
