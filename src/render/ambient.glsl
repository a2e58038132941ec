// The light that is not the sun's: the open sky's, or as much of it as probes see, and the ground's bounce.
#ifndef RENDER_AMBIENT_GLSL
#define RENDER_AMBIENT_GLSL

#include "render/probes.glsl"
#include "render/sky.glsl"

// A caller that has blended the probes already sets these before it shades.
bool has_given_probes = false;
ProbeLight given_probes;

// What a white, matte surface gets, and what a mirror shows.
struct AmbientLight {
    vec3 matte, mirrored;
};

// Without a sky, the horizon is as sharp in a reflection as the surface is smooth.
AmbientLight open_light(Lighting lighting, vec3 normal, vec3 mirrored, float roughness) {
    if (has_sky())
        return AmbientLight(max(colors_dot(lighting.ambient.all, harmonics_matte(normal)), 0.0),
                            sky_reflection(lighting, safe_normalize(mirrored), roughness));
    float reflected_sky = clamp(0.5 + 0.5 * mirrored.y / max(roughness * roughness, 0.03), 0.0, 1.0);
    return AmbientLight(mix(lighting.ground.rgb, lighting.sky.rgb, 0.5 + 0.5 * normal.y),
                        mix(lighting.ground.rgb, lighting.sky.rgb, reflected_sky));
}

// Band 2 is the quadratic form of this matrix, whose trace is 0.
mat3 band_2_matrix(Harmonics a) {
    vec3 mixed = 0.5 * HARMONIC_MIXED * a.high.xyz;
    float zonal = HARMONIC_ZONAL * a.high.w;
    float sectoral = HARMONIC_SECTORAL * a.last;
    return mat3(sectoral - zonal, mixed.z, mixed.y, mixed.z, 2.0 * zonal, mixed.x, mixed.y, mixed.x, -sectoral - zonal);
}

// The first three bands of the product with harmonics_matte, whose own bands are scaled. Both are polynomials of the
// direction d, and the second is k.x + k.y dot(normal, d) + k.z (dot(normal, d)² - 1/3).
Harmonics times_matte(Harmonics a, vec3 normal, vec3 bands) {
    vec3 k = bands * vec3(0.5, 1.0, 15.0 / 16.0) / SKY_TURN;
    float a0 = HARMONIC_CONSTANT * a.low.w;
    vec3 a1 = HARMONIC_LINEAR * a.low.xyz;
    vec3 a2 = band_2_matrix(a) * normal;
    float along = dot(a1, normal);
    float integral = dot(bands, vec3(a0, (2.0 / 3.0) * along, 0.25 * dot(a2, normal)));
    vec3 linear = (k.y * a0 + 0.4 * k.z * along) * normal + (k.x - (0.4 / 3.0) * k.z) * a1 + 0.4 * k.y * a2;

    mat3 m = outerProduct(k.z * a0 * normal + k.y * a1 + (4.0 / 7.0) * k.z * a2, normal);
    vec4 high = vec4(vec3(m[1][2] + m[2][1], m[0][2] + m[2][0], m[0][1] + m[1][0]) / HARMONIC_MIXED,
                     (2.0 * m[1][1] - m[0][0] - m[2][2]) / (6.0 * HARMONIC_ZONAL));
    float last = (m[0][0] - m[2][2]) / (2.0 * HARMONIC_SECTORAL);
    float kept = k.x - (4.0 / 21.0) * k.z;
    return make_harmonics(vec4(linear / HARMONIC_LINEAR, HARMONIC_CONSTANT * integral), high + kept * a.high,
                          last + kept * a.last);
}

// The light that probes let through to a matte surface, with a factor for each band. Wherever they see no sky they see
// ground, as open to the sky as they are. Half of it shares their sun or shade, and half is farther off.
vec3 probe_response(Lighting lighting, ProbeLight probes, vec3 normal, vec3 bands) {
    Harmonics level = harmonics_matte(vec3(0.0, 1.0, 0.0));
    float sun_y = max(lighting.toward_sun.y, 0.0);
    float sunlit = harmonics_dot(probes.sky, harmonics_basis(lighting.toward_sun.xyz)) / (0.5 + 0.75 * sun_y);
    float open = clamp(harmonics_dot(probes.sky, level), 0.0, 1.0);
    vec3 on_ground = lighting.sun.rgb * (sun_y * mix(open, clamp(sunlit, 0.0, 1.0), 0.5)) +
                     colors_dot(lighting.ambient.upper, level) * open;
    Harmonics seen = times_matte(probes.sky, normal, bands);
    float hidden = bands.x - seen.low.w / HARMONIC_CONSTANT;
    return colors_dot(lighting.ambient.upper, seen) + probes.ground_color * on_ground * hidden;
}

// Reflections are dimmed as the matte light is.
AmbientLight under_probes(AmbientLight open, Lighting lighting, View view, vec3 position, vec3 facing, vec3 normal) {
    if ((VARIANT & LIGHT_HAS_PROBES) == 0u)
        return open;
    ProbeLight probes = has_given_probes ? given_probes : blend_probes(view, position, facing);
    if (probes.share <= 0.0)
        return open;
    vec3 matte = mix(open.matte, max(probe_response(lighting, probes, normal, vec3(1.0)), 0.0), probes.share);
    return AmbientLight(matte, open.mirrored * min(luminance_of(matte) / max(luminance_of(open.matte), 1e-6), 1.0));
}

#endif
