// Counts near instances for a triangle budget. A thread takes a cluster, and adds it to the steps whose cut holds it.
#version 460

#include "render/clusters/choose.glsl"

layout(local_size_x = CULL_GROUP_SIZE) in;

layout(binding = 8, std430) restrict buffer LodMemory {
    uint64_t lod_pairs[];
};

void count_cluster(Subject subject, Cluster cluster) {
    uint first = budget_step_for(cluster.error, allowed_error(subject, cluster.lod_sphere), -BUDGET_MARGIN);
    uint end = cluster.parent_error < NO_PARENT_ERROR
                   ? budget_step_for(cluster.parent_error, allowed_error(subject, cluster.parent_sphere), BUDGET_MARGIN)
                   : BUDGET_STEPS;
    ClusterDraw draw;
    if (first >= end || !is_in_sight(subject, cluster, draw))
        return;
    uint at = (subject.view.lod_at + LOD_COUNTS_AT) / 2u;
    uint64_t triangles = cluster.counts >> 8 & 0xffu;
    atomicAdd(lod_pairs[at + first], triangles);
    if (end < BUDGET_STEPS)
        atomicAdd(lod_pairs[at + end], -triangles);
}

void main() {
    uint count = cull_counts[0].picks;
    uint index = gl_WorkGroupID.y;
    if (index >= count)
        return;
    do {
        Subject subject = load_subject(parameters.first_visible + index);
        subject.view = view_for_counting(subject.view);
        uint end = cluster_range(subject).y; // a budget only coarsens, and coarse clusters come first
        for (uint i = gl_GlobalInvocationID.x; i < end; i += gl_NumWorkGroups.x * CULL_GROUP_SIZE)
            count_cluster(subject, cluster_at(subject.model, i));
        index += gl_NumWorkGroups.y;
    } while (index < count);
}
