/* Light probes: points that know how much sky they see in each direction, and the colour of the ground below. Surfaces
 * near them get only that share of the ambient light, and the ground's bounce in place of the rest. One bake serves
 * every hour and every sky. A plain renderer ignores them. */
#ifndef TUSSOCK_PROBES_H
#define TUSSOCK_PROBES_H

#include <tussock/terrain.h>

#define TUSS_PROBE_LIMIT 2000000
#define TUSS_PROBE_LAYER_LIMIT 256
#define TUSS_PROBE_DIRECTION_LIMIT 16384

typedef struct tuss_probes tuss_probes;

typedef struct tuss_world_box {
    double min[3], max[3];
} tuss_world_box;

typedef struct tuss_placed_probe {
    double position[3];
    float radius; /* within which it counts; default 1.5 times `spacing` */
} tuss_placed_probe;

/* The grid is made of columns, `spacing` apart. Each starts at the lighting height above its ground. */
typedef struct tuss_probes_desc {
    tuss_world_box box; /* that the grid covers; all zero means the terrain, or without one, all instances */
    float spacing;      /* in metres, across and up; default 4 */
    float height;       /* the lighting height; default 1.2 */
    uint32_t layers;    /* default: to above what stands on the ground, but at most 8 */

    /* The ground is this terrain, which must outlive the probes. Without one it is the lowest surface of the scene, or
     * with `is_level`, the bottom of the box. */
    const tuss_terrain *terrain;
    bool is_level;

    bool no_grid;
    const tuss_placed_probe *placed; /* these count beside the grid's */
    size_t placed_count;

    uint32_t directions; /* over the upper half of the sky; at least 16, and default 256 */

    /* Probes see the instances that cast shadows and are on any of these layers; 0 means all. They never see
     * vegetation. Leave trees of your own out too, or a probe in a crown will darken all around it. */
    uint32_t layer_mask;
} tuss_probes_desc;

/* Places the probes in the scene as it is, pushes them out of geometry, and bakes them, reporting progress to the host.
 * It waits for the GPU, and the last frame's images are lost. A renderer has at most one set, and destroys it with
 * itself. `desc` may be NULL. */
TUSS_API tuss_result tuss_probes_create(tuss_renderer *renderer, const tuss_probes_desc *desc, tuss_probes **probes);
TUSS_API void tuss_probes_destroy(tuss_probes *probes);

/* NULL if it has none. */
TUSS_API tuss_probes *tuss_renderer_get_probes(const tuss_renderer *renderer);

/* Does all that again for the probes in a box, or with NULL for all. Columns count whole, whatever the box's y. What is
 * new shades probes up to a few times its height away, so leave that much room around it. */
TUSS_API tuss_result tuss_probes_bake(tuss_probes *probes, const tuss_world_box *box);

typedef struct tuss_probes_info {
    uint32_t columns, rows, layers; /* of the grid, along x, z and y */
    uint32_t count;                 /* the grid's, with layers counting fastest and rows slowest; then the placed */
    uint64_t gpu_bytes;
} tuss_probes_info;

TUSS_API tuss_probes_info tuss_probes_get_info(const tuss_probes *probes);

typedef struct tuss_probe {
    double position[3]; /* after pushing */
    bool exists;        /* a column without ground has none */
    bool is_sealed;     /* it sees no sky, and darkens only what no other probe sees */
    float sky[9];       /* 1 toward open sky and else 0, in the harmonics of tuss_sky_light.ambient */
    float ground_color[3];
} tuss_probe;

TUSS_API tuss_result tuss_probes_get(const tuss_probes *probes, uint32_t index, tuss_probe *probe);

#define TUSS_PROBE_SAMPLE_LIMIT 32

/* The blend that a point of a surface gets. */
typedef struct tuss_probe_sample {
    float share; /* of its ambient light that comes through probes; it falls to 0 where there are none */
    float sky[9];

    uint32_t count; /* of the probes that have a weight, of which the first 32 are listed */
    uint32_t indices[TUSS_PROBE_SAMPLE_LIMIT];
    float weights[TUSS_PROBE_SAMPLE_LIMIT];
    float darkness; /* the weight of sealed probes; with it, the weights sum to 1 */
} tuss_probe_sample;

/* Runs the shaders' blend on the CPU. On open ground they interpolate it, to within about 1%. `normal` has a length
 * of 1. */
TUSS_API tuss_probe_sample tuss_probes_sample(const tuss_probes *probes, const double position[3],
                                              const float normal[3]);

#endif
