/* Hands out indices with a generation, so that a stale id is recognised. Each carries one value of its owner's. */
#ifndef BASE_ID_POOL_H
#define BASE_ID_POOL_H

#include "base/array.h"
#include "base/platform.h"

typedef struct IdEntry {
    uint32_t generation; /* odd while the id is alive */
    uint32_t value;      /* while it is free: 1 + the next free index, or 0 */
} IdEntry;

typedef struct IdPool {
    ARRAY(IdEntry) entries;
    uint32_t first_free; /* 1 + an index, or 0 */
    uint32_t alive;
} IdPool;

/* After this, `count` calls of id_pool_take cannot fail. */
tuss_result id_pool_reserve(const tuss_host *host, IdPool *pool, size_t count);

/* Returns the index; its generation is in the entry. */
uint32_t id_pool_take(IdPool *pool, uint32_t value);
void id_pool_release(IdPool *pool, uint32_t index);
void id_pool_release_all(IdPool *pool);
void id_pool_free(const tuss_host *host, IdPool *pool);

/* Where to find how many things use each index: a count of 32 bits in every element of an array. */
typedef struct Users {
    const void *elements; /* NULL if nothing can use them */
    size_t size, offset;
} Users;

#define USERS_IN(array, Type) ((Users){(array).data, sizeof(Type), offsetof(Type, users)})

/* Checks that each of the API's ids is alive, given once and unused. `name` is that of the caller's array. */
tuss_result id_pool_check_removal(const tuss_host *host, IdPool *pool, const char *name, const void *ids, size_t count,
                                  Users users);

static inline bool id_pool_holds(const IdPool *pool, uint32_t index, uint32_t generation) {
    return index < pool->entries.count && generation % 2 == 1 && pool->entries.data[index].generation == generation;
}

/* For an id that will soon be looked up, and may be stale. */
PREFETCHER void id_pool_prefetch(const IdPool *pool, uint32_t index) {
    if (index < pool->entries.count)
        PREFETCH(&pool->entries.data[index]);
}

#endif
