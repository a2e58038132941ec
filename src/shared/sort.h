/* The records of the radix sort. */
#ifndef SHARED_SORT_H
#define SHARED_SORT_H

#include "shared/view.h"

#define SORT_THREADS 128u /* all that a device must allow */
#define SORT_DIGIT_BITS 8u
#define SORT_DIGITS 256u
#define SORT_WORD_PASSES 4u

/* A workgroup takes whole tiles of pairs, and a team of workgroups also keeps the sum of its tallies. */
#define SORT_TILE 1024u
#define SORT_TEAM 32u

/* The shader's variant. */
#define SORT_STEP_TALLY 0u
#define SORT_STEP_SCATTER 1u
#define SORT_STEP_ALL 2u /* one workgroup takes both steps of every pass */

/* The fields that end in `_at` are places among a buffer's words. */
RECORD(SortParameters) {
    uint pass;
    uint pass_count;
    uint capacity;
    uint count_at; /* this and the next in the ledger */
    uint upper_words_at;
    uint upper_stride;
    uint team_tallies_at; /* this pass's; the groups' own come first */
    uint unused_0;
};

/* A key that sorts as the number does. */
FUNCTION uint sort_key_of_float(float value) {
    uint bits = bits_of_float(value);
    return bits >= 0x80000000u ? 0u - bits : bits + 0x80000000u;
}

/* For a point of a model. It grows toward the eye along the view's axis, so that panes that face the camera are always
 * in order. */
FUNCTION uint sort_key_of_nearness(View view, Affine world_from_model, float3 point) {
    float3 placed = affine_point(world_from_model, point);
    return sort_key_of_float(view.viewpoint.w == 0.0f ? dot3(xyz(view.viewpoint), placed)
                                                      : -row_times_point(view.clip_from_world.w, placed));
}

#endif
