/* Applies relocations as a description defines them. A relocation's type is that of some bytes of data, or
 * else of an operand field together with a target flag. The flag says which number is meant, and which part
 * of it. */
#include "codegen/mc/encoding.h"
#include "exec/simulator/linker.h"
#include "mir/rewrite/expression.h"

typedef struct RelocationKind {
    const DataRelocation *data;
    const OperandField *field;
    const TargetFlag *flag; /* Entry 0 of the target's flags stands for none. */
} RelocationKind;

/* Finds what a relocation type applies to. If a field has the same type with and without a target flag, the
 * flag takes precedence. */
static RelocationKind find_kind(const Target *target, uint32_t type)
{
    static const TargetFlag whole;
    const TargetMC *mc = target->mc;
    for (uint32_t i = 0; i < mc->data_relocations.count; i++)
        if (mc->data_relocations.items[i].type == type)
            return (RelocationKind){&mc->data_relocations.items[i], NULL, &whole};
    for (uint32_t i = 0; type && i < target->fields.count; i++)
        for (uint32_t flag = MAX(target->operand_flags.count, 1); flag--;)
            if (target->fields.items[i]->relocations[flag] == type)
                return (RelocationKind){NULL, target->fields.items[i],
                                        flag ? &target->operand_flags.items[flag] : &whole};
    return (RelocationKind){.flag = &whole};
}

bool needs_got_entry(const Target *target, uint32_t type)
{
    return !target->simulator && find_kind(target, type).flag->is_in_got;
}

bool is_paired_relocation(const Target *target, uint32_t type)
{
    return !target->simulator && find_kind(target, type).flag->is_paired;
}

/* Appends a GOT entry and returns its address. Relocations do not share entries. */
static uint64_t add_got_entry(LinkedProgram *program, uint64_t value)
{
    unsigned size = type_bytes(program->target->convention->word);
    set_ordered(program->got.bytes + program->got_used, size, program->module->layout.is_big_endian, value);
    program->got_used += size;
    return program->got.address + program->got_used - size;
}

static Text key_of(const uint64_t *address)
{
    return (Text){(const char *)address, sizeof *address};
}

/* Records the pc-relative distance of the instruction at `address`, for the relocation paired with
 * it. */
static void remember_distance(LinkedProgram *program, uint64_t address, uint64_t distance)
{
    uint64_t *pair = arena_duplicate(program->arena, (uint64_t[]){address, distance}, 2 * sizeof address);
    TableEntry *entry = pair ? table_insert(program->arena, &program->distances, key_of(pair)) : NULL;
    if (entry)
        entry->value = pair + 1;
}

static const char *relocate_data(const LinkedProgram *program, const DataRelocation *data,
                                 const RelocationSite *site)
{
    bool is_big_endian = program->module->layout.is_big_endian;
    uint64_t value = data->is_relative ? site->value - site->address : site->value;
    if (data->size > MIN(site->room, sizeof value))
        return "passes the end of its section";
    if (data->accumulates)
        value =
            get_ordered(site->bytes, data->size, is_big_endian) + (data->accumulates < 0 ? 0 - value : value);
    set_ordered(site->bytes, data->size, is_big_endian, value);
    return NULL;
}

/* The bytes from the start of an instruction to the end of the last unit that holds a piece of the field. */
static unsigned reach_of(const TargetMC *mc, const OperandField *field)
{
    unsigned units = 1;
    for (size_t i = 0; i < COUNT_OF(field->pieces); i++)
        units = MAX(units, field->pieces[i].shift / 64U + 1);
    return units * mc->unit;
}

const char *relocate_by_description(LinkedProgram *program, const RelocationSite *site)
{
    const TargetMC *mc = program->target->mc;
    RelocationKind kind = find_kind(program->target, site->type);
    if (kind.data)
        return relocate_data(program, kind.data, site);
    if (!kind.field)
        return site->type ? "is of no type that the description has" : NULL;
    if (!mc->has_explicit_addends || !kind.field->pieces->width)
        return "cannot be applied: the description needs explicit addends, and the bits of the field";
    if (reach_of(mc, kind.field) > site->room)
        return "passes the end of its section";
    uint64_t value = site->value - (kind.flag->is_thread_offset ? THREAD_POINTER : 0);
    if (kind.flag->is_in_got)
        value = add_got_entry(program, value);
    if (kind.flag->is_relative || kind.field->is_relative)
        value -= site->address;
    if (kind.flag->is_relative)
        remember_distance(program, site->address, value);
    if (kind.field->is_relative && !mc->counts_from_start)
        value = (uint64_t)((int64_t)(value - reach_of(mc, kind.field)) / mc->unit);
    if (kind.flag->is_paired) {
        const uint64_t *distance = table_find(&program->distances, key_of(&site->value));
        if (!distance)
            return "names no instruction that has the other part of a distance";
        value = *distance;
    }
    if (kind.flag->function)
        value = (uint64_t)evaluate_on_number(rewrite_nodes(kind.flag->function), (int64_t)value);
    else if (!range_holds(kind.field->range, (int64_t)value))
        return "does not fit its field";
    patch_field(mc, kind.field, (int64_t)value, site->bytes);
    return NULL;
}
