// Sends a cluster to a rasteriser's list, or puts it off until the last pass.
#ifndef RENDER_CLUSTERS_EMIT_GLSL
#define RENDER_CLUSTERS_EMIT_GLSL

#include "render/clusters/choose.glsl"
#include "render/clusters/triangle.glsl"
#include "render/instruments/judge_cluster.glsl"

// Gives each active thread the first of `wanted` numbers from a counter. Atomics on one address queue up, and would
// be most of this stage's time, so a subgroup shares one.
#define TAKE_NUMBERS(counter, wanted, first)                                  \
    {                                                                         \
        uint total = subgroupAdd(wanted);                                     \
        first = 0u;                                                           \
        if (subgroupElect())                                                  \
            first = atomicAdd(counter, total);                                \
        first = subgroupBroadcastFirst(first) + subgroupExclusiveAdd(wanted); \
    }

// For the same reason, dispatches grow in steps of this many workgroups.
const uint GROUP_STEP = 256u;

void spill(uint visible) {
    if ((atomicOr(visible_pointer(visible).value.model_and_flags, VISIBLE_SPILLED) & VISIBLE_SPILLED) != 0u)
        return;
    uint number = atomicAdd(counts[parameters.pass].spills.count, 1u);
    uint index = list_starts(parameters.pass).spill + number;
    spill_pointer(index).value = visible;
    atomicMax(counts[parameters.pass].spills.groups_y, min(number + 1u, CULL_MAX_GROUPS));
    atomicMax(counts[CULL_MAX_PASSES].spills.groups_y, min(index + 1u, CULL_MAX_GROUPS));
}

bool is_inside(vec4 plane, float error, vec4 sphere) {
    return clearance(-plane, 4.0 * error, sphere_volume(sphere)) < 0.0;
}

// The hardware would clip and filter in its own way, so it gets only clusters that need no clipping and have no holes.
bool suits_hardware(Subject subject, ClusterDraw draw, vec4 sphere) {
    View view = subject.view;
    float pixel = view_pixel_size(view, length(affine_point(subject.visible.world_from_model, sphere.xyz)));
    if (parameters.memory.hardware_capacity == 0u || draw_has(draw, DRAW_MASKED | DRAW_FADES_IN | DRAW_FADES_OUT) ||
        max(view.width, view.height) > HARDWARE_VIEW_LIMIT ||
        sphere.w * subject.visible.stretch < parameters.hardware_radius * pixel)
        return false;
    Clipper clipper = clipper_for(subject, view.clip_from_world);
    Projective rows = clipper.clip_from_model;
    vec4 edge = GUARD_BAND * rows.w;
    float error = dot(clipper.error, vec4(1.0));
    return is_inside(rows.w - rows.z, error, sphere) && is_inside(edge - rows.x, error, sphere) &&
           is_inside(edge + rows.x, error, sphere) && is_inside(edge - rows.y, error, sphere) &&
           is_inside(edge + rows.y, error, sphere);
}

bool list_for_hardware(ClusterDraw draw) {
    uint start = list_starts(parameters.pass).hardware;
    uint room = parameters.memory.hardware_capacity - start;
    uint number;
    TAKE_NUMBERS(counts[parameters.pass].hardware_draws.count, 1u, number);
    if (number < room && number % MESH_ROW == 0u)
        atomicMax(counts[parameters.pass].hardware_draws.groups_y, number / MESH_ROW + 1u);
    if (number < room) {
        draw_pointer(parameters.memory.compute_capacity + start + number).value = draw;
        uvec2 drawn = subgroupAdd(uvec2(1u, triangle_count(draw)));
        if (subgroupElect())
            count_drawn(drawn.x, drawn.y);
    }
    return number < room;
}

bool list_for_compute(ClusterDraw draw) {
    uint start = list_starts(parameters.pass).compute;
    uint room = parameters.memory.compute_capacity - start;
    uint number;
    TAKE_NUMBERS(counts[parameters.pass].compute_draws.count, 1u, number);
    if (number < room && number % GROUP_STEP == 0u)
        atomicMax(counts[parameters.pass].compute_draws.groups_x, min(number + GROUP_STEP, CULL_MAX_GROUPS));
    if (number < room)
        draw_pointer(start + number).value = draw;
    return number < room;
}

bool defer(uint visible, uint cluster) {
    uint number;
    TAKE_NUMBERS(counts[0].deferred, 1u, number);
    if (number < parameters.deferred_capacity)
        deferred_pointer(number).value = uvec2(visible, cluster);
    return number < parameters.deferred_capacity;
}

// In the first pass, the last frame's pyramid says what is probably hidden. That waits for this frame's.
void consider_cluster(Subject subject, uint index) {
    Cluster cluster = cluster_at(subject.model, index);
    ClusterDraw draw;
    if (!is_wanted(subject, cluster, draw) ||
        ((VARIANT & INSTRUMENTED) != 0u && !judge_cluster(subject, cluster, draw)))
        return;
    bool is_first = parameters.pass == 0u;
    if (!is_first || view_has(subject.view, VIEW_HAS_PYRAMID)) {
        Projective camera = is_first ? subject.view.last_clip_from_world : subject.view.clip_from_world;
        if (is_behind_pyramid(subject, camera, cluster.bounds) && (!is_first || defer(subject.index, index)))
            return;
    }
    if (!(suits_hardware(subject, draw, cluster.bounds) && list_for_hardware(draw)) && !list_for_compute(draw))
        spill(subject.index);
}

#endif
