/* Looks up a target's physical registers by their names in assembly text. */
#include "mir/target.h"

#include <strings.h>

static bool is_same_name(Text a, Text b)
{
    return a.length == b.length && a.length && strncasecmp(a.data, b.data, a.length) == 0;
}

Register find_assembly_register(const Target *target, Text name, uint32_t bits)
{
    Register best = NO_REGISTER;
    uint32_t best_bits = 0;
    for (uint32_t i = 1; i < target->registers.count; i++) {
        const PhysicalRegister *reg = &target->registers.items[i];
        /* The stem is the name up to the first underscore: f10 for f10_d. */
        Text suffix = reg->name, stem = text_split(&suffix, '_');
        uint32_t own_bits = target->classes.items[reg->class_id].bits;
        bool is_alias = reg->assembly_name &&
                        (is_same_name(name, text_of(reg->assembly_name)) || is_same_name(name, stem));
        if (is_same_name(name, reg->name) || (is_alias && own_bits == bits))
            return PHYSICAL(i);
        if (is_alias && own_bits > best_bits) {
            best = PHYSICAL(i);
            best_bits = own_bits;
        }
    }
    return best;
}
