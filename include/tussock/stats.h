/* What a frame cost. Figures arrive a few frames late, so that asking never stalls. */
#ifndef TUSSOCK_STATS_H
#define TUSSOCK_STATS_H

#include <tussock/renderer.h>

/* Each stage's time is the sum over the frame's passes. */
typedef enum tuss_stage {
    TUSS_STAGE_UPLOAD, /* edits, the views, and clearing */
    TUSS_STAGE_CULL,   /* cells, instances and the choice of LOD */
    TUSS_STAGE_LISTS,  /* packing the survivors into batches */
    TUSS_STAGE_PYRAMID,
    TUSS_STAGE_CLUSTERS, /* choosing and culling clusters */
    TUSS_STAGE_DRAW,     /* the hardware rasteriser; on draw lists, shading too */
    TUSS_STAGE_RASTER,   /* the compute rasteriser */
    TUSS_STAGE_SHADE,    /* shading the visibility buffer */
    TUSS_STAGE_SHADOWS,  /* culling and drawing all cascades */
    TUSS_STAGE_RESOLVE,  /* temporal antialiasing */
    TUSS_STAGE_SORT,     /* listing and sorting blended parts */
    TUSS_STAGE_BLEND,    /* drawing them */
    TUSS_STAGE_COUNT
} tuss_stage;

/* A lower-case word, such as "pyramid". */
TUSS_API const char *tuss_stage_name(tuss_stage stage);

/* Counts are sums over the frame's views. A still that is drawn several times counts once. */
typedef struct tuss_frame_stats {
    uint64_t frame;       /* the renderer's frames count from 0 */
    double gpu_ms;        /* between timestamps around the whole frame */
    double visibility_ms; /* culling, lists and the pyramid; on tier 3, the CPU's time for them */
    double stage_ms[TUSS_STAGE_COUNT];
    double cpu_ms;       /* updating, recording and submitting, without waiting */
    uint32_t draw_calls; /* calls to the graphics API */
    uint32_t dispatches;
    uint64_t tested_instances;  /* those in the cells that survived, in the last pass */
    uint64_t early_instances;   /* drawn before the first depth pyramid */
    uint64_t visible_instances; /* drawn in all */
    uint64_t clusters;
    uint64_t triangles;
    uint64_t missed_parts;   /* of instances, that `late_counts` failed to draw */
    uint64_t uploaded_bytes; /* for the edits that this frame committed */
    float lod_error;         /* the greatest in force, in pixels, which a triangle budget may have raised */
    bool is_over_budget;     /* a view's coarsest levels alone pass its budget */

    uint64_t shadow_instances, shadow_triangles; /* drawn into cascades, and in none of the counts above */
} tuss_frame_stats;

/* Takes the figures of the oldest finished frame that has not been taken. Returns false if there is none; after
 * tuss_device_wait, every frame is finished. Only the latest 16 frames are kept. */
TUSS_API bool tuss_renderer_take_stats(tuss_renderer *renderer, tuss_frame_stats *stats);

/* GPU memory in use, in bytes. */
typedef struct tuss_memory_stats {
    uint64_t instances; /* records, ids, side tables, cells and history */
    uint64_t models;    /* vertices, indices, clusters and their tables */
    uint64_t materials; /* textures included */
    uint64_t lists;     /* what culling writes; it follows what is in the frustum */
    uint64_t images;    /* outputs and the depth pyramid */
    uint64_t total;
} tuss_memory_stats;

TUSS_API tuss_memory_stats tuss_device_get_memory(const tuss_device *device);

#endif
