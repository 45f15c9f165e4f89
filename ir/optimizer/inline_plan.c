/* Decides, once for a module, which `alwaysinline` functions can be inlined, and which of those need no code
 * of their own. The result is in `is_inlined` and `is_dropped` of each IrGlobal. A module without such a
 * function costs one look at each symbol. */
#include "ir/optimizer/optimize.h"
#include "ir/reader/read.h"

#include "mir/builder/calls.h"

/* The largest byval argument, in bytes. The copy is made through one integer, whose width has a limit. */
enum { LARGEST_COPY = 4096 };

/* Each function of a call chain holds a copy of all the functions below it, so without a bound the work is
 * quadratic. */
enum { DEEPEST_INLINING = 64 };

/* An alwaysinline function in the call graph, indexed by its symbol. */
typedef struct CallGraphNode {
    ARRAY(Symbol *) callees; /* The alwaysinline callees that the search has yet to finish. */
    bool is_visited, is_on_stack;
    uint32_t depth; /* The longest chain of calls that is inlined into the function. */
    Symbol *caller; /* The parent in the depth-first search. */
} CallGraphNode;

static bool is_inlined(const Symbol *symbol)
{
    return symbol->ir && symbol->ir->is_inlined;
}

Symbol *inlined_callee(const IrValue *value)
{
    if (value->opcode != IR_CALL || value->operands[0]->opcode != IR_GLOBAL)
        return NULL;
    Symbol *callee = value->operands[0]->symbol;
    bool fits = is_inlined(callee) && !(value->prototype->attributes & (IR_NO_INLINE | IR_RETURNS_TWICE)) &&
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

static bool wants_inlining(Module *module, const Symbol *symbol)
{
    const IrGlobal *global = symbol->ir;
    if (!global || !global->body_offset || !(global->prototype->attributes & IR_ALWAYS_INLINE) ||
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

/* Reads the body, collects its inlined callees, and rules the function out if an instruction cannot move. */
static void examine(Module *module, Symbol *symbol, CallGraphNode *candidate, Arena *arena)
{
    Arena scratch = arena_make(module->context);
    const IrFunction *function = ir_read_function(module, symbol, &scratch);
    for (uint32_t i = 0; function && i < function->blocks.count; i++) {
        for (const IrValue *value = function->blocks.items[i]->first; value; value = value->next) {
            if (!can_move(value))
                symbol->ir->is_inlined = false;
            if (inlined_callee(value))
                ARRAY_PUSH(arena, candidate->callees, inlined_callee(value));
        }
    }
    arena_clear(&scratch);
}

/* Every cycle in the call graph has a back edge in a depth-first search. The target of that edge is not
 * inlined, and neither is a function whose inlined calls nest too deeply. */
static void break_cycles(CallGraphNode *candidates, Symbol *root)
{
    for (Symbol *current = root; current;) {
        CallGraphNode *candidate = &candidates[current->index];
        candidate->is_visited = true;
        candidate->is_on_stack = candidate->callees.count && is_inlined(current);
        if (!candidate->is_on_stack) {
            current = candidate->caller;
            continue;
        }
        Symbol *callee = candidate->callees.items[candidate->callees.count - 1];
        CallGraphNode *called = &candidates[callee->index];
        if (!called->is_visited) {
            called->caller = current;
            current = callee;
            continue;
        }
        candidate->callees.count--;
        if (called->is_on_stack || called->depth >= DEEPEST_INLINING)
            callee->ir->is_inlined = false;
        else if (is_inlined(callee))
            candidate->depth = MAX(candidate->depth, called->depth + 1);
    }
}

bool plan_inlining(Module *module)
{
    IrModule *ir = module->ir;
    if (ir->has_inlining_plan)
        return true;
    ir->has_inlining_plan = true;
    uint32_t count = module->symbols.count; /* Reading a body can add intrinsics. */
    for (uint32_t i = 0; i < count; i++) {
        if (wants_inlining(module, module->symbols.items[i])) {
            module->symbols.items[i]->ir->is_inlined = true;
            ir->has_inlined_functions = true;
        }
    }
    Arena arena = arena_make(module->context);
    CallGraphNode *candidates = ir->has_inlined_functions ? ARENA_ARRAY(&arena, CallGraphNode, count) : NULL;
    for (uint32_t i = 0; candidates && i < count && !module->context->failed; i++)
        if (is_inlined(module->symbols.items[i]))
            examine(module, module->symbols.items[i], &candidates[i], &arena);
    for (uint32_t i = 0; candidates && i < count; i++)
        if (!candidates[i].is_visited)
            break_cycles(candidates, module->symbols.items[i]);
    arena_clear(&arena);
    return !module->context->failed;
}

static bool is_droppable(const Symbol *symbol)
{
    return is_inlined(symbol) && ir_has_local_linkage(symbol);
}

static bool is_inlined_call(void *user, const IrValue *instruction, Arena *scratch)
{
    (void)user;
    (void)scratch;
    return inlined_callee(instruction) != NULL;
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
    bool has_any = false;
    if (!module->optimization_level || !plan_inlining(module))
        return !module->context->failed;
    for (uint32_t i = 0; i < module->definitions.count; i++)
        has_any |= is_droppable(module->definitions.items[i]);
    if (!has_any)
        return true;
    const bool *is_used = ir_find_used_symbols(module, is_inlined_call, NULL);
    if (!is_used)
        return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < module->definitions.count; i++) {
        Symbol *symbol = module->definitions.items[i];
        if (is_droppable(symbol) && !is_used[symbol->index])
            drop_definition(module, symbol);
        else
            module->definitions.items[kept++] = symbol;
    }
    module->definitions.count = kept;
    return !module->context->failed;
}
