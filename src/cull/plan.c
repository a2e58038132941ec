/* Packs the producers' runs of cells into jobs and slices, and sizes each slice's buffers for its worst case. */
#include "cull/culler.h"

#include <inttypes.h>

enum { LEAST_RUNS = 64 };

/* Lists follow the camera, so they get room to grow before they must be made again. */
#define LIST_HEADROOM 0.5

/* What the frame's commands depend on is rounded up, and kept until under a quarter is needed. They then stay the same
 * while the camera moves, and the device can reuse them. */
static uint32_t keep_room(uint32_t *room, uint64_t least, uint64_t needed) {
    if (*room < MAX(needed, least) || *room > 4 * needed)
        *room = (uint32_t)next_power_of_two(least, needed);
    return *room;
}

/* A part that fades is picked twice. */
static uint64_t picks_for(const Culler *culler, uint64_t parts) {
    return culler->desc.makes_lists ? parts * culler->view_lists / LIST_FADING : 0;
}

static bool fits(const Culler *culler, uint64_t cells, uint64_t picks) {
    uint64_t limit = culler->scene->device->limits.binding_bytes;
    return cells * CELL_INSTANCES * sizeof(Visible) <= limit && picks * sizeof(Item) <= limit;
}

bool culler_fits_in_slice(const Culler *culler, uint64_t cells, uint64_t parts) {
    return fits(culler, cells, picks_for(culler, parts));
}

static tuss_result open_slice(Culler *culler, uint32_t first_view, uint32_t view_count) {
    if (culler->slice_count == culler->slices.count)
        TRY(ARRAY_PUSH(&culler->scene->device->host, culler->slices, (Slice){0}));
    Slice *slice = &culler->slices.data[culler->slice_count++];
    slice->first_view = first_view;
    slice->view_count = view_count;
    slice->job_count = slice->marked_cells = 0;
    slice->cell_capacity = slice->pick_capacity = 0;
    return TUSS_OK;
}

tuss_result culler_offer(Culler *culler, Producer *producer, uint32_t page, CellRun run, uint64_t parts) {
    tuss_device *device = culler->scene->device;
    if (!culler_fits_in_slice(culler, run.cell_count, parts))
        return FAIL(&device->host, TUSS_ERROR_LIMIT,
                    "a cell of instances has %" PRIu64 " parts, which is past the device's binding limit", parts);
    Slice *slice = &culler->slices.data[culler->slice_count - 1];
    if (!fits(culler, slice->cell_capacity + run.cell_count, slice->pick_capacity + picks_for(culler, parts))) {
        TRY(open_slice(culler, slice->first_view, slice->view_count));
        slice = &culler->slices.data[culler->slice_count - 1];
    }
    const CullJob *last = slice->job_count > 0 ? &culler->jobs.data[culler->jobs.count - 1] : NULL;
    if (!last || last->producer != producer || last->page != page)
        TRY(ARRAY_PUSH(&device->host, culler->jobs,
                       (CullJob){.producer = producer,
                                 .page = page,
                                 .slice = (uint32_t)culler->slice_count - 1,
                                 .first_run = (uint32_t)culler->runs.count,
                                 .number_in_slice = slice->job_count++}));
    TRY(gpu_table_reserve(device, &culler->runs, culler->runs.count + 1));
    run.place = slice->marked_cells;
    slice->marked_cells += producer->keeps_marks ? run.cell_count : 0;
    *(CellRun *)gpu_table_append(&culler->runs, 1) = run;
    culler->jobs.data[culler->jobs.count - 1].run_count++;
    slice->cell_capacity += run.cell_count;
    slice->pick_capacity += picks_for(culler, parts);
    return TUSS_OK;
}

/* As many as leave room for their commands, and for their counters in a quarter of the work buffer. */
static uint64_t views_per_slice(const Culler *culler) {
    const Catalog *catalog = &culler->scene->catalog;
    uint64_t commands = culler->view_lists * catalog->batches.count * sizeof(GpuDrawCommand);
    uint64_t counters =
        culler->view_lists * (2 * catalog->batches.count + CULL_MAX_PASSES * catalog->buckets.count) * sizeof(uint32_t);
    return MIN(culler->scene->device->limits.binding_bytes / MAX(MAX(commands, 4 * counters), 1),
               CULL_MAX_GROUPS / culler->view_lists);
}

static tuss_result reserve_slice(Culler *culler, Slice *slice) {
    tuss_device *device = culler->scene->device;
    const Catalog *catalog = &culler->scene->catalog;
    uint32_t lists = culler->view_lists * slice->view_count;
    uint32_t batches = culler_slice_batches(culler, slice);
    slice->first_visible = culler->visible_capacity;
    culler->visible_capacity += slice->cell_capacity * CELL_INSTANCES;
    slice->marks_at = slice->job_count * QUEUE_HEADS * QUEUE_HEAD_WORDS;
    slice->command_counts_at =
        slice->marks_at + keep_room(&slice->mark_room, LEAST_RUNS, slice->marked_cells) * CELL_MARK_WORDS;
    slice->item_counts_at = slice->command_counts_at + culler->pass_count * lists * (uint32_t)catalog->buckets.count;
    slice->first_items_at = slice->item_counts_at + batches;
    slice->queue_at = slice->first_items_at + batches;
    slice->picks_at = slice->queue_at + keep_room(&slice->queue_room, 1, slice->cell_capacity) * QUEUE_ENTRY_WORDS;
    slice->command_bytes = ROUND_UP(batches * sizeof(GpuDrawCommand), GPU_ALIGNMENT);

    uint64_t words = slice->picks_at + slice->pick_capacity * sizeof(Pick) / sizeof(uint32_t);
    uint64_t visibles = culler->desc.makes_lists ? slice->cell_capacity * CELL_INSTANCES : 0;
    const struct {
        const char *name;
        GpuBuffer **buffer;
        uint64_t size;
        bool is_table;
    } needs[] = {
        {"culling counters and queues", &slice->work, CULL_MAX_PASSES * sizeof(PassCounts) + words * sizeof(uint32_t),
         false},
        {"indirect commands", &slice->commands, culler->pass_count * slice->command_bytes, false},
        {"visible instances", &slice->visibles, visibles * sizeof(Visible), true},
        {"list items", &slice->items, slice->pick_capacity * sizeof(Item), true},
        {"item ranges", &slice->ranges, culler_has_ranges(culler) ? batches * sizeof(ItemRange) : 0, true},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (needs[i].is_table)
            TRY(gpu_table_buffer_reserve_as(needs[i].name, device, needs[i].buffer, GPU_ACCOUNT_LISTS, needs[i].size,
                                            LIST_HEADROOM));
        else if (!culler->is_on_cpu)
            TRY(gpu_buffer_reserve_as(needs[i].name, device, needs[i].buffer, GPU_ACCOUNT_LISTS, needs[i].size,
                                      LIST_HEADROOM, 0));
    if (!culler->draws_near_first || culler->is_on_cpu)
        return TUSS_OK;
    SortJob job = culler_sort_job(culler, slice, 0);
    return sort_reserve(device, &culler->sort, &job, 0);
}

/* So that the frame's commands stay the same, the last slice takes all the room that there is. */
static tuss_result reserve_shared_visibles(Culler *culler) {
    tuss_device *device = culler->scene->device;
    TRY(gpu_buffer_reserve(device, &culler->visibles, GPU_ACCOUNT_LISTS, culler->visible_capacity * sizeof(Visible),
                           LIST_HEADROOM, 0));
    if (culler->slice_count == 0)
        return TUSS_OK;
    Slice *slice = &culler->slices.data[culler->slice_count - 1];
    uint64_t room = MIN(culler->visibles->size - slice->first_visible * sizeof(Visible), device->limits.binding_bytes);
    slice->cell_capacity = room / (CELL_INSTANCES * sizeof(Visible));
    culler->visible_capacity = slice->first_visible + slice->cell_capacity * CELL_INSTANCES;
    return TUSS_OK;
}

tuss_result culler_pad_job(Culler *culler) {
    if (culler->jobs.count == 0)
        return TUSS_OK;
    tuss_device *device = culler->scene->device;
    while (culler->job_rooms.count < culler->jobs.count)
        TRY(ARRAY_PUSH(&device->host, culler->job_rooms, 0));
    CullJob *job = &culler->jobs.data[culler->jobs.count - 1];
    size_t room = keep_room(&culler->job_rooms.data[culler->jobs.count - 1], LEAST_RUNS, job->run_count);
    size_t end = MIN(job->first_run + room, device->limits.binding_bytes / sizeof(CellRun));
    TRY(gpu_table_reserve(device, &culler->runs, end));
    job->run_count = (uint32_t)end - job->first_run;
    gpu_table_append(&culler->runs, end - culler->runs.count);
    return TUSS_OK;
}

tuss_result culler_plan(Culler *culler, const CullFrame *frame) {
    culler->runs.count = culler->jobs.count = culler->slice_count = 0;
    uint32_t step = (uint32_t)views_per_slice(culler);
    if (step == 0)
        return FAIL(&culler->scene->device->host, TUSS_ERROR_LIMIT, "%zu batches are past the device's binding limit",
                    culler->scene->catalog.batches.count);
    for (uint32_t first = 0; first < culler->views.count; first += step) {
        uint32_t count = MIN(step, (uint32_t)culler->views.count - first);
        TRY(open_slice(culler, first, count));
        for (size_t i = 0; i < frame->producer_count; i++)
            TRY(frame->producers[i]->plan(frame->producers[i], culler, first, count));
        TRY(culler->stored.plan(&culler->stored, culler, first, count));
        culler->slice_count -= culler->slices.data[culler->slice_count - 1].job_count == 0;
    }
    culler->visible_capacity = 0;
    for (size_t i = 0; i < culler->slice_count; i++)
        TRY(reserve_slice(culler, &culler->slices.data[i]));
    if (!culler->desc.makes_lists && !culler->desc.is_survey)
        TRY(reserve_shared_visibles(culler));
    return culler_pad_job(culler);
}
