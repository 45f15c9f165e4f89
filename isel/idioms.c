/* Helpers for the hooks of selectors: comparisons behind conditions, fall-through, extending loads, and
 * symbols. */
#include "isel/select.h"

#include "mir/analysis/known_bits.h"

/* How many instructions test_of looks through. The combiner leaves no longer chains, and a bound keeps
 * selection linear. */
enum { LONGEST_CHAIN = 6 };

static bool is_truth_value(const Function *function, Register reg)
{
    return nonzero_bits(function, reg) <= 1;
}

Test test_of(const Function *function, Register condition)
{
    Test test = {ICMP_NE, condition, NO_REGISTER};
    for (unsigned step = 0; step < LONGEST_CHAIN && !test.right && condition_is_equality(test.condition);
         step++) {
        const Instruction *def = register_def(function, test.left);
        bool is_inverted = test.condition == ICMP_EQ;
        if (def->opcode == G_ICMP) {
            test = (Test){(Condition)def->operands[1].immediate, register_at(def, 2), register_at(def, 3)};
            test.condition = is_inverted ? condition_inverse(test.condition) : test.condition;
            if (is_constant_equal(function, test.right, 0))
                test.right = NO_REGISTER;
        } else if (def->opcode == G_XOR && is_constant_equal(function, register_at(def, 2), 1) &&
                   is_truth_value(function, register_at(def, 1))) {
            test = (Test){condition_inverse(test.condition), register_at(def, 1), NO_REGISTER};
        } else if ((def->opcode == G_ZEXT || def->opcode == G_TRUNC) &&
                   def_at(function, def, 1)->opcode == G_ICMP) {
            test.left = register_at(def, 1);
        } else {
            break;
        }
    }
    return test;
}

bool favor_fall_through(Selection *selection, Instruction *branch)
{
    Instruction *jump = branch->next;
    Block *taken = branch->operands[1].block;
    if (taken != branch->block->next || !jump || jump->opcode != selection->function->target->jump)
        return false;
    instruction_set_operand(selection->function, branch, 1, jump->operands[0]);
    instruction_set_operand(selection->function, jump, 0, block_operand(taken));
    return true;
}

bool absorb_into_load(Selection *selection, Instruction *extension)
{
    Function *function = selection->function;
    Register narrow = register_at(extension, 1), wide = register_at(extension, 0);
    Instruction *load = register_def(function, narrow);
    if (extension->opcode == G_ZEXT &&
        load->opcode == G_TRUNC) { /* zext(trunc(zextload)) may be the load itself. */
        const Instruction *whole = def_at(function, load, 1);
        return whole->opcode == G_ZEXTLOAD && type_at(function, whole, 0) == register_type(function, wide) &&
               type_bits(whole->access->type) <= type_bits(register_type(function, narrow)) &&
               select_as_copy(selection, wide, register_at(whole, 0));
    }
    if (load->opcode != G_LOAD && load->opcode != G_ZEXTLOAD && load->opcode != G_SEXTLOAD)
        return false;
    bool is_signed = extension->opcode != G_ZEXT, is_shared = register_use_count(function, narrow) > 1;
    Opcode extending = is_signed ? G_SEXTLOAD : G_ZEXTLOAD;
    int64_t bits = extension->opcode == G_SEXT_INREG ? extension->operands[2].immediate
                                                     : type_bits(register_type(function, narrow));
    bool is_exact = type_bits(load->access->type) == bits;
    if ((!is_exact && (load->opcode != extending || extension->opcode == G_SEXT_INREG)) ||
        (is_signed && (is_shared || load->access->ordering)))
        return false;
    instruction_set_opcode(function, load, extending);
    instruction_set_register(function, load, 0, wide);
    if (is_shared) {
        builder_move(&selection->builder, load->block, load->next);
        Instruction *truncation = build_instruction(&selection->builder, G_TRUNC, 2);
        add_def(function, truncation, narrow);
        add_use(function, truncation, wide);
    }
    return true;
}

static const Symbol *symbol_behind(const Function *function, Register address)
{
    const Instruction *def = register_def(function, address);
    return def->opcode == G_GLOBAL_VALUE && def->operands[1].kind == OPERAND_GLOBAL ? def->operands[1].symbol
                                                                                    : NULL;
}

bool is_thread_local(const Function *function, Register reg)
{
    return symbol_behind(function, reg) && symbol_behind(function, reg)->is_thread_local;
}

bool binds_locally(const Function *function, Register reg)
{
    const Symbol *symbol = symbol_behind(function, reg);
    return symbol && symbol->linkage != LINKAGE_EXTERN_WEAK &&
           (symbol->is_dso_local || symbol->visibility || has_local_linkage(symbol));
}
