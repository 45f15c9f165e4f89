/* Completes a description: fills in defaults and derived facts, and checks that each part has what its passes
 * need. */
#include "targets/description/reader.h"

#include "codegen/mc/encoding.h"

static bool require(Description *d, SectionName section, bool is_there, const char *what)
{
    return is_there || fail(d->context, d->places[section], "'%s' of the target %s needs %s",
                            section_keys[section], d->target.name, what);
}

static unsigned register_bits(const Target *target, Register reg)
{
    return target->classes.items[target->registers.items[physical_number(reg)].class_id].bits;
}

/* Whether the opcode exists, and has all the `properties`, no results and `operand_count` operands. */
static bool is_instruction_that(const Target *target, Opcode opcode, unsigned properties,
                                unsigned operand_count)
{
    const TargetOpcode *info = opcode ? target_opcode(target, opcode) : NULL;
    return info && (info->properties & properties) == properties && !info->signature->def_count &&
           info->signature->operand_count == operand_count;
}

/* Finds or adds a call-frame pseudo-instruction, like LLVM's ADJCALLSTACKDOWN and ADJCALLSTACKUP. A pair
 * surrounds each call, and gives the size of its stack arguments. */
static Opcode find_frame_marker(Description *d, Text name)
{
    if (find_opcode(&d->names, name))
        return find_opcode(&d->names, name);
    const Register *stack = arena_duplicate(d->arena, (Register[]){d->convention.stack_pointer, NO_REGISTER},
                                            2 * sizeof(Register));
    TargetSignature signature = {0, 2, {OPERAND_TYPE_IMMEDIATE, OPERAND_TYPE_IMMEDIATE}, 0, stack, stack};
    return add_opcode(d, name, EFFECTS, arena_duplicate(d->arena, &signature, sizeof signature));
}

/* Maps each register to its low half: the member of `half_word_class` that has the same number. */
static void find_low_halves(Description *d)
{
    const Target *target = &d->target;
    Convention *convention = &d->convention;
    const RegisterClass *halves = &target->classes.items[convention->half_word_class];
    Register *table =
        convention->half_word_class ? ARENA_ARRAY(d->arena, Register, target->registers.count) : NULL;
    if (!table)
        return;
    for (uint32_t whole = 1; whole < target->registers.count; whole++)
        for (uint32_t i = 0; i < halves->members.count; i++)
            if (target->registers.items[physical_number(halves->members.items[i])].number ==
                target->registers.items[whole].number)
                table[whole] = halves->members.items[i];
    convention->half_word = scalar_type(halves->bits);
    convention->low_halves.items = table;
    convention->low_halves.count = target->registers.count;
    bool has_all = halves->bits < type_bits(convention->word);
    for (uint32_t i = 0; i < convention->arguments.count; i++)
        has_all &= low_half(convention, convention->arguments.items[i]) != NO_REGISTER;
    for (uint32_t i = 0; i < convention->results.count; i++)
        has_all &= low_half(convention, convention->results.items[i]) != NO_REGISTER;
    require(d, SECTION_convention, has_all,
            "a 'half_word_class' with a low half for each register of arguments and results");
}

static void finish_convention(Description *d)
{
    const Target *target = &d->target;
    Convention *convention = &d->convention;
    DataLayout layout;
    data_layout_parse(&layout, text_of(target->data_layout));
    unsigned bits = layout.rules[0].bits;
    convention->word = scalar_type(bits);
    Register stack_pointer = convention->stack_pointer;
    bool are_words = true;
    for (uint32_t i = 0; i < convention->arguments.count; i++)
        are_words &= register_bits(target, convention->arguments.items[i]) == bits;
    for (uint32_t i = 0; i < convention->results.count; i++)
        are_words &= register_bits(target, convention->results.items[i]) == bits;
    require(d, SECTION_convention,
            stack_pointer ? register_bits(target, stack_pointer) == bits : convention->uses_argument_block,
            "one stack pointer, of the size that the data layout gives pointers");
    require(d, SECTION_convention, are_words && bits % 8 == 0,
            "registers of the size of a pointer for arguments and results");
    require(d, SECTION_convention, !convention->uses_argument_block || convention->arguments.count > 1,
            "two argument registers or more");
    require(d, SECTION_convention,
            is_instruction_that(target, convention->call, CALLS, 1) &&
                is_instruction_that(target, convention->indirect_call, CALLS, 1),
            "a 'call' and an 'indirect_call': instructions that call, with one operand");
    require(d, SECTION_convention, is_instruction_that(target, convention->ret, RETURNS, 0),
            "a 'ret': an instruction that returns, without operands");
    require(d, SECTION_convention,
            (!convention->tail_call && !convention->indirect_tail_call) ||
                (is_instruction_that(target, convention->tail_call, CALLS | RETURNS, 1) &&
                 is_instruction_that(target, convention->indirect_tail_call, CALLS | RETURNS, 1)),
            "both a 'tail_call' and an 'indirect_tail_call', or neither: instructions that call and return, "
            "with one operand");
    require(d, SECTION_convention, !convention->makes_sibling_calls || convention->tail_call,
            "a 'tail_call' for its sibling calls");
    for (uint32_t i = 0; i < convention->floats.count; i++) {
        /* The cast is safe: a row of a const built-in table already has `bits`, so is not written. */
        FloatRegisters *floats = (FloatRegisters *)&convention->floats.items[i];
        if (!floats->bits &&
            require(d, SECTION_convention, floats->class_id, "a 'class_id' in each row of 'floats'"))
            floats->bits = target->classes.items[floats->class_id].bits;
    }
    require(d, SECTION_convention, !convention->is_register_only == !convention->register_only_noun,
            "both 'is_register_only' and its noun");
    if (d->context->failed)
        return;
    convention->frame_setup = find_frame_marker(d, TEXT("ADJCALLSTACKDOWN"));
    convention->frame_destroy = find_frame_marker(d, TEXT("ADJCALLSTACKUP"));
    convention->register_mask = convention->register_mask ? convention->register_mask : "csr";
    find_low_halves(d);
    convention->letters = &d->letters;
    if (!d->letters.registers.count)
        APPEND(d, d->letters.registers,
               (RegisterLetter){'r', (uint8_t)MAX(class_for_type(target, convention->word, 0), 1), 1});
    for (uint32_t i = 0; i < d->letters.registers.count; i++)
        require(d, SECTION_constraints, d->letters.registers.items[i].class_id,
                "a 'class_id' for each register letter");
    d->target.convention = convention;
}

/* The target's unconditional jump is the instruction that G_BR becomes. */
static Opcode find_jump(const Target *target)
{
    FOR_EACH_REWRITE (row, target->patterns, G_BR) {
        const TreeNode *jump = row->hook ? NULL : &rewrite_nodes(row)[row->steps];
        if (jump && jump->kind == TREE_INSTRUCTION && jump->opcode >= FIRST_TARGET_OPCODE &&
            target_opcode(target, jump->opcode)->signature->operand_count == 1 &&
            target_opcode(target, jump->opcode)->signature->operands[0] == OPERAND_TYPE_BLOCK)
            return jump->opcode;
    }
    return GISEL_NO_OPCODE;
}

/* Whether the instruction has one result, `registers` further registers, and then a signed or unsigned
 * immediate if `has_immediate`. */
static bool computes_from(const Target *target, Opcode opcode, unsigned registers, bool has_immediate)
{
    const TargetSignature *form = opcode ? target_opcode(target, opcode)->signature : NULL;
    if (!form || form->def_count != 1 || form->tied || form->operand_count != 1 + registers + has_immediate)
        return false;
    const OperandField *last = form->fields[form->operand_count - 1];
    return !has_immediate || (last && !last->class_id && last->range.bits > 1 && last->range.bits < 32 &&
                              !last->range.scale_log2);
}

static void check_frame(Description *d)
{
    const Target *target = &d->target;
    const FrameModel *frame = &d->codegen.frame;
    SectionName section = d->places[SECTION_frame].source ? SECTION_frame : SECTION_codegen;
    require(d, section, frame->return_address || section == SECTION_frame,
            "a section 'frame', or the hook 'lay_out_frame'");
    require(d, section, d->convention.stack_pointer && target->stack_alignment,
            "a 'stack_pointer' in 'convention' and a 'stack_alignment' in 'properties'");
    require(d, section,
            frame->return_address &&
                target->registers.items[physical_number(frame->return_address)].use == REGISTER_RESERVED,
            "a 'return_address': a reserved register");
    require(d, section, computes_from(target, frame->add, 2, false),
            "an 'add': an instruction that adds two registers");
    if (!require(
            d, section, computes_from(target, frame->add_immediate, 1, true),
            "an 'add_immediate': an instruction that adds a register and a field of less than 32 bits") ||
        !require(d, section, computes_from(target, frame->load_upper, 0, true),
                 "a 'load_upper': an instruction that sets the upper bits of a register from a field"))
        return;
    NumberRange low = target_opcode(target, frame->add_immediate)->signature->fields[2]->range;
    NumberRange high = target_opcode(target, frame->load_upper)->signature->fields[1]->range;
    require(d, section, low.signedness != RANGE_UNSIGNED && low.bits + high.bits >= 32,
            "an 'add_immediate' with a signed field for the bits that 'load_upper' does not set");
}

static void check_branches(Description *d)
{
    const TargetCodegen *codegen = &d->codegen;
    for (uint32_t i = 0; i < codegen->opposite_branches.count; i++) {
        BranchPair pair = codegen->opposite_branches.items[i];
        const TargetSignature *form = pair.branch ? target_opcode(&d->target, pair.branch)->signature : NULL;
        require(d, SECTION_codegen,
                form && is_instruction_that(&d->target, pair.branch, TERMINATES, form->operand_count) &&
                    is_instruction_that(&d->target, pair.inverse, TERMINATES, form->operand_count),
                "a 'branch' and an 'inverse' with the same operands in each of 'opposite_branches'");
    }
    require(d, SECTION_codegen,
            !codegen->long_jump ||
                (is_instruction_that(&d->target, codegen->long_jump, TERMINATES | BARRIER, 1) &&
                 codegen->frame.return_address),
            "a 'long_jump' that jumps, with one operand, and a 'frame'");
}

static void finish_codegen(Description *d)
{
    TargetCodegen *codegen = &d->codegen;
    codegen->jump = d->target.jump;
    require(d, SECTION_codegen, d->target.convention, "a 'convention'");
    require(d, SECTION_codegen, codegen->jump, "a pattern that makes a jump of G_BR");
    require(d, SECTION_codegen, d->target.classes.items[1].copy, "'moves' for the first class");
    if (!codegen->lay_out_frame)
        check_frame(d);
    check_branches(d);
    finish_registers(d);
    d->target.codegen = codegen;
}

/* Sets a pseudo-instruction's size to the sum of its steps, which are defined earlier and so have sizes. */
static void size_expansion(Description *d, Encoding *encoding, const Rewrite *expansion)
{
    unsigned size = 0;
    /* If a step is an assignment, its instruction is the next node. */
    FOR_EACH_STEP (step, expansion)
        size += encoding_of(&d->mc, step[step->kind == TREE_ASSIGN].opcode)->size;
    require(d, SECTION_instructions, size && size <= UINT8_MAX, "expansions of 1 to 255 bytes");
    encoding->size = (uint8_t)size;
}

static void lay_out_fields(Description *d)
{
    uint32_t count = d->target.fields.count + 1;
    FieldLayout *layouts = ARENA_ARRAY(d->arena, FieldLayout, count);
    for (uint32_t i = 0; layouts && i < count; i++)
        layouts[i] = lay_out_field(i ? d->target.fields.items[i - 1] : NULL);
    d->mc.fields.items = d->target.fields.items;
    d->mc.fields.count = d->target.fields.count;
    d->mc.layouts.items = layouts;
    d->mc.layouts.count = layouts ? count : 0;
}

static void finish_output(Description *d)
{
    TargetMC *mc = &d->mc;
    require(d, SECTION_output, d->target.codegen, "'codegen'");
    require(d, SECTION_output, mc->unit && mc->unit <= sizeof(uint64_t), "a 'unit' of up to 8 bytes");
    require(d, SECTION_output, mc->no_operation && form_of(mc, mc->no_operation)->syntax,
            "a 'no_operation' with an encoding");
    require(d, SECTION_output, mc->comment && mc->elf_machine, "a 'comment' and an 'elf_machine'");
    require(d, SECTION_output, !mc->jump_table_section == !mc->jump_table_prefix,
            "both or neither of the settings for jump tables");
    require(d, SECTION_output, mc->data_relocation || mc->data_relocations.count, "'data_relocations'");
    require(
        d, SECTION_output,
        !mc->dwarf_registers.count || (!d->codegen.lay_out_frame && find_data_relocation(mc, 4, true)),
        "a 'frame' and a relative data relocation of 4 bytes, for the unwind tables of 'dwarf_registers'");
    if (!grow_table(d, &mc->encodings.items, mc->encodings.count, sizeof(Encoding)))
        return;
    for (uint32_t i = 0; i < mc->encodings.count; i++) {
        Encoding *encoding = (Encoding *)&mc->encodings.items[i];
        if (mc->forms.items[i].expansion)
            size_expansion(d, encoding, mc->forms.items[i].expansion);
        if (encoding->has_bits && !encoding->size)
            encoding->size = mc->unit;
        require(d, SECTION_instructions,
                !encoding->has_bits || encoding->size == mc->unit || encoding->size == 2 * mc->unit,
                "a size of one or two units for each encoding");
    }
    lay_out_fields(d);
    mc->flags.items = d->target.operand_flags.items;
    mc->flags.count = d->target.operand_flags.count;
    const FrameModel *frame = &d->codegen.frame;
    mc->frame = (FrameOpcodes){frame->return_address, frame->add_immediate, frame->add, frame->load_upper};
    mc->register_prefix = mc->register_prefix ? mc->register_prefix : "";
    mc->is_big_endian = d->target.data_layout[0] == 'E' && !mc->reorder_word;
    d->target.mc = mc;
}

void finish_settings(Description *d)
{
    Target *target = &d->target;
    if (d->context->failed)
        return;
    Opcode jump = find_jump(target);
    target->jump = jump ? jump : target->jump;
    const FeatureName *cpu = target->default_cpu ? find_feature(target, text_of(target->default_cpu)) : NULL;
    require(d, SECTION_properties, !target->default_cpu || (cpu && cpu->is_cpu),
            "a 'default_cpu' that is among its cpus");
    if (target->convention)
        finish_convention(d);
    if (target->codegen && !d->context->failed)
        finish_codegen(d);
    if (target->mc && !d->context->failed)
        finish_output(d);
}
