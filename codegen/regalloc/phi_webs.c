/* Coalescing: joins each PHI and its inputs into a web, by union-find. It needs the live sets. The members of
 * a web prefer one register and share one spill slot, so that most PHIs need no move.
 *
 * Only the obvious interferences are ruled out here. A shared register is merely a preference, and
 * next_uses.c finds the remaining members that cannot share the slot. */
#include "codegen/regalloc/allocator.h"

static RegVariable *find_root(RegVariable *variable)
{
    for (; variable->web && variable->web != variable; variable = variable->web)
        variable->web = variable->web->web;
    return variable;
}

/* The root that is defined first stays the root, and its `first` and `last` span the whole web. */
static void unite(RegVariable *phi, RegVariable *input)
{
    RegVariable *root = find_root(phi), *other = find_root(input);
    if (other->first < root->first) {
        RegVariable *earlier = other;
        other = root;
        root = earlier;
    }
    root->web = other->web = root;
    root->last = MAX(root->last, other->last);
    if (root->preferred_unit == NO_UNIT)
        root->preferred_unit = other->preferred_unit;
}

/* Joins the block's PHIs with their inputs. An input is left out if it is live into the block, or is an input
 * of an earlier PHI there, since it would interfere. */
static void unite_phis(Allocator *a, const CfgNode *node)
{
    const BlockInfo *info = block_info(a, node);
    uint32_t interferes = ++a->last_mark;
    for (uint32_t i = 0; i < info->live_count; i++)
        info->live[i].variable->mark = interferes;
    for (uint32_t i = 0; i < info->phi_count; i++) {
        RegVariable *phi = info->live[i].variable;
        if (!phi->is_used || phi->is_always_spilled)
            continue;
        FOR_EACH_IN_EDGE (edge, node) {
            RegVariable *input = phi_inputs(a, edge)[i];
            if (input->is_constant || input->is_always_spilled || input->mark == interferes)
                continue;
            input->mark = interferes;
            unite(phi, input);
        }
    }
}

void form_webs(Allocator *a)
{
    FOR_EACH_NODE (node, &a->loops)
        if (block_info(a, node)->phi_count)
            unite_phis(a, node);
    for (RegVariable *variable = a->variables; variable; variable = variable->next)
        if (variable->web)
            variable->web = find_root(variable);
}
