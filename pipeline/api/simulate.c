/* The part of <gisel/simulator.h> that needs the list of targets: adding objects and modules. */
#include "codegen/mc/object.h"
#include "exec/simulator/simulator.h"
#include "pipeline/output.h"
#include "pipeline/passes.h"
#include "pipeline/targets.h"
#include "support/caller.h"

/* Tests whether the target can be simulated, and has the object's machine, byte order and word
 * size. */
static bool is_for(const ElfFile *object, const Target *target)
{
    return simulator_of(target) && object->machine == target->mc->elf_machine &&
           object->is_big_endian == (*target->data_layout == 'E') &&
           object->is_64_bit == (target->convention->word == s64);
}

static const Target *built_in_target_for(const ElfFile *object)
{
    for (size_t i = 0; built_in_target(i); i++)
        if (is_for(object, built_in_target(i)))
            return built_in_target(i);
    return NULL;
}

/* Reads the -rules file into an empty module. The module has the triple of the object's built-in target, if
 * any, for a rule file that extends a target without naming it. */
static void read_rules(Simulator *simulator, const Target *built_in)
{
    Text text =
        built_in ? arena_format(&simulator->arena, "target triple = \"%s\"", built_in->name) : TEXT("");
    gisel_module_options options = {sizeof options, .rules = simulator->options.rules};
    if (!simulator->context->failed)
        simulator->described =
            gisel_module_read(simulator->context, "<rules>", text.data, text.length, &options);
}

/* Returns the target that runs the object: the one that -rules describes if it is a new machine or adds
 * instructions, and else the built-in one. Returns NULL after an error. */
static const Target *target_for(Simulator *simulator, const ElfFile *object)
{
    const Target *built_in = built_in_target_for(object);
    if (simulator->cpu.target && is_for(object, simulator->cpu.target))
        return simulator->cpu.target;
    if (simulator->options.rules && !simulator->described && !(built_in && built_in->simulator))
        read_rules(simulator, built_in);
    const Module *described = simulator->described;
    if (described && is_for(object, described->target) &&
        (described->plain_target != built_in || described->target->opcodes.count != built_in->opcodes.count))
        return described->target;
    simulator->has_idle_rules = simulator->options.rules;
    if (!built_in)
        fail(simulator->context, NOWHERE,
             "%s is for ELF machine %u; gisel runs code for " BUILT_IN_TARGETS
             ", and for a machine that -rules describes",
             object->name, object->machine);
    return simulator->context->failed ? NULL : built_in;
}

static bool add_object(Simulator *simulator, const char *name, const void *bytes, size_t size)
{
    if (!simulator_is_open(simulator) ||
        !is_list_given(simulator->context, bytes, size, "the bytes of an object"))
        return false;
    ElfFile *object = elf_file_read(&simulator->arena, name ? name : "<object>", bytes, size);
    const Target *target = object ? target_for(simulator, object) : NULL;
    return target && simulator_load(simulator, object, target);
}

static const char *name_of_input(const Module *module)
{
    const Source *source = module->ir_text;
    if (!source && module->functions.count)
        source = module->functions.items[0]->source;
    return source ? source->name : "<module>";
}

static ElfSection *section_of(ElfFile *file, const ObjectSymbol *function)
{
    if (function->index)
        return file->symbols[function->index].section;
    for (uint32_t i = 0; i < file->section_count; i++) /* A private function has no symbol. */
        if (text_equal(file->sections[i].name, function->section->name))
            return &file->sections[i];
    return NULL;
}

/* Gives the file that was just loaded from `object` its source positions, for the messages about faults. */
static bool add_lines(Simulator *simulator, const Object *object)
{
    Arena *arena = &simulator->arena;
    ElfFile *file = simulator->program.objects.items[simulator->program.objects.count - 1];
    Text escaped = TEXT(""), name = escaped;
    for (uint32_t i = 0; object->locations.count && i < object->functions.count; i++) {
        const ObjectFunction *function = &object->functions.items[i];
        ElfSection *section = section_of(file, function->symbol);
        if (!section || !ARRAY_PUSH(arena, section->lines, (ElfLine){function->symbol->value}))
            continue;
        for (uint32_t j = 0; j < function->location_count; j++) {
            CodeLocation location = object->locations.items[function->first_location + j];
            SourcePosition position =
                metadata_position(object->module, object_location_node(object, location.debug_location));
            if (position.line && !text_equal(position.file, escaped)) {
                escaped = position.file;
                name = text_copy(arena, text_unescape(arena, escaped));
            }
            ARRAY_PUSH(arena, section->lines,
                       (ElfLine){location.offset, name.data, (unsigned)position.line,
                                 position.line ? (unsigned)position.column : 0});
        }
    }
    return !simulator->context->failed;
}

static bool add_module(Simulator *simulator, Module *module)
{
    if (!module_begin_for(simulator->context, module) || !simulator_is_open(simulator) ||
        !run_default_pipeline(module, NULL))
        return false;
    Buffer file = buffer_make(simulator->context);
    Writer writer;
    writer_begin(&writer, module,
                 &(gisel_output){sizeof(gisel_output), GISEL_FORMAT_ELF, append_to_buffer, &file});
    for (uint32_t i = 0; i < module->functions.count && !module->context->failed; i++)
        writer_add(&writer, module->functions.items[i]);
    bool is_added = writer_complete(&writer) &&
                    add_object(simulator, name_of_input(module), file.data, file.length) &&
                    add_lines(simulator, writer.object) && simulator_declare(simulator, module);
    writer_release(&writer);
    buffer_release(&file);
    return is_added;
}

/* Keeps the first error in loading, for a caller who checks only the call that follows. */
static bool end_loading(Simulator *simulator, bool is_added)
{
    if (!is_added && !simulator->loading_error)
        simulator->loading_error =
            text_copy(&simulator->arena, text_of(gisel_context_error(simulator->context))).data;
    return is_added;
}

bool gisel_simulator_add_object(gisel_simulator *simulator, const char *name, const void *bytes, size_t size)
{
    return simulator && end_loading(simulator, add_object(simulator, name, bytes, size));
}

bool gisel_simulator_add_module(gisel_simulator *simulator, gisel_module *module)
{
    return simulator && end_loading(simulator, add_module(simulator, module));
}
