// The first levels of the pyramid, from a depth image.
#version 450

#include "cull/pyramid.glsl"

layout(binding = 2) uniform sampler2D depth_image;

float source_depth(View view, uvec2 pixel) {
    return texelFetch(depth_image, ivec2(pixel + uvec2(view.target_x, view.target_y)), 0).x;
}
