#include "exec/interpreter/program.h"

#include "exec/interpreter/arguments.h"
#include "exec/interpreter/stimulus.h"
#include "mir/constructors.h"
#include "mir/text/error.h"

typedef struct Program {
    Interpreter interpreter;
    const gisel_run_options *options;
    Function *entry;
    Arguments arguments;
    RunResults results;
} Program;

/* ---- Arguments ---- */

static bool takes(const Program *program, uint32_t count)
{
    return has_argument_count(program->interpreter.context, program->entry->symbol->spelling,
                              program->arguments.count, count);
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

static bool may_be_result(const Convention *convention, Register reg)
{
    Register first = convention ? convention->result_registers.items[0] : reg;
    return reg && (reg == first || (convention->low_half && reg == convention->low_half(first)));
}

/* The registers that the return uses, or else the last that was copied to. */
static void add_results_in_registers(Program *program)
{
    Interpreter *interpreter = &program->interpreter;
    const Instruction *last = interpreter->current;
    Datum value;
    for (uint32_t i = 0; last && i < last->operand_count; i++) {
        const Operand *operand = &last->operands[i];
        if (operand->kind != OPERAND_REGISTER || (operand->flags & IS_DEF))
            continue;
        if (is_virtual(operand->reg))
            add_run_result(&program->results, get(interpreter, operand->reg),
                           scalar_type(interpreter->cells[operand->reg].bits));
        else if (operand->reg && peek_physical(interpreter, operand->reg, &value))
            add_run_result(&program->results, value, scalar_type(value.bits.bits));
    }
    if (!program->results.text.length && may_be_result(interpreter->convention, interpreter->last_written) &&
        peek_physical(interpreter, interpreter->last_written, &value))
        add_run_result(&program->results, value, scalar_type(value.bits.bits));
}

/* ---- Running ---- */

static bool run_and_report(Program *program, Function *function)
{
    Interpreter *interpreter = &program->interpreter;
    Ending ending = interpreter->context->failed ? CANNOT_RUN : interpreter_run(interpreter, function);
    if (ending == RETURNED || ending == EXITED || interpreter->context->failed)
        return ending == RETURNED;
    const char *reason = buffer_string(&interpreter->reason);
    if (!interpreter->function->source)
        return fail_at(program->entry, (Origin){0}, "%s", reason);
    if (interpreter->current)
        return fail_on(interpreter->function, interpreter->current, NULL, "%s", reason);
    return fail_at(interpreter->function,
                   interpreter->block && interpreter->block->last ? interpreter->block->last->origin
                                                                  : (Origin){0},
                   "%s", reason);
}

/* Without a signature, the arguments go to the live-in registers. */
static void run_on_registers(Program *program)
{
    Inputs inputs = inputs_of(&program->interpreter.arena, program->entry);
    if (!takes(program, inputs.count))
        return;
    for (uint32_t i = 0; i < inputs.count; i++)
        write_physical(&program->interpreter, inputs.items[i].reg,
                       defined_datum(read_argument(&program->interpreter.arena, program->arguments, i,
                                                   inputs.items[i].type, NULL)));
    if (run_and_report(program, program->entry))
        add_results_in_registers(program);
}

/* A function made for the purpose calls the entry, so that the calling convention stands only once. */
static void run_through_call(Program *program, CallSignature *signature)
{
    Interpreter *interpreter = &program->interpreter;
    bool has_strings = takes_strings(program->entry->symbol->name, signature);
    Symbol symbol = {.spelling = program->entry->symbol->spelling};
    Function *caller = has_strings || takes(program, signature->parameter_count)
                           ? function_create(interpreter->module, &symbol)
                           : NULL;
    if (!caller)
        return;
    Builder builder = builder_make(caller);
    builder_move(&builder, block_create(caller, NULL), NULL);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        Type type = signature->parameters[i].type;
        Wide value = has_strings
                         ? wide_from_unsigned(&interpreter->arena, type_bits(type),
                                              string_parameter(&interpreter->host, program->arguments, i))
                         : read_argument(&program->interpreter.arena, program->arguments, i, type,
                                         &signature->parameters[i]);
        signature->parameters[i].reg = build_argument(&builder, type, value);
    }
    lower_call(&builder, global_operand(program->entry->symbol), signature);
    bool has_returned = run_and_report(program, caller);
    for (uint32_t i = 0; has_returned && i < signature->result_count; i++)
        add_run_result(&program->results, get(interpreter, signature->results[i].reg),
                       signature->results[i].type);
    function_destroy(caller);
}

/* Abandons the calls in progress. Memory stays as it is. */
static void start_over(Interpreter *interpreter)
{
    interpreter->frames.count = interpreter->words.count = interpreter->waiting.count = 0;
    interpreter->ending = STILL_RUNNING;
}

/* False if one of them does not return. */
static bool run_constructors(Program *program, const char *list, bool is_reversed)
{
    Interpreter *interpreter = &program->interpreter;
    Module *module = interpreter->module;
    Constructors constructors =
        constructors_in(&interpreter->arena, module, module_symbol_named(module, text_of(list)));
    if (!constructors.count || !interpreter->convention)
        return !module->context->failed;
    Symbol symbol = {.spelling = text_of(list)};
    Function *caller = function_create(module, &symbol);
    if (!caller)
        return false;
    Builder builder = builder_make(caller);
    builder_move(&builder, block_create(caller, NULL), NULL);
    for (uint32_t i = 0; i < constructors.count; i++) {
        const Constructor *next = &constructors.items[is_reversed ? constructors.count - 1 - i : i];
        lower_call(&builder, global_operand(next->function->plus.symbol), &(CallSignature){0});
    }
    start_over(interpreter);
    bool has_returned = run_and_report(program, caller);
    function_destroy(caller);
    if (has_returned)
        start_over(interpreter);
    return has_returned;
}

static void define_host_variables(Interpreter *interpreter)
{
    for (uint32_t i = 0; interpreter->convention && i < interpreter->module->symbols.count; i++) {
        const Symbol *symbol = interpreter->module->symbols.items[i];
        if (symbol->kind == SYMBOL_VARIABLE && !symbol->is_defined)
            host_define_variable(&interpreter->host, symbol->name,
                                 image_symbol_address(interpreter->image, symbol));
    }
}

static void run_entry(Program *program)
{
    Interpreter *interpreter = &program->interpreter;
    Module *module = interpreter->module;
    const gisel_run_options *options = program->options;
    interpreter->step_limit = options->step_limit ? options->step_limit : UINT64_MAX;
    interpreter->faults_on_poison = true;
    interpreter->trace = options->trace;
    interpreter->host.output = options->output;
    interpreter->user = interpreter->host.user = options->user;
    define_host_variables(interpreter);
    if (!run_constructors(program, "llvm.global_ctors", false))
        return;
    CallSignature signature = {0};
    /* The IR of hand-written MIR often declares each function as taking and giving nothing. */
    if (interpreter->convention && module->signature_of &&
        module->signature_of(module, program->entry->symbol, &interpreter->arena, &signature) &&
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
    Program program = {.options = options,
                       .entry = symbol->function,
                       .arguments = {options->arguments, options->argument_count},
                       .results = {buffer_make(module->context)}};
    interpreter_begin(&program.interpreter, &image, options->seed);
    run_entry(&program);
    result->has_exited = program.interpreter.ending == EXITED;
    if (!module->context->failed && (result->has_exited || text_is(symbol->name, "main")))
        run_constructors(&program, "llvm.global_dtors", true);
    result->has_exited |= program.interpreter.ending == EXITED;
    result->value = result->has_exited ? program.interpreter.exit_status : program.results.first;
    result->steps = program.interpreter.steps;
    result->text = text_copy(&module->arena, text_of(buffer_string(&program.results.text))).data;
    buffer_release(&program.results.text);
    interpreter_finish(&program.interpreter);
    arena_clear(&image.arena);
    return !module->context->failed;
}
