/* Levels of detail that keep a plant's coverage. Its wood is simplified, and its leaves are thinned and widened until
 * each level hides as much as the source does. */
#ifndef MESH_FOLIAGE_H
#define MESH_FOLIAGE_H

#include "mesh/leaves.h"

enum { FOLIAGE_LEVEL_LIMIT = 20 };

/* It stays in place once it is open. */
typedef struct Foliage {
    Figure source; /* until it is thinned, its colours may change: see leaves_recolor */
    Leaves leaves;
    float3 low, high;
    float last_error; /* no level reaches it; by default, a quarter of the longest side */
    ARRAY(Figure) levels;

    /* Optional: what the plant's own shading makes of a spot's colour. Levels match the colour as that leaves it. */
    float (*brightness)(const struct Foliage *foliage, const FigureVertex *spot);

    /* For foliage_describe. */
    ARRAY(tuss_mesh_desc) meshes;
    tuss_level_desc level_descs[FOLIAGE_LEVEL_LIMIT + 1];
} Foliage;

/* Reads a source without levels, and finds its leaves. After a failure, too, foliage_free is due. */
tuss_result foliage_open(const tuss_host *host, const MeshSource *source, size_t model, const Swatch *swatches,
                         Foliage *foliage);
void foliage_free(const tuss_host *host, Foliage *foliage);

/* Whether it is a heap of leaves, and not a thing that merely has some small cards on it. */
bool foliage_is_plant(const Foliage *foliage);

/* Whether most of a part is leaves. */
bool foliage_part_is_leafy(const Foliage *foliage, uint32_t part);

/* Makes the levels of several plants, in parallel. */
tuss_result foliage_thin(const tuss_host *host, const tuss_cache *cache, Foliage *const *plants, size_t count);

/* The descriptor lasts as long as the foliage. */
tuss_result foliage_describe(const tuss_host *host, Foliage *foliage, tuss_model_desc *desc);

#endif
