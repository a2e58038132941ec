// Rasterises the pass's list of clusters, one to a workgroup.
#version 460

#include "render/clusters/raster.glsl"

void main() {
    uint first = list_starts(parameters.pass).compute;
    uint end = min(first + counts[parameters.pass].compute_draws.count, parameters.memory.compute_capacity);
    uint index = first + gl_WorkGroupID.x;
    do {
        raster_cluster(draw_pointer(index).value, index << PIXEL_TRIANGLE_BITS, 0u);
        index += gl_NumWorkGroups.x;
    } while (index < end);
}
