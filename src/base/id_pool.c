#include "base/id_pool.h"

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
