/* Parses data layout strings and answers queries, by the rules of LLVM's Language Reference. */
#include "mir/data_layout.h"

/* Floats and vectors need no default rules, because layout_rule aligns them naturally. The columns are kind,
 * key, pointer bits, index bits, ABI alignment and preferred alignment. */
static const LayoutRule defaults[] = {
    {'p', 0, 64, 64, 8, 8}, {'i', 8, 0, 0, 1, 1},  {'i', 16, 0, 0, 2, 2},
    {'i', 32, 0, 0, 4, 4},  {'i', 64, 0, 0, 4, 8}, {'a', 0, 0, 0, 1, 8},
};

/* Returns the position of a rule, or `rule_count` if the layout has none for this kind and key. */
static uint32_t find(const DataLayout *layout, char kind, uint32_t key)
{
    uint32_t i = 0;
    while (i < layout->rule_count && (layout->rules[i].kind != kind || layout->rules[i].key != key))
        i++;
    return i;
}

/* i<size>:<abi>[:<preferred>], likewise f, v and a; p[<space>]:<size>:<abi>[:<preferred>[:<index>]] */
static bool parse_rule(DataLayout *layout, char kind, Text fields)
{
    uint64_t numbers[5] = {0};
    for (size_t i = 0; i < COUNT_OF(numbers) && fields.length; i++) {
        Text field = text_split(&fields, ':');
        if ((field.length && !text_to_unsigned(field, &numbers[i])) || numbers[i] >= 2 * LIMIT_TYPE_BITS)
            return false;
    }
    const uint64_t *alignments = &numbers[kind == 'p' ? 2 : 1];
    LayoutRule rule = {kind, (uint32_t)numbers[0], .alignment = (uint32_t)MAX(alignments[0] / 8, 1)};
    rule.preferred_alignment = MAX(rule.alignment, (uint32_t)alignments[1] / 8);
    if (kind == 'p') {
        rule.bits = (uint32_t)numbers[1];
        rule.index_bits = numbers[4] ? (uint32_t)numbers[4] : rule.bits;
    }
    uint32_t position = find(layout, kind, rule.key);
    if (position == COUNT_OF(layout->rules) || !is_power_of_two(rule.alignment) ||
        !is_power_of_two(rule.preferred_alignment) ||
        (kind == 'p' && (!rule.bits || rule.bits > LIMIT_VALUE_BITS || rule.index_bits > rule.bits)))
        return false;
    layout->rules[position] = rule;
    layout->rule_count = MAX(layout->rule_count, position + 1);
    return true;
}

/* n<size>:<size>... gives the widths in which the machine computes. An unrelated `ni:...` has no number here,
 * and is ignored. */
static void parse_native_widths(DataLayout *layout, Text fields)
{
    for (uint64_t bits; text_to_unsigned(text_split(&fields, ':'), &bits) && bits && bits <= 128;) {
        layout->narrowest_native =
            (uint32_t)(layout->narrowest_native ? MIN(layout->narrowest_native, bits) : bits);
        layout->widest_native = (uint32_t)MAX(layout->widest_native, bits);
    }
}

bool data_layout_parse(DataLayout *layout, Text string)
{
    layout->is_big_endian = false;
    layout->narrowest_native = layout->widest_native = 0;
    layout->rule_count = COUNT_OF(defaults);
    memcpy(layout->rules, defaults, sizeof defaults);
    while (string.length) {
        Text part = text_split(&string, '-');
        if (!part.length)
            return false;
        char kind = part.data[0];
        if (kind == 'e' || kind == 'E') {
            layout->is_big_endian = kind == 'E';
        } else if (strchr("ifvpa", kind)) {
            if (!parse_rule(layout, kind, text_drop(part, 1)))
                return false;
        } else if (kind == 'n') {
            parse_native_widths(layout, text_drop(part, 1));
        } else if (!strchr("mSFPAGs", kind)) { /* Valid specifications that gisel has no use for. */
            return false;
        }
    }
    return true;
}

/* An address space without a rule is like space 0, whose rule is the first. */
static const LayoutRule *pointer_rule(const DataLayout *layout, uint32_t address_space)
{
    uint32_t position = find(layout, 'p', address_space);
    return &layout->rules[position < layout->rule_count ? position : 0];
}

Type layout_pointer_type(const DataLayout *layout, uint32_t address_space)
{
    return GISEL_POINTER(address_space, pointer_rule(layout, address_space)->bits);
}

Type layout_index_type(const DataLayout *layout, Type pointer)
{
    return type_with_element_bits(pointer, pointer_rule(layout, type_address_space(pointer))->index_bits);
}

/* An integer without a rule aligns as the next wider one that has a rule, or else as the widest. */
static const LayoutRule *integer_rule(const DataLayout *layout, uint32_t bits)
{
    const LayoutRule *best = &layout->rules[1];
    for (const LayoutRule *rule = best; rule < layout->rules + layout->rule_count; rule++) {
        bool is_wider = best->key < bits && rule->key > best->key;
        bool is_tighter = rule->key >= bits && rule->key < best->key;
        if (rule->kind == 'i' && (is_wider || is_tighter))
            best = rule;
    }
    return best;
}

LayoutRule layout_rule(const DataLayout *layout, char kind, uint32_t key)
{
    if (kind == 'i')
        return *integer_rule(layout, key);
    if (kind == 'p')
        return *pointer_rule(layout, key);
    uint32_t position = find(layout, kind, key);
    if (position < layout->rule_count)
        return layout->rules[position];
    uint32_t natural = (uint32_t)next_power_of_two(divide_up(key, 8));
    return (LayoutRule){kind, key, .alignment = natural, .preferred_alignment = natural};
}

bool layout_take_alignments(DataLayout *layout, const DataLayout *other)
{
    DataLayout merged = *other;
    merged.is_big_endian = layout->is_big_endian;
    /* Add the pointer rules that only `layout` has. */
    for (const LayoutRule *own = layout->rules; own < layout->rules + layout->rule_count; own++) {
        if (own->kind != 'p' || find(&merged, 'p', own->key) < merged.rule_count)
            continue;
        if (merged.rule_count == COUNT_OF(merged.rules))
            return false;
        merged.rules[merged.rule_count++] = *own;
    }
    /* Where the layouts disagree on the size of a pointer, `layout` wins. */
    for (LayoutRule *rule = merged.rules; rule < merged.rules + merged.rule_count; rule++) {
        const LayoutRule *own = rule->kind == 'p' ? pointer_rule(layout, rule->key) : NULL;
        if (own && (own->bits != rule->bits || own->index_bits != rule->index_bits))
            *rule = (LayoutRule){
                'p', rule->key, own->bits, own->index_bits, own->alignment, own->preferred_alignment};
    }
    *layout = merged;
    return true;
}
