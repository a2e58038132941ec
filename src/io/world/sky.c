/* The section "sky". */
#include "io/world/section.h"

#include <math.h>
#include <tussock/panorama.h>

#define DEFAULT_HOURS 15
#define DEFAULT_LATITUDE 40
#define DEFAULT_DAY 106

static const Rule members[] = {
    {"panorama", "an equirectangular .hdr or .exr file, in place of the atmosphere", TEXT},
    {"time", "the solar time in hours at frame 0; default 15", NUMBER(0, 24)},
    {"time_speed", "how many hours pass in a second of animation; default 0", NUMBER(-1440, 1440)},
    {"latitude", "degrees north; default 40", NUMBER(-90, 90)},
    {"day", "of the year; default 106, in mid-April", NUMBER(1, 366)},
    {"dust", "times that of a clear day; default 1", NUMBER(0.1, 10)},
    {"clouds", "how much of the background they cover; default 0", NUMBER(0, 1)},
    {"ground_color", "linear, of the land below the horizon", NUMBERS(3, 0, 1), OR(NUMBER(0, 1))},
    {"heading", "degrees by which the sky is turned, clockwise from above", NUMBER(-360, 360)},
    {"exposure", "stops on top of the automatic exposure", NUMBER(-10, 10)},
    {"haze_distance", "metres in which haze hides 63% of a surface; default 25,000, and 0 for none", NUMBER(0, LARGE)},
    {"limit_band_2", "holds band 2 of the ambient light to 40% of band 1", SWITCH},
    {0},
};

typedef struct Sky {
    tuss_sky_desc desc;
    tuss_sky_time time;
} Sky;

static tuss_result read_panorama(const WorldReader *reader, json_t *object, tuss_panorama *panorama) {
    static const char *const atmosphere_keys[] = {"time", "time_speed", "latitude",    "day",
                                                  "dust", "clouds",     "ground_color"};
    for (size_t i = 0; i < COUNT_OF(atmosphere_keys); i++) {
        const char *given;
        TRY(take_one_of(&reader->file, object, (const char *const[]){"panorama", atmosphere_keys[i], NULL}, &given));
    }
    char path[PATH_CAPACITY];
    TRY(world_find_path(reader, MEMBER_OF(object, "panorama"), path));
    return tuss_panorama_load(&reader->world->host, path, panorama);
}

/* Cooper's formula. It is never quite 0, which on the equator would stand for the default. */
static float declination_on(double day) {
    return (float)((23.45 * sin(360 * RADIANS_A_DEGREE * (284 + day) / 365) + SMALL) * RADIANS_A_DEGREE);
}

static tuss_result read_sky(const WorldReader *reader, json_t *value, void *state) {
    Sky *sky = state;
    double haze_distance = number_of(value, "haze_distance", -1);
    sky->time = (tuss_sky_time){number_of(value, "time", DEFAULT_HOURS), number_of(value, "time_speed", 0)};
    sky->desc = (tuss_sky_desc){
        .heading = (float)(-number_of(value, "heading", 0) * RADIANS_A_DEGREE),
        .exposure = (float)number_of(value, "exposure", 0),
        .limits_band_2 = switch_of(value, "limit_band_2"),
        .haze_distance = haze_distance == 0  ? INFINITY
                         : haze_distance < 0 ? 0
                                             : (float)fmax(haze_distance, 1),
        .latitude = (float)(number_of(value, "latitude", DEFAULT_LATITUDE) * RADIANS_A_DEGREE),
        .declination = declination_on(number_of(value, "day", DEFAULT_DAY)),
        .dust = (float)number_of(value, "dust", 0),
        .clouds = (float)number_of(value, "clouds", 0),
    };
    if (floats_of(value, "ground_color", 3, sky->desc.ground_color))
        sky->desc.ground_color[0] =
            fmaxf(sky->desc.ground_color[0], (float)SMALL); /* so that black is not the default */
    return has(value, "panorama") ? read_panorama(reader, value, &sky->desc.panorama) : TUSS_OK;
}

/* The sky is the renderer's, and stays when the world is unloaded. */
static tuss_result import_sky(tuss_world *world, tuss_renderer *renderer, void *state) {
    (void)world;
    const Sky *read = state;
    tuss_sky *sky = tuss_renderer_get_sky(renderer);
    TRY(sky ? tuss_sky_set(sky, &read->desc) : tuss_sky_create(renderer, &read->desc, &sky));
    return tuss_sky_set_time(sky, read->time);
}

static void close_sky(const tuss_host *host, void *state) {
    tuss_panorama_free(host, &((Sky *)state)->desc.panorama);
}

const Section sky_section = {
    .rule = {"sky", "an atmosphere or a photograph, which takes the place of \"light\"", OBJECT(members)},
    .state_size = sizeof(Sky),
    .read = read_sky,
    .import = import_sky,
    .close = close_sky,
};
