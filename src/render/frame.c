/* One frame, from the views to the submitted commands. */
#include "render/renderer.h"

#include "base/platform.h"

/* Of a group's rounds, only the first is counted. */
static tuss_result account_for(tuss_renderer *renderer, Canvas *canvas, const Recording *recording, bool is_counted) {
    if (recording->evidence)
        TRY(evidence_take(renderer, canvas, recording->evidence));
    return is_counted ? stats_save_report(renderer, canvas, recording->pending) : TUSS_OK;
}

/* Whether the group's depths will tell all that its shadows fall on. A still's later rounds see other points, and
 * blended parts are known only by their models' bounds. */
static bool knows_receivers(const tuss_renderer *renderer, CameraGroup group) {
    const Blend *blend = &renderer->blend;
    if (renderer->desc.path != TUSS_PATH_CLUSTERS || renderer->light.shadows.views.count == 0 ||
        (blend_has_work(blend) && (blend->effects.data[0] != 0 || look_reach(renderer) > 0)))
        return false;
    for (const Camera *camera = group.first; camera < group.end; camera++)
        if (camera->view->desc.culling != TUSS_CULLING_FULL || (camera->is_still && camera->rounds > 1))
            return false;
    return true;
}

static tuss_result draw_shadows(tuss_renderer *renderer, const Recording *recording, bool follows_cameras) {
    Canvas *shadows = &renderer->light.shadows;
    shadows->has_floor = follows_cameras && !recording->untested;
    if (shadows->views.count > 0) {
        gpu_mark(renderer->device, TUSS_STAGE_UPLOAD);
        gpu_mute_marks(renderer->device, true);
        gpu_group_begin(renderer->device, "shadows");
        TRY(canvas_begin(renderer, shadows, recording->untested));
        canvas_draw(renderer, shadows);
        gpu_group_end(renderer->device);
        TRY(account_for(renderer, shadows, recording, true));
        gpu_mute_marks(renderer->device, false);
        gpu_mark(renderer->device, TUSS_STAGE_SHADOWS);
    }
    return shadows->has_floor ? TUSS_OK : light_upload(renderer);
}

/* Cascades follow their cameras' triangle budgets, so those are settled first. */
static tuss_result draw_group(tuss_renderer *renderer, CameraGroup group, const Recording *recording) {
    TRY(light_begin(renderer));
    TRY(cascades_gather(renderer, group));
    bool shadows_follow = knows_receivers(renderer, group);
    for (uint32_t round = 0; cameras_gather(renderer, group, round); round++) {
        gpu_group_begin(renderer->device, "planning");
        TRY(canvas_begin(renderer, &renderer->canvas, recording->untested));
        gpu_group_end(renderer->device);
        if (!shadows_follow && round == 0)
            TRY(draw_shadows(renderer, recording, false));
        gpu_group_begin(renderer->device, "cameras");
        canvas_draw(renderer, &renderer->canvas);
        gpu_group_end(renderer->device);
        if (shadows_follow && round == 0)
            TRY(draw_shadows(renderer, recording, true));
        gpu_group_begin(renderer->device, "shading");
        TRY(renderer->half->shade(renderer));
        gpu_group_end(renderer->device);
        TRY(account_for(renderer, &renderer->canvas, recording, round == 0));
    }
    return TUSS_OK;
}

static tuss_result draw_cameras(tuss_renderer *renderer, const Recording *recording) {
    Camera *end = renderer->cameras.data + renderer->cameras.count;
    cascades_place(renderer);
    for (CameraGroup group = {.first = renderer->cameras.data}; group.first < end; group.first = group.end) {
        for (group.end = group.first + 1; group.end < end && !group.end->starts_group;)
            group.end++;
        TRY(draw_group(renderer, group, recording));
    }
    for (Camera *camera = renderer->cameras.data; camera < end && !recording->untested; camera++)
        camera->view->is_fresh = false;
    return TUSS_OK;
}

static tuss_result draw_with_instruments(tuss_renderer *renderer, const Recording *recording) {
    tuss_result result = instruments_begin(renderer, recording->untested);
    return instruments_end(renderer, recording->untested,
                           result == TUSS_OK ? draw_cameras(renderer, recording) : result);
}

tuss_result renderer_begin_frame(tuss_renderer *renderer) {
    for (size_t i = 0; i < renderer->features.count; i++)
        if (renderer->features.data[i]->begin_frame)
            TRY(renderer->features.data[i]->begin_frame(renderer->features.data[i], renderer));
    TRY(blend_begin_frame(renderer));
    TRY(materials_upload(renderer->device, &renderer->materials));
    TRY(scene_begin_frame(renderer->scene));
    return look_begin_frame(renderer);
}

static tuss_result record(tuss_renderer *renderer, tuss_view *const *views, size_t count, const Recording *recording) {
    PendingStats *pending = recording->pending;
    pending->report_count = 0;
    if (!pending->stopwatch)
        TRY(gpu_stopwatch_create(renderer->device, &pending->stopwatch));
    gpu_stopwatch_start(renderer->device, pending->stopwatch);

    uint64_t uploaded_before = renderer->device->counters.uploaded_bytes;
    gpu_group_begin(renderer->device, "edits");
    TRY(renderer_begin_frame(renderer));
    gpu_group_end(renderer->device);
    pending->stats.uploaded_bytes = renderer->device->counters.uploaded_bytes - uploaded_before;
    if (renderer->cameras.count > 0)
        TRY(draw_with_instruments(renderer, recording));
    cameras_remember(renderer, views, count);
    return recording->untested ? TUSS_OK : picks_record(renderer);
}

tuss_result renderer_submit(tuss_renderer *renderer, tuss_view *const *views, size_t count,
                            const Recording *recording) {
    TRY(instruments_add_views(renderer, &views, &count));
    TRY(cameras_place(renderer, views, count));
    tuss_result recorded = record(renderer, views, count, recording);
    tuss_result submitted = gpu_submit(renderer->device);
    if (submitted != TUSS_OK)
        renderer->drawn.count = 0;
    tuss_result result = recorded != TUSS_OK ? recorded : submitted;
    if (result != TUSS_OK)
        cameras_take_back(renderer);
    return result;
}

tuss_result renderer_draw(tuss_renderer *renderer, tuss_view *const *views, size_t count, Evidence *evidence) {
    double start = platform_seconds();
    const GpuCounters before = renderer->device->counters;
    uint64_t turn = renderer->device->is_borrowed ? renderer->frame_count : renderer->device->frame;
    PendingStats *pending = &renderer->pending[turn % GPU_FRAMES_IN_FLIGHT];
    for (PendingStats *other = renderer->pending; other < renderer->pending + GPU_FRAMES_IN_FLIGHT; other++)
        if (other == pending || renderer->desc.late_counts)
            stats_collect(renderer, other, other == pending);

    pending->device_frame = 0;
    TRY(renderer_submit(renderer, views, count, &(Recording){pending, evidence}));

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

tuss_result tuss_renderer_draw(tuss_renderer *renderer, tuss_view *const *views, size_t count) {
    return renderer ? renderer_draw(renderer, views, count, NULL) : TUSS_ERROR_ARGUMENT;
}
