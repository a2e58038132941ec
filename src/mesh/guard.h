/* Keeps the collapses of a moving model near its source's samples, in some of its poses. Quadrics weigh a loss by its
 * area, and so give up blades and fingers early, while a level's error is set by its farthest spot. */
#ifndef MESH_GUARD_H
#define MESH_GUARD_H

#include "mesh/metric.h"

typedef struct Guard {
    const Metric *metric;
    uint32_t pose_count;     /* 0 if it is off duty */
    uint32_t *first_samples; /* of each face's list, or NONE */
    uint32_t *next_samples;
    float3 *positions; /* of each sample, and then in each pose */
} Guard;

tuss_result guard_create(const Metric *metric, Guard *guard);

/* The greatest squared distance at which the collapse would leave a sample. */
float guard_judge(const Guard *guard, const Collapse *collapse);

/* Hands the samples to the faces that stay, before the collapse is made. */
void guard_follow(Guard *guard, const Collapse *collapse);

#endif
