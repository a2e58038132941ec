#include "tool/quality.h"

#include <math.h>
#include <stdlib.h>

typedef struct Surface {
    float *depths, *normals;
} Surface;

static bool capture(Stage *stage, uint32_t frame, double lod_error, Surface *surface) {
    if (!stage_set_lod_error(stage, lod_error) || !stage_draw(stage, frame, false))
        return false;
    surface->depths = stage_read(stage, TUSS_OUTPUT_DEPTH);
    surface->normals = surface->depths ? stage_read(stage, TUSS_OUTPUT_NORMAL) : NULL;
    return surface->normals != NULL;
}

/* For unit vectors. Unlike acos, this form is exact near 0. */
static double angle_between(const float a[3], const float b[3]) {
    double apart = 0;
    double together = 0;
    for (int i = 0; i < 3; i++) {
        apart += pow((double)a[i] - b[i], 2);
        together += pow((double)a[i] + b[i], 2);
    }
    return 2 * atan2(sqrt(apart), sqrt(together));
}

static Quality compare(const Surface *coarse, const Surface *fine, size_t pixels) {
    double moved = 0;
    double stayed = 0;
    double angles = 0;
    for (size_t i = 0; i < pixels; i++) {
        if (fabsf(coarse->depths[i] - fine->depths[i]) > 0.01f * fabsf(fine->depths[i])) {
            moved++;
        } else if (fine->depths[i] != 0) {
            stayed++;
            angles += angle_between(coarse->normals + 3 * i, fine->normals + 3 * i);
        }
    }
    return (Quality){100 * moved / fmax(moved + stayed, 1), angles / fmax(stayed, 1) * 180 / M_PI};
}

bool quality_measure(Stage *stage, uint32_t frame, Quality *quality) {
    const Options *options = stage->options;
    Surface coarse = {0};
    Surface fine = {0};
    bool captured =
        capture(stage, frame, options->lod_error, &coarse) && capture(stage, frame, options->lod_error / 8, &fine);
    if (captured)
        *quality =
            compare(&coarse, &fine, (size_t)tuss_view_get(stage->view).width * tuss_view_get(stage->view).height);
    free(coarse.depths);
    free(coarse.normals);
    free(fine.depths);
    free(fine.normals);
    return captured;
}
