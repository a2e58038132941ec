// Copies a view's colour into a host's target, and with DEPTH its depth.
#version 450

#include "gpu/table.glsl"
#include "render/srgb.glsl"
#include "shared/present.h"

PARAMETERS(PresentParameters)
layout(constant_id = 0) const uint VARIANT = 0u;

layout(binding = 0) uniform sampler2D binding_0;
#ifdef DEPTH
layout(binding = 1) uniform sampler2D binding_1;
#endif

layout(location = 0) out vec4 color;

void main() {
    uvec2 pixel = uvec2(gl_FragCoord.xy) - uvec2(parameters.target_x, parameters.target_y);
    if ((VARIANT & PRESENT_FLIPS) != 0u)
        pixel.y = parameters.height - 1u - pixel.y;
    ivec2 texel = ivec2(pixel + uvec2(parameters.source_x, parameters.source_y));

    color = texelFetch(binding_0, texel, 0);
    if ((VARIANT & PRESENT_ENCODES) != 0u)
        color.rgb = encode_srgb(color.rgb);
    if ((VARIANT & PRESENT_DECODES) != 0u)
        color.rgb = decode_srgb(color.rgb);
#ifdef DEPTH
    float depth = texelFetch(binding_1, texel, 0).x;
    gl_FragDepth = (VARIANT & PRESENT_FORWARD_DEPTH) != 0u ? 1.0 - depth : depth;
#endif
}
