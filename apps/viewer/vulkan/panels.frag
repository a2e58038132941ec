#version 450
#extension GL_GOOGLE_include_directive : require

#include "viewer/vulkan/panels.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;

layout(location = 0) out vec4 color;

void main() {
    uvec2 texel = min(uvec2(max(uv, 0.0) * vec2(atlas_size)), atlas_size - 1u);
    color = tint * unpackUnorm4x8(words[texel.y * atlas_size.x + texel.x]);
}
