/* Explains why each row of a lookup fails to match. The rows are matched here before the pass matches them,
 * so the passes need not report their failed matches. */
#include "rulecheck/lookup_trace.h"

#include "mir/text/print.h"
#include "rulecheck/list.h"

static const RewriteTable *table_of(const RuleLookup *lookup)
{
    const Target *target = lookup->function->target;
    return lookup->kind == RULE_COMBINE ? target->combines : target->patterns;
}

/* The text of an operand of the left side, or of an instruction without its sources. */
static Text text_of_node(const Rewrite *rewrite, const TreeNode *node, bool is_root)
{
    const char *start = rewrite_text(rewrite) + node->offset, *end = start;
    for (unsigned depth = 0; *end; end++) {
        if (is_root ? strchr("( ", *end) != NULL : !depth && (*end == ',' || *end == ')'))
            break;
        depth += (unsigned)(*end == '(') - (unsigned)(*end == ')');
    }
    return text_between(start, end);
}

/* The nodes of a guard may come from inlined functions, so its text is found by the keyword. */
static Text text_of_guard(const Rewrite *rewrite)
{
    const char *start = rewrite_text(rewrite), *end = strstr(start, "->");
    for (const char *at = start + 1; end && at + 2 < end; at++)
        if (strchr(" \t\n)", at[-1]) && at[0] == 'i' && at[1] == 'f' && strchr(" \t\n(!", at[2]))
            return text_between(at + 2 + strspn(at + 2, " \t\n"), end);
    return text_of(start);
}

/* Prints why the rewrite does not match. The tests are in the same order as in rewrite_matches. */
static void put_mismatch(Buffer *out, const Match *match, const Rewrite *rewrite)
{
    const Function *function = match->function;
    const TreeNode *node = match->mismatch;
    if (node && node == rewrite_guard(rewrite)) {
        put_string(out, "the guard is false: ");
        put_on_one_line(out, text_of_guard(rewrite));
    } else if (node) {
        put_string(out, node->kind == TREE_CONSTANT ? "no constant fits "
                        : node->kind == TREE_SAME   ? "two different operands stand for "
                                                    : "nothing matches ");
        put_on_one_line(out, text_of_node(rewrite, node, node == rewrite_nodes(rewrite)));
    } else if (rewrite->class_id && rewrite->class_id != match->class_id) {
        put_format(out, "it is for the class %.*s",
                   TEXT_FORMAT(function->target->classes.items[rewrite->class_id].name));
    } else if (rewrite->type && rewrite->type != match->type) {
        put_string(out, "it is for the type ");
        print_type(out, rewrite->type);
    } else {
        put_string(out, "it needs ");
        put_feature_test(out, function->target, rewrite->when);
    }
}

LookupTrace begin_lookup_trace(const RuleLookup *lookup)
{
    Function *function = lookup->function;
    Buffer text = buffer_make(function->context);
    print_lone_instruction(&text, function, lookup->instruction);
    LookupTrace trace = {buffer_to_text(&function->arena, &text)};
    if (!lookup->match)
        return trace;
    Match match = *lookup->match;
    FOR_EACH_REWRITE (row, table_of(lookup), lookup->instruction->opcode) {
        bool matches = rewrite_matches(&match, row);
        text = buffer_make(function->context);
        put_format(&text, "%s at %s:%u: ", rewrite_name(row), rewrite_file(row), row->line);
        if (!matches)
            put_mismatch(&text, &match, row);
        else
            put_string(&text,
                       row->hook ? "its hook declines" : "it matches, but its result cannot be used here");
        ARRAY_PUSH(&function->arena, trace.reasons, buffer_to_text(&function->arena, &text));
        trace.has_users_row |= !row->is_built_in;
        if (matches && !row->hook)
            break;
    }
    return trace;
}

void put_lookup_trace(Buffer *out, const LookupTrace *trace, const RuleLookup *lookup, const void *rule)
{
    Function *function = lookup->function;
    if (!rule && lookup->kind == RULE_COMBINE && !trace->has_users_row)
        return;
    put_format(out, "  %.*s\n", TEXT_FORMAT(trace->instruction));
    uint32_t rejected = trace->reasons.count;
    if (rule && lookup->match) {
        const RewriteTable *table = table_of(lookup);
        const Rewrite *row = rule;
        rejected = MIN(rejected, (uint32_t)(row - table->rows.items) - table->starts[row->opcode]);
    }
    for (uint32_t i = 0; i < rejected; i++)
        put_format(out, "    not %.*s\n", TEXT_FORMAT(trace->reasons.items[i]));
    if (rule) {
        ListedRule listed = describe_rule(&function->arena, function->target, lookup->kind, rule);
        put_format(out, "    %s %.*s at %s:%u: ", rule_kind_names[lookup->kind], TEXT_FORMAT(listed.name),
                   listed.file, listed.line);
        put_rule_summary(out, function->target, &listed);
        put_char(out, '\n');
    } else if (lookup->kind == RULE_MAPPING) {
        put_format(out, "    no mapping, so the first bank: %.*s\n",
                   TEXT_FORMAT(function->target->banks.items[1].name));
    } else {
        put_format(out, "    no %s takes it\n", rule_kind_names[lookup->kind]);
        return;
    }
    for (uint32_t i = lookup->first_change; i < function->changes.count; i++) {
        if (!function->changes.items[i]->block)
            continue;
        put_string(out, "    + ");
        print_lone_instruction(out, function, function->changes.items[i]);
        put_char(out, '\n');
    }
}
