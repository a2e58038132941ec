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

/* A binary search for the coarsest level whose error is allowed. It ends with one level left. */
STRUCT(LevelSearch) {
    uint first;
    uint count;
};

FUNCTION LevelSearch start_level_search(Part part) {
    LevelSearch search;
    search.first = part.first_level;
    search.count = part.level_count;
    return search;
}

FUNCTION uint level_to_try(LevelSearch search) {
    return search.first + search.count / 2u;
}

FUNCTION LevelSearch narrow_level_search(LevelSearch search, float tried_error, float allowed_error) {
    search.first += tried_error <= allowed_error ? search.count / 2u : 0u;
    search.count -= search.count / 2u;
    return search;
}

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
