/* A figure's leaves: its small, open, two-sided islands of triangles. They are not simplified, which would erode them,
 * but thinned and widened, after Cook et al., "Stochastic Simplification of Aggregate Detail", 2007. */
#ifndef MESH_LEAVES_H
#define MESH_LEAVES_H

#include "mesh/figure.h"

typedef struct Leaf {
    uint32_t part;
    uint32_t first_index, index_count; /* in `indices` of Leaves */
    uint32_t base, tip;                /* vertices */
    float area;                        /* of a flat leaf that hides as much */
    float length;
    float rank; /* it stays while the share that is kept is more than this */
    float3 center;
    float3 bulge; /* of its middle, from the line between its ends */
    float3 across, normal;
    float4 color;
} Leaf;

typedef struct Leaves {
    const Figure *figure;
    ARRAY(Leaf) list;
    ARRAY(uint32_t) indices;
    Figure wood; /* the rest; it has only indices, which name the figure's vertices */
} Leaves;

/* After a failure, too, leaves_free is due. */
tuss_result leaves_find(const tuss_host *host, const Figure *figure, Leaves *leaves);
void leaves_free(const tuss_host *host, Leaves *leaves);

/* After the colours of the figure's vertices have changed. */
void leaves_recolor(Leaves *leaves);

/* Whether their normals are mostly not those of their triangles, as artists bend them to make a crown look round. */
bool leaves_have_round_normals(const Leaves *leaves);

size_t leaves_count_triangles(const Leaves *leaves, float error);

/* Factors on what a level's leaves stand for. */
typedef struct LeafGains {
    float area;
    float3 color;
} LeafGains;

/* Adds those that a level keeps at its error. */
tuss_result leaves_add(const tuss_host *host, const Leaves *leaves, LeafGains gains, Figure *level);

#endif
