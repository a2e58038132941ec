/* A figure's life, its clock and its live pose. */
#include "crowd/figure.h"

#include "base/names.h"

#include <string.h>

enum {
    LEVELS_WITHOUT_MULTI_DRAW = 4, /* with two passes, a crowd is then eight draw calls for each material */
};

/* What is needed only while a figure is made. */
typedef struct Making {
    Poser poser;
    tuss_mesh_desc *meshes;
    Anchorage **anchorages;
    Frames frames;
    MeshMotion motion;
} Making;

uint32_t figure_tick(const tuss_figure *figure, double delay, float *fraction) {
    double time = figure->renderer->scene->time;
    double ticks = fmod(((isnan(time) ? 0 : time) + delay), 0x1p32 / TICKS_A_SECOND) * TICKS_A_SECOND;
    *fraction = MIN((float)(ticks - floor(ticks)), 1 - 0x1p-24f);
    return (uint32_t)(int64_t)floor(ticks);
}

static tuss_result begin_frame(Feature *feature, tuss_renderer *renderer) {
    tuss_figure *figure = (tuss_figure *)feature;
    if (figure->posed_frame != 0 && figure->posed_frame <= renderer->frame_count) {
        table_age_live(figure);
        figure->posed_frame = 0;
    }
    if (figure->unit_ranges.end > 0) {
        FigureHead *head = gpu_table_edit(&figure->table, 0, FIGURE_HEAD_VECTORS);
        head->now = figure_tick(figure, 0, &head->now_fraction);
    }
    return effect_upload(renderer, &figure->effect, (GpuTable *const[]){&figure->table, &figure->units});
}

static void destroy(Feature *feature) {
    tuss_figure *figure = (tuss_figure *)feature;
    tuss_device *device = figure->renderer->device;
    renderer_remove_feature(figure->renderer, feature);
    rigging_free(&device->host, &figure->rigging);
    gpu_table_free(device, &figure->table);
    gpu_table_free(device, &figure->units);
    ranges_free(&device->host, &figure->unit_ranges);
    host_free(&device->host, figure->clips);
    host_free(&device->host, figure->pose);
    host_free(&device->host, figure);
}

static tuss_result keep_clips(tuss_figure *figure, const tuss_clip_desc *clips, size_t count) {
    size_t size = count * sizeof *figure->clips;
    for (size_t i = 0; i < count; i++)
        size += (clips[i].name ? strlen(clips[i].name) : 0) + 1;
    if (!(figure->clips = host_allocate(figure_host(figure), size, 1)))
        return TUSS_ERROR_HOST_MEMORY;
    char *text = (char *)(figure->clips + count);
    for (size_t i = 0; i < count; i++) {
        const char *name = clips[i].name ? clips[i].name : "";
        figure->clips[i] = (tuss_clip_info){memcpy(text, name, strlen(name) + 1), clips[i].duration};
        text += strlen(name) + 1;
    }
    figure->info.clips = (uint32_t)count;
    return TUSS_OK;
}

static tuss_box box_around(const FrameMark *marks, size_t count) {
    Span span = EMPTY_SPAN;
    for (size_t i = 0; i < count; i++) {
        span_add(&span, sub3(xyz(marks[i].center), xyz(marks[i].extent)));
        span_add(&span, add3(xyz(marks[i].center), xyz(marks[i].extent)));
    }
    return (tuss_box){{span.low.x, span.low.y, span.low.z}, {span.high.x, span.high.y, span.high.z}};
}

static tuss_result make_room(const tuss_host *host, const tuss_figure_desc *desc, Making *making) {
    tuss_pose *given = &making->poser.given;
    if (!(making->meshes = host_allocate(host, desc->mesh_count, sizeof *making->meshes)) ||
        !(making->anchorages = host_allocate_zeroed(host, desc->mesh_count, sizeof(Anchorage *))) ||
        !(given->joints = host_allocate(host, MAX(desc->joint_count, 1), sizeof *given->joints)) ||
        !(given->weights = host_allocate(host, desc->target_count, sizeof *given->weights)))
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = 0; i < desc->mesh_count; i++) {
        making->meshes[i] = desc->meshes[i].mesh;
        if (!(making->anchorages[i] = host_allocate(host, making->meshes[i].vertex_count, sizeof(Anchorage))))
            return TUSS_ERROR_HOST_MEMORY;
    }
    making->motion.anchorages = (const Anchorage *const *)making->anchorages;
    return TUSS_OK;
}

static tuss_result make_model(tuss_figure *figure, const tuss_figure_desc *desc, const Making *making) {
    tuss_renderer *renderer = figure->renderer;
    ModelEffect effect = {.effect = &figure->effect,
                          .bounds = box_around(making->frames.marks.data, making->frames.marks.count),
                          .motion = &making->motion,
                          .level_limit = desc->level_limit};
    if (effect.level_limit == 0 && !desc->is_posed_by_hand && !gpu_can(renderer->device, TUSS_CAPABILITY_MULTI_DRAW))
        effect.level_limit = LEVELS_WITHOUT_MULTI_DRAW;
    TRY(models_create(renderer, &(tuss_model_desc){making->meshes, desc->mesh_count}, &effect, 1, &figure->info.model));
    ++*figure_users(figure);
    return TUSS_OK;
}

static tuss_result make(tuss_figure *figure, const tuss_figure_desc *desc, Making *making) {
    const tuss_host *host = figure_host(figure);
    const Frames *frames = &making->frames;
    TRY(make_room(host, desc, making));
    TRY(rigging_create(host, desc, making->anchorages, &figure->rigging));
    TRY(frames_bake(&making->poser, figure->renderer->device->limits.binding_bytes, &making->frames));
    TRY(keep_clips(figure, desc->clips, frames->clips.count));
    /* To pose by vertices would cost the CPU a pass over them in every frame. */
    bool prefers_joints = desc->is_posed_by_hand && desc->method == TUSS_ANIMATE_AUTO;
    TRY(table_fill(figure, frames, prefers_joints ? TUSS_ANIMATE_JOINTS : desc->method));
    size_t first = frames->clips.count > 0 ? LIVE_FRAMES : 0;
    figure->info.frames = (uint32_t)frames->marks.count - LIVE_FRAMES;
    figure->info.bounds = box_around(frames->marks.data + first, frames->marks.count - first);
    if (!(figure->pose = host_allocate(host, rigging_pose_vectors(&figure->rigging), sizeof *figure->pose)))
        return TUSS_ERROR_HOST_MEMORY;
    TRY(extremes_find(&making->poser, figure->info.method == TUSS_ANIMATE_JOINTS, &making->motion));
    TRY(renderer_add_feature(figure->renderer, &figure->feature));
    return make_model(figure, desc, making);
}

static void free_making(const tuss_host *host, Making *making) {
    for (size_t i = 0; making->anchorages && i < making->poser.desc->mesh_count; i++)
        host_free(host, making->anchorages[i]);
    host_free(host, (void *)making->anchorages);
    host_free(host, making->meshes);
    host_free(host, making->poser.given.joints);
    host_free(host, making->poser.given.weights);
    host_free(host, (void *)making->motion.positions);
    host_free(host, (void *)making->motion.rooms);
    frames_free(host, &making->frames);
}

tuss_result tuss_figure_create(tuss_renderer *renderer, const tuss_figure_desc *desc, tuss_figure **figure) {
    if (!renderer || !desc || !figure)
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "desc or figure is NULL");
    const tuss_host *host = &renderer->device->host;
    TRY(figure_check(host, desc));
    tuss_figure *self = host_allocate(host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    *self = (tuss_figure){.feature = {.begin_frame = begin_frame, .destroy = destroy},
                          .renderer = renderer,
                          .effect = {.kind = EFFECT_CROWD, .is_fine = true},
                          .table = GPU_TABLE_OF(float4, "vectors of animation", GPU_ACCOUNT_MODELS),
                          .units = GPU_TABLE_OF(Unit, "units of one figure", GPU_ACCOUNT_INSTANCES)};
    Making making = {.poser = {host, desc, &self->rigging}};
    tuss_result result = make(self, desc, &making);
    free_making(host, &making);
    if (result == TUSS_OK)
        *figure = self;
    else
        destroy(&self->feature);
    return result;
}

tuss_result tuss_figure_destroy(tuss_figure *figure) {
    if (!figure)
        return TUSS_OK;
    if (*figure_users(figure) > 1)
        return FAIL(figure_host(figure), TUSS_ERROR_IN_USE, "the figure still has crowds or instances");
    --*figure_users(figure);
    TRY(tuss_model_remove(figure->renderer, &figure->info.model, 1));
    destroy(&figure->feature);
    return TUSS_OK;
}

tuss_figure_info tuss_figure_get_info(const tuss_figure *figure) {
    return figure ? figure->info : (tuss_figure_info){0};
}

tuss_clip_info tuss_figure_get_clip(const tuss_figure *figure, uint32_t clip) {
    return figure && clip < figure->info.clips ? figure->clips[clip] : (tuss_clip_info){0};
}

tuss_result tuss_figure_find_clip(const tuss_figure *figure, const char *name, uint32_t *clip) {
    if (!figure || !name || !clip)
        return FAIL(figure ? figure_host(figure) : NULL, TUSS_ERROR_ARGUMENT, "name or clip is NULL");
    return names_find(figure_host(figure), (Names){"clip", figure->clips, sizeof *figure->clips, figure->info.clips},
                      "the figure", name, clip);
}

tuss_result tuss_figure_pose(tuss_figure *figure, tuss_pose pose, const tuss_instance *instances, size_t count) {
    if (!figure || !pose.joints || (figure->rigging.target_count > 0 && !pose.weights))
        return FAIL(figure ? figure_host(figure) : NULL, TUSS_ERROR_ARGUMENT, "the pose's joints or weights is NULL");
    const tuss_host *host = figure_host(figure);
    if (!posing_pack(&figure->rigging, pose, figure->pose))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the pose is not finite, or past 10^15");
    FrameMark mark = posing_mark(&figure->rigging, figure->pose);
    tuss_box *boxes = host_allocate(host, count, sizeof *boxes);
    if (!boxes)
        return TUSS_ERROR_HOST_MEMORY;
    for (size_t i = 0; i < count; i++)
        boxes[i] = box_around(&mark, 1);
    tuss_result result = tuss_instance_set_bounds(figure->renderer->scene, instances, boxes, 0, count);
    host_free(host, boxes);
    TRY(result);
    if (figure->posed_frame != figure->renderer->frame_count + 1)
        table_age_live(figure);
    figure->posed_frame = figure->renderer->frame_count + 1;
    table_set_live(figure, figure->pose, mark);
    return TUSS_OK;
}
