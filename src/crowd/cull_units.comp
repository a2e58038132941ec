// Culls the units of the queued cells, each by the box around its present pose.
#version 450

#include "cull/queued.glsl"

#include "crowd/units.glsl"

void cull_slot(uint view_index, uint slot, bool was_visible) {
    uint index = unit_in_slot(slot);
    if (index == NO_UNIT)
        return;
    View view = view_for_pass(view_index);
    CrowdHead crowd = crowd_head_at(0u);
    Unit unit = figure_unit_at(crowd.first_unit + index);
    vec4 place = place_at(index).value;
    uint flags = crowd.origin.model_and_flags | unit.flags;
    if (!view_takes(view, flags) || !is_in_reach(place))
        return;

    Candidate candidate = make_candidate(view_place(view, crowd.origin, unit_affine(crowd, place, unit.scale)), flags,
                                         Traits(NO_TINT, crowd.first_unit + index, 0.0, crowd.layers));
    bool due = is_due(view, candidate, was_visible);
    if (!due && !refreshes_history(view, candidate))
        return;
    FigureHead head = figure_head_at(0u);
    UnitPose pose = unit_pose(head, unit, 0.0);
    candidate.bounds = model_with_bounds(candidate.bounds, pose_box(head, pose));
    candidate.effect_words = uvec3(pose.moment, pose.former_moment, floatBitsToUint(pose.former_share));
    if (judge(view, candidate, slot, was_visible) && due)
        draw_candidate(view, view_index, candidate, crowd.first_id + index, unit_key(crowd, index));
}
