// Blended surfaces have no depth or motion of their own, so they blend a second image, the veil. Each adds its depth,
// whether it moves by itself, and 1. The last of those sums to how much of the pixel they cover.
#ifndef RENDER_CLUSTERS_VEIL_GLSL
#define RENDER_CLUSTERS_VEIL_GLSL

#include "render/clusters/history.glsl"
#include "render/clusters/images.glsl"

layout(binding = 13, rgba16f) uniform readonly image2D veil_image;

// Lets `motion` follow the veil where that shows more than what is behind it. Returns how far, from 0 to 1, no one
// motion fits the pixel, whose history is then worth little.
float follow_veil(View view, ivec2 pixel, inout vec2 motion) {
    vec3 veil = vec3(0.0);
    for (int i = 0; i < 9; i++) {
        uvec2 neighbour = within_view(view, pixel + ivec2(i % 3, i / 3) - 1);
        vec3 layers = imageLoad(veil_image, image_texel(view, neighbour)).rgb;
        veil = layers.z > veil.z ? layers : veil;
    }
    if (veil.z == 0.0)
        return 0.0;
    vec4 point = view_unproject(view, float(pixel.x) + 0.5, float(pixel.y) + 0.5, veil.x / veil.z);
    vec2 own = motion_of(view, uvec2(pixel), point);
    float evenness = 1.0 - abs(2.0 * veil.z - 1.0);
    float doubt = max(evenness * min(distance(own, motion), 1.0), min(2.0 * veil.y, 1.0));
    motion = veil.z > 0.5 ? own : motion;
    return doubt;
}

#endif
