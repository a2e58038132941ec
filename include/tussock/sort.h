/* The radix sort that orders blended surfaces, for a host's own keys: those of its particles, say. */
#ifndef TUSSOCK_SORT_H
#define TUSSOCK_SORT_H

#include <tussock/scene.h>

typedef struct tuss_sorter tuss_sorter;

typedef struct tuss_pair {
    uint32_t key, value;
} tuss_pair;

/* Makes room for `capacity` pairs, which must fit in one binding: 16 million do on any device. It starts with none. */
TUSS_API tuss_result tuss_sorter_create(tuss_device *device, size_t capacity, tuss_sorter **sorter);
TUSS_API void tuss_sorter_destroy(tuss_sorter *sorter);

/* For the host's own shaders, on tiers 0 to 2; vulkan.h and gles.h give the native handles. `count` holds one uint32_t,
 * and a value past the capacity stands for the capacity. */
TUSS_API tuss_result tuss_sorter_get_buffers(const tuss_sorter *sorter, tuss_buffer **pairs, tuss_buffer **count);

/* Replaces the pairs and their count. */
TUSS_API tuss_result tuss_sorter_write(tuss_sorter *sorter, const tuss_pair *pairs, size_t count);

/* Sorts the pairs in place by ascending key, and those with equal keys keep their order. It submits the work and does
 * not wait. Tier 3 sorts on the CPU. */
TUSS_API tuss_result tuss_sorter_sort(tuss_sorter *sorter);

/* Waits, and copies out the pairs and their count. `pairs` has room for the capacity. */
TUSS_API tuss_result tuss_sorter_read(tuss_sorter *sorter, tuss_pair *pairs, size_t *count);

/* Waits, and gives the time of the last sort: between timestamps on the GPU, or on tier 3 the CPU's. */
TUSS_API tuss_result tuss_sorter_get_time(tuss_sorter *sorter, double *milliseconds);

#endif
