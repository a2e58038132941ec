#include "base/id_pool.h"

#include <inttypes.h>
#include <string.h>

/* Every typed id of the API is laid out like this. */
typedef struct Id {
    uint32_t index, generation;
} Id;

tuss_result id_pool_reserve(const tuss_host *host, IdPool *pool, size_t count) {
    return ARRAY_RESERVE(host, pool->entries, pool->alive + count);
}

uint32_t id_pool_take(IdPool *pool, uint32_t value) {
    uint32_t index;
    if (pool->first_free) {
        index = pool->first_free - 1;
        pool->first_free = pool->entries.data[index].value;
    } else {
        index = (uint32_t)pool->entries.count++;
        pool->entries.data[index].generation = 0;
    }
    pool->entries.data[index].generation++;
    pool->entries.data[index].value = value;
    pool->alive++;
    return index;
}

void id_pool_release(IdPool *pool, uint32_t index) {
    pool->entries.data[index].generation++;
    pool->entries.data[index].value = pool->first_free;
    pool->first_free = index + 1;
    pool->alive--;
}

void id_pool_release_all(IdPool *pool) {
    for (size_t index = pool->entries.count; index-- > 0;)
        if (pool->entries.data[index].generation % 2 == 1)
            id_pool_release(pool, (uint32_t)index);
}

void id_pool_free(const tuss_host *host, IdPool *pool) {
    ARRAY_FREE(host, pool->entries);
}

static Id id_at(const void *ids, size_t index) {
    Id id;
    memcpy(&id, (const char *)ids + index * sizeof id, sizeof id);
    return id;
}

static tuss_result check_one(const tuss_host *host, const IdPool *pool, const char *name, Id id, size_t index,
                             Users users) {
    if (!id_pool_holds(pool, id.index, id.generation))
        return FAIL(host, TUSS_ERROR_STALE_ID, "%s[%zu] is {%" PRIu32 ", %" PRIu32 "}, which is not in the scene", name,
                    index, id.index, id.generation);
    uint32_t count = 0;
    if (users.elements)
        memcpy(&count, (const char *)users.elements + id.index * users.size + users.offset, sizeof count);
    if (count > 0)
        return FAIL(host, TUSS_ERROR_IN_USE, "%s[%zu] still has %" PRIu32 " users", name, index, count);
    return TUSS_OK;
}

/* Each id is made stale while the rest are checked, which catches one that is given twice. */
tuss_result id_pool_check_removal(const tuss_host *host, IdPool *pool, const char *name, const void *ids, size_t count,
                                  Users users) {
    if (count > 0 && !ids)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "%s is NULL, but count is %zu", name, count);
    size_t checked = 0;
    tuss_result result = TUSS_OK;
    while (checked < count && (result = check_one(host, pool, name, id_at(ids, checked), checked, users)) == TUSS_OK)
        pool->entries.data[id_at(ids, checked++).index].generation++;
    for (size_t i = 0; i < checked; i++)
        pool->entries.data[id_at(ids, i).index].generation--;
    return result;
}
