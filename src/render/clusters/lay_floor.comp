// Starts each texel of the cascades at its tile's floor. A workgroup takes a tile.
#version 460

#include "render/clusters/receivers.glsl"

const uint ROWS = 4u;

layout(local_size_x = FLOOR_TILE, local_size_y = ROWS) in;

void main() {
    Lighting lighting = lighting_at(0u);
    uint bits = NEAREST_BITS - tile_word(lighting, gl_WorkGroupID.xy).value;
    uint column = gl_GlobalInvocationID.x;
    uint first = gl_WorkGroupID.y * FLOOR_TILE;
    uint end = column < lighting.shadow_width ? min(first + FLOOR_TILE, lighting.shadow_height) : 0u;
    for (uint row = first + gl_LocalInvocationID.y; row < end; row += ROWS)
        shadow_word(lighting, row * lighting.shadow_width + column).value = bits;
}
