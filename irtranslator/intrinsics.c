/* Finds an intrinsic's row, checks the call against the row's signature, and passes the call to the row's
 * handler. An intrinsic without a row becomes a G_INTRINSIC, which the target may select. */
#include "irtranslator/intrinsics.h"

static Text name_of(const IntrinsicCall *c)
{
    return c->call->operands[0]->symbol->name;
}

void refuse_intrinsic(const IntrinsicCall *c, const char *complaint)
{
    REFUSE(c->t, "@%.*s %s", TEXT_FORMAT(name_of(c)), complaint);
}

Instruction *build_with_operands(const IntrinsicCall *c, Opcode opcode, const Operand *operands,
                                 uint32_t count)
{
    Translator *t = c->t;
    const IrType *type = c->call->type;
    Instruction *instruction = build_instruction(&t->builder, opcode, (size_t)count + type->leaf_count);
    for (uint32_t i = 0; i < type->leaf_count; i++)
        c->results[i] = add_result(t->function, instruction, type->leaves[i].type->low);
    for (uint32_t i = 0; i < count; i++)
        add_operand(t->function, instruction, operands[i]);
    return instruction;
}

static void intrinsic_nothing(const IntrinsicCall *c)
{
    (void)c;
}

void intrinsic_argument(const IntrinsicCall *c)
{
    const Register *leaves = leaves_of(c->t, c->arguments[c->detail]);
    if (leaves)
        memcpy(c->results, leaves, c->call->type->leaf_count * sizeof *leaves);
}

static void give_number(const IntrinsicCall *c, int64_t number)
{
    *c->results = build_constant(&c->t->builder, c->call->type->low, number);
}

static void intrinsic_number(const IntrinsicCall *c)
{
    give_number(c, c->detail);
}

static void intrinsic_is_constant(const IntrinsicCall *c)
{
    IrOpcode opcode = c->arguments[0]->opcode;
    give_number(c, opcode == IR_INTEGER || opcode == IR_FLOAT || opcode == IR_ZERO);
}

/* The size is always reported as unknown: 0 if the call asks for a lower bound, and -1 for an upper bound. */
static void intrinsic_object_size(const IntrinsicCall *c)
{
    give_number(c, constant_argument(c, 1) ? 0 : -1);
}

/* Builds a G_INTRINSIC, or the variant for the call's side effects and convergence. */
static void intrinsic_unknown(const IntrinsicCall *c)
{
    Translator *t = c->t;
    const IrType *type = c->call->type;
    ARRAY(Operand) operands = {0};
    ARRAY_PUSH(t->scratch, operands, text_operand(OPERAND_INTRINSIC, name_of(c)));
    for (uint32_t i = 0; i < c->argument_count; i++) {
        const IrValue *argument = c->arguments[i];
        if (argument->opcode == IR_METADATA && !metadata_reference(argument->text))
            refuse_intrinsic(c, "is not supported");
        else if (argument->opcode == IR_METADATA)
            ARRAY_PUSH(t->scratch, operands, text_operand(OPERAND_METADATA, argument->text));
        const Register *leaves = argument->opcode == IR_METADATA ? NULL : leaves_of(t, argument);
        for (uint32_t leaf = 0; leaves && leaf < argument->type->leaf_count; leaf++)
            ARRAY_PUSH(t->scratch, operands, register_operand(leaves[leaf], 0));
    }
    uint32_t attributes = ir_call_attributes(c->call);
    bool is_pure = (attributes & IR_NO_MEMORY) && type->leaf_count;
    Opcode opcode = is_pure ? G_INTRINSIC : G_INTRINSIC_W_SIDE_EFFECTS;
    if (attributes & IR_CONVERGENT)
        opcode = is_pure ? G_INTRINSIC_CONVERGENT : G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS;
    build_with_operands(c, opcode, operands.items, operands.count);
}

static const Intrinsic intrinsics[] = {
#define INTRINSIC(name, signature, handler, detail) \
    {TEXT_INITIALIZER(name), signature, intrinsic_##handler, detail},
#include "irtranslator/intrinsics.def"
#undef INTRINSIC
};

static const Intrinsic unknown_intrinsic = {TEXT_INITIALIZER(""), NULL, intrinsic_unknown, 0};
static const char constrained[] = "experimental.constrained.";

/* Whether `name` is `stem`, perhaps with type suffixes. A type suffix, such as i32 or sl_i8s, has a digit or
 * an underscore, whereas a further word of a longer name has neither. */
static bool is_name_with_suffixes(Text name, Text stem)
{
    if (name.length < stem.length || memcmp(name.data, stem.data, stem.length) != 0)
        return false;
    Text rest = text_drop(name, stem.length + 1), suffix = text_split(&rest, '.');
    for (size_t i = 0; i < suffix.length && name.data[stem.length] == '.'; i++)
        if (is_digit(suffix.data[i]) || suffix.data[i] == '_')
            return true;
    return name.length == stem.length;
}

static const Intrinsic *row_named(IntrinsicTable table, Text name)
{
    for (const Intrinsic *row = table.items; row < table.items + table.count; row++)
        if (name.length && name.data[0] == row->name.data[0] && is_name_with_suffixes(name, row->name))
            return row;
    return NULL;
}

/* Older releases of LLVM call some intrinsics experimental. A constrained operation without a row of its own
 * uses the plain operation's row. */
static const Intrinsic *find_row(const Target *target, Text name)
{
    const IntrinsicTable shared = TABLE_OF(intrinsics);
    const Intrinsic *row = row_named(shared, name);
    const char *prefix = text_starts_with(name, constrained) ? constrained : "experimental.";
    if (!row && text_starts_with(name, prefix))
        row = row_named(shared, text_drop(name, strlen(prefix)));
    if (!row && target->intrinsics)
        row = row_named(*target->intrinsics, name);
    return row ? row : &unknown_intrinsic;
}

/* Whether the type is of the kind that a letter of a signature asks for, regardless of the type T. */
static bool fits_own_letter(char letter, const IrType *type)
{
    IrTypeKind lanes = ir_lane_type(type)->kind;
    bool is_vector = type->kind == TYPE_VECTOR;
    switch (letter) {
    case 'i':
    case 'j': return lanes == TYPE_INTEGER;
    case 'f':
    case 'g': return lanes == TYPE_FLOAT;
    case 'P': return lanes == TYPE_POINTER;
    case 'I': return is_vector && lanes == TYPE_INTEGER;
    case 'F': return is_vector && lanes == TYPE_FLOAT;
    case 'V':
    case 'v': return is_vector;
    case 'b': return ir_is_boolean(ir_lane_type(type));
    case 'n':
    case 'k': return type->kind == TYPE_INTEGER;
    case 'c': return type->kind == TYPE_INTEGER && type->number == 8;
    case 'p': return type->kind == TYPE_POINTER;
    case 'm': return type->kind == TYPE_METADATA;
    default: return type->is_value;
    }
}

/* Whether a letter of a signature denotes T, the type on which the intrinsic is overloaded; see
 * intrinsics.def. */
static bool stands_for_t(char letter)
{
    return letter == 'i' || letter == 'f' || letter == 'a' || (letter >= 'A' && letter <= 'Z');
}

/* `fixed` is the type T of the signature. */
static bool fits_letter(char letter, const IrType *type, const IrType *fixed)
{
    if (!fits_own_letter(letter, type))
        return false;
    if (letter == 'j' || letter == 'g' || letter == 'b')
        return ir_same_shape(type, fixed);
    return letter == 'e' ? type == fixed->element : !stands_for_t(letter) || type == fixed;
}

/* A signature is `results:arguments`, with a letter for each; a final * admits further arguments. T is the
 * type of the first argument whose letter stands for it, or else the result type. */
static bool fits_signature(const IntrinsicCall *c, const char *signature)
{
    const char *letters = strchr(signature, ':') + 1;
    const IrType *result = c->call->type, *fixed = result;
    size_t count = strcspn(letters, "*"), result_count = (size_t)(letters - 1 - signature);
    if (c->argument_count < count || (c->argument_count > count && !letters[count]))
        return false;
    for (size_t i = count; i--;)
        fixed = stands_for_t(letters[i]) ? c->arguments[i]->type : fixed;
    for (size_t i = 0; i < count; i++)
        if (!fits_letter(letters[i], c->arguments[i]->type, fixed) ||
            (letters[i] == 'k' && c->arguments[i]->opcode != IR_INTEGER))
            return false;
    if (result_count < 2)
        return result_count ? fits_letter(signature[0], result, fixed) : result->kind == TYPE_VOID;
    return result->kind == TYPE_STRUCT && result->field_count == 2 &&
           fits_letter(signature[0], result->fields[0], fixed) &&
           fits_letter(signature[1], result->fields[1], fixed);
}

/* Stores the value in a new stack object, and returns the address. */
static Register store_volatile(Builder *b, Register value)
{
    Register slot = build_temporary(b, type_bytes(type_of(b, value)), sizeof(uint64_t));
    build_store(b, value, slot, mem_operand_make(ACCESS_VOLATILE, type_of(b, value), sizeof(uint64_t)));
    return slot;
}

/* A constrained operation reads the rounding mode and raises exceptions, so no pass may fold, merge, move or
 * delete it. Most have no strict opcode, so volatile accesses hold each in place: a load of its first
 * operand, and a store of its result. To pass the loaded operand to the handler as an IR value, it is put in
 * the call's result register, and a copy of the call's IrValue replaces the argument. */
static void translate_in_order(const Intrinsic *row, IntrinsicCall c)
{
    Builder *b = &c.t->builder;
    IrValue **arguments =
        arena_duplicate(c.t->scratch, (const void *)c.arguments, c.argument_count * sizeof(IrValue *));
    if (!arguments || !c.argument_count || c.call->type->leaf_count != 1) {
        row->handler(&c);
        return;
    }
    Register operand = register_of(c.t, arguments[0]);
    Type type = type_of(b, operand);
    *c.results = build_load(b, G_LOAD, type, store_volatile(b, operand),
                            mem_operand_make(ACCESS_VOLATILE, type, sizeof(uint64_t)));
    IrValue loaded = *c.call;
    loaded.opcode = IR_ARITHMETIC;
    loaded.type = arguments[0]->type;
    arguments[0] = &loaded;
    c.arguments = arguments;
    row->handler(&c);
    if (!has_failed(c.t))
        store_volatile(b, *c.results);
}

void translate_intrinsic(Translator *t, const IrValue *call, Register *results)
{
    IntrinsicCall c = {t, call, call->operands + 1, call->prototype->parameter_count, 0, results};
    Text name = text_drop(name_of(&c), strlen("llvm."));
    IrGlobal *callee = call->operands[0]->symbol->ir;
    if (!callee->intrinsic)
        callee->intrinsic = find_row(t->module->target, name);
    const Intrinsic *row = callee->intrinsic;
    /* A constrained operation that uses the plain row drops its rounding mode and exception behaviour. */
    if (row->signature && text_starts_with(name, constrained) && !text_starts_with(row->name, constrained))
        while (c.argument_count && c.arguments[c.argument_count - 1]->opcode == IR_METADATA)
            c.argument_count--;
    c.detail = row->detail;
    if (row->signature && !fits_signature(&c, row->signature))
        refuse_intrinsic(&c, "is called with the wrong types, or without a constant where it needs one");
    else if (row->signature && has_float_environment(t->module) && text_starts_with(name, constrained))
        translate_in_order(row, c);
    else
        row->handler(&c);
}
