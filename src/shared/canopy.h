/* A map of how much sky the crowns of trees hide from what is under them. It is a CanopyMap, and then a word a texel.
 */
#ifndef SHARED_CANOPY_H
#define SHARED_CANOPY_H

#include "shared/view.h"

/* A bit of the variant of every shader that lights a surface. */
#define LIGHT_HAS_CANOPY 0x4000u

#define CANOPY_FIRST_WORD 8u

/* A texel is the share of the sky that is hidden | the crowns' depth << 8 | their top << 14. Both count these. */
#define CANOPY_DEPTH_STEP 0.5f
#define CANOPY_TOP_STEP 0.125f

RECORD(CanopyMap) {
    int grid_x; /* the first texel's corner, at a top of 0 */
    int grid_y;
    int grid_z;
    float texels_a_metre;
    uint columns; /* at least 2 each */
    uint rows;
    uint unused_0;
    uint unused_1;
};

FUNCTION uint canopy_pack(float shade, float top, float depth) {
    return to_uint(smaller(shade, 1.0f) * 255.0f + 0.5f) |
           to_uint(smaller(depth / CANOPY_DEPTH_STEP + 0.5f, 63.0f)) << 8 |
           to_uint(smaller(larger(top / CANOPY_TOP_STEP, 0.0f), 262143.0f)) << 14;
}

/* The shade is whole below the crowns, and gone at their top. */
FUNCTION float canopy_shade(uint texel, float height) {
    float below = to_float(texel >> 14) * CANOPY_TOP_STEP - height;
    float depth = larger(to_float(texel >> 8 & 63u), 1.0f) * CANOPY_DEPTH_STEP;
    return to_float(texel & 255u) * (1.0f / 255.0f) * smaller(larger(below / depth, 0.0f), 1.0f);
}

#endif
