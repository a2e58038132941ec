/* What culling knows of a model: bounds, and ranges of indices. */
#ifndef SHARED_MODEL_H
#define SHARED_MODEL_H

#include "shared/language.h"

/* Every vertex of every level lies in both the sphere and the box. */
RECORD(Model) {
    float4 sphere; /* the centre, and the radius in w */
    float4 box_center;
    float4 box_extent; /* half of each side */
    uint first_part;
    uint part_count;
    uint unused_0;
    uint unused_1;
};

RECORD(Part) {
    uint first_level; /* the finest */
    uint level_count;
    uint material;
    uint bucket; /* parts in one bucket are drawn by one call */
};

#define NO_BATCH 0xffffffffu

RECORD(Level) {
    float error; /* in the model's units */
    uint batch;  /* NO_BATCH if the level is empty */
    uint unused_0;
    uint unused_1;
};

/* One level of one part, as an instanced command draws it. Batches are in the order of drawing. */
RECORD(Batch) {
    uint index_count;
    uint first_index;
    uint first_vertex;
    uint material;
};

#define CHUNK_BATCHES 512u

/* A run of one bucket's batches, which one workgroup turns into commands. */
RECORD(BatchChunk) {
    uint first_batch;
    uint batch_count;
    uint bucket;
    uint bucket_first_batch;
};

#endif
