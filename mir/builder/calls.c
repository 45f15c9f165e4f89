#include "mir/builder/calls.h"

#include "mir/builder/formula.h"
#include "mir/text/error.h"

enum { STACK_ALIGNMENT = 8 };

static size_t list_length(const Register *list)
{
    size_t length = 0;
    while (list && list[length])
        length++;
    return length;
}

Instruction *build_target_instruction(Builder *builder, Opcode opcode, size_t extra)
{
    const TargetSignature *form = target_opcode(builder->function->target, opcode)->form;
    size_t implicit = list_length(form->implicit_defs) + list_length(form->implicit_uses);
    return build_instruction(builder, opcode, form->operand_count + implicit + extra);
}

void add_implicit_operands(Function *function, Instruction *instruction)
{
    if (instruction->opcode < FIRST_TARGET_OPCODE)
        return;
    const TargetSignature *form = target_opcode(function->target, instruction->opcode)->form;
    for (const Register *reg = form->implicit_defs; reg && *reg; reg++)
        add_register(function, instruction, *reg, IS_DEF | IS_IMPLICIT);
    for (const Register *reg = form->implicit_uses; reg && *reg; reg++)
        add_register(function, instruction, *reg, IS_IMPLICIT);
}

/* ---- Words ---- */

typedef struct Word {
    Type type;
    Register reg;
    Register location; /* A physical register, or NO_REGISTER for memory. */
    uint32_t offset;
    bool may_take_register, is_variadic;
} Word;

typedef struct Words {
    Builder *builder;
    const Convention *convention;
    ARRAY(Word) list;
    uint32_t taken;        /* By join_words. */
    uint32_t memory_bytes; /* After assign_arguments. */
    bool has_block;        /* Likewise: the last argument register points to the words in memory. */
} Words;

static Words words_make(Builder *builder)
{
    return (Words){.builder = builder, .convention = builder->function->target->convention};
}

static uint32_t words_per_lane(const Convention *convention, Type type)
{
    return (uint32_t)divide_up(type_element_bits(type), type_bits(convention->word));
}

static Type word_type(const Words *words, Type type)
{
    const Convention *convention = words->convention;
    Type element = type_element(type);
    if (type_is_pointer(element) && type_bits(element) == type_bits(convention->word))
        return element;
    if (type_bits(element) <= type_bits(convention->half_word) &&
        module_has(words->builder->function->module, convention->half_word_features))
        return convention->half_word;
    return convention->word;
}

static void add_word(Words *words, Word word)
{
    ARRAY_PUSH(&words->builder->function->arena, words->list, word);
}

/* Which part, counted from the low end, the word at `position` of a lane is. */
static uint32_t part_at(const Words *words, uint32_t position, uint32_t count)
{
    return words->builder->function->module->layout.is_big_endian ? count - 1 - position : position;
}

static Opcode extension_of(const ArgInfo *passed)
{
    return passed->flags & PASS_SIGN_EXTENDED   ? G_SEXT
           : passed->flags & PASS_ZERO_EXTENDED ? G_ZEXT
                                                : G_ANYEXT;
}

/* Adds the words of a value. They have registers only if it has one. */
static void split_into_words(Words *words, const ArgInfo *passed, Word model)
{
    Builder *builder = words->builder;
    uint32_t count = words_per_lane(words->convention, passed->type);
    model.type = word_type(words, passed->type);
    const Register *lanes = &passed->reg;
    if (passed->reg && type_is_vector(passed->type))
        lanes = build_unmerge(builder, type_element(passed->type), passed->reg);
    for (uint32_t lane = 0; lanes && lane < type_lanes(passed->type); lane++) {
        Register whole = passed->reg ? lanes[lane] : NO_REGISTER;
        if (whole && type_of(builder, whole) != model.type) {
            whole = build_reinterpret(builder, scalar_type(bits_of(builder, whole)), whole);
            whole = build_resize(builder, extension_of(passed),
                                 scalar_type((uint64_t)count * type_bits(model.type)), whole);
        }
        const Register *parts = whole && count > 1 ? build_unmerge(builder, model.type, whole) : NULL;
        for (uint32_t i = 0; i < count; i++) {
            model.reg = parts ? parts[part_at(words, i, count)] : whole;
            add_word(words, model);
        }
    }
}

/* Puts the next value together from words that have registers. */
static Register join_words(Words *words, Type type)
{
    Builder *builder = words->builder;
    uint32_t count = words_per_lane(words->convention, type), lane_count = type_lanes(type);
    Register *lanes = ARENA_ARRAY(&builder->function->arena, Register, (size_t)lane_count + count);
    if (!lanes || builder->function->context->failed)
        return register_create(builder->function, type);
    Register *parts = lanes + lane_count;
    Type element = type_element(type), part = word_type(words, type);
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        for (uint32_t i = 0; i < count; i++)
            parts[part_at(words, i, count)] = words->list.items[words->taken++].reg;
        Register whole = build_merge(builder, scalar_type((uint64_t)count * type_bits(part)), parts, count);
        lanes[lane] = build_reinterpret(
            builder, element, build_resize(builder, G_ANYEXT, scalar_type(type_bits(element)), whole));
    }
    return build_merge(builder, type, lanes, lane_count);
}

static void place_in_register(const Words *words, Word *word, Register reg)
{
    word->location = word->type == words->convention->half_word ? words->convention->low_half(reg) : reg;
}

/* ---- Arguments ---- */

static uint64_t count_words(const Convention *convention, const ArgInfo *values, uint32_t count)
{
    uint64_t words = 0;
    for (uint32_t i = 0; i < count; i++)
        words += (uint64_t)type_lanes(values[i].type) * words_per_lane(convention, values[i].type);
    return words;
}

bool returns_in_memory(const Convention *convention, const CallSignature *signature)
{
    return count_words(convention, signature->results, signature->result_count) >
           convention->result_registers.count;
}

uint64_t count_argument_words(const Convention *convention, const CallSignature *signature, uint32_t count)
{
    return returns_in_memory(convention, signature) + count_words(convention, signature->parameters, count);
}

static void split_arguments(Words *words, const CallSignature *signature, Register result_address)
{
    bool always = !words->convention->needs_in_register;
    bool if_plain = always || (signature->is_fast && !signature->is_variadic);
    if (returns_in_memory(words->convention, signature)) {
        Type pointer = module_pointer_type(words->builder->function->module);
        add_word(words, (Word){.type = pointer, .reg = result_address, .may_take_register = if_plain});
    }
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const ArgInfo *passed = &signature->parameters[i];
        bool may = if_plain || ((passed->flags & PASS_IN_REGISTER) && !signature->is_variadic);
        split_into_words(words, passed,
                         (Word){.may_take_register = may, .is_variadic = i >= signature->fixed_count});
    }
}

/* va_arg walks over memory, so variadic words take registers only where the callee will save them. */
static void assign_arguments(Words *words, const CallSignature *signature)
{
    const Convention *convention = words->convention;
    bool has_variadic_block = signature->has_variadic_block;
    bool are_variadics_in_memory = convention->stack_pointer || has_variadic_block;
    uint32_t available = convention->argument_registers.count, used = 0;
    words->has_block = !convention->stack_pointer && (has_variadic_block || words->list.count > available);
    available -= words->has_block;
    for (uint32_t i = 0; i < words->list.count; i++) {
        Word *word = &words->list.items[i];
        if (word->may_take_register && used < available && !(are_variadics_in_memory && word->is_variadic)) {
            place_in_register(words, word, convention->argument_registers.items[used++]);
        } else {
            word->offset = words->memory_bytes;
            words->memory_bytes += type_bytes(convention->word);
        }
    }
}

static Register block_register(const Convention *convention)
{
    return convention->argument_registers.items[convention->argument_registers.count - 1];
}

/* A word in memory fills its slot, so a half word is in the low bits whatever the byte order. */
static MemOperand slot_access(const Words *words, const Word *word)
{
    Type type = type_is_pointer(word->type) ? word->type : words->convention->word;
    return mem_operand_make(0, type, type_bytes(type));
}

static Register copy_live_in(Builder *builder, Type type, Register physical)
{
    ARRAY_PUSH(&builder->function->arena, builder->function->live_ins, (LiveIn){physical, NO_REGISTER});
    block_add_live_in(builder->block, physical);
    return build_copy_from(builder, type, physical);
}

static Register load_parameter(Words *words, const Word *word, Register block)
{
    Builder *builder = words->builder;
    MemOperand access = slot_access(words, word);
    Register address;
    if (block) {
        address = build_offset(builder, block, word->offset);
    } else {
        access.base = BASE_FIXED_STACK;
        access.base_index = frame_add_fixed_object(builder->function, word->offset, type_bytes(access.type),
                                                   mem_operand_alignment(&access));
        address = build_address(builder, module_pointer_type(builder->function->module),
                                index_operand(OPERAND_FIXED_STACK, access.base_index));
    }
    return build_resize(builder, G_ANYEXT, word->type,
                        build_load(builder, G_LOAD, access.type, address, access));
}

/* Stores the argument registers that the fixed parameters left over, and returns the address of the first. */
static Register save_variadic_registers(const Words *words)
{
    Builder *builder = words->builder;
    const Convention *convention = words->convention;
    uint32_t first = words->list.count, count = convention->argument_registers.count - first;
    uint64_t size = type_bytes(convention->word);
    uint32_t object = frame_add_object(builder->function, MAX(count, 1) * size, size);
    Register *values = ARENA_ARRAY(&builder->function->arena, Register, count);
    for (uint32_t i = 0; values && i < count; i++)
        values[i] = copy_live_in(builder, convention->word, convention->argument_registers.items[first + i]);
    Register area = build_address(builder, module_pointer_type(builder->function->module),
                                  index_operand(OPERAND_STACK, object));
    for (uint32_t i = 0; values && i < count; i++)
        build_store(builder, values[i], build_offset(builder, area, (int64_t)(i * size)),
                    mem_operand_make(0, convention->word, size));
    return area;
}

/* The address of the first variadic argument. */
static Register find_variadic_area(const Words *words, Register block)
{
    Builder *builder = words->builder;
    if (words->has_block)
        return build_offset(builder, block, words->memory_bytes);
    if (!words->convention->stack_pointer)
        return save_variadic_registers(words);
    uint32_t size = type_bytes(words->convention->word);
    uint32_t index = frame_add_fixed_object(builder->function, words->memory_bytes, size, size);
    return build_address(builder, module_pointer_type(builder->function->module),
                         index_operand(OPERAND_FIXED_STACK, index));
}

FunctionEntry lower_parameters(Builder *builder, CallSignature *signature)
{
    Function *function = builder->function;
    Type pointer = module_pointer_type(function->module);
    Words words = words_make(builder);
    split_arguments(&words, signature, NO_REGISTER);
    assign_arguments(&words, signature);
    for (Word *word = words.list.items; word < words.list.items + words.list.count; word++)
        if (word->location)
            word->reg = copy_live_in(builder, word->type, word->location);
    Register block =
        words.has_block ? copy_live_in(builder, pointer, block_register(words.convention)) : NO_REGISTER;
    for (Word *word = words.list.items; word < words.list.items + words.list.count; word++)
        if (!word->location)
            word->reg = load_parameter(&words, word, block);

    FunctionEntry entry = {0};
    if (signature->is_variadic)
        entry.variadic_area = find_variadic_area(&words, block);
    if (returns_in_memory(words.convention, signature))
        entry.result_address = join_words(&words, pointer);
    for (ArgInfo *passed = signature->parameters; passed < signature->parameters + signature->parameter_count;
         passed++) {
        passed->reg = join_words(&words, passed->type);
        if ((passed->flags & PASS_STRUCT_RETURN) && words.convention->returns_struct_pointer)
            entry.struct_pointer = passed->reg;
    }
    return entry;
}

/* ---- Results ---- */

static MemOperand result_access(const CallSignature *signature, const ArgInfo *result)
{
    MemOperand whole = mem_operand_make(0, NO_TYPE, signature->result_alignment);
    return mem_operand_part(&whole, result->type, result->offset);
}

static void split_results(Words *words, const ArgInfo *results, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        split_into_words(words, &results[i], (Word){0});
    for (uint32_t i = 0; i < words->list.count; i++)
        place_in_register(words, &words->list.items[i], words->convention->result_registers.items[i]);
}

static void copy_to_locations(const Words *words)
{
    for (uint32_t i = 0; i < words->list.count; i++)
        if (words->list.items[i].location)
            build_copy_to(words->builder, words->list.items[i].location, words->list.items[i].reg);
}

static void add_locations(const Words *words, Instruction *instruction, unsigned flags)
{
    for (uint32_t i = 0; i < words->list.count; i++)
        if (words->list.items[i].location)
            add_register(words->builder->function, instruction, words->list.items[i].location, flags);
}

void lower_return(Builder *builder, const CallSignature *signature, FunctionEntry entry)
{
    Words words = words_make(builder);
    if (entry.result_address) {
        for (const ArgInfo *result = signature->results;
             result < signature->results + signature->result_count; result++)
            build_store(builder, result->reg,
                        build_offset(builder, entry.result_address, (int64_t)result->offset),
                        result_access(signature, result));
    } else if (entry.struct_pointer && !signature->result_count) {
        split_results(&words,
                      &(ArgInfo){.reg = entry.struct_pointer, .type = type_of(builder, entry.struct_pointer)},
                      1);
    } else {
        split_results(&words, signature->results, signature->result_count);
    }
    copy_to_locations(&words);
    add_locations(&words, words.convention->build_return(builder, words.list.count), IS_IMPLICIT);
}

/* ---- Calls ---- */

/* Memory that is needed during one call only. The n-th such piece of every call is the same stack object. */
static Register borrow_memory(Builder *builder, uint32_t *borrowed, uint64_t size, uint64_t alignment)
{
    Function *function = builder->function;
    if (*borrowed == builder->call_objects.count)
        ARRAY_PUSH(&function->arena, builder->call_objects, frame_add_object(function, 1, 1));
    Type pointer = module_pointer_type(function->module);
    if (function->context->failed)
        return register_create(function, pointer);
    uint32_t index = builder->call_objects.items[(*borrowed)++];
    frame_grow_object(function, index, size, alignment);
    return build_address(builder, pointer, index_operand(OPERAND_STACK, index));
}

static void copy_pointee(Builder *builder, const ArgInfo *passed, Register to)
{
    Function *function = builder->function;
    Register size = build_constant(builder, function->target->convention->word, (int64_t)passed->size);
    MemOperand source = mem_operand_make(ACCESS_LOAD, s8, passed->alignment);
    MemOperand destination = mem_operand_make(ACCESS_STORE, s8, passed->alignment);
    destination.next = arena_duplicate(&function->arena, &source, sizeof source);
    Instruction *instruction = build_instruction(builder, G_MEMCPY, 4);
    add_use(function, instruction, to);
    add_use(function, instruction, passed->reg);
    add_use(function, instruction, size);
    add_operand(function, instruction, immediate_operand(0));
    instruction_set_mem_operand(function, instruction, destination);
}

static Register copy_by_value(Builder *builder, const ArgInfo *passed, uint32_t *borrowed)
{
    Register copy = borrow_memory(builder, borrowed, passed->size, passed->alignment);
    copy_pointee(builder, passed, copy);
    return copy;
}

static void mark_call_frame(const Words *words, Opcode opcode)
{
    Function *function = words->builder->function;
    Instruction *instruction = build_target_instruction(words->builder, opcode, 0);
    add_operand(function, instruction, immediate_operand(words->has_block ? 0 : words->memory_bytes));
    add_operand(function, instruction, immediate_operand(0));
    add_implicit_operands(function, instruction);
}

static void store_arguments(const Words *words, Register base)
{
    Builder *builder = words->builder;
    for (const Word *word = words->list.items; word < words->list.items + words->list.count; word++) {
        if (word->location)
            continue;
        MemOperand access = slot_access(words, word);
        Register value = build_resize(builder, G_ANYEXT, access.type, word->reg);
        build_store(builder, value, build_offset(builder, base, word->offset), access);
    }
}

/* Without a stack pointer, a call that outgrows the registers needs a callee that expects the block. */
static void check_callee_takes_block(const Words *words, Operand callee, const CallSignature *signature)
{
    const Convention *convention = words->convention;
    Function *function = words->builder->function;
    uint32_t registers = convention->argument_registers.count, count = words->list.count;
    bool is_register_only = convention->is_register_only && convention->is_register_only(callee);
    if (is_register_only && returns_in_memory(convention, signature))
        fail_at(function, words->builder->origin,
                "a helper or kfunc returns one register; declare it with a result of at most 64 bits");
    else if (is_register_only && count > registers)
        fail_at(function, words->builder->origin,
                "a helper or kfunc takes at most %u argument registers, and this call needs %u; check its "
                "declaration",
                registers, count);
    else if (count > registers && !signature->has_variadic_block &&
             count_argument_words(convention, signature, signature->fixed_count) <= registers)
        fail_at(function, words->builder->origin,
                "a variadic call takes at most %u argument registers on %s, and this one needs %u; for more, "
                "call by "
                "name a function that this module defines and that is not weak, or pass a va_list",
                registers, function->target->name, count);
}

/* A variadic callee saves all argument registers, and BPF's verifier refuses to read an unwritten one. */
static void clear_spare_registers(Words *words, Operand callee)
{
    const Convention *convention = words->convention;
    if (convention->is_register_only && convention->is_register_only(callee))
        return;
    for (uint32_t i = words->list.count; i < convention->argument_registers.count; i++)
        add_word(words, (Word){.type = convention->word,
                               .reg = build_constant(words->builder, convention->word, 0),
                               .location = convention->argument_registers.items[i]});
}

static void receive_results(Words *results, CallSignature *signature, Register address)
{
    Builder *builder = results->builder;
    for (Word *word = results->list.items; word < results->list.items + results->list.count; word++)
        word->reg = build_copy_from(builder, word->type, word->location);
    for (ArgInfo *result = signature->results; result < signature->results + signature->result_count;
         result++) {
        if (address)
            result->reg = build_load(builder, G_LOAD, result->type,
                                     build_offset(builder, address, (int64_t)result->offset),
                                     result_access(signature, result));
        else
            result->reg = join_words(results, result->type);
    }
}

/* llc wants a class on the operands of a target instruction, even before selection. */
static Register copy_into_class(Builder *builder, const Convention *convention, Register source)
{
    Function *function = builder->function;
    Register copy = build_copy_from(builder, type_of(builder, source), source);
    uint32_t model = physical_number(convention->argument_registers.items[0]);
    if (copy)
        register_info(function, copy)->class_id = function->target->registers.items[model].class_id;
    return copy;
}

/* A call that the compiler invents assumes the convention of the usual library. A module that defines the
 * routine itself may have marked other parameters inreg. */
static void follow_definition(Function *function, Text routine, CallSignature *signature)
{
    Module *module = function->module;
    const Symbol *symbol = module_symbol_named(module, routine);
    CallSignature defined;
    if (!symbol || !symbol->is_defined || !module->signature_of ||
        !module->signature_of(module, symbol, &function->arena, &defined))
        return;
    signature->is_fast = defined.is_fast;
    for (uint32_t i = 0; i < MIN(signature->parameter_count, defined.parameter_count); i++)
        signature->parameters[i].flags |= defined.parameters[i].flags & PASS_IN_REGISTER;
}

void lower_call(Builder *builder, Operand callee, CallSignature *signature)
{
    Function *function = builder->function;
    Type pointer = module_pointer_type(function->module);
    Words arguments = words_make(builder), results = words_make(builder);
    const Convention *convention = arguments.convention;
    if (callee.kind == OPERAND_EXTERNAL && convention->needs_in_register)
        follow_definition(function, callee.text, signature);
    uint32_t borrowed = 0;
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].flags & PASS_BY_VALUE)
            signature->parameters[i].reg = copy_by_value(builder, &signature->parameters[i], &borrowed);
    for (uint32_t i = 0; i < signature->result_count; i++)
        signature->results[i].reg = NO_REGISTER;
    Register result_address = NO_REGISTER;
    if (returns_in_memory(convention, signature))
        result_address =
            borrow_memory(builder, &borrowed, signature->result_size, signature->result_alignment);
    else
        split_results(&results, signature->results, signature->result_count);

    split_arguments(&arguments, signature, result_address);
    assign_arguments(&arguments, signature);
    if (!convention->stack_pointer)
        check_callee_takes_block(&arguments, callee, signature);
    if (signature->is_variadic && !convention->stack_pointer && !arguments.has_block)
        clear_spare_registers(&arguments, callee);
    if (arguments.has_block) {
        Register block = borrow_memory(builder, &borrowed, arguments.memory_bytes, STACK_ALIGNMENT);
        store_arguments(&arguments, block);
        add_word(&arguments, (Word){.type = pointer, .reg = block, .location = block_register(convention)});
    }
    if (callee.kind == OPERAND_REGISTER)
        callee.reg = copy_into_class(builder, convention, callee.reg);
    mark_call_frame(&arguments, convention->frame_setup);
    if (arguments.memory_bytes && !arguments.has_block)
        store_arguments(&arguments, build_copy_from(builder, pointer, convention->stack_pointer));
    copy_to_locations(&arguments);
    Instruction *call =
        convention->build_call(builder, callee, (size_t)arguments.list.count + results.list.count);
    add_locations(&arguments, call, IS_IMPLICIT);
    add_locations(&results, call, IS_IMPLICIT | IS_DEF);
    mark_call_frame(&arguments, convention->frame_destroy);
    receive_results(&results, signature, result_address);
    function->has_calls = true;
}

/* ---- Tail calls ---- */

static bool are_passed_alike(const ArgInfo *a, const ArgInfo *b, uint32_t count)
{
    const uint32_t placing = PASS_IN_REGISTER | PASS_BY_VALUE | PASS_STRUCT_RETURN;
    for (uint32_t i = 0; i < count; i++)
        if (a[i].type != b[i].type || ((a[i].flags ^ b[i].flags) & placing) || a[i].size != b[i].size ||
            a[i].alignment != b[i].alignment)
            return false;
    return true;
}

static bool signatures_match(const CallSignature *a, const CallSignature *b)
{
    return a->parameter_count == b->parameter_count && a->result_count == b->result_count &&
           a->is_variadic == b->is_variadic && a->is_fast == b->is_fast &&
           are_passed_alike(a->parameters, b->parameters, a->parameter_count) &&
           are_passed_alike(a->results, b->results, a->result_count);
}

/* The caller's frame ends at the jump, so each byval argument replaces the copy that the caller itself got.
 * One of those copies may be the source of another, so all go through temporaries first. */
static void reuse_by_value_copies(Builder *builder, CallSignature *signature, const CallSignature *own)
{
    uint32_t borrowed = 0;
    for (uint32_t i = 0; i < own->parameter_count; i++) {
        ArgInfo *passed = &signature->parameters[i];
        if ((passed->flags & PASS_BY_VALUE) && passed->reg != own->parameters[i].reg)
            passed->reg = copy_by_value(builder, passed, &borrowed);
    }
    for (uint32_t i = 0; i < own->parameter_count; i++) {
        ArgInfo *passed = &signature->parameters[i];
        if ((passed->flags & PASS_BY_VALUE) && passed->reg != own->parameters[i].reg) {
            copy_pointee(builder, passed, own->parameters[i].reg);
            passed->reg = own->parameters[i].reg;
        }
    }
}

/* lower_parameters has made one fixed object for each word in memory, in order, and has loaded them all in
 * the entry block. So no store here can overwrite a parameter that is still to be read. */
static void overwrite_stack_arguments(const Words *words)
{
    Builder *builder = words->builder;
    Function *function = builder->function;
    uint32_t index = 0;
    for (uint32_t i = 0; i < words->list.count && !function->context->failed; i++) {
        const Word *word = &words->list.items[i];
        if (word->location)
            continue;
        MemOperand access = slot_access(words, word);
        access.base = BASE_FIXED_STACK;
        access.base_index = index;
        function->fixed_stack.items[index].is_immutable = false;
        Register value = build_resize(builder, G_ANYEXT, access.type, word->reg);
        Operand slot = index_operand(OPERAND_FIXED_STACK, index++);
        build_store(builder, value, build_address(builder, module_pointer_type(function->module), slot),
                    access);
    }
}

void lower_tail_call(Builder *builder, Operand callee, CallSignature *signature, const CallSignature *own,
                     FunctionEntry entry)
{
    Function *function = builder->function;
    Words arguments = words_make(builder);
    const Convention *convention = arguments.convention;
    if (!convention->build_tail_call) {
        fail_at(function, builder->origin,
                "%s cannot jump to a function, as musttail demands; use a loop or a plain call",
                function->target->name);
        return;
    }
    if (!signatures_match(signature, own)) {
        fail_at(function, builder->origin,
                "a musttail call must have the prototype, calling convention and parameter attributes of its "
                "caller");
        return;
    }
    reuse_by_value_copies(builder, signature, own);
    split_arguments(&arguments, signature, entry.result_address);
    assign_arguments(&arguments, signature);
    if (callee.kind == OPERAND_REGISTER)
        callee.reg = copy_into_class(builder, convention, callee.reg);
    overwrite_stack_arguments(&arguments);
    copy_to_locations(&arguments);
    add_locations(&arguments, convention->build_tail_call(builder, callee, arguments.list.count),
                  IS_IMPLICIT);
    function->has_tail_call = true;
}
