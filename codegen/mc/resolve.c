/* Resolves an object once all code and data are emitted. Each fixup whose value is known is patched into its
 * section, and each other fixup becomes a relocation. Then the symbol table is built. */
#include "codegen/mc/expression.h"
#include "mir/rewrite/expression.h"

/* The message names the function and the section offset, since the fixup may have no place in the input. */
REPORTS_LIKE_PRINTF(3) static bool fail_at_fixup(Object *object, const Fixup *fixup, const char *format, ...)
{
    Buffer message = buffer_make(object->context);
    for (uint32_t i = 0; i < object->functions.count; i++) {
        const ObjectFunction *function = &object->functions.items[i];
        if (function->symbol->section == object->section &&
            fixup->offset - function->symbol->value < function->symbol->size)
            put_format(&message, "in function @%.*s: ", TEXT_FORMAT(function->source->spelling));
    }
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&message, format, arguments);
    va_end(arguments);
    object_fail(object, "%s, at %.*s+%u", buffer_string(&message), TEXT_FORMAT(object->section->name),
                fixup->offset);
    buffer_release(&message);
    return false;
}

/* Returns NULL for a fixup in data. */
static const OperandField *fixup_field(const Object *object, const Fixup *fixup)
{
    return fixup->field ? object->mc->fields.items[fixup->field - 1] : NULL;
}

/* Writes `value` into the bytes of the fixup. Fails if the value does not fit. */
static bool patch(Object *object, const Fixup *fixup, int64_t value)
{
    uint8_t *bytes = (uint8_t *)object->section->bytes.data + fixup->offset;
    const OperandField *field = fixup_field(object, fixup);
    bool fits =
        field ? fixup->modifier || range_holds(field->range, value) : fits_in_bytes(value, fixup->size);
    if (!fits)
        return fail_at_fixup(object, fixup, "the %s %lld is out of range",
                             field && field->is_relative ? "distance" : "value", (long long)value);
    if (fixup->modifier) {
        const Rewrite *part = object->module->target->operand_flags.items[fixup->modifier].function;
        value = evaluate_on_number(rewrite_nodes(part), value);
    }
    if (field)
        patch_field(object->mc, field, value, bytes);
    else
        store_number(object, bytes, (uint64_t)value, fixup->size);
    return true;
}

/* Patches a PC-relative field of the instruction at offset `from`, so that it leads to offset `to`. */
static bool patch_distance(Object *object, const Fixup *fixup, uint64_t from, uint64_t to)
{
    if (object->mc->counts_from_start)
        return patch(object, fixup, (int64_t)(to - from));
    int64_t bytes = (int64_t)(to - from - fixup->size), unit = object->mc->unit;
    if (bytes & (unit - 1))
        return fail_at_fixup(object, fixup, "a jump leads into the middle of an instruction");
    return patch(object, fixup, bytes >> floor_log2((uint64_t)unit));
}

/* Whether a relocation against a symbol is to name the symbol's section and an offset instead. */
static bool relocates_against_section(const Object *object, MCValue value)
{
    const ObjectSymbol *symbol = value.plus;
    if (!symbol->section || symbol->binding != STB_LOCAL)
        return false;
    if (symbol->is_transient)
        return true;
    /* A linker may move the pieces of a mergeable section apart, so an offset from one needs its symbol. */
    uint32_t flags = symbol->section->flags;
    bool needs_symbol = (flags & SHF_TLS) || ((flags & SHF_MERGE) && value.addend);
    if (needs_symbol && symbol->name.length)
        return false;
    return symbol->is_temporary || !object->mc->has_explicit_addends;
}

/* Makes the fixup a relocation of this type. Without explicit addends, the addend goes into the bytes. */
static bool relocate(Object *object, Fixup *fixup, MCValue value, uint8_t type)
{
    if (fixup->modifier && object->mc->flags.items[fixup->modifier].needs_symbol && !value.plus->is_transient)
        object_keep_label(object, value.plus);
    else if (relocates_against_section(object, value))
        value = (MCValue){value.plus->section->symbol, NULL,
                          (int64_t)((uint64_t)value.addend + value.plus->value)};
    value.plus->is_referenced = true;
    fixup_set_value(object, fixup, value);
    fixup->relocation = type;
    if (object->mc->has_explicit_addends)
        return true;
    const OperandField *field = fixup_field(object, fixup);
    if (!field)
        return patch(object, fixup, value.addend);
    if (field->is_relative)
        return patch_distance(object, fixup, 0, (uint64_t)value.addend);
    if (!value.addend && !fixup->modifier) /* The encoder has left the field at zero. */
        return true;
    /* A loader reads the addend from the first piece of the field alone. */
    unsigned width = field->pieces[0].width;
    if (!fits_signed(value.addend, width))
        return fail_at_fixup(object, fixup, "the offset %lld from a symbol is out of range",
                             (long long)value.addend);
    return patch(object, fixup, (int64_t)((uint64_t)value.addend & low_mask(width)));
}

static uint8_t data_relocation_type(const TargetMC *mc, const ObjectSymbol *symbol, unsigned size)
{
    return mc->data_relocation ? mc->data_relocation(symbol, size) : find_data_relocation(mc, size, false);
}

/* Patches the fixup if its value is known, and otherwise makes it a relocation. */
static bool resolve_fixup(Object *object, Fixup *fixup)
{
    MCValue value = fixup_value(fixup);
    const OperandField *field = fixup_field(object, fixup);
    object->source_offset = fixup->source_offset;
    if ((value.minus || symbol_extras(value.plus).definition) && !expression_evaluate(object, &value))
        return false;
    uint8_t relative_type = field || !value.minus ? 0 : find_data_relocation(object->mc, fixup->size, true);
    if (value.minus && value.plus && value.minus->section == object->section && relative_type)
        return relocate(object, fixup,
                        (MCValue){value.plus, NULL,
                                  (int64_t)((uint64_t)value.addend + fixup->offset - value.minus->value)},
                        relative_type);
    if (value.minus)
        return fail_at_fixup(object, fixup, "no relocation can subtract the address of '%.*s'",
                             TEXT_FORMAT(value.minus->name));
    const ObjectSymbol *symbol = value.plus;
    if (!symbol)
        return patch(object, fixup, value.addend);
    if (symbol->is_temporary && !symbol->is_defined)
        return fail_at_fixup(object, fixup, "the label '%.*s' is not defined", TEXT_FORMAT(symbol->name));
    uint8_t type =
        field ? field->relocations[fixup->modifier] : data_relocation_type(object->mc, symbol, fixup->size);
    /* The linker may replace a global symbol, so a jump to one stays a relocation if the field has any. */
    bool is_final_target = !type || symbol->binding == STB_LOCAL;
    if (field && field->is_relative && symbol->section == object->section && is_final_target)
        return patch_distance(object, fixup, fixup->offset, symbol->value + (uint64_t)value.addend);
    if (type)
        return relocate(object, fixup, value, type);
    if (!field)
        return fail_at_fixup(object, fixup, "no relocation can put the address of '%.*s' into %u bytes",
                             TEXT_FORMAT(symbol->name), fixup->size);
    return fail_at_fixup(object, fixup,
                         field->is_relative ? "a jump cannot reach '%.*s', which is not in its section"
                                            : "no relocation can put the address of '%.*s' into this operand",
                         TEXT_FORMAT(symbol->name));
}

/* Resolves the current section's fixups from `first` on, and drops those that need no relocation. Unless
 * `is_final`, only the fixups against transient labels are resolved. */
static bool resolve_fixups(Object *object, uint32_t first, bool is_final)
{
    Section *section = object->section;
    uint32_t count = fixup_count(section), kept = first;
    for (uint32_t i = first; i < count; i++) {
        Fixup *fixup = fixup_at(section, i);
        const ObjectSymbol *symbol = fixup_value(fixup).plus;
        bool is_due = is_final ? !fixup->relocation : symbol && symbol->is_transient;
        if (is_due && !resolve_fixup(object, fixup))
            return false;
        if (!is_due || fixup->relocation)
            *fixup_at(section, kept++) = *fixup;
    }
    section->fixups.length = kept * sizeof(Fixup);
    section->listed_fixups = MIN(section->listed_fixups, kept);
    return true;
}

void object_resolve_branches(Object *object, Section *code, uint32_t first_fixup)
{
    Section *current = object->section;
    object->section = code;
    resolve_fixups(object, first_fixup, false);
    object->section = current;
}

static bool is_in_table(const ObjectSymbol *symbol)
{
    if (symbol_extras(symbol).signed_group)
        return true;
    if (symbol->is_temporary || symbol->type == STT_SECTION)
        return symbol->is_referenced && symbol->section;
    return symbol->is_referenced || symbol->is_defined || symbol->is_common;
}

/* ELF wants local symbols before the others, so there are two rounds. An undefined symbol becomes global. */
static void make_symbol_table(Object *object)
{
    if (!ARRAY_RESERVE(&object->arena, object->symbol_table, object->symbols.count))
        return;
    for (int is_local_round = 1; is_local_round >= 0; is_local_round--) {
        for (uint32_t i = 0; i < object->symbols.count; i++) {
            ObjectSymbol *symbol = object->symbols.items[i];
            if (is_only_a_signature(symbol))
                symbol->binding = STB_LOCAL;
            else if (!symbol->is_defined && symbol->binding == STB_LOCAL)
                symbol->binding = STB_GLOBAL;
            if (symbol->section && (symbol->section->flags & SHF_TLS) && symbol->type != STT_SECTION)
                symbol->type = STT_TLS;
            if (is_in_table(symbol) && (symbol->binding == STB_LOCAL) == is_local_round) {
                object->symbol_table.items[object->symbol_table.count++] = symbol;
                symbol->index = object->symbol_table.count;
            }
        }
    }
}

bool object_resolve(Object *object)
{
    if (!evaluate_definitions(object))
        return false;
    for (uint32_t i = 0; i < object->sections.count; i++) {
        object->section = object->sections.items[i];
        if (!resolve_fixups(object, 0, true))
            return false;
    }
    make_symbol_table(object);
    return !object->context->failed;
}
