/* Folds CO-RE constants into the instructions that use them; core.h says what such a constant is.
 *
 * The pass needs selected MIR in SSA form, and leaves no instruction that takes the address of a CO-RE
 * global. It has three steps:
 *
 *     r = load @global          becomes  r = constant
 *     r = x + constant          becomes  an addition of an immediate, and likewise for shifts
 *     access [(x + constant)]   becomes  an access with the constant as its offset
 *
 * These are the operands that bpf_core_patch_insn in libbpf's relo_core.c can patch. The last step is
 * required, since the verifier refuses an access through a context pointer to which something was added. */
#include "targets/bpf/core.h"

#include "mir/builder/calls.h"
#include "mir/text/error.h"
#include "targets/bpf/bpf.h"
#include "targets/bpf/btf/btf.h"

/* Values of enum bpf_core_relo_kind in Linux's include/uapi/linux/bpf.h. Other kinds need no special care. */
enum { CORE_FIELD_OFFSET = 0, CORE_LEFT_SHIFT = 4, CORE_RIGHT_SHIFT = 5, CORE_ENUM_VALUE = 11 };

typedef struct CoreConstant {
    uint32_t kind;
    bool is_type_id;
    int64_t value; /* What the constant is by the program's own types. */
    Text access;   /* The path from the type to the field, such as 0:1. */
} CoreConstant;

/* Returns what follows the last separator, and leaves in `text` what precedes it. A name is parsed from the
 * right, since the type's name in it may have any character. */
static Text split_last(Text *text, char separator)
{
    size_t start = text->length;
    while (start && text->data[start - 1] != separator)
        start--;
    Text last = start ? text_drop(*text, start) : TEXT("");
    text->length = start ? start - 1 : 0;
    return last;
}

/* Parses the name of a global. Returns false if the global stands for no CO-RE constant. */
static bool parse_core_global(const Symbol *symbol, CoreConstant *constant)
{
    Text name = symbol->name;
    if (symbol->kind != SYMBOL_VARIABLE || symbol->is_defined || !text_starts_with(name, "llvm."))
        return false;
    bool is_type_id = text_starts_with(name, "llvm.btf_type_id.");
    Text access = is_type_id ? TEXT("0") : split_last(&name, '$');
    Text value = is_type_id ? TEXT("0") : split_last(&name, ':');
    bool is_negative = text_starts_with(value, "-");
    uint64_t kind, magnitude;
    if (!text_to_unsigned(split_last(&name, is_type_id ? '$' : ':'), &kind) || kind > UINT32_MAX ||
        !text_to_unsigned(text_drop(value, is_negative), &magnitude))
        return false;
    *constant = (CoreConstant){(uint32_t)kind, is_type_id, (int64_t)(is_negative ? 0 - magnitude : magnitude),
                               access};
    return true;
}

bool bpf_is_core_global(const Symbol *symbol)
{
    CoreConstant constant;
    return parse_core_global(symbol, &constant);
}

bool bpf_is_field_offset(const Symbol *global)
{
    CoreConstant constant;
    return parse_core_global(global, &constant) && constant.kind == CORE_FIELD_OFFSET;
}

/* Whether the instruction moves into a register the address of a CO-RE global (`flag` is 0) or its value
 * (`flag` is BPF_CORE). */
static bool is_core_move(const Instruction *instruction, unsigned flag, CoreConstant *constant)
{
    if (instruction->opcode != BPF_LD_imm64 && instruction->opcode != BPF_MOV_ri &&
        instruction->opcode != BPF_MOV_ri_32)
        return false;
    const Operand *source = &instruction->operands[1];
    return source->kind == OPERAND_GLOBAL && source->modifier == flag &&
           parse_core_global(source->symbol, constant);
}

typedef struct PlainAccess {
    Opcode opcode;
    uint8_t bytes;
    bool is_load, is_signed;
} PlainAccess;

/* The loads and stores that are not atomic. Each has its base and offset as operands 1 and 2. */
// clang-format off
static const PlainAccess plain_accesses[] = {
    {BPF_LDB, 1, true},         {BPF_LDH, 2, true},         {BPF_LDW, 4, true},         {BPF_LDD, 8, true},
    {BPF_LDB32, 1, true},       {BPF_LDH32, 2, true},       {BPF_LDW32, 4, true},
    {BPF_LDBSX, 1, true, true}, {BPF_LDHSX, 2, true, true}, {BPF_LDWSX, 4, true, true},
    {BPF_STB, 1},               {BPF_STH, 2},               {BPF_STW, 4},               {BPF_STD, 8},
    {BPF_STB32, 1},             {BPF_STH32, 2},             {BPF_STW32, 4},
    {BPF_STB_imm, 1},           {BPF_STH_imm, 2},           {BPF_STW_imm, 4},           {BPF_STD_imm, 8},
};
// clang-format on

/* Returns the row of a plain load or store whose address is a register plus a number; otherwise NULL. */
static const PlainAccess *plain_access(const Instruction *instruction)
{
    if (!instruction_is(instruction, LOADS | STORES))
        return NULL;
    const Operand *operands = instruction->operands;
    for (size_t i = 0; i < COUNT_OF(plain_accesses); i++)
        if (instruction->opcode == plain_accesses[i].opcode && operands[1].kind == OPERAND_REGISTER &&
            operands[2].kind == OPERAND_IMMEDIATE)
            return &plain_accesses[i];
    return NULL;
}

static void erase_if_dead(Function *function, Instruction *instruction)
{
    if (instruction_is_dead(function, instruction))
        instruction_erase_tree(function, instruction);
}

/* Builds `result = opcode source, operand`, where `source` may be NO_REGISTER, and returns the result. */
static Register build_alu(Builder *builder, Opcode opcode, unsigned class_id, Register source,
                          Operand operand)
{
    Function *function = builder->function;
    Instruction *instruction = build_instruction(builder, opcode, 3);
    Register result = add_result(function, instruction, NO_TYPE);
    if (result)
        register_info(function, result)->class_id = (uint16_t)class_id;
    if (source)
        add_use(function, instruction, source);
    add_operand(function, instruction, operand);
    return result;
}

/* Builds the value that `load` reads from the global, starting at `low_bit`. An enumerator may have 64 bits,
 * and a type's id is not known yet, so these need LD_imm64. Most other constants fit a 32-bit immediate. */
static Register build_value(Builder *builder, Operand global, const CoreConstant *constant, unsigned class_id,
                            const PlainAccess *load, int64_t low_bit)
{
    int64_t bits = 8 * (int64_t)load->bytes;
    bool is_small = constant->kind != CORE_ENUM_VALUE && !constant->is_type_id && constant->value >= 0 &&
                    constant->value <= INT32_MAX;
    global.modifier = BPF_CORE;
    if (is_small && !low_bit && bits >= 32)
        return build_alu(builder, class_id == BPF_GPR ? BPF_MOV_ri : BPF_MOV_ri_32, class_id, NO_REGISTER,
                         global);
    Register value = build_alu(builder, BPF_LD_imm64, BPF_GPR, NO_REGISTER, global);
    if (bits < 64) {
        value = build_alu(builder, BPF_SLL_ri, BPF_GPR, value, immediate_operand(64 - bits - low_bit));
        value = build_alu(builder, load->is_signed ? BPF_SRA_ri : BPF_SRL_ri, BPF_GPR, value,
                          immediate_operand(64 - bits));
    }
    if (class_id == BPF_GPR)
        return value;
    Operand half = register_operand(value, 0);
    half.modifier = BPF_SUB_32;
    /* A copy would not do, since the users of a 32-bit load count on a clear upper half. */
    return build_alu(builder, BPF_MOV_rr_32, BPF_GPR32, NO_REGISTER,
                     register_operand(build_alu(builder, COPY, BPF_GPR32, NO_REGISTER, half), 0));
}

/* If the load reads a CO-RE global, replaces it by instructions that have the constant as an immediate. */
static void replace_load(Builder *builder, Instruction *load, const PlainAccess *access)
{
    Function *function = builder->function;
    Instruction *address = def_at(function, load, 1);
    CoreConstant constant;
    if (!is_core_move(address, 0, &constant) || !is_virtual(register_at(load, 0)))
        return;
    int64_t offset = load->operands[2].immediate;
    int64_t last_offset = (int64_t)MIN(address->operands[1].symbol->size, 8) - access->bytes;
    if (offset < 0 || offset > last_offset)
        return;
    Register result = register_at(load, 0);
    builder_move(builder, load->block, load);
    builder->origin = load->origin;
    int64_t low_bit = 8 * (function->module->layout.is_big_endian ? last_offset - offset : offset);
    unsigned class_id = register_info(function, result)->class_id;
    register_replace(function, result,
                     build_value(builder, address->operands[1], &constant, class_id, access, low_bit));
    instruction_erase(function, load);
    erase_if_dead(function, address);
}

// clang-format off
static const struct {
    Opcode with_register, with_immediate;
    uint32_t kind;
} foldable_operations[] = {
    {BPF_ADD_rr, BPF_ADD_ri, CORE_FIELD_OFFSET},
    {BPF_SLL_rr, BPF_SLL_ri, CORE_LEFT_SHIFT},
    {BPF_SRL_rr, BPF_SRL_ri, CORE_RIGHT_SHIFT},
    {BPF_SRA_rr, BPF_SRA_ri, CORE_RIGHT_SHIFT},
};
// clang-format on

static void fold_into_operation(Function *function, Instruction *instruction)
{
    CoreConstant constant;
    for (size_t i = 0; i < COUNT_OF(foldable_operations); i++) {
        if (instruction->opcode != foldable_operations[i].with_register)
            continue;
        Instruction *move = def_at(function, instruction, 2);
        if (move->opcode == BPF_LD_imm64 || !is_core_move(move, BPF_CORE, &constant) ||
            constant.kind != foldable_operations[i].kind)
            continue;
        instruction_set_opcode(function, instruction, foldable_operations[i].with_immediate);
        instruction_set_operand(function, instruction, 2, move->operands[1]);
        erase_if_dead(function, move);
    }
}

/* The loader overwrites the whole offset, so the access must have no offset of its own. */
static void fold_into_access(Function *function, Instruction *access)
{
    Instruction *sum = def_at(function, access, 1);
    CoreConstant constant;
    if (access->operands[2].immediate || sum->opcode != BPF_ADD_ri || !is_virtual(register_at(sum, 1)) ||
        sum->operands[2].kind != OPERAND_GLOBAL || !parse_core_global(sum->operands[2].symbol, &constant) ||
        !fits_signed(constant.value, 16))
        return;
    instruction_set_register(function, access, 1, register_at(sum, 1));
    instruction_set_operand(function, access, 2, sum->operands[2]);
    erase_if_dead(function, sum);
}

static const Instruction *first_core_address(const Function *function)
{
    CoreConstant constant;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (is_core_move(instruction, 0, &constant))
                return instruction;
    return NULL;
}

bool bpf_fold_relocations(Function *function)
{
    /* A function from IR names only the globals that its module declares. One from MIR may name others. */
    const Module *module = function->module;
    if (((module->target_flags & BPF_MODULE_WITHOUT_CORE) && function->source == module->ir_text) ||
        !first_core_address(function))
        return true;
    Builder builder = builder_make(function);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            const PlainAccess *access = plain_access(instruction);
            if (access && access->is_load)
                replace_load(&builder, instruction, access);
        }
    }
    const Instruction *left = first_core_address(function);
    if (left)
        return fail_on(function, left, NULL, "the global of a CO-RE relocation can only be loaded from");
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            fold_into_operation(function, instruction);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (plain_access(instruction))
                fold_into_access(function, instruction);
    return !function->context->failed;
}

static NEVER_INLINE void lower_global(Object *object, const Operand *operand, MCInstruction *lowered)
{
    CoreConstant constant;
    if (!parse_core_global(operand->symbol, &constant))
        return;
    uint32_t type_id =
        btf_add_core_relocation(object, operand->symbol->debug_info, constant.access, constant.kind);
    if (!type_id || operand->modifier != BPF_CORE) {
        object_fail(object, "the CO-RE relocation @%.*s %s", TEXT_FORMAT(operand->symbol->spelling),
                    type_id ? "has no address; the pass peephole-opt turns its loads into constants"
                            : "has no type in !llvm.preserve.access.index; compile with -g");
        return;
    }
    lowered->operands[lowered->symbolic] = constant.is_type_id ? type_id : constant.value;
    lowered->plus = NULL;
}

void bpf_lower_core_constant(Object *object, const Instruction *instruction, MCInstruction *lowered)
{
    if (lowered->plus && instruction->operands[lowered->symbolic].kind == OPERAND_GLOBAL)
        lower_global(object, &instruction->operands[lowered->symbolic], lowered);
}
