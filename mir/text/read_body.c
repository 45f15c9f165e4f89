/* Reads the body of a MIR function in two passes. The first creates a block for each label. The second reads
 * each block's successors, live-ins and instructions, which may refer to later blocks. */
#include "mir/text/parser.h"

/* Advances to the next line that is not blank or a comment. Returns false at the end of the body. */
static bool next_statement(MirParser *parser)
{
    while (*parser->at == '\n')
        skip_to(parser, parser->at + 1);
    return *parser->at;
}

static void skip_line(MirParser *parser)
{
    const char *newline = strchr(parser->at, '\n');
    parser->at = newline ? newline : parser->at + strlen(parser->at);
}

static bool at_label(const MirParser *parser)
{
    return starts_with(parser->at, "bb.");
}

static bool expect_line_end(MirParser *parser)
{
    return at_line_end(parser) || parser_expected(parser, "',' or the end of the line");
}

static bool parse_ir_block(MirParser *parser, Block *block)
{
    return expect(parser, "%ir-block.") && parse_spelling(parser, &block->ir_name);
}

/* An attribute that gisel does not use, and keeps verbatim for the printer. */
static bool parse_kept_attribute(MirParser *parser, BlockNotes *notes)
{
    static const char *const names[] = {"ehfunclet-entry", "ehscope-entry", "bbsections", "bb_id",
                                        "call-frame-size"};
    Text item;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is(word_at(parser->at), names[i]))
            return parse_item(parser, &item) && ARRAY_PUSH(&parser->function->arena, notes->attributes, item);
    return parser_expected(parser, "an attribute of a block");
}

static bool parse_block_attribute(MirParser *parser, Block *block, BlockNotes *notes)
{
    uint64_t alignment = 0;
    if (*parser->at == '%') {
        parse_ir_block(parser, block);
    } else if (accept_word(parser, "ir-block-address-taken")) {
        block->is_ir_address_taken = parse_ir_block(parser, block);
    } else if (accept_word(parser, "machine-block-address-taken")) {
        block->is_address_taken = true;
    } else if (accept_word(parser, "address-taken")) { /* Up to LLVM 15, this stood for both kinds. */
        *(block->ir_name.length ? &block->is_ir_address_taken : &block->is_address_taken) = true;
    } else if (accept_word(parser, "landing-pad")) {
        block->is_landing_pad = true;
    } else if (accept_word(parser, "inlineasm-br-indirect-target")) {
        block->is_inline_asm_target = true;
    } else if (accept_word(parser, "align")) {
        parse_alignment(parser, &alignment);
        block->alignment = (uint32_t)MIN(alignment, 1U << 31);
    } else {
        parse_kept_attribute(parser, notes);
    }
    return !parser->context->failed;
}

/* bb.N[.name] [(attribute, ...)]: */
static bool parse_label(MirParser *parser)
{
    Function *function = parser->function;
    const char *start = parser->at;
    uint64_t number = 0;
    parser->at += strlen("bb.");
    if (!scan_unsigned(parser, UINT32_MAX, &number))
        return false;
    if (number_map_find(&parser->block_numbers, (uint32_t)number))
        return parser_fail(parser, start, "bb.%u is defined twice", (unsigned)number);
    Block *block = block_create(function, NULL);
    BlockNotes *notes = ARENA_NEW(&function->arena, BlockNotes);
    if (!notes || !ARRAY_PUSH(&parser->scratch, parser->blocks, block) ||
        !number_map_add(parser, &parser->block_numbers, (uint32_t)number))
        return false;
    notes->number = (uint32_t)number;
    notes->offset = (uint32_t)(start - function->source->text.data);
    block->notes = notes;
    Text name = *parser->at == '.' ? word_at(++parser->at) : (Text){parser->at, 0};
    if (name.length)
        block->ir_name = spelling_of_name(&function->arena, name);
    skip_to(parser, name.data + name.length);
    if (accept(parser, "(")) {
        do
            if (!parse_block_attribute(parser, block, notes))
                return false;
        while (accept(parser, ","));
        if (!expect(parser, ")"))
            return false;
    }
    return expect(parser, ":") &&
           (at_line_end(parser) || parser_expected(parser, "the end of the line after a label"));
}

bool read_labels(MirParser *parser)
{
    const Text *body = &parser->function->source->text;
    parser->scalar = NULL;
    skip_to(parser, body->data);
    if (next_statement(parser) && !at_label(parser))
        return parser_expected(parser, "a label such as 'bb.0:' before the first instruction");
    for (; next_statement(parser); skip_line(parser))
        if (at_label(parser) && !parse_label(parser))
            return false;
    if (parser->at != body->data + body->length)
        return parser_fail(parser, parser->at, "a NUL in the body");
    return !parser->context->failed;
}

typedef struct BlockReader {
    Block *block;
    BlockNotes *notes;
    const Block **marks; /* For each block id, the latest block that has it as a successor. */
    Block **inferred;    /* Room for infer_successors. */
    bool lists_successors, has_probabilities;
    bool has_weights;   /* The numbers on the edges must be scaled to add up to 2^31. */
    const char *bundle; /* The opening brace of the current bundle, or NULL. */
} BlockReader;

/* llc writes probabilities out of 2^31 in hexadecimal. People write relative weights in decimal. */
static bool parse_weight(MirParser *parser, BlockReader *reader, uint64_t *weight)
{
    if (!starts_with(parser->at, "0x")) {
        reader->has_weights = true;
        return parse_unsigned(parser, UINT32_MAX, weight);
    }
    const char *at = parser->at + 2;
    for (; hex_digit(*at) >= 0 && *weight <= UINT32_MAX; at++)
        *weight = *weight << 4 | (uint64_t)hex_digit(*at);
    if (at == parser->at + 2 || *weight > UINT32_MAX)
        return parser_expected(parser, "a probability of at most 32 bits");
    reader->has_probabilities = true;
    reader->has_weights |= *weight > 1U << 31;
    skip_to(parser, at);
    return true;
}

/* successors: %bb.N[(weight)], ... */
static bool parse_successors(MirParser *parser, BlockReader *reader)
{
    Block *block = reader->block, *successor = NULL;
    reader->lists_successors = true;
    for (bool more = !at_line_end(parser); more; more = accept(parser, ",")) {
        const char *start = parser->at;
        uint64_t weight = 0;
        if (!parse_block_reference(parser, &successor) ||
            (accept(parser, "(") && !(parse_weight(parser, reader, &weight) && expect(parser, ")"))))
            return false;
        if (reader->marks[successor->id] == block)
            return parser_fail(parser, start, "this successor is listed twice");
        reader->marks[successor->id] = block;
        if (!ARRAY_PUSH(&parser->function->arena, block->successors, (Edge){successor, (uint32_t)weight}))
            return false;
    }
    return expect_line_end(parser);
}

/* Scales weights to probabilities. The printer shows unknown probabilities as equal, so equal ones become
 * unknown again, as do edges that have no numbers at all. */
static void normalize_probabilities(const BlockReader *reader)
{
    Edge *edges = reader->block->successors.items;
    uint32_t count = reader->block->successors.count, uniform = 0;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += edges[i].probability;
    for (uint32_t i = 0; i < count; i++) {
        if (reader->has_weights && sum)
            edges[i].probability = (uint32_t)((((uint64_t)edges[i].probability << 31) + sum / 2) / sum);
        uniform += edges[i].probability == uniform_probability(count);
    }
    if (uniform == count || (!sum && !reader->has_probabilities))
        for (uint32_t i = 0; i < count; i++)
            edges[i].probability = UNKNOWN_PROBABILITY;
}

static void finish_successors(const BlockReader *reader)
{
    Block *block = reader->block;
    if (reader->lists_successors) {
        normalize_probabilities(reader);
        return;
    }
    uint32_t count = infer_successors(block, reader->marks, reader->inferred);
    for (uint32_t i = 0; i < count; i++)
        block_append_successor(block, reader->inferred[i]);
    reader->notes->has_guessed_successors = block->next && block->last &&
                                            instruction_is(block->last, OPAQUE) &&
                                            !instruction_is(block->last, BARRIER);
}

/* liveins: $register[:lane-mask], ... */
static bool parse_live_ins(MirParser *parser, const BlockReader *reader)
{
    Arena *arena = &parser->function->arena;
    for (bool more = !at_line_end(parser); more; more = accept(parser, ",")) {
        const char *start = parser->at;
        Register reg = NO_REGISTER;
        if (!parse_register(parser, &reg))
            return false;
        if (!is_physical(reg))
            return parser_fail(parser, start, "only a physical register can be live into a block");
        if (!ARRAY_PUSH(arena, reader->block->live_ins, reg))
            return false;
        if (!accept(parser, ":"))
            continue;
        if (!is_digit(*parser->at))
            return parser_expected(parser, "a lane mask");
        while (reader->notes->lane_masks.count < reader->block->live_ins.count)
            if (!ARRAY_PUSH(arena, reader->notes->lane_masks, (Text){0}))
                return false;
        reader->notes->lane_masks.items[reader->block->live_ins.count - 1] = take_word(parser);
    }
    return expect_line_end(parser);
}

/* Reserves room for the next operand. The caller increments the count once the operand is read. */
static Operand *next_operand(MirParser *parser)
{
    return ARRAY_RESERVE(&parser->scratch, parser->operands, parser->operands.count + 1)
               ? &parser->operands.items[parser->operands.count]
               : NULL;
}

static bool parse_results(MirParser *parser)
{
    unsigned flags = take_flags(parser, register_flag_names);
    if (!flags && *parser->at != '%' && *parser->at != '$')
        return true;
    do {
        Operand *operand = next_operand(parser);
        if (!operand || !parse_register_operand(parser, flags | IS_DEF, operand))
            return false;
        parser->operands.count++;
        flags = 0;
    } while (accept(parser, ","));
    return expect(parser, "=");
}

static bool at_operands_end(const MirParser *parser)
{
    return at_line_end(parser) || *parser->at == ':' || *parser->at == '{' || *parser->at == '}';
}

/* A note is an annotation after the operands, which gisel keeps verbatim. */
static bool at_note(const MirParser *parser)
{
    static const char *const names[] = {
        "pre-instr-symbol ", "post-instr-symbol ",   "heap-alloc-marker ", "pcsections ", "mmra ",
        "cfi-type ",         "deactivation-symbol ", "debug-instr-number "};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (starts_with(parser->at, names[i]))
            return true;
    return false;
}

static bool parse_debug_location(MirParser *parser, uint32_t *location)
{
    Function *function = parser->function;
    Text item;
    if (!parse_item(parser, &item))
        return false;
    *location = metadata_reference(item);
    if (*location)
        return true;
    if (!text_starts_with(item, "!DILocation("))
        return parser_fail(parser, item.data, "expected a debug location: !7 or !DILocation(...)");
    *location = INLINE_LOCATION | function->inline_locations.count;
    return ARRAY_PUSH(&function->arena, function->inline_locations, item);
}

/* Parses the directive of a CFI_INSTRUCTION. Its arguments have commas between them, but are all one
 * operand. */
static bool parse_directive(MirParser *parser, Operand *operand)
{
    Text first, last;
    if (!parse_item(parser, &first))
        return false;
    for (last = first; *parser->at == ',' && !starts_with(parser->at, ", debug-");)
        if (!accept(parser, ",") || !parse_item(parser, &last))
            return false;
    *operand = text_operand(OPERAND_OPAQUE, text_between(first.data, last.data + last.length));
    return true;
}

/* Reads the operands into the parser's list, and the notes and the debug location after them into `head`. */
static bool parse_operands(MirParser *parser, Instruction *head)
{
    Text notes = {0}, item;
    for (bool more = !at_operands_end(parser); more; more = accept(parser, ",")) {
        bool is_word = *parser->at >= 'a';
        if (is_word && accept_word(parser, "debug-location")) {
            if (!parse_debug_location(parser, &head->origin.debug_location))
                return false;
            break;
        }
        if (notes.length || (is_word && at_note(parser))) {
            if (!at_note(parser))
                return parser_expected(parser, "no more operands here");
            if (!parse_item(parser, &item))
                return false;
            notes = text_between(notes.length ? notes.data : item.data, item.data + item.length);
            continue;
        }
        Operand *operand = next_operand(parser);
        if (!operand || !(head->opcode == CFI_INSTRUCTION ? parse_directive(parser, operand)
                                                          : parse_operand(parser, head->opcode, operand)))
            return false;
        parser->operands.count++;
    }
    Function *function = parser->function;
    if (notes.length && ARRAY_PUSH(&function->arena, function->instruction_notes, notes))
        head->notes = function->instruction_notes.count;
    return !parser->context->failed;
}

static void add_operands(MirParser *parser, Instruction *instruction)
{
    Function *function = parser->function;
    bool is_debug = instruction_is(instruction, DEBUG);
    for (uint32_t i = 0; i < parser->operands.count; i++) {
        Operand operand = parser->operands.items[i];
        if (operand.kind == OPERAND_REGISTER) {
            const VirtualRegister *info = register_info(function, operand.reg);
            operand.flags = (uint16_t)((operand.flags & ~IS_DEBUG_USE) | (is_debug ? IS_DEBUG_USE : 0));
            /* A second or partial definition of a selected register shows that SSA form has ended. */
            if ((operand.flags & IS_DEF) && is_virtual(operand.reg) && info->type == NO_TYPE)
                parser->redefines_registers |= info->def || operand.modifier;
        } else if (operand.kind == OPERAND_BLOCK && instruction_is(instruction, OPAQUE)) {
            foreign_note_branch(function->target->foreign, instruction->opcode);
            instruction->properties |= TERMINATES; /* It has copied the opcode's properties already. */
        }
        add_operand(function, instruction, operand);
    }
}

/* [results =] flags opcode operands [:: memory operands]. The number of operands is unknown until the end, so
 * the instruction is collected in `head` and the parser's list, and only then allocated. */
static bool parse_instruction(MirParser *parser, const BlockReader *reader)
{
    Function *function = parser->function;
    Instruction head = {.origin.offset = (uint32_t)(parser->at - function->source->text.data)};
    parser->operands.count = 0;
    if (!parse_results(parser))
        return false;
    head.flags = take_flags(parser, instruction_flag_names);
    head.opcode = (uint16_t)resolve_name(parser, NAME_OPCODE, take_word(parser));
    if (!head.opcode || !parse_operands(parser, &head))
        return false;
    if (accept(parser, "::"))
        head.access = parse_mem_operands(parser);
    Instruction *instruction = instruction_create(function, head.opcode, parser->operands.count);
    if (parser->context->failed)
        return false;
    head.capacity = instruction->capacity;
    head.properties = instruction->properties;
    head.is_bundled = reader->bundle != NULL;
    *instruction = head;
    add_operands(parser, instruction);
    instruction_insert(instruction, reader->block, NULL);
    function->has_calls |= instruction_is(instruction, CALLS) && !instruction_is_tail_call(instruction);
    return true;
}

static bool parse_statement(MirParser *parser, BlockReader *reader)
{
    const char *start = parser->at;
    if (*start == 's' || *start == 'l') {
        bool is_list = accept_word(parser, "successors") || accept_word(parser, "liveins");
        if (is_list && reader->block->first)
            return parser_fail(parser, start, "this list must come before the instructions of its block");
        if (is_list)
            return expect(parser, ":") &&
                   (*start == 's' ? parse_successors(parser, reader) : parse_live_ins(parser, reader));
    }
    if (reader->bundle && accept(parser, "}")) {
        reader->bundle = NULL;
        return true;
    }
    if (!parse_instruction(parser, reader))
        return false;
    if (!reader->bundle && *parser->at == '{') {
        reader->bundle = parser->at;
        return accept(parser, "{");
    }
    return (reader->bundle && *parser->at == '}') || expect_line_end(parser);
}

/* Turns the targets of an INLINEASM_BR that the text gave as block addresses into block operands. */
static void resolve_assembly_labels(Function *function, Instruction *assembly)
{
    const Block *block = assembly->block;
    for (uint32_t i = 0; i < assembly->operand_count; i++) {
        const Operand *operand = &assembly->operands[i];
        for (uint32_t j = 0; operand->kind == OPERAND_BLOCK_ADDRESS && j < block->successors.count; j++) {
            Block *target = block->successors.items[j].block;
            if (target->is_inline_asm_target && target->is_ir_address_taken && !operand->offset &&
                operand->label->symbol == function->symbol &&
                text_equal(operand->label->block, target->ir_name))
                instruction_set_operand(function, assembly, i, block_operand(target));
        }
    }
}

bool read_instructions(MirParser *parser)
{
    Function *function = parser->function;
    const Block **marks = ARENA_ARRAY(&parser->scratch, const Block *, function->block_count);
    Block **inferred = ARENA_ARRAY(&parser->scratch, Block *, function->block_count);
    if (!marks || !inferred)
        return false;
    parser->scalar = NULL;
    FOR_EACH_BLOCK (block, function) {
        BlockReader reader = {block, block->notes, marks, inferred};
        parser->at = function->source->text.data + block->notes->offset;
        skip_line(parser);
        const char *end = function->source->text.data +
                          (block->next ? block->next->notes->offset : function->source->text.length);
        while (next_statement(parser) && parser->at < end)
            if (!parse_statement(parser, &reader))
                return false;
        if (reader.bundle)
            return parser_fail(parser, reader.bundle, "this bundle is not closed in its block");
        finish_successors(&reader);
        FOR_EACH_INSTRUCTION (instruction, block)
            if (instruction->opcode == INLINEASM_BR && !function->target->foreign)
                resolve_assembly_labels(function, instruction);
    }
    return !parser->context->failed;
}
