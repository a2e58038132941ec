#include "support/memory_cache.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Entry {
    struct Entry *next;
    uint8_t key[16];
    size_t size;
    char data[];
} Entry;

static Entry *_Atomic entries;

static FILE *open_shared(const uint8_t key[16], const char *mode) {
    const char *folder = getenv("TUSSOCK_TEST_MESHES");
    unsigned long long halves[2];
    memcpy(halves, key, sizeof halves);
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%016llx%016llx", folder ? folder : "", halves[0], halves[1]);
    return folder ? fopen(path, mode) : NULL;
}

/* The library takes a file that is still being written for a damaged one, and so for a miss. */
static void *load_shared(const tuss_host *host, const uint8_t key[16], size_t *size) {
    FILE *file = open_shared(key, "rb");
    if (!file)
        return NULL;
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    void *data =
        length > 0 && fseek(file, 0, SEEK_SET) == 0 ? host->reallocate(host->user, NULL, (size_t)length) : NULL;
    *size = data ? fread(data, 1, (size_t)length, file) : 0;
    (void)fclose(file);
    return data;
}

/* A failed allocation is a miss, which is not logged. */
static void *load(void *user, const tuss_host *host, const uint8_t key[16], size_t *size) {
    (void)user;
    const Entry *entry = entries;
    while (entry && memcmp(entry->key, key, sizeof entry->key) != 0)
        entry = entry->next;
    if (!entry)
        return load_shared(host, key, size);
    void *copy = host->reallocate(host->user, NULL, entry->size);
    if (!copy)
        return NULL;
    *size = entry->size;
    return memcpy(copy, entry->data, entry->size);
}

static void store(void *user, const uint8_t key[16], const void *data, size_t size) {
    (void)user;
    FILE *file = open_shared(key, "wbx");
    if (file) {
        (void)fwrite(data, 1, size, file);
        (void)fclose(file);
    }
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
