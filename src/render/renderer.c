/* A renderer's life and settings. */
#include "render/renderer.h"

enum { STILL_SAMPLE_LIMIT = 255 };

static tuss_result check_desc(const tuss_scene *scene, const tuss_renderer_desc *desc) {
    const tuss_host *host = &scene->device->host;
    if (scene->has_renderer)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the scene has a renderer already, or a culler");
    if ((unsigned)desc->path > TUSS_PATH_CLUSTERS)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "path is %d, which is no tuss_path", (int)desc->path);
    if ((unsigned)desc->raster > TUSS_RASTER_COMPUTE)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "raster is %d, which is no tuss_raster", (int)desc->raster);
    if (desc->still_samples > STILL_SAMPLE_LIMIT)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "still_samples is %.0f, but must be at most %d",
                    (double)desc->still_samples, STILL_SAMPLE_LIMIT);
    if (desc->late_counts && scene->device->info.tier != 2)
        return FAIL(host, TUSS_ERROR_UNSUPPORTED, "late_counts is for tier 2, and the device is on tier %d",
                    scene->device->info.tier);
    if (desc->path == TUSS_PATH_CLUSTERS && !scene->device->info.has_clusters)
        return FAIL(host, TUSS_ERROR_UNSUPPORTED,
                    "the cluster path needs tier 0 with 64-bit atomics and indexable textures, which %s lacks",
                    scene->device->info.name);
    return TUSS_OK;
}

static tuss_result start(tuss_renderer *renderer) {
    if (renderer->desc.path == TUSS_PATH_AUTO)
        renderer->desc.path = renderer->device->info.has_clusters ? TUSS_PATH_CLUSTERS : TUSS_PATH_LISTS;
    canvas_create(renderer, &renderer->canvas, false);
    light_create(renderer);
    instruments_create(renderer);
    blend_create(&renderer->blend);
    TRY(ARRAY_PUSH(&renderer->device->host, renderer->effects, (EffectSlot){0}));
    TRY(look_create(renderer));
    TRY(materials_create(renderer->device, &renderer->materials));
    return renderer->desc.path == TUSS_PATH_LISTS ? lists_create(renderer) : clusters_create(renderer);
}

tuss_result tuss_renderer_create(tuss_scene *scene, const tuss_renderer_desc *desc, tuss_renderer **renderer) {
    if (!scene || !renderer)
        return FAIL(scene ? &scene->device->host : NULL, TUSS_ERROR_ARGUMENT, "tuss_renderer_create: renderer is NULL");
    desc = desc ? desc : &(const tuss_renderer_desc){0};
    TRY(check_desc(scene, desc));
    tuss_renderer *self = host_allocate(&scene->device->host, 1, sizeof *self);
    if (!self)
        return TUSS_ERROR_HOST_MEMORY;
    *self = (tuss_renderer){.device = scene->device, .scene = scene, .desc = *desc};
    scene->has_renderer = true;
    tuss_result result = start(self);
    if (result == TUSS_OK)
        *renderer = self;
    else
        tuss_renderer_destroy(self);
    return result;
}

void tuss_renderer_destroy(tuss_renderer *renderer) {
    if (!renderer)
        return;
    tuss_device *device = renderer->device;
    for (size_t i = renderer->features.count; i-- > 0;)
        if (i < renderer->features.count && renderer->features.data[i]->destroy)
            renderer->features.data[i]->destroy(renderer->features.data[i]);
    if (renderer->half)
        renderer->half->destroy(renderer);
    canvas_destroy(renderer, &renderer->canvas);
    light_destroy(renderer);
    look_destroy(renderer);
    blend_destroy(device, &renderer->blend);
    storage_free(renderer);
    picks_free(renderer);
    instruments_destroy(renderer);
    materials_destroy(device, &renderer->materials);
    for (size_t i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        stats_free(device, &renderer->pending[i]);
    gpu_texture_destroy(device, &renderer->flat_depth);
    for (size_t plane = 0; plane < PLANE_COUNT; plane++)
        gpu_texture_destroy(device, &renderer->images[plane]);
    tuss_batch_destroy(renderer->reader);
    ARRAY_FREE(&device->host, renderer->features);
    ARRAY_FREE(&device->host, renderer->producers);
    ARRAY_FREE(&device->host, renderer->cameras);
    ARRAY_FREE(&device->host, renderer->drawn);
    scene_clear(renderer->scene);
    renderer->scene->has_renderer = false;
    host_free(&device->host, renderer);
}

tuss_scene *tuss_renderer_get_scene(const tuss_renderer *renderer) {
    return renderer->scene;
}

tuss_renderer_desc tuss_renderer_get(const tuss_renderer *renderer) {
    return renderer->desc;
}

static void list_producers(tuss_renderer *renderer) {
    renderer->producers.count = 0;
    for (size_t i = 0; i < renderer->features.count; i++)
        if (renderer->features.data[i]->producer)
            renderer->producers.data[renderer->producers.count++] = renderer->features.data[i]->producer;
}

tuss_result renderer_add_feature(tuss_renderer *renderer, Feature *feature) {
    TRY(ARRAY_RESERVE(&renderer->device->host, renderer->producers, renderer->features.count + 1));
    TRY(ARRAY_PUSH(&renderer->device->host, renderer->features, feature));
    list_producers(renderer);
    return TUSS_OK;
}

void renderer_remove_feature(tuss_renderer *renderer, const Feature *feature) {
    size_t kept = 0;
    for (size_t i = 0; i < renderer->features.count; i++)
        if (renderer->features.data[i] != feature)
            renderer->features.data[kept++] = renderer->features.data[i];
    renderer->features.count = kept;
    list_producers(renderer);
}
