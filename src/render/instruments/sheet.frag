// Covers a view with a level of its judge's pyramid, or with its overdraw. With FROM_BUFFER, that was counted in words.
#version 450

#include "render/instruments/overlay.glsl"
#include "shared/pyramid.h"

layout(location = 0) out vec4 color;

#ifdef FROM_BUFFER
WORD_TABLE(1, count_at)

float read_source(uvec2 texel) {
    return float(count_at(texel.y * parameters.level_or_pitch + texel.x));
}
#else
layout(binding = 1) uniform sampler2D binding_1;

float read_source(uvec2 texel) {
    float value = texelFetch(binding_1, ivec2(texel), 0).x;
    return (VARIANT & OVERLAY_IS_PYRAMID) != 0u ? value : round(255.0 * value);
}
#endif

// Large texels are chequered, so that their size shows where they hold one depth.
vec3 pyramid_color(uvec2 pixel) {
    View judge = view_at(parameters.judge);
    if (!view_has(judge, VIEW_OCCLUSION))
        return vec3(0.0);
    uint level = parameters.level_or_pitch;
    uvec2 texel = pixel >> (level + 1u + judge.pyramid_shift);
    float depth = read_source(texel + uvec2(judge.pyramid_x + pyramid_level_x(judge.pyramid_width, level),
                                            judge.pyramid_y + pyramid_level_y(judge.pyramid_height, level)));
    if (!(depth > 0.0))
        return vec3(0.0);
    vec4 point = view_unproject(judge, 0.5 * float(judge.width), 0.5 * float(judge.height), depth);
    float shade = level > 1u && (texel.x + texel.y) % 2u == 1u ? 0.92 : 1.0;
    return shade * color_of_distance(max(length(point.xyz) / point.w, 1e-30));
}

void main() {
    View view = view_at(parameters.view);
    uvec2 texel = uvec2(gl_FragCoord.xy);
    color =
        overlay_color((VARIANT & OVERLAY_IS_PYRAMID) != 0u ? pyramid_color(texel - uvec2(view.target_x, view.target_y))
                                                           : color_of_overdraw(read_source(texel)),
                      1.0);
}
