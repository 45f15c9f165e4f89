/* The parts of <gisel/simulator.h> that run no code: creating a simulator, loading and linking its program,
 * describing faults, and accessing the program's memory. */
#include "exec/simulator/simulator.h"

#include "support/caller.h"

/* For a processor that allocates frames. Pages are created when touched, so large frames cost nothing. They
 * lie far above 2^32, so that a pointer that has lost its upper half faults. */
enum { DEFAULT_FRAME_BYTES = 1 << 20, MOST_FRAMES = 1 << 16 };
#define FRAMES_START 0x7f0000000000ULL

gisel_simulator *gisel_simulator_create(gisel_context *context, const gisel_simulator_options *options)
{
    Simulator *simulator = context_begin(context) ? context_allocate(context, sizeof *simulator) : NULL;
    if (!simulator)
        return NULL;
    *simulator =
        (Simulator){context, arena_make(context), arena_make(context), .results = {buffer_make(context)}};
    TAKE_OPTIONS(context, &simulator->options, options);
    simulator->options.cpu = text_copy(&simulator->arena, text_of(simulator->options.cpu)).data;
    if (simulator->options.rules)
        simulator->options.rules = text_copy(&simulator->arena, text_of(simulator->options.rules)).data;
    simulator->memory = memory_make(context, false, simulator->options.seed);
    simulator->cpu.reason = buffer_make(context);
    if (!context->failed)
        return simulator;
    gisel_simulator_destroy(simulator);
    return NULL;
}

void gisel_simulator_destroy(gisel_simulator *simulator)
{
    if (!simulator)
        return;
    buffer_release(&simulator->results.text);
    buffer_release(&simulator->cpu.reason);
    arena_clear(&simulator->memory.arena);
    arena_clear(&simulator->scratch);
    if (simulator->described)
        module_destroy(simulator->described);
    arena_clear(&simulator->arena);
    context_release(simulator->context, simulator);
}

bool simulator_begin(Simulator *simulator)
{
    if (!simulator)
        return false;
    if (!simulator->depth)
        context_begin(simulator->context);
    return !simulator->context->failed;
}

bool simulator_is_open(Simulator *simulator)
{
    return simulator_begin(simulator) &&
           (!simulator->is_linked ||
            fail(simulator->context, NOWHERE,
                 "the program is linked already; add all its parts before using it"));
}

/* The features that the flags in an object's header stand for, which choose the calling convention. */
static FeatureSet features_of(const ElfFile *object, const Target *target)
{
    const TargetMC *mc = target->mc;
    uint32_t known = 0;
    FeatureSet features = 0;
    for (uint32_t i = 0; i < mc->options.count; i++)
        known |= mc->options.items[i].elf_flags;
    for (uint32_t i = 0; i < mc->options.count && !features; i++)
        if (mc->options.items[i].elf_flags && mc->options.items[i].elf_flags == (object->flags & known))
            features = mc->options.items[i].when.wanted;
    for (uint32_t i = 0; i < target->features.count; i++) {
        const FeatureName *feature = &target->features.items[i];
        features |= (features & feature->bit) || (!known && feature->is_default) ? feature->implied : 0;
    }
    return features;
}

bool simulator_load(Simulator *simulator, ElfFile *object, const Target *target)
{
    Cpu *cpu = &simulator->cpu;
    if (simulator->program.objects.count && cpu->target != target)
        return fail(simulator->context, NOWHERE, "%s is for %s, but %s is for %s", object->name, target->name,
                    simulator->program.objects.items[0]->name, cpu->target->name);
    if (simulator->program.objects.count && simulator->machine.features != features_of(object, target))
        return fail(simulator->context, NOWHERE, "the flags of %s name another ABI than those of %s",
                    object->name, simulator->program.objects.items[0]->name);
    if (!ARRAY_PUSH(&simulator->arena, simulator->program.objects, object))
        return false;
    simulator->machine =
        (Module){.context = simulator->context, .target = target, .features = features_of(object, target)};
    data_layout_parse(&simulator->machine.layout, text_of(target->data_layout));
    cpu->target = target;
    simulator->memory.is_big_endian = object->is_big_endian;
    return true;
}

bool simulator_declare(Simulator *simulator, Module *module)
{
    Arena *arena = &simulator->arena;
    simulator->has_module = true;
    for (uint32_t i = 0; module->signature_of && i < module->symbols.count && !module->context->failed; i++) {
        const Symbol *symbol = module->symbols.items[i];
        CallSignature signature = {0};
        /* A global definition overrides the signature that an earlier module gave the name. */
        bool is_local = symbol->linkage == LINKAGE_INTERNAL || symbol->linkage == LINKAGE_PRIVATE;
        bool is_wanted =
            !table_find(&simulator->signatures, symbol->name) || (symbol->is_defined && !is_local);
        if (symbol->kind != SYMBOL_FUNCTION || text_starts_with(symbol->name, "llvm.") || !is_wanted ||
            !module->signature_of(module, symbol, arena, &signature))
            continue;
        TableEntry *entry = table_insert(arena, &simulator->signatures, text_copy(arena, symbol->name));
        if (entry)
            entry->value = arena_duplicate(arena, &signature, sizeof signature);
    }
    return !module->context->failed;
}

bool gisel_simulator_define(gisel_simulator *simulator, const char *name, size_t parameter_count,
                            gisel_host_function *function, void *user)
{
    if (!simulator_is_open(simulator))
        return false;
    if (!name || !function)
        return fail(simulator->context, NOWHERE, "a host function needs a name and a function");
    if (parameter_count > MOST_HOST_PARAMETERS)
        return fail(simulator->context, NOWHERE, "the host function %s has more than %d parameters", name,
                    MOST_HOST_PARAMETERS);
    Arena *arena = &simulator->arena;
    TableEntry *entry = table_insert(arena, &simulator->host_functions, text_copy(arena, text_of(name)));
    if (entry)
        entry->value = arena_duplicate(arena, &(HostFunction){function, user, (uint32_t)parameter_count},
                                       sizeof(HostFunction));
    return !simulator->context->failed;
}

static ImportBinding bind_import(const Simulator *simulator, Text name)
{
    ImportBinding binding = {name, table_find(&simulator->host_functions, name),
                             table_find(&simulator->signatures, name)};
    bool is_libcall = simulator->has_module && !binding.signature; /* No module declares the name. */
    if (binding.function || !host_find_routine(simulator->cpu.target, name, is_libcall, &binding.routine))
        binding.routine.row = NULL;
    return binding;
}

static bool can_import(void *simulator, Text name)
{
    ImportBinding binding = bind_import(simulator, name);
    return binding.function || binding.routine.row;
}

static void check_host_function(const Simulator *simulator, const ImportBinding *binding)
{
    const CallSignature *signature = binding->signature;
    if (!binding->function || !signature || signature->is_variadic)
        return;
    if (!has_simple_types(signature))
        fail(simulator->context, NOWHERE,
             "@%.*s cannot be a host function: it takes or returns a vector, an aggregate or over 64 bits",
             TEXT_FORMAT(binding->name));
    else if (signature->parameter_count != binding->function->parameter_count)
        fail(simulator->context, NOWHERE,
             "@%.*s is declared with %u parameter%s, but its host function has %u",
             TEXT_FORMAT(binding->name), signature->parameter_count,
             signature->parameter_count == 1 ? "" : "s", binding->function->parameter_count);
}

static void fill_program_page(void *user, Page *page)
{
    Simulator *simulator = user;
    if (!cpu_fill_stack_page(&simulator->cpu, page))
        linked_fill_page(&simulator->program, page);
}

static bool choose_cpu(Simulator *simulator)
{
    const Target *target = simulator->cpu.target;
    const char *name = simulator->options.cpu;
    const FeatureName *model = find_feature(target, text_of(name));
    if (model && model->is_cpu) {
        simulator->cpu.features = model->implied;
        return true;
    }
    return !*name || fail(simulator->context, NOWHERE, "%s has no cpu '%s'", target->name, name);
}

static bool start_processor(Simulator *simulator)
{
    const gisel_simulator_options *options = &simulator->options;
    const Target *target = simulator->cpu.target;
    simulator->memory.fill = fill_program_page;
    simulator->memory.user = simulator;
    simulator->host = (Host){&simulator->memory, target->convention,          options->output,
                             options->user,      simulator->machine.features, options->input};
    if (!cpu_begin(&simulator->cpu, &simulator->program, &simulator->host))
        return false;
    cpu_place_frames(&simulator->cpu, FRAMES_START,
                     options->stack_size ? options->stack_size : DEFAULT_FRAME_BYTES, MOST_FRAMES);
    return choose_cpu(simulator);
}

bool simulator_link(Simulator *simulator)
{
    if (!simulator_begin(simulator))
        return false;
    LinkedProgram *program = &simulator->program;
    const Target *target = simulator->cpu.target;
    if (simulator->is_linked)
        return simulator->can_run || fail(simulator->context, NOWHERE, "the program has failed to link");
    if (!program->objects.count && simulator->loading_error)
        return fail_again(simulator->context, simulator->loading_error);
    if (!program->objects.count)
        return fail(simulator->context, NOWHERE, "the simulator has no program; add a module or an object");
    if (simulator->has_idle_rules && !simulator->has_module)
        return fail(simulator->context, NOWHERE,
                    "-rules applies to IR and MIR, but the inputs are objects; give it to gisel instead");
    simulator->is_linked = true;
    *program = (LinkedProgram){&simulator->arena,
                               target,
                               program->objects,
                               can_import,
                               simulator,
                               NULL_AREA_END,
                               .module = &simulator->machine};
    if (!link_objects(program) || !start_processor(simulator))
        return false;
    simulator->bindings = ARENA_ARRAY(&simulator->arena, ImportBinding, program->imports.count);
    for (uint32_t i = 0; i < program->imports.count && !simulator->context->failed; i++) {
        simulator->bindings[i] = bind_import(simulator, program->imports.items[i]);
        check_host_function(simulator, &simulator->bindings[i]);
        host_define_variable(&simulator->host, program->imports.items[i],
                             program->imports_start + (uint64_t)i * IMPORT_SPACING);
    }
    simulator->can_run = !simulator->context->failed;
    return simulator->can_run;
}

void put_code_address(Buffer *out, const Simulator *simulator, uint64_t address)
{
    const Placement *symbol = linked_symbol_near(&simulator->program, address);
    Text import = linked_import_name(&simulator->program, address);
    if (import.length)
        put_text(out, import);
    else if (is_numbered_callee(address))
        put_format(out, "helper %u", (uint32_t)address);
    else if (symbol)
        put_format(out, "%.*s+0x%llx", TEXT_FORMAT(symbol->name),
                   (unsigned long long)(address - symbol->address));
    else
        put_format(out, "0x%llx", (unsigned long long)address);
}

/* Names the symbol nearest to the last refused access. */
static void put_missed_symbol(Buffer *out, const Simulator *simulator)
{
    const LinkedProgram *program = &simulator->program;
    uint64_t address = simulator->memory.fault.address;
    Text import = linked_import_name(&simulator->program, address);
    const Placement *symbol = linked_symbol_near(program, address);
    if (symbol)
        put_format(out, ", at offset %llu of %.*s, which has %llu byte%s",
                   (unsigned long long)(address - symbol->address), TEXT_FORMAT(symbol->name),
                   (unsigned long long)symbol->size, symbol->size == 1 ? "" : "s");
    else if (import.length)
        put_format(out, ", in %.*s, which no object defines", TEXT_FORMAT(import));
}

static ElfLine position_of(const Placement *placement, uint64_t address)
{
    const ElfSection *section = placement->section;
    uint32_t count = section->lines.count;
    while (count && section->lines.items[count - 1].offset > address - section->address)
        count--;
    return count ? section->lines.items[count - 1] : (ElfLine){0};
}

bool simulator_report(Simulator *simulator)
{
    Cpu *cpu = &simulator->cpu;
    Buffer message = buffer_make(simulator->context);
    const Placement *section =
        cpu_is_in_code(cpu, cpu->current) ? linked_section_near(&simulator->program, cpu->current) : NULL;
    if (section) {
        put_format(&message, "%s, at ", section->object->name);
        put_code_address(&message, simulator, cpu->current);
        Text callee = cpu->ending == FAULTED ? linked_import_name(&simulator->program, cpu->pc) : TEXT("");
        put_format(&message, "%s%.*s: ", callee.length ? ", calling " : "", TEXT_FORMAT(callee));
    }
    put_string(&message, buffer_string(&cpu->reason));
    if (simulator->memory.fault.size)
        put_missed_symbol(&message, simulator);
    if (section) {
        put_string(&message, ": ");
        put_instruction_at(&message, cpu, cpu->current);
    }
    ElfLine position = section ? position_of(section, cpu->current) : (ElfLine){0};
    report_in(simulator->context, GISEL_ERROR, position.line ? position.file : NULL, position.line,
              position.column, buffer_string(&message));
    buffer_release(&message);
    return false;
}

void gisel_simulator_fail(gisel_simulator *simulator, const char *message)
{
    if (!simulator_begin(simulator))
        return;
    if (!simulator->depth) {
        fail(simulator->context, NOWHERE, "%s", message ? message : "");
        return;
    }
    cpu_stop(&simulator->cpu, FAULTED, "%s", message ? message : "");
    simulator_report(simulator);
}

uint64_t gisel_simulator_steps(const gisel_simulator *simulator)
{
    return simulator ? simulator->cpu.steps : 0;
}

uint64_t gisel_simulator_address(gisel_simulator *simulator, const char *symbol)
{
    if (!simulator_link(simulator))
        return 0;
    uint64_t address = linked_address(&simulator->program, text_of(symbol));
    if (!address)
        fail(simulator->context, NOWHERE, "the program does not define %s", symbol ? symbol : "");
    return address;
}

uint64_t gisel_simulator_allocate(gisel_simulator *simulator, size_t size)
{
    if (!simulator_link(simulator))
        return 0;
    uint64_t address = host_allocate(&simulator->host, size);
    if (!address)
        fail(simulator->context, NOWHERE, "the program's heap has no room for %zu bytes", size);
    return simulator->context->failed ? 0 : address;
}

static bool may_access(Simulator *simulator, uint64_t address, const void *bytes, size_t count,
                       unsigned right)
{
    if (!simulator_link(simulator) || !is_list_given(simulator->context, bytes, count, "the bytes"))
        return false;
    if (!simulator->depth)
        cpu_reset(&simulator->cpu);
    return cpu_allows(&simulator->cpu, address, count, right) || simulator_report(simulator);
}

bool gisel_simulator_read(gisel_simulator *simulator, uint64_t address, void *bytes, size_t count)
{
    if (!may_access(simulator, address, bytes, count, MAY_READ))
        return false;
    memory_peek(&simulator->memory, address, count, bytes, NULL);
    return true;
}

bool gisel_simulator_write(gisel_simulator *simulator, uint64_t address, const void *bytes, size_t count)
{
    if (!may_access(simulator, address, bytes, count, MAY_WRITE))
        return false;
    memory_poke(&simulator->memory, address, count, bytes, NULL);
    return true;
}
