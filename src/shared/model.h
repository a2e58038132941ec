/* What culling knows of a model: bounds, and ranges of indices. */
#ifndef SHARED_MODEL_H
#define SHARED_MODEL_H

#include "shared/instance.h"

#define MODEL_BY_DISTANCE 1u /* its errors are distances from the eye to its centre, in metres */
#define MODEL_HAS_PIECES 2u  /* its parts or clusters choose their levels apart */

/* It is a generated hierarchy, which changes a few clusters at a time and never fades. */
#define MODEL_IS_CONTINUOUS 4u
#define MODEL_IS_FOLIAGE 8u /* its shadows are coarser, and light probes see through it */

/* The flags' upper bits count its blended parts, which come last. */
#define MODEL_BLENDED_SHIFT 8u

/* Every vertex of every level lies in both the sphere and the box. */
RECORD(Model) {
    float4 sphere; /* the centre, and the radius in w */
    float4 box_center;
    float4 box_extent; /* half of each side */
    uint first_part;
    uint part_count;
    uint flags;
    float coarsest_error;
};

FUNCTION Model model_with_bounds(Model model, Box box) {
    model.sphere = extend(xyz(box.center), box.extent.w);
    model.box_center = box.center;
    model.box_extent = box.extent;
    return model;
}

RECORD(Part) {
    float4 sphere;    /* its level is chosen by the distance to this */
    uint first_level; /* the finest */
    uint level_count;
    uint material;
    uint bucket; /* parts in one bucket are drawn by one call; for a blended one, see BlendLevel */
};

#define NO_BATCH 0xffffffffu

RECORD(Level) {
    float error; /* in the model's units */
    uint batch;  /* NO_BATCH if the level is empty, or made of clusters */
    uint triangles;
    uint vertices;
};

/* One level of one part, as an instanced command draws it. Batches are in the order of drawing. */
RECORD(Batch) {
    uint index_count;
    uint first_index;
    uint first_vertex;
    uint material;
    uint label; /* for instruments: its own number, above the bits of its level's */
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

#define LABEL_LEVEL_BITS 6u

#define CHUNK_BATCHES 512u

/* A run of one bucket's batches, which one workgroup turns into commands. */
RECORD(BatchChunk) {
    uint first_batch;
    uint batch_count;
    uint bucket;
    uint bucket_first_batch;
};

#endif
