// Decides which of an instance's clusters make up its cut, and which of those may be seen.
#ifndef RENDER_CLUSTERS_CHOOSE_GLSL
#define RENDER_CLUSTERS_CHOOSE_GLSL

#include "render/clusters/queues.glsl"

layout(binding = 6) uniform sampler2D pyramid;

#include "cull/occlusion.glsl"
#include "render/effect_vertex.glsl"

CONSTANT_POINTER(LevelPointer, ClusterLevel, 16);
CONSTANT_POINTER(NodePointer, ClusterNode, 16);

// Covers the rounding in bounds on errors, so that no cluster of the cut is passed over.
const float ERROR_SLACK = 1.01;

struct Subject {
    uint index;
    Visible visible;
    View view;
    ClusterModel model;
};

Subject load_subject(uint index) {
    Visible visible = visible_pointer(index).value;
    return Subject(index, visible, view_at(visible.view), cluster_model_of(visible));
}

bool is_continuous(Subject subject) {
    return (subject.model.flags & MODEL_IS_CONTINUOUS) != 0u;
}

float allowed_error(Subject subject, vec4 sphere) {
    Visible visible = subject.visible;
    return is_continuous(subject) ? lod_allowed_error(subject.view, 0u, visible.world_from_model, visible.stretch,
                                                      visible.lod_pose, sphere)
                                  : visible.lod_pose.x;
}

// The least and the most error that is allowed anywhere in a sphere.
vec2 error_range(Subject subject, vec4 sphere) {
    vec2 ends = is_continuous(subject)
                    ? vec2(allowed_error(subject, sphere), allowed_error(subject, vec4(sphere.xyz, -sphere.w)))
                    : subject.visible.lod_pose.xy;
    return vec2(min(ends.x, ends.y) / ERROR_SLACK, max(ends.x, ends.y) * ERROR_SLACK);
}

// An error of 0 is always allowed and NO_PARENT_ERROR never, even for an instance with no size.
bool is_fine_enough(float error, float allowed) {
    return error == 0.0 || (error < NO_PARENT_ERROR && error <= allowed);
}

bool may_hold_cut(float least_error, float greatest_parent_error, vec2 range) {
    return is_fine_enough(least_error, range.y) && !is_fine_enough(greatest_parent_error, range.x);
}

// The first cluster and the end of the levels that the cut can touch.
uvec2 cluster_range(Subject subject) {
    vec2 errors = error_range(subject, subject.model.lod_sphere);
    uvec2 range = uvec2(~0u, 0u);
    // Eight loads are in flight at once. Reading the last level again does no harm.
    for (uint first = 0u; first < subject.model.level_count; first += 8u)
        [[unroll]] for (uint i = 0u; i < 8u; i++) {
            uint index = min(first + i, subject.model.level_count - 1u);
            ClusterLevel level = LevelPointer(element(geometry(subject.model.levels_at), index, 16u)).value;
            if (may_hold_cut(level.least_error, level.greatest_parent_error, errors))
                range = uvec2(min(range.x, level.first_cluster), level.first_cluster + level.cluster_count);
        }
    return uvec2(min(range.x, range.y), range.y);
}

vec4 moved(Subject subject, vec4 sphere) {
    return moved_bounds(subject.visible, subject.view, sphere);
}

Clipper clipper_for(Subject subject, Projective clip_from_world) {
    subject.view.clip_from_world = clip_from_world;
    return clipper_for_model(subject.view, subject.visible.world_from_model, subject.visible.stretch,
                             moved(subject, subject.model.lod_sphere));
}

bool is_out_of_view(Subject subject, vec4 sphere) {
    return view_tests_frustum(subject.view, subject.visible.model_and_flags) &&
           is_outside_frustum(clipper_for(subject, subject.view.clip_from_world), sphere_volume(sphere));
}

bool is_behind_pyramid(Subject subject, Projective clip_from_world, vec4 sphere) {
    return view_tests_occlusion(subject.view, subject.visible.model_and_flags) &&
           is_hidden(subject.view, sphere_footprint(subject.view, clipper_for(subject, clip_from_world), sphere));
}

bool node_may_be_drawn(Subject subject, uint cluster) {
    ClusterNode node = NodePointer(element(geometry(subject.model.nodes_at), cluster / NODE_CLUSTERS, 48u)).value;
    return may_hold_cut(node.least_error, node.greatest_parent_error, error_range(subject, node.lod_sphere)) &&
           !is_out_of_view(subject, moved(subject, node.bounds));
}

// Which side of a triangle faces the eye is the same in the model's space, under any scale, shear or mirror. Snapping
// can turn a sliver round, so this is part of rejecting back faces, and stays on when culling is off.
bool faces_away(Subject subject, Cluster cluster) {
    Affine matrix = subject.visible.world_from_model;
    vec4 viewpoint = subject.view.viewpoint;
    precise float shrink = 1.0 / subject.visible.stretch;
    precise mat3 rows = mat3(matrix.x.xyz * shrink, matrix.y.xyz * shrink, matrix.z.xyz * shrink);
    mat3 adjugate = mat3(exact_cross(rows[1], rows[2]), exact_cross(rows[2], rows[0]), exact_cross(rows[0], rows[1]));
    float volume = dot3(rows[0], adjugate[0]);
    precise vec3 in_world =
        (affine_point(matrix, cluster.bounds.xyz) * viewpoint.w - viewpoint.xyz) * (shrink / volume);
    precise vec3 sight = adjugate[0] * in_world.x + adjugate[1] * in_world.y + adjugate[2] * in_world.z;
    precise float limit = (cluster.cone.w + 0.002) * length3(sight) + cluster.bounds.w * viewpoint.w;
    return abs(volume) > 1e-3 && dot3(sight, cluster.cone.xyz) > limit;
}

// It leaves the cluster's bounds where its effect has moved them.
bool is_in_sight(Subject subject, inout Cluster cluster, out ClusterDraw draw) {
    cluster.bounds = moved(subject, cluster.bounds);
    draw = make_draw(subject.index, subject.visible, subject.view, subject.model, cluster);
    if (draw_has(draw, DRAW_UNLIT) && view_has(subject.view, VIEW_IS_SHADOW))
        return false;
    return (draw_has(draw, DRAW_TWO_SIDED) || has_effect(subject.visible) || !faces_away(subject, cluster)) &&
           !is_out_of_view(subject, cluster.bounds);
}

bool is_in_cut(Cluster cluster, float allowed, float allowed_to_parent) {
    return is_fine_enough(cluster.error, allowed) && !is_fine_enough(cluster.parent_error, allowed_to_parent);
}

// All that does not depend on the pyramid.
bool is_wanted(Subject subject, inout Cluster cluster, out ClusterDraw draw) {
    float before_fade = subject.visible.lod_pose.y;
    bool is_in =
        is_in_cut(cluster, allowed_error(subject, cluster.lod_sphere), allowed_error(subject, cluster.parent_sphere));
    bool was_in = subject.visible.fade < 1.0 ? is_in_cut(cluster, before_fade, before_fade) : is_in;
    if (!(is_in || was_in) || !is_in_sight(subject, cluster, draw))
        return false;
    draw.counts |= (was_in ? 0u : DRAW_FADES_IN) | (is_in ? 0u : DRAW_FADES_OUT);
    return true;
}

#endif
