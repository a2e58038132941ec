/* What one node's own samples say about it. */
#ifndef TERRAIN_MEASURE_H
#define TERRAIN_MEASURE_H

#include "terrain/choice.h"
#include "terrain/heights.h"

/* A node is compared with its ancestors this many levels up. */
enum { MEASURED_LEVELS = 3 };

/* In metres. */
typedef struct Measures {
    float low, high;
    float deviations[MEASURED_LEVELS]; /* of its samples, from its parent's triangles and on up */
    float seam; /* the most that it changes when the edges that it shares with other parents' children are stitched */
    bool has_holes, has_ground; /* only of level 0 */
} Measures;

/* Also stores the bounds of the node's blocks, in its own tiles. */
Measures measure_node(const Heights *heights, uint32_t patch_shift, PatchPlace place);

#endif
