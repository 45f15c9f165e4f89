/* Calls each public function as a careless user might: with NULL, with the handles of another object or
 * context, with odd numbers and names, and after errors. Then it compiles and runs what is left. Nothing may
 * crash or leak, each failure needs a message, and no pass may make MIR that the verifier refuses.
 *
 * usage: careless FIRST-SEED ROUNDS [-v] */
#include "../harness/account.h"

#include <stdio.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(array) ((array)[below(COUNT_OF(array))])

enum { LONGEST_LIST = 3, MOST_CALLS = 4, MOST_KEPT = 32 };

typedef struct Pool {
    void *items[MOST_KEPT];
    size_t count;
} Pool;

/* One of each kind of object. Each is made when a call first wants it. */
typedef struct World {
    gisel_context *context;
    gisel_ir *ir;
    gisel_module *module;
    gisel_pipeline *pipeline;
    gisel_simulator *simulator;
    gisel_code *code;
    gisel_target *target;
    gisel_rules *rules;
    Pool ir_types, ir_values, ir_blocks, blocks, instructions, sets, predicates, mutations;
} World;

typedef struct Call {
    const char *name;
    bool (*run)(void);
} Call;

static const char PROGRAM[] =
    "@g = global i32 7\n"
    "define i32 @f(i32 %x) {\n"
    "entry:\n  %small = icmp slt i32 %x, 3\n  br i1 %small, label %more, label %end\n"
    "more:\n  %y = load i32, ptr @g\n  %z = mul i32 %y, %x\n  br label %end\n"
    "end:\n  %r = phi i32 [%x, %entry], [%z, %more]\n  ret i32 %r\n}\n"
    "define i32 @main() {\n  %r = call i32 @f(i32 2)\n  ret i32 %r\n}\n";

/* The second shares the first one's context, and the third has its own. */
static World worlds[3], *const home = worlds;
static Pool made_contexts, made_builders, made_modules, made_pipelines, made_codes, made_simulators,
    made_targets;
static Account account;
static uint64_t state;
static bool is_verbose;
static char story[256];

static size_t below(size_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(state >> 33) % limit;
}

static void require(bool holds, const char *what)
{
    if (!holds) {
        (void)fprintf(stderr, "%s: %s\n", story, what);
        exit(1);
    }
}

static void *keep(Pool *pool, const void *item)
{
    if (item) {
        require(pool->count < MOST_KEPT, "a pool is full");
        pool->items[pool->count++] = (void *)item;
    }
    return (void *)item;
}

/* The newest is the likeliest, so that calls build on each other. */
static void *draw(const Pool *pool)
{
    return !pool->count ? NULL : pool->items[below(4) ? below(pool->count) : pool->count - 1];
}

/* ---- Handles ---- */

static gisel_module_options sound_options(void)
{
    static const char *const triples[] = {"bpfel", "bpfeb", "lanai"};
    return (gisel_module_options){sizeof(gisel_module_options), ONE_OF(triples)};
}

static gisel_module *read_program(gisel_context *context)
{
    gisel_module_options options = sound_options();
    return keep(&made_modules, gisel_module_read(context, "program", PROGRAM, strlen(PROGRAM), &options));
}

static void make_ir(World *world)
{
    gisel_module_options options = sound_options();
    gisel_ir *ir = world->ir = keep(&made_builders, gisel_ir_create(world->context, "careless", &options));
    gisel_ir_type *i32 = gisel_ir_int_type(ir, 32), *pointer = gisel_ir_pointer_type(ir, 0);
    gisel_ir_type *types[] = {i32,
                              pointer,
                              gisel_ir_int_type(ir, 1),
                              gisel_ir_float_type(ir, 32),
                              gisel_ir_vector_type(ir, i32, 2),
                              gisel_ir_struct_type(ir, (gisel_ir_type *[]){i32, pointer}, 2, false),
                              gisel_ir_void_type(ir),
                              gisel_ir_function_type(ir, i32, &i32, 1, false)};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        keep(&world->ir_types, types[i]);
        if (i < 6)
            keep(&world->ir_values, gisel_ir_zero(ir, types[i]));
    }
    gisel_ir_value *other = keep(&world->ir_values, gisel_ir_function(ir, "g", types[7]));
    gisel_ir_enter(ir, keep(&world->ir_blocks, gisel_ir_block_create(ir, other, NULL)));
    gisel_ir_ret(ir, keep(&world->ir_values, gisel_ir_parameter(ir, other, 0)));
    gisel_ir_value *f = keep(&world->ir_values, gisel_ir_function(ir, "f", types[7]));
    gisel_ir_value *x = keep(&world->ir_values, gisel_ir_parameter(ir, f, 0));
    gisel_ir_block *entry = gisel_ir_block_create(ir, f, "entry"), *end = gisel_ir_block_create(ir, f, "end");
    gisel_ir_enter(ir, keep(&world->ir_blocks, entry));
    gisel_ir_enter(ir, keep(&world->ir_blocks, end));
    gisel_ir_ret(ir, x);
    gisel_ir_enter(ir, entry);
    gisel_ir_value *slot = keep(&world->ir_values, gisel_ir_alloca(ir, i32, NULL));
    keep(&world->ir_values, gisel_ir_store(ir, x, slot));
    keep(&world->ir_values, gisel_ir_load(ir, i32, slot));
    keep(&world->ir_values, gisel_ir_global(ir, "outside", i32));
    keep(&world->ir_values, gisel_ir_binary(ir, GISEL_G_ADD, x, x));
}

static void make_module(World *world)
{
    static const char *const stages[] = {"irtranslator", "irtranslator", "legalizer", "instruction-select",
                                         NULL};
    gisel_pipeline_options options = {sizeof options, .stop_after = ONE_OF(stages)};
    world->module = read_program(world->context);
    gisel_pipeline_run(keep(&made_pipelines, gisel_pipeline_create(world->context, &options)), world->module);
    gisel_block *block = gisel_function_first_block(gisel_module_function(world->module, 0));
    for (; block; block = gisel_block_next(block)) {
        keep(&world->blocks, block);
        for (gisel_instruction *at = gisel_block_first_instruction(block);
             at && world->instructions.count < MOST_KEPT - MOST_CALLS; at = gisel_instruction_next(at))
            keep(&world->instructions, at);
    }
}

static void make_rules(World *world)
{
    if (!world->module)
        make_module(world);
    gisel_rules *rules = world->rules = gisel_module_rules(world->module);
    gisel_rules_extend(rules);
    keep(&world->sets, gisel_rules_for(rules, GISEL_G_MUL));
    keep(&world->sets, gisel_rules_for(rules, GISEL_G_LOAD));
    keep(&world->predicates, gisel_is_scalar(rules, 0));
    keep(&world->mutations, gisel_change_to(rules, 0, GISEL_SCALAR(64)));
}

static void make_pipeline(World *world)
{
    world->pipeline = keep(&made_pipelines, gisel_pipeline_create(world->context, NULL));
}

static void make_code(World *world)
{
    world->code = keep(&made_codes, gisel_module_compile(read_program(world->context), GISEL_FORMAT_ELF));
}

static void make_simulator(World *world)
{
    gisel_simulator_options options = {sizeof options, .step_limit = 10000};
    world->simulator = keep(&made_simulators, gisel_simulator_create(world->context, &options));
    if (below(4))
        gisel_simulator_add_module(world->simulator, read_program(world->context));
}

static void make_target(World *world)
{
    world->target = keep(&made_targets, gisel_target_create(world->context, "mine", "e-p:32:32"));
    gisel_target_add_class(world->target, "gpr", "int", 32, "a b sp");
    gisel_target_add_instruction(world->target, "gpr = ADD gpr, gpr");
}

static World *any_world(void)
{
    return below(8) ? home : below(2) ? NULL : &worlds[1 + below(2)];
}

/* `handle` is an expression in `world`, for which `make` provides unless the world has its `part`. */
#define DEFINE_ANY(Type, name, part, handle) \
    static Type *any_##name(void)            \
    {                                        \
        World *world = any_world();          \
        if (world && !world->part)           \
            make_##part(world);              \
        return world ? (handle) : NULL;      \
    }

DEFINE_ANY(gisel_ir, ir, ir, world->ir)
DEFINE_ANY(gisel_ir_type, ir_type, ir, draw(&world->ir_types))
DEFINE_ANY(gisel_ir_value, ir_value, ir, draw(&world->ir_values))
DEFINE_ANY(gisel_ir_block, ir_block, ir, draw(&world->ir_blocks))
DEFINE_ANY(gisel_module, module, module, world->module)
DEFINE_ANY(gisel_function, function, module, gisel_block_function(draw(&world->blocks)))
DEFINE_ANY(gisel_block, block, module, draw(&world->blocks))
DEFINE_ANY(gisel_instruction, instruction, module, draw(&world->instructions))
DEFINE_ANY(gisel_rules, rules, rules, world->rules)
DEFINE_ANY(gisel_rule_set, rule_set, rules, draw(&world->sets))
DEFINE_ANY(const gisel_predicate, predicate, rules, draw(&world->predicates))
DEFINE_ANY(const gisel_mutation, mutation, rules, draw(&world->mutations))
DEFINE_ANY(gisel_pipeline, pipeline, pipeline, world->pipeline)
DEFINE_ANY(gisel_code, code, code, world->code)
DEFINE_ANY(const gisel_code_symbol, code_symbol, code, gisel_code_symbol_at(world->code, below(4)))
DEFINE_ANY(gisel_simulator, simulator, simulator, world->simulator)
DEFINE_ANY(gisel_target, target, target, world->target)

static gisel_context *any_context(void)
{
    World *world = any_world();
    return world ? world->context : NULL;
}

#define keep_context(item) keep(&made_contexts, item)
#define keep_ir(item) keep(&made_builders, item)
#define keep_module(item) keep(&made_modules, item)
#define keep_pipeline(item) keep(&made_pipelines, item)
#define keep_code(item) keep(&made_codes, item)
#define keep_simulator(item) keep(&made_simulators, item)
#define keep_target(item) keep(&made_targets, item)
#define keep_ir_type(item) keep(&home->ir_types, item)
#define keep_ir_value(item) keep(&home->ir_values, item)
#define keep_ir_block(item) keep(&home->ir_blocks, item)
#define keep_block(item) keep(&home->blocks, item)
#define keep_instruction(item) keep(&home->instructions, item)
#define keep_rule_set(item) keep(&home->sets, item)
#define keep_predicate(item) keep(&home->predicates, item)
#define keep_mutation(item) keep(&home->mutations, item)

/* ---- Plain values ---- */

static uint64_t any_number(void)
{
    static const uint64_t numbers[] = {8,         32, 33, 40, 64, 1 << 24, UINT32_MAX, (uint64_t)INT64_MIN,
                                       UINT64_MAX};
    return below(2) ? below(4) : below(2) ? below(20) : ONE_OF(numbers);
}

#define any_index() ((size_t)any_number())
#define any_double() ((double)any_number())
#define any_count() below(LONGEST_LIST + 1)
#define any_register() ((gisel_register)any_number())

/* Each is long enough for any count. */
static const char *any_char(void)
{
    static const char strings[][24] = {"",
                                       "f",
                                       "g",
                                       "main",
                                       "0",
                                       "t1",
                                       "a b\"\\\n",
                                       "\xff\xc3\xa9",
                                       "%s%n",
                                       ".text",
                                       ".Lf",
                                       "\1f",
                                       "llvm.ctpop",
                                       "llvm.memset",
                                       "llvm.used",
                                       "llvm.global_ctors",
                                       "legalizer",
                                       "regalloc",
                                       "G_ADD",
                                       "s32",
                                       "gpr",
                                       "int",
                                       "r1",
                                       "slt",
                                       "=r,r",
                                       "acquire",
                                       "int h(void *p)"};
    return below(12) ? ONE_OF(strings) : NULL;
}

static gisel_opcode any_opcode(void)
{
    static const gisel_opcode usual[] = {
        GISEL_G_ADD,      GISEL_G_FADD,          GISEL_G_ZEXT, GISEL_G_PTRTOINT, GISEL_G_BITCAST,
        GISEL_G_CONSTANT, GISEL_G_ICMP,          GISEL_G_LOAD, GISEL_G_BR,       GISEL_G_PHI,
        GISEL_COPY,       GISEL_G_ATOMICRMW_ADD, ~0U};
    return below(2) ? ONE_OF(usual) : (gisel_opcode)below(300) + (below(4) ? 0 : GISEL_FIRST_TARGET_OPCODE);
}

static gisel_type any_type(void)
{
    static const gisel_type types[] = {GISEL_SCALAR(1),
                                       GISEL_SCALAR(64),
                                       GISEL_SCALAR(0),
                                       GISEL_POINTER(0, 32),
                                       GISEL_VECTOR(2, GISEL_SCALAR(32)),
                                       GISEL_TYPE_OF(1),
                                       GISEL_NO_TYPE,
                                       32,
                                       UINT64_MAX};
    return below(2) ? GISEL_SCALAR(32) : ONE_OF(types);
}

static gisel_operand any_operand(void)
{
    gisel_operand operand = {(gisel_operand_kind)(below(2) ? 1 + below(2) : below(10))};
    operand.reg = any_register();
    operand.number = (int64_t)any_number();
    operand.block = any_block();
    operand.name = any_char();
    operand.is_implicit = !below(8);
    return operand;
}

#define DEFINE_LIST(Element, name, element)       \
    static Element const *any_##name##_list(void) \
    {                                             \
        static Element list[LONGEST_LIST];        \
        for (size_t i = 0; i < LONGEST_LIST; i++) \
            list[i] = (element);                  \
        return below(10) ? list : NULL;           \
    }

DEFINE_LIST(gisel_ir_type *, ir_type, any_ir_type())
DEFINE_LIST(gisel_ir_value *, ir_value, any_ir_value())
DEFINE_LIST(gisel_ir_block *, ir_block, any_ir_block())
DEFINE_LIST(const gisel_predicate *, predicate, any_predicate())
DEFINE_LIST(const char *, char, any_char())
DEFINE_LIST(uint64_t, uint64, any_number())
DEFINE_LIST(int64_t, int64, (int64_t)any_number())
DEFINE_LIST(gisel_type, type, any_type())
DEFINE_LIST(gisel_opcode, opcode, any_opcode())
DEFINE_LIST(gisel_operand, operand, any_operand())
DEFINE_LIST(gisel_register, register, any_register())
DEFINE_LIST(gisel_type_list, product, ((gisel_type_list){any_type_list(), 2}))
#define any_lists any_product_list

/* Zeros after a size, which is mostly right. */
static void *any_options(size_t size)
{
    static size_t spaces[4][32], turn;
    const size_t sizes[] = {size, size, size, size + 8, 0, sizeof(void *), 16, SIZE_MAX};
    size_t *space = memset(spaces[turn++ % COUNT_OF(spaces)], 0, sizeof *spaces);
    space[0] = ONE_OF(sizes);
    return below(8) ? space : NULL;
}

#define any_space() any_options(sizeof(gisel_run_result))

static const gisel_module_options *any_module_options(void)
{
    static gisel_module_options options;
    options = sound_options();
    switch (below(8)) {
    case 0: return any_options(sizeof options);
    case 1: options.triple = any_char(); break;
    case 2: options.cpu = any_char(); break;
    case 3: options.attributes = any_char(); break;
    case 4: options.optimization = (gisel_optimization)any_number(); break;
    case 5: options.target = any_target(); break;
    default: break;
    }
    return &options;
}

/* ---- Callbacks ---- */

static bool discard(void *user, const void *bytes, size_t count)
{
    (void)user, (void)bytes, (void)count;
    return below(8);
}

static const gisel_output *any_output(void)
{
    static gisel_output output;
    output = (gisel_output){sizeof output, (gisel_format)below(6), discard};
    return below(4) ? &output : any_options(sizeof output);
}

/* Each is NULL, or a function that returns `answer`. */
#define DEFINE_CALLBACK(Result, name, answer, ...)              \
    static Result some_##name(UNUSED void *user, __VA_ARGS__)   \
    {                                                           \
        return answer;                                          \
    }                                                           \
    static gisel_##name##_function *any_##name##_function(void) \
    {                                                           \
        return below(4) ? some_##name : NULL;                   \
    }
#define UNUSED __attribute__((unused))

DEFINE_CALLBACK(bool, pass, below(2), UNUSED gisel_function *function)
DEFINE_CALLBACK(bool, action, below(2), UNUSED gisel_instruction *instruction)
DEFINE_CALLBACK(bool, predicate, true, UNUSED const gisel_query *query)
DEFINE_CALLBACK(gisel_type, mutation, any_type(), UNUSED const gisel_query *query, UNUSED unsigned *index)
DEFINE_CALLBACK(int64_t, host, 0, UNUSED gisel_simulator *simulator, UNUSED const int64_t *arguments)
DEFINE_CALLBACK(void, rules, , UNUSED gisel_rules *rules)

#include "calls.inc"

/* ---- A trial ---- */

static void require_message(const World *world, const char *when)
{
    const char *error = gisel_context_error(world->context);
    require(error && strstr(error, "error: ") && !strstr(error, "(null)"), "a failure has no message");
    if (is_verbose)
        printf("%s [%s] %.*s\n", story, when, (int)strcspn(error, "\n"), error);
}

static void compile_and_run(World *world, gisel_module *module)
{
    gisel_pipeline_options passes = {sizeof passes, .verify = true};
    gisel_pipeline *pipeline = keep(&made_pipelines, gisel_pipeline_create(world->context, &passes));
    if (!gisel_pipeline_run(pipeline, module)) {
        require_message(world, "passes");
        const char *error = gisel_context_error(world->context);
        require(!strstr(error, "; after ") || strstr(story, "gisel_register_constrain"), error);
        require(!keep(&made_codes, gisel_module_compile(module, GISEL_FORMAT_ELF)),
                "a module works after it failed");
        return;
    }
    gisel_run_options run = {sizeof run, "f", (const char *[]){"2"}, 1, .step_limit = 10000};
    if (!gisel_module_run(module, &run, NULL))
        require_message(world, "run");
}

static void finish(World *world)
{
    if (world->module)
        compile_and_run(world, world->module);
    if (!world->ir)
        return;
    if (gisel_ir_current_block(world->ir))
        gisel_ir_ret(world->ir, gisel_ir_zero(world->ir, gisel_ir_int_type(world->ir, 32)));
    gisel_module *module = keep(&made_modules, gisel_ir_to_module(world->ir));
    if (module)
        compile_and_run(world, module);
    else
        require_message(world, "build");
}

#define DESTROY_ALL(pool, destroy) \
    while ((pool).count)           \
    destroy((pool).items[--(pool).count])

/* The calls after the first are mostly its neighbours in the header, which work on the same objects. */
static void try_calls(size_t first, uint64_t seed)
{
    state = seed * COUNT_OF(calls) + first;
    memset(worlds, 0, sizeof worlds);
    worlds[0].context = worlds[1].context = keep(&made_contexts, counted_context(&account));
    worlds[2].context = keep(&made_contexts, counted_context(&account));
    size_t length = (size_t)snprintf(story, sizeof story, "seed %llu:", (unsigned long long)seed);
    for (size_t i = 0, count = 1 + below(MOST_CALLS); i < count; i++) {
        const Call *call = &calls[i ? (first + COUNT_OF(calls) + below(21) - 10) % COUNT_OF(calls) : first];
        length += (size_t)snprintf(story + length, sizeof story - length, " %.50s", call->name);
        if (is_verbose)
            puts(story), (void)fflush(stdout);
        /* An object that has failed before may now fail in silence. */
        if (call->run() && !i)
            require_message(gisel_context_error(home->context) ? home : &worlds[2], "call");
    }
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        finish(&worlds[i]);
    DESTROY_ALL(made_simulators, gisel_simulator_destroy);
    DESTROY_ALL(made_codes, gisel_code_destroy);
    DESTROY_ALL(made_pipelines, gisel_pipeline_destroy);
    DESTROY_ALL(made_modules, gisel_module_destroy);
    DESTROY_ALL(made_builders, gisel_ir_destroy);
    DESTROY_ALL(made_targets, gisel_target_destroy);
    DESTROY_ALL(made_contexts, gisel_context_destroy);
    require(!account.live, "memory has leaked");
}

int main(int argc, char **argv)
{
    require(argc >= 3, "usage: careless FIRST-SEED ROUNDS [-v]");
    uint64_t first = strtoull(argv[1], NULL, 10), rounds = strtoull(argv[2], NULL, 10);
    is_verbose = argc > 3;
    for (uint64_t seed = first; seed < first + rounds; seed++)
        for (size_t i = 0; i < COUNT_OF(calls); i++)
            try_calls(i, seed);
    printf("%zu functions\n", COUNT_OF(calls));
    return 0;
}
