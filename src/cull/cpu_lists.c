/* Builds the draw lists on the CPU, for devices without compute: the same count, prefix sum and scatter. */
#include "cull/culler.h"

#include "base/platform.h"

static uint32_t choose_batch(const Level *levels, Part part, float allowed_error) {
    LevelSearch search = start_level_search(part);
    while (search.count > 1)
        search = narrow_level_search(search, levels[level_to_try(search)].error, allowed_error);
    return levels[search.first].batch;
}

void cpu_lists_add(Culler *culler, const Visible *visible, float allowed_error) {
    CpuLists *lists = &culler->cpu;
    const Catalog *catalog = &culler->scene->catalog;
    const Model *model = scene_model(culler->scene, visible->model_and_flags);
    const Part *parts = (const Part *)catalog->parts.records + model->first_part;
    uint32_t list =
        2 * (visible->view - lists->slice->first_view) + ((visible->model_and_flags & INSTANCE_MIRRORED) != 0);
    uint32_t number = (uint32_t)lists->visibles.count++;
    lists->visibles.data[number] = *visible;
    for (uint32_t i = 0; i < model->part_count; i++) {
        uint32_t batch = choose_batch(catalog->levels.records, parts[i], allowed_error);
        if (batch != NO_BATCH)
            lists->picks.data[lists->picks.count++] = (Pick){number, list * (uint32_t)catalog->batches.count + batch};
    }
}

static void scatter(Culler *culler, const Slice *slice) {
    CpuLists *lists = &culler->cpu;
    const GpuTable *batches = &culler->scene->catalog.batches;
    GpuDrawCommand *commands = culler->cpu_commands.data + slice->first_cpu_command;
    for (size_t i = 0; i < lists->picks.count; i++)
        commands[lists->picks.data[i].batch].instance_count++;
    uint32_t first = 0;
    for (size_t batch = 0; batch < lists->ranges.count; batch++) {
        lists->ranges.data[batch] = (ItemRange){.first_item = first};
        first += commands[batch].instance_count;
        lists->stats.triangles += (uint64_t)commands[batch].instance_count * (commands[batch].index_count / 3);
    }
    for (size_t i = 0; i < lists->picks.count; i++) {
        Pick pick = lists->picks.data[i];
        ItemRange *range = &lists->ranges.data[pick.batch];
        uint32_t material = ((const Batch *)batches->records)[pick.batch % (uint32_t)batches->count].material;
        lists->items.data[range->first_item + range->item_count++] = (Item){pick.visible, material};
    }
}

static tuss_result build_slice(Culler *culler, const Slice *slice, const CullJob *jobs) {
    tuss_device *device = culler->scene->device;
    CpuLists *lists = &culler->cpu;
    TRY(ARRAY_RESERVE(&device->host, lists->visibles, slice->cell_capacity * CELL_INSTANCES));
    TRY(ARRAY_RESERVE(&device->host, lists->picks, slice->part_capacity));
    TRY(ARRAY_RESERVE(&device->host, lists->items, slice->part_capacity));
    TRY(ARRAY_RESERVE(&device->host, lists->ranges, culler_slice_batches(culler, slice)));
    lists->slice = slice;
    lists->visibles.count = lists->picks.count = 0;
    lists->ranges.count = culler_slice_batches(culler, slice);

    double start = platform_seconds();
    for (const CullJob *job = jobs; job < jobs + slice->job_count; job++)
        for (uint32_t run = job->first_run; run < job->first_run + job->run_count; run++)
            job->producer->cull_on_cpu(job->producer, culler, job->page, ((const CellRun *)culler->runs.records)[run]);
    scatter(culler, slice);
    lists->stats.visibility_ms += 1e3 * (platform_seconds() - start);
    lists->stats.visible_instances += lists->visibles.count;

    TRY(gpu_buffer_write(device, slice->visibles, 0, lists->visibles.data, lists->visibles.count * sizeof(Visible)));
    TRY(gpu_buffer_write(device, slice->items, 0, lists->items.data, lists->picks.count * sizeof(Item)));
    return gpu_buffer_write(device, slice->ranges, 0, lists->ranges.data, lists->ranges.count * sizeof(ItemRange));
}

tuss_result cpu_lists_build(Culler *culler) {
    culler->cpu.stats = (tuss_frame_stats){0};
    TRY(culler_reset_cpu_commands(culler));
    for (size_t i = 0, job = 0; i < culler->slice_count; job += culler->slices.data[i++].job_count)
        TRY(build_slice(culler, &culler->slices.data[i], culler->jobs.data + job));
    return TUSS_OK;
}

void cpu_lists_free(Culler *culler) {
    const tuss_host *host = &culler->scene->device->host;
    ARRAY_FREE(host, culler->cpu.visibles);
    ARRAY_FREE(host, culler->cpu.picks);
    ARRAY_FREE(host, culler->cpu.items);
    ARRAY_FREE(host, culler->cpu.ranges);
}
