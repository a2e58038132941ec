#include "tool/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DEMO_PREFIX "demo:"

static bool fail_unknown_demo(Console *console, const char *text) {
    char list[256] = "";
    for (const Demo *const *demo = demos; *demo; demo++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%sdemo:%s", *list ? ", " : "", (*demo)->name);
    return console_fail(console, "%s: no such demo; there are %s", text, list);
}

static bool open_demo(Console *console, const Options *options, Source *source) {
    const char *name = options->source + strlen(DEMO_PREFIX);
    size_t length = strcspn(name, ":");
    const Demo *demo = demo_find(name, length);
    if (!demo)
        return fail_unknown_demo(console, options->source);
    if (options->scene && strcmp(options->scene, "0") != 0)
        return console_fail(console, "--scene '%s': a demo has only the scene 0", options->scene);
    unsigned long long count = demo->default_count;
    if (name[length]) {
        const char *digits = name + length + 1;
        char *end;
        count = strtoull(digits, &end, 10);
        if (!isdigit((unsigned char)*digits) || *end || count < 1 || count > demo->count_limit)
            return console_fail(console, "%s: expected a count from 1 to %u", options->source, demo->count_limit);
    }
    source->demo = demo;
    source->demo_count = (uint32_t)count;
    source->info =
        (tuss_gltf_info){.scenes = 1, .animations = 1, .cameras = demo->camera_count, .duration = demo->duration};
    return true;
}

bool source_open(Console *console, const Options *options, Source *source) {
    *source = (Source){0};
    if (strncmp(options->source, DEMO_PREFIX, strlen(DEMO_PREFIX)) == 0)
        return open_demo(console, options, source);
    tuss_gltf_desc desc = {
        .host = console->host, .path = options->source, .asset_root = options->asset_root, .scene = options->scene};
    if (tuss_gltf_open(&desc, &source->gltf) != TUSS_OK)
        return false;
    source->info = tuss_gltf_get_info(source->gltf);
    return true;
}

void source_close(Source *source) {
    tuss_gltf_player_destroy(source->player);
    tuss_gltf_close(source->gltf);
}

bool source_import(Console *console, Source *source, tuss_renderer *renderer) {
    if (source->info.moving_instances > 0) {
        tuss_gltf_player_destroy(source->player);
        return tuss_gltf_import_with(source->gltf, renderer, &(tuss_gltf_import_desc){.player = &source->player}) ==
               TUSS_OK;
    }
    if (source->gltf)
        return tuss_gltf_import(source->gltf, renderer) == TUSS_OK;
    DemoTally tally;
    if (demo_build(source->demo, source->demo_count, &console->host, renderer, &tally) != TUSS_OK)
        return false;
    tuss_scene_info scene = tuss_scene_get_info(tuss_renderer_get_scene(renderer));
    tuss_gltf_info *info = &source->info;
    info->models = scene.models;
    info->instances = scene.instances;
    info->materials = tally.materials;
    info->textures = tally.textures;
    info->model_triangles = tally.model_triangles;
    info->instance_triangles = tally.instance_triangles;
    memcpy(info->bounds_min, scene.bounds_min, sizeof info->bounds_min);
    memcpy(info->bounds_max, scene.bounds_max, sizeof info->bounds_max);
    return true;
}

bool source_pose(Source *source, double seconds) {
    return !source->player || tuss_gltf_pose(source->player, 0, seconds) == TUSS_OK;
}

const char *source_camera_name(const Source *source, uint32_t index) {
    return source->gltf ? tuss_gltf_get_camera_name(source->gltf, index) : source->demo->cameras[index].name;
}

bool source_camera(const Source *source, uint32_t index, double seconds, tuss_camera *camera) {
    if (source->gltf)
        return tuss_gltf_get_camera(source->gltf, index, seconds, camera) == TUSS_OK;
    *camera = demo_camera(source->demo, index, seconds);
    return true;
}
