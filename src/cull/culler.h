/* Decides on the GPU what a frame's views draw.
 *
 * A frame has passes. The first draws what was visible, and the last what a depth pyramid of that shows to be newly
 * visible. A view without history gets passes in between, from large things to small.
 *
 * Producers offer runs of cells, each with a bound on what it could draw. The runs are packed into slices whose lists
 * hold that worst case, so no list can overflow. Only a frame that would pass the binding limit has a second slice. */
#ifndef CULL_CULLER_H
#define CULL_CULLER_H

#include "cull/view.h"
#include "shared/cull.h"

#include <tussock/stats.h>

typedef struct Culler Culler;
typedef struct CullJob CullJob;

/* A source of candidates. Its shaders pass them to candidate.glsl. */
typedef struct Producer {
    /* Calls culler_offer for all that the views may see. */
    tuss_result (*plan)(struct Producer *producer, Culler *culler, uint32_t first_view, uint32_t view_count);
    /* Records a job's part of a pass. It completes the parameters, and the bindings of culling.glsl. */
    void (*record)(struct Producer *producer, Culler *culler, const CullJob *job, CullParameters *parameters,
                   GpuArguments *arguments);
} Producer;

/* Runs in a row that one dispatch can take. */
struct CullJob {
    Producer *producer;
    uint32_t page; /* the producer's own number for what it binds */
    uint32_t slice;
    uint32_t first_run, run_count;
    uint32_t number_in_slice;
};

typedef struct Slice {
    uint32_t first_view, view_count;
    uint32_t job_count;
    uint64_t cell_capacity, part_capacity;
    uint64_t first_visible;

    /* Places among the work buffer's words. All before `first_items_at` are cleared for each frame. */
    uint32_t command_counts_at, item_counts_at, first_items_at, queue_at;
    uint64_t command_bytes; /* a pass */

    GpuBuffer *work;  /* PassCounts for each pass, then words */
    GpuBuffer *picks; /* of one pass: a visible's number and a batch, in no order */
    GpuBuffer *items; /* of all passes: a visible's number and a material, by batch */
    GpuBuffer *commands;
} Slice;

/* A view and its place in the depth image. It has at least one pixel. */
typedef struct CullView {
    tuss_view *view;
    uint32_t x, y;
} CullView;

typedef struct CullFrame {
    const CullView *views;
    size_t view_count;
    bool untested; /* every test is off, and history is left alone */
} CullFrame;

struct Culler {
    tuss_scene *scene;
    bool makes_lists; /* and not just visibles */
    Producer stored;

    uint32_t pass_count;
    GpuTable views, runs;
    ARRAY(CullJob) jobs;
    ARRAY(Slice) slices; /* the buffers of those past `slice_count` wait for a larger frame */
    size_t slice_count;
    GpuBuffer *visibles; /* of all slices; within a slice, pass after pass */
    uint64_t visible_capacity;
    GpuTexture *pyramid;
};

/* The bindings of culling.glsl. Those that are written come first, since weak devices have only four. */
enum {
    CULL_BINDING_WORK,
    CULL_BINDING_VISIBLES,
    CULL_BINDING_PICKS,
    CULL_BINDING_PRODUCER_STATE,
    CULL_BINDING_VIEWS,
    CULL_BINDING_RUNS,
    CULL_BINDING_PYRAMID,
    CULL_BINDING_MODELS,
    CULL_BINDING_PARTS,
    CULL_BINDING_LEVELS,
    CULL_BINDING_FIRST_FREE
};

static inline const View *culler_view(const Culler *culler, size_t index) {
    return (const View *)culler->views.records + index;
}

static inline GpuBinding culler_visibles(const Culler *culler, const Slice *slice, GpuAccess access) {
    GpuRange range = {slice->first_visible * sizeof(Visible), slice->cell_capacity * CELL_INSTANCES * sizeof(Visible)};
    return (GpuBinding){access, culler->visibles, range};
}

/* Whether a pass can draw anything in a view. */
static inline bool culler_pass_concerns(const Culler *culler, uint32_t pass, const View *view) {
    if (pass == 0 || !(view->flags & VIEW_OCCLUSION))
        return pass == 0;
    return pass == culler->pass_count - 1 || !(view->flags & VIEW_WARM);
}

/* culler.c */

void culler_create(Culler *culler, tuss_scene *scene, bool makes_lists);
void culler_destroy(Culler *culler);

/* Commits the scene, plans the frame, and sets `pass_count`. */
tuss_result culler_begin(Culler *culler, const CullFrame *frame);

/* As wide as the widest view, and as high as the highest. */
GpuRect culler_largest_view(const Culler *culler);

/* Fills each slice's visibles, and its picks if it makes lists. A pass after the first needs the pyramid. */
void culler_cull(Culler *culler, uint32_t pass);
CullParameters culler_parameters(const Culler *culler, const Slice *slice, uint32_t pass);

/* Copies every slice's counters into a readback buffer, and adds them up once the frame has finished. */
tuss_result culler_save_counts(Culler *culler, GpuBuffer **readback);
void culler_add_counts(const PassCounts *counts, size_t slice_count, uint32_t pass_count, tuss_frame_stats *stats);

/* plan.c */

tuss_result culler_plan(Culler *culler);
tuss_result culler_offer(Culler *culler, Producer *producer, uint32_t page, CellRun run, uint64_t parts);
bool culler_fits_in_slice(const Culler *culler, uint64_t cells, uint64_t parts);

/* history.c */

tuss_result history_reserve(tuss_scene *scene, const CullFrame *frame);

/* Gives the view's record its history, if there is room for one, and notes the frame in the view. */
void history_attach(tuss_view *view, View *record);

/* pyramid.c */

tuss_result culler_place_pyramids(Culler *culler);

/* The depths that have been drawn: a texture, or a buffer that `shader`, which includes pyramid.glsl, knows how to
 * read. */
typedef struct DepthSource {
    GpuTexture *texture;
    const GpuShader *shader;
    GpuBuffer *buffer;
    uint32_t pitch;
} DepthSource;

void culler_build_pyramid(Culler *culler, DepthSource depth);

/* lists.c */

/* Packs a pass's picks into items and indirect commands. */
void culler_pack_lists(Culler *culler, uint32_t pass);

/* Points `draw` at the commands and items of one view, winding and bucket. */
void culler_aim_draw(const Culler *culler, const Slice *slice, uint32_t pass, uint32_t view, bool mirrored,
                     uint32_t bucket, GpuDraw *draw);

/* stored.c */

Producer stored_producer(void);

#endif
