/* A view's settings, its projection, and what it remembers of earlier frames. */
#ifndef CULL_VIEW_H
#define CULL_VIEW_H

#include "scene/scene.h"
#include "shared/view.h"

#include <tussock/view.h>

/* All but the first are set only while a frame is recorded. */
typedef struct ViewInstruments {
    struct tuss_inspector *inspector;
    bool are_on;
    bool is_judge; /* of another view, so it is never jittered */
    uint32_t bits; /* as in View */
    Range notes;
    const tuss_view *judge;
    float budgeted_error; /* that the judge's triangle budget has lately put in force */
} ViewInstruments;

/* The members of tuss_view that a frame moves on. */
typedef struct ViewPast {
    bool is_fresh, recalls_lod;
    uint32_t lod_stamp;
    double last_time, last_step[3];
    tuss_camera last_camera;
    Projective last_clip_from_world;
} ViewPast;

struct tuss_view {
    tuss_scene *scene;
    tuss_view_desc desc;
    double clip_from_view[16]; /* into the GPU layer's clip space, where y points down */
    double view_from_clip[16];
    bool is_flipped;
    bool skips_foliage;
    bool is_fresh;  /* it has not been drawn since it was made or reset */
    bool is_listed; /* set briefly, to find a view that is given twice */

    uint32_t history_slot;  /* 1 + the slot, from the first frame that keeps history; else 0 */
    uint64_t history_epoch; /* the scene's, if the history is good; 0 after a reset */

    Range lod_words; /* of the scene's LOD memory */
    uint32_t lod_entries, wanted_lod_entries;
    uint32_t lod_stamp;
    bool recalls_lod; /* its last frame wrote a table, and it has not been reset since */
    double last_time;

    tuss_camera last_camera;
    Projective last_clip_from_world;
    uint64_t pyramid_frame; /* the device's frame that last built its pyramid, ... */
    GpuRect pyramid_place;  /* ... there, and for a view of that size */
    double last_step[3];    /* how far the camera moved into the last frame */
    ViewPast past;          /* before the last frame */

    ViewInstruments instruments;

    /* What a higher layer keeps for the view. */
    void *companion;
    void (*destroy_companion)(tuss_view *view);
};

/* The view for the shaders, without its places in the images and the flags of its history. */
View view_make_record(const tuss_view *view);

/* Whether the camera has jumped or swung so far since the last frame that its history would mislead. */
bool view_has_cut(const tuss_view *view);
/* Fills the record's `last_clip_from_world`, and makes this frame the last. */
void view_advance(tuss_view *view, bool is_repeat, View *record);

/* past.c: the first as a frame begins, and the second if that fails. */
void view_keep_past(tuss_view *view);
void view_take_back_frame(tuss_view *view);

/* Moves the picture right and down by so many pixels. */
void view_jitter(View *record, const float pixels[2]);

#endif
