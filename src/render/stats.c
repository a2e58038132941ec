/* Completes a frame's figures once the GPU has finished it. */
#include "render/renderer.h"

const char *tuss_stage_name(tuss_stage stage) {
    static const char *const names[TUSS_STAGE_COUNT] = {
        [TUSS_STAGE_UPLOAD] = "upload",   [TUSS_STAGE_CULL] = "cull",         [TUSS_STAGE_LISTS] = "lists",
        [TUSS_STAGE_PYRAMID] = "pyramid", [TUSS_STAGE_CLUSTERS] = "clusters", [TUSS_STAGE_DRAW] = "draw",
        [TUSS_STAGE_RASTER] = "raster",   [TUSS_STAGE_SHADE] = "shade",       [TUSS_STAGE_SHADOWS] = "shadows",
        [TUSS_STAGE_RESOLVE] = "resolve", [TUSS_STAGE_SORT] = "sort",         [TUSS_STAGE_BLEND] = "blend",
    };
    return (unsigned)stage < TUSS_STAGE_COUNT ? names[stage] : "unknown";
}

tuss_result stats_save_report(tuss_renderer *renderer, Canvas *canvas, PendingStats *pending) {
    if (pending->report_count == pending->reports.count)
        TRY(ARRAY_PUSH(&renderer->device->host, pending->reports, (CanvasReport){0}));
    CanvasReport *report = &pending->reports.data[pending->report_count];
    report->canvas = canvas;
    TRY(culler_save_report(&canvas->culler, &report->counts));
    pending->report_count++;
    return TUSS_OK;
}

void stats_complete(tuss_renderer *renderer, PendingStats *pending) {
    tuss_frame_stats *stats = &pending->stats;
    tuss_frame_stats shadows = {0};
    for (size_t i = 0; i < pending->report_count; i++) {
        CanvasReport *report = &pending->reports.data[i];
        culler_read_report(&report->canvas->culler, &report->counts, report->canvas->is_depth_only ? &shadows : stats);
    }
    stats->shadow_instances = shadows.visible_instances;
    stats->shadow_triangles = shadows.triangles;
    stats->missed_parts += shadows.missed_parts;

    culler_read_times(renderer->device, pending->stopwatch, stats);
}

void stats_collect(tuss_renderer *renderer, PendingStats *pending, bool wait) {
    if (pending->device_frame == 0 || !gpu_has_finished(renderer->device, pending->device_frame, wait))
        return;
    stats_complete(renderer, pending);
    if (renderer->frame_count - pending->stats.frame <= STATS_KEPT)
        renderer->finished[pending->stats.frame % STATS_KEPT] = pending->stats;
    pending->device_frame = 0;
    if (pending->stats.is_over_budget && !renderer->has_warned_of_budget)
        host_log(&renderer->device->host, TUSS_LOG_WARNING,
                 "the coarsest levels alone pass the triangle budget; all are drawn");
    renderer->has_warned_of_budget |= pending->stats.is_over_budget;
}

void stats_free(tuss_device *device, PendingStats *pending) {
    gpu_stopwatch_destroy(device, &pending->stopwatch);
    for (size_t i = 0; i < pending->reports.count; i++)
        culler_free_report(device, &pending->reports.data[i].counts);
    ARRAY_FREE(&device->host, pending->reports);
}

static bool is_pending(tuss_renderer *renderer, uint64_t frame) {
    for (PendingStats *pending = renderer->pending; pending < renderer->pending + GPU_FRAMES_IN_FLIGHT; pending++)
        if (pending->stats.frame == frame) {
            stats_collect(renderer, pending, false);
            if (pending->device_frame != 0)
                return true;
        }
    return false;
}

/* On a borrowed device, a frame's figures are lost if their place is needed again before it has finished. */
bool tuss_renderer_take_stats(tuss_renderer *renderer, tuss_frame_stats *stats) {
    uint64_t frame = MAX(renderer->next_stats, renderer->frame_count - MIN(renderer->frame_count, STATS_KEPT));
    for (; frame < renderer->frame_count && !is_pending(renderer, frame); frame++) {
        const tuss_frame_stats *finished = &renderer->finished[frame % STATS_KEPT];
        renderer->next_stats = frame + 1;
        if (finished->frame == frame && finished->cpu_ms > 0) {
            *stats = *finished;
            return true;
        }
    }
    return false;
}
