/* A square map, centred on the origin, of what stands on the ground. The layout finds free land in it, and the ground's
 * texture gets its paving and its baked shade from it. */
#ifndef DEMOS_TOWN_PLOT_H
#define DEMOS_TOWN_PLOT_H

#include "demos/workshop.h"

/* A box under a roof that falls from `top` to `eaves`. */
typedef struct Footprint {
    float half_width, half_depth;
    float eaves, top;
    enum { RIDGE_ALONG_Z, RIDGE_ALONG_X, DOME } form;
} Footprint;

typedef struct Site {
    Footprint footprint;
    vec3s centre;
    float yaw;
} Site;

typedef struct PlotCell {
    float height;           /* metres */
    float crowding, paving; /* from 0 to 1 */
} PlotCell;

typedef struct Plot {
    PlotCell *cells; /* NULL if the workshop has failed */
    int side;        /* in cells */
    float half_width;
} Plot;

Plot plot_create(Workshop *workshop, float half_width, int side);
void plot_destroy(Plot *plot);

void plot_build(Plot *plot, Site site);
void plot_pave(Plot *plot, Site site);
bool plot_is_free(const Plot *plot, Site site);

/* Softens the paving and the shade around buildings. Nothing can be built afterwards. */
void plot_bake(Plot *plot);

/* Beyond the edge, an empty cell. */
PlotCell plot_at(const Plot *plot, vec3s point);

#endif
