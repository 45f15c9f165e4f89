/* `gisel-rules explain`: parses an instruction such as "G_LOAD s32 p0 align=1". Prints the steps that
 * legalize it (trace_tree.h), and the search for its combine, bank mapping and pattern (lookup_trace.h). */
#include "combiner/combiner.h"
#include "legalizer/file/type_text.h"
#include "rulecheck/check_rewrites.h"
#include "rulecheck/lookup_trace.h"
#include "rulecheck/queries.h"
#include "rulecheck/report.h"
#include "rulecheck/trace_tree.h"
#include "support/attempt.h"
#include "support/caller.h"

static bool read_integer(Rules *rules, Text key, Text text, int64_t *value)
{
    bool is_negative = text_starts_with(text, "-");
    uint64_t magnitude = 0;
    if (!text_to_unsigned(text_drop(text, is_negative), &magnitude))
        return rules_fail(rules, "%.*s takes a decimal number, not '%.*s'", TEXT_FORMAT(key),
                          TEXT_FORMAT(text));
    *value = (int64_t)(is_negative ? 0 - magnitude : magnitude);
    return true;
}

static bool has_slot(Opcode opcode, Slot slot)
{
    const GenericSignature *signature = generic_signature(opcode);
    return memchr(signature->slots, (int)slot, signature->slot_count);
}

/* Parses a word of the form key=value. */
static bool read_detail(Rules *rules, Text value, Instance *instance)
{
    enum { MEMORY, ALIGN, ORDERING, CONDITION, IMMEDIATE, CONSTANT, KEY_COUNT };
    static const char *const keys[] = {"memory", "align", "ordering", "condition", "immediate", "constant"};
    LegalityQuery *query = &instance->query;
    Opcode opcode = query->opcode;
    Nearest nearest = {text_split(&value, '=')};
    unsigned key = 0;
    for (; key < KEY_COUNT && !text_is(nearest.written, keys[key]); key++)
        nearest_offer(&nearest, text_of(keys[key]));
    if (key == KEY_COUNT)
        return rules_fail_unknown(rules, "detail", &nearest);
    const GenericSignature *signature = generic_signature(opcode);
    bool is_allowed = opcode_mem_operand_count(opcode);
    if (key == CONDITION)
        is_allowed = has_slot(opcode, SLOT_PREDICATE);
    else if (key == IMMEDIATE)
        is_allowed = has_slot(opcode, SLOT_IMMEDIATE) || has_slot(opcode, SLOT_INTEGER);
    else if (key == CONSTANT) /* The last operand must be a register that is read. */
        is_allowed = signature->slot_count > signature->def_count &&
                     signature->slots[signature->slot_count - 1] <= SLOT_T2;
    if (!is_allowed)
        return rules_fail(rules, "%s takes no %s=", shared_opcodes[opcode].name.data, keys[key]);
    int64_t number = 0;
    Condition condition = ICMP_EQ;
    switch (key) {
    case MEMORY: query->memory_type = read_type_text(rules, value); return query->memory_type != NO_TYPE;
    case ORDERING:
        query->ordering = (uint8_t)rule_ordering_from_name(value);
        return rule_ordering_name(query->ordering) ||
               rules_fail(rules, "'%.*s' is no ordering, such as acquire or seq_cst", TEXT_FORMAT(value));
    case CONDITION:
        instance->has_immediate = condition_from_name(value, opcode == G_FCMP, &condition);
        instance->immediate = condition;
        return instance->has_immediate || rules_fail(rules, "'%.*s' is no condition of %s",
                                                     TEXT_FORMAT(value), shared_opcodes[opcode].name.data);
    case IMMEDIATE:
        instance->has_immediate = true;
        return read_integer(rules, nearest.written, value, &instance->immediate);
    default: break;
    }
    if (!read_integer(rules, nearest.written, value, &number))
        return false;
    if (key == CONSTANT) {
        instance->constant = wide_from_signed(rules->arena, 64, number);
        return true;
    }
    query->alignment_bits = 8 * (uint32_t)number;
    return (number <= LIMIT_VALUE_BITS && number > 0 && is_power_of_two((uint64_t)number)) ||
           rules_fail(rules, "align takes a number of bytes that is a power of two, up to %d",
                      LIMIT_VALUE_BITS);
}

static bool read_instance(HarnessFactory *factory, const char *const *words, size_t count, Instance *instance)
{
    Rules *rules = factory->rules;
    LegalityQuery *query = &instance->query;
    if (!count || !words)
        return rules_fail(rules, "expected an opcode and its types, as in G_CTLZ s32 s65");
    Opcode opcode = rules_find_opcode(rules, text_of(words[0]));
    if (!opcode || !dropped_set(rules, &opcode, 1))
        return false;
    query->opcode = (uint16_t)opcode;
    unsigned given = 0, wanted = opcode_type_index_count(opcode);
    for (size_t i = 1; i < count; i++) {
        if (words[i] && strchr(words[i], '=')) {
            if (!read_detail(rules, text_of(words[i]), instance))
                return false;
        } else if (given == wanted) {
            return rules_fail(rules, "%s has %u type%s, one for each type index", words[0], wanted,
                              plural(wanted));
        } else {
            query->types[given] = read_type_text(rules, text_of(words[i]));
            if (!query->types[given++])
                return false;
        }
    }
    if (given == 1) {
        Type lone = query->types[0];
        query->types[0] = NO_TYPE;
        query->types[principal_index(opcode, lone)] = lone;
    }
    return complete_instance(factory, instance) || given == wanted ||
           rules_fail(rules, "%s has %u types, and no usual ones go with these; give them all", words[0],
                      wanted);
}

/* Prints the rule lookups for one instruction of a test function (harness.h). */
typedef struct Explainer {
    RewriteObserver observer;
    Buffer *out;
    const Instruction *instruction;
    const char *heading; /* Comes before the first lookup that is printed. */
    LookupTrace trace;
} Explainer;

static void on_begin(RewriteObserver *observer)
{
    Explainer *explainer = (Explainer *)observer;
    if (observer->lookup.instruction == explainer->instruction)
        explainer->trace = begin_lookup_trace(&observer->lookup);
}

static void on_end(RewriteObserver *observer, const void *rule)
{
    Explainer *explainer = (Explainer *)observer;
    Buffer *out = explainer->out;
    if (observer->lookup.instruction != explainer->instruction ||
        (!rule && observer->lookup.kind == RULE_MAPPING))
        return;
    size_t start = out->length;
    put_string(out, explainer->heading);
    size_t end = out->length;
    put_lookup_trace(out, &explainer->trace, &observer->lookup, rule);
    if (out->length == end)
        out->length = start;
    explainer->heading = "";
}

static bool combine_harness(Function *function)
{
    Text error;
    Attempt attempt = attempt_begin(function->context);
    combine_function(function, NULL);
    return attempt_end(attempt, &function->arena, &error);
}

static void explain_pass(Buffer *out, const char *heading, bool (*run)(Function *function),
                         Function *function, const Instruction *instruction)
{
    Explainer explainer = {{on_begin, on_end}, out, instruction, heading};
    RewriteObserver *outer = function->module->rewrite_observer;
    function->module->rewrite_observer = &explainer.observer;
    run(function);
    function->module->rewrite_observer = outer;
}

/* Selection is shown for the last instruction that legalization has left with the opcode in question. */
static void explain_rewrites(Buffer *out, HarnessFactory *factory, const Instance *instance,
                             const TraceTree *tree)
{
    Harness harness;
    if (harness_build(factory, instance, &harness))
        explain_pass(out, "\nbefore legalization, the combiner would see:\n", combine_harness,
                     harness.function, harness.instruction);
    harness_destroy(&harness);
    const Instruction *last = NULL;
    FOR_EACH_BLOCK (block, tree->harness.function)
        for (const Instruction *at = block->first; at; at = at->next)
            last = at->opcode == instance->query.opcode ? at : last;
    if (last && tree->is_legalized && factory->target.patterns)
        explain_pass(out, "\nselection:\n", select_harness, tree->harness.function, last);
}

bool gisel_rules_explain(gisel_rules *rules, const char *const *words, size_t count,
                         const gisel_output *output, bool *is_legalized)
{
    if (!begin_analysis(rules) || !are_strings_given(rules->module->context, words, count, "the words"))
        return false;
    Buffer text = buffer_make(rules->module->context);
    HarnessFactory factory;
    Instance instance = {0};
    TraceTree tree = {0};
    if (harness_factory_open(&factory, rules->module, rules) &&
        read_instance(&factory, words, count, &instance)) {
        if (record_trace_tree(&tree, &factory, &instance)) {
            put_trace_tree(&text, &tree, UINT32_MAX);
            explain_rewrites(&text, &factory, &instance, &tree);
        } else {
            fail(text.context, NOWHERE, "cannot build that instruction: %.*s",
                 TEXT_FORMAT(tree.harness.error));
        }
    }
    if (is_legalized)
        *is_legalized = tree.is_legalized;
    harness_destroy(&tree.harness);
    harness_factory_close(&factory);
    rules->is_broken = false; /* A mistake in the words must not mark the rules as broken. */
    return deliver_text(&text, output);
}
