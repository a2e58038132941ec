/* Converts a frame's images to a batch's outputs, and copies them to the host. */
#include "render/batch.h"

#include "shared/gather.h"

#include <string.h>

extern const GpuShader shader_gather_floats, shader_gather_integers;

enum { WORDS_A_THREAD = 4, JOB_PIXELS = 1 << 18 };

static Plane plane_of(int output) {
    return output == TUSS_OUTPUT_COLOR ? PLANE_COLOR : output == TUSS_OUTPUT_DEPTH ? PLANE_DEPTH : PLANE_DATA;
}

static bool is_on_gpu(const tuss_batch *batch) {
    return gpu_can(batch->renderer->device, TUSS_CAPABILITY_COMPUTE);
}

/* Where the frame's pixels begin. */
static uint64_t first_byte(const tuss_batch *batch, int output) {
    return batch->offsets[output] + batch->first_pixel * tuss_output_pixel_size((tuss_output)output);
}

/* A row of `view_from_clip`, for pixels in place of clip space's x and y, and depths less `origin`. */
static float4 row_for_pixels(const DrawnView *drawn, int row, double sign, double origin) {
    const double *at = drawn->view_from_clip + row;
    double across = at[0] / drawn->rect.width;
    double down = at[4] / drawn->rect.height;
    double rest = across + down - at[0] - at[4] + at[8] * origin + at[12];
    return make4((float)(sign * 2 * across), (float)(sign * 2 * down), (float)(sign * at[8]), (float)(sign * rest));
}

static tuss_result describe_views(tuss_batch *batch, const DrawnView *drawn, size_t count) {
    TRY(gpu_table_reserve(batch->renderer->device, &batch->views, count));
    batch->views.count = 0;
    batch->first_pixel = batch->end_pixel;
    GpuRect *area = &batch->area;
    *area = count == 1 ? drawn->rect : (GpuRect){0, 0, batch->renderer->canvas.width, batch->renderer->canvas.height};
    for (; count > 0; count--, drawn++) {
        GpuRect rect = drawn->rect;
        if (rect.width == 0)
            continue;
        *(GatherView *)gpu_table_append(&batch->views, 1) =
            (GatherView){rect.x,
                         rect.y,
                         rect.width,
                         rect.height,
                         row_for_pixels(drawn, 2, -1, 1),
                         row_for_pixels(drawn, 3, 1, 0),
                         (uint32_t)(batch->end_pixel - batch->first_pixel)};
        batch->end_pixel += (uint64_t)rect.width * rect.height;
    }
    return TUSS_OK;
}

static uint64_t most_pixels(const tuss_batch *batch) {
    const GatherView *views = batch->views.records;
    uint64_t most = 0;
    for (size_t i = 0; i < batch->views.count; i++)
        most = MAX(most, (uint64_t)views[i].width * views[i].height);
    return most;
}

/* One dispatch, unless the output is more than a binding can hold. */
static void convert_on_gpu(const tuss_batch *batch, int output) {
    tuss_device *device = batch->renderer->device;
    GpuTexture *image = batch->renderer->images[plane_of(output)];
    uint64_t pixel_size = tuss_output_pixel_size((tuss_output)output);
    uint64_t start = first_byte(batch, output);
    uint64_t end = start + (batch->end_pixel - batch->first_pixel) * pixel_size;
    uint64_t window = MIN(device->limits.binding_bytes, INT32_MAX) / GPU_ALIGNMENT * GPU_ALIGNMENT;
    uint64_t threads = MIN(most_pixels(batch) * pixel_size, window) / sizeof(uint32_t) / WORDS_A_THREAD + 1;
    for (uint64_t at = start / GPU_ALIGNMENT * GPU_ALIGNMENT; at < end; at += window) {
        uint64_t from = MAX(at, start);
        uint64_t to = MIN(at + window, end);
        GatherParameters parameters = {(uint32_t)((from - start) / sizeof(uint32_t)),
                                       (uint32_t)((to - start) / sizeof(uint32_t)),
                                       (uint32_t)((from - at) / sizeof(uint32_t))};
        GpuDispatch dispatch = {
            .shader = plane_of(output) == PLANE_DATA ? &shader_gather_integers : &shader_gather_floats,
            .arguments = {.bindings = {{GPU_WRITE, batch->converted, {at, to - at}},
                                       gpu_table_binding(&batch->views),
                                       {GPU_SAMPLE, .texture = image}},
                          .parameters = &parameters,
                          .parameter_bytes = sizeof parameters,
                          .variant =
                              image->desc.format == GPU_FORMAT_RGBA8_SRGB ? GATHER_LINEAR_COLOR : (uint32_t)output},
            .groups = {(uint32_t)MIN(DIVIDE_UP(threads, GATHER_GROUP_SIZE), CULL_MAX_GROUPS),
                       (uint32_t)batch->views.count},
        };
        gpu_dispatch(device, &dispatch);
    }
}

static tuss_result start_on_gpu(tuss_batch *batch) {
    tuss_device *device = batch->renderer->device;
    TRY(gpu_table_upload(device, &batch->views));
    for (int output = 0; output < OUTPUT_COUNT; output++)
        if (batch_has(batch, output))
            convert_on_gpu(batch, output);
    if (batch->end_pixel < batch->first_pixels.data[batch->first_pixels.count - 1])
        return TUSS_OK;
    batch->download_frame = device->frame;
    return gpu_buffer_download(device, batch->converted, batch->offsets[OUTPUT_COUNT], batch->readback);
}

static bool needs_plane(const tuss_batch *batch, Plane plane) {
    bool needs = false;
    for (int output = 0; output < OUTPUT_COUNT; output++)
        needs |= batch_has(batch, output) && plane_of(output) == plane;
    return needs;
}

static tuss_result copy_planes(tuss_batch *batch) {
    tuss_device *device = batch->renderer->device;
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        if (!needs_plane(batch, plane))
            continue;
        GpuTexture *image = batch->renderer->images[plane];
        uint64_t size = (uint64_t)batch->area.width * batch->area.height * gpu_format_size(image->desc.format);
        TRY(gpu_buffer_reserve(device, &batch->planes[plane], GPU_ACCOUNT_READBACK, size, 0, 0));
        gpu_texture_copy(device, image, batch->area, batch->planes[plane]);
    }
    return TUSS_OK;
}

static void convert_row(const GatherView *view, uint32_t row, int output, const void *source, void *target) {
    const DataPixel *data = source;
    if (output == TUSS_OUTPUT_COLOR)
        memcpy(target, source, view->width * tuss_output_pixel_size(TUSS_OUTPUT_COLOR));
    for (uint32_t x = 0; output == TUSS_OUTPUT_DEPTH && x < view->width; x++)
        ((float *)target)[x] = gather_metres(*view, x, row, ((const float *)source)[x]);
    for (uint32_t x = 0; output == TUSS_OUTPUT_NORMAL && x < view->width; x++)
        ((float3 *)target)[x] = gather_normal(data[x].normal);
    for (uint32_t x = 0; output == TUSS_OUTPUT_ID && x < view->width; x++)
        ((uint32_t *)target)[x] = data[x].id;
}

/* Each job takes its share of every view's rows. */
typedef struct Conversion {
    const tuss_batch *batch;
    int output;
    const char *plane;
    size_t jobs;
} Conversion;

static void convert_rows(void *context, size_t job) {
    const Conversion *conversion = context;
    const tuss_batch *batch = conversion->batch;
    size_t source_size = plane_of(conversion->output) == PLANE_DATA ? sizeof(DataPixel) : sizeof(uint32_t);
    size_t size = tuss_output_pixel_size((tuss_output)conversion->output);
    char *target = batch->memory.data + first_byte(batch, conversion->output);
    const GatherView *views = batch->views.records;
    for (const GatherView *view = views; view < views + batch->views.count; view++) {
        for (size_t row = job * view->height / conversion->jobs; row < (job + 1) * view->height / conversion->jobs;
             row++) {
            size_t at = (view->y - batch->area.y + row) * batch->area.width + view->x - batch->area.x;
            convert_row(view, (uint32_t)row, conversion->output, conversion->plane + at * source_size,
                        target + row * view->width * size);
        }
        target += (size_t)view->width * view->height * size;
    }
}

static void convert_on_cpu(const tuss_batch *batch, int output) {
    tuss_device *device = batch->renderer->device;
    Conversion conversion = {batch, output, gpu_buffer_view(device, batch->planes[plane_of(output)]),
                             (size_t)DIVIDE_UP(batch->end_pixel - batch->first_pixel, JOB_PIXELS)};
    host_run_jobs(&device->host, convert_rows, &conversion, conversion.jobs);
}

static tuss_result wait_for(tuss_device *device, uint64_t frame) {
    if (gpu_has_finished(device, frame, true))
        return TUSS_OK;
    TRY(gpu_check_waiting(device));
    return TUSS_ERROR_DEVICE_LOST;
}

static tuss_result finish_frame(tuss_batch *batch) {
    TRY(wait_for(batch->renderer->device, batch->device_frame));
    for (int output = 0; output < OUTPUT_COUNT && !is_on_gpu(batch) && batch->views.count > 0; output++)
        if (batch_has(batch, output))
            convert_on_cpu(batch, output);
    return gpu_take_failure(batch->renderer->device);
}

tuss_result gather_reserve(tuss_batch *batch) {
    tuss_device *device = batch->renderer->device;
    uint64_t size = MAX(batch->offsets[OUTPUT_COUNT], 1);
    batch->views.count = 0;
    batch->end_pixel = 0;
    if (!is_on_gpu(batch))
        return ARRAY_RESERVE(&device->host, batch->memory, size);
    TRY(wait_for(device, batch->download_frame));
    TRY(gpu_buffer_reserve(device, &batch->converted, GPU_ACCOUNT_IMAGES, size, 0, 0));
    return gpu_buffer_reserve(device, &batch->readback, GPU_ACCOUNT_READBACK, size, 0, 0);
}

tuss_result gather_start(tuss_batch *batch, const DrawnView *drawn, size_t count) {
    tuss_device *device = batch->renderer->device;
    if (!is_on_gpu(batch) && batch->views.count > 0)
        TRY(finish_frame(batch));
    TRY(describe_views(batch, drawn, count));
    if (batch->views.count > 0 && batch->outputs != 0) {
        TRY(is_on_gpu(batch) ? start_on_gpu(batch) : copy_planes(batch));
        TRY(gpu_submit(device));
    }
    batch->device_frame = device->frame - 1;
    return TUSS_OK;
}

tuss_result gather_finish(tuss_batch *batch) {
    TRY(finish_frame(batch));
    tuss_device *device = batch->renderer->device;
    const char *pixels = is_on_gpu(batch) ? gpu_buffer_view(device, batch->readback) : batch->memory.data;
    TRY(gpu_take_failure(device));
    batch->pixels = pixels;
    return TUSS_OK;
}

void gather_free(tuss_batch *batch) {
    tuss_device *device = batch->renderer->device;
    gpu_table_free(device, &batch->views);
    gpu_buffer_destroy(device, &batch->converted);
    gpu_buffer_destroy(device, &batch->readback);
    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        gpu_buffer_destroy(device, &batch->planes[plane]);
    ARRAY_FREE(&device->host, batch->memory);
}
