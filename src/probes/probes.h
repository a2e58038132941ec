/* A set of probes, and the parts of a bake: survey.c looks at the ground, exposure.c at the sky, and bake.c makes
 * probes of what they find. */
#ifndef PROBES_PROBES_H
#define PROBES_PROBES_H

#include "probes/gather.h"
#include "render/renderer.h"

#include <tussock/probes.h>

/* The ground of a column that has none. No point is near it. */
#define NO_GROUND 1e30f

struct tuss_probes {
    Feature feature;
    tuss_renderer *renderer;
    tuss_probes_desc desc; /* with its defaults filled in, and without the placed */
    double origin[3];
    ProbeField field;
    uint32_t grid_count, count;
    float4 *homes;  /* of the placed, before pushing */
    GpuTable table; /* of float4 */
};

static inline const Probe *probes_at(const tuss_probes *probes, uint32_t index) {
    return (const Probe *)((const float4 *)probes->table.records + PROBES_AT) + index;
}

/* A probe while it is baked. */
typedef struct Sprout {
    Probe probe;
    uint32_t index;
    Roofs roofs;    /* of its column */
    float3 way_out; /* from fit_push */
} Sprout;

/* Probes that are near enough to share their maps. */
typedef struct Tile {
    Sprout *sprouts;
    size_t count;
    float3 center, extent; /* of the box around them; the extent is half of each side */
    float radius;          /* the greatest of theirs */
    float texel;           /* in metres */
} Tile;

enum { MAX_MAPS = 64 };

/* What a bake borrows while it lasts. */
typedef struct Oven {
    tuss_probes *probes;
    tuss_renderer *renderer;
    uint32_t image_side; /* the most that a canvas may have */
    Canvas canvas;
    tuss_view *views[MAX_MAPS];
    GpuBuffer *points, *maps, *sums, *readback;
    ARRAY(float4) vectors; /* the points on their way to the GPU, and the sums on their way back */
    uint64_t done, total;  /* probes times directions */
} Oven;

/* oven.c */

void oven_open(Oven *oven, tuss_probes *probes);
void oven_close(Oven *oven);

/* A parallel view from a direction, `texel` metres to a pixel. It shows all from `behind` metres past `center` to far
 * toward that direction. */
typedef struct Glance {
    float3 center, toward;
    float3 across; /* along its rows: a unit vector, at right angles to `toward` */
    uint32_t width, height;
    float texel, behind;
    bool shows_all; /* and not only what casts shadows, which the ground need not */
} Glance;

/* Aims one of the oven's views, and describes it as if it were alone in its image. */
tuss_result oven_aim(Oven *oven, size_t view, Glance glance, SkyMap *map);
/* Records the drawing of the canvas's views. */
tuss_result oven_draw(Oven *oven);
/* Waits for the canvas's depths, which last until the oven's next use. */
tuss_result oven_read_depths(Oven *oven, const float **depths);

/* survey.c: both look straight down or up at a tile. */

/* Sets the ground and the roofs of each sprout, which stands for its column, and raises `tallest` to what stands there.
 */
tuss_result survey_ground(Oven *oven, const Tile *tile, float *tallest);
tuss_result survey_colors(Oven *oven, const Tile *tile);

/* exposure.c */

/* How many probes a tile may have. */
size_t exposure_limit(const Oven *oven);
/* The side in texels that its maps need. */
double exposure_map_side(const Tile *tile);
uint32_t exposure_taps(uint32_t directions);
/* Leaves SUM_VECTORS for each of its probes in the oven's vectors. */
tuss_result expose_tile(Oven *oven, const Tile *tile, uint32_t directions);

/* ground_map.c */

/* Of the grid's columns and rows. */
typedef struct GridArea {
    uint32_t first_column, first_row, end_column, end_row;
} GridArea;

/* Brings the map up to date, after the probes of an area have changed. */
void ground_map_update(tuss_probes *probes, GridArea changed);

/* bake.c */

/* Finds how many layers the grid needs, before there is a table. */
tuss_result bake_count_layers(tuss_probes *probes, uint32_t *layers);
tuss_result bake_box(tuss_probes *probes, const tuss_world_box *box);

#endif
