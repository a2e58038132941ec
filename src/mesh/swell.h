/* A moving model's levels keep points of the source, so they lie inside it and cover ever less. These widen them. */
#ifndef MESH_SWELL_H
#define MESH_SWELL_H

#include "mesh/source.h"

static inline bool model_swells(const Model *model) {
    return model->motion && model->motion->rooms;
}

/* What a surface hides in the model's first pose, seen from all around, in the square of the model's units. */
tuss_result swell_measure(const tuss_host *host, const Model *model, const Surface *surface, float *coverage);

typedef struct Swelling {
    const Model *model;
    float coverage; /* the source's */
    float reach;    /* the farthest that a point may move, in unit space */
} Swelling;

/* Moves the vertices of a whole level, which has its samples, until it covers as much as the source or has no more
 * room. */
tuss_result swell_surface(const tuss_host *host, Swelling swelling, Surface *surface);

#endif
