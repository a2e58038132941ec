// Starts each texel of the cascades at its tile's floor. A workgroup takes a tile.
#version 460

#include "render/clusters/floor.glsl"

const uint ROWS = 4u;

layout(local_size_x = FLOOR_TILE, local_size_y = ROWS) in;

void main() {
    ClusterMemory memory = parameters.memory;
    uint bits = floor_bits(gl_WorkGroupID.xy);
    uint column = gl_GlobalInvocationID.x;
    uint first = gl_WorkGroupID.y * FLOOR_TILE;
    uint end = column < memory.pitch ? min((first + FLOOR_TILE) * memory.pitch, memory.pixel_count) : 0u;
    for (uint at = (first + gl_LocalInvocationID.y) * memory.pitch + column; at < end; at += ROWS * memory.pitch)
        depth_pointer(at).value = bits;
}
