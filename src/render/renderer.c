/* A renderer's life and settings. */
#include "render/renderer.h"

#include "base/check.h"

static const tuss_lighting afternoon = {
    .toward_sun = {-0.45f, 0.72f, 0.53f},
    .sun = {0.86f, 0.81f, 0.72f},
    .sky = {0.40f, 0.46f, 0.56f},
    .ground = {0.22f, 0.20f, 0.17f},
    .background = {0.42f, 0.56f, 0.76f},
};

static tuss_result check_desc(const tuss_scene *scene, const tuss_renderer_desc *desc) {
    const tuss_host *host = &scene->device->host;
    if (scene->has_renderer)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "the scene has a renderer already");
    if ((unsigned)desc->path > TUSS_PATH_CLUSTERS)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "path is %d, which is no tuss_path", (int)desc->path);
    if ((unsigned)desc->raster > TUSS_RASTER_COMPUTE)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "raster is %d, which is no tuss_raster", (int)desc->raster);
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
    culler_create(&renderer->culler, renderer->scene,
                  (CullerDesc){renderer->desc.path == TUSS_PATH_LISTS, !renderer->desc.plain,
                               renderer->desc.late_counts, renderer->desc.pyramid_limit});
    renderer->keeps_depth = renderer->desc.data_outputs;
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
    *self = (tuss_renderer){.device = scene->device, .scene = scene, .desc = *desc, .lighting = afternoon};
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
    if (renderer->half)
        renderer->half->destroy(renderer);
    culler_destroy(&renderer->culler);
    storage_free(renderer);
    picks_free(renderer);
    materials_destroy(device, &renderer->materials);
    for (size_t i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        stats_free(device, &renderer->pending[i]);
    for (size_t plane = 0; plane < PLANE_COUNT; plane++)
        gpu_texture_destroy(device, &renderer->images[plane]);
    gpu_buffer_destroy(device, &renderer->readback);
    ARRAY_FREE(&device->host, renderer->placed);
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

tuss_lighting tuss_renderer_get_lighting(const tuss_renderer *renderer) {
    return renderer->lighting;
}

static float3 load3(const float values[3]) {
    return make3(values[0], values[1], values[2]);
}

tuss_result tuss_renderer_set_lighting(tuss_renderer *renderer, const tuss_lighting *lighting) {
    if (!renderer || !lighting)
        return FAIL(renderer ? &renderer->device->host : NULL, TUSS_ERROR_ARGUMENT, "lighting is NULL");
    const tuss_host *host = &renderer->device->host;
    const struct {
        const char *name;
        const float *values;
    } colors[] = {{"sun", lighting->sun},
                  {"sky", lighting->sky},
                  {"ground", lighting->ground},
                  {"background", lighting->background}};
    for (size_t i = 0; i < COUNT_OF(colors); i++)
        TRY(check_floats(host, colors[i].name, colors[i].values, 3, 0, FLT_MAX));
    TRY(check_floats(host, "toward_sun", lighting->toward_sun, 3, -1e18f, 1e18f));
    renderer->lighting = *lighting;
    return TUSS_OK;
}

Lighting renderer_lighting(const tuss_renderer *renderer) {
    const tuss_lighting *given = &renderer->lighting;
    float length = length3(load3(given->toward_sun));
    float3 toward_sun = length > 0 ? scale3(load3(given->toward_sun), 1 / length) : make3(0, 1, 0);
    Lighting lighting = {extend(toward_sun, 0), extend(load3(given->sun), 0), extend(load3(given->sky), 0),
                         extend(load3(given->ground), 0)};
    if (renderer->desc.plain)
        lighting.sky = lighting.ground = scale4(add4(lighting.sky, lighting.ground), 0.5f);
    return lighting;
}
