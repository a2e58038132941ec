#include "tool/stage.h"

#include "tool/light.h"

#include <math.h>
#include <stdlib.h>
#include <tussock/instruments.h>

tuss_device_desc stage_device_desc(const Stage *stage) {
    const Options *options = stage->options;
    return (tuss_device_desc){
        .host = stage->console->host,
        .number = (uint32_t)options->device,
        .debug_names = options->debug_names,
        .validate = options->validate,
        .forces_tier = options->tier < TUSS_TIER_COUNT,
        .tier = (int)options->tier,
        .disabled = options->disabled,
        .binding_limit = options->binding_limit,
    };
}

static bool create_device(Stage *stage) {
    tuss_disk_cache_desc cache = {.host = stage->console->host};
    if (!stage->options->no_cache && !stage->cache && tuss_disk_cache_create(&cache, &stage->cache) != TUSS_OK)
        return false;
    tuss_device_desc desc = stage_device_desc(stage);
    return stage->device || tuss_device_create(&desc, &stage->device) == TUSS_OK;
}

static bool create_renderer(Stage *stage, bool data_outputs) {
    const Options *options = stage->options;
    tuss_renderer_desc renderer = {
        .path = (tuss_path)options->path,
        .raster = (tuss_raster)options->raster,
        .cache = stage->cache ? tuss_disk_cache_get(stage->cache) : (tuss_cache){0},
        .data_outputs = data_outputs,
        .plain = options->plain,
        .pyramid_limit = (uint32_t)options->pyramid_limit,
        .late_counts = options->late_counts,
        .no_shadows = options->no_shadows,
        .no_antialiasing = options->no_antialiasing,
        .still_samples = (uint32_t)options->samples,
    };
    tuss_view_desc view = {
        .width = options->size[0],
        .height = options->size[1],
        .culling = (tuss_culling)options->culling,
        .triangle_budget = (uint32_t)options->triangle_budget,
        .shadows = {.cascades = (uint32_t)options->cascades, .size = (uint32_t)options->shadow_size}};
    if (stage->flight.follows_scene && !options->has_size && !stage->rig.is_own) {
        uint32_t size[2] = {view.width, view.height};
        source_camera_size(&stage->source, stage->flight.index, size);
        view.width = size[0];
        view.height = size[1];
    }
    return tuss_scene_create(stage->device, &stage->scene) == TUSS_OK &&
           tuss_renderer_create(stage->scene, &renderer, &stage->renderer) == TUSS_OK &&
           (options->self_check == UINT64_MAX ||
            tuss_renderer_set_self_check(stage->renderer, (uint32_t)options->self_check) == TUSS_OK) &&
           tuss_view_create(stage->scene, &view, &stage->view) == TUSS_OK &&
           stage_set_lod_error(stage, options->lod_error);
}

/* One distance serves the whole flight, whichever frames are drawn, so that shadows keep still. */
static bool fit_shadows(const Stage *stage) {
    const int steps = 64;
    const tuss_gltf_info *info = &stage->source.info;
    tuss_view_desc desc = tuss_view_get(stage->view);
    for (int step = 0; step <= steps && !stage->rig.is_own; step++) {
        tuss_camera camera;
        double frame = fmin(info->duration * FRAMES_A_SECOND, LAST_FRAME_LIMIT) * step / steps;
        if (!flight_camera(&stage->flight, stage->options, &stage->source, (uint32_t)fmax(frame, 0), &camera))
            return false;
        desc.shadows.distance = fmaxf(desc.shadows.distance, light_shadow_distance(stage->options, info, &camera));
    }
    return tuss_view_set(stage->view, &desc) == TUSS_OK;
}

void stage_unload(Stage *stage) {
    /* The last self-check may still be on its way. */
    if (stage->renderer && tuss_renderer_get_self_check(stage->renderer).frames > 0 &&
        tuss_device_wait(stage->device) == TUSS_OK)
        tuss_renderer_get_self_check(stage->renderer);
    rig_unload(&stage->rig);
    tuss_view_destroy(stage->view);
    source_unload(&stage->source);
    tuss_renderer_destroy(stage->renderer);
    tuss_scene_destroy(stage->scene);
    stage->view = NULL;
    stage->renderer = NULL;
    stage->scene = NULL;
}

bool stage_load(Stage *stage, bool data_outputs) {
    stage_unload(stage);
    if (!create_device(stage) || !create_renderer(stage, data_outputs))
        return false;
    stage->console->subject = stage->options->source;
    bool imported = source_import(stage->console, stage->options, &stage->source, stage->renderer);
    stage->console->subject = NULL;
    return imported && light_choose_sky(stage->console, stage->options, stage->renderer) &&
           light_bake_probes(stage->options, &stage->source, stage->renderer) && fit_shadows(stage) &&
           rig_load(stage->console, stage->options, &stage->source.info, stage->scene, &stage->view, &stage->rig) &&
           tuss_scene_commit(stage->scene) == TUSS_OK && tuss_device_wait(stage->device) == TUSS_OK;
}

bool stage_open(Stage *stage, bool data_outputs) {
    double start = seconds_now();
    console_hold(stage->console);
    bool loaded = source_open(stage->console, stage->options, &stage->source) &&
                  flight_plan(stage->console, stage->options, &stage->source, &stage->flight) &&
                  stage_load(stage, data_outputs);
    stage->load_seconds = seconds_now() - start;
    console_release(stage->console);
    return loaded;
}

void stage_close(Stage *stage) {
    stage_unload(stage);
    tuss_device_destroy(stage->device);
    tuss_disk_cache_destroy(stage->cache);
    source_close(&stage->source);
    rig_close(&stage->rig);
}

bool stage_set_lod_error(Stage *stage, double lod_error) {
    tuss_view_desc desc = tuss_view_get(stage->view);
    desc.lod_error = (float)lod_error > 0 ? (float)lod_error : TUSS_LOD_FULL_DETAIL;
    return tuss_view_set(stage->view, &desc) == TUSS_OK;
}

bool stage_pose(Stage *stage, double seconds, double pose_seconds) {
    return tuss_scene_set_time(stage->scene, seconds) == TUSS_OK && source_march(&stage->source, seconds) &&
           source_pose(&stage->source, pose_seconds) &&
           light_place_sun(stage->options, &stage->source, pose_seconds, stage->renderer);
}

bool stage_aim(Stage *stage, uint32_t frame, bool keep_history) {
    double seconds = (double)frame / FRAMES_A_SECOND;
    if (!stage_pose(stage, seconds, seconds))
        return false;
    if (stage->rig.is_own)
        return stage->rig.cameras || rig_scatter(&stage->rig, stage->options, &stage->source.info, frame);
    if (!keep_history)
        tuss_view_reset_history(stage->view);
    tuss_camera camera;
    return flight_camera(&stage->flight, stage->options, &stage->source, frame, &camera) &&
           tuss_view_set_camera(stage->view, &camera) == TUSS_OK;
}

bool stage_draw(Stage *stage, uint32_t frame, bool keep_history) {
    return stage_aim(stage, frame, keep_history) && tuss_renderer_draw(stage->renderer, &stage->view, 1) == TUSS_OK;
}

void *stage_read(Stage *stage, tuss_output output) {
    return stage_read_view(stage, stage->view, output);
}

void *stage_read_view(Stage *stage, const tuss_view *view, tuss_output output) {
    tuss_view_desc desc = tuss_view_get(view);
    size_t size = tuss_output_pixel_size(output) * desc.width * desc.height;
    void *pixels = malloc(size);
    if (!pixels)
        console_fail(stage->console, "out of memory for an image of %zu bytes", size);
    else if (tuss_renderer_read(stage->renderer, view, output, pixels, size) == TUSS_OK)
        return pixels;
    free(pixels);
    return NULL;
}
