/* Offers a crowd's cells to culling. Its units are culled by cull_units.comp, or on tier 3 here. */
#include "crowd/figure.h"

#include "cull/inspect/inspect.h"
#include "shared/frustum.h"

#define FIGURE const float4 *table,
#define WITH_FIGURE table,

static inline FigureClip figure_clip_at(const float4 *table, uint vector) {
    return *(const FigureClip *)(table + vector);
}

static inline FrameMark figure_mark_at(const float4 *table, uint vector) {
    return (FrameMark){table[vector], table[vector + 1]};
}

#include "crowd/clock.h"

extern const GpuShader shader_cull_units, shader_fit_cells;

enum {
    BINDING_CELLS = CULL_BINDING_FIRST_FREE,
    BINDING_HEAD,
    BINDING_PLACES,
    BINDING_ORDER,
    BINDING_TABLE,
    BINDING_UNITS
};

enum { CELL_HISTORY_WORDS = CELL_INSTANCES / 32 };

static tuss_crowd *crowd_of(Producer *producer) {
    return (tuss_crowd *)((char *)producer - offsetof(tuss_crowd, producer));
}

float crowd_former_share(const tuss_crowd *crowd, const Unit *unit) {
    FigureHead head = {0};
    head.now = figure_tick(crowd->figure, 0, &head.now_fraction);
    return unit_former_share(head, *unit, 0);
}

static tuss_result reserve_history(tuss_crowd *crowd, const Culler *culler) {
    tuss_device *device = culler->scene->device;
    size_t slots = culler->scene->history_slots.entries.count;
    uint64_t size = (uint64_t)slots * crowd->cells.count * CELL_HISTORY_WORDS * sizeof(uint32_t);
    if (size > device->limits.binding_bytes)
        return FAIL(&device->host, TUSS_ERROR_LIMIT,
                    "%zu views with a history of %zu units are past the device's binding limit", slots,
                    crowd->desc.count);
    uint64_t old_size = crowd->history ? crowd->history->size : 0;
    TRY(gpu_buffer_reserve(device, &crowd->history, GPU_ACCOUNT_INSTANCES, size, 0, old_size));
    gpu_buffer_clear(device, crowd->history, (GpuRange){old_size, crowd->history->size - old_size});
    return TUSS_OK;
}

static tuss_result plan_view(tuss_crowd *crowd, Culler *culler, uint32_t view) {
    const Model *model = scene_model(culler->scene, crowd->figure->info.model.index);
    uint64_t cell_parts = MIN(crowd->desc.count, CELL_INSTANCES) * (uint64_t)model->part_count;
    uint32_t step = culler_fits_in_slice(culler, BLOCK_CELLS, BLOCK_CELLS * cell_parts) ? BLOCK_CELLS : 1;
    const View record = *culler_view(culler, view);
    if (!(crowd_head(crowd)->layers & record.layer_mask))
        return TUSS_OK;
    for (uint32_t first = 0; first < crowd->cells.count; first += step) {
        uint32_t count = MIN(step, (uint32_t)crowd->cells.count - first);
        if (crowd->is_fit_on_gpu || is_cell_in_view(record, crowd->blocks.data[first / BLOCK_CELLS]))
            TRY(culler_offer(culler, &crowd->producer, 0, (CellRun){view, first, count}, count * cell_parts));
    }
    return TUSS_OK;
}

static tuss_result plan(Producer *producer, Culler *culler, uint32_t first_view, uint32_t view_count) {
    if (!culler->is_on_cpu)
        TRY(reserve_history(crowd_of(producer), culler));
    for (uint32_t view = first_view; view < first_view + view_count; view++)
        TRY(plan_view(crowd_of(producer), culler, view));
    return TUSS_OK;
}

static void bind_units(const tuss_crowd *crowd, GpuBinding *bindings) {
    GpuBuffer *driven = crowd->driven_table ? crowd->driven_table : crowd->driven;
    bindings[BINDING_HEAD] = gpu_table_binding(&crowd->head);
    bindings[BINDING_PLACES] = gpu_read_table(driven ? driven : crowd->places.buffer);
    bindings[BINDING_ORDER] = gpu_table_binding(&crowd->order);
    bindings[BINDING_TABLE] = gpu_table_binding(&crowd->figure->table);
    bindings[BINDING_UNITS] = gpu_table_binding(&crowd->figure->units);
}

static void record(Producer *producer, Culler *culler, const CullJob *job, CullParameters *parameters,
                   GpuArguments *arguments) {
    const tuss_crowd *crowd = crowd_of(producer);
    parameters->history_stride = (uint32_t)crowd->cells.count * CELL_HISTORY_WORDS;
    arguments->bindings[CULL_BINDING_PRODUCER_STATE] = (GpuBinding){GPU_WRITE, crowd->history};
    arguments->bindings[BINDING_CELLS] = gpu_table_binding(&crowd->cells);
    bind_units(crowd, arguments->bindings);
    stored_dispatch(culler, job, parameters, arguments, &shader_cull_units);
}

void crowd_fit_cells_on_gpu(const tuss_crowd *crowd) {
    uint32_t count = (uint32_t)crowd->cells.count;
    uint32_t rows = DIVIDE_UP(count, CULL_MAX_GROUPS);
    CullParameters parameters = {.slot_count = (uint32_t)crowd->order.count};
    GpuDispatch dispatch = {&shader_fit_cells,
                            {{gpu_write_table(crowd->cells.buffer)}, &parameters, sizeof parameters},
                            {DIVIDE_UP(count, rows), rows}};
    bind_units(crowd, dispatch.arguments.bindings);
    gpu_dispatch(crowd->figure->renderer->device, &dispatch);
}

/* Fills in all of `visible` but its view. */
static bool cull_unit(const tuss_crowd *crowd, const View *view, const Clipper *clipper, uint32_t index,
                      Visible *visible) {
    const CrowdHead *head = crowd_head(crowd);
    const Unit *unit = &crowd_units(crowd)[index];
    uint32_t flags = head->origin.model_and_flags | unit->flags;
    if (!view_takes(*view, flags))
        return false;
    const float4 *table = crowd->figure->table.records;
    Affine affine = view_place(*view, head->origin,
                               unit_affine(*head, ((const float4 *)crowd->places.records)[index], unit->scale));
    UnitPose pose = unit_pose(table, *figure_head(crowd->figure), *unit, 0);
    if (clipper && view_tests_frustum(*view, flags)) {
        Box box = pose_box(table, *figure_head(crowd->figure), pose);
        float4 sphere = extend(affine_point(affine, xyz(box.center)), box.extent.w * unit->scale);
        if (is_outside_frustum(*clipper, sphere_volume(sphere)))
            return false;
    }
    *visible = (Visible){.world_from_model = affine,
                         .id = head->first_id + index,
                         .model_and_flags = flags,
                         .stretch = affine_stretch(affine),
                         .fade = 1,
                         .tint = NO_TINT,
                         .user_value = head->first_unit + index,
                         .key = unit_key(*head, index),
                         .effect_0 = pose.moment,
                         .effect_1 = pose.former_moment,
                         .effect_2 = bits_of_float(pose.former_share)};
    return true;
}

static void describe_unit(const tuss_crowd *crowd, Culler *culler, uint32_t index, size_t place) {
    const float4 *table = crowd->figure->table.records;
    const FigureHead *figure = figure_head(crowd->figure);
    Box box = pose_box(table, *figure, unit_pose(table, *figure, crowd_units(crowd)[index], 0));
    inspect_describe(culler, place, model_with_bounds((Model){0}, box),
                     (Traits){NO_TINT, crowd_head(crowd)->first_unit + index, 0, crowd_head(crowd)->layers});
}

static void cull_cell(const tuss_crowd *crowd, Culler *culler, const View *view, uint32_t view_index, size_t number) {
    Cell cell = ((const Cell *)crowd->cells.records)[number];
    const uint32_t *order = (const uint32_t *)crowd->order.records + number * CELL_INSTANCES;
    const Catalog *catalog = &culler->scene->catalog;
    const Model *model = scene_model(culler->scene, crowd->figure->info.model.index);
    float4 sphere = ((const Part *)catalog->parts.records)[model->first_part].sphere;
    Clipper clipper = clipper_for_cell(*view, cell_volume(*view, cell));
    bool is_tested = stored_crosses_frustum(view, cell) && !(cell.flags & CELL_UNBOUNDED);

    Visible *visibles = culler->cpu.visibles.data + culler->cpu.visibles.count;
    float allowed_errors[CELL_INSTANCES];
    uint32_t keys[CELL_INSTANCES];
    size_t count = 0;
    for (size_t slot = 0; slot < CELL_INSTANCES && order[slot] != NO_UNIT; slot++) {
        Visible *visible = &visibles[count];
        if (!cull_unit(crowd, view, is_tested ? &clipper : NULL, order[slot], visible))
            continue;
        if (culler->is_inspected)
            describe_unit(crowd, culler, order[slot], count);
        visible->view = view_index;
        keys[count] = visible->key;
        allowed_errors[count++] = lod_allowed_error(*view, 0, visible->world_from_model, visible->stretch,
                                                    lod_present_pose(*view, 0, visible->stretch), sphere);
    }
    cpu_lists_add(culler, count, allowed_errors, keys);
    culler->cpu.stats.tested_instances += culler->cpu.is_counting ? 0 : CELL_INSTANCES;
}

static void cull_on_cpu(Producer *producer, Culler *culler, uint32_t page, CellRun run) {
    (void)page;
    const tuss_crowd *crowd = crowd_of(producer);
    View view = *culler_view(culler, run.view);
    view = culler->cpu.is_counting ? view_for_counting(view) : view;
    for (size_t cell = run.first_cell; cell < run.first_cell + run.cell_count; cell++)
        if (is_cell_in_view(view, ((const Cell *)crowd->cells.records)[cell]))
            cull_cell(crowd, culler, &view, run.view, cell);
}

Producer crowd_producer(void) {
    return (Producer){plan, record, cull_on_cpu, .kind = TUSS_KIND_UNIT};
}
