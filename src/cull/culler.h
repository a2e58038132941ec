/* Decides on the GPU what a frame's views draw.
 *
 * A frame has passes. The first draws what was visible, and the last what a depth pyramid of that shows to be newly
 * visible. A view without history gets passes in between, from large things to small.
 *
 * Producers offer runs of cells, each with a bound on what it could draw. The runs are packed into slices whose lists
 * hold that worst case, so no list can overflow. Only a frame that would pass the binding limit has a second slice. */
#ifndef CULL_CULLER_H
#define CULL_CULLER_H

#include "cull/sort.h"
#include "cull/view.h"
#include "shared/cull.h"
#include "shared/lod.h"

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
    /* On a device without compute, culls a run and passes the survivors to cpu_lists_add. */
    void (*cull_on_cpu)(struct Producer *producer, Culler *culler, uint32_t page, CellRun run);
    bool keeps_marks; /* its cells get CELL_MARK_WORDS of the work buffer, for one pass to tell the next */
    uint32_t kind;    /* the tuss_kind of its candidates */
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
    uint32_t job_count, marked_cells;
    uint64_t cell_capacity, pick_capacity;
    uint32_t mark_room, queue_room; /* in cells */
    uint64_t first_visible;         /* without draw lists */
    size_t first_cpu_command, cpu_command_count;
    uint32_t cpu_visibles, cpu_items; /* how many the CPU listed */

    /* Places among the work buffer's words. All before `first_items_at` are cleared for each frame. */
    uint32_t marks_at, command_counts_at, item_counts_at, first_items_at, queue_at, picks_at;
    uint64_t command_bytes; /* a pass */

    GpuBuffer *work;     /* PassCounts for each pass, then words */
    GpuBuffer *visibles; /* with draw lists: those of all passes */
    GpuBuffer *items;    /* of all passes, by batch */
    GpuBuffer *ranges;   /* of one pass, beside its commands */
    GpuBuffer *commands; /* by pass, view, list and batch */
} Slice;

/* A view and its place in the depth image. It has at least one pixel. */
typedef struct CullView {
    tuss_view *view;
    uint32_t x, y;
    bool has_cut; /* from view_has_cut, before the frame */

    /* A frame may draw a view several times, at the same levels. */
    bool is_repeat, has_sequel;
    float jitter[2]; /* moves the picture, in pixels */

    const tuss_view *leader; /* of a cascade: its camera */
    uint32_t first_cascade, cascade_count;
} CullView;

typedef struct CullFrame {
    const CullView *views;
    size_t view_count;
    Producer *const *producers; /* beside that of stored instances */
    size_t producer_count;
    bool untested;      /* every test is off, and history is left alone */
    bool keeps_blended; /* fills CpuLists.blended */
    bool near_first;    /* each batch's items are sorted by the distance of their instances' origins */
} CullFrame;

typedef struct CullerDesc {
    bool makes_lists; /* and not just visibles */
    bool remembers_lod;
    bool late_counts; /* the CPU sizes the draws from an earlier frame's counts */
    bool draws_shadows;
    bool is_hosts; /* the host draws: in two passes, with no fades, and with its leader's levels in a view that has one
                    */
    bool has_absolute_world; /* in the host's shaders, whose floats are then coarse far from the origin */
    uint32_t pyramid_limit;
    bool is_survey; /* it lists nothing; see inspect/survey.c */
} CullerDesc;

typedef struct Pick {
    uint32_t visible, batch; /* the batch counts on through the views and lists */
} Pick;

/* What instruments want to know of a candidate on the CPU, beside its Visible. */
typedef struct Suspect {
    Model bounds;
    Traits traits;
    bool is_described;
} Suspect;

/* One slice's lists as the CPU builds them. */
typedef struct CpuLists {
    const Slice *slice;
    bool is_counting; /* triangles, for the views with a budget */
    ARRAY(Visible) visibles;
    ARRAY(Pick) picks;
    ARRAY(tuss_pair) pairs; /* to sort those, and as many spare ones */
    ARRAY(Item) items;
    ARRAY(ItemRange) ranges; /* beside the slice's commands */
    ARRAY(uint32_t) tallies; /* for each of its batches; 0 between slices */
    ARRAY(uint32_t) batches; /* of the commands of all slices */
    tuss_frame_stats stats;  /* of the whole frame */
    bool keeps_blended;
    ARRAY(Visible) blended; /* of all slices: those whose models have blended parts */
    uint32_t kind;          /* of the producer that is at work */
    Suspect suspects[CELL_INSTANCES];
} CpuLists;

/* The instance counts of the latest frame that has finished, by slice, pass, view, list and batch. */
typedef struct LateCounts {
    ARRAY(uint32_t) counts;
    uint32_t pass_count;
    uint64_t frame;
    bool waits;          /* they do not fit this frame, which must wait for its own, ... */
    GpuBuffer *readback; /* ... in this */
} LateCounts;

/* What a frame counted, on its way back from the GPU. */
typedef struct CullReport {
    GpuBuffer *readback; /* each slice's PassCounts, then with late counts its commands */
    size_t slice_count;
    uint32_t pass_count;
    uint64_t frame;
    ARRAY(GpuDrawCommand) drawn; /* with late counts */
    float lod_error;             /* the greatest of the views' own */
    tuss_frame_stats cpu_stats;
} CullReport;

struct Culler {
    tuss_scene *scene;
    CullerDesc desc;
    bool is_on_cpu;
    uint32_t view_lists;
    bool is_untested, uses_lod_memory, has_budgets, draws_near_first; /* this frame */
    bool is_inspected;                                                /* some view of it has instruments */
    Producer stored;

    uint32_t pass_count;
    GpuTable views, runs;
    ARRAY(CullJob) jobs;
    ARRAY(uint32_t) job_rooms; /* the runs that each was last padded to */
    ARRAY(Slice) slices;       /* the buffers of those past `slice_count` wait for a larger frame */
    size_t slice_count;
    GpuBuffer *visibles; /* without draw lists: slice after slice, and within one, pass after pass */
    uint64_t visible_capacity;
    GpuTexture *pyramid;
    uint64_t pyramid_frame; /* the device's frame that last built it, or 0 */

    Sort sort; /* of one slice's picks in one pass */
    CpuLists cpu;
    LateCounts late;
    ARRAY(uint64_t) shortlists; /* of all views, or of none */

    /* Slice after slice. With late counts they lie as in its `commands`. Without compute there are only those that
     * draw. */
    ARRAY(GpuDrawCommand) cpu_commands;
};

/* The bindings of culling.glsl. Those that are written come first, since weak devices have only four. */
enum {
    CULL_BINDING_WORK,
    CULL_BINDING_VISIBLES,
    CULL_BINDING_LOD_MEMORY,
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

/* A slice's batches, over all its views and their lists. */
static inline uint32_t culler_slice_batches(const Culler *culler, const Slice *slice) {
    return culler->view_lists * slice->view_count * (uint32_t)culler->scene->catalog.batches.count;
}

static inline bool culler_bounds_depth(const Culler *culler) {
    return culler->desc.makes_lists && !culler->is_on_cpu && culler->scene->device->info.is_software;
}

static inline bool cpu_lists_need_keys(const Culler *culler) {
    return culler->uses_lod_memory || culler->cpu.keeps_blended || culler->is_inspected;
}

/* Whether draws find their items through a slice's `ranges`. */
static inline bool culler_has_ranges(const Culler *culler) {
    return !gpu_can(culler->scene->device, TUSS_CAPABILITY_FIRST_INSTANCE);
}

/* Whether a pass can draw anything in a view. */
static inline bool culler_pass_concerns(const Culler *culler, uint32_t pass, const View *view) {
    if (pass == 0 || !(view->flags & VIEW_OCCLUSION))
        return pass == 0;
    return pass == culler->pass_count - 1 || !(view->flags & VIEW_WARM);
}

/* culler.c */

void culler_create(Culler *culler, tuss_scene *scene, CullerDesc desc);
void culler_destroy(Culler *culler);

/* Plans a frame that the scene has begun, and sets `pass_count`. Without compute, it also does all the culling. */
tuss_result culler_begin(Culler *culler, const CullFrame *frame);

/* Its second half, once `views` and `pass_count` are set. */
tuss_result culler_prepare(Culler *culler, const CullFrame *frame);

/* As wide as the widest view, and as high as the highest. */
GpuRect culler_largest_view(const Culler *culler);

/* Before the first pass. If this returns true, the budgets are settled next, once the deferred instances are counted.
 */
bool culler_count_triangles(Culler *culler);
void culler_settle_budgets(Culler *culler);

/* Fills each slice's visibles, and its picks if it makes lists. A pass after the first needs the pyramid. */
void culler_cull(Culler *culler, uint32_t pass);
GpuBinding culler_read_visibles(const Culler *culler, const Slice *slice);
CullParameters culler_parameters(const Culler *culler, const Slice *slice, uint32_t pass);

/* report.c: a report is saved at the end of a frame, and read once that has finished. */

tuss_result culler_save_report(Culler *culler, CullReport *report);
/* Adds the counts to those in `stats`. */
void culler_read_report(Culler *culler, const CullReport *report, tuss_frame_stats *stats);
void culler_read_times(tuss_device *device, GpuStopwatch *stopwatch, tuss_frame_stats *stats);
void culler_free_report(tuss_device *device, CullReport *report);

/* plan.c */

tuss_result culler_plan(Culler *culler, const CullFrame *frame);
tuss_result culler_offer(Culler *culler, Producer *producer, uint32_t page, CellRun run, uint64_t parts);
/* Gives the last job empty runs, so that the frame's commands stay the same while the camera moves. */
tuss_result culler_pad_job(Culler *culler);
bool culler_fits_in_slice(const Culler *culler, uint64_t cells, uint64_t parts);

/* history.c */

tuss_result history_reserve(tuss_scene *scene, const CullFrame *frame);

/* Gives the view's record its history, if there is room for one, and notes the frame in the view. */
void history_attach(tuss_view *view, bool has_cut, View *record);

/* lod_memory.c */

tuss_result lod_memory_reserve(Culler *culler, const CullFrame *frame);
/* Zeroed words, for which there is room within the binding limit. */
tuss_result lod_memory_take(Culler *culler, uint64_t count, Range *words);
void lod_memory_attach(Culler *culler, const CullView *placed, View *record);

/* pyramid.c */

tuss_result culler_place_pyramids(Culler *culler, const CullFrame *frame);

/* The depths that have been drawn: a texture, a multisampled one, or both; or else a buffer that `shader`, which
 * includes pyramid.glsl, knows how to read. */
typedef struct DepthSource {
    GpuTexture *texture, *samples;
    tuss_target *const *targets; /* or else the host's, by view */
    const GpuShader *shader;
    GpuBuffer *buffer;
    uint32_t pitch;
} DepthSource;

void culler_build_pyramid(Culler *culler, DepthSource depth);

/* lists.c */

/* What sorts a slice's picks, if they are drawn near first. */
SortJob culler_sort_job(const Culler *culler, const Slice *slice, uint32_t pass);

/* Packs a pass's picks into items and indirect commands. */
void culler_pack_lists(Culler *culler, uint32_t pass);

/* Points `draw` at the commands of one view, list and bucket, and returns the first one's ItemRange. */
uint32_t culler_aim_draw(const Culler *culler, const Slice *slice, uint32_t pass, uint32_t view, uint32_t view_list,
                         uint32_t bucket, GpuDraw *draw);

/* shortlist.c */

/* Once the frame is planned. */
tuss_result shortlists_make(Culler *culler);

/* For an aimed draw of a bucket that only stored instances use. */
void shortlists_narrow_draw(const Culler *culler, uint32_t view, uint32_t bucket, GpuDraw *draw);

/* late_counts.c */

tuss_result late_counts_begin(Culler *culler);
void late_counts_size_pass(Culler *culler, uint32_t pass);

/* Learns from a finished frame's commands, and returns how many instances it failed to draw. */
uint64_t late_counts_learn(Culler *culler, const CullReport *report, const GpuDrawCommand *commands);

/* cpu_lists.c */

tuss_result cpu_lists_build(Culler *culler);

/* Takes `count` visibles of one view that a producer has written past the end of `visibles`. Each has the error that
 * its model's sphere is allowed at present and, if cpu_lists_need_keys, a key. */
void cpu_lists_add(Culler *culler, size_t count, const float *allowed_errors, const uint32_t *keys);

/* While counting, for a producer that chooses levels by itself. */
void cpu_lists_count(Culler *culler, uint32_t view, BudgetSpan span);
void cpu_lists_free(Culler *culler);

/* stored_cpu.c */

/* Whether anything in the cell can be outside the frustum. */
bool stored_crosses_frustum(const View *view, Cell cell);
void stored_cull_on_cpu(Producer *producer, Culler *culler, uint32_t page_number, CellRun run);

/* A bit for each of up to 64 groups. With no frustum, the empty ones count too. */
uint64_t stored_find_in_view(const View *view, const Group *groups, size_t count);

/* stored.c */

Producer stored_producer(void);

/* About how many instances a frame's lists must have room for in the view. Edits need not have been committed. */
uint64_t stored_estimate(const tuss_view *view);

/* For any producer with Cells at its first binding, and history as its state: queues the cells that survive, and gives
 * their slots to a shader that includes queued.glsl. */
void stored_dispatch(Culler *culler, const CullJob *job, const CullParameters *parameters, GpuArguments *arguments,
                     const GpuShader *slot_shader);

#endif
