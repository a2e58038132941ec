/* Functions of direction, as the first three bands of the orthonormal spherical harmonics around +Y. After Ramamoorthi
 * and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001. */
#ifndef SHARED_HARMONICS_H
#define SHARED_HARMONICS_H

#include "shared/language.h"

/* The factors of the basis functions. */
#define HARMONIC_CONSTANT 0.28209479f
#define HARMONIC_LINEAR 0.48860251f
#define HARMONIC_MIXED 1.09254843f
#define HARMONIC_ZONAL 0.31539157f
#define HARMONIC_SECTORAL 0.54627422f

RECORD(Harmonics) {
    float4 low;  /* x, y, z and 1 */
    float4 high; /* yz, zx, xy and 3yy - 1 */
    float last;  /* xx - zz */
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

RECORD(ColorHarmonics) {
    Harmonics red;
    Harmonics green;
    Harmonics blue;
};

FUNCTION float luminance_of(float3 color) {
    return 0.2126f * color.x + 0.7152f * color.y + 0.0722f * color.z;
}

FUNCTION Harmonics make_harmonics(float4 low, float4 high, float last) {
    Harmonics made;
    made.low = low;
    made.high = high;
    made.last = last;
    made.unused_0 = made.unused_1 = made.unused_2 = 0u;
    return made;
}

FUNCTION Harmonics harmonics_constant(float value) {
    return make_harmonics(make4(0.0f, 0.0f, 0.0f, value / HARMONIC_CONSTANT), make4(0.0f, 0.0f, 0.0f, 0.0f), 0.0f);
}

/* The value of each basis function in a unit direction. */
FUNCTION Harmonics harmonics_basis(float3 d) {
    float3 mixed = scale3(make3(d.y * d.z, d.z * d.x, d.x * d.y), HARMONIC_MIXED);
    return make_harmonics(extend(scale3(d, HARMONIC_LINEAR), HARMONIC_CONSTANT),
                          extend(mixed, HARMONIC_ZONAL * (3.0f * d.y * d.y - 1.0f)),
                          HARMONIC_SECTORAL * (d.x * d.x - d.z * d.z));
}

/* Each band times its own factor. */
FUNCTION Harmonics harmonics_banded(Harmonics a, float3 factors) {
    return make_harmonics(mul4(a.low, make4(factors.y, factors.y, factors.y, factors.x)), scale4(a.high, factors.z),
                          a.last * factors.z);
}

/* a + b * factor */
FUNCTION Harmonics harmonics_add(Harmonics a, Harmonics b, float factor) {
    return make_harmonics(add4(a.low, scale4(b.low, factor)), add4(a.high, scale4(b.high, factor)),
                          a.last + b.last * factor);
}

/* The integral of their product. */
FUNCTION float harmonics_dot(Harmonics a, Harmonics b) {
    return dot4(a.low, b.low) + dot4(a.high, b.high) + a.last * b.last;
}

/* The length of each band. */
FUNCTION float3 harmonics_sizes(Harmonics a) {
    return make3(fabsf(a.low.w), length3(xyz(a.low)), sqrtf(dot4(a.high, a.high) + a.last * a.last));
}

/* How a white, matte surface weighs the light from each direction. */
FUNCTION Harmonics harmonics_matte(float3 normal) {
    return harmonics_banded(harmonics_basis(normal), make3(1.0f, 2.0f / 3.0f, 0.25f));
}

FUNCTION ColorHarmonics make_color_harmonics(Harmonics red, Harmonics green, Harmonics blue) {
    ColorHarmonics made;
    made.red = red;
    made.green = green;
    made.blue = blue;
    return made;
}

FUNCTION ColorHarmonics colors_constant(float3 color) {
    return make_color_harmonics(harmonics_constant(color.x), harmonics_constant(color.y), harmonics_constant(color.z));
}

FUNCTION float3 colors_mean(ColorHarmonics a) {
    return scale3(make3(a.red.low.w, a.green.low.w, a.blue.low.w), HARMONIC_CONSTANT);
}

FUNCTION ColorHarmonics colors_banded(ColorHarmonics a, float3 factors) {
    return make_color_harmonics(harmonics_banded(a.red, factors), harmonics_banded(a.green, factors),
                                harmonics_banded(a.blue, factors));
}

/* a + b * factor */
FUNCTION ColorHarmonics colors_add(ColorHarmonics a, ColorHarmonics b, float factor) {
    return make_color_harmonics(harmonics_add(a.red, b.red, factor), harmonics_add(a.green, b.green, factor),
                                harmonics_add(a.blue, b.blue, factor));
}

/* a + shape * color */
FUNCTION ColorHarmonics colors_add_shape(ColorHarmonics a, Harmonics shape, float3 color) {
    return make_color_harmonics(harmonics_add(a.red, shape, color.x), harmonics_add(a.green, shape, color.y),
                                harmonics_add(a.blue, shape, color.z));
}

FUNCTION float3 colors_dot(ColorHarmonics a, Harmonics b) {
    return make3(harmonics_dot(a.red, b), harmonics_dot(a.green, b), harmonics_dot(a.blue, b));
}

FUNCTION Harmonics colors_luminance(ColorHarmonics a) {
    Harmonics red = harmonics_add(harmonics_constant(0.0f), a.red, luminance_of(make3(1.0f, 0.0f, 0.0f)));
    return harmonics_add(harmonics_add(red, a.green, luminance_of(make3(0.0f, 1.0f, 0.0f))), a.blue,
                         luminance_of(make3(0.0f, 0.0f, 1.0f)));
}

#endif
