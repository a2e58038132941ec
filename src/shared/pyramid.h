/* The layout of a view's depth pyramid. A texel of level n holds the farthest depth of a square of 2^(n + 1) pixels,
 * cut off at the view's edges. Level 0 lies at the view's corner of the image, and the others in a column beside it. */
#ifndef SHARED_PYRAMID_H
#define SHARED_PYRAMID_H

#include "shared/language.h"

/* A test reads at most this many texels a side. */
#define PYRAMID_WINDOW 8u

/* Each dispatch makes this many levels, from tiles of 2^this source texels a side. */
#define PYRAMID_STEP_LEVELS 5u

/* The variant of the first dispatch, if any view's pyramid_shift is not 0. */
#define PYRAMID_IS_CAPPED 1u

/* Texels along a side of `pixels` pixels. */
FUNCTION uint pyramid_side(uint pixels, uint level) {
    return ((pixels - 1u) >> (level + 1u)) + 1u;
}

FUNCTION uint pyramid_level_x(uint width, uint level) {
    return level == 0u ? 0u : pyramid_side(width, 0u);
}

/* Each level gets one spare row, since its height is rounded up. */
FUNCTION uint pyramid_level_y(uint height, uint level) {
    uint rows = pyramid_side(height, 0u);
    return level == 0u ? 0u : rows - (rows >> (level - 1u)) + level - 1u;
}

/* The finest level on which any two pixels that are `span` apart fit in one window. */
FUNCTION uint pyramid_level_for(uint span) {
    uint level = 0u;
    while (span > (PYRAMID_WINDOW - 1u) << (level + 1u))
        level++;
    return level;
}

FUNCTION uint pyramid_top_level(uint width, uint height) {
    return pyramid_level_for((width > height ? width : height) - 1u);
}

RECORD(PyramidParameters) {
    uint buffer_low; /* the address of a buffer of depths, if that is the source */
    uint buffer_high;
    uint buffer_pitch;
    uint first_level;

    uint first_view;
    uint sample_count; /* these three are of a host's image */
    uint is_forward;
    float rounding;
};

#endif
