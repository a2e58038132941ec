/* Packs the API's transforms into records. These are inline, since moving many instances is mostly this. */
#ifndef SCENE_RECORD_H
#define SCENE_RECORD_H

#include "scene/scene.h"

#include <string.h>

/* A packed position is off by up to 8 micrometres, and a packed rotation by about a microradian. Between these sizes,
 * that is under a thousandth of the radius and about a tenth of a millimetre. */
#define LEAST_PACKED_RADIUS 0.008f
#define GREATEST_PACKED_REACH 128.0f

static inline bool size_suits_record(float size, float radius, float reach) {
    return size * radius >= LEAST_PACKED_RADIUS && size * reach <= GREATEST_PACKED_REACH;
}

static inline void position_pack(const double position[3], Instance *instance) {
    uint64_t steps[3];
    for (int i = 0; i < 3; i++) {
        /* Adding this rounds to a whole number, and leaves that in the low bits, in two's complement. */
        double shifted = position[i] * (GRID_FINE_STEPS / (double)GRID_STEP) + 0x1.8p52;
        memcpy(&steps[i], &shifted, sizeof shifted);
    }
    instance->x = (int32_t)(uint32_t)(steps[0] >> 10);
    instance->y = (int32_t)(uint32_t)(steps[1] >> 10);
    instance->z = (int32_t)(uint32_t)(steps[2] >> 10);
    instance->fine = (uint32_t)((steps[0] & 1023) | (steps[1] & 1023) << 10 | (steps[2] & 1023) << 20);
}

static inline float rotation_square(const float q[4]) {
    return (q[0] * q[0] + q[1] * q[1]) + (q[2] * q[2] + q[3] * q[3]);
}

/* `square` is the quaternion's squared length, and far from 0 and infinity. There is no branch to mispredict. */
static inline void rotation_pack(const float q[4], float square, Instance *instance) {
    uint32_t sizes[4];
    memcpy(sizes, q, sizeof sizes);
    uint32_t best = 0;
    for (uint32_t i = 0; i < 4; i++)
        best = MAX(best, (sizes[i] & 0x7ffffffcu) | i);
    uint32_t largest = best & 3;
    float to_steps = copysignf(1 / ROTATION_STEP, q[largest]) / sqrtf(square);
    uint64_t bits = 0;
    for (uint32_t i = 0; i < 3; i++)
        bits |= (uint64_t)(int32_t)(q[i + (i >= largest)] * to_steps + (ROTATION_STEPS + 0.5f)) << 21 * i;
    instance->rotation_low = (uint32_t)bits;
    instance->rotation_high = (uint32_t)(bits >> 32);
    instance->fine |= largest << 30;
}

#endif
