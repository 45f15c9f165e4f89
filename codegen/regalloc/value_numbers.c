#include "codegen/regalloc/value_numbers.h"

#include "mir/analysis/loops.h"
#include "mir/builder/calls.h"

typedef struct Clerk {
    Ledger *ledger;
    const Token **of_register;
    const Token *of_unit[UNIT_COUNT]; /* In the block in progress. */
    const Block *block;
    bool is_join; /* The block has several predecessors. */
    Posting **last;
} Clerk;

static TableEntry *entry_for(Ledger *ledger, Table *table, Text key)
{
    if (!table_find(table, key))
        key = text_copy(&ledger->arena, key);
    return ledger->function->context->failed ? NULL : table_insert(&ledger->arena, table, key);
}

TableEntry *ledger_entry(Ledger *ledger, Table *table, Key key)
{
    return entry_for(ledger, table, (Text){(const char *)&key, sizeof key});
}

bool is_same_instruction(const Instruction *a, const Instruction *b)
{
    bool is_same = a->opcode == b->opcode && a->operand_count == b->operand_count;
    for (uint32_t i = 0; is_same && i < a->operand_count; i++)
        is_same = operands_equal(&a->operands[i], &b->operands[i]);
    return is_same;
}

bool is_machine_copy(Function *function, const Instruction *instruction)
{
    if (instruction->operand_count < 2 || instruction->operands[0].kind != OPERAND_REGISTER ||
        instruction->operands[1].kind != OPERAND_REGISTER)
        return false;
    Instruction *model = function->target->codegen->copy(function, NO_REGISTER, NO_REGISTER);
    for (uint32_t i = 0; i < 2 && i < model->operand_count; i++)
        model->operands[i].reg = register_at(instruction, i);
    return is_same_instruction(model, instruction);
}

/* ---- Constants ---- */

/* Bytes that only equal operands have. False if the operand is no constant. */
static bool put_source(Buffer *out, const Operand *operand, const Token *token)
{
    uint64_t words[] = {operand->kind, operand->modifier, 0, 0};
    Text text = TEXT("");
    switch (operand->kind) {
    case OPERAND_REGISTER:
        if (!token || token->block)
            return false;
        words[1] = (uintptr_t)token;
        break;
    case OPERAND_IMMEDIATE: break;
    case OPERAND_STACK:
    case OPERAND_FIXED_STACK:
    case OPERAND_JUMP_TABLE:
    case OPERAND_CONSTANT_POOL: words[2] = operand->index; break;
    case OPERAND_GLOBAL: words[2] = operand->symbol->index; break;
    case OPERAND_EXTERNAL: text = operand->text; break;
    case OPERAND_BLOCK_ADDRESS:
        words[2] = operand->label->symbol->index;
        text = operand->label->block;
        break;
    default: return false;
    }
    if (operand->kind != OPERAND_REGISTER)
        words[3] = (uint64_t)(operand->kind == OPERAND_IMMEDIATE ? operand->immediate : operand->offset);
    put_text(out, (Text){(const char *)words, sizeof words});
    put_text(out, text);
    return true;
}

const Token *constant_token(Ledger *ledger, const Instruction *instruction, const Claim *sources)
{
    const Function *function = ledger->function;
    if (instruction->opcode < FIRST_TARGET_OPCODE || instruction_def_count(instruction) != 1 ||
        instruction_is(function, instruction, LOADS | STORES | EFFECTS | TERMINATES | CALLS))
        return NULL;
    Buffer text = buffer_make(function->context);
    put_text(&text, opcode_name(function->target, instruction->opcode));
    bool is_constant = true, is_undefined = false;
    for (uint32_t i = 1; is_constant && i < instruction->operand_count; i++) {
        is_constant = !(instruction->operands[i].flags & IS_DEF) &&
                      put_source(&text, &instruction->operands[i], sources[i].token);
        is_undefined |= sources[i].token == &ledger->undefined;
    }
    TableEntry *entry =
        is_constant ? entry_for(ledger, &ledger->constants, (Text){text.data, text.length}) : NULL;
    buffer_release(&text);
    if (entry && !entry->value)
        entry->value = ARENA_NEW(&ledger->arena, Token);
    return !entry ? NULL : is_undefined ? &ledger->undefined : entry->value;
}

/* ---- Registers ---- */

static const Token *new_token(Clerk *clerk, Token token)
{
    token.block = clerk->block;
    const Token *made = arena_duplicate(&clerk->ledger->arena, &token, sizeof token);
    return made ? made : &clerk->ledger->undefined;
}

/* NULL for a reserved register. */
static const Token **account_of(Clerk *clerk, Register reg)
{
    const TargetCodegen *codegen = clerk->ledger->function->target->codegen;
    if (is_virtual(reg))
        return &clerk->of_register[reg];
    RegUnit unit = reg ? unit_of(codegen, reg) : NO_UNIT;
    return codegen->allocatable & unit_bit(unit) ? &clerk->of_unit[unit] : NULL;
}

/* NULL for a reserved register that may change. */
static const Token *token_of(Clerk *clerk, Register reg)
{
    const Ledger *ledger = clerk->ledger;
    const Token **account = account_of(clerk, reg);
    if (account)
        return *account ? *account : &ledger->undefined;
    RegUnit unit = reg ? unit_of(ledger->function->target->codegen, reg) : NO_UNIT;
    return ledger->steady & unit_bit(unit) ? &ledger->steady_tokens[unit] : NULL;
}

static void assign(Clerk *clerk, Register reg, const Token *token)
{
    const Token **account = account_of(clerk, reg);
    if (account)
        *account = token;
}

/* ---- Instructions ---- */

/* A COPY to or from a reserved register stays, as a move. Only its two registers are posted. */
static void post(Clerk *clerk, const Instruction *instruction, const Operand *operands, uint32_t count)
{
    Ledger *ledger = clerk->ledger;
    Function *function = ledger->function;
    Posting *posting = arena_allocate_zeroed(&ledger->arena, 1, sizeof *posting + count * sizeof(Claim));
    if (!posting)
        return;
    posting->instruction = instruction;
    *clerk->last = posting;
    clerk->last = &posting->next;
    for (uint32_t i = 0; i < count; i++)
        if (operands[i].kind == OPERAND_REGISTER)
            posting->claims[i] = (Claim){token_of(clerk, operands[i].reg), operands[i].reg};
    const Token *known = NULL;
    if (operands == instruction->operands && count && is_virtual(posting->claims[0].reg))
        known = is_machine_copy(function, instruction) ? posting->claims[1].token
                                                       : constant_token(ledger, instruction, posting->claims);
    posting->is_optional = known && !known->block;
    FOR_EACH_UNIT (unit, instruction_is(function, instruction, CALLS) ? ALL_UNITS : 0)
        if (function->target->codegen->call_clobbers & unit_bit(unit))
            clerk->of_unit[unit] = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (operands[i].kind != OPERAND_REGISTER || !(operands[i].flags & IS_DEF))
            continue;
        Claim *claim = &posting->claims[i];
        claim->token = !account_of(clerk, claim->reg) ? NULL : known ? known : new_token(clerk, (Token){0});
        assign(clerk, claim->reg, claim->token);
    }
}

static void post_copy(Clerk *clerk, const Instruction *copy, uint32_t source)
{
    const Token *token = token_of(clerk, register_at(copy, source));
    if (token && account_of(clerk, register_at(copy, 0)))
        assign(clerk, register_at(copy, 0), token);
    else
        post(clerk, copy, (Operand[]){copy->operands[0], copy->operands[source]}, 2);
}

static void post_instruction(Clerk *clerk, const Instruction *instruction)
{
    const Convention *convention = clerk->ledger->function->target->convention;
    Opcode opcode = instruction->opcode;
    bool is_marker = opcode == convention->frame_setup || opcode == convention->frame_destroy;
    /* With one predecessor a PHI is a copy, and the allocator puts its move into the PHI's own block. */
    if (opcode == PHI && !clerk->is_join)
        assign(clerk, register_at(instruction, 0), token_of(clerk, register_at(instruction, 1)));
    else if (opcode == PHI)
        assign(clerk, register_at(instruction, 0), new_token(clerk, (Token){.is_phi = true}));
    else if (opcode == COPY || opcode == EXTRACT_SUBREG)
        post_copy(clerk, instruction, 1);
    else if (opcode == SUBREG_TO_REG || opcode == INSERT_SUBREG)
        post_copy(clerk, instruction, 2);
    else if (opcode == IMPLICIT_DEF)
        assign(clerk, register_at(instruction, 0), NULL);
    else if (opcode >= FIRST_TARGET_OPCODE
                 ? !is_marker
                 : opcode == INLINEASM || opcode == INLINEASM_BR || opcode == MEMBARRIER)
        post(clerk, instruction, instruction->operands, instruction->operand_count);
}

/* ---- Blocks ---- */

/* Parameters arrive in physical registers, and so may the results of an `asm goto`. */
static void open_block(Clerk *clerk, const Node *node)
{
    const Ledger *ledger = clerk->ledger;
    clerk->block = node->block;
    clerk->is_join = node->in_count != 1;
    clerk->last = &ledger->postings[node->block->id];
    memset((void *)clerk->of_unit, 0, sizeof clerk->of_unit);
    for (uint32_t i = 0; !node->index && i < node->block->live_ins.count; i++) {
        Register reg = node->block->live_ins.items[i];
        assign(clerk, reg, new_token(clerk, (Token){.parameter = reg}));
    }
    const Block *from = node->in_count == 1 ? node->in->from->block : NULL;
    if (!from || !from->last || from->last->opcode != INLINEASM_BR)
        return;
    for (const Posting *at = ledger->postings[from->id]; at; at = at->next)
        for (uint32_t i = 0; !at->next && i < from->last->operand_count; i++)
            if (from->last->operands[i].flags & IS_DEF)
                assign(clerk, at->claims[i].reg, at->claims[i].token);
}

static void post_arguments(Clerk *clerk, const Block *block)
{
    Ledger *ledger = clerk->ledger;
    for (const Instruction *phi = block->first; phi && phi->opcode == PHI; phi = phi->next) {
        for (uint32_t i = 1; i < phi->operand_count; i += 2) {
            Key key = {phi->operands[i + 1].block, token_of(clerk, register_at(phi, 0)), 0};
            TableEntry *entry = ledger_entry(ledger, &ledger->arguments, key);
            if (entry)
                entry->value = (void *)token_of(clerk, register_at(phi, i));
        }
    }
}

bool write_ledger(Ledger *ledger, Function *function)
{
    const TargetCodegen *codegen = function->target->codegen;
    *ledger = (Ledger){function, arena_make(function->context), .block_count = function->block_count,
                       .object_count = function->stack.count, .steady = codegen->steady};
    ledger->postings = ARENA_ARRAY(&ledger->arena, Posting *, function->block_count);
    Clerk clerk = {ledger, ARENA_ARRAY(&ledger->arena, const Token *, function->registers.count)};
    Flow flow;
    if (!analyze_flow(&flow, function, &ledger->arena))
        return false;
    FOR_EACH_BLOCK (block, function)
        for (const Instruction *at = block->first; at; at = at->next)
            if (at->opcode == COPY && is_physical(register_at(at, 0)))
                ledger->steady &= ~unit_bit(unit_of(codegen, register_at(at, 0)));
    FOR_EACH_NODE (node, &flow) {
        open_block(&clerk, node);
        for (const Instruction *at = node->block->first; at; at = at->next)
            post_instruction(&clerk, at);
    }
    FOR_EACH_NODE (node, &flow)
        if (node->in_count != 1)
            post_arguments(&clerk, node->block);
    return !function->context->failed;
}
