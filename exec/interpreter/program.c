/* Runs a whole program on the interpreter: its constructors, the entry function, and its destructors. */
#include "exec/interpreter/program.h"

#include "exec/interpreter/arguments.h"
#include "exec/interpreter/stimulus.h"
#include "mir/constructors.h"
#include "mir/text/error.h"
#include "mir/text/foreign.h"

typedef struct ProgramRun {
    Interpreter interp;
    const gisel_run_options *options;
    Function *entry;
    TextArguments arguments;
    RunResults results;
} ProgramRun;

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

/* For an entry without a signature: the results are the registers that the return uses, or else the result
 * register if the last COPY wrote it. */
static void add_results_in_registers(ProgramRun *program)
{
    Interpreter *interp = &program->interp;
    const Instruction *last = interp->current;
    Datum value;
    for (uint32_t i = 0; last && i < last->operand_count; i++) {
        const Operand *operand = &last->operands[i];
        if (operand->kind != OPERAND_REGISTER || (operand->flags & IS_DEF))
            continue;
        if (is_virtual(operand->reg))
            add_run_result(&program->results, read_virtual(interp, operand->reg),
                           scalar_type(interp->slots[operand->reg].bits));
        else if (operand->reg && peek_physical(interp, operand->reg, &value))
            add_run_result(&program->results, value, scalar_type(width_of(value)));
    }
    const Convention *convention = interp->convention;
    Register reg = interp->last_written;
    bool may_be_result = !convention || interp->module->target->foreign ||
                         (reg && first_overlapping(interp->module->target, reg) ==
                                     first_overlapping(interp->module->target, convention->results.items[0]));
    if (!program->results.text.length && reg && may_be_result && peek_physical(interp, reg, &value))
        add_run_result(&program->results, value, scalar_type(width_of(value)));
}

/* Runs the function, and turns a fault into a located error. Returns whether the function returned. */
static bool run_and_report(ProgramRun *program, Function *function)
{
    Interpreter *interp = &program->interp;
    Ending ending = interp->context->failed ? CANNOT_RUN : interpreter_run(interp, function);
    if (ending == RETURNED || ending == EXITED || interp->context->failed)
        return ending == RETURNED;
    const char *reason = buffer_string(&interp->reason);
    if (!interp->function->source)
        return fail_at(program->entry, (Origin){0}, "%s", reason);
    if (interp->current)
        return fail_on(interp->function, interp->current, NULL, "%s", reason);
    const Instruction *last = interp->block ? interp->block->last : NULL;
    return fail_at(interp->function, last ? last->origin : (Origin){0}, "%s", reason);
}

/* Without a signature, the arguments go to the live-in registers. */
static void run_on_registers(ProgramRun *program)
{
    StimulusInputs inputs = inputs_of(&program->interp.arena, program->entry);
    if (!has_argument_count(program->interp.context, program->entry->symbol->spelling,
                            program->arguments.count, inputs.count))
        return;
    for (uint32_t i = 0; i < inputs.count; i++)
        write_physical(&program->interp, inputs.items[i].reg,
                       defined_datum(read_argument(&program->interp.arena, program->arguments, i,
                                                   inputs.items[i].type, NULL)));
    if (run_and_report(program, program->entry))
        add_results_in_registers(program);
}

/* Builds a function that calls the entry, so that call lowering applies the calling convention. */
static void run_through_call(ProgramRun *program, CallSignature *signature)
{
    Interpreter *interp = &program->interp;
    bool has_strings = takes_strings(program->entry->symbol->name, signature);
    Symbol symbol = {.spelling = program->entry->symbol->spelling};
    if (!has_strings && !has_argument_count(interp->context, symbol.spelling, program->arguments.count,
                                            signature->parameter_count))
        return;
    Function *caller = function_create(interp->module, &symbol);
    if (!caller)
        return;
    Builder builder = builder_make(caller);
    builder_move(&builder, block_create(caller, NULL), NULL);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        Type type = signature->parameters[i].type;
        Wide value = has_strings ? wide_from_unsigned(&interp->arena, type_bits(type),
                                                      string_parameter(&interp->host, program->arguments, i))
                                 : read_argument(&interp->arena, program->arguments, i, type,
                                                 &signature->parameters[i]);
        signature->parameters[i].reg = build_argument(&builder, type, value);
    }
    lower_call(&builder, global_operand(program->entry->symbol), signature);
    bool has_returned = run_and_report(program, caller);
    for (uint32_t i = 0; has_returned && i < signature->result_count; i++)
        add_run_result(&program->results, read_virtual(interp, signature->results[i].reg),
                       signature->results[i].type);
    function_destroy(caller);
}

/* Prepares for another run in the same memory. */
static void abandon_calls(Interpreter *interp)
{
    interp->frames.count = interp->words.count = interp->suspended_routines.count = 0;
    interp->ending = STILL_RUNNING;
}

/* Calls the functions of llvm.global_ctors or llvm.global_dtors. Returns false if any does not return. */
static bool run_constructors(ProgramRun *program, const char *list, bool is_reversed)
{
    Interpreter *interp = &program->interp;
    Module *module = interp->module;
    Constructors constructors =
        constructors_in(&interp->arena, module, module_symbol_named(module, text_of(list)));
    if (!constructors.count || !interp->convention)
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
    abandon_calls(interp);
    bool has_returned = run_and_report(program, caller);
    function_destroy(caller);
    if (has_returned)
        abandon_calls(interp);
    return has_returned;
}

static void define_host_variables(Interpreter *interp)
{
    for (uint32_t i = 0; interp->convention && i < interp->module->symbols.count; i++) {
        const Symbol *symbol = interp->module->symbols.items[i];
        if (symbol->kind == SYMBOL_VARIABLE && !symbol->is_defined)
            host_define_variable(&interp->host, symbol->name, image_symbol_address(interp->image, symbol));
    }
}

static void run_entry(ProgramRun *program)
{
    Interpreter *interp = &program->interp;
    Module *module = interp->module;
    const gisel_run_options *options = program->options;
    interp->step_limit = options->step_limit ? options->step_limit : UINT64_MAX;
    interp->faults_on_poison = true;
    interp->trace = options->trace;
    interp->host.input = options->input;
    interp->host.output = options->output;
    interp->user = interp->host.user = options->user;
    define_host_variables(interp);
    if (!run_constructors(program, "llvm.global_ctors", false))
        return;
    CallSignature signature = {0};
    /* An empty signature is ignored, because the IR of hand-written MIR often has only such stubs. */
    if (interp->convention && module->signature_of &&
        (!module->target->foreign || follows_default_convention(program->entry)) &&
        module->signature_of(module, program->entry->symbol, &interp->arena, &signature) &&
        signature.parameter_count + signature.result_count)
        run_through_call(program, &signature);
    else
        run_on_registers(program);
}

bool run_program(Module *module, const gisel_run_options *options, InstructionObserver *observe,
                 gisel_run_result *result)
{
    const char *name = options->entry ? options->entry : "main";
    const Symbol *symbol = module_symbol_named(module, text_of(name));
    if (!symbol || !symbol->function)
        return fail(module->context, NOWHERE, "the module defines no function @%s to start with", name);
    Image image = image_make(module);
    ProgramRun program = {.options = options,
                          .entry = symbol->function,
                          .arguments = {options->arguments, options->argument_count},
                          .results = {buffer_make(module->context)}};
    interpreter_begin(&program.interp, &image, options->seed);
    program.interp.observe = observe;
    run_entry(&program);
    result->has_exited = program.interp.ending == EXITED;
    if (!module->context->failed && (result->has_exited || text_is(symbol->name, "main")))
        run_constructors(&program, "llvm.global_dtors", true);
    result->has_exited |= program.interp.ending == EXITED;
    result->value = result->has_exited ? program.interp.exit_status : program.results.first;
    result->steps = program.interp.steps;
    result->text = text_copy(&module->arena, text_of(buffer_string(&program.results.text))).data;
    buffer_release(&program.results.text);
    interpreter_finish(&program.interp);
    arena_clear(&image.arena);
    return !module->context->failed;
}
