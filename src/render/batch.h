/* A batch's state, between batch.c, which draws, and gather.c, which converts and copies. */
#ifndef RENDER_BATCH_H
#define RENDER_BATCH_H

#include "render/renderer.h"

#include <tussock/batch.h>

enum { OUTPUT_COUNT = TUSS_OUTPUT_ID + 1 };

struct tuss_batch {
    tuss_renderer *renderer;
    uint32_t outputs;
    ARRAY(uint64_t) first_pixels;       /* of each view, and then their sum; empty if it holds nothing */
    uint64_t offsets[OUTPUT_COUNT + 1]; /* of each output's bytes, and then their sum */
    const char *pixels;                 /* once it has been waited for */

    /* The frame that was last gathered. */
    GpuTable views;
    uint64_t first_pixel, end_pixel;
    uint64_t device_frame;

    /* With compute, the GPU converts into the first, which is copied to the second. */
    GpuBuffer *converted, *readback;
    uint64_t download_frame; /* until it has finished, the two are in use */

    /* Without it, the part of each image that the views cover is copied, and the CPU converts it. */
    GpuRect area;
    GpuBuffer *planes[PLANE_COUNT];
    ARRAY(char) memory;
};

static inline bool batch_has(const tuss_batch *batch, int output) {
    return (batch->outputs & TUSS_OUTPUT_BIT(output)) != 0;
}

/* Makes room for `offsets`. */
tuss_result gather_reserve(tuss_batch *batch);

/* Starts to copy the batch's next views, which the renderer's last frame drew. */
tuss_result gather_start(tuss_batch *batch, const DrawnView *drawn, size_t count);

/* Waits for them all, and sets `pixels`. */
tuss_result gather_finish(tuss_batch *batch);

void gather_free(tuss_batch *batch);

#endif
