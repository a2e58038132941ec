#include "support/maths.h"

#include <string.h>

double linear_from_srgb(double encoded) {
    return encoded <= 0.04045 * 255 ? encoded / 255 / 12.92 : pow((encoded / 255 + 0.055) / 1.055, 2.4);
}

double srgb_from_linear(double linear) {
    return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
}

void store_floats(Vector from, float to[3]) {
    to[0] = (float)from.x;
    to[1] = (float)from.y;
    to[2] = (float)from.z;
}

void store_doubles(Vector from, double to[3]) {
    to[0] = from.x;
    to[1] = from.y;
    to[2] = from.z;
}

void set_rotation(float rotation[4], Vector axis, double angle) {
    store_floats(times(unit(axis), sin(angle / 2)), rotation);
    rotation[3] = (float)cos(angle / 2);
}

Vector rotate(const float rotation[4], Vector direction) {
    Vector axis = VECTOR_OF(rotation);
    double square = dot(axis, axis) + (double)rotation[3] * rotation[3];
    Vector swing = cross(axis, plus(cross(axis, direction), times(direction, rotation[3])));
    return square > 0 ? plus(direction, times(swing, 2 / square)) : direction;
}

Vector transform_direction(const tuss_transform *transform, Vector direction) {
    Vector scale = VECTOR_OF(transform->scale);
    Vector shear = VECTOR_OF(transform->shear);
    if (length(scale) == 0 && length(shear) == 0)
        scale = vector(1, 1, 1);
    return rotate(transform->rotation, vector(dot(vector(scale.x, shear.x, shear.y), direction),
                                              dot(vector(0, scale.y, shear.z), direction), scale.z * direction.z));
}

Vector transform_point(const tuss_transform *transform, Vector point) {
    return plus(VECTOR_OF(transform->position), transform_direction(transform, point));
}

tuss_transform stretched(Vector position, Vector scale) {
    tuss_transform transform = {0};
    store_doubles(position, transform.position);
    store_floats(scale, transform.scale);
    return transform;
}

tuss_transform placed(Vector position, double scale) {
    return stretched(position, vector(scale, scale, scale));
}

tuss_transform before_camera(const tuss_camera *camera, Vector position, Vector scale) {
    tuss_transform transform = stretched(plus(VECTOR_OF(camera->position), rotate(camera->rotation, position)), scale);
    memcpy(transform.rotation, camera->rotation, sizeof transform.rotation);
    return transform;
}

void set_window(tuss_camera *camera, Window window) {
    float *matrix = memset(camera->clip_from_view, 0, sizeof camera->clip_from_view);
    double shift_x = (window.right + window.left) / (window.right - window.left);
    double shift_y = (window.top + window.bottom) / (window.top - window.bottom);
    double range = window.far - window.near;
    camera->projection = TUSS_PROJECTION_MATRIX;
    matrix[0] = (float)(2 / (window.right - window.left));
    matrix[5] = (float)(2 / (window.top - window.bottom));
    if (window.is_perspective) {
        store_floats(vector(shift_x, shift_y, window.near / range), matrix + 8);
        matrix[11] = -1;
        matrix[14] = (float)(window.near * window.far / range);
    } else {
        store_floats(vector(-shift_x, -shift_y, window.far / range), matrix + 12);
        matrix[10] = (float)(1 / range);
        matrix[15] = 1;
    }
}

Vector window_point(Window window, double across, double down, double depth) {
    double spread = window.is_perspective ? depth : 1;
    return vector(spread * (window.left + across * (window.right - window.left)),
                  spread * (window.top + down * (window.bottom - window.top)), -depth);
}

/* SplitMix64, by Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators", 2014. */
double roll(Dice *dice, double least, double most) {
    uint64_t bits = dice->state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return least + (most - least) * 0x1p-52 * (double)((bits ^ bits >> 31) >> 12);
}

double roll_magnitude(Dice *dice, double least, double most) {
    return exp(roll(dice, log(least), log(most)));
}

uint32_t roll_below(Dice *dice, size_t limit) {
    return (uint32_t)roll(dice, 0, (double)limit);
}

bool roll_chance(Dice *dice, double probability) {
    return roll(dice, 0, 1) < probability;
}

Vector roll_point(Dice *dice, double reach) {
    double x = roll(dice, -reach, reach);
    double y = roll(dice, -reach, reach);
    return vector(x, y, roll(dice, -reach, reach));
}

void roll_rotation(Dice *dice, float rotation[4]) {
    for (int i = 0; i < 4; i++)
        rotation[i] = (float)roll(dice, -1, 1);
}

tuss_transform roll_transform(Dice *dice, double size) {
    tuss_transform transform = placed(vector(0, 0, 0), size);
    roll_rotation(dice, transform.rotation);
    bool is_stretched = roll_chance(dice, 0.4);
    bool is_sheared = roll_chance(dice, 0.2);
    for (int i = 0; i < 3; i++) {
        if (is_stretched)
            transform.scale[i] *= (float)roll_magnitude(dice, 0.4, 2);
        if (is_sheared)
            transform.shear[i] = (float)roll(dice, -size, size);
        if (roll_chance(dice, 0.2))
            transform.scale[i] *= -1;
    }
    return transform;
}
