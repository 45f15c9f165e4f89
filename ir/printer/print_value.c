/* Prints types, constants and instructions. An instruction that failed its check can be printed too, for the
 * error message. The reader and the builder bound the depth of constants, and with it the recursion here. */
#include "ir/printer/printer.h"

#include "ir/keywords.h"
#include "ir/reader/lexer.h"
#include "mir/float_text.h"
#include "support/limits.h"

/* Types and constants share their members, so a small one can have an exponentially long text. */
static bool has_room(Buffer *out)
{
    if (out->length > LIMIT_INPUT_BYTES)
        fail(out->context, NOWHERE, "the text of the IR is longer than the limit of %d bytes",
             LIMIT_INPUT_BYTES);
    return !out->context->failed;
}

static void put_word(Buffer *out, const char *word)
{
    put_char(out, ' ');
    put_string(out, word);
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

void ir_print_source(Buffer *out, Text source)
{
    if (!source.length)
        return;
    const char *previous_end = NULL, *end = source.data + source.length;
    for (const char *start = skip_blanks(source.data); start < end; start = skip_blanks(previous_end)) {
        if (start != previous_end)
            put_char(out, ' ');
        previous_end = scan_token(start).end;
        put_text(out, text_between(start, previous_end));
    }
}

void ir_print_type(Buffer *out, const IrType *type)
{
    ir_spell_type(out, type, LIMIT_INPUT_BYTES);
    has_room(out);
}

/* Prints the operands in [first, end) with their types, separated by commas. */
static void put_operands(Buffer *out, const IrValue *user, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end && has_room(out); i++) {
        if (i > first)
            put_string(out, ", ");
        ir_print_typed(out, user->operands[i]);
    }
}

static void put_flags(Buffer *out, uint32_t flags)
{
    /* A keyword that stands for several flags precedes the keywords of those flags. */
    static const Keyword words[] = {KEYWORD_inbounds, KEYWORD_nusw,     KEYWORD_nuw,      KEYWORD_nsw,
                                    KEYWORD_exact,    KEYWORD_disjoint, KEYWORD_nneg,     KEYWORD_samesign,
                                    KEYWORD_fast,     KEYWORD_reassoc,  KEYWORD_nnan,     KEYWORD_ninf,
                                    KEYWORD_nsz,      KEYWORD_arcp,     KEYWORD_contract, KEYWORD_afn};
    for (size_t i = 0; flags && i < COUNT_OF(words); i++) {
        const KeywordInfo *word = &ir_keywords[words[i]];
        if ((flags & word->fact) == word->fact) {
            put_word(out, word->spelling);
            flags &= ~word->fact;
        }
    }
}

/* Prints the opcode with its flags and predicate, as in `icmp samesign ult`. */
static void put_opcode(Buffer *out, const IrValue *value)
{
    Opcode operation = value->opcode == IR_ARITHMETIC || value->opcode == IR_CAST ? value->operation : 0;
    if (value->opcode == IR_COMPARE)
        operation = value->operation <= FCMP_TRUE ? G_FCMP : G_ICMP;
    put_string(out, ir_keyword_spelling(ROLE_INSTRUCTION, value->opcode, operation));
    put_flags(out, value->flags);
    if (value->opcode == IR_COMPARE)
        put_word(out, condition_name((Condition)value->operation));
}

/* Prints what follows the opcode of an instruction or a constant expression. */
static void put_operation(Buffer *out, const IrValue *value)
{
    if (value->opcode == IR_GETELEMENTPTR) {
        if (value->pointee->has_layout)
            ir_print_type(out, value->pointee);
        else /* There is no index, so the type does not matter, and its depth is unchecked. */
            put_string(out, "i8");
        put_string(out, ", ");
    }
    bool has_indices = value->opcode == IR_EXTRACTVALUE || value->opcode == IR_INSERTVALUE;
    bool shares_type = !value->is_constant && (value->opcode == IR_ARITHMETIC || value->opcode == IR_COMPARE);
    uint32_t typed_count = value->operand_count;
    if (has_indices || shares_type)
        typed_count = value->opcode == IR_INSERTVALUE ? 2 : 1;
    put_operands(out, value, 0, typed_count);
    for (uint32_t i = typed_count; i < value->operand_count; i++) {
        put_string(out, ", ");
        ir_print_operand(out, value->operands[i]);
    }
    if (value->opcode == IR_CAST) {
        put_string(out, " to ");
        ir_print_type(out, value->type);
    }
}

/* put_float starts with the type and a space, which are taken off again. */
static void put_untyped_float(Buffer *out, const IrValue *value)
{
    size_t start = out->length;
    size_t skipped = strlen(ir_keyword_spelling(ROLE_TYPE, TYPE_FLOAT, (uint32_t)value->type->number)) + 1;
    put_float(out, (FloatFormat)value->type->number, value->bits);
    if (out->length > start + skipped) {
        out->length -= skipped;
        memmove(out->data + start, out->data + start + skipped, out->length - start);
    }
}

static void put_aggregate(Buffer *out, const IrValue *value)
{
    static const char *const brackets[][2] = {
        [TYPE_VECTOR] = {"<", ">"}, [TYPE_ARRAY] = {"[", "]"}, [TYPE_STRUCT] = {"{ ", " }"}};
    put_string(out, value->type->is_packed ? "<{ " : brackets[value->type->kind][0]);
    put_operands(out, value, 0, value->operand_count);
    put_string(out, value->type->is_packed ? " }>" : brackets[value->type->kind][1]);
}

/* A changed function has gaps in its numbering, and MIR could then not refer to a block by its number. */
void ir_print_taken_block(Buffer *out, Label label)
{
    const Function *function = label.symbol->function;
    uint64_t number;
    if (function && function->ir && function->ir->is_changed && text_to_unsigned(label.block, &number))
        put_format(out, "address.taken.%llu", (unsigned long long)number);
    else
        put_text(out, label.block);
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
    case IR_FLOAT: put_untyped_float(out, value); break;
    case IR_ZERO:
        if (value->type->kind == TYPE_TOKEN)
            put_string(out, "none");
        else
            put_string(out, value->type->kind == TYPE_POINTER ? "null" : "zeroinitializer");
        break;
    case IR_UNDEF: put_string(out, value->is_poison ? "poison" : "undef"); break;
    case IR_GLOBAL:
        put_char(out, '@');
        put_text(out, value->symbol->spelling);
        break;
    case IR_BLOCK_ADDRESS:
        put_format(out, "blockaddress(@%.*s, %%", TEXT_FORMAT(value->label.symbol->spelling));
        ir_print_taken_block(out, value->label);
        put_char(out, ')');
        break;
    case IR_BYTES:
        put_char(out, 'c');
        ir_print_string(out, value->text);
        break;
    case IR_AGGREGATE: put_aggregate(out, value); break;
    default:
        if (value->opcode == IR_SPLAT)
            put_string(out, "splat");
        else
            put_opcode(out, value);
        put_string(out, " (");
        put_operation(out, value);
        put_char(out, ')');
        break;
    }
}

static void put_inline_asm(Buffer *out, const IrInlineAsm *assembly)
{
    put_string(out, assembly->has_side_effects ? "asm sideeffect " : "asm ");
    put_string(out, assembly->aligns_stack ? "alignstack " : "");
    put_string(out, assembly->is_intel ? "inteldialect " : "");
    put_string(out, assembly->may_unwind ? "unwind " : "");
    ir_print_string(out, assembly->text);
    put_string(out, ", ");
    ir_print_string(out, assembly->constraints);
}

void ir_print_operand(Buffer *out, const IrValue *value)
{
    if (value->opcode == IR_INLINE_ASM) {
        put_inline_asm(out, value->assembly);
    } else if (value->opcode == IR_METADATA) { /* The reader keeps no value that is wrapped as metadata. */
        put_text(out, value->text.length ? value->text : TEXT("!{}"));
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

/* An argument that was read has its attributes as text. A parameter from the builder has only flags. */
void ir_print_parameter_attributes(Buffer *out, const IrParameter *parameter)
{
    if (parameter->attribute_text.length) {
        ir_print_source(out, parameter->attribute_text);
        return;
    }
    for (uint32_t flag = 1; flag <= parameter->passing; flag <<= 1)
        if (parameter->passing & flag)
            put_word(out, ir_keyword_spelling(ROLE_PASSING, flag, 0));
    if (parameter->pointee) {
        put_char(out, '(');
        ir_print_type(out, parameter->pointee);
        put_char(out, ')');
    }
}

/* Prints the rest of an alloca, a memory access or a fence. */
static void put_memory(Buffer *out, const IrValue *value)
{
    const IrMemory *memory = &value->memory;
    bool says_atomic = memory->ordering && (value->opcode == IR_LOAD || value->opcode == IR_STORE);
    put_string(out, says_atomic ? " atomic" : "");
    put_string(out, memory->flags & ACCESS_VOLATILE ? " volatile" : "");
    if (value->opcode == IR_ATOMICRMW) { /* G_ATOMICRMW_UINC_WRAP is spelled uinc_wrap. */
        put_char(out, ' ');
        for (const char *at = shared_opcodes[value->operation].name.data + strlen("G_ATOMICRMW_"); *at; at++)
            put_char(out, (char)(*at == '_' ? *at : *at - 'A' + 'a'));
    } else if (value->opcode == IR_LOAD || value->opcode == IR_ALLOCA) {
        put_char(out, ' ');
        ir_print_type(out, value->opcode == IR_LOAD ? value->type : value->pointee);
        put_string(out, value->operand_count ? "," : "");
    }
    put_string(out, value->operand_count ? " " : "");
    put_operands(out, value, 0, value->operand_count);
    if (memory->scope.length)
        put_format(out, " syncscope(%.*s)", TEXT_FORMAT(memory->scope));
    if (memory->ordering)
        put_word(out, ir_keyword_spelling(ROLE_ORDERING, memory->ordering, 0));
    if (memory->failure_ordering)
        put_word(out, ir_keyword_spelling(ROLE_ORDERING, memory->failure_ordering, 0));
    uint64_t alignment = memory->alignment;
    if (!alignment && says_atomic) /* LLVM requires an alignment on an atomic load or store. */
        alignment = (value->opcode == IR_LOAD ? value->type : value->operands[0]->type)->size;
    if (alignment) {
        put_string(out, ", align ");
        put_unsigned(out, alignment);
    }
    if (value->opcode == IR_ALLOCA && value->type->number)
        put_format(out, ", addrspace(%llu)", (unsigned long long)value->type->number);
}

/* Prints the parenthesized arguments, and returns the position of the operand after the last of them. */
static uint32_t put_arguments(Buffer *out, const IrValue *call, const IrPrototype *prototype)
{
    put_char(out, '(');
    uint32_t i = 1;
    for (; i < call->operand_count; i++) {
        const IrValue *argument = call->operands[i];
        bool has_parameter = i <= prototype->parameter_count;
        if (!has_parameter && (argument->opcode == IR_LABEL || argument->type->kind == TYPE_TOKEN))
            break;
        put_string(out, i > 1 ? ", " : "");
        ir_print_type(out, argument->type);
        if (has_parameter)
            ir_print_parameter_attributes(out, &prototype->parameters[i - 1]);
        put_char(out, ' ');
        ir_print_operand(out, argument);
    }
    if ((prototype->attributes & IR_MUST_TAIL) && prototype->is_variadic)
        put_string(out, i > 1 ? ", ..." : "...");
    put_char(out, ')');
    return i;
}

static void put_call(Buffer *out, const IrValue *call)
{
    static const IrPrototype without_attributes;
    const IrPrototype *prototype = call->prototype ? call->prototype : &without_attributes;
    if (prototype->attributes & IR_TAIL_CALL)
        put_string(out, prototype->attributes & IR_MUST_TAIL ? "musttail " : "tail ");
    else if (call->opcode == IR_CALL && (prototype->attributes & IR_NO_TAIL_CALL))
        put_string(out, "notail ");
    put_opcode(out, call);
    ir_print_parameter_attributes(out, &prototype->result);
    put_char(out, ' ');
    ir_print_type(out, call->pointee && call->pointee->is_variadic ? call->pointee : call->type);
    put_char(out, ' ');
    ir_print_operand(out, call->operands[0]);
    uint32_t next = put_arguments(out, call, prototype);
    ir_print_source(out, prototype->attribute_text);
    put_string(out, prototype->attributes & IR_NO_BUILTIN ? " nobuiltin" : "");
    if (next < call->operand_count && call->operands[next]->opcode != IR_LABEL) {
        put_string(out, " [ \"convergencectrl\"(");
        ir_print_typed(out, call->operands[next++]);
        put_string(out, ") ]");
    }
    if (next == call->operand_count)
        return;
    put_string(out, " to ");
    ir_print_typed(out, call->operands[next]);
    put_string(out, call->opcode == IR_INVOKE ? " unwind " : " [");
    put_operands(out, call, next + 1, call->operand_count);
    put_string(out, call->opcode == IR_INVOKE ? "" : "]");
}
static void put_phi(Buffer *out, const IrValue *phi, const uint32_t *edge_counts)
{
    put_char(out, ' ');
    ir_print_type(out, phi->type);
    const char *separator = " [ ";
    for (uint32_t i = 0; i + 1 < phi->operand_count; i += 2) {
        for (uint32_t edges = edge_counts ? edge_counts[i / 2] : 1; edges; edges--) {
            put_string(out, separator);
            ir_print_operand(out, phi->operands[i]);
            put_string(out, ", ");
            ir_print_operand(out, phi->operands[i + 1]);
            put_string(out, " ]");
            separator = ", [ ";
        }
    }
}

/* Prints the rest of a switch, whose list holds pairs, or of an indirectbr, whose list holds labels. */
static void put_destinations(Buffer *out, const IrValue *branch)
{
    bool is_switch = branch->opcode == IR_SWITCH;
    uint32_t stride = is_switch ? 2 : 1;
    put_char(out, ' ');
    put_operands(out, branch, 0, stride);
    put_string(out, is_switch ? " [" : ", [");
    for (uint32_t i = stride; i < branch->operand_count; i += stride) {
        put_string(out, i > stride && !is_switch ? ", " : " ");
        put_operands(out, branch, i, i + stride);
    }
    put_string(out, " ]");
}

void ir_print_instruction(Buffer *out, const IrValue *value, const uint32_t *edge_counts)
{
    if (value->block && value->type->kind != TYPE_VOID) {
        ir_print_operand(out, value);
        put_string(out, " = ");
    }
    if (ir_is(value, IR_CALLS)) {
        put_call(out, value);
        return;
    }
    put_opcode(out, value);
    if (ir_is(value, IR_ACCESSES_MEMORY) || value->opcode == IR_ALLOCA || value->opcode == IR_FENCE) {
        put_memory(out, value);
    } else if (value->opcode == IR_PHI) {
        put_phi(out, value, edge_counts);
    } else if (value->opcode == IR_SWITCH || value->opcode == IR_INDIRECTBR) {
        put_destinations(out, value);
    } else if (value->opcode == IR_LANDINGPAD) {
        put_char(out, ' ');
        ir_print_type(out, value->type);
        ir_print_source(out, value->text);
    } else if (value->operand_count) {
        put_char(out, ' ');
        put_operation(out, value);
    } else if (value->opcode == IR_RETURN) {
        put_string(out, " void");
    }
    if (value->opcode == IR_VA_ARG) {
        put_string(out, ", ");
        ir_print_type(out, value->type);
    }
}
