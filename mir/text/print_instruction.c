/* Prints one MIR instruction: its results, flags, opcode, operands and memory operands. */
#include "mir/float_text.h"
#include "mir/inline_assembly.h"
#include "mir/text/printer.h"

#define WRITE_NUMBERED(at, prefix, number) write_number(WRITE_LITERAL(at, prefix), number)

static inline char *write_type(char *at, Type type)
{
    if (type == s32)
        return WRITE_LITERAL(at, "s32");
    if (type == s64)
        return WRITE_LITERAL(at, "s64");
    if (type_is_vector(type)) {
        at = type_is_scalable(type) ? WRITE_LITERAL(at, "<vscale x ") : WRITE_LITERAL(at, "<");
        at = WRITE_LITERAL(write_number(at, type_lanes(type)), " x ");
    }
    bool is_pointer = type_is_pointer(type_element(type));
    *at++ = is_pointer ? 'p' : 's';
    at = write_number(at, is_pointer ? type_address_space(type) : type_element_bits(type));
    return type_is_vector(type) ? WRITE_LITERAL(at, ">") : at;
}

void print_type(Buffer *out, Type type)
{
    char *at = begin_writing(out, 0);
    if (at)
        end_writing(out, type == NO_TYPE ? WRITE_LITERAL(at, "no type") : write_type(at, type));
}

static inline char *write_flags(Buffer *out, char *at, const FlagName *names, unsigned flags)
{
    for (; flags && names->flag; names++) {
        if ((flags & names->flag) == names->flag) {
            flags &= ~names->flag;
            at = WRITE_LITERAL(write_checked(out, at, names->name), " ");
        }
    }
    return at;
}

char *write_unnumbered_register(const Printer *printer, char *at, Register reg)
{
    const Function *function = printer->function;
    if (!reg)
        return WRITE_LITERAL(at, "$noreg");
    if (is_physical(reg))
        return write_checked(printer->out, WRITE_LITERAL(at, "$"),
                             function->target->registers.items[physical_number(reg)].name);
    if (register_name(function, reg).length)
        return write_checked(printer->out, WRITE_LITERAL(at, "%"), register_name(function, reg));
    return WRITE_NUMBERED(at, "%", register_own_number(function, reg));
}

/* Of the operands that share a type index, only the first shows the type. `shown` has a bit per index. A lone
 * instruction shows every type. */
static bool shows_type(const Printer *printer, Opcode opcode, uint32_t position, unsigned *shown)
{
    const GenericSignature *signature = generic_signature(opcode);
    if (!printer->spellings || signature->is_variadic || position >= signature->slot_count)
        return true;
    unsigned bit = 1U << signature->slots[position], before = *shown;
    *shown |= bit;
    return !(before & bit);
}

/* The class is printed on a result, and wherever else the reader would not learn it. */
static ALWAYS_INLINE char *write_register_operand(const Printer *printer, char *at,
                                                  const Instruction *instruction, uint32_t position,
                                                  bool is_result, unsigned *shown_types)
{
    const Function *function = printer->function;
    const Operand *operand = &instruction->operands[position];
    Register reg = operand->reg;
    unsigned flags = operand->flags, hidden = IS_DEBUG_USE | IS_TIED | (is_result ? IS_DEF : 0);
    at = write_register(printer, write_flags(printer->out, at, register_flag_names, flags & ~hidden), reg);
    if (operand->modifier)
        at = write_checked(printer->out, WRITE_LITERAL(at, "."),
                           function->target->subregisters.items[operand->modifier]);
    if (flags & IS_TIED)
        return WRITE_LITERAL(WRITE_NUMBERED(at, "(tied-def ", operand->tied_to), ")");
    if (!is_virtual(reg))
        return at;
    const VirtualRegister *info = &function->registers.items[reg];
    bool shows_class = is_result || !info->def || ((flags & IS_DEF) && register_name(function, reg).length);
    if (shows_class)
        at = write_checked(printer->out, WRITE_LITERAL(at, ":"),
                           register_constraint_name(function->target, info));
    if (info->type != NO_TYPE &&
        (shows_type(printer, instruction->opcode, position, shown_types) || shows_class))
        at = WRITE_LITERAL(write_type(WRITE_LITERAL(at, "("), info->type), ")");
    return at;
}

static char *write_stack_object(const Printer *printer, char *at, uint32_t index)
{
    const Function *function = printer->function;
    Text name = index < function->stack.count ? function->stack.items[index].name : (Text){0};
    at = WRITE_NUMBERED(at, "%stack.", index);
    return name.length && is_plain_name(name) ? write_checked(printer->out, WRITE_LITERAL(at, "."), name)
                                              : at;
}

static inline char *write_offset(char *at, int64_t offset)
{
    if (!offset)
        return at;
    return offset > 0 ? WRITE_NUMBERED(at, " + ", (uint64_t)offset)
                      : WRITE_NUMBERED(at, " - ", 0 - (uint64_t)offset);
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

static char *write_integer(Buffer *out, char *at, Wide value)
{
    at = WRITE_LITERAL(WRITE_NUMBERED(at, "i", value.bits), " ");
    if (value.bits == 1)
        return value.word ? WRITE_LITERAL(at, "true") : WRITE_LITERAL(at, "false");
    if (value.bits <= 64)
        return write_signed(at, sign_extend(value.word, value.bits));
    end_writing(out, at);
    put_wide(out, value, true);
    return resume_writing(out);
}

static char *write_shuffle_mask(Buffer *out, char *at, const Operand *operand)
{
    at = WRITE_LITERAL(at, "shufflemask(");
    for (int64_t i = 0; i < operand->offset; i++) {
        at = keep_room(out, i ? WRITE_LITERAL(at, ", ") : at);
        at = operand->mask[i] < 0 ? WRITE_LITERAL(at, "undef") : write_signed(at, operand->mask[i]);
    }
    return WRITE_LITERAL(at, ")");
}

static char *write_block_address(Buffer *out, char *at, const Label *label)
{
    at = write_spelling(out, WRITE_LITERAL(at, "blockaddress(@"), label->symbol->spelling);
    return WRITE_LITERAL(write_spelling(out, WRITE_LITERAL(at, ", %ir-block."), label->block), ")");
}

static char *write_address(const Printer *printer, char *at, const Operand *operand)
{
    Buffer *out = printer->out;
    switch (operand->kind) {
    case OPERAND_STACK: at = write_stack_object(printer, at, operand->index); break;
    case OPERAND_FIXED_STACK: at = WRITE_NUMBERED(at, "%fixed-stack.", operand->index); break;
    case OPERAND_JUMP_TABLE: at = WRITE_NUMBERED(at, "%jump-table.", operand->index); break;
    case OPERAND_CONSTANT_POOL: at = WRITE_NUMBERED(at, "%const.", operand->index); break;
    case OPERAND_GLOBAL: at = write_spelling(out, WRITE_LITERAL(at, "@"), operand->symbol->spelling); break;
    case OPERAND_EXTERNAL:
        end_writing(out, WRITE_LITERAL(at, "&"));
        print_name(out, operand->text);
        at = resume_writing(out);
        break;
    default: at = write_block_address(out, at, operand->label);
    }
    return write_offset(at, operand->offset);
}

/* When llc starts from MIR, its assembler finds a target of INLINEASM_BR only if that is a block address. */
static char *write_block_operand(const Printer *printer, char *at, Opcode opcode, const Block *block)
{
    if (opcode != INLINEASM_BR || !block->is_ir_address_taken || printer->function->target->foreign)
        return write_block_reference(printer, at, block);
    return write_block_address(printer->out, at, &(Label){printer->function->symbol, block->ir_name});
}

static char *write_immediate(const Printer *printer, char *at, Opcode opcode, uint32_t position,
                             int64_t value)
{
    const Target *target = printer->function->target;
    if (opcode < FIRST_TARGET_OPCODE && is_subregister_position(opcode, position) && value > 0 &&
        value < target->subregisters.count)
        return write_checked(printer->out, WRITE_LITERAL(at, "%subreg."), target->subregisters.items[value]);
    return write_signed(at, value);
}

/* Writes an operand that is not a register. */
static char *write_operand(const Printer *printer, char *at, const Instruction *instruction,
                           uint32_t position)
{
    Buffer *out = printer->out;
    const Operand *operand = &instruction->operands[position];
    if (operand->modifier && operand->kind != OPERAND_FLOAT) {
        at = write_checked(out, WRITE_LITERAL(at, "target-flags("),
                           printer->function->target->operand_flags.items[operand->modifier].name);
        at = WRITE_LITERAL(at, ") ");
    }
    switch (operand->kind) {
    case OPERAND_IMMEDIATE:
        return write_immediate(printer, at, instruction->opcode, position, operand->immediate);
    case OPERAND_INTEGER: return write_integer(out, at, operand->wide);
    case OPERAND_FLOAT:
        end_writing(out, at);
        put_float(out, (FloatFormat)operand->modifier, operand->wide);
        return resume_writing(out);
    case OPERAND_BLOCK: return write_block_operand(printer, at, instruction->opcode, operand->block);
    case OPERAND_SHUFFLE_MASK: return write_shuffle_mask(out, at, operand);
    case OPERAND_CONDITION:
        at =
            operand->immediate <= FCMP_TRUE ? WRITE_LITERAL(at, "floatpred(") : WRITE_LITERAL(at, "intpred(");
        return WRITE_LITERAL(write_text(at, text_of(condition_name((Condition)operand->immediate))), ")");
    case OPERAND_INTRINSIC:
        return WRITE_LITERAL(write_spelling(out, WRITE_LITERAL(at, "intrinsic(@"), operand->text), ")");
    case OPERAND_REGISTER_MASK:
    case OPERAND_METADATA:
    case OPERAND_OPAQUE: return write_spelling(out, at, operand->text);
    default: return write_address(printer, at, operand);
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
    end_writing(out, write_flags(out, resume_writing(out), names, word));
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
        put_string(out, " tiedto:$");
        put_unsigned(out, detail);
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

static char *write_mem_base(const Printer *printer, char *at, const MemOperand *access)
{
    Buffer *out = printer->out;
    if (access->base == BASE_UNKNOWN && !access->offset)
        return at;
    if (!(access->flags & ACCESS_STORE))
        at = WRITE_LITERAL(at, " from ");
    else
        at = access->flags & ACCESS_LOAD ? WRITE_LITERAL(at, " on ") : WRITE_LITERAL(at, " into ");
    switch (access->base) {
    case BASE_UNKNOWN: at = WRITE_LITERAL(at, "unknown-address"); break;
    case BASE_STACK: at = write_stack_object(printer, at, access->base_index); break;
    case BASE_FIXED_STACK: at = WRITE_NUMBERED(at, "%fixed-stack.", access->base_index); break;
    case BASE_IR_VALUE: at = write_spelling(out, WRITE_LITERAL(at, "%ir."), access->base_text); break;
    case BASE_GLOBAL: at = write_spelling(out, WRITE_LITERAL(at, "@"), access->base_text); break;
    default: at = write_spelling(out, at, access->base_text);
    }
    return write_offset(at, access->offset);
}

static char *write_mem_direction(Buffer *out, char *at, const MemOperand *access)
{
    const MemOperandNotes *notes = access->notes;
    at = write_flags(out, at, access_flag_names, access->flags & ~(unsigned)(ACCESS_LOAD | ACCESS_STORE));
    if (notes && notes->target_flags.length)
        at = WRITE_LITERAL(write_checked(out, at, notes->target_flags), " ");
    if (access->flags & ACCESS_LOAD)
        at = WRITE_LITERAL(at, "load ");
    if (access->flags & ACCESS_STORE)
        at = WRITE_LITERAL(at, "store ");
    if (notes && notes->scope.length)
        at = WRITE_LITERAL(write_spelling(out, WRITE_LITERAL(at, "syncscope("), notes->scope), ") ");
    const uint8_t orderings[] = {access->ordering, access->failure_ordering};
    for (size_t i = 0; i < COUNT_OF(orderings) && orderings[i]; i++)
        at = WRITE_LITERAL(write_text(at, ordering_names[orderings[i]]), " ");
    return at;
}

static char *write_mem_operand(const Printer *printer, char *at, const MemOperand *access)
{
    Buffer *out = printer->out;
    at = write_mem_direction(out, WRITE_LITERAL(at, "("), access);
    at = access->type == NO_TYPE ? WRITE_LITERAL(at, "unknown-size")
                                 : WRITE_LITERAL(write_type(WRITE_LITERAL(at, "("), access->type), ")");
    at = write_mem_base(printer, at, access);
    uint64_t alignment = mem_operand_alignment(access),
             base_alignment = (uint64_t)1 << access->base_alignment_log2;
    if (alignment != type_bytes(access->type))
        at = WRITE_NUMBERED(at, ", align ", alignment);
    if (alignment != base_alignment)
        at = WRITE_NUMBERED(at, ", basealign ", base_alignment);
    if (access->notes && access->notes->metadata.length)
        at = write_checked(out, at, access->notes->metadata);
    if (access->address_space)
        at = WRITE_NUMBERED(at, ", addrspace ", access->address_space);
    return WRITE_LITERAL(at, ")");
}

/* Writes ", " after an operand, or else " ". The blank overwrites an unwanted comma, without a branch. */
static inline char *write_separator(char *at, bool follows_operand)
{
    *at = ',';
    return WRITE_LITERAL(at + follows_operand, " ");
}

static char *write_annotations(const Printer *printer, char *at, const Instruction *instruction,
                               bool follows_operand)
{
    Buffer *out = printer->out;
    if (instruction->notes) {
        at = write_checked(out, write_separator(at, follows_operand),
                           printer->function->instruction_notes.items[instruction->notes - 1]);
        follows_operand = true;
    }
    uint32_t location = instruction->origin.debug_location;
    if (location) {
        at = WRITE_LITERAL(write_separator(at, follows_operand), "debug-location ");
        at = location & INLINE_LOCATION
                 ? write_checked(out, at, debug_location_node(printer->function, location))
                 : WRITE_NUMBERED(at, "!", location - 1);
    }
    for (const MemOperand *access = instruction->access; access; access = access->next) {
        at = access == instruction->access ? WRITE_LITERAL(at, " :: ") : WRITE_LITERAL(at, ", ");
        at = write_mem_operand(printer, keep_room(out, at), access);
    }
    return at;
}

static inline bool is_explicit_result(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER && (operand->flags & (IS_DEF | IS_IMPLICIT)) == IS_DEF;
}

char *write_instruction(const Printer *printer, char *at, const Instruction *instruction)
{
    Buffer *out = printer->out;
    Opcode opcode = instruction->opcode;
    uint32_t count = instruction->operand_count, results = 0;
    unsigned shown_types = 0;
    for (; results < count && is_explicit_result(&instruction->operands[results]); results++) {
        at = keep_room(out, results ? WRITE_LITERAL(at, ", ") : at);
        at = write_register_operand(printer, at, instruction, results, true, &shown_types);
    }
    at =
        write_flags(out, results ? WRITE_LITERAL(at, " = ") : at, instruction_flag_names, instruction->flags);
    at = write_checked(out, at, opcode_name(printer->function->target, opcode));
    uint32_t next_word = opcode == INLINEASM || opcode == INLINEASM_BR ? ASSEMBLY_PROPERTIES : UINT32_MAX;
    for (uint32_t i = results; i < count; i++) {
        at = keep_room(out, write_separator(at, i > results));
        if (instruction->operands[i].kind == OPERAND_REGISTER) {
            at = write_register_operand(printer, at, instruction, i, false, &shown_types);
            continue;
        }
        at = write_operand(printer, at, instruction, i);
        if (i == next_word && instruction->operands[i].kind == OPERAND_IMMEDIATE) {
            end_writing(out, at);
            next_word = put_assembly_comment(printer, instruction, i);
            at = resume_writing(out);
        }
    }
    return write_annotations(printer, at, instruction, results < count);
}

void print_lone_instruction(Buffer *out, const Function *function, const Instruction *instruction)
{
    char *at = begin_writing(out, 0);
    if (at)
        end_writing(out, write_instruction(&(Printer){.out = out, .function = function}, at, instruction));
}
