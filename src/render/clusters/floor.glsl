// The floors of the cascades' tiles; receivers.c says what they are.
#ifndef RENDER_CLUSTERS_FLOOR_GLSL
#define RENDER_CLUSTERS_FLOOR_GLSL

#include "render/clusters/memory.glsl"

// The bits of the depth 1. A tile's word is these less the bits of its floor, so that it starts as 0.
const uint NEAREST_BITS = 0x3f800000u;

WordPointer tile_word(uvec2 tile) {
    uint64_t first = packUint2x32(uvec2(parameters.floors_low, parameters.floors_high));
    return WordPointer(element(first, tile.y * parameters.floor_columns + tile.x, 4u));
}

uint floor_bits(uvec2 tile) {
    return NEAREST_BITS - tile_word(tile).value;
}

// For a box of a view's pixels that is no larger than a tile.
bool is_under_floor(View view, ivec4 box, uint depth_bits) {
    if ((VARIANT & VARIANT_DEPTH_ONLY) == 0u || parameters.floor_columns == 0u)
        return false;
    uvec4 tiles = (uvec4(box) + uvec2(view.target_x, view.target_y).xyxy) / FLOOR_TILE;
    return depth_bits <=
           min(min(floor_bits(tiles.xy), floor_bits(tiles.zy)), min(floor_bits(tiles.xw), floor_bits(tiles.zw)));
}

#endif
