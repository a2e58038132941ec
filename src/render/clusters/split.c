/* Finds out how to share clusters between the two rasterisers, by drawing a small scene with each.
 *
 * Vulkan leaves the fill rule to the device. If the hardware covers any pixel differently, a seam between the two could
 * leak, so compute does it all. Otherwise they give the same bits, and the split changes nothing but the speed. */
#include "render/clusters/clusters.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

enum {
    SIDE = 8, /* squares a side: one full cluster */
    VIEW_SIZE = 512,
    REPEATS = 2,
    LEAST_SQUARE = 2, /* pixels; each trial has four times the last */
    TRIALS = 4,
};

typedef struct Findings {
    uint32_t seams_hold;
    float hardware_radius;
} Findings;

typedef struct Trial {
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *view;
    tuss_model lattice;
    tuss_instance_desc *descs;
    tuss_instance *instances;
    size_t instance_count;
    uint32_t *ids[2];
} Trial;

/* Unit squares. The seam test leaves every other triangle out, so that each edge borders on nothing. */
static tuss_result create_lattice(Trial *trial, bool has_gaps) {
    float positions[(SIDE + 1) * (SIDE + 1)][3];
    float normals[COUNT_OF(positions)][3];
    uint32_t indices[SIDE * SIDE * 6];
    size_t index_count = 0;
    for (uint32_t i = 0; i < COUNT_OF(positions); i++) {
        uint32_t x = i % (SIDE + 1);
        uint32_t y = i / (SIDE + 1);
        memcpy(positions[i], (float[]){(float)x, (float)y, 0}, sizeof positions[i]);
        memcpy(normals[i], (float[]){0, 0, 1}, sizeof normals[i]);
        const uint32_t square[6] = {i, i + 1, i + SIDE + 2, i, i + SIDE + 2, i + SIDE + 1};
        for (size_t corner = 0; x < SIDE && y < SIDE && corner < (has_gaps ? 3 : 6); corner++)
            indices[index_count++] = square[corner];
    }
    tuss_mesh_desc mesh = {
        COUNT_OF(positions), {positions[0]}, {normals[0]}, .indices = indices, .index_count = index_count};
    return tuss_model_create(trial->renderer, &(tuss_model_desc){&mesh, 1}, 1, &trial->lattice);
}

/* A metre is a pixel. Lattices cover the view with their corners on pixel centres, turned by eighths of a circle. */
static tuss_result fill_view(Trial *trial, uint32_t square, uint32_t layers) {
    TRY(tuss_instance_remove(trial->scene, trial->instances, trial->instance_count));
    uint32_t across = MAX(VIEW_SIZE / (SIDE * square), 1);
    trial->instance_count = (size_t)across * across * layers;
    for (uint32_t i = 0; i < trial->instance_count; i++) {
        uint32_t row = i / across % across;
        float half_turn = layers > 1 ? 0 : 0.39269908f * (float)(i % 8);
        trial->descs[i] = (tuss_instance_desc){
            .transform = {.position = {i % across * SIDE * square + 0.5, row * SIDE * square + 0.5, -0.01 * i},
                          .rotation = {0, 0, sinf(half_turn), cosf(half_turn)},
                          .scale = {(float)square, (float)square, (float)square}},
            .model = trial->lattice,
        };
    }
    return tuss_instance_add(trial->scene, trial->descs, 0, trial->instance_count, trial->instances);
}

static tuss_result draw_with(Trial *trial, bool hardware, double *milliseconds) {
    ((Clusters *)trial->renderer->half)->hardware_radius = hardware ? 0 : INFINITY;
    TRY(tuss_renderer_draw(trial->renderer, &trial->view, 1));
    TRY(tuss_device_wait(trial->renderer->device));
    tuss_frame_stats stats;
    while (tuss_renderer_take_stats(trial->renderer, &stats))
        *milliseconds = MIN(*milliseconds, stats.stage_ms[TUSS_STAGE_DRAW] + stats.stage_ms[TUSS_STAGE_RASTER]);
    return TUSS_OK;
}

static tuss_result test_seams(Trial *trial, Findings *findings) {
    const size_t bytes = sizeof(uint32_t) * VIEW_SIZE * VIEW_SIZE;
    TRY(create_lattice(trial, true));
    TRY(fill_view(trial, 7, 1));
    for (int hardware = 0; hardware < 2; hardware++) {
        TRY(draw_with(trial, hardware, &(double){0}));
        TRY(tuss_renderer_read(trial->renderer, trial->view, TUSS_OUTPUT_ID, trial->ids[hardware], bytes));
    }
    findings->seams_hold = memcmp(trial->ids[0], trial->ids[1], bytes) == 0;
    return TUSS_OK;
}

/* Goes from large triangles to small, for as long as the hardware is the faster. */
static tuss_result time_rasterisers(Trial *trial, uint32_t layers, Findings *findings) {
    TRY(create_lattice(trial, false));
    for (uint32_t square = LEAST_SQUARE << 2 * (TRIALS - 1); square >= LEAST_SQUARE; square /= 4) {
        TRY(fill_view(trial, MIN(square, VIEW_SIZE / SIDE), layers));
        double milliseconds[2] = {INFINITY, INFINITY};
        for (int i = 0; i < 2 * REPEATS; i++)
            TRY(draw_with(trial, i % 2, &milliseconds[i % 2]));
        if (milliseconds[1] >= milliseconds[0])
            break;
        findings->hardware_radius = square == LEAST_SQUARE ? 0 : 0.35f * (float)(SIDE * square);
    }
    return TUSS_OK;
}

static tuss_result run_trial(tuss_device *device, Trial *trial, Findings *findings) {
    const tuss_host *host = &device->host;
    uint32_t layers = device->info.is_software ? 2 : 32;
    size_t across = VIEW_SIZE / (SIDE * LEAST_SQUARE);
    if (!(trial->descs = host_allocate(host, across * across * layers, sizeof *trial->descs)) ||
        !(trial->instances = host_allocate(host, across * across * layers, sizeof *trial->instances)) ||
        !(trial->ids[0] = host_allocate(host, 2 * VIEW_SIZE * VIEW_SIZE, sizeof(uint32_t))))
        return TUSS_ERROR_HOST_MEMORY;
    trial->ids[1] = trial->ids[0] + VIEW_SIZE * VIEW_SIZE;
    tuss_renderer_desc renderer = {TUSS_PATH_CLUSTERS, TUSS_RASTER_COMPUTE, .data_outputs = true, .plain = true};
    tuss_view_desc view = {
        .width = VIEW_SIZE,
        .height = VIEW_SIZE,
        .camera = {{VIEW_SIZE / 2.0, VIEW_SIZE / 2.0, VIEW_SIZE},
                   .projection = TUSS_PROJECTION_ORTHOGRAPHIC,
                   .height = VIEW_SIZE},
        .culling = TUSS_CULLING_FRUSTUM,
        .lod_error = TUSS_LOD_FULL_DETAIL,
    };
    TRY(tuss_scene_create(device, &trial->scene));
    TRY(tuss_renderer_create(trial->scene, &renderer, &trial->renderer));
    TRY(tuss_view_create(trial->scene, &view, &trial->view));
    TRY(test_seams(trial, findings));
    return findings->seams_hold ? time_rasterisers(trial, layers, findings) : TUSS_OK;
}

static tuss_result measure(tuss_device *device, Findings *findings) {
    Trial trial = {0};
    void (*progress)(void *, const char *, uint64_t, uint64_t) = device->host.progress;
    device->host.progress = NULL;
    tuss_result result = run_trial(device, &trial, findings);
    device->host.progress = progress;
    tuss_view_destroy(trial.view);
    tuss_renderer_destroy(trial.renderer);
    tuss_scene_destroy(trial.scene);
    host_free(&device->host, trial.descs);
    host_free(&device->host, trial.instances);
    host_free(&device->host, trial.ids[0]);
    return result;
}

/* Findings are cached under the names of the device, its driver and the library. */
static tuss_result find(tuss_device *device, const tuss_cache *cache, Findings *findings) {
    char name[sizeof device->info.name + sizeof device->info.driver + 64];
    (void)snprintf(name, sizeof name, "rasterisers %s %s %s", tuss_version_string(), device->info.name,
                   device->info.driver);
    XXH128_canonical_t key;
    XXH128_canonicalFromHash(&key, XXH3_128bits(name, strlen(name)));
    size_t size = 0;
    void *cached = cache->load ? cache->load(cache->user, &device->host, key.digest, &size) : NULL;
    bool is_cached = cached && size == sizeof *findings;
    if (is_cached)
        memcpy(findings, cached, size);
    host_free(&device->host, cached);
    if (is_cached)
        return TUSS_OK;
    TRY(measure(device, findings));
    if (cache->store)
        cache->store(cache->user, key.digest, findings, sizeof *findings);
    return TUSS_OK;
}

tuss_result clusters_find_split(tuss_renderer *renderer, float *hardware_radius) {
    tuss_device *device = renderer->device;
    Findings findings = {.hardware_radius = INFINITY};
    if (renderer->desc.raster != TUSS_RASTER_COMPUTE && gpu_can(device, TUSS_CAPABILITY_MESH_SHADERS) &&
        !device->cannot_wait)
        TRY(find(device, &renderer->desc.cache, &findings));
    *hardware_radius = findings.hardware_radius;
    if (renderer->desc.raster != TUSS_RASTER_HARDWARE)
        return TUSS_OK;
    if (findings.seams_hold) {
        *hardware_radius = 0;
        return TUSS_OK;
    }
    renderer->desc.raster = TUSS_RASTER_COMPUTE;
    host_log(&device->host, TUSS_LOG_NOTICE, "%s %s, so clusters are rasterised in compute", device->info.name,
             gpu_can(device, TUSS_CAPABILITY_MESH_SHADERS) ? "is not known to cover pixels by the same rule"
                                                           : "has no mesh shaders");
    return TUSS_OK;
}
