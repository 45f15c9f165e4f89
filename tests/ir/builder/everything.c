/* Prints a module that uses every call of the IR builder, for everything.test. */
#include <gisel/gisel.h>

#include <math.h>
#include <stdio.h>

#define VALUES(...) GISEL_LIST(gisel_ir_value *, __VA_ARGS__)
#define TYPES(...) GISEL_LIST(gisel_ir_type *, __VA_ARGS__)
#define BLOCKS(...) GISEL_LIST(gisel_ir_block *, __VA_ARGS__)

static gisel_ir *ir;
static gisel_ir_type *none, *i8, *i32, *i64, *ptr, *pair;
static gisel_ir_value *function, *a, *b, *p;

/* Starts `result name(i32 a, i32 b, ptr p)`. */
static gisel_ir_block *begin(const char *name, gisel_ir_type *result)
{
    function = gisel_ir_function(ir, name, gisel_ir_function_type(ir, result, TYPES(i32, i32, ptr), false));
    gisel_ir_set_name(ir, a = gisel_ir_parameter(ir, function, 0), "a");
    gisel_ir_set_name(ir, b = gisel_ir_parameter(ir, function, 1), "b");
    gisel_ir_set_name(ir, p = gisel_ir_parameter(ir, function, 2), "p");
    gisel_ir_block *entry = gisel_ir_block_create(ir, function, "entry");
    gisel_ir_enter(ir, entry);
    return entry;
}

static gisel_ir_value *define(const char *name, gisel_ir_value *constant)
{
    gisel_ir_value *global = gisel_ir_global(ir, name, gisel_ir_type_of(ir, constant));
    gisel_ir_set_initializer(ir, global, constant);
    return global;
}

static void define_floats(const char *name, unsigned bits)
{
    static const double numbers[] = {0.1, -0.0, 2049, 2051, 65519, 65520, 3e-8, 2e-8, 4.9e-324, (double)NAN};
    enum { COUNT = sizeof numbers / sizeof *numbers };
    gisel_ir_type *type = gisel_ir_float_type(ir, bits);
    gisel_ir_value *members[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        members[i] = gisel_ir_float(ir, type, numbers[i]);
    define(name, gisel_ir_aggregate(ir, gisel_ir_array_type(ir, type, COUNT), members, COUNT));
}

static void build_data(void)
{
    gisel_ir_value *text = gisel_ir_string(ir, "a \"b\"\\\n\xc3\xa9");
    gisel_ir_value *outside = gisel_ir_global(ir, "out side", pair);
    gisel_ir_set_attribute(ir, outside, GISEL_IR_WEAK);
    gisel_ir_value *field =
        gisel_ir_getelementptr(ir, pair, outside, VALUES(gisel_ir_int(ir, i64, 0), gisel_ir_int(ir, i64, 1)));
    gisel_ir_type *packed = gisel_ir_struct_type(ir, TYPES(i8, ptr, ptr, ptr), true);
    gisel_ir_value *table = define(
        "table", gisel_ir_aggregate(ir, packed,
                                    VALUES(gisel_ir_int(ir, i8, 255), text, field, gisel_ir_zero(ir, ptr))));
    gisel_ir_set_attribute(ir, table, GISEL_IR_HIDDEN);
    gisel_ir_set_section(ir, table, ".data.table");
    gisel_ir_set_alignment(ir, table, 32);
    gisel_ir_value *wide = gisel_ir_wide_int(ir, gisel_ir_int_type(ir, 100), GISEL_LIST(uint64_t, 1, 2));
    gisel_ir_set_attribute(ir, define("wide", wide), GISEL_IR_INTERNAL);
    define("lanes", gisel_ir_int(ir, gisel_ir_vector_type(ir, i32, 4), -7));
    define("far", gisel_ir_poison(ir, gisel_ir_pointer_type(ir, 1)));
    define_floats("halves", 16);
    define_floats("floats", 32);
    define_floats("quads", 128);
}

static void build_operations(void)
{
    begin("operations", i32);
    gisel_ir_value *sum = gisel_ir_binary(ir, GISEL_G_ADD, a, b);
    gisel_ir_set_attribute(ir, sum, GISEL_IR_NSW);
    gisel_ir_set_name(ir, sum, "a");
    gisel_ir_value *half = gisel_ir_binary(ir, GISEL_G_ASHR, sum, gisel_ir_int(ir, i32, 1));
    gisel_ir_set_attribute(ir, half, GISEL_IR_EXACT);
    gisel_ir_set_name(ir, half, "t6");
    gisel_ir_value *real =
        gisel_ir_fneg(ir, gisel_ir_cast(ir, GISEL_G_SITOFP, half, gisel_ir_float_type(ir, 32)));
    gisel_ir_value *less =
        gisel_ir_compare(ir, GISEL_FCMP_OLT, real, gisel_ir_float(ir, gisel_ir_type_of(ir, real), 1.5));
    gisel_ir_set_attribute(ir, less, GISEL_IR_FAST);
    gisel_ir_value *chosen = gisel_ir_freeze(ir, gisel_ir_select(ir, less, a, b));
    gisel_ir_type *two = gisel_ir_vector_type(ir, i32, 2);
    gisel_ir_value *vector =
        gisel_ir_insertelement(ir, gisel_ir_zero(ir, two), chosen, gisel_ir_int(ir, i32, 1));
    vector = gisel_ir_shufflevector(ir, vector, vector, gisel_ir_int(ir, two, 1));
    gisel_ir_value *both =
        gisel_ir_insertvalue(ir, gisel_ir_poison(ir, pair), gisel_ir_extractelement(ir, vector, b), 1);
    gisel_ir_value *count =
        gisel_ir_intrinsic(ir, "llvm.ctpop", i32, VALUES(gisel_ir_extractvalue(ir, both, 1)));
    gisel_ir_value *wide =
        gisel_ir_intrinsic(ir, "llvm.ctpop", i64, VALUES(gisel_ir_cast(ir, GISEL_G_ZEXT, count, i64)));
    gisel_ir_ret(ir, gisel_ir_cast(ir, GISEL_G_TRUNC, wide, i32));
}

static void build_memory(void)
{
    begin("memory", none);
    gisel_ir_value *address = gisel_ir_getelementptr(ir, pair, p, VALUES(a, gisel_ir_int(ir, i8, 1)));
    gisel_ir_set_attribute(ir, address, GISEL_IR_INBOUNDS);
    gisel_ir_value *local = gisel_ir_alloca(ir, i32, NULL);
    gisel_ir_set_alignment(ir, local, 8);
    gisel_ir_alloca(ir, i8, gisel_ir_int(ir, i32, 3));
    gisel_ir_value *loaded = gisel_ir_load(ir, i32, address);
    gisel_ir_set_ordering(ir, loaded, GISEL_IR_ACQUIRE);
    gisel_ir_set_attribute(ir, gisel_ir_store(ir, loaded, local), GISEL_IR_VOLATILE);
    gisel_ir_atomicrmw(ir, GISEL_G_ATOMICRMW_UINC_WRAP, p, a);
    gisel_ir_set_ordering(ir, gisel_ir_cmpxchg(ir, p, a, b), GISEL_IR_ACQ_REL);
    gisel_ir_fence(ir);
    gisel_ir_va_arg(ir, i32, p);
    gisel_ir_ret(ir, NULL);
}

static void build_control(void)
{
    gisel_ir_set_location(ir, "one.src", 3, 1);
    gisel_ir_block *entry = begin("control", i32);
    gisel_ir_block *end = gisel_ir_block_create(ir, function, "the end");
    gisel_ir_block *middle = gisel_ir_block_create(ir, function, NULL);
    gisel_ir_block *stuck = gisel_ir_block_create(ir, function, "stuck");
    gisel_ir_block_create(ir, function, "unused");
    gisel_ir_value *choice = gisel_ir_switch(ir, a, end);
    gisel_ir_add_case(ir, choice, gisel_ir_int(ir, i32, 1), middle);
    gisel_ir_add_case(ir, choice, gisel_ir_int(ir, i32, 2), end);
    gisel_ir_enter(ir, middle);
    gisel_ir_set_location(ir, "two.src", 8, 9);
    gisel_ir_store(ir, gisel_ir_blockaddress(ir, stuck), p);
    gisel_ir_set_location(ir, NULL, 0, 0);
    gisel_ir_indirectbr(ir, p, BLOCKS(stuck, end));
    gisel_ir_enter(ir, stuck);
    gisel_ir_call(ir, function, VALUES(a, b, p));
    gisel_ir_unreachable(ir);
    gisel_ir_enter(ir, end);
    gisel_ir_value *phi = gisel_ir_phi(ir, i32);
    gisel_ir_ret(ir, phi);
    gisel_ir_add_incoming(ir, phi, b, middle);
    gisel_ir_add_incoming(ir, phi, a, entry);
}

static void build_calls(void)
{
    gisel_ir_type *variadic = gisel_ir_function_type(ir, i8, TYPES(i8, ptr), true);
    gisel_ir_value *outside = gisel_ir_function(ir, "outside", variadic);
    gisel_ir_set_attribute(ir, outside, GISEL_IR_ZEROEXT);
    gisel_ir_set_attribute(ir, gisel_ir_parameter(ir, outside, 0), GISEL_IR_SIGNEXT);
    gisel_ir_set_type_attribute(ir, gisel_ir_parameter(ir, outside, 1), GISEL_IR_BYVAL, pair);
    begin("calls", none);
    gisel_ir_set_attribute(ir, function, GISEL_IR_OPTNONE);
    gisel_ir_set_section(ir, function, "code");
    gisel_ir_block *next = gisel_ir_block_create(ir, function, "next");
    gisel_ir_block *pad = gisel_ir_block_create(ir, function, "pad");
    gisel_ir_block *end = gisel_ir_block_create(ir, function, "end");
    gisel_ir_value *byte =
        gisel_ir_call(ir, gisel_ir_named(ir, "outside"), VALUES(gisel_ir_int(ir, i8, -1), p, a));
    gisel_ir_call_indirect(ir, variadic, gisel_ir_cast(ir, GISEL_G_INTTOPTR, gisel_ir_int(ir, i32, 6), ptr),
                           VALUES(byte, p));
    gisel_ir_invoke(ir, function, VALUES(b, a, p), next, pad);
    gisel_ir_enter(ir, next);
    gisel_ir_value *assembly = gisel_ir_asm(ir, gisel_ir_function_type(ir, none, NULL, 0, false), "", "");
    gisel_ir_callbr(ir, assembly, NULL, 0, BLOCKS(end));
    gisel_ir_enter(ir, pad);
    gisel_ir_resume(ir, gisel_ir_landingpad(ir, gisel_ir_struct_type(ir, TYPES(ptr, i32), false), outside));
    gisel_ir_enter(ir, end);
    gisel_ir_ret(ir, NULL);
}

int main(void)
{
    gisel_context *context = gisel_context_create(NULL);
    ir = gisel_ir_create(context, "everything",
                         &(gisel_module_options){sizeof(gisel_module_options), "lanai"});
    none = gisel_ir_void_type(ir);
    i8 = gisel_ir_int_type(ir, 8);
    i32 = gisel_ir_int_type(ir, 32);
    i64 = gisel_ir_int_type(ir, 64);
    ptr = gisel_ir_pointer_type(ir, 0);
    pair = gisel_ir_struct_type(ir, TYPES(i8, i32), false);
    build_data();
    build_operations();
    gisel_ir_text(ir); /* Building may go on after this. */
    build_memory();
    build_control();
    build_calls();
    const char *text = gisel_ir_text(ir);
    int status = fputs(text ? text : gisel_context_error(context), stdout) < 0 || !text;
    gisel_ir_destroy(ir);
    gisel_context_destroy(context);
    return status;
}
