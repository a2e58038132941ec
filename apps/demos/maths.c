#include "demos/maths.h"

vec3s srgb(uint32_t code) {
    return times(xyz((float)(code >> 16), (float)(code >> 8 & 255), (float)(code & 255)), 1 / 255.0f);
}

vec3s linear(uint32_t code) {
    vec3s color = srgb(code);
    return xyz(powf(color.x, 2.2f), powf(color.y, 2.2f), powf(color.z, 2.2f));
}

/* The output function of SplitMix64 (Steele, Lea and Flood, 2014), cut to the 24 bits that a float holds. */
static float scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (float)(int32_t)(bits >> 40) * 0x1p-24f;
}

float roll(Dice *dice, float least, float most) {
    dice->state += 0x9e3779b97f4a7c15u;
    return least + (most - least) * scramble(dice->state);
}

uint32_t roll_below(Dice *dice, size_t limit) {
    return (uint32_t)((double)roll(dice, 0, 1) * (double)limit);
}

bool roll_chance(Dice *dice, float probability) {
    return roll(dice, 0, 1) < probability;
}

vec3s roll_point(Dice *dice) {
    vec3s point;
    for (int i = 0; i < 3; i++)
        point.raw[i] = roll(dice, -1, 1);
    return point;
}

vec3s roll_direction(Dice *dice) {
    float height = roll(dice, -1, 1);
    float angle = roll(dice, 0, TURN);
    float radius = sqrtf(1 - height * height);
    return xyz(radius * cosf(angle), height, radius * sinf(angle));
}

/* Uniform, after Shoemake, "Uniform random rotations", 1992. */
void roll_rotation(Dice *dice, float quaternion[4]) {
    float share = roll(dice, 0, 1);
    for (int half = 0; half < 2; half++) {
        float radius = sqrtf(half ? share : 1 - share);
        float angle = roll(dice, 0, TURN);
        quaternion[2 * half] = radius * sinf(angle);
        quaternion[2 * half + 1] = radius * cosf(angle);
    }
}

static int32_t round_down(float value) {
    return (int32_t)value - (value < (float)(int32_t)value);
}

static float lattice(uint32_t x, uint32_t y, uint32_t seed) {
    return scramble(((uint64_t)x << 32 | y) + (seed + UINT64_C(1)) * 0x9e3779b97f4a7c15u);
}

float cell_noise(float x, float y, uint32_t seed) {
    return lattice((uint32_t)round_down(x), (uint32_t)round_down(y), seed);
}

float noise(float x, float y, uint32_t seed, uint32_t period) {
    uint32_t mask = period - 1;
    int32_t column = round_down(x);
    int32_t row = round_down(y);
    float across = glm_smooth(x - (float)column);
    float rows[2];
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t at = ((uint32_t)row + i) & mask;
        rows[i] = glm_lerp(lattice((uint32_t)column & mask, at, seed), lattice(((uint32_t)column + 1) & mask, at, seed),
                           across);
    }
    return glm_lerp(rows[0], rows[1], glm_smooth(y - (float)row));
}

float fractal(float x, float y, uint32_t seed, uint32_t period, int octaves) {
    float value = noise(x, y, seed, period);
    return octaves == 1 ? value : glm_lerp(value, fractal(2 * x, 2 * y, seed + 1, 2 * period, octaves - 1), 0.5f);
}

float solid_fractal(vec3s point, uint32_t seed, int octaves) {
    int32_t layer = round_down(point.z);
    uint32_t layer_seed = seed * 4099 + (uint32_t)layer;
    float value = glm_lerp(noise(point.x, point.y, layer_seed, 0), noise(point.x, point.y, layer_seed + 1, 0),
                           glm_smooth(point.z - (float)layer));
    /* Turning the axes hides the grid. */
    vec3s finer = xyz(1.6f * point.y + 1.2f * point.z, 1.6f * point.z - 1.2f * point.y, 2 * point.x + 0.37f);
    return octaves == 1 ? value : glm_lerp(value, solid_fractal(finer, seed + 1, octaves - 1), 0.5f);
}
