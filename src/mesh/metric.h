/* What it costs to collapse an edge, and where its ends and their attributes should meet. It follows Hoppe, "New
 * Quadric Metric for Simplifying Meshes with Appearance Attributes", 1999.
 *
 * Wedges are joined only through a face that the collapse removes. The others move along and keep attributes of their
 * own. So any edge may collapse, and no face ever blends two sides of a seam. */
#ifndef MESH_METRIC_H
#define MESH_METRIC_H

#include "mesh/quadric.h"
#include "mesh/work.h"

/* The weighted sum of one attribute's linear functions, over faces. */
typedef struct Channel {
    Linear sum;
    double weight;
} Channel;

/* Wedges that have become one, or will once their point takes part in a collapse. It is kept at the first of them. */
typedef struct Family {
    Quadric quadric; /* of the faces' planes and normals */
    Channel normal[3];
    uint32_t parent;  /* the family that it joined, or its own number */
    uint32_t next;    /* at the same point, or NONE */
    uint32_t partner; /* the one that it would join in the collapse at hand, or NONE */
} Family;

typedef struct FamilyPaint {
    Quadric quadric;
    Channel channels[PAINT_CHANNELS];
    float low[PAINT_CHANNELS], high[PAINT_CHANNELS]; /* paint stays within what its faces had */
    double area;
} FamilyPaint;

/* Planes that stand upright on borders, seams and knife edges. */
typedef struct Outline {
    Quadric quadric;
    double weight;
} Outline;

typedef struct Metric {
    Work *work;
    Family *families;         /* one a wedge */
    FamilyPaint *paints;      /* one a wedge, or NULL if no part is rich */
    Outline *outlines;        /* one a point */
    Quadric *posed;           /* of the faces' planes, for each point and then each pose; NULL in a rigid model */
    uint32_t *first_families; /* one a point */
    bool *is_removed;         /* one a face */
} Metric;

/* The point `from` goes into `to`. Only `to` may be locked. */
typedef struct Collapse {
    uint32_t from, to;
    float3 position;
} Collapse;

tuss_result metric_create(Work *work, Metric *metric);

/* Chooses the position and returns the cost, which is an area times a squared distance. */
float metric_plan(Metric *metric, Collapse *collapse);

/* Joins the wedges and sets their attributes, while the corners are still as they were. Returns the drift. */
float metric_apply(Metric *metric, const Collapse *collapse);

/* The wedge that a corner should use in place of `wedge`. */
uint32_t metric_resolve(const Metric *metric, uint32_t wedge);

#endif
