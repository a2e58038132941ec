/* Small pieces of geometry that several stages need. */
#ifndef MESH_GEOMETRY_H
#define MESH_GEOMETRY_H

#include "base/host.h"
#include "shared/language.h"

typedef struct Box {
    float3 low, high;
} Box;

#define EMPTY_BOX ((Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline bool equal3(float3 a, float3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline float squared3(float3 a) {
    return dot3(a, a);
}

/* a + b * factor */
static inline float3 add_scaled3(float3 a, float3 b, float factor) {
    return add3(a, scale3(b, factor));
}

/* A vector too short to have a direction becomes 0. */
static inline float3 unit3(float3 a) {
    float squared = squared3(a);
    return scale3(a, squared > 1e-36f ? 1.0f / sqrtf(squared) : 0.0f);
}

/* Holds at any scale, where the squares would leave the range of a float. */
static inline float distance3(float3 a, float3 b) {
    double x = (double)a.x - b.x;
    double y = (double)a.y - b.y;
    double z = (double)a.z - b.z;
    return (float)sqrt(x * x + y * y + z * z);
}

/* Along the normal, and twice the area long. */
static inline float3 triangle_cross(float3 a, float3 b, float3 c) {
    return cross3(sub3(b, a), sub3(c, a));
}

static inline void box_add(Box *box, float3 position) {
    box->low = smaller3(box->low, position);
    box->high = larger3(box->high, position);
}

static inline float3 box_clamp(Box box, float3 position) {
    return smaller3(larger3(position, box.low), box.high);
}

static inline float3 box_center(Box box) {
    return scale3(add3(box.low, box.high), 0.5f);
}

#endif
