/* The renderer's state, and the interface between it and its two back halves. */
#ifndef RENDER_RENDERER_H
#define RENDER_RENDERER_H

#include "cull/culler.h"
#include "mesh/mesh.h"
#include "render/blend/blend.h"
#include "render/effect.h"
#include "render/feature.h"
#include "render/instruments/instruments.h"
#include "render/light.h"
#include "render/look.h"
#include "render/materials.h"
#include "shared/download.h"

#include <tussock/tussock.h>

/* One of a frame's images. */
typedef enum Plane {
    PLANE_COLOR, /* 4 bytes, sRGB */
    PLANE_DEPTH, /* a float, as the projection gives it */
    PLANE_DATA,  /* the id and the packed normal */
    PLANE_COUNT
} Plane;

typedef struct DataPixel {
    uint32_t id, normal;
} DataPixel;

/* All models' geometry lies in these two buffers. The cluster path uses only the first. */
typedef enum ArenaKind { ARENA_VERTICES, ARENA_INDICES, ARENA_COUNT } ArenaKind;

typedef struct Arena {
    GpuBuffer *buffer;
    Ranges bytes;
} Arena;

typedef struct EffectSlot {
    const Effect *effect; /* NULL in the first slot, and in those that are free */
    uint32_t users;       /* models */
} EffectSlot;

typedef struct ModelStorage {
    Range bytes[ARENA_COUNT];
    uint32_t effect; /* among the renderer's */
    Range blended;   /* vectors of blended geometry */
} ModelStorage;

enum { MAX_SECTIONS = 4, MAX_LEVELS = 64 };

/* The arrays of one model. Those in one arena lie in a row, each at a multiple of 16 bytes. */
typedef struct Layout {
    struct {
        ArenaKind arena;
        const void *data;
        uint64_t size;
        uint64_t offset; /* once it has a place */
    } sections[MAX_SECTIONS];
    size_t level_count; /* for the catalog, at most */
    ModelStorage storage;
    Model record; /* its bounds and flags */
} Layout;

/* What draws the instances that survive culling. */
typedef struct BackHalf {
    void (*destroy)(tuss_renderer *renderer);

    /* Once there is room, and its layout has been uploaded, a model joins the catalog. It has a material for each part.
     */
    tuss_result (*reserve)(tuss_renderer *renderer, size_t model_end, size_t new_parts);
    void (*lay_out)(const PreparedMesh *mesh, Layout *layout);
    tuss_model (*add_model)(tuss_renderer *renderer, const PreparedMesh *mesh, const Layout *layout,
                            const uint32_t *materials);

    tuss_result (*begin)(tuss_renderer *renderer, Canvas *canvas);
    void (*draw)(tuss_renderer *renderer, Canvas *canvas, uint32_t pass);
    tuss_result (*shade)(tuss_renderer *renderer); /* the cameras' canvas, unless drawing has; then it blends */
    void (*count_deferred)(tuss_renderer *renderer, Canvas *canvas); /* for triangle budgets; NULL on draw lists */
    bool (*wants_near_first)(const tuss_renderer *renderer);         /* NULL on clusters */
} BackHalf;

typedef struct CanvasReport {
    Canvas *canvas;
    CullReport counts;
} CanvasReport;

/* A frame's figures, while the GPU still owes some of them. */
typedef struct PendingStats {
    tuss_frame_stats stats;
    uint64_t device_frame; /* 0 if the figures have been collected */
    GpuStopwatch *stopwatch;
    ARRAY(CanvasReport) reports; /* those past `report_count` wait for a larger frame */
    size_t report_count;
} PendingStats;

/* Copies of a frame's depths. */
typedef struct Evidence Evidence;

/* What becomes of a frame. */
typedef struct Recording {
    PendingStats *pending;
    Evidence *evidence; /* may be NULL */
    bool untested;      /* every visibility test is off, and history is left alone */
} Recording;

enum { STATS_KEPT = 16 };

/* What reading needs to know of a view as it was drawn. */
typedef struct DrawnView {
    const tuss_view *view; /* only compared: it may be gone */
    GpuRect rect;
    double view_from_clip[16];
    tuss_camera camera;
} DrawnView;

typedef struct PickRequest {
    uint64_t ticket;
    DrawnView drawn; /* once a frame has had the view; until then only `view` counts */
    GpuRect rect;
    uint64_t device_frame; /* that copied the pixels, or 0 */
    GpuBuffer *depths, *data;
} PickRequest;

typedef struct Picks {
    ARRAY(PickRequest) requests;
    uint64_t last_ticket;
} Picks;

struct tuss_renderer {
    tuss_device *device;
    tuss_scene *scene;
    tuss_renderer_desc desc;
    Light light;
    UserLook look;
    Materials materials;
    BackHalf *half;
    Blend blend;
    Arena arenas[ARENA_COUNT];
    ARRAY(ModelStorage) storage; /* by model */
    ARRAY(EffectSlot) effects;
    ARRAY(Feature *) features;
    ARRAY(Producer *) producers; /* of those */
    Picks picks;
    Instruments instruments;
    bool has_warned_of_budget;

    /* The last frame. All its views lie side by side in one set of images. */
    Canvas canvas;
    ARRAY(Camera) cameras;
    CameraGroup group; /* and its round, that is being drawn */
    uint32_t round;
    ARRAY(DrawnView) drawn;          /* those with no pixels too */
    bool keeps_depth;                /* for verifying, even that which nothing else would read */
    GpuTexture *flat_depth;          /* for presenting, where there are only samples */
    GpuTexture *images[PLANE_COUNT]; /* the back half makes them */
    tuss_batch *reader;              /* for tuss_renderer_read */

    PendingStats pending[GPU_FRAMES_IN_FLIGHT]; /* by the device's frame, so that each records the same commands */
    tuss_frame_stats finished[STATS_KEPT];      /* by the renderer's */
    uint64_t frame_count, next_stats;
};

static inline bool renderer_antialiases(const tuss_renderer *renderer) {
    return !renderer->desc.plain && !renderer->desc.no_antialiasing;
}

static inline bool renderer_jitters(const tuss_renderer *renderer) {
    return renderer_antialiases(renderer) && renderer->desc.path == TUSS_PATH_CLUSTERS;
}

/* storage.c */

/* Gives the meshes their places in the arenas, uploads them, and adds them. `meshes` has the solid shares and then the
 * blended ones, and `materials` has one for each part. */
tuss_result storage_add_models(tuss_renderer *renderer, const PreparedMesh *meshes, const uint32_t *materials,
                               const ModelEffect *effects, size_t count, tuss_model *models);
void storage_free(tuss_renderer *renderer);

/* cameras.c: a view of the last frame, or an error. */
tuss_result cameras_find_drawn(const tuss_renderer *renderer, const tuss_view *view, const DrawnView **drawn);

/* picks.c */

/* Copies the pixels that are waited for, at the end of a frame. */
tuss_result picks_record(tuss_renderer *renderer);
void picks_free(tuss_renderer *renderer);

/* frame.c: uploads all edits, after which canvases can be drawn. */
tuss_result renderer_begin_frame(tuss_renderer *renderer);

/* Both record and submit a frame. Only the second counts it among the renderer's. */
tuss_result renderer_submit(tuss_renderer *renderer, tuss_view *const *views, size_t count, const Recording *recording);
tuss_result renderer_draw(tuss_renderer *renderer, tuss_view *const *views, size_t count, Evidence *evidence);

/* verify.c: copies the depths that a canvas has just drawn. */
tuss_result evidence_take(tuss_renderer *renderer, const Canvas *canvas, Evidence *evidence);

/* stats.c */
tuss_result stats_save_report(tuss_renderer *renderer, Canvas *canvas, PendingStats *pending);

/* Adds what the GPU measured to `pending->stats`, once the frame has finished. */
void stats_complete(tuss_renderer *renderer, PendingStats *pending);

/* Moves a frame's figures to `finished` if they are ready, or can be waited for. */
void stats_collect(tuss_renderer *renderer, PendingStats *pending, bool wait);
void stats_free(tuss_device *device, PendingStats *pending);

/* Each sets `renderer->half`. */
tuss_result lists_create(tuss_renderer *renderer);
tuss_result clusters_create(tuss_renderer *renderer);

#endif
