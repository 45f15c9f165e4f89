/* The words of MIR that the reader and the printer share. */
#ifndef MIR_TEXT_SYNTAX_H
#define MIR_TEXT_SYNTAX_H

#include "mir/text/field.h"

/* What a YAML key stands for. */
typedef enum KeyRole {
    KEY_KEPT,     /* Nothing that gisel uses: it is printed as it was read. */
    KEY_POSITION, /* Likewise, but it counts instructions, so it is dropped once a pass has run. */
    KEY_FLAG,     /* The bool at `offset` in the Function. */
    KEY_NAME,
    KEY_ALIGNMENT,
    KEY_NO_PHIS,
    KEY_IS_SSA,
    KEY_NO_VIRTUAL_REGISTERS,
    KEY_HAS_FAKE_USES,
    KEY_REGISTERS,
    KEY_LIVE_INS,
    KEY_FRAME,
    KEY_FIXED_STACK,
    KEY_STACK,
    KEY_CONSTANTS,
    KEY_JUMP_TABLES,
    KEY_BODY,
    KEY_LARGEST_ALIGNMENT,
    KEY_FRAME_SIZE,
    KEY_ADJUSTS_STACK,
    KEY_STACK_PROTECTOR,
} KeyRole;

typedef struct Key {
    Text name;
    Text fallback; /* The value of a key that is left out. If this is empty, llc leaves it out as well. */
    KeyRole role;
    size_t offset;
} Key;

enum { MOST_KEYS = 48 };

/* Each is in llc's order, and ends with an empty name. The last has the keys that end a stack object. */
extern const Key function_keys[], frame_keys[], object_keys[];

typedef struct FlagName {
    Text name;
    unsigned flag;
} FlagName;

/* Likewise. */
extern const FlagName instruction_flag_names[], register_flag_names[], access_flag_names[];
/* Indexed by Ordering. */
extern const Text ordering_names[ORDERING_SEQUENTIAL + 1];

/* What llc takes as part of a name after `%` or `bb.0.`. */
static inline bool is_name_character(char character)
{
    return (unsigned)((character | 0x20) - 'a') < 26 || is_digit(character) || character == '_' ||
           character == '.' || character == '-' || character == '$';
}

/* Empty if no name starts there. */
static inline Text word_at(const char *start)
{
    const char *end = start;
    while (is_name_character(*end))
        end++;
    return text_between(start, end);
}

/* Its class, or else its bank, or else `_`. */
static inline Text register_constraint_name(const Target *target, const VirtualRegister *info)
{
    return info->class_id ? target->classes.items[info->class_id].name
           : info->bank   ? target->banks.items[info->bank].name
                          : TEXT("_");
}

/* Whether an immediate in this position is written as %subreg.name. */
bool is_subregister_position(Opcode opcode, uint32_t position);
/* The probability of each of `count` equally likely edges. */
uint32_t uniform_probability(uint32_t count);
/* The successors that a block has when its text lists none: the blocks that it names, then the next one if
 * control falls through. `marks` has a zeroed entry for each block id, and serves one call for each block.
 * `successors` has room for every block. Returns their number. */
uint32_t infer_successors(const Block *block, const Block **marks, Block **successors);

#endif
