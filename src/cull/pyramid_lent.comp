// The first levels of the pyramid, from a host's depth image, which has SAMPLES or not.
#version 450

#include "cull/pyramid.glsl"

#ifdef SAMPLES
layout(binding = 2) uniform sampler2DMS depth_image;
#else
layout(binding = 2) uniform sampler2D depth_image;
#endif

// Without samples, the only one is also the number of the only level.
float source_depth(View view, uvec2 pixel) {
    float depth = 1.0;
    for (int i = 0; i < int(parameters.sample_count); i++) {
        float stored = texelFetch(depth_image, ivec2(pixel + uvec2(view.target_x, view.target_y)), i).x;
        depth = min(depth, parameters.is_forward != 0u ? 1.0 - stored : stored);
    }
    return depth - parameters.rounding;
}
