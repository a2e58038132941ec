/* Runs a device's frames. */
#include "gpu/backend.h"

#include <string.h>
#include <tussock/stats.h>

const GpuVertexLayout gpu_no_vertices = {0};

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

tuss_result gpu_check_waiting(const tuss_device *device) {
    if (device->cannot_wait)
        return FAIL(
            &device->host, TUSS_ERROR_UNSUPPORTED,
            "this call waits for the GPU, which a borrowed device can do only between frames, and with a queue");
    return TUSS_OK;
}

tuss_result tuss_device_wait(tuss_device *device) {
    if (!device)
        return TUSS_ERROR_ARGUMENT;
    TRY(gpu_check_waiting(device));
    TRY(gpu_submit(device));
    return device->backend->retire(device, device->frame - 1, true);
}

static void stamp(tuss_device *device, uint8_t tag) {
    GpuStopwatch *stopwatch = device->stopwatch;
    stopwatch->tags[stopwatch->mark_count] = tag;
    device->backend->stopwatch_stamp(device, stopwatch, stopwatch->mark_count++);
}

/* A command can also bring to light that an earlier one has failed. */
static void note(tuss_device *device, tuss_result result) {
    device->failure = device->failure != TUSS_OK ? device->failure : result;
}

tuss_result gpu_failure(tuss_device *device) {
    if (device->backend->compile)
        note(device, device->backend->compile(device));
    return device->failure;
}

tuss_result gpu_take_failure(tuss_device *device) {
    tuss_result failure = gpu_failure(device);
    device->failure = TUSS_OK;
    return failure;
}

/* A frame with too many marks gives all the rest of its time to one tag. */
tuss_result gpu_submit(tuss_device *device) {
    if (device->stopwatch && device->stopwatch->mark_count == GPU_MAX_MARKS - 1)
        stamp(device, device->stopwatch->tags[GPU_MAX_MARKS - 2]);
    while (device->open_groups > 0)
        gpu_group_end(device);
    tuss_result failure = gpu_take_failure(device);
    device->stopwatch = NULL;
    device->overlay = NULL;
    tuss_result submitted = device->backend->submit(device);
    return failure != TUSS_OK ? failure : submitted;
}

bool gpu_has_finished(tuss_device *device, uint64_t frame, bool wait) {
    return device->backend->retire(device, frame, wait && !device->cannot_wait) == TUSS_OK &&
           device->finished_frame >= frame;
}

/* Holds commands to the limits of the weakest devices, even on one that would forgive them. */
static tuss_result check_storage(const tuss_device *device, const GpuShader *shader, const GpuArguments *arguments,
                                 bool draws) {
    if (gpu_can(device, GPU_STORAGE_TABLES))
        return TUSS_OK;
    int limit = draws && !gpu_can(device, TUSS_CAPABILITY_VERTEX_STORAGE) ? 0 : GPU_LEAST_STORAGE_BINDINGS;
    int count = 0;
    for (size_t i = 0; i < GPU_MAX_BINDINGS; i++)
        count += arguments->bindings[i].buffer || arguments->bindings[i].access == GPU_IMAGE;
    if (count > limit)
        return FAIL(&device->host, TUSS_ERROR_UNSUPPORTED,
                    "the shader %s has %d storage bindings, past the limit of %d", shader->name, count, limit);
    return TUSS_OK;
}

void gpu_set_overlay(tuss_device *device, const GpuOverlay *overlay) {
    device->overlay = overlay;
    gpu_hand_to_host(device, overlay->bindings, GPU_OVERLAY_BINDINGS);
}

static void apply_overlay(const GpuOverlay *overlay, const GpuShader **shader, GpuArguments *arguments) {
    for (size_t i = 0; i < overlay->shader_count; i++)
        if (strcmp(overlay->shaders[i]->name, (*shader)->name) == 0) {
            *shader = overlay->shaders[i];
            memcpy(arguments->bindings + GPU_OWN_BINDINGS, overlay->bindings, sizeof overlay->bindings);
            return;
        }
}

void gpu_dispatch(tuss_device *device, const GpuDispatch *dispatch) {
    GpuDispatch overlaid;
    if (device->overlay) {
        overlaid = *dispatch;
        apply_overlay(device->overlay, &overlaid.shader, &overlaid.arguments);
        dispatch = &overlaid;
    }
    device->counters.dispatches++;
    gpu_group_begin(device, dispatch->shader->name);
    if (device->failure == TUSS_OK)
        device->failure = check_storage(device, dispatch->shader, &dispatch->arguments, false);
    if (device->failure == TUSS_OK)
        note(device, device->backend->dispatch(device, dispatch));
    gpu_group_end(device);
}

void gpu_pass_begin(tuss_device *device, const GpuPass *pass) {
    gpu_group_begin_pass(device, pass);
    if (device->failure == TUSS_OK)
        note(device, device->backend->pass_begin(device, pass));
}

void gpu_draw(tuss_device *device, const GpuDraw *draw) {
    GpuDraw overlaid;
    if (device->overlay) {
        overlaid = *draw;
        apply_overlay(device->overlay, &overlaid.vertex, &overlaid.arguments);
        apply_overlay(device->overlay, &overlaid.fragment, &overlaid.arguments);
        draw = &overlaid;
    }
    if (device->failure == TUSS_OK)
        device->failure = check_storage(device, draw->vertex, &draw->arguments, true);
    if (device->failure == TUSS_OK)
        note(device, device->backend->draw(device, draw));
}

void gpu_pass_end(tuss_device *device) {
    device->backend->pass_end(device);
    gpu_group_end(device);
}

void gpu_hand_to_host(tuss_device *device, const GpuBinding *uses, size_t count) {
    if (device->backend->hand_to_host)
        device->backend->hand_to_host(device, uses, count);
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
    stopwatch->is_muted = false;
    device->stopwatch = stopwatch;
    gpu_mark(device, 0);
}

void gpu_mark(tuss_device *device, uint8_t tag) {
    const GpuStopwatch *stopwatch = device->stopwatch;
    if (stopwatch && !stopwatch->is_muted && gpu_can(device, TUSS_CAPABILITY_TIMESTAMPS) &&
        stopwatch->mark_count < GPU_MAX_MARKS - 1)
        stamp(device, tag);
}

void gpu_mute_marks(tuss_device *device, bool is_muted) {
    if (device->stopwatch)
        device->stopwatch->is_muted = is_muted;
}

void gpu_stopwatch_read(tuss_device *device, GpuStopwatch *stopwatch, double *milliseconds) {
    double stretches[GPU_MAX_MARKS];
    if (stopwatch->mark_count > 1 && device->backend->stopwatch_read(device, stopwatch, stretches))
        for (uint32_t mark = 1; mark < stopwatch->mark_count; mark++)
            milliseconds[stopwatch->tags[mark]] += stretches[mark - 1];
}
