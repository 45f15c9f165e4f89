/* How the builder creates, checks and inserts an instruction; and the instructions that compute or access
 * memory. */
#include "ir/builder/builder.h"

static bool push_operand(IrBuilder *ir, BuiltValue *user, IrValue *operand)
{
    IrValue *value = &user->value;
    if (value->operand_count == user->capacity &&
        !array_grow(arena_of(ir), (void *)&value->operands, &user->capacity, 0, sizeof(IrValue *)))
        return false;
    value->operands[value->operand_count++] = operand;
    operand->use_count++;
    return true;
}

/* Fails unless the operand, which belongs to `function`, is a constant or in the same function as its
 * user. */
static bool is_within(IrBuilder *ir, const BuiltValue *user, const BuiltGlobal *function,
                      const IrValue *operand)
{
    if (function && user->function && function != user->function)
        ir_misuse(ir, "%%%.*s belongs to @%.*s, and @%.*s cannot use it", TEXT_FORMAT(operand->name),
                  TEXT_FORMAT(function->symbol.spelling), TEXT_FORMAT(user->function->symbol.spelling));
    return !ir->context.failed;
}

bool ir_add_operand(IrBuilder *ir, BuiltValue *user, BuiltValue *operand, const char *call)
{
    if (!user || !ir_accept_value(ir, operand, call))
        return false;
    IrValue *value = &operand->value;
    bool is_callee = ir_is(&user->value, IR_CALLS) && !user->value.operand_count;
    if (value->opcode == IR_INLINE_ASM && !is_callee)
        ir_misuse(ir, "%s got inline assembly, which can only be called", call);
    if (value->type->kind == TYPE_VOID) {
        ir->blamed_instruction = value;
        ir_misuse(ir, "%s got an instruction that has no result", call);
    }
    bool is_stored_zero = user->value.opcode == IR_STORE && value->opcode == IR_ZERO; /* Of any size. */
    return (is_stored_zero || ir_require_value(&ir->types, value->type, NOWHERE)) &&
           is_within(ir, user, operand->function, value) && push_operand(ir, user, value);
}

bool ir_add_label(IrBuilder *ir, BuiltValue *user, BuiltBlock *block, const char *call)
{
    return user && ir_accept_block(ir, block, call) &&
           is_within(ir, user, block->function, &block->block.label) &&
           push_operand(ir, user, &block->block.label);
}

BuiltValue *ir_new_instruction(IrBuilder *ir, IrOpcode opcode, BuiltValue *const *operands, size_t count,
                               const char *call)
{
    BuiltValue *node = ir_begin(ir) ? ir_new_node(ir, opcode, &ir->types.plain[TYPE_VOID], count) : NULL;
    if (!node)
        return NULL;
    node->function = ir->block ? ir->block->function : NULL;
    return ir_add_operands(ir, node, operands, count, call) ? node : NULL;
}

bool ir_add_operands(IrBuilder *ir, BuiltValue *user, BuiltValue *const *operands, size_t count,
                     const char *call)
{
    bool holds = user && ir_accept_list(ir, (const void *)operands, count, call);
    for (size_t i = 0; holds && i < count; i++)
        holds = ir_add_operand(ir, user, operands[i], call);
    return holds;
}

BuiltValue *ir_with_type(IrBuilder *ir, BuiltValue *node, gisel_ir_type *type, const char *call)
{
    if (!node || !ir_accept_type(ir, type, call) || !ir_require_value(&ir->types, type_behind(type), NOWHERE))
        return NULL;
    node->value.type = type_behind(type);
    return node;
}

static void insert_after(IrBlock *block, IrValue *previous, IrValue *value)
{
    IrValue **link = previous ? &previous->next : &block->first;
    value->block = block;
    value->next = *link;
    *link = value;
    if (!value->next)
        block->last = value;
}

/* A phi goes to the top of the current block, and an alloca of one element to the top of the entry block,
 * where it is static. */
BuiltValue *ir_append(IrBuilder *ir, BuiltValue *node)
{
    if (!node || ir->context.failed)
        return NULL;
    IrValue *value = &node->value;
    BuiltBlock *block = ir->block;
    bool is_local = value->opcode == IR_ALLOCA && !value->operand_count;
    bool goes_first = is_local || value->opcode == IR_PHI;
    ir->blamed_instruction = value;
    if (!block)
        return ir_misuse(ir, "an instruction needs a block; call gisel_ir_enter first");
    if (is_terminated(block) && !goes_first)
        return ir_misuse(ir, "the block %%%.*s has its terminator already; enter another block for this",
                         TEXT_FORMAT(block->block.label.name));
    if (!ir_check_value(&ir->types, value, NOWHERE))
        return NULL;
    value->id = node->function->body.value_count++;
    ir_name_local(ir, node->function, value, NULL);
    node->function->has_locations |= node->location.file != NULL;
    if (is_local)
        block = (BuiltBlock *)node->function->body.blocks.items[0];
    insert_after(&block->block, goes_first ? block->last_phi_or_alloca : block->block.last, value);
    if (goes_first)
        block->last_phi_or_alloca = value;
    return ir->context.failed ? NULL : node;
}

/* Makes a constant expression if all operands are constants, so that the result can be part of an
 * initializer. */
static BuiltValue *constant_or_instruction(IrBuilder *ir, BuiltValue *node)
{
    for (uint32_t i = 0; i < node->value.operand_count; i++)
        if (!node->value.operands[i]->is_constant)
            return ir_append(ir, node);
    ir->blamed_instruction = &node->value;
    return ir_finish_constant(ir, node);
}

static BuiltValue *with_operation(IrBuilder *ir, BuiltValue *node, gisel_opcode opcode, bool is_valid,
                                  const char *call)
{
    if (!node)
        return NULL;
    if (!is_valid)
        return ir_misuse(ir, "%s cannot do %s", call,
                         opcode && opcode < SHARED_OPCODE_COUNT ? shared_opcodes[opcode].name.data
                                                                : "this opcode");
    node->value.operation = (uint16_t)opcode;
    return node;
}

gisel_ir_value *gisel_ir_binary(gisel_ir *ir, gisel_opcode opcode, gisel_ir_value *left,
                                gisel_ir_value *right)
{
    BuiltValue *node = ir_new_instruction(ir, IR_ARITHMETIC, (BuiltValue *[]){left, right}, 2, __func__);
    bool is_binary =
        opcode && opcode != G_FNEG && ir_keyword_spelling(ROLE_INSTRUCTION, IR_ARITHMETIC, opcode);
    return ir_fold_or_append(ir, with_operation(ir, node, opcode, is_binary, __func__));
}

gisel_ir_value *gisel_ir_fneg(gisel_ir *ir, gisel_ir_value *value)
{
    BuiltValue *node = ir_new_instruction(ir, IR_ARITHMETIC, &value, 1, __func__);
    return ir_fold_or_append(ir, with_operation(ir, node, G_FNEG, true, __func__));
}

gisel_ir_value *gisel_ir_cast(gisel_ir *ir, gisel_opcode opcode, gisel_ir_value *value, gisel_ir_type *type)
{
    BuiltValue *node = ir_with_type(ir, ir_new_instruction(ir, IR_CAST, &value, 1, __func__), type, __func__);
    if (!with_operation(ir, node, opcode, opcode && ir_keyword_spelling(ROLE_INSTRUCTION, IR_CAST, opcode),
                        __func__))
        return NULL;
    if (value->value.type == node->value.type)
        return value;
    return opcode == G_INTTOPTR || opcode == G_PTRTOINT ? constant_or_instruction(ir, node)
                                                        : ir_fold_or_append(ir, node);
}

gisel_ir_value *gisel_ir_compare(gisel_ir *ir, gisel_ir_condition condition, gisel_ir_value *left,
                                 gisel_ir_value *right)
{
    BuiltValue *node = ir_new_instruction(ir, IR_COMPARE, (BuiltValue *[]){left, right}, 2, __func__);
    if (node && (unsigned)condition > FCMP_TRUE && (condition < GISEL_ICMP_EQ || condition > GISEL_ICMP_SLE))
        return ir_misuse(ir, "%d is no gisel_ir_condition", condition);
    return ir_fold_or_append(ir, with_operation(ir, node, condition, true, __func__));
}

gisel_ir_value *gisel_ir_freeze(gisel_ir *ir, gisel_ir_value *value)
{
    return ir_append(ir, ir_new_instruction(ir, IR_FREEZE, &value, 1, __func__));
}

gisel_ir_value *gisel_ir_select(gisel_ir *ir, gisel_ir_value *condition, gisel_ir_value *if_true,
                                gisel_ir_value *if_false)
{
    return ir_fold_or_append(
        ir, ir_new_instruction(ir, IR_SELECT, (BuiltValue *[]){condition, if_true, if_false}, 3, __func__));
}

gisel_ir_value *gisel_ir_extractelement(gisel_ir *ir, gisel_ir_value *vector, gisel_ir_value *index)
{
    return ir_append(ir,
                     ir_new_instruction(ir, IR_EXTRACTELEMENT, (BuiltValue *[]){vector, index}, 2, __func__));
}

gisel_ir_value *gisel_ir_insertelement(gisel_ir *ir, gisel_ir_value *vector, gisel_ir_value *element,
                                       gisel_ir_value *index)
{
    return ir_append(
        ir, ir_new_instruction(ir, IR_INSERTELEMENT, (BuiltValue *[]){vector, element, index}, 3, __func__));
}

gisel_ir_value *gisel_ir_shufflevector(gisel_ir *ir, gisel_ir_value *first, gisel_ir_value *second,
                                       gisel_ir_value *mask)
{
    return ir_append(
        ir, ir_new_instruction(ir, IR_SHUFFLEVECTOR, (BuiltValue *[]){first, second, mask}, 3, __func__));
}

gisel_ir_value *gisel_ir_extractvalue(gisel_ir *ir, gisel_ir_value *aggregate, uint32_t index)
{
    BuiltValue *operands[] = {aggregate, gisel_ir_int(ir, gisel_ir_int_type(ir, 64), index)};
    return ir_append(ir, ir_new_instruction(ir, IR_EXTRACTVALUE, operands, 2, __func__));
}

gisel_ir_value *gisel_ir_insertvalue(gisel_ir *ir, gisel_ir_value *aggregate, gisel_ir_value *member,
                                     uint32_t index)
{
    BuiltValue *operands[] = {aggregate, member, gisel_ir_int(ir, gisel_ir_int_type(ir, 64), index)};
    return ir_append(ir, ir_new_instruction(ir, IR_INSERTVALUE, operands, 3, __func__));
}

gisel_ir_value *gisel_ir_alloca(gisel_ir *ir, gisel_ir_type *type, gisel_ir_value *count)
{
    BuiltValue *node = ir_new_instruction(ir, IR_ALLOCA, &count, count != NULL, __func__);
    if (!node || !ir_accept_type(ir, type, __func__))
        return NULL;
    node->value.pointee = type_behind(type);
    node->value.type = ir_pointer_type(&ir->types, 0);
    return ir_append(ir, node);
}

gisel_ir_value *gisel_ir_getelementptr(gisel_ir *ir, gisel_ir_type *type, gisel_ir_value *pointer,
                                       gisel_ir_value *const *indices, size_t count)
{
    BuiltValue *node = ir_new_instruction(ir, IR_GETELEMENTPTR, &pointer, 1, __func__);
    if (!ir_add_operands(ir, node, indices, count, __func__) || !gisel_ir_alignment_of(ir, type))
        return NULL;
    node->value.pointee = type_behind(type);
    /* LLVM requires an index into a struct to be an i32, so the caller's constants are converted. */
    const IrType *level = node->value.pointee;
    for (size_t i = 1; i < count && ir_has_members(level); i++) {
        int64_t field = 0;
        if (level->kind == TYPE_STRUCT) {
            if (!ir_is_integer(&indices[i]->value, &field) || (uint64_t)field >= level->field_count)
                break;
            BuiltValue *narrow = gisel_ir_int(ir, gisel_ir_int_type(ir, 32), field);
            if (narrow && indices[i]->value.opcode == IR_INTEGER)
                node->value.operands[1 + i] = &narrow->value;
        }
        level = ir_member_type(level, (uint64_t)field);
    }
    return constant_or_instruction(ir, node);
}

gisel_ir_value *gisel_ir_load(gisel_ir *ir, gisel_ir_type *type, gisel_ir_value *pointer)
{
    return ir_append(
        ir, ir_with_type(ir, ir_new_instruction(ir, IR_LOAD, &pointer, 1, __func__), type, __func__));
}

gisel_ir_value *gisel_ir_store(gisel_ir *ir, gisel_ir_value *value, gisel_ir_value *pointer)
{
    return ir_append(ir, ir_new_instruction(ir, IR_STORE, (BuiltValue *[]){value, pointer}, 2, __func__));
}

/* An atomic instruction is seq_cst until gisel_ir_set_ordering says otherwise. */
static BuiltValue *append_atomic(IrBuilder *ir, BuiltValue *node)
{
    if (!node)
        return NULL;
    node->value.memory.ordering = ORDERING_SEQUENTIAL;
    node->value.memory.failure_ordering =
        node->value.opcode == IR_CMPXCHG ? ORDERING_SEQUENTIAL : ORDERING_NONE;
    return ir_append(ir, node);
}

gisel_ir_value *gisel_ir_atomicrmw(gisel_ir *ir, gisel_opcode opcode, gisel_ir_value *pointer,
                                   gisel_ir_value *value)
{
    BuiltValue *node = ir_new_instruction(ir, IR_ATOMICRMW, (BuiltValue *[]){pointer, value}, 2, __func__);
    bool is_atomic = opcode_has_signature(opcode, SIGNATURE_MODIFY);
    return append_atomic(ir, with_operation(ir, node, opcode, is_atomic, __func__));
}

gisel_ir_value *gisel_ir_cmpxchg(gisel_ir *ir, gisel_ir_value *pointer, gisel_ir_value *expected,
                                 gisel_ir_value *replacement)
{
    BuiltValue *operands[] = {pointer, expected, replacement};
    return append_atomic(ir, ir_new_instruction(ir, IR_CMPXCHG, operands, 3, __func__));
}

gisel_ir_value *gisel_ir_fence(gisel_ir *ir)
{
    return append_atomic(ir, ir_new_instruction(ir, IR_FENCE, NULL, 0, __func__));
}

gisel_ir_value *gisel_ir_va_arg(gisel_ir *ir, gisel_ir_type *type, gisel_ir_value *list)
{
    return ir_append(ir,
                     ir_with_type(ir, ir_new_instruction(ir, IR_VA_ARG, &list, 1, __func__), type, __func__));
}
