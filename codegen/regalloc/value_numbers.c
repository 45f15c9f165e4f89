/* The first half of the allocation checker: before allocation, gives each value a number, and lists each
 * block's instructions with the values that their operands name. Copies and PHIs are not listed, as the
 * allocator drops them. */
#include "codegen/regalloc/checker.h"

#include "mir/analysis/loops.h"
#include "mir/builder/calls.h"
#include "mir/rewrite/tree.h"

typedef struct ValueNumberer {
    ValueNumbering *numbering;
    const ValueNumber **of_register;
    const ValueNumber *of_unit[UNIT_COUNT]; /* What the physical registers hold in the current block. */
    const Block *block;
    bool is_join;         /* The block has several predecessors. */
    ExpectedInstr **last; /* The end of the current block's list. */
} ValueNumberer;

/* A Table does not copy its keys, so a new key is copied here. */
static TableEntry *entry_for(ValueNumbering *numbering, Table *table, Text key)
{
    if (!table_find(table, key))
        key = text_copy(&numbering->arena, key);
    return numbering->function->context->failed ? NULL : table_insert(&numbering->arena, table, key);
}

TableEntry *checker_entry(ValueNumbering *numbering, Table *table, CheckerKey key)
{
    return entry_for(numbering, table, (Text){(const char *)&key, sizeof key});
}

/* Whether the instruction is an instance of a class's move, with these arguments. */
static bool is_instance(const Instruction *instruction, const Rewrite *move, const Operand *arguments)
{
    if (!move || rewrite_nodes(move)->opcode != instruction->opcode)
        return false;
    uint32_t position = instruction_def_count(instruction);
    FOR_EACH_TREE_OPERAND (node, rewrite_nodes(move)) {
        Operand wanted = node->kind == TREE_VARIABLE ? arguments[node->variable - 1]
                         : node->kind == TREE_NUMBER ? immediate_operand(node->number)
                                                     : read_from((Register)node->number);
        if (position == instruction->operand_count ||
            !operands_equal(&wanted, &instruction->operands[position++]))
            return false;
    }
    return true;
}

unsigned match_move(Function *function, const Instruction *instruction, MoveKind kind, uint32_t slot)
{
    uint32_t source = kind == MOVE_COPY ? 1 : 0;
    if (instruction->operand_count <= source || instruction->operands[source].kind != OPERAND_REGISTER)
        return 0;
    Operand arguments[] = {read_from(register_at(instruction, source)), index_operand(OPERAND_STACK, slot)};
    for (unsigned id = 1; id < function->target->classes.count; id++) {
        const RegisterClass *moves = &function->target->classes.items[id];
        const Rewrite *move = kind == MOVE_COPY    ? moves->copy
                              : kind == MOVE_SPILL ? moves->spill
                                                   : moves->reload;
        if (is_instance(instruction, move, kind == MOVE_RELOAD ? arguments + 1 : arguments))
            return id;
    }
    return 0;
}

/* Appends an encoding of the operand to a table key. Only equal operands have the same encoding. Returns
 * false if the operand is not a constant. */
static bool put_source(Buffer *out, const Operand *operand, const ValueNumber *value)
{
    /* The kind, the modifier or value number, an index, and the immediate or offset. */
    uint64_t words[] = {operand->kind, operand->modifier, 0, 0};
    Text text = TEXT("");
    switch (operand->kind) {
    case OPERAND_REGISTER:
        if (!value || value->block)
            return false;
        words[1] = (uintptr_t)value;
        break;
    case OPERAND_IMMEDIATE: break;
    case OPERAND_STACK:
    case OPERAND_FIXED_STACK:
    case OPERAND_JUMP_TABLE:
    case OPERAND_CONSTANT_POOL: words[2] = operand->index; break;
    case OPERAND_GLOBAL: words[2] = operand->symbol->index; break;
    case OPERAND_EXTERNAL: text = operand->text; break;
    case OPERAND_BLOCK_ADDRESS:
        words[2] = operand->label->symbol->index;
        text = operand->label->block;
        break;
    default: return false;
    }
    if (operand->kind != OPERAND_REGISTER)
        words[3] = (uint64_t)(operand->kind == OPERAND_IMMEDIATE ? operand->immediate : operand->offset);
    put_text(out, (Text){(const char *)words, sizeof words});
    put_text(out, text);
    return true;
}

const ValueNumber *number_constant(ValueNumbering *numbering, const Instruction *instruction,
                                   const ExpectedOperand *operands)
{
    const Function *function = numbering->function;
    if (instruction->opcode < FIRST_TARGET_OPCODE || instruction_def_count(instruction) != 1 ||
        instruction_is(instruction, LOADS | STORES | EFFECTS | TERMINATES | CALLS))
        return NULL;
    Buffer text = buffer_make(function->context);
    put_text(&text, opcode_name(function->target, instruction->opcode));
    bool is_constant = true, is_undefined = false;
    for (uint32_t i = 1; is_constant && i < instruction->operand_count; i++) {
        is_constant = !(instruction->operands[i].flags & IS_DEF) &&
                      put_source(&text, &instruction->operands[i], operands[i].value);
        is_undefined |= operands[i].value == &numbering->undefined;
    }
    TableEntry *entry =
        is_constant ? entry_for(numbering, &numbering->constants, (Text){text.data, text.length}) : NULL;
    buffer_release(&text);
    if (!entry)
        return NULL;
    if (!entry->value)
        entry->value = ARENA_NEW(&numbering->arena, ValueNumber);
    return is_undefined ? &numbering->undefined : entry->value;
}

static const ValueNumber *new_value(ValueNumberer *n, Register reg, ValueNumber value)
{
    const Function *function = n->numbering->function;
    value.bits = function->target->classes.items[move_class_of(function, reg)].bits;
    value.block = n->block;
    const ValueNumber *made = arena_duplicate(&n->numbering->arena, &value, sizeof value);
    return made ? made : &n->numbering->undefined;
}

/* Returns where the register's current value is kept, or NULL for a reserved register. */
static const ValueNumber **binding_of(ValueNumberer *n, Register reg)
{
    const TargetCodegen *codegen = n->numbering->function->target->codegen;
    if (is_virtual(reg))
        return &n->of_register[reg];
    RegUnit unit = reg ? unit_of(codegen, reg) : NO_UNIT;
    return n->numbering->allocatable & unit_bit(unit) ? &n->of_unit[unit] : NULL;
}

/* Returns NULL for a reserved register that may change. */
static const ValueNumber *value_of(ValueNumberer *n, Register reg)
{
    const ValueNumbering *numbering = n->numbering;
    const ValueNumber **binding = binding_of(n, reg);
    if (binding)
        return *binding ? *binding : &numbering->undefined;
    RegUnit unit = reg ? unit_of(numbering->function->target->codegen, reg) : NO_UNIT;
    return numbering->invariant & unit_bit(unit) ? &numbering->invariant_values[unit] : NULL;
}

static void set_value(ValueNumberer *n, Register reg, const ValueNumber *value)
{
    const ValueNumber **binding = binding_of(n, reg);
    if (binding)
        *binding = value;
}

/* Lists an instruction, and numbers its results. `operands` are the instruction's own, except for a copy. */
static void list_instruction(ValueNumberer *n, const Instruction *instruction, const Operand *operands,
                             uint32_t count)
{
    ValueNumbering *numbering = n->numbering;
    Function *function = numbering->function;
    ExpectedInstr *expected =
        arena_allocate_zeroed(&numbering->arena, 1, sizeof *expected + count * sizeof(ExpectedOperand));
    if (!expected)
        return;
    expected->instruction = instruction;
    *n->last = expected;
    n->last = &expected->next;
    const TargetSignature *signature = signature_of(function, instruction);
    for (uint32_t i = 0; i < count; i++)
        if (operands[i].kind == OPERAND_REGISTER)
            expected->operands[i] = (ExpectedOperand){value_of(n, operands[i].reg), operands[i].reg,
                                                      operand_class(function, signature, &operands[i])};
    const ValueNumber *known = NULL; /* The result, if it is a copy or a constant. */
    if (operands == instruction->operands && count && is_virtual(expected->operands[0].reg)) {
        unsigned copied = match_move(function, instruction, MOVE_COPY, 0);
        const ValueNumber *source = copied ? expected->operands[1].value : NULL;
        /* A target move keeps its source's value number only if it copies every bit. */
        bool is_whole = source &&
                        (!source->bits || source->bits == function->target->classes.items[copied].bits) &&
                        copied == move_class_of(function, expected->operands[0].reg);
        known = is_whole ? source : number_constant(numbering, instruction, expected->operands);
    }
    expected->is_optional = known && !known->block;
    if (instruction_is(instruction, CALLS))
        FOR_EACH_UNIT (unit, call_clobbers(function))
            n->of_unit[unit] = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (operands[i].kind != OPERAND_REGISTER || !(operands[i].flags & IS_DEF))
            continue;
        ExpectedOperand *result = &expected->operands[i];
        result->value = NULL;
        if (binding_of(n, result->reg))
            result->value = known ? known : new_value(n, result->reg, (ValueNumber){0});
        set_value(n, result->reg, result->value);
    }
}

/* `source` is the position of the copied operand. Only a copy to or from a reserved register survives
 * allocation, as a move with two operands. */
static void number_copy(ValueNumberer *n, const Instruction *copy, uint32_t source)
{
    const ValueNumber *value = value_of(n, register_at(copy, source));
    if (value && binding_of(n, register_at(copy, 0)))
        set_value(n, register_at(copy, 0), value);
    else
        list_instruction(n, copy, (Operand[]){copy->operands[0], copy->operands[source]}, 2);
}

static void number_instruction(ValueNumberer *n, const Instruction *instruction)
{
    const Convention *convention = n->numbering->function->target->convention;
    Opcode opcode = instruction->opcode;
    bool marks_call_frame = opcode == convention->frame_setup || opcode == convention->frame_destroy;
    /* With one predecessor a PHI is a copy, and the allocator puts its move into the PHI's own block. */
    if (opcode == PHI && !n->is_join)
        set_value(n, register_at(instruction, 0), value_of(n, register_at(instruction, 1)));
    else if (opcode == PHI)
        set_value(n, register_at(instruction, 0),
                  new_value(n, register_at(instruction, 0), (ValueNumber){.is_phi = true}));
    else if (opcode == COPY || opcode == EXTRACT_SUBREG)
        number_copy(n, instruction, 1);
    else if (opcode == SUBREG_TO_REG || opcode == INSERT_SUBREG)
        number_copy(n, instruction, 2);
    else if (opcode == IMPLICIT_DEF)
        set_value(n, register_at(instruction, 0), NULL);
    else if ((opcode >= FIRST_TARGET_OPCODE && !marks_call_frame) || opcode == INLINEASM ||
             opcode == INLINEASM_BR || opcode == MEMBARRIER)
        list_instruction(n, instruction, instruction->operands, instruction->operand_count);
}

/* Parameters arrive in physical registers, and so may the results of an `asm goto`. */
static void start_block(ValueNumberer *n, const CfgNode *node)
{
    const ValueNumbering *numbering = n->numbering;
    n->block = node->block;
    n->is_join = node->in_count != 1;
    n->last = &numbering->instructions[node->block->id];
    memset((void *)n->of_unit, 0, sizeof n->of_unit);
    for (uint32_t i = 0; !node->index && i < node->block->live_ins.count; i++) {
        Register reg = node->block->live_ins.items[i];
        set_value(n, reg, new_value(n, reg, (ValueNumber){.parameter = reg}));
    }
    const Block *from = node->in_count == 1 ? node->in->from->block : NULL;
    if (!from || !from->last || from->last->opcode != INLINEASM_BR)
        return;
    const ExpectedInstr *assembly = numbering->instructions[from->id];
    while (assembly && assembly->next)
        assembly = assembly->next;
    for (uint32_t i = 0; assembly && i < from->last->operand_count; i++)
        if (from->last->operands[i].flags & IS_DEF)
            set_value(n, assembly->operands[i].reg, assembly->operands[i].value);
}

static void number_phi_inputs(ValueNumberer *n, const Block *block)
{
    ValueNumbering *numbering = n->numbering;
    for (const Instruction *phi = block->first; phi && phi->opcode == PHI; phi = phi->next) {
        for (uint32_t i = 1; i < phi->operand_count; i += 2) {
            CheckerKey key = {phi->operands[i + 1].block, value_of(n, register_at(phi, 0)), 0};
            TableEntry *entry = checker_entry(numbering, &numbering->phi_inputs, key);
            if (entry)
                entry->value = (void *)value_of(n, register_at(phi, i));
        }
    }
}

bool number_values(ValueNumbering *numbering, Function *function)
{
    const TargetCodegen *codegen = function->target->codegen;
    *numbering = (ValueNumbering){function,
                                  arena_make(function->context),
                                  .block_count = function->block_count,
                                  .object_count = function->stack.count,
                                  .allocatable = allocatable_units(function),
                                  .invariant = codegen->invariant};
    numbering->instructions = ARENA_ARRAY(&numbering->arena, ExpectedInstr *, function->block_count);
    ValueNumberer n = {numbering,
                       ARENA_ARRAY(&numbering->arena, const ValueNumber *, function->registers.count)};
    LoopInfo loops;
    if (!analyze_loops(&loops, function))
        return false;
    FOR_EACH_BLOCK (block, function)
        for (const Instruction *at = block->first; at; at = at->next)
            if (at->opcode == COPY && is_physical(register_at(at, 0)))
                numbering->invariant &= ~unit_bit(unit_of(codegen, register_at(at, 0)));
    FOR_EACH_NODE (node, &loops) {
        start_block(&n, node);
        for (const Instruction *at = node->block->first; at; at = at->next)
            number_instruction(&n, at);
    }
    FOR_EACH_NODE (node, &loops)
        if (node->in_count != 1)
            number_phi_inputs(&n, node->block);
    return !function->context->failed;
}
