// The shade under trees, which dims the ambient light of every surface.
#ifndef RENDER_CANOPY_GLSL
#define RENDER_CANOPY_GLSL

#include "gpu/table.glsl"
#include "shared/canopy.h"

VECTOR_TABLE(17, canopy_vector)
READER(CanopyMap, canopy_map_at, canopy_vector)

float canopy_tap(uint word, float height) {
    return canopy_shade(canopy_vector(word / 4u)[word % 4u], height);
}

// From 0 to 1.
float canopy_openness(View view, vec3 position) {
    if ((VARIANT & LIGHT_HAS_CANOPY) == 0u)
        return 1.0;
    CanopyMap map = canopy_map_at(0u);
    vec3 offset = position - view_grid_point(view, map.grid_x, map.grid_y, map.grid_z);
    vec2 place = offset.xz * map.texels_a_metre - 0.5;
    if (!(min(place.x, place.y) >= 0.0 && place.x < float(map.columns - 1u) && place.y < float(map.rows - 1u)))
        return 1.0;
    vec2 share = fract(place);
    uint first = CANOPY_FIRST_WORD + uint(place.y) * map.columns + uint(place.x);
    uint second = first + map.columns;
    return 1.0 - mix(mix(canopy_tap(first, offset.y), canopy_tap(first + 1u, offset.y), share.x),
                     mix(canopy_tap(second, offset.y), canopy_tap(second + 1u, offset.y), share.x), share.y);
}

#endif
