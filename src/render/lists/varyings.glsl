// What both stages of a draw see. The includer defines VARYING as `in` or `out`.
#ifndef RENDER_LISTS_VARYINGS_GLSL
#define RENDER_LISTS_VARYINGS_GLSL

#include "gpu/table.glsl"
#include "shared/cull.h"
#include "shared/effect.h"
#include "shared/lists.h"

PARAMETERS(ListParameters)

layout(constant_id = 0) const uint VARIANT = 0u;

TABLE(0, View, view_at)
TABLE(1, Visible, visible_at)
VECTOR_TABLE(11, first_table)
VECTOR_TABLE(12, second_table)

// Only blending mixes items that have the effect with those that have none, and with those that have other tables.
bool is_affected = true;
uvec2 effect_starts = uvec2(0u);

uvec4 effect_first(uint index) {
    return first_table(effect_starts.x + index);
}

uvec4 effect_second(uint index) {
    return second_table(effect_starts.y + index);
}

uint effect_first_word(uint index) {
    return effect_first(index / 4u)[index % 4u];
}

// A draw has one effect, so only one kind has its bit in the variant.
uint enter_effect(Visible visible) {
    uint kind = 0u;
    for (uint bit = 1u; bit < EFFECT_KIND_LIMIT; bit++)
        kind += (VARIANT & EFFECT_VARIANT(bit)) != 0u ? bit : 0u;
    return is_affected ? kind : 0u;
}

// A pixel's centre may lie far outside a sliver that covers some of its samples.
layout(location = 0) centroid VARYING vec3 world_position;
layout(location = 1) centroid VARYING vec3 world_normal;
layout(location = 2) flat VARYING uvec3 material_id_tint;
layout(location = 8) flat VARYING uvec2 visible_and_flags;

// The range of the dither that a fading part covers, and the nearest depth of its bounds.
layout(location = 7) flat VARYING vec3 shares_and_nearest;

#ifdef RICH
layout(location = 3) VARYING vec4 uvs;
layout(location = 4) VARYING vec4 world_tangent;
layout(location = 5) centroid VARYING vec4 vertex_color;
#endif

#endif
