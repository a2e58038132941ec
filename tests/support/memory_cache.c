#include "support/memory_cache.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct Entry {
    struct Entry *next;
    uint8_t key[16];
    size_t size;
    char data[];
} Entry;

static Entry *_Atomic entries;

/* A failed allocation is a miss, which is not logged. */
static void *load(void *user, const tuss_host *host, const uint8_t key[16], size_t *size) {
    (void)user;
    const Entry *entry = entries;
    while (entry && memcmp(entry->key, key, sizeof entry->key) != 0)
        entry = entry->next;
    void *copy = entry ? host->reallocate(host->user, NULL, entry->size) : NULL;
    if (!copy)
        return NULL;
    *size = entry->size;
    return memcpy(copy, entry->data, entry->size);
}

static void store(void *user, const uint8_t key[16], const void *data, size_t size) {
    (void)user;
    Entry *entry = malloc(sizeof *entry + size);
    if (!entry)
        return;
    memcpy(entry->key, key, sizeof entry->key);
    memcpy(entry->data, data, size);
    entry->size = size;
    entry->next = entries;
    while (!atomic_compare_exchange_weak(&entries, &entry->next, entry))
        continue;
}

const tuss_cache memory_cache = {.load = load, .store = store};

void memory_cache_clear(void) {
    for (Entry *entry = atomic_exchange(&entries, NULL), *next; entry; entry = next) {
        next = entry->next;
        free(entry);
    }
}
