/* Matching and emitting patterns. Both recurse over the pattern, never over the input. */
#include "isel/pattern.h"

#include "isel/select.h"
#include "mir/analysis/known_bits.h"

enum { MOST_OUTPUT_OPERANDS = 6 };

/* The rows that the module's features allow, grouped by root opcode and otherwise in their order. */
typedef struct PatternIndex {
    uint16_t starts[SHARED_OPCODE_COUNT + 1];
    const Pattern **rows;
    const CustomSelection *custom[SHARED_OPCODE_COUNT];
    bool *has_fired; /* By position in the target's table. */
} PatternIndex;

static Opcode root_opcode(const Pattern *pattern)
{
    return (Opcode)pattern->match[pattern->match->kind == MATCH_ACCESS].number;
}

static const PatternIndex *pattern_index(Module *module)
{
    if (module->patterns)
        return module->patterns;
    const Selector *selector = module->target->selector;
    const Pattern *first = selector->patterns.items;
    uint32_t count = selector->patterns.count;
    PatternIndex *index = ARENA_NEW(&module->arena, PatternIndex);
    if (!index || !(index->rows = ARENA_ARRAY(&module->arena, const Pattern *, count)) ||
        !(index->has_fired = ARENA_ARRAY(&module->arena, bool, count)))
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        if (module_has(module, first[i].features))
            index->starts[root_opcode(&first[i])]++;
    for (size_t opcode = 1; opcode < COUNT_OF(index->starts); opcode++)
        index->starts[opcode] += index->starts[opcode - 1];
    for (uint32_t i = count; i--;)
        if (module_has(module, first[i].features))
            index->rows[--index->starts[root_opcode(&first[i])]] = &first[i];
    for (uint32_t i = 0; i < selector->custom.count; i++)
        index->custom[selector->custom.items[i].opcode] = &selector->custom.items[i];
    return module->patterns = index;
}

typedef struct Match {
    const Function *function;
    const Node *node; /* The next one to look at. */
    Operand bound[PATTERN_SLOTS];
} Match;

static bool constant_of(const Function *function, const Operand *operand, int64_t *value)
{
    if (operand->kind == OPERAND_REGISTER)
        return is_constant(function, operand->reg, value);
    if (operand->kind == OPERAND_INTEGER)
        return wide_to_signed(operand->wide, value);
    *value = operand->immediate;
    return operand->kind == OPERAND_IMMEDIATE || operand->kind == OPERAND_CONDITION;
}

static bool match_operation(Match *match, const Instruction *instruction);

static bool match_operand(Match *match, const Operand *operand)
{
    const Function *function = match->function;
    bool is_register = operand->kind == OPERAND_REGISTER;
    if (match->node->kind == MATCH_OPERATION)
        return is_register && match_operation(match, register_def(function, operand->reg));
    const Node *node = match->node++;
    int64_t value;
    switch (node->kind) {
    case MATCH_IF:
        return is_register && node->predicate(function, operand->reg) && match_operand(match, operand);
    case MATCH_REGISTER:
        match->bound[node->slot] = use_of(operand->reg);
        return is_register && (!node->number || class_of(function, operand->reg) == node->number);
    case MATCH_SIGNED:
    case MATCH_UNSIGNED:
        if (!constant_of(function, operand, &value))
            return false;
        match->bound[node->slot] = immediate_operand(value);
        return node->kind == MATCH_SIGNED ? fits_signed(value, (unsigned)node->number)
                                          : value >= 0 && (uint64_t)value <= low_mask((uint64_t)node->number);
    case MATCH_OPERAND: match->bound[node->slot] = *operand; return !is_register;
    case MATCH_VALUE: return constant_of(function, operand, &value) && value == node->number;
    case MATCH_CONSTANT:
        match->bound[node->slot] = immediate_operand(0);
        return constant_of(function, operand, &value) &&
               node->encoding(value, &match->bound[node->slot].immediate);
    default: {
        Address address = address_of(function, operand->reg, (unsigned)node->number);
        match->bound[node->slot] = address.base;
        match->bound[node->second_slot] = immediate_operand(address.offset);
        return true;
    }
    }
}

static bool match_operation(Match *match, const Instruction *instruction)
{
    if (match->node->kind == MATCH_ACCESS && type_bits(instruction->access->type) != match->node++->number)
        return false;
    if (instruction->opcode != match->node++->number)
        return false;
    const GenericSignature *signature = generic_signature(instruction->opcode);
    for (uint32_t i = signature->def_count; i < signature->slot_count; i++)
        if (!match_operand(match, &instruction->operands[i]))
            return false;
    return true;
}

/* `result` is NO_REGISTER for an inner operation, which then makes one of its own or of `wanted_class`. */
static Register emit_operation(Selection *selection, Match *match, const Instruction *root, Register result,
                               unsigned wanted_class)
{
    Function *function = selection->function;
    Opcode opcode = (Opcode)match->node++->number;
    const TargetSignature *form =
        opcode >= FIRST_TARGET_OPCODE ? target_opcode(function->target, opcode)->form : NULL;
    Operand operands[MOST_OUTPUT_OPERANDS];
    size_t count = 0;
    for (const Node *node; (node = match->node)->kind != EMIT_END; count++) {
        if (node->kind == EMIT_OPERATION) {
            operands[count] = use_of(emit_operation(selection, match, NULL, NO_REGISTER,
                                                    form ? form->operands[form->def_count + count] : 0));
            continue;
        }
        match->node++;
        operands[count] = node->kind == EMIT_IMMEDIATE  ? immediate_operand(node->number)
                          : node->kind == EMIT_PHYSICAL ? use_of((Register)node->number)
                                                        : match->bound[node->slot];
        if (node->kind == EMIT_SLOT && node->number)
            operands[count].modifier = (uint8_t)node->number;
        else if (node->kind == EMIT_ENCODED)
            node->encoding(operands[count].immediate, &operands[count].immediate);
    }
    match->node++;
    if (!root) /* An operand that may also be an address takes the first class. */
        result = selection_register(selection, form                                    ? form->operands[0]
                                               : wanted_class < OPERAND_TYPE_IMMEDIATE ? wanted_class
                                                                                       : 1);
    Instruction *emitted = emit_operands(selection, opcode, result, operands, count);
    if (root)
        emitted->access = root->access;
    return result;
}

bool select_by_pattern(Selection *selection, Instruction *instruction)
{
    Function *function = selection->function;
    const PatternIndex *index = pattern_index(function->module);
    if (!index)
        return false;
    const CustomSelection *custom = index->custom[instruction->opcode];
    if (custom && custom->select(selection, instruction))
        return true;
    bool has_register = instruction->operand_count && instruction->operands[0].kind == OPERAND_REGISTER;
    Type type = has_register ? type_at(function, instruction, 0) : NO_TYPE;
    if (type_is_pointer(type))
        type = scalar_type(type_bits(type));
    Match match;
    match.function = function;
    for (uint32_t i = index->starts[instruction->opcode]; i < index->starts[instruction->opcode + 1]; i++) {
        const Pattern *pattern = index->rows[i];
        match.node = pattern->match;
        bool is_in_class =
            !pattern->class_id ||
            (has_register && class_of(function, register_at(instruction, 0)) == pattern->class_id);
        if ((pattern->type && pattern->type != type) || !is_in_class || !match_operation(&match, instruction))
            continue;
        index->has_fired[pattern - selection->selector->patterns.items] = true;
        match.node = pattern->output;
        bool has_result = generic_signature(instruction->opcode)->def_count;
        emit_operation(selection, &match, instruction, has_result ? register_at(instruction, 0) : NO_REGISTER,
                       0);
        return true;
    }
    return false;
}

bool pattern_has_fired(const Module *module, size_t row)
{
    return module->patterns && module->patterns->has_fired[row];
}
