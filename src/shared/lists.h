/* What the shaders of the draw-list path are told. */
#ifndef SHARED_LISTS_H
#define SHARED_LISTS_H

#include "shared/material.h"
#include "shared/view.h"

/* Bits of the shaders' variant. */
#define LIST_IS_MASKED 1u
#define LIST_HAS_RANGES 2u
#define LIST_LACKS_CLIP_CONTROL 4u
#define LIST_BOUNDS_DEPTH 8u /* these two need a fragment shader that writes depth */
#define LIST_REFINES_DEPTH 16u
#define LIST_DISSOLVES 32u
#define LIST_COVERS 64u    /* a mask gives the share of the samples that it covers */
#define LIST_IS_UNLIT 128u /* only the data is kept */

RECORD(ListParameters) {
    uint range; /* the command's ItemRange, with LIST_HAS_RANGES; the back end counts it up */
    uint view;

    /* In blending, `range` is the view's first BlendPlace. These say which items the draw is for. */
    uint effect;
    uint takes_unaffected;
};

#endif
