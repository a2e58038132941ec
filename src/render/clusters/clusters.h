/* The cluster path: each view cuts each instance's hierarchy, the clusters are rasterised into a buffer of depths and
 * triangle numbers, and each pixel is shaded once. */
#ifndef RENDER_CLUSTERS_CLUSTERS_H
#define RENDER_CLUSTERS_CLUSTERS_H

#include "render/renderer.h"
#include "shared/cluster_path.h"

typedef struct Clusters {
    BackHalf half;

    GpuBuffer *geometry;
    uint64_t geometry_bytes;
    GpuTable models;        /* of ClusterModel, beside the catalog's */
    uint32_t variant;       /* what the models so far need of the shaders */
    uint64_t most_clusters; /* in one model */

    float hardware_radius; /* infinite if the hardware draws nothing */

    ClusterParameters parameters; /* of this frame */
    bool can_spill;
    GpuBuffer *counts, *lists, *pixels;
} Clusters;

/* geometry.c */
tuss_result clusters_add_models(tuss_renderer *renderer, const PreparedMesh *meshes, const uint32_t *materials,
                                size_t count, tuss_model *models);

/* split.c: the least radius, in pixels, of a cluster that the hardware should draw for this renderer. */
tuss_result clusters_find_split(tuss_renderer *renderer, float *hardware_radius);

#endif
