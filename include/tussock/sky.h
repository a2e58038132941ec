/* A sky lights a renderer's scene, and is its background, its haze and what its surfaces reflect. It is an atmosphere
 * with a sun and a full moon, or a photograph. While it exists, it takes the place of the renderer's tuss_lighting.
 *
 * North is -Z and east is +X. */
#ifndef TUSSOCK_SKY_H
#define TUSSOCK_SKY_H

#include <tussock/renderer.h>

#define TUSS_PANORAMA_SIDE_LIMIT 16384

typedef struct tuss_sky tuss_sky;

/* An equirectangular picture. Its top row looks up, and its middle column toward +X. A value of 1 everywhere gives a
 * white surface a brightness of 1. What is negative or NaN counts as 0. */
typedef struct tuss_panorama {
    const float *pixels; /* linear red, green and blue */
    uint32_t width, height;
} tuss_panorama;

typedef struct tuss_sky_desc {
    tuss_panorama panorama; /* without pixels, the sky is an atmosphere */
    float heading;          /* turns the sky about +Y */
    float exposure;         /* in stops, on top of the automatic exposure */
    bool limits_band_2;     /* to 40% of band 1; it erases true light where band 1 is near zero */

    /* Metres in which air at y = 0 hides 63% of a surface; default 25,000, and infinity for no haze. */
    float haze_distance;

    /* The rest is for an atmosphere. If the first two are both 0, it is mid-April at 40 degrees north. */
    float latitude;
    float declination;     /* of the sun: from -0.41 in December to 0.41 in June */
    float toward_sun[3];   /* unless it is all zero, the sun stands here at every hour */
    float dust;            /* from 0.1 to 10 times that of a clear day; default 1 */
    float clouds;          /* from 0 to 1: how much of the background they cover; they cast no shade */
    float ground_color[3]; /* of the land below the horizon; all zero means that of dry grass */
} tuss_sky_desc;

/* A renderer has at most one sky, and destroys it with itself. `desc` may be NULL, and its pixels are not kept. An
 * atmosphere starts at 15:00. */
TUSS_API tuss_result tuss_sky_create(tuss_renderer *renderer, const tuss_sky_desc *desc, tuss_sky **sky);
TUSS_API void tuss_sky_destroy(tuss_sky *sky);

/* NULL if it has none. */
TUSS_API tuss_sky *tuss_renderer_get_sky(const tuss_renderer *renderer);

/* The settings in force, but without the panorama. */
TUSS_API tuss_sky_desc tuss_sky_get(const tuss_sky *sky);

/* Replaces all settings but the time. The ambient light eases from the old sky to the new. */
TUSS_API tuss_result tuss_sky_set(tuss_sky *sky, const tuss_sky_desc *desc);

/* The solar time is `hours` + `hours_a_second` * the scene's time, and 12 is noon. */
typedef struct tuss_sky_time {
    double hours, hours_a_second;
} tuss_sky_time;

/* The ambient light eases after the time. It snaps in a frame of stills, when the sun jumps by more than an hour,
 * and when the scene's time stands still, goes back, or jumps by more than a second. */
TUSS_API tuss_result tuss_sky_set_time(tuss_sky *sky, tuss_sky_time time);
TUSS_API tuss_sky_time tuss_sky_get_time(const tuss_sky *sky);

/* A sky's light as surfaces get it, after exposure. */
typedef struct tuss_sky_light {
    double hours;        /* from 0 to 24 */
    float toward_sun[3]; /* the directional light, which at night is the moon */
    float sun[3];

    /* All other light, as red, green and blue radiance in orthonormal spherical harmonics. The functions are in
     * proportion to 1, x, y, z, yz, zx, xy, 3yy - 1 and xx - zz. */
    float ambient[9][3];
} tuss_sky_light;

/* At the scene's present time. It waits for the GPU, so it is not a call for each frame. */
TUSS_API tuss_result tuss_sky_get_light(tuss_sky *sky, tuss_sky_light *light);

#endif
