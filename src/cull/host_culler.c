/* A host's frame: the two passes, with the host's own draws after each. */
#include "cull/host_culler.h"

#include "base/platform.h"

enum { HOST_PASSES = 2 };

_Static_assert(sizeof(Visible) == 7 * 16 && offsetof(Visible, id) == 3 * 16 && offsetof(Visible, view) == 3 * 16 + 8 &&
                   offsetof(Visible, tint) == 5 * 16 + 8 && offsetof(Visible, user_value) == 5 * 16 + 12 &&
                   offsetof(Visible, effect_0) == 6 * 16 + 4 && sizeof(Item) == 16 && offsetof(Item, material) == 4,
               "tussock/instance.glsl reads these by their places");

tuss_result tuss_culler_create(tuss_scene *scene, const tuss_culler_desc *desc, tuss_culler **culler) {
    if (!scene || !culler)
        return FAIL(scene ? &scene->device->host : NULL, TUSS_ERROR_ARGUMENT, "tuss_culler_create: culler is NULL");
    const tuss_host *host = &scene->device->host;
    desc = desc ? desc : &(const tuss_culler_desc){0};
    if (scene->has_renderer)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the scene has a culler or a renderer already");
    if (!gpu_can(scene->device, TUSS_CAPABILITY_FIRST_INSTANCE | GPU_STORAGE_TABLES))
        return FAIL(host, TUSS_ERROR_UNSUPPORTED,
                    "a culler needs first-instance, vertex-storage and many-buffers, and %s lacks one of them",
                    scene->device->info.name);
    tuss_culler *self = host_allocate_zeroed(host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    culler_create(&self->culler, scene,
                  (CullerDesc){.makes_lists = true,
                               .remembers_lod = !desc->plain,
                               .is_hosts = true,
                               .has_absolute_world = !desc->camera_relative,
                               .pyramid_limit = desc->pyramid_limit});
    self->eyes = GPU_TABLE_OF(float4, "views", GPU_ACCOUNT_LISTS);
    scene->has_renderer = true;
    *culler = self;
    return TUSS_OK;
}

void tuss_culler_destroy(tuss_culler *culler) {
    if (!culler)
        return;
    tuss_scene *scene = culler->culler.scene;
    tuss_device *device = scene->device;
    for (size_t i = 0; i < COUNT_OF(culler->frames); i++) {
        gpu_stopwatch_destroy(device, &culler->frames[i].stopwatch);
        culler_free_report(device, &culler->frames[i].report);
    }
    culler_destroy(&culler->culler);
    gpu_table_free(device, &culler->eyes);
    ARRAY_FREE(&device->host, culler->views);
    ARRAY_FREE(&device->host, culler->targets);
    scene_clear(scene);
    scene->has_renderer = false;
    host_free(&device->host, culler);
}

static bool has_pixels(const tuss_view *view) {
    return view->desc.width > 0 && view->desc.height > 0;
}

static tuss_result check_view(const tuss_scene *scene, const tuss_culler_view *views, size_t count, size_t index) {
    const tuss_host *host = &scene->device->host;
    const tuss_culler_view *given = &views[index];
    bool has_leader = !given->leader;
    for (size_t other = 0; other < count; other++) {
        if (!given->view || given->view->scene != scene || (other < index && views[other].view == given->view))
            return FAIL(host, TUSS_ERROR_ARGUMENT, "views[%zu].view is NULL, of another scene, or given twice", index);
        has_leader |= views[other].view == given->leader && !views[other].leader;
    }
    if (!has_leader)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "views[%zu].leader is not among the views, or has a leader itself",
                    index);
    const tuss_view_desc *desc = &given->view->desc;
    if (desc->culling != TUSS_CULLING_FULL || !has_pixels(given->view))
        return TUSS_OK;
    if (!given->target || !given->target->depth)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "views[%zu] tests occlusion, so it needs a target with depth", index);
    return gpu_target_check(scene->device, given->target, (GpuRect){given->x, given->y, desc->width, desc->height});
}

static tuss_result take_views(tuss_culler *self, const tuss_culler_view *views, size_t count) {
    const tuss_scene *scene = self->culler.scene;
    const tuss_host *host = &scene->device->host;
    if (count > 0 && !views)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "views is NULL, but count is %zu", count);
    for (size_t i = 0; i < count; i++)
        TRY(check_view(scene, views, count, i));
    TRY(ARRAY_RESERVE(host, self->views, count));
    TRY(ARRAY_RESERVE(host, self->targets, count));
    self->passes_done = 0;
    self->views.count = 0;
    for (const tuss_culler_view *given = views; given < views + count; given++) {
        if (!has_pixels(given->view))
            continue;
        view_keep_past(given->view);
        const tuss_view *leader = given->leader && has_pixels(given->leader) ? given->leader : NULL;
        self->targets.data[self->views.count] = given->view->desc.culling == TUSS_CULLING_FULL ? given->target : NULL;
        self->views.data[self->views.count++] =
            (CullView){given->view, given->x, given->y, view_has_cut(given->view), .leader = leader};
    }
    return TUSS_OK;
}

static void collect_stats(tuss_culler *self) {
    tuss_device *device = self->culler.scene->device;
    for (size_t i = 0; i < COUNT_OF(self->frames); i++) {
        HostFrame *frame = &self->frames[(self->frame_count + i) % COUNT_OF(self->frames)];
        if (frame->device_frame == 0 || !gpu_has_finished(device, frame->device_frame, false))
            continue;
        culler_read_report(&self->culler, &frame->report, &frame->stats);
        culler_read_times(device, frame->stopwatch, &frame->stats);
        frame->device_frame = 0;
        self->latest = frame->stats;
        self->has_stats = true;
    }
}

static void record_pass(tuss_culler *self, uint32_t pass) {
    Culler *culler = &self->culler;
    if (pass > 0)
        culler_build_pyramid(culler, (DepthSource){.targets = self->targets.data});
    culler_cull(culler, pass);
    culler_pack_lists(culler, pass);
}

static tuss_result upload_eyes(tuss_culler *self) {
    tuss_device *device = self->culler.scene->device;
    self->eyes.count = 0;
    TRY(gpu_table_reserve(device, &self->eyes, self->views.count));
    for (const CullView *placed = self->views.data; placed < self->views.data + self->views.count; placed++) {
        const double *eye = (placed->leader ? placed->leader : placed->view)->desc.camera.position;
        *(float4 *)gpu_table_append(&self->eyes, 1) = make4((float)eye[0], (float)eye[1], (float)eye[2], 1);
    }
    return gpu_table_upload(device, &self->eyes);
}

static void hand_over(const tuss_culler *self) {
    const Culler *culler = &self->culler;
    for (const Slice *slice = culler->slices.data; slice < culler->slices.data + culler->slice_count; slice++) {
        const GpuBinding uses[] = {{GPU_READ, self->eyes.buffer},
                                   {GPU_READ, slice->visibles},
                                   {GPU_READ, slice->items},
                                   {GPU_COMMANDS, slice->commands},
                                   {GPU_COMMANDS, slice->work}};
        gpu_hand_to_host(culler->scene->device, uses, COUNT_OF(uses));
    }
}

static tuss_result record_early(tuss_culler *self, HostFrame *frame) {
    Culler *culler = &self->culler;
    tuss_device *device = culler->scene->device;
    if (!frame->stopwatch)
        TRY(gpu_stopwatch_create(device, &frame->stopwatch));
    gpu_stopwatch_start(device, frame->stopwatch);
    uint64_t uploaded_before = device->counters.uploaded_bytes;
    TRY(scene_begin_frame(culler->scene));
    frame->stats.uploaded_bytes = device->counters.uploaded_bytes - uploaded_before;
    TRY(culler_begin(culler, &(CullFrame){self->views.data, self->views.count}));
    TRY(upload_eyes(self));
    gpu_mark(device, TUSS_STAGE_UPLOAD);
    if (culler_count_triangles(culler))
        culler_settle_budgets(culler);
    record_pass(self, 0);
    return TUSS_OK;
}

static tuss_result record_late(tuss_culler *self, HostFrame *frame) {
    tuss_device *device = self->culler.scene->device;
    device->stopwatch = frame->stopwatch;
    gpu_mark(device, TUSS_STAGE_DRAW);
    if (self->culler.pass_count == HOST_PASSES)
        record_pass(self, 1);
    return culler_save_report(&self->culler, &frame->report);
}

static tuss_result run_pass(tuss_culler *self, HostFrame *frame, tuss_result (*record)(tuss_culler *, HostFrame *)) {
    tuss_device *device = self->culler.scene->device;
    double start = platform_seconds();
    uint64_t dispatches_before = device->counters.dispatches;
    uint32_t passes_before = self->passes_done;
    self->passes_done = 0;
    tuss_result recorded = record(self, frame);
    if (recorded == TUSS_OK)
        hand_over(self);
    tuss_result submitted = gpu_submit(device);
    tuss_result result = recorded != TUSS_OK ? recorded : submitted;
    for (size_t i = 0; result != TUSS_OK && i < self->views.count; i++)
        view_take_back_frame(self->views.data[i].view);
    TRY(result);
    self->passes_done = passes_before + 1;
    frame->stats.dispatches += (uint32_t)(device->counters.dispatches - dispatches_before);
    frame->stats.cpu_ms += 1e3 * (platform_seconds() - start);
    return TUSS_OK;
}

/* A frame that is still unfinished when its turn comes again loses its figures. */
tuss_result tuss_culler_early(tuss_culler *culler, const tuss_culler_view *views, size_t count) {
    if (!culler)
        return TUSS_ERROR_ARGUMENT;
    TRY(take_views(culler, views, count));
    collect_stats(culler);
    HostFrame *frame = &culler->frames[culler->frame_count % COUNT_OF(culler->frames)];
    frame->stats = (tuss_frame_stats){.frame = culler->frame_count};
    frame->device_frame = 0;
    return run_pass(culler, frame, record_early);
}

tuss_result tuss_culler_late(tuss_culler *culler) {
    if (!culler || culler->passes_done != 1)
        return FAIL(culler ? &culler->culler.scene->device->host : NULL, TUSS_ERROR_ARGUMENT,
                    "tuss_culler_late must follow a tuss_culler_early that succeeded");
    HostFrame *frame = &culler->frames[culler->frame_count % COUNT_OF(culler->frames)];
    TRY(run_pass(culler, frame, record_late));
    frame->device_frame = culler->culler.scene->device->frame - 1;
    culler->frame_count++;
    return TUSS_OK;
}

bool tuss_culler_next_draws(const tuss_culler *culler, const tuss_view *view, tuss_pass pass, uint32_t bucket,
                            tuss_draws *draws) {
    if (!culler || !draws || (uint32_t)pass >= culler->passes_done)
        return false;
    const Culler *inner = &culler->culler;
    const Catalog *catalog = &inner->scene->catalog;
    uint32_t index = 0;
    while (index < culler->views.count && culler->views.data[index].view != view)
        index++;
    if (index == culler->views.count || !culler_pass_concerns(inner, pass, culler_view(inner, index)) ||
        bucket >= catalog->buckets.count || catalog->buckets.data[bucket].batch_count == 0)
        return false;

    for (size_t turn = draws->cursor; turn < 2 * inner->slice_count; turn++) {
        const Slice *slice = &inner->slices.data[turn / 2];
        bool is_mirrored = turn % 2;
        if (index - slice->first_view >= slice->view_count || (is_mirrored && inner->scene->mirrored_count == 0))
            continue;
        GpuDraw aimed = {0};
        culler_aim_draw(inner, slice, pass, index, is_mirrored ? LIST_MIRRORED : 0, bucket, &aimed);
        *draws = (tuss_draws){
            is_mirrored,
            (tuss_buffer *)aimed.commands,
            aimed.command_offset,
            aimed.command_count,
            (tuss_buffer *)aimed.count,
            aimed.count_offset,
            {(tuss_buffer *)slice->items, (tuss_buffer *)slice->visibles, (tuss_buffer *)culler->eyes.buffer},
            turn + 1};
        return true;
    }
    return false;
}

bool tuss_culler_get_stats(tuss_culler *culler, tuss_frame_stats *stats) {
    collect_stats(culler);
    *stats = culler->latest;
    return culler->has_stats;
}
