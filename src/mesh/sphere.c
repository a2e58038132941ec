#include "mesh/sphere.h"

#include <float.h>

static float reach_from(float3 center, const float4 *spheres, size_t count, size_t *farthest) {
    float greatest = -1;
    for (size_t i = 0; i < count; i++) {
        float reach = distance3(center, xyz(spheres[i])) + spheres[i].w;
        if (reach > greatest) {
            greatest = reach;
            *farthest = i;
        }
    }
    return greatest * (1 + 4 * FLT_EPSILON);
}

float4 sphere_from(float3 center, const float4 *spheres, size_t count) {
    size_t farthest;
    return extend(center, reach_from(center, spheres, count, &farthest));
}

/* The centre takes ever shorter steps toward the farthest sphere, after Badoiu and Clarkson, "Smaller Core-Sets for
 * Balls", 2003. The best one seen stands, so the middle of the box does where all is symmetric. */
float4 sphere_around(const float4 *spheres, size_t count) {
    enum { STEPS = 16 };
    Box box = EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        box_add(&box, add_scaled3(xyz(spheres[i]), make3(1, 1, 1), spheres[i].w));
        box_add(&box, add_scaled3(xyz(spheres[i]), make3(1, 1, 1), -spheres[i].w));
    }
    float3 center = box_center(box);
    float4 best = extend(center, INFINITY);
    float share = 0.125f;
    for (int step = 0; step < STEPS; step++) {
        size_t farthest = 0;
        float radius = reach_from(center, spheres, count, &farthest);
        best = radius < best.w ? extend(center, radius) : best;
        center = add_scaled3(center, sub3(xyz(spheres[farthest]), center), share);
        share *= 0.85f;
    }
    return best;
}
