/* How the layers above the renderer take part in its frames. */
#ifndef RENDER_FEATURE_H
#define RENDER_FEATURE_H

#include "cull/culler.h"

#include <tussock/renderer.h>

/* Every member is optional. */
typedef struct Feature {
    /* A frame culls several times, with more than one culler: for cascades, for cameras, and with jitter. */
    Producer *producer;

    /* Uploads, and other work that comes before culling. tuss_renderer_verify calls it twice for one frame. */
    tuss_result (*begin_frame)(struct Feature *feature, tuss_renderer *renderer);

    /* For a feature that is still there when the renderer is destroyed. It calls renderer_remove_feature. */
    void (*destroy)(struct Feature *feature);
} Feature;

/* The feature stays in place until it is removed. */
tuss_result renderer_add_feature(tuss_renderer *renderer, Feature *feature);
void renderer_remove_feature(tuss_renderer *renderer, const Feature *feature);

#endif
