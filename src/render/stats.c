/* Completes a frame's figures once the GPU has finished it. */
#include "render/renderer.h"

const char *tuss_stage_name(tuss_stage stage) {
    static const char *const names[TUSS_STAGE_COUNT] = {
        [TUSS_STAGE_UPLOAD] = "upload",   [TUSS_STAGE_CULL] = "cull",         [TUSS_STAGE_LISTS] = "lists",
        [TUSS_STAGE_PYRAMID] = "pyramid", [TUSS_STAGE_CLUSTERS] = "clusters", [TUSS_STAGE_DRAW] = "draw",
        [TUSS_STAGE_RASTER] = "raster",   [TUSS_STAGE_SHADE] = "shade",
    };
    return (unsigned)stage < TUSS_STAGE_COUNT ? names[stage] : "unknown";
}

void stats_collect_counts(tuss_device *device, PendingStats *pending) {
    if (pending->slice_count > 0)
        culler_add_counts(gpu_buffer_view(device, pending->counts), pending->slice_count, pending->pass_count,
                          &pending->stats);
}

void stats_free(tuss_device *device, PendingStats *pending) {
    gpu_stopwatch_destroy(device, &pending->stopwatch);
    gpu_buffer_destroy(device, &pending->counts);
}

bool tuss_renderer_take_stats(tuss_renderer *renderer, tuss_frame_stats *stats) {
    PendingStats *pending = &renderer->pending[renderer->next_stats % STATS_KEPT];
    if (renderer->next_stats == renderer->frame_count || !gpu_has_finished(renderer->device, pending->device_frame))
        return false;
    renderer->next_stats++;
    stats_collect_counts(renderer->device, pending);
    *stats = pending->stats;
    double *stage_ms = stats->stage_ms;
    gpu_stopwatch_read(renderer->device, pending->stopwatch, stage_ms);
    for (size_t stage = 0; stage < TUSS_STAGE_COUNT; stage++)
        stats->gpu_ms += stage_ms[stage];
    stats->visibility_ms = stage_ms[TUSS_STAGE_CULL] + stage_ms[TUSS_STAGE_LISTS] + stage_ms[TUSS_STAGE_PYRAMID];
    return true;
}
