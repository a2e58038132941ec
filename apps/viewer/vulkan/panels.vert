#version 450
#extension GL_GOOGLE_include_directive : require

#include "viewer/vulkan/panels.glsl"

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;

void main() {
    uint at = atlas_size.x * atlas_size.y + 5u * uint(gl_VertexIndex);
    vec4 place_and_uv = uintBitsToFloat(uvec4(words[at], words[at + 1u], words[at + 2u], words[at + 3u]));
    uv = place_and_uv.zw;
    tint = unpackUnorm4x8(words[at + 4u]);
    gl_Position = vec4(2.0 * place_and_uv.xy / vec2(size) - 1.0, 0.0, 1.0);
}
