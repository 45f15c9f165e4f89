/* The builder's setters: the attributes, flags, alignment, ordering, section and name of a value that exists
 * already. */
#include "ir/builder/builder.h"

#include "mir/builder/calls.h"
#include "support/limits.h"

/* The keyword of each gisel_ir_attribute, in order. The table of keywords says what each one sets. */
static const Keyword words[] = {KEYWORD_internal, KEYWORD_private,      KEYWORD_weak,     KEYWORD_hidden,
                                KEYWORD_constant, KEYWORD_alwaysinline, KEYWORD_noinline, KEYWORD_optnone,
                                KEYWORD_noreturn, KEYWORD_signext,      KEYWORD_zeroext,  KEYWORD_inreg,
                                KEYWORD_nuw,      KEYWORD_nsw,          KEYWORD_exact,    KEYWORD_inbounds,
                                KEYWORD_fast,     KEYWORD_volatile,     KEYWORD_byval,    KEYWORD_sret};

static bool is_function(const IrValue *value)
{
    return value->opcode == IR_GLOBAL && value->symbol->kind == SYMBOL_FUNCTION;
}

/* The IrParameter of an argument, or of a function's result; NULL for any other value. */
static IrParameter *parameter_of(const BuiltValue *node)
{
    if (node->value.opcode == IR_ARGUMENT)
        return &node->function->prototype.parameters[node->value.id];
    return is_function(&node->value) ? &node->value.symbol->ir->prototype->result : NULL;
}

/* This and the next setters return false if the attribute does not fit the value. */
static bool set_passing(IrParameter *parameter, uint32_t flag)
{
    const uint32_t extensions = PASS_SIGN_EXTENDED | PASS_ZERO_EXTENDED;
    if (!parameter || parameter->type->kind == TYPE_VOID || parameter->pointee)
        return false;
    parameter->passing |= flag;
    uint32_t extension = parameter->passing & extensions;
    return !extension || (extension != extensions && parameter->type->kind == TYPE_INTEGER);
}

/* As in LLVM, a function that is not optimized is not inlined either. */
static bool set_property(IrPrototype *prototype, uint32_t property)
{
    prototype->attributes |= property | (property == IR_OPTNONE ? IR_NO_INLINE : 0);
    return !(prototype->attributes & IR_ALWAYS_INLINE) || !(prototype->attributes & IR_NO_INLINE);
}

/* The FLAG_ bits that the instruction may have. */
static uint32_t flags_allowed(const IrValue *value)
{
    bool gives_floats = ir_lane_type(value->type)->kind == TYPE_FLOAT;
    switch (value->opcode) {
    case IR_ARITHMETIC: return ir_flags_allowed_on(value->operation);
    case IR_CAST: return ir_flags_allowed_on(value->operation) & ~(uint32_t)FLAGS_FAST_MATH;
    case IR_GETELEMENTPTR: return ir_flags_allowed_on(G_PTR_ADD);
    case IR_COMPARE: return value->operation <= FCMP_TRUE ? FLAGS_FAST_MATH : 0;
    case IR_SELECT:
    case IR_PHI:
    case IR_CALL: return gives_floats ? FLAGS_FAST_MATH : 0;
    default: return 0;
    }
}

/* Gives the value the attribute or flag. Returns false if the keyword does not apply to such a value. */
static bool apply_keyword(BuiltValue *node, Keyword keyword)
{
    const KeywordInfo *word = &ir_keywords[keyword];
    IrValue *value = &node->value;
    Symbol *symbol = value->opcode == IR_GLOBAL ? value->symbol : NULL;
    switch (word->role) {
    case ROLE_PASSING: return set_passing(parameter_of(node), word->fact);
    case ROLE_PROPERTY: return is_function(value) && set_property(value->symbol->ir->prototype, word->fact);
    case ROLE_LINKAGE:
        if (symbol)
            symbol->linkage = (Linkage)word->fact;
        return symbol;
    case ROLE_VISIBILITY:
        if (symbol)
            symbol->visibility = (Visibility)word->fact;
        return symbol;
    case ROLE_FLAG:
        /* The instruction may have become a constant, which needs no flags. */
        value->flags |= value->is_constant ? 0 : word->fact;
        return node->is_folded || !(word->fact & ~flags_allowed(value));
    default: break;
    }
    if (keyword == KEYWORD_volatile && ir_is(value, IR_ACCESSES_MEMORY))
        value->memory.flags |= ACCESS_VOLATILE;
    else if (keyword == KEYWORD_constant && symbol && !is_function(value))
        symbol->is_constant = true;
    else
        return false;
    return true;
}

static void refuse_setting(IrBuilder *ir, const BuiltValue *node, const char *detail)
{
    if (node->value.block) {
        ir->blamed_instruction = &node->value;
        ir_misuse(ir, "this instruction cannot take %s", detail);
        return;
    }
    ir_print_typed(&ir->scratch, &node->value);
    ir_misuse(ir, "%.200s cannot take %s", ir_keep_text(ir, &ir->scratch).data, detail);
}

void gisel_ir_set_attribute(gisel_ir *ir, gisel_ir_value *value, gisel_ir_attribute attribute)
{
    if (!ir_begin(ir) || !ir_accept_value(ir, value, __func__))
        return;
    if ((size_t)attribute >= COUNT_OF(words))
        ir_misuse(ir, "%d is no gisel_ir_attribute", attribute);
    else if (attribute == GISEL_IR_BYVAL || attribute == GISEL_IR_SRET)
        ir_misuse(ir, "%s needs a type; use gisel_ir_set_type_attribute",
                  ir_keywords[words[attribute]].spelling);
    else if (!apply_keyword(value, words[attribute]))
        refuse_setting(ir, value, ir_keywords[words[attribute]].spelling);
}

void gisel_ir_set_type_attribute(gisel_ir *ir, gisel_ir_value *parameter, gisel_ir_attribute attribute,
                                 gisel_ir_type *type)
{
    if (!ir_begin(ir) || !ir_accept_value(ir, parameter, __func__) || !gisel_ir_alignment_of(ir, type))
        return;
    if (attribute != GISEL_IR_BYVAL && attribute != GISEL_IR_SRET) {
        ir_misuse(ir, "only GISEL_IR_BYVAL and GISEL_IR_SRET take a type");
        return;
    }
    const KeywordInfo *word = &ir_keywords[words[attribute]];
    IrParameter *target = parameter->value.opcode == IR_ARGUMENT ? parameter_of(parameter) : NULL;
    /* Only the first parameter of a function without a result can be sret. */
    if (!target || target->type->kind != TYPE_POINTER || target->passing ||
        (attribute == GISEL_IR_SRET &&
         (parameter->value.id || parameter->function->details.type->element->kind != TYPE_VOID))) {
        refuse_setting(ir, parameter, word->spelling);
        return;
    }
    target->passing = word->fact;
    target->pointee = type_behind(type);
}

void gisel_ir_set_alignment(gisel_ir *ir, gisel_ir_value *value, uint64_t alignment)
{
    if (!ir_begin(ir) || !ir_accept_value(ir, value, __func__))
        return;
    if (!is_power_of_two(alignment) || alignment > LIMIT_ALIGNMENT)
        ir_misuse(ir, "an alignment must be a power of two up to 2^32, not %llu",
                  (unsigned long long)alignment);
    else if (value->value.opcode == IR_GLOBAL)
        value->value.symbol->alignment = alignment;
    else if (value->value.opcode == IR_ALLOCA || ir_is(&value->value, IR_ACCESSES_MEMORY))
        value->value.memory.alignment = alignment;
    else
        refuse_setting(ir, value, "an alignment");
}

/* A cmpxchg that fails stores nothing, so it cannot release. */
static Ordering without_release(Ordering ordering)
{
    if (ordering == ORDERING_RELEASE)
        return ORDERING_MONOTONIC;
    return ordering == ORDERING_ACQUIRE_RELEASE ? ORDERING_ACQUIRE : ordering;
}

void gisel_ir_set_ordering(gisel_ir *ir, gisel_ir_value *instruction, gisel_ir_ordering ordering)
{
    if (!ir_begin(ir) || !ir_accept_value(ir, instruction, __func__))
        return;
    IrValue *value = &instruction->value;
    if ((!ir_is(value, IR_ACCESSES_MEMORY) && value->opcode != IR_FENCE) ||
        !ir_keyword_spelling(ROLE_ORDERING, ordering, 0)) {
        refuse_setting(ir, instruction, "this ordering");
        return;
    }
    value->memory.ordering = (uint8_t)ordering;
    if (value->opcode == IR_CMPXCHG)
        value->memory.failure_ordering = (uint8_t)without_release((Ordering)ordering);
    ir->blamed_instruction = value;
    ir_check_value(&ir->types, value, NOWHERE);
}

void gisel_ir_set_section(gisel_ir *ir, gisel_ir_value *global, const char *section)
{
    BuiltGlobal *target = ir_begin(ir) ? ir_accept_global(ir, global, SYMBOL_UNDECLARED, __func__) : NULL;
    if (target)
        target->symbol.section = text_copy(arena_of(ir), text_of(section));
}

/* The caller cannot know whether an operation was folded to a constant, so naming a constant is no error. */
void gisel_ir_set_name(gisel_ir *ir, gisel_ir_value *value, const char *name)
{
    if (ir_begin(ir) && ir_accept_value(ir, value, __func__) && value->function)
        ir_name_local(ir, value->function, &value->value, name);
}
