/* Prints the IR of a program that uses every call of <gisel/bpf.h>. */
#include <gisel/gisel.h>

#include <stdio.h>

/* From <linux/bpf.h>. */
enum { HASH = 1, ARRAY = 2, ARRAY_OF_MAPS = 12, RING_BUFFER = 27, NO_PREALLOCATION = 1, MAP_LOOKUP = 1 };

static gisel_ir_value *declare_maps(gisel_ir *ir)
{
    gisel_ir_type *i32 = gisel_ir_int_type(ir, 32);
    gisel_ir_type *fields[] = {i32, gisel_ir_array_type(ir, gisel_ir_int_type(ir, 16), 3),
                               gisel_ir_float_type(ir, 64)};
    gisel_bpf_map_options flows = {sizeof flows,     HASH, 1024,
                                   NO_PREALLOCATION, i32,  gisel_ir_struct_type(ir, fields, 3, false)};
    gisel_bpf_map_options inner = {sizeof inner, ARRAY, 4, .key = i32, .value = i32};
    gisel_bpf_map_options outer = {sizeof outer, ARRAY_OF_MAPS, 2, .key = i32, .inner_map = &inner};
    gisel_bpf_map(ir, "events", &(gisel_bpf_map_options){sizeof outer, RING_BUFFER, 65536});
    gisel_bpf_map(ir, "tables", &outer);
    return gisel_bpf_map(ir, "flows", &flows);
}

/* The builder knows no C type for this one. */
static gisel_ir_value *define_twice(gisel_ir *ir)
{
    gisel_ir_type *i32 = gisel_ir_int_type(ir, 32);
    gisel_ir_value *function =
        gisel_ir_function(ir, "twice", gisel_ir_function_type(ir, i32, &i32, 1, false));
    gisel_ir_enter(ir, gisel_ir_block_create(ir, function, NULL));
    gisel_ir_value *number = gisel_ir_parameter(ir, function, 0);
    gisel_ir_ret(ir, gisel_ir_binary(ir, GISEL_G_ADD, number, number));
    return function;
}

static void build(gisel_ir *ir)
{
    gisel_ir_type *i32 = gisel_ir_int_type(ir, 32);
    gisel_bpf_set_license(ir, "GPL");
    gisel_ir_value *flows = declare_maps(ir);
    gisel_ir_value *cast = gisel_bpf_kfunc(ir, "void *bpf_cast_to_kern_ctx(void *context)");
    gisel_bpf_kfunc(ir, "void never_called(struct task_struct *task)");
    gisel_ir_set_location(ir, "filter.toy", 3, 1);
    gisel_ir_value *twice = define_twice(ir);

    gisel_ir_set_location(ir, "filter.toy", 7, 5);
    gisel_ir_value *program = gisel_bpf_function(ir, "int filter(struct __sk_buff *packet)", "tc");
    gisel_ir_enter(ir, gisel_ir_block_create(ir, program, NULL));
    gisel_ir_value *packet = gisel_ir_parameter(ir, program, 0), *key = gisel_ir_alloca(ir, i32, NULL);
    gisel_ir_call(ir, cast, &packet, 1);
    gisel_ir_value *length = gisel_ir_load(ir, i32, packet);
    gisel_ir_store(ir, length, key);
    gisel_bpf_call_helper(ir, MAP_LOOKUP, gisel_ir_pointer_type(ir, 0), (gisel_ir_value *[]){flows, key}, 2);
    gisel_ir_ret(ir, gisel_ir_call(ir, twice, &length, 1));
}

int main(void)
{
    gisel_context *context = gisel_context_create(NULL);
    gisel_ir *ir =
        gisel_ir_create(context, "api", &(gisel_module_options){sizeof(gisel_module_options), "bpfel"});
    build(ir);
    const char *text = gisel_ir_text(ir);
    puts(text ? text : gisel_context_error(context));
    gisel_ir_destroy(ir);
    gisel_context_destroy(context);
    return !text;
}
