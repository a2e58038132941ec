// Softens a line's edges, and lets it show faintly where it is behind the scene.
#version 450

#include "render/instruments/overlay.glsl"

layout(binding = 2) uniform sampler2D binding_2;

layout(location = 0) in vec3 across_depth_and_width;
layout(location = 1) flat in vec3 line_color;

layout(location = 0) out vec4 color;

void main() {
    const float DEPTH_SLACK = 1.004;
    vec3 line = across_depth_and_width;
    float coverage = clamp(0.5 * line.z + 0.5 - abs(line.x), 0.0, 1.0);
    bool is_behind = max(line.y, 0.0) * DEPTH_SLACK < texelFetch(binding_2, ivec2(gl_FragCoord.xy), 0).x;
    float faintness = (VARIANT & OVERLAY_IS_FRUSTUM) != 0u ? 0.4 : 0.04;
    color = overlay_color(line_color, coverage * (is_behind ? faintness : 1.0));
}
