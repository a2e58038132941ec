// What both stages of a draw see. The includer defines VARYING as `in` or `out`.
#ifndef RENDER_LISTS_VARYINGS_GLSL
#define RENDER_LISTS_VARYINGS_GLSL

#include "gpu/table.glsl"
#include "shared/lists.h"

PARAMETERS(ListParameters)

layout(constant_id = 0) const uint VARIANT = 0u;

TABLE(0, View, view_at)

layout(location = 0) VARYING vec3 world_position;
layout(location = 1) VARYING vec3 world_normal;
layout(location = 2) flat VARYING uvec3 material_id_tint;
layout(location = 6) flat VARYING float nearest_depth;
layout(location = 7) flat VARYING vec2 kept_shares; // of a fading part: the range of the dither that it covers

#ifdef RICH
layout(location = 3) VARYING vec4 uvs;
layout(location = 4) VARYING vec4 world_tangent;
layout(location = 5) VARYING vec4 vertex_color;
#endif

#endif
