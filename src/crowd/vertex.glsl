// Poses a figure's vertex, by joints or by vertex animation. A unit's Visible has its pose as the three words, and its
// place among the figure's units as the user value.
#ifndef CROWD_VERTEX_GLSL
#define CROWD_VERTEX_GLSL

#include "crowd/tables.glsl"

READER(Affine, crowd_joint_at, effect_first)
READER(AnchorExtras, crowd_extras_at, effect_first)

// With more joints, to look at them all would cost more than it saves.
const uint FOLLOWED_JOINT_LIMIT = 256u;

bool crowd_is_unit(Visible visible) {
    return visible.effect_0 != 0u;
}

UnitPose crowd_pose(Visible visible, FigureHead head, float ago) {
    if (ago == 0.0)
        return UnitPose(visible.effect_0, visible.effect_1, uintBitsToFloat(visible.effect_2));
    if (!crowd_is_unit(visible))
        return UnitPose(MOMENT_END, 0u, 0.0); // all the way from FRAME_LIVE to FRAME_LIVE_BEFORE
    return unit_pose(head, figure_unit_at(visible.user_value), ago);
}

float crowd_frame_share(UnitPose pose, uint index) {
    EXACT float way = float((index < 2u ? pose.moment : pose.former_moment) & MOMENT_END) * (1.0 / float(MOMENT_END));
    EXACT float share =
        (index % 2u == 0u ? 1.0 - way : way) * (index < 2u ? 1.0 - pose.former_share : pose.former_share);
    return share;
}

void crowd_add_joint(inout Affine sum, uint frame_at, uint influence) {
    Affine joint = crowd_joint_at(frame_at + 3u * (influence & 0xffffu));
    EXACT vec4 weight = vec4(float(influence >> 16) * (1.0 / 65535.0));
    EXACT vec4 x = multiply_add(joint.x, weight, sum.x);
    EXACT vec4 y = multiply_add(joint.y, weight, sum.y);
    EXACT vec4 z = multiply_add(joint.z, weight, sum.z);
    sum = Affine(x, y, z);
}

void crowd_add_joints(inout Affine sum, uint frame_at, uvec4 influences) {
    for (; influences.x != 0u; influences = uvec4(influences.yzw, 0u))
        crowd_add_joint(sum, frame_at, influences.x);
}

// `which` is 0 for a position, and 1 for a normal.
vec3 crowd_morph(FigureHead head, uint frame_at, AnchorExtras extras, uint which, vec3 start) {
    EXACT vec3 sum = start;
    for (uint i = 0u; i < extras.target_count; i++) {
        uint at = extras.first_vector + extras.influence_vectors + 2u * i;
        uint target = effect_first(at).w;
        float weight = uintBitsToFloat(effect_first(frame_at + head.weights_at + target / 4u)[target % 4u]);
        sum = multiply_add(uintBitsToFloat(effect_first(at + which).xyz), vec3(weight), sum);
    }
    return sum;
}

// The anchor whose morph targets turn the normal, which is the vertex's own unless the note names one.
uint crowd_normal_anchor(MeshVertex vertex) {
    return (vertex.note & NOTE_ANCHOR_MASK) != 0u ? (vertex.note & NOTE_ANCHOR_MASK) - 1u : vertex.anchor;
}

MeshVertex crowd_skin(FigureHead head, uint frame_at, uvec4 influences, MeshVertex vertex) {
    Affine joint = Affine(vec4(0.0), vec4(0.0), vec4(0.0));
    crowd_add_joints(joint, frame_at, influences);
    if ((head.flags & FIGURE_HAS_EXTRAS) != 0u) {
        AnchorExtras extras = crowd_extras_at(head.extras_at + vertex.anchor);
        for (uint i = 0u; i < extras.influence_vectors; i++)
            crowd_add_joints(joint, frame_at, effect_first(extras.first_vector + i));
        vertex.position = crowd_morph(head, frame_at, extras, 0u, vertex.position);
        extras = crowd_extras_at(head.extras_at + crowd_normal_anchor(vertex));
        vertex.normal = crowd_morph(head, frame_at, extras, 1u, vertex.normal);
    }
    mat3 rows = mat3(joint.x.xyz, joint.y.xyz, joint.z.xyz);
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    vertex.position = affine_point(joint, vertex.position);
    vertex.normal = vertex.normal * cofactors;
    vertex.tangent.xyz = vertex.tangent.xyz * rows;
    return vertex;
}

vec3 crowd_turn(vec4 turn, vec3 direction) {
    return direction + 2.0 * cross(turn.xyz, cross(turn.xyz, direction) + turn.w * direction);
}

MeshVertex crowd_look_up(uint frame_at, MeshVertex vertex) {
    vec4 grid = uintBitsToFloat(effect_first(frame_at));
    uvec2 bits = effect_first(frame_at + 1u + vertex.anchor).xy;
    uvec3 point = uvec3(bits.x, bits.x >> 21 | bits.y << 11, bits.y >> 10) & (1u << VERTEX_POSITION_BITS) - 1u;
    EXACT vec3 position = multiply_add(vec3(point), grid.www, grid.xyz);
    uvec4 halves = effect_first(frame_at + 1u + crowd_normal_anchor(vertex)).zzww >> uvec4(0u, 16u, 0u, 16u) & 0xffffu;
    vec4 turn = (vec4(halves) - 32768.0) * (1.0 / VERTEX_TURN_STEPS);
    vertex.position = position;
    vertex.normal = crowd_turn(turn, vertex.normal);
    vertex.tangent.xyz = crowd_turn(turn, vertex.tangent.xyz);
    return vertex;
}

// The style reaches the surface in alpha, as twice its value added to that.
MeshVertex crowd_vertex(Visible visible, View view, MeshVertex vertex, float ago) {
    FigureHead head = figure_head_at(0u);
    UnitPose pose = crowd_pose(visible, head, ago);
    bool by_vertices = (head.flags & FIGURE_BY_VERTICES) != 0u;
    uvec4 influences = by_vertices ? uvec4(0u) : effect_first(head.anchors_at + vertex.anchor);
    EXACT vec3 position = vec3(0.0);
    vec3 normal = vec3(0.0);
    vec3 tangent = vec3(0.0);
    for (uint i = 0u; i < pose_frame_count(pose); i++) {
        uint frame_at = head.frames_at + pose_frame(pose, i) * head.frame_vectors;
        MeshVertex posed =
            by_vertices ? crowd_look_up(frame_at, vertex) : crowd_skin(head, frame_at, influences, vertex);
        float share = crowd_frame_share(pose, i);
        position = multiply_add(posed.position, vec3(share), position);
        normal += share * posed.normal;
        tangent += share * posed.tangent.xyz;
    }
    vertex.position = position;
    vertex.normal = safe_normalize(normal);
    vertex.tangent.xyz = tangent;
    vertex.color.a += 2.0 * float(vertex.note >> NOTE_STYLE_SHIFT);
    return place_vertex(visible, vertex);
}

// A small sphere follows the joints whose vertices it can hold. A large one is not worth that, and gets the whole pose.
vec4 crowd_bounds(Visible visible, View view, vec4 sphere) {
    FigureHead head = figure_head_at(0u);
    UnitPose pose = crowd_pose(visible, head, 0.0);
    Box whole = pose_box(head, pose);
    if (head.joint_count == 0u || head.joint_count > FOLLOWED_JOINT_LIMIT || sphere.w > 0.25 * whole.extent.w)
        return vec4(whole.center.xyz, whole.extent.w);
    vec3 low = vec3(1e30);
    vec3 high = -low;
    float radius = 0.0;
    for (uint joint = 0u; joint < head.joint_count; joint++) {
        vec4 reach = uintBitsToFloat(effect_first(head.reaches_at + joint));
        if (distance(reach.xyz, sphere.xyz) > 1.001 * (reach.w + sphere.w))
            continue;
        for (uint i = 0u; i < pose_frame_count(pose); i++) {
            uint frame = pose_frame(pose, i);
            Affine moved = crowd_joint_at(head.frames_at + frame * head.frame_vectors + 3u * joint);
            low = min(low, affine_point(moved, sphere.xyz));
            high = max(high, affine_point(moved, sphere.xyz));
            radius = max(radius, affine_stretch(moved) * (sphere.w + frame_mark(head, frame).extent.w));
        }
    }
    Box centers = box_between(low, high);
    radius += centers.extent.w + 1e-4 * (whole.extent.w + length(whole.center.xyz));
    return radius < whole.extent.w ? vec4(centers.center.xyz, radius) : vec4(whole.center.xyz, whole.extent.w);
}

#endif
