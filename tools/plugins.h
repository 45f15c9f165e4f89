/* -load-pass-plugin: passes from shared objects. */
#ifndef TOOLS_PLUGINS_H
#define TOOLS_PLUGINS_H

#include <gisel/gisel.h>

/* Loads the file, and calls its gisel_plugin on the pipeline. The file stays loaded until the program ends.
 * Prints the reason for a failure. */
bool load_plugin(const char *path, gisel_context *context, gisel_pipeline *pipeline);

#endif
