// The images that the cluster path's last stages write.
#ifndef RENDER_CLUSTERS_IMAGES_GLSL
#define RENDER_CLUSTERS_IMAGES_GLSL

#include "render/srgb.glsl"

layout(binding = 5, rgba8) uniform writeonly image2D color_image;
layout(binding = 6, r32f) uniform image2D depth_image;
layout(binding = 7, rg32ui) uniform writeonly uimage2D data_image;
layout(binding = 10, rgba16f) uniform image2D linear_image;
layout(binding = 11, r32ui) uniform uimage2D motion_image; // two halves: pixels to where the surface was

ivec2 image_texel(View view, uvec2 pixel) {
    return ivec2(pixel + uvec2(view.target_x, view.target_y));
}

uvec2 within_view(View view, ivec2 pixel) {
    return uvec2(clamp(pixel, ivec2(0), ivec2(view.width, view.height) - 1));
}

void show(ivec2 texel, vec3 color) {
    imageStore(color_image, texel, vec4(encode_srgb(color), 1.0));
}

#endif
