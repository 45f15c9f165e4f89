/* The second half of the allocation checker: proves that allocated code matches its value numbering.
 *
 * Each block is executed once, symbolically: a location holds a value number, or else whatever some location
 * held at the block's entry. A read that finds the latter becomes a *claim* about that entry. A claim is
 * checked against each predecessor's exit, where it may become a claim in turn, until it meets a value
 * number. In the block of a PHI, a claim about the PHI becomes claims about its inputs. A claim that is met
 * again, around a loop, holds by induction. */
#include "codegen/regalloc/checker.h"
#include "mir/analysis/control_flow.h"
#include "mir/builder/calls.h"
#include "mir/text/error.h"

/* A location is a unit, or FIRST_SLOT plus the index of a stack object. */
enum { FIRST_SLOT = NO_UNIT + 1 };

#define FAULT "register allocation went wrong: "
#define ADVICE "this is a bug in gisel; please report it"

typedef struct SymbolicValue {
    const ValueNumber *value;
    uint64_t entry_location; /* Without a value: the location whose content at the entry this is. */
    uint16_t bits;           /* The size of the narrowest move on the way here; 0 if there was none. */
} SymbolicValue;

typedef struct OperandRead {
    const Instruction *instruction;
    uint32_t position;
    SymbolicValue found;
    const ValueNumber *wanted;
    bool may_be_commuted; /* The instruction commutes, so this read and the next may have traded values. */
} OperandRead;

typedef struct AllocationChecker {
    ValueNumbering *numbering;
    Function *function;
    const TargetCodegen *codegen;
    const BlockList *predecessors;
    Table contents; /* By block and location: what the block has put there last. */
    Table claims;   /* Proved or pending: the key's value is in its location at its block's entry. */
    ARRAY(CheckerKey) pending;
    ARRAY(OperandRead) reads;
    ValueNumber clobbered; /* What a call leaves in the registers that it clobbers. */
} AllocationChecker;

static SymbolicValue content_of(const AllocationChecker *c, const Block *block, uint64_t location)
{
    if (location < NO_UNIT && (c->numbering->invariant & unit_bit((RegUnit)location)))
        return (SymbolicValue){&c->numbering->invariant_values[location], 0};
    CheckerKey key = {block, NULL, location};
    const SymbolicValue *content = table_find(&c->contents, (Text){(const char *)&key, sizeof key});
    return content ? *content : (SymbolicValue){NULL, location};
}

static void set_content(AllocationChecker *c, const Block *block, uint64_t location, SymbolicValue content)
{
    TableEntry *entry = checker_entry(c->numbering, &c->contents, (CheckerKey){block, NULL, location});
    if (entry)
        entry->value = arena_duplicate(&c->numbering->arena, &content, sizeof content);
}

static RegUnit unit_at(const AllocationChecker *c, const Instruction *instruction, uint32_t position)
{
    const Operand *operand = &instruction->operands[position];
    return operand->kind == OPERAND_REGISTER && is_physical(operand->reg) ? unit_of(c->codegen, operand->reg)
                                                                          : NO_UNIT;
}

static bool is_allocatable(const AllocationChecker *c, RegUnit unit)
{
    return c->numbering->allocatable & unit_bit(unit);
}

/* If the instruction is a class's move of this kind, returns the class; otherwise 0. Sets `other` to the
 * source register of a copy, or the slot of a spill or reload. The slot must be one that the allocator
 * created, and large enough. */
static unsigned find_move(const AllocationChecker *c, const Instruction *instruction, MoveKind kind,
                          uint64_t *other)
{
    Function *function = c->function;
    if (kind == MOVE_COPY) {
        unsigned class_id = match_move(function, instruction, kind, 0);
        *other = class_id ? unit_at(c, instruction, 1) : NO_UNIT;
        return class_id;
    }
    for (const Operand *at = instruction->operands + 1;
         at < instruction->operands + instruction->operand_count; at++) {
        if (at->kind != OPERAND_STACK || at->index < c->numbering->object_count)
            continue;
        unsigned class_id = match_move(function, instruction, kind, at->index);
        *other = FIRST_SLOT + (uint64_t)at->index;
        return function->target->classes.items[class_id].bits <= 8 * function->stack.items[at->index].size
                   ? class_id
                   : 0;
    }
    return 0;
}

/* Copies the symbolic content of the location `from` to `to`. Returns false if a register is not of the
 * class. */
static bool execute_move(AllocationChecker *c, const Block *block, unsigned class_id, uint64_t to,
                         uint64_t from)
{
    RegSet named = unit_bit((RegUnit)MIN(to, NO_UNIT)) | unit_bit((RegUnit)MIN(from, NO_UNIT));
    uint16_t bits = c->function->target->classes.items[class_id].bits;
    SymbolicValue content = content_of(c, block, from);
    content.bits = content.bits ? MIN(content.bits, bits) : bits;
    set_content(c, block, to, content);
    return !(named & ~c->codegen->classes.items[class_id].units);
}

/* Executes an instruction that the allocator added. Returns false unless the instruction is a spill, a
 * reload, a copy or a rematerialization. */
static bool execute_inserted(AllocationChecker *c, const Instruction *instruction)
{
    const Block *block = instruction->block;
    ExpectedOperand sources[COUNT_OF((TargetSignature){0}.operands)] = {0};
    RegUnit unit = instruction->operand_count ? unit_at(c, instruction, 0) : NO_UNIT;
    uint64_t other;
    unsigned class_id = unit == NO_UNIT ? 0 : find_move(c, instruction, MOVE_SPILL, &other);
    if (class_id)
        return execute_move(c, block, class_id, other, unit);
    if (!is_allocatable(c, unit) || instruction->operand_count > COUNT_OF(sources))
        return false;
    class_id = find_move(c, instruction, MOVE_RELOAD, &other);
    class_id = class_id ? class_id : find_move(c, instruction, MOVE_COPY, &other);
    if (class_id)
        return execute_move(c, block, class_id, unit, other);
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        sources[i].value = content_of(c, block, unit_at(c, instruction, i)).value;
    const ValueNumber *constant = number_constant(c->numbering, instruction, sources);
    set_content(c, block, unit, (SymbolicValue){constant, 0});
    return constant;
}

/* Returns which constraint the operand's register violates, as the end of a message; or NULL. */
static const char *find_violation(const AllocationChecker *c, const Instruction *instruction,
                                  uint32_t position, const ExpectedOperand *original, RegSet early_clobbers)
{
    const Operand *operand = &instruction->operands[position];
    const TargetSignature *signature = signature_of(c->function, instruction);
    RegUnit unit = unit_at(c, instruction, position);
    bool is_def = operand->flags & IS_DEF;
    if (is_physical(original->reg) && unit != unit_of(c->codegen, original->reg))
        return "has left its fixed register";
    if (is_virtual(original->reg) && !is_allocatable(c, unit) &&
        (is_def || !(c->numbering->invariant & unit_bit(unit))))
        return "has no allocatable register";
    if (is_virtual(original->reg) && !(c->codegen->classes.items[original->class_id].units & unit_bit(unit)))
        return "has a register outside its class";
    bool has_own_tie = operand->flags & IS_TIED;
    if (!is_def && (has_own_tie || (signature && position && signature->tied == position))) {
        RegUnit result = unit_at(c, instruction, has_own_tie ? operand->tied_to : 0);
        return unit == result ? NULL : "is not in the register of the result that it is tied to";
    }
    return !is_def && (early_clobbers & unit_bit(unit)) ? "is overwritten by an early result" : NULL;
}

/* Checks an original instruction's constraints, records its reads, and writes its results. */
static bool execute_original(AllocationChecker *c, const Instruction *instruction,
                             const ExpectedInstr *expected)
{
    const Block *block = instruction->block;
    /* For the move that replaced a copy, only the destination and the source are listed. */
    uint32_t count = instruction == expected->instruction ? instruction->operand_count : 2;
    bool commutes = instruction_is(instruction, COMMUTES);
    RegSet early_clobbers = 0;
    for (uint32_t i = 0; i < count; i++)
        if (is_virtual(expected->operands[i].reg) &&
            is_early_clobber(signature_of(c->function, instruction), &instruction->operands[i]))
            early_clobbers |= unit_bit(unit_at(c, instruction, i));
    for (uint32_t i = 0; i < count; i++) {
        const ExpectedOperand *original = &expected->operands[i];
        const char *fault =
            original->reg ? find_violation(c, instruction, i, original, early_clobbers) : NULL;
        if (fault)
            return fail_on(c->function, instruction, ADVICE, FAULT "operand %u %s", i, fault);
        if (original->value && !(instruction->operands[i].flags & IS_DEF))
            ARRAY_PUSH(&c->numbering->arena, c->reads,
                       (OperandRead){instruction, i, content_of(c, block, unit_at(c, instruction, i)),
                                     original->value, commutes && i == 1 && expected->operands[2].value});
    }
    if (instruction_is(instruction, CALLS))
        FOR_EACH_UNIT (unit, call_clobbers(c->function))
            set_content(c, block, unit, (SymbolicValue){&c->clobbered, 0});
    for (uint32_t i = 0; i < count; i++)
        if (expected->operands[i].value && (instruction->operands[i].flags & IS_DEF))
            set_content(c, block, unit_at(c, instruction, i),
                        (SymbolicValue){expected->operands[i].value, 0});
    return true;
}

/* Skips the definitions of constants that the allocator erased. An erased instruction has no `block`. */
static const ExpectedInstr *skip_rematerialized(const ExpectedInstr *expected)
{
    while (expected && expected->is_optional && !expected->instruction->block)
        expected = expected->next;
    return expected;
}

/* Whether the instruction is the expected one, or the move that replaced an expected copy to or from a
 * reserved register. */
static bool is_expected(const AllocationChecker *c, const Instruction *instruction,
                        const ExpectedInstr *expected)
{
    if (!expected || instruction == expected->instruction)
        return expected;
    if (expected->instruction->block || !match_move(c->function, instruction, MOVE_COPY, 0))
        return false;
    /* The reserved register is the destination if that has no value number, and else the source. */
    uint32_t reserved = expected->instruction->opcode == COPY && !expected->operands[0].value ? 0 : 1;
    return expected->instruction->opcode < FIRST_TARGET_OPCODE &&
           is_physical(expected->operands[reserved].reg) &&
           unit_at(c, instruction, reserved) == unit_of(c->codegen, expected->operands[reserved].reg);
}

/* Executes the block symbolically. Fails if an original instruction is lost, or an added one is out of
 * place. */
static bool execute_block(AllocationChecker *c, const Block *block)
{
    Function *function = c->function;
    const ExpectedInstr *expected =
        block->id < c->numbering->block_count ? c->numbering->instructions[block->id] : NULL;
    bool may_have_left = false; /* A move after a branch would not run on every path. */
    for (const Instruction *at = block->first; at; at = at->next) {
        expected = skip_rematerialized(expected);
        if (is_expected(c, at, expected)) {
            if (!execute_original(c, at, expected))
                return false;
            expected = expected->next;
        } else if (at->opcode != c->codegen->jump &&
                   at->opcode != function->target->convention->frame_setup &&
                   at->opcode != function->target->convention->frame_destroy &&
                   (may_have_left || !execute_inserted(c, at))) {
            return fail_on(function, at, ADVICE, FAULT "this does not belong here");
        }
        may_have_left |= at->opcode == INLINEASM_BR || instruction_is(at, TERMINATES);
    }
    expected = skip_rematerialized(expected);
    return !expected || fail_at(function, expected->instruction->origin, FAULT "a %.*s is lost; " ADVICE,
                                TEXT_FORMAT(opcode_name(function->target, expected->instruction->opcode)));
}

/* Returns false if the content is surely not the value. If that depends on the predecessors, adds a pending
 * claim. */
static bool may_equal(AllocationChecker *c, const Block *block, SymbolicValue content,
                      const ValueNumber *value)
{
    if (content.bits && content.bits < value->bits)
        return false;
    if (content.value || value == &c->numbering->undefined)
        return content.value == value || value == &c->numbering->undefined;
    if (block == c->function->first)
        return value->parameter && unit_of(c->codegen, value->parameter) == content.entry_location;
    if (value->block == block && !value->is_phi)
        return false;
    CheckerKey key = {block, value, content.entry_location};
    TableEntry *entry = checker_entry(c->numbering, &c->claims, key);
    if (entry && !entry->value) {
        entry->value = c; /* Any pointer but NULL. */
        ARRAY_PUSH(&c->numbering->arena, c->pending, key);
    }
    return true;
}

/* Checks a claim against the predecessor `from`. If the allocator created `from` to split an edge, the PHI
 * inputs are listed under the edge's original source. */
static bool may_arrive(AllocationChecker *c, CheckerKey claim, const Block *from)
{
    ValueNumbering *numbering = c->numbering;
    const ValueNumber *value = claim.value;
    if (value->block == claim.block) {
        bool is_on_edge = from->id >= numbering->block_count && c->predecessors[from->id].count == 1;
        CheckerKey key = {is_on_edge ? c->predecessors[from->id].items[0] : from, value, 0};
        value = table_find(&numbering->phi_inputs, (Text){(const char *)&key, sizeof key});
    }
    return value && may_equal(c, from, content_of(c, from, claim.location), value);
}

/* Whether the read finds the value on every path. Proved claims are kept, so each is followed only once. */
static bool always_finds(AllocationChecker *c, const OperandRead *read, const ValueNumber *value)
{
    c->pending.count = 0;
    bool is_true = may_equal(c, read->instruction->block, read->found, value);
    for (uint32_t i = 0; is_true && i < c->pending.count; i++) {
        CheckerKey claim = c->pending.items[i];
        const BlockList *sources = &c->predecessors[claim.block->id];
        for (uint32_t j = 0; is_true && j < sources->count; j++)
            is_true = may_arrive(c, claim, sources->items[j]);
    }
    for (uint32_t i = 0; !is_true && i < c->pending.count; i++) {
        TableEntry *entry = checker_entry(c->numbering, &c->claims, c->pending.items[i]);
        if (entry) /* The claim rested on one that failed. */
            entry->value = NULL;
    }
    return is_true;
}

bool check_allocation(ValueNumbering *numbering)
{
    Function *function = numbering->function;
    AllocationChecker c = {numbering, function, function->target->codegen, block_predecessors(function),
                           .clobbered = {.block = function->first}};
    FOR_EACH_BLOCK (block, function)
        if (function->context->failed || !execute_block(&c, block))
            return false;
    for (uint32_t i = 0; i < c.reads.count && !function->context->failed; i++) {
        const OperandRead *read = &c.reads.items[i];
        if (read->may_be_commuted && always_finds(&c, read, read[1].wanted) &&
            always_finds(&c, read + 1, read->wanted))
            i++;
        else if (!always_finds(&c, read, read->wanted))
            fail_on(function, read->instruction, ADVICE, FAULT "operand %u does not always hold its value",
                    read->position);
    }
    return !function->context->failed;
}
