#include "cull/culler.h"

#include "cull/inspect/inspect.h"

extern const GpuShader shader_budget;

enum { VIEW_LIMIT = 65535 };

/* The least radius that each pass but the last draws for a view without history, as a share of the view's height. */
static const float cold_sizes[CULL_MAX_PASSES] = {1.0f / 12, 1.0f / 48, 1.0f / 300, 0};
static const float host_cold_sizes[2] = {1.0f / 48, 0};

void culler_create(Culler *culler, tuss_scene *scene, CullerDesc desc) {
    *culler = (Culler){
        .scene = scene,
        .desc = desc,
        .is_on_cpu = !gpu_can(scene->device, TUSS_CAPABILITY_COMPUTE),
        .view_lists = desc.makes_lists && desc.remembers_lod && !desc.is_hosts ? 2 * LIST_FADING : LIST_FADING,
        .stored = stored_producer(),
        .views = GPU_TABLE_OF(View, "views", GPU_ACCOUNT_LISTS),
        .runs = GPU_TABLE_OF(CellRun, "runs of cells in view", GPU_ACCOUNT_LISTS),
    };
}

void culler_destroy(Culler *culler) {
    tuss_device *device = culler->scene->device;
    for (size_t i = 0; i < culler->slices.count; i++) {
        Slice *slice = &culler->slices.data[i];
        gpu_buffer_destroy(device, &slice->work);
        gpu_buffer_destroy(device, &slice->visibles);
        gpu_buffer_destroy(device, &slice->ranges);
        gpu_buffer_destroy(device, &slice->items);
        gpu_buffer_destroy(device, &slice->commands);
    }
    gpu_buffer_destroy(device, &culler->visibles);
    gpu_texture_destroy(device, &culler->pyramid);
    gpu_table_free(device, &culler->views);
    gpu_table_free(device, &culler->runs);
    sort_free(device, &culler->sort);
    cpu_lists_free(culler);
    gpu_buffer_destroy(device, &culler->late.readback);
    ARRAY_FREE(&device->host, culler->late.counts);
    ARRAY_FREE(&device->host, culler->cpu_commands);
    ARRAY_FREE(&device->host, culler->shortlists);
    ARRAY_FREE(&device->host, culler->jobs);
    ARRAY_FREE(&device->host, culler->job_rooms);
    ARRAY_FREE(&device->host, culler->slices);
}

static View describe_view(Culler *culler, const CullView *placed) {
    View record = view_make_record(placed->view);
    View leader = placed->leader ? view_make_record(placed->leader) : record;
    if (!placed->view->instruments.is_judge)
        view_jitter(&record, placed->jitter);
    record.flags |= culler->desc.draws_shadows ? VIEW_IS_SHADOW : 0;
    record.target_x = placed->x;
    record.target_y = placed->y;
    record.leader_pixels = make4(leader.pixel_growth, leader.pixel_base, leader.least_pixel, leader.lod_error);
    record.first_cascade = placed->first_cascade;
    record.cascade_count = placed->cascade_count;
    lod_memory_attach(culler, placed, &record);
    if (placed->leader && !culler->desc.is_hosts && record.triangle_budget > 0)
        record.lod_at = (uint32_t)placed->leader->lod_words.first; /* where its leader's budget has been settled */
    if (culler->is_untested) {
        record.flags &= ~(VIEW_FRUSTUM | VIEW_OCCLUSION);
        return record;
    }
    if (culler->is_on_cpu)
        record.flags &= ~VIEW_OCCLUSION;
    else
        history_attach(placed->view, placed->has_cut && !placed->is_repeat, &record);
    view_advance(placed->view, placed->is_repeat, &record);
    return record;
}

/* It reads its leader's memory of levels, and writes none. */
static void follow(View *view, const View *leader) {
    float3 step =
        add3(view_grid_point(*view, leader->grid_x, leader->grid_y, leader->grid_z), xyz(leader->grid_offset));
    View own = *view;
    *view = *leader;
    view->clip_from_world = projective_moved(own.clip_from_world, step);
    view->flags = (own.flags & ~(VIEW_RECALLS_LOD | VIEW_KEEPS_LOD)) | (leader->flags & VIEW_RECALLS_LOD);
    view->target_x = own.target_x;
    view->target_y = own.target_y;
    view->width = own.width;
    view->height = own.height;
    view->history_slot = own.history_slot;
    view->layer_mask = own.layer_mask;
    view->triangle_budget = 0;
    view->outer_reach += length3(step);
}

static void fit_to_host(Culler *culler, const CullFrame *frame) {
    View *views = culler->views.records;
    for (size_t i = 0; i < frame->view_count; i++) {
        const double *eye = frame->views[i].view->desc.camera.position;
        views[i].flags &= ~VIEW_FADES;
        views[i].outer_reach =
            culler->desc.has_absolute_world ? (float)(fabs(eye[0]) + fabs(eye[1]) + fabs(eye[2])) : 0;
    }
    for (size_t i = 0; i < frame->view_count; i++)
        for (size_t leader = 0; frame->views[i].leader && leader < frame->view_count; leader++)
            if (frame->views[leader].view == frame->views[i].leader)
                follow(&views[i], &views[leader]);
}

static tuss_result describe_views(Culler *culler, const CullFrame *frame) {
    tuss_device *device = culler->scene->device;
    if (frame->view_count > VIEW_LIMIT)
        return FAIL(&device->host, TUSS_ERROR_LIMIT, "%zu views are past the limit of %d", frame->view_count,
                    VIEW_LIMIT);
    TRY(gpu_table_reserve(device, &culler->views, frame->view_count));
    if (!culler->is_on_cpu)
        TRY(history_reserve(culler->scene, frame));
    TRY(lod_memory_reserve(culler, frame));
    culler->views.count = 0;
    culler->uses_lod_memory = culler->has_budgets = false;
    culler->pass_count = 1;
    for (size_t i = 0; i < frame->view_count; i++) {
        View *record = gpu_table_append(&culler->views, 1);
        *record = describe_view(culler, &frame->views[i]);
        culler->has_budgets |= record->triangle_budget > 0 && (!frame->views[i].leader || culler->desc.is_hosts);
        if (record->flags & VIEW_OCCLUSION)
            culler->pass_count =
                MAX(culler->pass_count, (record->flags & VIEW_WARM) || culler->desc.is_hosts ? 2 : CULL_MAX_PASSES);
    }
    if (culler->desc.is_hosts)
        fit_to_host(culler, frame);
    inspect_attach(culler, frame);
    return culler->is_on_cpu ? TUSS_OK : culler_place_pyramids(culler, frame);
}

tuss_result culler_begin(Culler *culler, const CullFrame *frame) {
    culler->is_untested = frame->untested;
    culler->draws_near_first = frame->near_first;
    culler->cpu.keeps_blended = frame->keeps_blended;
    TRY(describe_views(culler, frame));
    return culler_prepare(culler, frame);
}

tuss_result culler_prepare(Culler *culler, const CullFrame *frame) {
    tuss_device *device = culler->scene->device;
    TRY(culler_plan(culler, frame));
    TRY(gpu_table_upload(device, &culler->views));
    if (culler->is_on_cpu)
        return cpu_lists_build(culler);
    TRY(shortlists_make(culler));
    if (culler->desc.late_counts)
        TRY(late_counts_begin(culler));
    TRY(gpu_table_upload(device, &culler->runs));
    for (size_t i = 0; i < culler->slice_count; i++) {
        const Slice *slice = &culler->slices.data[i];
        uint64_t counters = CULL_MAX_PASSES * sizeof(PassCounts) + slice->first_items_at * sizeof(uint32_t);
        gpu_buffer_clear(device, slice->work, (GpuRange){0, counters});
    }
    return TUSS_OK;
}

GpuRect culler_largest_view(const Culler *culler) {
    GpuRect largest = {0};
    for (size_t i = 0; i < culler->views.count; i++) {
        largest.width = MAX(largest.width, culler_view(culler, i)->width);
        largest.height = MAX(largest.height, culler_view(culler, i)->height);
    }
    return largest;
}

CullParameters culler_parameters(const Culler *culler, const Slice *slice, uint32_t pass) {
    const Catalog *catalog = &culler->scene->catalog;
    const float *sizes = culler->desc.is_hosts ? host_cold_sizes : cold_sizes;
    uint32_t bucket_count = (uint32_t)catalog->buckets.count;
    return (CullParameters){
        .pass = pass,
        .last_pass = culler->pass_count - 1,
        .least_size = sizes[pass],
        .drawn_size = pass > 0 ? sizes[pass - 1] : 0,
        .queue_at = slice->queue_at,
        .marks_at = slice->marks_at,
        .first_view = slice->first_view,
        .batch_count = (uint32_t)catalog->batches.count,
        .bucket_count = bucket_count,
        .command_counts_at = slice->command_counts_at + pass * slice->view_count * culler->view_lists * bucket_count,
        .item_counts_at = slice->item_counts_at,
        .first_items_at = slice->first_items_at,
        .picks_at = slice->picks_at,
        .view_lists = culler->view_lists,
    };
}

static GpuBinding bind_visibles(const Culler *culler, const Slice *slice) {
    GpuRange range = {slice->first_visible * sizeof(Visible), slice->cell_capacity * CELL_INSTANCES * sizeof(Visible)};
    return culler->desc.makes_lists || culler->desc.is_survey ? gpu_write_table(slice->visibles)
                                                              : (GpuBinding){GPU_WRITE, culler->visibles, range};
}

GpuBinding culler_read_visibles(const Culler *culler, const Slice *slice) {
    GpuBinding binding = bind_visibles(culler, slice);
    binding.access = binding.texture ? GPU_SAMPLE : GPU_READ;
    return binding;
}

static GpuArguments bind_slice(const Culler *culler, const Slice *slice) {
    const Catalog *catalog = &culler->scene->catalog;
    GpuBuffer *lod_memory = culler->scene->lod_memory.buffer;
    return (GpuArguments){
        .bindings = {[CULL_BINDING_WORK] = {GPU_WRITE, slice->work},
                     [CULL_BINDING_VISIBLES] = bind_visibles(culler, slice),
                     [CULL_BINDING_LOD_MEMORY] = {GPU_WRITE, lod_memory ? lod_memory : slice->commands}, /* unused */
                     [CULL_BINDING_VIEWS] = gpu_table_binding(&culler->views),
                     [CULL_BINDING_RUNS] = gpu_table_binding(&culler->runs),
                     [CULL_BINDING_PYRAMID] = {GPU_SAMPLE, .texture = culler->pyramid},
                     [CULL_BINDING_MODELS] = gpu_table_binding(&catalog->models),
                     [CULL_BINDING_PARTS] = gpu_table_binding(&catalog->parts),
                     [CULL_BINDING_LEVELS] = gpu_table_binding(&catalog->levels)},
        .variant = (culler_bounds_depth(culler) ? CULL_BOUNDS_DEPTH : 0) |
                   (culler->uses_lod_memory ? CULL_USES_LOD_MEMORY : 0),
    };
}

static void record_jobs(Culler *culler, uint32_t pass, bool is_counting) {
    for (const CullJob *job = culler->jobs.data; job < culler->jobs.data + culler->jobs.count; job++) {
        const Slice *slice = &culler->slices.data[job->slice];
        CullParameters parameters = culler_parameters(culler, slice, pass);
        parameters.first_run = job->first_run;
        parameters.run_count = job->run_count;
        parameters.queue_head_at =
            (job->number_in_slice * QUEUE_HEADS + (is_counting ? CULL_MAX_PASSES : pass)) * QUEUE_HEAD_WORDS;
        GpuArguments arguments = bind_slice(culler, slice);
        if (culler->is_inspected)
            arguments.variant |= CULL_INSPECTS | job->producer->kind << CULL_KIND_SHIFT;
        if (is_counting)
            arguments.variant =
                CULL_USES_LOD_MEMORY | CULL_COUNTS_TRIANGLES | (culler->desc.makes_lists ? 0 : CULL_DEFERS_NEAR);
        job->producer->record(job->producer, culler, job, &parameters, &arguments);
    }
}

bool culler_count_triangles(Culler *culler) {
    if (culler->is_on_cpu || culler->slice_count == 0 || !culler->has_budgets)
        return false;
    record_jobs(culler, 0, true);
    return true;
}

void culler_settle_budgets(Culler *culler) {
    CullParameters parameters = {.run_count = (uint32_t)culler->views.count};
    GpuDispatch dispatch = {
        &shader_budget, bind_slice(culler, culler->slices.data), {DIVIDE_UP(parameters.run_count, CULL_GROUP_SIZE)}};
    dispatch.arguments.parameters = &parameters;
    dispatch.arguments.parameter_bytes = sizeof parameters;
    gpu_dispatch(culler->scene->device, &dispatch);
}

void culler_cull(Culler *culler, uint32_t pass) {
    if (culler->is_on_cpu || culler->slice_count == 0)
        return;
    record_jobs(culler, pass, false);
    gpu_mark(culler->scene->device, TUSS_STAGE_CULL);
}
