/* The step from one level to the next, and its error. Chains and hierarchies share both. */
#ifndef MESH_REDUCE_H
#define MESH_REDUCE_H

#include "mesh/source.h"

/* Lengths and areas are those of unit space. */
typedef struct Reduction {
    const Model *model;
    const bool *locks;      /* for each point of the model, whether it must stay as it is; may be NULL */
    size_t model_triangles; /* in the whole level, which decides how much care each one can get */
    uint32_t target;        /* in triangles */
    float cost_limit;       /* it stops early at a collapse that costs more */
    float length;           /* of a typical edge */
    float drift;            /* of the levels before */
} Reduction;

typedef struct Loss {
    float deviation;   /* the greatest distance from the source; in a rigid model, at least `drift` */
    float drift;       /* how far outlines, seams and paint have slid along the surface, in all steps so far */
    double distortion; /* what this step added to the integral of the normal's error */
    double area;
    double repainted; /* how much of that area has passed from some parts to others, all told */
    double distance;  /* the integral of the distance from the source */
    size_t removed;   /* the triangles that it saved */
} Loss;

/* `coarse` starts zeroed, and is the caller's to free even after a failure. The samples of `fine` are used up. */
tuss_result reduce_surface(const tuss_host *host, const Reduction *reduction, Surface *fine, Surface *coarse,
                           Loss *loss);

/* The cost limit at which the reduction would just reach its target. */
tuss_result reduce_probe(const tuss_host *host, const Reduction *reduction, const Surface *fine, float *cost);

/* The error of a step, in the model's units. It is greater than `before`, that of the level which it replaces. */
float loss_error(const Model *model, const Loss *loss, float before);

#endif
