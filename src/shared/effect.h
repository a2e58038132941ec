/* How shaders learn of effects. */
#ifndef SHARED_EFFECT_H
#define SHARED_EFFECT_H

#include "shared/language.h"

#define EFFECT_TABLES 2u

/* Kinds count from 1. Bit 16 + n of a shader's variant says that it may meet kind n. */
#define EFFECT_VARIANT(kind) ((kind) == 0u ? 0u : 0x10000u << (kind))
#define EFFECT_VARIANTS 0xffff0000u
#define EFFECT_KIND_LIMIT 15u

/* Without this bit, effects leave out the code that few of their models need. */
#define EFFECT_IN_FULL 0x80000000u

/* A user's look that moves vertices takes the bit that no kind has. */
#define LOOK_VARIANT 0x10000u
#define LOOK_PARAMETERS 4000u

/* On the cluster path: a kind, and the two halves of each table's address. */
RECORD(EffectMemory) {
    uint first_low;
    uint first_high;
    uint second_low;
    uint second_high;
    uint kind;
    uint moving_corners; /* of a triangle, that are followed to find a pixel's motion: none, the nearest, or all 3 */
    uint is_fine;        /* as in Effect */
    uint unused_0;
};

#endif
