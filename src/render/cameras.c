#include "render/renderer.h"

#include "base/shelf.h"
#include "shared/temporal.h"

#include <inttypes.h>
#include <string.h>

enum { DEFAULT_STILL_SAMPLES = 9, TEMPORAL_STRIDE = 4 };

tuss_result cameras_check(const tuss_renderer *renderer, tuss_view *const *views, size_t count) {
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

static void destroy_companion(tuss_view *view) {
    Companion *companion = view->companion;
    for (size_t i = 0; i < TUSS_CASCADE_LIMIT; i++)
        tuss_view_destroy(companion->cascades[i]);
    gpu_buffer_destroy(view->scene->device, &companion->history.memory);
    host_free(&view->scene->device->host, companion);
}

static tuss_result add_companion(tuss_view *view) {
    if (!view->companion && !(view->companion = host_allocate_zeroed(&view->scene->device->host, 1, sizeof(Companion))))
        return TUSS_ERROR_HOST_MEMORY;
    view->destroy_companion = destroy_companion;
    return TUSS_OK;
}

static void keep_past(tuss_view *view) {
    Companion *companion = view->companion;
    view_keep_past(view);
    companion->past_history = companion->history;
}

/* The frame has written only the other half of the history, but may have replaced its memory. */
void camera_take_back(tuss_view *view) {
    if (view->desc.width == 0 || view->desc.height == 0)
        return;
    view_take_back_frame(view);
    Companion *companion = view->companion;
    ColorHistory *history = &companion->history;
    ColorHistory past = companion->past_history;
    past.frames = past.width == history->width && past.height == history->height ? past.frames : 0;
    past.memory = history->memory;
    past.width = history->width;
    past.height = history->height;
    past.entries = history->entries;
    *history = past;
    uint64_t table_bytes = history->entries * sizeof(Whereabouts);
    gpu_buffer_clear(view->scene->device, history->memory,
                     (GpuRange){(history->stamp + 1) % 2 * table_bytes, table_bytes});
}

void cameras_take_back(const tuss_renderer *renderer) {
    for (size_t i = 0; i < renderer->cameras.count; i++)
        camera_take_back(renderer->cameras.data[i].view);
}

static uint32_t count_rounds(const tuss_renderer *renderer, bool is_still) {
    const tuss_renderer_desc *desc = &renderer->desc;
    if (!renderer_jitters(renderer))
        return 1;
    if (is_still)
        return desc->still_samples > 0 ? desc->still_samples | 1 : DEFAULT_STILL_SAMPLES;
    return desc->data_outputs ? 2 : 1;
}

static Camera make_camera(const tuss_renderer *renderer, tuss_view *view) {
    bool is_still = view->desc.no_history || view->is_fresh;
    return (Camera){.view = view,
                    .companion = view->companion,
                    .has_cut = view_has_cut(view),
                    .rounds = count_rounds(renderer, is_still),
                    .is_still = is_still};
}

tuss_result cameras_place(tuss_renderer *renderer, tuss_view *const *views, size_t count) {
    const tuss_host *host = &renderer->device->host;
    TRY(cameras_check(renderer, views, count));
    TRY(ARRAY_RESERVE(host, renderer->cameras, count));
    TRY(ARRAY_RESERVE(host, renderer->canvas.views, count));
    TRY(ARRAY_RESERVE(host, renderer->drawn, count));
    Shelf shelf = {0};
    for (size_t i = 0; i < count; i++)
        shelf_expect(&shelf, views[i]->desc.width, views[i]->desc.height);

    renderer->cameras.count = 0;
    for (size_t i = 0; i < count; i++) {
        const tuss_view_desc *desc = &views[i]->desc;
        if (desc->width == 0 || desc->height == 0)
            continue;
        TRY(add_companion(views[i]));
        keep_past(views[i]);
        Camera *camera = &renderer->cameras.data[renderer->cameras.count++];
        *camera = make_camera(renderer, views[i]);
        shelf_place(&shelf, desc->width, desc->height, &camera->x, &camera->y);
    }
    if (MAX(shelf.width, shelf.height) > renderer->device->limits.texture_side)
        return FAIL(host, TUSS_ERROR_LIMIT,
                    "the views need an image of %" PRIu32 " x %" PRIu32 ", past the device's limit of %" PRIu32
                    " a side",
                    shelf.width, shelf.height, renderer->device->limits.texture_side);
    renderer->canvas.width = shelf.width;
    renderer->canvas.height = shelf.height;
    return TUSS_OK;
}

void cameras_remember(tuss_renderer *renderer, tuss_view *const *views, size_t count) {
    const Camera *camera = renderer->cameras.data;
    for (size_t i = 0; i < count; i++) {
        DrawnView *drawn = &renderer->drawn.data[i];
        *drawn = (DrawnView){views[i], .camera = views[i]->desc.camera};
        memcpy(drawn->view_from_clip, views[i]->view_from_clip, sizeof drawn->view_from_clip);
        if (views[i]->desc.width > 0 && views[i]->desc.height > 0) {
            drawn->rect = (GpuRect){camera->x, camera->y, views[i]->desc.width, views[i]->desc.height};
            camera++;
        }
    }
    renderer->drawn.count = count;
}

tuss_result cameras_find_drawn(const tuss_renderer *renderer, const tuss_view *view, const DrawnView **drawn) {
    for (*drawn = renderer->drawn.data; *drawn < renderer->drawn.data + renderer->drawn.count; ++*drawn)
        if ((*drawn)->view == view)
            return TUSS_OK;
    return FAIL(&renderer->device->host, TUSS_ERROR_ARGUMENT, "the view was not in the last frame");
}

/* Of an odd count of points that spread over a pixel, with their mean at its centre. The last is the centre itself. */
static void place_sample(uint32_t sample, uint32_t count, float jitter[2]) {
    const double golden = 0.6180339887498949;
    double step = remainder(sample + 1, count);
    jitter[0] = (float)(step / count);
    jitter[1] = (float)remainder(step * golden, 1);
}

bool cameras_gather(tuss_renderer *renderer, CameraGroup group, uint32_t round) {
    Canvas *canvas = &renderer->canvas;
    canvas->views.count = 0;
    canvas->keeps_others = group.first != renderer->cameras.data;
    for (Camera *camera = group.first; camera < group.end; camera++) {
        if (round >= camera->rounds)
            continue;
        CullView *placed = &canvas->views.data[canvas->views.count++];
        *placed = (CullView){.view = camera->view,
                             .x = camera->x,
                             .y = camera->y,
                             .has_cut = camera->has_cut,
                             .is_repeat = round > 0,
                             .has_sequel = round + 1 < camera->rounds,
                             .first_cascade = camera->first_cascade,
                             .cascade_count = camera->cascade_count};
        if (camera->is_still)
            place_sample(round, camera->rounds, placed->jitter);
        else if (round == 0 && renderer_jitters(renderer))
            place_sample(camera->companion->history.stamp % DEFAULT_STILL_SAMPLES * TEMPORAL_STRIDE,
                         DEFAULT_STILL_SAMPLES, placed->jitter);
    }
    renderer->group = group;
    renderer->round = round;
    return canvas->views.count > 0;
}
