/* Replaces an instruction by the statements of a template. Nothing is folded, so they come out as written. */
#include "legalizer/file/template.h"
#include "mir/text/print.h"
#include "mir/verify/verify.h"
#include "support/attempt.h"

/* Products and quotients take quadratic time, so they are limited to types of MOST_MULTIPLIED_BITS.
 * Expressions are evaluated at twice the width of their type, plus SPARE_BITS. */
enum { MOST_MULTIPLIED_BITS = 1 << 14, SPARE_BITS = 128 };

typedef struct Expander {
    Builder *builder;
    Function *function;
    const Template *template;
    const Instruction *instruction;
    Operand *variables; /* Until it is defined, a result holds the instruction's own register. */
} Expander;

PRINTF_LIKE(3) static bool refuse(const Expander *expander, Location location, const char *format, ...)
{
    Buffer message = buffer_make(expander->function->context);
    put_format(&message, "%s cannot expand ", expander->template->name);
    print_lone_instruction(&message, expander->function, expander->instruction);
    put_string(&message, ": ");
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&message, format, arguments);
    va_end(arguments);
    report(message.context, GISEL_ERROR, location, buffer_string(&message));
    buffer_release(&message);
    return false;
}

static Location location_of(const Expander *expander, const TreeNode *node)
{
    return (Location){expander->template->body, node->offset};
}

/* ---- Numbers ---- */

typedef struct TemplateEvaluator {
    Evaluator base; /* Must be first: the callback casts `base` to a TemplateEvaluator. */
    const Expander *expander;
} TemplateEvaluator;

static Type variable_type(const Expander *expander, const TreeNode *variable)
{
    const Operand *operand = &expander->variables[variable->number];
    if (operand->kind == OPERAND_REGISTER)
        return register_type(expander->function, operand->reg);
    refuse(expander, location_of(expander, variable), "this operand is no register, so it has no type");
    return NO_TYPE;
}

static Bits evaluate_leaf(Evaluator *evaluator, const TreeNode *leaf)
{
    const Expander *expander = ((const TemplateEvaluator *)evaluator)->expander;
    Arena *arena = evaluator->domain->arena;
    if (leaf->kind == TREE_QUERY)
        return wide_from_unsigned(arena, evaluator->bits, type_element_bits(variable_type(expander, leaf)));
    if (leaf->kind == TREE_WIDE_NUMBER) {
        Text text = {expander->template->body->text.data + leaf->offset, (size_t)leaf->number};
        bool is_hexadecimal = text_starts_with(text, "0x");
        return wide_from_digits(arena, evaluator->bits, text_drop(text, is_hexadecimal ? 2 : 0),
                                is_hexadecimal ? 16 : 10);
    }
    const Operand *operand = &expander->variables[leaf->number];
    if (operand->kind == OPERAND_INTEGER)
        return wide_extract(arena, operand->wide, 0, evaluator->bits, true);
    if (operand->kind != OPERAND_IMMEDIATE)
        refuse(expander, location_of(expander, leaf), "a number is needed here, and this operand is none");
    return wide_from_signed(arena, evaluator->bits, operand->immediate);
}

/* Evaluates at a greater width, so that (1 << bits(%x)) / 3 is exact, and truncates to `bits`. */
static Wide number_for(const Expander *expander, const TreeNode *expression, uint32_t bits)
{
    for (const TreeNode *node = expression; node < next_sibling(expression) && bits > MOST_MULTIPLIED_BITS;
         node++) {
        if (node->kind == TREE_OPERATOR && (node->opcode == EXPR_MULTIPLY || node->opcode == EXPR_DIVIDE)) {
            refuse(expander, location_of(expander, node), "* and / have a limit of %d bits",
                   MOST_MULTIPLIED_BITS);
            return wide_zero(bits);
        }
    }
    Domain numbers = concrete_domain(&expander->function->arena);
    TemplateEvaluator evaluator = {{&numbers, 2 * bits + SPARE_BITS, evaluate_leaf}, expander};
    Wide value = evaluate_expression(&evaluator.base, expression);
    if (evaluator.base.doubtful)
        refuse(expander, location_of(expander, evaluator.base.doubtful),
               "a number here is negative or zero, and must not be");
    return wide_extract(numbers.arena, value, 0, bits, false);
}

/* ---- Types ---- */

/* Returns the type written on the operand, or NO_TYPE. A computed size, s(...), is the element size, and the
 * lanes are those of the instruction's result. */
static Type written_type(const Expander *expander, const TemplateOperand *operand)
{
    if (!operand->bits)
        return operand->like ? variable_type(expander, operand->like) : operand->type;
    uint64_t bits = number_for(expander, operand->bits, 64).word;
    Type type = type_with_element_bits(type_at(expander->function, expander->instruction, 0),
                                       MIN(bits, LIMIT_VALUE_BITS + 1));
    if (!type_is_valid(type))
        refuse(expander, location_of(expander, operand->bits), "no type has %lld bits", (long long)bits);
    return type;
}

/* The register that an operand names, or that a result will replace. */
static Register register_of(const Expander *expander, const TemplateOperand *operand)
{
    const Operand *held =
        operand->value->kind == TREE_VALUE ? &expander->variables[operand->value->number] : NULL;
    return held && held->kind == OPERAND_REGISTER ? held->reg : NO_REGISTER;
}

static Type known_type(const Expander *expander, const TemplateOperand *operand)
{
    Type written = written_type(expander, operand),
         held = register_type(expander->function, register_of(expander, operand));
    if (written && held && written != held)
        refuse(expander, location_of(expander, operand->value),
               "this operand has another type than the one written here");
    return held ? held : written;
}

/* Infers the type of each type index that no operand determines: from the other indices if possible, and
 * otherwise as the result type of the instruction being expanded. */
static void complete_types(const Expander *expander, const Statement *statement, Type *types)
{
    Opcode opcode = statement->opcode;
    GenericSignatureName signature = shared_opcodes[opcode].signature;
    Type own = type_at(expander->function, expander->instruction, 0), source = types[1] ? types[1] : own;
    uint64_t parts = statement->operands.count - 1;
    if (!types[0] && opcode_is(opcode, RESIZES))
        refuse(expander, statement->location, "the result of a cast needs a type");
    if (!types[0] && opcode == G_MERGE_VALUES)
        types[0] = scalar_type(MIN(type_bits(source) * parts, LIMIT_VALUE_BITS));
    if (!types[0] && opcode == G_UNMERGE_VALUES)
        types[0] =
            type_lanes(source) == parts ? type_element(source) : scalar_type(type_bits(source) / parts);
    if (!types[0])
        types[0] = signature == SIGNATURE_COMPARE  ? type_of_condition(source)
                   : signature == SIGNATURE_SELECT ? own
                                                   : source;
    if (!types[1] &&
        (signature == SIGNATURE_OVERFLOW || signature == SIGNATURE_CARRY || signature == SIGNATURE_SELECT))
        types[1] = type_of_condition(types[0]);
    for (unsigned i = 1; i < MOST_TYPE_INDICES; i++)
        if (!types[i])
            types[i] = type_is_pointer(type_element(types[0]))
                           ? layout_index_type(&expander->function->module->layout, types[0])
                       : signature == SIGNATURE_COMPARE ? own
                                                        : types[0];
}

/* ---- Statements ---- */

static Operand source_operand(const Expander *expander, const TemplateOperand *source, Slot slot,
                              const Type *types)
{
    const TreeNode *value = source->value;
    if (source->is_condition && slot != SLOT_PREDICATE)
        refuse(expander, location_of(expander, value), "no condition belongs here");
    if (slot == SLOT_IMMEDIATE)
        return immediate_operand((int64_t)number_for(expander, value, 64).word);
    if (slot == SLOT_INTEGER)
        return (Operand){.kind = OPERAND_INTEGER,
                         .wide = number_for(expander, value, type_element_bits(types[0]))};
    if (slot == SLOT_PREDICATE) {
        if (value->kind == TREE_VALUE && expander->variables[value->number].kind == OPERAND_CONDITION)
            return expander->variables[value->number];
        if (!source->is_condition)
            refuse(expander, location_of(expander, value), "expected a condition, such as intpred(eq)");
        return condition_operand((Condition)value->number);
    }
    Register reg = register_of(expander, source);
    Type type = source->type ? source->type : types[slot];
    return register_operand(reg ? reg
                                : build_wide_constant(expander->builder, type,
                                                      number_for(expander, value, type_element_bits(type))),
                            0);
}

static void check_built(const Expander *expander, const Statement *statement, const Instruction *built)
{
    Function *function = expander->function;
    Text error;
    Attempt attempt = attempt_begin(function->context);
    verify_instruction(function, built);
    if (attempt_end(attempt, &function->arena, &error))
        return;
    const char *after_function = strstr(error.data, ": ");
    refuse(expander, statement->location, "%s", after_function ? after_function + 2 : error.data);
}

/* A template serves many widths, so a cast becomes a COPY if its types are equal, and a G_TRUNC if it
 * narrows. */
static Opcode fitting_opcode(const Statement *statement, const Type *types)
{
    Opcode opcode = statement->opcode;
    if (!opcode_is(opcode, RESIZES))
        return opcode;
    if (types[0] == types[1])
        return COPY;
    return type_element_bits(types[0]) < type_element_bits(types[1]) ? G_TRUNC : opcode;
}

static void expand_statement(const Expander *expander, const Statement *statement)
{
    Function *function = expander->function;
    const TemplateOperand *written = statement->operands.items;
    uint32_t count = statement->operands.count;
    Type types[MOST_TYPE_INDICES] = {0};
    Operand *operands = ARENA_ARRAY(&function->arena, Operand, count);
    for (uint32_t i = 0; i < count; i++) {
        Slot slot = statement_slot(statement, i);
        Type type = slot == SLOT_INTEGER ? written[i].type
                    : slot <= SLOT_T2    ? known_type(expander, &written[i])
                                         : NO_TYPE;
        Type *wanted = &types[slot <= SLOT_T2 ? slot : 0];
        if (type && *wanted &&
            (slot == SLOT_INTEGER ? type_bits(type) != type_element_bits(*wanted) : type != *wanted))
            refuse(expander, location_of(expander, written[i].value),
                   "this operand must have the type of an earlier one of the line");
        *wanted = *wanted ? *wanted : type;
    }
    complete_types(expander, statement, types);
    for (uint32_t i = statement->result_count; i < count && !function->context->failed; i++)
        operands[i] = source_operand(expander, &written[i], statement_slot(statement, i), types);
    if (function->context->failed)
        return;

    Opcode opcode = fitting_opcode(statement, types);
    if (opcode == COPY || opcode == G_CONSTANT) {
        Register same = opcode == COPY ? operands[1].reg
                                       : build_wide_constant(expander->builder, types[0], operands[1].wide);
        expander->variables[written[0].value->number] = register_operand(same, 0);
        return;
    }
    Instruction *built = build_instruction(expander->builder, opcode, count);
    built->flags = opcode == statement->opcode ? statement->flags : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i < statement->result_count)
            expander->variables[written[i].value->number] =
                register_operand(add_result(function, built, types[statement_slot(statement, i)]), 0);
        else
            add_operand(function, built, operands[i]);
    }
    if (!function->context->failed)
        check_built(expander, statement, built);
}

bool expand_template(Legalizer *legalizer, Instruction *instruction, const Template *template)
{
    Function *function = legalizer->function;
    Expander expander = {&legalizer->builder, function, template, instruction,
                         ARENA_ARRAY(&function->arena, Operand, template->variables.count)};
    Value *results = ARENA_ARRAY(&function->arena, Value, template->result_count);
    if (!expander.variables || !results)
        return false;
    if (instruction->operand_count != template->operand_count ||
        instruction_def_count(instruction) != template->result_count || instruction->access ||
        instruction_is(instruction, EFFECTS | TERMINATES) || instruction_is_phi(instruction))
        return refuse(&expander, template->statements.items[0].location, "it has %u operands, and defines %u",
                      template->operand_count, template->result_count);
    memcpy(expander.variables, instruction->operands, template->operand_count * sizeof(Operand));
    for (uint32_t i = 0; i < template->statements.count && !function->context->failed; i++)
        expand_statement(&expander, &template->statements.items[i]);
    for (uint32_t i = 0; i < template->result_count; i++)
        results[i] = expander.variables[i].reg;
    return !function->context->failed &&
           replace_results(legalizer, instruction, results, template->result_count);
}
