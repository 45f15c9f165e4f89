/* A context whose allocator counts, and refuses once. */
#ifndef TESTS_HARNESS_ACCOUNT_H
#define TESTS_HARNESS_ACCOUNT_H

#include <gisel/gisel.h>

#include <stdlib.h>

typedef struct Account {
    size_t made, live, refused_index; /* Allocation number `refused_index`, from 1, fails. */
} Account;

static inline void *counted_allocate(void *user, size_t size)
{
    Account *account = user;
    if (++account->made == account->refused_index)
        return NULL;
    account->live++;
    return malloc(size);
}

static inline void counted_release(void *user, void *memory)
{
    ((Account *)user)->live--;
    free(memory);
}

static inline gisel_context *counted_context(Account *account)
{
    return gisel_context_create(&(gisel_context_options){sizeof(gisel_context_options), account, NULL,
                                                         counted_allocate, counted_release});
}

#endif
