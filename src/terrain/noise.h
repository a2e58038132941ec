/* Four channels of value noise, with every octave from kilometres down to what a pixel can show. It is both C and GLSL.
 *
 * Positions are integers that wrap around. Each octave multiplies them by the matrix (3 1, -1 3), which turns the
 * lattice and shrinks it by the root of 10 with no rounding at all. So the noise is as fine at a terrain's far corner
 * as at its origin. */
#ifndef TERRAIN_NOISE_H
#define TERRAIN_NOISE_H

#include "shared/instance.h"

#define NOISE_STEPS 1024.0f /* in a metre */
#define NOISE_PERIOD (4294967296.0f / NOISE_STEPS)
#define NOISE_CELL 0x800000u
#define NOISE_OCTAVES 12u
#define NOISE_SHRINK 0.316227766f

STRUCT(GroundNoise) {
    float3 values; /* around 0, and mostly within 1; x and y are stronger in wide octaves, and z in fine ones */
    float3 slopes; /* of the bumps, in x and z */
};

FUNCTION float4 noise_corner(uint x, uint z, uint seed) {
    uint hash = hash_on(hash_on(seed, x / NOISE_CELL | z / NOISE_CELL << 9), seed);
    return scale4(make4(to_float(hash & 255u) - 127.5f, to_float(hash >> 8 & 255u) - 127.5f,
                        to_float(hash >> 16 & 255u) - 127.5f, to_float(hash >> 24) - 127.5f),
                  1.0f / 255.0f);
}

/* The slopes are along the lattice's own axes. */
FUNCTION GroundNoise noise_octave(uint x, uint z, uint seed) {
    float u = to_float(x % NOISE_CELL) * (1.0f / to_float(NOISE_CELL));
    float v = to_float(z % NOISE_CELL) * (1.0f / to_float(NOISE_CELL));
    float eased_u = smooth_step(0.0f, 1.0f, u);
    float eased_v = smooth_step(0.0f, 1.0f, v);
    float4 first = noise_corner(x, z, seed);
    float4 across = sub4(noise_corner(x + NOISE_CELL, z, seed), first);
    float4 down = sub4(noise_corner(x, z + NOISE_CELL, seed), first);
    float4 twist = sub4(noise_corner(x + NOISE_CELL, z + NOISE_CELL, seed), add4(first, add4(across, down)));
    float4 along_u = add4(across, scale4(twist, eased_v));
    GroundNoise noise;
    noise.values = xyz(add4(add4(first, scale4(down, eased_v)), scale4(along_u, eased_u)));
    noise.slopes = make3(along_u.w * 6.0f * u * (1.0f - u), 0.0f, (down.w + twist.w * eased_u) * 6.0f * v * (1.0f - v));
    return noise;
}

/* `blur` is the size of a pixel on the ground, and `widest_bump` that of the largest bumps, in metres. */
FUNCTION GroundNoise ground_noise(uint x, uint z, float blur, float widest_bump) {
    GroundNoise sum;
    sum.values = sum.slopes = make3(0.0f, 0.0f, 0.0f);
    float width = to_float(NOISE_CELL) / NOISE_STEPS;
    float3 axis = make3(1.0f, 0.0f, 0.0f);
    for (uint octave = 0u; octave < NOISE_OCTAVES && width > blur; octave++) {
        GroundNoise noise = noise_octave(x, z, (octave + 1u) << 20);
        float shown = smooth_step(1.0f, 3.0f, width / blur);
        float fineness = to_float(octave) / to_float(NOISE_OCTAVES);
        float3 weighted = mul3(noise.values, mix3(make3(0.7f, 0.7f, 0.15f), make3(0.5f, 0.5f, 1.1f), fineness));
        float3 other_axis = make3(-axis.z, 0.0f, axis.x);
        float3 slopes = add3(scale3(axis, noise.slopes.x), scale3(other_axis, noise.slopes.z));
        sum.values = add3(sum.values, scale3(weighted, shown));
        sum.slopes = add3(sum.slopes, scale3(slopes, width < widest_bump ? shown : 0.0f));

        uint turned_x = 3u * x + z;
        z = 3u * z - x + 0x2545f491u;
        x = turned_x;
        axis = scale3(add3(scale3(axis, 3.0f), other_axis), NOISE_SHRINK);
        width *= NOISE_SHRINK;
    }
    return sum;
}

#endif
