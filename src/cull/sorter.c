/* The sort as a host sees it. */
#include "cull/sort.h"

#include "base/platform.h"

#include <inttypes.h>
#include <string.h>

struct tuss_sorter {
    tuss_device *device;
    Sort sort;
    SortJob job; /* its ledger is the count */
    GpuBuffer *readback;
    GpuStopwatch *stopwatches[GPU_FRAMES_IN_FLIGHT];
    GpuStopwatch *last_stopwatch;

    /* Without compute. */
    tuss_pair *pairs; /* then as many spare ones */
    uint32_t count;
    double milliseconds;
};

static tuss_result refuse_null(const tuss_sorter *sorter, const char *names) {
    return FAIL(sorter ? &sorter->device->host : NULL, TUSS_ERROR_ARGUMENT, "%s is NULL", names);
}

static tuss_result make_room(tuss_sorter *sorter) {
    tuss_device *device = sorter->device;
    if (!gpu_can(device, TUSS_CAPABILITY_COMPUTE)) {
        sorter->pairs = host_allocate(&device->host, 2 * (size_t)sorter->job.capacity, sizeof *sorter->pairs);
        return sorter->pairs ? TUSS_OK : TUSS_ERROR_HOST_MEMORY;
    }
    for (size_t i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        TRY(gpu_stopwatch_create(device, &sorter->stopwatches[i]));
    TRY(sort_reserve(device, &sorter->sort, &sorter->job, 0));
    TRY(gpu_buffer_reserve(device, &sorter->job.ledger, GPU_ACCOUNT_LISTS, sizeof(uint32_t), 0, 0));
    return tuss_sorter_write(sorter, NULL, 0);
}

tuss_result tuss_sorter_create(tuss_device *device, size_t capacity, tuss_sorter **sorter) {
    if (!device || !sorter)
        return FAIL(device ? &device->host : NULL, TUSS_ERROR_ARGUMENT, "tuss_sorter_create: sorter is NULL");
    if (capacity > sort_limit(device))
        return FAIL(&device->host, TUSS_ERROR_LIMIT, "a capacity of %zu pairs is past the device's limit of %" PRIu64,
                    capacity, sort_limit(device));
    tuss_sorter *self = host_allocate(&device->host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    *self = (tuss_sorter){device, .job = {(uint32_t)capacity, .key_bits = 32}};
    tuss_result result = make_room(self);
    if (result == TUSS_OK)
        *sorter = self;
    else
        tuss_sorter_destroy(self);
    return result;
}

void tuss_sorter_destroy(tuss_sorter *sorter) {
    if (!sorter)
        return;
    tuss_device *device = sorter->device;
    sort_free(device, &sorter->sort);
    gpu_buffer_destroy(device, &sorter->job.ledger);
    gpu_buffer_destroy(device, &sorter->readback);
    for (size_t i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        gpu_stopwatch_destroy(device, &sorter->stopwatches[i]);
    host_free(&device->host, sorter->pairs);
    host_free(&device->host, sorter);
}

tuss_result tuss_sorter_get_buffers(const tuss_sorter *sorter, tuss_buffer **pairs, tuss_buffer **count) {
    if (!sorter || !pairs || !count)
        return refuse_null(sorter, "pairs or count");
    if (sorter->pairs)
        return FAIL(&sorter->device->host, TUSS_ERROR_UNSUPPORTED,
                    "a sorter's buffers need compute, which tier 3 lacks");
    *pairs = (tuss_buffer *)sorter->sort.pairs;
    *count = (tuss_buffer *)sorter->job.ledger;
    return TUSS_OK;
}

static void expect_writes(const tuss_sorter *sorter) {
    gpu_buffer_expect_writes(sorter->device, sorter->sort.pairs);
    gpu_buffer_expect_writes(sorter->device, sorter->job.ledger);
}

tuss_result tuss_sorter_write(tuss_sorter *sorter, const tuss_pair *pairs, size_t count) {
    if (!sorter || (count > 0 && !pairs))
        return refuse_null(sorter, "pairs");
    tuss_device *device = sorter->device;
    if (count > sorter->job.capacity)
        return FAIL(&device->host, TUSS_ERROR_LIMIT, "%zu pairs are past the sorter's capacity of %" PRIu32, count,
                    sorter->job.capacity);
    sorter->count = (uint32_t)count;
    if (sorter->pairs) {
        if (count > 0)
            memcpy(sorter->pairs, pairs, count * sizeof *pairs);
        return TUSS_OK;
    }
    expect_writes(sorter);
    TRY(gpu_buffer_write(device, sorter->sort.pairs, 0, pairs, count * sizeof *pairs));
    TRY(gpu_buffer_write(device, sorter->job.ledger, 0, &sorter->count, sizeof sorter->count));
    return gpu_submit(device);
}

tuss_result tuss_sorter_sort(tuss_sorter *sorter) {
    if (!sorter)
        return TUSS_ERROR_ARGUMENT;
    tuss_device *device = sorter->device;
    if (sorter->pairs) {
        double start = platform_seconds();
        sort_on_cpu(&(SortJob){sorter->count, sorter->job.key_bits}, NULL, sorter->pairs,
                    sorter->pairs + sorter->job.capacity);
        sorter->milliseconds = 1e3 * (platform_seconds() - start);
        return TUSS_OK;
    }
    expect_writes(sorter);
    sorter->last_stopwatch = sorter->stopwatches[device->frame % GPU_FRAMES_IN_FLIGHT];
    gpu_stopwatch_start(device, sorter->last_stopwatch);
    sort_record(device, &sorter->sort, &sorter->job);
    gpu_mark(device, 0);
    return gpu_submit(device);
}

static tuss_result fetch(tuss_sorter *sorter, GpuBuffer *source, void *target, uint64_t size) {
    tuss_device *device = sorter->device;
    TRY(gpu_buffer_reserve(device, &sorter->readback, GPU_ACCOUNT_READBACK, size, 0, 0));
    gpu_buffer_copy(device, source, (GpuRange){0, size}, sorter->readback, 0);
    TRY(tuss_device_wait(device));
    memcpy(target, gpu_buffer_view(device, sorter->readback), size);
    return gpu_take_failure(device);
}

tuss_result tuss_sorter_read(tuss_sorter *sorter, tuss_pair *pairs, size_t *count) {
    if (!sorter || !pairs || !count)
        return refuse_null(sorter, "pairs or count");
    uint32_t held = sorter->count;
    if (sorter->pairs) {
        memcpy(pairs, sorter->pairs, held * sizeof *pairs);
    } else {
        expect_writes(sorter);
        TRY(fetch(sorter, sorter->job.ledger, &held, sizeof held));
        held = MIN(held, sorter->job.capacity);
        TRY(fetch(sorter, sorter->sort.pairs, pairs, held * sizeof *pairs));
    }
    *count = held;
    return TUSS_OK;
}

tuss_result tuss_sorter_get_time(tuss_sorter *sorter, double *milliseconds) {
    if (!sorter || !milliseconds)
        return refuse_null(sorter, "milliseconds");
    TRY(tuss_device_wait(sorter->device));
    *milliseconds = sorter->milliseconds;
    if (sorter->last_stopwatch)
        gpu_stopwatch_read(sorter->device, sorter->last_stopwatch, milliseconds);
    return TUSS_OK;
}
