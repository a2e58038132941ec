/* Draws blended parts, far to near, over what a back half has shaded.
 *
 * Their instances are culled like any others. After the last pass, the blended parts of the survivors are listed and
 * sorted, and each view then takes one draw, whose vertex shader finds its own item and vertex. */
#ifndef RENDER_BLEND_BLEND_H
#define RENDER_BLEND_BLEND_H

#include "cull/culler.h"
#include "cull/sort.h"
#include "mesh/mesh.h"
#include "render/effect.h"
#include "shared/blend.h"

/* What is sorted and drawn together. Only items that could pass the binding limit need a second round. */
typedef struct BlendRound {
    BlendParameters items; /* which, and at most how many */
    size_t first_slice, end_slice;
} BlendRound;

/* Where textures cannot be indexed, a copy of those of the blended materials. */
typedef struct Atlas {
    GpuTexture *image;
    GpuTable mips;
    uint64_t edits; /* the materials' count of them, when it was made */
} Atlas;

/* Without compute, all of a canvas's items. */
typedef struct CpuItems {
    ARRAY(BlendEntry) entries;
    ARRAY(uint32_t) visibles; /* beside those: a place among the culler's `blended` */
    ARRAY(tuss_pair) pairs;
    ARRAY(tuss_pair) spare;
    ARRAY(Visible) round_visibles;
    ARRAY(BlendPlace) round_places;
} CpuItems;

typedef struct Blend {
    GpuTable geometry; /* of vectors */
    Ranges vectors;
    Atlas atlas;

    bool is_stale;           /* the four below are to be found again */
    ARRAY(uint32_t) models;  /* those with blended parts, ... */
    ARRAY(uint32_t) effects; /* ... and the slots of their effects, or only that of none */
    bool is_pooled;
    GpuTable pool[EFFECT_TABLES]; /* of vectors */

    /* Of this frame's instances: all their blended parts, and the most that one has. */
    uint64_t part_count;
    uint32_t most_parts;

    ARRAY(uint64_t) view_cells;
    ARRAY(BlendRound) rounds;
    Sort sort;
    GpuBuffer *ledger;
    GpuBuffer *visibles, *places;   /* tables */
    ARRAY(GpuDrawCommand) commands; /* a round's, if the CPU gives them */
    GpuBuffer *readback;
    CpuItems cpu;
} Blend;

/* What a back half has drawn. */
typedef struct BlendTarget {
    GpuPass pass;       /* without uses; only the last round resolves and discards; a second colour is the veil */
    GpuTexture *depths; /* for the shader to test, if the pass has none */
    uint32_t variant;   /* the bits of shared/lists.h that say how depths come about */
} BlendTarget;

/* Whether blend_draw is due in this frame. */
static inline bool blend_has_work(const Blend *blend) {
    return blend->part_count > 0;
}

static inline BlendLevel blend_level(const Blend *blend, uint32_t at) {
    return *(const BlendLevel *)((const float4 *)blend->geometry.records + at);
}

static inline uint32_t blend_round_capacity(const tuss_device *device) {
    return (uint32_t)(device->limits.binding_bytes / sizeof(Visible));
}

/* blend.c */

void blend_create(Blend *blend);
void blend_destroy(tuss_device *device, Blend *blend);

/* Comes before the materials are uploaded. */
tuss_result blend_begin_frame(tuss_renderer *renderer);

/* For the cameras' canvas, once it is shaded. */
tuss_result blend_draw(tuss_renderer *renderer, const BlendTarget *target);

/* Makes room in the two tables. */
tuss_result blend_reserve_round(tuss_renderer *renderer, const BlendParameters *items);

/* Draws the items that are in the tables. */
void blend_draw_round(tuss_renderer *renderer, const BlendTarget *target, const BlendParameters *items, bool is_last);

/* geometry.c: each takes the blended share of a model, from mesh_prepare_divided. */

typedef struct BlendNeeds {
    uint32_t parts, levels; /* for the catalog */
    uint64_t vectors;
} BlendNeeds;

BlendNeeds blend_needs(const PreparedMesh *mesh);

/* After this, models that need so many vectors in all can be added. */
tuss_result blend_reserve(tuss_renderer *renderer, size_t model_count, uint64_t vectors);

/* Appends the parts to those that the back half gave the model. `materials` is the back half's list. */
void blend_add_parts(tuss_renderer *renderer, uint32_t model, const PreparedMesh *mesh, const uint32_t *materials);
void blend_remove_parts(tuss_renderer *renderer, uint32_t model);

/* order.c and order_cpu.c: both list and sort the items, and call blend_draw_round at least once. */

tuss_result blend_in_order(tuss_renderer *renderer, const BlendTarget *target);
tuss_result blend_in_order_on_cpu(tuss_renderer *renderer, const BlendTarget *target);

/* The sort of a round's items. */
SortJob blend_sort_job(const BlendParameters *items);

/* pool.c */

/* Sets `is_pooled`, and if so copies the tables of all `effects`. */
tuss_result pool_fill(tuss_renderer *renderer);

/* Copies what has changed in an effect's sources, before they are uploaded. */
void pool_follow(tuss_renderer *renderer, const Effect *effect);

/* atlas.c: makes it afresh if the blended materials have changed, and points their maps at it. */

tuss_result atlas_update(tuss_renderer *renderer, Atlas *atlas);

#endif
