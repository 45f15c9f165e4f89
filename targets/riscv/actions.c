/* The custom actions that rules.yaml names, and the hook that applies that file. */
#include "legalizer/actions/integer/integer.h"
#include "legalizer/actions/runtime.h"
#include "legalizer/file/rule_file.h"
#include "legalizer/legalizer.h"
#include "mir/analysis/float_values.h"
#include "mir/text/stored_document.h"
#include "targets/riscv/hooks.h"
#include "targets/riscv/riscv.h"

/* A longer memcpy or memset is a call, to keep the code small. */
enum { MOST_STORES_IN_LINE = 8 };

/* An s32 is an int or a float. An int is widened, so that the combiner sees all of its extensions. A float
 * stays as it is, so that RegBankSelect can keep it in fprb. Either choice is right for both. */
static bool widen_unless_float(Legalizer *legalizer, Instruction *instruction)
{
    const Function *function = legalizer->function;
    bool fits_float_register = module_has(function->module, RISCV_F) &&
                               type_at(function, instruction, 0) == s32 &&
                               (!instruction->access || type_bits(instruction->access->type) == 32);
    return (fits_float_register && looks_like_float(function, register_at(instruction, 0))) ||
           apply_step(legalizer, instruction, (LegalizeStep){.action = GISEL_WIDEN_SCALAR, .type = s64});
}

/* Sign extension keeps the unsigned order too, and most 32-bit values have that form already. */
static bool compare_sign_extended(Legalizer *legalizer, Instruction *instruction)
{
    return convert_operands(legalizer, instruction, 1U << 1, s64, G_SEXT, 0);
}

/* Turns a division or remainder by a power of two into shifts. Any other stays as it is. */
static bool shift_if_power_of_two(Legalizer *legalizer, Instruction *instruction)
{
    divide_by_shifts(legalizer, instruction);
    return true;
}

static bool lower_if_short(Legalizer *legalizer, Instruction *instruction)
{
    return lower_short_bulk_memory(legalizer, instruction, MOST_STORES_IN_LINE);
}

/* Only reserved registers can be named, since the allocator may use any other between two instructions. */
static bool copy_reserved_register(Legalizer *legalizer, Instruction *instruction)
{
    static const NamedRegister names[] = {
        {"zero", RISCV_X0, false}, {"sp", RISCV_X2, true}, {"gp", RISCV_X3, true}, {"tp", RISCV_X4, true},
        {"x0", RISCV_X0, false},   {"x2", RISCV_X2, true}, {"x3", RISCV_X3, true}, {"x4", RISCV_X4, true},
    };
    return copy_named_register(legalizer, instruction, names, COUNT_OF(names));
}

static const CustomAction actions[] = {
    {"widen_unless_float", widen_unless_float},         {"compare_sign_extended", compare_sign_extended},
    {"shift_if_power_of_two", shift_if_power_of_two},   {"lower_if_short", lower_if_short},
    {"copy_reserved_register", copy_reserved_register}, {"update_containing_word", update_containing_word},
};

extern const StoredDocument riscv_rules_document; /* The build prints this from rules.yaml. */

void riscv_define_rules(Rules *rules, const Module *module)
{
    define_default_rules(rules, module);
    rules_register_actions(rules, actions, COUNT_OF(actions));
    rules->built_in = rules->top; /* What `extends: generic` stands for in the file. */
    const DescriptionFile *file = riscv64_target.files.items;
    while (strcmp(file->name, "targets/riscv/rules.yaml") != 0)
        file++;
    const Source *source = source_from_memory(rules->arena, file->name, text_of(file->text));
    const Field *root = restore_document(rules->arena, &riscv_rules_document);
    if (source && root)
        rule_file_apply(&(RuleFile){source, root, .extended_target = field_find(root, TEXT("extends"))},
                        rules);
}

/* Under LP64F a callee preserves only half of a 64-bit register, which the allocator cannot express. */
void riscv_check_abi(Module *module)
{
    if (module_has(module, RISCV_LP64F | RISCV_D))
        fail(module->context, NOWHERE,
             "gisel has the ABI lp64f only without the feature d; use lp64d or lp64, or -mattr=-d");
}

void riscv_prepare_selection(Function *function)
{
    riscv_select_llc_opcodes(function);
    riscv_use_word_operations(function);
    if (function_is_optimized(function))
        riscv_split_offsets(function);
}
