/* Builds a loop of one block with a constant trip count. Its counter runs down to zero. */
#include "legalizer/actions/integer/loop.h"

/* Builds the PHI of a loop variable, with `first` as its value on entry from the builder's block. */
static Instruction *build_variable_phi(Builder *b, Block *body, Value first)
{
    Register value = emit(b, first);
    Instruction *phi = build_phi(b, body, type_of(b, value), 2);
    add_incoming(b->function, phi, value, b->block);
    return phi;
}

CountedLoop loop_begin(Legalizer *legalizer, Instruction *instruction, uint32_t times, Value *x, Value *y)
{
    Builder *b = &legalizer->builder;
    split_at_builder(b);
    CountedLoop loop = {instruction, block_create(b->function, b->block)};
    loop.counter = build_variable_phi(b, loop.body, constant(b, counter_type(legalizer, times), times));
    loop.variables[0] = build_variable_phi(b, loop.body, *x);
    loop.variables[1] = build_variable_phi(b, loop.body, *y);
    *x = register_at(loop.variables[0], 0);
    *y = register_at(loop.variables[1], 0);
    build_branch(b, loop.body);
    builder_move(b, loop.body, NULL);
    return loop;
}

void loop_end(Legalizer *legalizer, const CountedLoop *loop, Value x, Value y)
{
    Builder *b = &legalizer->builder;
    Register counter = register_at(loop->counter, 0);
    Value remaining = add(b, counter, like(b, counter, -1));
    add_incoming(b->function, loop->variables[0], emit(b, x), loop->body);
    add_incoming(b->function, loop->variables[1], emit(b, y), loop->body);
    add_incoming(b->function, loop->counter, emit(b, remaining), loop->body);
    build_branch_if(b, compare_with(b, ICMP_NE, remaining, 0), loop->body, loop->instruction->block);
    builder_move(b, loop->instruction->block, loop->instruction);
}
