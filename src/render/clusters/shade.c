/* Turns the visibility buffer into images: shading, and then antialiasing from each view's history. */
#include "render/clusters/clusters.h"

#include "shared/probes.h"

#include <string.h>

extern const GpuShader shader_light_instances, shader_shade, shader_resolve;

enum { LEAST_ENTRIES = 256, PIXELS_AN_ENTRY = 4, HISTORY_PIXEL_BYTES = 8 };

/* Of each frame in a moving picture. */
#define NEW_COLOR_WEIGHT 0.1f

/* Whether colours pass through the linear image, and the stage that resolves it. */
static bool resolves(const tuss_renderer *renderer) {
    return renderer_jitters(renderer) || blend_has_work(&renderer->blend);
}

/* An image that is not wanted is one pixel, so that it can be bound. */
tuss_result clusters_reserve_images(tuss_renderer *renderer) {
    Clusters *clusters = (Clusters *)renderer->half;
    const struct {
        const char *name;
        GpuTexture **image;
        GpuTextureUsage usage;
        GpuFormat format;
        bool is_wanted;
    } images[] = {
        {"colour", &renderer->images[PLANE_COLOR], GPU_USAGE_STORAGE_TARGET, GPU_FORMAT_RGBA8, true},
        {"depth", &renderer->images[PLANE_DEPTH], GPU_USAGE_STORAGE, GPU_FORMAT_R32_FLOAT, true},
        {"ids and normals", &renderer->images[PLANE_DATA], GPU_USAGE_STORAGE, GPU_FORMAT_RG32_UINT,
         renderer->desc.data_outputs},
        {"linear colour", &clusters->linear, GPU_USAGE_STORAGE_TARGET, GPU_FORMAT_RGBA16_FLOAT, resolves(renderer)},
        {"motion", &clusters->motion, GPU_USAGE_STORAGE, GPU_FORMAT_R32_UINT, renderer_jitters(renderer)},
        {"veil", &clusters->veil, GPU_USAGE_STORAGE_TARGET, GPU_FORMAT_RGBA16_FLOAT,
         renderer_jitters(renderer) && blend_has_work(&renderer->blend)},
    };
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        GpuTextureDesc desc = {images[i].usage, images[i].format, images[i].is_wanted ? renderer->canvas.width : 1,
                               images[i].is_wanted ? renderer->canvas.height : 1};
        TRY(gpu_texture_resize_as(images[i].name, renderer->device, &desc, images[i].image));
    }
    return TUSS_OK;
}

static uint32_t entries_for(const tuss_scene *scene, const tuss_view_desc *desc) {
    if (desc->no_history || !(scene->has_moved || scene->transform_count > 0 || scene->produced_movers > 0))
        return 0;
    uint32_t entries = LEAST_ENTRIES;
    while (entries < MIN((uint64_t)desc->width * desc->height / PIXELS_AN_ENTRY,
                         2 * (scene->instances.alive + scene->produced_movers)))
        entries *= 2;
    return entries;
}

/* The colours survive when only the tables grow. */
static tuss_result reserve_history(tuss_renderer *renderer, const Camera *camera) {
    tuss_device *device = renderer->device;
    const tuss_view_desc *desc = &camera->view->desc;
    ColorHistory *history = &camera->companion->history;
    bool has_size = history->width == desc->width && history->height == desc->height;
    uint32_t entries = entries_for(renderer->scene, desc);
    if (has_size && entries <= history->entries)
        return TUSS_OK;

    uint64_t table_bytes = 2 * sizeof(Whereabouts) * entries;
    uint64_t color_bytes = 2 * (uint64_t)desc->width * desc->height * HISTORY_PIXEL_BYTES;
    GpuBuffer *memory = NULL;
    TRY(gpu_buffer_reserve(device, &memory, GPU_ACCOUNT_IMAGES, table_bytes + color_bytes, 0, 0));
    gpu_buffer_clear(device, memory, (GpuRange){0, table_bytes});
    if (has_size)
        gpu_buffer_copy(device, history->memory, (GpuRange){2 * sizeof(Whereabouts) * history->entries, color_bytes},
                        memory, table_bytes);
    gpu_buffer_destroy(device, &history->memory);
    history->memory = memory;
    history->width = desc->width;
    history->height = desc->height;
    history->entries = entries;
    history->frames = has_size ? history->frames : 0;
    return TUSS_OK;
}

static uint32_t choose_resolve(const Camera *camera, uint32_t round) {
    if (round > 0)
        return camera->is_still ? RESOLVE_AVERAGE : RESOLVE_DROP;
    return camera->is_still || camera->has_cut || camera->companion->history.frames == 0 ? RESOLVE_START
                                                                                         : RESOLVE_REPROJECT;
}

static void offer_first_moves(const Camera *camera, Temporal *temporal) {
    FirstMoves *moves = &camera->view->scene->first_moves;
    ColorHistory *history = &camera->companion->history;
    moves->are_wanted |= !camera->view->desc.no_history;
    if (history->first_moves_edition == moves->edition || !moves->table.buffer)
        return;
    history->first_moves_edition = moves->edition;
    gpu_split_address(moves->table.buffer, &temporal->first_moves_low, &temporal->first_moves_high);
    temporal->first_move_count = (uint32_t)moves->table.count;
}

/* In the first round, the history moves on to this frame. */
static Temporal advance_history(const Camera *camera, const CullView *placed, uint32_t round) {
    ColorHistory *history = &camera->companion->history;
    const double *eye = camera->view->desc.camera.position;
    float3 step =
        make3((float)(eye[0] - history->eye[0]), (float)(eye[1] - history->eye[1]), (float)(eye[2] - history->eye[2]));
    history->stamp += round == 0;
    Temporal temporal = {
        .last_clip_from_world = projective_moved(history->clip_from_world, step),
        .eye_step = extend(step, 0),
        .entries = history->entries,
        .stamp = history->stamp,
        .resolve = choose_resolve(camera, round),
        .weight = camera->is_still ? 1 / (float)(round + 1) : MAX(NEW_COLOR_WEIGHT, 1 / (float)(history->frames + 1)),
        .jitter_x = placed->jitter[0],
        .jitter_y = placed->jitter[1],
    };
    gpu_split_address(history->memory, &temporal.memory_low, &temporal.memory_high);
    if (temporal.resolve != RESOLVE_DROP)
        history->frames = temporal.resolve == RESOLVE_START ? 1 : MIN(history->frames + 1, UINT16_MAX);
    offer_first_moves(camera, &temporal);
    memcpy(history->eye, eye, sizeof history->eye);
    history->clip_from_world = view_make_record(camera->view).clip_from_world;
    return temporal;
}

/* Fills the table of Temporals, and adds the views' memory to what is reached by address. */
static tuss_result describe_histories(tuss_renderer *renderer) {
    Clusters *clusters = (Clusters *)renderer->half;
    const Canvas *canvas = &renderer->canvas;
    bool jitters = renderer_jitters(renderer) && !canvas->culler.is_untested;
    size_t count = resolves(renderer) ? canvas->views.count : 0;
    clusters->temporals.count = 0;
    TRY(gpu_table_reserve(renderer->device, &clusters->temporals, count));
    GpuBuffer *first_moves = renderer->scene->first_moves.table.buffer;
    if (jitters && first_moves)
        TRY(ARRAY_PUSH(&renderer->device->host, workspace_of(renderer, canvas)->addressed,
                       (GpuBinding){GPU_READ, first_moves}));
    for (const Camera *camera = renderer->group.first; clusters->temporals.count < count; camera++) {
        const CullView *placed = &canvas->views.data[clusters->temporals.count];
        if (camera->view != placed->view)
            continue;
        if (jitters) {
            TRY(reserve_history(renderer, camera));
            TRY(ARRAY_PUSH(&renderer->device->host, workspace_of(renderer, canvas)->addressed,
                           (GpuBinding){GPU_WRITE, camera->companion->history.memory}));
        }
        *(Temporal *)gpu_table_append(&clusters->temporals, 1) =
            jitters ? advance_history(camera, placed, renderer->round) : (Temporal){.resolve = RESOLVE_SHOW};
    }
    return gpu_table_upload(renderer->device, &clusters->temporals);
}

static void dispatch_on_pixels(tuss_renderer *renderer, const GpuShader *shader, GpuArguments arguments,
                               uint32_t group_rows) {
    const Workspace *work = workspace_of(renderer, &renderer->canvas);
    const Culler *culler = &renderer->canvas.culler;
    GpuRect area = culler_largest_view(culler);
    clusters_dispatch(
        renderer->device, work,
        &(GpuDispatch){shader,
                       arguments,
                       {DIVIDE_UP(area.width, 8), DIVIDE_UP(area.height, group_rows), (uint32_t)culler->views.count}});
}

static bool has_fine_effect(const tuss_renderer *renderer) {
    for (size_t slot = 0; slot < renderer->effects.count; slot++)
        if (renderer->effects.data[slot].effect && renderer->effects.data[slot].effect->is_fine)
            return true;
    return false;
}

static tuss_result light_instances(tuss_renderer *renderer, GpuArguments *shading) {
    Clusters *clusters = (Clusters *)renderer->half;
    Workspace *work = workspace_of(renderer, &renderer->canvas);
    uint64_t size = renderer->canvas.culler.visible_capacity * sizeof(PackedLight);
    TRY(gpu_buffer_reserve(renderer->device, &clusters->instance_lights, GPU_ACCOUNT_LISTS, size, 0.25, 0));
    TRY(ARRAY_PUSH(&renderer->device->host, work->addressed, (GpuBinding){GPU_WRITE, clusters->instance_lights}));
    gpu_split_address(clusters->instance_lights, &work->parameters.instance_lights_low,
                      &work->parameters.instance_lights_high);

    GpuDispatch dispatch = {&shader_light_instances, clusters_arguments(renderer, &renderer->canvas)};
    workspace_reach(work, &dispatch);
    dispatch.arguments.bindings[BINDING_PROBES] = shading->bindings[BINDING_PROBES];
    clusters_visit_visibles(renderer, dispatch);
    shading->variant |= LIGHT_PROBES_ARE_GIVEN;
    return TUSS_OK;
}

/* Only a first round follows the last frame, and so needs the veil. */
static tuss_result blend(tuss_renderer *renderer, GpuArguments *resolving) {
    const Clusters *clusters = (const Clusters *)renderer->half;
    GpuPass pass = {{clusters->linear}, .width = renderer->canvas.width, .height = renderer->canvas.height};
    if (renderer_jitters(renderer) && renderer->round == 0) {
        gpu_pass_begin(renderer->device,
                       &(GpuPass){{clusters->veil}, .width = pass.width, .height = pass.height, .clear = true});
        gpu_pass_end(renderer->device);
        pass.colors[1] = clusters->veil;
        resolving->variant |= RESOLVE_HAS_VEIL;
    }
    return blend_draw(renderer, &(BlendTarget){pass, renderer->images[PLANE_DEPTH]});
}

tuss_result clusters_shade(tuss_renderer *renderer) {
    Clusters *clusters = (Clusters *)renderer->half;
    Workspace *work = workspace_of(renderer, &renderer->canvas);
    TRY(ARRAY_RESERVE(&renderer->device->host, work->addressed, work->addressed.count + MAX_LIGHT_USES));
    work->addressed.count += light_list_uses(renderer, work->addressed.data + work->addressed.count);
    TRY(describe_histories(renderer));

    GpuArguments arguments = clusters_arguments(renderer, &renderer->canvas);
    for (size_t plane = 0; plane < PLANE_COUNT; plane++)
        arguments.bindings[BINDING_IMAGES + plane] = (GpuBinding){GPU_IMAGE, .texture = renderer->images[plane]};
    arguments.bindings[BINDING_LINEAR] = (GpuBinding){GPU_IMAGE, .texture = clusters->linear};
    arguments.bindings[BINDING_MOTION] = (GpuBinding){GPU_IMAGE, .texture = clusters->motion};
    arguments.bindings[BINDING_TEMPORALS] = gpu_table_binding(&clusters->temporals);

    GpuArguments shading = arguments;
    shading.variant = (clusters->variant & (VARIANT_RICH | EFFECT_VARIANTS)) |
                      (renderer->desc.data_outputs ? VARIANT_DATA : 0) |
                      (renderer->device->info.is_software ? 0 : VARIANT_GRADIENTS) |
                      (resolves(renderer) ? VARIANT_LINEAR : 0) | (renderer_jitters(renderer) ? VARIANT_MOTION : 0);
    light_bind_background(renderer, &shading);
    if ((shading.variant & LIGHT_HAS_PROBES) && has_fine_effect(renderer))
        TRY(light_instances(renderer, &shading));
    dispatch_on_pixels(renderer, &shader_shade, shading, SHADE_ROWS);
    gpu_mark(renderer->device, TUSS_STAGE_SHADE);

    if (blend_has_work(&renderer->blend))
        TRY(blend(renderer, &arguments));
    if (resolves(renderer)) {
        arguments.bindings[BINDING_VEIL] = (GpuBinding){GPU_IMAGE, .texture = clusters->veil};
        dispatch_on_pixels(renderer, &shader_resolve, arguments, 8);
        gpu_mark(renderer->device, TUSS_STAGE_RESOLVE);
    }
    return TUSS_OK;
}
