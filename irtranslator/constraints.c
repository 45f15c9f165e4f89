/* Parses the constraints of inline assembly, pairs them with the call's operands, and chooses for each
 * operand between an immediate, registers and memory. */
#include "irtranslator/constraints.h"

#include "mir/analysis/known_bits.h"

static bool accept_prefix(Text *text, char prefix)
{
    bool has = text->length && text->data[0] == prefix;
    if (has)
        *text = text_drop(*text, 1);
    return has;
}

/* constraint ::= [= | ~ | !] [*] [%] [&] codes. The % says that two operands commute, which is only a
 * hint. */
static Constraint read_constraint(Text text)
{
    Constraint constraint = {.spelling = text, .role = FOR_INPUT};
    if (accept_prefix(&text, '='))
        constraint.role = FOR_OUTPUT;
    else if (accept_prefix(&text, '~'))
        constraint.role = FOR_CLOBBER;
    else if (accept_prefix(&text, '!'))
        constraint.role = FOR_LABEL;
    constraint.is_indirect = accept_prefix(&text, '*');
    accept_prefix(&text, '%');
    constraint.is_early_clobber = accept_prefix(&text, '&');
    constraint.codes = text;
    return constraint;
}

/* How many of the call's results, arguments and labels the constraints so far describe. */
typedef struct ConsumedOperands {
    uint32_t results, arguments, labels;
} ConsumedOperands;

/* The operands of a callbr are the callee, the arguments, the fall-through label, and the indirect labels. */
static uint32_t indirect_label_count(const IrValue *call)
{
    return call->opcode == IR_CALLBR ? call->operand_count - call->prototype->parameter_count - 2 : 0;
}

/* Pairs the constraint with the call's next label, result or argument, according to its role. */
static void take_operand(Translator *t, const IrValue *call, Constraint *constraint, ConsumedOperands *taken)
{
    if (constraint->role == FOR_LABEL) {
        if (taken->labels < indirect_label_count(call))
            constraint->argument = ir_argument(call, call->prototype->parameter_count + 1 + taken->labels);
        taken->labels++;
    } else if (constraint->role == FOR_OUTPUT && !constraint->is_indirect) {
        constraint->leaf = taken->results++;
        if (constraint->leaf < call->type->leaf_count)
            constraint->type = call->type->leaves[constraint->leaf].type;
    } else if (constraint->role != FOR_CLOBBER) {
        uint32_t index = taken->arguments++;
        if (index >= call->prototype->parameter_count)
            return;
        const IrParameter *parameter = &call->prototype->parameters[index];
        constraint->argument = ir_argument(call, index);
        constraint->type = constraint->is_indirect ? parameter->pointee : parameter->type;
        if (constraint->is_indirect && parameter->pointee && ir_is_sized(parameter->pointee) &&
            !ir_is_aggregate(parameter->pointee))
            ir_require_value(t->types, parameter->pointee, ir_location(t->ir->source, call));
    }
}

static bool check_count(Translator *t, const char *what, uint32_t described, uint32_t present)
{
    return described == present || REFUSE(t, "the constraints describe %u %s%s, but the call has %u",
                                          described, what, described == 1 ? "" : "s", present);
}

bool read_constraints(Translator *t, const IrValue *call, Constraints *constraints)
{
    Text rest = call->operands[0]->assembly->constraints;
    ARRAY(Constraint) list = {0};
    ConsumedOperands taken = {0};
    while (rest.length) {
        Constraint constraint = read_constraint(text_split(&rest, ','));
        constraint.group = list.count;
        take_operand(t, call, &constraint, &taken);
        if (list.count == LARGEST_GROUP_DETAIL)
            return REFUSE(t, "there are more constraints than the limit of %d", LARGEST_GROUP_DETAIL);
        if (list.count && list.items[list.count - 1].role == FOR_CLOBBER && constraint.role != FOR_CLOBBER)
            return REFUSE(t, "the constraint '%.*s' must come before the clobbers",
                          TEXT_FORMAT(constraint.spelling));
        if (!ARRAY_PUSH(t->scratch, list, constraint))
            return false;
    }
    *constraints = (Constraints){list.items, list.count};
    /* Before LLVM 15 labels had no constraints, and were passed as block addresses. */
    return check_count(t, "result", taken.results, call->type->leaf_count) &&
           check_count(t, "argument", taken.arguments, call->prototype->parameter_count) &&
           (!taken.labels || check_count(t, "label", taken.labels, indirect_label_count(call)));
}

/* Tests whether the value is a number, or a symbol's address plus a number. The value is translated, so that
 * the builder folds it, and the MIR is inspected. */
static bool as_immediate(Translator *t, const IrValue *value, Operand *operand)
{
    if (!ir_is_scalar(value->type))
        return false;
    Register reg = register_of(t, value);
    ARRAY_PUSH(t->scratch, t->maybe_dead, reg);
    int64_t number;
    if (is_constant(t->function, reg, &number)) {
        *operand = immediate_operand(ir_is_boolean(value->type) ? number & 1 : number);
        return true;
    }
    uint64_t offset = 0;
    const Instruction *def = register_def(t->function, reg);
    for (; value->is_constant; def = def_at(t->function, def, 1)) {
        if ((def->opcode == G_PTR_ADD || def->opcode == G_ADD) &&
            is_constant(t->function, register_at(def, 2), &number))
            offset += (uint64_t)number;
        else if (def->opcode != G_PTRTOINT && def->opcode != G_INTTOPTR)
            break;
    }
    if (def->opcode == G_CONSTANT || def->opcode == G_FCONSTANT) {
        Wide bits = def->operands[1].wide;
        *operand = immediate_operand(bits.bits <= 64 ? sign_extend(bits.word + offset, bits.bits) : 0);
        return bits.bits <= 64;
    }
    if (def->opcode != G_GLOBAL_VALUE && def->opcode != G_BLOCK_ADDR)
        return false;
    *operand = def->operands[1];
    operand->offset = (int64_t)((uint64_t)operand->offset + offset);
    return true;
}

/* On every target 'n' admits a number, 's' a symbol, and 'i' and 'X' both. The target's own letters admit
 * ranges of numbers. */
static bool admits_immediate(const ConstraintLetters *letters, char letter, Operand operand)
{
    bool is_number = operand.kind == OPERAND_IMMEDIATE;
    if (letter == 'i' || letter == 'X' || letter == (is_number ? 'n' : 's'))
        return true;
    for (uint32_t i = 0; is_number && i < letters->numbers.count; i++) {
        const NumberLetter *row = &letters->numbers.items[i];
        if (row->letter == letter)
            return operand.immediate >= row->least && operand.immediate <= row->most &&
                   !(operand.immediate & row->zero_bits);
    }
    return false;
}

/* What the codes of one alternative allow. */
typedef struct ConstraintOptions {
    bool has_immediate, has_memory;
    const RegisterLetter *letter;
    Register physical;
    Constraint *tied;
} ConstraintOptions;

/* The register class that a letter names, or NULL: that of `bits` bits, if the letter has several. 'X'
 * (anything) and 'p' (an address) take the target's first class. */
static const RegisterLetter *register_letter(const Module *module, char letter, uint32_t bits)
{
    const ConstraintLetters *letters = module->target->convention->letters;
    const RegisterLetter *found = letter == 'X' || letter == 'p' ? letters->registers.items : NULL;
    for (uint32_t i = 0; i < letters->registers.count; i++) {
        const RegisterLetter *row = &letters->registers.items[i];
        if (row->letter == letter && module_has(module, row->features) &&
            (!found || module->target->classes.items[row->class_id].bits == bits))
            found = row;
    }
    return found;
}

static ConstraintOptions read_options(Translator *t, Constraints all, Constraint *constraint, Text codes)
{
    ConstraintOptions options = {0};
    bool is_value = constraint->role == FOR_INPUT && !constraint->is_indirect;
    bool is_constant = is_value && as_immediate(t, constraint->argument, &constraint->immediate);
    uint32_t bits = constraint->type ? type_bits(constraint->type->low) : 0;
    while (codes.length) {
        if (accept_prefix(&codes, '{')) {
            Text name = text_split(&codes, '}');
            options.physical = find_assembly_register(t->module->target, name, bits);
            if (!options.physical && text_is(name, "fp"))
                options.physical = t->module->target->convention->frame_pointer;
        } else if (is_digit(codes.data[0])) {
            uint32_t index = 0;
            for (; codes.length && is_digit(codes.data[0]); codes = text_drop(codes, 1))
                index = MIN(10 * index + (uint32_t)(codes.data[0] - '0'), constraint->group);
            if (index < constraint->group)
                options.tied = &all.items[index];
        } else {
            char letter = codes.data[0];
            codes = text_drop(codes, 1);
            options.has_memory |=
                letter == 'm' || letter == 'o' ||
                (letter && letter == t->module->target->convention->letters->base_only_letter) ||
                (letter == 'X' && constraint->is_indirect);
            options.has_immediate |= is_constant && admits_immediate(t->module->target->convention->letters,
                                                                     letter, constraint->immediate);
            options.letter = options.letter ? options.letter : register_letter(t->module, letter, bits);
        }
    }
    return options;
}

static bool fits_registers(const Constraint *constraint)
{
    return constraint->type && constraint->type->is_value && ir_is_data(constraint->type) &&
           !ir_is_aggregate(constraint->type);
}

/* Sets the constraint's kind. In order of preference: the registers of a tied output, an immediate,
 * registers, memory. An indirect operand that may be in memory stays there. False if nothing fits. */
static bool choose_operand(Constraint *constraint, ConstraintOptions options)
{
    bool is_input = constraint->role == FOR_INPUT;
    Constraint *output = options.tied;
    constraint->letter = NULL;
    constraint->physical = NO_REGISTER;
    constraint->tied = NULL;
    if (constraint->is_indirect && constraint->argument->type->kind != TYPE_POINTER)
        return false;
    if (is_input && output && output->role == FOR_OUTPUT && output->kind != GROUP_MEMORY &&
        !output->is_tied_to && fits_registers(constraint)) {
        output->is_tied_to = true;
        constraint->kind = GROUP_USE;
        constraint->tied = output;
        constraint->letter = output->letter;
        constraint->physical = output->physical;
    } else if (options.has_immediate) {
        constraint->kind = GROUP_IMMEDIATE;
    } else if ((options.letter || options.physical) && fits_registers(constraint) &&
               !(options.has_memory && constraint->is_indirect && !constraint->is_matched)) {
        GroupKind def = constraint->is_early_clobber ? GROUP_EARLY_DEF : GROUP_DEF;
        constraint->kind = is_input ? GROUP_USE : def;
        constraint->physical = options.physical;
        constraint->letter = options.physical ? NULL : options.letter;
    } else {
        constraint->kind = GROUP_MEMORY;
        return options.has_memory && (constraint->is_indirect || ir_is_data(constraint->type));
    }
    return true;
}

/* Picks one of the |-separated alternatives. A constraint with fewer alternatives than the others repeats its
 * last. */
static Text alternative_of(Text codes, uint32_t alternative)
{
    Text chosen = text_split(&codes, '|');
    while (alternative-- && codes.length)
        chosen = text_split(&codes, '|');
    return chosen;
}

/* Chooses every operand by this alternative. Returns the first constraint that cannot be met, or NULL. */
static const Constraint *choose_alternative(Translator *t, Constraints all, uint32_t alternative)
{
    for (Constraint *constraint = all.items; constraint < all.items + all.count; constraint++) {
        Constraint *output =
            read_options(t, all, constraint, alternative_of(constraint->codes, alternative)).tied;
        constraint->is_matched = false;
        if (output)
            output->is_matched = true;
    }
    for (Constraint *constraint = all.items; constraint < all.items + all.count; constraint++) {
        ConstraintOptions options =
            read_options(t, all, constraint, alternative_of(constraint->codes, alternative));
        constraint->is_tied_to = false;
        if (constraint->role == FOR_LABEL) {
            constraint->kind = GROUP_IMMEDIATE;
        } else if (constraint->role == FOR_CLOBBER) { /* Such as memory and cc, which name no register. */
            constraint->physical = options.physical;
            constraint->kind = options.physical ? GROUP_CLOBBER : GROUP_NONE;
        } else if (!choose_operand(constraint, options)) {
            return constraint;
        }
    }
    return NULL;
}

static bool refuse_constraint(Translator *t, const Constraint *constraint)
{
    const ConstraintLetters *letters = t->module->target->convention->letters;
    char letter = constraint->codes.length ? constraint->codes.data[0] : '\0';
    const char *reason = "the target has no such constraint for this type";
    if (letter == '{')
        reason =
            fits_registers(constraint) ? "the target has no such register" : "it does not fit a register";
    else if (is_digit(letter))
        reason = "it must name an earlier output in a register, to which no other input is tied";
    else if (letter == 'i' || letter == 'n' || letter == 's')
        reason = "it is not a constant of that kind; a parameter becomes one only by inlining";
    for (uint32_t i = 0; i < letters->numbers.count; i++)
        if (letters->numbers.items[i].letter == letter)
            reason = "it is not a constant in that range";
    for (uint32_t i = 0; i < letters->registers.count; i++)
        if (letters->registers.items[i].letter == letter && !register_letter(t->module, letter, 0))
            reason = "this processor lacks those registers; see -mcpu and -mattr";
    return REFUSE(t, "operand %u of the assembly cannot meet the constraint '%.*s': %s", constraint->group,
                  TEXT_FORMAT(constraint->spelling), reason);
}

bool choose_operands(Translator *t, Constraints constraints)
{
    enum { MOST_ALTERNATIVES = 30 }; /* As in GCC. */
    if (!constraints.count)
        return true;
    const Constraint *unmet = choose_alternative(t, constraints, 0);
    for (uint32_t i = 1; unmet && i < MOST_ALTERNATIVES; i++)
        if (!choose_alternative(t, constraints, i))
            return true;
    return !unmet || refuse_constraint(t, unmet);
}
