/* Cuts things into runs that lie close together. */
#ifndef MESH_SPLIT_H
#define MESH_SPLIT_H

#include "mesh/source.h"

typedef struct Spot {
    float position[3];
    uint32_t index;
} Spot;

/* The triangles at which a surface's runs end. */
typedef ARRAY(uint32_t) Ends;

static inline Stretch stretch_at(const Surface *surface, const Ends *ends, size_t index) {
    uint32_t first = index > 0 ? ends->data[index - 1] : 0;
    return (Stretch){surface, first, ends->data[index] - first};
}

static inline Spot spot_of_triangle(uint32_t index, float3 a, float3 b, float3 c) {
    float3 sum = add3(a, add3(b, c));
    return (Spot){{sum.x, sum.y, sum.z}, index};
}

/* Orders the spots so that each run of `unit` is compact. The first run is `skipped` shorter, which is below `unit`. */
void split_spots(Spot *spots, size_t count, size_t unit, size_t skipped);

/* These three reorder the surface's triangles, with their samples. The ends start empty. */

/* Into compact runs of `unit` triangles. */
tuss_result split_evenly(const tuss_host *host, Surface *surface, size_t unit, Ends *ends);

/* Into one run for each part that it has, in the order of the parts. */
tuss_result split_by_part(const tuss_host *host, Surface *surface, Ends *ends);

/* Into runs of one part that fit a Cluster. */
tuss_result split_into_clusters(const tuss_host *host, const Space *space, const uint32_t *stand_ins, Surface *surface,
                                Ends *ends);

/* Copies the stretch's indices. `stand_ins` is NULL, or has for each vertex the one that is to count in its place. */
void stretch_copy_indices(Stretch stretch, const uint32_t *stand_ins, uint32_t *indices);

#endif
