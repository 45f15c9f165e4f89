/* Prints one MIR instruction: its results, flags, opcode, operands and memory operands. */
#include "mir/float_text.h"
#include "mir/inline_assembly.h"
#include "mir/text/printer.h"

static inline char *write_type(char *at, Type type)
{
    if (type == s32)
        return WRITE_LITERAL(at, "s32");
    if (type == s64)
        return WRITE_LITERAL(at, "s64");
    if (type_is_vector(type)) {
        at = write_text(at, type_is_scalable(type) ? TEXT("<vscale x ") : TEXT("<"));
        at = WRITE_LITERAL(write_number(at, type_lanes(type)), " x ");
    }
    bool is_pointer = type_is_pointer(type_element(type));
    *at++ = is_pointer ? 'p' : 's';
    at = write_number(at, is_pointer ? type_address_space(type) : type_element_bits(type));
    return type_is_vector(type) ? WRITE_LITERAL(at, ">") : at;
}

void print_type(Buffer *out, Type type)
{
    char *at = begin_writing(out, LONGEST_TYPE);
    if (at)
        end_writing(out, type == NO_TYPE ? WRITE_LITERAL(at, "no type") : write_type(at, type));
}

static inline void put_numbered(Buffer *out, const char *prefix, uint64_t number)
{
    put_string(out, prefix);
    put_unsigned(out, number);
}

static void put_flags(Buffer *out, const FlagName *names, unsigned flags)
{
    for (; flags && names->flag; names++) {
        if ((flags & names->flag) == names->flag) {
            flags &= ~names->flag;
            put_text(out, names->name);
            put_char(out, ' ');
        }
    }
}

void put_register(const Printer *printer, Register reg)
{
    const Function *function = printer->function;
    Buffer *out = printer->out;
    put_char(out, is_virtual(reg) ? '%' : '$');
    if (!is_virtual(reg))
        put_text(out, reg ? function->target->registers.items[physical_number(reg)].name : TEXT("noreg"));
    else if (register_name(function, reg).length)
        put_text(out, register_name(function, reg));
    else if (printer->digits)
        put_bytes(out, printer->digits[reg].text, printer->digits[reg].length);
    else
        put_unsigned(out, register_own_number(function, reg));
}

/* Prints the part of a register operand that precedes its class and type. */
static void put_flags_and_register(const Printer *printer, const Operand *operand, bool is_result)
{
    unsigned hidden = IS_DEBUG_USE | IS_TIED | (is_result ? IS_DEF : 0);
    put_flags(printer->out, register_flag_names, operand->flags & ~hidden);
    put_register(printer, operand->reg);
    if (operand->modifier) {
        put_char(printer->out, '.');
        put_text(printer->out, printer->function->target->subregisters.items[operand->modifier]);
    }
    if (operand->flags & IS_TIED) {
        put_numbered(printer->out, "(tied-def ", operand->tied_to);
        put_char(printer->out, ')');
    }
}

/* The class is printed on a result, and wherever else the reader would not learn it. A plain operand, which
 * is a numbered register without flags, is by far the most common, and takes a fast path. */
static inline void put_register_operand(const Printer *printer, const Operand *operand, bool is_result,
                                        bool shows_type)
{
    const Function *function = printer->function;
    Register reg = operand->reg;
    bool is_named = register_name(function, reg).length;
    bool is_plain = is_virtual(reg) && printer->digits && !is_named && !operand->modifier &&
                    operand->flags == (is_result ? IS_DEF : 0);
    if (!is_plain) {
        put_flags_and_register(printer, operand, is_result);
        if (!is_virtual(reg) || (operand->flags & IS_TIED))
            return;
    }
    const VirtualRegister *info = &function->registers.items[reg];
    bool shows_class = is_result || !info->def || (is_named && (operand->flags & IS_DEF));
    Text class_name = shows_class ? register_constraint_name(function->target, info) : (Text){0};
    /* The 4 is for the punctuation in %N:class(type). */
    char *at = begin_writing(printer->out, sizeof(RegisterDigits) + class_name.length + LONGEST_TYPE + 4);
    if (!at)
        return;
    if (is_plain)
        at = write_digits(WRITE_LITERAL(at, "%"), &printer->digits[reg]);
    if (shows_class)
        at = write_text(WRITE_LITERAL(at, ":"), class_name);
    if (info->type != NO_TYPE && (shows_type || shows_class))
        at = WRITE_LITERAL(write_type(WRITE_LITERAL(at, "("), info->type), ")");
    end_writing(printer->out, at);
}

void put_block_reference(const Printer *printer, const Block *block)
{
    char *at = begin_writing(printer->out, LONGEST_NUMBER);
    uint32_t number = printer->block_numbers ? printer->block_numbers[block->id] : block_own_number(block);
    if (at)
        end_writing(printer->out, write_number(WRITE_LITERAL(at, "%bb."), number));
}

static void put_stack_object(const Printer *printer, uint32_t index)
{
    const Function *function = printer->function;
    put_numbered(printer->out, "%stack.", index);
    if (index < function->stack.count && is_plain_name(function->stack.items[index].name)) {
        put_char(printer->out, '.');
        put_text(printer->out, function->stack.items[index].name);
    }
}

static void put_offset(Buffer *out, int64_t offset)
{
    if (offset > 0)
        put_numbered(out, " + ", (uint64_t)offset);
    else if (offset < 0)
        put_numbered(out, " - ", 0 - (uint64_t)offset);
}

void print_name(Buffer *out, Text name)
{
    if (is_plain_name(name)) {
        put_text(out, name);
        return;
    }
    put_char(out, '"');
    for (size_t i = 0; i < name.length; i++) {
        char character = name.data[i];
        if (character >= ' ' && character <= '~' && character != '"' && character != '\\') {
            put_char(out, character);
        } else if (character == '\\') {
            put_string(out, "\\\\");
        } else {
            put_char(out, '\\');
            put_hex(out, (uint8_t)character, 2, true);
        }
    }
    put_char(out, '"');
}

static void put_integer(Buffer *out, Wide value)
{
    put_numbered(out, "i", value.bits);
    put_char(out, ' ');
    if (value.bits == 1)
        put_string(out, value.word ? "true" : "false");
    else if (value.bits <= 64)
        put_signed(out, sign_extend(value.word, value.bits));
    else
        put_wide(out, value, true);
}

static void put_shuffle_mask(Buffer *out, const Operand *operand)
{
    put_string(out, "shufflemask(");
    for (int64_t i = 0; i < operand->offset; i++) {
        put_string(out, i ? ", " : "");
        if (operand->mask[i] < 0)
            put_string(out, "undef");
        else
            put_signed(out, operand->mask[i]);
    }
    put_char(out, ')');
}

static void put_address(const Printer *printer, const Operand *operand)
{
    Buffer *out = printer->out;
    switch (operand->kind) {
    case OPERAND_STACK: put_stack_object(printer, operand->index); break;
    case OPERAND_FIXED_STACK: put_numbered(out, "%fixed-stack.", operand->index); break;
    case OPERAND_JUMP_TABLE: put_numbered(out, "%jump-table.", operand->index); break;
    case OPERAND_CONSTANT_POOL: put_numbered(out, "%const.", operand->index); break;
    case OPERAND_GLOBAL:
        put_char(out, '@');
        put_spelling(out, operand->symbol->spelling);
        break;
    case OPERAND_EXTERNAL:
        put_char(out, '&');
        print_name(out, operand->text);
        break;
    default:
        put_string(out, "blockaddress(@");
        put_spelling(out, operand->label->symbol->spelling);
        put_string(out, ", %ir-block.");
        put_spelling(out, operand->label->block);
        put_char(out, ')');
    }
    put_offset(out, operand->offset);
}

/* When llc starts from MIR, its assembler finds a target of INLINEASM_BR only if that is a block address. */
static void put_block_operand(const Printer *printer, Opcode opcode, const Block *block)
{
    if (opcode != INLINEASM_BR || !block->is_ir_address_taken || printer->function->target->foreign) {
        put_block_reference(printer, block);
        return;
    }
    Label label = {printer->function->symbol, block->ir_name};
    put_address(printer, &(Operand){.kind = OPERAND_BLOCK_ADDRESS, .offset = 0, .label = &label});
}

static void put_immediate(const Printer *printer, Opcode opcode, const Operand *operand)
{
    const Target *target = printer->function->target;
    if (opcode < FIRST_TARGET_OPCODE && is_subregister_position(opcode, operand->position) &&
        operand->immediate > 0 && operand->immediate < target->subregisters.count) {
        put_string(printer->out, "%subreg.");
        put_text(printer->out, target->subregisters.items[operand->immediate]);
    } else {
        put_signed(printer->out, operand->immediate);
    }
}

static void put_operand(const Printer *printer, Opcode opcode, const Operand *operand)
{
    Buffer *out = printer->out;
    if (operand->modifier && operand->kind != OPERAND_FLOAT) {
        put_string(out, "target-flags(");
        put_text(out, printer->function->target->operand_flags.items[operand->modifier].name);
        put_string(out, ") ");
    }
    switch (operand->kind) {
    case OPERAND_IMMEDIATE: put_immediate(printer, opcode, operand); break;
    case OPERAND_INTEGER: put_integer(out, operand->wide); break;
    case OPERAND_FLOAT: put_float(out, (FloatFormat)operand->modifier, operand->wide); break;
    case OPERAND_BLOCK: put_block_operand(printer, opcode, operand->block); break;
    case OPERAND_SHUFFLE_MASK: put_shuffle_mask(out, operand); break;
    case OPERAND_CONDITION:
        put_string(out, operand->immediate <= FCMP_TRUE ? "floatpred(" : "intpred(");
        put_string(out, condition_name((Condition)operand->immediate));
        put_char(out, ')');
        break;
    case OPERAND_INTRINSIC:
        put_string(out, "intrinsic(@");
        put_spelling(out, operand->text);
        put_char(out, ')');
        break;
    case OPERAND_REGISTER_MASK:
    case OPERAND_METADATA:
    case OPERAND_OPAQUE: put_spelling(out, operand->text); break;
    default: put_address(printer, operand);
    }
}

/* llc explains each flag word of inline assembly in a comment. These three functions print the same text. */
static void put_assembly_properties(Buffer *out, uint32_t word)
{
    static const FlagName names[] = {{TEXT_INITIALIZER("sideeffect"), ASSEMBLY_HAS_SIDE_EFFECTS},
                                     {TEXT_INITIALIZER("mayload"), ASSEMBLY_MAY_LOAD},
                                     {TEXT_INITIALIZER("maystore"), ASSEMBLY_MAY_STORE},
                                     {TEXT_INITIALIZER("isconvergent"), ASSEMBLY_IS_CONVERGENT},
                                     {TEXT_INITIALIZER("alignstack"), ASSEMBLY_ALIGNS_STACK},
                                     {{0}}};
    put_flags(out, names, word);
    put_string(out, word & ASSEMBLY_IS_INTEL ? "inteldialect" : "attdialect");
}

/* The flag word has LLVM's number for the class, so the name comes from the group's first operand. */
static void put_assembly_group(const Printer *printer, uint32_t word, const Operand *first)
{
    static const char *const kinds[] = {"?", "reguse", "regdef", "regdef-ec", "clobber", "imm", "mem", "mem"};
    static const char *const constraints[] = {"?", "es", "i", "k", "m", "o", "v"};
    Buffer *out = printer->out;
    uint32_t kind = flag_word_kind(word), detail = flag_word_detail(word);
    put_string(out, kinds[kind]);
    if (word & GROUP_IS_TIED) {
        put_numbered(out, " tiedto:$", detail);
    } else if (kind == GROUP_MEMORY && detail < COUNT_OF(constraints)) {
        put_char(out, ':');
        put_string(out, constraints[detail]);
    } else if (kind <= GROUP_CLOBBER && detail && first && first->kind == OPERAND_REGISTER) {
        Text name =
            register_constraint_name(printer->function->target, register_info(printer->function, first->reg));
        put_char(out, ':');
        for (size_t i = 0; i < name.length; i++)
            put_char(out, (char)(name.data[i] >= 'a' ? name.data[i] - 'a' + 'A' : name.data[i]));
    }
}

/* Prints the comment on the flag word at `position`, and returns the position of the next flag word. */
static uint32_t put_assembly_comment(const Printer *printer, const Instruction *instruction,
                                     uint32_t position)
{
    uint32_t word = (uint32_t)instruction->operands[position].immediate, next = position + 1;
    put_string(printer->out, " /* ");
    if (position == ASSEMBLY_PROPERTIES) {
        put_assembly_properties(printer->out, word);
    } else {
        put_assembly_group(printer, word,
                           next < instruction->operand_count ? &instruction->operands[next] : NULL);
        next += flag_word_size(word);
    }
    put_string(printer->out, " */");
    return next;
}

static void put_mem_base(const Printer *printer, const MemOperand *access)
{
    Buffer *out = printer->out;
    if (access->base == BASE_UNKNOWN && !access->offset)
        return;
    if (access->flags & ACCESS_STORE)
        put_text(out, access->flags & ACCESS_LOAD ? TEXT(" on ") : TEXT(" into "));
    else
        put_text(out, TEXT(" from "));
    switch (access->base) {
    case BASE_UNKNOWN: put_string(out, "unknown-address"); break;
    case BASE_STACK: put_stack_object(printer, access->base_index); break;
    case BASE_FIXED_STACK: put_numbered(out, "%fixed-stack.", access->base_index); break;
    default:
        if (access->base == BASE_IR_VALUE)
            put_string(out, "%ir.");
        else if (access->base == BASE_GLOBAL)
            put_char(out, '@');
        put_spelling(out, access->base_text);
    }
    put_offset(out, access->offset);
}

static void put_mem_direction(Buffer *out, const MemOperand *access)
{
    const MemOperandNotes *notes = access->notes;
    put_flags(out, access_flag_names, access->flags & ~(unsigned)(ACCESS_LOAD | ACCESS_STORE));
    if (notes && notes->target_flags.length) {
        put_text(out, notes->target_flags);
        put_char(out, ' ');
    }
    if (access->flags & ACCESS_LOAD)
        put_string(out, "load ");
    if (access->flags & ACCESS_STORE)
        put_string(out, "store ");
    if (notes && notes->scope.length) {
        put_string(out, "syncscope(");
        put_spelling(out, notes->scope);
        put_string(out, ") ");
    }
    const uint8_t orderings[] = {access->ordering, access->failure_ordering};
    for (size_t i = 0; i < COUNT_OF(orderings) && orderings[i]; i++) {
        put_text(out, ordering_names[orderings[i]]);
        put_char(out, ' ');
    }
}

static void put_mem_operand(const Printer *printer, const MemOperand *access)
{
    Buffer *out = printer->out;
    put_char(out, '(');
    put_mem_direction(out, access);
    char *at = begin_writing(out, LONGEST_TYPE + 2);
    if (at)
        end_writing(out, access->type == NO_TYPE
                             ? WRITE_LITERAL(at, "unknown-size")
                             : WRITE_LITERAL(write_type(WRITE_LITERAL(at, "("), access->type), ")"));
    put_mem_base(printer, access);
    uint64_t alignment = mem_operand_alignment(access),
             base_alignment = (uint64_t)1 << access->base_alignment_log2;
    if (alignment != type_bytes(access->type))
        put_numbered(out, ", align ", alignment);
    if (alignment != base_alignment)
        put_numbered(out, ", basealign ", base_alignment);
    if (access->notes)
        put_text(out, access->notes->metadata);
    if (access->address_space)
        put_numbered(out, ", addrspace ", access->address_space);
    put_char(out, ')');
}

static void put_annotations(const Printer *printer, const Instruction *instruction, bool follows_operand)
{
    Buffer *out = printer->out;
    if (instruction->notes) {
        put_string(out, follows_operand ? ", " : " ");
        put_text(out, printer->function->instruction_notes.items[instruction->notes - 1]);
        follows_operand = true;
    }
    uint32_t location = instruction->origin.debug_location;
    if (location) {
        put_text(out, follows_operand ? TEXT(", debug-location ") : TEXT(" debug-location "));
        if (location & INLINE_LOCATION)
            put_text(out, debug_location_node(printer->function, location));
        else
            put_numbered(out, "!", location - 1);
    }
    for (const MemOperand *access = instruction->access; access; access = access->next) {
        put_text(out, access == instruction->access ? TEXT(" :: ") : TEXT(", "));
        put_mem_operand(printer, access);
    }
}

/* Of the operands that share a type index, only the first shows the type. `shown` has a bit per index. */
static inline bool shows_type(const GenericSignature *signature, uint32_t position, unsigned *shown)
{
    if (signature->is_variadic || position >= signature->slot_count)
        return true;
    unsigned bit = 1U << signature->slots[position], before = *shown;
    *shown |= bit;
    return !(before & bit);
}

void put_instruction(const Printer *printer, const Instruction *instruction)
{
    Buffer *out = printer->out;
    Opcode opcode = instruction->opcode;
    /* A lone instruction shows every type, as if its opcode had no signature. */
    const GenericSignature *signature =
        printer->digits ? generic_signature(opcode) : &generic_signatures[SIGNATURE_FREE];
    uint32_t results = instruction_def_count(instruction);
    uint32_t next_word = opcode == INLINEASM || opcode == INLINEASM_BR ? ASSEMBLY_PROPERTIES : UINT32_MAX;
    unsigned shown = 0;
    for (uint32_t i = 0; i < results; i++) {
        put_register_operand(printer, &instruction->operands[i], true, shows_type(signature, i, &shown));
        put_text(out, i + 1 < results ? TEXT(", ") : TEXT(" = "));
    }
    put_flags(out, instruction_flag_names, instruction->flags);
    put_text(out, opcode_name(printer->function->target, opcode));
    for (uint32_t i = results; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (i == results)
            put_char(out, ' ');
        else
            put_string(out, ", ");
        if (operand->kind == OPERAND_REGISTER)
            put_register_operand(printer, operand, false, shows_type(signature, i, &shown));
        else
            put_operand(printer, opcode, operand);
        if (i == next_word && operand->kind == OPERAND_IMMEDIATE)
            next_word = put_assembly_comment(printer, instruction, i);
    }
    put_annotations(printer, instruction, results < instruction->operand_count);
}

void print_lone_instruction(Buffer *out, const Function *function, const Instruction *instruction)
{
    put_instruction(&(Printer){.out = out, .function = function}, instruction);
}
