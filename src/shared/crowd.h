/* A figure's baked animation, and the units of a crowd. */
#ifndef SHARED_CROWD_H
#define SHARED_CROWD_H

#include "shared/instance.h"

#define FIGURE_BY_VERTICES 1u /* a frame has a vector for each anchor, not the joints and the morph weights */
#define FIGURE_HAS_EXTRAS 2u  /* some anchor has morph targets or more than four joints */

/* Time is counted in whole ticks, so that a loop keeps its precision however long it runs. */
#define TICKS_A_SECOND 256.0f

/* It starts a figure's table, and its clips follow. The fields that end in `_at` count vectors of that table. */
RECORD(FigureHead) {
    uint flags;
    uint anchors_at; /* with joints, a vector each: four times a joint | its weight << 16; the heaviest first */
    uint frames_at;
    uint frame_vectors;

    uint marks_at;
    uint extras_at;  /* AnchorExtras, one for each anchor */
    uint weights_at; /* within a frame, after three vectors for each joint */
    uint joint_count;

    uint now; /* in ticks, and the share of one more */
    float now_fraction;
    uint reaches_at; /* a sphere for each joint, around the vertices that it moves */
    uint unused_0;
};

#define FIGURE_HEAD_VECTORS 3u

RECORD(FigureClip) {
    uint first_frame;
    uint frame_count; /* at least 2 */
    uint unused_0;
    uint unused_1;
};

/* The first two frames are the pose of stored instances: now, and in the frame before. */
#define FRAME_LIVE 0u
#define FRAME_LIVE_BEFORE 1u
#define LIVE_FRAMES 2u

/* Frames are as dense as the motion needs. Two with the same share make a jump. */
RECORD(FrameMark) {
    float4 center; /* of the box around the pose, and in w the share of the clip that has passed */
    float4 extent; /* half of each side, and in w how far morph targets move a vertex */
};

/* With vertex animation, a frame starts with its grid: the least corner, and in w the step. An anchor's vector holds a
 * point of that as x | y << 21 | z << 42, and a quaternion of four 16-bit values that turns its directions. */
#define VERTEX_POSITION_BITS 21u
#define VERTEX_TURN_STEPS 32767.0f

/* The further influences, four to a vector, and then two vectors for each morph target: its position's offset with the
 * number of its weight, and its normal's offset. */
RECORD(AnchorExtras) {
    uint first_vector;
    uint influence_vectors;
    uint target_count;
    uint unused_0;
};

/* A vertex's note. Below these it holds 1 + the anchor whose morph targets turn its normal, or 0. */
#define NOTE_STYLE_SHIFT 28u
#define NOTE_ANCHOR_MASK 0xfffffffu
#define STYLE_TEAM 3u /* a tuss_team_paint */
#define STYLE_TEAM_BY_ALPHA 2u
#define STYLE_FLAT 4u

#define MARK_VECTORS 2u

/* A moment is a frame, and in its low bits the way to the next. */
#define MOMENT_BITS 12u
#define MOMENT_END 4095u

#define TRACK_CLIP_MASK 0xffffu
#define TRACK_HOLDS 0x10000u
#define TRACK_FRACTION_SHIFT 17u
#define TRACK_FRACTION_STEPS 32768.0f

/* One clip as a unit plays it. */
RECORD(UnitTrack) {
    uint clip; /* with TRACK_HOLDS, and above that the share of a tick that adds to `start` */
    uint start;
    float phase;
    int step; /* a tick's, of which 2^32 make the clip */
};

#define NO_TEAM 0u

RECORD(Unit) {
    UnitTrack track;
    UnitTrack former;
    float blend_step; /* a tick's */
    uint team;        /* pack_tint, or NO_TEAM */
    uint flags;       /* as in Instance */
    float scale;
};

#define UNIT_VECTORS 3u

#define PLACE_REACH 1000000.0f
#define NO_UNIT 0xffffffffu

/* A unit's position from the crowd's origin, and its heading in w. */
RECORD(UnitPlace) {
    float4 value;
};

RECORD(CrowdHead) {
    Instance origin; /* with the model, and the flags that all units have */
    float4 reach;    /* of a unit of scale 1: from its axis, down, up, and its radius */
    uint first_unit; /* in the figure's table of them */
    uint first_id;
    uint layers;
    uint key;
};

FUNCTION bool is_in_reach(float4 place) {
    return fabsf(place.x) <= PLACE_REACH && fabsf(place.y) <= PLACE_REACH && fabsf(place.z) <= PLACE_REACH &&
           fabsf(place.w) <= PLACE_REACH;
}

FUNCTION uint unit_key(CrowdHead crowd, uint index) {
    return hash_on(hash_on(crowd.key, index), 0u);
}

/* From the figure to metres around the grid point of the crowd's origin. */
FUNCTION Affine unit_affine(CrowdHead crowd, float4 place, float scale) {
    float turns = place.w * 0.15915494f;
    float heading = (turns - floorf(turns + 0.5f)) * 6.2831853f; /* shaders are precise only within half a turn */
    float sine = scale * sinf(heading);
    float cosine = scale * cosf(heading);
    Affine affine;
    affine.x = make4(cosine, 0.0f, sine, place.x);
    affine.y = make4(0.0f, scale, 0.0f, place.y);
    affine.z = make4(-sine, 0.0f, cosine, place.z);
    return affine_moved(affine, instance_offset(crowd.origin));
}

/* What a cell's units have in common. */
STRUCT(UnitSpread) {
    float3 low;
    float3 high;
    float scale; /* the greatest */
    uint flags;  /* of any that is shown; 0 if none is */
};

FUNCTION UnitSpread no_spread() {
    UnitSpread spread;
    spread.low = make3(PLACE_REACH, PLACE_REACH, PLACE_REACH);
    spread.high = scale3(spread.low, -1.0f);
    spread.scale = 0.0f;
    spread.flags = 0u;
    return spread;
}

FUNCTION UnitSpread spread_of_unit(float4 place, float scale, uint flags) {
    if ((flags & INSTANCE_HIDDEN) != 0u)
        return no_spread();
    UnitSpread spread;
    spread.low = xyz(place);
    spread.high = xyz(place);
    spread.scale = scale;
    spread.flags = flags | CELL_LIVE;
    return spread;
}

FUNCTION UnitSpread spread_joined(UnitSpread a, UnitSpread b) {
    a.low = smaller3(a.low, b.low);
    a.high = larger3(a.high, b.high);
    a.scale = larger(a.scale, b.scale);
    a.flags |= b.flags;
    return a;
}

/* It has room for what rounding adds on the way to a view's world. */
FUNCTION Cell cell_around_units(CrowdHead crowd, UnitSpread spread) {
    float4 reach = scale4(crowd.reach, spread.scale);
    float3 low = sub3(spread.low, make3(reach.x, reach.y, reach.x));
    float3 high = add3(spread.high, make3(reach.x, reach.z, reach.x));
    float slack = 3.0f * GRID_STEP + 1e-6f * (length3(low) + length3(high));
    bool is_bounded = slack < 8.0f && spread.flags != 0u;
    low = scale3(sub3(low, make3(slack, slack, slack)), 1.0f / GRID_STEP);
    high = scale3(add3(high, make3(slack, slack, slack)), 1.0f / GRID_STEP);
    Cell cell;
    cell.min_x = crowd.origin.x + (is_bounded ? to_int(low.x) : 0);
    cell.min_y = crowd.origin.y + (is_bounded ? to_int(low.y) : 0);
    cell.min_z = crowd.origin.z + (is_bounded ? to_int(low.z) : 0);
    cell.max_x = crowd.origin.x + (is_bounded ? to_int(high.x) : 0);
    cell.max_y = crowd.origin.y + (is_bounded ? to_int(high.y) : 0);
    cell.max_z = crowd.origin.z + (is_bounded ? to_int(high.z) : 0);
    cell.flags = spread.flags & (CELL_LIVE | INSTANCE_ALWAYS_VISIBLE | INSTANCE_SKIP_OCCLUSION);
    cell.flags |= is_bounded || spread.flags == 0u ? 0u : CELL_UNBOUNDED;
    cell.largest_radius = reach.w;
    return cell;
}

#endif
