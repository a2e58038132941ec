#include "tool/light.h"

#include <math.h>
#include <string.h>
#include <tussock/panorama.h>
#include <tussock/probes.h>

/* In metres, for a camera within a large scene. */
#define USUAL_SHADOW_DISTANCE 500
#define BARE_GROUND_SHADOW_DISTANCE 20000
#define LEAST_SHADOW_DISTANCE 1e-5

#define USUAL_CLOUDS 0.3f

/* From outside, shadows go this many times as far as the scene is away, which takes in all of one that is framed. */
#define GAPS_OF_SHADOW 5

bool light_choose_sky(Console *console, const Options *options, tuss_renderer *renderer) {
    tuss_sky *sky = tuss_renderer_get_sky(renderer);
    if (options->sky ? strcmp(options->sky, "none") == 0 : options->sun.has_color) {
        tuss_sky_destroy(sky);
        return true;
    }
    if (!options->sky && !options_have_time(options) && !(sky && options->sun.has_direction))
        return true;

    tuss_sky_desc desc = sky ? tuss_sky_get(sky) : (tuss_sky_desc){.clouds = USUAL_CLOUDS};
    if (options->sun.has_direction || options_have_time(options))
        memcpy(desc.toward_sun, options->sun.toward, sizeof desc.toward_sun);
    if (options->sky && strcmp(options->sky, "atmosphere") != 0) {
        desc.heading = 0;
        if (tuss_panorama_load(&console->host, options->sky, &desc.panorama) != TUSS_OK)
            return false;
    }
    tuss_result result = sky ? tuss_sky_set(sky, &desc) : tuss_sky_create(renderer, &desc, &sky);
    tuss_panorama_free(&console->host, &desc.panorama);
    if (result != TUSS_OK)
        return false;

    /* An hour without a speed stops the scene's clock. */
    tuss_sky_time time = isnan(options->hours) ? tuss_sky_get_time(sky) : (tuss_sky_time){options->hours};
    if (!isnan(options->hours_a_second))
        time.hours_a_second = options->hours_a_second;
    return tuss_sky_set_time(sky, time) == TUSS_OK;
}

/* The usual lighting height would be above a small scene's roofs. */
bool light_bake_probes(const Options *options, const Source *source, tuss_renderer *renderer) {
    const double *area = options->probe_area;
    bool bakes = (options->probe_spacing > 0 || area[0] != area[2]) && !options->plain && !options->no_probes;
    tuss_probes *probes = tuss_renderer_get_probes(renderer);
    if (bakes || options->no_probes)
        tuss_probes_destroy(probes);
    if (!bakes)
        return true;
    tuss_probes_desc desc = {.box = {{area[0], 0, area[1]}, {area[2], 0, area[3]}},
                             .spacing = (float)options->probe_spacing,
                             .height = options->probe_spacing > 0 && options->probe_spacing < 2
                                           ? (float)fmax(options->probe_spacing / 2, 1e-3)
                                           : 0,
                             .terrain = source->world ? tuss_world_get_terrain(source->world) : source->terrain};
    return tuss_probes_create(renderer, &desc, &probes) == TUSS_OK;
}

bool light_place_sun(const Options *options, const Source *source, double seconds, tuss_renderer *renderer) {
    tuss_lighting lighting = tuss_renderer_get_lighting(renderer);
    tuss_gltf_get_sun(source->gltf, seconds, &lighting);
    if (options->sun.has_direction)
        memcpy(lighting.toward_sun, options->sun.toward, sizeof lighting.toward_sun);
    if (options->sun.has_color)
        memcpy(lighting.sun, options->sun.color, sizeof lighting.sun);
    return tuss_renderer_set_lighting(renderer, &lighting) == TUSS_OK;
}

float light_shadow_distance(const Options *options, const tuss_gltf_info *info, const tuss_camera *camera) {
    if (options->shadow_distance > 0)
        return (float)options->shadow_distance;
    double gap = 0;
    double reach = 0; /* to the farthest corner */
    for (int i = 0; i < 3; i++) {
        double below = info->bounds_min[i] - camera->position[i];
        double above = camera->position[i] - info->bounds_max[i];
        gap = hypot(gap, fmax(fmax(below, above), 0));
        reach = hypot(reach, fmin(below, above));
    }
    /* The bounds are those at rest, and an orthographic camera's near plane may lie behind it. */
    double behind = fmax(-camera->near_plane, 0);
    reach *= info->moving_instances > 0 ? 2 : 1;
    double usual = info->instances > 0 ? USUAL_SHADOW_DISTANCE : BARE_GROUND_SHADOW_DISTANCE;
    double distance = fmin(reach, fmax(usual, GAPS_OF_SHADOW * gap));
    return (float)fmin(fmax(behind + distance, LEAST_SHADOW_DISTANCE), TUSS_WORLD_LIMIT);
}
