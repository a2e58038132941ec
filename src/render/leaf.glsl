// Sunlight on thin surfaces, and on pixels that each hold many of them.
#ifndef RENDER_LEAF_GLSL
#define RENDER_LEAF_GLSL

#include "render/surface.glsl"

// What foliage adds to the light that a plain surface with its normal reflects.
//
// The cosine to the sun, cut off at 0, is the mean of itself and of its size. Over many leaves the first follows from
// their mean normal, and the second is fitted to leaves of all orientations as they are seen from one side.
vec3 leaf_sunlight(Surface surface, vec3 diffuse, vec3 toward_eye, vec3 toward_sun) {
    if (surface.translucency + surface.scatter == 0.0)
        return vec3(0.0);
    float cosine = dot(surface.normal, toward_sun);
    float focus = 1.0 - surface.scatter;
    float mean = focus * cosine;
    float size = sqrt(mean * mean + (1.0 - focus * focus) * max(1.0 - cosine * cosine, 0.0) / 3.0);

    // Light that has been through a leaf is deeper in colour, and most of it keeps roughly its direction.
    vec3 filtered = diffuse * diffuse * (1.5 / max(max(diffuse.r, diffuse.g), max(diffuse.b, 1e-4)));
    float onward = max(-dot(toward_eye, toward_sun), 0.0);
    float through = 0.5 * (size - mean) * surface.translucency * (1.0 + 1.5 * onward * onward * onward);
    return diffuse * (0.5 * (size + mean) - max(cosine, 0.0)) + min(mix(diffuse, filtered, 0.7), 1.0) * through;
}

#endif
