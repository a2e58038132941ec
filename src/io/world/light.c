/* The section "light". What it leaves out stays as the renderer has it. */
#include "io/world/section.h"

#include <math.h>

#define LIGHT NUMBERS(3, 0, 1e6), OR(NUMBER(0, 1e6))

static const Rule members[] = {
    {"toward_sun", "the direction in which the sun stands", NUMBERS(3, -LARGE, LARGE)},
    {"sun_azimuth", "in place of that, degrees clockwise from north, which is -Z", NUMBER(-360, 360)},
    {"sun_elevation", "and degrees above the horizon", NUMBER(-90, 90)},
    {"sun", "the sun's linear colour; 1 lights white to white", LIGHT},
    {"sky", "the ambient light from above", LIGHT},
    {"ground", "the ambient light from below", LIGHT},
    {"background", "the linear colour where nothing is", NUMBERS(3, 0, 1), OR(NUMBER(0, 1))},
    {"haze_distance", "metres in which haze gives 63% of the background's colour; 0 for none", NUMBER(0, LARGE)},
    {0},
};

typedef struct Light {
    json_t *object;
} Light;

static tuss_result read_light(const WorldReader *reader, json_t *value, void *state) {
    const JsonFile *file = &reader->file;
    const char *given;
    TRY(take_one_of(file, value, (const char *const[]){"toward_sun", "sun_azimuth", NULL}, &given));
    TRY(check_needs(file, value, "sun_azimuth", "sun_elevation"));
    TRY(check_needs(file, value, "sun_elevation", "sun_azimuth"));
    double toward[3];
    if (numbers_of(value, "toward_sun", 3, toward) && fabs(toward[0]) + fabs(toward[1]) + fabs(toward[2]) < SMALL)
        return REFUSE(file, MEMBER_OF(value, "toward_sun"), "is zero, and so no direction");
    ((Light *)state)->object = json_incref(value);
    return TUSS_OK;
}

static tuss_result import_light(tuss_world *world, tuss_renderer *renderer, void *state) {
    (void)world;
    const json_t *object = ((const Light *)state)->object;
    tuss_lighting lighting = tuss_renderer_get_lighting(renderer);
    if (has(object, "sun_azimuth")) {
        double azimuth = number_of(object, "sun_azimuth", 0) * RADIANS_A_DEGREE;
        double elevation = number_of(object, "sun_elevation", 0) * RADIANS_A_DEGREE;
        lighting.toward_sun[0] = (float)(cos(elevation) * sin(azimuth));
        lighting.toward_sun[1] = (float)sin(elevation);
        lighting.toward_sun[2] = (float)(-cos(elevation) * cos(azimuth));
    }
    floats_of(object, "toward_sun", 3, lighting.toward_sun);
    floats_of(object, "sun", 3, lighting.sun);
    floats_of(object, "sky", 3, lighting.sky);
    floats_of(object, "ground", 3, lighting.ground);
    floats_of(object, "background", 3, lighting.background);
    floats_of(object, "haze_distance", 1, &lighting.haze_distance);
    return tuss_renderer_set_lighting(renderer, &lighting);
}

static void close_light(const tuss_host *host, void *state) {
    (void)host;
    json_decref(((Light *)state)->object);
}

const Section light_section = {
    .rule = {"light", "the sun, the ambient light and the haze", OBJECT(members)},
    .state_size = sizeof(Light),
    .read = read_light,
    .import = import_light,
    .close = close_light,
};
