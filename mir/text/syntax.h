/* The syntax of MIR that the reader and the printer share. */
#ifndef MIR_TEXT_SYNTAX_H
#define MIR_TEXT_SYNTAX_H

#include "mir/text/field.h"

/* How the reader and the printer treat a YAML key. Most roles belong to a single key. */
typedef enum KeyRole {
    KEY_KEPT,     /* gisel does not use the value, and prints it as it was read. */
    KEY_POSITION, /* Likewise, but the value holds instruction positions, so any pass invalidates it. */
    KEY_FLAG,     /* The value is the bool at `offset` in the Function. */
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

typedef struct YamlKey {
    Text name;
    Text fallback; /* The default value. If this is empty, llc does not print the key without a value. */
    KeyRole role;
    size_t offset;
} YamlKey;

enum { MOST_KEYS = 48 };

/* The keys of a function, of its frameInfo, and the trailing keys of a stack object. Each table is in llc's
 * order, and ends with an empty name. */
extern const YamlKey function_keys[], frame_keys[], object_keys[];

typedef struct FlagName {
    Text name;
    unsigned flag;
} FlagName;

/* Each table is in llc's order, and ends with an empty name. */
extern const FlagName instruction_flag_names[], register_flag_names[], access_flag_names[];
/* Indexed by Ordering. */
extern const Text ordering_names[ORDERING_SEQUENTIAL + 1];

/* Tests whether llc takes the character as part of a name after `%` or `bb.0.`. */
static inline bool is_name_character(char character)
{
    /* The table is ASCII in rows of 32, with a blank for each character that names do not have. */
    static const char name_characters[UINT8_MAX + 1] = "                                "
                                                       "    $        -. 0123456789      "
                                                       " ABCDEFGHIJKLMNOPQRSTUVWXYZ    _"
                                                       " abcdefghijklmnopqrstuvwxyz     ";
    return name_characters[(uint8_t)character] > ' ';
}

/* Returns the run of name characters at `start`, which may be empty. */
static inline Text word_at(const char *start)
{
    const char *end = start;
    while (is_name_character(*end))
        end++;
    return text_between(start, end);
}

/* Returns the name of the register's class, or else of its bank, or else `_`. */
static inline Text register_constraint_name(const Target *target, const VirtualRegister *info)
{
    if (info->class_id)
        return target->classes.items[info->class_id].name;
    return info->bank ? target->banks.items[info->bank].name : TEXT("_");
}

/* Tests whether an immediate in this position is written as %subreg.name. */
bool is_subregister_position(Opcode opcode, uint32_t position);
/* Returns the probability, out of 2^31, of each of `count` equally likely edges. */
uint32_t uniform_probability(uint32_t count);
/* Computes the successors of a block whose text lists none: the blocks that its instructions name, and then
 * the next block if control falls through. Returns their number. `successors` must have room for every block.
 * `marks`, indexed by block id, starts zeroed and can be reused for one call on each block. */
uint32_t infer_successors(const Block *block, const Block **marks, Block **successors);

#endif
