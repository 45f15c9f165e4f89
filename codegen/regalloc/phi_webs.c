/* Coalescing: joins each PHI and its inputs into a web, by union-find. It needs the live sets. The members of
 * a web prefer one register and share one spill slot, so that most PHIs need no move.
 *
 * Only the obvious interferences are ruled out here. A shared register is merely a preference, and
 * next_uses.c finds the remaining members that cannot share the slot. */
#include "codegen/regalloc/allocator.h"

static RegVariable *find_root(RegVariable *variable)
{
    for (; variable->web != variable; variable = variable->web)
        variable->web = variable->web->web;
    return variable;
}

static void add_member(RegVariable **members, RegVariable *variable)
{
    if (variable->is_in_web)
        return;
    variable->is_in_web = variable->shares_web_slot = true;
    variable->link = *members;
    *members = variable;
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
    other->web = root;
    root->last = MAX(root->last, other->last);
    if (root->preferred_unit == NO_UNIT)
        root->preferred_unit = other->preferred_unit;
}

/* Joins the block's PHIs with their inputs. An input is left out if it is live into the block, or is an input
 * of an earlier PHI there, since it would interfere. `members` is the list of all variables in webs. */
static void unite_phis(Allocator *a, const CfgNode *node, RegVariable **members)
{
    const BlockInfo *info = block_info(a, node);
    uint32_t interferes = mark_for(info->start);
    for (uint32_t i = 0; i < info->live_count; i++)
        info->live[i].variable->index = interferes;
    for (uint32_t i = 0; i < info->phi_count; i++) {
        RegVariable *phi = info->live[i].variable;
        if (!is_used(phi) || phi->is_always_spilled)
            continue;
        FOR_EACH_IN_EDGE (edge, node) {
            RegVariable *input = edge_info(a, edge)->phi_inputs[i];
            if (input->is_constant || input->is_always_spilled || input->index == interferes)
                continue;
            input->index = interferes;
            add_member(members, phi);
            add_member(members, input);
            unite(phi, input);
        }
    }
}

void form_webs(Allocator *a)
{
    RegVariable *members = NULL;
    FOR_EACH_NODE (node, &a->loops)
        if (block_info(a, node)->phi_count)
            unite_phis(a, node, &members);
    for (RegVariable *member = members; member; member = member->link)
        member->web = find_root(member);
}
