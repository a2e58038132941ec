/* What the sky hands to the shaders that light surfaces, and to its own. */
#ifndef SHARED_SKY_H
#define SHARED_SKY_H

#include "shared/harmonics.h"

#define SKY_TURN 6.2831853f

/* The sky's image holds it without the sun. Columns turn from -X through -Z and +X. Rows go up, at elevations that are
 * in proportion to their squared distance from the middle. After those rows comes a blurred copy, a quarter the size,
 * with one more column at each side. */
#define SKY_COLUMNS 128u
#define SKY_ROWS 64u
#define SKY_CELL_SIDE 4u
#define SKY_CELL_COLUMNS (SKY_COLUMNS / SKY_CELL_SIDE)
#define SKY_CELL_ROWS (SKY_ROWS / SKY_CELL_SIDE)
#define SKY_IMAGE_ROWS (SKY_ROWS + SKY_CELL_ROWS)

/* `up` runs from 0 at the nadir to 1 at the zenith. */
FUNCTION float sky_elevation(float up) {
    float signed_root = 2.0f * up - 1.0f;
    return signed_root * fabsf(signed_root) * (SKY_TURN / 4.0f);
}

FUNCTION float3 sky_direction(float across, float y) {
    float azimuth = SKY_TURN * (across - 0.5f);
    float level = sqrtf(larger(1.0f - y * y, 0.0f));
    return make3(level * cosf(azimuth), y, level * sinf(azimuth));
}

/* Henyey and Greenstein's phase function. */
FUNCTION float dust_phase(float cosine) {
    const float forward = 0.7f;
    float spread = 1.0f + forward * forward - 2.0f * forward * cosine;
    return (1.0f - forward * forward) / (2.0f * SKY_TURN * spread * sqrtf(spread));
}

/* Radiance. */
RECORD(Ambient) {
    ColorHarmonics all;
    ColorHarmonics upper; /* the upper half and its mirror image, so that it has no edge at the horizon */
};

/* What the background shows beside the sky's image. */
RECORD(Scenery) {
    float4 toward_sun; /* the moon is opposite */
    float4 sun_disc;
    float4 moon_disc;   /* in w, the brightness of the stars */
    float4 pole;        /* that they turn around */
    float4 cloud_light; /* from the sun or the moon; in w, the clouds' cover */
    float4 haze;        /* the share of each colour that a metre of air at y = 0 replaces */

    float cloud_drift;     /* in repeats of their pattern */
    float panorama_turns;  /* about +Y */
    float panorama_texels; /* to a radian; 0 if there is no panorama */
    uint unused_0;

    /* These change the picture of the sky, and not its light. */
    float4 shown_gain;
    float shown_compression;
    float shown_saturation;
    uint unused_1;
    uint unused_2;
};

#endif
