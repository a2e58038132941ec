/* A renderer's vegetation. */
#ifndef VEGETATION_VEGETATION_H
#define VEGETATION_VEGETATION_H

#include "render/ground.h"
#include "render/renderer.h"
#include "shared/plant.h"
#include "shared/sowing.h"

#include <tussock/vegetation.h>

/* What the CPU keeps beside a Species. Lengths are in the model's units. */
typedef struct SpeciesNotes {
    tuss_model model;
    bool is_grass;
    uint64_t triangles;
    float height;
    float crown_depth;
    float crown_area; /* that it hides from above */
    float crown_radius;
} SpeciesNotes;

typedef struct Layer {
    GpuTable words; /* only a generated layer uploads them */
    bool is_generated;
    float draw_distance; /* of stored plants */
    float reach;         /* how far any vertex may be from its plant's root, level and upward */
    float rise;
    uint32_t most_parts;
    uint64_t plants, triangles; /* estimates, if it is generated */
} Layer;

typedef ARRAY(tuss_instance) Instances;

#define NO_LAYER UINT32_MAX

/* A stored plant. */
typedef struct Standing {
    uint32_t column, row; /* of its site, if it has a layer */
    uint32_t layer, species;
    float x, y, z; /* from the canopy map's corner */
    float scale;
} Standing;

enum { PLOT_SHIFTS = 3, PLOT_CACHE_SIDE = 64 };

typedef struct PlotHeights {
    uint32_t x, z; /* 0 where the entry is empty, since no plot lies at the world's corner */
    float least, most;
} PlotHeights;

struct tuss_vegetation {
    Feature feature;
    Producer producer;
    Effect effect;
    tuss_renderer *renderer;
    const tuss_host *host;
    const tuss_terrain *terrain;
    float ground_color[3];
    Area extent; /* in steps from the world's corner, as are all areas without another unit */

    tuss_wind wind;
    double wind_since, wind_drift[2];
    GpuTable table; /* of vectors, for the effect */
    ARRAY(SpeciesNotes) species;
    ARRAY(tuss_material) materials; /* these two are its own */
    ARRAY(tuss_texture) textures;

    ARRAY(Layer) layers;
    ARRAY(Standing) standing;
    Instances instances; /* beside those */

    GpuTable land, canopy; /* of words */
    bool has_trees, has_generated;
    Area stale_canopy, stale_colors;
    uint64_t seen_edits; /* of the terrain */
    PlotHeights plot_heights[PLOT_SHIFTS][PLOT_CACHE_SIDE][PLOT_CACHE_SIDE];
};

static inline const Land *land_of(const tuss_vegetation *vegetation) {
    return vegetation->land.records;
}

static inline const PlantLayer *layer_record(const Layer *layer) {
    return layer->words.records;
}

static inline Area layer_area(const PlantLayer *layer) {
    return (Area){layer->x, layer->z, layer->x + layer->width, layer->z + layer->depth};
}

static inline double metres_of(uint32_t steps) {
    return grid_of(steps) * (double)GRID_STEP;
}

static inline bool area_holds(Area area, uint32_t x, uint32_t z) {
    return x >= area.x && x < area.end_x && z >= area.z && z < area.end_z;
}

/* The inverse of layer_byte. */
static inline void put_layer_byte(uint32_t *words, size_t index, uint32_t value) {
    uint32_t shift = index % 4 * 8;
    words[index / 4] = (words[index / 4] & ~(255u << shift)) | value << shift;
}

/* vegetation.c */

/* The steps that a rectangle of metres touches, cut off at the world's limit. */
Area area_of_metres(const double min[2], const double max[2]);
Area area_around(double x, double z, double reach);
Area area_joined(Area a, Area b);
Area area_plots(Area steps, uint32_t shift);
Area area_tiles(Area steps);

/* Refuses a rectangle that is empty or past the world's limit. */
tuss_result check_rectangle(const tuss_host *host, const double min[2], const double max[2]);

/* Appends zeroed words, up to a whole chunk, and gives the place of the first. */
tuss_result table_add_words(tuss_device *device, GpuTable *table, uint64_t count, uint32_t *first);

/* species.c: removes the vegetation's own materials and textures, from these on. */
void species_release(tuss_vegetation *vegetation, size_t first_material, size_t first_texture);

/* layer.c */
tuss_result layer_check_number(const tuss_vegetation *vegetation, uint32_t layer);

/* land.c */

tuss_result land_lay_out(tuss_vegetation *vegetation, double ground_height);
Soil land_soil(const tuss_vegetation *vegetation, const Layer *layer);
double land_zero(const tuss_vegetation *vegetation); /* the world's y where the field's height is 0 */
bool land_find_ground(const tuss_vegetation *vegetation, double x, double z, double *height);
PlotHeights land_plot_heights(tuss_vegetation *vegetation, uint32_t shift, uint32_t x, uint32_t z);

/* The steps of the cells around some samples. */
Area land_steps(const Ground *ground, Area samples);

/* The steps that the terrain's edits since the last call may have changed. */
Area land_take_edits(tuss_vegetation *vegetation);

/* The canopy's texels that an area touches. */
Area land_texels(const tuss_vegetation *vegetation, Area steps);
void land_refresh_colors(tuss_vegetation *vegetation);

/* canopy.c */

/* Notes that a stored plant has come, moved or gone. */
void canopy_touch(tuss_vegetation *vegetation, const Standing *plant);
tuss_result canopy_refresh(tuss_vegetation *vegetation);

/* sites.c */

/* A layer's plant, as the CPU finds it. */
typedef struct Found {
    Site site;
    Sprout sprout;
    double position[3];
} Found;

/* Returns false if the site has no plant under that byte of paint. */
bool sites_find(const tuss_vegetation *vegetation, const Layer *layer, Site site, uint32_t paint, Found *found);

/* The sites of a layer whose plants may be in an area. */
Area sites_in(const PlantLayer *layer, Area steps);

tuss_result region_check(const tuss_host *host, const tuss_region *region);
Area region_area(const tuss_region *region);

/* A region, ready for many points. */
typedef struct Outline {
    double center[2], across[2], down[2];
    bool is_round;
} Outline;

Outline region_outline(const tuss_region *region);
bool outline_holds(const Outline *outline, double x, double z);

/* Whether it may reach into a square, which is `half` metres to each side of a point. */
bool outline_may_touch(const Outline *outline, double x, double z, double half);

/* By the centre of the texel of paint that some steps are in. */
bool outline_paints(const Outline *outline, uint32_t x, uint32_t z);

/* standing.c */

/* Paint that is about to be laid on. */
typedef struct Stroke {
    Outline outline;
    Area area;
    uint32_t paint;
} Stroke;

/* Adds the plants that a stroke gives a stored layer, or with NULL all that it has. */
tuss_result standing_sow(tuss_vegetation *vegetation, uint32_t layer, const Stroke *stroke);

/* Removes those that a stroke takes from a layer, or with NO_LAYER from all, and the placed ones too. */
tuss_result standing_fell(tuss_vegetation *vegetation, uint32_t layer, const Stroke *stroke);

/* Removes those from the `first` on. */
void standing_take_back(tuss_vegetation *vegetation, size_t first);

/* Puts those in an area back on the ground. */
tuss_result standing_settle(tuss_vegetation *vegetation, Area steps);

/* producer.c */

Producer vegetation_producer(void);

#endif
