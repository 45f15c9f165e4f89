/* Types, constants and instructions as text. An instruction that its check refused is printed too, for the
 * message. Recursion is bounded by the depth that types and constants can be given. */
#include "ir/builder/builder.h"

#include "mir/float_text.h"
#include "support/limits.h"

const char *ir_word(Role role, uint32_t fact, uint32_t detail)
{
    for (size_t i = role == ROLE_INSTRUCTION ? KEYWORD_add : 0; i < KEYWORD_COUNT; i++) {
        const KeywordInfo *word = &ir_keywords[i];
        if (word->role == role && word->fact == fact && (!detail || word->detail == detail))
            return word->spelling;
    }
    return NULL;
}

/* A type or constant that holds another twice, and so on, is small in memory and vast as text. */
static bool has_room(Buffer *out)
{
    if (out->length > LIMIT_INPUT_BYTES)
        fail(out->context, NOWHERE, "the text of the IR is longer than the limit of %d bytes",
             LIMIT_INPUT_BYTES);
    return !out->context->failed;
}

static void put_around(Buffer *out, const char *before, const char *word, const char *after)
{
    put_string(out, before);
    put_string(out, word);
    put_string(out, after);
}

void ir_print_string(Buffer *out, Text text)
{
    put_char(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        char character = text.data[i];
        if (character >= ' ' && character <= '~' && character != '"' && character != '\\') {
            put_char(out, character);
        } else {
            put_char(out, '\\');
            put_hex(out, (unsigned char)character, 2, true);
        }
    }
    put_char(out, '"');
}

/* ---- Types ---- */

static const char *bracket(const IrType *type, bool closes)
{
    static const char *const brackets[][2] = {{"<", ">"}, {"[", "]"}, {"{ ", " }"}, {"<{ ", " }>"}};
    return brackets[type->kind - TYPE_VECTOR + type->is_packed][closes];
}

static void put_field_types(Buffer *out, const IrType *type)
{
    for (uint32_t i = 0; i < type->field_count && has_room(out); i++) {
        put_string(out, i ? ", " : "");
        ir_print_type(out, type->fields[i]);
    }
    if (type->is_variadic)
        put_string(out, type->field_count ? ", ..." : "...");
}

void ir_print_type(Buffer *out, const IrType *type)
{
    if (type->kind == TYPE_INTEGER) {
        put_char(out, 'i');
        put_unsigned(out, type->number);
    } else if (type->kind == TYPE_POINTER) {
        put_string(out, "ptr");
        if (type->number)
            put_format(out, " addrspace(%llu)", (unsigned long long)type->number);
    } else if (type->kind == TYPE_FUNCTION) {
        ir_print_type(out, type->element);
        put_string(out, " (");
        put_field_types(out, type);
        put_char(out, ')');
    } else if (type->kind >= TYPE_VECTOR) {
        put_string(out, bracket(type, false));
        if (type->element) {
            put_unsigned(out, type->number);
            put_string(out, " x ");
            ir_print_type(out, type->element);
        }
        put_field_types(out, type);
        put_string(out, bracket(type, true));
    } else {
        put_string(out, ir_word(ROLE_TYPE, type->kind, (uint32_t)type->number));
    }
}

/* ---- Operands ---- */

/* With their types, and commas between them. */
static void put_operands(Buffer *out, const IrValue *user, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end && has_room(out); i++) {
        if (i > first)
            put_string(out, ", ");
        ir_print_typed(out, user->operands[i]);
    }
}

/* What instructions and constant expressions have in common, after the opcode. */
static void put_operation(Buffer *out, const IrValue *value)
{
    if (value->opcode == IR_ELEMENT_POINTER) {
        ir_print_type(out, value->pointee);
        put_string(out, ", ");
    }
    put_operands(out, value, 0, value->operand_count);
    if (value->opcode == IR_CAST) {
        put_string(out, " to ");
        ir_print_type(out, value->type);
    }
}

static const char *mnemonic(const IrValue *value)
{
    Opcode detail = value->opcode == IR_COMPARE  ? (value->operation <= FCMP_TRUE ? G_FCMP : G_ICMP)
                    : value->opcode < IR_COMPARE ? value->operation
                                                 : 0;
    return ir_word(ROLE_INSTRUCTION, value->opcode, detail);
}

static void put_float_alone(Buffer *out, const IrValue *value)
{
    size_t start = out->length,
           skipped = strlen(ir_word(ROLE_TYPE, TYPE_FLOAT, (uint32_t)value->type->number)) + 1;
    put_float(out, (FloatFormat)value->type->number, value->bits);
    if (out->length > start + skipped) {
        out->length -= skipped;
        memmove(out->data + start, out->data + start + skipped, out->length - start);
    }
}

static void put_constant(Buffer *out, const IrValue *value)
{
    switch (value->opcode) {
    case IR_INTEGER:
        if (ir_is_boolean(value->type))
            put_string(out, value->bits.word ? "true" : "false");
        else
            put_wide(out, value->bits, true);
        break;
    case IR_FLOAT: put_float_alone(out, value); break;
    case IR_ZERO: put_string(out, value->type->kind == TYPE_POINTER ? "null" : "zeroinitializer"); break;
    case IR_UNDEFINED: put_string(out, "poison"); break;
    case IR_BLOCK_ADDRESS:
        put_format(out, "blockaddress(@%.*s, %%%.*s)", TEXT_FORMAT(value->label.symbol->spelling),
                   TEXT_FORMAT(value->label.block));
        break;
    case IR_BYTES:
        put_char(out, 'c');
        ir_print_string(out, value->text);
        break;
    case IR_MEMBERS:
        put_string(out, bracket(value->type, false));
        put_operation(out, value);
        put_string(out, bracket(value->type, true));
        break;
    default:
        put_around(out, "", value->opcode == IR_SPLAT ? "splat" : mnemonic(value), " (");
        put_operation(out, value);
        put_char(out, ')');
        break;
    }
}

void ir_print_operand(Buffer *out, const IrValue *value)
{
    if (value->opcode == IR_GLOBAL) {
        put_char(out, '@');
        put_text(out, value->symbol->spelling);
    } else if (value->opcode == IR_ASSEMBLY) {
        put_string(out, "asm sideeffect ");
        ir_print_string(out, value->assembly->text);
        put_string(out, ", ");
        ir_print_string(out, value->assembly->constraints);
    } else if (value->is_constant) {
        put_constant(out, value);
    } else {
        put_char(out, '%');
        put_text(out, value->name);
    }
}

void ir_print_typed(Buffer *out, const IrValue *value)
{
    ir_print_type(out, value->type);
    put_char(out, ' ');
    ir_print_operand(out, value);
}

void ir_print_passing(Buffer *out, const IrParameter *parameter)
{
    for (uint32_t rest = parameter->passing; rest; rest &= rest - 1)
        put_around(out, " ", ir_word(ROLE_PASSING, rest & (0 - rest), 0), "");
    if (parameter->pointee) {
        put_char(out, '(');
        ir_print_type(out, parameter->pointee);
        put_char(out, ')');
    }
}

/* ---- Instructions ---- */

static void put_flags(Buffer *out, uint32_t flags)
{
    static const Keyword words[] = {KEYWORD_inbounds, KEYWORD_nuw, KEYWORD_nsw, KEYWORD_exact, KEYWORD_fast};
    for (size_t i = 0; flags && i < COUNT_OF(words); i++)
        if (flags & ir_keywords[words[i]].fact)
            put_around(out, " ", ir_keywords[words[i]].spelling, "");
}

/* The second operand of these has no type of its own, and nor has the index of a member. */
static void put_with_bare_last(Buffer *out, const IrValue *value)
{
    uint32_t last = value->operand_count - 1;
    put_char(out, ' ');
    put_operands(out, value, 0, MAX(last, 1));
    if (last) {
        put_string(out, ", ");
        ir_print_operand(out, value->operands[last]);
    }
}

static void put_memory(Buffer *out, const IrValue *value)
{
    const IrMemory *memory = &value->memory;
    bool is_plain = value->opcode == IR_LOAD || value->opcode == IR_STORE;
    put_string(out, memory->ordering && is_plain ? " atomic" : "");
    put_string(out, memory->flags & ACCESS_VOLATILE ? " volatile" : "");
    if (value->opcode == IR_MODIFY) {
        put_char(out, ' ');
        for (const char *at = shared_opcodes[value->operation].name.data + strlen("G_ATOMICRMW_"); *at; at++)
            put_char(out, (char)(*at == '_' ? *at : *at | 0x20));
    } else if (value->opcode == IR_LOAD || value->opcode == IR_ALLOCA) {
        put_char(out, ' ');
        ir_print_type(out, value->opcode == IR_LOAD ? value->type : value->pointee);
        put_string(out, value->operand_count ? "," : "");
    }
    put_string(out, value->operand_count ? " " : "");
    put_operands(out, value, 0, value->operand_count);
    if (memory->ordering)
        put_around(out, " ", ir_word(ROLE_ORDERING, memory->ordering, 0), "");
    if (memory->failure_ordering)
        put_around(out, " ", ir_word(ROLE_ORDERING, memory->failure_ordering, 0), "");
    uint64_t alignment = memory->alignment;
    if (!alignment && memory->ordering && is_plain)
        alignment = (value->opcode == IR_LOAD ? value->type : value->operands[0]->type)->size;
    if (alignment) {
        put_string(out, ", align ");
        put_unsigned(out, alignment);
    }
}

static void put_call(Buffer *out, const IrValue *call)
{
    const IrValue *callee = call->operands[0];
    const IrGlobal *declared = callee->opcode == IR_GLOBAL ? callee->symbol->ir : NULL;
    const IrInterface *interface = declared && declared->type == call->pointee ? declared->interface : NULL;
    if (interface)
        ir_print_passing(out, &interface->result);
    put_char(out, ' ');
    ir_print_type(out, call->pointee && call->pointee->is_variadic ? call->pointee : call->type);
    put_char(out, ' ');
    ir_print_operand(out, callee);
    put_char(out, '(');
    uint32_t i = 1;
    for (; i < call->operand_count && call->operands[i]->opcode != IR_LABEL; i++) {
        put_string(out, i > 1 ? ", " : "");
        ir_print_type(out, call->operands[i]->type);
        if (interface && i <= interface->parameter_count)
            ir_print_passing(out, &interface->parameters[i - 1]);
        put_char(out, ' ');
        ir_print_operand(out, call->operands[i]);
    }
    put_char(out, ')');
    if (i == call->operand_count)
        return;
    put_string(out, " to ");
    ir_print_typed(out, call->operands[i]);
    put_string(out, call->opcode == IR_INVOKE ? " unwind " : " [");
    put_operands(out, call, i + 1, call->operand_count);
    put_string(out, call->opcode == IR_INVOKE ? "" : "]");
}

/* LLVM wants a pair for each edge, also where one block has several. */
static void put_phi(Buffer *out, const IrValue *phi)
{
    put_char(out, ' ');
    ir_print_type(out, phi->type);
    const char *separator = " [ ";
    for (uint32_t i = 0; i + 1 < phi->operand_count; i += 2) {
        const BuiltBlock *block = (const BuiltBlock *)phi->block;
        for (uint32_t edges = block->edge_counts ? block->edge_counts[i / 2] : 1; edges; edges--) {
            put_string(out, separator);
            ir_print_operand(out, phi->operands[i]);
            put_string(out, ", ");
            ir_print_operand(out, phi->operands[i + 1]);
            put_string(out, " ]");
            separator = ", [ ";
        }
    }
}

static void put_choices(Buffer *out, const IrValue *branch)
{
    uint32_t first = branch->opcode == IR_SWITCH ? 2 : 1;
    put_char(out, ' ');
    put_operands(out, branch, 0, first);
    put_string(out, branch->opcode == IR_SWITCH ? " [" : ", [");
    for (uint32_t i = first; i < branch->operand_count; i += first) {
        put_string(out, i > first && branch->opcode != IR_SWITCH ? ", " : " ");
        put_operands(out, branch, i, i + first);
    }
    put_string(out, " ]");
}

static void put_rest(Buffer *out, const IrValue *value)
{
    put_string(out, value->operand_count ? " " : value->opcode == IR_RETURN ? " void" : "");
    put_operation(out, value);
    if (value->opcode == IR_VA_ARG || value->opcode == IR_LANDING_PAD) {
        put_string(out, value->operand_count ? ", " : " ");
        ir_print_type(out, value->type);
        put_string(out, value->operand_count ? "" : " cleanup");
    }
}

void ir_print_instruction(Buffer *out, const IrValue *value)
{
    if (value->block && value->type->kind != TYPE_VOID) {
        ir_print_operand(out, value);
        put_string(out, " = ");
    }
    put_string(out, mnemonic(value));
    put_flags(out, value->flags);
    if (value->opcode == IR_COMPARE)
        put_around(out, " ", condition_name((Condition)value->operation), "");
    if (value->opcode == IR_ARITHMETIC || value->opcode == IR_COMPARE || value->opcode == IR_EXTRACT_MEMBER ||
        value->opcode == IR_INSERT_MEMBER)
        put_with_bare_last(out, value);
    else if (value->opcode >= IR_ALLOCA && value->opcode <= IR_FENCE)
        put_memory(out, value);
    else if (ir_is_call(value))
        put_call(out, value);
    else if (value->opcode == IR_PHI)
        put_phi(out, value);
    else if (value->opcode == IR_SWITCH || value->opcode == IR_INDIRECT_BRANCH)
        put_choices(out, value);
    else
        put_rest(out, value);
}
