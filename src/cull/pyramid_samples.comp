// The first levels of the pyramid, from the farthest sample of each pixel. CENTERS adds a second image, of the depths
// at the pixels' centres, where no sample lies.
#version 450

#include "cull/pyramid.glsl"

layout(binding = 3) uniform sampler2DMS sample_image;

#ifdef CENTERS
layout(binding = 2) uniform sampler2D depth_image;
#endif

float source_depth(View view, uvec2 pixel) {
    ivec2 texel = ivec2(pixel + uvec2(view.target_x, view.target_y));
    float depth = farthest(texelFetch(sample_image, texel, 0).x, texelFetch(sample_image, texel, 1).x,
                           texelFetch(sample_image, texel, 2).x, texelFetch(sample_image, texel, 3).x);
#ifdef CENTERS
    depth = min(depth, texelFetch(depth_image, texel, 0).x);
#endif
    return depth;
}
