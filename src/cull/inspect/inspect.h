/* Culling's side of the instruments: verdicts, notes, copies of the lists, and the self-check. */
#ifndef CULL_INSPECT_INSPECT_H
#define CULL_INSPECT_INSPECT_H

#include "cull/culler.h"
#include "shared/instruments.h"

#include <tussock/instruments.h>

/* Bytes on their way to the CPU. They are there once the frame has finished. */
typedef struct Parcel {
    GpuBuffer *readback;
    void *memory; /* if they never left */
} Parcel;

/* parcel.c */
tuss_result parcel_from_memory(tuss_device *device, const void *memory, size_t size, Parcel *parcel);
/* Of a table, the range starts at 0. */
tuss_result parcel_from_buffer(tuss_device *device, GpuBuffer *buffer, GpuRange range, Parcel *parcel);
tuss_result parcel_from_texture(tuss_device *device, GpuTexture *texture, GpuRect rect, Parcel *parcel);
const void *parcel_open(tuss_device *device, const Parcel *parcel);
void parcel_free(tuss_device *device, Parcel *parcel);

/* survey.c */

/* Gives the records of the frame's views their instruments, and sets `is_inspected`. */
void inspect_attach(Culler *culler, const CullFrame *frame);

/* Takes words of the scene's LOD memory, for `notes` and as many entries as fit. The caller gives them back. */
tuss_result notes_open(Culler *culler, Notes notes, uint32_t entry_words, Range *words);

/* After a frame: offers one of its views everything that the producers have, and brings back the notes. `what` is one
 * of the bits of IS_SURVEY. `surveyor` is a culler with `is_survey`. */
typedef struct CullSurvey {
    const Culler *culler;
    const CullFrame *frame;
    uint32_t view, what;
    Notes notes;
} CullSurvey;

tuss_result survey_record(Culler *surveyor, const CullSurvey *survey, Parcel *notes);

/* judge_cpu.c */

/* Before cpu_lists_add, on an inspected culler: the bounds and traits of the visible at `place` among those added. */
void inspect_describe(Culler *culler, size_t place, Model bounds, Traits traits);
/* Returns whether to draw it. */
bool inspect_on_cpu(Culler *culler, Visible *visible);
void inspect_cells_on_cpu(Producer *producer, Culler *culler, uint32_t page, CellRun run);

/* list_copy.c */

typedef struct BatchNote {
    uint32_t model, part, level;
    float error, next_error;
} BatchNote;

typedef struct SliceCopy {
    Slice slice; /* for its numbers only */
    uint64_t visible_count, item_count;
    Parcel counts, visibles, items, commands;
} SliceCopy;

/* One view's share of a frame's lists. */
typedef struct ListCopy {
    View view;
    uint32_t view_index, pass_count, view_lists;
    bool is_on_cpu, is_counted;
    ARRAY(SliceCopy) slices;
    ARRAY(BatchNote) batches;
    ARRAY(Bucket) buckets;

    /* Once it is unpacked. */
    bool is_whole;
    uint64_t stray_items; /* that name no visible or no batch */
    ARRAY(Visible) visibles;
    ARRAY(tuss_listed) listed; /* beside those */
    ARRAY(tuss_item) items;
    ARRAY(tuss_command) commands;
} ListCopy;

/* At the end of a frame. The lists' lengths are not yet known, so it copies room for `most_visibles`. */
tuss_result list_copy_record(const Culler *culler, uint32_t view, uint64_t most_visibles, ListCopy *copy);
tuss_result list_copy_unpack(tuss_device *device, ListCopy *copy);
void list_copy_free(tuss_device *device, ListCopy *copy);

/* Where a point of a view's world lies in the API's. */
void view_point_in_world(const View *view, float3 point, double world[3]);

/* self_check.c */

/* What the CPU holds one stored instance to be. */
typedef struct Reference {
    uint32_t id, key, model_and_flags;
    bool may_be_listed, is_matched;
    bool is_unsure;      /* it is driven, or right at its draw distance */
    float allowed_error; /* negative if its levels depend on more than the view */
    Affine world_from_model;
    float4 sphere;
    Box box;
} Reference;

typedef struct SelfCheck {
    uint64_t device_frame; /* 0 if none is under way */
    uint64_t frame;
    bool has_other_producers;
    uint32_t stride, turn; /* a large scene is checked a share at a time */
    ListCopy lists;
    Parcel pyramid;
    ARRAY(Reference) references;
} SelfCheck;

/* The caller sets `frame` and `turn`. */
tuss_result self_check_record(const Culler *culler, const CullFrame *frame, uint32_t view, uint64_t most_visibles,
                              SelfCheck *check);
/* Once its frame has finished. */
tuss_result self_check_compare(tuss_device *device, SelfCheck *check, tuss_self_check *sums);
void self_check_free(tuss_device *device, SelfCheck *check);

#endif
