// Rasterises the pass's list of clusters, one to a workgroup.
#version 460

#include "render/clusters/raster.glsl"

void main() {
    uint first = list_starts(parameters.pass).compute;
    uint end = min(first + counts[parameters.pass].compute_draws.count, parameters.memory.compute_capacity);
    uint index = first + gl_WorkGroupID.x;
    if (index >= end)
        return;
    if (gl_GlobalInvocationID.x == 0u)
        count_drawn(end - first, 0u);
    do {
        ClusterDraw draw = draw_pointer(index).value;
        if (gl_LocalInvocationID.x == 0u)
            count_drawn(0u, triangle_count(draw));
        raster_cluster(draw, index << PIXEL_TRIANGLE_BITS, 0u);
        index += gl_NumWorkGroups.x;
        if (index < end)
            barrier();
    } while (index < end);
}
