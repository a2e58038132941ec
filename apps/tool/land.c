#include "tool/land.h"

#include <math.h>
#include <string.h>
#include <tussock/sky.h>

/* Of the haze, in metres: that of a clear day, and the most in lengths of the terrain. */
#define CLEAR_DAY 45000
#define HAZE_LENGTHS 3

bool land_open(Console *console, const Options *options, Land *land, tuss_gltf_info *info) {
    tuss_heightmap_desc desc = options->heightmap;
    desc.host = console->host;
    desc.asset_root = options->asset_root;
    if (tuss_heightmap_open(&desc, &land->heightmap) != TUSS_OK)
        return false;
    tuss_heightmap_info map = tuss_heightmap_get_info(land->heightmap);
    *info = (tuss_gltf_info){
        .scenes = 1,
        .bounds_min = {0, map.height_min, 0},
        .bounds_max = {map.spacing[0] * (map.width - 1), map.height_max, map.spacing[1] * (map.height - 1)}};
    return !options->photograph || tuss_drape_open(land->heightmap, options->photograph, &land->photograph) == TUSS_OK;
}

void land_close(Land *land) {
    tuss_drape_close(land->photograph);
    tuss_heightmap_close(land->heightmap);
}

bool land_import(const Land *land, const Options *options, tuss_renderer *renderer, tuss_terrain **terrain) {
    tuss_terrain_desc desc = tuss_heightmap_describe(land->heightmap);
    desc.photograph = tuss_drape_get(land->photograph);
    desc.patch_cells = options->patch_cells;
    desc.error_factor = (float)options->error_factor;
    return tuss_terrain_create(renderer, &desc, terrain) == TUSS_OK;
}

bool land_light(const tuss_heightmap *heightmap, tuss_renderer *renderer) {
    static const float low_sun[3] = {-0.83f, 0.31f, 0.46f};
    static const float warm[3] = {1.7f, 1.52f, 1.25f};
    tuss_heightmap_info map = tuss_heightmap_get_info(heightmap);
    double length = fmax(map.spacing[0] * map.width, map.spacing[1] * map.height);
    tuss_lighting lighting = tuss_renderer_get_lighting(renderer);
    for (int i = 0; i < 3; i++) {
        lighting.toward_sun[i] = low_sun[i];
        lighting.sun[i] = warm[i];
    }
    lighting.haze_distance = (float)fmin(HAZE_LENGTHS * length, fmax(CLEAR_DAY, length / HAZE_LENGTHS));
    return tuss_renderer_set_lighting(renderer, &lighting) == TUSS_OK;
}

bool land_add_sky(tuss_renderer *renderer) {
    if (tuss_renderer_get(renderer).plain || tuss_renderer_get_sky(renderer))
        return true;
    tuss_lighting lighting = tuss_renderer_get_lighting(renderer);
    tuss_sky_desc desc = {
        .haze_distance = lighting.haze_distance, .clouds = 0.3f, .ground_color = {0.1f, 0.13f, 0.06f}};
    memcpy(desc.toward_sun, lighting.toward_sun, sizeof desc.toward_sun);
    tuss_sky *sky;
    return tuss_sky_create(renderer, &desc, &sky) == TUSS_OK;
}
