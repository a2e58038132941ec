/* What the cluster path's antialiasing knows of a view's past. */
#ifndef SHARED_TEMPORAL_H
#define SHARED_TEMPORAL_H

#include "shared/first_move.h"
#include "shared/view.h"

/* What becomes of the colours that a view was just drawn with. */
#define RESOLVE_DROP 0u
#define RESOLVE_SHOW 1u
#define RESOLVE_START 2u     /* they are shown, and are the history from now on */
#define RESOLVE_AVERAGE 3u   /* with the history of the same frame */
#define RESOLVE_REPROJECT 4u /* with that of the last frame */

/* The variant of the shader that resolves. */
#define RESOLVE_HAS_VEIL 1u

/* A key has its entry within one bucket. Which instances find room in a full one depends on the order of threads, so
 * all of them are then taken to stand still. */
#define MOTION_BUCKET 64u

/* Where a moving instance was, in the world of the frame that `stamp` names. */
RECORD(Whereabouts) {
    uint key; /* these two are one 64-bit word */
    uint stamp;
    uint crowded_stamp; /* of the last frame in which its bucket overflowed */
    uint unused_0;
    Affine world_from_model;
};

/* The view's memory holds two hash tables of Whereabouts, and two images of four halves a pixel. Each frame reads the
 * last one's table and image, and writes the others. */
RECORD(Temporal) {
    Projective last_clip_from_world; /* without jitter */
    float4 eye_step;                 /* since the last frame */

    uint memory_low;
    uint memory_high;
    uint entries; /* in each table: a power of two, or 0 */
    uint stamp;   /* counts the view's frames */

    uint resolve;
    float weight;   /* of the new colours */
    float jitter_x; /* in pixels */
    float jitter_y;

    uint first_moves_low; /* the scene's, if they came after the view's last frame */
    uint first_moves_high;
    uint first_move_count;
    uint unused_0;
};

#endif
