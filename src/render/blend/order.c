/* Lists, sorts and places items on the GPU, in rounds whose tables hold the worst case. */
#include "render/renderer.h"

#include <string.h>

extern const GpuShader shader_blend_list, shader_blend_place;

enum {
    BINDING_WORK,
    BINDING_LEDGER,
    BINDING_PAIRS,
    BINDING_OUTPUT,
    BINDING_GEOMETRY,
    BINDING_VISIBLES,
    BINDING_VIEWS,
    BINDING_MODELS,
    BINDING_PARTS
};

enum {
    LIST_GROUPS = 1024,     /* the shader loops over the rest */
    PLACE_GROUP_ITEMS = 512 /* one workgroup is not worth a second below this */
};

static tuss_result count_view_cells(const Culler *culler, Blend *blend) {
    TRY(ARRAY_RESERVE(&culler->scene->device->host, blend->view_cells, culler->views.count));
    memset(blend->view_cells.data, 0, culler->views.count * sizeof *blend->view_cells.data);
    const CellRun *runs = culler->runs.records;
    for (size_t i = 0; i < culler->runs.count; i++)
        blend->view_cells.data[runs[i].view] += runs[i].cell_count;
    return TUSS_OK;
}

static bool slice_meets(const Slice *slice, const BlendParameters *items) {
    return slice->first_view < items->first_view + items->view_count &&
           items->first_view < slice->first_view + slice->view_count;
}

/* For a view with too many items. A slice's visibles fit in a binding, and so does one part of each. */
static tuss_result divide_view(const Culler *culler, Blend *blend, uint32_t view) {
    const tuss_device *device = culler->scene->device;
    for (size_t i = 0; i < culler->slice_count; i++) {
        uint32_t instances = (uint32_t)culler->slices.data[i].cell_capacity * CELL_INSTANCES;
        uint32_t parts = blend_round_capacity(device) / instances;
        BlendRound round = {{view, 1, 0, parts, parts * instances}, i, i + 1};
        for (; slice_meets(&culler->slices.data[i], &round.items) && round.items.first_part < blend->most_parts;
             round.items.first_part += parts)
            TRY(ARRAY_PUSH(&device->host, blend->rounds, round));
    }
    return TUSS_OK;
}

static tuss_result plan_rounds(const Culler *culler, Blend *blend) {
    const tuss_device *device = culler->scene->device;
    uint32_t limit = blend_round_capacity(device);
    TRY(count_view_cells(culler, blend));
    blend->rounds.count = 0;
    bool is_open = false;
    for (uint32_t view = 0; view < culler->views.count; view++) {
        uint64_t most = MIN(blend->view_cells.data[view] * CELL_INSTANCES * blend->most_parts, blend->part_count);
        BlendParameters *open = is_open ? &blend->rounds.data[blend->rounds.count - 1].items : NULL;
        is_open = most <= limit;
        if (most > limit) {
            TRY(divide_view(culler, blend, view));
        } else if (open && open->capacity + most <= limit && open->view_count < limit) {
            open->view_count++;
            open->capacity += (uint32_t)most;
        } else {
            TRY(ARRAY_PUSH(&device->host, blend->rounds,
                           (BlendRound){{view, 1, 0, blend->most_parts, (uint32_t)most}, 0, culler->slice_count}));
        }
    }
    return TUSS_OK;
}

/* Rounded up, so that the commands seldom change from frame to frame. */
static uint32_t steady_count(uint64_t count, uint32_t limit) {
    return (uint32_t)MIN(next_power_of_two(1, count), limit);
}

static void list_items(tuss_renderer *renderer, const BlendRound *round, GpuArguments arguments) {
    const Culler *culler = &renderer->canvas.culler;
    const Catalog *catalog = &renderer->scene->catalog;
    arguments.bindings[BINDING_OUTPUT] = gpu_write_table(renderer->blend.visibles);
    arguments.bindings[BINDING_VIEWS] = gpu_table_binding(&culler->views);
    arguments.bindings[BINDING_MODELS] = gpu_table_binding(&catalog->models);
    arguments.bindings[BINDING_PARTS] = gpu_table_binding(&catalog->parts);
    arguments.variant = catalog->batches.count > 0 ? 0 : BLEND_LACKS_BATCHES;
    for (size_t i = round->first_slice; i < round->end_slice; i++) {
        const Slice *slice = &culler->slices.data[i];
        uint32_t groups = steady_count(slice->cell_capacity * CELL_INSTANCES / BLEND_GROUP_SIZE, LIST_GROUPS);
        arguments.bindings[BINDING_WORK].buffer = slice->work;
        arguments.bindings[BINDING_VISIBLES] = culler_read_visibles(culler, slice);
        if (slice_meets(slice, &round->items))
            gpu_dispatch(renderer->device, &(GpuDispatch){&shader_blend_list, arguments, {groups}});
    }
}

static void order_items(tuss_renderer *renderer, const BlendRound *round, const SortJob *job) {
    Blend *blend = &renderer->blend;
    GpuArguments arguments = {
        .bindings = {[BINDING_WORK] = {GPU_WRITE, renderer->canvas.culler.slices.data[0].work},
                     [BINDING_LEDGER] = {GPU_WRITE, blend->ledger},
                     [BINDING_PAIRS] = {GPU_WRITE, blend->sort.pairs},
                     [BINDING_OUTPUT] = gpu_write_table(blend->places),
                     [BINDING_GEOMETRY] = gpu_table_binding(&blend->geometry)},
        .parameters = &round->items,
        .parameter_bytes = sizeof round->items,
    };
    list_items(renderer, round, arguments);
    sort_record(renderer->device, &blend->sort, job);

    GpuDispatch placing = {
        &shader_blend_place, arguments, {steady_count(round->items.capacity / PLACE_GROUP_ITEMS, BLEND_GROUP_SIZE)}};
    placing.arguments.variant = BLEND_ONLY_SUMS;
    if (placing.groups[0] > 1)
        gpu_dispatch(renderer->device, &placing);
    placing.arguments.variant = 0;
    gpu_dispatch(renderer->device, &placing);
}

/* For drivers whose indirect draws are broken. A guess that fell short would lose the nearest items. */
static tuss_result wait_for_commands(tuss_device *device, Blend *blend, uint32_t view_count) {
    GpuRange range = {BLEND_COMMANDS_AT * sizeof(uint32_t), view_count * sizeof(GpuDrawCommand)};
    TRY(ARRAY_RESERVE(&device->host, blend->commands, view_count));
    TRY(gpu_buffer_reserve(device, &blend->readback, GPU_ACCOUNT_READBACK, range.size, 0, 0));
    gpu_buffer_copy(device, blend->ledger, range, blend->readback, 0);
    TRY(tuss_device_wait(device));
    memcpy(blend->commands.data, gpu_buffer_view(device, blend->readback), range.size);
    return gpu_take_failure(device);
}

SortJob blend_sort_job(const BlendParameters *items) {
    return (SortJob){.capacity = items->capacity,
                     .key_bits = 3 * 32 + (items->view_count > 1 ? 16 : 0),
                     .count_at = BLEND_COUNT_AT,
                     .upper_words_at = items->entries_at,
                     .upper_stride = BLEND_ENTRY_WORDS};
}

static tuss_result record_round(tuss_renderer *renderer, BlendRound *round) {
    tuss_device *device = renderer->device;
    Blend *blend = &renderer->blend;
    BlendParameters *items = &round->items;
    bool has_items = items->capacity > 0;
    items->capacity = steady_count(items->capacity, blend_round_capacity(device));
    items->entries_at = BLEND_COMMANDS_AT + items->view_count * BLEND_COMMAND_WORDS;
    uint64_t entries_offset = items->entries_at * sizeof(uint32_t);
    SortJob job = blend_sort_job(items);
    TRY(blend_reserve_round(renderer, items));
    TRY(sort_reserve(device, &blend->sort, &job, 0));
    TRY(gpu_buffer_reserve(device, &blend->ledger, GPU_ACCOUNT_LISTS,
                           entries_offset + items->capacity * sizeof(BlendEntry), 0, 0));
    job.ledger = blend->ledger;

    gpu_buffer_clear(device, blend->ledger, (GpuRange){0, entries_offset});
    if (has_items)
        order_items(renderer, round, &job);
    gpu_mark(device, TUSS_STAGE_SORT);
    return renderer->desc.late_counts ? wait_for_commands(device, blend, items->view_count) : TUSS_OK;
}

tuss_result blend_in_order(tuss_renderer *renderer, const BlendTarget *target) {
    Blend *blend = &renderer->blend;
    TRY(plan_rounds(&renderer->canvas.culler, blend));
    for (size_t i = 0; i < blend->rounds.count; i++) {
        TRY(record_round(renderer, &blend->rounds.data[i]));
        blend_draw_round(renderer, target, &blend->rounds.data[i].items, i + 1 == blend->rounds.count);
    }
    return TUSS_OK;
}
