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

// Two frames, by their first vectors, with their shares of the pose. To read both at once hides one wait for memory.
struct CrowdFrames {
    uvec2 at;
    vec2 shares;
};

vec4 crowd_add_rows(vec4 sum, uvec2 at, vec2 weights) {
    EXACT vec4 total = multiply_add(uintBitsToFloat(effect_first(at.x)), weights.xxxx,
                                    multiply_add(uintBitsToFloat(effect_first(at.y)), weights.yyyy, sum));
    return total;
}

void crowd_add_joints(inout Affine sum, CrowdFrames frames, uvec4 influences) {
    for (; influences.x != 0u; influences = uvec4(influences.yzw, 0u)) {
        uvec2 at = frames.at + 3u * (influences.x & 0xffffu);
        EXACT vec2 weights = frames.shares * (float(influences.x >> 16) * (1.0 / 65535.0));
        sum = Affine(crowd_add_rows(sum.x, at, weights), crowd_add_rows(sum.y, at + 1u, weights),
                     crowd_add_rows(sum.z, at + 2u, weights));
    }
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

// This and crowd_look_up give the frames' share of the posed vertex. Morph targets need the second share to be 0.
MeshVertex crowd_skin(FigureHead head, CrowdFrames frames, uvec4 influences, MeshVertex vertex) {
    Affine joint = Affine(vec4(0.0), vec4(0.0), vec4(0.0));
    crowd_add_joints(joint, frames, influences);
    if ((head.flags & FIGURE_HAS_EXTRAS) != 0u) {
        AnchorExtras extras = crowd_extras_at(head.extras_at + vertex.anchor);
        for (uint i = 0u; i < extras.influence_vectors; i++)
            crowd_add_joints(joint, frames, effect_first(extras.first_vector + i));
        vertex.position = crowd_morph(head, frames.at.x, extras, 0u, vertex.position);
        extras = crowd_extras_at(head.extras_at + crowd_normal_anchor(vertex));
        vertex.normal = crowd_morph(head, frames.at.x, extras, 1u, vertex.normal);
    }
    mat3 rows = mat3(joint.x.xyz, joint.y.xyz, joint.z.xyz);
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    vertex.position = affine_point(joint, vertex.position);
    vertex.normal = vertex.normal * cofactors / max(frames.shares.x + frames.shares.y, 1e-6);
    vertex.tangent.xyz = vertex.tangent.xyz * rows;
    return vertex;
}

vec3 crowd_turn(vec4 turn, vec3 direction) {
    return direction + 2.0 * cross(turn.xyz, cross(turn.xyz, direction) + turn.w * direction);
}

vec3 crowd_stored_position(uint frame_at, uint anchor) {
    vec4 grid = uintBitsToFloat(effect_first(frame_at));
    uvec2 bits = effect_first(frame_at + 1u + anchor).xy;
    uvec3 point = uvec3(bits.x, bits.x >> 21 | bits.y << 11, bits.y >> 10) & (1u << VERTEX_POSITION_BITS) - 1u;
    EXACT vec3 position = multiply_add(vec3(point), grid.www, grid.xyz);
    return position;
}

vec4 crowd_stored_turn(uint frame_at, uint anchor) {
    uvec4 halves = effect_first(frame_at + 1u + anchor).zzww >> uvec4(0u, 16u, 0u, 16u) & 0xffffu;
    return (vec4(halves) - 32768.0) * (1.0 / VERTEX_TURN_STEPS);
}

MeshVertex crowd_look_up(CrowdFrames frames, MeshVertex vertex) {
    EXACT vec3 position = multiply_add(crowd_stored_position(frames.at.x, vertex.anchor), frames.shares.xxx,
                                       crowd_stored_position(frames.at.y, vertex.anchor) * frames.shares.y);
    vec4 first = crowd_stored_turn(frames.at.x, crowd_normal_anchor(vertex));
    vec4 second = crowd_stored_turn(frames.at.y, crowd_normal_anchor(vertex));
    vertex.position = position;
    vertex.normal = mat2x3(crowd_turn(first, vertex.normal), crowd_turn(second, vertex.normal)) * frames.shares;
    vertex.tangent.xyz =
        mat2x3(crowd_turn(first, vertex.tangent.xyz), crowd_turn(second, vertex.tangent.xyz)) * frames.shares;
    return vertex;
}

// The style reaches the surface in alpha, as twice its value added to that.
MeshVertex crowd_vertex(Visible visible, View view, MeshVertex vertex, float ago) {
    FigureHead head = figure_head_at(0u);
    head.flags = (VARIANT & EFFECT_IN_FULL) != 0u ? head.flags : 0u;
    UnitPose pose = crowd_pose(visible, head, ago);
    bool by_vertices = (head.flags & FIGURE_BY_VERTICES) != 0u;
    uvec4 influences = by_vertices ? uvec4(0u) : effect_first(head.anchors_at + vertex.anchor);
    EXACT vec3 position = vec3(0.0);
    vec3 normal = vec3(0.0);
    vec3 tangent = vec3(0.0);
    bool in_pairs = (head.flags & FIGURE_HAS_EXTRAS) == 0u;
    for (uint i = 0u; i < pose_frame_count(pose); i += in_pairs ? 2u : 1u) {
        CrowdFrames frames =
            CrowdFrames(head.frames_at + (pose_frame(pose, i) + uvec2(0u, in_pairs)) * head.frame_vectors,
                        vec2(crowd_frame_share(pose, i), in_pairs ? crowd_frame_share(pose, i + 1u) : 0.0));
        MeshVertex posed = by_vertices ? crowd_look_up(frames, vertex) : crowd_skin(head, frames, influences, vertex);
        position += posed.position;
        normal += posed.normal;
        tangent += posed.tangent.xyz;
    }
    vertex.position = position;
    vertex.normal = safe_normalize(normal);
    vertex.tangent.xyz = tangent;
    vertex.color.a += 2.0 * float(vertex.note >> NOTE_STYLE_SHIFT);
    return place_vertex(visible, vertex);
}

// A bit for each of 32 joints whose vertices the sphere can hold. Threads then wait only for the one with the most.
uint crowd_near_joints(FigureHead head, uint first, vec4 sphere) {
    uint near = 0u;
    for (uint i = 0u; i < min(head.joint_count - first, 32u); i++) {
        vec4 reach = uintBitsToFloat(effect_first(head.reaches_at + first + i));
        vec4 apart = vec4(reach.xyz - sphere.xyz, 1.001 * (reach.w + sphere.w));
        near |= uint(dot(apart.xyz, apart.xyz) <= apart.w * apart.w) << i;
    }
    return near;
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
    for (uint first = 0u; first < head.joint_count; first += 32u)
        for (uint near = crowd_near_joints(head, first, sphere); near != 0u; near &= near - 1u)
            for (uint i = 0u; i < pose_frame_count(pose); i++) {
                uint frame = pose_frame(pose, i);
                uint joint = first + uint(findLSB(near));
                Affine moved = crowd_joint_at(head.frames_at + frame * head.frame_vectors + 3u * joint);
                low = min(low, affine_point(moved, sphere.xyz));
                high = max(high, affine_point(moved, sphere.xyz));
                radius = max(radius, affine_stretch(moved) * (sphere.w + frame_mark(head, frame).extent.w));
            }
    Box centers = box_between(low, high);
    radius += centers.extent.w + 1e-4 * (whole.extent.w + length(whole.center.xyz));
    return radius < whole.extent.w ? vec4(centers.center.xyz, radius) : vec4(whole.center.xyz, whole.extent.w);
}

#endif
