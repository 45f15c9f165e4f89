#include "mir/interpret/program.h"

#include "mir/error.h"
#include "mir/interpret/machine.h"
#include "mir/interpret/stimulus.h"
#include "mir/text/print.h"

#include <stdlib.h>

typedef struct Program {
    Machine machine;
    const gisel_run_options *options;
    Function *entry;
    Buffer results;
    int64_t first_result;
} Program;

/* ---- Arguments ---- */

static bool has_only_digits(Text text, int base)
{
    for (size_t i = 0; i < text.length; i++)
        if (hex_digit(text.data[i]) < 0 || hex_digit(text.data[i]) >= base)
            return false;
    return text.length > 0;
}

static bool read_float(Arena *arena, Text text, uint32_t bits, Wide *value)
{
    FloatFormat format;
    char *end;
    Text copy = text_copy(arena, text);
    union {
        double number;
        uint64_t bits;
    } read = {strtod(copy.data, &end)};
    if (!text.length || *end || !float_format_of_size(bits, &format))
        return false;
    *value = wide_from_128_bits(arena, bits, float_convert(FLOAT_DOUBLE, format, read.bits));
    return true;
}

/* An integer must fit as a signed or as an unsigned number. */
static bool read_lane(Arena *arena, Text text, uint32_t bits, Wide *value)
{
    bool is_negative = text_starts_with(text, "-");
    Text digits = text_drop(text, is_negative);
    unsigned base = text_starts_with(digits, "0x") ? 16 : 10;
    digits = text_drop(digits, base == 16 ? 2 : 0);
    if (!has_only_digits(digits, (int)base))
        return read_float(arena, text, bits, value);
    Wide exact = wide_from_digits(arena, bits + 4 * (uint32_t)digits.length, digits, base);
    *value = wide_extract(arena, exact, 0, bits, false);
    if (is_negative)
        *value = wide_subtract(arena, wide_zero(bits), *value);
    return wide_active_bits(exact) <= bits &&
           (!is_negative || wide_is_negative(*value) || wide_is_zero(*value));
}

static Wide read_argument(Program *program, size_t index, Type type)
{
    Arena *arena = &program->machine.arena;
    Text rest = text_of(program->options->arguments[index]);
    uint32_t bits = type_element_bits(type);
    Wide whole = wide_zero(type_bits(type)), lane;
    bool is_good = true;
    for (uint64_t i = 0;
         i < type_lanes(type) && (is_good = read_lane(arena, text_split(&rest, ','), bits, &lane)); i++)
        whole = wide_or(arena, whole,
                        wide_shift_left(arena, wide_extract(arena, lane, 0, whole.bits, false), i * bits));
    if (!is_good || rest.length) {
        Buffer name = buffer_make(arena->context);
        print_type(&name, type);
        fail(arena->context, NOWHERE, "argument %zu, '%s', is no value of type %s", index + 1,
             program->options->arguments[index], buffer_string(&name));
        buffer_release(&name);
    }
    return whole;
}

static bool has_argument_count(const Program *program, uint32_t count)
{
    return program->options->argument_count == count ||
           fail(program->machine.context, NOWHERE, "@%.*s takes %u argument%s, not %zu",
                TEXT_FORMAT(program->entry->symbol->spelling), count, count == 1 ? "" : "s",
                program->options->argument_count);
}

static bool takes_strings(const Program *program, const Signature *signature)
{
    return text_is(program->entry->symbol->name, "main") && signature->parameter_count >= 2 &&
           type_is_scalar(signature->parameters[0].type) && type_is_pointer(signature->parameters[1].type);
}

/* argc, argv, and an empty list for any parameter after them. */
static uint64_t string_parameter(Program *program, uint32_t index)
{
    Machine *machine = &program->machine;
    uint64_t count = index <= 1 ? program->options->argument_count + 1 : 0;
    unsigned size = type_bytes(machine->convention->word);
    if (!index)
        return count;
    uint64_t list = host_allocate(&machine->host, (count + 1) * size);
    for (uint64_t i = 0; i <= count; i++) {
        const char *string = i == count ? NULL : i ? program->options->arguments[i - 1] : "main";
        uint64_t address = string ? host_allocate(&machine->host, strlen(string) + 1) : 0;
        if (address)
            memory_poke(&machine->memory, address, strlen(string) + 1, (const uint8_t *)string, NULL);
        memory_poke_scalar(&machine->memory, list + i * size, size, (Scalar){.bits = address});
    }
    return list;
}

static Register build_argument(Builder *builder, Type type, Wide value)
{
    Arena *arena = &builder->function->arena;
    uint32_t bits = type_element_bits(type);
    Value *lanes = ARENA_ARRAY(arena, Value, type_lanes(type));
    for (uint64_t i = 0; lanes && i < type_lanes(type); i++)
        lanes[i] = build_wide_constant(builder, type_element(type),
                                       wide_extract(arena, value, i * bits, bits, false));
    return lanes ? build_merge(builder, type, lanes, type_lanes(type)) : NO_REGISTER;
}

/* ---- Results ---- */

static void add_result_value(Program *program, Datum value, Type type)
{
    Buffer *out = &program->results;
    if (!out->length)
        program->first_result = sign_extend(wide_word(value.bits, 0), MAX(value.bits.bits, 2));
    put_string(out, out->length ? ", " : "");
    print_type(out, type);
    put_char(out, ' ');
    put_datum(out, value, type);
}

/* The registers that the return uses, or else the last that was copied to. */
static void add_results_in_registers(Program *program)
{
    Machine *machine = &program->machine;
    const Instruction *last = machine->current;
    Datum value;
    for (uint32_t i = 0; last && i < last->operand_count; i++) {
        const Operand *operand = &last->operands[i];
        if (operand->kind != OPERAND_REGISTER || (operand->flags & IS_DEF))
            continue;
        if (is_virtual(operand->reg))
            add_result_value(program, get(machine, operand->reg),
                             scalar_type(machine->cells[operand->reg].bits));
        else if (operand->reg && peek_physical(machine, operand->reg, &value))
            add_result_value(program, value, scalar_type(value.bits.bits));
    }
    if (!program->results.length && machine->last_written &&
        peek_physical(machine, machine->last_written, &value))
        add_result_value(program, value, scalar_type(value.bits.bits));
}

/* ---- Running ---- */

static bool run_and_report(Program *program, Function *function)
{
    Machine *machine = &program->machine;
    Ending ending = machine->context->failed ? CANNOT_RUN : machine_run(machine, function);
    if (ending == RETURNED || ending == EXITED || machine->context->failed)
        return ending == RETURNED;
    const char *reason = buffer_string(&machine->reason);
    if (!machine->function->source)
        return fail_at(program->entry, (Origin){0}, "%s", reason);
    if (machine->current)
        return fail_on(machine->function, machine->current, NULL, "%s", reason);
    return fail_at(machine->function,
                   machine->block && machine->block->last ? machine->block->last->origin : (Origin){0}, "%s",
                   reason);
}

/* Without a signature, the arguments go to the live-in registers. */
static void run_on_registers(Program *program)
{
    Inputs inputs = inputs_of(&program->machine.arena, program->entry);
    if (!has_argument_count(program, inputs.count))
        return;
    for (uint32_t i = 0; i < inputs.count; i++)
        write_physical(&program->machine, inputs.items[i].reg,
                       defined_datum(read_argument(program, i, inputs.items[i].type)));
    if (run_and_report(program, program->entry))
        add_results_in_registers(program);
}

/* A function made for the purpose calls the entry, so that the calling convention stands only once. */
static void run_through_call(Program *program, Signature *signature)
{
    Machine *machine = &program->machine;
    bool has_strings = takes_strings(program, signature);
    Symbol symbol = {.spelling = program->entry->symbol->spelling};
    Function *caller = has_strings || has_argument_count(program, signature->parameter_count)
                           ? function_create(machine->module, &symbol)
                           : NULL;
    if (!caller)
        return;
    Builder builder = builder_make(caller);
    builder_move(&builder, block_create(caller, NULL), NULL);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        Type type = signature->parameters[i].type;
        Wide value = has_strings
                         ? wide_from_unsigned(&machine->arena, type_bits(type), string_parameter(program, i))
                         : read_argument(program, i, type);
        signature->parameters[i].reg = build_argument(&builder, type, value);
    }
    lower_call(&builder, global_operand(program->entry->symbol), signature);
    bool has_returned = run_and_report(program, caller);
    for (uint32_t i = 0; has_returned && i < signature->result_count; i++)
        add_result_value(program, get(machine, signature->results[i].reg), signature->results[i].type);
    function_destroy(caller);
}

static void define_host_variables(Machine *machine)
{
    for (uint32_t i = 0; machine->convention && i < machine->module->symbols.count; i++) {
        const Symbol *symbol = machine->module->symbols.items[i];
        if (symbol->kind == SYMBOL_VARIABLE && !symbol->is_defined)
            host_define_variable(&machine->host, symbol->name, image_symbol_address(machine->image, symbol));
    }
}

static void run_entry(Program *program)
{
    Machine *machine = &program->machine;
    Module *module = machine->module;
    const gisel_run_options *options = program->options;
    machine->step_limit = options->step_limit ? options->step_limit : UINT64_MAX;
    machine->faults_on_poison = true;
    machine->trace = options->trace;
    machine->host.output = options->output;
    machine->user = machine->host.user = options->user;
    define_host_variables(machine);
    Signature signature = {0};
    /* The IR of hand-written MIR often declares each function as taking and giving nothing. */
    if (machine->convention && module->signature_of &&
        module->signature_of(module, program->entry->symbol, &machine->arena, &signature) &&
        signature.parameter_count + signature.result_count)
        run_through_call(program, &signature);
    else
        run_on_registers(program);
}

bool run_program(Module *module, const gisel_run_options *options, gisel_run_result *result)
{
    const char *name = options->entry ? options->entry : "main";
    const Symbol *symbol = module_symbol_named(module, text_of(name));
    if (!symbol || !symbol->function)
        return fail(module->context, NOWHERE, "the module defines no function @%s to start with", name);
    Image image = image_make(module);
    Program program = {
        .options = options, .entry = symbol->function, .results = buffer_make(module->context)};
    machine_begin(&program.machine, &image, options->seed);
    run_entry(&program);
    result->has_exited = program.machine.ending == EXITED;
    result->value = result->has_exited ? program.machine.exit_status : program.first_result;
    result->steps = program.machine.steps;
    result->text = text_copy(&module->arena, text_of(buffer_string(&program.results))).data;
    buffer_release(&program.results);
    machine_finish(&program.machine);
    arena_clear(&image.arena);
    return !module->context->failed;
}
