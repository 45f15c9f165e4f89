/* Writes an output file atomically, through a temporary file and a rename. */
#include "output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* Linux follows no more symbolic links than this. */

static bool failed(OutputFile *file)
{
    if (!file->error)
        file->error = errno;
    return false;
}

/* The files that have a temporary, newest first. The signal handler may walk the list at any time, so each
 * change to the list is a single store. */
static OutputFile *_Atomic unfinished;

void output_file_remove_temporaries(void)
{
    for (const OutputFile *file = unfinished; file; file = file->next)
        unlink(file->temporary);
}

static void end_by_signal(int number)
{
    output_file_remove_temporaries();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* A signal that the parent ignores, as nohup does, stays ignored. */
static void install_handlers(void)
{
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
    static bool are_installed;
    if (are_installed)
        return;
    are_installed = true;
    (void)atexit(output_file_remove_temporaries);
    struct sigaction action = {.sa_handler = end_by_signal}, old;
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(fatal[i], &action, NULL);
}

static void forget_temporary(const OutputFile *file)
{
    OutputFile *_Atomic *link = &unfinished;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
}

/* Returns N if `path` is /dev/fd/N, under any name of that folder; otherwise -1. */
static int descriptor_named(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (!*name || name[strspn(name, "0123456789")] || strlen(name) > 9)
        return -1;
    char copy[PATH_MAX], folder[PATH_MAX], descriptors[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", path);
    bool is_entry = realpath(dirname(copy), folder) && realpath("/dev/fd", descriptors) &&
                    strcmp(folder, descriptors) == 0;
    return is_entry ? (int)strtol(name, NULL, 10) : -1;
}

/* Follows symbolic links, so that the rename replaces their target and a link stays a link. Unlike realpath,
 * this stops at an entry of /dev/fd, and the target need not exist. */
static bool follow_links(const char *path, char resolved[PATH_MAX])
{
    char target[PATH_MAX];
    size_t kept = 0; /* The length of the folder of the last link, to which a relative target is added. */
    for (int links = 0; links <= MOST_LINKS; links++, path = target) {
        if (kept + strlen(path) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(resolved + kept, path, strlen(path) + 1);
        ssize_t length = descriptor_named(resolved) >= 0 ? -1 : readlink(resolved, target, sizeof target - 1);
        if (length < 0)
            return true;
        target[length] = '\0';
        const char *slash = strrchr(resolved, '/');
        kept = slash && target[0] != '/' ? (size_t)(slash + 1 - resolved) : 0;
    }
    errno = ELOOP;
    return false;
}

static bool open_temporary(OutputFile *file, const char *path, mode_t mode)
{
    size_t size = strlen(path) + sizeof ".4294967295.tmp";
    file->path = strdup(path);
    file->temporary = file->path ? malloc(size) : NULL;
    if (!file->temporary)
        return failed(file);
    /* The name is PATH.PID.tmp. The digits are written here, lowest first, since loading the code of printf
     * would add page faults to every run. */
    char *end = stpcpy(stpcpy(file->temporary, path), ".");
    for (unsigned rest = (unsigned)getpid(); rest; rest /= 10)
        *end++ = (char)('0' + rest % 10);
    memcpy(end, ".tmp", sizeof ".tmp");
    install_handlers();
    file->next = unfinished;
    unfinished = file;
    file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return file->descriptor >= 0 || failed(file);
}

bool output_file_open(OutputFile *file, const char *path)
{
    *file = (OutputFile){.descriptor = -1};
    char resolved[PATH_MAX];
    bool is_standard = strcmp(path, "-") == 0;
    if (!is_standard && !follow_links(path, resolved))
        return failed(file);
    /* A duplicate shares the stream's offset, so what others write before and after stays in place. */
    int inherited = is_standard ? STDOUT_FILENO : descriptor_named(resolved);
    struct stat status;
    if (inherited >= 0)
        file->descriptor = fcntl(inherited, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    else if (stat(path, &status) != 0)
        return open_temporary(file, resolved, 0666);
    else if (S_ISREG(status.st_mode))
        return open_temporary(file, resolved, status.st_mode & 0777);
    else
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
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
    if (file->descriptor >= 0 && close(file->descriptor) != 0)
        is_complete = failed(file);
    if (file->temporary && file->descriptor >= 0) {
        if (is_complete && rename(file->temporary, file->path) != 0)
            is_complete = failed(file);
        if (!is_complete)
            unlink(file->temporary);
    }
    if (file->temporary)
        forget_temporary(file);
    free(file->path);
    free(file->temporary);
    return is_complete;
}
