/* The interpreter's main loop, its dispatch on opcodes, and control flow within a function. */
#include "exec/interpreter/interpreter.h"

#include "mir/text/print.h"
#include "support/limits.h"

/* The `junk` primitive of Interpreter.domain. */
static Bits junk(Domain *domain, uint32_t bits)
{
    Interpreter *interp = (Interpreter *)(void *)((char *)domain - offsetof(Interpreter, domain));
    if (bits <= 64)
        return (Bits){.bits = bits, .word = next_junk(&interp->memory) & low_mask(bits)};
    uint64_t count = divide_up(bits, 64), *words = ARENA_ARRAY(domain->arena, uint64_t, count);
    for (uint64_t i = 0; words && i < count; i++)
        words[i] = next_junk(&interp->memory) & low_mask(bits - 64 * i);
    return (Bits){.bits = bits, .words = words};
}

static void stop_at_unplaced_symbol(Interpreter *interp, const Symbol *symbol)
{
    if (symbol->size > LIMIT_RUN_OBJECT_BYTES)
        stop(interp, CANNOT_RUN, "@%.*s has %llu bytes, above the limit of %d bytes for one object in a run",
             TEXT_FORMAT(symbol->spelling), (unsigned long long)symbol->size, LIMIT_RUN_OBJECT_BYTES);
    else
        stop(interp, CANNOT_RUN, "with @%.*s, the variables pass the limit of %d bytes in all",
             TEXT_FORMAT(symbol->spelling), (int)(interp->image->map->heap - interp->image->map->globals));
}

void interpreter_begin(Interpreter *interp, Image *image, uint64_t seed)
{
    Module *module = image->module;
    Context *context = module->context;
    *interp = (Interpreter){.context = context,
                            .module = module,
                            .convention = module->target->convention,
                            .image = image,
                            .arena = arena_make(context),
                            .scratch = arena_make(context),
                            .domain = concrete_domain(&interp->scratch),
                            .memory = memory_make(context, module->layout.is_big_endian, seed),
                            .host = {.memory = &interp->memory,
                                     .convention = module->target->convention,
                                     .features = module->features},
                            .step_limit = UINT64_MAX,
                            .stack_pointer = image->map->stack,
                            .locals_top = image->map->locals,
                            .reason = buffer_make(context)};
    interp->domain.junk = junk;
    interp->memory.map = image->map;
    interp->memory.fill = image_fill_page;
    interp->memory.user = image;
    if (!image_place_symbols(image))
        stop_at_unplaced_symbol(interp, image->module->symbols.items[image->starts.count]);
}

void interpreter_finish(Interpreter *interp)
{
    buffer_release(&interp->reason);
    arena_clear(&interp->memory.arena);
    arena_clear(&interp->scratch);
    arena_clear(&interp->arena);
}

bool stop(Interpreter *interp, Ending ending, const char *format, ...)
{
    if (interp->ending)
        return false;
    interp->ending = ending;
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&interp->reason, format, arguments);
    va_end(arguments);
    return false;
}

bool stop_at_bad_access(Interpreter *interp)
{
    if (!interp->ending) {
        interp->ending = FAULTED;
        put_memory_fault(&interp->reason, interp->image, &interp->memory);
    }
    return false;
}

/* Prints an instruction of `function` that has just run, with the values that it defined. */
static void trace(Interpreter *interp, const Instruction *instruction, const Function *function)
{
    Buffer line = buffer_make(interp->context);
    put_format(&line, "@%.*s: ", TEXT_FORMAT(function->symbol->spelling));
    print_lone_instruction(&line, function, instruction);
    bool has_results = function == interp->function && !interp->ending;
    uint32_t count = has_results ? instruction_def_count(instruction) : 0;
    for (uint32_t i = 0; i < count; i++) {
        Register reg = register_at(instruction, i);
        Datum value =
            is_virtual(reg) ? read_virtual(interp, reg) : number_datum(interp, 64, interp->stack_pointer);
        if (is_physical(reg))
            peek_physical(interp, reg, &value);
        put_string(&line, i ? ", " : "  ; ");
        put_datum(&line, value, register_type(function, reg));
    }
    interp->trace(interp->user, buffer_string(&line));
    buffer_release(&line);
}

void jump_to(Interpreter *interp, const Block *destination)
{
    const Block *from = interp->block;
    interp->block = destination;
    interp->next = destination->first;
    if (interp->next && instruction_is_phi(interp->next))
        copy_phis(interp, from, destination);
}

/* Whether `address` is that of the block, either as an IR label or as an entry of a jump table. */
static bool has_address(Interpreter *interp, const Block *block, uint64_t address)
{
    const Label *label = image_label_at(interp->image, address);
    if (!label && interp->shifts_addresses)
        label = image_label_at(interp->image, address - ADDRESS_SHIFT);
    if (label)
        return label->symbol == interp->function->symbol && text_equal(label->block, block->ir_name);
    return address == interp->image->map->blocks + (uint64_t)block->id * CODE_SPACING;
}

void jump_to_address(Interpreter *interp, uint64_t address)
{
    for (uint32_t i = 0; i < interp->block->successors.count; i++)
        if (has_address(interp, interp->block->successors.items[i].block, address)) {
            jump_to(interp, interp->block->successors.items[i].block);
            return;
        }
    stop(interp, FAULTED, "0x%llx is the address of no successor of the block", (unsigned long long)address);
}

static void jump_by_table(Interpreter *interp, const Instruction *instruction)
{
    const JumpTable *table = &interp->function->jump_tables.items[instruction->operands[1].index];
    uint64_t index;
    if (!number_at(interp, instruction, 2, "the index", &index))
        return;
    if (index < table->count)
        jump_to(interp, table->blocks[index]);
    else
        stop(interp, FAULTED, "index %llu is past the end of a jump table of %u", (unsigned long long)index,
             table->count);
}

/* Falls through to the next block. Hand-written MIR often ends without a return, so the outermost function
 * may do so. In a callee, which has IR behind it, such an end is `unreachable`. */
static void leave_block(Interpreter *interp)
{
    if (interp->block->successors.count && interp->block->next)
        jump_to(interp, interp->block->next);
    else if (interp->frames.count == 1)
        run_return(interp, NULL);
    else
        stop(interp, FAULTED, "control reaches the end of a block that has no successor");
}

static void run_copy(Interpreter *interp, const Instruction *instruction)
{
    Register to = register_at(instruction, 0), from = register_at(instruction, 1);
    Type type = register_type(interp->function, to);
    uint32_t bits = is_virtual(to) ? interp->slots[to].bits : 64;
    Datum value;
    if (interp->function->target->foreign &&
        (instruction->operands[0].modifier || instruction->operands[1].modifier)) {
        stop(interp, CANNOT_RUN, "gisel does not know the subregisters of this target");
        return;
    }
    if (!is_physical(from))
        value = read_virtual(interp, from);
    else if (is_virtual(to) || !peek_physical(interp, from, &value))
        value = read_physical(interp, from, type ? type : scalar_type(bits));
    if (!is_physical(to)) {
        write_virtual(interp, to, width_of(value) == bits ? value : anyext_or_trunc(interp, value, bits));
        return;
    }
    write_physical(interp, to, value);
    interp->last_written = to;
    if (interp->isolation)
        interp->isolation->write_output(interp, to, value);
}

static void set_number(Interpreter *interp, const Instruction *instruction, uint64_t value)
{
    write_virtual(interp, register_at(instruction, 0),
                  number_datum(interp, bits_at(interp, instruction, 0), value));
}

static void set_undefined(Interpreter *interp, const Instruction *instruction)
{
    if (!instruction_def_count(instruction))
        return;
    Register reg = register_at(instruction, 0);
    if (is_virtual(reg))
        write_virtual(interp, reg, undefined_datum(interp, interp->slots[reg].bits, NOT_POISON));
    else
        write_physical(interp, reg, undefined_datum(interp, 1, NOT_POISON));
}

/* SUBREG_TO_REG asserts that the bits above the subregister are zero. */
static void zero_extend(Interpreter *interp, const Instruction *instruction)
{
    const Operand *source = &instruction->operands[2];
    Datum value = is_virtual(source->reg)
                      ? read_virtual(interp, source->reg)
                      : read_physical(interp, source->reg,
                                      scalar_type(physical_bits(interp->module->target, source->reg)));
    write_operand(interp, instruction->operands, part_of(interp, value, 0, MAX(width_of(value), 64)));
}

/* At a lifetime marker the object becomes junk, since other objects may share its stack slot. */
static void forget_object(Interpreter *interp, const Instruction *marker)
{
    const Operand *object = marker->operands;
    if (marker->operand_count && object->kind == OPERAND_STACK)
        memory_open(&interp->memory, operand_address(interp, object),
                    interp->function->stack.items[object->index].size);
}

/* Runs the remaining generic and pseudo opcodes: indirect branches, traps, stack operations and
 * markers. */
static void run_other(Interpreter *interp, const Instruction *instruction)
{
    enum { ROUNDS_TO_NEAREST = 1 };
    uint64_t number;
    switch (instruction->opcode) {
    case G_BRINDIRECT:
        if (number_at(interp, instruction, 0, "the destination", &number))
            jump_to_address(interp, number);
        break;
    case G_BRJT: jump_by_table(interp, instruction); break;
    case G_TRAP:
    case G_DEBUGTRAP:
    case G_UBSANTRAP: stop(interp, TRAPPED, "the program traps"); break;
    case G_DYN_STACKALLOC:
        if (number_at(interp, instruction, 1, "the size", &number))
            set_number(interp, instruction,
                       allocate_on_stack(interp, number, (uint64_t)instruction->operands[2].immediate));
        break;
    case G_STACKSAVE: set_number(interp, instruction, interp->stack_pointer); break;
    case G_STACKRESTORE:
        if (number_at(interp, instruction, 0, "the stack pointer", &number))
            move_stack_pointer(interp, number);
        break;
    case G_GET_ROUNDING: set_number(interp, instruction, ROUNDS_TO_NEAREST); break;
    case G_READCYCLECOUNTER:
    case G_READSTEADYCOUNTER:
    case IMPLICIT_DEF: set_undefined(interp, instruction); break;
    case LIFETIME_START:
    case LIFETIME_END: forget_object(interp, instruction); break;
    case INLINEASM:
    case INLINEASM_BR: run_inline_assembly(interp, instruction); break;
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
        if (instruction->opcode == SUBREG_TO_REG && interp->convention)
            zero_extend(interp, instruction);
        else if (!instruction_is(instruction, DEBUG))
            stop(interp, CANNOT_RUN, "the interpreter does not know what this instruction does");
    }
}

static void run_instruction(Interpreter *interp, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    uint64_t condition;
    switch (opcode) {
    case PHI:
    case G_PHI: break; /* jump_to has copied the values. */
    case COPY: run_copy(interp, instruction); break;
    case G_CONSTANT:
    case G_FCONSTANT:
        write_virtual(interp, register_at(instruction, 0), defined_datum(instruction->operands[1].wide));
        break;
    case G_FRAME_INDEX:
    case G_GLOBAL_VALUE:
    case G_CONSTANT_POOL:
    case G_BLOCK_ADDR:
    case G_JUMP_TABLE:
        set_number(interp, instruction, operand_address(interp, &instruction->operands[1]));
        break;
    case G_BR: jump_to(interp, instruction->operands[0].block); break;
    case G_BRCOND:
        if (number_at(interp, instruction, 0, "the condition", &condition) && condition)
            jump_to(interp, instruction->operands[1].block);
        break;
    default:
        if (opcode >= FIRST_TARGET_OPCODE)
            run_target_instruction(interp, instruction);
        else if (opcode_is(opcode, LANEWISE | HINT))
            run_lanewise(interp, instruction);
        else if (opcode_is(opcode, REARRANGES | REDUCES))
            run_rearrangement(interp, instruction);
        else if (!run_memory_operation(interp, instruction))
            run_other(interp, instruction);
    }
}

Ending interpreter_run(Interpreter *interp, Function *function)
{
    interp->function = function;
    uint64_t shift = interp->shifts_addresses ? ADDRESS_SHIFT : 0;
    interp->locals_top += shift;
    interp->host.heap_used += shift;
    if (!interp->ending)
        push_frame(interp, function, NULL);
    interp->stack_pointer -= shift;
    while (!interp->ending && !interp->context->failed) {
        const Instruction *instruction = interp->next;
        interp->current = instruction;
        if (interpreter_work(interp) >= interp->step_limit) {
            stop(interp, OUT_OF_STEPS, "the limit of %llu steps is reached",
                 (unsigned long long)interp->step_limit);
            break;
        }
        interp->steps++;
        if (!instruction) {
            leave_block(interp);
            continue;
        }
        const Function *running = interp->function;
        interp->next = instruction->next;
        if (interp->observe && running->source)
            interp->observe(interp->user, running, instruction);
        run_instruction(interp, instruction);
        if (interp->trace && running->source)
            trace(interp, instruction, running);
        if (interp->scratch.chunks)
            arena_clear(&interp->scratch);
    }
    return interp->context->failed ? CANNOT_RUN : interp->ending;
}
