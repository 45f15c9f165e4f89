#include "legalizer/actions/integer/loop.h"

static Instruction *start_variable(Builder *b, Block *body, Value first)
{
    Register value = emit(b, first);
    Instruction *phi = build_phi(b, body, type_of(b, value), 2);
    add_incoming(b->function, phi, value, b->block);
    return phi;
}

Repeat repeat_begin(Legalizer *legalizer, Instruction *instruction, uint32_t times, Value *x, Value *y)
{
    Builder *b = &legalizer->builder;
    split_at_builder(b);
    Repeat repeat = {instruction, block_create(b->function, b->block)};
    repeat.counter = start_variable(b, repeat.body, constant(b, counter_type(legalizer, times), times));
    repeat.variables[0] = start_variable(b, repeat.body, *x);
    repeat.variables[1] = start_variable(b, repeat.body, *y);
    *x = register_at(repeat.variables[0], 0);
    *y = register_at(repeat.variables[1], 0);
    build_branch(b, repeat.body);
    builder_move(b, repeat.body, NULL);
    return repeat;
}

void repeat_end(Legalizer *legalizer, const Repeat *repeat, Value x, Value y)
{
    Builder *b = &legalizer->builder;
    Register counter = register_at(repeat->counter, 0);
    Value left = add(b, counter, like(b, counter, -1));
    add_incoming(b->function, repeat->variables[0], emit(b, x), repeat->body);
    add_incoming(b->function, repeat->variables[1], emit(b, y), repeat->body);
    add_incoming(b->function, repeat->counter, emit(b, left), repeat->body);
    build_branch_if(b, compare_with(b, ICMP_NE, left, 0), repeat->body, repeat->instruction->block);
    builder_move(b, repeat->instruction->block, repeat->instruction);
}
