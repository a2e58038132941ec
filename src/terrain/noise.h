/* Three channels of value noise, with every octave from kilometres down to what a pixel can show. It is both C and
 * GLSL.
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

/* Bumps grow over four octaves from here, which is 82 m. Wide ones would pass for hills that the heights lack. */
#define FIRST_BUMP_OCTAVE 4u

STRUCT(GroundNoise) {
    float3 values; /* around 0, and mostly within 1; x and y are stronger in wide octaves, and z in fine ones */
    float3 slopes; /* of the bumps, in x and z; they follow the third channel */
};

/* From 1 to 2. Putting bits into a float is quicker than converting them. */
FUNCTION float3 noise_corner(uint column_hash, uint row_hash) {
    uint hash = hash_on(column_hash, row_hash);
    return make3(float_from_bits(hash >> 9 | 0x3f800000u), float_from_bits((hash & 0x7fffffu) | 0x3f800000u),
                 float_from_bits((hash << 10 & 0x7fffffu) | 0x3f800000u));
}

/* The slopes are along the lattice's own axes. */
FUNCTION GroundNoise noise_octave(uint x, uint z) {
    float u = float_from_bits(x % NOISE_CELL | 0x3f800000u) - 1.0f;
    float v = float_from_bits(z % NOISE_CELL | 0x3f800000u) - 1.0f;
    float eased_u = u * u * (3.0f - 2.0f * u);
    float eased_v = v * v * (3.0f - 2.0f * v);
    uint left = x / NOISE_CELL * 0x85ebca6bu;
    uint right = (x + NOISE_CELL) / NOISE_CELL * 0x85ebca6bu;
    uint top = z / NOISE_CELL * 0xc2b2ae35u;
    uint bottom = (z + NOISE_CELL) / NOISE_CELL * 0xc2b2ae35u;
    float3 first = noise_corner(left, top);
    float3 second = noise_corner(right, top);
    float3 left_step = sub3(noise_corner(left, bottom), first);
    float3 right_step = sub3(noise_corner(right, bottom), second);
    float3 on_left = add3(first, scale3(left_step, eased_v));
    float3 across = sub3(add3(second, scale3(right_step, eased_v)), on_left);
    GroundNoise noise;
    noise.values = sub3(add3(on_left, scale3(across, eased_u)), make3(1.5f, 1.5f, 1.5f));
    noise.slopes =
        make3(across.z * (u - u * u), 0.0f, (left_step.z + (right_step.z - left_step.z) * eased_u) * (v - v * v));
    return noise;
}

/* `blur` is the size of a pixel on the ground, in metres. */
FUNCTION GroundNoise ground_noise(uint x, uint z, float blur) {
    GroundNoise sum;
    sum.values = sum.slopes = make3(0.0f, 0.0f, 0.0f);
    float sharpness = 0.5f / blur;
    float width = to_float(NOISE_CELL) / NOISE_STEPS;
    float3 axis = make3(6.0f, 0.0f, 0.0f); /* as long as the easing is steep */
    for (uint octave = 0u; octave < NOISE_OCTAVES && width > 1.5f * blur; octave++) {
        GroundNoise noise = noise_octave(x, z);
        float shown = smaller(width * sharpness - 0.75f, 1.0f);
        float fineness = to_float(octave) / to_float(NOISE_OCTAVES);
        float3 weights = mix3(make3(0.7f, 0.6f, 0.15f), make3(0.5f, 0.8f, 1.1f), fineness);
        float3 other_axis = make3(-axis.z, 0.0f, axis.x);
        sum.values = add3(sum.values, scale3(mul3(noise.values, weights), shown));
        if (octave >= FIRST_BUMP_OCTAVE) {
            float grown = smaller(0.25f * to_float(octave - FIRST_BUMP_OCTAVE + 1u), 1.0f);
            float3 slopes = add3(scale3(axis, noise.slopes.x), scale3(other_axis, noise.slopes.z));
            sum.slopes = add3(sum.slopes, scale3(slopes, shown * grown * grown));
        }

        uint turned_x = 3u * x + z + 0x68e31da4u;
        z = 3u * z - x + 0x2545f491u;
        x = turned_x;
        axis = scale3(add3(scale3(axis, 3.0f), other_axis), NOISE_SHRINK);
        width *= NOISE_SHRINK;
    }
    return sum;
}

#endif
