/* Which `alwaysinline` functions can be inlined, and which of those need no code of their own. A module
 * without such a function costs one look at each symbol. */
#include "ir/optimizer/optimize.h"
#include "ir/reader/read.h"
#include "irtranslator/irtranslator.h"

#include "mir/builder/calls.h"

/* A byval argument is copied as one integer. */
enum { LARGEST_COPY = 4096 };

/* Each function of a chain holds a copy of all below it, so without a bound the work is quadratic. */
enum { DEEPEST_INLINING = 64 };

typedef struct Candidate {
    ARRAY(Symbol *) callees;
    bool is_visited, is_open;
    uint32_t depth; /* Of the calls that are inlined into this function. */
    Symbol *caller; /* While it is open in the search for cycles. */
} Candidate;

static bool is_inlined(const Symbol *symbol)
{
    return symbol->ir && symbol->ir->is_inlined;
}

Symbol *inlined_callee(const IrValue *value)
{
    if (value->opcode != IR_CALL || value->operands[0]->opcode != IR_GLOBAL)
        return NULL;
    Symbol *callee = value->operands[0]->symbol;
    bool fits = is_inlined(callee) && !(value->interface->attributes & (IR_NO_INLINE | IR_RETURNS_TWICE)) &&
                !ir_find_refusal(value->interface->attribute_list) &&
                ir_have_one_type(value->interface, callee->ir->interface);
    return fits ? callee : NULL;
}

/* The linker may replace a weak body. The other attributes ask for code around the body, or for a refusal. */
static bool must_be_called(const Symbol *symbol)
{
    uint32_t attributes = symbol->ir->interface->attributes;
    return (symbol->linkage == LINKAGE_WEAK && !(attributes & IR_ONE_DEFINITION)) ||
           (attributes & (IR_NO_INLINE | IR_RETURNS_TWICE | IR_NAKED | IR_INSTRUMENTED | IR_PROBES_STACK)) ||
           ir_find_refusal(symbol->ir->attribute_list);
}

static bool wants_inlining(Module *module, const Symbol *symbol)
{
    const IrGlobal *global = symbol->ir;
    if (!global || !global->body_offset || !(global->interface->attributes & IR_ALWAYS_INLINE) ||
        global->interface->is_variadic || global->taken_blocks.count || must_be_called(symbol))
        return false;
    for (uint32_t i = 0; i < global->interface->parameter_count; i++) {
        const IrParameter *parameter = &global->interface->parameters[i];
        if ((parameter->passing & PASS_BY_VALUE) &&
            (!ir_lay_out(&module->ir->types, parameter->pointee,
                         (Location){module->ir_text, symbol->source_offset}) ||
             parameter->pointee->size > LARGEST_COPY))
            return false;
    }
    return true;
}

/* These belong to the frame or the personality of the function that has them. */
static bool can_move(const IrValue *value)
{
    if (calls_returns_twice(value) ||
        (value->opcode == IR_CALL && (value->interface->attributes & IR_MUST_TAIL)))
        return false;
    return value->opcode == IR_ALLOCA ? ir_is_static_alloca(value)
                                      : value->opcode != IR_LANDING_PAD && value->opcode != IR_RESUME &&
                                            !calls_intrinsic(value, "llvm.localescape");
}

static void examine(Module *module, Symbol *symbol, Candidate *candidate, Arena *arena)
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

/* Each cycle has an edge back to a function that is still open in a depth-first search. That function stays a
 * call, and so does one whose inlined calls nest too deeply. */
static void break_cycles(Candidate *candidates, Symbol *root)
{
    for (Symbol *current = root; current;) {
        Candidate *candidate = &candidates[current->index];
        candidate->is_visited = true;
        candidate->is_open = candidate->callees.count && is_inlined(current);
        if (!candidate->is_open) {
            current = candidate->caller;
            continue;
        }
        Symbol *callee = candidate->callees.items[candidate->callees.count - 1];
        Candidate *called = &candidates[callee->index];
        if (!called->is_visited) {
            called->caller = current;
            current = callee;
            continue;
        }
        candidate->callees.count--;
        if (called->is_open || called->depth >= DEEPEST_INLINING)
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
            ir->inlines = true;
        }
    }
    Arena arena = arena_make(module->context);
    Candidate *candidates = ir->inlines ? ARENA_ARRAY(&arena, Candidate, count) : NULL;
    for (uint32_t i = 0; candidates && i < count && !module->context->failed; i++)
        if (is_inlined(module->symbols.items[i]))
            examine(module, module->symbols.items[i], &candidates[i], &arena);
    for (uint32_t i = 0; candidates && i < count; i++)
        if (!candidates[i].is_visited)
            break_cycles(candidates, module->symbols.items[i]);
    arena_clear(&arena);
    return !module->context->failed;
}

/* ---- Functions that are left without a use ---- */

typedef struct Uses {
    bool *is_used; /* By symbol index. */
    uint32_t count;
} Uses;

static bool is_droppable(const Symbol *symbol)
{
    return is_inlined(symbol) && (symbol->linkage == LINKAGE_INTERNAL || symbol->linkage == LINKAGE_PRIVATE);
}

static void mark_symbol(const Uses *uses, const Symbol *symbol)
{
    if (symbol && symbol->index < uses->count)
        uses->is_used[symbol->index] = true;
}

/* The reader has bounded the depth of constants. */
static void mark_operands(const Uses *uses, const IrValue *value)
{
    for (uint32_t i = inlined_callee(value) != NULL; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (operand->opcode == IR_GLOBAL)
            mark_symbol(uses, operand->symbol);
        else if (operand->is_constant)
            mark_operands(uses, operand);
    }
}

static void mark_uses_by(Module *module, Symbol *symbol, const Uses *uses)
{
    for (uint32_t i = 0; i < symbol->relocations.count; i++) {
        mark_symbol(uses, symbol->relocations.items[i].plus.symbol);
        mark_symbol(uses, symbol->relocations.items[i].minus.symbol);
    }
    Arena scratch = arena_make(module->context);
    const IrFunction *function = symbol->ir->body_offset ? ir_read_function(module, symbol, &scratch) : NULL;
    for (uint32_t i = 0; function && i < function->blocks.count; i++)
        for (const IrValue *value = function->blocks.items[i]->first; value; value = value->next)
            mark_operands(uses, value);
    arena_clear(&scratch);
}

/* The printed IR says so too, for llc and for whoever reads the MIR back. */
static void drop_definition(Module *module, Symbol *symbol)
{
    uint32_t length = (uint32_t)strlen(symbol->linkage == LINKAGE_INTERNAL ? "internal" : "private");
    ARRAY_PUSH(&module->arena, module->ir_edits,
               (TextEdit){symbol->linkage_offset, length, TEXT("available_externally")});
    symbol->linkage = LINKAGE_AVAILABLE_EXTERNALLY;
    symbol->is_defined = false;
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
    Uses uses = {ARENA_ARRAY(&module->arena, bool, module->symbols.count), module->symbols.count};
    for (uint32_t i = 0; i < uses.count && !module->context->failed; i++)
        mark_uses_by(module, module->symbols.items[i], &uses);
    if (module->context->failed)
        return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < module->definitions.count; i++) {
        Symbol *symbol = module->definitions.items[i];
        if (is_droppable(symbol) && !uses.is_used[symbol->index])
            drop_definition(module, symbol);
        else
            module->definitions.items[kept++] = symbol;
    }
    module->definitions.count = kept;
    return !module->context->failed;
}
