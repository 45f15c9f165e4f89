/* Each worker is a fork that goes through all the results, and works out those whose number it is sent. It
 * answers with the gisel_proof and its three texts, and is then sent the next number that nobody has. */
#include "proof_workers.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Worker {
    gisel_prove_options caller;
    int socket;
    size_t number; /* Of the result to work out. */
} Worker;

typedef struct WorkerPool {
    struct pollfd sockets[MOST_JOBS]; /* A worker that has finished has -1. */
    pid_t processes[MOST_JOBS];
    unsigned count;
    gisel_proof **results; /* By number. The texts follow each in its memory. */
    size_t total, assigned, reported;
} WorkerPool;

static bool send_all(int socket, const void *data, size_t size)
{
    for (ssize_t count = 0; size; size -= (size_t)count, data = (const char *)data + count)
        if ((count = send(socket, data, size, MSG_NOSIGNAL)) < 0)
            return false;
    return true;
}

static bool receive_all(int socket, void *data, size_t size)
{
    for (ssize_t count = 0; size; size -= (size_t)count, data = (char *)data + count)
        if ((count = recv(socket, data, size, 0)) <= 0)
            return false;
    return true;
}

/* ---- In a worker ---- */

static bool is_own(void *user, size_t number, size_t total)
{
    (void)total;
    return number == ((Worker *)user)->number;
}

static const char *solve(void *user, const char *name, const char *script)
{
    const Worker *worker = user;
    return worker->caller.solve(worker->caller.user, name, script);
}

static bool send_result(void *user, const gisel_proof *proof)
{
    Worker *worker = user;
    const char *texts[] = {proof->name, proof->type_name, proof->explanation};
    size_t size = sizeof *proof + strlen(texts[0]) + strlen(texts[1]) + strlen(texts[2]) + 3;
    bool is_sent =
        send_all(worker->socket, &size, sizeof size) && send_all(worker->socket, proof, sizeof *proof);
    for (size_t i = 0; i < 3; i++)
        is_sent = is_sent && send_all(worker->socket, texts[i], strlen(texts[i]) + 1);
    return is_sent && receive_all(worker->socket, &worker->number, sizeof worker->number);
}

_Noreturn static void work(gisel_module *module, gisel_prove_options options, int socket, size_t first)
{
    Worker worker = {options, socket, first};
    options.solve = options.solve ? solve : NULL;
    options.report = send_result;
    options.wants = is_own;
    options.user = &worker;
    _exit(gisel_module_prove(module, &options) ? 0 : 1);
}

/* ---- In the first process ---- */

static bool note_total(void *user, size_t number, size_t total)
{
    (void)number;
    *(size_t *)user = total;
    return false;
}

static bool start_worker(WorkerPool *pool, gisel_module *module, const gisel_prove_options *options)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t process = fork();
    if (process == 0) {
        close(ends[0]);
        for (unsigned i = 0; i < pool->count; i++)
            close(pool->sockets[i].fd);
        work(module, *options, ends[1], pool->assigned + 1);
    }
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return false;
    }
    pool->assigned++;
    pool->sockets[pool->count] = (struct pollfd){ends[0], POLLIN};
    pool->processes[pool->count++] = process;
    return true;
}

/* Takes a worker's result, and gives it the next number. Closing its socket tells it that there is none. */
static bool receive_result(WorkerPool *pool, struct pollfd *worker)
{
    size_t size;
    gisel_proof *proof = receive_all(worker->fd, &size, sizeof size) ? malloc(size) : NULL;
    if (!proof || !receive_all(worker->fd, proof, size)) {
        free(proof);
        return false;
    }
    proof->name = (const char *)(proof + 1);
    proof->type_name = proof->name + strlen(proof->name) + 1;
    proof->explanation = proof->type_name + strlen(proof->type_name) + 1;
    pool->results[proof->number] = proof;
    if (pool->assigned < pool->total)
        return send_all(worker->fd, &(size_t){++pool->assigned}, sizeof(size_t));
    close(worker->fd);
    worker->fd = -1;
    return true;
}

static bool collect_results(WorkerPool *pool, const gisel_prove_options *options)
{
    while (pool->reported < pool->total) {
        const gisel_proof *next = pool->results[pool->reported + 1];
        if (next) {
            pool->reported++;
            if (!options->report(options->user, next))
                return false;
            continue;
        }
        if (poll(pool->sockets, pool->count, -1) < 0)
            return false;
        for (unsigned i = 0; i < pool->count; i++)
            if (pool->sockets[i].revents && !receive_result(pool, &pool->sockets[i]))
                return false;
    }
    return true;
}

bool prove_in_parallel(gisel_module *module, gisel_prove_options options, unsigned jobs, const char **reason)
{
    WorkerPool pool = {0};
    gisel_prove_options counting =
        options; /* This run also gives the errors and warnings about the request. */
    counting.wants = note_total;
    counting.user = &pool.total;
    *reason = NULL;
    if (!gisel_module_prove(module, &counting))
        return false;
    pool.results = (gisel_proof **)calloc(pool.total + 1, sizeof(gisel_proof *));
    while (pool.results && pool.count < jobs && pool.assigned < pool.total &&
           start_worker(&pool, module, &options))
        continue;
    if (pool.total && !pool.count)
        *reason = strerror(errno);
    bool is_done = !*reason && collect_results(&pool, &options);
    for (unsigned i = 0; i < pool.count; i++) {
        int status = 0;
        if (pool.sockets[i].fd >= 0)
            close(pool.sockets[i].fd);
        if (waitpid(pool.processes[i], &status, 0) > 0 && WIFSIGNALED(status))
            *reason = strsignal(WTERMSIG(status));
    }
    for (size_t i = 0; pool.results && i <= pool.total; i++)
        free(pool.results[i]);
    free((void *)pool.results);
    return is_done && !*reason;
}
