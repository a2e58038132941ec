/* Packs picks into draw lists: culling has counted them by batch, a prefix sum places the batches, and a scatter
 * fills them. */
#include "cull/culler.h"

extern const GpuShader shader_list_commands, shader_list_items;

static void pack_slice(Culler *culler, const Slice *slice, uint32_t pass) {
    tuss_device *device = culler->scene->device;
    const Catalog *catalog = &culler->scene->catalog;
    CullParameters parameters = culler_parameters(culler, slice, pass);
    GpuArguments arguments = {
        .bindings = {{GPU_WRITE, slice->work},
                     {GPU_WRITE, slice->commands, {pass * slice->command_bytes, slice->command_bytes}},
                     gpu_table_binding(&catalog->chunks),
                     gpu_table_binding(&catalog->batches)},
        .parameters = &parameters,
        .parameter_bytes = sizeof parameters,
    };
    for (; parameters.first_run < catalog->chunks.count; parameters.first_run += CULL_MAX_GROUPS) {
        uint32_t chunks = MIN((uint32_t)catalog->chunks.count - parameters.first_run, CULL_MAX_GROUPS);
        gpu_dispatch(device, &(GpuDispatch){&shader_list_commands, arguments, {chunks, 2 * slice->view_count}});
    }

    arguments.bindings[1] = (GpuBinding){GPU_WRITE, slice->items};
    arguments.bindings[2] = (GpuBinding){GPU_READ, slice->picks};
    gpu_dispatch(device, &(GpuDispatch){&shader_list_items, arguments, .indirect = slice->work,
                                        .indirect_offset = pass * sizeof(PassCounts)});
}

void culler_pack_lists(Culler *culler, uint32_t pass) {
    for (size_t i = 0; i < culler->slice_count && culler->scene->catalog.batches.count > 0; i++)
        pack_slice(culler, &culler->slices.data[i], pass);
    gpu_mark(culler->scene->device, TUSS_STAGE_LISTS);
}

void culler_aim_draw(const Culler *culler, const Slice *slice, uint32_t pass, uint32_t view, bool mirrored,
                     uint32_t bucket, GpuDraw *draw) {
    CullParameters parameters = culler_parameters(culler, slice, pass);
    Bucket batches = culler->scene->catalog.buckets.data[bucket];
    uint64_t list = (view - slice->first_view) * 2 + mirrored;
    uint64_t count_at = parameters.command_counts_at + list * parameters.bucket_count + bucket;
    draw->streams[1] = slice->items;
    draw->commands = slice->commands;
    draw->command_offset =
        pass * slice->command_bytes + (list * parameters.batch_count + batches.first_batch) * sizeof(GpuDrawCommand);
    draw->command_capacity = batches.batch_count;
    draw->count = slice->work;
    draw->count_offset = CULL_MAX_PASSES * sizeof(PassCounts) + count_at * sizeof(uint32_t);
}
