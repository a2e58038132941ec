#include "tool/source.h"

#include <ctype.h>
#include <math.h>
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

static bool open_world(Console *console, const Options *options, Source *source) {
    tuss_world_desc desc = {.host = console->host,
                            .path = options->source,
                            .asset_root = options->asset_root,
                            .patch_cells = options->patch_cells,
                            .error_factor = (float)options->error_factor};
    if (tuss_world_open(&desc, &source->world) != TUSS_OK)
        return false;
    source->info = tuss_world_get_info(source->world);
    return true;
}

static bool open_gltf(Console *console, const Options *options, Source *source) {
    tuss_gltf_desc desc = {
        .host = console->host, .path = options->source, .asset_root = options->asset_root, .scene = options->scene};
    if (tuss_gltf_open(&desc, &source->gltf) != TUSS_OK)
        return false;
    source->info = tuss_gltf_get_info(source->gltf);
    source->loops = options->clip != NULL;
    if (options->clip && tuss_gltf_find_animation(source->gltf, options->clip, &source->clip) != TUSS_OK)
        return false;
    source->info.duration = tuss_gltf_get_animation(source->gltf, source->clip).duration;
    return true;
}

static bool open_any(Console *console, const Options *options, Source *source) {
    if (strncmp(options->source, DEMO_PREFIX, strlen(DEMO_PREFIX)) == 0)
        return open_demo(console, options, source);
    bool is_world = has_extension(options->source, ".json");
    if (!is_world && !options->heightmap.paths)
        return open_gltf(console, options, source);
    if (options->scene)
        return console_fail(console, "--scene '%s': only a glTF file has scenes", options->scene);
    return is_world ? open_world(console, options, source) : land_open(console, options, &source->land, &source->info);
}

bool source_open(Console *console, const Options *options, Source *source) {
    *source = (Source){0};
    if (!open_any(console, options, source))
        return false;
    if (options->clip && !source->gltf)
        return console_fail(console, "--clip '%s': only a glTF file has clips to choose from", options->clip);
    tuss_gltf_info *info = &source->info;
    source->has_tour = info->cameras == 0 && (source->demo || source_heightmap(source));
    if (source->has_tour) {
        info->cameras = TOUR_CAMERAS;
        info->animations = 1;
        info->duration = DEMO_FLIGHT_SECONDS;
    }
    return true;
}

void source_unload(Source *source) {
    tuss_world_unload(source->world);
    tuss_terrain_destroy(source->terrain);
    source->terrain = NULL;
    source->tour.terrain = NULL;
    free(source->demo_state);
    source->demo_state = NULL;
}

void source_close(Source *source) {
    tuss_world_close(source->world);
    land_close(&source->land);
    tuss_gltf_player_destroy(source->player);
    tuss_gltf_close(source->gltf);
}

static bool import_gltf(Source *source, tuss_renderer *renderer) {
    if (source->info.moving_instances > 0) {
        tuss_gltf_player_destroy(source->player);
        return tuss_gltf_import_with(source->gltf, renderer, &(tuss_gltf_import_desc){.player = &source->player}) ==
               TUSS_OK;
    }
    return tuss_gltf_import(source->gltf, renderer) == TUSS_OK;
}

static bool import_demo(Console *console, const Options *options, Source *source, tuss_renderer *renderer) {
    DemoSettings settings = {options->patch_cells, (float)options->error_factor};
    DemoTally tally;
    tuss_result result = demo_build(source->demo, source->demo_count, settings, &console->host, renderer, &tally);
    source->terrain = tally.terrain;
    source->demo_state = tally.state;
    if (result != TUSS_OK)
        return false;
    tuss_scene_info scene = tuss_scene_get_info(tuss_renderer_get_scene(renderer));
    tuss_gltf_info *info = &source->info;
    info->models = scene.models;
    info->instances = scene.instances + tally.units;
    info->materials = tally.materials;
    info->textures = tally.textures;
    info->model_triangles = tally.model_triangles;
    info->instance_triangles = tally.instance_triangles;
    memcpy(info->bounds_min, scene.bounds_min, sizeof info->bounds_min);
    memcpy(info->bounds_max, scene.bounds_max, sizeof info->bounds_max);
    for (int i = 0; i < 3 && source->terrain; i++) {
        tuss_terrain_info ground = tuss_terrain_get_info(source->terrain);
        info->bounds_min[i] = fmin(ground.bounds_min[i], scene.instances ? scene.bounds_min[i] : INFINITY);
        info->bounds_max[i] = fmax(ground.bounds_max[i], scene.instances ? scene.bounds_max[i] : -INFINITY);
    }
    return true;
}

/* A world that says nothing of the light is lit as a heightmap is. */
static bool import_ground(const Options *options, Source *source, tuss_renderer *renderer) {
    if (!land_light(source_heightmap(source), renderer))
        return false;
    if (!source->world)
        return land_import(&source->land, options, renderer, &source->terrain) && land_add_sky(renderer);
    return tuss_world_import(source->world, renderer) == TUSS_OK &&
           (tuss_world_has_section(source->world, "light") || land_add_sky(renderer));
}

static bool import_any(Console *console, const Options *options, Source *source, tuss_renderer *renderer) {
    if (source_heightmap(source))
        return import_ground(options, source, renderer);
    if (source->world)
        return tuss_world_import(source->world, renderer) == TUSS_OK;
    return source->gltf ? import_gltf(source, renderer) : import_demo(console, options, source, renderer);
}

bool source_import(Console *console, const Options *options, Source *source, tuss_renderer *renderer) {
    if (!import_any(console, options, source, renderer))
        return false;
    if (source->has_tour)
        source->tour = tour_plan(source->world ? tuss_world_get_terrain(source->world) : source->terrain,
                                 tuss_renderer_get_lighting(renderer).toward_sun);
    return true;
}

const tuss_heightmap *source_heightmap(const Source *source) {
    return source->world ? tuss_world_get_heightmap(source->world) : source->land.heightmap;
}

tuss_gltf_origin source_find_origin(const Source *source, uint32_t id) {
    return source->world ? tuss_world_find_origin(source->world, id) : tuss_gltf_find_origin(source->gltf, id);
}

bool source_march(Source *source, double seconds) {
    if (source->world)
        return tuss_world_pose(source->world, seconds) == TUSS_OK;
    return !source->demo_state || source->demo->move(source->demo_state, seconds) == TUSS_OK;
}

bool source_pose(Source *source, double seconds) {
    if (source->loops && seconds > source->info.duration && source->info.duration > 0)
        seconds = fmod(seconds, source->info.duration);
    return !source->player || tuss_gltf_pose(source->player, source->clip, seconds) == TUSS_OK;
}

static tuss_named_camera world_camera(const Source *source, uint32_t index, double seconds) {
    tuss_named_camera camera = {0};
    if (source->world && !source->has_tour)
        tuss_world_get_camera(source->world, index, seconds, &camera);
    return camera;
}

void source_camera_size(const Source *source, uint32_t index, uint32_t size[2]) {
    tuss_named_camera camera = world_camera(source, index, 0);
    size[0] = camera.width ? camera.width : size[0];
    size[1] = camera.height ? camera.height : size[1];
}

const char *source_camera_name(const Source *source, uint32_t index) {
    if (source->has_tour)
        return tour_names[index];
    if (source->world)
        return world_camera(source, index, 0).name;
    return source->gltf ? tuss_gltf_get_camera_name(source->gltf, index) : source->demo->cameras[index].name;
}

bool source_camera(const Source *source, uint32_t index, double seconds, tuss_camera *camera) {
    if (source->gltf)
        return tuss_gltf_get_camera(source->gltf, index, seconds, camera) == TUSS_OK;
    if (source->has_tour)
        *camera = tour_camera(&source->tour, index, seconds);
    else if (source->world)
        *camera = world_camera(source, index, seconds).camera;
    else
        *camera = demo_camera(source->demo, index, seconds);
    return true;
}
