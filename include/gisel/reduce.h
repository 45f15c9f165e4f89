/* The changes that shrink a test case. gisel-reduce searches among them. */
#ifndef GISEL_REDUCE_H
#define GISEL_REDUCE_H

#include <gisel/module.h>

/* Each kind of reduction has some number of sites in a module. */
typedef enum gisel_reduction {
    GISEL_REDUCE_IR_REFERENCES, /* A function forgets its debug information, and its names of IR values. */
    GISEL_REDUCE_EXITS,         /* A block loses its terminators and successors. */
    GISEL_REDUCE_BRANCHES,      /* A branch becomes a jump to one of its successors. */
    GISEL_REDUCE_BLOCKS,        /* A block is merged into its only predecessor. */
    GISEL_REDUCE_INSTRUCTIONS,  /* An instruction is erased. Results that are still used become undefined. */
    GISEL_REDUCE_RESULTS,       /* An instruction is bypassed: its users read one of its sources instead. */
    GISEL_REDUCE_OPERANDS,      /* A source becomes an argument, or flags or an implicit use are dropped. */
} gisel_reduction;

/* Reduces the module's MIR at up to `count` sites from number `first` on, and gives the number of all sites
 * to
 * `*total`, which may be NULL. Blocks that become unreachable are erased too. The result means something
 * else, and may be invalid, which gisel_module_write reports. */
GISEL_API bool gisel_module_reduce(gisel_module *module, gisel_reduction reduction, size_t first,
                                   size_t count, size_t *total);

#endif
