/* Reads patterns into the nodes of isel/pattern.h, and checks what the matcher takes for granted. */
#include "legalizer/rules/rules.h"
#include "targets/description/described.h"

/* It bounds the recursion here and in the matcher. */
enum { DEEPEST_TREE = 8 };

typedef struct PatternReader {
    Row row;
    Described *target;
    ARRAY(Node) nodes;
    Text names[PATTERN_SLOTS];
    uint8_t name_count;
} PatternReader;

static void add_node(PatternReader *reader, Node node)
{
    ARRAY_PUSH(&reader->target->arena, reader->nodes, node);
}

static uint8_t slot_named(const PatternReader *reader, Text name)
{
    uint8_t slot = 0;
    while (slot < reader->name_count && !text_equal(reader->names[slot], name))
        slot++;
    return slot;
}

static uint8_t bind(PatternReader *reader, Text name)
{
    if (slot_named(reader, name) < reader->name_count)
        return row_fail(&reader->row, "'%.*s' is matched twice", TEXT_FORMAT(name));
    if (reader->name_count == PATTERN_SLOTS)
        return row_fail(&reader->row, "a pattern has at most %d names", PATTERN_SLOTS);
    reader->names[reader->name_count] = name;
    return reader->name_count++;
}

static bool is_number(Text word, int64_t *value)
{
    uint64_t magnitude;
    bool is_negative = text_starts_with(word, "-");
    if (!text_to_unsigned(text_drop(word, is_negative), &magnitude))
        return false;
    *value = (int64_t)(is_negative ? 0 - magnitude : magnitude);
    return true;
}

static int64_t read_bits(Row *row, Text digits)
{
    int64_t bits;
    return is_number(digits, &bits) && bits >= 1 && bits <= UINT16_MAX
               ? bits
               : row_fail(row, "expected a number of bits, not '%.*s'", TEXT_FORMAT(digits));
}

/* ---- What to match ---- */

static void read_generic(PatternReader *reader, Opcode opcode, unsigned depth);

/* address(base, offset, bits) */
static void read_address(PatternReader *reader)
{
    Row *row = &reader->row;
    Node node = {MATCH_ADDRESS, bind(reader, row_word(row))};
    row_expect(row, ",");
    node.second_slot = bind(reader, row_word(row));
    row_expect(row, ",");
    node.number = read_bits(row, row_word(row));
    row_expect(row, ")");
    add_node(reader, node);
}

/* `name`, or `name:s12`, `name:u5` or `name:CLASS` */
static void read_binding(PatternReader *reader, Text name, bool is_register)
{
    Row *row = &reader->row;
    Node node = {is_register ? MATCH_REGISTER : MATCH_OPERAND, bind(reader, name)};
    if (row_accept(row, ":")) {
        Text kind = row_word(row);
        node.number = is_register ? find_described_class(reader->target, kind) : 0;
        if (!node.number && (text_starts_with(kind, "s") || text_starts_with(kind, "u")))
            node = (Node){*kind.data == 's' ? MATCH_SIGNED : MATCH_UNSIGNED, node.slot, 0,
                          read_bits(row, text_drop(kind, 1))};
        else if (!node.number)
            row_fail(row, "'%.*s' is neither a class that fits here nor a width such as s12",
                     TEXT_FORMAT(kind));
    }
    add_node(reader, node);
}

static void read_source(PatternReader *reader, Opcode user, Slot slot, unsigned depth)
{
    Row *row = &reader->row;
    Text word = row_word(row);
    bool is_register = slot <= SLOT_T2;
    Opcode opcode = find_described_opcode(reader->target, word);
    Condition condition;
    int64_t value;
    if (is_number(word, &value))
        add_node(reader, (Node){MATCH_VALUE, .number = value});
    else if (slot == SLOT_PREDICATE && condition_from_name(word, user == G_FCMP, &condition))
        add_node(reader, (Node){MATCH_VALUE, .number = condition});
    else if (is_register && text_is(word, "address") && row_accept(row, "("))
        read_address(reader);
    else if (!opcode)
        read_binding(reader, word, is_register);
    else if (!is_register || opcode_is(opcode, LOADS | STORES | EFFECTS) ||
             generic_signature(opcode)->def_count != 1)
        row_fail(row, "%.*s cannot be folded in here", TEXT_FORMAT(word));
    else
        read_generic(reader, opcode, depth + 1);
}

static void read_generic(PatternReader *reader, Opcode opcode, unsigned depth)
{
    Row *row = &reader->row;
    const GenericSignature *signature = generic_signature(opcode);
    if (!opcode_is(opcode, GENERIC) || signature->is_variadic || signature->def_count > 1 ||
        signature == &generic_signatures[SIGNATURE_FREE])
        row_fail(row,
                 "a pattern matches generic opcodes with a fixed number of operands and at most one result");
    if (depth == DEEPEST_TREE)
        row_fail(row, "a pattern nests at most %d deep", DEEPEST_TREE);
    if (opcode_is(opcode, LOADS | STORES) && opcode_mem_operand_count(opcode) && row_accept(row, "/"))
        add_node(reader, (Node){MATCH_ACCESS, .number = read_bits(row, row_word(row))});
    add_node(reader, (Node){MATCH_OPERATION, .number = opcode});
    bool has_list = row_accept(row, "(");
    uint32_t position = signature->def_count;
    for (; has_list && position < signature->slot_count &&
           (position == signature->def_count || row_accept(row, ","));
         position++)
        read_source(reader, opcode, (Slot)signature->slots[position], depth);
    if (!reader->target->context->failed &&
        (position < signature->slot_count || (has_list && !row_accept(row, ")"))))
        row_fail(row, "%.*s has %u sources", TEXT_FORMAT(shared_opcodes[opcode].name),
                 signature->slot_count - signature->def_count);
}

/* ---- What to emit ---- */

static void read_emitted(PatternReader *reader, Opcode opcode, unsigned results, unsigned depth);

static void read_argument(PatternReader *reader, unsigned depth)
{
    Row *row = &reader->row;
    if (row_accept(row, "$")) {
        add_node(reader, (Node){EMIT_PHYSICAL, .number = row_register(row)});
        return;
    }
    Text word = row_word(row);
    Opcode opcode = find_described_opcode(reader->target, word);
    int64_t value;
    if (is_number(word, &value))
        add_node(reader, (Node){EMIT_IMMEDIATE, .number = value});
    else if (opcode)
        read_emitted(reader, opcode, 1, depth + 1);
    else if (slot_named(reader, word) < reader->name_count)
        add_node(reader, (Node){EMIT_SLOT, slot_named(reader, word)});
    else
        row_fail(row, "'%.*s' is neither an instruction nor a name that the pattern matches",
                 TEXT_FORMAT(word));
}

static void read_emitted(PatternReader *reader, Opcode opcode, unsigned results, unsigned depth)
{
    static const TargetSignature copy = {1, 2}, undefined = {1, 1};
    Row *row = &reader->row;
    const TargetSignature *form = opcode >= FIRST_TARGET_OPCODE
                                      ? reader->target->opcodes.items[opcode - FIRST_TARGET_OPCODE].form
                                  : opcode == COPY         ? &copy
                                  : opcode == IMPLICIT_DEF ? &undefined
                                                           : NULL;
    if (!form || form->def_count != results || depth == DEEPEST_TREE) {
        row_fail(row,
                 "expected COPY, IMPLICIT_DEF or one of the target's instructions, with %s, at most %d deep",
                 results ? "one result" : "no result", DEEPEST_TREE);
        return;
    }
    add_node(reader, (Node){EMIT_OPERATION, .number = opcode});
    unsigned count = 0;
    if (row_accept(row, "(")) {
        for (; !count || row_accept(row, ","); count++)
            read_argument(reader, depth);
        row_expect(row, ")");
    }
    if (count + results != form->operand_count)
        row_fail(row, "an instruction that takes %u operands is given %u", form->operand_count - results,
                 count);
    add_node(reader, (Node){EMIT_END});
}

bool gisel_target_add_pattern(gisel_target *target, const char *text)
{
    if (!begin_description(target))
        return false;
    PatternReader reader = {row_of(target, text), target};
    Row *row = &reader.row, ahead = reader.row;
    Pattern pattern = {.file = target->target.name, .line = target->patterns.count + 1};
    Text first = row_word(&ahead);
    if (row_accept(&ahead, ":")) {
        *row = ahead;
        if (!(pattern.class_id = (uint16_t)find_described_class(target, first)))
            row_fail(row, "no class is named '%.*s'", TEXT_FORMAT(first));
    }
    Opcode root = row_opcode(row);
    read_generic(&reader, root, 0);
    pattern.match = reader.nodes.items;
    memset(&reader.nodes, 0, sizeof reader.nodes);
    row_expect(row, "->");
    Opcode emitted = row_opcode(row);
    read_emitted(&reader, emitted, generic_signature(root)->def_count, 0);
    pattern.output = reader.nodes.items;
    if (target->patterns.count == UINT16_MAX)
        row_fail(row, "a target has at most %d patterns", UINT16_MAX);
    if (row_finish(row) && ARRAY_PUSH(&target->arena, target->patterns, pattern) && root == G_BR &&
        target->opcodes.items[emitted - FIRST_TARGET_OPCODE].form->operands[0] == OPERAND_TYPE_BLOCK)
        target->selector.jump = emitted;
    return end_description(target);
}

static bool select_for_user(Selection *selection, Instruction *instruction)
{
    const UserSelection *own = &described(selection->function->target)->user_selections[instruction->opcode];
    return own->select(own->user, instruction) || selection->function->context->failed;
}

bool gisel_target_add_selector(gisel_target *target, gisel_opcode opcode, gisel_action_function *select,
                               void *user)
{
    if (!begin_description(target))
        return false;
    Row row = row_of(target, "gisel_target_add_selector");
    if (!select || !opcode_is(opcode, GENERIC) || target->user_selections[opcode].select)
        row_fail(&row, "it takes a function, and a generic opcode that has none yet");
    else if (ARRAY_PUSH(&target->arena, target->custom, (CustomSelection){opcode, select_for_user}))
        target->user_selections[opcode] = (UserSelection){select, user};
    return end_description(target);
}
