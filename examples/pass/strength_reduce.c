/* A pass of one's own, as a plug-in for gisel:
 *
 *     cc -shared -fPIC $(pkg-config --cflags gisel) strength_reduce.c -o strength-reduce.so
 *     gisel -load-pass-plugin=strength-reduce.so -run-pass=strength-reduce strength-reduce.mir -o -
 *
 * The pass turns a multiplication by a power of two into a shift. */
#define GISEL_SHORT_NAMES
#include <gisel/gisel.h>

static void reduce(gisel_function *function, gisel_instruction *multiply)
{
    gisel_register product = gisel_instruction_operand(multiply, 0).reg;
    gisel_register value = gisel_instruction_operand(multiply, 1).reg;
    int64_t factor, amount = 0;
    if (!gisel_register_constant(function, gisel_instruction_operand(multiply, 2).reg, &factor) ||
        factor <= 0 || (factor & (factor - 1)))
        return;
    while (factor >>= 1)
        amount++;
    gisel_type type = gisel_register_type(function, product);
    gisel_register sources[] = {value, gisel_instruction_constant(multiply, type, amount)};
    gisel_register_replace(function, product, gisel_instruction_compute(multiply, G_SHL, type, sources, 2));
}

static bool strength_reduce(void *user, gisel_function *function)
{
    (void)user;
    for (gisel_block *block = gisel_function_first_block(function); block; block = gisel_block_next(block))
        for (gisel_instruction *at = gisel_block_first_instruction(block); at;
             at = gisel_instruction_next(at))
            if (gisel_instruction_opcode(at) == G_MUL)
                reduce(function, at);
    gisel_function_erase_dead_code(function);
    return true;
}

gisel_plugin_function gisel_plugin;

/* Without -run-pass, the pass runs just after translation. */
bool gisel_plugin(gisel_pipeline *pipeline)
{
    return gisel_pipeline_register(pipeline, "strength-reduce", strength_reduce, NULL) &&
           gisel_pipeline_insert(pipeline, "strength-reduce", "prelegalizer-combiner");
}
