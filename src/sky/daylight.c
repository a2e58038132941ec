/* The sun, the moon and the exposure at an hour of the day.
 *
 * The moon is opposite the sun, so all but their direction follows from the sun's elevation. */
#include "sky/sky.h"

#include <string.h>

/* Photographs show a sky brighter than it is beside sunlit ground, and a moonlit one darker. */
#define SUN_SCATTER 1.75f
#define MOON_SCATTER 0.8f

/* Ten times the true share, so that the moon takes over while twilight still has its colours. */
#define MOON_SHARE 2.5e-5f

#define CLOUD_HEIGHT 3000.0f
#define DEGREES_A_RADIAN (360 / SKY_TURN)

/* From north, east and up, turned by the heading. */
static float3 from_compass(const tuss_sky_desc *desc, double north, double east, double up) {
    double cosine = cos((double)desc->heading);
    double sine = sin((double)desc->heading);
    return make3((float)(east * cosine - north * sine), (float)up, (float)(-north * cosine - east * sine));
}

static float3 find_sun(const tuss_sky_desc *desc, double hours) {
    const float *given = desc->toward_sun;
    double length = hypot(hypot((double)given[0], (double)given[1]), (double)given[2]);
    if (length > 0)
        return make3((float)(given[0] / length), (float)(given[1] / length), (float)(given[2] / length));
    double latitude = desc->latitude;
    double angle = (hours - 12) / 24 * SKY_TURN;
    double along_pole = sin((double)desc->declination);
    double across = cos((double)desc->declination);
    return from_compass(desc, cos(latitude) * along_pole - sin(latitude) * across * cos(angle), -across * sin(angle),
                        sin(latitude) * along_pole + cos(latitude) * across * cos(angle));
}

/* What a white, level surface is exposed to. It never rises as the sun sinks, so no hour is a dip. */
static float level_brightness(float degrees) {
    static const struct {
        float degrees, brightness;
    } curve[] = {{-90, 0.13f}, {-13, 0.13f}, {-9, 0.15f}, {-5, 0.255f}, {0, 0.31f}, {6, 0.39f},
                 {15, 0.63f},  {30, 1.02f},  {45, 1.34f}, {60, 1.56f},  {90, 1.72f}};
    size_t i = 1;
    while (i + 1 < COUNT_OF(curve) && curve[i].degrees < degrees)
        i++;
    float share = (degrees - curve[i - 1].degrees) / (curve[i].degrees - curve[i - 1].degrees);
    return curve[i - 1].brightness + (curve[i].brightness - curve[i - 1].brightness) * share;
}

/* The factors that expose a level surface's light. Like the eye, they take out all of a green or purple cast and some
 * of a warm or cool one, and they leave the night blue. */
static float3 expose(float3 level_light, float degrees, float stops) {
    const float night_coolness = 0.75f;
    float coolness = smaller(0.7f * logf(level_light.z / level_light.x) + 0.25f * smooth_step(3, -2, degrees), 1);
    coolness += (night_coolness - coolness) * smooth_step(-7, -12, degrees);
    float3 wanted = make3(expf(-coolness / 2), 0.96f, expf(coolness / 2));
    wanted = scale3(wanted, level_brightness(degrees) * exp2f(stops) / luminance_of(wanted));
    return make3(wanted.x / level_light.x, wanted.y / level_light.y, wanted.z / level_light.z);
}

/* `moon` is its direct light, and `gain` the exposure. */
static Scenery describe_scenery(const tuss_sky *sky, float3 toward_sun, float3 moon, float3 gain) {
    const Atmosphere *air = sky->atmosphere;
    const tuss_sky_desc *desc = &sky->desc;
    float y = clamped(toward_sun.y, -1, 1);
    float degrees = asinf(y) * DEGREES_A_RADIAN;
    float night = smooth_step(-5, -13, degrees) * exp2f(desc->exposure);
    float twilight = smooth_step(4, -2, degrees) * smooth_step(-14, -7, degrees);
    /* As the sun goes, the sky must give all the light, and would look brighter than by day. */
    float sunset_glare = larger(luminance_of(load_float3(sky->light.lighting.sky)) / exp2f(desc->exposure) / 0.25f, 1);
    /* Later, the last glow lies along the horizon. It gives a level surface little, so exposure would bring it up. */
    float afterglow = smooth_step(-5.5f, -7.5f, degrees) * smooth_step(-13, -8, degrees);
    float3 moonlight = mul3(atmosphere_direct_light(air, 0, larger(-y, 0.1f)), gain);
    float3 on_clouds =
        add3(scale3(atmosphere_direct_light(air, CLOUD_HEIGHT, y), 0.3f + 0.7f * smooth_step(0, 15, degrees)),
             scale3(moon, 0.2f));
    return (Scenery){
        .toward_sun = extend(toward_sun, 0),
        .sun_disc = scale4(extend(mul3(atmosphere_direct_light(air, 0, larger(y, 0.005f)), gain), 0),
                           smooth_step(-1.5f, 0, degrees)),
        .moon_disc = extend(scale3(moonlight, (0.3f + 0.9f * night) / luminance_of(moonlight)), night),
        .pole = extend(from_compass(desc, cos((double)desc->latitude), 0, sin((double)desc->latitude)), 0),
        .cloud_light = extend(mul3(on_clouds, gain), desc->clouds),
        .shown_gain =
            scale4(make4(1 + 0.1f * twilight, 1 - 0.1f * twilight, 1, 0),
                   (1.45f - 0.3f * smooth_step(25, 2, degrees) - 0.17f * twilight - 0.14f * afterglow) / sunset_glare),
        .shown_compression = 0.75f - 0.4f * twilight,
        .shown_saturation = 1 + 0.4f * twilight,
    };
}

void daylight_describe(tuss_sky *sky) {
    const Atmosphere *air = sky->atmosphere;
    const tuss_sky_desc *desc = &sky->desc;
    float3 toward_sun = find_sun(desc, sky->hours);
    float y = clamped(toward_sun.y, -1, 1);
    float degrees = asinf(y) * DEGREES_A_RADIAN;

    /* Both are dark where one hands the shadows to the other. */
    bool is_day = y > 0;
    float3 direct = atmosphere_direct_light(air, 0, fabsf(y));
    if (is_day)
        direct = scale3(direct, smooth_step(0, 1.5f, degrees));
    else /* a low moon's red would look like a second sunset */
        direct = scale3(make3(0.9f, 1, 1.2f), luminance_of(direct) * MOON_SHARE * smooth_step(-5, -35, degrees));
    float3 scattered = add3(scale3(atmosphere_level_light(air, y), SUN_SCATTER),
                            scale3(atmosphere_level_light(air, -y), MOON_SCATTER * MOON_SHARE));
    float3 level_light = add3(scale3(direct, fabsf(y)), scattered);
    float3 gain = expose(level_light, degrees, desc->exposure);

    float4 *slice = sky->vectors + SLICE_AT;
    memset(slice, 0, sizeof *slice * SLICE_POINTS * SLICE_TERMS);
    atmosphere_add_slice(air, y, scale3(gain, SUN_SCATTER), false, slice);
    atmosphere_add_slice(air, -y, scale3(gain, MOON_SCATTER * MOON_SHARE), true, slice);
    float3 ground = mul3(mul3(level_light, gain), load_float3(desc->ground_color));
    sky->vectors[TOWARD_SUN_AT] = extend(toward_sun, 0);
    sky->vectors[GROUND_AT] = extend(ground, 0);

    tuss_lighting *lighting = &sky->light.lighting;
    store_float3(scale3(toward_sun, is_day ? 1 : -1), lighting->toward_sun);
    store_float3(mul3(direct, gain), lighting->sun);
    store_float3(mul3(scattered, gain), lighting->sky);
    store_float3(ground, lighting->ground);
    sky->light.scenery = describe_scenery(sky, toward_sun, scale3(direct, is_day ? 0 : 1), gain);
}
