/* What shaders are told of a view's instruments, and the notes that they take. */
#ifndef SHARED_INSTRUMENTS_H
#define SHARED_INSTRUMENTS_H

#include "shared/view.h"

/* A bit of the variant of every shader that draws. Without it, none has any instrument's code. */
#define INSTRUMENTED 0x800u

/* The same for a producer's shaders, which also get its tuss_kind. */
#define CULL_INSPECTS 0x100u
#define CULL_KIND_SHIFT 9u
#define CULL_KIND_MASK 3u

/* View.instruments holds a tuss_coloring, these, and the number of the view whose verdicts count: its judge. */
#define COLORING_MASK 0xffu
#define SHOWS_VERDICTS 0x100u
#define HIDES_CULLED 0x200u
#define NOTES_BOUNDS 0x400u
#define NOTES_FINDINGS 0x800u
#define NOTES_CENSUS 0x1000u
#define NOTES_MAP 0x2000u
#define IS_SURVEY 0x3800u /* any of the last three: the view draws nothing */
#define JUDGE_SHIFT 16u

/* As tuss_coloring. */
#define COLORING_LOD 1u
#define COLORING_INSTANCE 2u
#define COLORING_BATCH 3u
#define COLORING_CLUSTER 4u
#define COLORING_PATCH 5u
#define COLORING_RASTERIZER 6u
#define COLORING_BAND_0 9u
#define COLORING_BAND_1 10u
#define COLORING_BAND_2 11u
#define COLORING_BANDS_0_1 12u
#define COLORING_PROBES 13u
#define COLORING_BLIND_PROBES 14u
#define COLORING_LEAST_WEIGHT 15u
#define COLORING_WEIGHT_SUM 16u

/* These colourings paint every surface, so that draw lists can pass an item's label on in place of its tint. */
FUNCTION bool shows_labels(View view) {
    uint coloring = view.instruments & COLORING_MASK;
    return coloring >= COLORING_LOD && coloring <= COLORING_CLUSTER;
}

/* As tuss_verdict. */
#define VERDICT_DRAWN 0u
#define VERDICT_OUTSIDE 1u
#define VERDICT_HIDDEN 2u
#define VERDICT_TOO_FAR 3u
#define VERDICT_LEFT_OUT 4u
#define VERDICT_VANISHED 5u
#define VERDICT_FACING_AWAY 6u
#define VERDICT_COUNT 7u

/* A tint with this bit holds a verdict. A cluster's is in the top of its draw's counts. */
#define TINT_IS_VERDICT 0x80000000u
#define DRAW_VERDICT_SHIFT 29u

/* As tuss_kind, and then what only the map knows. */
#define KIND_OF_PATCHES 1u
#define KIND_OF_CELLS 4u

#define RASTERIZER_HARDWARE 0u
#define RASTERIZER_COMPUTE 1u
#define RASTERIZER_SPILLED 2u

/* Notes lie in the scene's LOD memory, from View.notes_at: this, and then the entries. */
RECORD(Notes) {
    uint vertex_count; /* an indirect command that draws the entries */
    uint entry_count;
    uint unused_0;
    uint unused_1;

    uint offered; /* runs on past the capacity */
    uint capacity;
    uint judge_flags; /* a survey is its own judge, with these in place of its own */
    uint judge_layers;

    uint id;
    uint key;
    uint has_key;
    uint has_point;
    float4 point; /* or a map's corner, with its pixels a metre in w */
};

#define NOTES_WORDS 16u
#define NOTES_ENTRY_COUNT_AT 1u
#define NOTES_OFFERED_AT 4u

/* The cube from -1 to 1, in its view's world. */
RECORD(BoxOutline) {
    Affine world_from_cube;
    uint verdict;
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

#define OUTLINE_WORDS 16u
#define OUTLINE_VERTICES 72u

RECORD(DepthTest) {
    uint first_x;
    uint first_y;
    uint last_x;
    uint last_y;
    uint is_made;
    uint level;
    float nearest;
    float farthest;
};

/* The levels of all parts of one instance. */
RECORD(Detail) {
    uint full_triangles;
    uint full_vertices;
    uint triangles;
    uint vertices;
    uint level; /* these four are of the first part */
    uint level_count;
    float allowed_error;
    float level_error;
};

RECORD(Finding) {
    Affine world_from_model;
    float4 sphere;
    Box box;
    Traits traits;
    DepthTest depths;
    Detail detail;
    uint id;
    uint key;
    uint model_and_flags;
    uint kind;
    uint verdict;
    float fade;
    uint unused_0;
    uint unused_1;
};

#define FINDING_WORDS 52u

/* A census has a tuss_tally for each kind and verdict. It has them several times over, since atomics on one word queue.
 */
#define CENSUS_COPIES 16u
#define TALLY_WORDS 10u
#define CENSUS_WORDS (4u * VERDICT_COUNT * TALLY_WORDS)

/* An entry of a map is a byte for each side of a rectangle, and then a kind << 8 | a verdict. */
#define MAP_ENTRY_WORDS 2u
#define MAP_PIXELS 256.0f

/* Bits of the variant of what is drawn over a finished picture. */
#define OVERLAY_ENCODES 1u /* the image does not turn colours into sRGB by itself */
#define OVERLAY_IS_FRUSTUM 2u
#define OVERLAY_IS_PYRAMID 4u

RECORD(OverlayParameters) {
    uint view;
    uint judge;
    uint level_or_pitch;
    float section_depth; /* where the frustum gets a second end */
};

#endif
