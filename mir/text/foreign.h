/* A foreign target is one that gisel has no description of. Its tables of opcodes, registers and so on start
 * empty, and the MIR reader adds each name that it meets, so that it can read any target's MIR. */
#ifndef MIR_TEXT_FOREIGN_H
#define MIR_TEXT_FOREIGN_H

#include "mir/function.h"

typedef struct ForeignTarget ForeignTarget;

typedef enum NameKind {
    NAME_OPCODE,
    NAME_REGISTER,
    NAME_CLASS,
    NAME_BANK,
    NAME_SUBREGISTER,
    NAME_OPERAND_FLAG,
    NAME_KIND_COUNT,
} NameKind;

/* The bits of ForeignCalls.traits. They set a Convention's aligns_pairs, has_structured_va_list and
 * has_predicated_calls.
 */
enum { ALIGNS_PAIRS = 1, STRUCTURED_VA_LIST = 2, PREDICATED_CALLS = 4 };

/* The names of the registers and opcodes of a foreign target's default convention. Lists of registers are
 * separated by spaces. */
typedef struct ForeignCalls {
    const char *arguments, *results, *stack_pointer;
    const char *call, *indirect_call, *ret, *register_mask;
    unsigned traits;
} ForeignCalls;

/* `guess_properties` gives the properties of each new opcode from its name. Returns NULL without memory. */
const Target *foreign_target_create(Module *module, const char *name, const char *data_layout,
                                    const ForeignCalls *calls,
                                    uint16_t (*guess_properties)(const char *opcode));
/* Adds a name, which must end in a NUL and outlive the module. Returns its index in the table (for an opcode,
 * the Opcode), or 0 when memory runs out. */
uint32_t foreign_add(ForeignTarget *foreign, NameKind kind, Text name);
/* Marks the opcode as a terminator, because an instruction with it has a block operand. */
void foreign_note_branch(ForeignTarget *foreign, Opcode opcode);
/* Tests whether the function names only registers of the default convention. If not, its MIR was written for
 * the platform's ABI. */
bool follows_default_convention(const Function *function);
/* Gives the foreign target the features and the combines of a description. */
void foreign_take_rewrites(ForeignTarget *foreign, const Target *described);

#endif
