/* Opens a device, and runs its frames. */
#include "gpu/backend.h"

#include <inttypes.h>
#include <tussock/stats.h>

enum { LEAST_BINDING_LIMIT = 65536 };

tuss_result tuss_device_list(const tuss_host *host, tuss_device_info *infos, size_t capacity, size_t *count) {
    if (!count || (capacity > 0 && !infos))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "tuss_device_list: %s is NULL", count ? "infos" : "count");
    return vulkan_backend.list(host, infos, capacity, count);
}

static bool is_better(const tuss_device_info *a, const tuss_device_info *b) {
    if (a->is_software != b->is_software)
        return b->is_software;
    if (a->tier != b->tier)
        return a->tier < b->tier;
    if (a->has_clusters != b->has_clusters)
        return a->has_clusters;
    return a->memory_bytes > b->memory_bytes;
}

tuss_result gpu_choose_device(const tuss_device_desc *desc, const tuss_device_info *infos, size_t count,
                              uint32_t *number) {
    const tuss_host *host = &desc->host;
    if (count == 0)
        return FAIL(host, TUSS_ERROR_NO_DEVICE, "no graphics driver was found; Mesa's lavapipe runs without a GPU");
    if (desc->number > count)
        return FAIL(host, TUSS_ERROR_NO_DEVICE, "there is no device number %" PRIu32 "; the last is %zu", desc->number,
                    count);
    const tuss_device_info *best = &infos[desc->number ? desc->number - 1 : 0];
    for (size_t i = 1; i < count && desc->number == 0; i++)
        if (infos[i].tier >= 0 && (best->tier < 0 || is_better(&infos[i], best)))
            best = &infos[i];
    if (best->tier < 0)
        return FAIL(host, TUSS_ERROR_UNSUPPORTED, "%s lacks %s", best->name, best->missing);
    if (best->is_software && desc->number == 0)
        host_log(host, TUSS_LOG_NOTICE, "no usable GPU was found, so %s renders on the CPU", best->name);
    *number = best->number;
    return TUSS_OK;
}

tuss_result tuss_device_create(const tuss_device_desc *desc, tuss_device **device) {
    desc = desc ? desc : &(const tuss_device_desc){0};
    if (!device)
        return FAIL(&desc->host, TUSS_ERROR_ARGUMENT, "tuss_device_create: device is NULL");
    if (desc->binding_limit != 0 && desc->binding_limit < LEAST_BINDING_LIMIT)
        return FAIL(&desc->host, TUSS_ERROR_ARGUMENT, "binding_limit is %" PRIu64 ", but must be at least %d",
                    desc->binding_limit, LEAST_BINDING_LIMIT);
    TRY(vulkan_backend.create(desc, device));
    GpuCaps *caps = &(*device)->caps;
    if (desc->binding_limit != 0)
        caps->binding_limit = MIN(caps->binding_limit, desc->binding_limit);
    caps->binding_limit -= caps->binding_limit % GPU_ALIGNMENT;
    return TUSS_OK;
}

void tuss_device_destroy(tuss_device *device) {
    if (device)
        device->backend->destroy(device);
}

const tuss_device_info *tuss_device_get_info(const tuss_device *device) {
    return &device->info;
}

tuss_memory_stats tuss_device_get_memory(const tuss_device *device) {
    tuss_memory_stats memory = {
        .instances = device->bytes[GPU_ACCOUNT_INSTANCES],
        .models = device->bytes[GPU_ACCOUNT_MODELS],
        .materials = device->bytes[GPU_ACCOUNT_MATERIALS],
        .lists = device->bytes[GPU_ACCOUNT_LISTS],
        .images = device->bytes[GPU_ACCOUNT_IMAGES],
    };
    memory.total = memory.instances + memory.models + memory.materials + memory.lists + memory.images;
    return memory;
}

tuss_result tuss_device_wait(tuss_device *device) {
    if (!device)
        return TUSS_ERROR_ARGUMENT;
    TRY(gpu_submit(device));
    return device->backend->retire(device, device->frame - 1, true);
}

tuss_result gpu_submit(tuss_device *device) {
    tuss_result failure = device->failure;
    device->failure = TUSS_OK;
    device->stopwatch = NULL;
    tuss_result submitted = device->backend->submit(device);
    return failure != TUSS_OK ? failure : submitted;
}

bool gpu_has_finished(tuss_device *device, uint64_t frame, bool wait) {
    return device->backend->retire(device, frame, wait) == TUSS_OK && device->finished_frame >= frame;
}

void gpu_dispatch(tuss_device *device, const GpuDispatch *dispatch) {
    device->counters.dispatches++;
    if (device->failure == TUSS_OK)
        device->failure = device->backend->dispatch(device, dispatch);
}

void gpu_pass_begin(tuss_device *device, const GpuPass *pass) {
    if (device->failure == TUSS_OK)
        device->failure = device->backend->pass_begin(device, pass);
}

void gpu_draw(tuss_device *device, const GpuDraw *draw) {
    device->counters.draw_calls++;
    if (device->failure == TUSS_OK)
        device->failure = device->backend->draw(device, draw);
}

void gpu_pass_end(tuss_device *device) {
    device->backend->pass_end(device);
}

tuss_result gpu_stopwatch_create(tuss_device *device, GpuStopwatch **stopwatch) {
    return device->backend->stopwatch_create(device, stopwatch);
}

void gpu_stopwatch_destroy(tuss_device *device, GpuStopwatch **stopwatch) {
    if (*stopwatch)
        device->backend->stopwatch_destroy(device, *stopwatch);
    *stopwatch = NULL;
}

void gpu_stopwatch_start(tuss_device *device, GpuStopwatch *stopwatch) {
    stopwatch->mark_count = 0;
    device->stopwatch = stopwatch;
    gpu_mark(device, 0);
}

void gpu_mark(tuss_device *device, uint8_t tag) {
    GpuStopwatch *stopwatch = device->stopwatch;
    if (!stopwatch || stopwatch->mark_count == GPU_MAX_MARKS)
        return;
    stopwatch->tags[stopwatch->mark_count] = tag;
    device->backend->stopwatch_stamp(device, stopwatch, stopwatch->mark_count++);
}

void gpu_stopwatch_read(tuss_device *device, GpuStopwatch *stopwatch, double *milliseconds) {
    double stretches[GPU_MAX_MARKS];
    if (stopwatch->mark_count > 1 && device->backend->stopwatch_read(device, stopwatch, stretches))
        for (uint32_t mark = 1; mark < stopwatch->mark_count; mark++)
            milliseconds[stopwatch->tags[mark]] += stretches[mark - 1];
}
