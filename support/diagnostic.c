/* Formats a message as `file:line:column: error: ...` with the source line and a caret, and gives it to the
 * host. */
#include "support/diagnostic.h"

/* How much of a long line is shown on each side of the caret. */
enum { EXCERPT_REACH = 120 };

static void put_excerpt(Buffer *out, const Source *source, const char *line, const char *caret)
{
    const char *start = caret - line > EXCERPT_REACH ? caret - EXCERPT_REACH : line;
    const char *end = caret;
    while (*end && *end != '\n' && end - caret < EXCERPT_REACH)
        end++;
    put_repeated(out, ' ', source->indent);
    for (const char *at = start; at < end; at++)
        put_char(out, (char)((unsigned char)*at < ' ' && *at != '\t' ? '?' : *at));
    put_char(out, '\n');
    put_repeated(out, ' ', source->indent);
    for (const char *at = start; at < caret; at++)
        if ((*at & 0xc0) != 0x80) /* One column for each UTF-8 sequence. */
            put_char(out, *at == '\t' ? '\t' : ' ');
    put_string(out, "^\n");
}

static Buffer begin_text(Context *context, const gisel_diagnostic *diagnostic)
{
    static const char *const labels[] = {"error", "warning", "note"};
    Buffer out = buffer_make(context);
    if (diagnostic->file)
        put_format(&out, "%s:%u:%u: ", diagnostic->file, diagnostic->line, diagnostic->column);
    put_format(&out, "%s: %s\n", labels[diagnostic->severity], diagnostic->message);
    return out;
}

static void deliver_as_warning(Context *context, gisel_diagnostic diagnostic)
{
    Buffer heading = begin_text(context, &diagnostic);
    diagnostic.severity = GISEL_WARNING;
    Buffer text = begin_text(context, &diagnostic);
    if (!context->failed)
        put_string(&text, diagnostic.text + heading.length); /* The excerpt. */
    diagnostic.text = buffer_string(&text);
    if (!context->failed)
        context->host.diagnose(context->host.user, &diagnostic);
    buffer_release(&heading);
    buffer_release(&text);
}

/* Passes a diagnostic to the host's callback, and takes ownership of `text`. The context keeps the first
 * error, and drops all messages after it. */
static void deliver(Context *context, gisel_diagnostic *diagnostic, Buffer *text)
{
    diagnostic->text = buffer_string(text);
    if (!context->failed && context->host.diagnose) {
        if (diagnostic->severity != GISEL_ERROR || !context->demotion)
            context->host.diagnose(context->host.user, diagnostic);
        else if (context->demotion == DEMOTE_TO_WARNING)
            deliver_as_warning(context, *diagnostic);
    }
    if (!context->failed && diagnostic->severity == GISEL_ERROR) {
        context->failed = true;
        context->error = text->data;
    } else {
        buffer_release(text);
    }
}

void report_in(Context *context, gisel_severity severity, const char *file, unsigned line, unsigned column,
               const char *message)
{
    gisel_diagnostic diagnostic = {sizeof diagnostic, severity, file, line, column, message};
    Buffer text = begin_text(context, &diagnostic);
    deliver(context, &diagnostic, &text);
}

unsigned location_line(Location location)
{
    const Source *source = location.source;
    const char *at = source->text.data, *end = at + MIN(location.offset, source->text.length);
    unsigned line = source->lines_before + 1;
    for (; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        line++;
    return line;
}

/* Translates a location in a YAML scalar to one in its file. If the two texts differ by more than white space
 * up to there, the location is returned unchanged. */
static Location in_file(Location location)
{
    const Source *scalar = location.source;
    const char *at = scalar->file->text.data + scalar->start;
    for (size_t i = 0; i < scalar->text.length && i <= location.offset; i++) {
        if (strchr(" \t\n", scalar->text.data[i]))
            continue;
        at += strspn(at, " \t\n");
        if (*at != scalar->text.data[i])
            return location;
        at += i < location.offset;
    }
    return location_at(scalar->file, at);
}

void report(Context *context, gisel_severity severity, Location location, const char *message)
{
    if (context->failed)
        return;
    if (location.source && location.source->file)
        location = in_file(location);
    gisel_diagnostic diagnostic = {.size = sizeof diagnostic, .severity = severity, .message = message};
    const Source *source = location.source;
    const char *line = NULL, *caret = NULL;
    if (source) {
        line = caret = source->text.data + MIN(location.offset, source->text.length);
        while (line > source->text.data && line[-1] != '\n')
            line--;
        diagnostic.line = location_line(location);
        diagnostic.file = source->name;
        diagnostic.column = source->indent + (unsigned)(caret - line) + 1;
    }
    Buffer text = begin_text(context, &diagnostic);
    if (source)
        put_excerpt(&text, source, line, caret);
    deliver(context, &diagnostic, &text);
}

__attribute__((format(printf, 4, 0))) static void report_list(Context *context, gisel_severity severity,
                                                              Location location, const char *format,
                                                              va_list arguments)
{
    if (context->failed)
        return;
    Buffer message = buffer_make(context);
    put_format_list(&message, format, arguments);
    report(context, severity, location, buffer_string(&message));
    buffer_release(&message);
}

bool fail_list(Context *context, Location location, const char *format, va_list arguments)
{
    report_list(context, GISEL_ERROR, location, format, arguments);
    return false;
}

bool fail(Context *context, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(context, GISEL_ERROR, location, format, arguments);
    va_end(arguments);
    return false;
}

void warn(Context *context, Location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_list(context, GISEL_WARNING, location, format, arguments);
    va_end(arguments);
}
