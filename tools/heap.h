/* On a file of ordinary size, page faults would take a sixth of the time. So the first few megabytes come
 * from huge pages, each of which costs one fault instead of 512. */
#ifndef TOOLS_HEAP_H
#define TOOLS_HEAP_H

#include <gisel/base.h>

/* For one context. */
void use_huge_pages(gisel_context_options *options);

#endif
