/* Views that are culled together and drawn side by side. A frame draws its cascades on one canvas, and its cameras on
 * another. */
#ifndef RENDER_CANVAS_H
#define RENDER_CANVAS_H

#include "cull/culler.h"

#include <tussock/renderer.h>

typedef struct Canvas {
    Culler culler;
    bool is_depth_only; /* it shows what blocks light: see VIEW_IS_SHADOW */

    /* Whoever draws sets these. */
    ARRAY(CullView) views;
    uint32_t width, height;
    bool keeps_others; /* the images hold other views, which were drawn earlier in the frame */
    bool has_floor;    /* cascades are culled by the cameras that have just been drawn; see clusters/receivers.c */

    /* The back half makes it. The camera's canvas borrows the texture from the renderer's planes. */
    DepthSource depth;
} Canvas;

void canvas_create(tuss_renderer *renderer, Canvas *canvas, bool is_depth_only);
void canvas_destroy(tuss_renderer *renderer, Canvas *canvas);

/* Plans the passes, and settles the triangle budgets. With `untested`, every visibility test is off, and the views'
 * history is left alone. */
tuss_result canvas_begin(tuss_renderer *renderer, Canvas *canvas, bool untested);

/* Records them. Another canvas may be drawn between the two. */
void canvas_draw(tuss_renderer *renderer, Canvas *canvas);

#endif
