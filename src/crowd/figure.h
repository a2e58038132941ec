/* A figure and its crowds. Its effect's first table holds the baked animation, and the second the units of all its
 * crowds. */
#ifndef CROWD_FIGURE_H
#define CROWD_FIGURE_H

#include "crowd/rigging.h"
#include "render/renderer.h"

struct tuss_figure {
    Feature feature;
    tuss_renderer *renderer;
    Effect effect;
    tuss_figure_info info;
    tuss_clip_info *clips; /* their names follow them */
    Rigging rigging;
    GpuTable table;

    GpuTable units;
    Ranges unit_ranges;

    float4 *pose;         /* room for one */
    uint64_t posed_frame; /* 1 + the renderer's frame that has a new live pose; 0 once the two live frames are alike */
};

static inline const tuss_host *figure_host(const tuss_figure *figure) {
    return &figure->renderer->device->host;
}

static inline const FigureHead *figure_head(const tuss_figure *figure) {
    return figure->table.records;
}

/* Of its model: its units and instances, and the figure itself, so that only the figure can remove it. */
static inline uint32_t *figure_users(const tuss_figure *figure) {
    return &figure->renderer->scene->catalog.notes.data[figure->info.model.index].users;
}

/* figure.c: the tick in which a time from now falls, and the share of it that has passed by then. */
uint32_t figure_tick(const tuss_figure *figure, double delay, float *fraction);

/* checks.c: all but the vertices. */
tuss_result figure_check(const tuss_host *host, const tuss_figure_desc *desc);

/* table.c */

/* Chooses the method, unless `wanted` is one, and writes the whole table. */
tuss_result table_fill(tuss_figure *figure, const Frames *frames, tuss_animation_method wanted);
void table_set_live(tuss_figure *figure, const float4 *pose, FrameMark mark);

/* Makes the live frame the one before. */
void table_age_live(tuss_figure *figure);

/* What cells need to know of a Unit, kept apart so that fitting them reads less. */
typedef struct UnitOutfit {
    float scale;
    uint32_t flags;
} UnitOutfit;

/* A row of 64 slots is a cell, and 64 cells are a block. */
struct tuss_crowd {
    Feature feature;
    Producer producer;
    tuss_figure *figure;
    tuss_crowd_desc desc;
    Range units; /* of the figure's */

    GpuTable head, places;
    GpuTable order; /* the unit in each slot, or NO_UNIT */
    GpuTable cells;
    uint32_t *unit_cells;
    ARRAY(Cell) blocks;
    bool *is_stale; /* for each cell */
    bool has_stale;
    UnitOutfit *outfits;  /* NULL until some unit has a scale or flags */
    float *girths;        /* of each cell, in metres */
    double girth;         /* their sum, ... */
    double sorted_girth;  /* ... and what that was when the slots were last sorted */
    size_t moves;         /* since then */
    size_t fresh_moves;   /* since the last frame */
    uint32_t busy_frames; /* in which most units moved */
    bool is_fit_on_gpu;   /* in this frame, so that `blocks` are out of date */

    GpuBuffer *driven;       /* the host's places */
    GpuBuffer *driven_table; /* a copy, where tables are textures */
    GpuBuffer *history;
};

static inline const CrowdHead *crowd_head(const tuss_crowd *crowd) {
    return crowd->head.records;
}

static inline Unit *crowd_units(const tuss_crowd *crowd) {
    return (Unit *)crowd->figure->units.records + crowd->units.first;
}

/* cells.c */

tuss_result cells_create(tuss_crowd *crowd);
void cells_note_changes(tuss_crowd *crowd, size_t first, size_t count);

/* Whether to leave this frame's fitting to crowd_fit_cells_on_gpu, in place of cells_update. Ask once a frame. */
bool cells_leave_to_gpu(tuss_crowd *crowd);

/* Fits the cells that have changed, and sorts the slots if those have grown loose. */
tuss_result cells_update(tuss_crowd *crowd);

/* producer.c */

Producer crowd_producer(void);
void crowd_fit_cells_on_gpu(const tuss_crowd *crowd);

/* How much of the unit's pose is at present that of its former track. */
float crowd_former_share(const tuss_crowd *crowd, const Unit *unit);

#endif
