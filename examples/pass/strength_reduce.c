/* A pass of one's own, in a tool that tests it the way gisel's passes are tested:
 *
 *     strength-reduce TRIPLE FILE PASS...
 *
 * The pass turns a multiplication by a power of two into a shift. */
#define GISEL_SHORT_NAMES
#include <gisel/gisel.h>

#include <stdio.h>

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

static bool print(void *file, const void *bytes, size_t count)
{
    return fwrite(bytes, 1, count, file) == count;
}

int main(int argc, char **argv)
{
    gisel_context *context = argc >= 4 ? gisel_context_create(NULL) : NULL;
    if (!context) {
        (void)fputs("usage: strength-reduce TRIPLE FILE PASS...\n", stderr);
        return 1;
    }
    gisel_pipeline_options passes = {.size = sizeof passes, .is_empty = true, .verify = true};
    gisel_pipeline *pipeline = gisel_pipeline_create(context, &passes);
    bool ok = pipeline && gisel_pipeline_register(pipeline, "strength-reduce", strength_reduce, NULL);
    for (int i = 3; ok && i < argc; i++)
        ok = gisel_pipeline_add(pipeline, argv[i]);

    gisel_module_options target = {.size = sizeof target, .triple = argv[1]};
    gisel_module *module = ok ? gisel_module_read_file(context, argv[2], &target) : NULL;
    gisel_output output = {sizeof output, GISEL_FORMAT_SIMPLE_MIR, print, stdout};
    ok = module && gisel_pipeline_stream(pipeline, module, &output);
    if (!ok)
        (void)fputs(gisel_context_error(context), stderr);
    gisel_module_destroy(module);
    gisel_pipeline_destroy(pipeline);
    gisel_context_destroy(context);
    return ok ? 0 : 1;
}
