/* A stored instance, and the cells over instances. */
#ifndef SHARED_INSTANCE_H
#define SHARED_INSTANCE_H

#include "shared/packing.h"

/* Positions are integers on one world grid, so they are as precise 10,000 km out as at the origin, and the distance to
 * the eye is exact before it becomes a float. */
#define GRID_STEP (1.0f / 64.0f)
#define GRID_FINE_STEPS 1024

#define INSTANCE_MODEL_BITS 20u
#define INSTANCE_MODEL_MASK 0xfffffu

/* The first five are tuss_instance_flags, above the model's bits. */
#define INSTANCE_ALWAYS_VISIBLE 0x00100000u
#define INSTANCE_SKIP_OCCLUSION 0x00200000u
#define INSTANCE_NO_CAST_SHADOW 0x00400000u
#define INSTANCE_NO_RECEIVE_SHADOW 0x00800000u
#define INSTANCE_HIDDEN 0x01000000u
#define INSTANCE_USER_FLAGS 0x01f00000u
#define INSTANCE_MIRRORED 0x02000000u
#define INSTANCE_AFFINE 0x04000000u
#define INSTANCE_LIVE 0x08000000u
#define INSTANCE_HAS_TRAITS 0x10000000u
#define INSTANCE_HAS_BOUNDS 0x20000000u
#define INSTANCE_RESTLESS 0x40000000u /* it has been moved */
#define INSTANCE_DRIVEN 0x80000000u   /* `rotation_low` is its index in the host's buffer of transforms */

/* A rotation keeps the three smallest components of its quaternion, which lie within 1 / sqrt(2), in 21 bits each. */
#define ROTATION_STEPS 1048575
#define ROTATION_STEP (0.70710678f / 1048575.0f)

/* A position, a rotation and one scale, which is negative for a mirror image. Any other transform, and any that these
 * bits would visibly change, has INSTANCE_AFFINE, and `rotation_low` is then its index in a side table. */
RECORD(Instance) {
    int x;
    int y;
    int z;
    uint fine; /* 10 more bits of x, y and z; then which component of the quaternion was left out */
    uint rotation_low;
    uint rotation_high;
    float scale;
    uint model_and_flags;
};

/* The rows of a 3 x 4 matrix. */
RECORD(Affine) {
    float4 x;
    float4 y;
    float4 z;
};

/* Two side tables, by slot. */
RECORD(Traits) {
    uint tint; /* pack_tint */
    uint user_value;
    float draw_distance;
    uint layers;
};

RECORD(Box) {
    float4 center; /* in w, the vertex offset of a tuss_pose */
    float4 extent; /* half of each side, and in w the radius around them */
};

FUNCTION Traits default_traits() {
    Traits traits;
    traits.tint = NO_TINT;
    traits.user_value = 0u;
    traits.draw_distance = 0.0f;
    traits.layers = 1u;
    return traits;
}

#define CELL_INSTANCES 64u

/* Beside INSTANCE_ALWAYS_VISIBLE and INSTANCE_SKIP_OCCLUSION, which a cell takes from any of its instances. */
#define CELL_LIVE INSTANCE_LIVE
#define CELL_UNBOUNDED INSTANCE_DRIVEN /* something is driven, or reaches past the grid */

/* A box on the grid around CELL_INSTANCES instances that are stored in a row. */
RECORD(Cell) {
    int min_x;
    int min_y;
    int min_z;
    uint flags;
    int max_x;
    int max_y;
    int max_z;
    float largest_radius;
};

FUNCTION float4 instance_rotation(Instance instance) {
    uint low = instance.rotation_low;
    uint high = instance.rotation_high;
    float a = to_float(to_int(low & 0x1fffffu) - ROTATION_STEPS) * ROTATION_STEP;
    float b = to_float(to_int(low >> 21 | (high & 0x3ffu) << 11) - ROTATION_STEPS) * ROTATION_STEP;
    float c = to_float(to_int(high >> 10) - ROTATION_STEPS) * ROTATION_STEP;
    float largest = sqrtf(1.0f - a * a - b * b - c * c);
    uint left_out = instance.fine >> 30;
    return make4(left_out == 0u ? largest : a, left_out == 1u ? largest : (left_out < 1u ? a : b),
                 left_out == 2u ? largest : (left_out < 2u ? b : c), left_out == 3u ? largest : c);
}

FUNCTION uint hash_on(uint hash, uint word) {
    hash = (hash ^ word) * 0x9e3779b1u;
    return hash ^ hash >> 15;
}

/* It stays the same when slots are sorted. An instance that never moves is known by its place, so that it needs no
 * `owner`, the index of its tuss_instance. */
FUNCTION uint instance_key(Instance instance, uint id, uint owner) {
    uint hash = hash_on(hash_on(id, 1u), instance.model_and_flags & INSTANCE_MODEL_MASK);
    uint place = hash_on(hash_on(hash_on(instance.fine, 1u), to_uint(instance.x)), to_uint(instance.y));
    place = hash_on(hash_on(place, to_uint(instance.z)), bits_of_float(instance.scale));
    return hash_on(hash_on(hash, (instance.model_and_flags & INSTANCE_RESTLESS) != 0u ? owner : place), 0u);
}

/* How far past its grid point an instance stands. */
FUNCTION float3 instance_offset(Instance instance) {
    float3 steps = make3(to_float(to_int(instance.fine & 1023u)), to_float(to_int(instance.fine >> 10 & 1023u)),
                         to_float(to_int(instance.fine >> 20 & 1023u)));
    return scale3(steps, GRID_STEP / to_float(GRID_FINE_STEPS));
}

FUNCTION Affine affine_moved(Affine affine, float3 offset) {
    affine.x.w += offset.x;
    affine.y.w += offset.y;
    affine.z.w += offset.z;
    return affine;
}

/* From the model to metres around the instance's grid point, for an instance without INSTANCE_AFFINE. */
FUNCTION Affine instance_affine(Instance instance) {
    float4 q = instance_rotation(instance);
    float one = instance.scale;
    float two = 2.0f * instance.scale;
    float3 offset = instance_offset(instance);
    Affine affine;
    affine.x = make4(one - two * (q.y * q.y + q.z * q.z), two * (q.x * q.y - q.w * q.z), two * (q.x * q.z + q.w * q.y),
                     offset.x);
    affine.y = make4(two * (q.x * q.y + q.w * q.z), one - two * (q.x * q.x + q.z * q.z), two * (q.y * q.z - q.w * q.x),
                     offset.y);
    affine.z = make4(two * (q.x * q.z - q.w * q.y), two * (q.y * q.z + q.w * q.x), one - two * (q.x * q.x + q.y * q.y),
                     offset.z);
    return affine;
}

FUNCTION float3 affine_point(Affine affine, float3 point) {
    return make3(row_times_point(affine.x, point), row_times_point(affine.y, point), row_times_point(affine.z, point));
}

/* The most that the matrix lengthens any vector. Gershgorin's bound on the eigenvalues of its square is exact for a
 * rotated scale, and safe under shear, where the longest column is not. */
FUNCTION float affine_stretch(Affine affine) {
    float3 x = make3(affine.x.x, affine.y.x, affine.z.x);
    float3 y = make3(affine.x.y, affine.y.y, affine.z.y);
    float3 z = make3(affine.x.z, affine.y.z, affine.z.z);
    float xy = fabsf(dot3(x, y));
    float xz = fabsf(dot3(x, z));
    float yz = fabsf(dot3(y, z));
    return sqrtf(larger(dot3(x, x) + xy + xz, larger(dot3(y, y) + xy + yz, dot3(z, z) + xz + yz)));
}

#endif
