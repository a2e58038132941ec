/* One frame, from the views to the submitted commands. */
#include "render/renderer.h"

#include "base/platform.h"
#include "base/shelf.h"

#include <inttypes.h>
#include <string.h>

static tuss_result record_passes(tuss_renderer *renderer, bool untested) {
    Culler *culler = &renderer->culler;
    const BackHalf *half = renderer->half;

    TRY(culler_begin(culler, &(CullFrame){renderer->placed.data, renderer->placed.count, untested}));
    renderer->drawn.count = 0;
    TRY(half->begin(renderer));
    gpu_mark(renderer->device, TUSS_STAGE_UPLOAD);

    if (culler_count_triangles(culler)) {
        if (half->count_deferred)
            half->count_deferred(renderer);
        culler_settle_budgets(culler);
    }
    for (uint32_t pass = 0; pass < culler->pass_count; pass++) {
        if (pass > 0)
            half->build_pyramid(renderer);
        culler_cull(culler, pass);
        half->draw(renderer, pass);
    }
    if (half->shade)
        half->shade(renderer);
    return TUSS_OK;
}

static tuss_result check_views(const tuss_renderer *renderer, tuss_view *const *views, size_t count) {
    const tuss_host *host = &renderer->device->host;
    if (count > 0 && !views)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "views is NULL, but count is %zu", count);
    size_t checked = 0;
    while (checked < count && views[checked] && views[checked]->scene == renderer->scene && !views[checked]->is_listed)
        views[checked++]->is_listed = true;
    for (size_t i = 0; i < checked; i++)
        views[i]->is_listed = false;
    if (checked < count)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "views[%zu] is NULL, of another scene, or given twice", checked);
    return TUSS_OK;
}

static tuss_result place_views(tuss_renderer *renderer, tuss_view *const *views, size_t count) {
    TRY(ARRAY_RESERVE(&renderer->device->host, renderer->placed, count));
    TRY(ARRAY_RESERVE(&renderer->device->host, renderer->drawn, count));
    Shelf shelf = {0};
    for (size_t i = 0; i < count; i++)
        shelf_expect(&shelf, views[i]->desc.width, views[i]->desc.height);
    renderer->placed.count = 0;
    for (size_t i = 0; i < count; i++) {
        const tuss_view_desc *desc = &views[i]->desc;
        if (desc->width == 0 || desc->height == 0)
            continue;
        CullView *placed = &renderer->placed.data[renderer->placed.count++];
        placed->view = views[i];
        shelf_place(&shelf, desc->width, desc->height, &placed->x, &placed->y);
    }
    if (MAX(shelf.width, shelf.height) > renderer->device->limits.texture_side)
        return FAIL(&renderer->device->host, TUSS_ERROR_LIMIT,
                    "the views need an image of %" PRIu32 " x %" PRIu32 ", past the device's limit of %" PRIu32
                    " a side",
                    shelf.width, shelf.height, renderer->device->limits.texture_side);
    renderer->width = shelf.width;
    renderer->height = shelf.height;
    return TUSS_OK;
}

static void remember_views(tuss_renderer *renderer, tuss_view *const *views, size_t count) {
    const CullView *placed = renderer->placed.data;
    for (size_t i = 0; i < count; i++) {
        DrawnView *drawn = &renderer->drawn.data[i];
        *drawn = (DrawnView){views[i], .camera = views[i]->desc.camera};
        memcpy(drawn->view_from_clip, views[i]->view_from_clip, sizeof drawn->view_from_clip);
        if (views[i]->desc.width > 0 && views[i]->desc.height > 0) {
            drawn->rect = (GpuRect){placed->x, placed->y, views[i]->desc.width, views[i]->desc.height};
            placed++;
        }
    }
    renderer->drawn.count = count;
}

static tuss_result record(tuss_renderer *renderer, tuss_view *const *views, size_t count, bool untested,
                          PendingStats *pending) {
    tuss_device *device = renderer->device;
    pending->report.slice_count = 0;
    if (!pending->stopwatch)
        TRY(gpu_stopwatch_create(device, &pending->stopwatch));
    gpu_stopwatch_start(device, pending->stopwatch);
    uint64_t uploaded_before = device->counters.uploaded_bytes;
    TRY(materials_upload(device, &renderer->materials));
    TRY(scene_begin_frame(renderer->scene));
    pending->stats.uploaded_bytes = device->counters.uploaded_bytes - uploaded_before;

    if (renderer->placed.count > 0) {
        TRY(record_passes(renderer, untested));
        TRY(culler_save_report(&renderer->culler, &pending->report));
    }
    remember_views(renderer, views, count);
    return untested ? TUSS_OK : picks_record(renderer);
}

tuss_result renderer_submit(tuss_renderer *renderer, tuss_view *const *views, size_t count, bool untested,
                            PendingStats *pending) {
    TRY(check_views(renderer, views, count));
    TRY(place_views(renderer, views, count));
    tuss_result recorded = record(renderer, views, count, untested, pending);
    tuss_result submitted = gpu_submit(renderer->device);
    if (submitted != TUSS_OK)
        renderer->drawn.count = 0;
    return recorded != TUSS_OK ? recorded : submitted;
}

tuss_result tuss_renderer_draw(tuss_renderer *renderer, tuss_view *const *views, size_t count) {
    if (!renderer)
        return TUSS_ERROR_ARGUMENT;
    double start = platform_seconds();
    const GpuCounters before = renderer->device->counters;
    PendingStats *pending = &renderer->pending[renderer->device->frame % GPU_FRAMES_IN_FLIGHT];
    for (PendingStats *other = renderer->pending; other < renderer->pending + GPU_FRAMES_IN_FLIGHT; other++)
        if (other == pending || renderer->desc.late_counts)
            stats_collect(renderer, other, other == pending);
    TRY(renderer_submit(renderer, views, count, false, pending));

    pending->device_frame = renderer->device->frame - 1;
    const GpuCounters *after = &renderer->device->counters;
    pending->stats = (tuss_frame_stats){
        .frame = renderer->frame_count++,
        .cpu_ms = 1e3 * (platform_seconds() - start - (after->waited_seconds - before.waited_seconds)),
        .draw_calls = (uint32_t)(after->draw_calls - before.draw_calls),
        .dispatches = (uint32_t)(after->dispatches - before.dispatches),
        .uploaded_bytes = pending->stats.uploaded_bytes,
    };
    return TUSS_OK;
}
