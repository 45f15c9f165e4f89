/* The part of <gisel/simulator.h> that needs the list of targets: adding objects and modules. */
#include "exec/simulator/simulator.h"
#include "pipeline/output.h"
#include "pipeline/passes.h"
#include "pipeline/targets.h"
#include "support/caller.h"

static bool is_for(const ElfFile *object, const Target *target)
{
    return object->machine == target->mc->elf_machine &&
           object->is_big_endian == (*target->data_layout == 'E') &&
           object->is_64_bit == (target->convention->word == s64);
}

bool gisel_simulator_add_object(gisel_simulator *simulator, const char *name, const void *bytes, size_t size)
{
    if (!simulator_is_open(simulator) ||
        !is_list_given(simulator->context, bytes, size, "the bytes of an object"))
        return false;
    ElfFile *object = elf_file_read(&simulator->arena, name ? name : "<object>", bytes, size);
    if (!object)
        return false;
    for (size_t i = 0; built_in_target(i); i++)
        if (is_for(object, built_in_target(i)))
            return simulator_load(simulator, object, built_in_target(i));
    return fail(simulator->context, NOWHERE,
                "%s is for ELF machine %u; gisel runs code for " BUILT_IN_TARGETS, object->name,
                object->machine);
}

static const char *name_of_input(const Module *module)
{
    const Source *source = module->ir_text;
    if (!source && module->functions.count)
        source = module->functions.items[0]->source;
    return source ? source->name : "<module>";
}

bool gisel_simulator_add_module(gisel_simulator *simulator, gisel_module *module)
{
    if (!simulator || !module_begin_for(simulator->context, module) || !simulator_is_open(simulator))
        return false;
    Buffer file = buffer_make(simulator->context);
    gisel_output output = {sizeof output, GISEL_FORMAT_ELF, append_to_buffer, &file};
    bool is_added = run_default_pipeline(module, NULL) && gisel_module_write(module, &output) &&
                    gisel_simulator_add_object(simulator, name_of_input(module), file.data, file.length) &&
                    simulator_declare(simulator, module);
    buffer_release(&file);
    return is_added;
}
