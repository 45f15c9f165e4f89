/* The story of one instruction: the steps that the legalizer takes on it, as a tree. */
#ifndef RULECHECK_EXPLAIN_H
#define RULECHECK_EXPLAIN_H

#include "legalizer/rules/tracer.h"
#include "rulecheck/harness.h"

typedef struct StoryNode {
    LegalizerEvent event;
    LegalityQuery query;
    struct StoryNode *parent, *first, *last, *next;
    uint64_t digest;      /* Of it and all below it. */
    uint32_t occurrences; /* Of equal trees among its siblings; 0 for all but the first of them. */
} StoryNode;

typedef struct Story {
    LegalizerTracer tracer;
    Probe probe;
    LegalityQuery query;
    StoryNode *root;         /* NULL if the instruction vanished without a step. */
    StoryNode around;        /* Its children are the steps on the rest of the probe. */
    const StoryNode *failed; /* Where legalization failed, if it was at a step. It may be outside the tree. */
    bool is_legalized;
} Story;

/* Builds and legalizes a probe. False if the subject is no valid instruction; the probe's `error` says why.
 * End the story in either case. */
bool story_begin(Story *story, Prober *prober, const Subject *subject);
void story_end(Story *story);
/* The tree, and then the MIR or the error. Each of the two is cut after `most_lines`. */
void put_story(Buffer *out, Story *story, uint32_t most_lines);

#endif
