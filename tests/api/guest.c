/* gisel as a guest in someone else's process.
 *
 *   guest threads            separate contexts give the same results side by side; for TSan to watch
 *   guest allocations STEP   every STEPth allocation fails in turn, alone and with all after it
 *   guest growth COUNT       one context makes this many compilations, and ends no larger than it began */
#include <gisel/gisel.h>

#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, TRIPLES = 3 };

static const char *const triples[TRIPLES] = {"bpfel", "bpfeb", "lanai"};

static void require(bool holds, const char *what)
{
    if (!holds) {
        (void)fprintf(stderr, "guest: %s\n", what);
        exit(1);
    }
}

/* ---- A host that counts bytes ---- */

typedef struct Host {
    size_t made, live, peak;
    size_t first_refused, last_refused; /* Allocations count from 1. */
} Host;

typedef union Header {
    size_t size;
    max_align_t alignment;
} Header;

static void *allocate(void *user, size_t size)
{
    Host *host = user;
    bool is_refused = ++host->made >= host->first_refused && host->made <= host->last_refused;
    Header *header = is_refused ? NULL : malloc(sizeof *header + size);
    if (!header)
        return NULL;
    host->live += header->size = size;
    host->peak = host->live > host->peak ? host->live : host->peak;
    return header + 1;
}

static void release(void *user, void *memory)
{
    Header *header = (Header *)memory - 1;
    ((Host *)user)->live -= header->size;
    free(header);
}

static gisel_context *create_context(Host *host)
{
    gisel_context_options options = {
        .size = sizeof options, .user = host, .allocate = allocate, .release = release};
    return gisel_context_create(&options);
}

/* ---- The work ---- */

static gisel_ir_value *begin_function(gisel_ir *ir, const char *name, gisel_ir_type *type)
{
    gisel_ir_value *function = gisel_ir_function(ir, name, gisel_ir_function_type(ir, type, &type, 1, false));
    gisel_ir_enter(ir, gisel_ir_block_create(ir, function, NULL));
    return function;
}

/* f(n) adds up show(i * i / 3) for i from n down to 1, in naive style and in 64 bits. The loop's body is
 * copied often, so that each arena needs several chunks. */
static void build_sum(gisel_ir *ir)
{
    enum { COPIES = 12 };
    gisel_ir_type *i64 = gisel_ir_int_type(ir, 64);
    gisel_ir_value *show = gisel_ir_function(ir, "show", gisel_ir_function_type(ir, i64, &i64, 1, false));
    gisel_ir_set_location(ir, "sum.src", 1, 1);
    gisel_ir_value *term = begin_function(ir, "term", i64), *i = gisel_ir_parameter(ir, term, 0);
    gisel_ir_set_attribute(ir, term, GISEL_IR_ALWAYSINLINE);
    gisel_ir_value *square = gisel_ir_binary(ir, GISEL_G_MUL, i, i);
    gisel_ir_ret(ir, gisel_ir_binary(ir, GISEL_G_UDIV, square, gisel_ir_int(ir, i64, 3)));

    gisel_ir_value *f = begin_function(ir, "f", i64), *zero = gisel_ir_zero(ir, i64);
    gisel_ir_value *sum = gisel_ir_global(ir, "sum", i64), *counter = gisel_ir_alloca(ir, i64, NULL);
    gisel_ir_set_initializer(ir, sum, zero);
    gisel_ir_store(ir, gisel_ir_parameter(ir, f, 0), counter);
    gisel_ir_block *start = gisel_ir_block_create(ir, f, "loop"), *end = gisel_ir_block_create(ir, f, "end");
    gisel_ir_br(ir, start);
    gisel_ir_enter(ir, start);
    for (unsigned copy = 1; copy <= COPIES; copy++) {
        gisel_ir_set_location(ir, "sum.src", 1 + copy, 1);
        i = gisel_ir_load(ir, i64, counter);
        gisel_ir_value *next = gisel_ir_call(ir, term, &i, 1);
        next = gisel_ir_call(ir, show, &next, 1);
        gisel_ir_store(ir, gisel_ir_binary(ir, GISEL_G_ADD, gisel_ir_load(ir, i64, sum), next), sum);
        i = gisel_ir_binary(ir, GISEL_G_SUB, i, gisel_ir_int(ir, i64, 1));
        gisel_ir_store(ir, i, counter);
        gisel_ir_block *more = copy < COPIES ? gisel_ir_block_create(ir, f, NULL) : start;
        gisel_ir_br_if(ir, gisel_ir_compare(ir, GISEL_ICMP_EQ, i, zero), end, more);
        gisel_ir_enter(ir, copy < COPIES ? more : end);
    }
    gisel_ir_ret(ir, gisel_ir_load(ir, i64, sum));
}

static int64_t show(void *user, gisel_simulator *simulator, const int64_t *arguments)
{
    (void)user, (void)simulator;
    return arguments[0];
}

static bool add_dead_constant(void *user, gisel_function *function)
{
    (void)user;
    gisel_instruction *last = gisel_block_last_instruction(gisel_function_first_block(function));
    return gisel_instruction_constant(last, GISEL_SCALAR(32), 1) &&
           gisel_function_text(function, GISEL_VIEW_DOT);
}

static bool hash_bytes(void *hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *(uint64_t *)hash = *(uint64_t *)hash * 31 + ((const uint8_t *)bytes)[i];
    return true;
}

/* Goes through the builder, a rule file, a pass of one's own, each output, the MIR reader and the simulator.
 * Returns a hash of the output, or 0 after a failure. */
static uint64_t work(gisel_context *context, const char *triple)
{
    static const char RULES[] = "sets:\n- ops: [G_CTPOP]\n  rules: [lower]\n";
    char rules[sizeof RULES + 20];
    (void)snprintf(rules, sizeof rules, "extends: %s\n%s", triple, RULES);
    gisel_module_options options = {.size = sizeof options, .triple = triple};
    gisel_pipeline_options passes = {.size = sizeof passes, .stop_after = "legalizer", .verify = true};
    gisel_ir *ir = gisel_ir_create(context, "sum", &options);
    build_sum(ir);
    gisel_module *module = gisel_ir_to_module(ir), *reread = NULL;
    gisel_pipeline *pipeline = NULL;
    gisel_code *code = NULL;
    gisel_simulator *simulator = NULL;
    uint64_t hash = 1;
    gisel_output assembly = {sizeof assembly, GISEL_FORMAT_ASSEMBLY, hash_bytes, &hash};
    const char *file = NULL;
    size_t size = 0;
    int64_t result = 0;
    bool has_run =
        gisel_rules_read(gisel_module_rules(module), "rules", rules, strlen(rules)) &&
        (pipeline = gisel_pipeline_create(context, &passes)) &&
        gisel_pipeline_register(pipeline, "mine", add_dead_constant, NULL) &&
        gisel_pipeline_add(pipeline, "mine") && gisel_pipeline_run(pipeline, module) &&
        (code = gisel_module_compile(module, GISEL_FORMAT_MIR)) && (file = gisel_code_file(code, &size)) &&
        (reread = gisel_module_read(context, "sum.mir", file, size, NULL)) &&
        gisel_module_write(reread, &assembly) && (simulator = gisel_simulator_create(context, NULL)) &&
        gisel_simulator_add_module(simulator, reread) &&
        gisel_simulator_define(simulator, "show", 1, show, NULL) &&
        gisel_simulator_call(simulator, "f", &(int64_t){20}, 1, &result);
    require(!has_run || result == 952, "the result is wrong");
    gisel_simulator_destroy(simulator);
    gisel_module_destroy(reread);
    gisel_code_destroy(code);
    gisel_pipeline_destroy(pipeline);
    gisel_module_destroy(module);
    gisel_ir_destroy(ir);
    return has_run ? hash : 0;
}

/* ---- The three tests ---- */

static void *work_on_all_targets(void *hashes)
{
    gisel_context *context = gisel_context_create(NULL);
    for (size_t i = 0; i < TRIPLES; i++) {
        ((uint64_t *)hashes)[i] = work(context, triples[i]);
        require(((uint64_t *)hashes)[i], gisel_context_error(context));
    }
    gisel_context_destroy(context);
    return NULL;
}

/* The threads come first, so that they would race for anything that is set up on first use. */
static void test_threads(void)
{
    pthread_t threads[THREADS];
    uint64_t hashes[THREADS][TRIPLES], alone[TRIPLES];
    for (size_t i = 0; i < THREADS; i++)
        require(!pthread_create(&threads[i], NULL, work_on_all_targets, hashes[i]), "cannot start a thread");
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    work_on_all_targets(alone);
    for (size_t i = 0; i < THREADS; i++)
        require(memcmp(hashes[i], alone, sizeof alone) == 0, "a thread got other output");
    printf("%d threads agree\n", THREADS);
}

/* False if the work needs fewer allocations than that. */
static bool refuse(const char *triple, uint64_t hash, size_t first, size_t last)
{
    Host host = {.first_refused = first, .last_refused = last};
    gisel_context *context = create_context(&host);
    bool has_failed = !work(context, triple), has_refused = host.made >= first;
    require(has_failed == has_refused, "a failed allocation went unnoticed");
    if (has_failed && context) {
        require(strstr(gisel_context_error(context), "out of memory"), gisel_context_error(context));
        host.last_refused = 0;
        require(first != last || work(context, triple) == hash, "the context is not as good as before");
    }
    gisel_context_destroy(context);
    require(!host.live, "memory has leaked");
    return has_refused;
}

static void test_allocations(size_t step)
{
    uint64_t hashes[TRIPLES];
    work_on_all_targets(hashes);
    for (size_t i = 1; i < TRIPLES; i++) {
        size_t count = 0;
        for (size_t index = 1; refuse(triples[i], hashes[i], index, index); index += step)
            count += refuse(triples[i], hashes[i], index, SIZE_MAX);
        printf("%s: %zu allocations refused\n", triples[i], count);
    }
}

/* Each has a name and a constant of its own, so that any table of them would grow. Every tenth is refused. */
static void compile_small(gisel_context *context, unsigned number)
{
    char name[16];
    (void)snprintf(name, sizeof name, "f%07u", number);
    gisel_module_options options = {.size = sizeof options, .triple = triples[number % TRIPLES]};
    gisel_ir *ir = gisel_ir_create(context, name, &options);
    gisel_ir_type *i32 = gisel_ir_int_type(ir, 32);
    gisel_ir_value *x = gisel_ir_parameter(ir, begin_function(ir, name, i32), 0);
    gisel_ir_ret(
        ir, gisel_ir_binary(ir, number % 10 ? GISEL_G_ADD : GISEL_G_FADD, x, gisel_ir_int(ir, i32, number)));
    gisel_module *module = gisel_ir_to_module(ir);
    gisel_code *code = gisel_module_compile(module, GISEL_FORMAT_ELF);
    require(!gisel_code_find_symbol(code, name) == !(number % 10), "a compilation has the wrong outcome");
    gisel_code_destroy(code);
    gisel_module_destroy(module);
    gisel_ir_destroy(ir);
}

static void test_growth(unsigned count)
{
    enum { WARM_UP = 30 };
    Host host = {0};
    gisel_context *context = create_context(&host);
    for (unsigned i = 0; i < WARM_UP; i++)
        compile_small(context, 1000000 + i);
    Host warm = host;
    for (unsigned i = 0; i < count; i++)
        compile_small(context, i);
    printf("%u compilations: %zu bytes held before and %zu after; the peak was %zu and is %zu\n", count,
           warm.live, host.live, warm.peak, host.peak);
    require(host.live <= warm.live && host.peak <= warm.peak, "the context has grown");
    gisel_context_destroy(context);
}

int main(int argc, char **argv)
{
    unsigned number = argc == 3 ? (unsigned)strtoul(argv[2], NULL, 10) : 0;
    if (argc == 2 && strcmp(argv[1], "threads") == 0)
        test_threads();
    else if (number && strcmp(argv[1], "allocations") == 0)
        test_allocations(number);
    else if (number && strcmp(argv[1], "growth") == 0)
        test_growth(number);
    else
        require(false, "usage: guest threads | allocations STEP | growth COUNT");
    return 0;
}
