/* The rewrite language, in parsed form. docs/rewrites.md describes the text.
 *
 *     gpr: G_ADD(x, c:s12) if c != 0 -> ADDI(x, c)
 *
 * A combine has generic opcodes on the right, and a pattern has the target's. An instruction's `means` is
 * written like a right side. The model is the Go compiler's .rules files.
 *
 * Trees and expressions are arrays of nodes in prefix order. Nodes and rewrites hold no ordinary pointers, so
 * the tables that the build prints for them need no relocation. */
#ifndef MIR_REWRITE_TREE_H
#define MIR_REWRITE_TREE_H

#include "mir/target.h"
#include "support/relative.h"

enum { MOST_VARIABLES = 24, MOST_TREE_DEPTH = 8 };

typedef enum TreeKind {
    /* An `opcode` and its sources. It may have `flags`, `memory_bits`, and a type: `bits`, or that of the
     * variable `number`. On the left, `variable` names the result. In a pattern's right side the result has
     * `class_id`. */
    TREE_INSTRUCTION,
    TREE_NUMBER, /* A `number` or a condition. On the left it matches that constant. */

    /* Only on the left. Each binds `variable`, except TREE_SAME. */
    TREE_ANY,      /* Any operand. With a `class_id`, a register of that class. */
    TREE_SAME,     /* The operand that `variable` is bound to already. */
    TREE_CONSTANT, /* A constant that fits `range`. */
    TREE_ADDRESS,  /* A register or stack object, plus an offset that fits `range` and binds the variable
                      `number`. */

    /* Only on the right. */
    TREE_VARIABLE, /* The operand that `variable` is bound to, with a subregister index or target flag as
                      `modifier`. */
    TREE_PHYSICAL, /* The register `number`. */
    TREE_ASSIGN,   /* Gives its operand to `variable`, or else to the physical register `number`. */

    /* Expressions, besides TREE_NUMBER. In these `number` is a variable, since an expansion has any number of
       them. */
    TREE_VALUE,       /* The value of a constant, sign-extended. */
    TREE_QUERY,       /* The TreeQuery `opcode` about a variable. */
    TREE_PREDICATE,   /* The target's hook `opcode`, applied to a variable. */
    TREE_OPERATOR,    /* The TreeOperator `opcode`. */
    TREE_WIDE_NUMBER, /* `number` characters at `offset`, for a literal beyond 64 bits. Only expansions have
                         these. */
} TreeKind;

typedef enum TreeOperator {
#define OPERATOR(name, ...) EXPR_##name,
#define FUNCTION(name, ...) EXPR_##name,
#include "mir/rewrite/expressions.def"
} TreeOperator;

typedef enum TreeQuery {
#define QUERY(name, ...) QUERY_##name,
#include "mir/rewrite/expressions.def"
} TreeQuery;

typedef struct TreeNode {
    uint8_t kind, operand_count;
    uint8_t variable; /* From 1; 0 is none. */
    uint8_t class_id, modifier;
    uint8_t swap_bit; /* On the left, for a commutative instruction: the bit that tells a match to swap its
                         sources. */
    uint16_t size;    /* The nodes of this subtree. */
    uint16_t opcode, bits, memory_bits;
    NumberRange range;
    uint32_t flags;
    uint32_t offset; /* In the text. */
    int64_t number;
} TreeNode;

static inline const TreeNode *next_sibling(const TreeNode *node)
{
    return node + node->size;
}

#define FOR_EACH_TREE(node, start, end) \
    for (const TreeNode *node = (start); node < (end); node = next_sibling(node))
#define FOR_EACH_TREE_OPERAND(operand, node) FOR_EACH_TREE (operand, (node) + 1, next_sibling(node))

/* A pattern, a combine, an instruction's `means`, or the instruction that copies, spills or reloads a
 * register. Its pointers are self-relative: read them with the functions below, and copy with rewrite_copy.
 */
typedef struct Rewrite {
    RelativePointer name, file;
    RelativePointer text; /* Empty for a hook. */
    uint32_t line;
    /* For C code in place of all the nodes: its position among the target's `hooks`, plus 1. Otherwise 0. */
    uint32_t hook;
    /* The left side, the guard, the steps and the results, one after the other. Any of them may be empty. */
    RelativeTable nodes;
    uint16_t guard, steps, results; /* The indices in `nodes` at which these parts start. */
    uint8_t variable_count;
    uint8_t swap_mask; /* The swap bits of the left side. */
    bool is_built_in;  /* If false, the verifier checks what the rewrite builds. */

    /* What the root of the left side must be. The class and the type are those of its first operand, and a
     * pointer counts as a scalar of its size. Either may be 0, for any. */
    uint16_t opcode;
    uint8_t class_id;
    Type type;
    FeatureTest when;
    uint64_t shape, shape_mask; /* See shape.h. */
} Rewrite;

static inline const char *rewrite_name(const Rewrite *rewrite)
{
    return relative_get(&rewrite->name);
}

static inline const char *rewrite_file(const Rewrite *rewrite)
{
    return relative_get(&rewrite->file);
}

static inline const char *rewrite_text(const Rewrite *rewrite)
{
    return relative_get(&rewrite->text);
}

static inline const TreeNode *rewrite_nodes(const Rewrite *rewrite)
{
    return relative_get(&rewrite->nodes.first);
}

/* The rewrite must have a hook. */
static inline const Hook *rewrite_hook(const Target *target, const Rewrite *rewrite)
{
    return target->hooks.items[rewrite->hook - 1];
}

static inline void rewrite_copy(Rewrite *copy, const Rewrite *original)
{
    *copy = *original;
    relative_set(&copy->name, rewrite_name(original));
    relative_set(&copy->file, rewrite_file(original));
    relative_set(&copy->text, rewrite_text(original));
    relative_set(&copy->nodes.first, rewrite_nodes(original));
}

/* Rewrites grouped by opcode. Within a group the first that matches wins. */
typedef struct RewriteTable {
    TABLE(Rewrite) rows;
    uint16_t starts[SHARED_OPCODE_COUNT + 1];
} RewriteTable;

#define FOR_EACH_REWRITE(row, table, opcode)                                             \
    for (const Rewrite *row = (table)->rows.items + (table)->starts[opcode],             \
                       *row##_end = (table)->rows.items + (table)->starts[(opcode) + 1]; \
         row < row##_end; row++)

static inline const TreeNode *rewrite_guard(const Rewrite *rewrite)
{
    return rewrite->guard < rewrite->steps ? &rewrite_nodes(rewrite)[rewrite->guard] : NULL;
}

#define FOR_EACH_STEP(step, rewrite)                                \
    FOR_EACH_TREE (step, rewrite_nodes(rewrite) + (rewrite)->steps, \
                   rewrite_nodes(rewrite) + (rewrite)->results)
#define FOR_EACH_RESULT(result, rewrite)                                \
    FOR_EACH_TREE (result, rewrite_nodes(rewrite) + (rewrite)->results, \
                   rewrite_nodes(rewrite) + (rewrite)->nodes.count)

/* Whether an opcode does nothing but compute its results from its sources, lane by lane. */
static inline bool is_combinable(Opcode opcode)
{
    return opcode_is(opcode, LANEWISE) && !opcode_is(opcode, EFFECTS) && opcode != G_IMPLICIT_DEF &&
           opcode != G_CONSTANT_FOLD_BARRIER;
}

#endif
