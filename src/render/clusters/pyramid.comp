// The first levels of the pyramid, from the visibility buffer, or with DEPTH_ONLY from a buffer of depths.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#include "cull/pyramid.glsl"

layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Word {
    float depth;
};

float source_depth(View view, uvec2 pixel) {
    uint index = (view.target_y + pixel.y) * parameters.buffer_pitch + view.target_x + pixel.x;
#ifndef DEPTH_ONLY
    index = 2u * index + 1u;
#endif
    return Word(packUint2x32(uvec2(parameters.buffer_low, parameters.buffer_high)) + uint64_t(index) * 4u).depth;
}
