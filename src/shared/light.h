/* The table of light: a Lighting, and after it the cascades of the views. It is read in vectors of 16 bytes. */
#ifndef SHARED_LIGHT_H
#define SHARED_LIGHT_H

#include "shared/lod.h"
#include "shared/sky.h"

/* Bits of the variant of every shader that lights a surface. */
#define LIGHT_HAS_SHADOWS 0x8000u
#define LIGHT_HAS_SKY 0x2000u
#define LIGHT_HAS_PROBES 0x1000u
#define LIGHT_PROBES_ARE_GIVEN 0x400u /* they were blended at the vertices, or for the instance */

RECORD(Lighting) {
    Ambient ambient; /* first, since the GPU may write it */
    Scenery scenery;

    float4 toward_sun; /* w is 1 if there is no tone mapping */
    float4 sun;
    float4 sky;
    float4 ground;
    float4 background; /* in w, the share of light that haze replaces in a metre */

    /* The image of all cascades; on the cluster path it is a buffer, with this address. */
    uint shadow_low;
    uint shadow_high;
    uint shadow_width;
    uint shadow_height;
};

/* A cascade gives way to the next in this outer share of its sphere's radius. */
#define CASCADE_BLEND 0.1f
#define CASCADE_VECTORS 6u

/* All is in its camera's world. */
RECORD(Cascade) {
    float4 sphere;         /* that its map covers */
    Affine map_from_world; /* to texels of the image of all cascades, and a depth */
    float texel;           /* these two are in metres */
    float error;           /* how far what casts may be from the true surface */
    uint unused_0;
    uint unused_1;
    float4 budget; /* in x, the factor on its error and its camera's; last, since the GPU may write it */
};

/* In pixels. A budget that asks for more has left most models at their coarsest, alike in camera and cascade, and a
 * higher lift would only take their shadows away. */
#define MOST_LIFTED_ERROR 16.0f

FUNCTION float4 cascade_budget(View camera, uint step) {
    return make4(smaller(budget_factor(step), larger(MOST_LIFTED_ERROR / camera.lod_error, 1.0f)), 0.0f, 0.0f, 0.0f);
}

RECORD(BudgetParameters) {
    uint view_count;
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

#endif
