/* Holds allocated code to its ledger.
 *
 * Each block is run once on symbols: a place holds a token, or whatever some place held when the block was
 * entered. An operand that finds the latter passes its claim to the predecessors, and they to theirs, until
 * it meets a token. On its way through the block of a PHI, the claim turns to the PHI's argument. */
#include "codegen/regalloc/value_numbers.h"
#include "mir/analysis/control_flow.h"
#include "mir/builder/calls.h"
#include "mir/text/error.h"

/* A place is a unit, or FIRST_SLOT plus a stack object. */
enum { FIRST_SLOT = NO_UNIT + 1 };

#define FAULT "register allocation went wrong: "
#define ADVICE "this is a bug in gisel; please report it"

typedef struct Content {
    const Token *token;
    uint64_t entry_place; /* If there is no token. */
} Content;

typedef struct Read {
    const Instruction *instruction;
    uint32_t position;
    Content found;
    const Token *wanted;
    bool may_exchange; /* With the next read. */
} Read;

typedef struct Auditor {
    Ledger *ledger;
    Function *function;
    const TargetCodegen *codegen;
    const BlockList *predecessors;
    Table contents; /* By block and place: what the block has put there last. */
    Table claims;   /* By block, token and place: it is taken to be there when the block is entered. */
    ARRAY(Key) pending;
    ARRAY(Read) reads;
    Token junk;
} Auditor;

static Content content_of(const Auditor *a, const Block *block, uint64_t place)
{
    if (place < NO_UNIT && (a->ledger->steady & unit_bit((RegUnit)place)))
        return (Content){&a->ledger->steady_tokens[place], 0};
    Key key = {block, NULL, place};
    const Content *content = table_find(&a->contents, (Text){(const char *)&key, sizeof key});
    return content ? *content : (Content){NULL, place};
}

static void put(Auditor *a, const Block *block, uint64_t place, Content content)
{
    TableEntry *entry = ledger_entry(a->ledger, &a->contents, (Key){block, NULL, place});
    if (entry)
        entry->value = arena_duplicate(&a->ledger->arena, &content, sizeof content);
}

static RegUnit unit_at(const Auditor *a, const Instruction *instruction, uint32_t position)
{
    const Operand *operand = &instruction->operands[position];
    return operand->kind == OPERAND_REGISTER && is_physical(operand->reg) ? unit_of(a->codegen, operand->reg)
                                                                          : NO_UNIT;
}

static bool is_allocatable(const Auditor *a, RegUnit unit)
{
    return a->codegen->allocatable & unit_bit(unit);
}

/* ---- What the allocator added ---- */

/* The place, if the instruction is what `make` makes for one of the allocator's slots. Otherwise 0. */
static uint64_t slot_accessed(const Auditor *a, const Instruction *instruction,
                              Instruction *(*make)(Function *, Register, uint32_t))
{
    for (const Operand *at = instruction->operands + 1;
         at < instruction->operands + instruction->operand_count; at++)
        if (at->kind == OPERAND_STACK && at->index >= a->ledger->object_count &&
            is_same_instruction(instruction, make(a->function, register_at(instruction, 0), at->index)))
            return FIRST_SLOT + (uint64_t)at->index;
    return 0;
}

static bool run_added(Auditor *a, const Instruction *instruction)
{
    const Block *block = instruction->block;
    Claim sources[COUNT_OF((TargetSignature){0}.operands)] = {0};
    RegUnit unit = instruction->operand_count ? unit_at(a, instruction, 0) : NO_UNIT;
    uint64_t slot = unit == NO_UNIT ? 0 : slot_accessed(a, instruction, a->codegen->spill);
    if (slot) {
        put(a, block, slot, content_of(a, block, unit));
        return true;
    }
    if (!is_allocatable(a, unit) || instruction->operand_count > COUNT_OF(sources))
        return false;
    slot = slot_accessed(a, instruction, a->codegen->reload);
    if (slot || is_machine_copy(a->function, instruction)) {
        put(a, block, unit, content_of(a, block, slot ? slot : unit_at(a, instruction, 1)));
        return true;
    }
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        sources[i].token = content_of(a, block, unit_at(a, instruction, i)).token;
    const Token *constant = constant_token(a->ledger, instruction, sources);
    put(a, block, unit, (Content){constant, 0});
    return constant;
}

/* ---- What was there before ---- */

/* What is wrong with the register that an operand got, or NULL. */
static const char *judge_operand(const Auditor *a, const Instruction *instruction, uint32_t position,
                                 const Claim *claim, RegSet early)
{
    const Operand *operand = &instruction->operands[position];
    const TargetSignature *form = instruction->opcode < FIRST_TARGET_OPCODE
                                      ? NULL
                                      : target_opcode(a->function->target, instruction->opcode)->form;
    RegUnit unit = unit_at(a, instruction, position);
    bool is_def = operand->flags & IS_DEF;
    if (is_physical(claim->reg) && unit != unit_of(a->codegen, claim->reg))
        return "has left its fixed register";
    if (is_virtual(claim->reg) && !is_allocatable(a, unit) &&
        (is_def || !(a->ledger->steady & unit_bit(unit))))
        return "has no allocatable register";
    bool has_own_tie = operand->flags & IS_TIED;
    if (!is_def && (has_own_tie || (form && position && form->tied == position)))
        return unit == unit_at(a, instruction, has_own_tie ? operand->tied_to : 0)
                   ? NULL
                   : "is not in the register of the result that it is tied to";
    return !is_def && (early & unit_bit(unit)) ? "is overwritten by an early result" : NULL;
}

static bool run_posted(Auditor *a, const Instruction *instruction, const Posting *posting)
{
    const Block *block = instruction->block;
    uint32_t count = instruction == posting->instruction ? instruction->operand_count : 2;
    bool commutes = a->codegen->commutes && a->codegen->commutes(instruction->opcode);
    RegSet early = 0;
    for (uint32_t i = 0; i < count; i++)
        if (is_virtual(posting->claims[i].reg) && (instruction->operands[i].flags & IS_EARLY_CLOBBER))
            early |= unit_bit(unit_at(a, instruction, i));
    for (uint32_t i = 0; i < count; i++) {
        const Claim *claim = &posting->claims[i];
        const char *fault = claim->reg ? judge_operand(a, instruction, i, claim, early) : NULL;
        if (fault)
            return fail_on(a->function, instruction, ADVICE, FAULT "operand %u %s", i, fault);
        if (claim->token && !(instruction->operands[i].flags & IS_DEF))
            ARRAY_PUSH(&a->ledger->arena, a->reads,
                       (Read){instruction, i, content_of(a, block, unit_at(a, instruction, i)), claim->token,
                              commutes && i == 1 && posting->claims[2].token});
    }
    FOR_EACH_UNIT (unit, instruction_is(a->function, instruction, CALLS) ? a->codegen->call_clobbers : 0)
        put(a, block, unit, (Content){&a->junk, 0});
    for (uint32_t i = 0; i < count; i++)
        if (posting->claims[i].token && (instruction->operands[i].flags & IS_DEF))
            put(a, block, unit_at(a, instruction, i), (Content){posting->claims[i].token, 0});
    return true;
}

static const Posting *skip_dropped(const Posting *posting)
{
    while (posting && posting->is_optional && !posting->instruction->block)
        posting = posting->next;
    return posting;
}

static bool is_posted(const Auditor *a, const Instruction *instruction, const Posting *posting)
{
    if (!posting || instruction == posting->instruction)
        return posting;
    if (posting->instruction->block || !is_machine_copy(a->function, instruction))
        return false;
    uint32_t reserved = posting->instruction->opcode == COPY && !posting->claims[0].token ? 0 : 1;
    return posting->instruction->opcode < FIRST_TARGET_OPCODE && is_physical(posting->claims[reserved].reg) &&
           unit_at(a, instruction, reserved) == unit_of(a->codegen, posting->claims[reserved].reg);
}

static bool run_block(Auditor *a, const Block *block)
{
    Function *function = a->function;
    const Posting *posting = block->id < a->ledger->block_count ? a->ledger->postings[block->id] : NULL;
    bool may_have_left = false;
    for (const Instruction *at = block->first; at; at = at->next) {
        posting = skip_dropped(posting);
        if (is_posted(a, at, posting)) {
            if (!run_posted(a, at, posting))
                return false;
            posting = posting->next;
        } else if (at->opcode != a->codegen->jump &&
                   at->opcode != function->target->convention->frame_setup &&
                   (may_have_left || !run_added(a, at))) {
            return fail_on(function, at, ADVICE, FAULT "this does not belong here");
        }
        may_have_left |= at->opcode == INLINEASM_BR || instruction_is(function, at, TERMINATES);
    }
    posting = skip_dropped(posting);
    return !posting || fail_at(function, posting->instruction->origin, FAULT "a %.*s is lost; " ADVICE,
                               TEXT_FORMAT(opcode_name(function->target, posting->instruction->opcode)));
}

/* ---- Claims ---- */

/* False if it is surely not the token. What depends on the predecessors is left pending. */
static bool may_be(Auditor *a, const Block *block, Content content, const Token *token)
{
    if (content.token || token == &a->ledger->undefined)
        return content.token == token || token == &a->ledger->undefined;
    if (block == a->function->first)
        return token->parameter && unit_of(a->codegen, token->parameter) == content.entry_place;
    if (token->block == block && !token->is_phi)
        return false;
    Key key = {block, token, content.entry_place};
    TableEntry *entry = ledger_entry(a->ledger, &a->claims, key);
    if (entry && !entry->value) {
        entry->value = a;
        ARRAY_PUSH(&a->ledger->arena, a->pending, key);
    }
    return true;
}

static bool may_arrive(Auditor *a, Key claim, const Block *from)
{
    Ledger *ledger = a->ledger;
    const Token *token = claim.token;
    if (token->block == claim.block) {
        bool is_on_edge = from->id >= ledger->block_count && a->predecessors[from->id].count == 1;
        Key key = {is_on_edge ? a->predecessors[from->id].items[0] : from, token, 0};
        token = table_find(&ledger->arguments, (Text){(const char *)&key, sizeof key});
    }
    return token && may_be(a, from, content_of(a, from, claim.place), token);
}

/* Claims that were proved are kept, so each is followed only once. */
static bool holds(Auditor *a, const Read *read, const Token *token)
{
    a->pending.count = 0;
    bool is_true = may_be(a, read->instruction->block, read->found, token);
    for (uint32_t i = 0; is_true && i < a->pending.count; i++) {
        Key claim = a->pending.items[i];
        const BlockList *sources = &a->predecessors[claim.block->id];
        for (uint32_t j = 0; is_true && j < sources->count; j++)
            is_true = may_arrive(a, claim, sources->items[j]);
    }
    for (uint32_t i = 0; !is_true && i < a->pending.count; i++) {
        TableEntry *entry = ledger_entry(a->ledger, &a->claims, a->pending.items[i]);
        if (entry)
            entry->value = NULL;
    }
    return is_true;
}

bool audit_allocation(Ledger *ledger)
{
    Function *function = ledger->function;
    Auditor a = {ledger, function, function->target->codegen, block_predecessors(function),
                 .junk = {.block = function->first}};
    FOR_EACH_BLOCK (block, function)
        if (function->context->failed || !run_block(&a, block))
            return false;
    for (uint32_t i = 0; i < a.reads.count && !function->context->failed; i++) {
        const Read *read = &a.reads.items[i];
        if (read->may_exchange && holds(&a, read, read[1].wanted) && holds(&a, read + 1, read->wanted))
            i++;
        else if (!holds(&a, read, read->wanted))
            fail_on(function, read->instruction, ADVICE, FAULT "operand %u does not always hold its value",
                    read->position);
    }
    return !function->context->failed;
}
