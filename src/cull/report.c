/* Carries a frame's counters back to the CPU, without waiting for them. */
#include "cull/culler.h"

#include <string.h>

#define SLICE_BYTES (CULL_MAX_PASSES * sizeof(PassCounts))

static tuss_result save_commands(Culler *culler, CullReport *report) {
    tuss_device *device = culler->scene->device;
    size_t count = culler->cpu_commands.count;
    TRY(ARRAY_RESERVE(&device->host, report->drawn, count + 1));
    memcpy(report->drawn.data, culler->cpu_commands.data, count * sizeof(GpuDrawCommand));
    report->drawn.count = count;
    uint64_t offset = culler->slice_count * SLICE_BYTES;
    for (const Slice *slice = culler->slices.data; slice < culler->slices.data + culler->slice_count; slice++) {
        uint64_t size = culler_slice_batches(culler, slice) * sizeof(GpuDrawCommand);
        for (uint32_t pass = 0; pass < culler->pass_count; pass++, offset += size)
            gpu_buffer_copy(device, slice->commands, (GpuRange){pass * slice->command_bytes, size}, report->readback,
                            offset);
    }
    return TUSS_OK;
}

tuss_result culler_save_report(Culler *culler, CullReport *report) {
    tuss_device *device = culler->scene->device;
    report->drawn.count = 0;
    report->lod_error = 0;
    for (size_t i = 0; i < culler->views.count; i++)
        if (!view_has(*culler_view(culler, i), VIEW_TAKES_ALL))
            report->lod_error = MAX(report->lod_error, culler_view(culler, i)->lod_error);
    report->cpu_stats = culler->cpu.stats;
    if (!culler->is_on_cpu) {
        TRY(gpu_buffer_reserve(device, &report->readback, GPU_ACCOUNT_READBACK,
                               culler->slice_count * SLICE_BYTES + culler->cpu_commands.count * sizeof(GpuDrawCommand),
                               1, 0));
        for (size_t i = 0; i < culler->slice_count; i++)
            gpu_buffer_copy(device, culler->slices.data[i].work, (GpuRange){0, SLICE_BYTES}, report->readback,
                            i * SLICE_BYTES);
        if (culler->cpu_commands.count > 0 && !culler->is_untested)
            TRY(save_commands(culler, report));
    }
    report->slice_count = culler->slice_count;
    report->pass_count = culler->pass_count;
    report->frame = device->frame;
    return TUSS_OK;
}

void culler_read_report(Culler *culler, const CullReport *report, tuss_frame_stats *stats) {
    stats->lod_error = MAX(stats->lod_error, report->lod_error);
    if (report->slice_count == 0)
        return;
    if (culler->is_on_cpu) {
        stats->visibility_ms += report->cpu_stats.visibility_ms;
        stats->tested_instances += report->cpu_stats.tested_instances;
        stats->visible_instances += report->cpu_stats.visible_instances;
        stats->early_instances += report->cpu_stats.visible_instances;
        stats->lod_error = MAX(stats->lod_error, report->cpu_stats.lod_error);
        stats->is_over_budget |= report->cpu_stats.is_over_budget;
        stats->triangles += report->cpu_stats.triangles;
        return;
    }
    const PassCounts *counts = gpu_buffer_view(culler->scene->device, report->readback);
    stats->lod_error = MAX(stats->lod_error, float_from_bits(counts->lod_error_bits));
    stats->is_over_budget |= counts->is_over_budget != 0;
    for (size_t slice = 0; slice < report->slice_count; slice++, counts += CULL_MAX_PASSES) {
        stats->early_instances += counts[0].visibles;
        stats->tested_instances += (uint64_t)counts[report->pass_count - 1].tested_cells * CELL_INSTANCES;
        for (uint32_t pass = 0; pass < report->pass_count; pass++) {
            stats->visible_instances += counts[pass].visibles;
            stats->clusters += counts[pass].clusters;
            stats->triangles += (uint64_t)counts[pass].triangles_high << 32 | counts[pass].triangles_low;
        }
    }
    if (report->drawn.count > 0)
        stats->missed_parts += late_counts_learn(culler, report, (const GpuDrawCommand *)counts);
}

void culler_read_times(tuss_device *device, GpuStopwatch *stopwatch, tuss_frame_stats *stats) {
    double *stage_ms = stats->stage_ms;
    gpu_stopwatch_read(device, stopwatch, stage_ms);
    for (size_t stage = 0; stage < TUSS_STAGE_COUNT; stage++)
        stats->gpu_ms += stage_ms[stage];
    stats->visibility_ms += stage_ms[TUSS_STAGE_CULL] + stage_ms[TUSS_STAGE_LISTS] + stage_ms[TUSS_STAGE_PYRAMID];
}

void culler_free_report(tuss_device *device, CullReport *report) {
    gpu_buffer_destroy(device, &report->readback);
    ARRAY_FREE(&device->host, report->drawn);
}
