/* Ground from a grid of heights. It is cut into a quadtree of patches, which each view chooses and culls on the GPU.
 *
 * Sample (column, row) stands at x = origin[0] + column * spacing[0] and z = origin[2] + row * spacing[1]. So on a map
 * with north at the top, north is -Z. A cell is two triangles, which meet on the diagonal from its sample (column, row)
 * to (column + 1, row + 1). */
#ifndef TUSSOCK_TERRAIN_H
#define TUSSOCK_TERRAIN_H

#include <tussock/material.h>

#define TUSS_TERRAIN_SIDE_LIMIT 262145 /* samples */
#define TUSS_TERRAIN_SAMPLE_LIMIT 2147483648u
#define TUSS_TERRAIN_LAYER_LIMIT 8
#define TUSS_TERRAIN_TEXTURE_LIMIT 4 /* of layers that have one */

typedef struct tuss_terrain tuss_terrain;

/* A terrain keeps 16 bits a sample if it was made from integers, and otherwise 32. */
typedef enum tuss_height_format { TUSS_HEIGHT_FLOAT, TUSS_HEIGHT_UINT16, TUSS_HEIGHT_INT16 } tuss_height_format;

/* A rectangle of samples, in the processor's byte order. Each is `offset` + `scale` * its value metres above the
 * origin.
 *
 * A sample is a hole if it is not finite, or if its byte in `holes` is not 0. Its value is then ignored, and the four
 * cells around it are left out. */
typedef struct tuss_heights {
    const void *values;
    tuss_height_format format;
    uint32_t width, height; /* columns and rows */
    size_t row_stride;      /* in bytes; 0 means tightly packed */
    double scale;           /* positive; default 1 */
    double offset;
    const uint8_t *holes; /* optional; `width` bytes a row */
} tuss_heights;

/* From `min` to `max`, with soft ends that are `blend` wide. If `min` and `max` are both 0, it is everything. */
typedef struct tuss_band {
    float min, max, blend;
} tuss_band;

typedef enum tuss_channel {
    TUSS_CHANNEL_NONE,
    TUSS_CHANNEL_RED,
    TUSS_CHANNEL_GREEN,
    TUSS_CHANNEL_BLUE,
    TUSS_CHANNEL_ALPHA
} tuss_channel;

/* The first layer lies everywhere, and each later one covers those before it, within its bands. Layers with a channel
 * share the ground by the splat map's weights instead, and the others show where those add up to less than 1. */
typedef struct tuss_terrain_layer {
    float color[3];       /* linear; all zero means white */
    float mottle[3];      /* a second colour, which shows in patches of all sizes; all zero means none */
    float smoothness;     /* 1 - roughness */
    float bumpiness;      /* from 0 to 1: the steepness of the small bumps that shading adds */
    tuss_texture texture; /* optional; it multiplies the colour, and is laid from above */
    float texture_size;   /* metres to a repeat; default 4 */
    tuss_band heights;    /* in metres of world y */
    tuss_band slopes;     /* in radians from level */
    tuss_channel channel;
} tuss_terrain_layer;

/* A picture laid from above. It may be larger than the device's largest texture. */
typedef struct tuss_terrain_image {
    const uint8_t *pixels; /* red, green, blue and alpha; the row with the least z first; NULL for no picture */
    uint32_t width, height;
    double min[2], max[2]; /* the world x and z of its outer edges; all zero means those of the terrain */
} tuss_terrain_image;

typedef struct tuss_terrain_desc {
    tuss_heights heights; /* at least 2 x 2 */
    double origin[3];
    double spacing[2];    /* metres along x and z, from 0.00001 to 100,000; default 1 */
    uint32_t patch_cells; /* along a side: 32, 64, 128 or 256; default 32 */
    float error_factor;   /* multiplies the views' `lod_error`; default 1 */

    /* With none: meadow, forest, rock and snow, fitted to the range of the heights. */
    const tuss_terrain_layer *layers;
    size_t layer_count;
    tuss_terrain_image splat;      /* linear weights */
    tuss_terrain_image photograph; /* sRGB; it covers the layers as far as its alpha says; not with `splat` */

    uint32_t id;         /* what TUSS_OUTPUT_ID shows; 0 takes the next one, as an instance does */
    bool patch_ids;      /* it shows each patch instead, as (level + 1) << 26 | row << 13 | column; level 0 is finest */
    uint32_t flags;      /* tuss_instance_flags */
    uint32_t layer_mask; /* as tuss_traits.layers */
} tuss_terrain_desc;

/* Copies the heights and measures them, in parallel. The descriptor's data is not kept. */
TUSS_API tuss_result tuss_terrain_create(tuss_renderer *renderer, const tuss_terrain_desc *desc,
                                         tuss_terrain **terrain);

/* A renderer destroys the terrains that it still has. */
TUSS_API void tuss_terrain_destroy(tuss_terrain *terrain);

typedef struct tuss_terrain_info {
    uint32_t width, height; /* samples */
    double spacing[2];
    double bounds_min[3], bounds_max[3]; /* in the world */
    uint32_t id, patch_cells;
    uint32_t levels;
    uint64_t gpu_bytes; /* of the heights and the quadtree */
} tuss_terrain_info;

TUSS_API tuss_terrain_info tuss_terrain_get_info(const tuss_terrain *terrain);

TUSS_API tuss_result tuss_terrain_set_error_factor(tuss_terrain *terrain, float error_factor);

/* Replaces the heights and holes of a rectangle whose first sample is (column, row), at the cost of that rectangle. A
 * terrain of 16 bits rounds heights to its own `scale`, and refuses those that it cannot hold. */
TUSS_API tuss_result tuss_terrain_edit(tuss_terrain *terrain, uint32_t column, uint32_t row,
                                       const tuss_heights *heights);

/* A point of the full-detail surface. Any number of threads may ask for these while none edits. */
typedef struct tuss_ground {
    double position[3];
    float normal[3];        /* of its triangle */
    float smooth_normal[3]; /* what TUSS_OUTPUT_NORMAL shows from near by */
    double distance;        /* along a ray, in metres */
} tuss_ground;

/* The ground above or below a point. Returns false outside the terrain, and in a hole. */
TUSS_API bool tuss_terrain_get_ground(const tuss_terrain *terrain, double x, double z, tuss_ground *ground);

/* The same ground's y, from a descriptor alone. Also returns false if that has no heights. */
TUSS_API bool tuss_terrain_desc_get_height(const tuss_terrain_desc *desc, double x, double z, double *y);

/* The linear base colour there, as a pixel that is `blur` metres wide shows it. A layer's texture counts by its mean,
 * and a picture by a copy of up to 2,048 pixels a side. */
TUSS_API bool tuss_terrain_get_color(const tuss_terrain *terrain, double x, double z, float blur, float color[3]);

/* Where a ray first meets the ground, from either side, within `reach` metres, which may be infinite. `direction` need
 * not be normalised. Returns false if it meets none. */
TUSS_API bool tuss_terrain_cast_ray(const tuss_terrain *terrain, const double origin[3], const double direction[3],
                                    double reach, tuss_ground *ground);

#endif
