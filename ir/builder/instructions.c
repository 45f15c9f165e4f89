/* How an instruction is made, and the ones that compute or access memory. */
#include "ir/builder/builder.h"

static bool push_operand(IrBuilder *ir, Node *user, IrValue *operand)
{
    IrValue *value = &user->value;
    if (value->operand_count == user->capacity &&
        !array_grow(arena_of(ir), (void *)&value->operands, &user->capacity, 0, sizeof(IrValue *)))
        return false;
    value->operands[value->operand_count++] = operand;
    operand->use_count++;
    return true;
}

static bool is_within(IrBuilder *ir, const Node *user, const Global *function, const IrValue *operand)
{
    if (function && user->function && function != user->function)
        ir_misuse(ir, "%%%.*s belongs to @%.*s, and @%.*s cannot use it", TEXT_FORMAT(operand->name),
                  TEXT_FORMAT(function->symbol.spelling), TEXT_FORMAT(user->function->symbol.spelling));
    return !ir->context.failed;
}

bool ir_add_operand(IrBuilder *ir, Node *user, Node *operand, const char *call)
{
    if (!user || !ir_accept_value(ir, operand, call))
        return false;
    IrValue *value = &operand->value;
    bool is_callee = ir_is_call(&user->value) && !user->value.operand_count;
    if (value->opcode == IR_ASSEMBLY && !is_callee)
        ir_misuse(ir, "%s got inline assembly, which can only be called", call);
    if (value->type->kind == TYPE_VOID) {
        ir->suspect = value;
        ir_misuse(ir, "%s got an instruction that has no result", call);
    }
    return ir_require_value(&ir->types, value->type, NOWHERE) &&
           is_within(ir, user, operand->function, value) && push_operand(ir, user, value);
}

bool ir_add_label(IrBuilder *ir, Node *user, BuiltBlock *block, const char *call)
{
    return user && ir_accept_block(ir, block, call) &&
           is_within(ir, user, block->function, &block->block.label) &&
           push_operand(ir, user, &block->block.label);
}

Node *ir_new_instruction(IrBuilder *ir, IrOpcode opcode, Node *const *operands, size_t count,
                         const char *call)
{
    Node *node = ir_begin(ir) ? ir_new_node(ir, opcode, &ir->types.plain[TYPE_VOID], count) : NULL;
    if (!node)
        return NULL;
    node->function = ir->block ? ir->block->function : NULL;
    return ir_add_operands(ir, node, operands, count, call) ? node : NULL;
}

bool ir_add_operands(IrBuilder *ir, Node *user, Node *const *operands, size_t count, const char *call)
{
    bool holds = user && ir_accept_list(ir, (const void *)operands, count, call);
    for (size_t i = 0; holds && i < count; i++)
        holds = ir_add_operand(ir, user, operands[i], call);
    return holds;
}

Node *ir_with_type(IrBuilder *ir, Node *node, gisel_ir_type *type, const char *call)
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

Node *ir_append(IrBuilder *ir, Node *node)
{
    if (!node || ir->context.failed)
        return NULL;
    IrValue *value = &node->value;
    BuiltBlock *block = ir->block;
    bool is_local = value->opcode == IR_ALLOCA && !value->operand_count;
    bool goes_first = is_local || value->opcode == IR_PHI;
    ir->suspect = value;
    if (!block)
        return ir_misuse(ir, "an instruction needs a block; call gisel_ir_enter first");
    if (is_terminated(block) && !goes_first)
        return ir_misuse(ir, "the block %%%.*s has its terminator already; enter another block for this",
                         TEXT_FORMAT(block->block.label.name));
    if (!ir_check_value(&ir->types, value, NOWHERE))
        return NULL;
    value->id = node->function->body.value_count++;
    ir_name_local(ir, node->function, value, NULL);
    node->function->has_places |= node->place.file != NULL;
    if (is_local)
        block = (BuiltBlock *)node->function->body.blocks.items[0];
    insert_after(&block->block, goes_first ? block->last_of_head : block->block.last, value);
    if (goes_first)
        block->last_of_head = value;
    return ir->context.failed ? NULL : node;
}

static Node *constant_or_instruction(IrBuilder *ir, Node *node)
{
    for (uint32_t i = 0; i < node->value.operand_count; i++)
        if (!node->value.operands[i]->is_constant)
            return ir_append(ir, node);
    ir->suspect = &node->value;
    return ir_finish_constant(ir, node);
}

/* ---- Operations ---- */

static Node *with_operation(IrBuilder *ir, Node *node, gisel_opcode opcode, bool is_valid, const char *call)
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
    Node *node = ir_new_instruction(ir, IR_ARITHMETIC, (Node *[]){left, right}, 2, __func__);
    bool is_binary = opcode && opcode != G_FNEG && ir_word(ROLE_INSTRUCTION, IR_ARITHMETIC, opcode);
    return ir_append(ir, with_operation(ir, node, opcode, is_binary, __func__));
}

gisel_ir_value *gisel_ir_fneg(gisel_ir *ir, gisel_ir_value *value)
{
    Node *node = ir_new_instruction(ir, IR_ARITHMETIC, &value, 1, __func__);
    return ir_append(ir, with_operation(ir, node, G_FNEG, true, __func__));
}

gisel_ir_value *gisel_ir_cast(gisel_ir *ir, gisel_opcode opcode, gisel_ir_value *value, gisel_ir_type *type)
{
    Node *node = ir_with_type(ir, ir_new_instruction(ir, IR_CAST, &value, 1, __func__), type, __func__);
    if (!with_operation(ir, node, opcode, opcode && ir_word(ROLE_INSTRUCTION, IR_CAST, opcode), __func__))
        return NULL;
    if (value->value.type == node->value.type)
        return value;
    return opcode == G_INTTOPTR || opcode == G_PTRTOINT ? constant_or_instruction(ir, node)
                                                        : ir_append(ir, node);
}

gisel_ir_value *gisel_ir_compare(gisel_ir *ir, gisel_ir_condition condition, gisel_ir_value *left,
                                 gisel_ir_value *right)
{
    Node *node = ir_new_instruction(ir, IR_COMPARE, (Node *[]){left, right}, 2, __func__);
    if (node && (unsigned)condition > FCMP_TRUE && (condition < GISEL_ICMP_EQ || condition > GISEL_ICMP_SLE))
        return ir_misuse(ir, "%d is no gisel_ir_condition", condition);
    return ir_append(ir, with_operation(ir, node, condition, true, __func__));
}

gisel_ir_value *gisel_ir_freeze(gisel_ir *ir, gisel_ir_value *value)
{
    return ir_append(ir, ir_new_instruction(ir, IR_FREEZE, &value, 1, __func__));
}

gisel_ir_value *gisel_ir_select(gisel_ir *ir, gisel_ir_value *condition, gisel_ir_value *if_true,
                                gisel_ir_value *if_false)
{
    return ir_append(
        ir, ir_new_instruction(ir, IR_SELECT, (Node *[]){condition, if_true, if_false}, 3, __func__));
}

gisel_ir_value *gisel_ir_extractelement(gisel_ir *ir, gisel_ir_value *vector, gisel_ir_value *index)
{
    return ir_append(ir, ir_new_instruction(ir, IR_EXTRACT_LANE, (Node *[]){vector, index}, 2, __func__));
}

gisel_ir_value *gisel_ir_insertelement(gisel_ir *ir, gisel_ir_value *vector, gisel_ir_value *element,
                                       gisel_ir_value *index)
{
    return ir_append(ir,
                     ir_new_instruction(ir, IR_INSERT_LANE, (Node *[]){vector, element, index}, 3, __func__));
}

gisel_ir_value *gisel_ir_shufflevector(gisel_ir *ir, gisel_ir_value *first, gisel_ir_value *second,
                                       gisel_ir_value *mask)
{
    return ir_append(ir, ir_new_instruction(ir, IR_SHUFFLE, (Node *[]){first, second, mask}, 3, __func__));
}

gisel_ir_value *gisel_ir_extractvalue(gisel_ir *ir, gisel_ir_value *aggregate, uint32_t index)
{
    Node *operands[] = {aggregate, gisel_ir_int(ir, gisel_ir_int_type(ir, 64), index)};
    return ir_append(ir, ir_new_instruction(ir, IR_EXTRACT_MEMBER, operands, 2, __func__));
}

gisel_ir_value *gisel_ir_insertvalue(gisel_ir *ir, gisel_ir_value *aggregate, gisel_ir_value *member,
                                     uint32_t index)
{
    Node *operands[] = {aggregate, member, gisel_ir_int(ir, gisel_ir_int_type(ir, 64), index)};
    return ir_append(ir, ir_new_instruction(ir, IR_INSERT_MEMBER, operands, 3, __func__));
}

/* ---- Memory ---- */

gisel_ir_value *gisel_ir_alloca(gisel_ir *ir, gisel_ir_type *type, gisel_ir_value *count)
{
    Node *node = ir_new_instruction(ir, IR_ALLOCA, &count, count != NULL, __func__);
    if (!node || !ir_accept_type(ir, type, __func__))
        return NULL;
    node->value.pointee = type_behind(type);
    node->value.type = ir_pointer_type(&ir->types, 0);
    return ir_append(ir, node);
}

gisel_ir_value *gisel_ir_getelementptr(gisel_ir *ir, gisel_ir_type *type, gisel_ir_value *pointer,
                                       gisel_ir_value *const *indices, size_t count)
{
    Node *node = ir_new_instruction(ir, IR_ELEMENT_POINTER, &pointer, 1, __func__);
    if (!ir_add_operands(ir, node, indices, count, __func__) || !gisel_ir_alignment_of(ir, type))
        return NULL;
    node->value.pointee = type_behind(type);
    /* LLVM takes only an i32 for a field, which is no concern of the caller's. */
    const IrType *level = node->value.pointee;
    for (size_t i = 1; i < count && level->kind >= TYPE_VECTOR; i++) {
        int64_t field = 0;
        if (level->kind == TYPE_STRUCT) {
            if (!ir_is_integer(&indices[i]->value, &field) || (uint64_t)field >= level->field_count)
                break;
            Node *narrow = gisel_ir_int(ir, gisel_ir_int_type(ir, 32), field);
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
    return ir_append(ir, ir_new_instruction(ir, IR_STORE, (Node *[]){value, pointer}, 2, __func__));
}

static Node *append_atomic(IrBuilder *ir, Node *node)
{
    if (!node)
        return NULL;
    node->value.memory.ordering = ORDERING_SEQUENTIAL;
    node->value.memory.failure_ordering =
        node->value.opcode == IR_EXCHANGE ? ORDERING_SEQUENTIAL : ORDERING_NONE;
    return ir_append(ir, node);
}

gisel_ir_value *gisel_ir_atomicrmw(gisel_ir *ir, gisel_opcode opcode, gisel_ir_value *pointer,
                                   gisel_ir_value *value)
{
    Node *node = ir_new_instruction(ir, IR_MODIFY, (Node *[]){pointer, value}, 2, __func__);
    bool is_atomic = opcode_has_signature(opcode, SIGNATURE_MODIFY);
    return append_atomic(ir, with_operation(ir, node, opcode, is_atomic, __func__));
}

gisel_ir_value *gisel_ir_cmpxchg(gisel_ir *ir, gisel_ir_value *pointer, gisel_ir_value *expected,
                                 gisel_ir_value *replacement)
{
    Node *operands[] = {pointer, expected, replacement};
    return append_atomic(ir, ir_new_instruction(ir, IR_EXCHANGE, operands, 3, __func__));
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
