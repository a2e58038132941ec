// The colourings that take the ambient light apart.
#ifndef RENDER_INSTRUMENTS_LIGHT_GLSL
#define RENDER_INSTRUMENTS_LIGHT_GLSL

#include "render/lighting.glsl"
#include "render/srgb.glsl"
#include "shared/palette.h"

// A point in open ground has at least four probes near it, so the weakest of its four strongest says how dense they
// are.
float least_weight(ProbeField field, ProbeSearch search) {
    vec4 strongest = vec4(0.0);
    for (uint number = 0u; number < search.count; number++) {
        float kernel = probe_candidate(0u, field, search, number).kernel;
        strongest = max(strongest, min(vec4(kernel, strongest.xyz), kernel));
    }
    return strongest.w;
}

// Without a sky, the light goes evenly from the ground's to the sky's.
vec3 open_response(Lighting lighting, Harmonics kernel, vec3 bands, vec3 normal) {
    if (has_sky())
        return colors_dot(lighting.ambient.all, kernel);
    return 0.5 * (bands.x * (lighting.sky.rgb + lighting.ground.rgb) +
                  bands.y * normal.y * (lighting.sky.rgb - lighting.ground.rgb));
}

// For the sum of the weights, every probe's ground is taken as white, so that blending gives it as their colour.
ProbeLight probes_for(uint coloring, ProbeField field, ProbeSearch search) {
    ProbeSum sums[2];
    for (int i = 0; i < 2; i++) {
        sums[i] = probes_sum(0u, field, search, i == 0 && coloring != COLORING_BLIND_PROBES);
        if (coloring == COLORING_WEIGHT_SUM)
            sums[i].ground_color = vec3(sums[i].weight);
    }
    return probes_mix(sums[0], sums[1]);
}

// Linear. Bands 1 and 2 are as often negative as positive, so they are shown around grey.
vec3 color_of_light(uint coloring, View view, vec3 position, vec3 facing, vec3 normal) {
    ProbeLight probes = ProbeLight(harmonics_constant(0.0), vec3(0.0), 0.0);
    float weight = 0.0;
    if ((VARIANT & LIGHT_HAS_PROBES) != 0u) {
        ProbeField field = probe_field_at(0u);
        ProbeSearch search = search_probes(field, view, position, facing);
        probes = probes_for(coloring, field, search);
        weight = coloring == COLORING_LEAST_WEIGHT ? least_weight(field, search) : probes.ground_color.x * probes.share;
    }
    if (coloring >= COLORING_LEAST_WEIGHT)
        return decode_srgb(color_of_weight(weight));

    Lighting lighting = lighting_at(0u);
    vec3 bands = coloring >= COLORING_PROBES      ? vec3(1.0)
                 : coloring == COLORING_BANDS_0_1 ? vec3(1.0, 1.0, 0.0)
                                                  : vec3(equal(uvec3(coloring - COLORING_BAND_0), uvec3(0u, 1u, 2u)));
    Harmonics kernel = harmonics_banded(harmonics_matte(normal), bands);
    vec3 light = mix(open_response(lighting, kernel, bands, normal), probe_response(lighting, probes, normal, bands),
                     probes.share);
    return bands.x > 0.0 ? clamp(light, 0.0, 1.0) : decode_srgb(clamp(0.5 + SIGNED_GAIN * light, 0.0, 1.0));
}

#endif
