/* Builds hash-consed bit-vector formulas, prints them as SMT-LIB, and parses the solver's reply. */
#include "rulecheck/prove/smt.h"

#include "mir/semantics/terms.h"

#include <stdio.h>

/* The kind of a node is a Primitive or one of these. */
enum {
    NODE_LITERAL = BITS_LESS_SIGNED + 1,
    NODE_VARIABLE,
    NODE_UNINTERPRETED,
    NODE_EXTRACT,
    NODE_ZERO_EXTEND,
    NODE_SIGN_EXTEND,
    NODE_CHOOSE
};

/* What identifies a node; hashed as bytes, so it has no padding. Node 0 means "no operand", and also stands
 * in for any node that could not be allocated. */
typedef struct SmtKey {
    uint32_t kind, bits;
    uint32_t operands[3];
    uint32_t number; /* The lowest bit of an extract, or the number of a variable or a function. */
} SmtKey;

struct SmtNode {
    SmtKey key;
    Wide value;              /* A literal's value. */
    const char *prefix;      /* The start of a variable's name; NULL for junk. */
    bool is_undef;           /* The node is an undef variable, or depends on one. */
    uint32_t traversal;      /* The number of the last call of post_order that visited the node. */
    uint32_t copy, position; /* Temporaries of copying a formula, and of smt_write_script. */
};

static const SmtNode *node_of(const Smt *smt, Bits x)
{
    static const SmtNode missing = {{NODE_VARIABLE}};
    return x.word && x.word < smt->nodes.count ? &smt->nodes.items[x.word] : &missing;
}

static Bits handle_of(const Smt *smt, uint32_t index)
{
    return (Bits){.bits = node_of(smt, (Bits){.word = index})->key.bits, .word = index};
}

static Bits add_node(Smt *smt, SmtNode node)
{
    for (size_t i = 0; i < COUNT_OF(node.key.operands); i++)
        node.is_undef |= node_of(smt, (Bits){.word = node.key.operands[i]})->is_undef;
    bool is_added = smt->nodes.count && ARRAY_PUSH(smt->domain.arena, smt->nodes, node);
    return (Bits){.bits = node.key.bits, .word = is_added ? smt->nodes.count - 1 : 0};
}

/* Returns the existing node that equals `node`, or adds it. A literal's value is part of its hash key. */
static Bits shared_node(Smt *smt, SmtNode node)
{
    Arena *arena = smt->domain.arena;
    size_t words = wide_word_count(node.value), size = sizeof node.key + words * sizeof(uint64_t);
    char *key = arena_allocate(arena, size);
    if (!key)
        return (Bits){.bits = node.key.bits, .word = 0};
    memcpy(key, &node.key, sizeof node.key);
    for (size_t i = 0; i < words; i++)
        memcpy(key + sizeof node.key + i * sizeof(uint64_t), &(uint64_t){wide_word(node.value, i)},
               sizeof(uint64_t));
    TableEntry *entry = table_insert(arena, &smt->nodes_by_key, (Text){key, size});
    if (entry && entry->value)
        return *(const Bits *)entry->value;
    Bits added = add_node(smt, node);
    if (entry)
        entry->value = arena_duplicate(arena, &added, sizeof added);
    return added;
}

static Bits operation(Smt *smt, uint32_t kind, uint32_t bits, Bits a, Bits b, Bits c)
{
    return shared_node(smt, (SmtNode){{kind, bits, {(uint32_t)a.word, (uint32_t)b.word, (uint32_t)c.word}}});
}

static bool is_literal(const Smt *smt, Bits x)
{
    return node_of(smt, x)->key.kind == NODE_LITERAL;
}

bool smt_is_number(const Smt *smt, Bits x, uint64_t number)
{
    Wide value = node_of(smt, x)->value;
    return is_literal(smt, x) && wide_active_bits(value) <= 64 && wide_word(value, 0) == number;
}

static bool is_all_ones(Smt *smt, Bits x)
{
    return is_literal(smt, x) &&
           wide_equal(node_of(smt, x)->value, wide_from_signed(smt->domain.arena, x.bits, -1));
}

Bits smt_variable(Smt *smt, const char *prefix, uint32_t number, uint32_t bits)
{
    return add_node(smt, (SmtNode){{NODE_VARIABLE, bits, .number = number}, .prefix = prefix});
}

static Bits literal(Domain *domain, Wide value)
{
    return shared_node((Smt *)domain, (SmtNode){{NODE_LITERAL, value.bits}, value});
}

static Bits junk(Domain *domain, uint32_t bits)
{
    Smt *smt = (Smt *)domain;
    return smt->junk == JUNK_FREE
               ? smt_variable(smt, NULL, 0, bits)
               : literal(domain, wide_from_signed(domain->arena, bits, smt->junk == JUNK_ONES ? -1 : 0));
}

static bool is_literal_power_of_two(Smt *smt, Bits x)
{
    Domain *d = &smt->domain;
    return is_literal(smt, x) && !smt_is_number(smt, x, 0) &&
           smt_is_number(smt, both(d, x, minus(d, x, number(d, x.bits, 1))), 0);
}

/* Builds a shift, and folds two consecutive shifts, which a solver would have to split into cases. */
static Bits shift(Smt *smt, Primitive primitive, Bits x, Bits amount)
{
    Domain *d = &smt->domain;
    SmtKey inner = node_of(smt, x)->key;
    Bits source = handle_of(smt, inner.operands[0]), first = handle_of(smt, inner.operands[1]);
    if (inner.kind == primitive && !is_literal(smt, amount) && !is_literal(smt, first)) {
        Bits sum = plus(d, first, amount); /* (x << m) << n = x << m + n, if the sum saturates. */
        return operation(smt, primitive, x.bits, source,
                         choose(d, less(d, sum, amount, false), number(d, x.bits, -1), sum), (Bits){0});
    }
    Wide count = node_of(smt, amount)->value;
    if (primitive == BITS_SHIFT_RIGHT_SIGNED && inner.kind == BITS_SHIFT_LEFT && first.word == amount.word &&
        is_literal(smt, amount) && wide_active_bits(count) <= 32 && wide_word(count, 0) < x.bits)
        return resized(d, resized(d, source, x.bits - (uint32_t)wide_word(count, 0), false), x.bits, true);
    return operation(smt, primitive, x.bits, x, amount, (Bits){0});
}

static Bits apply_primitive(Domain *domain, Primitive primitive, Bits a, Bits b)
{
    Smt *smt = (Smt *)domain;
    Domain numbers = concrete_domain(domain->arena);
    if (is_literal(smt, a) && is_literal(smt, b))
        return literal(domain,
                       numbers.apply(&numbers, primitive, node_of(smt, a)->value, node_of(smt, b)->value));
    bool is_logical = primitive == BITS_AND || primitive == BITS_OR;
    if (is_logical && is_literal(smt, a)) {
        Bits first = a;
        a = b;
        b = first;
    }
    if (is_logical && (a.word == b.word || smt_is_number(smt, b, 0)))
        return primitive == BITS_OR ? a : b; /* x | 0 = x, x & 0 = 0, x | x = x & x = x */
    if (is_logical && is_all_ones(smt, b))
        return primitive == BITS_OR ? b : a;
    if (a.word == b.word && (primitive == BITS_EQUAL || primitive == BITS_XOR || primitive == BITS_SUBTRACT))
        return literal(domain,
                       primitive == BITS_EQUAL ? wide_from_unsigned(domain->arena, 1, 1) : wide_zero(a.bits));
    if ((primitive == BITS_DIVIDE || primitive == BITS_REMAINDER) && is_literal_power_of_two(smt, b))
        return primitive == BITS_REMAINDER
                   ? both(domain, a, minus(domain, b, number(domain, b.bits, 1)))
                   : apply(domain, BITS_SHIFT_RIGHT, a,
                           number(domain, b.bits, wide_active_bits(node_of(smt, b)->value) - 1));
    if (primitive >= BITS_SHIFT_LEFT && primitive <= BITS_SHIFT_RIGHT_SIGNED)
        return shift(smt, primitive, a, b);
    return operation(smt, primitive, primitive >= BITS_EQUAL ? 1 : a.bits, a, b, (Bits){0});
}

/* Bits past the end of the value come from extending it first. */
static Bits extract(Domain *domain, Bits value, uint32_t offset, uint32_t bits, bool is_signed)
{
    Smt *smt = (Smt *)domain;
    if (is_literal(smt, value))
        return literal(domain,
                       wide_extract(domain->arena, node_of(smt, value)->value, offset, bits, is_signed));
    const SmtKey *key = &node_of(smt, value)->key;
    if ((key->kind == NODE_ZERO_EXTEND || key->kind == NODE_SIGN_EXTEND) &&
        offset + bits <= handle_of(smt, key->operands[0]).bits)
        value = handle_of(smt, key->operands[0]); /* The extension has added none of these bits. */
    if (offset + bits > value.bits)
        value = operation(smt, is_signed ? NODE_SIGN_EXTEND : NODE_ZERO_EXTEND, offset + bits, value,
                          (Bits){0}, (Bits){0});
    if (bits == value.bits)
        return value;
    return shared_node(smt, (SmtNode){{NODE_EXTRACT, bits, {(uint32_t)value.word}, offset}});
}

static Bits choose_formula(Domain *domain, Bits condition, Bits if_one, Bits if_zero)
{
    Smt *smt = (Smt *)domain;
    if (is_literal(smt, condition) || if_one.word == if_zero.word)
        return smt_is_number(smt, condition, 0) ? if_zero : if_one;
    return operation(smt, NODE_CHOOSE, if_one.bits, condition, if_one, if_zero);
}

void smt_begin(Smt *smt, Arena *arena)
{
    *smt = (Smt){{arena, literal, junk, apply_primitive, extract, choose_formula, false}};
    ARRAY_PUSH(arena, smt->nodes, (SmtNode){{NODE_VARIABLE}});
}

Bits smt_undef(Smt *smt, uint32_t bits)
{
    return smt->junk == JUNK_FREE ? add_node(smt, (SmtNode){{NODE_VARIABLE, bits}, .is_undef = true})
                                  : junk(&smt->domain, bits);
}

Bits smt_uninterpreted(Smt *smt, uint32_t function, uint32_t bits, const Bits sources[3])
{
    return shared_node(
        smt, (SmtNode){{NODE_UNINTERPRETED,
                        bits,
                        {(uint32_t)sources[0].word, (uint32_t)sources[1].word, (uint32_t)sources[2].word},
                        function}});
}

typedef ARRAY(uint32_t) NodeList;

/* The nodes that `root` depends on, each after its operands; or only those that have `is_undef`. */
static NodeList post_order(Smt *smt, uint32_t root, bool only_undef)
{
    Arena *arena = smt->domain.arena;
    NodeList order = {0}, path = {0};
    ARRAY_PUSH(arena, path, root);
    smt->traversal_count++;
    while (path.count && !arena->context->failed) {
        uint32_t index = path.items[path.count - 1], unvisited = 0; /* Node 0 is never listed. */
        SmtNode *node = &smt->nodes.items[index];
        for (size_t i = 0; i < COUNT_OF(node->key.operands) && !unvisited; i++) {
            const SmtNode *operand = &smt->nodes.items[node->key.operands[i]];
            if (operand->traversal != smt->traversal_count && (operand->is_undef || !only_undef))
                unvisited = node->key.operands[i];
        }
        if (unvisited) {
            ARRAY_PUSH(arena, path, unvisited);
        } else {
            node->traversal = smt->traversal_count;
            ARRAY_PUSH(arena, order, index);
            path.count--;
        }
    }
    return order;
}

static uint32_t copy_of(const Smt *smt, uint32_t index)
{
    const SmtNode *node = node_of(smt, (Bits){.word = index});
    return node->is_undef ? node->copy : index;
}

/* Copies the formula `x`, with a new variable from `make_variable` for each undef variable. */
static Bits substitute_undef(Smt *smt, Bits x, Bits (*make_variable)(Smt *smt, uint32_t bits))
{
    if (!node_of(smt, x)->is_undef)
        return x;
    NodeList order = post_order(smt, (uint32_t)x.word, true);
    for (uint32_t i = 0; i < order.count; i++) {
        SmtKey key = smt->nodes.items[order.items[i]].key;
        for (size_t j = 0; j < COUNT_OF(key.operands); j++)
            key.operands[j] = copy_of(smt, key.operands[j]);
        Bits copy =
            key.kind == NODE_VARIABLE ? make_variable(smt, key.bits) : shared_node(smt, (SmtNode){key});
        smt->nodes.items[order.items[i]].copy = (uint32_t)copy.word;
    }
    return (Bits){.bits = x.bits, .word = copy_of(smt, (uint32_t)x.word)};
}

static Bits fixed_variable(Smt *smt, uint32_t bits)
{
    return junk(&smt->domain, bits);
}

Bits smt_read_anew(Smt *smt, Bits x)
{
    return substitute_undef(smt, x, smt_undef);
}

Bits smt_freeze(Smt *smt, Bits x)
{
    return substitute_undef(smt, x, fixed_variable);
}

/* A multiplication or division that a variable stands for. */
typedef struct AbstractOperation {
    uint32_t kind;
    Bits x, y, result;
} AbstractOperation;

/* Equal operands give equal results, even at different widths: the low bits of a product depend only on the
 * low bits of the factors, and zero extension changes no quotient or remainder if the divisor is not 0. */
static Bits are_congruent(Domain *d, const AbstractOperation *a, const AbstractOperation *b)
{
    bool multiplies = a->kind == BITS_MULTIPLY;
    uint32_t bits = multiplies ? MIN(a->x.bits, b->x.bits) : MAX(a->x.bits, b->x.bits);
    Bits ax = resized(d, a->x, bits, false), ay = resized(d, a->y, bits, false);
    Bits bx = resized(d, b->x, bits, false), by = resized(d, b->y, bits, false);
    Bits is_same = both(d, equals(d, ax, bx), equals(d, ay, by));
    is_same = multiplies ? either(d, is_same, both(d, equals(d, ax, by), equals(d, ay, bx)))
                         : both(d, is_same, is_set(d, ay));
    return either(d, inverted(d, is_same),
                  equals(d, resized(d, a->result, bits, false), resized(d, b->result, bits, false)));
}

/* A quotient is at most the dividend, and equal for the divisor 1. A remainder is also less than the divisor.
 */
static Bits is_bounded(Domain *d, const AbstractOperation *a)
{
    if (a->kind == BITS_MULTIPLY)
        return number(d, 1, 1);
    Bits holds = inverted(d, less(d, a->x, a->result, false));
    if (a->kind == BITS_REMAINDER)
        holds = both(d, holds, less(d, a->result, a->y, false));
    else
        holds =
            both(d, holds, either(d, differs(d, a->y, number(d, a->y.bits, 1)), equals(d, a->result, a->x)));
    return either(d, is_zero(d, a->y), holds);
}

Bits smt_abstract_arithmetic(Smt *smt, Bits goal)
{
    enum { MOST_ABSTRACTED = 12 }; /* Each pair of operations needs a congruence constraint. */
    Domain *d = &smt->domain;
    AbstractOperation found[MOST_ABSTRACTED];
    uint32_t count = 0;
    bool may_gain = false;
    Bits facts = number(d, 1, 1);
    NodeList order = post_order(smt, (uint32_t)goal.word, false);
    for (uint32_t i = 0; i < order.count; i++) {
        SmtKey key = smt->nodes.items[order.items[i]].key;
        for (size_t j = 0; j < COUNT_OF(key.operands); j++)
            key.operands[j] = smt->nodes.items[key.operands[j]].copy;
        Bits copy = key.operands[0] ? shared_node(smt, (SmtNode){key}) : handle_of(smt, order.items[i]);
        if (key.kind == BITS_MULTIPLY || key.kind == BITS_DIVIDE || key.kind == BITS_REMAINDER) {
            if (count == MOST_ABSTRACTED)
                return (Bits){0};
            copy = smt_variable(smt, NULL, 0, key.bits);
            found[count] = (AbstractOperation){key.kind, handle_of(smt, key.operands[0]),
                                               handle_of(smt, key.operands[1]), copy};
            facts = both(d, facts, is_bounded(d, &found[count]));
            for (uint32_t j = 0; j < count; j++) {
                if (found[j].kind == key.kind)
                    facts = both(d, facts, are_congruent(d, &found[j], &found[count]));
                may_gain |= found[j].kind == key.kind;
            }
            may_gain |= key.kind != BITS_MULTIPLY && !is_literal(smt, found[count].y);
            count++;
        }
        smt->nodes.items[order.items[i]].copy = (uint32_t)copy.word;
    }
    return may_gain ? both(d, facts, handle_of(smt, node_of(smt, goal)->copy)) : (Bits){0};
}

/* A script being written. Nodes are numbered in post-order from the goal, so that the text does not depend on
 * the order in which they were made, which a C compiler's order of evaluating arguments can change. */
typedef struct SmtScript {
    const Smt *smt;
    Buffer *out;
    NodeList order;
} SmtScript;

static bool is_declared(const SmtKey *key)
{
    return key->kind == NODE_VARIABLE || key->kind == NODE_UNINTERPRETED;
}

static void put_name(const SmtScript *script, uint32_t index)
{
    const SmtNode *node = &script->smt->nodes.items[index];
    if (node->key.kind == NODE_LITERAL) {
        put_string(script->out, "(_ bv");
        put_wide(script->out, node->value, false);
        put_format(script->out, " %u)", node->key.bits);
        return;
    }
    if (node->prefix)
        put_format(script->out, "%s%u", node->prefix, node->key.number);
    else
        put_format(script->out, "%s%u", is_declared(&node->key) ? "junk" : "t", node->position);
}

/* Prints a node's operation. Every formula is a bit vector, so a comparison is wrapped in an `ite`. */
static void put_definition(const SmtScript *script, const SmtKey *key)
{
    static const char *const functions[] = {
        [BITS_ADD] = "bvadd",
        [BITS_SUBTRACT] = "bvsub",
        [BITS_MULTIPLY] = "bvmul",
        [BITS_DIVIDE] = "bvudiv",
        [BITS_REMAINDER] = "bvurem",
        [BITS_AND] = "bvand",
        [BITS_OR] = "bvor",
        [BITS_XOR] = "bvxor",
        [BITS_SHIFT_LEFT] = "bvshl",
        [BITS_SHIFT_RIGHT] = "bvlshr",
        [BITS_SHIFT_RIGHT_SIGNED] = "bvashr",
        [BITS_EQUAL] = "ite (=",
        [BITS_LESS] = "ite (bvult",
        [BITS_LESS_SIGNED] = "ite (bvslt",
        [NODE_CHOOSE] = "ite (= #b1",
    };
    Buffer *out = script->out;
    put_char(out, '(');
    if (key->kind == NODE_EXTRACT)
        put_format(out, "(_ extract %u %u)", key->number + key->bits - 1, key->number);
    else if (key->kind == NODE_ZERO_EXTEND || key->kind == NODE_SIGN_EXTEND)
        put_format(out, "(_ %s_extend %u)", key->kind == NODE_ZERO_EXTEND ? "zero" : "sign",
                   key->bits - script->smt->nodes.items[key->operands[0]].key.bits);
    else
        put_string(out, functions[key->kind]);
    for (size_t i = 0; i < COUNT_OF(key->operands) && key->operands[i]; i++) {
        put_char(out, ' ');
        put_name(script, key->operands[i]);
        put_string(out, key->kind == NODE_CHOOSE && i == 0 ? ")" : "");
    }
    put_string(out, key->kind >= BITS_EQUAL && key->kind <= BITS_LESS_SIGNED ? ") #b1 #b0)" : ")");
}

static void put_declarations(const SmtScript *script)
{
    for (uint32_t i = 0; i < script->order.count; i++) {
        const SmtKey *key = &script->smt->nodes.items[script->order.items[i]].key;
        if (!is_declared(key))
            continue;
        put_string(script->out, "(declare-const ");
        put_name(script, script->order.items[i]);
        put_format(script->out, " (_ BitVec %u))\n", key->bits);
    }
}

/* Prints (assert (let ((t1 ...)) (let ((t2 ...)) ... (= #b1 goal)))). */
static void put_assertion(const SmtScript *script, uint32_t goal)
{
    Buffer *out = script->out;
    size_t depth = 0;
    put_string(out, "(assert\n");
    for (uint32_t i = 0; i < script->order.count; i++) {
        const SmtKey *key = &script->smt->nodes.items[script->order.items[i]].key;
        if (is_declared(key) || key->kind == NODE_LITERAL)
            continue;
        put_string(out, " (let ((");
        put_name(script, script->order.items[i]);
        put_char(out, ' ');
        put_definition(script, key);
        put_string(out, "))\n");
        depth++;
    }
    put_string(out, " (= #b1 ");
    put_name(script, goal);
    put_repeated(out, ')', depth + 2);
    put_char(out, '\n');
}

void smt_write_script(Smt *smt, Bits goal, Buffer *out)
{
    if (out->context->failed)
        return;
    SmtScript script = {smt, out, post_order(smt, (uint32_t)goal.word, false)};
    for (uint32_t i = 0; i < script.order.count; i++)
        smt->nodes.items[script.order.items[i]].position = i + 1;
    put_string(out, "(set-option :produce-models true)\n(set-logic QF_BV)\n");
    put_declarations(&script);
    put_assertion(&script, (uint32_t)goal.word);
    put_string(out, "(check-sat)\n");
    bool has_begun = false;
    for (uint32_t i = 0; i < script.order.count; i++) {
        if (!smt->nodes.items[script.order.items[i]].prefix)
            continue;
        put_string(out, has_begun ? " " : "(get-value (");
        put_name(&script, script.order.items[i]);
        has_begun = true;
    }
    put_string(out, has_begun ? "))\n" : "");
}

/* Only the first line counts: after an error in the script a solver may go on to answer another question. */
SolverAnswer smt_read_answer(const char *reply)
{
    Text line = {reply, reply ? strcspn(reply, "\r\n") : 0};
    if (text_is(line, "unsat"))
        return SOLVER_UNSAT;
    if (text_is(line, "sat"))
        return SOLVER_SAT;
    return text_is(line, "unknown") || text_is(line, "timeout") ? SOLVER_GAVE_UP : SOLVER_FAILED;
}

/* A value is written as #x1f or #b11111. */
Wide smt_read_value(const Smt *smt, const char *reply, Bits variable)
{
    Arena *arena = smt->domain.arena;
    const SmtNode *node = node_of(smt, variable);
    if (!node->prefix)
        return is_literal(smt, variable) ? node->value : wide_zero(variable.bits);
    char name[32];
    (void)snprintf(name, sizeof name, "(%s%u ", node->prefix, node->key.number);
    const char *found = strstr(reply, name), *hash = found ? strchr(found, '#') : NULL;
    Wide value = wide_zero(variable.bits);
    if (!hash || (hash[1] != 'x' && hash[1] != 'b'))
        return value;
    for (const char *digit = hash + 2; hex_digit(*digit) >= 0; digit++)
        value = wide_or(arena, wide_shift_left(arena, value, hash[1] == 'x' ? 4 : 1),
                        wide_from_unsigned(arena, variable.bits, (uint64_t)hex_digit(*digit)));
    return value;
}
