/* A model's hierarchy of clusters, after Karis et al., "Nanite: A Deep Dive", 2021.
 *
 * Clusters are grouped, each group is simplified with its border locked, and the result is split into new clusters.
 * A cluster knows the sphere and error of the group that it came from, and of the group that it went into: its parent.
 * It is drawn when its own error is small enough on screen and its parent's is not. A parent's sphere holds its
 * children's and its error is larger, so every point of the surface is drawn exactly once. All is in model space. */
#ifndef SHARED_CLUSTER_H
#define SHARED_CLUSTER_H

#include "shared/language.h"

#define CLUSTER_TRIANGLES 128u
#define CLUSTER_VERTICES 128u

/* Node n covers clusters n * NODE_CLUSTERS and on. */
#define NODE_CLUSTERS 32u

/* The parent error of a cluster that has no parent. */
#define NO_PARENT_ERROR 1e30f

/* A position is a point of the model's grid, in this many bits an axis. */
#define CLUSTER_POSITION_BITS 21u

/* Words of VertexExtra that a rich cluster keeps for each vertex: the UVs, the tangent and the colour. */
#define CLUSTER_EXTRA_WORDS 6u
#define CLUSTER_CORNER_WORDS 8u

/* A cluster's data is a run of 32-bit words that starts on an even one:
 *
 *     2 a vertex     x | y << 21 | z << 42, the low word first
 *     1 a triangle   a | b << 8 | c << 16
 *     1 a vertex     the normal, by pack_direction
 *     6 a vertex     only if the part is rich: the start of a VertexExtra
 *
 * To pose a vertex costs much, so in a part that moves, triangles share theirs even across seams. After the triangles:
 *
 *     1 a vertex     the anchor
 *     8 a corner     the normal, the start of a VertexExtra, and the note
 */
RECORD(Cluster) {
    float4 bounds;     /* a sphere around its vertices: the centre, and the radius in w */
    float4 lod_sphere; /* at full detail, equal to `bounds` */
    float4 parent_sphere;
    float4 cone; /* every triangle's normal is within some angle of xyz, and w is its sine; 1 if too wide */
    float error; /* 0 at full detail, and only there */
    float parent_error;
    uint first_word;
    uint counts; /* vertices | triangles << 8 | part << 16 */
};

/* Clusters are stored by level, the coarsest first, and in a spatial order within a level. */
RECORD(ClusterNode) {
    float4 bounds;     /* holds the `bounds` of its clusters */
    float4 lod_sphere; /* holds their `lod_sphere` and `parent_sphere` */
    float least_error;
    float greatest_parent_error;
    uint unused_0;
    uint unused_1;
};

/* One level's run of clusters. An instance visits only the levels whose errors fit its range of distances. */
RECORD(ClusterLevel) {
    uint first_cluster;
    uint cluster_count;
    float least_error;
    float greatest_parent_error;
};

#endif
