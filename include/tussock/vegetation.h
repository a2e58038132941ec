/* Plants on the ground: scattered in layers or placed one by one, swaying in the wind, with levels of detail that keep
 * their coverage. Species and layers are numbered from 0, in the order in which they are added. */
#ifndef TUSSOCK_VEGETATION_H
#define TUSSOCK_VEGETATION_H

#include <tussock/model.h>
#include <tussock/terrain.h>

#define TUSS_VEGETATION_SIDE_LIMIT 1000000.0 /* metres */
#define TUSS_SPECIES_MATERIAL_LIMIT 32
#define TUSS_LAYER_SPECIES_LIMIT 8
#define TUSS_LAYER_DENSITY_LIMIT 64.0f /* plants a square metre */
#define TUSS_LAYER_SPACING_LIMIT 32.0f
#define TUSS_LAYER_STORED_LIMIT 100000000 /* plants that a stored layer would have with no map and no bands */
#define TUSS_LAYER_DISTANCE_LIMIT 2000.0f /* of a generated layer */

typedef struct tuss_vegetation tuss_vegetation;

typedef struct tuss_wind {
    float velocity[2]; /* metres a second, toward +X and +Z; plants lean half as far as they can at 10 */
    float steadiness;  /* from 0, where it drops to nothing between gusts, to 1, where there are none */
} tuss_wind;

typedef struct tuss_vegetation_desc {
    const tuss_terrain *terrain; /* of the same renderer, which must outlast it; NULL for level ground */
    double min[2], max[2];       /* the world x and z that it covers; all zero means the terrain's */
    double ground_height;        /* these two are of level ground */
    float ground_color[3];       /* linear; all zero leaves grass its own colour */
    tuss_wind wind;              /* it blows by tuss_scene_set_time */
} tuss_vegetation_desc;

/* A renderer has at most one. */
TUSS_API tuss_result tuss_vegetation_create(tuss_renderer *renderer, const tuss_vegetation_desc *desc,
                                            tuss_vegetation **vegetation);

/* Takes all its plants out of the scene. Destroying the renderer does this too. */
TUSS_API void tuss_vegetation_destroy(tuss_vegetation *vegetation);

/* NULL if it has none. */
TUSS_API tuss_vegetation *tuss_renderer_get_vegetation(const tuss_renderer *renderer);

TUSS_API tuss_wind tuss_vegetation_get_wind(const tuss_vegetation *vegetation);

/* Gusts carry on from where they are. */
TUSS_API tuss_result tuss_vegetation_set_wind(tuss_vegetation *vegetation, const tuss_wind *wind);

typedef enum tuss_habit {
    TUSS_HABIT_TREE, /* also a shrub: it has a crown that shades the ground, and from afar it is an impostor */
    TUSS_HABIT_GRASS /* also a flower: it follows the slope, and is lit much like the ground */
} tuss_habit;

/* The plant stands at its origin, and grows along +Y. Its leaves are its small, two-sided islands of triangles. The
 * alpha of its vertices is ignored, and blended materials become masks. */
typedef struct tuss_species_desc {
    const tuss_mesh_desc *meshes;
    size_t mesh_count;
    tuss_habit habit;
    float stiffness; /* from 0, which sways as its habit does, to 1, which stands still */
    float opacity;   /* of its leaves, from 0, which lets the sun through as a birch's do, to 1 */
} tuss_species_desc;

/* Bakes occlusion, levels and impostors, in parallel. `first` may be NULL, and gets the first one's number. The
 * descriptors' data is not kept, but their materials stay in use. */
TUSS_API tuss_result tuss_vegetation_add_species(tuss_vegetation *vegetation, const tuss_species_desc *descs,
                                                 size_t count, uint32_t *first);

/* A byte a texel, from 0 for no plants to 255 for the layer's density. It is stretched over the layer. */
typedef struct tuss_density_map {
    const uint8_t *values; /* the row with the least z first; NULL for no map */
    uint32_t width, height;
    size_t stride; /* bytes from one texel to the next; 0 means 1, and 4 takes one channel of a picture */
} tuss_density_map;

/* Where a plant stands follows from the seed, the density and the spacing alone. Maps, patches and bands only choose
 * which of those plants there are. */
typedef struct tuss_layer_desc {
    const uint32_t *species;
    const float *weights; /* how common each is; NULL makes them equal */
    size_t species_count;
    uint32_t seed; /* layers with the same seed still differ */

    float density;         /* plants a square metre */
    float spacing;         /* the least metres between two; it allows a density of about 0.3 / spacing^2 */
    double min[2], max[2]; /* world x and z; all zero means the vegetation's */
    tuss_density_map map;
    float patch_size;  /* metres across the drifts that it grows in; 0 for none */
    float patch_share; /* of the ground that those cover; default 0.5 */
    tuss_band heights; /* in metres of world y */
    tuss_band slopes;  /* in radians from level */

    float scale[2];     /* the least and the greatest; all zero means 1 */
    float color_spread; /* from 0 to 1: how much plants differ in colour */
    float ground_blend; /* from 0 to 1: how much of the ground's colour generated grass has even near by */

    /* Generated plants take no memory: each view makes those near it. A layer of nothing but grass always is. Others
     * are stored as instances of the scene, and shade the ground. */
    bool is_generated;
    float draw_distance; /* default: 250 times the tallest plant's height if generated, and otherwise none */

    uint32_t id;    /* 0 takes the next one, as an instance does: for each stored plant, or for all generated ones */
    uint32_t flags; /* tuss_instance_flags */
    uint32_t layer_mask; /* as tuss_traits.layers */
} tuss_layer_desc;

/* `layer` may be NULL, and gets its number. The descriptor's data is not kept. */
TUSS_API tuss_result tuss_vegetation_add_layer(tuss_vegetation *vegetation, const tuss_layer_desc *desc,
                                               uint32_t *layer);

typedef struct tuss_plant {
    double position[2]; /* world x and z, where there is ground */
    uint32_t species;
    float height;  /* metres above the ground; 0 keeps the species' own */
    float heading; /* about +Y, anticlockwise seen from above */
    uint32_t id;   /* 0 takes the next one, as an instance does */
} tuss_plant;

/* Stores plants, as tuss_instance_add does. */
TUSS_API tuss_result tuss_vegetation_place(tuss_vegetation *vegetation, const tuss_plant *plants, size_t stride,
                                           size_t count);

/* A rectangle, or the ellipse within it. */
typedef struct tuss_region {
    double center[2]; /* world x and z */
    double size[2];   /* metres along x and z, before it is turned */
    float heading;
    bool is_round;
} tuss_region;

/* As a density, it brings back a layer's own. */
#define TUSS_UNPAINTED (-1.0f)

/* Gives a region a share of a layer's density, from 0 to 1, in place of its map and its patches. Regions are kept to
 * half a metre. Plants that stay keep their ids. */
TUSS_API tuss_result tuss_vegetation_paint(tuss_vegetation *vegetation, uint32_t layer, const tuss_region *region,
                                           float density);

/* Paints 0 on every layer, and removes the placed plants. */
TUSS_API tuss_result tuss_vegetation_clear(tuss_vegetation *vegetation, const tuss_region *region);

/* Lists a layer's plants in a region, such as for collisions; a generated layer's too. Up to `capacity` are written,
 * and `count` gets how many there are. */
TUSS_API tuss_result tuss_vegetation_find(const tuss_vegetation *vegetation, uint32_t layer, const tuss_region *region,
                                          tuss_plant *plants, size_t capacity, size_t *count);

typedef struct tuss_vegetation_info {
    uint32_t species, layers;
    uint64_t stored_plants;
    uint64_t generated_plants; /* estimated from a sample of each layer, as it was added */
    uint64_t model_triangles;  /* at full detail: each species once, ... */
    uint64_t plant_triangles;  /* ... and each of those plants */
    uint64_t gpu_bytes;        /* of its maps; stored plants are among the scene's instances */
} tuss_vegetation_info;

TUSS_API tuss_vegetation_info tuss_vegetation_get_info(const tuss_vegetation *vegetation);

#endif
