/* The cluster path: each view cuts each instance's hierarchy, the clusters are rasterised into a buffer of depths and
 * triangle numbers, and each pixel is shaded once. */
#ifndef RENDER_CLUSTERS_CLUSTERS_H
#define RENDER_CLUSTERS_CLUSTERS_H

#include "render/renderer.h"
#include "shared/cluster_path.h"
#include "shared/temporal.h"

enum {
    BINDING_VIEWS,
    BINDING_MODELS,
    BINDING_PARTS,
    BINDING_MATERIALS,
    BINDING_MAPS,
    BINDING_COUNTS,
    BINDING_PYRAMID,
    BINDING_CULL_WORK,
    BINDING_LOD_MEMORY,
    BINDING_EFFECTS,

    /* In clusters_visit_visibles. */
    BINDING_CATALOG = BINDING_LOD_MEMORY,

    /* In shading. */
    BINDING_IMAGES = BINDING_COUNTS,
    BINDING_LINEAR = BINDING_EFFECTS + 1,
    BINDING_MOTION,
    BINDING_TEMPORALS,
    BINDING_VEIL /* only in resolving */
};

/* Room that is kept past what is addressed, for the rest that a draw with mesh shaders uses. */
enum { MESH_DRAW_USES = BINDING_EFFECTS + 2 };

/* What drawing one canvas takes. The cameras' must last while their shadows are drawn. */
typedef struct Workspace {
    ClusterParameters parameters;
    bool can_spill;
    GpuBuffer *counts, *lists;
    ARRAY(GpuBinding) addressed; /* what shaders reach by address */
} Workspace;

typedef struct Clusters {
    BackHalf half;

    GpuTable models;        /* of ClusterModel, beside the catalog's */
    uint32_t variant;       /* what the models so far need of the shaders */
    uint64_t most_clusters; /* in one model */

    float hardware_radius; /* infinite if the hardware draws nothing */

    Workspace workspaces[2]; /* for the cameras, and for canvases that have only depths */
    GpuTable effects;        /* of EffectMemory, beside the renderer's slots */

    GpuBuffer *floors, *instance_lights;
    GpuTexture *linear, *motion, *veil;
    GpuTable temporals;
} Clusters;

static inline Workspace *workspace_of(const tuss_renderer *renderer, const Canvas *canvas) {
    return &((Clusters *)renderer->half)->workspaces[canvas->is_depth_only];
}

/* Declares all that the workspace's shaders reach by address. */
static inline void workspace_reach(const Workspace *work, GpuDispatch *dispatch) {
    dispatch->addressed = work->addressed.data;
    dispatch->addressed_count = work->addressed.count;
}

static inline void clusters_dispatch(tuss_device *device, const Workspace *work, GpuDispatch *dispatch) {
    workspace_reach(work, dispatch);
    gpu_dispatch(device, dispatch);
}

/* clusters.c */
/* What all of the path's commands have in common. */
GpuArguments clusters_arguments(const tuss_renderer *renderer, const Canvas *canvas);
/* Dispatches a shader that includes slice.glsl for each slice of the cameras. It chooses the groups. */
void clusters_visit_visibles(tuss_renderer *renderer, GpuDispatch dispatch);

/* receivers.c */
/* Takes the place of clearing the cascades' depths. It uploads the table of light. */
tuss_result receivers_lay_floor(tuss_renderer *renderer, Canvas *shadows);

/* shade.c */
tuss_result clusters_reserve_images(tuss_renderer *renderer);
tuss_result clusters_shade(tuss_renderer *renderer);

/* geometry.c */
tuss_result clusters_reserve(tuss_renderer *renderer, size_t model_end, size_t new_parts);
void clusters_lay_out(const PreparedMesh *mesh, Layout *layout);
tuss_model clusters_add_model(tuss_renderer *renderer, const PreparedMesh *mesh, const Layout *layout,
                              const uint32_t *materials);

/* split.c: the least radius, in pixels, of a cluster that the hardware should draw for this renderer. */
tuss_result clusters_find_split(tuss_renderer *renderer, float *hardware_radius);

#endif
