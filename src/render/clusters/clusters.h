/* The cluster path: each view cuts each instance's hierarchy, the clusters are rasterised into a buffer of depths and
 * triangle numbers, and each pixel is shaded once. */
#ifndef RENDER_CLUSTERS_CLUSTERS_H
#define RENDER_CLUSTERS_CLUSTERS_H

#include "render/renderer.h"
#include "shared/cluster_path.h"

typedef struct Clusters {
    BackHalf half;

    GpuTable models;        /* of ClusterModel, beside the catalog's */
    uint32_t variant;       /* what the models so far need of the shaders */
    uint64_t most_clusters; /* in one model */

    float hardware_radius; /* infinite if the hardware draws nothing */

    ClusterParameters parameters; /* of this frame */
    bool can_spill;
    GpuBuffer *counts, *lists, *pixels;
} Clusters;

/* geometry.c */
tuss_result clusters_reserve(tuss_renderer *renderer, size_t model_end);
void clusters_lay_out(const PreparedMesh *mesh, Layout *layout);
tuss_model clusters_add_model(tuss_renderer *renderer, const PreparedMesh *mesh, const Layout *layout,
                              const uint32_t *materials);

/* split.c: the least radius, in pixels, of a cluster that the hardware should draw for this renderer. */
tuss_result clusters_find_split(tuss_renderer *renderer, float *hardware_radius);

#endif
