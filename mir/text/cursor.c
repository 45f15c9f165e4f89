/* The slow paths of the cursor, which grow or drain its buffer. */
#include "mir/text/cursor.h"

char *resume_writing(Buffer *out)
{
    if (!buffer_reserve(out, WRITING_ROOM))
        out->length = 0;
    return out->data + out->length;
}

char *write_beyond_room(Buffer *out, const char *at, Text text)
{
    end_writing(out, at);
    put_text(out, text);
    return resume_writing(out);
}
