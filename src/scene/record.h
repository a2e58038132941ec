/* Packs the API's transforms into records. Moving or adding many instances is mostly this. */
#ifndef SCENE_RECORD_H
#define SCENE_RECORD_H

#include "scene/slots.h"

#include <string.h>

/* A packed position is off by up to 8 micrometres, and a packed rotation by about a microradian. Between these sizes,
 * that is under a thousandth of the radius and about a tenth of a millimetre. */
#define LEAST_PACKED_RADIUS 0.008f
#define GREATEST_PACKED_REACH 128.0f

/* A scale that came out of a matrix is uniform only to within this share. */
#define UNIFORM_TOLERANCE 1e-6f

#define INSTANCE_TRANSFORM_FLAGS (INSTANCE_AFFINE | INSTANCE_MIRRORED | INSTANCE_DRIVEN)

static inline bool size_suits_record(float size, const ModelNotes *model) {
    return size * model->radius >= LEAST_PACKED_RADIUS && size * model->reach <= GREATEST_PACKED_REACH;
}

/* Adding the constant rounds to a whole number, and leaves that in the low bits, in two's complement. */
static inline uint64_t to_fine_steps(double metres) {
    double shifted = metres * (GRID_FINE_STEPS / (double)GRID_STEP) + 0x1.8p52;
    uint64_t steps;
    memcpy(&steps, &shifted, sizeof steps);
    return steps;
}

static inline void position_pack(const double position[3], Instance *instance) {
    const uint64_t steps[3] = {to_fine_steps(position[0]), to_fine_steps(position[1]), to_fine_steps(position[2])};
    instance->x = (int32_t)(uint32_t)(steps[0] >> 10);
    instance->y = (int32_t)(uint32_t)(steps[1] >> 10);
    instance->z = (int32_t)(uint32_t)(steps[2] >> 10);
    instance->fine = (uint32_t)((steps[0] & 1023) | (steps[1] & 1023) << 10 | (steps[2] & 1023) << 20);
}

/* `square` is the quaternion's squared length, and far from 0 and infinity. It has only selects, so it vectorises. */
static inline void rotation_pack(float4 q, float square, Instance *instance) {
    bool y_beats_x = fabsf(q.y) > fabsf(q.x);
    bool w_beats_z = fabsf(q.w) > fabsf(q.z);
    float early = y_beats_x ? q.y : q.x;
    float late = w_beats_z ? q.w : q.z;
    bool is_late = fabsf(late) > fabsf(early);
    uint32_t largest = is_late ? (w_beats_z ? 3u : 2u) : (y_beats_x ? 1u : 0u);
    float to_steps = copysignf(1 / ROTATION_STEP, is_late ? late : early) / sqrtf(square);
    uint32_t a = (uint32_t)(int32_t)((largest > 0 ? q.x : q.y) * to_steps + (ROTATION_STEPS + 0.5f));
    uint32_t b = (uint32_t)(int32_t)((largest > 1 ? q.y : q.z) * to_steps + (ROTATION_STEPS + 0.5f));
    uint32_t c = (uint32_t)(int32_t)((largest > 2 ? q.z : q.w) * to_steps + (ROTATION_STEPS + 0.5f));
    instance->rotation_low = a | b << 21;
    instance->rotation_high = b >> 11 | c << 10;
    instance->fine |= largest << 30;
}

enum { RUN_LENGTH = 64, RECORD_WORDS = sizeof(Instance) / sizeof(uint32_t) };

/* Records without their models and flags. A scale is 0 where the transform is unusual, and must be packed alone. */
typedef struct PackedRun {
    uint32_t words[RUN_LENGTH][RECORD_WORDS];
} PackedRun;

/* Checks and packs the run that starts at `first`, of a bulk call's `count` transforms. */
tuss_result run_pack(const tuss_scene *scene, const tuss_transform *transforms, size_t stride, size_t first,
                     size_t count, PackedRun *run);

/* Of transform `index` of the call, which is in this run. */
static inline Instance run_instance(const PackedRun *run, size_t index) {
    Instance instance;
    memcpy(&instance, run->words[index % RUN_LENGTH], sizeof instance);
    return instance;
}

/* As transform_pack, given what its run made of the transform. */
void run_take(const tuss_scene *scene, Instance packed, const tuss_transform *transform, SlotContent *content);

#endif
