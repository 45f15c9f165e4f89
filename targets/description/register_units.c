/* Derives the register allocator's view of the classes. The registers of one bank that have the same number
 * overlap, and share a unit. */
#include "targets/description/reader.h"

/* Returns the class that first listed the register. */
static const RegisterClass *first_class(const Target *target, uint32_t reg)
{
    return &target->classes.items[target->registers.items[reg].class_id];
}

/* Returns the narrowest class with `moves` that holds a value of this class, or 0. */
static unsigned find_move_class(const Target *target, unsigned class_id)
{
    const RegisterClass *classes = target->classes.items, *own = &classes[class_id];
    if (own->copy || !own->bank)
        return own->copy && own->bank ? class_id : 0;
    unsigned best = 0;
    for (unsigned i = 1; i < target->classes.count; i++)
        if (classes[i].copy && classes[i].bank == own->bank && classes[i].bits >= own->bits &&
            (!best || classes[i].bits < classes[best].bits))
            best = i;
    return best;
}

/* A hardware register: all the names that share a unit. */
typedef struct HardwareRegister {
    uint32_t bank, number;
    uint8_t use; /* A RegisterUse. */
    uint8_t unit;
} HardwareRegister;

typedef ARRAY(HardwareRegister) HardwareList;

/* Returns the entry for a register, which is added in the order of banks and numbers if it is new. Returns
 * NULL for a register in no bank, and without memory. */
static HardwareRegister *find_hardware(Description *d, HardwareList *list, uint32_t reg)
{
    HardwareRegister wanted = {first_class(&d->target, reg)->bank, d->target.registers.items[reg].number,
                               REGISTER_ALLOCATABLE};
    uint32_t at = 0;
    while (at < list->count &&
           (list->items[at].bank < wanted.bank ||
            (list->items[at].bank == wanted.bank && list->items[at].number < wanted.number)))
        at++;
    if (at < list->count && list->items[at].bank == wanted.bank && list->items[at].number == wanted.number)
        return &list->items[at];
    if (!wanted.bank || !ARRAY_PUSH(d->arena, *list, wanted))
        return NULL;
    memmove(&list->items[at + 1], &list->items[at], (list->count - 1 - at) * sizeof wanted);
    list->items[at] = wanted;
    return &list->items[at];
}

/* Returns the unit of each register, or NULL after an error. */
static uint8_t *assign_units(Description *d)
{
    const Target *target = &d->target;
    TargetCodegen *codegen = &d->codegen;
    HardwareList list = {0};
    for (uint32_t i = 1; i < target->registers.count; i++) {
        HardwareRegister *hardware = find_hardware(d, &list, i);
        const PhysicalRegister *reg = &target->registers.items[i];
        uint8_t use = find_move_class(target, reg->class_id) ? reg->use : (uint8_t)REGISTER_RESERVED;
        if (hardware)
            hardware->use = MAX(hardware->use, use);
    }
    /* If there are too few units, the last reserved registers get none, and passes treat them like the flags
     * register. */
    const HardwareRegister *essential[] = {
        find_hardware(d, &list, physical_number(d->convention.stack_pointer)),
        find_hardware(d, &list, physical_number(codegen->frame.return_address))};
    uint32_t count = list.count;
    for (unsigned use = REGISTER_RESERVED; use <= REGISTER_INVARIANT; use++) {
        for (uint32_t i = list.count; i-- && count > UNIT_COUNT;) {
            HardwareRegister *hardware = &list.items[i];
            if (hardware->use == use && hardware != essential[0] && hardware != essential[1]) {
                hardware->unit = NO_UNIT;
                count--;
            }
        }
    }
    uint8_t *units = ARENA_ARRAY(d->arena, uint8_t, target->registers.count);
    if (count > UNIT_COUNT)
        fail(d->context, d->places[SECTION_classes],
             "the register allocator takes at most %d registers, besides reserved ones", UNIT_COUNT);
    if (d->context->failed)
        return NULL;
    codegen->allocatable = codegen->invariant = 0;
    for (uint32_t i = 0, next = 0; i < list.count; i++) {
        HardwareRegister *hardware = &list.items[i];
        hardware->unit = (uint8_t)(hardware->unit == NO_UNIT ? NO_UNIT : next++);
        codegen->allocatable |= hardware->use == REGISTER_ALLOCATABLE ? unit_bit(hardware->unit) : 0;
        codegen->invariant |= hardware->use == REGISTER_INVARIANT ? unit_bit(hardware->unit) : 0;
    }
    for (uint32_t i = 0; i < target->registers.count; i++) {
        const HardwareRegister *hardware = find_hardware(d, &list, i);
        units[i] = hardware ? hardware->unit : NO_UNIT;
    }
    return units;
}

static RegSet units_of(const TargetCodegen *codegen, const Register *registers, uint32_t count)
{
    RegSet units = 0;
    for (uint32_t i = 0; i < count; i++)
        units |= unit_bit(unit_of(codegen, registers[i]));
    return units;
}

/* Computes a class's units. If several registers of one size share a unit, the allocator uses the last. A
 * class without members has the units of its bank. */
static ClassUnits describe_class(const Description *d, unsigned class_id)
{
    const Target *target = &d->target;
    const RegisterClass *own = &target->classes.items[class_id];
    ClassUnits described = {units_of(&d->codegen, own->members.items, own->members.count),
                            .move_class = (uint8_t)find_move_class(target, class_id),
                            .subregister_class = (uint8_t)class_id};
    for (uint32_t i = 1; i < target->registers.count; i++) {
        const RegisterClass *owner = first_class(target, i);
        RegUnit unit = unit_of(&d->codegen, PHYSICAL(i));
        if (unit == NO_UNIT || owner->bank != own->bank)
            continue;
        described.bank_units |= unit_bit(unit);
        if (owner->bits == own->bits || !described.registers[unit])
            described.registers[unit] = PHYSICAL(i);
        if (owner->bits < own->bits)
            described.subregister_class = (uint8_t)target->registers.items[i].class_id;
    }
    described.units = own->members.count ? described.units : described.bank_units;
    return described;
}

void finish_registers(Description *d)
{
    const Target *target = &d->target;
    TargetCodegen *codegen = &d->codegen;
    ClassUnits *classes = ARENA_ARRAY(d->arena, ClassUnits, target->classes.count);
    const uint8_t *units = assign_units(d);
    SavedRegisters *saved = ARENA_ARRAY(d->arena, SavedRegisters, codegen->frame.also_saved.count);
    if (d->context->failed)
        return;
    codegen->units.items = units;
    codegen->units.count = target->registers.count;
    codegen->classes.items = classes;
    codegen->classes.count = target->classes.count;
    codegen->word_class = 1;
    codegen->word_bytes = target->classes.items[1].bits / 8U;
    codegen->has_one_move_class = true;
    for (unsigned i = 1; i < target->classes.count; i++)
        classes[i] = describe_class(d, i);
    for (ClassUnits *at = classes + 1; at < classes + target->classes.count; at++) {
        /* The operands of one instruction can exhaust a small class. The allocator checks for that only in
         * instructions that are `is_constrained`, so such a class counts as restricted. */
        bool is_small = __builtin_popcountll(at->units & codegen->allocatable) <= MOST_TARGET_OPERANDS;
        at->is_restricted = is_small || (classes[at->move_class].units & codegen->allocatable & ~at->units);
        codegen->has_one_move_class &= at->move_class <= codegen->word_class;
    }
    codegen->call_clobbers = codegen->allocatable & ~units_of(codegen, d->convention.callee_saved.items,
                                                              d->convention.callee_saved.count);
    for (uint32_t i = 0; i < codegen->frame.also_saved.count; i++) {
        saved[i] = codegen->frame.also_saved.items[i];
        saved[i].units = units_of(codegen, saved[i].registers.items, saved[i].registers.count);
    }
    codegen->frame.also_saved.items = codegen->frame.also_saved.count ? saved : NULL;
}
