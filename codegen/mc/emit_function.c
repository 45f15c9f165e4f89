/* Emits a function: lowers each instruction of finished MIR to an MCInstruction and encodes it, and then adds
 * the jump tables and pooled constants that the code refers to. */
#include "codegen/mc/dwarf.h"
#include "codegen/mc/emit.h"
#include "codegen/mc/listing.h"
#include "codegen/mc/placement.h"
#include "mir/text/error.h"

/* The labels of the function that is being emitted. */
typedef struct FunctionLabels {
    ObjectSymbol *blocks;               /* By block id. */
    ObjectSymbol **tables, **constants; /* By index. NULL until code refers to one; the others are omitted. */
    ARRAY(const Symbol *)
    label_tables; /* The module's arrays of labels that get a copy among the jump tables. */
    Arena arena;
    UnwindWriter *unwind; /* Or NULL. */
    bool has_lines, has_inline_assembly;
    Section *code;
    uint32_t first_fixup; /* The index of the function's first fixup in `code`, its section. */
} FunctionLabels;

static ObjectSymbol *table_label(Object *object, uint32_t index)
{
    const char *prefix = object->mc->jump_table_prefix;
    if (!prefix)
        return object_temporary(object, "JTI", index);
    Text name = arena_format(&object->arena, "%s%u.%u", prefix, object->functions.count - 1, index);
    ObjectSymbol *symbol = object_symbol(object, name);
    symbol->binding = STB_GLOBAL;
    symbol->type = STT_OBJECT;
    return symbol;
}

/* Returns the label of a block, a jump table or a pooled constant of the current function. */
static ObjectSymbol *local_label(Object *object, const Operand *operand)
{
    FunctionLabels *labels = object->labels;
    if (!labels) /* The object is only measuring inline assembly. */
        return object_temporary(object, "", 0);
    if (operand->kind == OPERAND_BLOCK)
        return &labels->blocks[operand->block->id];
    bool is_table = operand->kind == OPERAND_JUMP_TABLE;
    ObjectSymbol **known = is_table ? labels->tables : labels->constants;
    uint32_t index = operand->index;
    if (!known[index])
        known[index] = is_table ? table_label(object, index) : object_temporary(object, "CPI", index);
    return known[index];
}

/* Returns the symbol that a global operand refers to. On a target with a `jump_table_section`, the loader
 * finds the targets of a computed goto only there. So a function uses a copy there of each constant array of
 * its own labels. The loader (libbpf, for BPF) drops the addend of a reference to a jump table, so only
 * references without one use the copy. */
static ObjectSymbol *global_label(Object *object, const Operand *operand)
{
    const Symbol *source = operand->symbol;
    ObjectSymbol *symbol = object_symbol_for(object, source);
    FunctionLabels *labels = object->labels;
    if (!source->is_label_table || !labels || !object->mc->jump_table_section || operand->offset ||
        source->relocations.items[0].plus.symbol != object->function->symbol)
        return symbol;
    if (!symbol_extras(symbol).jump_table) {
        object_extras_for(object, symbol)->jump_table =
            table_label(object, object->function->jump_tables.count + labels->label_tables.count);
        ARRAY_PUSH(&labels->arena, labels->label_tables, source);
        object->has_label_tables = true;
    }
    return symbol_extras(symbol).jump_table;
}

static inline bool operand_value(Object *object, const Operand *operand, MCValue *value)
{
    *value = (MCValue){0};
    switch ((OperandKind)operand->kind) {
    case OPERAND_IMMEDIATE: value->addend = operand->immediate; return true;
    case OPERAND_INTEGER: return wide_to_signed(operand->wide, &value->addend);
    case OPERAND_BLOCK: value->plus = local_label(object, operand); return true;
    case OPERAND_JUMP_TABLE:
    case OPERAND_CONSTANT_POOL: value->plus = local_label(object, operand); break;
    case OPERAND_GLOBAL: value->plus = global_label(object, operand); break;
    case OPERAND_EXTERNAL: value->plus = object_symbol(object, operand->text); break;
    case OPERAND_BLOCK_ADDRESS: value->plus = object_label_for(object, *operand->label); break;
    default: return false;
    }
    value->addend = operand->offset;
    return true;
}

bool emit_operand_value(Object *object, const Operand *operand, MCValue *value)
{
    return operand_value(object, operand, value);
}

/* Copies an operand that names a symbol, a block or the like into `lowered`. Returns false if it cannot be
 * encoded. Only one operand may be symbolic. */
static NEVER_INLINE bool lower_other_operand(Object *object, const Operand *operand, unsigned position,
                                             MCInstruction *lowered)
{
    MCValue value;
    if (!operand_value(object, operand, &value) || (value.plus && lowered->plus))
        return false;
    lowered->operands[position] = value.addend;
    if (value.plus) {
        lowered->plus = value.plus;
        lowered->symbolic = (uint8_t)position;
        lowered->modifier = operand->modifier;
    }
    return true;
}

/* Copies the explicit operands of MIR into `lowered`. Returns the position of the first that cannot be
 * encoded, or -1. */
static int lower_operands(Object *object, const Encoding *encoding, const Operand *operands,
                          MCInstruction *lowered)
{
    const PhysicalRegister *registers = object->module->target->registers.items;
    for (size_t i = 0, count = encoding->operand_count; i < count; i++) {
        const Operand *operand = &operands[i];
        if (operand->kind == OPERAND_REGISTER) {
            if (UNLIKELY(encoding->number_fields >> i & 1 || !is_physical(operand->reg) || operand->modifier))
                return (int)i;
            lowered->operands[i] = registers[physical_number(operand->reg)].number;
        } else if (UNLIKELY(encoding->register_fields >> i & 1)) {
            return (int)i;
        } else if (operand->kind == OPERAND_IMMEDIATE) {
            lowered->operands[i] = operand->immediate;
        } else if (!lower_other_operand(object, operand, (unsigned)i, lowered)) {
            return (int)i;
        }
    }
    return -1;
}

bool emit_instruction(Object *object, const MCInstruction *instruction)
{
    if (!object_put_instruction(object, instruction))
        return false;
    if (object->listing)
        list_instruction(object, instruction);
    return true;
}

static bool makes_no_code(Opcode opcode)
{
    switch (opcode) {
    case IMPLICIT_DEF:
    case INIT_UNDEF:
    case KILL:
    case BUNDLE:
    case MEMBARRIER:
    case LIFETIME_START:
    case LIFETIME_END:
    case EH_LABEL:
    case CFI_INSTRUCTION:
    case FAKE_USE: return true;
    default: return opcode_is(opcode, DEBUG);
    }
}

static bool can_hold_symbol(const TargetMC *mc, const MCInstruction *lowered)
{
    const OperandField *field = field_of(mc, lowered, lowered->symbolic);
    return field && (field->relocations[lowered->modifier] || (field->is_relative && !lowered->modifier));
}

static bool emit_machine_instruction(Object *object, const Function *function, const Instruction *instruction)
{
    static const char unfinished[] = "only MIR that has been through all passes can be written as code";
    const TargetMC *mc = object->mc;
    Opcode opcode = instruction->opcode;
    const Encoding *encoding = opcode >= FIRST_TARGET_OPCODE ? encoding_of(mc, opcode) : NULL;
    if (!encoding || !encoding->size || instruction->operand_count < encoding->operand_count)
        return fail_on(function, instruction, unfinished, "the machine has no such instruction");
    MCInstruction lowered = {.opcode = opcode};
    int refused = lower_operands(object, encoding, instruction->operands, &lowered);
    if (refused >= 0)
        return fail_on(function, instruction, unfinished, "operand %d cannot be encoded", refused);
    if (lowered.operands[0] != lowered.operands[encoding->tied])
        return fail_on(function, instruction, unfinished, "operands 0 and %u must be one register",
                       encoding->tied);
    if (mc->lower) {
        mc->lower(object, instruction, &lowered);
        encoding = encoding_of(mc, lowered.opcode);
    }
    if (!encoding->has_bits) {
        if (!form_of(mc, lowered.opcode)->expansion)
            return fail_on(function, instruction, NULL, "the description gives this instruction no encoding");
        expand_pseudo(object, &lowered, true);
        return true;
    }
    bool is_symbol_misplaced = lowered.plus && !can_hold_symbol(mc, &lowered);
    if (is_symbol_misplaced || !object_put_instruction(object, &lowered))
        return fail_on(function, instruction, NULL, "operand %d does not fit the instruction",
                       is_symbol_misplaced ? lowered.symbolic : misfit_operand(mc, &lowered));
    if (object->listing)
        list_instruction(object, &lowered);
    return true;
}

uint64_t inline_assembly_size(const Function *function, const Instruction *instruction)
{
    Object *scratch = object_create(function->module, NULL);
    if (!scratch)
        return 0;
    scratch->is_measuring = true;
    emit_inline_assembly(scratch, instruction);
    uint64_t size = scratch->section->size;
    object_destroy(scratch);
    return size;
}

/* Starts a new CodeLocation at the current offset, or replaces one that covers no code. */
static void record_debug_location(Object *object, ObjectFunction *entry, uint32_t debug_location)
{
    uint32_t offset = (uint32_t)object->section->size;
    if (debug_location & INLINE_LOCATION) {
        Text node = text_copy(&object->arena, debug_location_node(object->function, debug_location));
        debug_location = INLINE_LOCATION | object->inline_locations.count;
        if (!ARRAY_PUSH(&object->arena, object->inline_locations, node))
            return;
    }
    CodeLocation *last = entry->location_count ? &object->locations.items[object->locations.count - 1] : NULL;
    if (last && last->offset == offset)
        last->debug_location = debug_location;
    else if (ARRAY_PUSH(&object->arena, object->locations, (CodeLocation){offset, debug_location}))
        entry->location_count++;
}

static NEVER_INLINE void emit_block(Object *object, ObjectFunction *entry, const Block *block)
{
    const Function *function = block->function;
    FunctionLabels *labels = object->labels;
    UnwindWriter *unwind = labels->unwind;
    if (unwind)
        unwind_enter_block(unwind, block);
    for (const Instruction *instruction = block->first; instruction && !object->context->failed;
         instruction = instruction->next) {
        if (instruction->opcode < FIRST_TARGET_OPCODE && makes_no_code(instruction->opcode))
            continue;
        if (instruction->origin.debug_location != object->origin.debug_location)
            record_debug_location(object, entry, instruction->origin.debug_location);
        object->origin = instruction->origin;
        if (labels->has_lines)
            lines_note_instruction(object, instruction);
        if (instruction->opcode == INLINEASM || instruction->opcode == INLINEASM_BR) {
            labels->has_inline_assembly = true;
            emit_inline_assembly(object, instruction);
        } else {
            emit_machine_instruction(object, function, instruction);
        }
        if (unwind && (instruction->flags & (FLAG_FRAME_SETUP | FLAG_FRAME_DESTROY)) &&
            !object->context->failed)
            unwind_follow(unwind, instruction);
    }
}

static bool make_labels(Object *object, const Function *function, FunctionLabels *labels)
{
    Arena *arena = &labels->arena;
    if (object->spare_label_count < function->block_count) {
        uint32_t count = MAX(function->block_count, object->spare_label_count / 2 * 3);
        object->spare_labels = arena_allocate(&object->arena, count * sizeof(ObjectSymbol));
        object->spare_label_count = object->spare_labels ? count : 0;
    }
    labels->blocks = object->spare_labels;
    labels->tables = ARENA_ARRAY(arena, ObjectSymbol *, function->jump_tables.count);
    labels->constants = ARENA_ARRAY(arena, ObjectSymbol *, function->constant_pool.count);
    if (object->context->failed)
        return false;
    for (uint32_t id = 0; id < function->block_count; id++)
        labels->blocks[id] = (ObjectSymbol){.is_temporary = true, .is_transient = true};
    uint32_t number = 0;
    if (object->listing)
        FOR_EACH_BLOCK (block, function)
            object_name_temporary(object, &labels->blocks[block->id], "BB", number++);
    return true;
}

/* Without jump tables and inline assembly, only the function's own branches refer to its blocks. Those fixups
 * are resolved now, so that the next function can reuse the labels. Otherwise the labels must last. */
static void finish_labels(Object *object, const Function *function, const FunctionLabels *labels)
{
    if (!function->jump_tables.count && !labels->has_inline_assembly) {
        object_resolve_branches(object, labels->code, labels->first_fixup);
        return;
    }
    for (uint32_t id = 0; id < function->block_count; id++)
        labels->blocks[id].is_transient = false;
    object->spare_labels += function->block_count;
    object->spare_label_count -= function->block_count;
}

static void place_label(Object *object, ObjectSymbol *label, Text remark)
{
    object_define(object, label);
    if (object->listing)
        list_label(object, label, remark);
}

static void emit_blocks(Object *object, const Function *function, ObjectFunction *entry)
{
    FOR_EACH_BLOCK (block, function) {
        if (block->alignment > object->mc->unit)
            align_section(object, block->alignment);
        if (block->is_ir_address_taken && block->ir_name.length) {
            ObjectSymbol *address = object_label_for(object, (Label){function->symbol, block->ir_name});
            if (!address->is_defined)
                place_label(object, address, TEXT(""));
        }
        place_label(object, &object->labels->blocks[block->id], block->ir_name);
        emit_block(object, entry, block);
    }
}

static unsigned table_entry_size(const Object *object)
{
    return is_for_dynamic_linker(object->module) ? 4 : object_address_size(object);
}

static void begin_table(Object *object, ObjectSymbol *label)
{
    enter_section(object, section_for_jump_tables(object, object->function->symbol));
    align_section(object, table_entry_size(object));
    list_attributes(object, label);
    place_label(object, label, TEXT(""));
}

/* An entry is the block's address, or for a dynamic linker its distance from `table`. In a
 * `jump_table_section` it is an offset into the section `code`. */
static void put_table_entry(Object *object, ObjectSymbol *block, const Section *code, ObjectSymbol *table)
{
    ObjectSymbol *base = is_for_dynamic_linker(object->module) ? table : NULL;
    object_put_value(object, (MCValue){block, object->mc->jump_table_section ? code->symbol : base},
                     table_entry_size(object));
}

static void end_table(Object *object, ObjectSymbol *label)
{
    label->size = object->section->size - label->value;
    list_data(object, table_entry_size(object));
    list_size(object, label);
}

static void emit_constant(Object *object, const PoolConstant *constant, ObjectSymbol *label)
{
    if (!constant->bytes) {
        object_fail(object, "the constant %.*s has no known bytes", TEXT_FORMAT(constant->text));
        return;
    }
    enter_section(object, section_for_constant(object, constant->size, constant->alignment));
    align_section(object, constant->alignment);
    place_label(object, label, TEXT(""));
    object_put(object, constant->bytes, constant->size);
    list_data(object, constant->size);
}

/* Emits the jump tables, copied arrays of labels and pooled constants that the code refers to. */
static void emit_local_data(Object *object, const Function *function, const Section *code)
{
    const FunctionLabels *labels = object->labels;
    for (uint32_t i = 0; i < function->jump_tables.count; i++) {
        const JumpTable *table = &function->jump_tables.items[i];
        if (!labels->tables[i])
            continue;
        begin_table(object, labels->tables[i]);
        for (uint32_t j = 0; j < table->count; j++)
            put_table_entry(object, &labels->blocks[table->blocks[j]->id], code, labels->tables[i]);
        end_table(object, labels->tables[i]);
    }
    for (uint32_t i = 0; i < labels->label_tables.count; i++) {
        const Symbol *array = labels->label_tables.items[i];
        ObjectSymbol *copy = symbol_extras(object_symbol_for(object, array)).jump_table;
        begin_table(object, copy);
        for (uint32_t j = 0; j < array->relocations.count; j++)
            put_table_entry(object, object_label_for(object, array->relocations.items[j].plus), code, copy);
        end_table(object, copy);
    }
    for (uint32_t i = 0; i < function->constant_pool.count; i++)
        if (labels->constants[i])
            emit_constant(object, &function->constant_pool.items[i], labels->constants[i]);
}

static void emit_body(Object *object, const Function *function, ObjectFunction *entry)
{
    const Symbol *source = function->symbol;
    ObjectSymbol *symbol = entry->symbol;
    Section *code = section_for_function(object, source);
    enter_section(object, code);
    align_section(object,
                  MAX(MAX(function->alignment, source->alignment), function->target->function_alignment));
    symbol->type = STT_FUNC;
    list_attributes(object, symbol);
    place_label(object, symbol, TEXT(""));
    FunctionLabels *labels = object->labels;
    labels->code = code;
    labels->first_fixup = fixup_count(code);
    labels->has_lines = lines_begin_function(object, function);
    labels->unwind = unwind_begin(object, function, &labels->arena);
    emit_blocks(object, function, entry);
    if (code->size == symbol->value &&
        object->mc->no_operation) /* An empty function would share the next one's address. */
        emit_instruction(object, &(MCInstruction){object->mc->no_operation});
    if (labels->unwind)
        unwind_end(labels->unwind);
    symbol->size = code->size - symbol->value;
    list_size(object, symbol);
    emit_local_data(object, function, code);
}

bool emit_function(Object *object, const Function *function)
{
    if (!function->first)
        return fail_at(function, (Origin){0}, "there is no MIR to write as code; run the passes first");
    if (function->symbol->has_unknown_data)
        return fail_at(function, (Origin){0},
                       "gisel cannot write prefix or prologue data; use inline assembly");
    object->function = function;
    object->origin = (Origin){0};
    ObjectFunction entry = {function->symbol, emit_binding(object, function->symbol), function->frame_size,
                            object->locations.count};
    FunctionLabels labels = {.arena = arena_make(object->context)};
    if (ARRAY_PUSH(&object->arena, object->functions, entry) && make_labels(object, function, &labels)) {
        if (object->listing && object->functions.count > 1)
            put_char(object->listing, '\n');
        object->labels = &labels;
        emit_body(object, function, &object->functions.items[object->functions.count - 1]);
    }
    object->function = NULL;
    object->labels = NULL;
    if (!object->context->failed)
        finish_labels(object, function, &labels);
    arena_clear(&labels.arena);
    return !object->context->failed;
}
