// Rasterises the pass's list of clusters, one to a workgroup.
#version 460

#include "render/clusters/raster.glsl"

void main() {
    uint first = list_starts(parameters.pass).compute;
    uint end = min(first + counts[parameters.pass].compute_draws.count, parameters.memory.compute_capacity);
    uint index = first + gl_WorkGroupID.x;
    if (index >= end)
        return;
    uint triangles = 0u;
    do {
        ClusterDraw draw = draw_pointer(index).value;
        triangles += triangle_count(draw);
        raster_cluster(draw, index << PIXEL_TRIANGLE_BITS, 0u);
        index += gl_NumWorkGroups.x;
        if (index < end)
            barrier();
    } while (index < end);
    if (gl_LocalInvocationID.x == 0u)
        count_drawn(gl_WorkGroupID.x == 0u ? end - first : 0u, triangles);
}
