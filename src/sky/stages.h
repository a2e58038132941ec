/* The stages that turn a sky into light, in the common subset of C and GLSL: painting, blurring, projecting to
 * harmonics, windowing and easing. Each works on one array of vectors, which a shader declares as `memory`. */
#ifndef SKY_STAGES_H
#define SKY_STAGES_H

#include "shared/sky.h"

#ifdef VULKAN
#define MEMORY uint
#define VECTOR(unused, index) memory[index]
#else
#define MEMORY const float4 *
#define VECTOR(memory, index) (memory)[index]
#endif

#define SKY_GROUP_SIZE 32u
#define SKY_CELLS (SKY_CELL_COLUMNS * SKY_CELL_ROWS)
#define SKY_PADDED_COLUMNS (SKY_CELL_COLUMNS + 2u)

/* A slice is the light that the air scatters toward the eye, before the phase functions. Its rows are the upper ones of
 * the sky's image, and its columns are even steps in the cosine of the azimuth, from the moon's to the sun's. */
#define SLICE_ROWS (SKY_ROWS / 2u)
#define SLICE_COLUMNS 12u
#define SLICE_POINTS (SLICE_ROWS * SLICE_COLUMNS)
#define TERM_AIR 0u      /* scattered once, by molecules */
#define TERM_MULTIPLE 1u /* scattered more often */
#define TERM_DUST 2u     /* scattered once, by dust; from the sun, ... */
#define TERM_MOON_DUST 3u
#define SLICE_TERMS 4u

/* Places in the memory. A cell is a direction and a solid angle. */
#define CELLS_AT 0u
#define SAMPLES_AT SKY_CELLS
#define BLURRED_AT (2u * SKY_CELLS)
#define SLICE_AT (3u * SKY_CELLS)

/* These three change with every frame. In memory, they leave its commands as they were, which can then be reused. */
#define TOWARD_SUN_AT (SLICE_AT + SLICE_POINTS * SLICE_TERMS)
#define GROUND_AT (TOWARD_SUN_AT + 1u)
#define EASING_AT (GROUND_AT + 1u) /* x is the seconds to ease for, or negative to snap; y is 1 to limit band 2 */
#define SKY_VECTORS (EASING_AT + 1u)

/* Painting */

FUNCTION float air_phase(float cosine) {
    return 3.0f / (8.0f * SKY_TURN) * (1.0f + cosine * cosine);
}

FUNCTION float sky_row_edge(uint row) {
    return sinf(sky_elevation(to_float(row) / to_float(SKY_ROWS)));
}

/* The y of a row's directions. */
FUNCTION float sky_row_y(uint row) {
    return sinf(sky_elevation((to_float(row) + 0.5f) / to_float(SKY_ROWS)));
}

FUNCTION float3 slice_term(MEMORY vectors, uint first, float share) {
    return mix3(xyz(VECTOR(vectors, SLICE_AT + first)), xyz(VECTOR(vectors, SLICE_AT + first + SLICE_TERMS)), share);
}

/* Below the horizon, the land shows through less and less air. */
FUNCTION float3 sky_paint(MEMORY vectors, float across, uint row) {
    const float land_depth = 0.12f;
    float y = sky_row_y(row);
    float3 sun = xyz(VECTOR(vectors, TOWARD_SUN_AT));
    float3 level = sky_direction(across, 0.0f);
    float azimuth_cosine = dot3(level, sun) / sqrtf(larger(sun.x * sun.x + sun.z * sun.z, 1e-12f));
    float column = clamped(0.5f + 0.5f * azimuth_cosine, 0.0f, 0.9999f) * to_float(SLICE_COLUMNS - 1u);
    float share = column - floorf(column);
    uint first = ((row < SLICE_ROWS ? 0u : row - SLICE_ROWS) * SLICE_COLUMNS + to_uint(column)) * SLICE_TERMS;

    float above = larger(y, 0.0f);
    float cosine = dot3(level, sun) * sqrtf(1.0f - above * above) + above * sun.y;
    float3 air = add3(scale3(slice_term(vectors, first + TERM_AIR, share), air_phase(cosine)),
                      slice_term(vectors, first + TERM_MULTIPLE, share));
    float3 dust = add3(scale3(slice_term(vectors, first + TERM_DUST, share), dust_phase(cosine)),
                       scale3(slice_term(vectors, first + TERM_MOON_DUST, share), dust_phase(-cosine)));
    float land = y < 0.0f ? 1.0f - expf(-y * y / (land_depth * (land_depth - y))) : 0.0f;
    return mix3(add3(air, dust), xyz(VECTOR(vectors, GROUND_AT)), land);
}

FUNCTION float3 sky_sample(MEMORY vectors, uint cell) {
    float across = (to_float(cell % SKY_CELL_COLUMNS) + 0.5f) * to_float(SKY_CELL_SIDE) / to_float(SKY_COLUMNS);
    uint first = cell / SKY_CELL_COLUMNS * SKY_CELL_SIDE;
    float3 sum = make3(0.0f, 0.0f, 0.0f);
    for (uint row = first; row < first + SKY_CELL_SIDE; row++)
        sum = add3(sum, scale3(sky_paint(vectors, across, row), sky_row_edge(row + 1u) - sky_row_edge(row)));
    return scale3(sum, 1.0f / (sky_row_edge(first + SKY_CELL_SIDE) - sky_row_edge(first)));
}

/* Blurring */

/* The cell that a texel of the blurred copy shows. */
FUNCTION uint sky_padded_cell(uint texel) {
    return texel / SKY_PADDED_COLUMNS * SKY_CELL_COLUMNS +
           (texel % SKY_PADDED_COLUMNS + SKY_CELL_COLUMNS - 1u) % SKY_CELL_COLUMNS;
}

/* Over 18 degrees to every side, which is at most four columns but in the rows at the poles. */
FUNCTION float3 sky_blur(MEMORY vectors, uint cell) {
    const float least_cosine = 0.95f;
    float3 center = xyz(VECTOR(vectors, CELLS_AT + cell));
    uint reach = center.y * center.y > 0.9f ? SKY_CELL_COLUMNS / 2u : 4u;
    uint count = reach == 4u ? 2u * reach + 1u : SKY_CELL_COLUMNS;
    float4 sum = make4(0.0f, 0.0f, 0.0f, 0.0f);
    for (uint step = 0u; step < count; step++) {
        uint column = (cell + SKY_CELL_COLUMNS - reach + step) % SKY_CELL_COLUMNS;
        for (uint row = 0u; row < SKY_CELL_ROWS; row++) {
            float4 other = VECTOR(vectors, CELLS_AT + row * SKY_CELL_COLUMNS + column);
            float closeness = larger(dot3(xyz(other), center) - least_cosine, 0.0f);
            float3 color = xyz(VECTOR(vectors, SAMPLES_AT + row * SKY_CELL_COLUMNS + column));
            sum = add4(sum, scale4(extend(color, 1.0f), closeness * closeness * other.w));
        }
    }
    return scale3(xyz(sum), 1.0f / sum.w);
}

/* Projecting and windowing, a column of cells at a time */

/* Blurring would spread the land into the upper half, so that is taken from the samples. */
FUNCTION float3 cell_color(MEMORY vectors, uint column, uint row, bool is_upper) {
    uint from = is_upper && row < SKY_CELL_ROWS / 2u ? SKY_CELL_ROWS - 1u - row : row;
    return xyz(VECTOR(vectors, (is_upper ? SAMPLES_AT : BLURRED_AT) + from * SKY_CELL_COLUMNS + column));
}

/* Over a cell, the mean of yy is a little more than it is at the centre. */
FUNCTION ColorHarmonics sky_project(MEMORY vectors, uint column, bool is_upper) {
    ColorHarmonics sum = colors_constant(make3(0.0f, 0.0f, 0.0f));
    for (uint row = 0u; row < SKY_CELL_ROWS; row++) {
        float4 cell = VECTOR(vectors, CELLS_AT + row * SKY_CELL_COLUMNS + column);
        float depth = cell.w * to_float(SKY_COLUMNS) / (to_float(SKY_CELL_SIDE) * SKY_TURN);
        Harmonics basis = harmonics_basis(xyz(cell));
        basis.high.w += HARMONIC_ZONAL * depth * depth / 4.0f;
        sum = colors_add_shape(sum, basis, scale3(cell_color(vectors, column, row, is_upper), cell.w));
    }
    return sum;
}

/* At a strength of 1, even the light of a single point fades steadily to 0 on the far side. The mean stays. */
FUNCTION float3 sky_window(float strength) {
    return make3(1.0f, 1.0f - 0.25f * strength, 1.0f - 0.6f * strength);
}

FUNCTION float strength_to_reach_zero(float bare, float windowed) {
    return bare < 0.0f ? bare / smaller(bare - windowed, bare) : 0.0f;
}

/* The way that a surface faces whose back is to the brightest light. */
FUNCTION float3 far_side(Harmonics grey) {
    return scale3(xyz(grey.low), -1.0f / larger(length3(xyz(grey.low)), 1e-12f));
}

/* What the window must mend. */
STRUCT(Flaws) {
    float strength;  /* the least that leaves no negative irradiance */
    float far_light; /* what the far side truly gets; the harmonics give it more if they have a halo */
};

FUNCTION Flaws flaws_add(Flaws a, Flaws b) {
    a.strength = larger(a.strength, b.strength);
    a.far_light += b.far_light;
    return a;
}

/* It aims a little above 0, for the directions between the cells. */
FUNCTION Flaws sky_find_flaws(MEMORY vectors, ColorHarmonics light, uint column, bool is_upper) {
    float3 margin = scale3(colors_mean(light), 0.01f);
    float3 far = far_side(colors_luminance(light));
    Flaws flaws;
    flaws.strength = flaws.far_light = 0.0f;
    for (uint row = 0u; row < SKY_CELL_ROWS; row++) {
        float4 cell = VECTOR(vectors, CELLS_AT + row * SKY_CELL_COLUMNS + column);
        Harmonics matte = harmonics_matte(xyz(cell));
        float3 bare = sub3(colors_dot(light, matte), margin);
        float3 windowed = sub3(colors_dot(light, harmonics_banded(matte, sky_window(1.0f))), margin);
        flaws.strength =
            larger(larger(flaws.strength, strength_to_reach_zero(bare.x, windowed.x)),
                   larger(strength_to_reach_zero(bare.y, windowed.y), strength_to_reach_zero(bare.z, windowed.z)));
        flaws.far_light += luminance_of(cell_color(vectors, column, row, is_upper)) *
                           larger(dot3(xyz(cell), far), 0.0f) * cell.w * (2.0f / SKY_TURN);
    }
    return flaws;
}

/* The window costs accuracy, so it is only as strong as the flaws need. A halo of 2% cannot be seen. */
FUNCTION ColorHarmonics sky_settle(ColorHarmonics light, Flaws flaws, bool limits_band_2) {
    Harmonics grey = colors_luminance(light);
    Harmonics far = harmonics_matte(far_side(grey));
    float bare = harmonics_dot(grey, far);
    float drop = bare - harmonics_dot(grey, harmonics_banded(far, sky_window(1.0f)));
    float halo = bare - 1.02f * flaws.far_light;
    float strength = smaller(halo, drop) > 0.0f ? halo / larger(drop, 0.1f * HARMONIC_CONSTANT * grey.low.w) : 0.0f;
    light = colors_banded(light, sky_window(clamped(strength, flaws.strength, 1.0f)));
    float3 sizes = harmonics_sizes(colors_luminance(light));
    bool is_over = limits_band_2 && sizes.z > 0.4f * sizes.y;
    return colors_banded(light, make3(1.0f, 1.0f, is_over ? 0.4f * sizes.y / sizes.z : 1.0f));
}

/* Easing */

/* No surface's light changes by more than this. */
FUNCTION float greatest_effect(Harmonics change) {
    return dot3(harmonics_sizes(change),
                make3(HARMONIC_CONSTANT, HARMONIC_LINEAR * 2.0f / 3.0f, 2.0f * HARMONIC_ZONAL * 0.25f));
}

FUNCTION float brightest_channel(float3 color) {
    return larger(larger(color.x, color.y), color.z);
}

/* The cap has no closed form, so time passes in steps that are short at any frame rate. */
FUNCTION ColorHarmonics sky_ease(ColorHarmonics light, ColorHarmonics settled, float seconds) {
    const float cap_a_second = 0.07f * 60.0f; /* of the mean brightness */
    const float darkest_start = 0.05f;        /* of the settled one, so that light can rise from black */
    if (seconds < 0.0f)
        return settled;
    uint count = to_uint(seconds * 170.0f) + 1u;
    float step = seconds / to_float(count);
    float3 shares = make3(1.0f - expf(-step / 0.1f), 1.0f - expf(-step / 0.3f), 1.0f - expf(-step / 1.2f));
    for (uint i = 0u; i < count; i++) {
        ColorHarmonics change = colors_banded(colors_add(settled, light, -1.0f), shares);
        float effect = brightest_channel(
            make3(greatest_effect(change.red), greatest_effect(change.green), greatest_effect(change.blue)));
        float most =
            cap_a_second * step *
            larger(brightest_channel(colors_mean(light)), darkest_start * brightest_channel(colors_mean(settled)));
        light = colors_add(light, change, effect > most ? most / effect : 1.0f);
    }
    return light;
}

#endif
