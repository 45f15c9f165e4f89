/* The handlers of the intrinsics that touch memory, the stack or the state of the machine. */
#include "irtranslator/intrinsics.h"
#include "mir/analysis/known_bits.h"

enum {
    LONGEST_CAST_CHAIN = 8,    /* Front ends put only one or two casts between a marker and its alloca. */
    MOST_UNROLLED_STORES = 32, /* Beyond this, llvm.memset.inline is a loop, to keep the code small. */
};

/* Builds the opcode in the detail, with an operand for each argument and for a convergence token. */
static Instruction *build_statement(const IntrinsicCall *c)
{
    const GenericSignature *signature = generic_signature(c->detail);
    Operand operands[4];
    uint32_t count = c->argument_count;
    if (c->detail == CONVERGENCECTRL_LOOP && c->call->operand_count > 1 &&
        c->arguments[0]->type->kind == TYPE_TOKEN)
        count = 1;
    for (uint32_t i = 0; i < count; i++) {
        const IrValue *argument = c->arguments[i];
        if (argument->opcode == IR_METADATA && !metadata_reference(argument->text))
            refuse_intrinsic(c, "needs a numbered metadata node, such as !0");
        if (argument->opcode == IR_METADATA)
            operands[i] = text_operand(OPERAND_METADATA, argument->text);
        else if (signature->slots[signature->def_count + i] == SLOT_IMMEDIATE)
            operands[i] = immediate_operand((int64_t)constant_argument(c, i));
        else
            operands[i] = register_operand(register_of(c->t, argument), 0);
    }
    return build_with_operands(c, c->detail, operands, count);
}

void intrinsic_statement(const IntrinsicCall *c)
{
    build_statement(c);
}

/* If the call, the callee or the function has "trap-func-name", that routine is called instead, with the
 * argument of llvm.ubsantrap. */
void intrinsic_trap(const IntrinsicCall *c)
{
    const IrAttribute *lists[] = {c->call->prototype->attribute_list,
                                  c->call->operands[0]->symbol->ir->attribute_list,
                                  c->t->function->symbol->ir->attribute_list};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        Text name = ir_attribute_value(lists[i], "trap-func-name");
        if (name.length) {
            Register check = c->argument_count ? register_of(c->t, c->arguments[0]) : NO_REGISTER;
            build_hook_call(c->t, name, &check, c->argument_count);
            return;
        }
    }
    build_statement(c);
}

static MemOperand argument_access(const IntrinsicCall *c, uint32_t index, unsigned flags, Type type)
{
    uint64_t alignment = c->call->prototype->parameters[index].alignment;
    return mem_operand_for(c->t, c->arguments[index], flags, type, MAX(alignment, 1));
}

static MemOperand pointer_access(const IntrinsicCall *c, uint32_t index, unsigned flags)
{
    Type pointer = module_pointer_type(c->t->module);
    return mem_operand_for(c->t, c->arguments[index], flags, pointer, type_bytes(pointer));
}

/* prefetch(address, is write, locality, cache type) */
void intrinsic_prefetch(const IntrinsicCall *c)
{
    MemOperand access = argument_access(c, 0, constant_argument(c, 1) ? ACCESS_STORE : ACCESS_LOAD, NO_TYPE);
    instruction_set_mem_operand(c->t->function, build_statement(c), access);
}

/* load.relative(table, offset) = table + the i32 at table + offset */
void intrinsic_load_relative(const IntrinsicCall *c)
{
    Builder *b = &c->t->builder;
    if (c->call->type->kind != TYPE_POINTER) {
        refuse_intrinsic(c, "takes no vectors");
        return;
    }
    Register table = register_of(c->t, c->arguments[0]);
    Type offset = index_type(c->t, type_of(b, table));
    Value position = resize(b, G_SEXT, offset, register_of(c->t, c->arguments[1]));
    Register distance =
        build_load(b, G_LOAD, s32, binary(b, G_PTR_ADD, table, position), mem_operand_make(0, s32, 4));
    *c->results = build_binary(b, G_PTR_ADD, table, resize(b, G_SEXT, offset, distance), 0);
}

/* memcpy, memmove and memset take (destination, source or byte, length, is volatile). The instruction's last
 * operand says whether a library call may be a tail call. */
void intrinsic_bulk_memory(const IntrinsicCall *c)
{
    Translator *t = c->t;
    Operand operands[4];
    for (uint32_t i = 0; i < 3; i++)
        operands[i] = register_operand(register_of(t, c->arguments[i]), 0);
    operands[2].reg =
        build_resize(&t->builder, G_ZEXT, index_type(t, c->arguments[0]->type->low), operands[2].reg);
    operands[3] = immediate_operand(!!(c->call->prototype->attributes & IR_TAIL_CALL));

    unsigned flags = constant_argument(c, 3) ? ACCESS_VOLATILE : 0;
    MemOperand store = argument_access(c, 0, flags | ACCESS_STORE, s8);
    if (c->detail != G_MEMSET) {
        MemOperand load = argument_access(c, 1, flags | ACCESS_LOAD, s8);
        store.next = arena_duplicate(&t->function->arena, &load, sizeof load);
    }
    instruction_set_mem_operand(
        t->function, build_with_operands(c, c->detail, operands, generic_signature(c->detail)->slot_count),
        store);
}

/* Stores `fill` at each multiple of its size from `start` up to `end`. */
static void fill_in_loop(Builder *b, Register address, Register start, Register end, Register fill,
                         unsigned flags)
{
    Type type = type_of(b, fill);
    Block *head = b->block, *loop = block_create(b->function, head), *done = block_create(b->function, loop);
    build_branch_if(b, compare(b, ICMP_ULT, start, end), loop, done);
    builder_move(b, loop, NULL);
    Instruction *phi = build_phi(b, loop, type_of(b, start), 2);
    Register offset = register_at(phi, 0);
    build_store(b, fill, pointer_add(b, address, offset), mem_operand_make(flags, type, type_bytes(type)));
    Register next = emit(b, add(b, offset, like(b, offset, (int64_t)type_bytes(type))));
    add_incoming(b->function, phi, start, head);
    add_incoming(b->function, phi, next, loop);
    build_branch_if(b, compare(b, ICMP_ULT, next, end), loop, done);
    builder_move(b, done, NULL);
}

/* MIR has no G_MEMSET that must not become a call, so the stores are built here: as wide as the alignment
 * allows, and then bytes. A target without a library expands every G_MEMSET anyway. */
void intrinsic_memset_inline(const IntrinsicCall *c)
{
    Translator *t = c->t;
    Builder *b = &t->builder;
    if (t->module->target->lacks_library) {
        intrinsic_bulk_memory(c);
        return;
    }
    Register address = register_of(t, c->arguments[0]), byte = register_of(t, c->arguments[1]);
    Type offsets = index_type(t, type_of(b, address));
    Register length = build_resize(b, G_ZEXT, offsets, register_of(t, c->arguments[2]));
    unsigned flags = constant_argument(c, 3) ? ACCESS_VOLATILE : 0;
    uint64_t width = MIN(MAX(c->call->prototype->parameters[0].alignment, 1),
                         (uint64_t)1 << floor_log2(type_bytes(offsets)));
    Value repeated = resize(b, G_ZEXT, scalar_type(8 * width), byte);
    for (uint64_t done = 1; done < width; done *= 2)
        repeated = bor(b, repeated, shl_by(b, repeated, 8 * done));
    Register word = emit(b, repeated);

    int64_t size;
    if (is_constant(t->function, length, &size) && (uint64_t)size / width <= MOST_UNROLLED_STORES) {
        for (uint64_t offset = 0; offset < (uint64_t)size; offset += width) {
            while (offset + width > (uint64_t)size)
                width /= 2;
            Register piece = build_resize(b, G_ANYEXT, scalar_type(8 * width), word);
            build_store(b, piece, build_offset(b, address, (int64_t)offset),
                        mem_operand_make(flags, type_of(b, piece), width));
        }
        return;
    }
    Register middle = emit(b, band(b, length, like(b, length, -(int64_t)width)));
    fill_in_loop(b, address, build_constant(b, offsets, 0), middle, word, flags);
    if (width > 1)
        fill_in_loop(b, address, middle, length, byte, flags);
}

/* In IR with typed pointers, an alloca reaches a marker through a cast or a getelementptr. */
static const IrValue *underlying_object(const IrValue *pointer)
{
    for (unsigned i = 0;
         i < LONGEST_CAST_CHAIN && (pointer->opcode == IR_CAST || pointer->opcode == IR_GETELEMENTPTR); i++)
        pointer = pointer->operands[0];
    return pointer;
}

static Operand stack_operand(const Translator *t, const IrValue *alloca)
{
    return index_operand(OPERAND_STACK, t->bindings[alloca->id].frame_object);
}

/* Lifetime markers serve only stack coloring, which at -O0 runs only for a small stack. The pointer is the
 * last argument, since before LLVM 22 a size preceded it. */
void intrinsic_lifetime(const IntrinsicCall *c)
{
    const IrValue *object = underlying_object(c->arguments[c->argument_count - 1]);
    if (!ir_is_static_alloca(object))
        c->t->has_untraced_lifetime |=
            object->opcode != IR_ALLOCA && object->opcode != IR_ARGUMENT && !object->is_constant;
    else if (c->t->module->optimization_level > 0 || c->t->module->target->has_small_stack)
        build_with_operands(c, c->detail, (Operand[]){stack_operand(c->t, object)}, 1);
}

/* Whether the address is that of a stack object of the size of one pointer. */
static bool is_pointer_variable(const Translator *t, Register address)
{
    const Instruction *def = register_def(t->function, address);
    return def && def->opcode == G_FRAME_INDEX && def->operands[1].kind == OPERAND_STACK &&
           t->function->stack.items[def->operands[1].index].size ==
               type_bytes(module_pointer_type(t->module));
}

void intrinsic_va_start(const IntrinsicCall *c)
{
    Translator *t = c->t;
    if (!t->entry.variadic_area) {
        refuse_intrinsic(c, "is called in a function without variadic parameters");
        return;
    }
    if (t->module->target->convention->has_structured_va_list &&
        !is_pointer_variable(t, register_of(t, c->arguments[0]))) {
        refuse_intrinsic(
            c, "needs a va_list that is one pointer under the default calling convention; make the IR "
               "for a platform with such a va_list");
        return;
    }
    Operand operands[] = {register_operand(register_of(t, c->arguments[0]), 0),
                          register_operand(t->entry.variadic_area, IS_IMPLICIT)};
    instruction_set_mem_operand(t->function, build_with_operands(c, G_VASTART, operands, 2),
                                pointer_access(c, 0, ACCESS_STORE));
    t->function->has_va_start = true;
}

/* A va_list is one pointer. */
void intrinsic_va_copy(const IntrinsicCall *c)
{
    Builder *b = &c->t->builder;
    MemOperand source = pointer_access(c, 1, 0);
    Register list = build_load(b, G_LOAD, source.type, register_of(c->t, c->arguments[1]), source);
    build_store(b, list, register_of(c->t, c->arguments[0]), pointer_access(c, 0, 0));
}

void intrinsic_stackprotector(const IntrinsicCall *c)
{
    build_value_store(c->t, c->arguments[0], register_of(c->t, c->arguments[1]),
                      pointer_access(c, 1, ACCESS_VOLATILE));
}

void intrinsic_localescape(const IntrinsicCall *c)
{
    for (uint32_t i = 0; i < c->argument_count; i++) {
        const IrValue *object = underlying_object(c->arguments[i]);
        if (ir_is_static_alloca(object))
            build_with_operands(
                c, LOCAL_ESCAPE,
                (Operand[]){symbol_operand(c->t, "frame_escape"), stack_operand(c->t, object)}, 2);
        else if (object->opcode != IR_ZERO)
            refuse_intrinsic(c, "takes only allocas of the entry block");
    }
}

/* The detail is 1 for the frame address and 0 for the return address. */
void intrinsic_frame_or_return_address(const IntrinsicCall *c)
{
    Function *function = c->t->function;
    int64_t depth = (int64_t)constant_argument(c, 0);
    Operand operands[] = {text_operand(OPERAND_INTRINSIC, c->call->operands[0]->symbol->name),
                          immediate_operand(depth)};
    build_with_operands(c, G_INTRINSIC, operands, 2);
    function->is_frame_address_taken |= c->detail || depth;
    function->is_return_address_taken |= !c->detail;
}
