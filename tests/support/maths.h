/* Geometry in double precision, and seeded randomness. None of it comes from the library, whose answers it checks. */
#ifndef TESTS_SUPPORT_MATHS_H
#define TESTS_SUPPORT_MATHS_H

#include <math.h>
#include <tussock/view.h>

#define PI 3.14159265358979323846
#define DEGREE (PI / 180)

typedef struct Vector {
    double x, y, z;
} Vector;

#define VECTOR_OF(values) ((Vector){(values)[0], (values)[1], (values)[2]})

static inline Vector vector(double x, double y, double z) {
    return (Vector){x, y, z};
}

static inline Vector plus(Vector a, Vector b) {
    return vector(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vector minus(Vector a, Vector b) {
    return vector(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vector times(Vector a, double factor) {
    return vector(a.x * factor, a.y * factor, a.z * factor);
}

static inline double dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector cross(Vector a, Vector b) {
    return vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double length(Vector a) {
    return sqrt(dot(a, a));
}

static inline Vector unit(Vector a) {
    return times(a, 1 / length(a));
}

static inline double degrees_between(Vector a, Vector b) {
    return atan2(length(cross(a, b)), dot(a, b)) / DEGREE;
}

/* sRGB values run from 0 to 255. */
double linear_from_srgb(double encoded);
double srgb_from_linear(double linear);

void store_floats(Vector from, float to[3]);
void store_doubles(Vector from, double to[3]);

void set_rotation(float rotation[4], Vector axis, double angle);
Vector rotate(const float rotation[4], Vector direction);

/* As scene.h defines a transform. */
Vector transform_direction(const tuss_transform *transform, Vector direction);
Vector transform_point(const tuss_transform *transform, Vector point);

tuss_transform placed(Vector position, double scale);
tuss_transform stretched(Vector position, Vector scale);

/* `position` is in the camera's space, and the result is turned as the camera is. */
tuss_transform before_camera(const tuss_camera *camera, Vector position, Vector scale);

/* A projection by its edges, which are slopes in perspective and otherwise metres. Swapping two edges flips it. */
typedef struct Window {
    bool is_perspective;
    double left, right, bottom, top, near, far;
} Window;

void set_window(tuss_camera *camera, Window window);

/* In the camera's space. `across` and `down` run from 0 to 1 over the picture. */
Vector window_point(Window window, double across, double down, double depth);

/* Any value is a good seed. Draw at most once in an expression, since C leaves the order within it open. */
typedef struct Dice {
    uint64_t state;
} Dice;

double roll(Dice *dice, double least, double most);
double roll_magnitude(Dice *dice, double least, double most); /* even in the logarithm */
uint32_t roll_below(Dice *dice, size_t limit);
bool roll_chance(Dice *dice, double probability);
Vector roll_point(Dice *dice, double reach); /* in a cube around the origin */
void roll_rotation(Dice *dice, float rotation[4]);

/* At the origin: turned, and often also stretched, mirrored or sheared. */
tuss_transform roll_transform(Dice *dice, double size);

#endif
