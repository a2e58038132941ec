/* A stable radix sort of pairs of a key and a value, by ascending key: on the GPU, and for tier 3 on the CPU.
 *
 * A key may be longer than a word. Its pair then starts with the lowest word, and the value is the number of a record
 * that starts with the others, from low to high. */
#ifndef CULL_SORT_H
#define CULL_SORT_H

#include "gpu/gpu.h"
#include "shared/sort.h"

#include <tussock/sort.h>

typedef struct Sort {
    GpuBuffer *pairs; /* the caller fills it, and finds the result in it */
    GpuBuffer *spare, *tallies;
} Sort;

typedef struct SortJob {
    uint32_t capacity; /* the CPU's bound on the count; one dispatch sorts a small one */
    uint32_t key_bits; /* how many of the lowest bits count; rounded up to a multiple of 16 */

    /* The count, and the records of long keys. These three count words. */
    GpuBuffer *ledger;
    uint32_t count_at;
    uint32_t upper_words_at, upper_stride;
} SortJob;

static inline uint64_t sort_limit(const tuss_device *device) {
    return MIN(device->limits.binding_bytes / sizeof(tuss_pair), INT32_MAX);
}

/* For a capacity within sort_limit. A buffer that grows loses its content. */
tuss_result sort_reserve(tuss_device *device, Sort *sort, const SortJob *job, double headroom);
void sort_record(tuss_device *device, const Sort *sort, const SortJob *job);
void sort_free(tuss_device *device, Sort *sort);

/* Sorts `job->capacity` pairs. `ledger` stands in for the job's, and `spare` has room for as many pairs. */
void sort_on_cpu(const SortJob *job, const uint32_t *ledger, tuss_pair *pairs, tuss_pair *spare);

#endif
