// Maps light to the display's range.
#ifndef RENDER_TONE_GLSL
#define RENDER_TONE_GLSL

#include "render/sky.glsl"

const float DIELECTRIC_REFLECTANCE = 0.04;

// The curve of Khronos's "PBR Neutral": base colours come through as they are, less the sheen that lighting adds, and
// only highlights are compressed and whitened. Under a dim sky there is less sheen to take away.
vec3 tone_map(Lighting lighting, vec3 light) {
    const float KNEE = 0.8 - DIELECTRIC_REFLECTANCE;
    const float WHITENING = 0.15;
    if (lighting.toward_sun.w != 0.0)
        return min(light, 1.0);
    float ambient = has_sky() ? clamp(luminance_of(colors_mean(lighting.ambient.all)), 1e-3, 1.0) : 1.0;
    float sheen = DIELECTRIC_REFLECTANCE * ambient;
    float darkest = min(min(light.r, min(light.g, light.b)), 2.0 * sheen);
    light -= darkest - darkest * darkest / (4.0 * sheen);
    float brightest = max(light.r, max(light.g, light.b));
    if (brightest <= KNEE)
        return light;
    float compressed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (brightest + 1.0 - 2.0 * KNEE);
    return compressed * mix(vec3(1.0), light / brightest, 1.0 / (WHITENING * (brightest - compressed) + 1.0));
}

#endif
