/* Packs picks into draw lists: culling has counted them by batch, a prefix sum places the batches, and a scatter
 * fills them. */
#include "cull/culler.h"

extern const GpuShader shader_list_commands, shader_list_items, shader_list_order;

/* The capacity is rounded up, so that the commands seldom change from frame to frame. */
SortJob culler_sort_job(const Culler *culler, const Slice *slice, uint32_t pass) {
    uint64_t capacity = MIN(next_power_of_two(1, slice->pick_capacity), sort_limit(culler->scene->device));
    size_t count_offset = pass * sizeof(PassCounts) + offsetof(PassCounts, picks);
    return (SortJob){(uint32_t)capacity, 32, slice->work, (uint32_t)(count_offset / sizeof(uint32_t))};
}

/* What a key has left beside the batch. */
static uint32_t count_distance_bits(uint32_t batches) {
    uint32_t bits = 31;
    while (batches >> (32 - bits) > 0)
        bits--;
    return bits;
}

static void sort_items(Culler *culler, const Slice *slice, uint32_t pass, GpuDispatch dispatch) {
    tuss_device *device = culler->scene->device;
    SortJob job = culler_sort_job(culler, slice, pass);
    dispatch.shader = &shader_list_order;
    dispatch.arguments.bindings[2] = (GpuBinding){GPU_WRITE, culler->sort.pairs};
    dispatch.arguments.bindings[4] = culler_read_visibles(culler, slice);
    dispatch.arguments.bindings[5] = gpu_table_binding(&culler->views);
    dispatch.arguments.variant = false;
    gpu_dispatch(device, &dispatch);
    sort_record(device, &culler->sort, &job);
    dispatch.arguments.variant = true;
    gpu_dispatch(device, &dispatch);
}

static void pack_slice(Culler *culler, const Slice *slice, uint32_t pass) {
    tuss_device *device = culler->scene->device;
    const Catalog *catalog = &culler->scene->catalog;
    CullParameters parameters = culler_parameters(culler, slice, pass);
    GpuArguments arguments = {
        .bindings = {{GPU_WRITE, slice->work},
                     {GPU_WRITE, slice->commands, {pass * slice->command_bytes, slice->command_bytes}},
                     gpu_write_table(slice->ranges),
                     gpu_table_binding(&catalog->batches),
                     gpu_table_binding(&catalog->chunks)},
        .variant = (gpu_can(device, TUSS_CAPABILITY_INDIRECT_COUNT) ? COMMANDS_ARE_COUNTED : 0) |
                   (culler_has_ranges(culler) ? COMMANDS_HAVE_RANGES : 0),
        .parameters = &parameters,
        .parameter_bytes = sizeof parameters,
    };
    for (; parameters.first_run < catalog->chunks.count; parameters.first_run += CULL_MAX_GROUPS) {
        uint32_t chunks = MIN((uint32_t)catalog->chunks.count - parameters.first_run, CULL_MAX_GROUPS);
        gpu_dispatch(
            device, &(GpuDispatch){&shader_list_commands, arguments, {chunks, culler->view_lists * slice->view_count}});
    }

    arguments.bindings[1] = gpu_write_table(slice->items);
    parameters.distance_bits = count_distance_bits(culler_slice_batches(culler, slice));
    GpuDispatch over_picks = {&shader_list_items, arguments, .indirect = slice->work,
                              .indirect_offset = pass * sizeof(PassCounts)};
    if (culler->draws_near_first)
        sort_items(culler, slice, pass, over_picks);
    else
        gpu_dispatch(device, &over_picks);
}

void culler_pack_lists(Culler *culler, uint32_t pass) {
    if (culler->is_on_cpu || culler->scene->catalog.batches.count == 0)
        return;
    for (size_t i = 0; i < culler->slice_count; i++)
        pack_slice(culler, &culler->slices.data[i], pass);
    gpu_mark(culler->scene->device, TUSS_STAGE_LISTS);
    if (culler->desc.late_counts)
        late_counts_size_pass(culler, pass);
}

/* How many of the CPU's commands of a slice come before a batch. */
static uint32_t count_commands_before(const Culler *culler, const Slice *slice, uint32_t batch) {
    const uint32_t *batches = culler->cpu.batches.data + slice->first_cpu_command;
    size_t before = 0;
    for (size_t count = slice->cpu_command_count + 1; count > 1; count -= count / 2)
        before += batches[before + count / 2 - 1] < batch ? count / 2 : 0;
    return (uint32_t)before;
}

uint32_t culler_aim_draw(const Culler *culler, const Slice *slice, uint32_t pass, uint32_t view, uint32_t view_list,
                         uint32_t bucket, GpuDraw *draw) {
    CullParameters parameters = culler_parameters(culler, slice, pass);
    Bucket batches = culler->scene->catalog.buckets.data[bucket];
    uint32_t list = (view - slice->first_view) * culler->view_lists + view_list;
    uint32_t first = list * parameters.batch_count + batches.first_batch;
    draw->command_count = batches.batch_count;
    if (culler->is_on_cpu) {
        uint32_t end = count_commands_before(culler, slice, first + batches.batch_count);
        first = count_commands_before(culler, slice, first);
        draw->command_count = end - first;
    }
    if (culler->is_on_cpu || culler->desc.late_counts) {
        draw->cpu_commands =
            culler->cpu_commands.data + slice->first_cpu_command + pass * culler_slice_batches(culler, slice) + first;
        return first;
    }
    draw->commands = slice->commands;
    draw->command_offset = pass * slice->command_bytes + first * sizeof(GpuDrawCommand);
    if (gpu_can(culler->scene->device, TUSS_CAPABILITY_INDIRECT_COUNT)) {
        uint64_t count_at = parameters.command_counts_at + list * parameters.bucket_count + bucket;
        draw->count = slice->work;
        draw->count_offset = CULL_MAX_PASSES * sizeof(PassCounts) + count_at * sizeof(uint32_t);
    }
    return first;
}
