/* The tool exports the public API, so a plug-in need not link to the library. */
#include "plugins.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static bool refuse(const char *path, const char *reason)
{
    (void)fprintf(stderr, "gisel: error: cannot load the plug-in %s: %s\n", path, reason);
    return false;
}

bool load_plugin(const char *path, gisel_context *context, gisel_pipeline *pipeline)
{
    char file[PATH_MAX]; /* Without a slash, dlopen would search the system's libraries. */
    if (snprintf(file, sizeof file, "%s%s", strchr(path, '/') ? "" : "./", path) >= (int)sizeof file)
        return refuse(path, "the path is too long");
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return refuse(path, dlerror());
    void *address = dlsym(library, "gisel_plugin");
    if (!address)
        return refuse(path, "it does not export `bool gisel_plugin(gisel_pipeline *)`");
    gisel_plugin_function *entry;
    memcpy((void *)&entry, (const void *)&address, sizeof entry); /* ISO C has no such cast. */
    return entry(pipeline) || (!gisel_context_error(context) && refuse(path, "its gisel_plugin has failed"));
}
