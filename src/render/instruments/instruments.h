/* The instruments' part in a frame. */
#ifndef RENDER_INSTRUMENTS_INSTRUMENTS_H
#define RENDER_INSTRUMENTS_INSTRUMENTS_H

#include "cull/inspect/inspect.h"
#include "render/canvas.h"

typedef struct Instruments {
    ARRAY(tuss_inspector *) inspectors;
    bool had_data; /* the renderer's own `data_outputs` */

    /* Of the frame that is being recorded. */
    ARRAY(tuss_view *) views;
    uint32_t variant; /* INSTRUMENTED or 0, for every shader that draws the cameras */
    bool counts_overdraw;
    const tuss_view *checked;

    Culler surveyor;
    GpuBuffer *outline_commands, *outlines;
    GpuTexture *overdraw_image; /* on draw lists */
    GpuBuffer *overdraw_buffer; /* on clusters */

    SelfCheck check;
    tuss_self_check check_sums;
    uint32_t frames_to_check;
} Instruments;

/* inspector.c */
void instruments_create(tuss_renderer *renderer);
void instruments_destroy(tuss_renderer *renderer);

/* frame.c */

/* Adds the frozen views after the host's. */
tuss_result instruments_add_views(tuss_renderer *renderer, tuss_view *const **views, size_t *count);

/* Around the drawing of the cameras. The second is called whatever has failed, and returns that failure. */
tuss_result instruments_begin(tuss_renderer *renderer, bool untested);
tuss_result instruments_end(tuss_renderer *renderer, bool untested, tuss_result result);

/* overlay.c: these turn a pass of the draw lists, and its draws, into ones that count overdraw. */
void overdraw_redirect_pass(const tuss_renderer *renderer, GpuPass *pass);
void overdraw_redirect_draw(GpuDraw *draw);

#endif
