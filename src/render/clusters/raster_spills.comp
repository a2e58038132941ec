// Chooses and rasterises the clusters of spilled instances, with no list in between. A row of workgroups takes an
// instance.
#version 460

#include "render/clusters/choose.glsl"
#include "render/clusters/raster.glsl"

shared ClusterDraw chosen_draws[RASTER_THREADS];
shared uint chosen_clusters[RASTER_THREADS];
shared uint chosen_count;

void choose(Subject subject, uint index) {
    if (!node_may_be_drawn(subject, index))
        return;
    Cluster cluster = cluster_at(subject.model, index);
    ClusterDraw draw;
    if (!is_wanted(subject, cluster, draw) ||
        (parameters.pass > 0u && is_behind_pyramid(subject, subject.view.clip_from_world, cluster.bounds)))
        return;
    uint place = atomicAdd(chosen_count, 1u);
    chosen_draws[place] = draw;
    chosen_clusters[place] = index;
    if ((VARIANT & VARIANT_RESOLVE) == 0u)
        count_drawn(1u, triangle_count(draw));
}

void draw_instance(uint visible) {
    uvec2 range = cluster_range(load_subject(visible));
    for (uint first = range.x + gl_WorkGroupID.x * RASTER_THREADS; first < range.y;
         first += gl_NumWorkGroups.x * RASTER_THREADS) {
        if (gl_LocalInvocationID.x == 0u)
            chosen_count = 0u;
        barrier();
        if (first + gl_LocalInvocationID.x < range.y)
            choose(load_subject(visible), first + gl_LocalInvocationID.x);
        barrier();
        uint count = chosen_count;
        barrier();
        if (count == 0u)
            continue;
        do {
            count--;
            raster_cluster(chosen_draws[count], PIXEL_SPILLED | visible, chosen_clusters[count] << PIXEL_TRIANGLE_BITS);
            barrier();
        } while (count > 0u);
    }
}

void main() {
    uint earlier = list_starts(parameters.pass).spill;
    uint first = (VARIANT & VARIANT_RESOLVE) != 0u ? 0u : earlier;
    uint end = earlier + counts[parameters.pass].spills.count;
    uint index = first + gl_WorkGroupID.y;
    do {
        draw_instance(spill_pointer(index).value);
        index += gl_NumWorkGroups.y;
    } while (index < end);
}
