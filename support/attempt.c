/* Mutes the context's diagnostics for an attempt, and afterwards turns its error into a plain message. */
#include "support/attempt.h"

Attempt attempt_begin(Context *context)
{
    Attempt attempt = {context, context->host.diagnose, context->failed, context->changed_object};
    context->host.diagnose = NULL;
    return attempt;
}

bool attempt_end(Attempt attempt, Arena *arena, Text *error)
{
    Context *context = attempt.context;
    bool has_failed = context->failed;
    context->host.diagnose = attempt.diagnose;
    context->changed_object = attempt.changed_object;
    *error = TEXT("");
    if (!has_failed || attempt.had_failed)
        return !has_failed;
    char *text = context->error;
    context->error = NULL;
    context->failed = false;
    if (!text) {
        context_out_of_memory(context);
        return false;
    }
    /* The message lies between the location and the excerpt of the source. */
    Text message = text_of(strstr(text, "error: ") + strlen("error: "));
    *error = text_copy(arena, text_split(&message, '\n'));
    context_release(context, text);
    return false;
}
