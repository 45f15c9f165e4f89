/* Stack protectors, after Cowan et al.'s StackGuard and Etoh's ProPolice. A protected function copies a
 * secret guard into its frame, and compares the copy with the guard before it leaves. The copy lies between
 * the buffers and the return address, and the other variables lie below the buffers, out of an overrun's way.
 *
 * MIR records only which stack object is the copy. The order of the others is that of their indices, so the
 * translator creates the riskiest first, and codegen/frame.c keeps that order. */
#include "ir/printer/printer.h"
#include "irtranslator/translator.h"

enum { DEFAULT_BUFFER_SIZE = 8 }; /* LangRef's default for the smallest buffer that counts as large. */

/* LangRef's classes of stack objects, from the furthest from the guard to the nearest. */
typedef enum StackRisk { RISK_NONE, RISK_ADDRESS_TAKEN, RISK_SMALL_ARRAY, RISK_LARGE_ARRAY } StackRisk;

/* The arrays within a type, at any depth. `type` is the key in the module's cache. */
typedef struct ArraySummary {
    const IrType *type;
    bool exist;
    uint64_t largest, largest_of_characters; /* In bytes. */
} ArraySummary;

/* Summarizes the arrays within a type. Memoised, since types share their members. ir_lay_out has bounded the
 * depth. */
static ArraySummary arrays_in(Module *module, const IrType *type)
{
    ArraySummary arrays = {type, type->kind == TYPE_ARRAY};
    if (!ir_is_aggregate(type))
        return arrays;
    const ArraySummary *known =
        table_find(&module->ir->array_summaries, (Text){(const char *)&type, sizeof(IrType *)});
    if (known)
        return *known;
    if (type->kind == TYPE_ARRAY) {
        bool has_characters = type->element->kind == TYPE_INTEGER && type->element->number == 8;
        arrays.largest = type->size;
        arrays.largest_of_characters =
            has_characters ? type->size : arrays_in(module, type->element).largest_of_characters;
    }
    for (uint32_t i = 0; i < type->field_count; i++) {
        ArraySummary inner = arrays_in(module, type->fields[i]);
        arrays.exist |= inner.exist;
        arrays.largest = MAX(arrays.largest, inner.largest);
        arrays.largest_of_characters = MAX(arrays.largest_of_characters, inner.largest_of_characters);
    }
    ArraySummary *kept = arena_duplicate(&module->arena, &arrays, sizeof arrays);
    TableEntry *entry = kept ? table_insert(&module->arena, &module->ir->array_summaries,
                                            (Text){(const char *)&kept->type, sizeof(IrType *)})
                             : NULL;
    if (entry)
        entry->value = kept;
    return arrays;
}

typedef struct AllocaPointer {
    const IrValue *alloca; /* NULL unless the value is a constant offset into an alloca. */
    uint64_t room;         /* The bytes from there to the end of the alloca. */
} AllocaPointer;

typedef struct RiskAnalysis {
    Module *module;
    bool is_strong; /* sspstrong or sspreq: small arrays and escaping addresses count too. */
    uint64_t buffer_size;
    uint8_t *risks;          /* By value id: the StackRisk of an alloca. */
    AllocaPointer *pointers; /* By value id. */
} RiskAnalysis;

static StackRisk risk_of_contents(const RiskAnalysis *s, const IrValue *alloca)
{
    StackRisk of_small_array = s->is_strong ? RISK_SMALL_ARRAY : RISK_NONE;
    int64_t count = 1;
    uint64_t bytes;
    if ((alloca->operand_count && !ir_is_integer(alloca->operands[0], &count)) ||
        __builtin_mul_overflow((uint64_t)count, alloca->pointee->size, &bytes))
        return RISK_LARGE_ARRAY;
    if (count != 1)
        return bytes >= s->buffer_size ? RISK_LARGE_ARRAY : of_small_array;
    ArraySummary arrays = arrays_in(s->module, alloca->pointee);
    uint64_t largest = s->is_strong ? arrays.largest : arrays.largest_of_characters;
    if (largest && largest >= s->buffer_size)
        return RISK_LARGE_ARRAY;
    return arrays.exist ? of_small_array : RISK_NONE;
}

/* Whether the instruction stays within the alloca that operand `position` points to, and passes the pointer
 * to no other code. A derived pointer is recorded for its own uses. */
static bool is_safe_use(const RiskAnalysis *s, const IrValue *user, uint32_t position, AllocaPointer pointee)
{
    switch (user->opcode) {
    case IR_LOAD: return user->type->size <= pointee.room;
    case IR_STORE: return position == 1 && user->operands[0]->type->size <= pointee.room;
    case IR_ATOMICRMW:
    case IR_CMPXCHG: return position == 0 && user->operands[1]->type->size <= pointee.room;
    case IR_CAST:
        if (user->type->kind != TYPE_POINTER)
            return false;
        s->pointers[user->id] = pointee;
        return true;
    case IR_GETELEMENTPTR: {
        IrIndexWalk walk = ir_walk_indices(user);
        uint64_t stride;
        if (ir_next_variable_index(&walk, &stride) || walk.offset >= pointee.room)
            return false;
        s->pointers[user->id] = (AllocaPointer){pointee.alloca, pointee.room - walk.offset};
        return true;
    }
    default: return ir_calls_intrinsic(user, "llvm.lifetime.");
    }
}

static void analyze_uses(const RiskAnalysis *s, const IrValue *user)
{
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const IrValue *operand = user->operands[i];
        AllocaPointer pointee = ir_is_instruction(operand) ? s->pointers[operand->id] : (AllocaPointer){0};
        if (pointee.alloca && !is_safe_use(s, user, i, pointee))
            s->risks[pointee.alloca->id] = RISK_ADDRESS_TAKEN;
    }
}

/* Sets the StackRisk of each alloca. The inputs of a phi may be defined after the phi, so phis wait for a
 * second walk. */
static void analyze_function(const RiskAnalysis *s, const IrFunction *ir)
{
    for (uint32_t i = 0; i < ir->order.count; i++) {
        for (const IrValue *value = ir->order.items[i]->first; value; value = value->next) {
            if (value->opcode == IR_ALLOCA && !value->memory.needs_no_protector) {
                s->risks[value->id] = (uint8_t)risk_of_contents(s, value);
                if (s->is_strong && s->risks[value->id] == RISK_NONE)
                    s->pointers[value->id] = (AllocaPointer){value, value->pointee->size};
            } else if (value->opcode != IR_PHI) {
                analyze_uses(s, value);
            }
        }
    }
    for (uint32_t i = 0; i < ir->order.count; i++)
        for (const IrValue *phi = ir->order.items[i]->first; phi->opcode == IR_PHI; phi = phi->next)
            analyze_uses(s, phi);
}

/* Returns the StackRisk of each alloca, by value id; NULL if the function needs no protector. */
static const uint8_t *find_risks(Translator *t)
{
    const IrFunction *ir = t->ir;
    RiskAnalysis s = {.module = t->module,
                      .is_strong = ir->attributes & (IR_SSP_STRONG | IR_SSP_REQUIRED),
                      .risks = ARENA_ARRAY(t->scratch, uint8_t, ir->value_count),
                      .pointers = ARENA_ARRAY(t->scratch, AllocaPointer, ir->value_count)};
    if (has_failed(t))
        return NULL;
    Text buffer_size = ir_attribute_value(ir->symbol->ir->attribute_list, "stack-protector-buffer-size");
    if (!text_to_unsigned(buffer_size, &s.buffer_size))
        s.buffer_size = DEFAULT_BUFFER_SIZE;
    analyze_function(&s, ir);
    bool is_needed = ir->attributes & IR_SSP_REQUIRED;
    for (uint32_t id = 0; id < ir->value_count; id++)
        is_needed |= s.risks[id] != RISK_NONE;
    return is_needed ? s.risks : NULL;
}

static const IrAttribute *module_flag(const Module *module, const char *name)
{
    const IrAttribute *flag = module->ir->attribute_list;
    while (flag && !text_is(flag->key, name))
        flag = flag->next;
    return flag && flag->value.length ? flag : NULL;
}

static Text quoted(Module *module, Text name)
{
    Buffer text = buffer_make(module->context);
    ir_print_string(&text, name);
    return buffer_to_text(&module->arena, &text);
}

static Symbol *declare_guard_variable(Module *module, Text name)
{
    Symbol *guard = module_symbol(module, is_plain_name(name) ? name : quoted(module, name));
    IrGlobal *global = ARENA_NEW(&module->arena, IrGlobal);
    if (!guard || !global)
        return NULL;
    *global =
        (IrGlobal){.type = ir_pointer_type(&module->ir->types, 0), .prototype = &module->ir->no_prototype};
    guard->ir = global;
    guard->kind = SYMBOL_VARIABLE;
    guard->size = guard->alignment = type_bytes(module_pointer_type(module));

    TextEdit edit = {
        (uint32_t)module->ir_text->text.length, 0,
        arena_format(&module->arena, "\n@%.*s = external global ptr\n", TEXT_FORMAT(guard->spelling))};
    ARRAY_PUSH(&module->arena, module->ir_edits, edit);
    return guard;
}

/* Returns the global that holds the guard. If the module lacks it, it is declared, in the printed IR too. */
static Symbol *guard_variable(Module *module)
{
    const IrAttribute *flag = module_flag(module, "stack-protector-guard-symbol");
    Text name = flag ? flag->value : TEXT("__stack_chk_guard");
    Symbol *guard = module_symbol_named(module, name);
    return guard && guard->ir ? guard : declare_guard_variable(module, name);
}

void declare_stack_guard(Module *module)
{
    uint32_t attributes = 0;
    for (uint32_t i = 0; i < module->definitions.count; i++)
        attributes |= module->definitions.items[i]->ir->prototype->attributes;
    if ((attributes & IR_ANY_SSP) && !module->target->lacks_library)
        guard_variable(module);
}

/* The accesses are volatile, so that no pass keeps the guard in a register or spill slot across the body. */
static MemOperand guard_access(const Translator *t)
{
    Type pointer = module_pointer_type(t->module);
    return mem_operand_make(ACCESS_VOLATILE, pointer, type_bytes(pointer));
}

static Register load_from(Translator *t, Operand place)
{
    MemOperand access = guard_access(t);
    return build_load(&t->builder, G_LOAD, access.type, build_address(&t->builder, access.type, place),
                      access);
}

static bool can_protect(Translator *t)
{
    if (t->module->target->lacks_library)
        return fail_at(
            t->function, (Origin){0},
            "this function needs a stack protector, and %s has none; compile with -fno-stack-protector",
            t->module->target->name);
    const IrAttribute *kind = module_flag(t->module, "stack-protector-guard");
    if (kind && !text_is(kind->value, "global"))
        return fail_at(t->function, (Origin){kind->offset},
                       "the module flag \"stack-protector-guard\" asks for a guard in %.*s, which is not "
                       "supported; compile with -mstack-protector-guard=global",
                       TEXT_FORMAT(kind->value));
    return true;
}

void set_stack_guard(Translator *t)
{
    if (!(t->ir->attributes & IR_ANY_SSP) || t->function->symbol->is_naked)
        return;
    const uint8_t *risks = find_risks(t);
    t->protector.guard = risks && can_protect(t) ? guard_variable(t->module) : NULL;
    if (!t->protector.guard)
        return;
    MemOperand access = guard_access(t);
    uint32_t index = frame_add_object(t->function, type_bytes(access.type), type_bytes(access.type));
    if (has_failed(t))
        return;
    t->function->stack.items[index].is_protector = true;
    t->protector.copy = index_operand(OPERAND_STACK, index);
    Register value = load_from(t, global_operand(t->protector.guard));
    build_store(&t->builder, value, build_address(&t->builder, access.type, t->protector.copy), access);

    for (int risk = RISK_LARGE_ARRAY; risk >= RISK_NONE; risk--) {
        for (const IrValue *alloca = t->ir->blocks.items[0]->first; alloca; alloca = alloca->next) {
            if (ir_is_static_alloca(alloca) && risks[alloca->id] == risk)
                translate_memory(t, alloca, NULL);
        }
    }
}

void check_stack_guard(Translator *t)
{
    Builder *b = &t->builder;
    StackProtector *protector = &t->protector;
    Register copy = load_from(t, protector->copy), guard = load_from(t, global_operand(protector->guard));
    Block *intact = block_create(t->function, b->block);
    bool is_first = !protector->failure;
    if (is_first)
        protector->failure = block_create(t->function, NULL);
    build_branch_if(b, compare(b, ICMP_NE, copy, guard), protector->failure, intact);
    if (is_first) {
        builder_move(b, protector->failure, NULL);
        build_hook_call(t, TEXT("__stack_chk_fail"), NULL, 0);
    }
    builder_move(b, intact, NULL);
}
