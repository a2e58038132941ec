/* Where a unit is in its clips, and the box around that pose. Like src/shared, this is both C and GLSL.
 *
 * FIGURE and WITH_FIGURE are a first parameter and argument, or nothing. The includer defines them, and two functions
 * that read from a vector of the figure's table:
 *
 *     FigureClip figure_clip_at(FIGURE uint vector)
 *     FrameMark  figure_mark_at(FIGURE uint vector) */
#ifndef CROWD_CLOCK_H
#define CROWD_CLOCK_H

#include "shared/crowd.h"
#include "shared/model.h"

/* What a Visible's three words say. A unit's moments are never 0, and those of a stored instance always are. */
STRUCT(UnitPose) {
    uint moment;
    uint former_moment;
    float former_share;
};

/* What adds to the whole ticks from the track's start until now. */
FUNCTION float track_odd_ticks(FigureHead head, UnitTrack track, float ago) {
    return head.now_fraction - to_float(track.clip >> TRACK_FRACTION_SHIFT) / TRACK_FRACTION_STEPS -
           ago * TICKS_A_SECOND;
}

FUNCTION float track_ticks(FigureHead head, UnitTrack track, float ago) {
    return to_float(to_int(head.now - track.start)) + track_odd_ticks(head, track, ago);
}

/* The share of the clip that has passed. A loop's whole ticks wrap in integers, and so lose nothing. */
FUNCTION float track_share(FigureHead head, UnitTrack track, float ago) {
    const float unit = 1.0f / 4294967296.0f;
    float step = to_float(track.step) * unit;
    if ((track.clip & TRACK_HOLDS) != 0u)
        return smaller(larger(track.phase + track_ticks(head, track, ago) * step, 0.0f), 1.0f);
    float share = track.phase + to_float((head.now - track.start) * to_uint(track.step)) * unit +
                  track_odd_ticks(head, track, ago) * step;
    return share - floorf(share);
}

FUNCTION float unit_former_share(FigureHead head, Unit unit, float ago) {
    float ticks = track_ticks(head, unit.track, ago);
    if (ticks < 0.0f)
        return 1.0f;
    return unit.blend_step > 0.0f ? larger(1.0f - ticks * unit.blend_step, 0.0f) : 0.0f;
}

FUNCTION FrameMark frame_mark(FIGURE FigureHead head, uint frame) {
    return figure_mark_at(WITH_FIGURE head.marks_at + MARK_VECTORS * frame);
}

/* Its frame is never the clip's last, so there always is a next one. */
FUNCTION uint track_moment(FIGURE FigureHead head, UnitTrack track, float ago) {
    FigureClip clip = figure_clip_at(WITH_FIGURE FIGURE_HEAD_VECTORS + (track.clip & TRACK_CLIP_MASK));
    float share = track_share(head, track, ago);
    uint frame = clip.first_frame;
    for (uint count = clip.frame_count - 1u; count > 1u; count -= count / 2u)
        frame += frame_mark(WITH_FIGURE head, frame + count / 2u).center.w <= share ? count / 2u : 0u;
    float start = frame_mark(WITH_FIGURE head, frame).center.w;
    float end = frame_mark(WITH_FIGURE head, frame + 1u).center.w;
    float way = end > share ? (share - start) / (end - start) : 1.0f;
    return frame << MOMENT_BITS | to_uint(way * to_float(MOMENT_END) + 0.5f);
}

FUNCTION UnitPose unit_pose(FIGURE FigureHead head, Unit unit, float ago) {
    UnitPose pose;
    pose.former_share = unit_former_share(head, unit, ago);
    pose.moment = track_moment(WITH_FIGURE head, unit.track, ago);
    pose.former_moment = pose.former_share > 0.0f ? track_moment(WITH_FIGURE head, unit.former, ago) : pose.moment;
    return pose;
}

/* A pose is a mean of these frames: 0 and 1, and in a blend also 2 and 3. */
FUNCTION uint pose_frame_count(UnitPose pose) {
    return pose.former_share > 0.0f ? 4u : (pose.moment > 0u ? 2u : 1u);
}

FUNCTION uint pose_frame(UnitPose pose, uint index) {
    return ((index < 2u ? pose.moment : pose.former_moment) >> MOMENT_BITS) + index % 2u;
}

FUNCTION Box box_between(float3 low, float3 high) {
    float3 extent = scale3(sub3(high, low), 0.5f);
    Box box;
    box.center = extend(scale3(add3(low, high), 0.5f), 0.0f);
    box.extent = extend(extent, length3(extent));
    return box;
}

/* A mean of poses lies within the box around them all. */
FUNCTION Box pose_box(FIGURE FigureHead head, UnitPose pose) {
    float3 low = make3(1e30f, 1e30f, 1e30f);
    float3 high = scale3(low, -1.0f);
    for (uint i = 0u; i < pose_frame_count(pose); i++) {
        FrameMark mark = frame_mark(WITH_FIGURE head, pose_frame(pose, i));
        low = smaller3(low, sub3(xyz(mark.center), xyz(mark.extent)));
        high = larger3(high, add3(xyz(mark.center), xyz(mark.extent)));
    }
    return box_between(low, high);
}

#endif
