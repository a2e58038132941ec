// What the stages that lay the cascades' floor share; receivers.c says what that is.
#ifndef RENDER_CLUSTERS_RECEIVERS_GLSL
#define RENDER_CLUSTERS_RECEIVERS_GLSL

#include "render/clusters/memory.glsl"

#define SHADOWS_IN_BUFFER
#include "render/shadow.glsl"

// The bits of the depth 1. A tile's word is these less the bits of its floor, so that it starts as 0.
const uint NEAREST_BITS = 0x3f800000u;

WordPointer shadow_word(Lighting lighting, uint index) {
    return WordPointer(element(packUint2x32(uvec2(lighting.shadow_low, lighting.shadow_high)), index, 4u));
}

// The tiles' words follow the depths.
WordPointer tile_word(Lighting lighting, uvec2 tile) {
    uint columns = (lighting.shadow_width - 1u) / FLOOR_TILE + 1u;
    return shadow_word(lighting, lighting.shadow_width * lighting.shadow_height + tile.y * columns + tile.x);
}

#endif
