/* Sizes plain instanced draws from the counts of an earlier frame, for drivers whose indirect draws are broken. The
 * vertex shader collapses the instances that are left over. */
#include "cull/culler.h"

/* Every batch may gain this many indices' worth of instances, within these bounds. */
enum { SPARE_INDICES = 16384, LEAST_SPARE = 2, MOST_SPARE = 64 };

/* Sizes `cpu_commands` for the frame, and fills in all but their instance counts. */
static tuss_result reset_commands(Culler *culler) {
    const GpuTable *table = &culler->scene->catalog.batches;
    size_t count = 0;
    for (size_t i = 0; i < culler->slice_count; i++) {
        culler->slices.data[i].first_cpu_command = count;
        count += (size_t)culler->pass_count * culler_slice_batches(culler, &culler->slices.data[i]);
    }
    TRY(ARRAY_RESERVE(&culler->scene->device->host, culler->cpu_commands, count));
    for (culler->cpu_commands.count = 0; culler->cpu_commands.count < count;)
        for (const Batch *batch = table->records; batch < (const Batch *)table->records + table->count; batch++)
            culler->cpu_commands.data[culler->cpu_commands.count++] =
                (GpuDrawCommand){batch->index_count, 0, batch->first_index, (int32_t)batch->first_vertex};
    return TUSS_OK;
}

tuss_result late_counts_begin(Culler *culler) {
    LateCounts *late = &culler->late;
    TRY(reset_commands(culler));
    TRY(ARRAY_RESERVE(&culler->scene->device->host, late->counts, culler->cpu_commands.count));
    size_t batches = culler->cpu_commands.count / culler->pass_count;
    late->waits = culler->is_untested || late->pass_count == 0 || late->counts.count / late->pass_count != batches;
    if (!late->waits)
        return TUSS_OK;
    return gpu_buffer_reserve(culler->scene->device, &late->readback, GPU_ACCOUNT_READBACK,
                              batches * sizeof(GpuDrawCommand), 0, 0);
}

/* With nothing to go by, as on the first frame, a stall is better than an empty picture. */
static void wait_for_counts(Culler *culler, const Slice *slice, uint32_t pass, GpuDrawCommand *commands) {
    tuss_device *device = culler->scene->device;
    uint32_t batches = culler_slice_batches(culler, slice);
    gpu_buffer_copy(device, slice->commands, (GpuRange){pass * slice->command_bytes, batches * sizeof *commands},
                    culler->late.readback, 0);
    device->failure = tuss_device_wait(device);
    const GpuDrawCommand *counted = gpu_buffer_view(device, culler->late.readback);
    for (uint32_t i = 0; i < batches; i++)
        commands[i].instance_count = counted[i].instance_count;
}

/* The first pass draws what all passes drew before. A later one draws what is new, which varies much more. */
static void estimate_counts(const Culler *culler, const Slice *slice, uint32_t pass, GpuDrawCommand *commands) {
    const LateCounts *late = &culler->late;
    uint32_t batches = culler_slice_batches(culler, slice);
    const uint32_t *counts = late->counts.data + slice->first_cpu_command / culler->pass_count * late->pass_count;
    for (uint32_t i = 0; i < batches; i++) {
        uint32_t total = 0;
        for (uint32_t earlier = 0; earlier < late->pass_count; earlier++)
            total += counts[earlier * batches + i];
        uint32_t expected =
            pass == 0 || late->pass_count != culler->pass_count ? total : 2 * counts[pass * batches + i];
        uint32_t spare = MIN(MAX(SPARE_INDICES / MAX(commands[i].index_count, 1), LEAST_SPARE), MOST_SPARE);
        commands[i].instance_count = commands[i].index_count > 0 ? expected + total / 4 + spare : 0;
    }
}

void late_counts_size_pass(Culler *culler, uint32_t pass) {
    for (const Slice *slice = culler->slices.data; slice < culler->slices.data + culler->slice_count; slice++) {
        GpuDrawCommand *commands =
            culler->cpu_commands.data + slice->first_cpu_command + pass * culler_slice_batches(culler, slice);
        if (culler->late.waits)
            wait_for_counts(culler, slice, pass, commands);
        else
            estimate_counts(culler, slice, pass, commands);
    }
}

uint64_t late_counts_learn(Culler *culler, const CullReport *report, const GpuDrawCommand *commands) {
    uint64_t missed = 0;
    for (size_t i = 0; i < report->drawn.count; i++)
        missed += commands[i].instance_count - MIN(commands[i].instance_count, report->drawn.data[i].instance_count);
    LateCounts *late = &culler->late;
    if (report->frame < late->frame)
        return missed;
    for (size_t i = 0; i < report->drawn.count; i++)
        late->counts.data[i] = commands[i].instance_count;
    late->counts.count = report->drawn.count;
    late->pass_count = report->pass_count;
    late->frame = report->frame;
    return missed;
}
