// What both stages of the blending draw see: all that those of a rich draw list do, and a little more.
#ifndef RENDER_BLEND_VARYINGS_GLSL
#define RENDER_BLEND_VARYINGS_GLSL

#include "render/lists/varyings.glsl"

layout(location = 9) flat VARYING uvec4 back_affected_starts;

#endif
