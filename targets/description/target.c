/* A described target's life, its registers, its instructions and its rules. */
#include "targets/derived_rules.h"
#include "targets/description/described.h"
#include "targets/software_rules.h"

enum { MOST_CLASSES = 64, MOST_INSTRUCTIONS = 8192 };

static void define_rules(Rules *rules, const Module *module)
{
    const Described *target = described(module->target);
    define_derived_rules(rules, target->convention.word, target->convention.word);
    define_software_rules(rules, module);
    define_library_rules(rules);
    gisel_libcall(gisel_rules_for(rules, G_MEMCPY, G_MEMMOVE, G_MEMSET, G_BZERO));
    rules_begin_layer(rules, rules->top);
    if (!module->context->failed)
        target->define_rules(target->rules_user, rules);
}

gisel_target *gisel_target_create(gisel_context *context, const char *name, const char *data_layout)
{
    if (!context_begin(context))
        return NULL;
    DataLayout layout;
    if (!name || !is_plain_name(text_of(name)))
        fail(context, NOWHERE, "a target needs a name of letters and digits");
    else if (!data_layout || !data_layout_parse(&layout, text_of(data_layout)))
        fail(context, NOWHERE, "the target %s needs a data layout, such as \"e-p:32:32\"", name);
    Arena arena = arena_make(context);
    Described *target = context->failed ? NULL : ARENA_NEW(&arena, Described);
    if (!target)
        return NULL;
    *target = (Described){.context = context, .arena = arena, .bank_model = described_bank_model};
    target->target = (Target){.name = text_copy(&target->arena, text_of(name)).data,
                              .data_layout = text_copy(&target->arena, text_of(data_layout)).data,
                              .function_alignment = 1,
                              .jump_table_features = UINT32_MAX, /* It has no features, so never. */
                              .convention = &target->convention,
                              .define_rules = define_rules,
                              .bank_model = &target->bank_model,
                              .selector = &target->selector};
    ARRAY_PUSH(&target->arena, target->registers, (PhysicalRegister){0});
    ARRAY_PUSH(&target->arena, target->classes, (RegisterClass){0});
    ARRAY_PUSH(&target->arena, target->banks, (RegisterBank){0});
    if (!context->failed)
        return target;
    gisel_target_destroy(target);
    return NULL;
}

void gisel_target_destroy(gisel_target *target)
{
    if (target) {
        Arena arena = target->arena;
        arena_clear(&arena);
    }
}

/* MIR has one space of names for classes and banks. */
static Text new_name(Described *target, const char *name)
{
    Row row = row_of(target, name);
    Text word = row_word(&row);
    if (row_finish(&row) && (find_described_class(target, word) || find_described_bank(target, word)))
        row_fail(&row, "a class or a bank has this name already");
    return text_copy(&target->arena, word);
}

bool gisel_target_add_class(gisel_target *target, const char *name, const char *bank, unsigned bits,
                            const char *registers)
{
    if (!begin_description(target))
        return false;
    Row row = row_of(target, name);
    if (!bits || bits > UINT16_MAX || target->classes.count > MOST_CLASSES)
        row_fail(&row, "a target has at most %d classes, of 1 to %d bits", MOST_CLASSES, UINT16_MAX);
    if (!find_described_bank(target, text_of(bank)))
        ARRAY_PUSH(&target->arena, target->banks, (RegisterBank){new_name(target, bank)});
    if (target->banks.count > MOST_BANKS + 1)
        row_fail(&row, "a target has at most %d banks", MOST_BANKS);
    uint16_t class_id = (uint16_t)target->classes.count;
    RegisterClass added = {new_name(target, name), (uint16_t)bits,
                           (uint16_t)find_described_bank(target, text_of(bank))};
    ARRAY_PUSH(&target->arena, target->classes, added);
    for (row = row_of(target, registers); !row_has_ended(&row);) {
        Text word = row_word(&row);
        if (!find_described_register(target, word)) /* It belongs to the first class that has it. */
            ARRAY_PUSH(&target->arena, target->registers,
                       (PhysicalRegister){text_copy(&target->arena, word), class_id});
    }
    return end_description(target);
}

Opcode add_described_opcode(Described *target, Text name, unsigned properties, TargetSignature form)
{
    TargetOpcode added = {text_copy(&target->arena, name), (uint16_t)properties,
                          arena_duplicate(&target->arena, &form, sizeof form)};
    ARRAY_PUSH(&target->arena, target->opcodes, added);
    return FIRST_TARGET_OPCODE + target->opcodes.count - 1;
}

static void add_form_operand(Row *row, TargetSignature *form, Text word)
{
    unsigned kind = text_is(word, "imm")     ? OPERAND_TYPE_IMMEDIATE
                    : text_is(word, "block") ? OPERAND_TYPE_BLOCK
                    : text_is(word, "any")   ? OPERAND_TYPE_ANY
                                             : find_described_class(row->target, word);
    if (!kind)
        row_fail(row, "'%.*s' is no class, nor one of imm, block and any", TEXT_FORMAT(word));
    else if (form->operand_count == COUNT_OF(form->operands))
        row_fail(row, "an instruction has at most %zu operands", COUNT_OF(form->operands));
    else
        form->operands[form->operand_count++] = (uint8_t)kind;
}

static void read_operands(Row *row, TargetSignature *form)
{
    Arena *arena = &row->target->arena;
    ARRAY(Register) implicit[2] = {{0}};
    do {
        Text word = row_word(row);
        bool is_def = text_is(word, "implicit-def");
        if (!is_def && !text_is(word, "implicit"))
            add_form_operand(row, form, word);
        else if (row_expect(row, "$"))
            ARRAY_PUSH(arena, implicit[is_def], row_register(row));
    } while (row_accept(row, ","));
    if (ARRAY_PUSH(arena, implicit[0], NO_REGISTER) && ARRAY_PUSH(arena, implicit[1], NO_REGISTER)) {
        form->implicit_uses = implicit[0].items;
        form->implicit_defs = implicit[1].items;
    }
}

static unsigned read_property(Row *row)
{
    static const struct {
        const char *name;
        unsigned properties;
    } words[] = {
        {"loads", LOADS},
        {"stores", STORES},
        {"effects", EFFECTS},
        {"calls", CALLS | EFFECTS},
        {"branches", TERMINATES},
        {"jumps", TERMINATES | BARRIER},
        {"returns", TERMINATES | BARRIER | RETURNS},
    };
    Text word = row_word(row);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is(word, words[i].name))
            return words[i].properties;
    return row_fail(row, "'%.*s' is none of loads, stores, effects, calls, branches, jumps and returns",
                    TEXT_FORMAT(word));
}

bool gisel_target_add_instruction(gisel_target *target, const char *text)
{
    if (!begin_description(target))
        return false;
    Row row = row_of(target, text);
    TargetSignature form = {0};
    if (strchr(row.text, '=')) {
        do
            add_form_operand(&row, &form, row_word(&row));
        while (row_accept(&row, ","));
        row_expect(&row, "=");
        form.def_count = form.operand_count;
    }
    for (unsigned i = 0; i < form.def_count; i++)
        if (form.operands[i] >= OPERAND_TYPE_IMMEDIATE)
            row_fail(&row, "a result must be a class");
    Text name = row_word(&row);
    if (find_described_opcode(target, name))
        row_fail(&row, "an instruction is named %.*s already", TEXT_FORMAT(name));
    if (target->opcodes.count >= MOST_INSTRUCTIONS)
        row_fail(&row, "a target has at most %d instructions", MOST_INSTRUCTIONS);
    if (!row_has_ended(&row) && *row.at != ';')
        read_operands(&row, &form);
    unsigned properties = 0;
    for (bool has_more = row_accept(&row, ";"); has_more; has_more = !row_has_ended(&row))
        properties |= read_property(&row);
    if (row_finish(&row))
        add_described_opcode(target, name, properties, form);
    return end_description(target);
}

bool gisel_target_set_rules(gisel_target *target, gisel_rules_function *define, void *user)
{
    if (!begin_description(target))
        return false;
    target->define_rules = define;
    target->rules_user = user;
    return true;
}

#define PUBLISH(table, array) ((table).items = (array).items, (table).count = (array).count)

const Target *use_described_target(Context *context, Described *target)
{
    static const FeatureName cpus[] = {{"generic", 0}};
    const char *name = target->target.name;
    if (target->context != context)
        fail(context, NOWHERE, "the target %s belongs to another context", name);
    else if (target->mistake)
        fail(context, NOWHERE, "%s", target->mistake);
    else if (!target->call || !target->define_rules)
        fail(context, NOWHERE, "the target %s has no %s", name,
             target->call ? "rules" : "calling convention");
    if (context->failed)
        return NULL;
    target->is_in_use = true;
    target->target.cpus.items = cpus;
    target->target.cpus.count = COUNT_OF(cpus);
    PUBLISH(target->target.registers, target->registers);
    PUBLISH(target->target.classes, target->classes);
    PUBLISH(target->target.banks, target->banks);
    PUBLISH(target->target.opcodes, target->opcodes);
    PUBLISH(target->selector.patterns, target->patterns);
    PUBLISH(target->selector.custom, target->custom);
    target->selector.is_untrusted = true;
    target->target.stack_alignment = UINT32_MAX; /* Whoever lays out the frame sees what each object wants. */
    return &target->target;
}
