/* The time from no context at all to the machine code of a 50-instruction function, and back to nothing.
 *
 * usage: latency [RUNS]
 * For each target it prints a line: the triple, the bytes of code, and the median and the least of the
 * microseconds that one run takes. */
#include <gisel/gisel.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* A hash of an array of words. It has 1 instruction before the loop, 4 + 8 * ROUNDS + 4 in it, and 1 after.
 */
static void build_function(gisel_ir *ir)
{
    enum { ROUNDS = 5 };
    gisel_ir_type *i32 = gisel_ir_int_type(ir, 32), *parameters[] = {gisel_ir_pointer_type(ir, 0), i32};
    gisel_ir_value *f = gisel_ir_function(ir, "hash", gisel_ir_function_type(ir, i32, parameters, 2, false));
    gisel_ir_value *words = gisel_ir_parameter(ir, f, 0), *count = gisel_ir_parameter(ir, f, 1);
    gisel_ir_block *entry = gisel_ir_block_create(ir, f, NULL), *loop = gisel_ir_block_create(ir, f, NULL),
                   *end = gisel_ir_block_create(ir, f, NULL);
    gisel_ir_enter(ir, entry);
    gisel_ir_br(ir, loop);

    gisel_ir_enter(ir, loop);
    gisel_ir_value *index = gisel_ir_phi(ir, i32), *start = gisel_ir_phi(ir, i32), *hash = start;
    gisel_ir_value *place = gisel_ir_getelementptr(ir, i32, words, &index, 1);
    gisel_ir_value *word = gisel_ir_load(ir, i32, place);
    for (int round = 0; round < ROUNDS; round++) {
        gisel_ir_value *offset = gisel_ir_int(ir, i32, round + 1);
        gisel_ir_value *next = gisel_ir_load(ir, i32, gisel_ir_getelementptr(ir, i32, place, &offset, 1));
        hash = gisel_ir_binary(ir, GISEL_G_ADD, hash, next);
        hash = gisel_ir_binary(ir, GISEL_G_XOR, hash,
                               gisel_ir_binary(ir, GISEL_G_SHL, hash, gisel_ir_int(ir, i32, 7 + round)));
        hash = gisel_ir_binary(ir, GISEL_G_SUB, hash,
                               gisel_ir_binary(ir, GISEL_G_LSHR, hash, gisel_ir_int(ir, i32, 3 + round)));
        hash = gisel_ir_binary(ir, GISEL_G_XOR, hash, word);
    }
    gisel_ir_store(ir, hash, place);
    gisel_ir_value *next = gisel_ir_binary(ir, GISEL_G_ADD, index, gisel_ir_int(ir, i32, ROUNDS + 1));
    gisel_ir_br_if(ir, gisel_ir_compare(ir, GISEL_ICMP_ULT, next, count), loop, end);
    gisel_ir_add_incoming(ir, index, gisel_ir_zero(ir, i32), entry);
    gisel_ir_add_incoming(ir, index, next, loop);
    gisel_ir_add_incoming(ir, start, count, entry);
    gisel_ir_add_incoming(ir, start, hash, loop);

    gisel_ir_enter(ir, end);
    gisel_ir_ret(ir, hash);
}

/* Returns the bytes of code. */
static uint64_t compile(const char *triple)
{
    gisel_context *context = gisel_context_create(NULL);
    gisel_module_options options = {.size = sizeof options, .triple = triple};
    gisel_ir *ir = gisel_ir_create(context, "latency", &options);
    build_function(ir);
    gisel_module *module = gisel_ir_to_module(ir);
    gisel_code *code = gisel_module_compile(module, GISEL_FORMAT_ELF);
    if (!code) {
        (void)fputs(gisel_context_error(context), stderr);
        exit(1);
    }
    uint64_t size = gisel_code_find_symbol(code, "hash")->size;
    gisel_code_destroy(code);
    gisel_module_destroy(module);
    gisel_ir_destroy(ir);
    gisel_context_destroy(context);
    return size;
}

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int compare_times(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

int main(int argc, char **argv)
{
    static const char *const triples[] = {"bpfel", "lanai"};
    size_t runs = argc > 1 ? strtoul(argv[1], NULL, 10) : 2000;
    double *times = runs ? calloc(runs, sizeof *times) : NULL;
    if (!times) {
        (void)fputs("usage: latency [RUNS]\n", stderr);
        return 1;
    }
    for (size_t i = 0; i < sizeof triples / sizeof *triples; i++) {
        uint64_t size = 0;
        for (size_t run = 0; run < runs; run++) {
            double start = microseconds();
            size = compile(triples[i]);
            times[run] = microseconds() - start;
        }
        qsort(times, runs, sizeof *times, compare_times);
        printf("%s %llu %.1f %.1f\n", triples[i], (unsigned long long)size, times[runs / 2], times[0]);
    }
    free(times);
    return 0;
}
