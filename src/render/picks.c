/* Picking: a frame copies the pixels that were asked for, and they are turned into hits once it has finished. */
#include "render/renderer.h"

#include "base/transform.h"
#include "shared/packing.h"

#include <inttypes.h>
#include <stdlib.h>

/* A pixel, or once they are merged, all those of one id. */
typedef struct Sample {
    uint32_t id;
    float depth; /* as stored: the greatest is the nearest */
    uint32_t pixel, count;
} Sample;

tuss_result tuss_pick_request(tuss_renderer *renderer, const tuss_view *view, tuss_rect rect, tuss_pick *pick) {
    if (!renderer || !view || !pick || view->scene != renderer->scene)
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT,
                    "pick or view is NULL, or the view is of another scene");
    const tuss_host *host = &renderer->device->host;
    Picks *picks = &renderer->picks;
    if (!renderer->desc.data_outputs)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "picking needs a renderer with data_outputs");
    if (picks->requests.count == TUSS_PICK_LIMIT)
        return FAIL(host, TUSS_ERROR_LIMIT, "the limit of %d picks are waiting to be taken", TUSS_PICK_LIMIT);
    PickRequest request = {picks->last_ticket + 1, {view}, {rect.x, rect.y, MAX(rect.width, 1), MAX(rect.height, 1)}};
    TRY(ARRAY_PUSH(host, picks->requests, request));
    pick->ticket = ++picks->last_ticket;
    return TUSS_OK;
}

static tuss_result copy_pixels(tuss_renderer *renderer, PickRequest *request, const DrawnView *drawn) {
    tuss_device *device = renderer->device;
    GpuRect rect = request->rect;
    rect.width = MIN(rect.width, drawn->rect.width - MIN(rect.x, drawn->rect.width));
    rect.height = MIN(rect.height, drawn->rect.height - MIN(rect.y, drawn->rect.height));
    uint64_t pixels = (uint64_t)rect.width * rect.height;
    if (pixels > 0) {
        GpuRect placed = {drawn->rect.x + rect.x, drawn->rect.y + rect.y, rect.width, rect.height};
        TRY(gpu_buffer_reserve(device, &request->depths, GPU_ACCOUNT_READBACK, pixels * sizeof(float), 0, 0));
        TRY(gpu_buffer_reserve(device, &request->data, GPU_ACCOUNT_READBACK, pixels * sizeof(DataPixel), 0, 0));
        gpu_texture_copy(device, renderer->images[PLANE_DEPTH], placed, request->depths);
        gpu_texture_copy(device, renderer->images[PLANE_DATA], placed, request->data);
        TRY(gpu_failure(device));
    }
    request->rect = rect;
    request->drawn = *drawn;
    request->device_frame = device->frame;
    return TUSS_OK;
}

tuss_result picks_record(tuss_renderer *renderer) {
    for (size_t i = 0; i < renderer->picks.requests.count; i++) {
        PickRequest *request = &renderer->picks.requests.data[i];
        for (size_t view = 0; view < renderer->drawn.count && request->device_frame == 0; view++)
            if (renderer->drawn.data[view].view == request->drawn.view)
                TRY(copy_pixels(renderer, request, &renderer->drawn.data[view]));
    }
    return TUSS_OK;
}

static int compare_depths(const void *first, const void *second) {
    const Sample *a = first;
    const Sample *b = second;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    return a->pixel < b->pixel ? -1 : 1;
}

static int compare_ids(const void *first, const void *second) {
    const Sample *a = first;
    const Sample *b = second;
    return a->id == b->id ? compare_depths(a, b) : a->id < b->id ? -1 : 1;
}

/* Adds a sample to the list, or merges it into the last one if that has its id. Returns the list's new length. */
static size_t merge(Sample *samples, size_t count, Sample sample) {
    if (count == 0 || samples[count - 1].id != sample.id) {
        samples[count] = sample;
        return count + 1;
    }
    Sample *last = &samples[count - 1];
    sample.count += last->count;
    *last = sample.depth > last->depth ? sample : (Sample){last->id, last->depth, last->pixel, sample.count};
    return count;
}

/* Where a pixel's depth puts it, in the view's space. */
static void unproject(const DrawnView *drawn, uint32_t column, uint32_t row, float depth, double point[3]) {
    const double *inverse = drawn->view_from_clip;
    double x = (2.0 * column + 1) * (1.0 / drawn->rect.width) - 1;
    double y = (2.0 * row + 1) * (1.0 / drawn->rect.height) - 1;
    double w = inverse[3] * x + inverse[7] * y + inverse[11] * depth + inverse[15];
    for (int i = 0; i < 3; i++)
        point[i] = (inverse[i] * x + inverse[4 + i] * y + inverse[8 + i] * depth + inverse[12 + i]) / w;
}

static tuss_hit describe_hit(const PickRequest *request, Sample sample, uint32_t normal_bits) {
    float3 normal = unpack_direction(normal_bits);
    tuss_hit hit = {sample.id, sample.count, request->rect.x + sample.pixel % request->rect.width,
                    request->rect.y + sample.pixel / request->rect.width, .normal = {normal.x, normal.y, normal.z}};
    double point[3];
    double basis[3][3];
    unproject(&request->drawn, hit.x, hit.y, sample.depth, point);
    basis_from_rotation(request->drawn.camera.rotation, basis);
    for (int i = 0; i < 3; i++)
        hit.position[i] = request->drawn.camera.position[i] + basis[0][i] * point[0] + basis[1][i] * point[1] +
                          basis[2][i] * point[2];
    hit.depth = (float)-point[2];
    return hit;
}

static tuss_result find_hits(tuss_device *device, const PickRequest *request, tuss_hit *hits, size_t capacity,
                             size_t *count) {
    uint32_t pixels = request->rect.width * request->rect.height;
    if (pixels == 0)
        return TUSS_OK;
    const float *depths = gpu_buffer_view(device, request->depths);
    const DataPixel *data = gpu_buffer_view(device, request->data);
    TRY(gpu_take_failure(device));
    Sample *samples = host_allocate(&device->host, pixels, sizeof *samples);
    if (!samples)
        return TUSS_ERROR_HOST_MEMORY;
    size_t runs = 0;
    for (uint32_t i = 0; i < pixels; i++)
        if (depths[i] > 0)
            runs = merge(samples, runs, (Sample){data[i].id, depths[i], i, 1});
    qsort(samples, runs, sizeof *samples, compare_ids);
    for (size_t i = 0; i < runs; i++)
        *count = merge(samples, *count, samples[i]);
    qsort(samples, *count, sizeof *samples, compare_depths);
    for (size_t i = 0; i < MIN(*count, capacity); i++)
        hits[i] = describe_hit(request, samples[i], data[samples[i].pixel].normal);
    host_free(&device->host, samples);
    return TUSS_OK;
}

static tuss_result find_request(const tuss_renderer *renderer, tuss_pick pick, PickRequest **request) {
    if (!renderer)
        return TUSS_ERROR_ARGUMENT;
    for (size_t i = 0; i < renderer->picks.requests.count; i++) {
        *request = &renderer->picks.requests.data[i];
        if ((*request)->ticket == pick.ticket)
            return TUSS_OK;
    }
    return FAIL(&renderer->device->host, TUSS_ERROR_STALE_ID, "the pick %" PRIu64 " is not waiting", pick.ticket);
}

static void forget(tuss_renderer *renderer, PickRequest *request) {
    gpu_buffer_destroy(renderer->device, &request->depths);
    gpu_buffer_destroy(renderer->device, &request->data);
    *request = renderer->picks.requests.data[--renderer->picks.requests.count];
}

tuss_result tuss_pick_take(tuss_renderer *renderer, tuss_pick pick, tuss_hit *hits, size_t capacity, size_t *count,
                           bool *is_ready) {
    PickRequest *request;
    TRY(find_request(renderer, pick, &request));
    if (!count || !is_ready || (capacity > 0 && !hits))
        return FAIL(&renderer->device->host, TUSS_ERROR_ARGUMENT, "hits, count or is_ready is NULL");
    *count = 0;
    *is_ready = false;
    if (request->device_frame == 0 || !gpu_has_finished(renderer->device, request->device_frame, false))
        return TUSS_OK;
    TRY(find_hits(renderer->device, request, hits, capacity, count));
    *is_ready = true;
    forget(renderer, request);
    return TUSS_OK;
}

tuss_result tuss_pick_cancel(tuss_renderer *renderer, tuss_pick pick) {
    PickRequest *request;
    TRY(find_request(renderer, pick, &request));
    forget(renderer, request);
    return TUSS_OK;
}

void picks_free(tuss_renderer *renderer) {
    while (renderer->picks.requests.count > 0)
        forget(renderer, renderer->picks.requests.data);
    ARRAY_FREE(&renderer->device->host, renderer->picks.requests);
}
