/* Reads the initializers of global variables, and the targets of aliases. The bytes go straight to the
 * module's data in the order of their addresses, so an array of a million elements is never a tree of values.
 * Long stretches of zeros are not stored. */
#include "ir/reader/reader.h"

#include "mir/semantics/semantics.h"

/* A DataRun continues across up to this many zeros, which take about as much room as a new DataRun. */
enum { LONGEST_GAP = 32 };

/* Returns room for the symbol's `size` bytes at `offset`, which the caller must fill; NULL after an error. */
static uint8_t *extend_data(Module *module, Symbol *symbol, uint64_t offset, size_t size)
{
    Buffer *data = &module->data;
    DataRun *run = symbol->runs.count ? &symbol->runs.items[symbol->runs.count - 1] : NULL;
    if (!run || offset - (run->offset + run->size) > LONGEST_GAP) {
        if (!ARRAY_PUSH(&module->arena, symbol->runs, (DataRun){offset, 0, data->length}))
            return NULL;
        run = &symbol->runs.items[symbol->runs.count - 1];
    }
    size_t gap = (size_t)(offset - (run->offset + run->size));
    if (data->length + gap + size > LIMIT_INITIALIZER_BYTES) {
        fail(module->context, (Location){module->ir_text, symbol->source_offset},
             "the initializers have more than the limit of %d bytes", LIMIT_INITIALIZER_BYTES);
        return NULL;
    }
    if (!buffer_reserve(data, gap + size))
        return NULL;
    uint8_t *bytes = (uint8_t *)data->data + data->length;
    if (gap)
        memset(bytes, 0, gap);
    data->length += gap + size;
    run->size += gap + size;
    return bytes + gap;
}

static void store_bits(Module *module, Symbol *symbol, uint64_t offset, Wide value)
{
    size_t size = (value.bits + 7) / 8;
    uint8_t *bytes = wide_is_zero(value) ? NULL : extend_data(module, symbol, offset, size);
    bool is_big_endian = module->layout.is_big_endian;
    uint64_t word = 0;
    for (size_t i = 0; bytes && i < size; i++, word >>= 8) {
        if (i % 8 == 0)
            word = wide_word(value, i / 8);
        bytes[is_big_endian ? size - 1 - i : i] = (uint8_t)word;
    }
}

/* Reduces a constant expression to what a linker can compute: plus - minus + addend. `result` must start as
 * zero. False if the expression has no such form. */
static bool evaluate(IrReader *reader, const IrValue *value, Relocation *result);

static bool is_absolute(const Relocation *sum)
{
    return !sum->plus.symbol && !sum->minus.symbol;
}

/* A relocation has room for only one label of each sign. False if `term` is taken already. */
static bool add_label(Label *term, Label label)
{
    if (label.symbol && term->symbol)
        return false;
    if (label.symbol)
        *term = label;
    return true;
}

static bool fold_numbers(IrReader *reader, const IrValue *value, int64_t x, int64_t y, int64_t *result)
{
    uint64_t from = ir_type_bits(reader->types, value->operands[0]->type),
             to = ir_type_bits(reader->types, value->type);
    Operation operation = {.opcode = value->operation, .result_bits = {(uint32_t)to}};
    operation.sources[0] = wide_from_signed(reader->arena, (uint32_t)from, x);
    operation.sources[1] = wide_from_signed(reader->arena, (uint32_t)from, y);
    Domain domain = concrete_domain(reader->arena);
    Outcome outcome;
    return semantics_of(&domain, &operation, &outcome) && wide_to_signed(outcome.results[0], result);
}

static bool evaluate_arithmetic(IrReader *reader, const IrValue *value, Relocation *result)
{
    Relocation other = {0};
    if (value->operand_count < 2 || !evaluate(reader, value->operands[0], result) ||
        !evaluate(reader, value->operands[1], &other))
        return false;
    if (is_absolute(result) && is_absolute(&other))
        return fold_numbers(reader, value, result->addend, other.addend, &result->addend);
    bool adds = value->operation == G_ADD;
    result->addend =
        (int64_t)((uint64_t)result->addend + (adds ? (uint64_t)other.addend : 0 - (uint64_t)other.addend));
    return (adds || value->operation == G_SUB) && add_label(&result->plus, adds ? other.plus : other.minus) &&
           add_label(&result->minus, adds ? other.minus : other.plus);
}

static bool evaluate_cast(IrReader *reader, const IrValue *value, Relocation *result)
{
    Opcode operation = value->operation;
    if (opcode_is(operation, FLOATING) || !evaluate(reader, value->operands[0], result))
        return false;
    uint64_t from = ir_type_bits(reader->types, value->operands[0]->type),
             to = ir_type_bits(reader->types, value->type);
    /* A relocation can truncate. It can extend only a plain address, not a truncated address or a difference.
     */
    if (!is_absolute(result))
        return to <= from || (operation == G_PTRTOINT && !result->minus.symbol);
    Wide number = wide_from_signed(reader->arena, (uint32_t)from, result->addend);
    return wide_to_signed(wide_extract(reader->arena, number, 0, (uint32_t)to, operation == G_SEXT),
                          &result->addend);
}

static bool evaluate(IrReader *reader, const IrValue *value, Relocation *result)
{
    if (ir_has_members(value->type))
        return false;
    switch (value->opcode) {
    case IR_ZERO:
    case IR_UNDEF: return true;
    case IR_INTEGER:
    case IR_FLOAT: return wide_to_signed(value->bits, &result->addend);
    case IR_GLOBAL: result->plus.symbol = value->symbol; return true;
    case IR_BLOCK_ADDRESS: result->plus = value->label; return true;
    case IR_ARITHMETIC: return evaluate_arithmetic(reader, value, result);
    case IR_CAST: return evaluate_cast(reader, value, result);
    case IR_GETELEMENTPTR: {
        IrIndexWalk walk = ir_walk_indices(value);
        if (ir_next_variable_index(&walk, &(uint64_t){0}) || !evaluate(reader, value->operands[0], result))
            return false;
        result->addend =
            sign_extend((uint64_t)result->addend + walk.offset, ir_type_bits(reader->types, value->type));
        return true;
    }
    default: return false;
    }
}

/* Stores the expression as bytes or as a relocation. If neither can express it, the error waits until the
 * symbol is emitted. */
static void store_expression(IrReader *reader, Symbol *symbol, uint64_t offset, const IrValue *value)
{
    Module *module = reader->module;
    Relocation sum = {0};
    uint32_t bits = (uint32_t)value->type->widest_leaf,
             pointer_size = type_bytes(module_pointer_type(module));
    bool is_known = evaluate(reader, value, &sum);
    if (is_known && is_absolute(&sum)) {
        store_bits(module, symbol, offset, wide_from_signed(reader->arena, bits, sum.addend));
    } else if (is_known && sum.plus.symbol && bits % 8 == 0 &&
               (bits / 8 <= pointer_size || !sum.minus.symbol)) {
        sum.size = MIN(bits / 8, pointer_size);
        sum.offset = offset + (module->layout.is_big_endian ? bits / 8 - sum.size : 0);
        ARRAY_PUSH(&module->arena, symbol->relocations, sum);
    } else {
        symbol->has_unknown_data = true;
    }
}

static const IrValue *lane_of(const IrValue *vector, uint64_t lane)
{
    return vector->operands[vector->opcode == IR_SPLAT ? 0 : lane];
}

/* Lanes are not padded: a vector is stored as the integer that it can be cast to. */
static void store_packed_lanes(IrReader *reader, Symbol *symbol, uint64_t offset, const IrValue *vector)
{
    uint64_t lanes = vector->type->number, width = vector->type->element->widest_leaf;
    uint32_t bits = (uint32_t)(lanes * width);
    uint64_t *words = ARENA_ARRAY(reader->arena, uint64_t, divide_up(bits, 64));
    if (!words)
        return;
    for (uint64_t i = 0; i < lanes; i++) {
        const IrValue *lane = lane_of(vector, i);
        uint64_t first = (reader->module->layout.is_big_endian ? lanes - 1 - i : i) * width;
        symbol->has_unknown_data |= lane->opcode != IR_INTEGER && lane->opcode != IR_UNDEF;
        for (uint64_t bit = 0; lane->opcode == IR_INTEGER && bit < width; bit++)
            words[(first + bit) / 64] |= (uint64_t)wide_bit(lane->bits, bit) << (first + bit) % 64;
    }
    store_bits(reader->module, symbol, offset,
               wide_from_words(reader->arena, bits, words, divide_up(bits, 64)));
}

static NEVER_INLINE void store_constant(IrReader *reader, Symbol *symbol, uint64_t offset,
                                        const IrValue *value)
{
    switch (value->opcode) {
    case IR_ZERO:
    case IR_UNDEF: break;
    case IR_INTEGER:
    case IR_FLOAT: store_bits(reader->module, symbol, offset, value->bits); break;
    case IR_BYTES: {
        uint8_t *bytes =
            value->text.length ? extend_data(reader->module, symbol, offset, value->text.length) : NULL;
        if (bytes)
            memcpy(bytes, value->text.data, value->text.length);
        break;
    }
    case IR_AGGREGATE:
    case IR_SPLAT: {
        uint64_t width = value->type->element->widest_leaf;
        if (width % 8)
            store_packed_lanes(reader, symbol, offset, value);
        for (uint64_t i = 0; width % 8 == 0 && i < value->type->number; i++)
            store_constant(reader, symbol, offset + i * (width / 8), lane_of(value, i));
        break;
    }
    default: store_expression(reader, symbol, offset, value); break;
    }
}

/* Reads a constant of this type into the symbol's data. The depth of the type bounds the recursion. */
static void read_data(IrReader *reader, Symbol *symbol, IrType *type, uint64_t offset)
{
    IrNumber number =
        type->kind == TYPE_INTEGER && type->number <= 64 ? scan_integer(reader->cursor) : (IrNumber){0};
    if (number.end) {
        store_bits(reader->module, symbol, offset, take_integer(reader, type, number));
    } else if (ir_is_aggregate(type) && (sees(reader, '[') || sees(reader, '{') || sees(reader, '<'))) {
        open_members(reader, type);
        for (uint64_t i = 0; next_member(reader, type, i); i++)
            read_data(reader, symbol, ir_member_type(type, i), offset + ir_member_offset(type, i));
    } else {
        const IrValue *value = read_value(reader, type);
        if (!reader->context->failed)
            store_constant(reader, symbol, offset, value);
        reader_forget_values(reader);
    }
}

void read_initializer(IrReader *reader, Symbol *symbol, IrType *type)
{
    /* These initializers store no bytes, so their type may be defined further down. */
    if (accept_word(reader, "zeroinitializer") || accept_word(reader, "undef") ||
        accept_word(reader, "poison"))
        return;
    if (ir_lay_out(reader->types, type, current_location(reader)))
        read_data(reader, symbol, type, 0);
}

void read_alias_target(IrReader *reader, Symbol *symbol)
{
    const char *start = reader->cursor;
    /* A constant expression stands here without a type before it. */
    const IrValue *value = sees_constant_expression(reader)
                               ? read_operation(reader, peek_keyword_info(reader), true)
                               : read_typed_value(reader);
    Relocation target = {.size = type_bytes(module_pointer_type(reader->module))};
    if (reader->context->failed)
        return;
    if (value->type->kind != TYPE_POINTER || !evaluate(reader, value, &target) || !target.plus.symbol ||
        target.minus.symbol) {
        reader_fail(reader, start, "an alias must stand for a global, or an offset from one");
        return;
    }
    symbol->address_space = (uint32_t)value->type->number;
    ARRAY_PUSH(&reader->module->arena, symbol->relocations, target);
}
