#include "output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool failed(OutputFile *file)
{
    if (!file->error)
        file->error = errno;
    return false;
}

bool output_file_open(OutputFile *file, const char *path)
{
    *file = (OutputFile){.descriptor = STDOUT_FILENO};
    if (strcmp(path, "-") == 0)
        return true;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        file->descriptor = open(path, O_WRONLY);
        return file->descriptor >= 0 || failed(file);
    }
    file->descriptor = -1;
    file->path = exists ? realpath(path, NULL) : strdup(path); /* A symbolic link stays one. */
    size_t size = file->path ? strlen(file->path) + sizeof ".4294967295.tmp" : 0;
    if (!size || !(file->temporary = malloc(size)))
        return failed(file);
    (void)snprintf(file->temporary, size, "%s.%u.tmp", file->path, (unsigned)getpid());
    file->descriptor =
        open(file->temporary, O_WRONLY | O_CREAT | O_EXCL, exists ? status.st_mode & 0777 : 0666);
    return file->descriptor >= 0 || failed(file);
}

bool output_file_write(void *user, const void *bytes, size_t count)
{
    OutputFile *file = user;
    for (const char *at = bytes, *end = at + count; at < end;) {
        ssize_t written = write(file->descriptor, at, (size_t)(end - at));
        if (written < 0)
            return failed(file);
        at += written;
    }
    return true;
}

bool output_file_close(OutputFile *file, bool is_complete)
{
    if (file->descriptor >= 0 && file->descriptor != STDOUT_FILENO && close(file->descriptor) != 0)
        is_complete = failed(file);
    if (file->temporary && file->descriptor >= 0) {
        if (is_complete && rename(file->temporary, file->path) != 0)
            is_complete = failed(file);
        if (!is_complete)
            unlink(file->temporary);
    }
    free(file->path);
    free(file->temporary);
    return is_complete;
}
