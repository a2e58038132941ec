/* Turns the images of a frame into those of tuss_output, one view after another. */
#ifndef SHARED_GATHER_H
#define SHARED_GATHER_H

#include "shared/packing.h"

#define GATHER_GROUP_SIZE 128u

/* The shader's variants. The first four are the values of tuss_output. */
#define GATHER_COLOR 0u
#define GATHER_DEPTH 1u
#define GATHER_NORMAL 2u
#define GATHER_ID 3u
#define GATHER_LINEAR_COLOR 4u /* fetching decodes the image's sRGB */

RECORD(GatherView) {
    uint x; /* its place in the frame's images */
    uint y;
    uint width;
    uint height;

    /* Rows that take a column, a row, a depth and 1 to a point of the view's space: its -z, and its w. The first
     * counts depth from 1, so that an orthographic view loses no precision to its far plane. */
    float4 distance;
    float4 divisor;

    uint first_pixel; /* counted through the frame's views */
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

/* A dispatch writes these of an output's words, counted likewise, from `target_at` on. */
RECORD(GatherParameters) {
    uint first_word;
    uint end_word;
    uint target_at;
    uint unused_0;
};

FUNCTION float gather_metres(GatherView view, uint column, uint row, float depth) {
    float distance = row_times_point(view.distance, make3(to_float(column), to_float(row), depth - 1.0f));
    float divisor = row_times_point(view.divisor, make3(to_float(column), to_float(row), depth));
    return depth > 0.0f ? distance / divisor : 0.0f;
}

FUNCTION float3 gather_normal(uint bits) {
    return bits == NO_DIRECTION ? make3(0.0f, 0.0f, 0.0f) : unpack_direction(bits);
}

#endif
