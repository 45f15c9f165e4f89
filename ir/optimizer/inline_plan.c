/* Decides, once for a module, which functions are inlined, and which of those need no code of their own. The
 * result is in `is_inlined` and `is_dropped` of each IrGlobal.
 *
 * An `alwaysinline` function is inlined if it can be. So are small functions, and local ones that are called
 * once, but only in a module from a naive front end: an optimizer has made these choices already, and the
 * plan costs a second reading of every body. */
#include "ir/optimizer/optimize.h"
#include "ir/reader/read.h"

#include "mir/builder/calls.h"

/* The largest byval argument, in bytes. The copy is unrolled. */
enum { LARGEST_COPY = 4096 };

/* Each function of a call chain holds a copy of all the functions below it, so without a bound the work is
 * quadratic. */
enum { DEEPEST_INLINING = 64 };

enum {
    /* The cost of a function counts the instructions that will be left after promotion. */
    SMALL_COST = 40,
    MOST_COST_IF_CALLED_ONCE = 2000,
    MOST_STACK_BYTES = 256, /* That an inlined call may add to the caller's frame. */
    /* The copies have at most this many values for each value of the module, and LEAST_GROWTH more. */
    GROWTH_FACTOR = 4,
    LEAST_GROWTH = 1 << 14,
    /* The functions that are read to recognize a naive front end, and the bytes of their text. */
    MOST_SAMPLES = 3,
    SAMPLE_BYTES = 1 << 14,
    LONGEST_FIRST_LINE = 128,
};

/* A function in the call graph, indexed by its symbol. */
typedef struct CallGraphNode {
    /* The callee of each call that might be inlined and that the search has not finished yet. */
    ARRAY(Symbol *) callees;
    bool is_visited, is_on_stack;
    uint32_t depth; /* The longest chain of calls that is inlined into the function. */
    Symbol *caller; /* The parent in the depth-first search. */
    uint64_t call_count;
    uint64_t cost, value_count, stack_bytes; /* With those of the inlined callees. */
} CallGraphNode;

typedef struct InliningPlan {
    Module *module;
    Arena arena;
    CallGraphNode *nodes;
    const IrFunction *function; /* The function that was examined last. */
    uint64_t growth_left;
} InliningPlan;

static bool is_inlined(const Symbol *symbol)
{
    return symbol->ir && symbol->ir->is_inlined;
}

static bool is_always_inlined(const Symbol *symbol)
{
    return symbol->ir->prototype->attributes & IR_ALWAYS_INLINE;
}

Symbol *inlined_callee(const IrFunction *caller, const IrValue *value)
{
    if (value->opcode != IR_CALL || value->operands[0]->opcode != IR_GLOBAL)
        return NULL;
    Symbol *callee = value->operands[0]->symbol;
    bool fits = is_inlined(callee) && (is_always_inlined(callee) || !(caller->attributes & IR_OPTNONE)) &&
                !(value->prototype->attributes & (IR_NO_INLINE | IR_RETURNS_TWICE)) &&
                !ir_find_refusal(value->prototype->attribute_list) &&
                ir_same_function_type(value->prototype, callee->ir->prototype);
    return fits ? callee : NULL;
}

/* The linker may replace a weak body. The other attributes forbid inlining, ask for code around the body, or
 * have to reach the translator to be refused. */
static bool must_be_called(const Symbol *symbol)
{
    uint32_t attributes = symbol->ir->prototype->attributes;
    return (symbol->linkage == LINKAGE_WEAK && !(attributes & IR_ODR)) ||
           (attributes & (IR_NO_INLINE | IR_RETURNS_TWICE | IR_NAKED | IR_INSTRUMENTED | IR_PROBES_STACK)) ||
           ir_find_refusal(symbol->ir->attribute_list);
}

/* Without alwaysinline, a function keeps a section of its own, and stays replaceable by the dynamic linker if
 * the module asks for that. */
static bool may_choose_inlining(const Module *module, const Symbol *symbol)
{
    bool is_interposable = false;
    for (const IrAttribute *flag = module->ir->attribute_list; flag; flag = flag->next)
        is_interposable |= text_is(flag->key, "SemanticInterposition") && !text_is(flag->value, "0") &&
                           symbol->linkage == LINKAGE_EXTERNAL && symbol->visibility == VISIBILITY_DEFAULT;
    return !is_interposable && !symbol->section.length && !symbol->dont_call && !symbol->has_unknown_data &&
           !(symbol->ir->prototype->attributes & (IR_OPTNONE | IR_CONVERGENT | IR_NO_RETURN | IR_NO_MERGE));
}

static bool is_candidate(Module *module, const Symbol *symbol, bool is_naive)
{
    const IrGlobal *global = symbol->ir;
    if (!global || !global->body_offset ||
        !(is_always_inlined(symbol) || (is_naive && may_choose_inlining(module, symbol))) ||
        global->prototype->is_variadic || global->address_taken_blocks.count || must_be_called(symbol))
        return false;
    for (uint32_t i = 0; i < global->prototype->parameter_count; i++) {
        const IrParameter *parameter = &global->prototype->parameters[i];
        if ((parameter->passing & PASS_BY_VALUE) &&
            (!ir_lay_out(&module->ir->types, parameter->pointee,
                         (Location){module->ir_text, symbol->source_offset}) ||
             parameter->pointee->size > LARGEST_COPY))
            return false;
    }
    return true;
}

/* Whether the instruction can move to another function. Those that cannot depend on their function's frame or
 * personality. */
static bool can_move(const IrValue *value)
{
    if (calls_returns_twice(value) ||
        (value->opcode == IR_CALL && (value->prototype->attributes & IR_MUST_TAIL)))
        return false;
    return value->opcode == IR_ALLOCA ? ir_is_static_alloca(value)
                                      : value->opcode != IR_LANDINGPAD && value->opcode != IR_RESUME &&
                                            !ir_calls_intrinsic(value, "llvm.localescape");
}

/* Whether the instruction would see the difference, or its text may define a label. */
static bool depends_on_call(const IrValue *value)
{
    return ir_calls_intrinsic(value, "llvm.returnaddress") ||
           ir_calls_intrinsic(value, "llvm.frameaddress") ||
           (ir_is(value, IR_CALLS) && value->operands[0]->opcode == IR_INLINE_ASM);
}

static IrOptimizer optimizer_for_analysis(Module *module, IrFunction *function, Arena *scratch)
{
    return (IrOptimizer){NULL, module->context, &module->ir->types, function, scratch};
}

static bool is_free(const SsaVariables *variables, const IrValue *value)
{
    const AllocaInfo *object =
        address_of(variables, is_simple_access(value) ? accessed_pointer(value) : value).object;
    return (object && !object->escapes) || is_jump(value) || is_lifetime_marker(value);
}

/* Without lifetime markers the allocas of different calls cannot share a slot, so a small stack has no room
 * for any. */
static void measure(InliningPlan *plan, IrFunction *function, Arena *scratch)
{
    CallGraphNode *node = &plan->nodes[function->symbol->index];
    IrOptimizer o = optimizer_for_analysis(plan->module, function, scratch);
    SsaVariables variables;
    find_variables(&o, &variables);
    bool has_markers = false;
    for (uint32_t i = 0; i < function->order.count && !o.context->failed; i++) {
        for (const IrValue *value = function->order.items[i]->first; value; value = value->next) {
            const AllocaInfo *object =
                value->opcode == IR_ALLOCA ? address_of(&variables, value).object : NULL;
            if (object && (object->escapes || object->size > MOST_STACK_BYTES / 2))
                node->stack_bytes += MIN(object->size, MOST_STACK_BYTES + 1);
            node->cost += !is_free(&variables, value);
            has_markers |= is_lifetime_marker(value);
        }
    }
    if (node->stack_bytes && !has_markers && plan->module->target->has_small_stack)
        node->stack_bytes = MOST_STACK_BYTES + 1;
}

/* Adds the function's calls to the graph, and rules the function out if an instruction cannot move. */
static void examine(void *user, IrFunction *function, Arena *scratch)
{
    InliningPlan *plan = user;
    const Symbol *symbol = function->symbol;
    CallGraphNode *node = &plan->nodes[symbol->index];
    plan->function = function;
    node->value_count = function->value_count;
    plan->growth_left += GROWTH_FACTOR * node->value_count;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        for (const IrValue *value = function->blocks.items[i]->first; value; value = value->next) {
            if (is_inlined(symbol) &&
                (!can_move(value) || (!is_always_inlined(symbol) && depends_on_call(value))))
                symbol->ir->is_inlined = false;
            Symbol *callee = inlined_callee(function, value);
            if (callee && ARRAY_PUSH(&plan->arena, node->callees, callee))
                plan->nodes[callee->index].call_count++;
        }
    }
    if (is_inlined(symbol))
        measure(plan, function, scratch);
}

static bool is_inlined_call(void *user, const IrValue *instruction, Arena *scratch)
{
    (void)scratch;
    return inlined_callee(((InliningPlan *)user)->function, instruction) != NULL;
}

/* A dropped function is available_externally in printed IR, which must give the same plan. */
static bool is_worth_inlining(InliningPlan *plan, const Symbol *symbol)
{
    const CallGraphNode *node = &plan->nodes[symbol->index];
    bool is_moved = node->call_count == 1 &&
                    (has_local_linkage(symbol) || symbol->linkage == LINKAGE_AVAILABLE_EXTERNALLY);
    if (!node->call_count || node->cost > (is_moved ? MOST_COST_IF_CALLED_ONCE : SMALL_COST) ||
        node->stack_bytes > MOST_STACK_BYTES || node->value_count > plan->growth_left / node->call_count)
        return false;
    plan->growth_left -= node->call_count * node->value_count;
    return true;
}

/* The sums saturate, since alwaysinline functions can double at each level. */
static void add_callee(CallGraphNode *node, const CallGraphNode *called)
{
    node->depth = MAX(node->depth, called->depth + 1);
    node->cost = MIN(node->cost + called->cost, UINT32_MAX);
    node->value_count = MIN(node->value_count + called->value_count, UINT32_MAX);
    node->stack_bytes = MIN(node->stack_bytes + called->stack_bytes, UINT32_MAX);
}

/* A depth-first search decides on each function after its callees. Every cycle in the call graph has a back
 * edge, whose target is not inlined. Neither is a function whose inlined calls nest too deeply. */
static void choose_bottom_up(InliningPlan *plan, Symbol *root)
{
    for (Symbol *current = root; current;) {
        CallGraphNode *node = &plan->nodes[current->index];
        node->is_visited = true;
        node->is_on_stack = node->callees.count && is_inlined(current);
        if (!node->is_on_stack) {
            if (is_inlined(current) && !is_always_inlined(current))
                current->ir->is_inlined = is_worth_inlining(plan, current);
            current = node->caller;
            continue;
        }
        Symbol *callee = node->callees.items[node->callees.count - 1];
        CallGraphNode *called = &plan->nodes[callee->index];
        if (!called->is_visited) {
            called->caller = current;
            current = callee;
            continue;
        }
        node->callees.count--;
        if (called->is_on_stack || called->depth >= DEEPEST_INLINING)
            callee->ir->is_inlined = false;
        else if (is_inlined(callee))
            add_callee(node, called);
    }
}

static bool starts_with_alloca(const Module *module, const IrGlobal *global)
{
    const char *text = module->ir_text->text.data;
    uint32_t end = MIN(global->end_offset, global->body_offset + LONGEST_FIRST_LINE);
    for (uint32_t at = global->body_offset; at < end; at++)
        if (text[at] == 'a' && strncmp(text + at, "alloca ", strlen("alloca ")) == 0)
            return true;
    return false;
}

/* Shorter functions rank first, and among them those with parameters, which a naive front end copies to
 * allocas. */
static uint64_t rank_of(const Symbol *symbol)
{
    const IrGlobal *global = symbol->ir;
    uint64_t length = global->end_offset - global->body_offset;
    return (length + (global->prototype->parameter_count ? 0 : SAMPLE_BYTES)) << 32 | symbol->index;
}

/* LLVM's optimizer infers local_unnamed_addr for most functions, and no front end writes it. */
static bool shows_optimization(const Module *module, const IrGlobal *global)
{
    Text mark = TEXT("local_unnamed_addr ");
    return global->attributes_offset >= mark.length &&
           text_equal(
               (Text){module->ir_text->text.data + global->attributes_offset - mark.length, mark.length},
               mark);
}

/* The function with allocas that ranks next after `previous`, if it has at most `most_bytes`; else NULL. */
static Symbol *next_sample(const Module *module, const Symbol *previous, uint32_t most_bytes)
{
    Symbol *sample = NULL;
    uint32_t body_count = 0;
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        Symbol *symbol = module->symbols.items[i];
        const IrGlobal *global = symbol->ir;
        if (!global || !global->body_offset || symbol->is_optnone)
            continue;
        if (shows_optimization(module, global))
            return NULL;
        body_count++;
        if (global->end_offset - global->body_offset <= most_bytes &&
            (!previous || rank_of(symbol) > rank_of(previous)) &&
            (!sample || rank_of(symbol) < rank_of(sample)) && starts_with_alloca(module, global))
            sample = symbol;
    }
    return body_count > 1 ? sample : NULL;
}

/* An optimizer leaves no alloca that could be promoted. Only a few short functions are read to find one. */
static bool is_from_naive_front_end(Module *module)
{
    Symbol *sample = NULL;
    uint32_t bytes_left = SAMPLE_BYTES;
    bool is_naive = false;
    for (unsigned i = 0; i < MOST_SAMPLES && !is_naive && (sample = next_sample(module, sample, bytes_left));
         i++) {
        Arena scratch = arena_make(module->context);
        IrOptimizer o = optimizer_for_analysis(module, ir_read_function(module, sample, &scratch), &scratch);
        SsaVariables variables;
        is_naive = o.ir && find_variables(&o, &variables);
        arena_clear(&scratch);
        bytes_left = (bytes_left - (sample->ir->end_offset - sample->ir->body_offset)) / 2;
    }
    return is_naive;
}

static void examine_candidates(InliningPlan *plan, uint32_t count)
{
    for (uint32_t i = 0; i < count && !plan->module->context->failed; i++) {
        Symbol *symbol = plan->module->symbols.items[i];
        Arena scratch = arena_make(plan->module->context);
        IrFunction *function = is_inlined(symbol) ? ir_read_function(plan->module, symbol, &scratch) : NULL;
        if (function)
            examine(plan, function, &scratch);
        arena_clear(&scratch);
    }
}

/* Makes the plan. If some local function is inlined, returns for each symbol whether it has a use besides
 * inlined calls. Otherwise the result may be NULL. */
static const bool *make_plan(Module *module)
{
    IrModule *ir = module->ir;
    ir->has_inlining_plan = true;
    bool is_naive = is_from_naive_front_end(module), has_local = false;
    uint32_t count = module->symbols.count; /* Reading a body can add intrinsics. */
    for (uint32_t i = 0; i < count; i++) {
        Symbol *symbol = module->symbols.items[i];
        if (is_candidate(module, symbol, is_naive)) {
            symbol->ir->is_inlined = ir->has_inlined_functions = true;
            has_local |= has_local_linkage(symbol);
        }
    }
    InliningPlan plan = {module, arena_make(module->context), .growth_left = LEAST_GROWTH};
    plan.nodes = ir->has_inlined_functions ? ARENA_ARRAY(&plan.arena, CallGraphNode, count) : NULL;
    const bool *is_used = NULL;
    /* The budget for small functions grows with the size of all bodies, so a naive module is read whole. */
    if (plan.nodes && (is_naive || has_local))
        is_used = ir_find_used_symbols(module, is_naive ? NULL : is_inlined, examine, is_inlined_call, &plan);
    else if (plan.nodes)
        examine_candidates(&plan, count);
    for (uint32_t i = 0; plan.nodes && i < count; i++)
        if (!plan.nodes[i].is_visited)
            choose_bottom_up(&plan, module->symbols.items[i]);
    arena_clear(&plan.arena);
    return is_used;
}

bool plan_inlining(Module *module)
{
    if (!module->ir->has_inlining_plan)
        make_plan(module);
    return !module->context->failed;
}

/* The printed IR gets the new linkage too, so that neither llc nor gisel expects MIR for the function. */
static void drop_definition(Module *module, Symbol *symbol)
{
    uint32_t length = (uint32_t)strlen(symbol->linkage == LINKAGE_INTERNAL ? "internal" : "private");
    ARRAY_PUSH(&module->arena, module->ir_edits,
               (TextEdit){symbol->linkage_offset, length, TEXT("available_externally")});
    symbol->linkage = LINKAGE_AVAILABLE_EXTERNALLY;
    symbol->is_defined = false;
    symbol->ir->is_dropped = true;
}

bool ir_drop_inlined_functions(Module *module)
{
    const bool *is_used = module->optimization_level ? make_plan(module) : NULL;
    if (!is_used)
        return !module->context->failed;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < module->definitions.count; i++) {
        Symbol *symbol = module->definitions.items[i];
        if (is_inlined(symbol) && has_local_linkage(symbol) && !is_used[symbol->index])
            drop_definition(module, symbol);
        else
            module->definitions.items[kept++] = symbol;
    }
    module->definitions.count = kept;
    return !module->context->failed;
}
