/* Sums of squared linear functions of a position, after Garland and Heckbert, "Surface Simplification Using Quadric
 * Error Metrics", 1997. They are in doubles because their terms nearly cancel. */
#ifndef MESH_QUADRIC_H
#define MESH_QUADRIC_H

#include "mesh/geometry.h"

/* The function x * p.x + y * p.y + z * p.z + w. */
typedef struct Linear {
    double x, y, z, w;
} Linear;

/* The upper half of a symmetric 4 x 4 matrix. */
typedef struct Quadric {
    double xx, xy, xz, xw, yy, yz, yw, zz, zw, ww;
} Quadric;

static inline double linear_at(Linear linear, float3 p) {
    return linear.x * p.x + linear.y * p.y + linear.z * p.z + linear.w;
}

/* The function with this gradient that has `value` at `position`. */
static inline Linear linear_through(float3 gradient, float3 position, float value) {
    Linear linear = {gradient.x, gradient.y, gradient.z, 0};
    linear.w = value - linear_at(linear, position);
    return linear;
}

static inline void linear_add(Linear *sum, Linear linear, double weight) {
    sum->x += weight * linear.x;
    sum->y += weight * linear.y;
    sum->z += weight * linear.z;
    sum->w += weight * linear.w;
}

static inline void quadric_add_square(Quadric *sum, Linear linear, double weight) {
    Linear scaled = {weight * linear.x, weight * linear.y, weight * linear.z, weight * linear.w};
    sum->xx += scaled.x * linear.x;
    sum->xy += scaled.x * linear.y;
    sum->xz += scaled.x * linear.z;
    sum->xw += scaled.x * linear.w;
    sum->yy += scaled.y * linear.y;
    sum->yz += scaled.y * linear.z;
    sum->yw += scaled.y * linear.w;
    sum->zz += scaled.z * linear.z;
    sum->zw += scaled.z * linear.w;
    sum->ww += scaled.w * linear.w;
}

static inline void quadric_add(Quadric *sum, const Quadric *other) {
    sum->xx += other->xx;
    sum->xy += other->xy;
    sum->xz += other->xz;
    sum->xw += other->xw;
    sum->yy += other->yy;
    sum->yz += other->yz;
    sum->yw += other->yw;
    sum->zz += other->zz;
    sum->zw += other->zw;
    sum->ww += other->ww;
}

/* Half of the gradient at `p`, and in w what is left of the value. */
static inline Linear quadric_times(const Quadric *q, float3 p) {
    return (Linear){q->xx * p.x + q->xy * p.y + q->xz * p.z + q->xw, q->xy * p.x + q->yy * p.y + q->yz * p.z + q->yw,
                    q->xz * p.x + q->yz * p.y + q->zz * p.z + q->zw, q->xw * p.x + q->yw * p.y + q->zw * p.z + q->ww};
}

static inline double quadric_at(const Quadric *quadric, float3 position) {
    return linear_at(quadric_times(quadric, position), position);
}

/* The step from `start` to the least value. A spring of `stiffness` times the quadric's own pulls back to `start`,
 * and decides the directions that the quadric leaves open. The step is cut to the length `reach`. */
static inline float3 quadric_step(const Quadric *q, float3 start, double stiffness, double reach) {
    double spring = stiffness * (q->xx + q->yy + q->zz);
    double xx = q->xx + spring;
    double yy = q->yy + spring;
    double zz = q->zz + spring;
    double cofactors[6] = {yy * zz - q->yz * q->yz, q->xz * q->yz - q->xy * zz, q->xy * q->yz - q->xz * yy,
                           xx * zz - q->xz * q->xz, q->xy * q->xz - xx * q->yz, xx * yy - q->xy * q->xy};
    double determinant = xx * cofactors[0] + q->xy * cofactors[1] + q->xz * cofactors[2];
    Linear slope = quadric_times(q, start);
    double x = cofactors[0] * slope.x + cofactors[1] * slope.y + cofactors[2] * slope.z;
    double y = cofactors[1] * slope.x + cofactors[3] * slope.y + cofactors[4] * slope.z;
    double z = cofactors[2] * slope.x + cofactors[4] * slope.y + cofactors[5] * slope.z;
    if (!(determinant > 1e-140 && determinant < 1e140))
        return make3(0, 0, 0);
    double squared = x * x + y * y + z * z;
    double scale = squared > reach * reach * determinant * determinant ? -reach / sqrt(squared) : -1 / determinant;
    return make3((float)(x * scale), (float)(y * scale), (float)(z * scale));
}

#endif
