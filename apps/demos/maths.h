/* Short names for the vector arithmetic that the generators are made of, and their randomness. */
#ifndef DEMOS_MATHS_H
#define DEMOS_MATHS_H

#include <cglm/struct.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define TURN (2 * GLM_PIf)
#define GOLDEN_ANGLE 2.39996f

static inline vec3s xyz(float x, float y, float z) {
    return (vec3s){{x, y, z}};
}

static inline vec3s grey(float value) {
    return xyz(value, value, value);
}

static inline vec3s plus(vec3s a, vec3s b) {
    return xyz(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline vec3s minus(vec3s a, vec3s b) {
    return xyz(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline vec3s times(vec3s a, float factor) {
    return xyz(a.x * factor, a.y * factor, a.z * factor);
}

static inline vec3s mix(vec3s a, vec3s b, float share) {
    return plus(a, times(minus(b, a), share));
}

/* Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller. */
static inline float ease(float from, float to, float value) {
    return glm_smoothstep(from, to, value);
}

static inline float fraction(float value) {
    return value - floorf(value);
}

/* A colour written 0xRRGGBB: its sRGB values from 0 to 1, as textures are painted in, or in linear light. */
vec3s srgb(uint32_t code);
vec3s linear(uint32_t code);

/* A sequence of random numbers; any value is a good seed. Draw at most one in an expression, since C leaves the order
 * within it to the compiler. */
typedef struct Dice {
    uint64_t state;
} Dice;

float roll(Dice *dice, float least, float most);
uint32_t roll_below(Dice *dice, size_t limit);
bool roll_chance(Dice *dice, float probability);

/* A point in the cube from -1 to 1, a unit vector, and a rotation. */
vec3s roll_point(Dice *dice);
vec3s roll_direction(Dice *dice);
void roll_rotation(Dice *dice, float quaternion[4]);

/* The rest give 0 to 1. This is constant over each square of the integer grid. */
float cell_noise(float x, float y, uint32_t seed);

/* Smooth, with features one unit across. It repeats after `period` units, a power of two; 0 means never. */
float noise(float x, float y, uint32_t seed, uint32_t period);

/* Sums of noise, each octave twice as fine and half as strong as the one before. */
float fractal(float x, float y, uint32_t seed, uint32_t period, int octaves);
float solid_fractal(vec3s point, uint32_t seed, int octaves);

#endif
